//! Takes several draws from one word (batched Lemire).
//!
//! The high half of `word * bound` is a draw, and the low half serves as the word for the next.
//! Those draws are the digits of one draw below the product of the bounds, so Lemire's test on that
//! product alone makes them all exactly even and independent.

use super::Stream;

/// With a product up to this, at most one word in 16 is refused.
const MAX_PRODUCT: u64 = 1 << 60;

/// Lemire's test for draws whose bounds have a given product.
#[derive(Clone, Copy)]
pub struct MixedRadix {
    product: u64,
    /// A word is refused if less than this is left of it after the draws.
    threshold: u64,
}

impl MixedRadix {
    #[inline]
    pub fn new(product: u64) -> Self {
        let threshold = product.wrapping_neg() % product;
        Self { product, threshold }
    }

    /// The product of the `bounds`, if one word can serve them all.
    pub fn product(bounds: &[u64]) -> Option<u64> {
        let times = |all: u64, &bound| all.checked_mul(bound).filter(|&it| it <= MAX_PRODUCT);
        bounds.iter().try_fold(1, times)
    }

    /// How many draws below `bound` one word can serve.
    pub const fn draws_per_word(bound: u64) -> u32 {
        match MAX_PRODUCT.checked_ilog(bound) {
            None | Some(0) => 1,
            Some(draws) => draws,
        }
    }

    /// The digits of `word` if it passes the test, or else of the next one of `stream` that does.
    #[inline]
    pub fn digits(self, mut word: u64, stream: &mut Stream) -> Digits {
        #[cold]
        #[inline(never)]
        fn another(stream: &mut Stream) -> u64 {
            stream.word()
        }
        while word.wrapping_mul(self.product) < self.threshold {
            word = another(stream);
        }
        Digits(word)
    }
}

/// What is left of a word.
#[derive(Default)]
pub struct Digits(u64);

impl Digits {
    /// The next draw. Its `bound` is one of the factors of the product.
    #[inline]
    pub fn take(&mut self, bound: u64) -> u64 {
        let wide = u128::from(self.0) * u128::from(bound);
        self.0 = wide as u64;
        (wide >> 64) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Seed;

    #[test]
    fn the_digits_are_those_of_one_plain_draw() {
        let bounds = [1_000_003, 999_983, 1_100_009];
        let product = MixedRadix::product(&bounds).unwrap();
        let [mut stream, mut plain] = [(); 2].map(|()| Seed::from(1).play());
        for _ in 0..1000 {
            let mut digits = MixedRadix::new(product).digits(stream.word(), &mut stream);
            let append = |number, &bound| number * bound + digits.take(bound);
            assert_eq!(bounds.iter().fold(0, append), plain.below(product));
        }
        assert!(stream.position() > 2 * 1000, "no word was refused");
    }
}
