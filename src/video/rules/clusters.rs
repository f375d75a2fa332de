//! Scoring by clusters: cells of one symbol that touch, through wilds too, pay by their number.

use super::design::SpinRules;
use super::paytable::Paytable;
use super::scorer::{Entries, Prize, Scorer, ScorerInput, Scoring};
use super::wilds::Wilds;
use super::window::{Cells, SIDE, Symbol};
use crate::error::Result;

pub struct Clusters;

impl Scoring for Clusters {
    fn describe(&self, _reels: usize, _rows: usize) -> String {
        "clusters".into()
    }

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
        let table = Paytable::new(rules, rules.cells(), entries);
        let with_fewest = |&symbol: &Symbol| (symbol, table.fewest(symbol));
        Box::new(ClusterScorer {
            symbols: table.naturals.iter().map(with_fewest).collect(),
            table,
            wilds: Wilds::new(rules.wilds),
        })
    }
}

struct ClusterScorer {
    /// Each symbol that can win, with the size of its smallest paying cluster.
    symbols: Vec<(Symbol, usize)>,
    table: Paytable,
    wilds: Wilds,
}

impl Scorer for ClusterScorer {
    fn score(&self, ScorerInput { shown, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        let wild = self.wilds.cells(shown);
        for &(symbol, fewest) in &self.symbols {
            let own = shown.cells_of(symbol).0;
            let field = own | wild.0;
            let mut seeds = seeds(field, fewest);
            while seeds != 0 {
                let cluster = grow(seeds & seeds.wrapping_neg(), field);
                seeds &= !cluster;
                let (cells, line) = (Cells(cluster), None);
                let win = self.table.win(symbol, cells.len());
                let win = win.filter(|_| cluster & own != 0);
                prizes.extend(win.map(|win| Prize { win, cells, line }));
            }
        }
    }
}

/// These cells, each moved one place in each of the four directions.
#[inline]
fn shifted(cells: u64) -> [u64; 4] {
    const TOP_ROW: u64 = u64::from_le_bytes([1; SIDE]);
    let (down, up) = (cells << 1 & !TOP_ROW, (cells & !TOP_ROW) >> 1);
    [down, up, cells << SIDE, cells >> SIDE]
}

#[inline]
fn neighbours(cells: u64) -> u64 {
    shifted(cells).into_iter().fold(0, |all, some| all | some)
}

/// Cells of `field`, with one at least in each cluster of `fewest` or more. Most smaller clusters
/// have none, and so are never grown.
#[inline]
fn seeds(field: u64, fewest: usize) -> u64 {
    let [a, b, c, d] = shifted(field);
    let with_two = field & (a & b | c & d | (a | b) & (c | d));
    let with_three = field & (a & b & (c | d) | c & d & (a | b));
    match fewest {
        ..=2 => field,
        3 => with_two,
        _ => with_three | with_two & neighbours(with_two),
    }
}

/// The cells of `field` that are joined to `cluster`.
#[inline]
fn grow(mut cluster: u64, field: u64) -> u64 {
    let widen = |cells| (cells | neighbours(cells)) & field;
    loop {
        // Several steps at a time leave fewer branches to guess wrong.
        let nearly = widen(widen(widen(cluster)));
        cluster = widen(nearly);
        if cluster == nearly {
            return cluster;
        }
    }
}
