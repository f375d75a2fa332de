//! Scoring anywhere: a symbol in view pays by the number of its cells plus every wild in view.

use super::design::SpinRules;
use super::paytable::Paytable;
use super::reader::{Reader, View};
use super::reel::Reel;
use super::scorer::{Entries, Prize, Scorer, ScorerInput, Scoring};
use super::wilds::Wilds;
use super::window::{Column, MAX_SYMBOLS, SIDE, Symbol, Window};
use crate::budget::Budget;
use crate::error::Result;

/// The counts in one word, a byte each.
const LANES: usize = 16;
/// The top bit of each byte.
const TOP_BITS: u128 = u128::from_le_bytes([128; LANES]);

pub struct Anywhere;

impl Scoring for Anywhere {
    fn describe(&self, _reels: usize, _rows: usize) -> String {
        "pays anywhere".into()
    }

    fn largest_window(&self) -> (usize, usize) {
        (SIDE, SIDE)
    }

    fn check(&self, rules: &SpinRules) -> Result<()> {
        rules.check_counts("Anywhere")
    }

    fn bound(&self, rules: &SpinRules) -> u128 {
        rules.best_pay() * rules.cells() as u128
    }

    fn scorer(&self, rules: &SpinRules, entries: &mut Entries) -> Box<dyn Scorer> {
        let table = Paytable::new(rules, rules.cells(), entries);
        let counters = |symbols: &[Symbol]| ByteCounters::new(symbols, rules, &table);
        Box::new(AnywhereScorer {
            all_counters: table.naturals.chunks(LANES).map(counters).collect(),
            rows: rules.design.rows,
            table,
            wilds: Wilds::new(rules.wilds),
        })
    }
}

/// Counts several symbols in one word (SWAR). Each count starts so high that it reaches its
/// byte's top bit when the symbol pays.
struct ByteCounters {
    symbols: Vec<Symbol>,
    start: u128,
    /// What a cell adds, by its symbol.
    adds: [u128; MAX_SYMBOLS],
}

impl ByteCounters {
    fn new(symbols: &[Symbol], rules: &SpinRules, table: &Paytable) -> Self {
        let (mut start, mut adds) = (0, [0; MAX_SYMBOLS]);
        for (lane, &symbol) in symbols.iter().enumerate() {
            start += (128 - table.fewest(symbol) as u128) << (8 * lane);
            for counted in rules.wilds.iter().map(|wild| wild.symbol).chain([symbol]) {
                adds[usize::from(counted)] += 1 << (8 * lane);
            }
        }
        let symbols = symbols.to_vec();
        Self {
            symbols,
            start,
            adds,
        }
    }

    /// The symbols that come often enough to pay, wilds included.
    #[inline]
    fn enough(&self, window: &Window, rows: usize) -> impl Iterator<Item = Symbol> {
        let mut counts = self.start;
        for row in 0..rows {
            for column in window.columns() {
                counts = counts.wrapping_add(self.adds[usize::from(column.at(row)) % MAX_SYMBOLS]);
            }
        }
        let mut paying = counts & TOP_BITS;
        std::iter::from_fn(move || {
            let lane = (paying != 0).then(|| paying.trailing_zeros() as usize / 8)?;
            paying &= paying - 1;
            Some(self.symbols[lane])
        })
    }
}

struct AnywhereScorer {
    all_counters: Vec<ByteCounters>,
    rows: usize,
    table: Paytable,
    wilds: Wilds,
}

impl Scorer for AnywhereScorer {
    fn score(&self, ScorerInput { shown, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        let (wild, line) = (self.wilds.cells(shown), None);
        for counters in &self.all_counters {
            for symbol in counters.enough(shown, self.rows) {
                let cells = shown.cells_of(symbol) | wild;
                let win = self.table.win(symbol, cells.len());
                prizes.extend(
                    win.filter(|_| cells != wild)
                        .map(|win| Prize { win, cells, line }),
                );
            }
        }
        if let Some(win) = self.table.wilds[wild.len()] {
            let cells = wild;
            prizes.push(Prize { win, cells, line });
        }
    }

    fn readers(&self, reels: &[Reel], budget: &Budget) -> Result<Option<Vec<Reader>>> {
        let wilds = |column: Column| {
            column
                .symbols()
                .filter(|&it| self.wilds.contains(it))
                .count()
        };
        let mut readers = Vec::new();
        for &symbol in &self.table.naturals {
            // Twice the count, and 1 more if the symbol itself is among it.
            let see = |column: Column| {
                let own = column.count(symbol);
                (2 * (own + wilds(column)) + own.min(1)) as u64
            };
            let read = |(count, in_view), _, seen| (count + seen as usize / 2, in_view | seen & 1);
            let win = |(count, in_view)| self.table.win(symbol, count).filter(|_| in_view == 1);
            let views = vec![View::of_reels(symbol.into(), reels, see)];
            readers.extend(Reader::unfold(views, (0, 0u64), read, win, budget)?);
        }
        let views = vec![View::of_reels(MAX_SYMBOLS, reels, |it| wilds(it) as u64)];
        let read = |count, _, seen| count + seen as usize;
        let win = |count: usize| self.table.wilds[count];
        readers.extend(Reader::unfold(views, 0, read, win, budget)?);
        Ok(Some(readers.into_iter().map(Reader::listed).collect()))
    }
}
