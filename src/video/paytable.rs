//! What each run and each number of scatters pays in one kind of spin.

use std::cmp::Reverse;

use super::design::{Design, FreeSpins, MAX_REELS, MAX_ROWS, Symbol};

/// A count of scatters fits this many bits.
pub const SCATTER_BITS: u32 = 6;
const COUNTS: usize = 1 << SCATTER_BITS;
const _: () = assert!(MAX_REELS * MAX_ROWS < COUNTS);

/// An entry of the pay table as it is paid. The greater win is the dearer, then the longer, then
/// the one defined first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Win {
    pub amount: u64,
    count: u8,
    entry: Reverse<u16>,
}

impl Win {
    /// Its place in [`Design::entries`].
    pub fn entry(self) -> usize {
        self.entry.0.into()
    }

    pub fn times(self, factor: u64) -> Self {
        let amount = self.amount * factor;
        Self { amount, ..self }
    }
}

/// What a spin gives: tokens, and free spins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Score {
    pub payout: u64,
    pub awards: u64,
}

pub struct Paytable {
    pub wild: Option<Symbol>,
    pub wild_multiplier: u64,
    pub scatter: Option<Symbol>,
    /// By symbol and length.
    runs: Vec<[Option<Win>; MAX_REELS + 1]>,
    scatter_wins: [Option<Win>; COUNTS],
    scatter_scores: [Score; COUNTS],
}

impl Paytable {
    /// The table of a paid spin, or of a free one if its rules are given.
    pub fn new(design: &Design, free: Option<&FreeSpins>) -> Self {
        let entries = design.entries();
        // A run or a count gets the best entry at or below its length.
        let win = |symbol: Symbol, length: usize| {
            let reached = (0..).zip(&entries).filter(|(_, entry)| {
                entry.symbol == symbol && entry.count <= length && entry.amount > 0
            });
            let wins = reached.map(|(index, entry)| Win {
                amount: entry.amount,
                count: entry.count as u8,
                entry: Reverse(index),
            });
            let best = wins.max()?;
            let key = (symbol, best.count.into());
            let multiplied = free.filter(|free| !free.unmultiplied.contains(&key));
            Some(best.times(multiplied.map_or(1, |free| free.multiplier)))
        };

        let wild = design.wild.map(|wild| wild.symbol);
        let scatter = design.scatter.as_ref().map(|scatter| scatter.symbol);
        let mut runs = vec![[None; MAX_REELS + 1]; design.names.len()];
        for symbol in (0..runs.len() as Symbol).filter(|&symbol| Some(symbol) != scatter) {
            runs[usize::from(symbol)] = std::array::from_fn(|length| win(symbol, length));
        }
        // A wild without entries of its own pays as the best symbol.
        if let Some(wild) = wild
            && design.pays.iter().all(|entry| entry.symbol != wild)
        {
            runs[usize::from(wild)] =
                std::array::from_fn(|length| runs.iter().filter_map(|wins| wins[length]).max());
        }

        let awarding = design.scatter.as_ref();
        let awarding = awarding.filter(|_| free.is_none_or(|free| free.retrigger));
        let awards = |count: usize| {
            let entries = awarding.iter().flat_map(|scatter| &scatter.awards);
            let reached = entries.filter(|entry| entry.0 <= count);
            reached.map(|entry| entry.1).max().unwrap_or(0)
        };
        let scatter_wins: [_; COUNTS] = std::array::from_fn(|count| win(scatter?, count));
        Self {
            wild,
            wild_multiplier: design.wild.map_or(1, |wild| wild.multiplier),
            scatter,
            runs,
            scatter_scores: std::array::from_fn(|count| Score {
                payout: scatter_wins[count].map_or(0, |win| win.amount),
                awards: awards(count),
            }),
            scatter_wins,
        }
    }

    /// How many symbols there are.
    pub fn symbols(&self) -> usize {
        self.runs.len()
    }

    /// Whether some run of `symbol` pays.
    pub fn is_paid(&self, symbol: Symbol) -> bool {
        self.run(symbol, MAX_REELS).is_some()
    }

    pub fn run(&self, symbol: Symbol, length: usize) -> Option<Win> {
        self.runs[usize::from(symbol)][length]
    }

    pub fn scatter_win(&self, scatters: usize) -> Option<Win> {
        self.scatter_wins[scatters]
    }

    /// What a spin with this total gives.
    #[inline]
    pub fn score(&self, total: Total) -> Score {
        let scatters = self.scatter_scores[total.0 as usize % COUNTS];
        Score {
            payout: (total.0 >> SCATTER_BITS) + scatters.payout,
            awards: scatters.awards,
        }
    }
}

/// The tokens from a spin's lines or ways, above its count of scatters. Both are sums over parts
/// of the window, so one addition serves for the two.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Total(pub u64);

impl Total {
    pub fn new(tokens: u64, scatters: usize) -> Self {
        Self(tokens << SCATTER_BITS | scatters as u64)
    }
}
