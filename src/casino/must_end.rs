//! The rule that a visit which is played must be sure to end.

use std::sync::Arc;

use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use super::exact::chain::{Odds, ReserveChain};
use super::policy::StrategyTable;
use super::visit::Terms;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::machine::{PureMachine, change};
use crate::random::Seed;

/// Steps allowed for finding out whether a visit can end.
pub const SEARCH_STEPS: u64 = 500_000_000;
/// Plays in which a machine is looked at for a loss.
const TRIAL_PLAYS: usize = 100;

/// With neither a goal nor `max_attempts` only ruin ends a visit, so every machine must return less
/// than its stake. `rtp` is that of the machine called `name`, or else why it is not known.
pub fn require_loss(name: &str, rtp: Result<BigRational, String>) -> Result<()> {
    let or_solve = rtp.as_ref().map_or(
        "",
        |_| ", or ask solve() for the chance of ever being ruined",
    );
    let reason = match rtp {
        Ok(rtp) if rtp < BigRational::one() => return Ok(()),
        Ok(rtp) => {
            let percent = 100.0 * rtp.to_f64().unwrap_or(f64::INFINITY);
            format!("{name} returns {percent:.1}% of the stake")
        }
        Err(reason) => reason,
    };
    Err(Error::Invalid(format!(
        "without a goal this visit may never end, as {reason}; set a goal or max_attempts{or_solve}"
    )))
}

/// Refuses a visit with a goal that may go on for ever. A search that passes the budget finds nothing.
pub fn refuse_trap(
    machines: &[Arc<dyn PureMachine>],
    terms: Terms,
    strategy: Option<&StrategyTable>,
    budget: &Budget,
) -> Result<()> {
    if terms.max_attempts.is_some() || terms.goal.is_none() {
        return Ok(());
    }
    let search = || {
        // If every machine can lose, ruin can be reached from anywhere. One loss proves that it can.
        let mut stream = Seed::FIXED.play();
        let mut all_lose = true;
        for machine in machines {
            let mut payouts = (0..TRIAL_PLAYS).map(|_| machine.draw(&mut stream, budget));
            all_lose &=
                payouts.any(|payout| payout.is_ok_and(|payout| change(machine.cost(), payout) < 0));
        }
        if all_lose {
            return Ok(());
        }
        let odds = machines.iter().map(|machine| Odds::of(&**machine, budget));
        ReserveChain::new(&odds.collect::<Result<Vec<_>>>()?, terms, strategy)?.refuse_trap(budget)
    };
    match search() {
        Err(Error::TooCostly(_) | Error::OutOfSteps) => Ok(()),
        result => result,
    }
}
