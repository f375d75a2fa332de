//! Spins many times, counting the sectors and the runs.
//!
//! Spins are drawn in groups, as the digits of one number. A table says where runs start within a
//! group, and the runs are then measured 64 spins at a time, from one bit for each spin.

use std::iter;

use num_bigint::BigUint;

use super::Wheel;
use super::draws::{EvenGroups, GroupSource, WeightedGroups};
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel::{Block, Simulation};
use crate::random::{AliasTable, Stream};
use crate::tally::{Histogram, Tally};

/// With more sectors than this, only runs are counted.
pub const MAX_COUNTED_SECTORS: u64 = 1_000_000;

/// The most kinds of group, so that their table and counts stay in the processor's cache.
const MAX_GROUPS: u64 = 1 << 14;

/// With no more changes than this in 64 spins, their runs are measured one by one.
const FEW_CHANGES: u32 = 16;

/// Spins of one spinner. A sector here is one of its different results.
pub struct Spins {
    sectors: u64,
    /// Spins in a group. They are its digits in base `sectors`, the lowest first.
    group_size: u32,
    /// One for each group, if a group has several spins.
    shapes: Vec<GroupShape<u8>>,
    /// The groups' chances, unless they are equal.
    aliases: Option<AliasTable>,
}

/// What the runs need to know of a group.
#[derive(Clone, Copy)]
struct GroupShape<Sector> {
    first: Sector,
    last: Sector,
    /// Bit `i` is set if spin `i` differs from the one before it. Bit 0 is clear.
    changes: u16,
}

impl Spins {
    /// A weighted `wheel` has at most [`MAX_COUNTED_SECTORS`] results.
    pub fn new(wheel: &Wheel) -> Self {
        let sectors = wheel.results();
        let mut spins = Self {
            sectors,
            group_size: MAX_GROUPS.checked_ilog(sectors).unwrap_or(1).max(1),
            shapes: Vec::new(),
            aliases: None,
        };
        if let Wheel::Weighted(weights) = wheel {
            let longer = |groups: Vec<BigUint>, _| {
                let each = weights
                    .iter()
                    .map(|weight| groups.iter().map(move |group| group * weight));
                each.flatten().collect()
            };
            let groups = (0..spins.group_size).fold(vec![1u8.into()], longer);
            spins.aliases = Some(AliasTable::new(groups));
        }
        if spins.group_size > 1 {
            let shape = |group| {
                let digits: Vec<_> = spins.digits(group).collect();
                let changed = (1..digits.len()).filter(|&i| digits[i] != digits[i - 1]);
                GroupShape {
                    first: digits[0] as u8,
                    last: digits[digits.len() - 1] as u8,
                    changes: changed.map(|i| 1 << i).sum(),
                }
            };
            spins.shapes = (0..spins.kinds_of_group()).map(shape).collect();
        }
        spins
    }

    fn kinds_of_group(&self) -> u64 {
        self.sectors.pow(self.group_size)
    }

    /// The spins of a group, counted from 0.
    fn digits(&self, group: u64) -> impl Iterator<Item = u64> {
        let rests = iter::successors(Some(group), |rest| Some(rest / self.sectors));
        (rests.map(|rest| rest % self.sectors)).take(self.group_size as usize)
    }

    /// The spins of a block and of all the blocks after it, one by one.
    fn onward<G: GroupSource>(
        &self,
        block: Block,
        groups: impl Fn(Stream) -> G,
    ) -> impl Iterator<Item = u64> {
        let blocks = (block.index..).map(move |index| Block { index, ..block });
        blocks
            .take_while(|block| block.plays() > 0)
            .flat_map(move |block| {
                let mut groups = groups(block.stream());
                let spins = iter::repeat_with(move || groups.draw()).flat_map(|it| self.digits(it));
                spins.take(block.plays() as usize)
            })
    }

    /// Draws `count` groups and measures their runs. `look_up` is told of each.
    #[inline]
    fn scan(
        &self,
        groups: &mut impl GroupSource,
        count: u64,
        runs: &mut Runs,
        mut look_up: impl FnMut(u64) -> GroupShape<u64>,
    ) {
        let (mut left, mut last) = (count, runs.sector);
        while left > 0 {
            let batch = left.min((64 / self.group_size).into());
            let (mut changes, mut spins) = (0, 0);
            for _ in 0..batch {
                let shape = look_up(groups.draw());
                changes |= (u64::from(shape.changes) | u64::from(shape.first != last)) << spins;
                spins += self.group_size;
                last = shape.last;
            }
            runs.extend(changes, spins);
            left -= batch;
        }
        runs.sector = last;
    }

