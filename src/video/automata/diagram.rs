//! Runs many tracks together, reel by reel: a decision diagram.
//!
//! A state is the state of every track that can still pay. Most tracks die early, so millions of
//! ways to stop the reels merge into few states. Only one reel's states are held at a time, and
//! after every reel state 0 is the one in which all tracks are dead.

use rustc_hash::FxHashMap;

use super::automaton::{DEAD, Edge};
use super::tracks::Track;
use crate::budget::Budget;
use crate::error::{Result, too_much_memory};
use crate::numbering::Numbering;
use crate::video::rules::{Reel, Spin};

/// The most memory that the states after one reel take.
const MAX_BYTES: usize = 200 << 20;
/// The most pairs of a state and a sum so far: with them, the tables take about 400 MB.
const MAX_SUMS: usize = 3_500_000;
/// A living track is its number above this many bits of its state.
const STATE_BITS: u32 = 24;

/// A reel's stops, in classes that no track can tell apart.
pub struct Classes {
    /// The class of each stop.
    pub of_stop: Vec<u32>,
    /// How many stops each class has.
    sizes: Vec<u64>,
    /// Each class's input to every track.
    inputs: Vec<Vec<u16>>,
}

impl Classes {
    fn new(index: usize, reel: &Reel, tracks: &[Track], budget: &Budget) -> Result<Self> {
        budget.spend((reel.stops() * (4 * tracks.len() + 40)) as u64)?;
        let mut classes = Numbering::new();
        let classify = |stop| {
            let inputs = tracks.iter().map(|track| track.views[index].inputs[stop]);
            classes.number(inputs.collect())
        };
        let of_stop: Vec<_> = (0..reel.stops()).map(classify).collect();
        let mut sizes = vec![0; classes.len()];
        of_stop.iter().for_each(|&class| sizes[class as usize] += 1);
        Ok(Self {
            of_stop,
            sizes,
            inputs: classes.into_values(),
        })
    }

    /// The steps that a state with this many living tracks takes on this reel.
    fn steps(&self, living: usize) -> u64 {
        (self.sizes.len() * (living + 10)) as u64
    }
}

pub struct Diagram<'a> {
    tracks: &'a [Track],
    classes: Vec<Classes>,
    /// The next reel to read.
    reel: usize,
    states: Vec<Box<[u32]>>,
    /// Whether an edge that pays ends its path, and leads to no state.
    stop_at_wins: bool,
}

impl<'a> Diagram<'a> {
    pub fn new(spin: &Spin, tracks: &'a [Track], budget: &Budget) -> Result<Self> {
        let reels = spin.reels.iter().enumerate();
        let classes = reels.map(|(index, reel)| Classes::new(index, reel, tracks, budget));
        let start = (0..).zip(tracks);
        let start = start.map(|(number, track)| number << STATE_BITS | track.automaton.start);
        Ok(Self {
            tracks,
            classes: classes.collect::<Result<_>>()?,
            reel: 0,
            states: vec![start.collect()],
            stop_at_wins: false,
        })
    }

