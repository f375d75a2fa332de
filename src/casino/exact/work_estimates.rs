//! Low estimates of the work that a loop has yet to do, so that a hopeless one is refused early.

use super::chain::{ReserveChain, Steps};
use crate::budget::Budget;
use crate::casino::policy::Action;
use crate::error::Result;

/// For a loop whose rounds do not get cheaper.
pub struct Pace {
    spent: u64,
    /// The steps of a round, in the last window.
    each: f64,
}

impl Pace {
    /// Rounds between two estimates.
    pub const WINDOW: usize = 32;

    pub fn new(budget: &Budget) -> Self {
        Self {
            spent: budget.spent(),
            each: 0.0,
        }
    }

    /// To be called after each window. The cheaper of the last two counts, as one round may do
    /// work for many.
    pub fn afford(&mut self, rounds_left: usize, budget: &Budget) -> Result<()> {
        let each = (budget.spent() - self.spent) as f64 / Self::WINDOW as f64;
        let least = each.min(self.each);
        (self.spent, self.each) = (budget.spent(), each);
        budget.afford(0.9 * least * rounds_left as f64)
    }
}

/// A low estimate of the attempts that a climb of so many `levels` takes, where all play is
/// favourable and nobody leaves. Visits then go on for that long. Elsewhere it is 0.
pub fn attempts_to_climb(chain: &ReserveChain, levels: u64) -> f64 {
    let gain = |steps: &Steps| steps.iter().map(|&(by, chance)| by as f64 * chance).sum();
    let gains: Vec<f64> = chain.steps.iter().map(gain).collect();
    let leaves = chain
        .policy
        .bands
        .iter()
        .any(|it| it.action == Action::Leave);
    if leaves || chain.can_wipe() || gains.iter().any(|&gain| gain <= 0.0) {
        return 0.0;
    }
    // Without a goal, the level that need not be passed comes down by `fall` at each attempt.
    levels as f64 / (gains.into_iter().fold(0.0, f64::max) + chain.fall as f64)
}

/// For a loop over attempts that ends early once some quantity has died away. When that has stopped
/// speeding up, it decays geometrically at the fastest.
#[derive(Default)]
pub struct Decay {
    spent: u64,
    /// The logarithm of the quantity at the last estimate, and its fall for each attempt until then.
    height: f64,
    rate: f64,
}

impl Decay {
    /// Estimates are made each time that the attempts have doubled.
    pub fn is_due(attempts: u64) -> bool {
        attempts >= 16 && attempts.is_power_of_two()
    }

    /// After so many `attempts` of the `most`, the quantity is `left`. The loop ends at `floor`,
    /// and is known to have `least` attempts to come unless `most` ends it.
    pub fn afford(
        &mut self,
        (attempts, most): (u64, u64),
        (left, floor): (f64, f64),
        least: f64,
        budget: &Budget,
    ) -> Result<()> {
        let (window, height) = (attempts as f64 / 2.0, left.ln() - floor.ln());
        let rate = (self.height - height) / window;
        let each = (budget.spent() - self.spent) as f64 / window;
        let is_steady = rate * window > 0.2 && rate < 1.1 * self.rate;
        (self.spent, self.height, self.rate) = (budget.spent(), height, rate);
        // Both are halved, as the decay may yet speed up and the last attempts are cheaper.
        let decaying = if is_steady { height / rate / 2.0 } else { 0.0 };
        budget.afford(decaying.max(least).min((most - attempts) as f64) * each / 2.0)
    }
}
