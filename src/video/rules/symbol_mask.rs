//! Sets of symbols by row, for pruning spins by their first reels.
//!
//! The continuations of those reels are the symbols that could extend or add a win on the next reel. A
//! stop of it whose column shows none of them settles the spin, whatever the later reels show.

use super::window::{Column, SIDE, Symbol};

/// A bit for each symbol in each row. Some share a bit, so two sets may seem to intersect when they
/// do not. That only prunes less.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SymbolMask(pub u64);

/// A row's bits begin this far from those of the row above.
const STRIDE: usize = 13;

impl SymbolMask {
    /// Intersects every column.
    pub const ALL: Self = Self(u64::MAX);

    #[inline]
    pub fn in_row(row: usize, symbols: impl IntoIterator<Item = Symbol>) -> Self {
        let bits = symbols.into_iter().fold(0u64, |bits, it| bits | 1 << it);
        Self(bits.rotate_left((STRIDE * row) as u32))
    }

    pub fn in_any_row(symbols: impl IntoIterator<Item = Symbol>) -> Self {
        let top = Self::in_row(0, symbols).0;
        Self((0..SIDE).fold(0, |all, row| all | top.rotate_left((STRIDE * row) as u32)))
    }

    /// The symbols that a `column` shows.
    pub fn of_column(column: Column) -> Self {
        let cells = column.symbols().enumerate();
        cells.fold(Self::default(), |all, (row, it)| {
            all | Self::in_row(row, [it])
        })
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for SymbolMask {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
