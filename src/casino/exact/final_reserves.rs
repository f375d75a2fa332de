//! The chance of each reserve at the end of a visit: its absorption probabilities.
//!
//! They are `v R`, where the mean visits `v` solve `v (I - Q) = s` by the first-passage rows of
//! [`elimination`], and `R` has the steps that end the visit. With a limit on attempts the distribution
//! is stepped forward instead. Nothing is subtracted, so all chances keep their digits.

use std::collections::BTreeMap;

use super::chain::{ReserveChain, Steps, table_size};
use super::elimination::{self, GOAL, LANDINGS, WIPED, add_scaled};
use super::ladder::Ladder;
use super::no_goal::Boundary;
use super::transient::{CERTAIN, NOTHING, RUIN_HAS_BEGUN};
use super::work_estimates::{Decay, attempts_to_climb};
use crate::budget::Budget;
use crate::casino::policy::Action;
use crate::casino::visit::within_limit;
use crate::error::{Error, Result};
use crate::text::grouped;

/// The most different reserves at the end, or after any one attempt.
const MAX_RESERVES: usize = 3_000_000;

/// The chances so far, by reserve.
struct FinalReserves<'a> {
    chain: &'a ReserveChain,
    chances: BTreeMap<u64, f64>,
}

fn check_count(reserves: usize) -> Result<()> {
    if reserves > MAX_RESERVES {
        let limit = grouped(MAX_RESERVES);
        return Err(Error::TooCostly(format!(
            "there are over {limit} different reserves"
        )));
    }
    Ok(())
}

impl FinalReserves<'_> {
    fn reserve(&self, level: u64) -> Result<u64> {
        let ReserveChain { unit, residue, .. } = *self.chain;
        within_limit(level.saturating_mul(unit).saturating_add(residue))
    }

    /// Visits end on this level, or else under level 0.
    fn add(&mut self, level: Option<u64>, chance: f64, budget: &Budget) -> Result<()> {
        if chance > 0.0 {
            let reserve = level.map_or(Ok(0), |level| self.reserve(level))?;
            *self.chances.entry(reserve).or_default() += chance;
        }
        check_count(self.chances.len())?;
        budget.spend(50)
    }
}

/// Each last reserve with its chance, in rising order.
pub fn of(chain: &ReserveChain, budget: &Budget) -> Result<Vec<(u64, f64)>> {
    let mut finals = FinalReserves {
        chain,
        chances: BTreeMap::new(),
    };
    let starts_play = matches!(chain.policy.at(chain.terms.tokens), Some(Action::Play(_)));
    match (chain.terms.max_attempts, chain.terms.goal) {
        _ if !starts_play => return Ok(vec![(chain.terms.tokens, 1.0)]),
        (Some(attempts), _) => with_limit(&mut finals, attempts, budget)?,
        (None, Some(goal)) => with_goal(&mut finals, goal, budget)?,
        (None, None) => without_goal(&mut finals, budget)?,
    }
    let chances = finals
        .chances
        .into_iter()
        .map(|(reserve, sum)| (reserve, (sum / CERTAIN).min(1.0)));
    Ok(chances
        .filter(|entry| entry.1 >= f64::MIN_POSITIVE)
        .collect())
}

