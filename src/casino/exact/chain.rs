//! A visit as a Markov chain on the reserve, and the questions that it answers.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};
use rustc_hash::FxHashSet;

use super::elimination::{self, ATTEMPTS, GOAL, LANDINGS, RESERVE, RUIN, STOPPED};
use super::ladder::Ladder;
use super::{forecast, last_reserves, no_goal};
use crate::budget::Budget;
use crate::casino::policy::{Move, Plan, Policy};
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
    pub attempts: f64,
    pub reserve: f64,
}

/// Changes of the reserve, in units and in rising order, each with its chance.
pub(super) type Steps = Vec<(i64, f64)>;

/// The step of a penalty that takes any reserve which the player can have. Like every step that
/// ends under level 0, it is ruin with nothing left.
pub(super) const WIPE: i64 = i64::MIN;

/// A reserve that the player cannot pass and still play.
fn ceiling(machines: &[Odds], terms: Terms) -> u64 {
    if terms.is_open_ended() {
        return no_goal::ceiling(machines, terms.tokens);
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
    /// Every change of the reserve is a multiple of this. Level `i` is the reserve
    /// `residue + i * unit`, where the residue is that of the start.
    pub(super) unit: u64,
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
    pub fn new(machines: &[Odds], terms: Terms, plan: Option<&Plan>) -> Result<Self> {
        let costs: Vec<_> = machines.iter().map(|machine| machine.cost).collect();
        let policy = Policy::new(&costs, terms.goal, plan)?;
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
            !terms.is_open_ended() || plan.is_none(),
            "a strategy cannot be followed without a goal"
        );
        Ok(Self {
            terms,
            policy,
            unit,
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

    /// The move at each of the first `levels` levels.
    pub(super) fn moves(&self, residue: u64, levels: u64) -> Result<Vec<Move>> {
        table_size(levels, self.fall + 4)?;
        let mut moves = Vec::with_capacity(levels as usize);
        for band in &self.policy.bands {
            moves.resize(
                self.level(band.end, residue).min(levels) as usize,
                band.action,
            );
        }
        Ok(moves)
    }

    /// Without a goal: the moves under the level from which every machine is affordable, and no
    /// penalty takes more than there is.
    pub(super) fn lowest_moves(&self, residue: u64) -> Result<Vec<Move>> {
        let levels = self.level(self.dearest(), residue).max(self.fall);
        table_size(levels, 2 * (LANDINGS as u64 + self.fall))?;
        self.moves(residue, levels)
    }

    pub fn ends(&self, budget: &Budget) -> Result<Ends> {
        let Terms { tokens, goal, .. } = self.terms;
        let starts_play = matches!(self.policy.at(tokens), Some(Move::Play(_)));
        if self.terms.max_attempts.is_some() || !starts_play {
            return Ok(forecast::forward(self, 0.0, None, None, budget)?.0);
        }
        let residue = tokens % self.unit;
        let Some(goal) = goal else {
            return no_goal::ends(self, budget);
        };
        let moves = self.moves(residue, self.level(goal, residue))?;
        let values = elimination::solve::<f64>(self, residue, &moves, None, budget)?;
        let start = values.at((tokens / self.unit) as usize);
        // Rounding over a million levels may leave the total a hair away from 1.
        let total = start[RUIN] + start[GOAL] + start[STOPPED];
        Ok(Ends {
            ruin: start[RUIN] / total,
            success: start[GOAL] / total,
            stopped: start[STOPPED] / total,
            endless: 0.0,
            attempts: start[ATTEMPTS],
            reserve: start[RESERVE],
        })
    }

    /// The chance of each number of attempts, from 0 until less than `enough` is still to end.
    pub fn lengths(&self, enough: f64, mean: f64, budget: &Budget) -> Result<Vec<f64>> {
        let horizon = self
            .terms
            .is_open_ended()
            .then(|| no_goal::horizon(self, budget));
        let horizon = horizon.transpose()?.flatten();
        Ok(forecast::forward(self, enough, Some(mean), horizon, budget)?.1)
    }

    /// Each reserve with which a visit can end, in rising order, with its chance.
    pub fn final_reserves(&self, budget: &Budget) -> Result<Vec<(u64, f64)>> {
        last_reserves::of(self, budget)
    }

    /// The chance of ruin from each start, up to the goal or else up to the tokens.
    pub fn ruin_by_tokens(&self, budget: &Budget) -> Result<Vec<f64>> {
        let last = self.terms.goal.unwrap_or(self.terms.tokens);
        let starts = table_size(last.saturating_add(1), 1)?;
        budget.afford(20.0 * starts as f64)?;
        let mut ladder = None;
        if self.terms.is_open_ended() {
            if self.drift >= 0.0 && self.steps.iter().all(|steps| steps[0].0 < 0) {
                return Ok(vec![1.0; starts]);
            }
            ladder = Some(Ladder::of(self, budget)?);
        }
        let mut ruin = vec![0.0; starts];
        for residue in 0..self.unit.min(starts as u64) {
            let by_level = if let Some(attempts) = self.terms.max_attempts {
                forecast::backward(self, residue, attempts, budget)?
            } else if let Some(ladder) = &mut ladder {
                let levels = self.level(last + 1, residue) as usize;
                no_goal::ruin_by_level(self, ladder, residue, levels, budget)?
            } else {
                let moves = self.moves(residue, self.level(last, residue))?;
                let values = elimination::solve::<f64>(self, residue, &moves, None, budget)?;
                (0..moves.len())
                    .map(|level| values.at(level)[RUIN])
                    .collect()
            };
            let entries = ruin
                .iter_mut()
                .skip(residue as usize)
                .step_by(self.unit as usize);
            entries
                .zip(by_level)
                .for_each(|(entry, chance)| *entry = chance.min(1.0));
            budget.spend(200)?;
        }
        Ok(ruin)
    }

    /// A reserve that the player can reach, and from which no ending can be reached.
    pub fn trap(&self, budget: &Budget) -> Result<Option<u64>> {
        let can_lose = |steps: &Steps| steps[0].0 < 0;
        let can_win = |steps: &Steps| steps[steps.len() - 1].0 > 0;
        if self.steps.iter().all(can_lose) || self.steps.iter().all(can_win) {
            return Ok(None);
        }
        let mut seen = FxHashSet::from_iter([self.terms.tokens]);
        let mut waiting = vec![self.terms.tokens];
        let (mut arrivals, mut safe) = (Vec::new(), Vec::new());
        while let Some(reserve) = waiting.pop() {
            let Some(Move::Play(mix)) = self.policy.at(reserve) else {
                safe.push(reserve);
                continue;
            };
            let steps = &self.steps[mix as usize];
            if !can_lose(steps) && !can_win(steps) {
                return Ok(Some(reserve));
            }
            for &(change, _) in steps.iter().rev() {
                let next = reserve.saturating_add_signed(change.saturating_mul(self.unit as i64));
                arrivals.push((next, reserve));
                if seen.insert(next) {
                    waiting.push(next);
                }
            }
            budget.spend(200 * steps.len() as u64)?;
        }
        arrivals.sort_unstable();
        while let Some(reserve) = safe.pop() {
            if seen.remove(&reserve) {
                let first = arrivals.partition_point(|&(to, _)| to < reserve);
                let here = arrivals[first..]
                    .iter()
                    .take_while(|&&(to, _)| to == reserve);
                safe.extend(here.map(|&(_, from)| from));
            }
        }
        Ok(seen.into_iter().min())
    }
}
