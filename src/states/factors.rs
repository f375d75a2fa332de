//! Solves an absorbing Markov chain by sparse Gaussian elimination, in floats or in fractions.
//!
//! With `Q` the chances of the moves between transient states, the mean visits `v` from a start `s`
//! solve `v (I - Q) = s`, and the mean sums `x` of rewards `r` solve `(I - Q) x = r`. One LU
//! factorisation of `I - Q` serves both.
//!
//! To eliminate a state is to send each move into it straight on to where it leads. The state that
//! makes the fewest new moves goes first (Markowitz), which keeps the chain sparse. The chance of
//! staying is never subtracted from 1: the chances of getting away are added up instead (Grassmann,
//! Taksar and Heyman), so the tiniest results keep their digits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Node};
use super::number::Scalar;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::text::grouped;

const MAX_ENTRIES: usize = 25_000_000;
const ABSENT: u32 = u32::MAX;

type Row<N> = Vec<(Node, N)>;

/// A state as it was when it was eliminated.
struct Pivot<N> {
    node: usize,
    /// The chance of getting away, which is 0 for the last state of a closed class.
    away: N,
    /// Its moves to the states that were left, and theirs to it.
    onward: Row<N>,
    inward: Row<N>,
}

/// A chain that is followed until it comes to a node without moves, or to a chosen `stop`.
pub struct Factors<N = f64> {
    size: usize,
    pivots: Vec<Pivot<N>>,
    /// The moves that end the chain: from where, to where, and with what chance.
    exits: Vec<(Node, Node, N)>,
}

/// Where the chain goes from some start.
pub struct Flow<N = f64> {
    /// The mean number of times that each node is left. In a closed class, which is never left, the
    /// count stops at the node that is listed in `traps`.
    pub visits: Vec<N>,
    /// The chance of ending at each node.
    pub ends: Vec<N>,
    /// A node of each closed class that is entered.
    pub traps: Vec<usize>,
    /// The chance of entering any of them.
    pub endless: N,
}

/// Refuses a table of so many numbers if it would take too much memory.
pub fn require_room(entries: usize) -> Result<()> {
    if entries > MAX_ENTRIES {
        let limit = grouped(MAX_ENTRIES);
        return Err(Error::TooCostly(format!(
            "its states need a table of over {limit} numbers"
        )));
    }
    Ok(())
}

/// The states that are left, and the moves between them.
struct Remainder<N> {
    rows: Vec<Row<N>>,
    /// Each state's chance of ending at its next move.
    exits: Vec<N>,
    /// The states that move to each, among them eliminated ones, and the number of the others.
    sources: Vec<Vec<Node>>,
    inflows: Vec<u32>,
    is_left: Vec<bool>,
    /// Where each state stands in the row that is being added to.
    places: Vec<u32>,
    entries: usize,
}

impl<N: Scalar> Remainder<N> {
    fn new_moves(&self, node: usize) -> u64 {
        u64::from(self.inflows[node]) * self.rows[node].len() as u64
    }

    /// Adds a `share` of some moves to a state's row, and gives the steps that fractions took.
    /// Moves back to itself are left out.
    fn add(&mut self, node: usize, moves: &[(Node, N)], share: &N) -> u64 {
        let (row, mut steps) = (&mut self.rows[node], 0);
        for (place, &(to, _)) in (0..).zip(&*row) {
            self.places[to as usize] = place;
        }
        for (to, chance) in moves.iter().filter(|&&(to, _)| to as usize != node) {
            let place = &mut self.places[*to as usize];
            if *place == ABSENT {
                *place = row.len() as u32;
                row.push((*to, N::zero()));
                self.sources[*to as usize].push(node as Node);
                self.inflows[*to as usize] += 1;
                self.entries += 1;
            }
            let entry = &mut row[*place as usize].1;
            entry.increase(&chance.times(share).nonzero());
            steps += entry.steps();
        }
        for &(to, _) in &*row {
            self.places[to as usize] = ABSENT;
        }
        steps
    }

