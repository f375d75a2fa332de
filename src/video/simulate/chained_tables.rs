//! The quickest tables, for a game of common size: one diagram whose states also hold the total
//! so far. A spin is then two to four lookups, each of which gives the row for the next, and the
//! last gives the spin's outcome.

use super::draws::{BATCH, batches};
use super::split_tables::SplitTables;
use crate::budget::Budget;
use crate::error::Result;
use crate::numbering::Numbering;
use crate::random::{MixedRadix, Stream};
use crate::video::automata::CountCodes;
use crate::video::rules::Score;

/// The most cells in the table of one reel.
const MAX_REEL_CELLS: usize = 1 << 22;
/// Neighbouring reels are read as one while their table stays this small. The first table is read
/// evenly all over, and the later ones mostly in a few rows, so those may be larger.
const MAX_FUSED_CELLS: [usize; 2] = [1 << 17, 1 << 20];

/// Spins take turns among this many counters for each outcome. Most spins come out alike, and with
/// one counter each would wait for the last. One word serves this many draws of any table.
const LANES: usize = 3;
const _: () = assert!(MixedRadix::draws_per_word(MAX_FUSED_CELLS[1] as u64) >= LANES as u32);

type LaneCounts = [u32; LANES];

/// Fills a batch with outcomes.
type Fill = fn(&[ChainedTable], &mut Stream, &mut [u16; BATCH]);

/// A draw below `bound`, and for each state a row with the next state for each value of it.
struct ChainedTable {
    bound: u64,
    next: Vec<u16>,
}

pub struct ChainedTables {
    tables: Vec<ChainedTable>,
    fill: Fill,
    /// What each outcome gives.
    pub scores: Vec<Score>,
}

impl ChainedTables {
    /// None if the game is too large for it.
    pub fn new(split: &SplitTables, codes: &CountCodes, budget: &Budget) -> Result<Option<Self>> {
        let (1, Some(cycle)) = (split.len(), MixedRadix::product(&split.bounds)) else {
            return Ok(None);
        };
        let mut tables = Vec::new();
        let mut paths = vec![0];
        for (index, &bound) in split.bounds.iter().enumerate() {
            let cells = paths.len() * bound as usize;
            if cells > MAX_REEL_CELLS {
                return Ok(None);
            }
            budget.spend(5 * cells as u64)?;
            let mut reached = Numbering::new();
            let row = |&path: &u64| {
                (0..bound as usize).map(move |draw| split.follow_first(path, index, draw))
            };
            let next = paths.iter().flat_map(row).map(|path| reached.number(path));
            let Some(next) = next.map(|state| state.try_into().ok()).collect() else {
                return Ok(None);
            };
            paths = reached.into_values();
            append(&mut tables, ChainedTable { bound, next });
        }
        let fill = match (tables.len(), MixedRadix::product(&[cycle; 2]).is_some()) {
            (1, true) => fill::<1, 2>,
            (2, true) => fill::<2, 2>,
            (3, true) => fill::<3, 2>,
            (4, true) => fill::<4, 2>,
            (2, false) => fill::<2, 1>,
            (3, false) => fill::<3, 1>,
            (4, false) => fill::<4, 1>,
            (5, false) => fill::<5, 1>,
            _ => return Ok(None),
        };
        let scores = paths
            .into_iter()
            .map(|path| codes.score(SplitTables::end(path)));
        Ok(Some(Self {
            tables,
            fill,
            scores: scores.collect(),
        }))
    }

    /// Draws one spin.
    pub fn draw(&self, stream: &mut Stream) -> Score {
        let follow = |state, table: &ChainedTable| {
            let cell = state * table.bound + stream.below(table.bound);
            table.next[cell as usize].into()
        };
        self.scores[self.tables.iter().fold(0, follow) as usize]
    }

    /// Draws a batch of spins, each as its place in `scores`.
    pub fn fill(&self, stream: &mut Stream, outcomes: &mut [u16; BATCH]) {
        (self.fill)(&self.tables, stream, outcomes);
    }

