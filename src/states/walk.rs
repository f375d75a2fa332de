//! Draws a chain's moves, each from one look at a table (Walker's alias method).
//!
//! A node owns a power of two of equally likely cells, and a cell is split between two moves. One
//! random byte picks the side, and further bits the cell. If the byte falls on the split itself, 64
//! more bits decide. So each move has its chance to the last digit of a float.

use std::hint::select_unpredictable;

use super::graph::{Graph, Node};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::random::{Stream, alias_columns};
use crate::text::grouped;

const MAX_CELLS: usize = 1 << 16;

/// A node, as the place of its first cell and the bits that pick among its cells.
#[derive(Debug, Clone, Copy, Default)]
pub struct Position(u64);

impl Position {
    const END: u64 = 1 << 63;

    #[inline]
    pub fn has_moves(self) -> bool {
        self.0 < Self::END
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    sides: [Position; 2],
    split: u32,
}

/// What is seldom needed of a cell.
#[derive(Clone, Copy, Default)]
struct Detail {
    node: Node,
    /// The places of its two moves in the graph.
    moves: [u32; 2],
    finer_split: u64,
}

pub struct Walk {
    cells: Vec<Cell>,
    details: Vec<Detail>,
    /// The random bytes that a move needs: 1, 2 or 3.
    pub bytes: usize,
}

/// Pairs the moves with these chances in `cells`: the share of the first, and the two moves.
fn pair_up(chances: &[(Node, f64)], cells: usize) -> Vec<(f64, [usize; 2])> {
    let total: f64 = chances.iter().map(|&(_, chance)| chance).sum();
    if cells == 1 {
        return vec![(chances[0].1 / total, [0, chances.len() - 1])];
    }
    let share = |&(_, chance): &(Node, f64)| chance / total * cells as f64;
    let mut shares: Vec<_> = chances.iter().map(share).collect();
    shares.resize(cells, 0.0);
    // A cell that only pads the count has no share, so it may name any move.
    let real = |at: usize| at.min(chances.len() - 1);
    let columns = alias_columns(shares, &1.0).into_iter();
    columns.map(|(cut, pair)| (cut, pair.map(real))).collect()
}

impl Walk {
    /// The table, and the position of node 0.
    pub fn new(graph: &Graph, budget: &Budget) -> Result<(Self, Position)> {
        let width = |node: usize| match graph.from(node).len() {
            0..=2 => 1,
            moves => moves.next_power_of_two(),
        };
        let (mut positions, mut size) = (Vec::new(), 0);
        for node in 0..graph.len() {
            if width(node) > MAX_CELLS {
                let limit = grouped(MAX_CELLS);
                return Err(Error::TooCostly(format!(
                    "a play has over {limit} outcomes"
                )));
            }
            positions.push(Position(match graph.from(node) {
                [] => Position::END | size,
                _ => (width(node) as u64 - 1) << 32 | size,
            }));
            size += width(node) as u64;
        }
        let (mut cells, mut details) = (Vec::new(), Vec::new());
        for (place, node) in (0..graph.len()).zip(0..) {
            let (chances, first) = (graph.from(place), graph.span(place).start);
            if chances.is_empty() {
                cells.push(Cell::default());
                details.push(Detail {
                    node,
                    ..Detail::default()
                });
                continue;
            }
            for (share, moves) in pair_up(chances, width(place)) {
                let split = share * 256.0;
                cells.push(Cell {
                    sides: moves.map(|at| positions[chances[at].0 as usize]),
                    split: split as u32,
                });
                details.push(Detail {
                    node,
                    moves: moves.map(|at| (first + at) as u32),
                    finer_split: (split.fract() * 2f64.powi(64)) as u64,
                });
            }
            budget.spend(100 * width(place) as u64)?;
        }
        let widest = (0..graph.len()).map(width).max().unwrap_or(1);
        let bytes = 1 + widest.ilog2().div_ceil(8) as usize;
        Ok((
            Self {
                cells,
                details,
                bytes,
            },
            positions[0],
        ))
    }

    pub fn node(&self, at: Position) -> usize {
        self.details[at.0 as u32 as usize].node as usize
    }

    /// The cell that the random `bits` pick, and whether they pick its second side.
    #[inline]
    fn pick(&self, at: Position, bits: u32, stream: &mut Stream) -> (usize, bool) {
        let cell = (at.0 as u32).wrapping_add((at.0 >> 32) as u32 & bits >> 8) as usize;
        let (drawn, split) = (bits & 0xff, self.cells[cell].split);
        if drawn == split {
            return (cell, self.pick_finely(cell, stream));
        }
        (cell, drawn > split)
    }

    #[cold]
    fn pick_finely(&self, cell: usize, stream: &mut Stream) -> bool {
        stream.word() >= self.details[cell].finer_split
    }

    /// Where a random move leads, from a position that has moves.
    #[inline]
    pub fn step(&self, at: Position, bits: u32, stream: &mut Stream) -> Position {
        let (cell, is_second) = self.pick(at, bits, stream);
        let [first, second] = self.cells[cell].sides;
        select_unpredictable(is_second, second, first)
    }

    /// Like `step`, with the place of the move in the graph.
    #[inline]
    pub fn step_by(&self, at: Position, bits: u32, stream: &mut Stream) -> (Position, usize) {
        let (cell, is_second) = self.pick(at, bits, stream);
        let side = usize::from(is_second);
        (
            self.cells[cell].sides[side],
            self.details[cell].moves[side] as usize,
        )
    }
}
