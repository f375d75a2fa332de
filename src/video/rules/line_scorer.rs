//! Finds the wins of paylines that a pay table scores.

use super::lines::{Direction, Lines};
use super::reader::Reader;
use super::reel::Reel;
use super::runs::{OpenRuns, Run, RunReader};
use super::scorer::{Prize, Scorer, ScorerInput, Win};
use super::sieve::{self, Sieve};
use super::symbol_mask::SymbolMask;
use super::window::{Cells, Symbol, Window};
use crate::budget::Budget;
use crate::error::Result;

pub struct LineScorer {
    lines: Lines,
    cells: Vec<Cells>,
    /// One for each place where a run may start.
    sieves: Vec<Sieve>,
    runs: RunReader,
}

/// What a line of so many `reels` pays both ways. A run over all of them is paid once.
fn both_ways(left: Option<Run>, right: Option<Run>, reels: usize) -> [Option<Run>; 2] {
    let is_whole = |run: Option<Run>| run.is_some_and(|run| run.length == reels);
    [left, right.filter(|_| !(is_whole(left) && is_whole(right)))]
}

impl LineScorer {
    pub fn new(lines: &Lines, runs: RunReader) -> Self {
        let (paylines, table) = (&lines.paylines, &runs.table);
        let reels = paylines[0].len();
        let from = |start| Sieve::new(start..reels, paylines, table);
        let fewest = table.naturals.iter().map(|&it| table.fewest(it));
        let shortest = fewest.fold(table.fewest_wilds().min(reels), usize::min);
        let sieves = match lines.direction {
            Direction::Left => vec![from(0)],
            Direction::Anywhere => (0..=reels - shortest).map(from).collect(),
            Direction::Both => vec![from(0), Sieve::new((0..reels).rev(), paylines, table)],
        };
        Self {
            lines: lines.clone(),
            cells: lines.cells(),
            sieves,
            runs,
        }
    }

    /// Each line on which a run may pay.
    #[inline]
    fn likely(&self, window: &Window, wild: Cells) -> impl Iterator<Item = usize> {
        let mut lines = (self.sieves.iter()).fold(0, |all, sieve| all | sieve.sift(window, wild));
        std::iter::from_fn(move || {
            let line = (lines != 0).then(|| lines.trailing_zeros() as usize)?;
            lines &= lines - 1;
            Some(line)
        })
    }

    /// The best run among these symbols, with the place where it ends.
    fn best(&self, symbols: impl Iterator<Item = Symbol>) -> Option<(Run, usize)> {
        let direction = self.lines.direction;
        let mut runs = OpenRuns::default();
        let mut best: Option<(Run, usize)> = None;
        // Of equal wins the first counts, unless the longer one may turn out to cover the line.
        let beats = |run: Run, best: Run| match direction {
            Direction::Both => run > best,
            _ => run.win > best.win,
        };
        for (place, cell) in symbols.map(Some).chain([None]).enumerate() {
            self.runs
                .read(&mut runs, cell, direction != Direction::Anywhere, |run| {
                    if best.is_none_or(|best| beats(run, best.0)) {
                        best = Some((run, place));
                    }
                });
            if runs.are_over() {
                break;
            }
        }
        best
    }

    /// Reads a cell, or None after the last, and keeps the best win so far.
    fn read(
        &self,
        state: (OpenRuns, Option<Win>),
        cell: Option<Symbol>,
    ) -> (OpenRuns, Option<Win>) {
        let (mut runs, mut best) = state;
        let from_first = self.lines.direction != Direction::Anywhere;
        (self.runs).read(&mut runs, cell, from_first, |run| {
            best = best.max(Some(run.win))
        });
        (runs, best)
    }

