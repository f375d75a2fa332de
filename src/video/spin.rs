//! One spin, paid or free: where the reels stop, what the window shows and what that wins.

use std::ops::Range;

use super::design::{Design, FreeSpins, MAX_REELS, Scoring, Symbol};
use super::paytable::{Paytable, Score, Total, Win};
use super::ways;
use crate::random::Stream;

/// Where each reel stopped. The places after the last reel are 0.
pub type Stops = [u32; MAX_REELS];

/// A strip, with its first symbols again at its end so that every column is one slice.
pub struct Reel {
    looped: Vec<Symbol>,
    rows: usize,
}

impl Reel {
    fn new(strip: &[Symbol], rows: usize) -> Self {
        let looped = strip.iter().cycle().take(strip.len() + rows - 1);
        let looped = looped.copied().collect();
        Self { looped, rows }
    }

    pub fn stops(&self) -> usize {
        self.looped.len() + 1 - self.rows
    }

    /// What it shows at each stop, from the top row down.
    pub fn columns(&self) -> impl Iterator<Item = &[Symbol]> {
        self.looped.windows(self.rows)
    }
}

/// A win, and where it lies in the window.
pub struct Prize {
    pub win: Win,
    /// Each a reel and a row, in reel order.
    pub cells: Vec<(usize, usize)>,
    pub line: Option<usize>,
}

/// Where a run lies.
enum Place<'a> {
    /// A line's number and its rows.
    Line(usize, &'a [usize]),
    Ways(Symbol),
}

/// The reels and rules of one kind of spin.
pub struct Spin {
    pub reels: Vec<Reel>,
    pub scoring: Scoring,
    pub table: Paytable,
    /// An amount that no payout passes.
    pub win_bound: u64,
}

impl Spin {
    /// The paid spin of a checked design, or its free one if those rules are given.
    pub fn new(design: &Design, free: Option<&FreeSpins>) -> Self {
        let strips = free.and_then(|free| free.reels.as_ref());
        let strips = strips.unwrap_or(&design.reels).iter();
        Self {
            reels: strips.map(|strip| Reel::new(strip, design.rows)).collect(),
            scoring: design.scoring.clone(),
            table: Paytable::new(design, free),
            win_bound: design.win_bound() as u64,
        }
    }

    /// How many equally likely ways the reels can stop.
    pub fn cycle(&self) -> u128 {
        self.reels.iter().map(|reel| reel.stops() as u128).product()
    }

    /// Stops the reels from left to right, with one draw each. Seeded play relies on that order.
    pub fn draw(&self, stream: &mut Stream) -> Stops {
        let mut stops = Stops::default();
        for (stop, reel) in stops.iter_mut().zip(&self.reels) {
            *stop = stream.below(reel.stops() as u64) as u32;
        }
        stops
    }

    /// The column that each reel shows.
    pub fn window(&self, stops: &Stops) -> Vec<&[Symbol]> {
        let reels = self.reels.iter().zip(stops);
        reels
            .map(|(reel, &stop)| &reel.looped[stop as usize..][..reel.rows])
            .collect()
    }

    pub fn total(&self, stops: &Stops) -> Total {
        let window = self.window(stops);
        let mut tokens = 0;
        self.find_runs(&window, |win, _, _| tokens += win.amount);
        Total::new(tokens, self.scatters(&window).count())
    }

    pub fn score(&self, stops: &Stops) -> Score {
        self.table.score(self.total(stops))
    }

    /// A window's wins: by line or by symbol, and the scatter's last.
    pub fn prizes(&self, window: &[&[Symbol]]) -> Vec<Prize> {
        let mut prizes = Vec::new();
        self.find_runs(window, |win, place, reels| {
            let (cells, line) = match place {
                Place::Line(line, rows) => {
                    (reels.map(|reel| (reel, rows[reel])).collect(), Some(line))
                }
                Place::Ways(symbol) => {
                    let wanted = [Some(symbol), self.table.wild];
                    (cells(&window[reels], wanted).collect(), None)
                }
            };
            prizes.push(Prize { win, cells, line });
        });
        prizes.sort_by_key(|prize| (prize.line, prize.win.entry()));
        let cells: Vec<_> = self.scatters(window).collect();
        if let Some(win) = self.table.scatter_win(cells.len()) {
            let line = None;
            prizes.push(Prize { win, cells, line });
        }
        prizes
    }

    /// Passes each paying run to `found`, with the reels that it covers.
    #[inline]
    fn find_runs(&self, window: &[&[Symbol]], mut found: impl FnMut(Win, Place, Range<usize>)) {
        let table = &self.table;
        match &self.scoring {
            Scoring::Lines(lines) => {
                for (line, rows) in lines.paylines.iter().enumerate() {
                    let symbols = window.iter().zip(rows).map(|(column, &row)| column[row]);
                    if let Some((win, reels)) = lines.best(table, symbols) {
                        found(win, Place::Line(line, rows), reels);
                    }
                }
            }
            Scoring::Ways => {
                for symbol in ways::symbols(table) {
                    let run = window.iter().fold(ways::Run::START, |run, column| {
                        run.read(ways::matches(column, symbol, table.wild))
                    });
                    if let Some(win) = run.win(table, symbol) {
                        found(win, Place::Ways(symbol), 0..run.length);
                    }
                }
            }
        }
    }

    fn scatters(&self, window: &[&[Symbol]]) -> impl Iterator<Item = (usize, usize)> {
        cells(window, [self.table.scatter, None])
    }
}

/// The cells that show one of the `wanted` symbols.
fn cells(
    window: &[&[Symbol]],
    wanted: [Option<Symbol>; 2],
) -> impl Iterator<Item = (usize, usize)> {
    window.iter().enumerate().flat_map(move |(reel, column)| {
        let rows = (0..column.len()).filter(move |&row| wanted.contains(&Some(column[row])));
        rows.map(move |row| (reel, row))
    })
}
