//! Runs a batch of spins by their symbols' counts, for the games that pay by counts of cells.
//!
//! A window's counts are the sum of its columns', so a few additions dismiss every spin that has
//! too few of each symbol. Where counts alone decide the wins, as with `Anywhere`, the other spins
//! need no cells either. A win clears all the cells of its symbols, so a fall sets those counts to 0
//! and adds the counts of what comes in, which are a difference of the strip's prefix sums.
//!
//! The spins fall together, a window at a time. Those that win again are picked out in a loop of
//! their own, which has no branch to guess wrong and holds up none of the longer work.

use wide::u8x16;

use super::batch::{keep_first, stops_at};
use super::rules::{Cascade, CountRule, MAX_SYMBOLS, Reel, SIDE, Spin, Stops, Symbol, Win};
use crate::error::Result;

/// The most rules. Each has a lane: a nibble of a column's counts, and a byte of a window's.
const LANES: usize = 16;
/// The lane of the wilds, whose rule comes first.
const WILDS: usize = 0;
/// A window's count is biased so that it is this, its top bit, at the lowest count that wins.
const WINNING: u8 = 128;
const LOW_NIBBLES: u64 = u64::from_le_bytes([0x0f; 8]);
const ONE_PER_NIBBLE: u64 = u64::from_le_bytes([0x11; 8]);

/// The steps that a spin's first counts take, and each window in which a count is high enough.
const SCREEN_STEPS: u64 = 4;
const FALL_STEPS: u64 = 16;

/// A count of 1 in this lane of a column. The first eight lanes have the low nibbles.
const fn one_in(lane: usize) -> u64 {
    1 << (8 * (lane % 8) + 4 * (lane / 8))
}

/// A strip as counts. A place on it is a stop plus `SIDE`, which leaves room for a fall above stop 0.
struct CountedStrip {
    /// For each place, the counts of all the cells before it. They wrap, but a difference is right.
    prefix_sums: Vec<u64>,
    /// A whole number of turns of the strip, and no less than `SIDE`.
    period: usize,
}

impl CountedStrip {
    /// `ones` says what a cell adds, by its symbol.
    fn new(reel: &Reel, ones: &[u64; MAX_SYMBOLS]) -> Self {
        let period = SIDE.next_multiple_of(reel.stops());
        let mut prefix_sums = vec![0u64];
        for place in 0..SIDE + period + SIDE {
            let symbol = reel.columns[(place + period - SIDE) % reel.stops()].at(0);
            prefix_sums.push(prefix_sums[place].wrapping_add(ones[usize::from(symbol)]));
        }
        Self {
            prefix_sums,
            period,
        }
    }

    /// The counts of the cells from one place up to another, at most `SIDE` further on.
    #[inline(always)]
    fn between(&self, start: usize, end: usize) -> u64 {
        self.prefix_sums[end].wrapping_sub(self.prefix_sums[start])
    }

    /// A `column` and the place of its `top`, once the `cleared` lanes have gone and it is refilled.
    #[inline(always)]
    fn fall(&self, column: u64, top: usize, cleared: u64) -> (u64, u32) {
        // The product adds up all the nibbles in its highest.
        let gone = (column & cleared).wrapping_mul(ONE_PER_NIBBLE) >> 60;
        let above = top - gone as usize;
        let column = (column & !cleared) + self.between(above, top);
        let top = if above < SIDE {
            above + self.period
        } else {
            above
        };
        (column, top as u32)
    }
}

/// A spin that may still win.
#[derive(Clone, Copy)]
struct LiveSpin {
    /// The lanes that go in the next fall, as a mask for a column.
    cleared: u64,
    /// Its index in the batch, and among the spins that have fallen.
    index: u16,
    fallen: u16,
}

/// A window as the counts of each column, and the place of its top cell.
struct CountedWindow<const REELS: usize> {
    columns: [u64; REELS],
    tops: [u32; REELS],
}

