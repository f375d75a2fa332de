//! The descending ladder heights of the reserve, where every machine is affordable and there is no goal.
//!
//! There the reserve is a random walk, so all levels share one first-passage row `g` of
//! [`elimination`](super::elimination): how far below its start the reserve first falls, or that it
//! never does. With `C` the companion matrix of `g`, which lowers a row's floor by one level,
//!
//! `g = losses + sum over steps d >= 0 of p(d) e C^(d+1)`,
//!
//! where `e` is the row that lands just under its floor. This is solved by fixed-point iteration. The
//! powers of `C` are found by squaring, so the work grows only with the number of digits in a prize.

use super::chain::{ReserveChain, Steps, WIPE, table_size};
use super::elimination::{
    ATTEMPTS, GOAL, LANDINGS, WIPED, add_scaled, boundary_actions, work_beyond,
};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// With no goal, its column holds the chance of rising for ever.
pub const ESCAPED: usize = GOAL;

pub struct Ladder {
    /// The row of any level, with its floor at that level.
    pub row: Vec<f64>,
    /// For each `k` so far, the last row of `C^(2^k)`. The other rows follow from it.
    powers: Vec<Vec<f64>>,
    /// The chance of ever falling `n` levels is at most `exp(-decay * n)`.
    pub decay: f64,
}

impl Ladder {
    pub fn of(chain: &ReserveChain, budget: &Budget) -> Result<Self> {
        let all = &chain.steps[chain.steps.len() - 1];
        let (wipe, steps) = match all[0] {
            (WIPE, chance) => (chance, &all[1..]),
            _ => (0.0, &all[..]),
        };
        let mut row = vec![0.0; table_size(LANDINGS as u64 + chain.fall, 64)? / 64];
        let mut decay = f64::INFINITY;
        // The chance that the reserve never comes down by steps.
        let mut never = 1.0;
        if steps.first().is_some_and(|step| step.0 < 0) {
            let is_sure = wipe == 0.0 && chain.drift >= 0.0;
            decay = if is_sure {
                0.0
            } else {
                lundberg_exponent(steps, wipe, -chain.drift, budget)?
            };
            // With each chance tilted so, the walk is sure to come down, by the same paths.
            let tilt = |&(by, chance): &(i64, f64)| (by, chance * (-decay * by as f64).exp());
            let tilted: Steps = steps.iter().map(tilt).filter(|step| step.1 > 0.0).collect();
            // The lowest levels are solved next, at a cost that even a rough row foretells.
            let actions = boundary_actions(chain, chain.residue)?;
            let dense_work = work_beyond(chain, &actions);
            row = ladder_heights(&tilted, row.len(), dense_work, budget)?;
            never = 0.0;
            for (depth, chance) in (1..).map(f64::from).zip(&mut row[LANDINGS..]) {
                never -= *chance * (-decay * depth).exp_m1();
                *chance *= (-decay * depth).exp();
            }
        }
        // The mean attempts follow from Wald's identity. Where it is infinite, it is left at 0.
        if wipe > 0.0 {
            (row[WIPED], row[ATTEMPTS]) = (never, never / wipe);
        } else if chain.drift > 0.0 {
            let falls = (1..).map(f64::from).zip(&row[LANDINGS..]);
            row[ATTEMPTS] = falls.map(|(depth, chance)| depth * chance).sum::<f64>() / chain.drift;
        } else {
            row[ESCAPED] = never;
        }
        Ok(Self {
            decay,
            ..Self::new(row)
        })
    }

    fn new(row: Vec<f64>) -> Self {
        Self {
            row,
            powers: Vec::new(),
            decay: 0.0,
        }
    }

    /// Drops the floor of a `row` by one level.
    #[inline]
    fn step(&self, row: &mut [f64]) {
        let passed = row[LANDINGS];
        row.copy_within(LANDINGS + 1.., LANDINGS);
        row[row.len() - 1] = 0.0;
        add_scaled(row, &self.row, passed);
    }

    /// A `row` times the power of `C` whose last row is `last_row`.
    fn times_power(&self, row: &[f64], last_row: &[f64], budget: &Budget) -> Result<Vec<f64>> {
        let (mut sum, mut landed) = (row.to_vec(), last_row.to_vec());
        sum[LANDINGS..].fill(0.0);
        for &chance in row[LANDINGS..].iter().rev() {
            add_scaled(&mut sum, &landed, chance);
            self.step(&mut landed);
        }
        budget.spend(100 + (row.len() * row.len()) as u64)?;
        Ok(sum)
    }

    /// Drops the floor of a `row` by so many `levels`.
    pub fn lower(&mut self, row: &mut Vec<f64>, levels: u64, budget: &Budget) -> Result<()> {
        let width = row.len();
        if levels < 32 * width as u64 {
            (0..levels).for_each(|_| self.step(row));
            return budget.spend(levels * (10 + width as u64 / 2));
        }
        for power in 0..=levels.ilog2() as usize {
            if power == self.powers.len() {
                let mut last_row = vec![0.0; width];
                if let Some(half) = self.powers.last() {
                    last_row = self.times_power(half, half, budget)?;
                } else {
                    last_row[width - 1] = 1.0;
                    self.step(&mut last_row);
                }
                // Else each squaring would double the rounding in the total.
                normalise(&mut last_row);
                self.powers.push(last_row);
            }
            if levels >> power & 1 == 1 {
                *row = self.times_power(row, &self.powers[power], budget)?;
            }
        }
        Ok(())
    }

