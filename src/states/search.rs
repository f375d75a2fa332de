//! Finds the states of a chain, likeliest first, by Dijkstra's search on `-ln(chance)`.
//!
//! A chain may have no end of states. So the search pauses now and then, for its caller to solve the
//! graph so far, in which unexplored states absorb, and to see whether their chance is negligible.
//! The work between pauses grows geometrically, so there are few.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::text::grouped;

const MAX_NODES: usize = 3_000_000;
const MAX_MOVES: usize = 20_000_000;

/// Which waiting state is explored next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// That with the likeliest path.
    Likeliest,
    /// That with the shortest path, which must have fewer moves than this.
    Nearest(u64),
}

/// The least that a search does before it pauses, so that small chains are solved whole.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    pub steps: u64,
    pub states: usize,
    /// There is no pause while the path to some waiting state has more than this chance.
    pub chance: f64,
}

impl Effort {
    /// For a machine or a visit that is solved once.
    pub const THOROUGH: Self = Self {
        steps: 60_000_000,
        states: 0,
        chance: 1.0,
    };
    /// Never pauses.
    pub const WHOLE: Self = Self {
        steps: u64::MAX,
        ..Self::THOROUGH
    };
}

/// A graph in the making, over states of any kind.
pub struct Search<State> {
    pub graph: Graph,
    pub states: Vec<State>,
    nodes: FxHashMap<State, Node>,
    order: Order,
    effort: Effort,
    is_ending: fn(State) -> bool,
    /// How far each waiting node is: the moves of its path, or minus the logarithm of its chance.
    distances: Vec<f64>,
    /// Distances are not negative, so their bits are in the same order.
    waiting: BinaryHeap<Reverse<(u64, Node)>>,
    explored: usize,
    /// What the budget had spent before the search.
    spent_before: u64,
}

impl<State: Copy + Eq + Hash> Search<State> {
    pub fn new(
        order: Order,
        effort: Effort,
        is_ending: fn(State) -> bool,
        budget: &Budget,
    ) -> Self {
        Self {
            graph: Graph::default(),
            states: Vec::new(),
            nodes: FxHashMap::default(),
            order,
            effort,
            is_ending,
            distances: Vec::new(),
            waiting: BinaryHeap::new(),
            explored: 0,
            spent_before: budget.spent(),
        }
    }

    /// Adds a state from which the chain starts.
    pub fn start_at(&mut self, state: State) -> Node {
        self.arrive(state, 0.0)
    }

    /// The node of a state, which is added if it is new, and queued unless it is an ending.
    fn arrive(&mut self, state: State, distance: f64) -> Node {
        let node = *self.nodes.entry(state).or_insert_with(|| {
            self.states.push(state);
            self.distances.push(f64::INFINITY);
            self.graph.push([]);
            (self.states.len() - 1) as Node
        });
        if !(self.is_ending)(state) {
            self.queue(node as usize, distance);
        }
        node
    }

    /// Puts a node in the queue, unless it has been explored or is known to be nearer.
    fn queue(&mut self, node: usize, distance: f64) {
        let is_in_reach = !matches!(self.order, Order::Nearest(most) if distance >= most as f64);
        if is_in_reach && self.is_new(node) && distance < self.distances[node] {
            self.distances[node] = distance;
            self.waiting
                .push(Reverse((distance.to_bits(), node as Node)));
        }
    }

    fn is_new(&self, node: usize) -> bool {
        self.graph.spans[node].is_empty()
    }

    /// The node to explore next, or None if the graph is whole.
    fn next(&mut self) -> Option<usize> {
        while let Some(&Reverse((_, node))) = self.waiting.peek() {
            if self.is_new(node as usize) {
                return Some(node as usize);
            }
            self.waiting.pop();
        }
        None
    }

    /// Explores until the graph is whole or it is time to pause. `moves` is told a node and its
    /// state, once, and gives the next states with their chances.
    pub fn grow<E: From<Error>>(
        &mut self,
        mut moves: impl FnMut(usize, State) -> Result<Vec<(State, f64)>, E>,
        budget: &Budget,
    ) -> Result<(), E> {
        let spent = || budget.spent() - self.spent_before;
        let steps = self.effort.steps.max(spent() + spent() / 3);
        let pause = self.spent_before.saturating_add(steps);
        while let Some(node) = self.next() {
            if budget.spent() > pause
                && self.explored >= self.effort.states
                && (-self.distances[node]).exp() <= self.effort.chance
            {
                break;
            }
            self.explore(node, moves(node, self.states[node])?, budget)?;
        }
        Ok(())
    }

    /// Gives a node its `moves`, and queues the states that they lead to.
    fn explore(&mut self, node: usize, moves: Vec<(State, f64)>, budget: &Budget) -> Result<()> {
        let first = self.graph.moves.len();
        let distance = self.distances[node];
        for (state, chance) in moves {
            let further = match self.order {
                Order::Likeliest => chance.ln().abs(),
                Order::Nearest(_) => 1.0,
            };
            let next = self.arrive(state, distance + further);
            self.graph.moves.push((next, chance));
        }
        let end = self.graph.moves.len();
        self.graph.spans[node] = first as u32..end as u32;
        self.explored += 1;
        if self.states.len() > MAX_NODES || end > MAX_MOVES {
            let (nodes, moves) = (grouped(MAX_NODES), grouped(MAX_MOVES));
            return Err(Error::TooCostly(format!(
                "it has over {nodes} states, or {moves} moves between them"
            )));
        }
        budget.spend(100 + 100 * (end - first) as u64)
    }

    /// The nodes that wait to be explored.
    pub fn unexplored(&self) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(|&node| self.distances[node].is_finite() && self.is_new(node))
    }

    pub fn is_whole(&self) -> bool {
        self.unexplored().next().is_none()
    }

    /// Orders the queue by the true `chances` of getting to each node, of which a path's is a part.
    pub fn reorder(&mut self, chances: &[f64]) {
        if self.order == Order::Likeliest {
            let unexplored: Vec<_> = self.unexplored().collect();
            self.waiting.clear();
            for node in unexplored {
                let chance = chances[node].clamp(f64::MIN_POSITIVE, 1.0);
                self.distances[node] = f64::INFINITY;
                self.queue(node, if chance > 0.0 { chance.ln().abs() } else { 0.0 });
            }
        }
    }
}
