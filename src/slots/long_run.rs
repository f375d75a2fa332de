//! The odds of one play in the long run, for a machine with memory.
//!
//! Each return to some state, the anchor, starts the machine afresh. So the share of all plays that
//! a state gets is its share of the plays between two returns.

use std::collections::BTreeMap;

use super::moves;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::machine::Amount;
use crate::states::factors::Factors;
use crate::states::graph::Node;
use crate::states::search::{Effort, Order, Search};
use crate::states::{Branch, Memory, NEGLIGIBLE};

/// What a play costs in some state of the memory, and how it can go.
pub type Play = (u64, Vec<Branch<Amount>>);

/// The states that a machine reaches.
pub struct MachineGraph {
    pub search: Search<Memory>,
    /// For each node that has been explored, and for each move.
    pub costs: Vec<u64>,
    pub payouts: Vec<Amount>,
}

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

/// A state, its share of all plays, and the mean excess over `rtp` still to come before the anchor.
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

impl MachineGraph {
    fn new(effort: Effort, budget: &Budget) -> Self {
        let mut search = Search::new(Order::Likeliest, effort, |_| false, budget);
        search.start_at(0);
        Self {
            search,
            costs: Vec::new(),
            payouts: Vec::new(),
        }
    }

    /// Explores states until all are known, or the search pauses.
    fn grow<E: From<Error>>(
        &mut self,
        play: &mut impl FnMut(Memory) -> Result<Play, E>,
        budget: &Budget,
    ) -> Result<(), E> {
        let moves = |node: usize, memory| {
            let (cost, branches) = play(memory)?;
            self.payouts.extend(branches.iter().map(|it| it.answer));
            self.costs.resize(self.costs.len().max(node + 1), 0);
            self.costs[node] = cost;
            Ok::<_, E>(branches.iter().map(|it| (it.memory, it.chance)).collect())
        };
        self.search.grow(moves, budget)?;
        self.costs.resize(self.search.states.len(), 0);
        Ok(())
    }

    /// Every state of a machine.
    pub fn whole<E: From<Error>>(
        mut play: impl FnMut(Memory) -> Result<Play, E>,
        budget: &Budget,
    ) -> Result<Self, E> {
        let mut machine = Self::new(Effort::WHOLE, budget);
        machine.grow(&mut play, budget)?;
        Ok(machine)
    }

    /// None if the states that are not yet explored matter. The search is then steered to them.
    fn verdict(&mut self, budget: &Budget) -> Result<Option<Verdict>> {
        let graph = &self.search.graph;
        let unexplored: Vec<_> = self.search.unexplored().collect();
        let lost = |ends: &[f64]| unexplored.iter().map(|&node| ends[node]).sum::<f64>();
        let free = Factors::of(graph, None, budget)?.flow(&[0], budget)?;
        let mut anchor = match free.traps[..] {
            [] => peak(&free.visits),
            [only] => only,
            _ => return Ok(Some(Verdict::Splits)),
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
            anchor: self.search.states[anchor],
            is_whole: unexplored.is_empty(),
            ..self.figures(&factors, anchor, &cycle.visits)
        };
        // Prizes may grow as their states grow rare.
        let largest = self
            .payouts
            .iter()
            .map(|payout| payout.unsigned_abs())
            .max();
        let usual = long_run.variance + long_run.mean.powi(2);
        let weight = ((largest.unwrap_or(0) as f64).powi(2) / usual.max(1.0) / 1000.0).max(1.0);
        if (astray + lost(&cycle.ends)) * weight < NEGLIGIBLE {
            return Ok(Some(Verdict::Settles(LongRun {
                moves: moves::pack(self, anchor),
                ..long_run
            })));
        }
        // The plays that never get to the anchor stay somewhere else, as good as for ever.
        if astray > NEGLIGIBLE && approach.visits[peak(&approach.visits)] * NEGLIGIBLE > 1.0 {
            return Ok(Some(Verdict::Splits));
        }
        let chances = approach.ends.iter().zip(&cycle.ends);
        let chances: Vec<_> = chances.map(|(first, again)| first + again).collect();
        self.search.reorder(&chances);
        Ok(None)
    }

    fn figures(&self, factors: &Factors, anchor: usize, visits: &[f64]) -> LongRun {
        let graph = &self.search.graph;
        let plays: f64 = visits.iter().sum();
        // Each move's share of all plays, its node, where it leads, and its payout.
        let moves = || {
            (0..graph.len()).flat_map(|node| {
                let moves = graph.from(node).iter().zip(&self.payouts[graph.span(node)]);
                moves.map(move |(&(to, chance), &payout)| {
                    (visits[node] / plays * chance, node, to as usize, payout)
                })
            })
        };
        let mut run = LongRun::default();
        for (share, node, _, payout) in moves().filter(|entry| entry.0 > 0.0) {
            *run.payouts.entry(payout).or_default() += share;
            run.mean += share * payout as f64;
            run.mean_cost += share * self.costs[node] as f64;
        }

        // A state's prospect is the mean excess still to come before the anchor. A play's excess,
        // with the change of prospect, has a mean of 0 whatever went before: so variances add up.
        let rtp = run.mean / run.mean_cost;
        let excess = |node: usize, payout: Amount| payout as f64 - rtp * self.costs[node] as f64;
        let mean_excess = |node: usize| -> f64 {
            let moves = graph.from(node).iter().zip(&self.payouts[graph.span(node)]);
            moves
                .map(|(&(_, chance), &payout)| chance * excess(node, payout))
                .sum()
        };
        let mut prospects = factors.gather((0..graph.len()).map(mean_excess).collect());
        prospects[anchor] = 0.0;
        let usual: f64 = moves()
            .map(|(share, node, ..)| share * prospects[node])
            .sum();
        for (share, node, to, payout) in moves() {
            let surprise = excess(node, payout) + prospects[to] - prospects[node];
            run.variance += share * (payout as f64 - run.mean).powi(2);
            run.sum_variance += share * surprise.powi(2);
            run.sum_ends += share * (prospects[node] - usual).powi(2);
        }
        // The sum is the surprises less the last prospect, and the two are correlated: by the sum,
        // over all later plays, of how much a surprise moves the prospect then.
        let centred = prospects.iter().map(|prospect| prospect - usual);
        let mut moved = factors.gather(centred.collect());
        moved[anchor] = 0.0;
        for (share, node, to, payout) in moves() {
            let surprise = excess(node, payout) + prospects[to] - prospects[node];
            run.sum_ends -= 2.0 * share * surprise * moved[to];
        }
        run.sum_lead = prospects[0] - usual;
        run.prospects = (0..graph.len())
            .map(|node| {
                (
                    self.search.states[node],
                    visits[node] / plays,
                    prospects[node],
                )
            })
            .collect();
        run
    }
}

/// The long run of a machine that `play` tells of, which starts in state 0 of its memory.
pub fn solve<E: From<Error>>(
    mut play: impl FnMut(Memory) -> Result<Play, E>,
    budget: &Budget,
) -> Result<Verdict, E> {
    let mut machine = MachineGraph::new(Effort::THOROUGH, budget);
    loop {
        machine.grow(&mut play, budget)?;
        if let Some(verdict) = machine.verdict(budget)? {
            return Ok(verdict);
        }
    }
}
