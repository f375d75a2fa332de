//! What the player does at each reserve, as a table.

use super::visit::affordable;
use crate::error::{Result, require};
use crate::machine::MAX_TOKENS;

/// The most reserves that a strategy is asked about.
pub const MAX_RESERVES: u64 = 10_000_000;

/// A strategy's answers in runs: from this reserve on, the machine at this place, or None to leave.
pub type StrategyTable = Vec<(u64, Option<usize>)>;

/// Adds the answer for the next reserve.
pub fn extend(strategy: &mut StrategyTable, reserve: u64, choice: Option<usize>) {
    if strategy.last().is_none_or(|&(_, last)| last != choice) {
        strategy.push((reserve, choice));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Ruin,
    Leave,
    /// Picks evenly among the machines of this mix.
    Play(u32),
}

/// Reserves from `start` to just before `end`, at which the action is the same.
#[derive(Debug, Clone, Copy)]
pub struct Band {
    pub start: u64,
    pub end: u64,
    pub action: Action,
}

#[derive(Debug, Clone)]
pub struct Policy {
    /// Sets of machines, by their places.
    pub mixes: Vec<Vec<usize>>,
    /// In rising order, from 0 to the goal, or past every possible reserve if there is none.
    pub bands: Vec<Band>,
    pub cheapest: u64,
}

impl Policy {
    /// Follows the `strategy`, or else picks evenly among the affordable machines.
    pub fn new(costs: &[u64], goal: Option<u64>, strategy: Option<&StrategyTable>) -> Result<Self> {
        require!(
            !costs.is_empty() && costs.iter().all(|cost| (1..=MAX_TOKENS).contains(cost)),
            "the casino's machines are damaged"
        );
        let cheapest = costs.iter().copied().min().unwrap_or(1);
        let mut starts = vec![(0, Action::Ruin)];
        let mixes = if let Some(strategy) = strategy {
            for &(reserve, choice) in strategy {
                let can_pay = |machine| costs.get(machine).is_some_and(|&cost| cost <= reserve);
                require!(
                    reserve > starts[starts.len() - 1].0
                        && (starts.len() > 1 || reserve == cheapest)
                        && choice.is_none_or(can_pay),
                    "the strategy's table is damaged"
                );
                starts.push((
                    reserve,
                    choice.map_or(Action::Leave, |m| Action::Play(m as u32)),
                ));
            }
            (0..costs.len()).map(|machine| vec![machine]).collect()
        } else {
            let mut tiers = costs.to_vec();
            tiers.sort_unstable();
            tiers.dedup();
            starts.extend(tiers.iter().copied().zip((0..).map(Action::Play)));
            let mix = |&reserve: &u64| affordable(costs, reserve).collect();
            tiers.iter().map(mix).collect()
        };
        let top = goal.unwrap_or(MAX_TOKENS + 1);
        starts.retain(|&(start, _)| start < top);
        let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([top]);
        let band = |(&(start, action), end)| Band { start, end, action };
        let bands = starts.iter().zip(ends).map(band).collect();
        Ok(Self {
            mixes,
            bands,
            cheapest,
        })
    }

    /// The bands from that of `reserve` upward. There are none at or over the goal.
    #[inline]
    pub fn from(&self, reserve: u64) -> &[Band] {
        &self.bands[self.bands.partition_point(|band| band.end <= reserve)..]
    }

    /// The action at `reserve`, or None at or over the goal.
    pub fn at(&self, reserve: u64) -> Option<Action> {
        self.from(reserve).first().map(|band| band.action)
    }
}
