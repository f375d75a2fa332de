//! A spin as lookup tables: decision diagrams with their edges stored, by state and stop.
//!
//! One diagram serves a common game. Where that would be too large, the tracks are split into
//! groups, each with a diagram of its own, and the groups' pays add up.

use super::draws::{BATCH, Bucket};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::numbering::Numbering;
use crate::video::automata::diagram::Diagram;
use crate::video::automata::{Automata, Edge, Track};
use crate::video::rules::{Reel, Spin};

/// A path is the total so far, above this many bits that say where its state's row begins. They
/// are 0 for the state in which every track is dead. An edge is stored in the same way.
const STATE_BITS: u32 = 24;
const STATE: u64 = (1 << STATE_BITS) - 1;
/// The most cells in a group's table for one reel.
const MAX_REEL_CELLS: usize = 1 << 21;
/// The most cells in all.
const MAX_CELLS: usize = 1 << 25;
/// The first reels are read as one while many spins of a block still share each value of that draw.
const MAX_FUSED_CELLS: u64 = 1 << 16;

/// The edges of one diagram for one draw. Few of them differ, so each is stored once and the cells
/// are small, which keeps the tables in the cache.
struct Lookup {
    /// A row for each state, with a place in `edges` for each value of the draw.
    cells: Vec<u16>,
    /// The first pays nothing and leads to the dead state.
    edges: Vec<u64>,
}

impl Lookup {
    /// Takes one edge.
    #[inline]
    fn follow(&self, path: u64, draw: usize) -> u64 {
        (path & !STATE) + self.edges[usize::from(self.cells[(path & STATE) as usize + draw])]
    }
}

/// One diagram: a table for each draw.
type Group = Vec<Lookup>;

pub struct SplitTables {
    /// A spin is one draw below each of these: a reel's stop, or the stops of the first few.
    pub bounds: Vec<u64>,
    /// For each draw, what each of its values adds to the count code.
    codes: Vec<Vec<u16>>,
    groups: Vec<Group>,
}

impl SplitTables {
    /// With a draw for each reel. None if the game is too large, or pays too much, for tables.
    pub fn new(spin: &Spin, automata: &Automata, budget: &Budget) -> Result<Option<Self>> {
        if spin.win_bound >= 1 << (u64::BITS - STATE_BITS - automata.codes.bits) {
            return Ok(None);
        }
        let mut tracks = automata.tracks(|tokens| tokens << automata.codes.bits, budget)?;
        tracks.sort_by(|one, other| one.names().cmp(other.names()));

        let (mut groups, mut cells) = (Vec::new(), 0);
        let mut waiting = vec![&tracks[..]];
        while let Some(tracks) = waiting.pop() {
            if let Some(group) = store(spin, tracks, budget)? {
                cells += group.iter().map(|table| table.cells.len()).sum::<usize>();
                groups.push(group);
            } else if let Some(halves) = halves(tracks) {
                waiting.extend(halves);
            } else {
                return Ok(None);
            }
            if cells > MAX_CELLS {
                return Ok(None);
            }
        }
        Ok(Some(Self {
            bounds: spin.reels.iter().map(|reel| reel.stops() as u64).collect(),
            codes: automata.codes.of_stop.clone(),
            groups,
        }))
    }

    pub fn len(&self) -> usize {
        self.groups.len()
    }

    /// Takes a path of the first group, which starts at 0, through the draw of this `index`.
    pub fn follow_first(&self, path: u64, index: usize, draw: usize) -> u64 {
        let codes = u64::from(self.codes[index][draw]) << STATE_BITS;
        self.groups[0][index].follow(path, draw) + codes
    }

    /// The total at the end of a path.
    pub fn end(path: u64) -> u64 {
        path >> STATE_BITS
    }

    /// Joins the first two draws, so that one lookup does for two. None if that would be too large.
    pub fn fuse(&mut self) -> Option<()> {
        let &[height, width, _, ..] = &self.bounds[..] else {
            return None;
        };
        if height * width > MAX_FUSED_CELLS {
            return None;
        }
        let pairs = || (0..height as usize).flat_map(|a| (0..width as usize).map(move |b| (a, b)));
        let fuse = |group: &Group| {
            let mut edges = Numbering::new();
            edges.number(0);
            let cell = |(a, b)| edges.number(group[1].follow(group[0].follow(0, a), b));
            let cells = pairs().map(cell).map(|cell| cell.try_into().ok());
            Some(Lookup {
                cells: cells.collect::<Option<_>>()?,
                edges: edges.into_values(),
            })
        };
        let fused: Vec<_> = self.groups.iter().map(fuse).collect::<Option<_>>()?;
        for (group, table) in self.groups.iter_mut().zip(fused) {
            group.splice(..2, [table]);
        }
        let codes = pairs().map(|(a, b)| self.codes[0][a] + self.codes[1][b]);
        self.codes.splice(..2, [codes.collect()]);
        self.bounds.splice(..2, [height * width]);
        Some(())
    }

