//! A spin as lookup tables: decision diagrams with their edges stored, by state and stop.
//!
//! One diagram serves a common game. Where that would be too large, the tracks are split into
//! groups, each with a diagram of its own, and the groups' totals add up.

use super::diagram::Diagram;
use super::draws::BATCH;
use super::paytable::{SCATTER_BITS, Total};
use super::spin::{Spin, Stops};
use super::tracks::{Outcome, Readers, Track};
use crate::error::{Error, Result};
use crate::random::Stream;
use crate::watch::Watch;

/// A stored edge is its pay, above this many bits that say where the next state's edges begin.
const NEXT_BITS: u32 = 24;
const NEXT: u64 = (1 << NEXT_BITS) - 1;
/// The most edges that a group has on one reel.
const MAX_REEL_EDGES: usize = 1 << 18;
/// The most edges in all.
const MAX_EDGES: usize = 1 << 23;
/// Neighbouring reels are read as one while their tables, in all groups, stay this small.
const MAX_FUSED_EDGES: usize = 1 << 16;

/// One diagram: a table of edges for each draw.
type Group = Vec<Vec<u64>>;

pub struct Tables {
    /// A spin is one draw below each of these: a reel's stop, or the stops of neighbouring reels.
    pub bounds: Vec<u64>,
    /// None for a game too large for tables, whose every window is then scored by the rules.
    groups: Option<Vec<Group>>,
}

impl Tables {
    pub fn new(spin: &Spin, readers: &Readers, watch: &Watch) -> Result<Self> {
        let mut bounds: Vec<_> = spin.reels.iter().map(|reel| reel.stops() as u64).collect();
        let fits = spin.win_bound < 1 << (u64::BITS - NEXT_BITS - SCATTER_BITS);
        let mut groups = match fits {
            true => split(spin, readers, watch)?,
            false => None,
        };
        if let Some(groups) = &mut groups {
            fuse(&mut bounds, groups);
        }
        Ok(Self { bounds, groups })
    }

    /// About how many steps a spin takes.
    #[inline]
    pub fn steps(&self) -> u64 {
        let groups = self.groups.as_ref();
        groups.map_or(1000, |groups| 10 + 5 * groups.len() as u64)
    }

    /// Draws one spin.
    #[inline]
    pub fn draw(&self, spin: &Spin, stream: &mut Stream) -> Total {
        let mut draws = Stops::default();
        for (draw, &bound) in draws.iter_mut().zip(&self.bounds) {
            *draw = stream.below(bound) as u32;
        }
        let Some(groups) = &self.groups else {
            return spin.total(&draws);
        };
        let steps = groups.iter().flat_map(|group| group.iter().zip(draws));
        let sum = steps.fold(0, |sum, (table, draw)| follow(table, sum, draw));
        Total(sum >> NEXT_BITS)
    }

    /// The totals of a batch of spins, from a row of `draws` for each bound.
    pub fn look_up(&self, spin: &Spin, draws: &[[u32; BATCH]], totals: &mut [u64; BATCH]) {
        let Some(groups) = &self.groups else {
            for (index, total) in totals.iter_mut().enumerate() {
                let stops = std::array::from_fn(|reel| draws.get(reel).map_or(0, |it| it[index]));
                *total = spin.total(&stops).0;
            }
            return;
        };
        // One table at a time for the whole batch, so that no lookup waits for another.
        totals.fill(0);
        for (table, draws) in groups.iter().flat_map(|group| group.iter().zip(draws)) {
            for (sum, &draw) in totals.iter_mut().zip(draws) {
                *sum = follow(table, *sum, draw);
            }
        }
        totals.iter_mut().for_each(|sum| *sum >>= NEXT_BITS);
    }
}

/// Takes one edge. `sum` is packed like an edge: the pay so far, and the present state.
#[inline]
fn follow(table: &[u64], sum: u64, draw: u32) -> u64 {
    (sum & !NEXT) + table[(sum & NEXT) as usize + draw as usize]
}

/// Halves the tracks until each group's diagram is small enough. None if that cannot be done.
fn split(spin: &Spin, readers: &Readers, watch: &Watch) -> Result<Option<Vec<Group>>> {
    let tokens = |outcome: Outcome| outcome.win.map_or(0, |win| win.amount);
    let mut runs = readers.tracks(|outcome| Total::new(tokens(outcome), 0).0, watch)?;
    runs.sort_by(|one, other| one.views.cmp(&other.views));
    // Counting scatters takes no states, so it rides along with the first group.
    let mut scatters = readers.tracks(|outcome| outcome.scatters as u64, watch)?;

    let (mut groups, mut edges) = (Vec::new(), 0);
    let mut waiting = vec![&runs[..]];
    while let Some(tracks) = waiting.pop() {
        if let Some(group) = store(spin, &[tracks, &scatters].concat(), watch)? {
            scatters.clear();
            edges += group.iter().map(Vec::len).sum::<usize>();
            groups.push(group);
        } else {
            // Lines that start alike live and die together, so they stay in one group.
            let rank = |&cut: &usize| {
                let views = tracks[cut - 1].views.iter().zip(&tracks[cut].views);
                let shared = views.take_while(|(one, other)| one == other).count();
                (shared, cut.abs_diff(tracks.len() / 2))
            };
            let Some(cut) = (1..tracks.len()).min_by_key(rank) else {
                return Ok(None);
            };
            waiting.extend([&tracks[..cut], &tracks[cut..]]);
        }
        if edges > MAX_EDGES {
            return Ok(None);
        }
    }
    Ok(Some(groups))
}

/// The diagram of these tracks, with a table for each reel, unless it is too large.
fn store(spin: &Spin, tracks: &[Track], watch: &Watch) -> Result<Option<Group>> {
    let mut diagram = Diagram::new(spin, tracks, watch)?;
    let mut group = Group::new();
    for reel in 0..spin.reels.len() {
        let width = spin.reels.get(reel + 1).map_or(1, |next| next.stops());
        let mut table = Vec::new();
        let stored = diagram.advance(MAX_REEL_EDGES / width, watch, |_, edges, classes| {
            table.extend(classes.of_stop.iter().map(|&class| {
                let edge = edges[class as usize];
                edge.pay << NEXT_BITS | (u64::from(edge.next) * width as u64)
            }));
            Ok(())
        });
        match stored {
            Err(Error::TooCostly(_)) => return watch.afford(0.0).map(|()| None),
            other => other?,
        }
        group.push(table);
    }
    Ok(Some(group))
}

/// Joins the tables of neighbouring draws where the result is small: one lookup then does for two.
fn fuse(bounds: &mut Vec<u64>, groups: &mut [Group]) {
    let mut index = 0;
    while index + 1 < bounds.len() {
        let width = bounds[index + 1];
        let edges: usize = groups.iter().map(|group| group[index].len()).sum();
        if edges as u64 * width > MAX_FUSED_EDGES as u64 {
            index += 1;
            continue;
        }
        for group in groups.iter_mut() {
            let second = &group.remove(index + 1);
            let pairs = |&edge: &u64| (0..width as u32).map(move |draw| follow(second, edge, draw));
            group[index] = group[index].iter().flat_map(pairs).collect();
            // Each state's edges now begin `width` times as far into the table.
            for edge in group[..index].last_mut().into_iter().flatten() {
                *edge += (*edge & NEXT) * (width - 1);
            }
        }
        bounds[index] *= width;
        bounds.remove(index + 1);
    }
}
