//! The quickest way to draw and score spins that a game's rules and size allow.

use super::draws::{self, BATCH, Stretch};
use super::groups::Groups;
use super::links::Links;
use super::windows::Windows;
use crate::budget::Budget;
use crate::error::Result;
use crate::random::Stream;
use crate::video::automata::{Automata, Marks};
use crate::video::rules::{Score, Spin, Stops};

pub enum Sampler {
    Links(Links),
    Groups(Groups, Marks),
    /// The spin has no automata, or is too large for tables.
    Windows(Windows),
}

/// What a spin with this `total` gives, once its wins are drawn.
#[inline]
fn settled(spin: &Spin, marks: &Marks, total: u64, stream: &mut Stream) -> Score {
    let mut score = marks.score(total);
    for &win in marks.won(total).iter().filter(|win| win.is_drawn) {
        score.add(spin.settle(win, |values| values.draw(stream)));
    }
    score
}

/// Draws the spin's multipliers, where they matter.
#[inline]
fn multiply(spin: &Spin, score: &mut Score, stream: &mut Stream) {
    for values in &spin.multipliers {
        if score.payout > 0 {
            score.payout *= values.draw(stream);
        }
    }
}

fn has_drawn_wins(spin: &Spin) -> bool {
    spin.entries.iter().any(|entry| entry.values.is_some())
}

impl Sampler {
    /// A spin need not go on once it has won `enough`.
    pub fn new(spin: &Spin, enough: u64, budget: &Budget) -> Result<Self> {
        let Some(automata) = Automata::new(spin, budget)? else {
            return Ok(Self::Windows(Windows::new(spin, enough)));
        };
        let Some(mut groups) = Groups::new(spin, &automata, budget)? else {
            return Ok(Self::Windows(Windows::new(spin, enough)));
        };
        if !has_drawn_wins(spin)
            && let Some(links) = Links::new(&groups, &automata.marks, budget)?
        {
            return Ok(Self::Links(links));
        }
        while groups.fuse().is_some() {}
        Ok(Self::Groups(groups, automata.marks))
    }

    /// About how many steps a spin takes.
    #[inline]
    pub fn steps(&self) -> u64 {
        match self {
            Self::Links(_) => 5,
            Self::Groups(groups, _) => 5 + 5 * groups.len() as u64,
            Self::Windows(_) => 300,
        }
    }

    /// Draws one spin.
    pub fn draw(&self, spin: &Spin, stream: &mut Stream) -> Result<Score> {
        let mut score = match self {
            Self::Links(links) => links.draw(stream),
            Self::Groups(groups, marks) => {
                let mut draws = Stops::default();
                for (draw, &bound) in draws.iter_mut().zip(&groups.bounds) {
                    *draw = stream.below(bound) as u32;
                }
                settled(spin, marks, groups.total(&draws), stream)
            }
            Self::Windows(windows) => {
                windows.score(spin, &spin.draw(stream), &mut Vec::new(), stream)?
            }
        };
        multiply(spin, &mut score, stream);
        Ok(score)
    }

    /// Draws a batch of spins. `draws` is room to work in, with a row for each reel.
    /// Groups are quicker with the `stretches` of a first draw that was made ahead and sorted.
    pub fn fill(
        &self,
        spin: &Spin,
        stretches: Option<Vec<Stretch>>,
        stream: &mut Stream,
        draws: &mut [[u32; BATCH]],
        scores: &mut [Score],
    ) -> Result<()> {
        match self {
            Self::Links(links) => {
                let mut outcomes = [0; BATCH];
                links.fill(stream, &mut outcomes);
                for (score, &outcome) in scores.iter_mut().zip(&outcomes) {
                    *score = links.scores[usize::from(outcome)];
                }
            }
            Self::Groups(groups, marks) => {
                let stretches = stretches.unwrap_or_else(|| {
                    draws::fill(stream, &groups.bounds[..1], draws);
                    let alone = |(index, &draw): (usize, &u32)| Stretch {
                        draw: draw as usize,
                        spins: index..index + 1,
                    };
                    draws[0].iter().enumerate().map(alone).collect()
                });
                let mut totals = [0; BATCH];
                draws::fill(stream, &groups.bounds[1..], draws);
                groups.totals(&stretches, draws, &mut totals);
                let spins = scores.iter_mut().zip(&totals);
                if has_drawn_wins(spin) {
                    spins.for_each(|(score, &total)| *score = settled(spin, marks, total, stream));
                } else {
                    spins.for_each(|(score, &total)| *score = marks.score(total));
                }
            }
            Self::Windows(windows) => windows.fill(spin, stream, draws, scores)?,
        }
        if !spin.multipliers.is_empty() {
            scores.iter_mut().for_each(|it| multiply(spin, it, stream));
        }
        Ok(())
    }
}
