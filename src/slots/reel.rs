//! A reel: symbols with whole weights.

use std::hash::Hash;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::Symbol;
use crate::error::{Error, Result, require};
use crate::random::Stream;

/// Each different stop of a reel that can come up: its first position and its whole weight.
pub type Faces = Vec<(usize, u64)>;

#[derive(Debug, Clone)]
pub struct Reel {
    symbols: Vec<Symbol>,
    /// The running total of the weights.
    ends: Vec<u64>,
}

impl Reel {
    /// A reel, which messages call `name`, with one stop for each item.
    pub fn of_stops(name: &str, symbols: Vec<Symbol>) -> Result<Self> {
        require!(!symbols.is_empty(), "{name} has no stops");
        let ends = (1..=symbols.len() as u64).collect();
        Ok(Self { symbols, ends })
    }

    /// A reel whose weights are not negative. They are scaled to whole numbers.
    pub fn of_weights(name: &str, weights: &[(Symbol, BigRational)]) -> Result<Self> {
        require!(!weights.is_empty(), "{name} has no stops");
        let too_fine = || {
            Error::Overflow(format!(
                "the weights of {name}, scaled to whole numbers, add up to more than 64 \
                 bits hold; round them, or give whole numbers or fractions"
            ))
        };
        let mut scale = BigInt::one();
        for (_, weight) in weights {
            scale = scale.lcm(weight.denom());
            if scale.bits() > 2048 {
                return Err(too_fine());
            }
        }
        let mut total = BigInt::ZERO;
        let mut ends = Vec::new();
        for (_, weight) in weights {
            total += weight.numer() * (&scale / weight.denom());
            ends.push(u64::try_from(&total).map_err(|_| too_fine())?);
        }
        require!(total > BigInt::ZERO, "every weight of {name} is 0");
        let symbols = weights.iter().map(|&(symbol, _)| symbol).collect();
        Ok(Self { symbols, ends })
    }

    /// The position of a random stop.
    pub fn spin(&self, stream: &mut Stream) -> usize {
        self.position(stream.below(self.total()))
    }

    /// The position of the stop that a number below the total weight stands for.
    pub fn position(&self, drawn: u64) -> usize {
        self.ends.partition_point(|&end| end <= drawn)
    }

    /// The symbol at each position.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The whole weight at each position.
    pub fn weights(&self) -> impl Iterator<Item = u64> {
        let starts = std::iter::once(&0).chain(&self.ends);
        self.ends.iter().zip(starts).map(|(end, start)| end - start)
    }

    /// The total of the weights.
    pub fn total(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }

    /// The faces, where stops differ by their symbols.
    pub fn faces(&self) -> Faces {
        self.faces_by(|_| ())
    }

    /// The faces, where stops also differ by the `mark` of their positions.
    pub fn faces_by<Mark: Eq + Hash>(&self, mark: impl Fn(usize) -> Mark) -> Faces {
        let mut faces = Faces::new();
        let mut places = FxHashMap::default();
        for (position, (&symbol, weight)) in self.symbols.iter().zip(self.weights()).enumerate() {
            if weight > 0 {
                let place = *places.entry((symbol, mark(position))).or_insert_with(|| {
                    faces.push((position, 0));
                    faces.len() - 1
                });
                faces[place].1 += weight;
            }
        }
        faces
    }
}
