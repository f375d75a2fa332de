//! The exact figures of one kind of spin, with W its win and N the free spins that it awards.
//!
//! The stops give fixed tokens and an [`Extra`]. What is drawn after that is added here.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::count::{CycleCounts, Extra};
use super::enumeration::{Enumeration, Progress};
use super::transform::Chances;
use crate::budget::Budget;
use crate::error::{Result, too_much_memory};
use crate::video::automata::Automata;
use crate::video::get_or_try_init;
use crate::video::rules::{Drawn, Part, Score, Spin, Win};

/// The most different amounts that draws may make.
const MAX_AMOUNTS: usize = 3_500_000;

/// A fraction for each number of free spins.
pub type ByAwards = BTreeMap<u64, BigRational>;

/// How often a spin wins an entry, and the mean amount from it.
pub struct EntryMeans {
    pub frequency: BigRational,
    pub amount: BigRational,
}

/// What a variance needs to know of a spin.
#[derive(Default)]
pub struct Moments {
    /// The mean of W².
    pub square: BigRational,
    /// For each N above 0, the mean of W, taken as 0 where another N comes.
    pub with_awards: ByAwards,
}

/// Values with whole weights, which add up to `all`.
pub struct Weights<T> {
    pub of: BTreeMap<T, BigInt>,
    pub all: BigInt,
}

impl<T: Ord + Copy> Weights<T> {
    fn certain(value: T) -> Self {
        let (of, all) = ([(value, BigInt::one())].into(), BigInt::one());
        Self { of, all }
    }

    /// After one more draw, which `join` puts together with the value so far.
    fn then(self, values: &Drawn, join: impl Fn(T, u64) -> T, budget: &Budget) -> Result<Self> {
        let mut of = BTreeMap::new();
        for (value, weight) in values.weights() {
            for (&before, ways) in &self.of {
                budget.spend(150)?;
                *of.entry(join(before, value)).or_default() += ways * weight;
            }
            if of.len() > MAX_AMOUNTS {
                return Err(too_much_memory());
            }
        }
        let all = self.all * values.total();
        Ok(Self { of, all })
    }

    pub fn chance(&self, weight: &BigInt) -> BigRational {
        BigRational::new(weight.clone(), self.all.clone())
    }
}

/// What has been counted of a spin's cycle.
pub struct SpinCounts {
    pub cycle: Box<dyn CycleCounts>,
    /// Each extra that comes, with its chance and the chances of N when it does.
    extras: Vec<(Extra, BigRational, ByAwards)>,
    /// The chance of each N that comes.
    awards: ByAwards,
    scores: OnceLock<Weights<Score>>,
}

impl SpinCounts {
    /// `next` is a spin that must be counted after this one.
    pub fn new(
        spin: &Spin,
        mut next: Option<&Spin>,
        budget: &Budget,
        progress: Progress,
    ) -> Result<Self> {
        if let Some(automata) = Automata::new(spin, budget)? {
            return Self::of(Box::new(automata), spin, budget);
        }
        next.take_if(|it| matches!(Automata::new(it, budget), Ok(Some(_))));
        let enumeration = Enumeration::take(spin, next, budget, progress)?;
        Self::of(Box::new(enumeration), spin, budget)
    }

    pub fn of(cycle: Box<dyn CycleCounts>, spin: &Spin, budget: &Budget) -> Result<Self> {
        let mut counts = Self {
            cycle,
            extras: Vec::new(),
            awards: ByAwards::new(),
            scores: OnceLock::new(),
        };
        for (extra, ways) in counts.cycle.extras() {
            let chance = BigRational::new(ways.into(), spin.cycle().into());
            let scores = drawn(spin, &extra, |win| win.part == Part::Awards, budget)?;
            let awards = scores.of.iter();
            let awards: ByAwards = awards
                .map(|(it, ways)| (it.awards, scores.chance(ways)))
                .collect();
            for (&spins, given) in &awards {
                budget.spend(2_000)?;
                *counts.awards.entry(spins).or_default() += &chance * given;
            }
            counts.extras.push((extra, chance, awards));
        }
        Ok(counts)
    }
}

/// What an `extra` comes to, when the `chosen` of its wins are drawn.
fn drawn(
    spin: &Spin,
    extra: &Extra,
    chosen: impl Fn(&Win) -> bool,
    budget: &Budget,
) -> Result<Weights<Score>> {
    let (awards, payout) = (extra.awards, 0);
    let mut scores = Weights::certain(Score { awards, payout });
    for (win, values) in draws(spin, extra).filter(|it| chosen(&it.0)) {
        let add = |mut score: Score, value| {
            score.add(win.settled(value));
            score
        };
        scores = scores.then(values, add, budget)?;
    }
    Ok(scores)
}

fn draws<'a>(spin: &'a Spin, extra: &'a Extra) -> impl Iterator<Item = (Win, &'a Drawn)> {
    (extra.draws.iter()).filter_map(|&win| Some((win, spin.values(win)?)))
}

/// A spin with its counts, from which its figures follow.
#[derive(Clone, Copy)]
pub struct SpinOdds<'a> {
    pub spin: &'a Spin,
    pub counts: &'a SpinCounts,
}

