//! Simulates a machine from its table. Every play is a point in the cycle, drawn with random bits of
//! its own, so the rate depends on the number of outcomes alone.

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::table::PayoutTable;
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel::{Block, Simulation};
use crate::random::Stream;
use crate::tally::Tally;

/// With more outcomes than this, an alias table is quicker than drawing by bytes.
const SORTED_OUTCOMES: usize = 512;
/// Bytes drawn at a time: few enough that no lane of [`count_under`] passes 255.
const PAGE: usize = 8192;
/// With more edges than this, one histogram is quicker than a comparison for each.
const COMPARED_EDGES: usize = 24;

pub struct TablePlays(pub Arc<PayoutTable>);

impl TablePlays {
    /// How many of the `plays` have each outcome, with the cycle sorted by outcome.
    fn by_bytes(&self, plays: u64, stream: &mut Stream) -> Vec<u64> {
        let mut ends: Vec<_> = self.0.outcomes().iter().map(|it| it.1.clone()).collect();
        (1..ends.len()).for_each(|place| ends[place] = &ends[place] + &ends[place - 1]);
        let mut counts = count_below(&ends, self.0.cycle(), plays, stream);
        for place in (1..counts.len()).rev() {
            counts[place] -= counts[place - 1];
        }
        counts
    }

    /// How many of the `plays` have each outcome, by an alias table and four bytes a play.
    fn by_alias(&self, plays: u64, stream: &mut Stream) -> Vec<u64> {
        let (sampler, mut counts) = (self.0.sampler(), vec![0; self.0.outcomes().len()]);
        let mut buffer = [0; PAGE];
        for done in (0..4 * plays).step_by(PAGE) {
            let bytes = &mut buffer[..(4 * plays - done).min(PAGE as u64) as usize];
            stream.fill(bytes);
            for &bits in bytes.as_chunks().0 {
                counts[sampler.pick(u32::from_le_bytes(bits), stream) as usize] += 1;
            }
        }
        counts
    }
}

/// Draws `plays` points evenly from 0 up to `cycle`, and counts those below each of the rising
/// `ends`.
///
/// A point's digits in base 256 are drawn only as they are needed. Its first byte puts it in one of
/// 256 equal cells, which settles it unless an end cuts that cell. The points in such a cell then
/// draw their next byte, with the cell as the whole range. Nothing is rounded or rejected, and a
/// play takes little more than one byte.
fn count_below(ends: &[BigUint], cycle: &BigUint, plays: u64, stream: &mut Stream) -> Vec<u64> {
    if plays == 0 {
        return vec![0; ends.len()];
    }
    let locate = |end: &BigUint| {
        let (cell, inside) = (end << 8u8).div_rem(cycle);
        (cell.to_usize().unwrap_or(256), inside)
    };
    let (cells, insides): (Vec<_>, Vec<_>) = ends.iter().map(locate).unzip();
    let under = count_bytes(cells.iter().copied(), plays, stream);
    let mut below = Vec::with_capacity(ends.len());
    for together in cells.chunk_by(usize::eq) {
        let (cell, inside) = (together[0], &insides[below.len()..][..together.len()]);
        let is_cut = inside.iter().any(|end| !end.is_zero());
        let unsettled = if is_cut {
            under[cell + 1] - under[cell]
        } else {
            0
        };
        let finer = count_below(inside, cycle, unsettled, stream);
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

impl Simulation for TablePlays {
    fn block_size(&self) -> u64 {
        1 << 20
    }

    fn play(&self, block: Block, tally: &mut Tally, _: &Budget) -> Result<()> {
        let (outcomes, stream) = (self.0.outcomes(), &mut block.stream());
        let counts = match outcomes.len() {
            ..=SORTED_OUTCOMES => self.by_bytes(block.plays(), stream),
            _ => self.by_alias(block.plays(), stream),
        };
        for (&((_, amount), _), count) in outcomes.iter().zip(counts) {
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
            let long: Vec<_> = ends.iter().map(|&end| BigUint::from(end) << 70u8).collect();
            let below = count_below(&long, &long[long.len() - 1], plays, &mut Seed::from(seed).play());
            for (end, count) in ends.into_iter().zip(below) {
                let chance = end as f64 / cycle as f64;
                let mean = plays as f64 * chance;
                let slack = 6.0 * (mean * (1.0 - chance)).sqrt() + if end < cycle { 3.0 } else { 0.0 };
                prop_assert!((count as f64 - mean).abs() <= slack);
            }
        }
    }
}
