//! The mean and the mean square of what free spins pay, as a branching (Galton-Watson) process.
//!
//! With W a free spin's win and N the spins that it awards, that spin and all that come of it pay
//! Y = W + Y₁ + … + Y_N. So by Wald's identity
//!
//! ```text
//! E[Y]  = E[W] / (1 − E[N])
//! E[Y²] = (E[W²] + 2 E[WN] E[Y] + E[N(N − 1)] E[Y]²) / (1 − E[N])
//! ```
//!
//! With `max_spins` they come from a [`Recurrence`] instead.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::recurrence::{Recurrence, over_common_denominator};
use super::spin_odds::{ByAwards, Moments, SpinOdds};
use crate::budget::Budget;
use crate::error::Result;

/// The sum of `weights`, each times what `value` makes of its number of spins.
pub fn weigh(weights: &ByAwards, value: impl Fn(u64) -> BigRational) -> BigRational {
    weights
        .range(1..)
        .map(|(&spins, weight)| weight * value(spins))
        .sum()
}

fn whole(number: u64) -> BigRational {
    BigInt::from(number).into()
}

/// The mean number of free spins that a spin awards.
pub fn mean_awards(odds: SpinOdds) -> BigRational {
    weigh(odds.awards(), whole)
}

/// The free spins of a game that has some.
pub struct Feature<'a> {
    pub free: SpinOdds<'a>,
    /// The chances of what a paid spin awards.
    pub starts: &'a ByAwards,
    pub recurrence: Option<&'a Recurrence>,
}

impl Feature<'_> {
    /// The mean number of spins, for each start.
    pub fn lengths(&self, budget: &Budget) -> Result<ByAwards> {
        if let Some(recurrence) = self.recurrence {
            return Ok(self.follow(recurrence, &ByAwards::new(), budget)?.0);
        }
        let ending = BigRational::one() - mean_awards(self.free);
        Ok(self.by_start(|spins| whole(spins) / &ending))
    }

    /// The mean square of what they pay, for each start. One free spin wins `win` on average.
    pub fn squares(&self, win: &BigRational, budget: &Budget) -> Result<ByAwards> {
        let Moments {
            square,
            mut with_awards,
        } = self.free.moments(budget)?;
        let twice = win * whole(2);
        if let Some(recurrence) = self.recurrence {
            let plain = win - with_awards.values().sum::<BigRational>();
            with_awards.insert(0, plain);
            let (lengths, earlier) = self.follow(recurrence, &with_awards, budget)?;
            return Ok(self.by_start(|it| &square * &lengths[&it] + &twice * &earlier[&it]));
        }
        let ending = BigRational::one() - mean_awards(self.free);
        let mean_squared = (win / &ending).pow(2);
        let pairs = |spins| whole(spins * (spins - 1)) * &mean_squared;
        let cross = twice / &ending * weigh(&with_awards, whole);
        let each = (square + cross + weigh(self.free.awards(), pairs)) / ending;
        Ok(self.by_start(|spins| whole(spins) * &each + pairs(spins)))
    }

    fn by_start(&self, value: impl Fn(u64) -> BigRational) -> ByAwards {
        let starts = self.starts.range(1..);
        starts.map(|(&spins, _)| (spins, value(spins))).collect()
    }

    /// For each start, the mean number of spins, and the mean of the sum of each spin's win times
    /// the spins after it. That needs the wins `with_awards`, for every number that is awarded.
    fn follow(
        &self,
        recurrence: &Recurrence,
        with_awards: &ByAwards,
        budget: &Budget,
    ) -> Result<(ByAwards, ByAwards)> {
        let (chances, base) = over_common_denominator(self.free.awards().values());
        let zero = BigRational::zero();
        let wins = self
            .free
            .awards()
            .keys()
            .map(|it| with_awards.get(it).unwrap_or(&zero));
        let (wins, unit) = over_common_denominator(wins);
        let wins: Vec<_> = wins.into_iter().map(|win| win * &base).collect();
        let powers = recurrence.powers(&base, budget)?;
        let step = |left: usize, next: &[usize], values: &[(BigInt, BigInt)]| {
            budget.spend(next.len() as u64 * (60 + powers[left].bits() / 32))?;
            let (mut length, mut sum) = (powers[left].clone(), BigInt::ZERO);
            for ((&state, chance), win) in next.iter().zip(&chances).zip(&wins) {
                let (later_length, later_sum) = &values[state];
                length += chance * later_length;
                sum += win * later_length + chance * later_sum;
            }
            Ok((length, sum))
        };
        let (mut values, all) = (Vec::new(), &powers[recurrence.longest()]);
        recurrence.solve_backward(&mut values, |_| Default::default(), step)?;
        let value = |spins| values[recurrence.start(spins)].clone();
        Ok((
            self.by_start(|spins| BigRational::new(value(spins).0, all.clone())),
            self.by_start(|spins| BigRational::new(value(spins).1, all * &unit)),
        ))
    }
}
