//! The median length of a visit to machines that have very many payouts, as video slots do.
//!
//! An attempt convolves the distribution of the reserve with a machine's steps. Here the fast Fourier
//! transform does that, which costs the same however many steps there are. Its error is about 1e-16
//! of the whole, so it would spoil a small chance, but not the attempt at which a half is passed.

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

use super::chain::{ReserveChain, Steps, table_size};
use super::transient::bands;
use crate::budget::Budget;
use crate::casino::policy::Action;
use crate::error::Result;

/// With fewer steps, or a goal that is further off, it is as quick to take the steps one by one.
const FEWEST_STEPS: usize = 500;
const HIGHEST_GOAL: u64 = 1 << 20;

pub fn is_quicker(chain: &ReserveChain) -> bool {
    let Some(most) = chain.steps.iter().map(Vec::len).max() else {
        return false;
    };
    let is_near = |goal: u64| goal / chain.unit <= HIGHEST_GOAL;
    most >= FEWEST_STEPS
        && chain.terms.goal.is_none_or(is_near)
        && chain.terms.max_attempts.is_none()
        && !chain.can_wipe()
}

/// The fewest attempts after which less than `half` of the visits go on.
pub fn attempts(chain: &ReserveChain, half: f64, budget: &Budget) -> Result<u64> {
    let (start, residue) = (chain.start, chain.residue);
    // Without a goal, a player is safe for `last` attempts if she can afford to lose them all.
    // So only the levels below that are followed, and `last` doubles until it is enough.
    let mut last = (start / chain.fall).saturating_mul(2).max(64);
    loop {
        let (top, most) = match chain.terms.goal {
            Some(goal) => (chain.level(goal, residue), u64::MAX),
            None => {
                let affords_all = chain.level(chain.dearest(), residue);
                (
                    last.saturating_mul(chain.fall).saturating_add(affords_all),
                    last,
                )
            }
        };
        if let Some(median) = follow(chain, top, most, half, budget)? {
            return Ok(median);
        }
        last *= 2;
    }
}

/// Follows the levels below `top`, for at `most` so many attempts. A visit that leaves them upward
/// has reached the goal or, if there is none, goes on to the end.
fn follow(
    chain: &ReserveChain,
    top: u64,
    most: u64,
    half: f64,
    budget: &Budget,
) -> Result<Option<u64>> {
    let (start, residue) = (chain.start, chain.residue);
    // Place `i` of a convolution is level `i - fall`. Its length leaves no room to wrap round.
    let reach = table_size(top.saturating_add(chain.fall), 1)?;
    let (fall, length) = (chain.fall as usize, (2 * reach).next_power_of_two());
    table_size(length as u64, 2 * chain.steps.len() as u64 + 6)?;
    let work = (length * (chain.steps.len() + 1)) as u64 * u64::from(length.ilog2()) / 3;
    if chain.terms.goal.is_none() {
        budget.afford(work as f64 * most as f64 / 2.0)?;
    }
    let mut planner = RealFftPlanner::new();
    let (forward, inverse) = (
        planner.plan_fft_forward(length),
        planner.plan_fft_inverse(length),
    );
    let spectrum = |steps: &Steps| {
        let (mut terms, mut values) = (forward.make_input_vec(), forward.make_output_vec());
        for &(change, chance) in steps.iter().filter(|step| step.0 < top as i64) {
            terms[(change + fall as i64) as usize] = chance / length as f64;
        }
        forward.process(&mut terms, &mut values)?;
        Ok(values)
    };
    let spectra: Vec<_> = chain.steps.iter().map(spectrum).collect::<Result<_>>()?;

    let (mut mass, mut safe) = (vec![0.0; length], 0.0);
    if start < top {
        mass[fall + start as usize] = 1.0;
    }
    let (mut terms, mut values) = (forward.make_input_vec(), forward.make_output_vec());
    let mut sum = forward.make_output_vec();
    for attempts in 0..=most {
        budget.spend(work)?;
        sum.fill(Complex64::ZERO);
        let mut playing = 0.0;
        for (mix, spectrum) in (0..).zip(&spectra) {
            terms.fill(0.0);
            let own = bands(chain, residue, 0..top).filter(|it| it.1 == Action::Play(mix));
            for (levels, _) in own {
                let levels = levels.start as usize..levels.end as usize;
                terms[levels.clone()].copy_from_slice(&mass[fall..][levels]);
            }
            playing += terms[..reach].iter().sum::<f64>();
            forward.process(&mut terms, &mut values)?;
            for ((sum, value), step) in sum.iter_mut().zip(&values).zip(spectrum) {
                *sum += value * step;
            }
        }
        if playing + safe < half {
            return Ok(Some(attempts));
        }
        (sum[0].im, sum[length / 2].im) = (0.0, 0.0);
        inverse.process(&mut sum, &mut mass)?;
        if chain.terms.goal.is_none() {
            safe += playing - mass[..reach].iter().sum::<f64>();
        }
    }
    Ok(None)
}
