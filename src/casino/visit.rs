//! The rules of one visit.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result, require};
use crate::machine::{Amount, MAX_TOKENS};
use crate::random::Stream;
use crate::text::grouped;

/// The most attempts in a visit that is played call by call.
pub const MAX_ATTEMPTS: u64 = 10_000_000;
/// A visit has stalled if this many attempts in a row touch only a few reserves.
const STALL_ATTEMPTS: u64 = 20_000;
const FEW_RESERVES: usize = 40;

/// How a visit starts, and what ends it.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub tokens: u64,
    pub goal: Option<u64>,
    pub max_attempts: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
    /// Whether only ruin, or the player's leaving, can end the visit.
    pub fn is_open_ended(&self) -> bool {
        self.goal.is_none() && self.max_attempts.is_none()
    }

    /// Whether this reserve ends the visit, when the cheapest machine costs `cheapest`.
    #[inline]
    pub fn ending_at(&self, reserve: u64, cheapest: u64) -> Option<Ending> {
        if self.goal.is_some_and(|goal| reserve >= goal) {
            return Some(Ending::Goal);
        }
        (reserve < cheapest).then_some(Ending::Ruin)
    }

    /// Whether the visit is over, by its reserve or by its attempts.
    #[inline]
    pub fn ending(&self, reserve: u64, attempts: u64, cheapest: u64) -> Option<Ending> {
        let stopped = || (self.max_attempts == Some(attempts)).then_some(Ending::Stopped);
        self.ending_at(reserve, cheapest).or_else(stopped)
    }
}

/// A play of the machine at this place. The `stake` multiplies its cost and its payout.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bet {
    pub machine: usize,
    pub stake: u64,
}

impl Bet {
    pub fn on(machine: usize) -> Self {
        Self { machine, stake: 1 }
    }

    /// What the player pays, if a stake of 1 has this `cost`.
    #[inline]
    pub fn price(self, cost: u64) -> u128 {
        u128::from(cost) * u128::from(self.stake)
    }

    /// What she gets, if a stake of 1 has this `payout`.
    #[inline]
    pub fn prize(self, payout: Amount) -> i128 {
        i128::from(payout) * i128::from(self.stake)
    }

    /// The reserve after this bet, which she can afford. The cost is taken on wins too, and a penalty
    /// stops at 0.
    #[inline]
    pub fn settle(self, reserve: u64, cost: u64, payout: Amount) -> Result<u64> {
        let after = i128::from(reserve) - self.price(cost) as i128 + self.prize(payout);
        within_limit(after.clamp(0, u64::MAX.into()) as u64)
    }
}

/// The machines and the player of a visit that is played call by call. Machines are known by their
/// places.
pub trait PlayableCasino {
    type Error: From<Error>;

    fn machines(&self) -> usize;

    /// What a machine costs now. It may change its cost as it is played.
    fn cost(&mut self, machine: usize) -> Result<u64, Self::Error>;

    /// The bet that the player picks, which she can afford, or None if she leaves.
    fn choose(&mut self, reserve: u64) -> Result<Option<Bet>, Self::Error>;

    /// Plays a machine once, and gives its payout.
    fn play(&mut self, machine: usize) -> Result<Amount, Self::Error>;

    /// Fails if the visit, which seems to go nowhere, is known never to end.
    fn refuse_trap(&mut self) -> Result<(), Self::Error>;
}

/// What one step of a visit came to.
#[derive(Debug, Clone, Copy)]
pub enum Turn {
    /// The `payout` is for the whole stake.
    Played {
        bet: Bet,
        payout: Amount,
    },
    Ended(Ending),
}

/// A visit under way, which is played one attempt at a time.
#[derive(Debug, Clone)]
pub struct Visit {
    terms: Terms,
    pub reserve: u64,
    pub attempts: u64,
    /// All that the player has staked.
    pub tokens_used: u128,
    /// The machine that was last seen to be affordable. Mostly no other need be asked its cost.
    affordable: usize,
}

impl Visit {
    pub fn new(terms: Terms) -> Self {
        Self {
            terms,
            reserve: terms.tokens,
            attempts: 0,
            tokens_used: 0,
            affordable: 0,
        }
    }

