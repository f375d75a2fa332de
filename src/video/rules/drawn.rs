//! A value that is drawn by weight each time that it is needed, such as a bonus game's prize.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use crate::error::{Result, require};
use crate::random::{CumulativeWeights, Stream};
use crate::text::grouped;

const MAX_VALUES: usize = 1_000;

/// Values with whole weights. With one value alone it is fixed, and nothing is drawn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Drawn<T = u64> {
    values: Vec<T>,
    /// Each is above 0.
    weights: CumulativeWeights,
}

impl<T> From<T> for Drawn<T> {
    fn from(value: T) -> Self {
        Self {
            values: vec![value],
            weights: CumulativeWeights::new([1]),
        }
    }
}

impl<T: Copy> Drawn<T> {
    /// From weights that are not negative. `what` names it in a message.
    pub fn new(weights: &[(T, BigRational)], what: &str) -> Result<Self> {
        require!(
            (1..=MAX_VALUES).contains(&weights.len()),
            "{what} must draw from 1 to {} values, not {}",
            grouped(MAX_VALUES),
            grouped(weights.len())
        );
        let possible = weights.iter().filter(|(_, weight)| !weight.is_zero());
        Ok(Self {
            values: possible.clone().map(|&(value, _)| value).collect(),
            weights: CumulativeWeights::of_fractions(possible.map(|it| &it.1), what)?,
        })
    }

    pub fn values(&self) -> impl Iterator<Item = T> {
        self.values.iter().copied()
    }

    /// The value, if there is only one.
    pub fn fixed(&self) -> Option<T> {
        (self.values.len() == 1).then(|| self.values[0])
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Drawn<U> {
        Drawn {
            values: self.values().map(change).collect(),
            weights: self.weights.clone(),
        }
    }
}

impl Drawn {
    /// Each value with its weight.
    pub fn weights(&self) -> impl Iterator<Item = (u64, u64)> {
        self.values().zip(self.weights.weights())
    }

    /// The sum of the weights.
    pub fn total(&self) -> u64 {
        self.weights.total()
    }

    pub fn most(&self) -> u64 {
        self.values().max().unwrap_or(0)
    }

    /// The mean of the value to this power.
    pub fn moment(&self, power: u32) -> BigRational {
        let term = |(value, weight)| BigInt::from(value).pow(power) * weight;
        BigRational::new(self.weights().map(term).sum(), self.total().into())
    }

    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> u64 {
        self.values[self.weights.draw(stream)]
    }
}
