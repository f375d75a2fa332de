//! A pure machine as a table: the outcome of every combination of symbols.
//!
//! Its odds come by enumeration. An outcome's weight is the sum, over the combinations that give it, of
//! the product of their symbols' weights. The cycle is the product of the reels' total weights.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::combinations::{self, next_combination};
use crate::budget::Budget;
use crate::error::{Error, Result, require};
use crate::machine::{Amount, MAX_TOKENS, PureMachine};
use crate::random::{CumulativeWeights, Stream};
use crate::text::grouped;

const MAX_OUTCOMES: usize = 100_000;

/// What a combination wins: the place of the rule that pays, if there is one, and the amount.
pub type Outcome = (Option<usize>, Amount);

/// The outcomes of all combinations, in the order of [`next_combination`].
#[derive(Debug, Default)]
pub struct OutcomeGrid {
    pub outcomes: Vec<Outcome>,
    /// Each combination's place in `outcomes`.
    pub places: Vec<u32>,
    known: FxHashMap<Outcome, u32>,
}

impl OutcomeGrid {
    pub fn new(outcomes: Vec<Outcome>, places: Vec<u32>) -> Self {
        Self {
            outcomes,
            places,
            known: FxHashMap::default(),
        }
    }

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

#[derive(Debug)]
pub struct PayoutTable {
    cost: u64,
    /// For each reel, the weights of its different symbols.
    reels: Vec<CumulativeWeights>,
    cells: OutcomeGrid,
    cycle: BigUint,
    /// How many ways of the cycle give each of `cells.outcomes`.
    outcome_weights: Vec<BigUint>,
    payouts: Vec<(Amount, BigUint)>,
}

impl PayoutTable {
    /// `reels` holds each reel's weights, one for each different symbol.
    pub fn new(cost: u64, reels: &[Vec<u64>], cells: OutcomeGrid, budget: &Budget) -> Result<Self> {
        let sizes: Vec<_> = reels.iter().map(Vec::len).collect();
        let totals = reels
            .iter()
            .map(|reel| reel.iter().copied().map(u128::from).sum());
        let totals: Vec<u128> = totals.collect();
        let known = cells.outcomes.len();
        require!(
            (1..=MAX_TOKENS).contains(&cost)
                && (1..=super::MAX_REELS).contains(&reels.len())
                && totals.iter().all(|total| (1..1 << 64).contains(total))
                && cells.places.len() == combinations::count(&sizes)?
                && cells.places.iter().all(|&place| (place as usize) < known)
                && cells.outcomes.iter().all(|outcome| outcome.1 > Amount::MIN),
            "the machine's table is damaged"
        );

        let cycle: BigUint = totals.into_iter().map(BigUint::from).product();
        let outcome_weights = if cycle.bits() <= 64 {
            weigh::<u64>(reels, &cells, budget)?
        } else {
            weigh::<BigUint>(reels, &cells, budget)?
        };
        let mut payouts = BTreeMap::<Amount, BigUint>::new();
        for (&(_, amount), weight) in cells.outcomes.iter().zip(&outcome_weights) {
            *payouts.entry(amount).or_default() += weight;
        }
        Ok(Self {
            cost,
            reels: reels.iter().cloned().map(CumulativeWeights::new).collect(),
            cells,
            cycle,
            outcome_weights,
            payouts: payouts.into_iter().collect(),
        })
    }

    pub fn cycle(&self) -> &BigUint {
        &self.cycle
    }

    /// The mean payout over the cost, with penalties at face value.
    pub fn mean_return(&self) -> BigRational {
        let paid = self
            .payouts
            .iter()
            .map(|(amount, weight)| BigInt::from(weight.clone()) * amount);
        let staked = &self.cycle * self.cost;
        BigRational::new(paid.sum(), staked.into())
    }

    pub fn cells(&self) -> &OutcomeGrid {
        &self.cells
    }

    /// For each reel, the weights of its different symbols.
    pub fn reels(&self) -> &[CumulativeWeights] {
        &self.reels
    }

    /// The `reels` that [`Self::new`] was given.
    pub fn reel_weights(&self) -> Vec<Vec<u64>> {
        self.reels.iter().map(|it| it.weights().collect()).collect()
    }

    /// Each outcome, with how many ways of the cycle give it.
    pub fn outcomes(&self) -> impl Iterator<Item = (Outcome, &BigUint)> {
        self.cells
            .outcomes
            .iter()
            .copied()
            .zip(&self.outcome_weights)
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

impl PureMachine for PayoutTable {
    fn cost(&self) -> u64 {
        self.cost
    }

    fn rtp(&self, _: &Budget) -> Result<BigRational> {
        Ok(self.mean_return())
    }

    fn chances(&self, _: &Budget) -> Result<Vec<(Amount, f64)>> {
        let chance = |(amount, weight): &(Amount, BigUint)| {
            let exact = BigRational::new_raw(weight.clone().into(), self.cycle.clone().into());
            (*amount, exact.to_f64().unwrap_or(0.0))
        };
        Ok(self.payouts.iter().map(chance).collect())
    }

    fn weights(&self) -> Option<&[(Amount, BigUint)]> {
        Some(&self.payouts)
    }

    fn draw(&self, stream: &mut Stream, _: &Budget) -> Result<Amount> {
        let spin =
            |so_far, reel: &CumulativeWeights| so_far * reel.ends().len() + reel.draw(stream);
        Ok(self.cells.amount(self.reels.iter().fold(0, spin)))
    }
}
