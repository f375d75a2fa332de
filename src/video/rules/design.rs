//! A video slot as its designer gives it, and the checks that it must pass.

use std::sync::Arc;

use super::cascade::Cascade;
use super::drawn::Drawn;
use super::scatter::Scatter;
use super::scorer::Scoring;
use super::wilds::Wild;
use super::window::Symbol;
use crate::error::{Error, Result, require};
use crate::text::grouped;

const MIN_REELS: usize = 3;
const MAX_STOPS: usize = 100_000;
/// That of seven of the longest reels. A thousand times as much still fits 128 bits.
const MAX_CYCLE: u128 = (MAX_STOPS as u128).pow(7);
/// The most wilds, and the most scatters, in one kind of spin.
const MAX_SPECIAL: usize = 8;
const MAX_SPINS: u64 = 1_000_000;
/// The most tokens that one window pays.
const MAX_SPIN_PAYOUT: u128 = 10u128.pow(15);

/// One row of the pay table: `count` of `symbol` pay `amount` tokens.
#[derive(Debug, Clone, Copy)]
pub struct Pay {
    pub symbol: Symbol,
    pub count: usize,
    pub amount: u64,
}

#[derive(Debug, Clone)]
pub struct FreeSpins {
    pub multiplier: Drawn,
    pub retrigger: bool,
    pub unmultiplied: Vec<(Symbol, usize)>,
    pub max_spins: Option<u64>,
    /// Each of these replaces the game's own, if it is given.
    pub reels: Option<Vec<Vec<Symbol>>>,
    pub pays: Option<Vec<Pay>>,
    pub wilds: Option<Vec<Wild>>,
    pub scatters: Option<Vec<Scatter>>,
}

impl Default for FreeSpins {
    fn default() -> Self {
        Self {
            multiplier: 1.into(),
            retrigger: true,
            unmultiplied: Vec::new(),
            max_spins: None,
            reels: None,
            pays: None,
            wilds: None,
            scatters: None,
        }
    }
}

impl FreeSpins {
    /// Whether a free spin differs from a paid one in nothing but a multiplier of all its tokens.
    pub(super) fn only_multiplies(&self) -> bool {
        self.retrigger
            && self.unmultiplied.is_empty()
            && self.reels.is_none()
            && self.pays.is_none()
            && self.wilds.is_none()
            && self.scatters.is_none()
    }

    fn is_default(&self) -> bool {
        self.only_multiplies() && self.multiplier.fixed() == Some(1) && self.max_spins.is_none()
    }

    fn check(&self) -> Result<()> {
        require!(
            self.max_spins.is_none_or(|most| most <= MAX_SPINS),
            "max_spins must be at most {}, not {}",
            grouped(MAX_SPINS),
            grouped(self.max_spins.unwrap_or(0))
        );
        require!(
            self.unmultiplied.is_empty() || self.multiplier.fixed().is_some(),
            "unmultiplied cannot go with a drawn multiplier, since makers disagree on whether a \
             line's best win is chosen before or after the draw"
        );
        Ok(())
    }
}

pub struct Design {
    /// Each symbol as messages show it.
    pub names: Vec<String>,
    pub reels: Vec<Vec<Symbol>>,
    pub rows: usize,
    pub cost: u64,
    pub scoring: Arc<dyn Scoring>,
    pub pays: Vec<Pay>,
    pub wilds: Vec<Wild>,
    pub scatters: Vec<Scatter>,
    pub free_spins: Option<FreeSpins>,
    pub cascade: Option<Cascade>,
    /// For every spin, paid or free.
    pub multiplier: Drawn,
    pub max_win: Option<u64>,
}

impl Design {
    /// Gives a game free spins if, and only if, a scatter awards any.
    pub(super) fn settle_free_spins(&mut self) -> Result<()> {
        if self.scatters.iter().any(Scatter::awards_any) {
            self.free_spins.get_or_insert_default();
            return Ok(());
        }
        // The default passes, so that `replace(scatter=None)` can undo what the scatter brought.
        require!(
            self.free_spins.take().is_none_or(|free| free.is_default()),
            "free_spins is given, but nothing awards any; give the Scatter awards such as \
             {{3: 10}}, or set free_spins=None"
        );
        Ok(())
    }

