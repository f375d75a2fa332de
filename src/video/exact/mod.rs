//! The exact figures of a round: a paid spin, and the feature of free spins that it may start.
//!
//! | Task | Module |
//! |---|---|
//! | count a spin's stops, by automata or else one by one | [`count`], [`pairs`], [`enumeration`] |
//! | add what is drawn, for the figures of one spin | [`spin_odds`] |
//! | the moments of a feature, and with `max_spins` | [`feature`], [`recurrence`] |
//! | a round's return, its largest payout and its distribution | [`summary`], [`largest`], [`transform`] |

mod count;
mod enumeration;
mod feature;
mod largest;
mod pairs;
mod recurrence;
mod spin_odds;
mod summary;
mod transform;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use self::feature::{Feature, mean_awards, weigh};
use self::recurrence::Recurrence;
use self::spin_odds::{Moments, SpinCounts, SpinOdds};
pub use self::summary::Summary;
use self::transform::{BranchingProcess, CappedPayouts};
use super::get_or_try_init;
use super::rules::Game;
use crate::budget::Budget;
use crate::error::Result;

/// A smaller chance of reaching `max_win` is lost in rounding.
const LEAST_RATE: f64 = 1e-11;
/// So is a smaller part of the cost that `max_win` takes off a mean with free spins.
const LEAST_LOSS: f64 = 1e-9;

/// What a figure is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Round,
    /// The free spins alone, once started. The game must have some.
    Feature,
}

/// Works out a game's figures, and keeps what several of them need.
pub struct Solver {
    game: Arc<Game>,
    paid: OnceLock<SpinCounts>,
    free: OnceLock<SpinCounts>,
    recurrence: OnceLock<Recurrence>,
    summary: OnceLock<Summary>,
    /// By scope.
    capped: [OnceLock<Option<CappedPayouts>>; 2],
}

fn exact(float: f64) -> BigRational {
    BigRational::from_float(float).unwrap_or_default()
}

fn float(fraction: &BigRational) -> f64 {
    fraction.to_f64().unwrap_or(f64::MAX)
}

impl Solver {
    pub fn new(game: Arc<Game>) -> Self {
        Self {
            game,
            paid: OnceLock::new(),
            free: OnceLock::new(),
            recurrence: OnceLock::new(),
            summary: OnceLock::new(),
            capped: Default::default(),
        }
    }

    /// The paid spin, and the free one if some round has any. An enumeration tells `progress` how many
    /// stops are done, and of how many; it stops the work by returning false.
    fn spin_odds(
        &self,
        budget: &Budget,
        progress: &dyn Fn(u128, u128) -> bool,
    ) -> Result<(SpinOdds<'_>, Option<SpinOdds<'_>>)> {
        let (game, factor) = (&self.game, self.game.free_as_paid_times());
        let (spin, next) = (&game.paid, game.free.as_ref().filter(|_| factor.is_none()));
        let all = spin.cycle() + next.map_or(0, |it| it.cycle());
        let counts = get_or_try_init(&self.paid, || {
            SpinCounts::new(spin, next, budget, &|it| progress(it, all))
        })?;
        let paid = SpinOdds { spin, counts };
        let starts = paid.awards().keys().any(|&spins| spins > 0);
        let Some(spin) = game.free.as_ref().filter(|_| starts) else {
            return Ok((paid, None));
        };
        let counts = get_or_try_init(&self.free, || {
            let progress = |done| progress(game.paid.cycle() + done, all);
            match factor.and_then(|factor| counts.cycle.times(spin, factor)) {
                Some(multiplied) => SpinCounts::of(multiplied, spin, budget),
                None => SpinCounts::new(spin, None, budget, &progress),
            }
        })?;
        Ok((paid, Some(SpinOdds { spin, counts })))
    }

    /// Does what may take long enough to need a report of its `progress`.
    pub fn prepare(&self, budget: &Budget, progress: &dyn Fn(u128, u128) -> bool) -> Result<()> {
        self.spin_odds(budget, progress).map(drop)
    }