    /// Draws so many `spins`, and counts them by their place in `scores`.
    pub fn count(&self, spins: usize, stream: &mut Stream) -> Vec<u64> {
        let mut counts = vec![[0; LANES]; self.scores.len()];
        if let [first, last] = &self.tables[..] {
            // The last table has few, long rows. The spins that need one row use it together, so it
            // stays in the cache; and where it gives one score all along, the spin is settled.
            let rows = last.next.chunks(last.bound as usize);
            let mut states = vec![[0; LANES]; rows.len()];
            count_row(&first.next, spins, stream, &mut states);
            for (row, lanes) in rows.zip(states) {
                let spins: u32 = lanes.iter().sum();
                let score = |outcome: &u16| self.scores[usize::from(*outcome)];
                if row.iter().all(|outcome| score(outcome) == score(&row[0])) {
                    counts[usize::from(row[0])][0] += spins;
                } else {
                    count_row(row, spins as usize, stream, &mut counts);
                }
            }
        } else {
            let mut outcomes = [0; BATCH];
            for spins in batches(spins) {
                self.fill(stream, &mut outcomes);
                let (turns, rest) = outcomes[..spins].as_chunks::<LANES>();
                let mut count = |(lane, &it): (usize, &u16)| counts[usize::from(it)][lane] += 1;
                for turn in turns {
                    turn.iter().enumerate().for_each(&mut count);
                }
                rest.iter().enumerate().for_each(count);
            }
        }
        let sum = |lanes: LaneCounts| lanes.iter().sum::<u32>().into();
        counts.into_iter().map(sum).collect()
    }
}

/// Draws a cell of `row` for each of so many `spins`, and counts what those cells hold.
fn count_row(row: &[u16], spins: usize, stream: &mut Stream, counts: &mut [LaneCounts]) {
    let bound = row.len() as u64;
    let radix = MixedRadix::new(bound.pow(LANES as u32));
    let mut words = [[0; 8]; BATCH];
    for turns in batches(spins / LANES) {
        stream.fill(words[..turns].as_flattened_mut());
        for word in &words[..turns] {
            let mut digits = radix.digits(u64::from_le_bytes(*word), stream);
            (0..LANES)
                .for_each(|lane| counts[usize::from(row[digits.take(bound) as usize])][lane] += 1);
        }
    }
    for _ in 0..spins % LANES {
        counts[usize::from(row[stream.below(bound) as usize])][0] += 1;
    }
}

/// Adds a table, or joins it to the last one if the result is small.
fn append(tables: &mut Vec<ChainedTable>, table: ChainedTable) {
    let most = MAX_FUSED_CELLS[usize::from(tables.len() > 1)];
    let width = table.bound as usize;
    match tables.last_mut() {
        Some(last) if last.next.len() <= most / width => {
            let row = |&state: &u16| &table.next[usize::from(state) * width..][..width];
            last.next = last.next.iter().flat_map(row).copied().collect();
            last.bound *= table.bound;
        }
        _ => tables.push(table),
    }
}

/// For so many `TABLES`, where a word serves this many `SPINS`.
fn fill<const TABLES: usize, const SPINS: usize>(
    tables: &[ChainedTable],
    stream: &mut Stream,
    outcomes: &mut [u16; BATCH],
) {
    let tables: [_; TABLES] =
        std::array::from_fn(|index| (tables[index].bound, &*tables[index].next));
    let cycle: u64 = tables.iter().map(|&(bound, _)| bound).product();
    let radix = MixedRadix::new(cycle.pow(SPINS as u32));
    let words = &mut [[0; 8]; BATCH][..BATCH / SPINS];
    stream.fill(words.as_flattened_mut());
    let mut cells = [0; BATCH];
    let (earlier, (last_bound, last)) = (&tables[..TABLES - 1], tables[TABLES - 1]);
    for (word, cells) in words.iter().zip(cells.as_chunks_mut::<SPINS>().0) {
        let mut digits = radix.digits(u64::from_le_bytes(*word), stream);
        let mut cell =
            |state: u16, bound| usize::from(state) * bound as usize + digits.take(bound) as usize;
        *cells = std::array::from_fn(|_| {
            let follow = |state, &(bound, next): &(u64, &[u16])| next[cell(state, bound)];
            let state = earlier.iter().fold(0, follow);
            cell(state, last_bound) as u32
        });
    }
    // The last table is the largest. In a loop of their own, its misses of the cache overlap.
    for (outcome, &cell) in outcomes.iter_mut().zip(&cells) {
        *outcome = last[cell as usize];
    }
}
