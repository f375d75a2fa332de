//! What so many of a symbol pay in one kind of spin.

use super::design::SpinRules;
use super::reader::CountRule;
use super::scorer::{Entries, Key, Part, Win};
use super::wilds::Wilds;
use super::window::{Cells, Symbol};

/// What each count up to `most` wins, given one symbol's entries: the entry for that count, or else
/// the nearest below, whatever it pays. An entry of 0 is no win.
pub fn by_count(row: &[Win], most: usize) -> Vec<Option<Win>> {
    let win = |count| {
        let reached = row.iter().copied().filter(|win| win.count() <= count);
        let nearest = reached.max_by_key(|win| win.count());
        nearest.filter(|win| win.amount > 0)
    };
    (0..=most).map(win).collect()
}

fn fewest_paying(by_count: &[Option<Win>]) -> usize {
    by_count.iter().take_while(|win| win.is_none()).count()
}

pub struct Paytable {
    /// A row for each symbol, with a place for each count from 0.
    wins: Vec<Option<Win>>,
    width: usize,
    /// By symbol, its lowest count that pays, or `width` if none does.
    fewest: Vec<usize>,
    /// Each symbol that can win and is not wild.
    pub naturals: Vec<Symbol>,
    /// What so many wilds pay by themselves: the best entry that a wild has.
    pub wilds: Vec<Option<Win>>,
}

impl Paytable {
    /// For counts up to `most`.
    pub fn new(rules: &SpinRules, most: usize, entries: &mut Entries) -> Self {
        let width = most + 1;
        let mut rows = vec![Vec::new(); rules.design.names.len()];
        for pay in rules.pays {
            let (symbol, count) = (pay.symbol, pay.count);
            let win = entries.add(Key::Count(symbol, count), Part::Scoring, pay.amount);
            rows[usize::from(symbol)].push(win.times(rules.multiplier(symbol, count)));
        }
        let wins: Vec<_> = rows.iter().flat_map(|row| by_count(row, most)).collect();
        let mut table = Self {
            fewest: wins.chunks(width).map(fewest_paying).collect(),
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

    /// The table as a rule for the `wilds` by themselves, and then one for each natural symbol.
    pub fn count_rules(&self, wilds: &Wilds, must_touch: bool) -> Vec<CountRule> {
        let rule = |symbols, takes_wilds, wins: &[Option<Win>]| CountRule {
            symbols,
            cells: !Cells::default(),
            takes_wilds,
            wins: wins.iter().map(|&win| Vec::from_iter(win)).collect(),
            must_touch,
        };
        let mut rules = vec![rule(wilds.symbols().collect(), false, &self.wilds)];
        for &symbol in &self.naturals {
            let wins = &self.wins[usize::from(symbol) * self.width..][..self.width];
            rules.push(rule(vec![symbol], true, wins));
        }
        rules
    }

    /// Whether some count of `symbol` pays.
    #[inline]
    pub fn is_paid(&self, symbol: Symbol) -> bool {
        self.fewest(symbol) < self.width
    }

    /// The lowest count of `symbol` that pays, or one more than the most.
    #[inline]
    pub fn fewest(&self, symbol: Symbol) -> usize {
        self.fewest[usize::from(symbol)]
    }

    /// The fewest wilds that pay by themselves, or one more than the most.
    pub fn fewest_wilds(&self) -> usize {
        fewest_paying(&self.wilds)
    }

    #[inline]
    pub fn win(&self, symbol: Symbol, count: usize) -> Option<Win> {
        self.wins[usize::from(symbol) * self.width + count]
    }
}
