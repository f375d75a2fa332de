//! Finds the states of a chain, likeliest first, by Dijkstra's search on `-ln(chance)`.
//!
//! A chain may have no end of states. So the search pauses now and then, for its caller to solve the
//! graph so far, in which unexplored states absorb, and to see whether their chance is negligible.
//! The work between pauses grows geometrically, so there are few.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::ops::ControlFlow;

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

/// The ways on from a state: the next state, the reward and the chance of each.
pub type Moves<State, Reward = ()> = Vec<(State, Reward, f64)>;

/// A graph in the making, over states of any kind.
pub struct Search<State, Reward = ()> {
    pub graph: Graph,
    /// The state of each node, and the reward of each move.
    pub states: Vec<State>,
    pub rewards: Vec<Reward>,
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

impl<State: Copy + Eq + Hash, Reward: Copy> Search<State, Reward> {
    pub fn new(
        order: Order,
        effort: Effort,
        is_ending: fn(State) -> bool,
        budget: &Budget,
    ) -> Self {
        Self {
            graph: Graph::default(),
            states: Vec::new(),
            rewards: Vec::new(),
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

    /// Explores until `judge` breaks with a result, as it must once the graph is whole. It is asked at
    /// each pause. To continue, it gives the chance of getting to each node, which orders the queue
    /// better than that of a single path. `moves` is asked about each state once.
    pub fn explore<T, E: From<Error>>(
        &mut self,
        mut moves: impl FnMut(State) -> Result<Moves<State, Reward>, E>,
        mut judge: impl FnMut(&Self) -> Result<ControlFlow<T, Vec<f64>>>,
        budget: &Budget,
    ) -> Result<T, E> {
        loop {
            self.grow(&mut moves, budget)?;
            match judge(self)? {
                ControlFlow::Break(result) => return Ok(result),
                ControlFlow::Continue(chances) => self.reorder(&chances),
            }
        }
    }

    /// Explores until the graph is whole or it is time to pause.
    pub fn grow<E: From<Error>>(
        &mut self,
        mut moves: impl FnMut(State) -> Result<Moves<State, Reward>, E>,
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
            self.expand(node, moves(self.states[node])?, budget)?;
        }
        Ok(())
    }

    /// Gives a node its `moves`, and queues the states that they lead to.
    fn expand(&mut self, node: usize, moves: Moves<State, Reward>, budget: &Budget) -> Result<()> {
        let first = self.graph.moves.len();
        let distance = self.distances[node];
        for (state, reward, chance) in moves {
            let further = match self.order {
                Order::Likeliest => chance.ln().abs(),
                Order::Nearest(_) => 1.0,
            };
            let next = self.arrive(state, distance + further);
            self.graph.moves.push((next, chance));
            self.rewards.push(reward);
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

    /// Every move so far, in the order of their nodes: from where, to where, its reward and its chance.
    pub fn moves(&self) -> impl Iterator<Item = (usize, usize, Reward, f64)> {
        (0..self.graph.len()).flat_map(move |node| {
            self.graph.span(node).map(move |place| {
                let (to, chance) = self.graph.moves[place];
                (node, to as usize, self.rewards[place], chance)
            })
        })
    }

    /// The nodes that wait to be explored.
    pub fn unexplored(&self) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(|&node| self.distances[node].is_finite() && self.is_new(node))
    }

    pub fn is_whole(&self) -> bool {
        self.unexplored().next().is_none()
    }

    fn reorder(&mut self, chances: &[f64]) {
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
