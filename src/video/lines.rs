//! Scoring by paylines: each line pays its one best run.

use std::ops::Range;

use super::design::Symbol;
use super::paytable::{Paytable, Win};
use crate::error::{Result, require};

const MAX_LINES: usize = 100;

#[derive(Debug, Clone)]
pub struct Lines {
    /// Each line's row on every reel.
    pub paylines: Vec<Vec<usize>>,
    /// Whether a run may start on any reel, and not just on the first.
    pub anywhere: bool,
}

/// The runs still open on a line that is being read from the left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Runs {
    natural: Option<Run>,
    /// How many wilds in a row were read last, if they may count as a run of their own.
    wilds: u8,
    /// Whether it is too late for a run to start.
    closed: bool,
}

/// A run that has a natural symbol in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Run {
    symbol: Symbol,
    length: u8,
    has_wild: bool,
}

impl Runs {
    /// Forgets an open run that cannot come to match `best` in the reels that are `left`.
    /// That changes no win, and far fewer states then differ.
    pub fn forget_hopeless(&mut self, table: &Paytable, best: Option<Win>, left: usize) {
        self.natural = self.natural.filter(|run| {
            let lengths = 1..=usize::from(run.length) + left;
            let most = lengths
                .filter_map(|length| table.run(run.symbol, length))
                .max();
            most.is_some_and(|most| Some(most.times(table.wild_multiplier)) >= best)
        });
    }
}

impl Lines {
    pub fn new(paylines: Vec<Vec<usize>>, anywhere: bool) -> Result<Self> {
        require!(
            (1..=MAX_LINES).contains(&paylines.len()),
            "a video slot has 1 to {MAX_LINES} paylines, not {}",
            paylines.len()
        );
        Ok(Self { paylines, anywhere })
    }

    pub fn check_window(&self, reels: usize, rows: usize) -> Result<()> {
        for (index, line) in self.paylines.iter().enumerate() {
            require!(
                line.len() == reels,
                "paylines[{index}] gives {} rows, but needs one for each of the {reels} reels",
                line.len()
            );
            require!(
                line.iter().all(|&row| row < rows),
                "paylines[{index}] is {line:?}, but the rows count from 0 to {}",
                rows - 1
            );
        }
        Ok(())
    }

    /// Reads a line's next cell, or None after its last. Each paying run that ended just before
    /// that cell goes to `ended`, with its length.
    #[inline]
    pub fn read(
        &self,
        table: &Paytable,
        runs: &mut Runs,
        cell: Option<Symbol>,
        mut ended: impl FnMut(Win, usize),
    ) {
        if cell.is_some() && cell == table.wild {
            runs.wilds += u8::from(!runs.closed);
            if let Some(run) = &mut runs.natural {
                run.length += 1;
                run.has_wild = true;
            }
            return;
        }
        let wilds = std::mem::take(&mut runs.wilds);
        if let Some(win) = table.wild.and_then(|wild| table.run(wild, wilds.into())) {
            ended(win, wilds.into());
        }
        if let Some(run) = &mut runs.natural {
            if cell == Some(run.symbol) {
                run.length += 1;
                return;
            }
            if let Some(win) = table.run(run.symbol, run.length.into()) {
                let multiplied = run.has_wild.then(|| win.times(table.wild_multiplier));
                ended(multiplied.unwrap_or(win), run.length.into());
            }
        }
        let starts = cell.filter(|&symbol| !runs.closed && table.is_paid(symbol));
        runs.natural = starts.map(|symbol| Run {
            symbol,
            length: wilds + 1,
            has_wild: wilds > 0,
        });
        runs.closed = !self.anywhere;
    }

    /// The best win on a line of these symbols, and the reels that its run covers.
    #[inline]
    pub fn best(
        &self,
        table: &Paytable,
        symbols: impl Iterator<Item = Symbol>,
    ) -> Option<(Win, Range<usize>)> {
        let mut runs = Runs::default();
        let mut best: Option<(Win, Range<usize>)> = None;
        for (reel, cell) in symbols.map(Some).chain([None]).enumerate() {
            self.read(table, &mut runs, cell, |win, length| {
                if best.as_ref().is_none_or(|best| win > best.0) {
                    best = Some((win, reel - length..reel));
                }
            });
            if runs.closed && runs.natural.is_none() {
                break;
            }
        }
        best
    }
}
