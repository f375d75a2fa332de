//! Simulates visits to a casino of pure machines.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::policy::{Action, Policy};
use super::tunstall::{Checkpoint, Draws, Phrases, Sojourn};
use super::visit::{Bet, Ending, Terms};
use crate::budget::Budget;
use crate::error::Result;
use crate::machine::{Amount, PureMachine, change};
use crate::parallel::{Block, Simulation};
use crate::tally::Tally;

/// Visits in a block.
const BLOCK: usize = 1024;

/// The weight of each change of the reserve, when one of these machines is picked evenly and played.
/// None if a machine has no exact weights.
fn changes(machines: &[&dyn PureMachine]) -> Option<BTreeMap<i64, BigUint>> {
    let payouts = machines.iter().map(|machine| machine.weights());
    let payouts = payouts.collect::<Option<Vec<_>>>()?;
    let cycle = |payouts: &&[(Amount, BigUint)]| payouts.iter().map(|(_, weight)| weight).sum();
    let cycles: Vec<BigUint> = payouts.iter().map(cycle).collect();
    let common = cycles
        .iter()
        .fold(BigUint::one(), |so_far, cycle| so_far.lcm(cycle));
    let mut weights = BTreeMap::<_, BigUint>::new();
    for ((machine, payouts), cycle) in machines.iter().zip(payouts).zip(cycles) {
        let scale = &common / cycle;
        for (payout, weight) in payouts {
            let change = change(machine.cost(), *payout);
            *weights.entry(change).or_default() += weight * &scale;
        }
    }
    Some(weights)
}

pub struct Visits {
    machines: Vec<Arc<dyn PureMachine>>,
    terms: Terms,
    policy: Policy,
    /// For each mix of the policy, made when it is first played.
    phrases: Vec<OnceLock<Option<Phrases>>>,
}

impl Visits {
    pub fn new(machines: Vec<Arc<dyn PureMachine>>, terms: Terms, policy: Policy) -> Self {
        Self {
            phrases: policy.mixes.iter().map(|_| OnceLock::new()).collect(),
            machines,
            terms,
            policy,
        }
    }

    #[inline]
    fn phrases(&self, mix: usize, budget: &Budget) -> Result<Option<&Phrases>> {
        if self.phrases[mix].get().is_none() {
            budget.spend(1_000_000)?;
        }
        let made = self.phrases[mix].get_or_init(|| {
            let machines = self.policy.mixes[mix]
                .iter()
                .map(|&machine| &*self.machines[machine]);
            Some(Phrases::new(&changes(&machines.collect::<Vec<_>>())?))
        });
        Ok(made.as_ref())
    }

    /// The play that comes next, after so many `attempts`, if it can be drawn several attempts at a time.
    fn sojourn(&self, reserve: u64, attempts: u64, budget: &Budget) -> Result<Option<Sojourn<'_>>> {
        let band = self.policy.from(reserve)[0];
        let Action::Play(mix) = band.action else {
            return Ok(None);
        };
        let sojourn = |phrases| Sojourn {
            phrases,
            band,
            reserve,
            allowed: self.terms.max_attempts.unwrap_or(u64::MAX) - attempts,
        };
        Ok(self.phrases(mix as usize, budget)?.map(sojourn))
    }

    /// The reserve and the attempts after some more play, or None if the player leaves.
    fn go_on(&self, reserve: u64, attempts: u64, draws: &mut Draws) -> Result<Option<(u64, u64)>> {
        if let Some(sojourn) = self.sojourn(reserve, attempts, draws.budget)? {
            let (after, made) = sojourn.play(draws)?;
            return Ok(Some((after, attempts + made)));
        }
        let Some(Action::Play(mix)) = self.policy.at(reserve) else {
            return Ok(None);
        };
        let mix = &self.policy.mixes[mix as usize];
        let bet = Bet::on(mix[draws.stream.below(mix.len() as u64) as usize]);
        let machine = &self.machines[bet.machine];
        let payout = machine.draw(&mut draws.stream, draws.budget)?;
        draws.budget.spend(100)?;
        let after = bet.settle(reserve, machine.cost(), payout)?;
        Ok(Some((after, attempts + 1)))
    }

    /// Plays the rest of a visit, and counts it.
    #[inline(always)]
    fn finish(
        &self,
        (mut reserve, mut attempts): (u64, u64),
        draws: &mut Draws,
        tally: &mut Tally,
    ) -> Result<()> {
        let ending = loop {
            if let Some(ending) = self.terms.ending(reserve, attempts, self.policy.cheapest) {
                break ending;
            }
            match self.go_on(reserve, attempts, draws)? {
                Some(after) => (reserve, attempts) = after,
                None => break Ending::Stopped,
            }
        };
        count(tally, attempts, reserve, ending);
        Ok(())
    }
}

/// Counts one visit.
#[inline]
pub fn count(tally: &mut Tally, attempts: u64, reserve: u64, ending: Ending) {
    tally.lengths.add(attempts, 1);
    match ending {
        Ending::Goal => &mut tally.reserves_at_goal,
        Ending::Ruin => &mut tally.reserves_at_ruin,
        Ending::Stopped => &mut tally.reserves_at_stop,
    }
    .add(reserve, 1);
}

impl Simulation for Visits {
    fn block_size(&self) -> u64 {
        BLOCK as u64
    }

    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()> {
        let mut draws = Draws::new(block.stream(), budget);
        let Self { terms, policy, .. } = self;
        let first = match terms.ending(terms.tokens, 0, policy.cheapest) {
            None => self.sojourn(terms.tokens, 0, budget)?,
            Some(_) => None,
        };
        let Some(first) = first else {
            return (0..block.plays())
                .try_for_each(|_| self.finish((terms.tokens, 0), &mut draws, tally));
        };
        let checkpoints = &mut [Checkpoint::default(); BLOCK][..block.plays() as usize];
        first.begin(checkpoints, &mut draws)?;
        for &mut checkpoint in checkpoints {
            self.finish(first.resume(checkpoint, &mut draws)?, &mut draws, tally)?;
        }
        Ok(())
    }
}