    fn parts(&self, budget: &Budget) -> Result<(SpinOdds<'_>, Option<Feature<'_>>)> {
        let (paid, free) = self.spin_odds(budget, &|_, _| true)?;
        let Some(free) = free else {
            return Ok((paid, None));
        };
        self.game.check_ending(&mean_awards(free))?;
        let (cap, starts) = (self.game.max_spins, paid.awards());
        let recurrence = || {
            get_or_try_init(&self.recurrence, || {
                Recurrence::new(cap, starts, free.awards(), budget)
            })
        };
        let recurrence = (cap < u64::MAX).then(recurrence).transpose()?;
        Ok((
            paid,
            Some(Feature {
                free,
                starts,
                recurrence,
            }),
        ))
    }

    fn cost(&self) -> BigInt {
        self.game.design.cost.into()
    }

    /// The figures that `max_win` does not touch.
    pub fn summary(&self, budget: &Budget) -> Result<&Summary> {
        get_or_try_init(&self.summary, || {
            let (paid, feature) = self.parts(budget)?;
            Summary::new(paid, feature, &self.cost(), budget)
        })
    }

    /// The chance that the paid spin wins or starts free spins.
    pub fn hit_rate(&self, budget: &Budget) -> Result<BigRational> {
        self.parts(budget)?.0.hit_rate(budget)
    }

    /// The mean payout over the cost, as if there were no `max_win`.
    pub fn uncapped_mean(&self, scope: Scope, budget: &Budget) -> Result<BigRational> {
        let summary = self.summary(budget)?;
        Ok(match scope {
            Scope::Round => &summary.scoring + &summary.scatters + &summary.free_spins,
            Scope::Feature => &summary.free_spins / &summary.feature_rate,
        })
    }

    /// The mean payout over the cost.
    pub fn mean(&self, scope: Scope, budget: &Budget) -> Result<BigRational> {
        let uncapped = self.uncapped_mean(scope, budget)?;
        let is_exact = self.summary(budget)?.feature_rate.is_zero();
        let capped = self.capped_moment(scope, 1, budget)?;
        let capped = capped.filter(|mean| is_exact || float(&uncapped) - float(mean) >= LEAST_LOSS);
        Ok(capped.unwrap_or(uncapped))
    }

    /// The variance of the payout over the cost.
    pub fn variance(&self, scope: Scope, budget: &Budget) -> Result<BigRational> {
        let square = match self.capped_moment(scope, 2, budget)? {
            Some(square) => square,
            None => self.uncapped_square(scope, budget)? / self.cost().pow(2),
        };
        Ok((square - self.mean(scope, budget)?.pow(2)).max(BigRational::zero()))
    }

    fn uncapped_square(&self, scope: Scope, budget: &Budget) -> Result<BigRational> {
        let (summary, (paid, feature)) = (self.summary(budget)?, self.parts(budget)?);
        let first = match scope {
            Scope::Round => paid.moments(budget)?,
            Scope::Feature => Moments::default(),
        };
        let Some(feature) = feature else {
            return Ok(first.square);
        };
        let squares = feature.squares(&summary.free_win, budget)?;
        let own = weigh(paid.awards(), |spins| squares[&spins].clone());
        let cross = weigh(&first.with_awards, |spins| summary.lengths[&spins].clone());
        Ok(match scope {
            Scope::Round => first.square + cross * &summary.free_win * BigInt::from(2) + own,
            Scope::Feature => own / &summary.feature_rate,
        })
    }

    /// The mean number of spins in a feature.
    pub fn mean_spins(&self, budget: &Budget) -> Result<BigRational> {
        let summary = self.summary(budget)?;
        let capped = self.capped(Scope::Feature, budget)?;
        Ok(match capped.filter(|_| !summary.free_win.is_zero()) {
            Some(capped) => exact(capped.spins),
            None => &summary.spins / &summary.feature_rate,
        })
    }

    /// The mean of the payout over the cost to this `power`, if `max_win` changes it.
    fn capped_moment(
        &self,
        scope: Scope,
        power: u32,
        budget: &Budget,
    ) -> Result<Option<BigRational>> {
        let moment = if self.game.design.max_win.is_none() {
            None
        } else if self.parts(budget)?.1.is_none() {
            let scores = self.spin_scores(budget)?;
            let terms = scores
                .iter()
                .map(|(&(_, payout), weight)| BigInt::from(payout).pow(power) * weight);
            Some(BigRational::new(terms.sum(), scores.values().sum()))
        } else {
            (self.capped(scope, budget)?).map(|it| exact(it.moments[power as usize - 1]))
        };
        Ok(moment.map(|moment| moment / self.cost().pow(power)))
    }

