//! Helpers for a batch of spins, whose stops are kept as a row for each reel.

use super::rules::Stops;

/// The stops of the spin at this `index` of a batch.
#[inline]
pub fn stops_at<const BATCH: usize>(rows: &[[u32; BATCH]], index: usize) -> Stops {
    let mut stops = Stops::default();
    for (stop, row) in stops.iter_mut().zip(rows) {
        *stop = row[index % BATCH];
    }
    stops
}

/// Puts first those of the `items` that pass a `test`, and gives their number. Each is written, and
/// stays only if that number moves on, so there is no branch to guess wrong.
#[inline]
pub fn keep_first<T: Copy>(items: &mut [T], test: impl Fn(T) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(test(item));
    }
    kept
}
