//! Spins many times, counting the sectors and the runs.

use super::Wheel;
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel::{Block, Simulation};
use crate::random::{AliasTable, MixedRadix, Stream};
use crate::tally::{Histogram, Tally};

/// With more sectors than this, only runs are counted.
pub const MAX_COUNTED_SECTORS: u64 = 1_000_000;

/// Spins drawn at a time.
const PAGE: usize = 1024;

/// Spins of one spinner. A sector here is one of its different results, counted from 0.
pub struct Spins {
    sectors: u64,
    /// The sectors' chances, unless they are equal.
    aliases: Option<AliasTable>,
}

impl Spins {
    /// A weighted `wheel` has at most [`MAX_COUNTED_SECTORS`] results.
    pub fn new(wheel: &Wheel) -> Self {
        let aliases = match wheel {
            Wheel::Even(_) => None,
            Wheel::Weighted(weights) => {
                let weights = weights.iter().map(|&weight| weight.into());
                Some(AliasTable::new(weights.collect()))
            }
        };
        let sectors = wheel.results();
        Self { sectors, aliases }
    }

    /// Draws up to a page of `spins`.
    fn draw(&self, spins: usize, stream: &mut Stream) -> Vec<u64> {
        if let Some(aliases) = &self.aliases {
            let words = &mut [[0; 4]; PAGE][..spins];
            stream.fill(words.as_flattened_mut());
            let pick = |&bits| aliases.pick(u32::from_le_bytes(bits), stream).into();
            return words.iter().map(pick).collect();
        }
        let per_word = MixedRadix::draws_per_word(self.sectors);
        let radix = MixedRadix::new(self.sectors.pow(per_word));
        let mut page = vec![0; spins];
        for spins in page.chunks_mut(per_word as usize) {
            let mut digits = radix.digits(stream.word(), stream);
            spins.fill_with(|| digits.take(self.sectors));
        }
        page
    }

    /// The spins of a block, a page at a time.
    fn pages(&self, block: Block) -> impl Iterator<Item = Vec<u64>> {
        let (mut stream, spins) = (block.stream(), block.plays() as usize);
        let page = move |done| self.draw(PAGE.min(spins - done), &mut stream);
        (0..spins).step_by(PAGE).map(page)
    }

    /// The spins of the block with this `index` and of all the blocks after it, one by one.
    fn onward(&self, index: u64, block: Block) -> impl Iterator<Item = u64> {
        let blocks = (index..).map(move |index| Block { index, ..block });
        let blocks = blocks.take_while(|block| block.plays() > 0);
        blocks.flat_map(|block| self.pages(block)).flatten()
    }
}

impl Simulation for Spins {
    fn block_size(&self) -> u64 {
        1 << 21
    }

    /// A run is counted by the block that holds the spin before it, and the very first run by the
    /// first block. So a block reads on into the next, and the tallies add up in any order.
    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()> {
        if self.sectors == 1 {
            // There is nothing to draw, and the first block would read on through all the others.
            tally.sectors.add(1, block.plays());
            tally.runs.add(block.total, (block.index == 0).into());
            return Ok(());
        }
        let mut runs = Runs {
            sector: self.onward(block.index, block).next().unwrap_or_default(),
            length: 0,
            is_ours: block.index == 0,
            lengths: &mut tally.runs,
        };
        for page in self.pages(block) {
            if self.sectors <= MAX_COUNTED_SECTORS {
                page.iter().for_each(|spin| tally.sectors.add(spin + 1, 1));
            }
            page.chunks(64).for_each(|spins| runs.extend(spins));
        }
        let mut later = self.onward(block.index + 1, block);
        if let Some(next) = later.next() {
            runs.extend(&[next]);
            while runs.is_ours && later.next() == Some(next) {
                runs.length += 1;
                budget.spend(10)?;
            }
        }
        runs.finish();
        Ok(())
    }
}

/// Counts runs by their length.
struct Runs<'a> {
    /// The sector and the length so far of the run under way, and whether it is ours to count.
    sector: u64,
    length: u64,
    is_ours: bool,
    lengths: &'a mut Histogram,
}

impl Runs<'_> {
    /// Takes in 1 to 64 `spins`. Their runs are measured together, from a bit for each spin.
    fn extend(&mut self, spins: &[u64]) {
        // A bit is set where a run starts.
        let mark = |marks: u64, pair: &[u64]| 2 * marks + u64::from(pair[0] != pair[1]);
        let changes = mark(spins.windows(2).rfold(0, mark), &[self.sector, spins[0]]);
        self.sector = spins[spins.len() - 1];
        let Some(latest) = changes.checked_ilog2() else {
            self.length += spins.len() as u64;
            return;
        };
        self.length += u64::from(changes.trailing_zeros());
        self.finish();
        (self.length, self.is_ours) = (spins.len() as u64 - u64::from(latest), true);

        // Every other run that starts here ends here too, at the next set bit.
        let mut open = changes ^ (1 << latest);
        let mut length = 0;
        while open != 0 {
            length += 1;
            let ended = open & (changes >> length);
            self.lengths.add(length, ended.count_ones().into());
            open ^= ended;
        }
    }

    fn finish(&mut self) {
        self.lengths.add(self.length, self.is_ours.into());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::random::seeded(256))]

        /// Tiny blocks make runs cross many of them.
        #[test]
        fn the_tally_is_that_of_the_spins_one_by_one(
            sectors in prop_oneof![2..4u64, 2..200u64, Just(20_000), Just(1 << 32), Just(3 << 61)],
            heaviest in prop_oneof![Just(1), 2..100u64, Just(1 << 60)],
            size in prop_oneof![1..5u64, 1..400u64],
            total in 1..600u64,
            seed: u64,
        ) {
            let wheel = match sectors {
                ..200 => {
                    let weights = (0..sectors).map(|sector| if sector == 1 { heaviest } else { 1 });
                    Wheel::of_weights(weights.collect()).unwrap()
                }
                _ => Wheel::Even(sectors),
            };
            let spins = Spins::new(&wheel);
            let block = |index| Block { seed: seed.into(), index, size, total };
            let mut tally = Tally::default();
            for index in (0..total.div_ceil(size)).rev() {
                spins.play(block(index), &mut tally, &Budget::unlimited()).unwrap();
            }

            let all: Vec<_> = spins.onward(0, block(0)).collect();
            let (mut counts, mut runs) = (BTreeMap::new(), BTreeMap::new());
            for run in all.chunk_by(|one, next| one == next) {
                *runs.entry(run.len() as u64).or_default() += 1;
                if sectors <= MAX_COUNTED_SECTORS {
                    *counts.entry(run[0] + 1).or_default() += run.len() as u64;
                }
            }
            prop_assert_eq!(all.len() as u64, total);
            prop_assert_eq!(tally.sectors.counts().collect::<BTreeMap<_, _>>(), counts);
            prop_assert_eq!(tally.runs.counts().collect::<BTreeMap<_, _>>(), runs);
        }
    }
}