    /// Reads the next reel. `visit` gets each state in order, with its edges by class.
    /// Fails as soon as there are more than `most` new states, or too many to go on with.
    pub fn advance(
        &mut self,
        most: usize,
        budget: &Budget,
        mut visit: impl FnMut(usize, &[Edge], &Classes) -> Result<()>,
    ) -> Result<()> {
        let (classes, following) = (&self.classes[self.reel], self.classes.get(self.reel + 1));
        let steps = self.states.iter().map(|state| classes.steps(state.len()));
        budget.afford(steps.sum::<u64>() as f64)?;

        let mut reached = Numbering::<Box<[u32]>>::new();
        reached.number(Box::default());
        let (mut bytes, mut steps_ahead) = (0, 0);
        let (mut living, mut edges) = (Vec::new(), Vec::new());
        let mut next = vec![0; self.tracks.len()];
        for (index, state) in std::mem::take(&mut self.states).into_iter().enumerate() {
            budget.spend(classes.steps(state.len()))?;
            living.clear();
            living.extend(state.iter().map(|&word| {
                let track = (word >> STATE_BITS) as usize;
                let layer = &self.tracks[track].automaton.layers[self.reel];
                (track, layer.from(word % (1 << STATE_BITS)))
            }));
            edges.clear();
            for inputs in &classes.inputs {
                let (mut pay, mut length) = (0, 0);
                for &(track, choices) in &living {
                    let edge = choices[usize::from(inputs[track])];
                    pay += edge.pay;
                    next[length] = (track as u32) << STATE_BITS | edge.next;
                    length += usize::from(edge.next != DEAD);
                }
                let next = match following {
                    Some(following) if length > 0 && !(self.stop_at_wins && pay > 0) => {
                        reached.find(&next[..length]).unwrap_or_else(|| {
                            bytes += 4 * length + 100;
                            steps_ahead += following.steps(length);
                            reached.number(next[..length].into())
                        })
                    }
                    _ => 0,
                };
                edges.push(Edge { pay, next });
            }
            if reached.len() > most || bytes > MAX_BYTES {
                return Err(too_much_memory());
            }
            budget.afford(steps_ahead as f64)?;
            visit(index, &edges, classes)?;
        }
        budget.spend(200 * reached.len() as u64)?;
        self.states = reached.into_values();
        self.reel += 1;
        Ok(())
    }
}

/// In how many ways the reels can stop so that none of the `tracks` pays.
pub fn misses(spin: &Spin, tracks: &[Track], budget: &Budget) -> Result<u128> {
    let mut diagram = Diagram::new(spin, tracks, budget)?;
    diagram.stop_at_wins = true;
    let mut ways = vec![1];
    for _ in &spin.reels {
        let mut after = Vec::new();
        diagram.advance(usize::MAX, budget, |state, edges, classes| {
            let before = ways.get(state).copied().unwrap_or(0);
            for (edge, &size) in edges.iter().zip(&classes.sizes) {
                if edge.pay == 0 {
                    after.resize(after.len().max(edge.next as usize + 1), 0);
                    after[edge.next as usize] += before * u128::from(size);
                }
            }
            Ok(())
        })?;
        ways = after;
    }
    Ok(ways.iter().sum())
}

/// Each sum that the `tracks` can pay, with the number of ways to stop the reels that give it.
pub fn totals(spin: &Spin, tracks: &[Track], budget: &Budget) -> Result<Vec<(u64, u128)>> {
    let mut diagram = Diagram::new(spin, tracks, budget)?;
    // A state and the sum so far, with their ways, in order of state.
    let mut sums = vec![((0, 0), 1)];
    let mut merged = Vec::new();
    for _ in &spin.reels {
        let mut after = FxHashMap::<(u32, u64), u128>::default();
        let mut by_state = sums.chunk_by(|one, other| one.0.0 == other.0.0).peekable();
        diagram.advance(MAX_SUMS, budget, |state, edges, classes| {
            merged.clear();
            merged.extend(edges.iter().copied().zip(classes.sizes.iter().copied()));
            merged.sort_unstable_by_key(|&(edge, _)| edge);
            budget.spend(10 * merged.len() as u64)?;
            let before = by_state.next_if(|sums| sums[0].0.0 as usize == state);
            let before = before.unwrap_or_default();
            for alike in merged.chunk_by(|one, other| one.0 == other.0) {
                let edge = alike[0].0;
                let stops = u128::from(alike.iter().map(|&(_, size)| size).sum::<u64>());
                for &((_, sum), ways) in before {
                    *after.entry((edge.next, sum + edge.pay)).or_default() += ways * stops;
                }
                // A table that has outgrown the cache is slower.
                let steps = if after.len() > 1 << 16 { 30 } else { 8 };
                budget.spend(steps * before.len() as u64)?;
                if after.len() > MAX_SUMS {
                    return Err(too_much_memory());
                }
            }
            Ok(())
        })?;
        sums = after.into_iter().collect();
        budget.spend(50 * sums.len() as u64)?;
        sums.sort_unstable_by_key(|&(key, _)| key);
    }
    let totals = sums.into_iter().map(|((_, sum), ways)| (sum, ways));
    Ok(totals.collect())
}
