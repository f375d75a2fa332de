//! Whatever depends on the number of attempts (transient analysis, by Chapman-Kolmogorov).
//!
//! The distribution of the reserve goes forward as `p_(n+1) = p_n P`, and the chance of ruin within
//! `n` attempts goes backward as `r_(n+1) = P r_n`. These are the loops of [`crate::states::step`] for
//! a banded `P`: a step shifts a whole run of levels at once, and no graph is stored. Only sums of
//! products of chances occur, so small results keep their digits.

use std::ops::Range;

use super::chain::{Ends, ReserveChain, table_size};
use super::elimination::add_scaled;
use super::work_estimates::{Decay, attempts_to_climb};
use crate::budget::Budget;
use crate::casino::policy::Action;
use crate::error::Result;
use crate::states::step::{MAX_LENGTH, too_long};

/// All chances are carried at this scale (2^200), so that those near 1e-300 stay ordinary floats.
pub const CERTAIN: f64 = f64::from_bits((1023 + 200) << 52);
/// A scaled chance too small to change any result.
pub const NOTHING: f64 = 1e-270;
/// Until this scaled chance of ruin, how fast visits end says nothing of how fast they will.
pub const RUIN_HAS_BEGUN: f64 = 1e-3 * CERTAIN;
/// Attempts between two estimates of the work to come.
const WINDOW: u64 = 256;

/// How far a visit with no goal and no limit on attempts is followed.
#[derive(Clone, Copy)]
pub struct Horizon {
    /// From this level up, she is not ruined within the attempts that are followed.
    pub level: u64,
    /// The chance that the visit ends, if it may not.
    pub ending: Option<f64>,
}

/// The chance of being on each level from `base` up, with the visit still going on.
#[derive(Default)]
struct Distribution {
    base: u64,
    mass: Vec<f64>,
}

/// Sums over the highest levels of a distribution. A larger win takes more of them to the top, so
/// one pass down the levels serves all of a machine's wins.
#[derive(Default)]
struct Tail {
    levels: usize,
    chance: f64,
    /// The sum of each chance times its height over the lowest of these levels.
    moment: f64,
}

impl Tail {
    /// Grows to cover `mass`, which ends with the levels that it covers already.
    fn cover(&mut self, mass: &[f64]) -> &Self {
        for chance in mass[..mass.len() - self.levels].iter().rev() {
            self.moment += self.chance;
            self.chance += chance;
        }
        self.levels = mass.len();
        self
    }
}

/// The parts of `levels` in each band of the policy, with the action there.
pub fn bands(
    chain: &ReserveChain,
    residue: u64,
    levels: Range<u64>,
) -> impl Iterator<Item = (Range<u64>, Action)> {
    let from = chain
        .policy
        .from(residue + levels.start * chain.unit)
        .iter();
    from.map_while(move |band| {
        let start = chain.level(band.start, residue).max(levels.start);
        let end = chain.level(band.end, residue).min(levels.end);
        (start < levels.end).then_some((start..end, band.action))
    })
}

/// What a step does to these `levels`: the lowest level that it ends on, and how many of them it
/// takes under level 0 instead.
fn shifted(levels: &Range<u64>, change: i64) -> (u64, usize) {
    let short = (change.min(0).unsigned_abs().min(levels.end)).saturating_sub(levels.start);
    (levels.start.saturating_add_signed(change), short as usize)
}

/// A sum in several lanes, which is quicker than one running total.
fn total(mass: &[f64]) -> f64 {
    let (rows, rest) = mass.as_chunks::<8>();
    let lanes = rows.iter().fold([0.0; 8], |sums, row| {
        std::array::from_fn(|i| sums[i] + row[i])
    });
    lanes.iter().chain(rest).sum()
}

/// A low estimate of the attempts until the visits still going on have thinned by the factor
/// `wanted`. They last `each` more on average, and thinned by `lately` in the last window.
fn attempts_to_come(each: f64, lately: f64, wanted: f64) -> f64 {
    // In a geometric tail they thin by a factor of e in their mean time.
    let is_geometric = (0.8..1.25).contains(&(lately.ln() / WINDOW as f64 * each));
    match is_geometric {
        true => 0.8 * each * wanted.ln(),
        false if wanted > 1e4 => each,
        false => 0.0,
    }
}

/// Without a goal: the level from which, after so many `attempts`, a player can afford every machine
/// to the end, and what she then loses on average. Such a visit need not be followed any further.
fn safe_level(chain: &ReserveChain, residue: u64, attempts: u64) -> Option<(u64, f64)> {
    let last = chain.terms.max_attempts?;
    let to_come = last.checked_sub(attempts)?;
    let affords_all = chain.level(chain.policy.bands.last()?.start, residue);
    let level = to_come.checked_mul(chain.fall)?.checked_add(affords_all)?;
    let loss = to_come as f64 * chain.drift * chain.unit as f64;
    (chain.terms.goal.is_none() && last <= MAX_LENGTH && !chain.can_wipe()).then_some((level, loss))
}

