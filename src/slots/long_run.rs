//! The odds of one play in the long run, for a machine with memory (the regenerative method).
//!
//! Each return to one state, the anchor, starts the machine afresh. So the stationary distribution
//! `pi = pi P` is in proportion to the mean visits in one regeneration cycle, from anchor to anchor.
//!
//! The variance of a sum of plays comes from the Poisson equation `h = e + P h`, with `h = 0` at the
//! anchor, where `e` is a play's mean excess over `rtp` times its cost, and `h` is called the bias.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::moves;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::machine::Amount;
use crate::states::factors::Factors;
use crate::states::graph::Node;
use crate::states::search::{Effort, Moves, Order, Search};
use crate::states::{Branch, Memory, NEGLIGIBLE};

/// What a play costs in some state of the memory, and how it can go.
pub type Play = (u64, Vec<Branch<Amount>>);

/// What one play takes and gives.
#[derive(Debug, Clone, Copy)]
pub struct Tokens {
    pub cost: u64,
    pub payout: Amount,
}

/// The states that a machine reaches, and the plays between them.
pub type MachineGraph = Search<Memory, Tokens>;

/// The figures of one play. Those with "sum" are about what `n` plays in a row pay beyond
/// `rtp` times their cost: it has a mean of about `sum_lead`, and a variance of about
/// `n * sum_variance + sum_ends`.
#[derive(Debug, Default)]
pub struct LongRun {
    pub payouts: BTreeMap<Amount, f64>,
    pub mean_cost: f64,
    mean: f64,
    variance: f64,
    pub sum_variance: f64,
    pub sum_ends: f64,
    pub sum_lead: f64,
    /// A state that comes back for ever.
    pub anchor: Memory,
    /// Whether no state was left out.
    pub is_whole: bool,
    pub prospects: Vec<Prospect>,
    /// The graph, as [`moves::pack`] gives it.
    pub moves: Option<Vec<u8>>,
}

/// A state, its share of all plays, and its bias: the mean excess still to come before the anchor.
pub type Prospect = (Memory, f64, f64);

pub enum Verdict {
    Settles(LongRun),
    /// Where the machine settles depends on its luck.
    Splits,
}

/// The place of the largest number.
fn peak(numbers: &[f64]) -> usize {
    let by_size = |&one: &usize, &other: &usize| numbers[one].total_cmp(&numbers[other]);
    (0..numbers.len()).max_by(by_size).unwrap_or(0)
}

fn moves_of((cost, branches): Play) -> Moves<Memory, Tokens> {
    let tokens = |payout| Tokens { cost, payout };
    let to_move = |it: Branch<Amount>| (it.memory, tokens(it.answer), it.chance);
    branches.into_iter().map(to_move).collect()
}

impl MachineGraph {
    fn at_start(effort: Effort, budget: &Budget) -> Self {
        let mut machine = Self::new(Order::Likeliest, effort, |_| false, budget);
        machine.start_at(0);
        machine
    }

    /// Every state of a machine.
    pub fn whole<E: From<Error>>(
        mut play: impl FnMut(Memory) -> Result<Play, E>,
        budget: &Budget,
    ) -> Result<Self, E> {
        let mut machine = Self::at_start(Effort::WHOLE, budget);
        machine.grow(|memory| play(memory).map(moves_of), budget)?;
        Ok(machine)
    }

    /// The verdict, or else the chances of the states, if those not yet explored matter.
    fn verdict(&self, budget: &Budget) -> Result<ControlFlow<Verdict, Vec<f64>>> {
        let graph = &self.graph;
        let unexplored: Vec<_> = self.unexplored().collect();
        let lost = |ends: &[f64]| unexplored.iter().map(|&node| ends[node]).sum::<f64>();
        let free = Factors::of(graph, None, budget)?.flow(&[0], budget)?;
        let mut anchor = match free.traps[..] {
            [] => peak(&free.visits),
            [only] => only,
            _ => return Ok(Break(Verdict::Splits)),
        };
        // A rare anchor would lose digits, or overflow.
        let (factors, cycle) = loop {
            let factors = Factors::of(graph, Some(anchor), budget)?;
            let cycle = factors.flow(&[anchor as Node], budget)?;
            match peak(&cycle.visits) {
                commonest if cycle.visits[commonest] > 100.0 => anchor = commonest,
                _ => break (factors, cycle),
            }
        };
        let approach = factors.flow(&[0], budget)?;
        // A way out that is too unlikely for a float shows only in what is missing at the anchor.
        let missing = 1.0 - approach.ends[anchor];
        let astray = lost(&approach.ends).max(if missing > 1e-9 { missing } else { 0.0 });
        let long_run = LongRun {
            anchor: self.states[anchor],
            is_whole: unexplored.is_empty(),
            ..self.figures(&factors, anchor, &cycle.visits)
        };
        // Prizes may grow as their states grow rare.
        let largest = self.rewards.iter().map(|it| it.payout.unsigned_abs()).max();
        let usual = long_run.variance + long_run.mean.powi(2);
        let weight = ((largest.unwrap_or(0) as f64).powi(2) / usual.max(1.0) / 1000.0).max(1.0);
        if (astray + lost(&cycle.ends)) * weight < NEGLIGIBLE {
            return Ok(Break(Verdict::Settles(LongRun {
                moves: moves::pack(self, anchor),
                ..long_run
            })));
        }
        // The plays that never get to the anchor stay somewhere else, as good as for ever.
        if astray > NEGLIGIBLE && approach.visits[peak(&approach.visits)] * NEGLIGIBLE > 1.0 {
            return Ok(Break(Verdict::Splits));
        }
        let chances = approach.ends.iter().zip(&cycle.ends);
        Ok(Continue(
            chances.map(|(first, again)| first + again).collect(),
        ))
    }

    fn figures(&self, factors: &Factors, anchor: usize, visits: &[f64]) -> LongRun {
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
        bias[anchor] = 0.0;
        let usual: f64 = moves().map(|(share, node, ..)| share * bias[node]).sum();
        for (share, node, to, tokens) in moves() {
            let innovation = excess(tokens) + bias[to] - bias[node];
            run.variance += share * (tokens.payout as f64 - run.mean).powi(2);
            run.sum_variance += share * innovation.powi(2);
            run.sum_ends += share * (bias[node] - usual).powi(2);
        }
        // The sum is the innovations less the last bias, and the two are correlated: by the sum,
        // over all later plays, of how much an innovation moves the bias then.
        let centred = bias.iter().map(|bias| bias - usual);
        let mut moved = factors.gather(centred.collect());
        moved[anchor] = 0.0;
        for (share, node, to, tokens) in moves() {
            let innovation = excess(tokens) + bias[to] - bias[node];
            run.sum_ends -= 2.0 * share * innovation * moved[to];
        }
        run.sum_lead = bias[0] - usual;
        run.prospects = (0..self.graph.len())
            .map(|node| (self.states[node], visits[node] / plays, bias[node]))
            .collect();
        run
    }
}

/// The long run of a machine that `play` tells of, which starts in state 0 of its memory.
pub fn solve<E: From<Error>>(
    mut play: impl FnMut(Memory) -> Result<Play, E>,
    budget: &Budget,
) -> Result<Verdict, E> {
    let moves = |memory| play(memory).map(moves_of);
    let judge = |machine: &MachineGraph| machine.verdict(budget);
    MachineGraph::at_start(Effort::THOROUGH, budget).explore(moves, judge, budget)
}