    fn eliminate(&mut self, node: usize, budget: &Budget) -> Result<Pivot<N>> {
        self.is_left[node] = false;
        let onward = std::mem::take(&mut self.rows[node]);
        let exit = self.exits[node].clone();
        let mut away = exit.clone();
        for (to, chance) in &onward {
            away.increase(chance);
            self.inflows[*to as usize] -= 1;
            budget.spend(50 + away.steps())?;
        }
        let mut inward = Row::new();
        for source in std::mem::take(&mut self.sources[node]) {
            let row = &mut self.rows[source as usize];
            let Some(place) = row.iter().position(|&(to, _)| to as usize == node) else {
                continue;
            };
            budget.spend(80 + 3 * row.len() as u64 + 4 * onward.len() as u64)?;
            let (_, chance) = row.swap_remove(place);
            let source_exit = &mut self.exits[source as usize];
            if away.is_zero() {
                source_exit.increase(&chance);
            } else {
                if !exit.is_zero() {
                    source_exit.increase(&chance.times(&exit.over(&away)).nonzero());
                }
                let steps = source_exit.steps();
                budget.spend(steps + self.add(source as usize, &onward, &chance.over(&away)))?;
            }
            inward.push((source, chance));
        }
        require_room(self.entries)?;
        budget.spend(300)?;
        Ok(Pivot {
            node,
            away,
            onward,
            inward,
        })
    }
}

impl<N: Scalar> Factors<N> {
    pub fn of(graph: &Graph<N>, stop: Option<usize>, budget: &Budget) -> Result<Self> {
        let size = graph.len();
        let mut left = Remainder {
            rows: vec![Row::new(); size],
            exits: vec![N::zero(); size],
            sources: vec![Vec::new(); size],
            inflows: vec![0; size],
            is_left: (0..size).map(|node| !graph.from(node).is_empty()).collect(),
            places: vec![ABSENT; size],
            entries: 0,
        };
        let (mut inner, mut exits) = (Row::new(), Vec::new());
        for node in 0..size {
            inner.clear();
            for (to, chance) in graph.from(node) {
                if !left.is_left[*to as usize] || stop == Some(*to as usize) {
                    left.exits[node].increase(&chance.clone().nonzero());
                    exits.push((node as Node, *to, chance.clone()));
                    budget.spend(left.exits[node].steps())?;
                } else {
                    inner.push((*to, chance.clone()));
                }
            }
            budget.spend(50 + 30 * inner.len() as u64 + left.add(node, &inner, &N::one()))?;
        }

        let entry =
            |left: &Remainder<N>, node: usize| Reverse((left.new_moves(node), Reverse(node)));
        let explored = (0..size).filter(|&node| left.is_left[node]);
        let mut queue: BinaryHeap<_> = explored.map(|node| entry(&left, node)).collect();
        let mut pivots = Vec::new();
        while let Some(first @ Reverse((_, Reverse(node)))) = queue.pop() {
            // A state is queued anew whenever its moves change.
            if left.is_left[node] && first == entry(&left, node) {
                let pivot = left.eliminate(node, budget)?;
                let neighbours = pivot.onward.iter().chain(&pivot.inward);
                queue.extend(neighbours.map(|&(other, _)| entry(&left, other as usize)));
                pivots.push(pivot);
            }
        }
        Ok(Self {
            size,
            pivots,
            exits,
        })
    }

    /// About how many products it took to make these factors.
    pub fn products(&self) -> u64 {
        let of = |pivot: &Pivot<N>| (pivot.inward.len() + 1) * (pivot.onward.len() + 1);
        (self.exits.len() + self.pivots.iter().map(of).sum::<usize>()) as u64
    }

    /// Follows the chain once from each of the `starts`. From the `stop` it makes a first move.
    pub fn flow(&self, starts: &[Node], budget: &Budget) -> Result<Flow<N>> {
        let mut entering = vec![N::zero(); self.size];
        for &start in starts {
            entering[start as usize].increase(&N::one());
        }
        self.flow_of(entering, budget)
    }

