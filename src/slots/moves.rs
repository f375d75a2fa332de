//! A machine's graph of states as plain bytes, which a result keeps for its intervals.
//!
//! A move is five little-endian floats: its state, that state's cost, the next state, the payout
//! and the chance. Moves are in the order of their states, and play starts in state 0. Stored
//! results hold this format, so it is permanent.

use super::long_run::{self, MachineGraph, Play, Prospect, Tokens, Verdict};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::machine::Amount;
use crate::states::{Branch, Memory};

/// The most moves that a result keeps.
const MAX_MOVES: usize = 500_000;

/// None if there are too many. A move to a state that was left out leads to `anchor` instead.
pub fn pack(machine: &MachineGraph, anchor: usize) -> Option<Vec<u8>> {
    if machine.rewards.len() > MAX_MOVES {
        return None;
    }
    let mut bytes = Vec::new();
    for (node, next, Tokens { cost, payout }, chance) in machine.moves() {
        let is_left_out = machine.graph.from(next).is_empty();
        let next = if is_left_out { anchor } else { next };
        let fields = [node as f64, cost as f64, next as f64, payout as f64, chance];
        bytes.extend(fields.into_iter().flat_map(f64::to_le_bytes));
    }
    Some(bytes)
}

/// The prospects of the states of a packed graph, or None if it has several long runs.
pub fn prospects(bytes: &[u8], budget: &Budget) -> Result<Option<Vec<Prospect>>> {
    let fields = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes);
    let fields: Vec<_> = fields.collect();
    let moves: &[[f64; 5]] = fields.as_chunks().0;
    let play = |state: Memory| -> Result<Play> {
        let first = moves.partition_point(|it| it[0] < f64::from(state));
        let count = moves[first..].partition_point(|it| it[0] <= f64::from(state));
        let own = &moves[first..first + count];
        let branch = |&[_, _, next, payout, chance]: &[f64; 5]| Branch {
            answer: payout as Amount,
            memory: next as Memory,
            chance,
        };
        let damaged = || Error::Invalid("this result's states are damaged".into());
        let cost = own.first().ok_or_else(damaged)?[1];
        Ok((cost as u64, own.iter().map(branch).collect()))
    };
    Ok(match long_run::solve(play, budget)? {
        Verdict::Settles(run) => Some(run.prospects),
        Verdict::Splits => None,
    })
}