/// How visits end, and the chance of each length, as far as it takes for less than `enough` of the
/// visits to be still to end. Knowing the `mean` length lets it give up early on a hopeless task.
pub fn forward(
    chain: &ReserveChain,
    enough: f64,
    mean: Option<f64>,
    horizon: Option<Horizon>,
    budget: &Budget,
) -> Result<(Ends, Vec<f64>)> {
    let (start, residue, unit) = (chain.start, chain.residue, chain.unit);
    let top = chain.level(
        chain.policy.bands.last().map_or(0, |band| band.end),
        residue,
    );
    let top = horizon.map_or(top, |horizon| horizon.level.min(top));
    let ending = horizon.and_then(|horizon| horizon.ending);
    let mean = mean.filter(|_| ending.is_none());
    let wins = chain
        .steps
        .iter()
        .flatten()
        .map(|step| step.0.max(0) as u64);
    let rise = wins.filter(|&rise| rise < top).max().unwrap_or(0);
    let mut ends = Ends::default();
    // Takes out the visits that end on the levels from `first` up, and gives their chance.
    let mut reserves = 0.0;
    let mut finish = |tail: &Tail, first: u64, scale: f64| {
        let lowest = residue as f64 + first as f64 * unit as f64;
        reserves += (lowest * tail.chance + unit as f64 * tail.moment) * scale;
        tail.chance * scale
    };

    let (mut now, mut next) = (Distribution::default(), Distribution::default());
    let mut lengths = Vec::new();
    // The chances that the last attempt reached the goal, and that it took more than there was.
    let (mut arrived, mut wiped) = (0.0, 0.0);
    // The chance of the visits that were set aside as safe, and what they go on to lose.
    let (mut safe, mut losses) = (0.0, 0.0);
    let mut last_window = (1.0, budget.spent());
    let mut decay = Decay::default();
    if start >= top {
        arrived = finish(Tail::default().cover(&[CERTAIN]), start, 1.0);
    } else {
        (now.base, now.mass) = (start, vec![CERTAIN]);
    }
    loop {
        let attempts = lengths.len() as u64;
        let is_last = chain.terms.max_attempts == Some(attempts);
        let levels = now.base..now.base + now.mass.len() as u64;
        let safety = safe_level(chain, residue, attempts + 1).filter(|&(level, _)| level < top);
        let top = safety.map_or(top, |(level, _)| level);
        next.base = levels.start.saturating_sub(chain.fall);
        let size = levels
            .end
            .saturating_add(rise)
            .min(top)
            .saturating_sub(next.base);
        next.mass.clear();
        next.mass
            .resize(if is_last { 0 } else { table_size(size, 2)? / 2 }, 0.0);

        let (mut ended, set_aside) = (std::mem::take(&mut arrived), safe);
        ends.success += ended;
        ends.ruin += wiped;
        ended += std::mem::take(&mut wiped);
        let mut left = 0.0;
        for (part, action) in bands(chain, residue, levels) {
            let mass = &now.mass[(part.start - now.base) as usize..(part.end - now.base) as usize];
            match action {
                Action::Play(mix) if !is_last && !mass.is_empty() => {
                    left += total(mass);
                    let mut tail = Tail::default();
                    for &(change, chance) in &chain.steps[mix as usize] {
                        let (first, short) = shifted(&part, change);
                        let (lost, mass) = mass.split_at(short);
                        if short > 0 {
                            wiped += total(lost) * chance;
                            budget.spend(short as u64 / 3)?;
                        }
                        let under = top.saturating_sub(first).min(mass.len() as u64);
                        let (staying, leaving) = mass.split_at(under as usize);
                        if under > 0 {
                            add_scaled(
                                &mut next.mass[(first - next.base) as usize..],
                                staying,
                                chance,
                            );
                        }
                        if !leaving.is_empty() {
                            let gone = finish(tail.cover(leaving), first + under, chance);
                            match safety {
                                Some((_, loss)) => {
                                    (safe, losses) = (safe + gone, losses + gone * loss);
                                }
                                None if horizon.is_some() => safe += gone,
                                None => arrived += gone,
                            }
                        }
                        budget.spend(5 + under / 3)?;
                    }
                    budget.spend(tail.levels as u64)?;
                }
                _ => {
                    let chance = finish(Tail::default().cover(mass), part.start, 1.0);
                    match action {
                        Action::Ruin => ends.ruin += chance,
                        _ => ends.stopped += chance,
                    }
                    ended += chance;
                    budget.spend(10)?;
                }
            }
        }
        lengths.push(ended / CERTAIN);
        ends.mean_attempts += attempts as f64 * ended;
        let to_end = ending.map_or(left + set_aside, |ending| ending * CERTAIN - ends.ruin);
        if to_end < enough * CERTAIN {
            safe = 0.0;
            break;
        }
        if left == 0.0 && horizon.is_some() && ending.is_none() {
            return Err(too_long());
        } else if left == 0.0 {
            break;
        }
        budget.spend(100 + size / 2)?;
        if let Some(most) = chain.terms.max_attempts.filter(|_| Decay::is_due(attempts)) {
            let left = if ends.ruin > RUIN_HAS_BEGUN {
                left
            } else {
                CERTAIN
            };
            // A median does not wait for the visits that climb.
            let climb = if enough > 0.0 {
                0
            } else {
                top.saturating_sub(now.base)
            };
            let (floor, least) = (
                NOTHING.max(enough * CERTAIN),
                attempts_to_climb(chain, climb),
            );
            decay.afford((attempts, most), (left, floor), least, budget)?;
        }
        if attempts.is_multiple_of(WINDOW) {
            let share = left / CERTAIN;
            let to_come = mean.filter(|_| share > 1e-4).map_or(0.0, |mean| {
                let each = (mean - ends.mean_attempts / CERTAIN) / share - attempts as f64;
                attempts_to_come(each, last_window.0 / share, share / enough)
            });
            if attempts as f64 + to_come > MAX_LENGTH as f64 {
                return Err(too_long());
            }
            budget.afford(to_come * (budget.spent() - last_window.1) as f64 / WINDOW as f64)?;
            last_window = (share, budget.spent());
        }

        // Without a goal, the luckiest visits add nothing that shows beside all the others.
        let faint = if chain.terms.goal.is_none() {
            (left * 1e-40).max(NOTHING)
        } else {
            NOTHING
        };
        let end = next
            .mass
            .iter()
            .rposition(|&chance| chance > faint)
            .map_or(0, |last| last + 1);
        let lowest = next.mass[..end]
            .iter()
            .take_while(|&&chance| chance <= NOTHING)
            .count();
        now.base = next.base + lowest as u64;
        now.mass.clear();
        now.mass.extend(&next.mass[lowest..end]);
    }
    if let Some(last) = chain.terms.max_attempts.filter(|_| safe > 0.0) {
        lengths.resize(last as usize + 1, 0.0);
        lengths[last as usize] += safe / CERTAIN;
        ends.stopped += safe;
        ends.mean_attempts += last as f64 * safe;
    }
    let whole = ends.ruin + ends.success + ends.stopped;
    let ends = Ends {
        ruin: ends.ruin / whole,
        success: ends.success / whole,
        stopped: ends.stopped / whole,
        endless: 0.0,
        mean_attempts: ends.mean_attempts / whole,
        mean_reserve: (reserves - losses) / whole,
    };
    Ok((ends, lengths))
}

