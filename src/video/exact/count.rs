//! The whole numbers behind a spin's figures. They come from automata or from an enumeration.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::pairs;
use crate::budget::Budget;
use crate::error::Result;
use crate::video::automata::{Automata, diagram};
use crate::video::rules::{Score, Spin, Win};

/// What a spin's stops give besides a fixed number of tokens.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extra {
    /// The free spins that are fixed.
    pub awards: u64,
    /// The wins that are still to be drawn, in order.
    pub draws: Vec<Win>,
}

impl Extra {
    pub fn of(wins: &[Win]) -> Self {
        let mut draws: Vec<_> = wins.iter().copied().filter(|win| win.is_drawn).collect();
        draws.sort_unstable();
        let awards = Score::of(wins.iter().copied()).awards;
        Self { awards, draws }
    }
}

/// For each extra, the fixed payouts that come with it, and in how many ways the reels stop so.
pub type Payouts = BTreeMap<Extra, Vec<(u64, u128)>>;

/// Counts over a spin's cycle. F is the spin's fixed tokens.
pub trait CycleCounts: Send + Sync {
    /// For each entry, how often it is won, and the sum of those wins' amounts.
    fn entries(&self, spin: &Spin) -> Vec<(u128, BigInt)>;

    /// How often each extra comes.
    fn extras(&self) -> BTreeMap<Extra, u128>;

    /// How often `extra` comes with an F of 0.
    fn misses(&self, spin: &Spin, extra: &Extra, budget: &Budget) -> Result<u128>;

    /// The mean of F², and for each of the `extras` the mean of F, taken as 0 where another comes.
    fn means(&self, spin: &Spin, extras: &[&Extra], budget: &Budget) -> Result<Means>;

    fn payouts(&self, spin: &Spin, budget: &Budget) -> Result<Payouts>;

    /// The counts of a `spin` that finds the same wins, with their tokens multiplied by `factor`. None if
    /// it is as quick to count that spin afresh.
    fn times(&self, _spin: &Spin, _factor: u64) -> Option<Box<dyn CycleCounts>> {
        None
    }
}

pub struct Means {
    pub square: BigRational,
    pub with_extras: Vec<BigRational>,
}

impl Automata {
    fn extra(&self, total: u64) -> Extra {
        Extra::of(self.codes.won(total))
    }
}

impl CycleCounts for Automata {
    fn entries(&self, spin: &Spin) -> Vec<(u128, BigInt)> {
        let mut sums = vec![(0, BigInt::zero()); spin.entries.len()];
        for (win, ways) in self.wins() {
            sums[win.entry()].0 += ways;
            sums[win.entry()].1 += BigInt::from(ways) * win.amount;
        }
        sums
    }

    fn extras(&self) -> BTreeMap<Extra, u128> {
        let mut extras = BTreeMap::new();
        for &(code, ways) in self.code_ways() {
            *extras.entry(self.extra(code)).or_default() += ways;
        }
        extras
    }

    fn misses(&self, spin: &Spin, extra: &Extra, budget: &Budget) -> Result<u128> {
        let is_other = |code| self.codes.score(code).payout > 0 || self.extra(code) != *extra;
        let mut tracks = self.tracks(|tokens| tokens.min(1), budget)?;
        tracks.extend(self.code_track(|code| is_other(code).into(), budget)?);
        diagram::misses(spin, &tracks, budget)
    }

    fn means(&self, spin: &Spin, extras: &[&Extra], budget: &Budget) -> Result<Means> {
        let mut wins = self.tracks(|tokens| tokens, budget)?;
        wins.extend(self.code_track(|code| self.codes.score(code).payout, budget)?);
        let mean = |right| pairs::mean_product(spin, (&wins, right), spin.win_bound.max(1), budget);
        let comes = |&extra: &&Extra| {
            budget.spend(100 * self.code_ways().len() as u64)?;
            self.code_track(|code| (self.extra(code) == *extra).into(), budget)
        };
        let comings = extras.iter().map(comes).collect::<Result<Vec<_>>>()?;
        Ok(Means {
            square: mean(None)?,
            with_extras: (comings.iter().map(|it| mean(Some(it)))).collect::<Result<_>>()?,
        })
    }

    fn payouts(&self, spin: &Spin, budget: &Budget) -> Result<Payouts> {
        let bits = self.codes.bits;
        let mut tracks = self.tracks(|tokens| tokens << bits, budget)?;
        tracks.extend(self.code_track(|code| code, budget)?);
        let mut payouts = Payouts::new();
        for (total, ways) in diagram::totals(spin, &tracks, budget)? {
            budget.spend(50)?;
            let alike = payouts.entry(self.extra(total)).or_default();
            alike.push((self.codes.score(total).payout, ways));
        }
        Ok(payouts)
    }
}