pub struct CountTables {
    strips: Vec<CountedStrip>,
    /// By reel and stop, what lands there adds to a window's counts.
    landed: Vec<Vec<u8x16>>,
    rows: usize,
    /// A 1 in each lane to whose count the wilds add.
    takes_wilds: [u8; LANES],
    bias: u8x16,
    /// By lane, and by how far its count is past `WINNING`. None if only cells that touch win.
    wins: Option<Vec<Vec<Win>>>,
    /// For each lane, the lanes that its win clears.
    clears: [u64; LANES],
}

impl CountTables {
    /// None unless every win needs some count of cells, and each symbol has one lane at most.
    pub fn new(spin: &Spin) -> Option<Self> {
        let mut rules = Vec::new();
        for scorer in &spin.scorers {
            rules.extend(scorer.count_rules()?);
        }
        let mut symbols: Vec<Symbol> = rules.iter().flat_map(|it| it.symbols.clone()).collect();
        symbols.sort_unstable();
        let is_shared = symbols.windows(2).any(|pair| pair[0] == pair[1]);
        let expands = spin.reels.iter().any(|it| it.landed() != it.columns);
        if rules.len() > LANES || is_shared || expands {
            return None;
        }

        let counted = |(index, reel)| {
            let mut ones = [0; MAX_SYMBOLS];
            for (lane, rule) in rules.iter().enumerate() {
                if rule.cells.rows(index) != 0 {
                    (rule.symbols.iter()).for_each(|&it| ones[usize::from(it)] = one_in(lane));
                }
            }
            CountedStrip::new(reel, &ones)
        };
        let (mut takes_wilds, mut bias, mut clears) = ([0; LANES], [0; LANES], [0; LANES]);
        let mut wins = vec![Vec::new(); LANES * SIDE * SIDE];
        for (lane, rule) in rules.iter().enumerate() {
            if let Some(fewest) = rule.wins.iter().position(|wins| !wins.is_empty()) {
                bias[lane] = WINNING - fewest as u8;
                let paying = &rule.wins[fewest..];
                wins[lane * SIDE * SIDE..][..paying.len()].clone_from_slice(paying);
            }
            clears[lane] = 0xf * one_in(lane);
            if rule.takes_wilds {
                takes_wilds[lane] = 1;
                clears[lane] |= 0xf * one_in(WILDS);
            }
        }
        let mut tables = Self {
            strips: spin.reels.iter().enumerate().map(counted).collect(),
            landed: Vec::new(),
            rows: spin.rows(),
            takes_wilds,
            bias: u8x16::new(bias),
            wins: (!rules.iter().any(|it: &CountRule| it.must_touch)).then_some(wins),
            clears,
        };
        for (strip, reel) in tables.strips.iter().zip(&spin.reels) {
            let landed = |top| tables.added(&[strip.between(top, top + tables.rows)]);
            let landed = (SIDE..SIDE + reel.stops()).map(landed).collect();
            tables.landed.push(landed);
        }
        Some(tables)
    }

    /// What these `columns` add to a window's counts, with the wilds.
    #[inline(always)]
    fn added(&self, columns: &[u64]) -> u8x16 {
        let (mut low, mut high) = (0, 0);
        for column in columns {
            low += column & LOW_NIBBLES;
            high += column >> 4 & LOW_NIBBLES;
        }
        let wilds = u64::from(low.to_le_bytes()[WILDS]);
        let takes_wilds = u128::from_le_bytes(self.takes_wilds);
        low += wilds * takes_wilds as u64;
        high += wilds * (takes_wilds >> 64) as u64;
        u8x16::new((u128::from(high) << 64 | u128::from(low)).to_le_bytes())
    }

