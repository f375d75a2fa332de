//! The figures that are sums over the ways to win.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::feature::{Feature, weigh};
use super::spin_odds::{ByAwards, EntryMeans, SpinOdds};
use crate::budget::Budget;
use crate::error::Result;
use crate::video::rules::{Key, Part};

/// How often a round wins a prize, and the prize's share of the return.
/// These fractions are not reduced, which takes long for those that `max_spins` brings.
pub struct PrizeOdds {
    pub key: Key,
    pub frequency: BigRational,
    pub share: BigRational,
    /// The part of `share` that the paid spin gives.
    pub paid_share: BigRational,
    /// How often it is won in a cycle of the paid reels, and in one of the free spins' reels.
    pub hits: [BigInt; 2],
}

/// None of these heeds `max_win`.
#[derive(Default)]
pub struct Summary {
    pub prizes: Vec<PrizeOdds>,
    /// The parts of the return: from the paid spin's scoring and scatters, and from free spins.
    pub scoring: BigRational,
    pub scatters: BigRational,
    pub free_spins: BigRational,
    /// The chance that a paid spin starts free spins.
    pub feature_rate: BigRational,
    /// The mean number of free spins in a round, and in a feature of each start.
    pub(super) spins: BigRational,
    pub(super) lengths: ByAwards,
    /// The mean tokens of one free spin.
    pub(super) free_win: BigRational,
}

/// Adds the product of `one` and `other` to `sum`, without reducing it.
fn add_product(sum: &mut BigRational, one: &BigRational, other: &BigRational) {
    let (top, bottom) = (one.numer() * other.numer(), one.denom() * other.denom());
    *sum = BigRational::new_raw(
        sum.numer() * &bottom + top * sum.denom(),
        bottom * sum.denom(),
    );
}

impl Summary {
    pub(super) fn new(
        paid: SpinOdds,
        feature: Option<Feature>,
        cost: &BigInt,
        budget: &Budget,
    ) -> Result<Self> {
        let mut summary = Self {
            feature_rate: paid.award_rate(),
            ..Self::default()
        };
        let mut spin_odds = vec![(paid, BigInt::from(1).into())];
        if let Some(feature) = feature {
            summary.lengths = feature.lengths(budget)?;
            summary.spins = weigh(paid.awards(), |spins| summary.lengths[&spins].clone());
            spin_odds.push((feature.free, summary.spins.clone()));
        }
        let mut places = FxHashMap::default();
        for (index, (odds, spins)) in spin_odds.iter().enumerate() {
            let over_cost = spins / cost;
            for (entry, EntryMeans { frequency, amount }) in
                odds.spin.entries.iter().zip(odds.entries())
            {
                budget.spend(3_000)?;
                *match (index, entry.part) {
                    (_, Part::Awards) => continue,
                    (0, Part::Scoring) => &mut summary.scoring,
                    (0, Part::Scatter) => &mut summary.scatters,
                    _ => &mut summary.free_win,
                } += &amount;
                let place = *places.entry(entry.key).or_insert_with(|| {
                    summary.prizes.push(PrizeOdds {
                        key: entry.key,
                        frequency: BigRational::zero(),
                        share: BigRational::zero(),
                        paid_share: BigRational::zero(),
                        hits: Default::default(),
                    });
                    summary.prizes.len() - 1
                });
                let prize = &mut summary.prizes[place];
                add_product(&mut prize.frequency, &frequency, spins);
                add_product(&mut prize.share, &amount, &over_cost);
                if index == 0 {
                    add_product(&mut prize.paid_share, &amount, &over_cost);
                }
                prize.hits[index] += frequency.numer() * odds.spin.cycle() / frequency.denom();
            }
        }
        summary.scoring /= cost;
        summary.scatters /= cost;
        summary.free_spins = &summary.free_win / cost * &summary.spins;
        Ok(summary)
    }
}
