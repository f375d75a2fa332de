//! Cascades: the cells of each win go, the rest fall, and the window is scored again.

use super::design::SpinRules;
use super::reel::{Reel, Stops};
use super::window::{Cells, Window};
use crate::error::{Error, Result, require};
use crate::text::grouped;

/// A spin that falls this often is taken to be endless.
const MAX_FALLS: usize = 1_000;

#[derive(Debug, Clone)]
pub struct Cascade {
    /// For a spin's first window, its second and so on. The last holds from then on.
    multipliers: Vec<u64>,
}

impl Cascade {
    pub fn new(multipliers: Vec<u64>) -> Result<Self> {
        require!(
            (1..=MAX_FALLS).contains(&multipliers.len()),
            "a Cascade has 1 to {} multipliers, not {}",
            grouped(MAX_FALLS),
            grouped(multipliers.len())
        );
        Ok(Self { multipliers })
    }

    pub fn multipliers(&self) -> &[u64] {
        &self.multipliers
    }

    /// What the scoring's wins are multiplied by after so many `falls`.
    #[inline]
    pub fn multiplier(&self, falls: usize) -> u64 {
        self.multipliers[falls.min(self.multipliers.len() - 1)]
    }

    pub(super) fn check(&self, rules: &SpinRules) -> Result<()> {
        for wild in rules.wilds {
            require!(
                !wild.expands,
                "the expanding wild {} cannot be in a game with a Cascade, since makers disagree \
                 on how it falls",
                rules.name(wild.symbol)
            );
        }
        Ok(())
    }

    /// Refuses yet another fall of a spin that began at these `stops`.
    #[inline]
    pub fn check_falls(falls: usize, stops: &[u32]) -> Result<()> {
        if falls < MAX_FALLS {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the spin at stops {stops:?} fell {} times, so its cascade seems endless; change \
             the strips so that what falls in does not always win again",
            grouped(MAX_FALLS)
        )))
    }

    /// Takes the `cleared` cells out of a window. Each reel refills with the stops before its top
    /// one, the nearest lowest, and `tops` follows that.
    #[inline]
    pub(super) fn fall(reels: &[Reel], cleared: Cells, window: &mut Window, tops: &mut Stops) {
        for (reel, row) in cleared.iter() {
            let columns = &reels[reel].columns;
            let top = tops[reel].checked_sub(1);
            tops[reel] = top.unwrap_or(columns.len() as u32 - 1);
            window.drop_into(reel, row, columns[tops[reel] as usize].at(0));
        }
    }
}
