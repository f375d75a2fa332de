//! A video slot as its designer gives it, and the checks that it must pass.

use super::lines::Lines;
use crate::error::{Error, Result, require};
use crate::text::grouped;

pub const MIN_REELS: usize = 3;
pub const MAX_REELS: usize = 7;
pub const MAX_ROWS: usize = 6;
pub const MAX_SYMBOLS: usize = 64;
/// With this many stops on every reel, the cycle still fits 128 bits.
const MAX_STOPS: usize = 100_000;
/// The most free spins that one spin awards.
const MAX_AWARD: u64 = 10_000;
/// The most tokens that one spin pays.
const MAX_WIN: u128 = 10u128.pow(15);

/// A symbol's place in [`Design::names`].
pub type Symbol = u8;

/// How a window's symbols make wins.
#[derive(Debug, Clone)]
pub enum Scoring {
    Lines(Lines),
    Ways,
}

/// One row of the pay table: `count` of `symbol` pay `amount` tokens.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub symbol: Symbol,
    pub count: usize,
    pub amount: u64,
}

#[derive(Debug, Clone, Copy)]
pub struct Wild {
    pub symbol: Symbol,
    pub multiplier: u64,
}

#[derive(Debug, Clone)]
pub struct Scatter {
    pub symbol: Symbol,
    /// Counts, each with the multiple of the cost that it pays.
    pub times_cost: Vec<(usize, u64)>,
    /// Counts, each with the free spins that it awards.
    pub awards: Vec<(usize, u64)>,
}

#[derive(Debug, Clone)]
pub struct FreeSpins {
    pub multiplier: u64,
    pub reels: Option<Vec<Vec<Symbol>>>,
    pub retrigger: bool,
    pub unmultiplied: Vec<(Symbol, usize)>,
}

#[derive(Debug, Clone)]
pub struct Design {
    /// Each symbol as messages show it.
    pub names: Vec<String>,
    pub reels: Vec<Vec<Symbol>>,
    pub rows: usize,
    pub cost: u64,
    pub scoring: Scoring,
    pub pays: Vec<Entry>,
    pub wild: Option<Wild>,
    pub scatter: Option<Scatter>,
    pub free_spins: Option<FreeSpins>,
}

impl Design {
    /// Every way to win: the entries of `pays`, then the scatter's, in tokens.
    pub fn entries(&self) -> Vec<Entry> {
        let scatter_entries = self.scatter.iter().flat_map(|scatter| {
            scatter.times_cost.iter().map(|&(count, times)| Entry {
                symbol: scatter.symbol,
                count,
                amount: times.saturating_mul(self.cost),
            })
        });
        self.pays.iter().copied().chain(scatter_entries).collect()
    }

    /// An amount that no spin's payout passes.
    pub fn win_bound(&self) -> u128 {
        let best = |entries: &[Entry]| entries.iter().map(|entry| entry.amount).max().unwrap_or(0);
        let wins = match &self.scoring {
            Scoring::Lines(lines) => lines.paylines.len(),
            Scoring::Ways => self.rows.pow(self.reels.len() as u32),
        };
        let entries = self.entries();
        let (runs, scatters) = entries.split_at(self.pays.len());
        (u128::from(best(runs)) * wins as u128)
            .saturating_mul(self.wild.map_or(1, |wild| wild.multiplier).into())
            .saturating_add(best(scatters).into())
            .saturating_mul(self.free_spins.as_ref().map_or(1, |free| free.multiplier) as u128)
    }

