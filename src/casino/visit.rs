//! The rules of one visit.

use crate::error::{Error, Result};
use crate::machine::MAX_TOKENS;
use crate::random::Stream;
use crate::text::grouped;

/// The most attempts in a visit that is played call by call.
pub const MAX_ATTEMPTS: u64 = 10_000_000;

/// How a visit starts, and what ends it.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub tokens: u64,
    pub goal: Option<u64>,
    pub max_attempts: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Goal,
    Ruin,
    Stopped,
}

impl Ending {
    pub const ALL: [Self; 3] = [Self::Goal, Self::Ruin, Self::Stopped];

    pub fn name(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::Ruin => "ruin",
            Self::Stopped => "stopped",
        }
    }
}

impl Terms {
    /// Whether the visit is over, when the cheapest machine costs `cheapest`.
    #[inline]
    pub fn ending(&self, reserve: u64, attempts: u64, cheapest: u64) -> Option<Ending> {
        if self.goal.is_some_and(|goal| reserve >= goal) {
            Some(Ending::Goal)
        } else if reserve < cheapest {
            Some(Ending::Ruin)
        } else if self.max_attempts == Some(attempts) {
            Some(Ending::Stopped)
        } else {
            None
        }
    }
}

/// The places of the machines that this reserve pays for.
pub fn affordable(costs: &[u64], reserve: u64) -> impl Iterator<Item = usize> {
    (0..costs.len()).filter(move |&machine| costs[machine] <= reserve)
}

/// Picks evenly among the affordable machines, of which there is at least one.
pub fn pick(costs: &[u64], reserve: u64, stream: &mut Stream) -> usize {
    let drawn = stream.below(affordable(costs, reserve).count() as u64);
    affordable(costs, reserve).nth(drawn as usize).unwrap_or(0)
}

/// The reserve after an attempt. The cost is taken on wins too.
#[inline]
pub fn settle(reserve: u64, cost: u64, payout: u64) -> Result<u64> {
    within_limit(reserve - cost + payout)
}

#[inline]
pub fn within_limit(reserve: u64) -> Result<u64> {
    if reserve > MAX_TOKENS {
        let limit = grouped(MAX_TOKENS);
        return Err(Error::Overflow(format!(
            "the player's reserve passed {limit} tokens"
        )));
    }
    Ok(reserve)
}