    /// The total of one spin.
    pub fn total(&self, draws: &[u32]) -> u64 {
        let steps = self.groups.iter().flat_map(|group| group.iter().zip(draws));
        let path = steps.fold(0, |path, (table, &draw)| table.follow(path, draw as usize));
        let codes = self.codes.iter().zip(draws);
        let codes: u16 = codes.map(|(shown, &draw)| shown[draw as usize]).sum();
        Self::end(path) + u64::from(codes)
    }

    /// The totals of a batch of spins, from the `buckets` of their first draw and a row of `later`
    /// draws for each other bound. Those past the last bucket mean nothing.
    pub fn totals(&self, buckets: &[Bucket], later: &[[u32; BATCH]], totals: &mut [u64; BATCH]) {
        for bucket in buckets {
            totals[bucket.spins.clone()].fill(self.codes[0][bucket.draw].into());
        }
        for (shown, draws) in self.codes[1..].iter().zip(later) {
            for (total, &draw) in totals.iter_mut().zip(draws) {
                *total += u64::from(shown[draw as usize]);
            }
        }
        let mut living = LiveSpins {
            spins: [0; BATCH],
            states: [0; BATCH],
            cells: [0; BATCH],
        };
        for group in &self.groups {
            living.add(group, buckets, later, totals);
        }
    }
}

/// The spins of a batch in which a group can still pay. In most its tracks soon die.
///
/// Every spin is written to the lists, and stays only if their end moves on, so there is no branch
/// to guess wrong. Lookups have loops of their own, in which misses of the cache overlap.
struct LiveSpins {
    spins: [u16; BATCH],
    states: [u32; BATCH],
    /// What the last lookup found.
    cells: [u16; BATCH],
}

impl LiveSpins {
    /// Adds a group's pay to the totals, a table at a time.
    #[inline(never)]
    fn add(
        &mut self,
        group: &Group,
        buckets: &[Bucket],
        later: &[[u32; BATCH]],
        totals: &mut [u64; BATCH],
    ) {
        let Self {
            spins,
            states,
            cells,
        } = self;
        let place = |spin: u16| usize::from(spin) % BATCH;
        let mut count = 0;
        // The spins of a bucket share their first edge, and so one row of the second table.
        for bucket in buckets {
            let edge = group[0].follow(0, bucket.draw);
            if edge > STATE {
                let totals = totals[bucket.spins.clone()].iter_mut();
                totals.for_each(|total| *total += edge >> STATE_BITS);
            }
            if edge & STATE != 0 {
                let row = &group[1].cells[(edge & STATE) as usize..];
                for (spin, &draw) in bucket.spins.clone().zip(&later[0][bucket.spins.clone()]) {
                    let cell = row[draw as usize];
                    (spins[count % BATCH], cells[count % BATCH]) = (spin as u16, cell);
                    count += usize::from(cell != 0);
                }
            }
        }

        for (index, (table, draws)) in group[1..].iter().zip(later).enumerate() {
            let (rows, edges) = (&*table.cells, &*table.edges);
            if index > 0 {
                for ((cell, &spin), &state) in cells.iter_mut().zip(&spins[..count]).zip(&*states) {
                    *cell = rows[(state + draws[place(spin)]) as usize];
                }
            }
            for index in 0..std::mem::take(&mut count).min(BATCH) {
                let (spin, edge) = (spins[index], edges[usize::from(cells[index])]);
                totals[place(spin)] += edge >> STATE_BITS;
                (spins[count % BATCH], states[count % BATCH]) = (spin, (edge & STATE) as u32);
                count += usize::from(edge & STATE != 0);
            }
        }
    }
}

/// Cuts sorted tracks in two. Lines that start alike live and die together, so they stay together.
fn halves(tracks: &[Track]) -> Option<[&[Track]; 2]> {
    let rank = |&cut: &usize| {
        let views = tracks[cut - 1].names().zip(tracks[cut].names());
        let shared = views.take_while(|(one, other)| one == other).count();
        (shared, cut.abs_diff(tracks.len() / 2))
    };
    let cut = (1..tracks.len()).min_by_key(rank)?;
    Some(tracks.split_at(cut).into())
}

