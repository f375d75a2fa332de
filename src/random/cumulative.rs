//! Draws by whole weights, by binary search in their running total (the inversion method).
//!
//! Seeded play draws this way, so the index that a point stands for must never change.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::One;

use super::Stream;
use crate::error::{Error, Result, require};

/// The running total of some weights.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CumulativeWeights(Vec<u64>);

impl CumulativeWeights {
    /// The weights must add up to at least 1, and to less than 2^64.
    pub fn new(weights: impl IntoIterator<Item = u64>) -> Self {
        let mut ends: Vec<_> = weights.into_iter().collect();
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        Self(ends)
    }

    /// Scales fractions that are not negative to whole numbers. `owner` names them in a message.
    pub fn of_fractions<'a>(
        weights: impl Iterator<Item = &'a BigRational> + Clone,
        owner: &str,
    ) -> Result<Self> {
        let too_fine = || {
            Error::Overflow(format!(
                "the weights of {owner}, scaled to whole numbers, add up to more than 64 \
                 bits hold; round them, or give whole numbers or fractions"
            ))
        };
        let mut scale = BigInt::one();
        for weight in weights.clone() {
            scale = scale.lcm(weight.denom());
            if scale.bits() > 2048 {
                return Err(too_fine());
            }
        }
        let (mut ends, mut total) = (Vec::new(), BigInt::ZERO);
        for weight in weights {
            total += weight.numer() * (&scale / weight.denom());
            ends.push(u64::try_from(&total).map_err(|_| too_fine())?);
        }
        require!(total > BigInt::ZERO, "every weight of {owner} is 0");
        Ok(Self(ends))
    }

    pub fn weights(&self) -> impl Iterator<Item = u64> {
        let starts = std::iter::once(&0).chain(&self.0);
        self.0.iter().zip(starts).map(|(end, start)| end - start)
    }

    #[inline]
    pub fn total(&self) -> u64 {
        self.0[self.0.len() - 1]
    }

    /// The index of the weight that covers a `point` below the total.
    #[inline]
    pub fn index_at(&self, point: u64) -> usize {
        self.0.partition_point(|&end| end <= point)
    }

    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> usize {
        self.index_at(stream.below(self.total()))
    }
}
