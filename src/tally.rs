//! What a simulation counts. Counts are whole numbers, so they add up alike in any order.

use rustc_hash::FxHashMap;

/// Values up to this are counted in an array.
const DENSE: u64 = 1 << 20;
/// A shorter array may be allocated in a cache line that another thread is using.
const FEWEST: usize = 256;

/// How often each value came up.
#[derive(Debug, Clone, Default)]
pub struct Histogram {
    small: Vec<u64>,
    large: FxHashMap<u64, u64>,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: u64, count: u64) {
        if value < self.small.len() as u64 {
            self.small[value as usize] += count;
        } else {
            self.add_beyond(value, count);
        }
    }

    #[inline(never)]
    fn add_beyond(&mut self, value: u64, count: u64) {
        if value <= DENSE {
            self.small.resize(FEWEST.max(value as usize + 1), 0);
            self.small[value as usize] = count;
        } else {
            *self.large.entry(value).or_default() += count;
        }
    }

    /// Each value that came up, with its count, in no fixed order.
    pub fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        let small = (0..).zip(self.small.iter().copied());
        let large = self.large.iter().map(|(&value, &count)| (value, count));
        small.chain(large).filter(|&(_, count)| count > 0)
    }
}

/// The histograms of one simulation. Each game says what it keeps in which.
pub type Tally = [Histogram; 3];

/// Adds `part` to `whole`.
pub fn merge(whole: &mut Tally, part: &Tally) {
    for (whole, part) in whole.iter_mut().zip(part) {
        part.counts()
            .for_each(|(value, count)| whole.add(value, count));
    }
}
