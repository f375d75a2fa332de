//! Every combination of symbols that a machine's reels can show.

use std::ops::AddAssign;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::Symbol;
use super::reel::{Faces, Reel};
use super::rule::{RuleMatcher, Rules};
use super::table::Outcome;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::machine::Amount;
use crate::text::grouped;

const MAX_COMBINATIONS: usize = 50_000_000;
const MAX_OUTCOMES: usize = 100_000;

/// How many combinations reels with these numbers of symbols have, if all can be tried.
fn count(sizes: &[usize]) -> Result<usize> {
    let count: BigUint = sizes.iter().map(|&size| BigUint::from(size)).product();
    let fitting = count.to_usize().filter(|&count| count <= MAX_COMBINATIONS);
    fitting.ok_or_else(|| {
        Error::TooCostly(format!(
            "its reels have {} combinations of symbols, of which at most {} can be tried",
            grouped(count),
            grouped(MAX_COMBINATIONS)
        ))
    })
}

/// Moves on to the next combination, the last reel fastest. Gives the first reel that moved.
#[inline]
fn next_combination(faces: &mut [usize], sizes: &[usize]) -> usize {
    for reel in (0..faces.len()).rev() {
        faces[reel] += 1;
        if faces[reel] < sizes[reel] {
            return reel;
        }
        faces[reel] = 0;
    }
    0
}

/// The outcomes of all combinations, in the order of [`next_combination`].
#[derive(Debug, Default)]
pub struct OutcomeGrid {
    outcomes: Vec<Outcome>,
    /// Each combination's place in `outcomes`.
    pub places: Vec<u32>,
    known: FxHashMap<Outcome, u32>,
}

impl OutcomeGrid {
    /// Adds the next combination's outcome.
    #[inline]
    pub fn push(&mut self, outcome: Outcome) -> Result<()> {
        let place = match self.known.get(&outcome) {
            Some(&place) => place,
            None => self.learn(outcome)?,
        };
        self.places.push(place);
        Ok(())
    }

    #[cold]
    fn learn(&mut self, outcome: Outcome) -> Result<u32> {
        if self.outcomes.len() == MAX_OUTCOMES {
            let limit = grouped(MAX_OUTCOMES);
            return Err(Error::TooCostly(format!(
                "it pays more than {limit} different amounts"
            )));
        }
        let place = self.outcomes.len() as u32;
        self.outcomes.push(outcome);
        self.known.insert(outcome, place);
        Ok(place)
    }

    pub fn amount(&self, combination: usize) -> Amount {
        self.outcomes[self.places[combination] as usize].1
    }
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

    /// The combinations of the reels' different symbols.
    pub fn of_symbols(reels: &'a [Reel]) -> Result<Self> {
        Self::of(reels, &reels.iter().map(Reel::faces).collect::<Vec<_>>())
    }

    fn steps_each(&self) -> u64 {
        20 + 2 * self.reels.len() as u64
    }

    /// The steps of [`Self::judge`], without those of its rule.
    pub fn least_steps(&self) -> u64 {
        self.count as u64 * self.steps_each()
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
        budget.afford(self.least_steps() as f64)?;
        let mut cells = OutcomeGrid::default();
        let mut symbols = vec![0; self.reels.len()];
        self.each(|_, positions| {
            for ((symbol, reel), &position) in symbols.iter_mut().zip(self.reels).zip(positions) {
                *symbol = reel.symbols()[position];
            }
            cells.push(rule(&symbols)?)?;
            budget.spend(self.steps_each())
        })?;
        Ok(cells)
    }

    pub fn judge_by_rules(&self, rules: &Rules, budget: &Budget) -> Result<OutcomeGrid> {
        let mut matcher = RuleMatcher::new(rules, self.reels.len());
        self.judge(|symbols| matcher.best(symbols, budget), budget)
    }

    /// Each outcome of the `cells`, with how many ways of the cycle give it.
    pub fn weigh(&self, cells: &OutcomeGrid, budget: &Budget) -> Result<Vec<(Outcome, BigUint)>> {
        let cycle = (self.reels.iter()).try_fold(1u64, |all, reel| all.checked_mul(reel.total()));
        let weights = match cycle {
            Some(_) => weigh::<u64>(&self.weights, cells, budget),
            None => weigh::<BigUint>(&self.weights, cells, budget),
        }?;
        Ok(cells.outcomes.iter().copied().zip(weights).collect())
    }
}

/// Adds up, for each outcome, the products of the weights of the combinations that give it.
fn weigh<W>(reels: &[Vec<u64>], cells: &OutcomeGrid, budget: &Budget) -> Result<Vec<BigUint>>
where
    W: Clone + Zero + One + AddAssign + From<u64> + Into<BigUint>,
{
    let (last, others) = (&reels[reels.len() - 1], &reels[..reels.len() - 1]);
    let sizes: Vec<_> = others.iter().map(Vec::len).collect();
    let mut faces = vec![0; others.len()];
    let mut products = vec![W::one(); reels.len()];
    let mut sums = vec![W::zero(); cells.outcomes.len()];
    let mut moved = 0;
    for row in cells.places.chunks(last.len()) {
        for reel in moved..others.len() {
            products[reel + 1] = products[reel].clone() * others[reel][faces[reel]].into();
        }
        for (&place, &weight) in row.iter().zip(last) {
            sums[place as usize] += products[others.len()].clone() * weight.into();
        }
        moved = next_combination(&mut faces, &sizes);
        budget.spend(10 * row.len() as u64)?;
    }
    Ok(sums.into_iter().map(W::into).collect())
}
