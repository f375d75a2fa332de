//! The distribution of a round that has free spins, by Fourier inversion of its generating function.
//!
//! What a free spin pays with all that come of it has the generating function G(z) = E[z^W·G(z)^N],
//! and a round has E[z^W·G(z)^N] with a paid spin's W and N. We solve that at points on a circle,
//! and a Fourier transform turns the values back into chances. Amounts past the transform's length
//! would wrap round onto small ones, so the circle lies a little inside the unit circle, which
//! makes them fade.

use std::cell::RefCell;
use std::collections::BTreeMap;

use num_integer::Integer;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

use super::LEAST_RATE;
use super::recurrence::Recurrence;
use crate::budget::Budget;
use crate::error::{Result, too_much_memory};

/// The most chance that the list of amounts leaves out.
const TAIL: f64 = 0.99e-9;
/// How much an amount has faded when it wraps round.
const FADE: f64 = 1e-4;
/// [`FADE`] below a cap. Only a quarter of the circle is read then, so it can fade far more.
const CAPPED_FADE: f64 = 1e-12;
/// The most numbers held in all the transforms together.
const MAX_NUMBERS: usize = 60 << 20;

/// For each number of free spins that a spin can award, its payouts with their chances.
pub type Chances = BTreeMap<u64, Vec<(u64, f64)>>;

/// A first spin, and the free spins that it may award.
pub struct BranchingProcess<'a> {
    /// The payouts of a first spin that awards none, and of one that does.
    plain: Vec<(u64, f64)>,
    starts: Chances,
    free: Chances,
    /// The mean number of free spins.
    spins: f64,
    recurrence: Option<&'a Recurrence>,
    /// Every amount with free spins is a multiple of this.
    unit: u64,
}

/// What a process pays if it ends at a cap.
pub struct CappedPayouts {
    pub chances: Vec<(u64, f64)>,
    /// The mean, and the mean square.
    pub moments: [f64; 2],
    /// The chance of reaching the cap.
    pub rate: f64,
    /// The mean number of free spins that are played, if it was asked for.
    pub spins: f64,
}

impl<'a> BranchingProcess<'a> {
    pub fn new(
        mut starts: Chances,
        free: Chances,
        spins: f64,
        recurrence: Option<&'a Recurrence>,
    ) -> Self {
        let plain = starts.remove(&0).unwrap_or_default();
        let amounts = starts.values().chain(free.values()).flatten();
        let unit = amounts.fold(0, |unit, (amount, _)| unit.gcd(amount)).max(1);
        Self {
            plain,
            starts,
            free,
            spins,
            recurrence,
            unit,
        }
    }