    /// Runs a batch of spins, whose `stops` have a row for each reel, and gives the steps that took.
    ///
    /// `visit` gets each win with the index of its spin. A spin falls no more once that says false.
    pub fn run<const BATCH: usize>(
        &self,
        spin: &Spin,
        stops: &[[u32; BATCH]],
        visit: impl FnMut(usize, Win) -> bool,
    ) -> Result<u64> {
        let mut counts = [self.bias; BATCH];
        for (landed, stops) in self.landed.iter().zip(stops) {
            for (counts, &stop) in counts.iter_mut().zip(stops) {
                *counts += landed[stop as usize];
            }
        }
        self.run_counted(spin, stops, &mut counts, visit)
    }

    /// Like `run`, for so many `spins` from the stops `next` on, the last reel turning fastest.
    /// Neighbours then share the sum of the other reels' counts. `rows` is room to work in.
    pub fn run_in_order<const BATCH: usize>(
        &self,
        spin: &Spin,
        (mut next, spins): (Stops, usize),
        rows: &mut [[u32; BATCH]],
        visit: impl FnMut(usize, Win) -> bool,
    ) -> Result<u64> {
        let (mut counts, last) = (Vec::with_capacity(spins), self.landed.len() - 1);
        while counts.len() < spins {
            let turning = &self.landed[last][next[last] as usize..];
            let (start, end) = (counts.len(), spins.min(counts.len() + turning.len()));
            let mut shared = self.bias;
            for reel in 0..last {
                shared += self.landed[reel][next[reel] as usize];
                rows[reel][start..end].fill(next[reel]);
            }
            for (offset, stop) in rows[last][start..end].iter_mut().enumerate() {
                *stop = next[last] + offset as u32;
            }
            counts.extend(turning[..end - start].iter().map(|&it| shared + it));
            next[last] = 0;
            for reel in (0..last).rev() {
                next[reel] += 1;
                if (next[reel] as usize) < self.landed[reel].len() {
                    break;
                }
                next[reel] = 0;
            }
        }
        self.run_counted(spin, rows, &mut counts, visit)
    }

    /// Runs the spins whose first windows have these `counts`, with the wilds and the bias.
    fn run_counted<const BATCH: usize>(
        &self,
        spin: &Spin,
        stops: &[[u32; BATCH]],
        counts: &mut [u8x16],
        mut visit: impl FnMut(usize, Win) -> bool,
    ) -> Result<u64> {
        let mut passed: Vec<_> = (0..counts.len() as u16).collect();
        let kept = keep_first(&mut passed, |it| counts[usize::from(it)].move_mask() != 0);
        let (passed, mut steps) = (&passed[..kept], SCREEN_STEPS * counts.len() as u64);

        let Some(wins) = &self.wins else {
            let (prizes, window_steps) = (&mut Vec::new(), spin.window_steps());
            for &index in passed {
                spin.run(&stops_at(stops, index.into()), prizes, |scored| {
                    steps += window_steps;
                    let prizes = scored.prizes.iter();
                    prizes.fold(true, |_, prize| visit(index.into(), prize.win))
                })?;
            }
            return Ok(steps);
        };
        // With the number of reels known, the loops over them are unrolled.
        let follow = match self.strips.len() {
            3 => Self::follow::<3, BATCH>,
            4 => Self::follow::<4, BATCH>,
            5 => Self::follow::<5, BATCH>,
            6 => Self::follow::<6, BATCH>,
            7 => Self::follow::<7, BATCH>,
            _ => Self::follow::<SIDE, BATCH>,
        };
        let cascade = spin.cascade.as_ref();
        let windows = follow(self, (wins, cascade), (stops, counts), passed, visit)?;
        Ok(steps + FALL_STEPS * windows)
    }

