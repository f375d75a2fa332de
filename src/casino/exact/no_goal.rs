//! Solves a visit that has no goal and no limit on attempts, and so has no top level.
//!
//! The few lowest levels are eliminated as usual. All those above them share a [`Ladder`].

use super::chain::{Ends, Odds, ReserveChain};
use super::elimination::{self, ATTEMPTS, LANDINGS, RESERVE, RUIN, Rows, STOPPED, add_scaled};
use super::forecast::{Horizon, MAX_LENGTH};
use super::ladder::{ESCAPED, Ladder};
use crate::budget::Budget;
use crate::casino::policy::Move;
use crate::error::Result;
use crate::machine::change;

/// A chance of `exp(-FAINT)`, about 1e-44, changes no figure.
const FAINT: f64 = 100.0;

/// The lightest penalty that is as good as sure to take everything, or else `u64::MAX`. It strikes
/// so often that the player's chance of ever having as much is faint, by Lundberg's inequality.
pub fn ceiling(machines: &[Odds], tokens: u64) -> u64 {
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

/// A visit's chain, with its lowest levels solved.
pub struct Foot<'a> {
    chain: &'a ReserveChain,
    pub moves: Vec<Move>,
    rows: Rows<f64>,
}

impl<'a> Foot<'a> {
    /// `note` is that of [`elimination::solve_noting`].
    pub fn solve(
        chain: &'a ReserveChain,
        ladder: &mut Ladder,
        residue: u64,
        note: impl FnMut(&[f64], f64),
        budget: &Budget,
    ) -> Result<Self> {
        let moves = chain.lowest_moves(residue)?;
        let (levels, width) = (moves.len() as u64, ladder.row.len());
        let mut beyond = Vec::with_capacity(moves.len() * width);
        let mut row = vec![0.0; width];
        for (level, &action) in moves.iter().enumerate() {
            if let Move::Play(mix) = action {
                let (steps, floor) = (&chain.steps[mix as usize], levels - level as u64);
                if level == 0 || moves[level - 1] != action {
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
        let rows = elimination::solve_noting(chain, residue, &moves, Some(&beyond), note, budget)?;
        Ok(Self { chain, moves, rows })
    }

    /// The start's row, and its floor, under which lie only these levels.
    pub fn entry(&self, ladder: &mut Ladder, budget: &Budget) -> Result<(Vec<f64>, usize)> {
        let above = self.chain.terms.tokens / self.chain.unit + 1;
        let floor = above.min(self.moves.len() as u64);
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
    let residue = chain.terms.tokens % chain.unit;
    let start =
        Foot::solve(chain, &mut ladder, residue, |_, _| (), budget)?.start(&mut ladder, budget)?;
    let total = start[RUIN] + endless(&start);
    // One win at the start can be repeated up to any height, however unlikely that is.
    let can_climb = matches!(
        chain.policy.at(chain.terms.tokens),
        Some(Move::Play(mix)) if chain.steps[mix as usize].iter().any(|step| step.0 > 0)
    );
    let is_endless = endless(&start) > 0.0 || (can_climb && chain.drift < 0.0);
    let is_long = is_endless || (can_climb && chain.drift == 0.0);
    let ends = Ends {
        ruin: start[RUIN] / total,
        endless: endless(&start) / total,
        attempts: if is_long {
            f64::INFINITY
        } else {
            start[ATTEMPTS]
        },
        reserve: if is_endless {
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
    let foot = Foot::solve(chain, ladder, residue, |_, _| (), budget)?;
    let rows = (0..foot.moves.len()).map(|level| foot.rows.at(level));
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
