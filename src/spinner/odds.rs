//! The exact odds of the longest run, and of the wait for a run.
//!
//! The longest run L in n spins and the wait T(r) for a run of r are two views of one thing:
//! P(L < r) = P(T(r) > n). So both come from the recurrence in [`super::wait`].

use super::wait::{ResultClass, Wait, Watched};
use crate::budget::Budget;
use crate::error::{Error, Result, require};
use crate::text::grouped;

/// The longest run that can be waited for.
const MAX_RUN: u64 = 1_000_000;
/// The most entries in a table of chances.
const MAX_LENGTHS: u64 = 3_000_000;

fn check_count(lengths: f64) -> Result<()> {
    if lengths > MAX_LENGTHS as f64 {
        let limit = grouped(MAX_LENGTHS);
        return Err(Error::TooCostly(format!(
            "there are over {limit} different lengths"
        )));
    }
    Ok(())
}

/// The chances that the longest run is at most, and over, some length.
#[derive(Clone, Copy)]
struct Tails {
    within: f64,
    over: f64,
}

/// Each length of the longest run in `spins` spins with its chance, in rising order, and the mean
/// length. Chances too small for a float are left out.
///
/// A length's chance is the difference of two tails. Neither is found by taking the other from 1,
/// and the smaller pair is subtracted, so a tiny chance keeps its digits on either side of the peak.
pub fn longest_runs(
    watched: &Watched,
    spins: u64,
    budget: &Budget,
) -> Result<(Vec<(u64, f64)>, f64)> {
    let likeliest = watched.classes[watched.classes.len() - 1];
    if likeliest.miss == 0.0 {
        return Ok((vec![(spins, 1.0)], spins as f64));
    }
    // Lengths up to this have a chance that counts, and each is followed for at least as many spins.
    let followed = (-39.0 / likeliest.log_chance(1)).min(spins as f64);
    check_count((18.0 * followed).min(spins as f64))?;
    budget.afford(followed * followed * 4.0 * (watched.classes.len() + 1) as f64)?;

    let (mut chances, mut mean) = (Vec::new(), 0.0);
    let mut shorter = Tails {
        within: 0.0,
        over: 1.0,
    };
    for length in 0.. {
        let tails = tails(watched, spins, length + 1, budget)?;
        let chance = if tails.within <= 0.5 {
            tails.within - shorter.within
        } else {
            shorter.over - tails.over
        };
        if chance >= f64::MIN_POSITIVE {
            chances.push((length, chance));
        }
        mean += tails.over;
        if tails.over < f64::MIN_POSITIVE {
            break;
        }
        shorter = tails;
    }
    Ok((chances, mean))
}

/// The chances that so many `spins` hold no `run`, and that they do.
fn tails(watched: &Watched, spins: u64, run: u64, budget: &Budget) -> Result<Tails> {
    let mean_runs = |class: &ResultClass| {
        let starts = spins
            .checked_sub(run)
            .map_or(0.0, |later| 1.0 + later as f64 * class.miss);
        ((class.results * starts).ln() + class.log_chance(run)).exp()
    };
    let over: f64 = watched.classes.iter().map(mean_runs).sum();
    budget.spend(50 * watched.classes.len() as u64)?;
    if over < 1e-17 {
        // Two such runs are too rare to count, so their mean number is the chance of one.
        return Ok(Tails { within: 1.0, over });
    }
    let mut wait = Wait::new(watched, run, budget)?;
    while wait.spins < spins && wait.rate().is_none() {
        wait.spin(budget)?;
    }
    let rate = wait.rate().filter(|_| wait.spins < spins);
    let fall = rate.map_or(0.0, |rate| -rate * (spins - wait.spins) as f64);
    let total = wait.waiting + wait.over;
    Ok(Tails {
        within: wait.waiting * fall.exp() / total,
        over: (wait.over - wait.waiting * fall.exp_m1()) / total,
    })
}

/// The mean number of spins until the first `run`. For one result of chance p it is
/// 1/p + ... + 1/p^run, and the results' rates add up.
pub fn mean_wait(watched: &Watched, run: u64, budget: &Budget) -> Result<f64> {
    require!(
        (1..=MAX_RUN).contains(&run),
        "run must be at most {}, not {}",
        grouped(MAX_RUN),
        grouped(run)
    );
    let mut waits = Vec::new();
    for class in &watched.classes {
        require!(
            class.chance != 0.0,
            "that result has a weight of 0, so its run never comes"
        );
        waits.push((0..run).fold(0.0, |wait, _| (wait + 1.0) * class.inverse_chance));
        budget.spend(2 * run)?;
    }
    // In proportion to the shortest, whole numbers stay whole.
    let shortest = waits.iter().copied().fold(f64::INFINITY, f64::min);
    if shortest > 1e300 {
        let reason = format!(
            "a run of {} takes over 1e300 spins on average",
            grouped(run)
        );
        return Err(Error::Overflow(reason));
    }
    let rates = watched.classes.iter().zip(waits);
    Ok(shortest
        / rates
            .map(|(class, wait)| class.results * (shortest / wait))
            .sum::<f64>())
}

/// The fewest spins within which the `run` comes half the time.
pub fn median_wait(watched: &Watched, run: u64, budget: &Budget) -> Result<u64> {
    let mut wait = Wait::new(watched, run, budget)?;
    // The margin keeps rounding from spoiling an exact half.
    while wait.waiting > 0.5 + 1e-12 {
        if let Some(rate) = wait.rate() {
            let more = (2.0 * wait.waiting / (wait.waiting + wait.over)).ln() / rate;
            let doubt = 4.0 * wait.rounding() * more;
            if (more - doubt).ceil() != (more + doubt).ceil() {
                let about = more + wait.spins as f64;
                return Err(Error::TooCostly(format!(
                    "it is about {about:.8e}, and a float cannot tell its last digit"
                )));
            }
            return Ok(wait.spins + more.ceil() as u64);
        }
        wait.spin(budget)?;
    }
    Ok(wait.spins)
}

/// The chance that the first `run` ends at each spin from the first, until under 1e-9 is left.
pub fn wait_lengths(watched: &Watched, run: u64, budget: &Budget) -> Result<Vec<f64>> {
    let mut wait = Wait::new(watched, run, budget)?;
    let mut chances = Vec::new();
    while wait.waiting >= 1e-9 {
        chances.push(wait.spin(budget)?);
        let to_come = wait
            .rate()
            .map_or(0.0, |rate| (wait.waiting / 1e-9).ln() / rate);
        check_count(wait.spins as f64 + to_come.max(0.0))?;
        budget.spend(200)?;
    }
    Ok(chances)
}
