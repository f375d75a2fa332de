//! The chance of each reserve at the end of a visit. Nothing is subtracted, so all keep their digits.

use std::collections::BTreeMap;

use super::chain::{ReserveChain, Steps, table_size};
use super::elimination::{self, GOAL, LANDINGS, WIPED, add_scaled};
use super::forecast::{CERTAIN, NOTHING, RUIN_HAS_BEGUN};
use super::foresight::{Decay, attempts_to_climb};
use super::ladder::Ladder;
use super::no_goal::Foot;
use crate::budget::Budget;
use crate::casino::policy::Move;
use crate::casino::visit::within_limit;
use crate::error::{Error, Result};
use crate::text::grouped;

/// The most different reserves at the end, or after any one attempt.
const MAX_RESERVES: usize = 3_000_000;

/// The chances so far, by reserve.
struct Totals<'a> {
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

impl Totals<'_> {
    fn reserve(&self, level: u64) -> Result<u64> {
        let residue = self.chain.terms.tokens % self.chain.unit;
        within_limit(
            level
                .saturating_mul(self.chain.unit)
                .saturating_add(residue),
        )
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
    let mut totals = Totals {
        chain,
        chances: BTreeMap::new(),
    };
    let starts_play = matches!(chain.policy.at(chain.terms.tokens), Some(Move::Play(_)));
    match (chain.terms.max_attempts, chain.terms.goal) {
        _ if !starts_play => return Ok(vec![(chain.terms.tokens, 1.0)]),
        (Some(attempts), _) => follow(&mut totals, attempts, budget)?,
        (None, Some(goal)) => with_goal(&mut totals, goal, budget)?,
        (None, None) => without_goal(&mut totals, budget)?,
    }
    let chances = totals
        .chances
        .into_iter()
        .map(|(reserve, sum)| (reserve, (sum / CERTAIN).min(1.0)));
    Ok(chances
        .filter(|entry| entry.1 >= f64::MIN_POSITIVE)
        .collect())
}

/// Follows so many `attempts`. It keeps only the levels that occur, so a prize's size costs nothing.
fn follow(totals: &mut Totals, attempts: u64, budget: &Budget) -> Result<()> {
    let chain = totals.chain;
    let mut now = vec![(chain.terms.tokens / chain.unit, CERTAIN)];
    let mut decay = Decay::default();
    for done in 0..attempts {
        if Decay::is_due(done) {
            let ruins = totals.chances.range(..chain.policy.cheapest);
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
            let Some(Move::Play(mix)) = chain.policy.at(totals.reserve(level)?) else {
                totals.add(Some(level), mass, budget)?;
                continue;
            };
            let steps = &chain.steps[mix as usize];
            let short = steps.partition_point(|step| level.checked_add_signed(step.0).is_none());
            for (_, chance) in &steps[..short] {
                totals.add(None, mass * chance, budget)?;
            }
            playing.extend((short < steps.len()).then(|| (level, mass, &steps[short..])));
        }
        now = arrivals(&playing, budget)?;
        if now.is_empty() {
            break;
        }
    }
    now.into_iter()
        .try_for_each(|(level, mass)| totals.add(Some(level), mass, budget))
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
struct Falls {
    width: usize,
    /// Deepest first.
    landings: Vec<f64>,
    away: Vec<f64>,
}

impl Falls {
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
/// `moves` on her way. On each level that she must pass, the largest win comes down again.
fn settling_work(chain: &ReserveChain, moves: &[Move]) -> f64 {
    let rise = |steps: &Steps| steps.last().map_or(0, |step| step.0.max(0) as usize);
    let largest = chain.steps.iter().map(rise).max().unwrap_or(0);
    let passed = &moves[..moves.len().saturating_sub(largest)];
    let spans = passed.iter().map(|action| match action {
        Move::Play(mix) => rise(&chain.steps[*mix as usize]) as f64,
        _ => 0.0,
    });
    spans.sum::<f64>() * (3 + chain.fall / 3) as f64
}

/// Finds the mean number of attempts made on each level, from the lowest up. The reserve comes to a
/// level afresh on its way down from the start, or from a win on a lower level.
fn with_goal(totals: &mut Totals, goal: u64, budget: &Budget) -> Result<()> {
    let chain = totals.chain;
    let (start, residue) = (
        chain.terms.tokens / chain.unit,
        chain.terms.tokens % chain.unit,
    );
    let moves = chain.moves(residue, chain.level(goal, residue))?;
    table_size(moves.len() as u64, 2 * chain.fall + 9)?;
    let mut falls = Falls::new(chain);
    let note = |row: &[f64], away| falls.note(row, away);
    let rows = elimination::solve_noting(chain, residue, &moves, None, note, budget)?;
    if rows.at(start as usize)[GOAL] > 0.0 {
        budget.afford(settling_work(chain, &moves[start as usize..]))?;
    }
    drop(rows);

    let levels = moves.len();
    let (mut from_start, mut won) = (vec![0.0; levels], vec![0.0; levels]);
    from_start[start as usize] = CERTAIN;
    falls.settle(&mut from_start, 0, budget)?;
    let (mut end, mut scratch) = (0, Vec::new());
    for level in 0..levels {
        scratch.clear();
        scratch.extend(&won[level..end.max(level + 1)]);
        falls.settle(&mut scratch, level, budget)?;
        let times = (from_start[level] + scratch[0]) / falls.away[levels - 1 - level];
        let Move::Play(mix) = moves[level] else {
            totals.add(Some(level as u64), times, budget)?;
            continue;
        };
        for &(change, chance) in chain.steps[mix as usize].iter().filter(|_| times > 0.0) {
            match (level as u64).checked_add_signed(change) {
                Some(next) if next <= level as u64 => {}
                Some(next) if next < levels as u64 => {
                    won[next as usize] += times * chance;
                    end = end.max(next as usize + 1);
                }
                next => totals.add(next, times * chance, budget)?,
            }
        }
        budget.spend(2 * chain.steps[mix as usize].len() as u64)?;
    }
    Ok(())
}

/// Only ruin ends the visit, and that is always on the lowest level so far.
fn without_goal(totals: &mut Totals, budget: &Budget) -> Result<()> {
    let chain = totals.chain;
    let (mut ladder, mut falls) = (Ladder::of(chain, budget)?, Falls::new(chain));
    let residue = chain.terms.tokens % chain.unit;
    let foot = Foot::solve(
        chain,
        &mut ladder,
        residue,
        |row, away| falls.note(row, away),
        budget,
    )?;
    let (entry, floor) = foot.entry(&mut ladder, budget)?;
    let mut mass = vec![0.0; floor];
    for (level, chance) in mass.iter_mut().rev().zip(&entry[LANDINGS..]) {
        *level = chance * CERTAIN;
    }
    falls.settle(&mut mass, 0, budget)?;
    for (level, chance) in mass.into_iter().enumerate() {
        if foot.moves[level] == Move::Ruin {
            totals.add(Some(level as u64), chance, budget)?;
        }
    }
    totals.add(
        None,
        foot.start(&mut ladder, budget)?[WIPED] * CERTAIN,
        budget,
    )
}
