//! Scoring by ways: each symbol pays its longest run from the first reel, once for every way to
//! pick a cell on each reel of the run.

use super::design::SpinRules;
use super::paytable::Paytable;
use super::reader::{Reader, View};
use super::reel::Reel;
use super::scorer::{Entries, Prize, Scorer, ScorerInput, Scoring, Win};
use super::symbol_mask::SymbolMask;
use super::wilds::Wilds;
use super::window::{Cells, Column, Symbol, Window};
use crate::budget::Budget;
use crate::error::{Result, require};

pub struct Ways;

impl Scoring for Ways {
    fn check(&self, rules: &SpinRules) -> Result<()> {
        rules.check_runs()
    }

    fn check_reel(
        &self,
        rules: &SpinRules,
        reel: usize,
        symbols: &[Symbol],
        place: &str,
    ) -> Result<()> {
        for wild in rules.wilds {
            require!(
                reel > 0 || !symbols.contains(&wild.symbol),
                "with Ways the wild {} cannot be on {place} 1, since makers disagree on what it \
                 pays there",
                rules.name(wild.symbol)
            );
        }
        Ok(())
    }

    fn bound(&self, rules: &SpinRules) -> u128 {
        let (reels, largest) = (rules.strips.len() as u32, Wilds::new(rules.wilds).largest);
        let ways = rules.best_pay().max(1) * (rules.design.rows as u128).pow(reels);
        ways.saturating_mul(u128::from(largest).saturating_pow(reels - 1))
    }

    fn scorer(&self, rules: &SpinRules, entries: &mut Entries) -> Box<dyn Scorer> {
        Box::new(WaysScorer {
            table: Paytable::new(rules, rules.strips.len(), entries),
            wilds: Wilds::new(rules.wilds),
        })
    }
}

/// One symbol's run, read from the left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct WaysRun {
    length: usize,
    ways: u64,
}

impl WaysRun {
    const START: Self = Self { length: 0, ways: 1 };

    /// The run after a `reel` that gives it so many `choices`.
    fn read(mut self, reel: usize, choices: u64) -> Self {
        if self.length == reel && choices > 0 {
            self.length += 1;
            self.ways *= choices;
        }
        self
    }
}

struct WaysScorer {
    table: Paytable,
    wilds: Wilds,
}

impl WaysScorer {
    /// How many cells of `column` show `symbol` or a wild. A wild counts as its multiplier, which
    /// multiplies each way by the product of its wilds.
    #[inline]
    fn choices(&self, column: Column, symbol: Symbol) -> u64 {
        let worth = |wild| column.count(wild) as u64 * self.wilds.multiplier(wild).unwrap_or(1);
        column.count(symbol) as u64 + self.wilds.symbols().map(worth).sum::<u64>()
    }

    /// Each paying symbol of the first reel, which has no wild, with its run's cells and length.
    #[inline]
    fn runs(&self, window: &Window) -> impl Iterator<Item = (Symbol, Cells, usize)> {
        let (first, wild) = (*window.column(0), self.wilds.cells(window));
        let symbols = first.symbols().enumerate();
        symbols.filter_map(move |(row, symbol)| {
            let cells = window.cells_of(symbol) | wild;
            let is_new = cells.first() == (0, row) && self.table.is_paid(symbol);
            let length = cells.reels_in_a_row();
            is_new.then(|| (symbol, cells & Cells::of_reels(0, length), length))
        })
    }

    fn win(&self, symbol: Symbol, run: WaysRun) -> Option<Win> {
        Some(self.table.win(symbol, run.length)?.times(run.ways))
    }
}

impl Scorer for WaysScorer {
    fn score(&self, ScorerInput { shown, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        for (symbol, cells, length) in self.runs(shown) {
            if let Some(win) = self.table.win(symbol, length) {
                let columns = shown.columns()[..length].iter();
                let ways = columns.map(|&it| self.choices(it, symbol)).product();
                let (win, line) = (win.times(ways), None);
                prizes.push(Prize { win, cells, line });
            }
        }
    }

    fn continuations(&self, ScorerInput { shown, .. }: ScorerInput) -> SymbolMask {
        let is_open = |(symbol, _, length)| (length == shown.columns().len()).then_some(symbol);
        let mut open = self.runs(shown).filter_map(is_open).peekable();
        match open.peek() {
            Some(_) => SymbolMask::in_any_row(open.chain(self.wilds.symbols())),
            None => SymbolMask::default(),
        }
    }

    fn readers(&self, reels: &[Reel], budget: &Budget) -> Result<Option<Vec<Reader>>> {
        let mut readers = Vec::new();
        for &symbol in &self.table.naturals {
            let views = View::of_reels(symbol.into(), reels, |it| self.choices(it, symbol));
            let win = |run| self.win(symbol, run);
            let unfolded = Reader::unfold(vec![views], WaysRun::START, WaysRun::read, win, budget)?;
            readers.extend(unfolded.into_iter().map(Reader::listed));
        }
        Ok(Some(readers))
    }
}