    fn contour(&self, length: usize, reach: usize, fade: f64) -> Result<Contour<'_>> {
        let held = self.free.len() + self.recurrence.map_or(0, |_| self.starts.len());
        if length * (held + 6) > MAX_NUMBERS {
            return Err(too_much_memory());
        }
        Ok(Contour {
            process: self,
            planner: RealFftPlanner::new().into(),
            length,
            reach,
            fade,
        })
    }

    fn feature_rate(&self) -> f64 {
        self.starts.values().flatten().map(|it| it.1).sum()
    }

    /// Each payout with its chance, in rising order, until less than [`TAIL`] is left.
    pub fn chances(&self, budget: &Budget) -> Result<Vec<(u64, f64)>> {
        // No length can do that a single spin passes too often.
        let beyond = |chances: &Chances, length: usize| -> f64 {
            let all = chances.values().flatten();
            let far = all.filter(|(amount, _)| amount / self.unit >= length as u64);
            far.map(|(_, chance)| chance).sum()
        };
        let mut length = 256;
        loop {
            let contour = self.contour(length, length, FADE)?;
            if beyond(&self.starts, length) + self.spins * beyond(&self.free, length) < TAIL / 10.0
            {
                let terms = contour.terms(contour.values(budget)?, budget)?;
                let mut chances = contour.chances(&terms);
                chances.extend(&self.plain);
                if let Some(chances) = without_tail(chances) {
                    return Ok(chances);
                }
            }
            length *= 2;
        }
    }

    /// What it pays if it ends at `cap`. None if that is so far out that a much lower cap is never
    /// reached, and leaves a mean of `enough`. `with_spins` is for a first spin that pays nothing.
    pub fn capped(
        &self,
        cap: u64,
        enough: f64,
        with_spins: bool,
        budget: &Budget,
    ) -> Result<Option<CappedPayouts>> {
        let needed = cap.div_ceil(self.unit);
        for reach in [1 << 14, 1 << 17, 1 << 20] {
            if needed <= (8 * reach).min(1 << 20) {
                break;
            }
            let lower = self.ending_at(reach * self.unit, false, budget)?;
            if lower.rate < LEAST_RATE && lower.moments[0] >= enough {
                return Ok(None);
            }
        }
        self.ending_at(cap, with_spins, budget).map(Some)
    }

    fn ending_at(&self, cap: u64, with_spins: bool, budget: &Budget) -> Result<CappedPayouts> {
        let reach = cap.div_ceil(self.unit).min(MAX_NUMBERS as u64) as usize;
        let contour = self.contour((4 * reach).next_power_of_two().max(256), reach, CAPPED_FADE)?;
        let (values, mut spins) = (contour.values(budget)?, 0.0);
        if with_spins {
            // Each spin that is played multiplies by one spin's function A. So F − 1 = H·(A − 1),
            // where H counts the spins that begin with each amount won.
            let mut each = contour.transform(self.free.values().flatten(), budget)?;
            (each.iter_mut().zip(&values)).for_each(|(one, all)| *one = (all - 1.0) / (*one - 1.0));
            spins = sum(contour.all(&contour.terms(each, budget)?).map(|it| it.1));
        }
        let terms = contour.terms(values, budget)?;
        let (below, above): (Vec<_>, Vec<_>) = self.plain.iter().partition(|it| it.0 < cap);
        let reaching = self.feature_rate() - sum(contour.all(&terms).map(|it| it.1));
        let rate = reaching + sum(above.into_iter().map(|it: (u64, f64)| it.1));
        let moment = |power| {
            let all = contour
                .all(&terms)
                .chain(below.iter().copied())
                .chain([(cap, rate)]);
            sum(all.map(|(amount, chance)| (amount as f64).powi(power) * chance))
        };
        let mut chances = contour.chances(&terms);
        chances.extend(&self.plain);
        chances.extend((reaching > LEAST_RATE).then_some((cap, reaching)));
        Ok(CappedPayouts {
            chances: clipped(chances, cap),
            moments: [1, 2].map(moment),
            rate,
            spins,
        })
    }
}

/// Kahan's sum, whose error does not grow with the number of terms.
fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let add = |(sum, lost): (f64, f64), term: f64| {
        let next = sum + (term - lost);
        (next, (next - sum) - (term - lost))
    };
    terms.fold((0.0, 0.0), add).0
}

/// The chances in rising order, with those of equal amounts added up, and none above `cap`.
pub fn clipped(mut chances: Vec<(u64, f64)>, cap: u64) -> Vec<(u64, f64)> {
    chances.iter_mut().for_each(|it| it.0 = it.0.min(cap));
    chances.sort_by_key(|&(amount, _)| amount);
    let alike = chances.chunk_by(|one, other| one.0 == other.0);
    (alike.map(|alike| (alike[0].0, alike.iter().map(|it| it.1).sum()))).collect()
}

/// Cuts off the tail. None if too much is missing.
fn without_tail(chances: Vec<(u64, f64)>) -> Option<Vec<(u64, f64)>> {
    let (mut chances, mut left) = (clipped(chances, u64::MAX), 1.0);
    let last = chances.iter().position(|(_, chance)| {
        left -= chance;
        left < TAIL
    })?;
    chances.truncate(last + 1);
    Some(chances)
}

/// The points at which the generating functions are taken: a circle about 0.
struct Contour<'a> {
    process: &'a BranchingProcess<'a>,
    planner: RefCell<RealFftPlanner<f64>>,
    length: usize,
    /// Only amounts below so many units count.
    reach: usize,
    /// The circle's radius to the power of its length.
    fade: f64,
}

