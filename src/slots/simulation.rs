//! Simulates a machine from its table. Every play gets random bits of its own, and nothing here
//! uses the sums that `solve` works from, so each checks the other.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::table::PayoutTable;
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel::{Block, Simulation};
use crate::random::{CumulativeWeights, Stream};
use crate::tally::Tally;

/// Reels are fused while they have at most this many stops together.
const FUSED_STOPS: u64 = 1 << 16;
/// The longest cycle that is walked stop by stop, and the most outcomes, for drawing by bytes.
const SORTED_CYCLE: u64 = 1 << 22;
const SORTED_OUTCOMES: usize = 128;
/// Bytes drawn at a time: few enough that no lane of [`count_under`] passes 255.
const PAGE: usize = 8192;
/// With more edges than this, one histogram is quicker than a comparison for each.
const COMPARED_EDGES: usize = 24;

/// One or more reels that take one draw. Each symbol adds an offset to the place in the table.
enum FusedReel {
    /// The offset of every stop.
    Listed(Vec<u32>),
    /// One reel too long to list: its number, and the offset between its symbols.
    Weighted(usize, usize),
}

pub struct Plays {
    table: Arc<PayoutTable>,
    fused_reels: Vec<FusedReel>,
    /// How many stops of the cycle give each outcome, if the cycle is short enough to count.
    sorted: Option<CumulativeWeights>,
}

impl Plays {
    pub fn new(table: Arc<PayoutTable>) -> Self {
        let mut fused_reels = Vec::new();
        let mut stride = 1;
        for (reel, weights) in table.reels().iter().enumerate().rev() {
            let total = weights.total();
            let offsets = (0..total).map(|stop| (weights.index_at(stop) * stride) as u32);
            match fused_reels.last_mut() {
                _ if total > FUSED_STOPS => fused_reels.push(FusedReel::Weighted(reel, stride)),
                Some(FusedReel::Listed(fused)) if fused.len() as u64 * total <= FUSED_STOPS => {
                    let sums = offsets.flat_map(|new| fused.iter().map(move |old| old + new));
                    *fused = sums.collect();
                }
                _ => fused_reels.push(FusedReel::Listed(offsets.collect())),
            }
            stride *= weights.ends().len();
        }
        let mut plays = Self {
            table,
            fused_reels,
            sorted: None,
        };
        let outcomes = plays.table.cells().outcomes.len();
        let cycle = plays.table.cycle().to_u64();
        if outcomes <= SORTED_OUTCOMES && cycle.is_some_and(|cycle| cycle <= SORTED_CYCLE) {
            let mut counts = vec![0; outcomes];
            plays.walk(&plays.fused_reels, 0, &mut counts);
            plays.sorted = Some(CumulativeWeights::new(counts));
        }
        plays
    }

    fn stops(&self, reel: &FusedReel) -> u64 {
        match reel {
            FusedReel::Listed(offsets) => offsets.len() as u64,
            FusedReel::Weighted(reel, _) => self.table.reels()[*reel].total(),
        }
    }

    #[inline]
    fn offset(&self, reel: &FusedReel, stop: u64) -> usize {
        match reel {
            FusedReel::Listed(offsets) => offsets[stop as usize] as usize,
            FusedReel::Weighted(reel, stride) => self.table.reels()[*reel].index_at(stop) * stride,
        }
    }

    /// Counts the outcome of every stop of the cycle.
    fn walk(&self, fused_reels: &[FusedReel], place: usize, counts: &mut [u64]) {
        match fused_reels.split_last() {
            None => counts[self.table.cells().places[place] as usize] += 1,
            Some((reel, rest)) => (0..self.stops(reel))
                .for_each(|stop| self.walk(rest, place + self.offset(reel, stop), counts)),
        }
    }

    /// Spins each fused reel for a batch of plays, then looks the batch up.
    fn by_reels(&self, plays: u64, stream: &mut Stream, budget: &Budget) -> Result<Vec<u64>> {
        let cells = self.table.cells();
        let mut counts = vec![0; cells.outcomes.len()];
        for done in (0..plays).step_by(1024) {
            let places = &mut [0; 1024][..(plays - done).min(1024) as usize];
            for reel in &self.fused_reels {
                let stops = self.stops(reel);
                for place in places.iter_mut() {
                    *place += self.offset(reel, stream.below(stops));
                }
            }
            for &place in places.iter() {
                counts[cells.places[place] as usize] += 1;
            }
            budget.spend(5 * 1024 * self.fused_reels.len() as u64)?;
        }
        Ok(counts)
    }
}

