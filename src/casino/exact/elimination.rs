//! Solves a chain without a limit on attempts, by banded Gaussian elimination (state reduction).
//!
//! Each figure solves the first-step equation `x(i) = b(i) + sum over steps d of p(d) x(i + d)`. Levels
//! are eliminated from the top down, and then the figures are substituted back from the bottom up.
//!
//! A level's first-passage row says what happens until the reserve falls below some floor: the
//! chance of landing on each of the few levels just under it, the chances of reaching the goal or
//! leaving first, and the means gathered on the way. A new level's row follows from the rows of the
//! levels that its wins jump to, once their floors are lowered to it. Rows are lowered only when
//! needed and keep their new floor, as in path compression, so the work for a level does not grow
//! with the size of the wins.
//!
//! The chance of coming back to a level is never subtracted from 1: the chances of getting away
//! are added up instead (Grassmann, Taksar and Heyman). So the tiniest results keep their digits.

use super::chain::{ReserveChain, table_size};
use super::wide::Real;
use super::work_estimates::Pace;
use crate::budget::Budget;
use crate::casino::policy::Action;
use crate::error::Result;

pub const GOAL: usize = 0;
pub const STOPPED: usize = 1;
pub const ATTEMPTS: usize = 2;
pub const RESERVE: usize = 3;
/// The chance that a penalty takes more than there is. It is a part of ruin.
pub const WIPED: usize = 4;
/// In a finished row, the chance of ruin. Before that, the chances of landing start here: on the
/// level just under the floor, on the next one down, and so on.
pub const RUIN: usize = 5;
pub const LANDINGS: usize = RUIN;

pub struct Rows<T> {
    width: usize,
    cells: Vec<T>,
    floors: Vec<u32>,
}

#[inline]
pub fn add_scaled<T: Real>(sums: &mut [T], row: &[T], scale: T) {
    for (sum, &entry) in sums.iter_mut().zip(row) {
        *sum = *sum + entry * scale;
    }
}

impl<T: Real> Rows<T> {
    #[inline]
    pub fn at(&self, level: usize) -> &[T] {
        &self.cells[level * self.width..][..self.width]
    }

    /// What a `row` with this `floor` comes to, once the rows under that are finished.
    #[inline]
    pub fn finished(&self, row: &[T], floor: usize) -> [T; RUIN + 1] {
        let mut sums = std::array::from_fn(|column| row[column.min(WIPED)]);
        for (onto, &chance) in (0..floor).rev().zip(&row[LANDINGS..]) {
            if chance > T::ZERO {
                add_scaled(&mut sums, self.at(onto), chance);
            }
        }
        sums
    }

    #[inline]
    fn set(&mut self, level: usize, floor: usize, row: &[T]) {
        self.cells[level * self.width..][..self.width].copy_from_slice(row);
        self.floors[level] = floor as u32;
    }

    /// Lowers the floor of a level's row, and first those of the rows that it lands on.
    fn lower(
        &mut self,
        level: usize,
        floor: usize,
        scratch: &mut Scratch<T>,
        budget: &Budget,
    ) -> Result<()> {
        let Scratch { waiting, row } = scratch;
        waiting.push(level);
        while let Some(&level) = waiting.last() {
            let old_floor = self.floors[level] as usize;
            if old_floor == floor {
                waiting.pop();
                continue;
            }
            let (gathered, landings) = self.at(level).split_at(LANDINGS);
            let (passed, kept) = landings.split_at(landings.len().min(old_floor - floor));
            let passed = (floor..old_floor)
                .rev()
                .zip(passed)
                .filter(|(_, chance)| **chance > T::ZERO);
            let before = waiting.len();
            let stale = passed
                .clone()
                .filter(|&(onto, _)| self.floors[onto] as usize > floor);
            waiting.extend(stale.map(|(onto, _)| onto));
            if waiting.len() > before {
                continue;
            }
            row.fill(T::ZERO);
            row[..LANDINGS].copy_from_slice(gathered);
            row[LANDINGS..][..kept.len()].copy_from_slice(kept);
            let mut rows_added = 2;
            for (onto, &chance) in passed {
                add_scaled(row, self.at(onto), chance);
                rows_added += 1;
            }
            self.set(level, floor, row);
            waiting.pop();
            budget.spend(rows_added * row_cost::<T>(self.width))?;
        }
        Ok(())
    }
}

struct Scratch<T> {
    waiting: Vec<usize>,
    row: Vec<T>,
}

/// Steps to add one row to another.
fn row_cost<T>(width: usize) -> u64 {
    3 + (width * size_of::<T>().pow(3) / 2048) as u64
}

/// The finished row of each level. The goal lies just above the last of `actions`.
pub fn solve<T: Real>(
    chain: &ReserveChain,
    residue: u64,
    actions: &[Action],
    budget: &Budget,
) -> Result<Rows<T>> {
    solve_noting(chain, residue, actions, None, |_, _| (), budget)
}