    /// The rules of the paid spin, or of a free one.
    pub(super) fn rules<'a>(&'a self, free: Option<&'a FreeSpins>) -> SpinRules<'a> {
        SpinRules {
            design: self,
            free,
            strips: free.and_then(|it| it.reels.as_ref()).unwrap_or(&self.reels),
            pays: free.and_then(|it| it.pays.as_ref()).unwrap_or(&self.pays),
            wilds: free.and_then(|it| it.wilds.as_ref()).unwrap_or(&self.wilds),
            scatters: (free.and_then(|it| it.scatters.as_ref())).unwrap_or(&self.scatters),
        }
    }

    /// Checks the design, and gives an amount that no window's payout passes.
    pub(super) fn check(&self) -> Result<u64> {
        let (reels, rows) = (self.reels.len(), self.rows);
        let (most_reels, most_rows) = self.scoring.largest_window();
        require!(
            (MIN_REELS..=most_reels).contains(&reels),
            "a video slot has {MIN_REELS} to {most_reels} reels, not {reels}"
        );
        require!(
            (1..=most_rows).contains(&rows),
            "rows must be 1 to {most_rows}, not {rows}"
        );
        let mut bound = self.rules(None).check()?;
        if let Some(free) = &self.free_spins {
            free.check()?;
            bound = bound.max(self.rules(Some(free)).check()?);
        }
        if bound > MAX_SPIN_PAYOUT {
            return Err(Error::Overflow(format!(
                "with these pays and multipliers one spin could pay more than {} tokens",
                grouped(MAX_SPIN_PAYOUT)
            )));
        }
        Ok(bound as u64)
    }
}

/// The parts of a design that hold in one kind of spin.
pub struct SpinRules<'a> {
    pub design: &'a Design,
    /// None in the paid spin.
    free: Option<&'a FreeSpins>,
    pub strips: &'a [Vec<Symbol>],
    pub pays: &'a [Pay],
    pub wilds: &'a [Wild],
    pub scatters: &'a [Scatter],
}