/// Follows so many `attempts`. It keeps only the levels that occur, so a prize's size costs nothing.
fn with_limit(finals: &mut FinalReserves, attempts: u64, budget: &Budget) -> Result<()> {
    let chain = finals.chain;
    let mut now = vec![(chain.start, CERTAIN)];
    let mut decay = Decay::default();
    for done in 0..attempts {
        if Decay::is_due(done) {
            let ruins = finals.chances.range(..chain.policy.cheapest);
            let left = match ruins.map(|entry| entry.1).sum::<f64>() > RUIN_HAS_BEGUN {
                true => now.iter().map(|entry| entry.1).sum(),
                false => CERTAIN,
            };
            let top = chain.terms.goal.unwrap_or(u64::MAX) / chain.unit;
            let least = attempts_to_climb(chain, top.saturating_sub(now[0].0));
            decay.afford((done, attempts), (left, NOTHING), least, budget)?;
        }
        let mut playing = Vec::with_capacity(now.len());
        for (level, mass) in now {
            let Some(Action::Play(mix)) = chain.policy.at(finals.reserve(level)?) else {
                finals.add(Some(level), mass, budget)?;
                continue;
            };
            let steps = &chain.steps[mix as usize];
            let short = steps.partition_point(|step| level.checked_add_signed(step.0).is_none());
            for (_, chance) in &steps[..short] {
                finals.add(None, mass * chance, budget)?;
            }
            playing.extend((short < steps.len()).then(|| (level, mass, &steps[short..])));
        }
        now = arrivals(&playing, budget)?;
        if now.is_empty() {
            break;
        }
    }
    now.into_iter()
        .try_for_each(|(level, mass)| finals.add(Some(level), mass, budget))
}

/// A level, its chance, and its steps.
type Playing<'a> = (u64, f64, &'a [(i64, f64)]);

/// The chance of each level after one attempt, in rising order.
fn arrivals(playing: &[Playing], budget: &Budget) -> Result<Vec<(u64, f64)>> {
    let (mut count, mut low, mut high) = (0, u64::MAX, 0);
    for &(level, _, steps) in playing {
        count += steps.len() as u64;
        low = low.min(level.saturating_add_signed(steps[0].0));
        high = high.max(level.saturating_add_signed(steps[steps.len() - 1].0));
    }
    let span = high.saturating_sub(low) + 1;
    let is_dense = span < (40 * count).min(4 * MAX_RESERVES as u64);
    let mut table = vec![0.0; if is_dense { span as usize } else { 0 }];
    let mut scattered = BTreeMap::<u64, f64>::new();
    for &(level, mass, steps) in playing {
        let landings = steps
            .iter()
            .map(|&(by, chance)| (level.wrapping_add_signed(by), mass * chance));
        if is_dense {
            landings.for_each(|(next, part)| table[(next - low) as usize] += part);
        } else {
            landings.for_each(|(next, part)| *scattered.entry(next).or_default() += part);
            check_count(scattered.len())?;
        }
        budget.spend(15 + steps.len() as u64 * if is_dense { 1 } else { 60 })?;
    }
    budget.spend(200 + table.len() as u64)?;
    let listed = table
        .into_iter()
        .enumerate()
        .map(|(place, mass)| (low.wrapping_add(place as u64), mass));
    let after: Vec<_> = listed
        .chain(scattered)
        .filter(|entry| entry.1 > NOTHING)
        .collect();
    check_count(after.len())?;
    Ok(after)
}

/// For each level, where the reserve first lands below it, and the chance of not coming back to
/// the level first. They are noted from the top level down.
struct FirstPassages {
    width: usize,
    /// Deepest first.
    landings: Vec<f64>,
    away: Vec<f64>,
}

impl FirstPassages {
    fn new(chain: &ReserveChain) -> Self {
        Self {
            width: chain.fall as usize,
            landings: Vec::new(),
            away: Vec::new(),
        }
    }

    fn note(&mut self, row: &[f64], away: f64) {
        let scale = f64::from(away > 0.0);
        self.landings
            .extend(row[LANDINGS..].iter().rev().map(|chance| chance * scale));
        self.away.push(if away > 0.0 { away } else { 1.0 });
    }

    /// Lets `mass`, on the levels from `first` up, come down. Each level is left with the chance
    /// that it is ever the lowest so far.
    fn settle(&self, mass: &mut [f64], first: usize, budget: &Budget) -> Result<()> {
        for place in (1..mass.len()).rev() {
            let row = self.away.len() - 1 - (first + place);
            let reach = self.width.min(place);
            let landings = &self.landings[..(row + 1) * self.width];
            let (below, here) = mass[place - reach..].split_at_mut(reach);
            add_scaled(below, &landings[landings.len() - reach..], here[0]);
        }
        budget.spend(mass.len() as u64 * (3 + self.width as u64 / 3))
    }
}

