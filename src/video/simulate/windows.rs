//! Scores spins window by window, by the rules themselves.
//!
//! Most spins are decided by their first reels. What those pay, and what they want of the next one,
//! is noted under their stops when they first come. Notes change no result, so threads share them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::draws::{self, BATCH};
use crate::error::Result;
use crate::random::{MixedRadix, Seed, Stream};
use crate::video::rules::{Prize, Score, Spin, Stops, Wants};

const MAX_NOTES: u64 = 1 << 21;
/// The spins that show which notes are of any use.
const TRIALS: usize = 50;
/// A note has its wants above this many bits, which hold one more than its payout. So 0 is no note.
const PAYOUT_BITS: u32 = 16;
const PAYOUT: u64 = (1 << PAYOUT_BITS) - 1;

/// Wants, folded into the bits that a note has for them.
#[inline]
fn folded(Wants(bits): Wants) -> u64 {
    (bits | bits >> (u64::BITS - PAYOUT_BITS)) << PAYOUT_BITS
}

/// A note for each way in which so many of the first reels can stop.
struct Notes {
    depth: usize,
    notes: Vec<AtomicU64>,
    /// What each stop of the next reel meets.
    next: Vec<u64>,
}

pub struct Windows {
    /// The stops of each reel.
    bounds: Vec<u64>,
    /// By rising depth.
    levels: Vec<Notes>,
    /// A spin need not go on once it has won this much.
    enough: u64,
}

impl Windows {
    pub fn new(spin: &Spin, enough: u64) -> Self {
        let bounds: Vec<_> = spin.reels.iter().map(|reel| reel.stops() as u64).collect();
        let (stream, prizes) = (&mut Seed::FIXED.play(), &mut Vec::new());
        let level = |depth: usize| {
            let count = MixedRadix::product(&bounds[..depth]).filter(|&it| it <= MAX_NOTES)?;
            let is_decided = |_| {
                let stops = spin.draw(stream);
                let wants = spin.foresee(&stops[..depth], prizes, |_| false);
                !wants.meets(spin.reels[depth].meets(stops[depth] as usize))
            };
            (0..TRIALS).any(is_decided).then(|| Notes {
                depth,
                notes: (0..count).map(|_| 0.into()).collect(),
                next: spin.reels[depth].meetings().map(folded).collect(),
            })
        };
        let levels = (1..bounds.len()).filter_map(level).collect();
        Self {
            bounds,
            levels,
            enough,
        }
    }

    /// Works out the note for these `stops` of the first reels.
    #[cold]
    fn note(&self, spin: &Spin, stops: &[u32], prizes: &mut Vec<Prize>) -> u64 {
        let (mut score, mut is_fixed) = (Score::default(), true);
        let wants = spin.foresee(stops, prizes, |stand| {
            for prize in &*stand.prizes {
                is_fixed &= !prize.win.is_drawn;
                score.add(prize.win);
            }
            score.payout < self.enough
        });
        match is_fixed && score.awards == 0 && score.payout < PAYOUT {
            true => folded(wants) | (score.payout + 1),
            false => folded(Wants::ALL) | 1,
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
        spin.run(stops, prizes, |stand| {
            for prize in &*stand.prizes {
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
        let stops_of = |index: usize| {
            let mut stops = Stops::default();
            (stops.iter_mut().zip(&*draws)).for_each(|(stop, row)| *stop = row[index % BATCH]);
            stops
        };
        let (prizes, mut places, mut depth) = (&mut Vec::new(), [0u32; BATCH], 0);
        // The spins that no note has decided yet. Each is written, and stays if the count moves on.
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
            let kept = |index: u16| &level.notes[places[usize::from(index) % BATCH] as usize];
            // In a loop of their own, the lookups' misses of the cache overlap.
            for (note, &index) in found.iter_mut().zip(&open[..count]) {
                *note = kept(index).load(Relaxed);
            }
            for (place, &note) in found[..std::mem::take(&mut count)].iter().enumerate() {
                let (index, mut note) = (open[place], note);
                let spin_index = usize::from(index) % BATCH;
                if note == 0 {
                    note = self.note(spin, &stops_of(spin_index)[..depth], prizes);
                    kept(index).store(note, Relaxed);
                }
                let (awards, payout) = (0, (note & PAYOUT) - 1);
                scores[spin_index] = Score { awards, payout };
                open[count % BATCH] = index;
                count += usize::from(note & level.next[draws[depth][spin_index] as usize] != 0);
            }
        }
        for index in open[..count].iter().copied().map(usize::from) {
            scores[index] = self.score(spin, &stops_of(index), prizes, stream)?;
        }
        Ok(())
    }
}