impl SpinRules<'_> {
    pub fn name(&self, symbol: Symbol) -> &str {
        &self.design.names[usize::from(symbol)]
    }

    /// How many cells the window has.
    pub fn cells(&self) -> usize {
        self.strips.len() * self.design.rows
    }

    pub fn is_wild(&self, symbol: Symbol) -> bool {
        self.wilds.iter().any(|wild| wild.symbol == symbol)
    }

    pub fn best_pay(&self) -> u128 {
        let amounts = self.pays.iter().map(|pay| pay.amount);
        amounts.max().unwrap_or(0).into()
    }

    /// The multipliers of this spin: the game's, and perhaps the free spins'.
    pub fn multipliers(&self) -> impl Iterator<Item = &Drawn> {
        let free = self.free.map(|free| &free.multiplier);
        [&self.design.multiplier].into_iter().chain(free)
    }

    /// The product of those that are fixed.
    pub fn common_multiplier(&self) -> u64 {
        self.multipliers().filter_map(Drawn::fixed).product()
    }

    /// What this spin multiplies the entry for `count` of `symbol` by, before any draw.
    pub fn multiplier(&self, symbol: Symbol, count: usize) -> u64 {
        match self.free {
            Some(free) if free.unmultiplied.contains(&(symbol, count)) => {
                self.design.multiplier.fixed().unwrap_or(1)
            }
            _ => self.common_multiplier(),
        }
    }

    /// Whether this spin can award free spins.
    pub fn awards_spins(&self) -> bool {
        self.free.is_none_or(|free| free.retrigger)
    }

    /// Refuses a pay for a run that is longer than the reels allow.
    pub fn check_runs(&self) -> Result<()> {
        let reels = self.strips.len();
        for &Pay { symbol, count, .. } in self.pays {
            require!(
                (1..=reels).contains(&count),
                "pays has a run of {count} for {}, but there are {reels} reels",
                self.name(symbol)
            );
        }
        Ok(())
    }

    /// Refuses what a `scoring` that counts cells cannot pay.
    pub fn check_counts(&self, scoring: &str) -> Result<()> {
        for &Pay { symbol, count, .. } in self.pays {
            require!(
                (1..=self.cells()).contains(&count),
                "pays has an entry for {count} of {}, but the window has {} cells",
                self.name(symbol),
                self.cells()
            );
        }
        for wild in self.wilds {
            require!(
                wild.multiplier == 1,
                "with {scoring} the wild's multiplier must be 1, not {}, since makers disagree \
                 on how it applies",
                wild.multiplier
            );
        }
        Ok(())
    }

    /// Refuses too many symbols in one `role`, or the same one twice.
    fn check_distinct(&self, role: &str, symbols: Vec<Symbol>) -> Result<()> {
        require!(
            symbols.len() <= MAX_SPECIAL,
            "a game has at most {MAX_SPECIAL} {role}s, not {}",
            symbols.len()
        );
        for (index, &symbol) in symbols.iter().enumerate() {
            require!(
                !symbols[..index].contains(&symbol),
                "{} is listed twice as a {role}",
                self.name(symbol)
            );
        }
        Ok(())
    }

    /// Checks these rules, and gives an amount that a window's payout never passes.
    fn check(&self) -> Result<u128> {
        let scoring = &self.design.scoring;
        self.check_strips()?;
        self.check_distinct("wild", self.wilds.iter().map(|it| it.symbol).collect())?;
        self.check_distinct(
            "scatter",
            self.scatters.iter().map(|it| it.symbol).collect(),
        )?;
        scoring.check(self)?;
        let mut bound = scoring.bound(self);
        if let Some(cascade) = &self.design.cascade {
            cascade.check(self)?;
            let most = cascade.multipliers().iter().copied().max();
            bound = bound.saturating_mul(most.unwrap_or(1).into());
        }
        for scatter in self.scatters {
            scatter.check(self)?;
            bound = bound.saturating_add(scatter.bound(self.design.cost));
        }
        for &(symbol, count) in self.free.iter().flat_map(|free| &free.unmultiplied) {
            let is_pay = |pay: &Pay| (pay.symbol, pay.count) == (symbol, count);
            let has_it = |scatter: &Scatter| {
                scatter.symbol == symbol && scatter.times_cost.iter().any(|it| it.0 == count)
            };
            require!(
                self.pays.iter().any(is_pay) || self.scatters.iter().any(has_it),
                "unmultiplied names {count} of {}, but the game has no such win",
                self.name(symbol)
            );
        }
        let times = |bound: u128, it: &Drawn| bound.saturating_mul(it.most().into());
        // Multipliers alone must not overflow either, in a game that pays nothing.
        let least = u128::from(self.design.multiplier.most() > 1);
        Ok(self.multipliers().fold(bound.max(least), times))
    }

    fn check_strips(&self) -> Result<()> {
        let place = self.free.map_or("reel", |_| "free-spin reel");
        require!(
            self.strips.len() == self.design.reels.len(),
            "the free spins have {} reels, but the game has {}",
            self.strips.len(),
            self.design.reels.len()
        );
        for (number, strip) in (1..).zip(self.strips) {
            require!(!strip.is_empty(), "{place} {number} has no stops");
            require!(
                strip.len() <= MAX_STOPS,
                "{place} {number} has {} stops, and the most is {}",
                grouped(strip.len()),
                grouped(MAX_STOPS)
            );
            (self.design.scoring).check_reel(self, number - 1, strip, place)?;
        }
        let times = |cycle: u128, strip: &Vec<_>| cycle.saturating_mul(strip.len() as u128);
        require!(
            self.strips.iter().fold(1, times) <= MAX_CYCLE,
            "the lengths of the {place}s multiply to more than 10^35"
        );
        Ok(())
    }
}
