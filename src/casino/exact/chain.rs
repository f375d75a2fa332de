//! A visit to pure machines as a Markov chain on the reserve, whose matrix is banded.
//!
//! A level is a reserve that the player can have, counted from the lowest. An attempt moves her by
//! one of the steps of the machines that she plays there.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use crate::budget::Budget;
use crate::casino::policy::{Action, Policy, StrategyTable};
use crate::casino::visit::Terms;
use crate::error::{Error, Result, require};
use crate::machine::{Amount, MAX_TOKENS, PureMachine, change};
use crate::text::grouped;

/// The most numbers in one working table.
const MAX_CELLS: u64 = 60_000_000;

/// Refuses a table of `rows` by `width` that would take too much memory.
pub(super) fn table_size(rows: u64, width: u64) -> Result<usize> {
    let cells = u128::from(rows) * u128::from(width);
    if cells > MAX_CELLS.into() {
        return Err(Error::TooCostly(format!(
            "it needs a table of {} numbers, and the limit is {}",
            grouped(cells),
            grouped(MAX_CELLS)
        )));
    }
    Ok(cells as usize)
}

/// All that the chain knows of a machine.
#[derive(Debug, Clone)]
pub struct Odds {
    pub cost: u64,
    /// Each payout with its chance, in rising order.
    pub chances: Vec<(Amount, f64)>,
    /// 1 - rtp. Without a goal, all hangs on whether the machines together are exactly fair.
    pub edge: BigRational,
}

impl Odds {
    pub fn of(machine: &dyn PureMachine, budget: &Budget) -> Result<Self> {
        let edge = BigRational::one() - machine.rtp(budget)?;
        Ok(Self {
            cost: machine.cost(),
            chances: machine.chances(budget)?,
            edge,
        })
    }
}

/// How a visit ends: four chances and two means.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ends {
    pub ruin: f64,
    pub success: f64,
    pub stopped: f64,
    pub endless: f64,
    pub mean_attempts: f64,
    pub mean_reserve: f64,
}

/// Changes of the reserve, in units and in rising order, each with its chance.
pub(super) type Steps = Vec<(i64, f64)>;

/// The step of a penalty that takes any reserve which the player can have. Like every step that
/// ends under level 0, it is ruin with nothing left.
pub(super) const WIPE: i64 = i64::MIN;

/// A chance of `exp(-FAINT)`, about 1e-44, changes no figure.
pub(super) const FAINT: f64 = 100.0;

/// The lightest penalty that is as good as sure to take everything, or else `u64::MAX`. It strikes
/// so often that the player's chance of ever having as much is faint, by Lundberg's inequality.
fn lundberg_ceiling(machines: &[Odds], tokens: u64) -> u64 {
    let each = machines.iter().flat_map(|odds| {
        let step = |&(payout, chance)| (change(odds.cost, payout), chance, payout < 0);
        odds.chances.iter().map(step)
    });
    let mut steps: Vec<_> = each.collect();
    steps.sort_unstable_by_key(|step| step.0);
    let dearest = machines.iter().map(|odds| odds.cost).fold(tokens, u64::max);
    let entry = dearest as f64 + steps.last().map_or(0, |step| step.0.max(0)) as f64;
    let is_out_of_reach = |&penalty: &i64| {
        let rate = FAINT / (-penalty as f64 - entry);
        let growth =
            steps.iter().map(
                |&(by, chance, is_penalty)| match is_penalty && by <= penalty {
                    true => -chance,
                    false => chance * (rate * by as f64).exp_m1(),
                },
            );
        rate > 0.0 && growth.sum::<f64>() < 0.0
    };
    let penalties = steps.iter().filter(|step| step.2).map(|step| step.0);
    let lightest = penalties.take(100).filter(is_out_of_reach).last();
    lightest.map_or(u64::MAX, i64::unsigned_abs)
}

/// A reserve that the player cannot pass and still play.
fn ceiling(machines: &[Odds], terms: Terms) -> u64 {
    if terms.is_open_ended() {
        return lundberg_ceiling(machines, terms.tokens);
    }
    let rise = |odds: &Odds| Some(change(odds.cost, odds.chances.last()?.0));
    let rise = machines.iter().filter_map(rise).fold(0, i64::max) as u64;
    let won = rise.saturating_mul(terms.max_attempts.unwrap_or(u64::MAX));
    let most = terms.goal.unwrap_or(terms.tokens.saturating_add(won));
    most.min(MAX_TOKENS)
}

