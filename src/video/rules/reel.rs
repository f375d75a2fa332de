//! A reel is a table of columns, one for each stop.

use super::symbol_mask::SymbolMask;
use super::window::{Column, SIDE, Symbol};

/// Where each reel stopped. The places after the last reel are 0.
pub type Stops = [u32; SIDE];

pub struct Reel {
    /// What each stop shows in the end.
    pub columns: Vec<Column>,
    /// What lands there first, if that differs at any stop.
    landed: Option<Vec<Column>>,
}

impl Reel {
    /// Each stop lands with itself in the top row and the next ones below it, round the strip's
    /// end. `change` makes of that column the one that is shown.
    pub fn new(strip: &[Symbol], rows: usize, change: impl Fn(Column) -> Column) -> Self {
        let looped = strip.iter().cycle().take(strip.len() + rows - 1);
        let looped: Vec<_> = looped.copied().collect();
        let landed: Vec<_> = looped.windows(rows).map(Column::new).collect();
        let columns: Vec<_> = landed.iter().copied().map(change).collect();
        let landed = Some(landed).filter(|landed| *landed != columns);
        Self { columns, landed }
    }

    #[inline]
    pub fn landed(&self) -> &[Column] {
        self.landed.as_ref().unwrap_or(&self.columns)
    }

    /// The symbols that this stop shows, before or after its column changes.
    pub fn mask(&self, stop: usize) -> SymbolMask {
        SymbolMask::of_column(self.columns[stop]) | SymbolMask::of_column(self.landed()[stop])
    }

    /// The [`Self::mask`] of every stop.
    pub fn masks(&self) -> impl Iterator<Item = SymbolMask> {
        (0..self.stops()).map(|stop| self.mask(stop))
    }

    pub fn stops(&self) -> usize {
        self.columns.len()
    }
}