impl Contour<'_> {
    /// The circle's radius to this power.
    fn faded(&self, power: usize) -> f64 {
        self.fade.powf(power as f64 / self.length as f64)
    }

    /// The steps of one transform.
    fn steps(&self) -> u64 {
        2 * self.length as u64 * u64::from(self.length.ilog2())
    }

    /// The generating function of these payouts, at each point.
    fn transform<'a>(
        &self,
        payouts: impl IntoIterator<Item = &'a (u64, f64)>,
        budget: &Budget,
    ) -> Result<Vec<Complex64>> {
        budget.spend(self.steps())?;
        let forward = self.planner.borrow_mut().plan_fft_forward(self.length);
        let (mut terms, mut values) = (forward.make_input_vec(), forward.make_output_vec());
        for &(amount, chance) in payouts {
            if amount / self.process.unit < self.reach as u64 {
                let power = (amount / self.process.unit) as usize;
                terms[power] += chance * self.faded(power);
            }
        }
        forward.process(&mut terms, &mut values)?;
        Ok(values)
    }

    /// The generating function of the rounds that have free spins, at each point.
    fn values(&self, budget: &Budget) -> Result<Vec<Complex64>> {
        let BranchingProcess { starts, free, .. } = self.process;
        let transforms = self.steps() * (starts.len() + free.len() + 3) as u64;
        let each = self
            .process
            .recurrence
            .map_or(0, |recurrence| 4 * recurrence.terms());
        budget.afford(transforms as f64 + each as f64 * self.length as f64 / 2.0)?;
        let transform = |(&awards, payouts)| Ok((awards as u32, self.transform(payouts, budget)?));
        let spins = free.iter().map(transform).collect::<Result<Vec<_>>>()?;
        let points = 0..=self.length / 2;

        if let Some(recurrence) = self.process.recurrence {
            let starts = starts.iter().map(transform).collect::<Result<Vec<_>>>()?;
            let mut states = Vec::new();
            let at = |point: usize| {
                budget.spend(each)?;
                recurrence.solve_backward(
                    &mut states,
                    |_| Complex64::ONE,
                    |_, next, states| {
                        Ok((next
                            .iter()
                            .zip(&spins)
                            .map(|(&it, spin)| spin.1[point] * states[it]))
                        .sum())
                    },
                )?;
                let after = |awards: u32| states[recurrence.start(awards.into())];
                Ok(starts.iter().map(|it| it.1[point] * after(it.0)).sum())
            };
            return points.map(at).collect();
        }

        let descendants = points.map(|point| fixed_point(&spins, point, budget));
        let descendants = descendants.collect::<Result<Vec<_>>>()?;
        drop(spins);
        let mut round = vec![Complex64::ZERO; descendants.len()];
        for start in starts {
            let (awards, values) = transform(start)?;
            for ((sum, value), each) in round.iter_mut().zip(values).zip(&descendants) {
                *sum += value * each.powu(awards);
            }
        }
        Ok(round)
    }

    /// The inverse transform of a function's `values`.
    fn terms(&self, mut values: Vec<Complex64>, budget: &Budget) -> Result<Vec<f64>> {
        values[0].im = 0.0;
        values[self.length / 2].im = 0.0;
        budget.spend(2 * self.steps())?;
        let inverse = self.planner.borrow_mut().plan_fft_inverse(self.length);
        let mut terms = inverse.make_output_vec();
        inverse.process(&mut values, &mut terms)?;
        Ok(terms)
    }

    /// The amount and the chance that a term stands for.
    fn read(&self, (power, term): (usize, &f64)) -> Option<(u64, f64)> {
        let amount = (power as u64).checked_mul(self.process.unit)?;
        Some((amount, term / self.length as f64 / self.faded(power)))
    }

    /// Every amount within reach with its chance, rounding noise and all.
    fn all(&self, terms: &[f64]) -> impl Iterator<Item = (u64, f64)> {
        (terms[..self.reach].iter().enumerate()).filter_map(|term| self.read(term))
    }

    /// The amounts within reach that can be paid, with their chances. The others show only
    /// rounding noise or a faded larger amount, and are left out.
    fn chances(&self, terms: &[f64]) -> Vec<(u64, f64)> {
        let noise = |term: &f64| (-8.0 * term).max(16.0 * f64::EPSILON * term);
        let noise = terms.iter().map(noise).fold(0.0, f64::max);
        let clear = terms[..self.reach]
            .iter()
            .enumerate()
            .filter(|it| *it.1 > noise);
        let mut chances: Vec<_> = clear.filter_map(|term| self.read(term)).collect();
        let wrapped = self.process.feature_rate() - chances.iter().map(|it| it.1).sum::<f64>();
        chances.retain(|&(_, chance)| chance > 2.0 * self.fade * wrapped);
        chances
    }
}

/// Solves G = Σ Aₙ·Gⁿ at one point, where `spins` holds each n with the values of Aₙ.
///
/// A free spin awards less than one more on average, so each pass shrinks the error, until
/// rounding takes over.
fn fixed_point(
    spins: &[(u32, Vec<Complex64>)],
    point: usize,
    budget: &Budget,
) -> Result<Complex64> {
    let (mut value, mut last_change) = (Complex64::default(), f64::INFINITY);
    loop {
        budget.spend(12 * spins.len() as u64)?;
        let terms = spins.iter();
        let terms = terms.map(|(awards, values)| values[point] * value.powu(*awards));
        let next: Complex64 = terms.sum();
        let change = (next - value).norm_sqr();
        if change < 1e-34 || change >= last_change {
            return Ok(next);
        }
        (value, last_change) = (next, change);
    }
}