    /// How the visit has ended, if the player has no choice left.
    pub fn ending<C: PlayableCasino>(
        &mut self,
        casino: &mut C,
    ) -> Result<Option<Ending>, C::Error> {
        let mut cost = u64::MAX;
        for machine in (self.affordable..casino.machines()).chain(0..self.affordable) {
            cost = casino.cost(machine)?;
            if cost <= self.reserve {
                self.affordable = machine;
                break;
            }
        }
        Ok(self.terms.ending(self.reserve, self.attempts, cost))
    }

    /// Makes the next attempt, unless the visit ends first.
    pub fn step<C: PlayableCasino>(&mut self, casino: &mut C) -> Result<Turn, C::Error> {
        if let Some(ending) = self.ending(casino)? {
            return Ok(Turn::Ended(ending));
        }
        let Some(bet) = casino.choose(self.reserve)? else {
            return Ok(Turn::Ended(Ending::Stopped));
        };
        require!(
            self.attempts < MAX_ATTEMPTS,
            "this visit passed {} attempts, the most that are played call by call; set a lower \
             max_attempts, or use simulate(), which has no such limit for pure machines",
            grouped(MAX_ATTEMPTS)
        );
        let (machine, cost) = (bet.machine, casino.cost(bet.machine)?);
        let price = bet.price(cost);
        require!(
            price <= self.reserve.into(),
            "a play costs {price}, and the player has only {}",
            self.reserve
        );
        let payout = casino.play(machine)?;
        self.reserve = bet.settle(self.reserve, cost, payout)?;
        let payout = bet.prize(payout).max((-Amount::MAX).into()) as Amount;
        self.attempts += 1;
        self.tokens_used += price;
        Ok(Turn::Played { bet, payout })
    }

    /// Plays on to the end, and tells `record` of each attempt's machine and payout.
    pub fn finish<C: PlayableCasino>(
        &mut self,
        casino: &mut C,
        mut record: impl FnMut(&Self, &C, usize, Amount) -> Result<(), C::Error>,
    ) -> Result<Ending, C::Error> {
        let mut stall = StallDetector::default();
        loop {
            match self.step(casino)? {
                Turn::Played { bet, payout } => record(self, casino, bet.machine, payout)?,
                Turn::Ended(ending) => return Ok(ending),
            }
            if self.terms.max_attempts.is_none() && stall.fires(self.attempts, self.reserve) {
                casino.refuse_trap()?;
            }
        }
    }
}

/// Notices, at most once, that a visit played call by call keeps to a few reserves. Compiling costs
/// far more than a usual visit, so only such a one is searched for a trap.
#[derive(Default)]
struct StallDetector {
    reserves: FxHashSet<u64>,
    has_fired: bool,
}

impl StallDetector {
    #[inline]
    fn fires(&mut self, attempts: u64, reserve: u64) -> bool {
        if self.has_fired || attempts <= STALL_ATTEMPTS {
            return false;
        }
        if self.reserves.len() <= FEW_RESERVES {
            self.reserves.insert(reserve);
        }
        self.has_fired = attempts.is_multiple_of(STALL_ATTEMPTS)
            && std::mem::take(&mut self.reserves).len() <= FEW_RESERVES;
        self.has_fired
    }
}

/// Refuses a visit if there is a reserve from which it never ends.
pub fn refuse_trap_at(reserve: Option<u64>) -> Result<()> {
    require!(
        reserve.is_none(),
        "this visit can never end: from a reserve of {} the player reaches neither the goal nor \
         ruin; set max_attempts",
        reserve.unwrap_or(0)
    );
    Ok(())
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

#[inline]
pub fn within_limit(reserve: u64) -> Result<u64> {
    #[cold]
    fn overflow() -> Error {
        let limit = grouped(MAX_TOKENS);
        Error::Overflow(format!("the player's reserve passed {limit} tokens"))
    }
    (reserve <= MAX_TOKENS)
        .then_some(reserve)
        .ok_or_else(overflow)
}
