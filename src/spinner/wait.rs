//! The wait for the first run of r equal results, by a renewal recurrence over the spins.
//!
//! For a result of chance p, let b(t) be the chance that the wait lasts to spin t and that the spin
//! before gave another result. At spin t, that result's run
//!
//! ```text
//! ends the wait with the chance   b(t − r + 1) p^r
//! is under way with the chance    Σ b(t − k + 1) p^k, for k from 1 to r − 1
//! ```
//!
//! and those sums for the other results add up to b(t + 1).
//!
//! Chances are only multiplied and added, so a tiny one keeps its digits. After a while the wait is
//! geometric: it ends at each spin with the same chance, its hazard rate.

use super::Wheel;
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The most numbers in the tables of one wait.
const MAX_CELLS: u64 = 40_000_000;
/// A chance that counts as none.
const UNDERFLOW: f64 = 1e-315;

/// Results that are as likely as each other.
#[derive(Debug, Clone, Copy)]
pub struct ResultClass {
    pub results: f64,
    /// The chance of each, and 1 less that.
    pub chance: f64,
    pub miss: f64,
    /// 1 over the chance.
    pub inverse_chance: f64,
}

impl ResultClass {
    /// The logarithm of the chance of so many in a row.
    pub fn log_chance(&self, run: u64) -> f64 {
        let each = if self.miss < 0.5 {
            (-self.miss).ln_1p()
        } else {
            self.chance.ln()
        };
        run as f64 * each
    }
}

/// The results whose runs count, and the chance of all the others.
pub struct Watched {
    pub classes: Vec<ResultClass>,
    others: f64,
}

impl Watched {
    /// Watches the result `of`, or else all.
    pub fn new(wheel: &Wheel, of: Option<u64>) -> Self {
        let total = wheel.total();
        let class = |(weight, results): (u64, u64)| ResultClass {
            results: results as f64,
            chance: weight as f64 / total as f64,
            miss: (total - weight) as f64 / total as f64,
            inverse_chance: total as f64 / weight as f64,
        };
        let one = of.map(|result| class((wheel.weight(result), 1)));
        Self {
            classes: one.map_or_else(
                || wheel.classes().into_iter().map(class).collect(),
                |one| vec![one],
            ),
            others: one.map_or(0.0, |one| one.miss),
        }
    }
}

/// The chance that the wait goes on with one result under way: a sum over the spins at which its
/// run may have begun. That window slides, so it is kept in two parts, and nothing is taken out.
struct RunWindow {
    class: ResultClass,
    /// The chance of a whole run.
    whole: f64,
    /// For the latest spins, round and round, the chance that a run could begin there.
    openings: Vec<f64>,
    /// What is left of the last round from each place on, and its fading since.
    older: Vec<f64>,
    faded: f64,
    newer: f64,
    going: f64,
    /// The chance that a run can begin at the next spin.
    opening: f64,
}

impl RunWindow {
    /// Makes the spin at this `place` of the round, and gives the chance that it completes a run.
    #[inline]
    fn spin(&mut self, place: usize) -> f64 {
        let chance = self.class.chance;
        let Some(slot) = self.openings.get_mut(place) else {
            return self.opening * self.whole;
        };
        let completed = std::mem::replace(slot, self.opening) * self.whole;
        self.newer = (self.newer + self.opening) * chance;
        self.faded *= chance;
        self.going = self.newer + self.older[place + 1] * self.faded;
        if place + 1 == self.openings.len() {
            let mut power = 1.0;
            for place in (0..=place).rev() {
                power *= chance;
                self.older[place] = self.older[place + 1] + self.openings[place] * power;
            }
            (self.newer, self.faded) = (0.0, 1.0);
        }
        completed
    }
}

pub struct Wait {
    run: u64,
    windows: Vec<RunWindow>,
    others: f64,
    pub spins: u64,
    /// The chances that the run has not come yet, and that it has.
    pub waiting: f64,
    pub over: f64,
    /// The odds of ending at a spin, and the spin since which they have stayed the same.
    hazard: (f64, u64),
}

impl Wait {
    /// `run` is at least 1.
    pub fn new(watched: &Watched, run: u64, budget: &Budget) -> Result<Self> {
        let cells = run.saturating_mul(2 * watched.classes.len() as u64);
        if cells > MAX_CELLS {
            return Err(Error::TooCostly("its runs are too long to follow".into()));
        }
        budget.spend(cells + 100 * watched.classes.len() as u64)?;
        let window = |&class: &ResultClass| RunWindow {
            class,
            whole: class.log_chance(run).exp(),
            openings: vec![0.0; run as usize - 1],
            older: vec![0.0; run as usize],
            faded: 1.0,
            newer: 0.0,
            going: 0.0,
            opening: 1.0,
        };
        Ok(Self {
            run,
            windows: watched.classes.iter().map(window).collect(),
            others: watched.others,
            spins: 0,
            waiting: 1.0,
            over: 0.0,
            hazard: (0.0, 0),
        })
    }

    /// Spins once more, and gives the chance that this spin ends the wait.
    pub fn spin(&mut self, budget: &Budget) -> Result<f64> {
        let place = (self.spins % (self.run - 1).max(1)) as usize;
        // A run can begin after any other result: first those of the earlier classes, then the later.
        let (mut ended, mut earlier, mut later) = (0.0, self.waiting * self.others, 0.0);
        for window in &mut self.windows {
            ended += window.class.results * window.spin(place);
            window.opening = earlier + (window.class.results - 1.0) * window.going;
            earlier += window.class.results * window.going;
        }
        for window in self.windows.iter_mut().rev() {
            window.opening += later;
            later += window.class.results * window.going;
        }
        self.spins += 1;
        self.waiting = if earlier < UNDERFLOW { 0.0 } else { earlier };
        self.over += ended;
        let odds = ended / self.waiting;
        if odds == 0.0 || (odds - self.hazard.0).abs() > self.rounding() * self.hazard.0 {
            self.hazard = (odds, self.spins);
        }
        budget.spend(10 + 8 * self.windows.len() as u64)?;
        Ok(ended)
    }

    /// How far, in proportion, rounding may move the odds of ending at a spin.
    pub fn rounding(&self) -> f64 {
        1e-15 * (16.0 + 4.0 * (self.run as f64).sqrt())
    }

    /// Once it is known, the rate at which the logarithm of `waiting` falls with every further spin.
    pub fn rate(&self) -> Option<f64> {
        let (odds, since) = self.hazard;
        match self.waiting {
            0.0 => Some(f64::INFINITY),
            _ => (self.spins - since > 2 * self.run + 8).then(|| odds.ln_1p()),
        }
    }
}
