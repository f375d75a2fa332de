//! Every combination of symbols that a machine's reels can show.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Symbol;
use super::reel::{Faces, Reel};
use super::table::{Outcome, OutcomeGrid, PayoutTable};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::text::grouped;

const MAX_COMBINATIONS: usize = 50_000_000;

/// How many combinations reels with these numbers of symbols have, if a table can hold them.
pub fn count(sizes: &[usize]) -> Result<usize> {
    let count: BigUint = sizes.iter().map(|&size| BigUint::from(size)).product();
    let fitting = count.to_usize().filter(|&count| count <= MAX_COMBINATIONS);
    fitting.ok_or_else(|| {
        Error::TooCostly(format!(
            "its reels have {} combinations of symbols, and a table holds at most {}",
            grouped(count),
            grouped(MAX_COMBINATIONS)
        ))
    })
}

/// Moves on to the next combination, the last reel fastest. Gives the first reel that moved.
#[inline]
pub fn next_combination(faces: &mut [usize], sizes: &[usize]) -> usize {
    for reel in (0..faces.len()).rev() {
        faces[reel] += 1;
        if faces[reel] < sizes[reel] {
            return reel;
        }
        faces[reel] = 0;
    }
    0
}

pub struct Combinations<'a> {
    reels: &'a [Reel],
    /// For each reel, where each of its different symbols first stands, and their weights.
    positions: Vec<Vec<usize>>,
    weights: Vec<Vec<u64>>,
    pub count: usize,
}

impl<'a> Combinations<'a> {
    /// The combinations of these `faces` of each reel.
    pub fn of(reels: &'a [Reel], faces: &[Faces]) -> Result<Self> {
        let faces = faces.iter().map(|faces| faces.iter().copied().unzip());
        let (positions, weights): (Vec<Vec<_>>, Vec<Vec<_>>) = faces.unzip();
        let count = count(&positions.iter().map(Vec::len).collect::<Vec<_>>())?;
        Ok(Self {
            reels,
            positions,
            weights,
            count,
        })
    }

    /// Passes each combination's place, and the position at which each reel stands, to `look`.
    #[inline]
    pub fn each<E>(&self, mut look: impl FnMut(usize, &[usize]) -> Result<(), E>) -> Result<(), E> {
        let sizes: Vec<_> = self.positions.iter().map(Vec::len).collect();
        let (mut faces, mut positions) = (vec![0; sizes.len()], vec![0; sizes.len()]);
        let mut moved = 0;
        for place in 0..self.count {
            for reel in moved..faces.len() {
                positions[reel] = self.positions[reel][faces[reel]];
            }
            look(place, &positions)?;
            moved = next_combination(&mut faces, &sizes);
        }
        Ok(())
    }

    /// Applies a `rule`, which reports its own steps, to every combination.
    pub fn judge(
        &self,
        mut rule: impl FnMut(&[Symbol]) -> Result<Outcome>,
        budget: &Budget,
    ) -> Result<OutcomeGrid> {
        let steps = 20 + 2 * self.reels.len() as u64;
        budget.afford(self.count as f64 * steps as f64)?;
        let mut cells = OutcomeGrid::default();
        let mut symbols = vec![0; self.reels.len()];
        self.each(|_, positions| {
            for ((symbol, reel), &position) in symbols.iter_mut().zip(self.reels).zip(positions) {
                *symbol = reel.symbols()[position];
            }
            cells.push(rule(&symbols)?)?;
            budget.spend(steps)
        })?;
        Ok(cells)
    }

    /// The table of a machine with these reels, whose combinations have these outcomes.
    pub fn table(&self, cost: u64, cells: OutcomeGrid, budget: &Budget) -> Result<PayoutTable> {
        PayoutTable::new(cost, &self.weights, cells, budget)
    }
}
