//! The traits that a way to win implements, and the wins that it gives.

use std::cmp::Reverse;

use super::design::SpinRules;
use super::drawn::Drawn;
use super::reader::{CountRule, Counter, Reader};
use super::reel::Reel;
use super::symbol_mask::SymbolMask;
use super::window::{Cells, Symbol, Window};
use crate::budget::Budget;
use crate::error::Result;

/// What a scorer is shown.
#[derive(Clone, Copy)]
pub struct ScorerInput<'a> {
    pub landed: &'a Window,
    /// That window, once the rules have changed its columns.
    pub shown: &'a Window,
}

/// Finds one kind of win in a window. The game's scoring is a scorer, and so is each scatter.
///
/// `score` is all that it takes to play, simulate and enumerate. A scorer that can also give
/// `readers` or a `counter` is solved without enumeration, and simulated from tables.
pub trait Scorer: Send + Sync {
    /// Adds the window's wins to `prizes`.
    fn score(&self, input: ScorerInput, prizes: &mut Vec<Prize>);

    /// For a window of the first reels alone, the symbols that the next one must show for it or any
    /// later reel to change the wins. A scorer that gives fewer than all must also score such a window.
    fn continuations(&self, _input: ScorerInput) -> SymbolMask {
        SymbolMask::ALL
    }

    /// Its rule as automata that read the reels from left to right, and whose wins add up.
    fn readers(&self, _reels: &[Reel], _budget: &Budget) -> Result<Option<Vec<Reader>>> {
        Ok(None)
    }

    /// Its rule as counts of cells, if every win needs one. A game's scoring puts the wilds' first.
    fn count_rules(&self) -> Option<Vec<CountRule>> {
        None
    }

    /// Its rule as one count that adds up over the reels. Only a counter can award free spins.
    fn counter(&self, _reels: &[Reel]) -> Option<Counter> {
        None
    }
}

/// A game's `scoring`: what a design says of its main scorer.
pub trait Scoring: Send + Sync {
    /// The most reels, and the most rows.
    fn largest_window(&self) -> (usize, usize) {
        (7, 6)
    }

    /// Refuses rules that it cannot score.
    fn check(&self, rules: &SpinRules) -> Result<()>;

    /// Refuses symbols that it cannot score on this reel, which a message calls a `place`.
    fn check_reel(&self, _: &SpinRules, _reel: usize, _: &[Symbol], _place: &str) -> Result<()> {
        Ok(())
    }

    /// An amount that the wins of one window never pass, before the spin's multiplier.
    fn bound(&self, rules: &SpinRules) -> u128;

    /// The scorer for these checked rules. It adds its ways to win to `entries`.
    fn scorer(&self, rules: &SpinRules, entries: &mut Entries) -> Box<dyn Scorer>;
}

/// What a win is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// Tokens from the game's scoring.
    Scoring,
    /// Tokens from a scatter.
    Scatter,
    /// Free spins.
    Awards,
}

impl Part {
    /// What a multiplier of tokens multiplies it by.
    #[inline]
    pub fn share_of(self, factor: u64) -> u64 {
        if self == Self::Awards { 1 } else { factor }
    }
}

/// The name of a way to win.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// So many of a symbol.
    Count(Symbol, usize),
    /// What a function paid for a line.
    Amount(u64),
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub key: Key,
    pub part: Part,
    /// What is drawn at each win, if its amount is not fixed.
    pub values: Option<Drawn>,
}

/// Every way to win in one kind of spin.
#[derive(Default)]
pub struct Entries(pub Vec<Entry>);

impl Entries {
    /// Adds an entry, and gives the win of `amount` by it.
    pub fn add(&mut self, key: Key, part: Part, amount: u64) -> Win {
        let (entry, values) = (Reverse(self.0.len() as u32), None);
        self.0.push(Entry { key, part, values });
        Win {
            amount,
            count: match key {
                Key::Count(_, count) => count as u8,
                Key::Amount(_) => 0,
            },
            entry,
            part,
            is_drawn: false,
        }
    }

    /// Like [`Self::add`], for an amount that may be drawn.
    pub fn add_drawn(&mut self, key: Key, part: Part, values: &Drawn) -> Win {
        let win = self.add(key, part, values.fixed().unwrap_or(1));
        let is_drawn = values.fixed().is_none();
        self.0[win.entry()].values = is_drawn.then(|| values.clone());
        Win { is_drawn, ..win }
    }
}

/// An entry as it is paid. The greater win is the dearer, then the longer, then the one defined
/// first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Win {
    /// Tokens, or free spins. While it `is_drawn`, what multiplies the value to come.
    pub amount: u64,
    count: u8,
    entry: Reverse<u32>,
    pub part: Part,
    pub is_drawn: bool,
}

impl Win {
    /// Its place among the spin's entries.
    pub fn entry(self) -> usize {
        self.entry.0 as usize
    }

    pub fn count(self) -> usize {
        self.count.into()
    }

    #[inline]
    pub fn times(self, factor: u64) -> Self {
        let amount = self.amount * factor;
        Self { amount, ..self }
    }

    /// As `times`, but an award of free spins stays as it is.
    #[inline]
    pub fn tokens_times(self, factor: u64) -> Self {
        self.times(self.part.share_of(factor))
    }

    /// As `times`, but only for a win of the game's scoring.
    #[inline]
    pub fn scoring_times(self, factor: u64) -> Self {
        self.times(if self.part == Part::Scoring {
            factor
        } else {
            1
        })
    }

    /// A drawn win, once this `value` has come.
    #[inline]
    pub fn settled(self, value: u64) -> Self {
        let is_drawn = false;
        Self { is_drawn, ..self }.times(value)
    }
}

/// A win, and where it lies in the window.
#[derive(Debug, Clone, Copy)]
pub struct Prize {
    pub win: Win,
    pub cells: Cells,
    pub line: Option<u8>,
}

/// The prizes of tokens: by line or by entry, and the scatters' last.
pub fn in_order(mut prizes: Vec<Prize>) -> Vec<Prize> {
    prizes.retain(|prize| prize.win.part != Part::Awards);
    prizes.sort_by_key(|it| {
        let place = it.line.map_or(it.win.entry(), usize::from);
        (it.win.part, place, it.cells.first())
    });
    prizes
}

/// What a spin gives: tokens, and free spins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score {
    pub awards: u64,
    pub payout: u64,
}

impl Score {
    /// What those of the `wins` come to that are not drawn.
    pub fn of(wins: impl IntoIterator<Item = Win>) -> Self {
        let mut score = Self::default();
        let fixed = wins.into_iter().filter(|win| !win.is_drawn);
        fixed.for_each(|win| score.add(win));
        score
    }

    #[inline]
    pub fn add(&mut self, win: Win) {
        match win.part {
            Part::Awards => self.awards += win.amount,
            Part::Scoring | Part::Scatter => self.payout += win.amount,
        }
    }
}
