//! The distribution of the sum of whole rewards on a chain's moves (a Markov additive process).
//!
//! Where the sum is bounded, the pairs of a state and a sum are a finite chain, which is solved as
//! any other. Otherwise the chances are pushed forward a level at a time, a level being one value of
//! the sum. With `Q_r` the moves that bring the reward `r`, the visits at level `t` are
//!
//! `v_t = (s_t + sum over r != 0 of v_(t-r) Q_r) (I - Q_0)^-1`.
//!
//! Levels are swept up and down in turn (symmetric Gauss-Seidel), until what is still on its way is
//! negligible. If no two rewards differ in sign, one sweep does nearly all of it.

use std::collections::BTreeMap;
use std::hash::Hash;

use super::chain::{Chain, EXACT_STEPS, attempt};
use super::factors::{Factors, require_room};
use super::graph::{Graph, Node};
use super::number::Number;
use crate::budget::Budget;
use crate::error::Result;

/// Steps that may go into finding out whether the sum is bounded.
const BOUND_STEPS: u64 = 5_000_000;
/// What a level counts for in a table's size, beside a number for each node.
const LEVEL_ENTRIES: usize = 10;

/// The amounts that a move may bring, and their chances.
pub type Reward = Vec<(i64, Number)>;
/// No budget has the steps to overflow this.
pub type Total = i128;

pub struct Totals<State> {
    /// An ending, a sum of rewards, and the chance of both.
    pub chances: Vec<(State, Total, Number)>,
    pub left_out: f64,
}

/// A move with one of the amounts that it may bring.
#[derive(Clone, Copy)]
struct Transition {
    from: usize,
    to: usize,
    amount: Total,
    chance: f64,
}

/// Whether every cycle's rewards add up to 0: only then do the least and the greatest sum at each
/// node settle (Bellman-Ford).
fn is_bounded(transitions: &[Transition], size: usize, budget: &Budget) -> Result<bool> {
    let mut bounds = vec![None; size];
    bounds[0] = Some((0, 0));
    for _ in 0..=size {
        let mut has_settled = true;
        for it in transitions {
            let Some((least, most)) = bounds[it.from] else {
                continue;
            };
            let (least, most) = (least + it.amount, most + it.amount);
            let (low, high) = bounds[it.to].unwrap_or((least, most));
            let wider = Some((least.min(low), most.max(high)));
            has_settled &= std::mem::replace(&mut bounds[it.to], wider) == wider;
        }
        if has_settled {
            return Ok(true);
        }
        budget.spend(5 * transitions.len() as u64)?;
    }
    Ok(false)
}

/// The chance at each node, for each sum.
type Levels = BTreeMap<Total, Vec<f64>>;

impl<State: Copy + Eq + Hash> Chain<State> {
    /// The chance of each ending together with each sum, given each move's `rewards`.
    pub fn totals(
        &self,
        rewards: &[Reward],
        negligible: f64,
        budget: &Budget,
    ) -> Result<Totals<State>> {
        let graph = &self.floats.graph;
        // Sums in a trap are never counted, so its moves are dropped, and it absorbs.
        let can_end = graph.can_end();
        let mut transitions = Vec::new();
        for from in self.explored().into_iter().filter(|&node| can_end[node]) {
            for (&(to, chance), reward) in graph.from(from).iter().zip(&rewards[graph.span(from)]) {
                let all = reward.iter().map(|(amount, part)| Transition {
                    from,
                    to: to as usize,
                    amount: (*amount).into(),
                    chance: chance * part.float(),
                });
                transitions.extend(all.filter(|it| it.chance > 0.0));
                budget.spend(50 + 50 * reward.len() as u64)?;
            }
        }
        let bounded = |budget: &Budget| is_bounded(&transitions, graph.len(), budget);
        if attempt(BOUND_STEPS, budget, bounded)? == Some(true) {
            // The pairs may be no more than the states, and then this way is by far the quicker.
            let steps = 3 * EXACT_STEPS + 5000 * graph.moves.len() as u64;
            let paired = |budget: &Budget| self.by_pairs(rewards, &can_end, budget);
            if let Some(totals) = attempt(steps, budget, paired)? {
                return Ok(totals);
            }
        }
        let spare = negligible - self.left_out;
        let negligible = if spare > 0.0 { spare } else { negligible };
        self.by_levels(&transitions, negligible.max(1e-290), budget)
    }

