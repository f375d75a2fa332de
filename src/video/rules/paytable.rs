//! What so many of a symbol pay in one kind of spin.

use super::design::SpinRules;
use super::scorer::{Entries, Key, Part, Win};
use super::window::Symbol;

pub struct Paytable {
    /// A row for each symbol, with a place for each count from 0.
    wins: Vec<Option<Win>>,
    width: usize,
    /// Each symbol that can win and is not wild.
    pub naturals: Vec<Symbol>,
    /// What so many wilds pay by themselves: the best entry that a wild has.
    pub wilds: Vec<Option<Win>>,
}

impl Paytable {
    /// For counts up to `most`. A count gets the best entry at or below it.
    pub fn new(rules: &SpinRules, most: usize, entries: &mut Entries) -> Self {
        let width = most + 1;
        let mut wins = vec![None; rules.design.names.len() * width];
        for pay in rules.pays {
            let (symbol, count) = (pay.symbol, pay.count);
            let win = entries.add(Key::Count(symbol, count), Part::Scoring, pay.amount);
            for best in &mut wins[usize::from(symbol) * width..][count..width] {
                *best = (*best).max(Some(win).filter(|win| win.amount > 0));
            }
        }
        for (symbol, row) in (0..).zip(wins.chunks_mut(width)) {
            for win in row.iter_mut().flatten() {
                *win = win.times(rules.multiplier(symbol, win.count()));
            }
        }
        let mut table = Self {
            wins,
            width,
            naturals: Vec::new(),
            wilds: Vec::new(),
        };
        let symbols = 0..rules.design.names.len() as Symbol;
        let can_win = |&symbol: &Symbol| table.is_paid(symbol) && !rules.is_wild(symbol);
        table.naturals = symbols.filter(can_win).collect();
        table.wilds = table.best_of(rules.wilds.iter().map(|wild| wild.symbol));
        table
    }

    /// For each count, the best that any of these `symbols` pays.
    pub fn best_of(&self, symbols: impl Iterator<Item = Symbol> + Clone) -> Vec<Option<Win>> {
        let best = |count| symbols.clone().filter_map(|it| self.win(it, count)).max();
        (0..self.width).map(best).collect()
    }

    /// Whether some count of `symbol` pays.
    #[inline]
    pub fn is_paid(&self, symbol: Symbol) -> bool {
        self.win(symbol, self.width - 1).is_some()
    }

    /// The lowest count of `symbol` that pays, or one more than the most.
    pub fn fewest(&self, symbol: Symbol) -> usize {
        let counts = 0..self.width;
        counts
            .take_while(|&it| self.win(symbol, it).is_none())
            .count()
    }

    /// Likewise of wilds by themselves.
    pub fn fewest_wilds(&self) -> usize {
        self.wilds.iter().take_while(|it| it.is_none()).count()
    }

    #[inline]
    pub fn win(&self, symbol: Symbol, count: usize) -> Option<Win> {
        self.wins[usize::from(symbol) * self.width + count]
    }
}