impl<'a> SpinOdds<'a> {
    fn chance(&self, ways: impl Into<BigInt>) -> BigRational {
        BigRational::new(ways.into(), self.spin.cycle().into())
    }

    /// The mean of the drawn multipliers' product, to this power.
    fn multiplier(&self, power: u32) -> BigRational {
        (self.spin.multipliers.iter().map(|it| it.moment(power))).product()
    }

    /// The means of each of the spin's entries.
    pub fn entries(&self) -> Vec<EntryMeans> {
        let sums = self.counts.cycle.entries(self.spin).into_iter();
        let means = sums
            .zip(&self.spin.entries)
            .map(|((times, amount), entry)| {
                let drawn = self.spin.multipliers.iter().chain(&entry.values);
                EntryMeans {
                    frequency: self.chance(times),
                    amount: drawn.fold(self.chance(amount), |mean, it| mean * it.moment(1)),
                }
            });
        means.collect()
    }

    /// The chance of each N that comes.
    pub fn awards(&self) -> &'a ByAwards {
        &self.counts.awards
    }

    /// The chance that it awards free spins.
    pub fn award_rate(&self) -> BigRational {
        self.awards().range(1..).map(|(_, chance)| chance).sum()
    }

    /// The chance that it wins or awards free spins.
    pub fn hit_rate(&self, budget: &Budget) -> Result<BigRational> {
        let mut rate = BigRational::one();
        for (extra, ..) in self.counts.extras.iter().filter(|it| it.0.awards == 0) {
            let blank = |(_, values): (Win, &Drawn)| {
                let zeros = values.weights().filter(|it| it.0 == 0).map(|it| it.1);
                BigRational::new(zeros.sum::<u64>().into(), values.total().into())
            };
            let all_blank: BigRational = draws(self.spin, extra).map(blank).product();
            if !all_blank.is_zero() {
                rate -=
                    all_blank * self.chance(self.counts.cycle.misses(self.spin, extra, budget)?);
            }
        }
        Ok(rate)
    }

    pub fn moments(&self, budget: &Budget) -> Result<Moments> {
        let cases = self
            .counts
            .extras
            .iter()
            .filter(|it| it.0 != Extra::default());
        let extras: Vec<_> = cases.clone().map(|it| &it.0).collect();
        let means = self.counts.cycle.means(self.spin, &extras, budget)?;
        let (mut square, mut with_awards) = (means.square, ByAwards::new());
        for ((extra, chance, awards), fixed) in cases.zip(means.with_extras) {
            budget.spend(5_000 * (awards.len() + extra.draws.len()) as u64)?;
            // The mean and the variance of the tokens that are drawn.
            let (mut mean, mut variance) = (BigRational::zero(), BigRational::zero());
            for (win, values) in draws(self.spin, extra).filter(|it| it.0.part != Part::Awards) {
                let spread = values.moment(2) - values.moment(1).pow(2);
                variance += spread * BigInt::from(win.amount).pow(2);
                mean += self.spin.mean(win);
            }
            square += &mean * &fixed * BigInt::from(2) + chance * (variance + mean.pow(2));
            let win = (fixed + chance * mean) * self.multiplier(1);
            for (&spins, given) in awards.range(1..) {
                *with_awards.entry(spins).or_default() += &win * given;
            }
        }
        Ok(Moments {
            square: square * self.multiplier(2),
            with_awards,
        })
    }

    /// The weight of each score.
    pub fn scores(&self, budget: &Budget) -> Result<&'a Weights<Score>> {
        get_or_try_init(&self.counts.scores, || {
            let mut cases = Vec::new();
            for (extra, payouts) in self.counts.cycle.payouts(self.spin, budget)? {
                cases.push((drawn(self.spin, &extra, |_| true, budget)?, payouts));
            }
            let common = cases
                .iter()
                .fold(BigInt::one(), |all, it| all.lcm(&it.0.all));
            let mut of = BTreeMap::new();
            for (more, payouts) in cases {
                for (&Score { awards, payout }, weight) in &more.of {
                    let weight = weight * &common / &more.all;
                    for &(fixed, ways) in &payouts {
                        budget.spend(50)?;
                        let payout = payout + fixed;
                        *of.entry(Score { awards, payout }).or_default() += &weight * ways;
                    }
                    if of.len() > MAX_AMOUNTS {
                        return Err(too_much_memory());
                    }
                }
            }
            let all = common * self.spin.cycle();
            let times = |score: Score, factor| {
                let payout = score.payout * factor;
                Score { payout, ..score }
            };
            let mut multipliers = self.spin.multipliers.iter();
            multipliers.try_fold(Weights { of, all }, |scores, it| {
                scores.then(it, times, budget)
            })
        })
    }

    pub fn chances(&self, budget: &Budget) -> Result<Chances> {
        let scores = self.scores(budget)?;
        let excess = scores.all.bits().saturating_sub(1_000);
        let float = |weight: &BigInt| (weight >> excess).to_f64().unwrap_or(0.0);
        let (mut chances, all) = (Chances::new(), float(&scores.all));
        for (&Score { awards, payout }, weight) in &scores.of {
            (chances.entry(awards).or_default()).push((payout, float(weight) / all));
        }
        Ok(chances)
    }
}