    pub fn check(&self) -> Result<()> {
        let (reels, rows) = (self.reels.len(), self.rows);
        require!(
            (MIN_REELS..=MAX_REELS).contains(&reels),
            "a video slot has {MIN_REELS} to {MAX_REELS} reels, not {reels}"
        );
        require!(
            (1..=MAX_ROWS).contains(&rows),
            "rows must be 1 to {MAX_ROWS}, not {rows}"
        );
        self.check_strips(&self.reels, "reel")?;
        match (&self.scoring, self.wild) {
            (Scoring::Lines(lines), _) => lines.check_window(reels, rows)?,
            (Scoring::Ways, Some(Wild { multiplier, .. })) => require!(
                multiplier == 1,
                "with Ways the wild's multiplier must be 1, not {multiplier}, since makers \
                 disagree on how it applies"
            ),
            (Scoring::Ways, None) => {}
        }
        for &Entry { symbol, count, .. } in &self.pays {
            require!(
                (1..=reels).contains(&count),
                "pays has a run of {count} for {}, but there are {reels} reels",
                self.name(symbol)
            );
        }
        if let Some(scatter) = &self.scatter {
            self.check_scatter(scatter)?;
        }
        if let Some(free_spins) = &self.free_spins {
            self.check_free_spins(free_spins)?;
        }
        if self.win_bound() > MAX_WIN {
            return Err(Error::Overflow(format!(
                "with these pays and multipliers one spin could pay more than {} tokens",
                grouped(MAX_WIN)
            )));
        }
        Ok(())
    }

    /// Refuses a wild among these symbols of the first reel, where the scoring has no rule for it.
    pub fn check_first_reel(&self, symbols: &[Symbol], place: &str) -> Result<()> {
        if let (Scoring::Ways, Some(wild)) = (&self.scoring, self.wild) {
            require!(
                !symbols.contains(&wild.symbol),
                "with Ways the wild {} cannot be on {place} 1, since makers disagree on what it \
                 pays there",
                self.name(wild.symbol)
            );
        }
        Ok(())
    }

    fn name(&self, symbol: Symbol) -> &str {
        &self.names[usize::from(symbol)]
    }

    fn check_strips(&self, strips: &[Vec<Symbol>], place: &str) -> Result<()> {
        for (number, strip) in (1..).zip(strips) {
            require!(!strip.is_empty(), "{place} {number} has no stops");
            require!(
                strip.len() <= MAX_STOPS,
                "{place} {number} has {} stops, and the most is {}",
                grouped(strip.len()),
                grouped(MAX_STOPS)
            );
        }
        self.check_first_reel(&strips[0], place)
    }

    fn check_scatter(&self, scatter: &Scatter) -> Result<()> {
        let name = self.name(scatter.symbol);
        require!(
            self.wild.is_none_or(|wild| wild.symbol != scatter.symbol),
            "{name} cannot be both the wild and the scatter"
        );
        require!(
            self.pays.iter().all(|entry| entry.symbol != scatter.symbol),
            "the scatter {name} never pays as a line; take it out of pays, and give its wins as \
             the Scatter's times_cost"
        );
        let cells = self.reels.len() * self.rows;
        for &(count, _) in scatter.times_cost.iter().chain(&scatter.awards) {
            require!(
                (1..=cells).contains(&count),
                "the scatter has an entry for {count} symbols, but the window has {cells} cells"
            );
        }
        for &(_, spins) in &scatter.awards {
            require!(
                spins <= MAX_AWARD,
                "a scatter awards at most {} free spins, not {}",
                grouped(MAX_AWARD),
                grouped(spins)
            );
        }
        Ok(())
    }

    fn check_free_spins(&self, free_spins: &FreeSpins) -> Result<()> {
        if let Some(strips) = &free_spins.reels {
            require!(
                strips.len() == self.reels.len(),
                "the free spins have {} reels, but the game has {}",
                strips.len(),
                self.reels.len()
            );
            self.check_strips(strips, "free-spin reel")?;
        }
        let entries = self.entries();
        for &(symbol, count) in &free_spins.unmultiplied {
            let is_named = |entry: &Entry| (entry.symbol, entry.count) == (symbol, count);
            require!(
                entries.iter().any(is_named),
                "unmultiplied names {count} of {}, but the game has no such win",
                self.name(symbol)
            );
        }
        Ok(())
    }
}
