//! Scoring by ways: each symbol pays its longest run from the first reel, once for every way to
//! pick a cell on each reel of the run.

use super::design::Symbol;
use super::paytable::{Paytable, Win};

/// One symbol's run, read from the left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Run {
    pub length: usize,
    ways: u64,
    ended: bool,
}

impl Run {
    pub const START: Self = Self {
        length: 0,
        ways: 1,
        ended: false,
    };

    /// The run after a reel on which this many cells show the symbol or a wild.
    pub fn read(mut self, cells: usize) -> Self {
        self.ended |= cells == 0;
        if !self.ended {
            self.length += 1;
            self.ways *= cells as u64;
        }
        self
    }

    pub fn win(self, table: &Paytable, symbol: Symbol) -> Option<Win> {
        Some(table.run(symbol, self.length)?.times(self.ways))
    }
}

/// The symbols that can win. The wild cannot, as it is never on the first reel.
pub fn symbols(table: &Paytable) -> impl Iterator<Item = Symbol> {
    let all = 0..table.symbols() as Symbol;
    all.filter(|&symbol| table.is_paid(symbol) && Some(symbol) != table.wild)
}

/// How many cells of `column` show `symbol`, or a `wild` that stands for it.
pub fn matches(column: &[Symbol], symbol: Symbol, wild: Option<Symbol>) -> usize {
    let is_match = |&&cell: &&Symbol| cell == symbol || Some(cell) == wild;
    column.iter().filter(is_match).count()
}
