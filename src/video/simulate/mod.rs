//! Plays rounds by the million. Every spin is drawn, free ones too, a batch at a time.
//!
//! Spins are independent, so their order does not matter: paid spins are counted first, and then
//! each one that awarded free spins takes its own from a buffer of them.

mod chained_tables;
mod draws;
mod sampler;
mod split_tables;
mod windows;

use std::sync::{Arc, OnceLock};

use self::draws::{BATCH, SortedDraws, batches};
use self::sampler::Sampler;
use super::batch::keep_first;
use super::get_or_try_init;
use super::rules::{Game, Score, Spin};
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel::{Block, Simulation};
use crate::random::Stream;
use crate::tally::Tally;

/// Draws a game's rounds, from samplers that it builds on first use.
pub struct Simulator {
    game: Arc<Game>,
    paid: OnceLock<Sampler>,
    free: OnceLock<Sampler>,
}

impl Simulator {
    pub fn new(game: Arc<Game>) -> Self {
        Self {
            game,
            paid: OnceLock::new(),
            free: OnceLock::new(),
        }
    }

    #[inline]
    fn source<'a>(
        &self,
        spin: &'a Spin,
        cell: &'a OnceLock<Sampler>,
        budget: &Budget,
    ) -> Result<SpinSource<'a>> {
        let sampler = get_or_try_init(cell, || Sampler::new(spin, self.game.max_win, budget))?;
        Ok(SpinSource { spin, sampler })
    }

    #[inline]
    fn paid(&self, budget: &Budget) -> Result<SpinSource<'_>> {
        self.source(&self.game.paid, &self.paid, budget)
    }

    #[inline]
    fn free(&self, budget: &Budget) -> Result<SpinSource<'_>> {
        match &self.game.free {
            Some(spin) => self.source(spin, &self.free, budget),
            None => self.paid(budget),
        }
    }

    /// Draws one round, and gives its payout.
    pub fn draw(&self, stream: &mut Stream, budget: &Budget) -> Result<u64> {
        let paid = self.paid(budget)?.draw(stream, budget)?;
        (self.game).finish(paid, |_| Ok((1, self.free(budget)?.draw(stream, budget)?)))
    }
}

/// One kind of spin, with its sampler.
#[derive(Clone, Copy)]
struct SpinSource<'a> {
    spin: &'a Spin,
    sampler: &'a Sampler,
}

impl SpinSource<'_> {
    #[inline]
    fn draw(self, stream: &mut Stream, budget: &Budget) -> Result<Score> {
        budget.spend(self.sampler.steps())?;
        self.sampler.draw(self.spin, stream)
    }
}

/// A game with its samplers built. It counts rounds by payout, and hits that paid nothing in the end.
pub struct Rounds(Arc<Simulator>);

impl Rounds {
    pub fn new(simulator: Arc<Simulator>, budget: &Budget) -> Result<Self> {
        simulator.paid(budget)?;
        simulator.free(budget)?;
        Ok(Self(simulator))
    }
}

impl Simulation for Rounds {
    fn block_size(&self) -> u64 {
        1 << 20
    }

    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()> {
        let stream = &mut block.stream();
        let mut paid = SpinBuffer::new(self.0.paid(budget)?);
        let mut free = SpinBuffer::new(self.0.free(budget)?);
        let game = &*self.0.game;
        let mut finish = |score: Score, rounds: u64, stream: &mut Stream| -> Result<()> {
            if score.awards == 0 {
                tally.payouts.add(score.payout.min(game.max_win), rounds);
                return Ok(());
            }
            for _ in 0..rounds {
                let payout = game.finish(score, |due| free.take(due, stream, budget))?;
                tally.payouts.add(payout, 1);
                if payout == 0 {
                    tally.unpaid_hits.add(0, 1);
                }
            }
            Ok(())
        };

        let plays = block.plays() as usize;
        if let Sampler::Chained(chained) = paid.source.sampler
            && game.paid.multipliers.is_empty()
        {
            let outcomes = chained.scores.iter().zip(chained.count(plays, stream));
            let mut outcomes = outcomes.filter(|(_, count)| *count > 0);
            return outcomes.try_for_each(|(&score, count)| finish(score, count, stream));
        }
        if let Sampler::Split(split, _) = paid.source.sampler {
            paid.sorted = Some(SortedDraws::new(stream, split.bounds[0], plays));
        }
        for spins in batches(plays) {
            paid.refill(stream, budget)?;
            let hits = keep_first(&mut paid.scores[..spins], |it| it.payout | it.awards != 0);
            let hits = &paid.scores[..hits];
            finish(Score::default(), (spins - hits.len()) as u64, stream)?;
            hits.iter().try_for_each(|&hit| finish(hit, 1, stream))?;
        }
        Ok(())
    }
}

/// Spins of one kind, drawn ahead.
struct SpinBuffer<'a> {
    source: SpinSource<'a>,
    draws: Vec<[u32; BATCH]>,
    scores: Vec<Score>,
    /// How many of the scores are still to be used.
    left: usize,
    /// The first draw of each spin to come, where their order does not matter.
    sorted: Option<SortedDraws>,
}

impl<'a> SpinBuffer<'a> {
    fn new(source: SpinSource<'a>) -> Self {
        Self {
            source,
            draws: vec![[0; BATCH]; source.spin.reels.len()],
            scores: vec![Score::default(); BATCH],
            left: 0,
            sorted: None,
        }
    }

    #[inline(never)]
    fn refill(&mut self, stream: &mut Stream, budget: &Budget) -> Result<()> {
        let SpinSource { spin, sampler } = self.source;
        let buckets = self.sorted.as_mut().and_then(SortedDraws::next);
        sampler.fill(spin, buckets, stream, &mut self.draws, &mut self.scores)?;
        self.left = BATCH;
        budget.spend(BATCH as u64 * sampler.steps())
    }

    /// Uses up to so many of the spins, and gives their number and the sum of their scores.
    #[inline]
    fn take(&mut self, most: u64, stream: &mut Stream, budget: &Budget) -> Result<(u64, Score)> {
        if self.left == 0 {
            self.refill(stream, budget)?;
        }
        let spins = most.min(self.left as u64);
        self.left -= spins as usize;
        let (mut payout, mut awards) = (0, 0);
        for score in &self.scores[self.left..][..spins as usize] {
            payout += u128::from(score.payout);
            awards += score.awards;
        }
        let payout = payout.try_into().unwrap_or(u64::MAX);
        Ok((spins, Score { awards, payout }))
    }
}