/// Like [`solve`]. From the top down, `note` is told each level's row with its floor at that level,
/// and the chance that an attempt there leads away for good, which is 0 where nobody plays.
///
/// Without a goal, `beyond` holds a row for each level: what comes of its wins that land above the
/// last of `actions`, with the floor there.
pub fn solve_noting<T: Real>(
    chain: &ReserveChain,
    residue: u64,
    actions: &[Action],
    beyond: Option<&[T]>,
    mut note: impl FnMut(&[T], T),
    budget: &Budget,
) -> Result<Rows<T>> {
    let levels = actions.len();
    let width = LANDINGS + chain.fall as usize;
    // The limit leaves out the column for penalties.
    let cells = table_size(levels as u64, width as u64 - 1)? + levels;
    let reserve = |level: usize| T::from(residue as f64 + level as f64 * chain.unit as f64);
    budget.afford(least_work::<T>(chain, actions, levels, width))?;

    let mut rows = Rows {
        width,
        cells: vec![T::ZERO; cells + width],
        floors: vec![0; levels + 1],
    };
    let mut row = vec![T::ZERO; width];
    let mut scratch = Scratch {
        waiting: Vec::new(),
        row: row.clone(),
    };
    let mut pace = Pace::new(budget);
    // The lowest level of the run of equal actions that is under way.
    let mut run_start = levels;
    for level in (0..levels).rev() {
        if level < run_start {
            let differs = |&other: &Action| other != actions[level];
            run_start = actions[..level]
                .iter()
                .rposition(differs)
                .map_or(0, |at| at + 1);
            pace = Pace::new(budget);
        } else if level.is_multiple_of(Pace::WINDOW) {
            // A lower level has all the wins under the goal that this one has.
            pace.afford(level - run_start, budget)?;
        }
        row.fill(T::ZERO);
        if let Action::Play(mix) = actions[level] {
            let steps = &chain.steps[mix as usize];
            row[ATTEMPTS] = T::from(1.0);
            // Adds a row from above, whose first landing is this level again.
            let mut come_down = |rows: &mut Rows<T>, row: &mut [T], from: usize, chance: T| {
                rows.lower(from, level + 1, &mut scratch, budget).map(|()| {
                    add_scaled(&mut row[..LANDINGS], rows.at(from), chance);
                    add_scaled(&mut row[LANDINGS..], &rows.at(from)[LANDINGS + 1..], chance);
                })
            };
            if let Some(beyond) = beyond {
                rows.set(levels, levels, &beyond[level * width..][..width]);
                come_down(&mut rows, &mut row, levels, T::from(1.0))?;
            }
            for &(change, chance) in steps {
                let chance = T::from(chance);
                let Some(next) = level.checked_add_signed(change as isize) else {
                    row[WIPED] = row[WIPED] + chance;
                    continue;
                };
                if next >= levels && beyond.is_some() {
                    break;
                } else if next >= levels {
                    row[GOAL] = row[GOAL] + chance;
                    row[RESERVE] = row[RESERVE] + chance * reserve(next);
                } else if next < level {
                    let landing = &mut row[LANDINGS + level - 1 - next];
                    *landing = *landing + chance;
                } else if next > level {
                    come_down(&mut rows, &mut row, next, chance)?;
                }
            }
            budget.spend(3 * steps.len() as u64 + 4 * row_cost::<T>(width))?;
        }
        let away = row[LANDINGS..]
            .iter()
            .fold(row[GOAL] + row[STOPPED] + row[WIPED], |sum, &chance| {
                sum + chance
            });
        if away > T::ZERO {
            row.iter_mut().for_each(|entry| *entry = *entry / away);
        } else {
            // She is ruined or leaves; or she would go round in a circle for ever.
            row.fill(T::ZERO);
            let is_ruin = actions[level] == Action::Ruin;
            row[if is_ruin { RUIN } else { STOPPED }] = T::from(1.0);
            row[RESERVE] = reserve(level);
        }
        note(&row, away);
        rows.set(level, level, &row);
    }

    // Upward: a row lands only on lower levels, whose rows are finished.
    for level in (0..levels).filter(|&level| actions[level] != Action::Ruin) {
        let finished = rows.finished(rows.at(level), rows.floors[level] as usize);
        rows.cells[level * width..][..=RUIN].copy_from_slice(&finished);
        budget.spend(3 * width as u64)?;
    }
    Ok(rows)
}

/// Without a goal: the actions under the level from which every machine is affordable, and no
/// penalty takes more than there is.
pub fn boundary_actions(chain: &ReserveChain, residue: u64) -> Result<Vec<Action>> {
    let levels = chain.level(chain.dearest(), residue).max(chain.fall);
    table_size(levels, 2 * (LANDINGS as u64 + chain.fall))?;
    chain.actions(residue, levels)
}

/// The steps for the wins that land `beyond` the levels of a visit without a goal, if every
/// landing can happen. Each such win comes down on every level above its start,
/// whose row is lowered, at the cost of three, and added.
pub fn work_beyond(chain: &ReserveChain, actions: &[Action]) -> f64 {
    let rows = (0..).zip(actions.iter().rev()).map(|(above, action)| {
        let Action::Play(mix) = action else { return 0 };
        let rise = chain.steps[*mix as usize].last().map_or(0, |step| step.0);
        if rise > above {
            4 * above.min(chain.fall as i64)
        } else {
            0
        }
    });
    let cost = row_cost::<f64>(LANDINGS + chain.fall as usize);
    rows.sum::<i64>() as f64 * cost as f64
}

/// A low estimate of the steps: every win that stays under the goal lowers at least one row.
fn least_work<T>(chain: &ReserveChain, actions: &[Action], levels: usize, width: usize) -> f64 {
    let stride = actions.len() / 64 + 1;
    let wins = actions
        .iter()
        .enumerate()
        .step_by(stride)
        .map(|(level, action)| {
            let Action::Play(mix) = action else { return 0 };
            let steps = &chain.steps[*mix as usize];
            let up_to =
                |height: usize| steps.partition_point(|&(change, _)| change < height as i64);
            up_to(levels - level) - up_to(1)
        });
    wins.sum::<usize>() as f64 * stride as f64 * 3.0 * row_cost::<T>(width) as f64
}