/// The diagram of these tracks, with a table for each reel, unless it is too large.
fn store(spin: &Spin, tracks: &[Track], budget: &Budget) -> Result<Option<Group>> {
    let mut diagram = Diagram::new(spin, tracks, budget)?;
    let mut group = Group::new();
    for reel in 0..spin.reels.len() {
        let width = spin.reels.get(reel + 1).map_or(1, Reel::stops);
        let packed = |edge: &Edge| edge.pay << STATE_BITS | (u64::from(edge.next) * width as u64);
        let mut distinct = Numbering::new();
        distinct.number(0);
        let (mut cells, mut by_class) = (Vec::new(), Vec::new());
        let stored = diagram.advance(MAX_REEL_CELLS / width, budget, |_, edges, classes| {
            by_class.clear();
            by_class.extend(
                edges
                    .iter()
                    .map(|edge| distinct.number(packed(edge)) as u16),
            );
            cells.extend(
                classes
                    .of_stop
                    .iter()
                    .map(|&class| by_class[class as usize]),
            );
            Ok(())
        });
        match stored {
            Ok(()) if distinct.len() <= 1 << u16::BITS => {}
            Ok(()) | Err(Error::TooCostly(_) | Error::OutOfSteps) => {
                return budget.afford(0.0).map(|()| None);
            }
            Err(error) => return Err(error),
        }
        let edges = distinct.into_values();
        group.push(Lookup { cells, edges });
    }
    Ok(Some(group))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Seed;
    use crate::video::rules::{
        Design, Direction, Game, Lines, Pay, Scatter, Wild, WildMultipliers,
    };
    use crate::video::simulate::draws;
    use crate::video::simulate::windows::WindowSampler;
    use num_rational::Ratio;

    #[test]
    fn split_and_fused_tables_give_each_spin_the_total_that_the_rules_do() {
        let mut stream = Seed::from(1).play();
        let mut pick = |bound| stream.below(bound);
        let strip = |stops| (0..stops).map(|_| pick(12) as u8).collect();
        let reels = [90, 100, 110, 120, 130].map(strip).into();
        let payline = |_| (0..5).map(|_| pick(4) as usize).collect();
        let lines = Lines::new(
            (0..30).map(payline).collect(),
            Direction::Left,
            WildMultipliers::Largest,
        )
        .unwrap();
        let pay = |number: u8| Pay {
            symbol: number / 4,
            count: usize::from(number % 4) + 2,
            amount: u64::from(number) + 1,
        };
        let design = Design {
            names: vec![String::new(); 12],
            reels,
            rows: 4,
            cost: 1,
            scoring: std::sync::Arc::new(lines),
            pays: (0..44).map(pay).collect(),
            wilds: vec![Wild {
                symbol: 10,
                multiplier: 2,
                expands: false,
            }],
            scatters: vec![Scatter {
                symbol: 11,
                times_cost: [(1, 1000), (2, 3000), (3, 7000)]
                    .map(|(count, times)| (count, Ratio::from(times).into()))
                    .into(),
                reels: None,
                awards: Vec::new(),
            }],
            free_spins: None,
            cascade: None,
            multiplier: 1.into(),
            max_win: None,
        };
        let (spin, budget) = (Game::new(design).unwrap().paid, &Budget::unlimited());
        let automata = Automata::new(&spin, budget).unwrap().unwrap();
        let mut groups = SplitTables::new(&spin, &automata, budget).unwrap().unwrap();
        assert!(groups.len() > 1 && groups.fuse().is_some());

        let (mut later, mut totals) = ([[0; BATCH]; 3], [0; BATCH]);
        let (windows, mut checked) = (WindowSampler::new(&spin, u64::MAX), 0);
        for buckets in draws::SortedDraws::new(&mut stream, groups.bounds[0], 40_000) {
            draws::fill(&mut stream, &groups.bounds[1..], &mut later);
            groups.totals(&buckets, &later, &mut totals);
            for bucket in buckets {
                for index in bucket.spins {
                    let (pair, [c, d, e]) =
                        (bucket.draw as u32, later.each_ref().map(|row| row[index]));
                    let stops = [pair / 100, pair % 100, c, d, e, 0, 0, 0];
                    let plain = windows
                        .score(&spin, &stops, &mut vec![], &mut stream)
                        .unwrap();
                    assert_eq!(automata.codes.score(totals[index]), plain);
                    assert_eq!(groups.total(&[pair, c, d, e]), totals[index]);
                    checked += 1;
                }
            }
        }
        assert_eq!(checked, 40_000);
    }
}
