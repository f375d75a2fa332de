//! Scoring by clusters: cells of one symbol that touch, through wilds too, pay by their number.

use super::design::SpinRules;
use super::paytable::Paytable;
use super::reader::CountRule;
use super::scorer::{Entries, Prize, Scorer, ScorerInput, Scoring};
use super::wilds::Wilds;
use super::window::{Cells, SIDE};
use crate::error::Result;

pub struct Clusters;

impl Scoring for Clusters {
    fn largest_window(&self) -> (usize, usize) {
        (SIDE, SIDE)
    }

    fn check(&self, rules: &SpinRules) -> Result<()> {
        rules.check_counts("Clusters")
    }

    fn bound(&self, rules: &SpinRules) -> u128 {
        rules.best_pay() * rules.cells() as u128
    }

    fn scorer(&self, rules: &SpinRules, entries: &mut Entries) -> Box<dyn Scorer> {
        Box::new(ClusterScorer {
            table: Paytable::new(rules, rules.cells(), entries),
            wilds: Wilds::new(rules.wilds),
        })
    }
}

struct ClusterScorer {
    table: Paytable,
    wilds: Wilds,
}

impl Scorer for ClusterScorer {
    fn score(&self, ScorerInput { shown, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        let wild = self.wilds.cells(shown).0;
        for &symbol in &self.table.naturals {
            let field = shown.cells_of(symbol).0 | wild;
            // A cluster of three or more has a cell with two neighbours, so only those need be grown.
            let mut seeds = field;
            if self.table.fewest(symbol) >= 3 {
                let [a, b, c, d] = shifted(field);
                seeds &= a & b | c & d | (a | b) & (c | d);
            }
            while seeds != 0 {
                let cluster = grow(1 << seeds.trailing_zeros(), field);
                seeds &= !cluster;
                let (cells, line) = (Cells(cluster), None);
                if let Some(win) = self.table.win(symbol, cells.len())
                    && cluster & !wild != 0
                {
                    prizes.push(Prize { win, cells, line });
                }
            }
        }
    }

    fn count_rules(&self) -> Option<Vec<CountRule>> {
        Some(self.table.count_rules(&self.wilds, true))
    }
}

/// These cells, each moved one place in each of the four directions.
#[inline(always)]
fn shifted(cells: u64) -> [u64; 4] {
    const TOP_ROW: u64 = u64::from_le_bytes([1; SIDE]);
    let (down, up) = (cells << 1 & !TOP_ROW, (cells & !TOP_ROW) >> 1);
    [down, up, cells << SIDE, cells >> SIDE]
}

/// The cells of `field` that are joined to `cluster`.
#[inline(always)]
fn grow(mut cluster: u64, field: u64) -> u64 {
    let widen = |cells| shifted(cells).iter().fold(cells, |all, it| all | it) & field;
    loop {
        // Several steps at a time leave fewer branches to guess wrong.
        let nearly = widen(widen(widen(cluster)));
        cluster = widen(nearly);
        if cluster == nearly {
            return cluster;
        }
    }
}