    /// Pays the spins that `passed` with their falls, and gives the number of windows.
    fn follow<const REELS: usize, const BATCH: usize>(
        &self,
        (wins, cascade): (&[Vec<Win>], Option<&Cascade>),
        (stops, counts): (&[[u32; BATCH]], &mut [u8x16]),
        passed: &[u16],
        mut visit: impl FnMut(usize, Win) -> bool,
    ) -> Result<u64> {
        let start = |(fallen, &index): (usize, &u16)| LiveSpin {
            cleared: 0,
            index,
            fallen: fallen as u16,
        };
        let mut live: Vec<_> = passed.iter().enumerate().map(start).collect();
        let (mut fallen, mut windows) = (Vec::<CountedWindow<REELS>>::new(), 0);
        for falls in 0.. {
            windows += live.len() as u64;
            let multiplier = cascade.map_or(1, |it| it.multiplier(falls));
            self.pay(wins, counts, &mut live, |index, win| {
                visit(index, win.scoring_times(multiplier))
            });
            let Some(first) = cascade.and_then(|_| live.iter().find(|it| it.cleared != 0)) else {
                break;
            };
            Cascade::check_falls(falls + 1, &stops_at(stops, first.index.into())[..REELS])?;
            if falls == 0 {
                fallen = self.fall_first(stops, &live, counts);
            } else {
                self.fall_again(&mut fallen, &live, counts);
            }
            let kept = keep_first(&mut live, |spin| {
                (counts[usize::from(spin.index)].move_mask() != 0) & (spin.cleared != 0)
            });
            live.truncate(kept);
        }
        Ok(windows)
    }

    /// Passes `visit` the wins in the window of each `live` spin, and notes the lanes that they clear.
    #[inline(never)]
    fn pay(
        &self,
        wins: &[Vec<Win>],
        counts: &[u8x16],
        live: &mut [LiveSpin],
        mut visit: impl FnMut(usize, Win) -> bool,
    ) {
        let bias = self.bias.as_array_ref();
        for spin in live {
            let counts = &counts[usize::from(spin.index)];
            let (mut lanes, counts) = (counts.move_mask(), counts.as_array_ref());
            let wilds = counts[WILDS] - bias[WILDS];
            let (mut cleared, mut goes_on) = (0, true);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                lanes &= lanes - 1;
                // A symbol wins only with a cell of its own.
                if counts[lane] - bias[lane] == wilds * self.takes_wilds[lane] {
                    continue;
                }
                for &win in &wins[lane * SIDE * SIDE + usize::from(counts[lane] - WINNING)] {
                    goes_on = visit(spin.index.into(), win);
                    cleared |= self.clears[lane];
                }
            }
            spin.cleared = if goes_on { cleared } else { 0 };
        }
    }

    /// The second window of each `live` spin, whose `counts` it updates.
    #[inline(never)]
    fn fall_first<const REELS: usize, const BATCH: usize>(
        &self,
        stops: &[[u32; BATCH]],
        live: &[LiveSpin],
        counts: &mut [u8x16],
    ) -> Vec<CountedWindow<REELS>> {
        let (strips, stops) = (&self.strips[..REELS], &stops[..REELS]);
        let mut fallen = Vec::with_capacity(live.len());
        for spin in live {
            let (mut columns, mut tops) = ([0; REELS], [0; REELS]);
            let index = usize::from(spin.index) % BATCH;
            for reel in 0..REELS {
                let top = stops[reel][index] as usize + SIDE;
                let column = strips[reel].between(top, top + self.rows);
                (columns[reel], tops[reel]) = strips[reel].fall(column, top, spin.cleared);
            }
            counts[index] = self.bias + self.added(&columns);
            fallen.push(CountedWindow { columns, tops });
        }
        fallen
    }

    /// Takes each `live` spin on to its next window, and updates its `counts`.
    #[inline(never)]
    fn fall_again<const REELS: usize>(
        &self,
        fallen: &mut [CountedWindow<REELS>],
        live: &[LiveSpin],
        counts: &mut [u8x16],
    ) {
        let strips = &self.strips[..REELS];
        for spin in live {
            let CountedWindow { columns, tops } = &mut fallen[usize::from(spin.fallen)];
            for (reel, strip) in strips.iter().enumerate() {
                (columns[reel], tops[reel]) =
                    strip.fall(columns[reel], tops[reel] as usize, spin.cleared);
            }
            counts[usize::from(spin.index)] = self.bias + self.added(columns);
        }
    }
}
