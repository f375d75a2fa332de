//! From a user's seed to the streams of play and of a simulation's blocks.

use num_bigint::BigUint;
use rand::rngs::SysRng;
use rand::{SeedableRng, TryRng};
use rand_chacha::ChaCha12Rng;

use super::Stream;
use crate::error::{Error, Result};

/// The ChaCha key that a user's seed stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    /// For trial draws, which must be the same every time.
    pub const FIXED: Self = Self([0; 32]);

    /// A number under 2^256 is the key itself, lowest byte first. In a longer one, each further 32
    /// bytes are mixed into output of the key so far, so that every byte counts.
    pub fn new(number: &BigUint) -> Self {
        let mut key = [0; 32];
        for (index, part) in number.to_bytes_le().chunks(32).enumerate() {
            if index > 0 {
                Self(key).stream(u64::MAX).fill(&mut key);
            }
            key.iter_mut().zip(part).for_each(|(old, new)| *old ^= new);
        }
        Self(key)
    }

    /// A whole key from the operating system.
    pub fn from_entropy() -> Result<Self> {
        let mut key = [0; 32];
        SysRng
            .try_fill_bytes(&mut key)
            .map_err(|error| Error::System(format!("the system gave no entropy: {error}")))?;
        Ok(Self(key))
    }

    /// The stream that play draws from.
    pub fn play(self) -> Stream {
        self.stream(0)
    }

    /// The stream of one block of a simulation. It overlaps no other block's, nor that of play.
    pub fn block(self, index: u64) -> Stream {
        self.stream(index + 1)
    }

    fn stream(self, number: u64) -> Stream {
        let mut generator = ChaCha12Rng::from_seed(self.0);
        generator.set_stream(number);
        Stream(generator)
    }
}

#[cfg(test)]
impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self::new(&number.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_a_long_seed_counts() {
        let one = || BigUint::from(1u8);
        let numbers = [one(), one() << 256, (one() << 256) + 1u8, one() << 512];
        let seeds = numbers.map(|number| Seed::new(&number));
        for (index, seed) in seeds.iter().enumerate() {
            assert!(!seeds[..index].contains(seed));
        }
    }
}
