//! The figures of a visit, from the graph of its states.
//!
//! Without a limit on attempts it is an absorbing chain, whose mean visits `v (I - Q) = s` come from
//! one elimination. With a limit, it is stepped one attempt at a time.

use std::collections::BTreeMap;

use super::graph::{Status, VisitGraph};
use crate::budget::Budget;
use crate::casino::visit::{Ending, refuse_trap_at};
use crate::error::{Error, Result};
use crate::states::factors::Factors;
use crate::states::step::Absorption;

/// How the visits end.
pub struct Outcome {
    /// The chance of ending at each node.
    pub ends: Vec<f64>,
    attempts: f64,
    /// A reserve from which some visit never ends.
    trap: Option<u64>,
}

/// The chances of the endings, and of each last reserve.
#[derive(Debug, Default)]
pub struct Summary {
    pub ruin: f64,
    pub success: f64,
    pub stopped: f64,
    pub mean_attempts: f64,
    pub final_reserves: BTreeMap<u64, f64>,
}

impl VisitGraph {
    fn has_left(&self, node: usize) -> bool {
        self.statuses[node].ending == Some(Ending::Stopped)
    }

    /// Follows visits to their ends.
    pub fn outcome(&self, budget: &Budget) -> Result<Outcome> {
        if self.max_attempts.is_some() {
            let Absorption { ends, lengths } = self.step_forward(0.0, budget)?;
            let weighted = (0..).zip(lengths).map(|(n, chance)| f64::from(n) * chance);
            return Ok(Outcome {
                ends,
                attempts: weighted.sum(),
                trap: None,
            });
        }
        let flow = Factors::of(&self.graph, None, budget)?.flow(&self.starts, budget)?;
        let played = |node: usize| -> f64 {
            let moves = self.graph.from(node).iter();
            let attempts = moves.filter(|&&(to, _)| !self.has_left(to as usize));
            attempts
                .map(|&(_, chance)| flow.visits[node] * chance)
                .sum()
        };
        let attempts: f64 = (0..self.graph.len()).map(played).sum();
        let ended = flow.ends.iter().sum::<f64>() / self.starts.len() as f64;
        if !attempts.is_finite() || (flow.traps.is_empty() && (ended - 1.0).abs() > 1e-9) {
            let reason = "its visits are longer than a float can count";
            return Err(Error::TooCostly(reason.into()));
        }
        Ok(Outcome {
            ends: flow.ends,
            attempts,
            trap: self.least_reserve(flow.traps.into_iter()),
        })
    }

    fn least_reserve(&self, nodes: impl Iterator<Item = usize>) -> Option<u64> {
        nodes.map(|node| self.statuses[node].reserve).min()
    }

    /// The chance of each number of attempts, until less than `enough` is left. Knowing the `mean`
    /// lets it give up at once on a hopeless task.
    pub fn lengths(&self, enough: f64, mean: f64, budget: &Budget) -> Result<Vec<f64>> {
        budget.afford(if enough < 0.1 { 20.0 * mean } else { 0.0 })?;
        Ok(self.step_forward(enough, budget)?.lengths)
    }

    fn step_forward(&self, enough: f64, budget: &Budget) -> Result<Absorption> {
        let Self { graph, starts, .. } = self;
        let leaves = |node| self.has_left(node);
        graph.step_forward(starts, self.max_attempts, enough, leaves, budget)
    }

    /// How a visit ends. One that may go on for ever is refused.
    pub fn summary(&self, budget: &Budget) -> Result<Summary> {
        let outcome = self.outcome(budget)?;
        refuse_trap_at(outcome.trap)?;
        // Without a limit on attempts, a visit that stops at no ending is one that was left out.
        let counted = self
            .statuses
            .iter()
            .zip(outcome.ends)
            .filter(|&(status, chance)| {
                chance > 0.0 && (status.ending.is_some() || self.max_attempts.is_some())
            });
        let total: f64 = counted.clone().map(|(_, chance)| chance).sum();
        let mut summary = Summary {
            mean_attempts: outcome.attempts,
            ..Summary::default()
        };
        for (status, chance) in counted {
            *summary.final_reserves.entry(status.reserve).or_default() += chance / total;
            *match status.ending {
                Some(Ending::Ruin) => &mut summary.ruin,
                Some(Ending::Goal) => &mut summary.success,
                Some(Ending::Stopped) | None => &mut summary.stopped,
            } += chance;
        }
        for chance in [
            &mut summary.ruin,
            &mut summary.success,
            &mut summary.stopped,
        ] {
            *chance /= total;
        }
        Ok(summary)
    }

    /// The chance of ruin from each start.
    pub fn ruin(&self, budget: &Budget) -> Result<Vec<f64>> {
        let is_ruin = |status: &Status| f64::from(status.ending == Some(Ending::Ruin));
        let at_once: Vec<_> = self.statuses.iter().map(is_ruin).collect();
        let attempts = self.max_attempts.unwrap_or(1);
        let mut ruin = self.graph.step_backward(&at_once, attempts, budget)?;
        if self.max_attempts.is_none() {
            // The chance of ruin at the next attempt, summed over all the attempts of a visit.
            ruin = Factors::of(&self.graph, None, budget)?.gather(ruin);
        }
        let from = |&start: &u32| ruin[start as usize].clamp(at_once[start as usize], 1.0);
        Ok(self.starts.iter().map(from).collect())
    }

    /// Refuses a whole graph with a node from which no ending can be reached.
    pub fn refuse_trap(&self, budget: &Budget) -> Result<()> {
        if self.max_attempts.is_some() {
            return Ok(());
        }
        budget.spend(50 * self.graph.moves.len() as u64)?;
        refuse_trap_at(self.least_reserve(self.graph.traps()))
    }
}
