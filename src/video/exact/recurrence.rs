//! Free spins that `max_spins` caps, by backward induction.
//!
//! A feature's state is the spins awarded, a, and played, p. It is over when p = a. Before that a
//! figure's value is V(a, p) = Σₙ f(n, V(min(a + n, cap), p + 1)), over the numbers n that a spin can
//! award, where the caller gives f.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::One;

use super::spin_odds::ByAwards;
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The most bits in the denominator of a feature's chance. Reducing longer fractions takes seconds.
const MAX_BITS: u64 = 60_000;

pub struct Recurrence {
    cap: u64,
    /// A state is a number of spins awarded so far. These are all that can come, in rising order.
    awarded: Vec<u64>,
    /// For each state, the next one after each number of spins that a free spin can award.
    next: Vec<Vec<usize>>,
}

impl Recurrence {
    /// For features that a `paid` spin starts, and whose `free` spins make these awards.
    pub fn new(cap: u64, paid: &ByAwards, free: &ByAwards, budget: &Budget) -> Result<Self> {
        let mut waiting: BTreeSet<_> = paid.range(1..).map(|it| cap.min(*it.0)).collect();
        let after = |state: u64| free.keys().map(move |more| cap.min(state + more));
        let mut awarded = Vec::new();
        while let Some(state) = waiting.pop_first() {
            budget.spend(100 * free.len() as u64)?;
            waiting.extend(after(state).filter(|&next| next > state));
            awarded.push(state);
            if awarded.len() * free.len() > 1 << 22 {
                return Err(too_long());
            }
        }
        let place = |state| awarded.partition_point(|&it| it < state);
        let next = awarded.iter().map(|&it| after(it).map(place).collect());
        let next = next.collect();
        Ok(Self { cap, awarded, next })
    }

    /// The state of a feature that starts with so many `spins`.
    pub fn start(&self, spins: u64) -> usize {
        self.awarded.partition_point(|&it| it < self.cap.min(spins))
    }

    /// The most spins in a feature.
    pub fn longest(&self) -> usize {
        self.awarded.last().map_or(0, |&spins| spins as usize)
    }

    /// How many terms [`Self::solve_backward`] adds up.
    pub fn terms(&self) -> u64 {
        self.awarded.iter().sum::<u64>() * self.next.first().map_or(0, Vec::len) as u64
    }

    /// Leaves in `values` that of each state before its first spin. With so many spins `left` at the
    /// most, `end` gives the value of a feature that is over. `step` gives that of one that goes on,
    /// from the states that its next spin leads to and the values then.
    #[inline]
    pub fn solve_backward<V: Clone + Default>(
        &self,
        values: &mut Vec<V>,
        end: impl Fn(usize) -> V,
        mut step: impl FnMut(usize, &[usize], &[V]) -> Result<V>,
    ) -> Result<()> {
        values.resize(self.awarded.len(), V::default());
        let mut going = self.awarded.len();
        for left in 1..=self.longest() {
            if going > 0 && self.awarded[going - 1] as usize == self.longest() - left + 1 {
                going -= 1;
                values[going] = end(left - 1);
            }
            for state in going..self.awarded.len() {
                values[state] = step(left, &self.next[state], values)?;
            }
        }
        Ok(())
    }

    /// The powers of `denominator`, up to that of the longest feature.
    pub fn powers(&self, denominator: &BigInt, budget: &Budget) -> Result<Vec<BigInt>> {
        let bits = check_power(denominator, self.longest() as u64)?;
        let steps = self.terms() as f64 * (60 + bits / 64) as f64;
        if steps > 2e10 {
            return Err(too_long());
        }
        budget.afford(steps)?;
        let powers = std::iter::successors(Some(BigInt::one()), |it| Some(it * denominator));
        Ok(powers.take(self.longest() + 1).collect())
    }
}

/// The bits of `denominator` to this `power`, unless they are too many.
pub fn check_power(denominator: &BigInt, power: u64) -> Result<u64> {
    let bits = (denominator - 1u8).bits() * power;
    (bits <= MAX_BITS).then_some(bits).ok_or_else(too_long)
}

fn too_long() -> Error {
    Error::TooCostly(
        "its longest feature has too many spins for exact fractions; lower max_spins".into(),
    )
}

/// Fractions as whole numbers over one denominator, which comes second.
pub fn over_common_denominator<'a>(
    fractions: impl Iterator<Item = &'a BigRational> + Clone,
) -> (Vec<BigInt>, BigInt) {
    let common = (fractions.clone()).fold(BigInt::one(), |all, it| all.lcm(it.denom()));
    let maxima = fractions.map(|it| it.numer() * (&common / it.denom()));
    (maxima.collect(), common)
}
