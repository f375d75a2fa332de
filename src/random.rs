//! Seeds, ChaCha12 streams, and the sampler that turns their words into outcomes without bias.
//!
//! The sampler is our own because rand's has changed between versions, while what a seed gives in
//! play must never change.

use num_bigint::BigUint;
use rand::rngs::SysRng;
use rand::{Rng, SeedableRng, TryRng};
use rand_chacha::ChaCha12Rng;

use crate::error::{Error, Result};

/// The ChaCha key that a user's seed stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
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

/// A sequence of random words, and the draws made from them.
#[derive(Debug, Clone)]
pub struct Stream(ChaCha12Rng);

impl Stream {
    /// 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Random bytes, at the generator's full rate.
    #[inline]
    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    /// A number from 0 to `bound - 1`, each exactly as likely. `bound` is at least 1.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            if let Some(number) = scale(self.word(), bound) {
                return number;
            }
        }
    }

    /// [`Self::below`] for a bound of any size: draws as many bits as it has, until they fit.
    pub fn below_big(&mut self, bound: &BigUint) -> BigUint {
        let mut bytes = vec![0; bound.bits().div_ceil(8) as usize];
        let spare_bits = bytes.len() as u64 * 8 - bound.bits();
        loop {
            self.fill(&mut bytes);
            let number = BigUint::from_bytes_le(&bytes) >> spare_bits;
            if &number < bound {
                return number;
            }
        }
    }

    /// How many 32-bit words have been used.
    pub fn position(&self) -> u128 {
        self.0.get_word_pos()
    }

    /// Goes on from a saved [`Self::position`].
    pub fn seek(&mut self, position: u128) {
        self.0.set_word_pos(position);
    }
}

/// Lemire's method: the high half of `word * bound` lies below `bound`. Some results have one word
/// more than the rest; refusing a low half under 2^64 mod `bound` takes away just those extra words.
#[inline]
pub fn scale(word: u64, bound: u64) -> Option<u64> {
    let product = u128::from(word) * u128::from(bound);
    let low = product as u64;
    (low >= bound || low >= bound.wrapping_neg() % bound).then_some((product >> 64) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_zero_gives_the_published_chacha12_keystream() {
        // draft-strombergson-chacha-test-vectors, TC1: a 256-bit key of zeros, 12 rounds.
        let mut bytes = [0; 8];
        Seed::from(0).play().fill(&mut bytes);
        assert_eq!(bytes, [0x9b, 0xf4, 0x9a, 0x6a, 0x07, 0x55, 0xf9, 0x53]);
    }

    #[test]
    fn scaling_gives_each_result_the_same_number_of_words() {
        // With a bound of 3 * 2^62, each four words in a row share three results.
        let results: Vec<_> = (0..8).filter_map(|word| scale(word, 3 << 62)).collect();
        assert_eq!(results, [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn every_part_of_a_long_seed_counts() {
        let one = || BigUint::from(1u8);
        let numbers = [one(), one() << 256, (one() << 256) + 1u8, one() << 512];
        let seeds = numbers.map(|number| Seed::new(&number));
        for (index, seed) in seeds.iter().enumerate() {
            assert!(!seeds[..index].contains(seed));
        }
    }

    #[test]
    fn a_big_draw_covers_its_range_evenly() {
        let mut stream = Seed::from(1).play();
        let bound = BigUint::from(3u8) << 100;
        let mut thirds = [0i32; 3];
        for _ in 0..30_000 {
            thirds[usize::try_from(stream.below_big(&bound) >> 100).unwrap()] += 1;
        }
        assert!(thirds.iter().all(|count| (count - 10_000).abs() < 400));
    }
}
