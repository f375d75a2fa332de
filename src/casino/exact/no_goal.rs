//! Solves a visit that has no goal and no limit on attempts, and so has no top level.
//!
//! As in the matrix-analytic method, the chain is split in two. The few boundary levels, where some
//! machine is too dear or a penalty is cut short, are eliminated as usual. Above them it is a random
//! walk, whose chance of ruin solves the renewal equation `r(n) = sum over d of g(d) r(n - d)`, with
//! `g` the [`Ladder`] heights.

use super::chain::{Ends, FAINT, ReserveChain};
use super::elimination::{self, ATTEMPTS, LANDINGS, RESERVE, RUIN, Rows, STOPPED, add_scaled};
use super::ladder::{ESCAPED, Ladder};
use super::transient::Horizon;
use crate::budget::Budget;
use crate::casino::policy::Action;
use crate::error::Result;
use crate::states::step::MAX_LENGTH;

/// A visit's chain, with its boundary levels solved.
pub struct Boundary<'a> {
    chain: &'a ReserveChain,
    pub actions: Vec<Action>,
    rows: Rows<f64>,
}

impl<'a> Boundary<'a> {
    /// `note` is that of [`elimination::solve_noting`].
    pub fn solve(
        chain: &'a ReserveChain,
        ladder: &mut Ladder,
        residue: u64,
        note: impl FnMut(&[f64], f64),
        budget: &Budget,
    ) -> Result<Self> {
        let actions = elimination::boundary_actions(chain, residue)?;
        let (levels, width) = (actions.len() as u64, ladder.row.len());
        let mut beyond = Vec::with_capacity(actions.len() * width);
        let mut row = vec![0.0; width];
        for (level, &action) in actions.iter().enumerate() {
            if let Action::Play(mix) = action {
                let (steps, floor) = (&chain.steps[mix as usize], levels - level as u64);
                if level == 0 || actions[level - 1] != action {
                    row = ladder.wins(steps, floor, budget)?;
                } else {
                    // The same wins reach one level higher, and one more of them may get there.
                    let new = steps.binary_search_by_key(&(floor as i64), |step| step.0);
                    row[LANDINGS] += new.map_or(0.0, |place| steps[place].1);
                    ladder.lower(&mut row, 1, budget)?;
                }
            }
            beyond.extend(&row);
        }
        let rows =
            elimination::solve_noting(chain, residue, &actions, Some(&beyond), note, budget)?;
        Ok(Self {
            chain,
            actions,
            rows,
        })
    }

    /// The start's row, and its floor, under which lie only these levels.
    pub fn entry(&self, ladder: &mut Ladder, budget: &Budget) -> Result<(Vec<f64>, usize)> {
        let above = self.chain.start + 1;
        let floor = above.min(self.actions.len() as u64);
        let mut row = vec![0.0; ladder.row.len()];
        row[LANDINGS] = 1.0;
        ladder.lower(&mut row, above - floor, budget)?;
        Ok((row, floor as usize))
    }

    /// The start's finished row.
    pub fn start(&self, ladder: &mut Ladder, budget: &Budget) -> Result<[f64; RUIN + 1]> {
        let (row, floor) = self.entry(ladder, budget)?;
        Ok(self.rows.finished(&row, floor))
    }
}

/// The chance in a finished row that play goes on for ever. No strategy leaves, so a visit that
/// counts as stopped is one that goes round in a circle.
fn endless(row: &[f64]) -> f64 {
    row[ESCAPED] + row[STOPPED]
}

fn solve(chain: &ReserveChain, budget: &Budget) -> Result<(Ends, Ladder)> {
    let mut ladder = Ladder::of(chain, budget)?;
    let residue = chain.residue;
    let start = Boundary::solve(chain, &mut ladder, residue, |_, _| (), budget)?
        .start(&mut ladder, budget)?;
    let total = start[RUIN] + endless(&start);
    // One win at the start can be repeated up to any height, however unlikely that is.
    let can_climb = matches!(
        chain.policy.at(chain.terms.tokens),
        Some(Action::Play(mix)) if chain.steps[mix as usize].iter().any(|step| step.0 > 0)
    );
    let is_endless = endless(&start) > 0.0 || (can_climb && chain.drift < 0.0);
    let is_long = is_endless || (can_climb && chain.drift == 0.0);
    let ends = Ends {
        ruin: start[RUIN] / total,
        endless: endless(&start) / total,
        mean_attempts: if is_long {
            f64::INFINITY
        } else {
            start[ATTEMPTS]
        },
        mean_reserve: if is_endless {
            f64::INFINITY
        } else {
            start[RESERVE]
        },
        ..Ends::default()
    };
    Ok((ends, ladder))
}

pub fn ends(chain: &ReserveChain, budget: &Budget) -> Result<Ends> {
    Ok(solve(chain, budget)?.0)
}

/// How far visits must be followed for their lengths.
pub fn horizon(chain: &ReserveChain, budget: &Budget) -> Result<Option<Horizon>> {
    if chain.can_wipe() {
        return Ok(None);
    }
    let (ends, ladder) = solve(chain, budget)?;
    let start = chain.terms.tokens.max(chain.dearest()) / chain.unit + 1;
    let far = (FAINT / ladder.decay).min(MAX_LENGTH as f64 * chain.fall as f64);
    Ok(Some(Horizon {
        level: start.saturating_add(far as u64),
        ending: (ends.endless > 0.0).then_some(ends.ruin),
    }))
}

/// The chance of ruin from each of the first `levels` levels, or more.
pub fn ruin_by_level(
    chain: &ReserveChain,
    ladder: &mut Ladder,
    residue: u64,
    levels: usize,
    budget: &Budget,
) -> Result<Vec<f64>> {
    let boundary = Boundary::solve(chain, ladder, residue, |_, _| (), budget)?;
    let rows = (0..boundary.actions.len()).map(|level| boundary.rows.at(level));
    let mut chances: Vec<_> = rows.map(|row| [row[RUIN], endless(row)]).collect();
    while chances.len() < levels {
        let mut sum = [ladder.row[elimination::WIPED], ladder.row[ESCAPED]];
        for (below, &chance) in chances.iter().rev().zip(&ladder.row[LANDINGS..]) {
            add_scaled(&mut sum, below, chance);
        }
        chances.push(sum.map(|part| part / (sum[0] + sum[1])));
        budget.spend(10 + chain.fall)?;
    }
    Ok(chances.into_iter().map(|[ruin, _]| ruin).collect())
}
