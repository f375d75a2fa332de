//! Draws the stops of a whole batch of spins from few random words.
//!
//! The high half of `word * bound` is a draw, and the low half serves as the word for the next.
//! Those draws are the digits of one draw below the product of the bounds, so Lemire's test on that
//! product alone makes them all exactly even and independent.

use crate::random::Stream;

/// Spins in a batch.
pub const BATCH: usize = 1024;
/// The largest product of bounds that one word serves. At most one word in 16 is then refused.
const MAX_PRODUCT: u64 = 1 << 60;

/// For each of the `bounds`, fills a row of `draws` with numbers below it.
pub fn fill(stream: &mut Stream, mut bounds: &[u64], mut draws: &mut [[u32; BATCH]]) {
    let times = |product: u64, bound| product.checked_mul(bound).filter(|&it| it <= MAX_PRODUCT);
    while !bounds.is_empty() {
        let (mut product, mut shared) = (1, 0);
        while let Some(more) = bounds.get(shared).and_then(|&bound| times(product, bound)) {
            (product, shared) = (more, shared + 1);
        }
        // A word that is wide enough serves two spins, or four.
        let mut count = BATCH;
        while let Some(square) = times(product, product).filter(|_| count > BATCH / 4) {
            (product, count) = (square, count / 2);
        }
        let mut bytes = [[0; 8]; BATCH];
        let words = &mut bytes[..count];
        fair_words(stream, product, words);
        for start in (0..BATCH).step_by(count) {
            for (&bound, row) in bounds[..shared].iter().zip(draws.iter_mut()) {
                for (word, draw) in words.iter_mut().zip(&mut row[start..]) {
                    let wide = u128::from(u64::from_le_bytes(*word)) * u128::from(bound);
                    (*word, *draw) = ((wide as u64).to_le_bytes(), (wide >> 64) as u32);
                }
            }
        }
        (bounds, draws) = (&bounds[shared..], &mut draws[shared..]);
    }
}

/// Fills `words` with ones that pass Lemire's test for `product`.
fn fair_words(stream: &mut Stream, product: u64, words: &mut [[u8; 8]]) {
    let least = product.wrapping_neg() % product;
    stream.fill(words.as_flattened_mut());
    for word in words {
        while u64::from_le_bytes(*word).wrapping_mul(product) < least {
            *word = stream.word().to_le_bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Seed;

    #[test]
    fn draws_are_the_digits_of_one_plain_draw() {
        let mut draws = [[0; BATCH]; 3];
        fill(&mut Seed::from(1).play(), &[7, 90_001, 5003], &mut draws);
        let mut plain = Seed::from(1).play();
        for spin in 0..BATCH {
            let [a, b, c] = draws.map(|row| u64::from(row[spin]));
            let number = (a * 90_001 + b) * 5003 + c;
            assert_eq!(number, plain.below(7 * 90_001 * 5003));
        }
    }

    #[test]
    fn reels_that_need_several_words_are_even_and_independent() {
        let mut stream = Seed::from(2).play();
        let mut draws = [[0; BATCH]; 7];
        let mut halves = [0i32; 128];
        for _ in 0..250 {
            fill(&mut stream, &[100_000; 7], &mut draws);
            for spin in 0..BATCH {
                let bits = draws.iter().map(|row| row[spin] as usize / 50_000);
                halves[bits.fold(0, |cell, bit| 2 * cell + bit)] += 1;
            }
        }
        assert!(halves.iter().all(|count| (count - 2000).abs() < 200));
    }
}