/// A low estimate of the steps of [`with_goal`], for a player who can reach the goal and has these
/// `actions` on her way. On each level that she must pass, the largest win comes down again.
fn settling_work(chain: &ReserveChain, actions: &[Action]) -> f64 {
    let rise = |steps: &Steps| steps.last().map_or(0, |step| step.0.max(0) as usize);
    let largest = chain.steps.iter().map(rise).max().unwrap_or(0);
    let passed = &actions[..actions.len().saturating_sub(largest)];
    let spans = passed.iter().map(|action| match action {
        Action::Play(mix) => rise(&chain.steps[*mix as usize]) as f64,
        _ => 0.0,
    });
    spans.sum::<f64>() * (3 + chain.fall / 3) as f64
}

/// Finds the mean number of attempts made on each level, from the lowest up. The reserve comes to a
/// level afresh on its way down from the start, or from a win on a lower level.
fn with_goal(finals: &mut FinalReserves, goal: u64, budget: &Budget) -> Result<()> {
    let chain = finals.chain;
    let (start, residue) = (chain.start, chain.residue);
    let actions = chain.actions(residue, chain.level(goal, residue))?;
    table_size(actions.len() as u64, 2 * chain.fall + 9)?;
    let mut passages = FirstPassages::new(chain);
    let note = |row: &[f64], away| passages.note(row, away);
    let rows = elimination::solve_noting(chain, residue, &actions, None, note, budget)?;
    if rows.at(start as usize)[GOAL] > 0.0 {
        budget.afford(settling_work(chain, &actions[start as usize..]))?;
    }
    drop(rows);

    let levels = actions.len();
    let (mut from_start, mut won) = (vec![0.0; levels], vec![0.0; levels]);
    from_start[start as usize] = CERTAIN;
    passages.settle(&mut from_start, 0, budget)?;
    let (mut end, mut scratch) = (0, Vec::new());
    for level in 0..levels {
        scratch.clear();
        scratch.extend(&won[level..end.max(level + 1)]);
        passages.settle(&mut scratch, level, budget)?;
        let times = (from_start[level] + scratch[0]) / passages.away[levels - 1 - level];
        let Action::Play(mix) = actions[level] else {
            finals.add(Some(level as u64), times, budget)?;
            continue;
        };
        for &(change, chance) in chain.steps[mix as usize].iter().filter(|_| times > 0.0) {
            match (level as u64).checked_add_signed(change) {
                Some(next) if next <= level as u64 => {}
                Some(next) if next < levels as u64 => {
                    won[next as usize] += times * chance;
                    end = end.max(next as usize + 1);
                }
                next => finals.add(next, times * chance, budget)?,
            }
        }
        budget.spend(2 * chain.steps[mix as usize].len() as u64)?;
    }
    Ok(())
}

/// Only ruin ends the visit, and that is always on the lowest level so far.
fn without_goal(finals: &mut FinalReserves, budget: &Budget) -> Result<()> {
    let chain = finals.chain;
    let (mut ladder, mut passages) = (Ladder::of(chain, budget)?, FirstPassages::new(chain));
    let note = |row: &[f64], away| passages.note(row, away);
    let boundary = Boundary::solve(chain, &mut ladder, chain.residue, note, budget)?;
    let (entry, floor) = boundary.entry(&mut ladder, budget)?;
    let mut mass = vec![0.0; floor];
    for (level, chance) in mass.iter_mut().rev().zip(&entry[LANDINGS..]) {
        *level = chance * CERTAIN;
    }
    passages.settle(&mut mass, 0, budget)?;
    for (level, chance) in mass.into_iter().enumerate() {
        if boundary.actions[level] == Action::Ruin {
            finals.add(Some(level as u64), chance, budget)?;
        }
    }
    let wiped = boundary.start(&mut ladder, budget)?[WIPED];
    finals.add(None, wiped * CERTAIN, budget)
}
