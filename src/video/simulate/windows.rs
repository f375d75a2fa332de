//! Scores spins window by window, by the rules themselves.
//!
//! Most spins are decided by their first reels. What those pay, and their continuations (see
//! [`SymbolMask`]), are cached under their stops. The cache changes no result, so threads share it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::draws::{self, BATCH};
use crate::error::Result;
use crate::random::{MixedRadix, Seed, Stream};
use crate::video::batch::stops_at;
use crate::video::count_tables::CountTables;
use crate::video::rules::{Prize, Score, Spin, Stops, SymbolMask};

const MAX_ENTRIES: u64 = 1 << 21;
/// The spins that show at which depths a cache is of any use.
const TRIALS: usize = 50;
/// An entry has its continuations above this many bits, which hold one more than its payout. So 0 is
/// no entry.
const PAYOUT_BITS: u32 = 16;
const PAYOUT: u64 = (1 << PAYOUT_BITS) - 1;

/// A mask, folded into the bits that an entry has for it.
#[inline]
fn folded(SymbolMask(bits): SymbolMask) -> u64 {
    (bits | bits >> (u64::BITS - PAYOUT_BITS)) << PAYOUT_BITS
}

/// An entry for each way in which so many of the first reels can stop.
struct PrefixCache {
    depth: usize,
    entries: Vec<AtomicU64>,
    /// The folded mask of each stop of the next reel.
    next: Vec<u64>,
}

pub struct WindowSampler {
    /// The stops of each reel.
    bounds: Vec<u64>,
    /// By rising depth.
    levels: Vec<PrefixCache>,
    /// A game that pays by counts has these, and no levels.
    counts: Option<CountTables>,
    /// A spin need not go on once it has won this much.
    enough: u64,
}

impl WindowSampler {
    pub fn new(spin: &Spin, enough: u64) -> Self {
        let bounds: Vec<_> = spin.reels.iter().map(|reel| reel.stops() as u64).collect();
        let (stream, prizes) = (&mut Seed::FIXED.play(), &mut Vec::new());
        let level = |depth: usize| {
            let count = MixedRadix::product(&bounds[..depth]).filter(|&it| it <= MAX_ENTRIES)?;
            let is_decided = |_| {
                let stops = spin.draw(stream);
                let continuations = spin.run_prefix(&stops[..depth], prizes, |_| false);
                !continuations.intersects(spin.reels[depth].mask(stops[depth] as usize))
            };
            (0..TRIALS).any(is_decided).then(|| PrefixCache {
                depth,
                entries: (0..count).map(|_| 0.into()).collect(),
                next: spin.reels[depth].masks().map(folded).collect(),
            })
        };
        let levels = (1..bounds.len()).filter_map(level).collect();
        Self {
            bounds,
            levels,
            counts: CountTables::new(spin),
            enough,
        }
    }

    /// Works out the entry for these `stops` of the first reels.
    #[cold]
    fn new_entry(&self, spin: &Spin, stops: &[u32], prizes: &mut Vec<Prize>) -> u64 {
        let (mut score, mut is_fixed) = (Score::default(), true);
        let continuations = spin.run_prefix(stops, prizes, |scored| {
            for prize in &*scored.prizes {
                is_fixed &= !prize.win.is_drawn;
                score.add(prize.win);
            }
            score.payout < self.enough
        });
        match is_fixed && score.awards == 0 && score.payout < PAYOUT {
            true => folded(continuations) | (score.payout + 1),
            false => folded(SymbolMask::ALL) | 1,
        }
    }

    /// What the spin at these `stops` gives, before any drawn multiplier. `prizes` is room to work in.
    #[inline]
    pub fn score(
        &self,
        spin: &Spin,
        stops: &Stops,
        prizes: &mut Vec<Prize>,
        stream: &mut Stream,
    ) -> Result<Score> {
        let mut score = Score::default();
        spin.run(stops, prizes, |scored| {
            for prize in &*scored.prizes {
                score.add(spin.settle(prize.win, |values| values.draw(stream)));
            }
            score.payout < self.enough
        })?;
        Ok(score)
    }

    /// Draws a batch of spins. `draws` is room to work in, with a row for each reel.
    pub fn fill(
        &self,
        spin: &Spin,
        stream: &mut Stream,
        draws: &mut [[u32; BATCH]],
        scores: &mut [Score],
    ) -> Result<()> {
        draws::fill(stream, &self.bounds, draws);
        if let Some(counts) = &self.counts {
            scores.fill(Score::default());
            let add = |index: usize, win| {
                scores[index].add(spin.settle(win, |values| values.draw(stream)));
                scores[index].payout < self.enough
            };
            return counts.run(spin, draws, add).map(drop);
        }
        let stops_of = |index| stops_at(draws, index);
        let (prizes, mut places, mut depth) = (&mut Vec::new(), [0u32; BATCH], 0);
        // The spins that no entry has decided yet. Each is written, and stays if the count moves on.
        let (mut open, mut count): ([u16; BATCH], _) = (std::array::from_fn(|it| it as u16), BATCH);
        let mut found = [0; BATCH];
        for level in &self.levels {
            for (&bound, row) in self
                .bounds
                .iter()
                .zip(&*draws)
                .take(level.depth)
                .skip(depth)
            {
                let each = places.iter_mut().zip(row);
                each.for_each(|(place, stop)| *place = *place * bound as u32 + stop);
            }
            depth = level.depth;
            let cached = |index: u16| &level.entries[places[usize::from(index) % BATCH] as usize];
            // In a loop of their own, the lookups' misses of the cache overlap.
            for (entry, &index) in found.iter_mut().zip(&open[..count]) {
                *entry = cached(index).load(Relaxed);
            }
            for (place, &entry) in found[..std::mem::take(&mut count)].iter().enumerate() {
                let (index, mut entry) = (open[place], entry);
                let spin_index = usize::from(index) % BATCH;
                if entry == 0 {
                    entry = self.new_entry(spin, &stops_of(spin_index)[..depth], prizes);
                    cached(index).store(entry, Relaxed);
                }
                let (awards, payout) = (0, (entry & PAYOUT) - 1);
                scores[spin_index] = Score { awards, payout };
                open[count % BATCH] = index;
                count += usize::from(entry & level.next[draws[depth][spin_index] as usize] != 0);
            }
        }
        for index in open[..count].iter().copied().map(usize::from) {
            scores[index] = self.score(spin, &stops_of(index), prizes, stream)?;
        }
        Ok(())
    }
}