    /// None without a `max_win` and free spins, or if the cap is too far out to matter.
    fn capped(&self, scope: Scope, budget: &Budget) -> Result<Option<&CappedPayouts>> {
        let capped = get_or_try_init(&self.capped[scope as usize], || {
            let Some(cap) = self.game.design.max_win else {
                return Ok(None);
            };
            let Some(process) = self.process(scope, budget)? else {
                return Ok(None);
            };
            let cost = self.game.design.cost as f64;
            let mean = float(&self.uncapped_mean(scope, budget)?) * cost;
            process.capped(
                cap,
                mean - LEAST_LOSS * cost,
                scope == Scope::Feature,
                budget,
            )
        });
        capped.map(Option::as_ref)
    }

    /// None if no round has free spins.
    fn process(&self, scope: Scope, budget: &Budget) -> Result<Option<BranchingProcess<'_>>> {
        let (paid, Some(feature)) = self.parts(budget)? else {
            return Ok(None);
        };
        let summary = self.summary(budget)?;
        let (first, spins) = match scope {
            Scope::Round => (paid.chances(budget)?, float(&summary.spins)),
            Scope::Feature => {
                let given = |chance| float(&(chance / &summary.feature_rate));
                let starts = paid.awards().range(1..);
                let first = starts.map(|(&spins, chance)| (spins, vec![(0, given(chance))]));
                (first.collect(), given(&summary.spins))
            }
        };
        let free = feature.free.chances(budget)?;
        Ok(Some(BranchingProcess::new(
            first,
            free,
            spins,
            feature.recurrence,
        )))
    }

    /// The weight of each pair of the awards and the payout of a paid spin alone. One that wins
    /// `max_win` awards nothing, as its round is over.
    pub fn spin_scores(&self, budget: &Budget) -> Result<BTreeMap<(u64, u64), BigInt>> {
        let (game, mut scores) = (&self.game, BTreeMap::new());
        for (score, weight) in &self.spin_odds(budget, &|_, _| true)?.0.scores(budget)?.of {
            let pair = match score.payout < game.max_win {
                true => (score.awards.min(game.max_spins), score.payout),
                false => (0, game.max_win),
            };
            *scores.entry(pair).or_default() += weight;
        }
        Ok(scores)
    }

    /// Each payout with its chance, in rising order. With free spins, the list may stop where less
    /// than 1e-9 is left.
    pub fn chances(&self, scope: Scope, budget: &Budget) -> Result<Vec<(u64, f64)>> {
        if let Some(capped) = self.capped(scope, budget)? {
            return Ok(capped.chances.clone());
        }
        let chances = match self.process(scope, budget)? {
            Some(process) => process.chances(budget)?,
            None => self
                .parts(budget)?
                .0
                .chances(budget)?
                .remove(&0)
                .unwrap_or_default(),
        };
        Ok(transform::clipped(chances, self.game.max_win))
    }

    /// The most that a round can pay, and its chance unless that is lost in rounding.
    /// None if retriggers leave no bound.
    pub fn largest(&self, budget: &Budget) -> Result<Option<(u128, Option<BigRational>)>> {
        let (cap, (paid, feature)) = (self.game.max_win, self.parts(budget)?);
        if feature.is_none() {
            let mut scores = self.spin_scores(budget)?;
            let all = scores.values().sum();
            let top = scores.pop_last();
            return Ok(
                top.map(|((_, most), weight)| (most.into(), Some(BigRational::new(weight, all))))
            );
        }
        let capped = self.capped(Scope::Round, budget)?;
        if let Some(capped) = capped.filter(|it| it.rate > LEAST_RATE) {
            return Ok(Some((cap.into(), Some(exact(capped.rate)))));
        }
        let pays = !self.summary(budget)?.free_win.is_zero();
        let top = largest::largest(paid, feature.filter(|_| pays), budget)?;
        Ok(match (top, self.game.design.max_win.map(u128::from)) {
            (Some((most, chance)), cap) if cap.is_none_or(|cap| most <= cap) => {
                Some((most, Some(chance)))
            }
            (_, cap) => cap.map(|cap| (cap, None)),
        })
    }
}