pub struct ReserveChain {
    pub(super) terms: Terms,
    pub(super) policy: Policy,
    /// Every change of the reserve is a multiple of this. Level `i` is the reserve `residue + i * unit`.
    pub(super) unit: u64,
    /// The level and the residue of the tokens that the player starts with.
    pub(super) start: u64,
    pub(super) residue: u64,
    /// For each mix of the policy.
    pub(super) steps: Vec<Steps>,
    /// A reserve that the player cannot pass and still play.
    pub(super) ceiling: u64,
    /// The largest fall in one attempt but for [`WIPE`], in units, and at least 1.
    pub(super) fall: u64,
    /// The mean loss of an attempt, in units, when every machine is affordable.
    pub(super) drift: f64,
}

impl ReserveChain {
    pub fn new(machines: &[Odds], terms: Terms, strategy: Option<&StrategyTable>) -> Result<Self> {
        require!(
            terms.tokens.max(terms.goal.unwrap_or(0)) <= MAX_TOKENS,
            "the casino's settings are damaged"
        );
        let costs: Vec<_> = machines.iter().map(|machine| machine.cost).collect();
        let policy = Policy::new(&costs, terms.goal, strategy)?;
        let ceiling = ceiling(machines, terms);
        // The change of the reserve in tokens, or None if it is sure to take them all.
        let moved = |cost: u64, payout: Amount| {
            Some(change(cost, payout)).filter(|by| payout >= 0 || by.unsigned_abs() < ceiling)
        };
        let mut unit = 0;
        for Odds { cost, chances, .. } in machines {
            let total: f64 = chances.iter().map(|&(_, chance)| chance).sum();
            let is_sound = |&(_, chance): &(Amount, f64)| chance >= 0.0;
            require!(
                (total - 1.0).abs() < 1e-6 && chances.iter().all(is_sound),
                "a machine's chances are damaged"
            );
            let changes = chances.iter().filter_map(|entry| moved(*cost, entry.0));
            unit = changes.fold(unit, |unit, by| by.unsigned_abs().gcd(&unit));
        }
        let unit = unit.max(1);
        let steps_of = |mix: &Vec<usize>| {
            let mut steps = BTreeMap::<i64, f64>::new();
            for Odds { cost, chances, .. } in mix.iter().map(|&machine| &machines[machine]) {
                // A tail that was cut off goes to the highest payout that is known.
                let total: f64 = chances.iter().map(|&(_, chance)| chance).sum();
                let tail = chances.last().filter(|_| total < 1.0 - 1e-12);
                let tail = tail.map(|&(payout, _)| (payout, 1.0 - total));
                for (payout, chance) in chances.iter().copied().chain(tail) {
                    let change = moved(*cost, payout).map_or(WIPE, |by| by / unit as i64);
                    *steps.entry(change).or_default() += chance / mix.len() as f64;
                }
            }
            steps.into_iter().collect()
        };
        let steps: Vec<Steps> = policy.mixes.iter().map(steps_of).collect();
        let changes = steps.iter().flatten().map(|step| step.0);
        let fall = -changes.filter(|&by| by != WIPE).fold(-1, i64::min) as u64;
        let losses = machines
            .iter()
            .map(|machine| &machine.edge * BigInt::from(machine.cost));
        let drift = losses.sum::<BigRational>().to_f64().unwrap_or(0.0);
        let drift = drift / machines.len() as f64 / unit as f64;
        require!(
            !terms.is_open_ended() || strategy.is_none(),
            "a strategy cannot be followed without a goal"
        );
        Ok(Self {
            terms,
            policy,
            unit,
            start: terms.tokens / unit,
            residue: terms.tokens % unit,
            steps,
            ceiling,
            fall,
            drift,
        })
    }

    /// Whether no reserve is safe from one attempt.
    pub(super) fn can_wipe(&self) -> bool {
        self.steps.iter().any(|steps| steps[0].0 == WIPE)
    }

    /// The least reserve that affords every machine, where there is no goal.
    pub(super) fn dearest(&self) -> u64 {
        self.policy.bands[self.policy.bands.len() - 1].start
    }

    /// The lowest level whose reserve is `reserve` or more.
    pub(super) fn level(&self, reserve: u64, residue: u64) -> u64 {
        reserve.saturating_sub(residue).div_ceil(self.unit)
    }

    /// The action at each of the first `levels` levels.
    pub(super) fn actions(&self, residue: u64, levels: u64) -> Result<Vec<Action>> {
        table_size(levels, self.fall + 4)?;
        let mut actions = Vec::with_capacity(levels as usize);
        for band in &self.policy.bands {
            actions.resize(
                self.level(band.end, residue).min(levels) as usize,
                band.action,
            );
        }
        Ok(actions)
    }
}
