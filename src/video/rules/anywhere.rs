//! Scoring anywhere: a symbol in view pays by the number of its cells plus every wild in view.

use super::design::SpinRules;
use super::paytable::Paytable;
use super::reader::{CountRule, Reader, View};
use super::reel::Reel;
use super::scorer::{Entries, Prize, Scorer, ScorerInput, Scoring};
use super::wilds::Wilds;
use super::window::{Column, MAX_SYMBOLS, SIDE};
use crate::budget::Budget;
use crate::error::Result;

pub struct Anywhere;

impl Scoring for Anywhere {
    fn largest_window(&self) -> (usize, usize) {
        (SIDE, SIDE)
    }

    fn check(&self, rules: &SpinRules) -> Result<()> {
        rules.check_counts("Anywhere")
    }

    fn bound(&self, rules: &SpinRules) -> u128 {
        rules.best_pay() * rules.cells() as u128
    }

    fn scorer(&self, rules: &SpinRules, entries: &mut Entries) -> Box<dyn Scorer> {
        Box::new(AnywhereScorer {
            table: Paytable::new(rules, rules.cells(), entries),
            wilds: Wilds::new(rules.wilds),
        })
    }
}

struct AnywhereScorer {
    table: Paytable,
    wilds: Wilds,
}

impl Scorer for AnywhereScorer {
    fn score(&self, ScorerInput { shown, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        let (wild, line) = (self.wilds.cells(shown), None);
        for &symbol in &self.table.naturals {
            let cells = shown.cells_of(symbol) | wild;
            let win = self.table.win(symbol, cells.len());
            let win = win.filter(|_| cells != wild);
            prizes.extend(win.map(|win| Prize { win, cells, line }));
        }
        if let Some(win) = self.table.wilds[wild.len()] {
            let cells = wild;
            prizes.push(Prize { win, cells, line });
        }
    }

    fn count_rules(&self) -> Option<Vec<CountRule>> {
        Some(self.table.count_rules(&self.wilds, false))
    }

    fn readers(&self, reels: &[Reel], budget: &Budget) -> Result<Option<Vec<Reader>>> {
        let wilds = |column: Column| {
            column
                .symbols()
                .filter(|&it| self.wilds.contains(it))
                .count()
        };
        let mut readers = Vec::new();
        for &symbol in &self.table.naturals {
            // Twice the count, and 1 more if the symbol itself is among it.
            let see = |column: Column| {
                let own = column.count(symbol);
                (2 * (own + wilds(column)) + own.min(1)) as u64
            };
            let read = |(count, in_view), _, seen| (count + seen as usize / 2, in_view | seen & 1);
            let win = |(count, in_view)| self.table.win(symbol, count).filter(|_| in_view == 1);
            let views = vec![View::of_reels(symbol.into(), reels, see)];
            readers.extend(Reader::unfold(views, (0, 0u64), read, win, budget)?);
        }
        let views = vec![View::of_reels(MAX_SYMBOLS, reels, |it| wilds(it) as u64)];
        let read = |count, _, seen| count + seen as usize;
        let win = |count: usize| self.table.wilds[count];
        readers.extend(Reader::unfold(views, 0, read, win, budget)?);
        Ok(Some(readers.into_iter().map(Reader::listed).collect()))
    }
}
