//! The figures of a visit, from the graph of its states.

use std::collections::BTreeMap;

use super::VisitGraph;
use crate::budget::Budget;
use crate::casino::must_end::refuse_at;
use crate::casino::visit::Ending;
use crate::error::{Error, Result};
use crate::states::factors::Factors;
use crate::text::grouped;

/// The most attempts that are followed one at a time.
const MAX_LENGTH: usize = 10_000_000;
/// A chance too small to change any result, and near where floats turn slow.
const NOTHING: f64 = 1e-305;

/// What becomes of the visits.
pub struct Fate {
    /// The chance of ending at each node.
    pub ends: Vec<f64>,
    pub attempts: f64,
    /// The chance of each number of attempts, if they were followed one at a time.
    pub lengths: Vec<f64>,
    /// A reserve from which some visit never ends.
    pub trap: Option<u64>,
}

/// The chances of the endings, and of each last reserve.
#[derive(Debug, Default)]
pub struct Summary {
    pub ruin: f64,
    pub success: f64,
    pub stopped: f64,
    pub attempts: f64,
    pub reserves: BTreeMap<u64, f64>,
}

impl VisitGraph {
    fn is_left(&self, node: usize) -> bool {
        self.spots[node].ending == Some(Ending::Stopped)
    }

    /// Follows visits to their ends.
    pub fn follow(&self, budget: &Budget) -> Result<Fate> {
        if self.max_attempts.is_some() {
            return self.push_forward(0.0, budget);
        }
        let flow = Factors::of(&self.graph, None, budget)?.flow(&self.starts, budget)?;
        let played = |node: usize| -> f64 {
            let moves = self.graph.from(node).iter();
            let attempts = moves.filter(|&&(to, _)| !self.is_left(to as usize));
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
        Ok(Fate {
            attempts,
            lengths: Vec::new(),
            trap: flow
                .traps
                .iter()
                .map(|&node| self.spots[node].reserve)
                .min(),
            ends: flow.ends,
        })
    }

    /// The chance of each number of attempts, until less than `enough` is left. Knowing the `mean`
    /// lets it give up at once on a hopeless task.
    pub fn lengths(&self, enough: f64, mean: f64, budget: &Budget) -> Result<Vec<f64>> {
        budget.afford(if enough < 0.1 { 20.0 * mean } else { 0.0 })?;
        Ok(self.push_forward(enough, budget)?.lengths)
    }

    fn push_forward(&self, enough: f64, budget: &Budget) -> Result<Fate> {
        let size = self.graph.len();
        let (mut ends, mut next) = (vec![0.0; size], vec![0.0; size]);
        let mut now: Vec<_> = self.starts.iter().map(|&start| (start, 1.0)).collect();
        let (mut lengths, mut reached) = (Vec::new(), Vec::new());
        while !now.is_empty() {
            let is_last = self.max_attempts == Some(lengths.len() as u64);
            let (mut ended, mut left, mut work) = (0.0, 0.0, 0);
            for (node, chance) in now.drain(..) {
                let moves = self.graph.from(node as usize);
                if is_last || moves.is_empty() {
                    ends[node as usize] += chance;
                    ended += chance;
                    continue;
                }
                for &(to, part) in moves {
                    let (place, share) = (to as usize, chance * part);
                    if self.is_left(place) {
                        ends[place] += share;
                        ended += share;
                    } else if share > NOTHING {
                        if next[place] == 0.0 {
                            reached.push(to);
                        }
                        next[place] += share;
                        left += share;
                    }
                }
                work += 3 + 3 * moves.len() as u64;
            }
            lengths.push(ended);
            if left < enough {
                break;
            }
            if lengths.len() > MAX_LENGTH {
                let limit = grouped(MAX_LENGTH);
                return Err(Error::TooCostly(format!(
                    "visits can pass {limit} attempts"
                )));
            }
            let take = |to: u32| (to, std::mem::take(&mut next[to as usize]));
            now.extend(reached.drain(..).map(take));
            budget.spend(20 + work)?;
        }
        let weighted = (0..)
            .zip(&lengths)
            .map(|(length, chance)| f64::from(length) * chance);
        Ok(Fate {
            ends,
            attempts: weighted.sum(),
            lengths,
            trap: None,
        })
    }

    /// How a visit ends. One that may go on for ever is refused.
    pub fn summary(&self, budget: &Budget) -> Result<Summary> {
        let fate = self.follow(budget)?;
        refuse_at(fate.trap)?;
        // Without a limit on attempts, a visit that stops at no ending is one that was left out.
        let counted = self.spots.iter().zip(fate.ends).filter(|&(spot, chance)| {
            chance > 0.0 && (spot.ending.is_some() || self.max_attempts.is_some())
        });
        let total: f64 = counted.clone().map(|(_, chance)| chance).sum();
        let mut summary = Summary {
            attempts: fate.attempts,
            ..Summary::default()
        };
        for (spot, chance) in counted {
            *summary.reserves.entry(spot.reserve).or_default() += chance / total;
            *match spot.ending {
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
        let size = self.graph.len();
        let is_ruin = |node: usize| self.spots[node].ending == Some(Ending::Ruin);
        let at_once: Vec<f64> = (0..size).map(|node| is_ruin(node).into()).collect();
        let within_one_more = |ruin: &[f64]| -> Vec<f64> {
            let add = |sum: f64, &(to, chance): &(u32, f64)| sum + chance * ruin[to as usize];
            let from = |node: usize| self.graph.from(node).iter().fold(at_once[node], add);
            (0..size).map(from).collect()
        };
        let mut ruin = at_once.clone();
        if let Some(attempts) = self.max_attempts {
            for _ in 0..attempts {
                let next = within_one_more(&ruin);
                budget.spend(20 + 3 * (size + self.graph.moves.len()) as u64)?;
                if std::mem::replace(&mut ruin, next) == ruin {
                    break;
                }
            }
        } else {
            ruin = Factors::of(&self.graph, None, budget)?.gather(within_one_more(&at_once));
        }
        let from = |&start: &u32| ruin[start as usize].clamp(at_once[start as usize], 1.0);
        Ok(self.starts.iter().map(from).collect())
    }

    /// Refuses a whole graph with a node from which no ending can be reached.
    pub fn refuse_trap(&self, budget: &Budget) -> Result<()> {
        if self.max_attempts.is_some() {
            return Ok(());
        }
        let mut sources = vec![Vec::new(); self.graph.len()];
        for node in 0..self.graph.len() {
            for &(to, _) in self.graph.from(node) {
                sources[to as usize].push(node);
            }
            budget.spend(50 * self.graph.from(node).len() as u64)?;
        }
        let mut can_end: Vec<_> = self
            .spots
            .iter()
            .map(|spot| spot.ending.is_some())
            .collect();
        let mut waiting: Vec<_> = (0..can_end.len()).filter(|&node| can_end[node]).collect();
        while let Some(node) = waiting.pop() {
            let is_new = |&&source: &&usize| !std::mem::replace(&mut can_end[source], true);
            waiting.extend(sources[node].iter().filter(is_new));
        }
        let stuck = self
            .spots
            .iter()
            .zip(can_end)
            .filter(|&(_, can_end)| !can_end);
        refuse_at(stuck.map(|(spot, _)| spot.reserve).min())
    }
}
