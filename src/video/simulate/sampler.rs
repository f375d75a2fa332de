//! The quickest way to draw and score spins that a game's rules and size allow.

use super::chained_tables::ChainedTables;
use super::draws::{self, BATCH, Bucket};
use super::split_tables::SplitTables;
use super::windows::WindowSampler;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::random::Stream;
use crate::video::automata::{Automata, CountCodes};
use crate::video::rules::{Score, Spin, Stops};

/// The most steps spent on a spin's automata, whose memory grows with their steps.
const AUTOMATA_STEPS: u64 = 100_000_000;
/// The most steps spent on the tables that are made from those. Their size has limits of its own.
const TABLE_STEPS: u64 = 10_000_000_000;

pub enum Sampler {
    Chained(ChainedTables),
    Split(SplitTables, CountCodes),
    /// The spin has no automata, or is too large for tables.
    Windows(WindowSampler),
}

/// What a spin with this `total` gives, once its wins are drawn.
#[inline]
fn settled(spin: &Spin, codes: &CountCodes, total: u64, stream: &mut Stream) -> Score {
    let mut score = codes.score(total);
    for &win in codes.won(total).iter().filter(|win| win.is_drawn) {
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
        match Self::tables(spin, &|| budget.is_stopped()) {
            Ok(Some(tables)) => Ok(tables),
            Ok(None) | Err(Error::OutOfSteps | Error::TooCostly(_)) => {
                Ok(Self::Windows(WindowSampler::new(spin, enough)))
            }
            Err(error) => Err(error),
        }
    }

    /// Tables have budgets of their own, so that the game alone decides how its spins are drawn.
    fn tables(spin: &Spin, should_stop: &dyn Fn() -> bool) -> Result<Option<Self>> {
        let Some(automata) = Automata::new(spin, &Budget::new(AUTOMATA_STEPS, should_stop))? else {
            return Ok(None);
        };
        let budget = &Budget::new(TABLE_STEPS, should_stop);
        let Some(mut split) = SplitTables::new(spin, &automata, budget)? else {
            return Ok(None);
        };
        if !has_drawn_wins(spin)
            && let Some(chained) = ChainedTables::new(&split, &automata.codes, budget)?
        {
            return Ok(Some(Self::Chained(chained)));
        }
        while split.fuse().is_some() {}
        Ok(Some(Self::Split(split, automata.codes)))
    }

    /// About how many steps a spin takes.
    #[inline]
    pub fn steps(&self) -> u64 {
        match self {
            Self::Chained(_) => 5,
            Self::Split(split, _) => 5 + 5 * split.len() as u64,
            Self::Windows(_) => 300,
        }
    }

    /// Draws one spin.
    pub fn draw(&self, spin: &Spin, stream: &mut Stream) -> Result<Score> {
        let mut score = match self {
            Self::Chained(chained) => chained.draw(stream),
            Self::Split(split, codes) => {
                let mut draws = Stops::default();
                for (draw, &bound) in draws.iter_mut().zip(&split.bounds) {
                    *draw = stream.below(bound) as u32;
                }
                settled(spin, codes, split.total(&draws), stream)
            }
            Self::Windows(windows) => {
                windows.score(spin, &spin.draw(stream), &mut Vec::new(), stream)?
            }
        };
        multiply(spin, &mut score, stream);
        Ok(score)
    }

    /// Draws a batch of spins. `draws` is room to work in, with a row for each reel.
    /// Split tables are quicker with the `buckets` of a first draw that was made ahead and sorted.
    pub fn fill(
        &self,
        spin: &Spin,
        buckets: Option<Vec<Bucket>>,
        stream: &mut Stream,
        draws: &mut [[u32; BATCH]],
        scores: &mut [Score],
    ) -> Result<()> {
        match self {
            Self::Chained(chained) => {
                let mut outcomes = [0; BATCH];
                chained.fill(stream, &mut outcomes);
                for (score, &outcome) in scores.iter_mut().zip(&outcomes) {
                    *score = chained.scores[usize::from(outcome)];
                }
            }
            Self::Split(split, codes) => {
                let buckets = buckets.unwrap_or_else(|| {
                    draws::fill(stream, &split.bounds[..1], draws);
                    let alone = |(index, &draw): (usize, &u32)| Bucket {
                        draw: draw as usize,
                        spins: index..index + 1,
                    };
                    draws[0].iter().enumerate().map(alone).collect()
                });
                let mut totals = [0; BATCH];
                draws::fill(stream, &split.bounds[1..], draws);
                split.totals(&buckets, draws, &mut totals);
                let spins = scores.iter_mut().zip(&totals);
                if has_drawn_wins(spin) {
                    spins.for_each(|(score, &total)| *score = settled(spin, codes, total, stream));
                } else {
                    spins.for_each(|(score, &total)| *score = codes.score(total));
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
