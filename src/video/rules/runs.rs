//! Reads a payline cell by cell, and finds its runs of equal symbols.

use super::lines::WildMultipliers;
use super::paytable::Paytable;
use super::scorer::Win;
use super::wilds::Wilds;
use super::window::{Cells, Symbol, Window};

/// A run that pays. Of two with equal wins, the longer is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub win: Win,
    pub length: usize,
}

/// Neighbouring cells, with what their wilds multiply by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Segment {
    length: u8,
    times: u64,
}

impl Default for Segment {
    fn default() -> Self {
        let (length, times) = (0, 1);
        Self { length, times }
    }
}

/// The runs still open on a line that is being read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct OpenRuns {
    /// A run that has a natural symbol in it.
    natural: Option<(Symbol, Segment)>,
    /// The wilds in a row that were read last, if a run may start with them.
    wilds: Segment,
    /// Whether it is too late for a run to start.
    closed: bool,
}

impl OpenRuns {
    #[inline]
    pub fn are_over(&self) -> bool {
        self.closed && self.natural.is_none()
    }
}

pub struct RunReader {
    pub table: Paytable,
    pub wilds: Wilds,
    pub multipliers: WildMultipliers,
}

impl RunReader {
    /// A segment with one more wild, which has this `multiplier`.
    #[inline]
    fn with_wild(&self, Segment { length, times }: Segment, multiplier: u64) -> Segment {
        Segment {
            length: length + 1,
            times: match self.multipliers {
                WildMultipliers::Largest => times.max(multiplier),
                WildMultipliers::Product => times.saturating_mul(multiplier),
            },
        }
    }

    /// Reads a line's next cell, or None after its last. Each paying run that ended just before
    /// that cell goes to `ended`. Runs start anywhere, or only `from_first` cell.
    #[inline]
    pub fn read(
        &self,
        runs: &mut OpenRuns,
        cell: Option<Symbol>,
        from_first: bool,
        mut ended: impl FnMut(Run),
    ) {
        if let Some(multiplier) = cell.and_then(|symbol| self.wilds.multiplier(symbol)) {
            if !runs.closed {
                runs.wilds = self.with_wild(runs.wilds, multiplier);
            }
            if let Some((_, run)) = &mut runs.natural {
                *run = self.with_wild(*run, multiplier);
            }
            return;
        }
        let mut wilds = std::mem::take(&mut runs.wilds);
        let length = usize::from(wilds.length);
        if let Some(win) = self.table.wilds[length] {
            ended(Run { win, length });
        }
        if let Some((symbol, run)) = &mut runs.natural {
            if cell == Some(*symbol) {
                run.length += 1;
                return;
            }
            let length = usize::from(run.length);
            if let Some(win) = self.table.win(*symbol, length) {
                let win = win.times(run.times);
                ended(Run { win, length });
            }
        }
        wilds.length += 1;
        let starts = cell.filter(|&symbol| !runs.closed && self.table.is_paid(symbol));
        runs.natural = starts.map(|symbol| (symbol, wilds));
        runs.closed = from_first;
    }

    /// The cells of a `line` from the first reel: how many wilds it starts with and, unless they
    /// fill the window, the natural symbol after them and the length of its run.
    #[inline]
    pub fn start(window: &Window, wild: Cells, line: Cells) -> (usize, Option<(Symbol, usize)>) {
        let (reels, (reel, row)) = (window.columns().len(), (line & !wild).first());
        if reel >= reels {
            return (reels, None);
        }
        let symbol = window.column(reel).at(row);
        let (end, _) = (line & !(window.cells_of(symbol) | wild)).first();
        (reel, Some((symbol, end.min(reels))))
    }

    /// The best run from the first reel that [`Self::read`] would find, by a few operations on bits.
    #[inline]
    pub fn best_from_first(&self, window: &Window, wild: Cells, line: Cells) -> Option<Run> {
        let (length, natural) = Self::start(window, wild, line);
        let wilds = self.table.wilds[length].map(|win| Run { win, length });
        let natural = natural.and_then(|(symbol, length)| {
            let mut win = self.table.win(symbol, length)?;
            if self.wilds.largest > 1 {
                let cells = (line & wild & Cells::of_reels(0, length)).iter();
                let each = cells
                    .filter_map(|(reel, row)| self.wilds.multiplier(window.column(reel).at(row)));
                win = win.times(
                    each.fold(Segment::default(), |run, it| self.with_wild(run, it))
                        .times,
                );
            }
            Some(Run { win, length })
        });
        natural
            .filter(|run| wilds.is_none_or(|wilds| run.win > wilds.win))
            .or(wilds)
    }

    /// Forgets an open run that cannot come to match `best` in the reels that are `left`.
    /// That changes no win, and far fewer states then differ.
    pub fn forget_hopeless(&self, runs: &mut OpenRuns, best: Option<Win>, left: usize) {
        runs.natural = runs.natural.filter(|&(symbol, run)| {
            let longest = (0..left).fold(run, |run, _| self.with_wild(run, self.wilds.largest));
            let wins = (1..=longest.length.into()).filter_map(|it| self.table.win(symbol, it));
            let most = wins.max();
            most.is_some_and(|most| Some(most.times(longest.times)) >= best)
        });
    }
}