/// Draws `plays` points evenly from 0 up to `cycle`, and counts those below each of the rising
/// `ends`.
///
/// A point's digits in base 256 are drawn only as they are needed. Its first byte puts it in one of
/// 256 equal cells, which settles it unless an end cuts that cell. The points in such a cell then
/// draw their next byte, with the cell as the whole range. Nothing is rounded or rejected, and a
/// play takes little more than one byte.
fn count_below(ends: &[u64], cycle: u64, plays: u64, stream: &mut Stream) -> Vec<u64> {
    if plays == 0 {
        return vec![0; ends.len()];
    }
    let cell_of = |end: u64| (end * 256 / cycle) as usize;
    let under = count_bytes(ends.iter().map(|&end| cell_of(end)), plays, stream);
    let mut below = Vec::with_capacity(ends.len());
    for together in ends.chunk_by(|&one, &next| cell_of(one) == cell_of(next)) {
        let cell = cell_of(together[0]);
        let inside: Vec<_> = together.iter().map(|end| end * 256 % cycle).collect();
        let is_cut = inside.iter().any(|&end| end > 0);
        let unsettled = if is_cut {
            under[cell + 1] - under[cell]
        } else {
            0
        };
        let finer = count_below(&inside, cycle, unsettled, stream);
        below.extend(finer.iter().map(|count| under[cell] + count));
    }
    below
}

/// Draws `plays` bytes. Gives how many are under each value, at least for these `cells` and the
/// values after them.
fn count_bytes(cells: impl Iterator<Item = usize>, plays: u64, stream: &mut Stream) -> [u64; 257] {
    let edges = cells.flat_map(|cell| [cell, cell + 1]);
    let mut edges: Vec<u8> = edges.filter_map(|edge| edge.try_into().ok()).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut under = [0; 257];
    let mut buffer = [0; PAGE];
    for done in (0..plays).step_by(PAGE) {
        let bytes = &mut buffer[..(plays - done).min(PAGE as u64) as usize];
        stream.fill(bytes);
        if edges.len() <= COMPARED_EDGES {
            for &edge in &edges {
                under[usize::from(edge)] += count_under(bytes, edge);
            }
        } else {
            bytes
                .iter()
                .for_each(|&byte| under[usize::from(byte) + 1] += 1);
        }
    }
    if edges.len() > COMPARED_EDGES {
        (1..256).for_each(|value| under[value] += under[value - 1]);
    }
    under[256] = plays;
    under
}

/// Counts a page of bytes in 64 lanes, which the compiler turns into vector code on any CPU.
fn count_under(bytes: &[u8], edge: u8) -> u64 {
    let (rows, rest) = bytes.as_chunks::<64>();
    let mut lanes = [0u8; 64];
    for row in rows {
        for (lane, &byte) in lanes.iter_mut().zip(row) {
            *lane = lane.wrapping_add(u8::from(byte < edge));
        }
    }
    let in_rows: u32 = lanes.into_iter().map(u32::from).sum();
    u64::from(in_rows) + rest.iter().filter(|&&byte| byte < edge).count() as u64
}

impl Simulation for Plays {
    fn block_size(&self) -> u64 {
        1 << 20
    }

    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()> {
        let (plays, stream) = (block.plays(), &mut block.stream());
        let counts = match &self.sorted {
            Some(sorted) => {
                let mut counts = count_below(sorted.ends(), sorted.total(), plays, stream);
                (1..counts.len())
                    .rev()
                    .for_each(|place| counts[place] -= counts[place - 1]);
                counts
            }
            None => self.by_reels(plays, stream, budget)?,
        };
        for (&(_, amount), count) in self.table.cells().outcomes.iter().zip(counts) {
            tally.add_plays(amount, count);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::random::Seed;

    proptest! {
        #![proptest_config(crate::random::seeded(256))]

        #[test]
        fn points_fall_below_each_end_in_proportion(
            weights in prop::collection::vec(prop_oneof![1..4u64, 1..100_000u64], 1..40),
            seed: u64,
        ) {
            let ends: Vec<u64> = (1..=weights.len()).map(|n| weights[..n].iter().sum()).collect();
            let (cycle, plays) = (ends[ends.len() - 1], 200_003);
            let below = count_below(&ends, cycle, plays, &mut Seed::from(seed).play());
            for (end, count) in ends.into_iter().zip(below) {
                let chance = end as f64 / cycle as f64;
                let mean = plays as f64 * chance;
                let slack = 6.0 * (mean * (1.0 - chance)).sqrt() + if end < cycle { 3.0 } else { 0.0 };
                prop_assert!((count as f64 - mean).abs() <= slack);
            }
        }
    }
}
