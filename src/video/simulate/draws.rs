//! Draws the stops of a batch of spins, several from each random word.

use std::ops::Range;

use crate::random::{MixedRadix, Stream};

/// Spins in a batch.
pub const BATCH: usize = 2048;

/// The sizes of the batches that make up so many `spins`.
pub fn batches(spins: usize) -> impl Iterator<Item = usize> {
    (0..spins)
        .step_by(BATCH)
        .map(move |done| BATCH.min(spins - done))
}

/// For each of the `bounds`, fills a row of `draws` with numbers below it.
pub fn fill(stream: &mut Stream, mut bounds: &[u64], mut draws: &mut [[u32; BATCH]]) {
    let fills = [
        [fill_rows::<1, 1>, fill_rows::<1, 2>],
        [fill_rows::<2, 1>, fill_rows::<2, 2>],
        [fill_rows::<3, 1>, fill_rows::<3, 2>],
        [fill_rows::<4, 1>, fill_rows::<4, 2>],
        [fill_rows::<5, 1>, fill_rows::<5, 2>],
        [fill_rows::<6, 1>, fill_rows::<6, 2>],
    ];
    while !bounds.is_empty() {
        let fits = |&rows: &usize| bounds.get(..rows).and_then(MixedRadix::product).is_some();
        let rows = (2..=fills.len()).rfind(fits).unwrap_or(1);
        let serves_two = MixedRadix::product(&[bounds[..rows].iter().product(); 2]).is_some();
        fills[rows - 1][usize::from(serves_two)](stream, bounds, draws);
        (bounds, draws) = (&bounds[rows..], &mut draws[rows..]);
    }
}

/// Fills the first `ROWS` rows, with one word for so many `SPINS`.
fn fill_rows<const ROWS: usize, const SPINS: usize>(
    stream: &mut Stream,
    bounds: &[u64],
    draws: &mut [[u32; BATCH]],
) {
    let bounds: [u64; ROWS] = std::array::from_fn(|row| bounds[row]);
    let radix = MixedRadix::new(bounds.iter().product::<u64>().pow(SPINS as u32));
    let draws = &mut draws[..ROWS];
    let words = &mut [[0; 8]; BATCH][..BATCH / SPINS];
    stream.fill(words.as_flattened_mut());
    for (index, word) in words.iter().enumerate() {
        let mut digits = radix.digits(u64::from_le_bytes(*word), stream);
        for spin in index * SPINS..(index + 1) * SPINS {
            for (row, bound) in draws.iter_mut().zip(bounds) {
                row[spin] = digits.take(bound) as u32;
            }
        }
    }
}

/// Neighbouring spins of a batch that have the same value in some draw.
pub struct Bucket {
    pub draw: usize,
    pub spins: Range<usize>,
}

/// One draw for each of many spins, sorted by value. It gives the buckets of a batch at a time.
pub struct SortedDraws {
    /// How many spins have each value. Values are taken from the end.
    counts: Vec<u32>,
}

impl SortedDraws {
    pub fn new(stream: &mut Stream, bound: u64, spins: usize) -> Self {
        let mut counts = vec![0; bound as usize];
        let mut rows = [[0; BATCH]; 3];
        for done in (0..spins).step_by(rows.len() * BATCH) {
            fill(stream, &[bound; 3], &mut rows);
            for &draw in rows.as_flattened().iter().take(spins - done) {
                counts[draw as usize] += 1;
            }
        }
        Self { counts }
    }
}

impl Iterator for SortedDraws {
    type Item = Vec<Bucket>;

    fn next(&mut self) -> Option<Vec<Bucket>> {
        let (mut buckets, mut start) = (Vec::new(), 0);
        while start < BATCH
            && let Some(count) = self.counts.pop()
        {
            let (draw, end) = (self.counts.len(), start + count as usize);
            if end > BATCH {
                self.counts.push((end - BATCH) as u32);
            }
            let spins = start..end.min(BATCH);
            buckets.extend((count > 0).then_some(Bucket { draw, spins }));
            start = end;
        }
        (!buckets.is_empty()).then_some(buckets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Seed;

    #[test]
    fn reels_that_need_several_words_are_even_and_independent() {
        let mut stream = Seed::from(2).play();
        let mut draws = [[0; BATCH]; 7];
        let mut halves = [0i32; 128];
        for _ in 0..256_000 / BATCH {
            fill(&mut stream, &[100_000; 7], &mut draws);
            for spin in 0..BATCH {
                let bits = draws.iter().map(|row| row[spin] as usize / 50_000);
                halves[bits.fold(0, |cell, bit| 2 * cell + bit)] += 1;
            }
        }
        assert!(halves.iter().all(|count| (count - 2000).abs() < 200));
    }

    #[test]
    fn sorted_draws_fill_whole_batches_and_are_even() {
        let (mut counts, mut sizes) = ([0; 7], Vec::new());
        for buckets in SortedDraws::new(&mut Seed::from(3).play(), 7, 70_001) {
            let mut end = 0;
            for bucket in buckets {
                assert_eq!(
                    std::mem::replace(&mut end, bucket.spins.end),
                    bucket.spins.start
                );
                counts[bucket.draw] += bucket.spins.len();
            }
            sizes.push(end);
        }
        assert_eq!(sizes, batches(70_001).collect::<Vec<_>>());
        assert!(counts.iter().all(|count| count.abs_diff(10_000) < 400));
    }
}
