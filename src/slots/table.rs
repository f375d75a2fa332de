//! A pure machine as a table: each outcome, with how many ways of the cycle give it.
//!
//! The cycle is the product of the reels' total weights. The table is all that `solve`, `simulate`
//! and a casino need of a machine, however many combinations its reels have.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::by_symbol;
use super::combinations::Combinations;
use super::reel::Reel;
use super::rule::Rules;
use crate::budget::Budget;
use crate::error::{Error, Result, require};
use crate::machine::{Amount, MAX_TOKENS, PureMachine};
use crate::random::{AliasTable, Stream};

/// Steps that are too few to choose a method for.
const FEW_STEPS: u64 = 1_000_000;

/// What a combination wins: the place of the rule that pays, if there is one, and the amount.
pub type Outcome = (Option<usize>, Amount);

pub struct PayoutTable {
    cost: u64,
    outcomes: Vec<(Outcome, BigUint)>,
    cycle: BigUint,
    payouts: Vec<(Amount, BigUint)>,
    sampler: OnceLock<AliasTable>,
}

impl PayoutTable {
    pub fn new(cost: u64, outcomes: Vec<(Outcome, BigUint)>) -> Result<Self> {
        let is_sound =
            |(outcome, weight): &(Outcome, BigUint)| outcome.1 > Amount::MIN && !weight.is_zero();
        require!(
            (1..=MAX_TOKENS).contains(&cost)
                && !outcomes.is_empty()
                && outcomes.iter().all(is_sound),
            "the machine's table is damaged"
        );
        let mut payouts = BTreeMap::<Amount, BigUint>::new();
        for ((_, amount), weight) in &outcomes {
            *payouts.entry(*amount).or_default() += weight;
        }
        Ok(Self {
            cost,
            outcomes,
            cycle: payouts.values().sum(),
            payouts: payouts.into_iter().collect(),
            sampler: OnceLock::new(),
        })
    }

    /// The table of a machine that pays by rules. It goes symbol by symbol, unless that takes longer
    /// than trying every combination, as it does on many unlike reels of few symbols.
    pub fn of_rules(cost: u64, reels: &[Reel], rules: &Rules, budget: &Budget) -> Result<Self> {
        let combinations = Combinations::of_symbols(reels);
        let worth = (combinations.as_ref()).map_or(u64::MAX, |it| it.least_steps() + FEW_STEPS);
        let is_stopped = || budget.is_stopped();
        let trial = Budget::new(budget.limit().min(worth), &is_stopped);
        let outcomes = match (by_symbol::outcomes(reels, rules, &trial), combinations) {
            (Err(Error::TooCostly(_) | Error::OutOfSteps), Ok(all)) => {
                all.weigh(&all.judge_by_rules(rules, budget)?, budget)?
            }
            (Err(Error::TooCostly(cases)), Err(too_many)) => {
                return Err(Error::TooCostly(format!("{cases}, and {too_many}")));
            }
            (outcomes, _) => outcomes?,
        };
        Self::new(cost, outcomes)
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

    /// Each outcome, with how many ways of the cycle give it.
    pub fn outcomes(&self) -> &[(Outcome, BigUint)] {
        &self.outcomes
    }

    /// Draws places in [`Self::outcomes`].
    pub fn sampler(&self) -> &AliasTable {
        let weights = || self.outcomes.iter().map(|it| it.1.clone()).collect();
        self.sampler.get_or_init(|| AliasTable::new(weights()))
    }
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
        let place = self.sampler().pick(stream.word() as u32, stream);
        let ((_, amount), _) = self.outcomes[place as usize];
        Ok(amount)
    }
}
