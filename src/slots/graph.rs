//! The states of a machine with memory, and their bytes, which stored results hold. So the format is
//! permanent.
//!
//! A move is five little-endian floats: its state, that state's cost, the next state, the payout
//! and the chance. Moves are in the order of their states, and play starts in state 0.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::machine::Amount;
use crate::states::search::{Effort, Moves, Order, Search};
use crate::states::{Branch, StateId};

/// The most moves that a result keeps.
const MAX_MOVES: usize = 500_000;

/// What a play costs in some state of the memory, and how it can go.
pub type PlayOdds = (u64, Vec<Branch<Amount>>);

/// What one play takes and gives.
#[derive(Debug, Clone, Copy)]
pub struct Tokens {
    pub cost: u64,
    pub payout: Amount,
}

/// The states that a machine reaches, and the plays between them.
pub type MachineGraph = Search<StateId, Tokens>;

pub(super) fn moves_of((cost, branches): PlayOdds) -> Moves<StateId, Tokens> {
    let tokens = |payout| Tokens { cost, payout };
    let to_move = |it: Branch<Amount>| (it.next, tokens(it.answer), it.chance);
    branches.into_iter().map(to_move).collect()
}

impl MachineGraph {
    pub(super) fn at_start(effort: Effort, budget: &Budget) -> Self {
        let mut machine = Self::new(Order::Likeliest, effort, |_| false, budget);
        machine.start_at(0);
        machine
    }

    /// Every state of a machine.
    pub fn whole<E: From<Error>>(
        mut play: impl FnMut(StateId) -> Result<PlayOdds, E>,
        budget: &Budget,
    ) -> Result<Self, E> {
        let mut machine = Self::at_start(Effort::WHOLE, budget);
        machine.grow(|state| play(state).map(moves_of), budget)?;
        Ok(machine)
    }

    /// None if there are too many moves. One to an unexplored state leads to `instead`.
    pub fn to_bytes(&self, instead: usize) -> Option<Vec<u8>> {
        if self.rewards.len() > MAX_MOVES {
            return None;
        }
        let mut bytes = Vec::new();
        for (node, next, Tokens { cost, payout }, chance) in self.moves() {
            let is_unexplored = self.graph.from(next).is_empty();
            let next = if is_unexplored { instead } else { next };
            let fields = [node as f64, cost as f64, next as f64, payout as f64, chance];
            bytes.extend(fields.into_iter().flat_map(f64::to_le_bytes));
        }
        Some(bytes)
    }
}

/// Reads the bytes of a graph, as a function that gives each state's play.
pub(super) fn read_plays(bytes: &[u8]) -> impl Fn(StateId) -> Result<PlayOdds> {
    let fields = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes);
    let fields: Vec<_> = fields.collect();
    move |state| {
        let moves: &[[f64; 5]] = fields.as_chunks().0;
        let first = moves.partition_point(|it| it[0] < f64::from(state));
        let count = moves[first..].partition_point(|it| it[0] <= f64::from(state));
        let own = &moves[first..first + count];
        let branch = |&[_, _, next, payout, chance]: &[f64; 5]| Branch {
            answer: payout as Amount,
            next: next as StateId,
            chance,
        };
        let damaged = || Error::Invalid("this result's states are damaged".into());
        let cost = own.first().ok_or_else(damaged)?[1];
        Ok((cost as u64, own.iter().map(branch).collect()))
    }
}
