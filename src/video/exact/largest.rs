//! The most that a round can pay before any `max_win`, and its chance, by dynamic programming.
//!
//! With W(n) the most that a spin pays while it awards n spins, and M(n) the most that those pay, it
//! is the largest W(n) + M(n).

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::feature::Feature;
use super::recurrence::{Recurrence, check_power, over_common_denominator};
use super::spin_odds::SpinOdds;
use crate::budget::Budget;
use crate::error::Result;

/// An amount, and its chance.
pub type Maximum = (u128, BigRational);

/// For each number of spins that a spin awards, the most that it pays with them.
fn maxima(odds: SpinOdds, budget: &Budget) -> Result<BTreeMap<u64, Maximum>> {
    let scores = odds.scores(budget)?;
    let mut last = BTreeMap::new();
    for (score, weight) in &scores.of {
        last.insert(score.awards, (score.payout, weight));
    }
    let top = |(payout, weight)| (u128::from(payout), scores.chance(weight));
    Ok(last
        .into_iter()
        .map(|(awards, it)| (awards, top(it)))
        .collect())
}

/// The highest of some amounts, with the sum of its chances.
fn highest<T: std::iter::Sum>(amounts: Vec<(u128, T)>) -> (u128, T) {
    let most = amounts.iter().map(|it| it.0).max().unwrap_or(0);
    let reaching = amounts.into_iter().filter(|it| it.0 == most);
    (most, reaching.map(|it| it.1).sum())
}

/// None if retriggers leave no bound. A `feature` is given only if its spins can pay.
pub fn largest(
    paid: SpinOdds,
    feature: Option<Feature>,
    budget: &Budget,
) -> Result<Option<Maximum>> {
    let after = match &feature {
        None => BTreeMap::new(),
        Some(feature) => match feature.recurrence {
            Some(recurrence) => capped(feature, recurrence, budget)?,
            None => match uncapped(feature, budget)? {
                Some(after) => after,
                None => return Ok(None),
            },
        },
    };
    let whole = |(spins, (payout, chance)): (u64, Maximum)| match after.get(&spins) {
        Some((more, its_chance)) => (payout + more, chance * its_chance),
        None => (payout, chance),
    };
    Ok(Some(highest(
        maxima(paid, budget)?.into_iter().map(whole).collect(),
    )))
}

/// The most that the free spins pay, for each start. There is one only if every retrigger pays nothing,
/// and merely repeats its spin.
fn uncapped(feature: &Feature, budget: &Budget) -> Result<Option<BTreeMap<u64, Maximum>>> {
    let awards = feature.free.awards();
    if awards.keys().any(|&spins| spins > 1) {
        return Ok(None);
    }
    let maxima = maxima(feature.free, budget)?;
    if maxima.get(&1).is_some_and(|top| top.0 > 0) {
        return Ok(None);
    }
    let (most, chance) = (maxima[&0].0, &maxima[&0].1 / &awards[&0]);
    let all = |(&spins, _): (&u64, _)| {
        check_power(chance.denom(), spins)?;
        Ok((spins, (most * u128::from(spins), chance.pow(spins as i32))))
    };
    feature
        .starts
        .range(1..)
        .map(all)
        .collect::<Result<_>>()
        .map(Some)
}

/// The most that the free spins pay, for each start, in a game with `max_spins`.
fn capped(
    feature: &Feature,
    recurrence: &Recurrence,
    budget: &Budget,
) -> Result<BTreeMap<u64, Maximum>> {
    let maxima = maxima(feature.free, budget)?;
    let (chances, base) = over_common_denominator(maxima.values().map(|top| &top.1));
    let powers = recurrence.powers(&base, budget)?;
    let step = |left: usize, next: &[usize], values: &[(u128, BigInt)]| {
        budget.spend(next.len() as u64 * (60 + powers[left].bits() / 64))?;
        let choices = next.iter().zip(maxima.values()).zip(&chances);
        let then = |((&state, top), chance): ((&usize, &Maximum), &BigInt)| {
            (top.0 + values[state].0, chance * &values[state].1)
        };
        Ok(highest(choices.map(then).collect()))
    };
    let mut values = Vec::new();
    recurrence.solve_backward(&mut values, |left| (0, powers[left].clone()), step)?;
    let all = |(&spins, _): (&u64, _)| {
        let (most, weight) = values[recurrence.start(spins)].clone();
        let chance = BigRational::new(weight, powers[recurrence.longest()].clone());
        (spins, (most, chance))
    };
    Ok(feature.starts.range(1..).map(all).collect())
}
