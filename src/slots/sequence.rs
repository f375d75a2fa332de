//! One unbroken sequence of plays of a machine with memory, and the standard error of its return.
//!
//! Plays that depend on each other are cut into stretches that do not. The return is then the ratio
//! estimator Σ paid / Σ cost, whose variance is about Σ (paid − rtp · cost)² / (Σ cost)².
//!
//! The stretches are regeneration cycles, from one state of the memory back to it, which are truly
//! independent and alike. Where no state comes back often, they are a few long batches (batch means).

use rustc_hash::FxHashMap;

use super::graph::{MachineGraph, Tokens};
use crate::budget::Budget;
use crate::error::Result;
use crate::machine::Amount;
use crate::random::Stream;
use crate::states::walk::{Position, Walk};
use crate::tally::Tally;

const BATCHES: u64 = 20;
/// The commonest state in so many first plays is the regeneration state.
const WARM_UP: usize = 4096;

/// The return of some stretches, and its standard error.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub rtp: f64,
    pub error: f64,
    pub stretches: u64,
}

/// Sums over stretches of what they paid and cost.
#[derive(Default)]
struct RatioSums {
    count: u64,
    paid: f64,
    cost: f64,
    /// Squares and products are taken about the first stretch's return, so that they do not cancel.
    guess: f64,
    excess_squared: f64,
    excess_by_cost: f64,
    cost_squared: f64,
    /// The stretch under way.
    open: (f64, f64),
}

impl RatioSums {
    #[inline]
    fn add(&mut self, payout: Amount, cost: u64) {
        self.open = (self.open.0 + payout as f64, self.open.1 + cost as f64);
    }

    #[inline]
    fn close(&mut self) {
        let (paid, cost) = std::mem::take(&mut self.open);
        if self.count == 0 {
            self.guess = paid / cost;
        }
        let excess = paid - self.guess * cost;
        self.count += 1;
        self.paid += paid;
        self.cost += cost;
        self.excess_squared += excess * excess;
        self.excess_by_cost += excess * cost;
        self.cost_squared += cost * cost;
    }

    fn estimate(&self) -> Estimate {
        let (rtp, count) = (self.paid / self.cost, self.count as f64);
        let shift = rtp - self.guess;
        let squares =
            self.excess_squared - shift * (2.0 * self.excess_by_cost - shift * self.cost_squared);
        Estimate {
            rtp,
            error: (squares.max(0.0) * count / (count - 1.0).max(1.0)).sqrt() / self.cost,
            stretches: self.count,
        }
    }
}

/// Takes in the plays of a sequence, each with a key for the state that it starts from.
pub struct Sequence {
    warm_up: Vec<(u64, Amount, u64)>,
    regeneration_state: Option<u64>,
    has_regenerated: bool,
    cycles: RatioSums,
    batches: RatioSums,
    total: u64,
    played: u64,
    batch_end: u64,
    /// The plays since the last return.
    away: u64,
}

impl Sequence {
    pub fn new(total: u64) -> Self {
        Self {
            warm_up: Vec::new(),
            regeneration_state: None,
            has_regenerated: false,
            cycles: RatioSums::default(),
            batches: RatioSums::default(),
            total,
            played: 0,
            batch_end: total.div_ceil(BATCHES),
            away: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, state: u64, payout: Amount, cost: u64) {
        self.batches.add(payout, cost);
        self.played += 1;
        if self.played == self.batch_end {
            self.batches.close();
            let batches_left = (BATCHES - self.batches.count).max(1);
            self.batch_end += (self.total - self.played).div_ceil(batches_left);
        }
        match self.regeneration_state {
            Some(regeneration_state) => self.follow(state == regeneration_state, payout, cost),
            None => self.warm_up_with(state, payout, cost),
        }
    }

    #[cold]
    fn warm_up_with(&mut self, state: u64, payout: Amount, cost: u64) {
        self.warm_up.push((state, payout, cost));
        if self.warm_up.len() < WARM_UP && self.played < self.total {
            return;
        }
        // Keys may differ from run to run, so a tie goes to the state that got there first.
        let (mut counts, mut regeneration_state) = (FxHashMap::<u64, u32>::default(), (state, 0));
        for &(state, ..) in &self.warm_up[self.warm_up.len() / 4..] {
            let count = counts.entry(state).or_default();
            *count += 1;
            if *count > regeneration_state.1 {
                regeneration_state = (state, *count);
            }
        }
        self.regeneration_state = Some(regeneration_state.0);
        for (state, payout, cost) in std::mem::take(&mut self.warm_up) {
            self.follow(state == regeneration_state.0, payout, cost);
        }
    }

    #[inline]
    fn follow(&mut self, regenerates: bool, payout: Amount, cost: u64) {
        if regenerates {
            if std::mem::replace(&mut self.has_regenerated, true) {
                self.cycles.close();
            }
            self.away = 0;
        }
        if self.has_regenerated {
            self.cycles.add(payout, cost);
            self.away += 1;
        }
    }

    pub fn estimate(&self) -> Estimate {
        let still_returns = self.away <= self.total / 4;
        match self.cycles.count >= BATCHES && still_returns {
            true => self.cycles.estimate(),
            false => self.batches.estimate(),
        }
    }
}

/// A sequence of plays of a machine whose states are all known.
pub struct GraphPlays<'a> {
    machine: &'a MachineGraph,
    walk: Walk,
    at: Position,
    stream: Stream,
    sequence: Sequence,
    /// How often each move was made.
    counts: Vec<u64>,
}

impl<'a> GraphPlays<'a> {
    pub fn new(machine: &'a MachineGraph, n: u64, stream: Stream, budget: &Budget) -> Result<Self> {
        let (walk, at) = Walk::new(&machine.graph, budget)?;
        Ok(Self {
            machine,
            walk,
            at,
            stream,
            sequence: Sequence::new(n),
            counts: vec![0; machine.rewards.len()],
        })
    }

    /// Plays for some milliseconds, and gives the plays made so far. None if none were left.
    pub fn play_on(&mut self) -> Option<u64> {
        let plays = (self.sequence.total - self.sequence.played).min(1 << 20) as usize;
        let mut bytes = vec![0; 4 * plays];
        self.stream.fill(&mut bytes);
        for word in bytes.as_chunks().0 {
            let node = self.walk.node(self.at);
            let place;
            (self.at, place) =
                self.walk
                    .step_by(self.at, u32::from_le_bytes(*word), &mut self.stream);
            self.counts[place] += 1;
            let Tokens { cost, payout } = self.machine.rewards[place];
            self.sequence.add(node as u64, payout, cost);
        }
        (plays > 0).then_some(self.sequence.played)
    }

    pub fn results(&self) -> (Tally, Estimate) {
        let mut tally = Tally::default();
        for (tokens, &count) in self.machine.rewards.iter().zip(&self.counts) {
            tally.add_plays(tokens.payout, count);
            tally.costs.add(tokens.cost, count);
        }
        (tally, self.sequence.estimate())
    }
}
