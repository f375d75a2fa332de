//! What the reels show. A column is one word and so is a set of cells, which makes scoring a
//! matter of a few operations on bits.

use wide::u8x16;

/// The most reels, and the most rows, that a window has room for.
pub const SIDE: usize = 8;
pub const MAX_SYMBOLS: usize = 64;

/// A symbol's place in the design's names.
pub type Symbol = u8;

/// A 1 in every byte.
const ONES: u64 = u64::from_le_bytes([1; SIDE]);
/// What lies outside the window. It is no symbol.
const OUTSIDE: u8 = MAX_SYMBOLS as u8;

/// What one reel shows: a byte for each row, from the top down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Column([Symbol; SIDE]);

impl Column {
    const EMPTY: Self = Self([OUTSIDE; SIDE]);

    pub fn new(symbols: &[Symbol]) -> Self {
        let mut column = Self::EMPTY;
        column.0[..symbols.len()].copy_from_slice(symbols);
        column
    }

    #[inline]
    pub fn at(&self, row: usize) -> Symbol {
        self.0[row % SIDE]
    }

    pub fn symbols(self) -> impl Iterator<Item = Symbol> {
        self.0.into_iter().take_while(|&symbol| symbol != OUTSIDE)
    }

    /// A column as tall as this one, with `symbol` in every row.
    pub fn filled(self, symbol: Symbol) -> Self {
        Self(self.0.map(|it| if it == OUTSIDE { it } else { symbol }))
    }

    /// A 1 in the byte of each row that shows `symbol`. No byte passes 127, so a subtraction from
    /// 128 borrows from no other, and keeps its top bit only where the difference is 0.
    #[inline]
    fn flags(self, symbol: Symbol) -> u64 {
        let differences = u64::from_le_bytes(self.0) ^ (ONES * u64::from(symbol));
        (((ONES << 7) - differences) >> 7) & ONES
    }

    /// A bit for each row that shows `symbol`. The product gathers the flags in its top byte.
    #[inline]
    pub fn rows_of(self, symbol: Symbol) -> u8 {
        (self.flags(symbol).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }

    #[inline]
    pub fn count(self, symbol: Symbol) -> usize {
        (self.flags(symbol).wrapping_mul(ONES) >> 56) as usize
    }
}

/// A set of cells: a byte for each reel, with a bit for each row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cells(pub u64);

impl Cells {
    /// These `rows` of one reel.
    #[inline]
    pub fn on(reel: usize, rows: u8) -> Self {
        Self(u64::from(rows) << (SIDE * reel))
    }

    /// Every cell of the reels from `start` up to `end`. There is at least one.
    #[inline]
    pub fn of_reels(start: usize, end: usize) -> Self {
        Self(u64::MAX >> (SIDE * (SIDE - (end - start))) << (SIDE * start))
    }

    #[inline]
    pub fn rows(self, reel: usize) -> u8 {
        (self.0 >> (SIDE * reel)) as u8
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The reel and row of the first. That reel is past any window's if there is none.
    #[inline]
    pub fn first(self) -> (usize, usize) {
        let cell = self.0.trailing_zeros() as usize;
        (cell / SIDE, cell % SIDE)
    }

    /// How many reels from the first have some of these cells, without a gap. Taking 1 from each
    /// byte first borrows at the lowest that is 0, and so sets a top bit that it lacked.
    #[inline]
    pub fn reels_in_a_row(self) -> usize {
        let empty = self.0.wrapping_sub(ONES) & !self.0 & ONES << 7;
        empty.trailing_zeros() as usize / SIDE
    }

    /// Each as its reel and row: reel by reel, and from the top down.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = (usize, usize)> {
        std::iter::from_fn(move || {
            let cell = (self.0 != 0).then(|| self.first())?;
            self.0 &= self.0 - 1;
            Some(cell)
        })
    }
}

impl std::ops::BitOr for Cells {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::Not for Cells {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl std::ops::BitAnd for Cells {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    columns: [Column; SIDE],
    reels: usize,
}

impl Window {
    #[inline]
    pub fn new(columns: impl Iterator<Item = Column>) -> Self {
        let mut window = Self {
            columns: [Column::EMPTY; SIDE],
            reels: 0,
        };
        for (place, column) in window.columns.iter_mut().zip(columns) {
            *place = column;
            window.reels += 1;
        }
        window
    }

    #[inline]
    pub fn columns(&self) -> &[Column] {
        &self.columns[..self.reels]
    }

    /// Past the last reel, a column shows nothing.
    #[inline]
    pub fn column(&self, reel: usize) -> &Column {
        &self.columns[reel % SIDE]
    }

    #[inline(always)]
    pub fn cells_of(&self, symbol: Symbol) -> Cells {
        let mut cells = 0;
        for first in [0, 2, 4, 6] {
            let mut both = [0; 2 * SIDE];
            both[..SIDE].copy_from_slice(&self.columns[first].0);
            both[SIDE..].copy_from_slice(&self.columns[first + 1].0);
            let rows = u8x16::new(both).cmp_eq(u8x16::splat(symbol)).move_mask();
            cells |= u64::from(rows as u16) << (SIDE * first);
        }
        Cells(cells)
    }

    /// Takes out one cell. Those above it sink by a row, and `symbol` comes in at the top.
    #[inline]
    pub fn drop_into(&mut self, reel: usize, row: usize, symbol: Symbol) {
        let column = &mut self.columns[reel % SIDE].0;
        let (word, moving) = (u64::from_le_bytes(*column), u64::MAX >> (56 - 8 * row));
        *column = (word & !moving | word << 8 & moving | u64::from(symbol)).to_le_bytes();
    }
}
