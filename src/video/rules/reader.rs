//! The forms in which a scorer can offer its rule, so that windows need not be scored one by one.

use std::hash::Hash;
use std::sync::Arc;

use super::reel::Reel;
use super::scorer::Win;
use super::window::{Cells, Column, Symbol};
use crate::budget::Budget;
use crate::error::{Result, too_much_memory};
use crate::numbering::Numbering;

/// The most states after one reel, and the most transitions on it: about 400 MB of each.
const MAX_STATES: usize = 3_500_000;
const MAX_TRANSITIONS: usize = 100_000_000;

/// Wins that need some number of cells of these `symbols`, and clear them all.
pub struct CountRule {
    pub symbols: Vec<Symbol>,
    /// The cells in which they count: whole reels.
    pub cells: Cells,
    /// Whether the wilds add to a count above 0, and go with its win.
    pub takes_wilds: bool,
    /// By count.
    pub wins: Vec<Vec<Win>>,
    /// Whether only cells that touch count together. The count then says no more than what may win.
    pub must_touch: bool,
}

/// A count that adds up over the reels, and what it wins.
pub struct Counter {
    /// For each reel, what each stop adds.
    pub counts: Vec<Vec<u8>>,
    /// The wins of each count that can come.
    pub wins: Vec<Vec<Win>>,
}

/// What a rule sees of one reel: a number for each stop, such as the symbol in one row.
pub struct View {
    /// Tells it from the scorer's other views of that reel.
    pub name: usize,
    /// Each number that comes, in rising order, and how many stops give it.
    seen: Vec<(u64, u64)>,
    /// For each stop, its number's place in `seen`: the input of an automaton.
    pub inputs: Vec<u16>,
}

impl View {
    pub fn new(name: usize, numbers: impl Iterator<Item = u64>) -> Arc<Self> {
        let mut distinct = Numbering::new();
        let numbered: Vec<_> = numbers.map(|number| distinct.number(number)).collect();
        let mut sorted: Vec<_> = distinct.into_values().into_iter().zip(0..).collect();
        sorted.sort_unstable();
        let mut places = vec![0; sorted.len()];
        for (place, &(_, first)) in sorted.iter().enumerate() {
            places[first] = place as u16;
        }
        let inputs: Vec<_> = numbered.iter().map(|&it| places[it as usize]).collect();
        let mut seen: Vec<_> = sorted.iter().map(|&(number, _)| (number, 0)).collect();
        inputs.iter().for_each(|&it| seen[usize::from(it)].1 += 1);
        Arc::new(Self { name, seen, inputs })
    }

    /// One view for each reel, of what `see` makes of its columns.
    pub fn of_reels(name: usize, reels: &[Reel], see: impl Fn(Column) -> u64) -> Vec<Arc<Self>> {
        let view = |reel: &Reel| Self::new(name, reel.columns.iter().map(|&column| see(column)));
        reels.iter().map(view).collect()
    }

    /// How many stops give each input.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = u64> {
        self.seen.iter().map(|&(_, stops)| stops)
    }
}

/// A rule unfolded over every input that can come, with equal states merged.
pub struct Reader<Outcome = Vec<Win>> {
    /// The views of each part of the window that it reads, such as a payline: one for each reel.
    /// All these tracks see the same numbers equally often.
    pub tracks: Vec<Vec<Arc<View>>>,
    /// For each reel, the next state by state and input. After the last reel it is an outcome.
    pub next: Vec<Vec<u32>>,
    /// Each outcome, with the number of ways to stop the reels that give it on one track.
    pub outcomes: Vec<(Outcome, u128)>,
}

impl<Outcome: Eq + Hash> Reader<Outcome> {
    /// Unfolds a rule for these `tracks`. Those that have the same chances share a reader.
    /// `read` takes a state, a reel and the number seen there to the next state.
    pub fn unfold<State: Copy + Eq + Hash>(
        tracks: Vec<Vec<Arc<View>>>,
        start: State,
        read: impl Fn(State, usize, u64) -> State,
        finish: impl Fn(State) -> Outcome,
        budget: &Budget,
    ) -> Result<Vec<Self>> {
        let mut readers: Vec<Self> = Vec::new();
        for views in tracks {
            let is_alike = |reader: &&mut Self| {
                let mut pairs = reader.tracks[0].iter().zip(&views);
                pairs.all(|(one, other)| one.seen == other.seen)
            };
            if let Some(reader) = readers.iter_mut().find(is_alike) {
                reader.tracks.push(views);
                continue;
            }
            let (mut next, mut states, last) = (Vec::new(), vec![(start, 1)], views.len() - 1);
            for (reel, view) in views[..last].iter().enumerate() {
                let read = |state, number| read(state, reel, number);
                states = branch(&states, view, read, &mut next, budget)?;
            }
            let end = |state, number| finish(read(state, last, number));
            readers.push(Self {
                outcomes: branch(&states, &views[last], end, &mut next, budget)?,
                tracks: vec![views],
                next,
            });
        }
        Ok(readers)
    }

    /// The same reader, with each outcome as the list of its wins.
    pub fn listed(self) -> Reader
    where
        Outcome: IntoIterator<Item = Win>,
    {
        let list = |(wins, ways): (Outcome, u128)| (wins.into_iter().collect(), ways);
        Reader {
            tracks: self.tracks,
            next: self.next,
            outcomes: self.outcomes.into_iter().map(list).collect(),
        }
    }
}

/// Reads one reel. Adds its transitions to `layers`, and gives the states after it.
fn branch<State: Copy, Next: Eq + Hash>(
    states: &[(State, u128)],
    view: &View,
    read: impl Fn(State, u64) -> Next,
    layers: &mut Vec<Vec<u32>>,
    budget: &Budget,
) -> Result<Vec<(Next, u128)>> {
    let (mut reached, mut totals, mut layer) = (Numbering::new(), Vec::new(), Vec::new());
    let (transitions, steps) = (states.len() as f64 * view.seen.len() as f64, 25);
    budget.afford(steps as f64 * transitions)?;
    for &(state, ways) in states {
        budget.spend(steps * view.seen.len() as u64)?;
        if reached.len() > MAX_STATES || transitions > MAX_TRANSITIONS as f64 {
            return Err(too_much_memory());
        }
        for &(number, stops) in &view.seen {
            let next = reached.number(read(state, number));
            layer.push(next);
            totals.resize(reached.len(), 0);
            totals[next as usize] += ways * u128::from(stops);
        }
    }
    layers.push(layer);
    Ok(reached.into_values().into_iter().zip(totals).collect())
}