    /// Reads a symbol, and forgets a run that cannot win in the reels `left` after it.
    fn step(
        &self,
        state: (OpenRuns, Option<Win>),
        symbol: u64,
        left: usize,
    ) -> (OpenRuns, Option<Win>) {
        let (mut runs, best) = self.read(state, Some(symbol as Symbol));
        self.runs.forget_hopeless(&mut runs, best, left);
        (runs, best)
    }

    /// Read from the left, the runs from the last reel are those that are open at the end.
    fn readers_both_ways(&self, reels: &[Reel], budget: &Budget) -> Result<Vec<Reader>> {
        let best_at_end = |mut runs, mut best: Option<Run>| {
            (self.runs).read(&mut runs, None, false, |run| best = best.max(Some(run)));
            best
        };
        let readers = Reader::unfold(
            self.lines.tracks(reels),
            Default::default(),
            |(left, mut right), reel, symbol| {
                (self.runs).read(&mut right, Some(symbol as Symbol), false, |_| ());
                (self.step(left, symbol, reels.len() - reel - 1), right)
            },
            |((left, best), right)| {
                let left = best_at_end(left, best.map(|win| Run { win, length: 0 }));
                let runs = both_ways(left, best_at_end(right, None), reels.len());
                runs.iter().flatten().map(|run| run.win).collect::<Vec<_>>()
            },
            budget,
        )?;
        Ok(readers)
    }
}

impl Scorer for LineScorer {
    fn score(&self, ScorerInput { shown, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        let (reels, wild) = (shown.columns().len(), self.runs.wilds.cells(shown));
        for line in self.likely(shown, wild) {
            let mut pay = |Run { win, length }, end| {
                let cells = self.cells[line] & Cells::of_reels(end - length, end);
                let line = Some(line as u8);
                prizes.push(Prize { win, cells, line });
            };
            let symbols = || {
                let cells = shown.columns().iter().zip(&self.lines.paylines[line]);
                cells.map(|(column, &row)| column.at(row))
            };
            match self.lines.direction {
                Direction::Left => {
                    let best = self.runs.best_from_first(shown, wild, self.cells[line]);
                    best.into_iter().for_each(|run| pay(run, run.length));
                }
                Direction::Anywhere => self
                    .best(symbols())
                    .into_iter()
                    .for_each(|(run, end)| pay(run, end)),
                Direction::Both => {
                    let [left, right] = [self.best(symbols()), self.best(symbols().rev())];
                    let [left, right] = both_ways(left.map(|it| it.0), right.map(|it| it.0), reels);
                    left.into_iter().for_each(|run| pay(run, run.length));
                    right.into_iter().for_each(|run| pay(run, reels));
                }
            }
        }
    }

    fn continuations(&self, ScorerInput { shown, .. }: ScorerInput) -> SymbolMask {
        let (next, wild) = (shown.columns().len(), self.runs.wilds.cells(shown));
        if self.lines.direction != Direction::Left || next < sieve::DEPTH {
            return SymbolMask::ALL;
        }
        let continuations = |line: usize| match RunReader::start(shown, wild, self.cells[line]).1 {
            None => SymbolMask::ALL,
            Some((_, length)) if length < next => SymbolMask::default(),
            Some((symbol, _)) => {
                let row = self.lines.paylines[line][next];
                SymbolMask::in_row(row, self.runs.wilds.symbols().chain([symbol]))
            }
        };
        self.likely(shown, wild)
            .fold(SymbolMask::default(), |all, line| all | continuations(line))
    }

    fn readers(&self, reels: &[Reel], budget: &Budget) -> Result<Option<Vec<Reader>>> {
        if self.lines.direction == Direction::Both {
            return self.readers_both_ways(reels, budget).map(Some);
        }
        let readers = Reader::unfold(
            self.lines.tracks(reels),
            Default::default(),
            |state, reel, symbol| self.step(state, symbol, reels.len() - reel - 1),
            |state| self.read(state, None).1,
            budget,
        )?;
        Ok(Some(readers.into_iter().map(Reader::listed).collect()))
    }
}
