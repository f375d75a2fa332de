//! Splits a spin into tracks: parts whose values add up, each read by one automaton.
//!
//! A reader has a track for each part of the window that it reads, such as a payline. All the
//! counters together are one more.

use std::sync::Arc;

use super::automaton::Automaton;
use crate::budget::Budget;
use crate::error::Result;
use crate::video::rules::{Counter, Reader, Score, Spin, View, Win};

/// The bits of a total that hold its count code. The most leave room for any spin's tokens.
const FEWEST_BITS: u32 = 6;
const MOST_BITS: u32 = 14;

#[derive(Clone)]
pub struct Track {
    /// One for each reel.
    pub views: Vec<Arc<View>>,
    pub automaton: Arc<Automaton>,
}

impl Track {
    fn all<Outcome>(
        reader: &Reader<Outcome>,
        value: impl Fn(&Outcome) -> u64,
        budget: &Budget,
    ) -> Result<Vec<Self>> {
        let automaton = Automaton::paying(reader, value, budget)?.map(Arc::new);
        let track = |views: &Vec<_>| {
            let (views, automaton) = (views.clone(), automaton.clone()?);
            Some(Self { views, automaton })
        };
        Ok(reader.tracks.iter().filter_map(track).collect())
    }

    /// The names of its views. Tracks that start with the same names see the same there.
    pub fn names(&self) -> impl Iterator<Item = usize> {
        self.views.iter().map(|view| view.name)
    }
}

/// The counts of all a spin's counters, as the digits of one number: its count code.
///
/// A spin's total is its readers' tokens above its count code. Both are sums over parts of the window,
/// so one addition serves for the two.
#[derive(Clone)]
pub struct CountCodes {
    pub bits: u32,
    /// For each reel, what each stop adds.
    pub of_stop: Vec<Vec<u16>>,
    /// What each value wins, and what that comes to.
    wins: Vec<Vec<Win>>,
    scores: Vec<Score>,
}

impl CountCodes {
    /// None if the counts have too many combinations.
    fn new(spin: &Spin, counters: Vec<Counter>) -> Option<Self> {
        let mut of_stop: Vec<_> = spin.reels.iter().map(|it| vec![0; it.stops()]).collect();
        let mut wins = vec![Vec::new()];
        for counter in counters {
            if wins.len() * counter.wins.len() > 1 << MOST_BITS {
                return None;
            }
            let counts = counter.counts.iter().flatten();
            for (code, &count) in of_stop.iter_mut().flatten().zip(counts) {
                *code += u16::from(count) * wins.len() as u16;
            }
            let mut joint = Vec::new();
            for more in &counter.wins {
                joint.extend(wins.iter().map(|before| [&before[..], more].concat()));
            }
            wins = joint;
        }
        Some(Self {
            bits: wins.len().next_power_of_two().ilog2().max(FEWEST_BITS),
            of_stop,
            scores: wins.iter().map(|it| Score::of(it.clone())).collect(),
            wins,
        })
    }

    /// What the counters win in a spin with this total.
    #[inline]
    pub fn won(&self, total: u64) -> &[Win] {
        &self.wins[total as usize & ((1 << self.bits) - 1)]
    }

    /// What a spin with this total gives, but for wins that are drawn.
    #[inline]
    pub fn score(&self, total: u64) -> Score {
        let mut score = self.scores[total as usize & ((1 << self.bits) - 1)];
        score.payout += total >> self.bits;
        score
    }
}

/// All the rules of a spin, unfolded.
pub struct Automata {
    readers: Vec<Reader>,
    pub codes: CountCodes,
    /// Adds up the count code.
    code_reader: Reader<u64>,
}

impl Automata {
    /// None if some part of the spin cannot be read from left to right.
    pub fn new(spin: &Spin, budget: &Budget) -> Result<Option<Self>> {
        if spin.cascade.is_some() {
            return Ok(None);
        }
        let (mut readers, mut counters) = (Vec::new(), Vec::new());
        for scorer in &spin.scorers {
            if let Some(counter) = scorer.counter(&spin.reels) {
                counters.push(counter);
            } else if let Some(more) = scorer.readers(&spin.reels, budget)? {
                readers.extend(more);
            } else {
                return Ok(None);
            }
        }
        let Some(codes) = CountCodes::new(spin, counters) else {
            return Ok(None);
        };
        let view = |codes: &Vec<u16>| View::new(0, codes.iter().map(|&it| it.into()));
        let views = vec![codes.of_stop.iter().map(view).collect()];
        let code_reader = Reader::unfold(views, 0, |sum, _, more| sum + more, |sum| sum, budget)?;
        Ok(code_reader.into_iter().next().map(|code_reader| Self {
            readers,
            codes,
            code_reader,
        }))
    }

    /// Each count code, with the number of ways to stop the reels that give it.
    pub fn code_ways(&self) -> &[(u64, u128)] {
        &self.code_reader.outcomes
    }

    /// Each win, with how often it comes in a cycle. The same one may be listed several times.
    pub fn wins(&self) -> impl Iterator<Item = (Win, u128)> {
        let read = self.readers.iter().flat_map(|reader| {
            let outcomes = reader.outcomes.iter();
            outcomes.map(|(wins, ways)| (wins, ways * reader.tracks.len() as u128))
        });
        let counted = self.code_ways().iter();
        let counted = counted.map(|&(code, ways)| (&self.codes.wins[code as usize], ways));
        let all = read.chain(counted);
        all.flat_map(|(wins, ways)| wins.iter().map(move |&win| (win, ways)))
    }

    /// The readers' tracks, which each pay `value` of their tokens, without those that never pay.
    pub fn tracks(&self, value: impl Fn(u64) -> u64, budget: &Budget) -> Result<Vec<Track>> {
        let value = |wins: &Vec<Win>| value(wins.iter().map(|win| win.amount).sum());
        let each = self.readers.iter().map(|it| Track::all(it, value, budget));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The counters' track, which pays `value` of the count code, unless it never pays.
    pub fn code_track(&self, value: impl Fn(u64) -> u64, budget: &Budget) -> Result<Vec<Track>> {
        Track::all(&self.code_reader, |&code| value(code), budget)
    }
}