    /// Adds the counts of groups to those of their sectors, one digit at a time.
    fn count_sectors(&self, mut counts: Vec<u32>, sectors: &mut Histogram) {
        for _ in 0..self.group_size {
            let by_higher_digits = counts.chunks(self.sectors as usize);
            for chunk in by_higher_digits.clone() {
                for (sector, &count) in (1..).zip(chunk) {
                    sectors.add(sector, count.into());
                }
            }
            counts = by_higher_digits.map(|chunk| chunk.iter().sum()).collect();
        }
    }

    /// A run is counted by the block that holds the spin before it, and the very first run by the
    /// first block. So a block reads on into the next, and the tallies add up in any order.
    fn play_with<G: GroupSource>(
        &self,
        groups_of: impl Fn(Stream) -> G,
        block: Block,
        tally: &mut Tally,
        budget: &Budget,
    ) -> Result<()> {
        let (sectors, lengths) = (&mut tally.sectors, &mut tally.runs);
        if self.sectors == 1 {
            // There is nothing to draw, and the first block would read on through all the others.
            sectors.add(1, block.plays());
            if block.index == 0 {
                lengths.add(block.total, 1);
            }
            return Ok(());
        }

        let mut groups = groups_of(block.stream());
        let first = self.onward(block, &groups_of).next().unwrap_or_default();
        let mut runs = Runs::new(first, block.index == 0, lengths);
        let whole_groups = block.plays() / u64::from(self.group_size);
        let alone = |sector| GroupShape {
            first: sector,
            last: sector,
            changes: 0,
        };
        if self.sectors > MAX_COUNTED_SECTORS {
            self.scan(&mut groups, whole_groups, &mut runs, alone);
        } else {
            let mut counts = vec![0; self.kinds_of_group() as usize];
            self.scan(&mut groups, whole_groups, &mut runs, |group| {
                counts[group as usize] += 1;
                (self.shapes.get(group as usize)).map_or(alone(group), |shape| GroupShape {
                    first: shape.first.into(),
                    last: shape.last.into(),
                    changes: shape.changes,
                })
            });
            self.count_sectors(counts, sectors);
        }
        let spare_spins = block.plays() % u64::from(self.group_size);
        for sector in self.digits(groups.draw()).take(spare_spins as usize) {
            sectors.add(sector + 1, 1);
            runs.push(sector);
        }

        let index = block.index + 1;
        let mut later = self.onward(Block { index, ..block }, &groups_of);
        if let Some(next) = later.next() {
            runs.push(next);
            while runs.is_ours && later.next() == Some(next) {
                runs.length += 1;
                budget.spend(10)?;
            }
        }
        runs.finish();
        Ok(())
    }
}

impl Simulation for Spins {
    /// A whole number of groups.
    fn block_size(&self) -> u64 {
        u64::from(self.group_size) << 21
    }

    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()> {
        let kinds = self.kinds_of_group();
        match &self.aliases {
            Some(aliases) => {
                self.play_with(|it| WeightedGroups::new(it, aliases), block, tally, budget)
            }
            None => self.play_with(|it| EvenGroups::new(it, kinds), block, tally, budget),
        }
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

impl<'a> Runs<'a> {
    fn new(sector: u64, is_ours: bool, lengths: &'a mut Histogram) -> Self {
        Self {
            sector,
            length: 0,
            is_ours,
            lengths,
        }
    }

    fn push(&mut self, sector: u64) {
        self.extend(u64::from(sector != self.sector), 1);
        self.sector = sector;
    }

    /// Takes in up to 64 `spins`. Those that start a run have their bit set in `changes`.
    #[inline]
    fn extend(&mut self, changes: u64, spins: u32) {
        let Some(latest) = changes.checked_ilog2() else {
            self.length += u64::from(spins);
            return;
        };
        self.length += u64::from(changes.trailing_zeros());
        self.finish();
        (self.length, self.is_ours) = ((spins - latest).into(), true);

        // Every other run that starts here ends here too, at the next set bit.
        let mut open = changes ^ (1 << latest);
        if open.count_ones() <= FEW_CHANGES {
            while open != 0 {
                let after = changes >> open.trailing_zeros() >> 1;
                self.lengths.add(u64::from(after.trailing_zeros()) + 1, 1);
                open &= open - 1;
            }
        }
        let mut length = 0;
        while open != 0 {
            length += 1;
            let ended = open & (changes >> length);
            self.lengths.add(length, ended.count_ones().into());
            open ^= ended;
        }
    }

    #[inline]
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

            let all: Vec<_> = match &spins.aliases {
                Some(aliases) => spins.onward(block(0), |it| WeightedGroups::new(it, aliases)).collect(),
                None => spins.onward(block(0), |it| EvenGroups::new(it, spins.kinds_of_group())).collect(),
            };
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
