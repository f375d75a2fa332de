//! The odds of one play in the long run, for a machine with memory (the regenerative method).
//!
//! Each return to one state, the regeneration state, starts the machine afresh. So the stationary
//! distribution `pi = pi P` is in proportion to the mean visits in one cycle, from it and back to it.
//!
//! The variance of a sum of plays comes from the Poisson equation `h = e + P h`, with `h = 0` in that
//! state, where `e` is a play's mean excess over `rtp` times its cost, and `h` is called the bias.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::graph::{MachineGraph, PlayOdds, Tokens, moves_of, read_plays};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::machine::Amount;
use crate::states::factors::Factors;
use crate::states::graph::Node;
use crate::states::search::Effort;
use crate::states::{NEGLIGIBLE, StateId};

/// The figures of one play. What `n` plays in a row pay beyond `rtp` times their cost has a mean
/// of about `mean_offset`, and a variance of about `n * asymptotic_variance + variance_offset`.
#[derive(Debug, Default)]
pub struct LongRun {
    pub payouts: BTreeMap<Amount, f64>,
    pub mean_cost: f64,
    mean: f64,
    variance: f64,
    pub asymptotic_variance: f64,
    pub variance_offset: f64,
    pub mean_offset: f64,
    /// A state that comes back for ever.
    pub regeneration_state: StateId,
    /// Whether no state was left out.
    pub is_whole: bool,
    pub biases: Vec<StateBias>,
    /// The graph, as [`MachineGraph::to_bytes`] gives it.
    pub moves: Option<Vec<u8>>,
}

/// A state, its share of all plays, and its bias: the mean excess still to come in the cycle.
pub type StateBias = (StateId, f64, f64);

/// The place of the largest number.
fn peak(numbers: &[f64]) -> usize {
    let by_size = |&one: &usize, &other: &usize| numbers[one].total_cmp(&numbers[other]);
    (0..numbers.len()).max_by(by_size).unwrap_or(0)
}

impl MachineGraph {
    /// Breaks with the answer of [`solve`], or continues with the chance of getting to each state if
    /// those not yet explored matter.
    fn judge(&self, budget: &Budget) -> Result<ControlFlow<Option<LongRun>, Vec<f64>>> {
        let graph = &self.graph;
        let unexplored: Vec<_> = self.unexplored().collect();
        let lost = |ends: &[f64]| unexplored.iter().map(|&node| ends[node]).sum::<f64>();
        let free = Factors::of(graph, None, budget)?.flow(&[0], budget)?;
        let mut origin = match free.traps[..] {
            [] => peak(&free.visits),
            [only] => only,
            _ => return Ok(Break(None)),
        };
        // A rare regeneration state would lose digits, or overflow.
        let (factors, cycle) = loop {
            let factors = Factors::of(graph, Some(origin), budget)?;
            let cycle = factors.flow(&[origin as Node], budget)?;
            match peak(&cycle.visits) {
                commonest if cycle.visits[commonest] > 100.0 => origin = commonest,
                _ => break (factors, cycle),
            }
        };
        let approach = factors.flow(&[0], budget)?;
        // A way out that is too unlikely for a float shows only in what fails to arrive.
        let missing = 1.0 - approach.ends[origin];
        let astray = lost(&approach.ends).max(if missing > 1e-9 { missing } else { 0.0 });
        let long_run = LongRun {
            regeneration_state: self.states[origin],
            is_whole: unexplored.is_empty(),
            ..self.figures(&factors, origin, &cycle.visits)
        };
        // Prizes may grow as their states grow rare.
        let largest = self.rewards.iter().map(|it| it.payout.unsigned_abs()).max();
        let usual = long_run.variance + long_run.mean.powi(2);
        let weight = ((largest.unwrap_or(0) as f64).powi(2) / usual.max(1.0) / 1000.0).max(1.0);
        if (astray + lost(&cycle.ends)) * weight < NEGLIGIBLE {
            return Ok(Break(Some(LongRun {
                moves: self.to_bytes(origin),
                ..long_run
            })));
        }
        // The plays that never regenerate stay somewhere else, as good as for ever.
        if astray > NEGLIGIBLE && approach.visits[peak(&approach.visits)] * NEGLIGIBLE > 1.0 {
            return Ok(Break(None));
        }
        let chances = approach.ends.iter().zip(&cycle.ends);
        Ok(Continue(
            chances.map(|(first, again)| first + again).collect(),
        ))
    }

    fn figures(&self, factors: &Factors, origin: usize, visits: &[f64]) -> LongRun {
        let plays: f64 = visits.iter().sum();
        // Each move's share of all plays, its node, where it leads, and its tokens.
        let moves = || {
            self.moves()
                .map(|(node, to, tokens, chance)| (visits[node] / plays * chance, node, to, tokens))
        };
        let mut run = LongRun::default();
        for (share, .., tokens) in moves().filter(|entry| entry.0 > 0.0) {
            *run.payouts.entry(tokens.payout).or_default() += share;
            run.mean += share * tokens.payout as f64;
            run.mean_cost += share * tokens.cost as f64;
        }

        // A play's excess plus the change of bias is its innovation. That has a mean of 0 whatever
        // went before (a martingale difference), so variances add up.
        let rtp = run.mean / run.mean_cost;
        let excess = |tokens: Tokens| tokens.payout as f64 - rtp * tokens.cost as f64;
        let mut mean_excess = vec![0.0; self.graph.len()];
        for (node, _, tokens, chance) in self.moves() {
            mean_excess[node] += chance * excess(tokens);
        }
        let mut bias = factors.gather(mean_excess);
        bias[origin] = 0.0;
        let usual: f64 = moves().map(|(share, node, ..)| share * bias[node]).sum();
        for (share, node, to, tokens) in moves() {
            let innovation = excess(tokens) + bias[to] - bias[node];
            run.variance += share * (tokens.payout as f64 - run.mean).powi(2);
            run.asymptotic_variance += share * innovation.powi(2);
            run.variance_offset += share * (bias[node] - usual).powi(2);
        }
        // The sum is the innovations less the last bias, and the two are correlated: by the sum,
        // over all later plays, of how much an innovation moves the bias then.
        let centred = bias.iter().map(|bias| bias - usual);
        let mut moved = factors.gather(centred.collect());
        moved[origin] = 0.0;
        for (share, node, to, tokens) in moves() {
            let innovation = excess(tokens) + bias[to] - bias[node];
            run.variance_offset -= 2.0 * share * innovation * moved[to];
        }
        run.mean_offset = bias[0] - usual;
        run.biases = (0..self.graph.len())
            .map(|node| (self.states[node], visits[node] / plays, bias[node]))
            .collect();
        run
    }
}

/// The long run of a machine that `play` tells of, which starts in state 0 of its memory. None if
/// it has several recurrent classes, so that where it settles depends on its luck.
pub fn solve<E: From<Error>>(
    mut play: impl FnMut(StateId) -> Result<PlayOdds, E>,
    budget: &Budget,
) -> Result<Option<LongRun>, E> {
    let moves = |memory| play(memory).map(moves_of);
    let judge = |machine: &MachineGraph| machine.judge(budget);
    MachineGraph::at_start(Effort::THOROUGH, budget).explore(moves, judge, budget)
}

/// The states' biases, from the bytes of a graph. None as for [`solve`].
pub fn biases(graph: &[u8], budget: &Budget) -> Result<Option<Vec<StateBias>>> {
    Ok(solve(read_plays(graph), budget)?.map(|run| run.biases))
}