    /// The sum of the rows of those `steps` that rise by `floor` or more, each times its chance,
    /// with their floors that far above the start.
    pub fn wins(&mut self, steps: &[(i64, f64)], floor: u64, budget: &Budget) -> Result<Vec<f64>> {
        let mut row = vec![0.0; self.row.len()];
        let mut wins = steps
            .iter()
            .rev()
            .take_while(|step| step.0 >= floor as i64)
            .peekable();
        while let Some(&(height, chance)) = wins.next() {
            row[LANDINGS] += chance;
            let next = wins.peek().map_or(floor as i64 - 1, |step| step.0);
            self.lower(&mut row, (height - next) as u64, budget)?;
        }
        Ok(row)
    }
}

/// Scales a row so that its chances add up to 1.
fn normalise(row: &mut [f64]) {
    let total = row[ESCAPED] + row[WIPED] + row[LANDINGS..].iter().sum::<f64>();
    row.iter_mut().for_each(|entry| *entry /= total);
}

/// The row of a walk that is sure to fall below its start.
///
/// After one attempt, whatever lies above the start comes down by falls of this same kind. That
/// gives better chances from a guess, and they are refined until they no longer change.
/// The budget must also afford `dense_work`, in proportion to the landings that can happen.
fn ladder_heights(
    steps: &Steps,
    width: usize,
    dense_work: f64,
    budget: &Budget,
) -> Result<Vec<f64>> {
    let mut losses = vec![0.0; width];
    for &(change, chance) in steps.iter().take_while(|step| step.0 < 0) {
        losses[LANDINGS + (-change - 1) as usize] = chance;
    }
    let mut guess = losses.clone();
    normalise(&mut guess);
    loop {
        let mut ladder = Ladder::new(guess);
        let above = ladder.wins(steps, 1, budget)?;
        // Its first landing is the start again.
        let mut better = losses.clone();
        add_scaled(&mut better[LANDINGS..], &above[LANDINGS + 1..], 1.0);
        normalise(&mut better);
        budget.spend(200 + 4 * width as u64)?;
        let possible = better.iter().filter(|&&chance| chance > 0.0).count();
        budget.afford(dense_work * possible as f64 / width as f64)?;
        let is_near = |(old, new): (&f64, &f64)| (old - new).abs() <= 1e-13 * new + 1e-300;
        if ladder.row.iter().zip(&better).all(is_near) {
            return Ok(better);
        }
        guess = better;
    }
}

/// `exp(-x) - 1 + x`, with all its digits for a small `x` too.
fn exp_remainder(x: f64) -> f64 {
    if x.abs() > 0.1 {
        return (-x).exp_m1() + x;
    }
    let horner = |rest: f64, k: i32| 1.0 - rest * x / f64::from(k);
    (3..14).rev().fold(1.0, horner) * x * x / 2.0
}

/// The rate above 0 at which the mean of `exp(-rate * change)` is 1, with a `wipe` counted as 0
/// (Lundberg's exponent). `gain` is the mean change, known to every digit.
fn lundberg_exponent(steps: &[(i64, f64)], wipe: f64, gain: f64, budget: &Budget) -> Result<f64> {
    budget.spend(2000 * steps.len() as u64)?;
    // That mean less 1, and the size of the terms that cancel in it. Of two ways to add it up, the
    // second keeps its digits where play is nearly fair, and the first where a prize is huge.
    let excess = |rate: f64| {
        let (mut plain, mut size, mut remainders) = (-wipe, wipe, 0.0);
        for &(change, chance) in steps {
            let term = chance * (-rate * change as f64).exp_m1();
            (plain, size) = (plain + term, size + term.abs());
            remainders += chance * exp_remainder(rate * change as f64);
        }
        match wipe == 0.0 && rate * gain < size {
            true => (remainders - rate * gain, rate * gain),
            false => (plain, size),
        }
    };
    // Floats above 0 are in the order of their bits.
    let (mut low, mut high) = (1e-150f64.to_bits(), 1e3f64.to_bits());
    while high - low > 1 {
        let middle = low.midpoint(high);
        if excess(f64::from_bits(middle)).0 > 0.0 {
            high = middle;
        } else {
            low = middle;
        }
    }
    let rate = f64::from_bits(high);
    let ((under, size), (over, _)) = (excess(rate * (1.0 - 1e-11)), excess(rate * (1.0 + 1e-11)));
    if under > 0.0 || over - under < size * f64::EPSILON {
        let reason = "play is so nearly fair that nine digits need more than a float holds";
        return Err(Error::TooCostly(reason.into()));
    }
    Ok(rate)
}
