//! The sampler that turns a stream's words into outcomes without bias.
//!
//! It is our own because rand's has changed between versions, while what a seed gives in play must
//! never change.

use num_bigint::BigUint;
use rand::Rng;
use rand_chacha::ChaCha12Rng;

/// A sequence of random words, and the draws made from them.
#[derive(Debug, Clone)]
pub struct Stream(pub(super) ChaCha12Rng);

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
fn scale(word: u64, bound: u64) -> Option<u64> {
    let product = u128::from(word) * u128::from(bound);
    let low = product as u64;
    (low >= bound || low >= bound.wrapping_neg() % bound).then_some((product >> 64) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Seed;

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