/// The chance of ruin within `attempts`, by level. Levels that are too high for it are left out.
pub fn backward(
    chain: &ReserveChain,
    residue: u64,
    attempts: u64,
    budget: &Budget,
) -> Result<Vec<f64>> {
    let top = chain.level(chain.terms.goal.unwrap_or(chain.ceiling + 1), residue);
    let reach = if chain.can_wipe() { top } else { chain.fall };
    let ruined = chain.level(chain.policy.cheapest, residue).min(top);
    let mut ruin = vec![CERTAIN; table_size(ruined, 2)? / 2];
    let mut decay = Decay::default();
    for done in 0..attempts {
        let levels = (ruin.len() as u64 + reach).min(top);
        let mut next = vec![0.0; table_size(levels, 2)? / 2];
        for (part, action) in bands(chain, residue, 0..levels) {
            let chances = &mut next[part.start as usize..part.end as usize];
            match action {
                Action::Ruin => chances.fill(CERTAIN),
                Action::Leave => {}
                Action::Play(mix) => {
                    for &(change, chance) in &chain.steps[mix as usize] {
                        let (first, short) = shifted(&part, change);
                        let (lost, others) = chances.split_at_mut(short);
                        lost.iter_mut().for_each(|sum| *sum += CERTAIN * chance);
                        add_scaled(
                            others,
                            ruin.get(first as usize..).unwrap_or_default(),
                            chance,
                        );
                        budget.spend(5 + chances.len() as u64 / 3)?;
                    }
                }
            }
        }
        next.truncate(
            next.iter()
                .rposition(|&chance| chance > NOTHING)
                .map_or(0, |last| last + 1),
        );
        budget.spend(100 + levels)?;
        if next == ruin {
            break;
        }
        if Decay::is_due(done) {
            let (change, rounding) = (total(&next) - total(&ruin), total(&next) * f64::EPSILON);
            decay.afford((done, attempts), (change, rounding), 0.0, budget)?;
        }
        ruin = next;
    }
    Ok(ruin.into_iter().map(|chance| chance / CERTAIN).collect())
}