    /// Like `flow`, with any amount `entering` at each node. Amounts may be negative.
    pub fn flow_of(&self, mut entering: Vec<N>, budget: &Budget) -> Result<Flow<N>> {
        let mut visits = vec![N::zero(); self.size];
        // Forward substitution. It leaves in `entering` only what starts at an absorbing node.
        for pivot in &self.pivots {
            let here = std::mem::replace(&mut entering[pivot.node], N::zero());
            let mut steps = 5 + 2 * pivot.onward.len() as u64;
            for (to, chance) in pivot.onward.iter().filter(|_| !here.is_zero()) {
                let there = &mut entering[*to as usize];
                there.increase(&here.times(&chance.over(&pivot.away)).nonzero());
                steps += 2 * there.steps();
            }
            visits[pivot.node] = here;
            budget.spend(steps)?;
        }
        // Back substitution.
        let (mut traps, mut endless) = (Vec::new(), N::zero());
        for pivot in self.pivots.iter().rev() {
            let mut arrivals = std::mem::replace(&mut visits[pivot.node], N::zero());
            for (from, chance) in &pivot.inward {
                if !visits[*from as usize].is_zero() {
                    arrivals.increase(&visits[*from as usize].times(chance).nonzero());
                }
            }
            budget.spend((1 + pivot.inward.len() as u64) * (2 + arrivals.steps()))?;
            if !pivot.away.is_zero() {
                visits[pivot.node] = arrivals.over(&pivot.away);
            } else if !arrivals.is_zero() {
                traps.push(pivot.node);
                endless.increase(&arrivals);
            }
        }
        let mut ends = entering;
        for (from, to, chance) in &self.exits {
            ends[*to as usize].increase(&visits[*from as usize].times(chance));
            budget.spend(2 + ends[*to as usize].steps())?;
        }
        Ok(Flow {
            visits,
            ends,
            traps,
            endless,
        })
    }
}

impl Factors {
    /// From each node, the mean sum of the `rewards` of the nodes that are left on the way.
    pub fn gather(&self, mut rewards: Vec<f64>) -> Vec<f64> {
        let passing = || self.pivots.iter().filter(|pivot| pivot.away > 0.0);
        for pivot in passing() {
            let here = rewards[pivot.node];
            for &(from, chance) in &pivot.inward {
                rewards[from as usize] += here * (chance / pivot.away);
            }
        }
        let mut sums = vec![0.0; rewards.len()];
        for pivot in passing().rev() {
            let onward = pivot.onward.iter();
            let later: f64 = onward.map(|&(to, chance)| sums[to as usize] * chance).sum();
            sums[pivot.node] = (rewards[pivot.node] + later) / pivot.away;
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::random::seeded(256))]

        /// Node 0 is the ending, to which a fifth of each other node's chance goes.
        #[test]
        fn eliminating_agrees_with_pushing_chances_forward(
            targets in prop::collection::vec([0..9u32, 0..9u32, 0..9u32, 0..9u32], 8),
        ) {
            let mut graph = Graph::default();
            graph.push([]);
            for four in targets {
                graph.push(four.into_iter().chain([0]).map(|to| (to, 0.2)));
            }
            let (mut now, mut visits) = ([0.0; 9], [0.0; 9]);
            now[1] = 1.0;
            for _ in 0..200 {
                for (node, chance) in std::mem::take(&mut now).into_iter().enumerate().skip(1) {
                    visits[node] += chance;
                    graph.from(node).iter().for_each(|&(to, part)| now[to as usize] += chance * part);
                }
            }
            let factors = Factors::of(&graph, None, &Budget::unlimited()).unwrap();
            let flow = factors.flow(&[1], &Budget::unlimited()).unwrap();
            prop_assert!((flow.ends[0] - 1.0).abs() < 1e-12);
            prop_assert!(flow.visits.iter().zip(visits).all(|(got, due)| (got - due).abs() < 1e-12));
            let moves: f64 = visits.iter().sum();
            prop_assert!((factors.gather(vec![1.0; 9])[1] - moves).abs() < 1e-12);
        }
    }
}
