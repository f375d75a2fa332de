//! What a simulation counts. Counts are whole numbers, so they add up alike in any order.

use rustc_hash::FxHashMap;

use crate::machine::Amount;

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

    /// How many values are too large for the array. Only their memory has no bound.
    pub fn hashed(&self) -> usize {
        self.large.len()
    }

    /// Each value that came up, with its count, in no fixed order.
    pub fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        let small = (0..).zip(self.small.iter().copied());
        let large = self.large.iter().map(|(&value, &count)| (value, count));
        small.chain(large).filter(|&(_, count)| count > 0)
    }
}

/// Declares [`Tally`], so that each histogram's name is written once.
macro_rules! tally {
    ($($(#[$doc:meta])* $name:ident,)+) => {
        /// The histograms of one simulation. A game fills those that apply to it.
        #[derive(Debug, Clone, Default)]
        pub struct Tally {
            $($(#[$doc])* pub $name: Histogram,)+
        }

        impl Tally {
            /// Each histogram, with the name by which Python knows it.
            pub fn named(&self) -> impl Iterator<Item = (&'static str, &Histogram)> {
                [$((stringify!($name), &self.$name)),+].into_iter()
            }

            /// Adds in the counts of another.
            pub fn merge(&mut self, part: &Self) {
                $(part.$name.counts().for_each(|(value, count)| self.$name.add(value, count));)+
            }
        }
    };
}

impl Tally {
    /// Counts plays of a machine that paid this amount.
    #[inline]
    pub fn add_plays(&mut self, payout: Amount, count: u64) {
        match payout {
            0.. => &mut self.payouts,
            _ => &mut self.penalties,
        }
        .add(payout.unsigned_abs(), count);
    }
}

tally! {
    /// A machine's plays, by what they paid.
    payouts,
    /// Those that had a penalty instead, by its size.
    penalties,
    /// Rounds that won something, such as free spins, and yet paid 0.
    unpaid_hits,
    /// Plays by what they cost, if that can change.
    costs,
    /// Visits to a casino, by their attempts.
    lengths,
    /// The visits that reached the goal, by their last reserve.
    reserves_at_goal,
    /// The visits that ended in ruin, by their last reserve.
    reserves_at_ruin,
    /// The visits that were stopped, by their last reserve.
    reserves_at_stop,
    /// A spinner's spins, by their sector.
    sectors,
    /// Its runs, by their length.
    runs,
    /// Walks through a maze, by their last fortune.
    fortunes,
}
