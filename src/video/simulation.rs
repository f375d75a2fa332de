//! Plays rounds by the million. Every spin is drawn, free ones too, a batch at a time.

use std::sync::Arc;

use super::draws::{self, BATCH};
use super::game::{Game, Stage};
use super::paytable::{Score, Total};
use super::spin::Spin;
use super::tables::Tables;
use crate::error::Result;
use crate::parallel::{Block, Simulation};
use crate::random::Stream;
use crate::tally::Tally;
use crate::watch::Watch;

/// A game with its tables built. It counts rounds by payout, then hits that paid nothing in the end.
pub struct Rounds(Arc<Game>);

impl Rounds {
    pub fn new(game: Arc<Game>, watch: &Watch) -> Result<Self> {
        game.paid.tables(watch)?;
        game.after_award().tables(watch)?;
        Ok(Self(game))
    }
}

impl Simulation for Rounds {
    fn block_size(&self) -> u64 {
        1 << 18
    }

    fn play(&self, block: Block, tally: &mut Tally, watch: &Watch) -> Result<()> {
        let [payouts, empty_hits, _] = tally;
        let mut stream = block.stream();
        let mut paid = Batch::new(&self.0.paid, watch)?;
        let mut free = Batch::new(self.0.after_award(), watch)?;
        for done in (0..block.plays()).step_by(BATCH) {
            paid.refill(&mut stream, watch)?;
            let rounds = (block.plays() - done).min(BATCH as u64) as usize;
            for &total in &paid.totals[..rounds] {
                let score = paid.spin.table.score(Total(total));
                if score.awards == 0 {
                    payouts.add(score.payout, 1);
                    continue;
                }
                let payout = Game::finish_round(score, || free.next(&mut stream, watch))?;
                payouts.add(payout, 1);
                empty_hits.add(0, (payout == 0).into());
            }
        }
        Ok(())
    }
}

/// Spins of one kind, drawn ahead.
struct Batch<'a> {
    spin: &'a Spin,
    tables: &'a Tables,
    draws: Vec<[u32; BATCH]>,
    totals: [u64; BATCH],
    used: usize,
}

impl<'a> Batch<'a> {
    fn new(stage: &'a Stage, watch: &Watch) -> Result<Self> {
        let tables = stage.tables(watch)?;
        Ok(Self {
            spin: &stage.spin,
            tables,
            draws: vec![[0; BATCH]; tables.bounds.len()],
            totals: [0; BATCH],
            used: BATCH,
        })
    }

    #[inline(never)]
    fn refill(&mut self, stream: &mut Stream, watch: &Watch) -> Result<()> {
        draws::fill(stream, &self.tables.bounds, &mut self.draws);
        self.tables
            .look_up(self.spin, &self.draws, &mut self.totals);
        self.used = 0;
        watch.spend(BATCH as u64 * self.tables.steps())
    }

    #[inline]
    fn next(&mut self, stream: &mut Stream, watch: &Watch) -> Result<Score> {
        if self.used == BATCH {
            self.refill(stream, watch)?;
        }
        self.used += 1;
        Ok(self.spin.table.score(Total(self.totals[self.used - 1])))
    }
}
