//! Follows a chain one move at a time (transient analysis, by the Chapman-Kolmogorov equations).
//!
//! With `P` the chances of the moves, a distribution goes forward as `p_(n+1) = p_n P`, and the
//! chance of an ending within `n` moves goes backward as `h_(n+1) = P h_n`.

use super::graph::{Graph, Node};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::text::grouped;

/// The most moves that are followed one at a time.
pub const MAX_LENGTH: u64 = 10_000_000;
/// A chance too small to change any result, and near where floats turn slow.
const NOTHING: f64 = 1e-305;

/// The refusal of paths that pass [`MAX_LENGTH`].
pub fn too_long() -> Error {
    Error::TooCostly(format!("visits can pass {} attempts", grouped(MAX_LENGTH)))
}

/// Where and when paths end.
pub struct Absorption {
    /// The chance of ending at each node, and after each number of moves.
    pub ends: Vec<f64>,
    pub lengths: Vec<f64>,
}

impl Graph {
    /// Follows a path from each of the `starts`, for at `most` so many moves, and until less than
    /// `enough` is still going. A move to an ending that `is_instant` adds nothing to the length.
    pub fn step_forward(
        &self,
        starts: &[Node],
        most: Option<u64>,
        enough: f64,
        is_instant: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Result<Absorption> {
        let (mut ends, mut next) = (vec![0.0; self.len()], vec![0.0; self.len()]);
        let mut now: Vec<_> = starts.iter().map(|&start| (start, 1.0)).collect();
        let (mut lengths, mut reached) = (Vec::new(), Vec::new());
        while !now.is_empty() {
            let is_last = most == Some(lengths.len() as u64);
            let (mut ended, mut left, mut work) = (0.0, 0.0, 0);
            for (node, chance) in now.drain(..) {
                let moves = self.from(node as usize);
                if is_last || moves.is_empty() {
                    ends[node as usize] += chance;
                    ended += chance;
                    continue;
                }
                for &(to, part) in moves {
                    let (place, share) = (to as usize, chance * part);
                    if is_instant(place) {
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
            if lengths.len() as u64 > MAX_LENGTH {
                return Err(too_long());
            }
            let take = |to: Node| (to, std::mem::take(&mut next[to as usize]));
            now.extend(reached.drain(..).map(take));
            budget.spend(20 + work)?;
        }
        Ok(Absorption { ends, lengths })
    }

    /// From each node, the mean value of the ending that is reached within so many `moves`. The
    /// `values` are 0 but at endings.
    pub fn step_backward(&self, values: &[f64], moves: u64, budget: &Budget) -> Result<Vec<f64>> {
        let mut means = values.to_vec();
        for _ in 0..moves {
            let from = |node: usize| {
                let add = |sum: f64, &(to, chance): &(Node, f64)| sum + chance * means[to as usize];
                self.from(node).iter().fold(values[node], add)
            };
            let next: Vec<_> = (0..self.len()).map(from).collect();
            budget.spend(20 + 3 * (self.len() + self.moves.len()) as u64)?;
            if next == means {
                break;
            }
            means = next;
        }
        Ok(means)
    }
}