    /// Solves the finite chain of the pairs of a node and a sum.
    fn by_pairs(
        &self,
        rewards: &[Reward],
        can_end: &[bool],
        budget: &Budget,
    ) -> Result<Totals<State>> {
        /// A node, a sum, and whether the node absorbs.
        type Pair = (usize, Total, bool);
        let graph = &self.floats.graph;
        let pair = |node: usize, sum| (node, sum, !can_end[node] || graph.from(node).is_empty());
        let moves = |(node, sum, _): Pair| -> Result<_> {
            let mut moves = Vec::new();
            for (place, &(to, _)) in graph.span(node).zip(graph.from(node)) {
                let chance = self.chance(place);
                for (amount, part) in &rewards[place] {
                    let next = pair(to as usize, sum + Total::from(*amount));
                    moves.push((next, chance.times(part)));
                }
            }
            budget.spend(500 * moves.len() as u64)?;
            Ok(moves)
        };
        let pairs = Chain::solve(pair(0, 0), |(.., absorbs)| absorbs, moves, 0.0, budget)?;
        let ends = pairs.ends().filter(|&((node, ..), _)| self.is_ending(node));
        let chances = ends.map(|((node, sum, _), chance)| (self.states[node], sum, chance));
        Ok(Totals {
            chances: chances.collect(),
            left_out: self.left_out,
        })
    }

    /// The fewest levels that a sweep must take, since each takes a path one reward further: the mean
    /// number of rewards, or the geometric tail of those that come from any one node.
    fn fewest_levels(&self, transitions: &[Transition], negligible: f64) -> f64 {
        let mut counts = vec![0.0; self.states.len()];
        for it in transitions.iter().filter(|it| it.amount != 0) {
            counts[it.from] += self.floats.flow.visits[it.from] * it.chance;
        }
        let most = counts.iter().copied().fold(0.0, f64::max);
        counts
            .iter()
            .sum::<f64>()
            .max((most - 1.0) * -negligible.ln())
    }

    fn by_levels(
        &self,
        transitions: &[Transition],
        negligible: f64,
        budget: &Budget,
    ) -> Result<Totals<State>> {
        // Within a level, a move with a reward leads to one more node, which absorbs.
        let elsewhere = self.states.len();
        let size = elsewhere + 1;
        let (mut rows, mut leaving) = (vec![Vec::new(); size], vec![0.0; size]);
        let mut by_amount = BTreeMap::<Total, Vec<Transition>>::new();
        for &it in transitions {
            if it.amount == 0 {
                rows[it.from].push((it.to as Node, it.chance));
            } else {
                leaving[it.from] += it.chance;
                by_amount.entry(it.amount).or_default().push(it);
            }
        }
        let mut graph = Graph::default();
        for (row, chance) in rows.into_iter().zip(leaving) {
            let exit = (chance > 0.0).then_some((elsewhere as Node, chance));
            graph.push(row.into_iter().chain(exit));
        }
        let within_level = Factors::of(&graph, None, budget)?;
        let level_steps = (200 + 3 * size + 2 * transitions.len() + 40 * by_amount.len()) as u64;
        budget.afford(self.fewest_levels(transitions, negligible) * level_steps as f64)?;

        let endings: Vec<_> = (0..elsewhere)
            .filter(|&node| self.is_ending(node))
            .collect();
        let mut ended = BTreeMap::<(Total, usize), f64>::new();
        let mut levels = Levels::from([(0, vec![0.0; size])]);
        levels.entry(0).and_modify(|start| start[0] = 1.0);
        let mut is_rising = true;
        let left_out = loop {
            let waiting = levels.values().flatten().fold(0.0, |sum, it| sum + it);
            if waiting < negligible {
                break waiting;
            }
            let mut last = if is_rising { Total::MIN } else { Total::MAX };
            while let Some((sum, entering)) = next_level(&levels, last, is_rising) {
                last = sum;
                budget.spend(50 + 2 * size as u64)?;
                // If every level is passed over, then all of them together are negligible.
                if entering.iter().sum::<f64>() * (levels.len() as f64) < negligible / 2.0 {
                    continue;
                }
                let flow = within_level.flow_of(levels.remove(&sum).unwrap_or_default(), budget)?;
                for &node in endings.iter().filter(|&&node| flow.ends[node] > 0.0) {
                    *ended.entry((sum, node)).or_default() += flow.ends[node];
                    budget.spend(100)?;
                }
                for (amount, moves) in &by_amount {
                    if moves.iter().any(|it| flow.visits[it.from] > 0.0) {
                        let level = levels
                            .entry(sum + amount)
                            .or_insert_with(|| vec![0.0; size]);
                        for it in moves {
                            level[it.to] += flow.visits[it.from] * it.chance;
                        }
                    }
                }
                require_room(levels.len() * (size + LEVEL_ENTRIES) + ended.len() * LEVEL_ENTRIES)?;
                budget.spend(level_steps)?;
            }
            is_rising = !is_rising;
        };
        let entry = |((sum, node), chance): ((Total, usize), f64)| {
            (self.states[node], sum, Number::Float(chance))
        };
        Ok(Totals {
            chances: ended.into_iter().map(entry).collect(),
            left_out: self.left_out + left_out,
        })
    }
}

/// The nearest level above or below the `last`.
fn next_level(levels: &Levels, last: Total, is_rising: bool) -> Option<(Total, &[f64])> {
    let (sum, level) = if is_rising {
        levels.range(last + 1..).next()
    } else {
        levels.range(..last).next_back()
    }?;
    Some((*sum, level))
}
