//! Scoring by paylines: each line pays its one best run, or one from each end.

use std::sync::Arc;

use super::design::SpinRules;
use super::line_scorer::LineScorer;
use super::paytable::Paytable;
use super::reader::View;
use super::reel::Reel;
use super::runs::RunReader;
use super::scorer::{Entries, Scorer, Scoring};
use super::wilds::Wilds;
use super::window::Cells;
use crate::error::{Result, require};

const MAX_LINES: usize = 100;

/// Where a run may start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Left,
    Anywhere,
    /// On the first reel, and on the last.
    Both,
}

/// What the wilds in a run multiply it by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WildMultipliers {
    Largest,
    Product,
}

#[derive(Debug, Clone)]
pub struct Lines {
    /// Each line's row on every reel.
    pub paylines: Vec<Vec<usize>>,
    pub direction: Direction,
    pub multipliers: WildMultipliers,
}

impl Lines {
    pub fn new(
        paylines: Vec<Vec<usize>>,
        direction: Direction,
        multipliers: WildMultipliers,
    ) -> Result<Self> {
        require!(
            (1..=MAX_LINES).contains(&paylines.len()),
            "a video slot has 1 to {MAX_LINES} paylines, not {}",
            paylines.len()
        );
        Ok(Self {
            paylines,
            direction,
            multipliers,
        })
    }

    /// The cells of each line.
    pub(super) fn cells(&self) -> Vec<Cells> {
        let add = |cells, (reel, row): (usize, &usize)| cells | Cells::on(reel, 1 << row);
        let cells = |rows: &Vec<usize>| rows.iter().enumerate().fold(Cells::default(), add);
        self.paylines.iter().map(cells).collect()
    }

    /// Each line's views: the symbol in its row on every reel.
    pub(super) fn tracks(&self, reels: &[Reel]) -> Vec<Vec<Arc<View>>> {
        let rows = 0..=self.paylines.iter().flatten().copied().max().unwrap_or(0);
        let views = rows.map(|row| View::of_reels(row, reels, |column| column.at(row).into()));
        let views: Vec<_> = views.collect();
        let view = |(reel, &row): (usize, &usize)| views[row][reel].clone();
        let track = |rows: &Vec<usize>| rows.iter().enumerate().map(view).collect();
        self.paylines.iter().map(track).collect()
    }

    pub(super) fn check_paylines(&self, rules: &SpinRules) -> Result<()> {
        let (reels, rows) = (rules.strips.len(), rules.design.rows);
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
}

impl Scoring for Lines {
    fn check(&self, rules: &SpinRules) -> Result<()> {
        self.check_paylines(rules)?;
        rules.check_runs()
    }

    fn bound(&self, rules: &SpinRules) -> u128 {
        let runs = self.paylines.len() << usize::from(self.direction == Direction::Both);
        let factors = match self.multipliers {
            WildMultipliers::Largest => 1,
            WildMultipliers::Product => rules.strips.len() as u32 - 1,
        };
        let times = u128::from(Wilds::new(rules.wilds).largest).saturating_pow(factors);
        times.saturating_mul(rules.best_pay() * runs as u128)
    }

    fn scorer(&self, rules: &SpinRules, entries: &mut Entries) -> Box<dyn Scorer> {
        let reels = rules.strips.len();
        let mut table = Paytable::new(rules, reels, entries);
        // Wilds without entries of their own pay as the best symbol.
        if !rules.pays.iter().any(|pay| rules.is_wild(pay.symbol)) {
            table.wilds = table.best_of(table.naturals.iter().copied());
        }
        let runs = RunReader {
            table,
            wilds: Wilds::new(rules.wilds),
            multipliers: self.multipliers,
        };
        Box::new(LineScorer::new(self, runs))
    }
}
