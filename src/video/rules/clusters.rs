//! Scoring by clusters: cells of one symbol that touch, through wilds too, pay by their number.

use multiversion::multiversion;

use super::design::SpinRules;
use super::paytable::Paytable;
use super::reader::CountRule;
use super::scorer::{Entries, Prize, Scorer, ScorerInput, Scoring};
use super::wilds::Wilds;
use super::window::{Cells, SIDE, Window};
use crate::error::Result;

/// So many symbols are searched for seeds side by side, in the lanes of vectors.
const LANES: usize = 8;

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
        let table = Paytable::new(rules, rules.cells(), entries);
        let fewest = table.naturals.iter().map(|&it| table.fewest(it)).min();
        Box::new(ClusterScorer {
            fewest: fewest.unwrap_or(0),
            table,
            wilds: Wilds::new(rules.wilds),
        })
    }
}

struct ClusterScorer {
    /// The size of the smallest cluster that pays.
    fewest: usize,
    table: Paytable,
    wilds: Wilds,
}

impl Scorer for ClusterScorer {
    fn score(&self, ScorerInput { shown, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        find_clusters(self, shown, prizes);
    }

    fn count_rules(&self) -> Option<Vec<CountRule>> {
        Some(self.table.count_rules(&self.wilds, true))
    }
}

/// It is compiled a second time for processors with wider vectors, and chosen at run time.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn find_clusters(scorer: &ClusterScorer, window: &Window, prizes: &mut Vec<Prize>) {
    let wild = scorer.wilds.cells(window).0;
    for symbols in scorer.table.naturals.chunks(LANES) {
        // A symbol's field is its cells and the wilds'.
        let mut fields = [0; LANES];
        for (field, &symbol) in fields.iter_mut().zip(symbols) {
            *field = window.cells_of(symbol).0 | wild;
        }
        let (mut all_seeds, mut lanes) = (seeds(&fields, scorer.fewest), 0u32);
        for (lane, &seeds) in all_seeds.iter().enumerate() {
            lanes |= u32::from(seeds != 0) << lane;
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            let seeds = &mut all_seeds[lane];
            let cluster = grow(*seeds & seeds.wrapping_neg(), fields[lane]);
            *seeds &= !cluster;
            lanes ^= u32::from(*seeds == 0) << lane;
            let (cells, line) = (Cells(cluster), None);
            if let Some(win) = scorer.table.win(symbols[lane], cells.len())
                && cluster & !wild != 0
            {
                prizes.push(Prize { win, cells, line });
            }
        }
    }
}

/// These cells, each moved one place in each of the four directions.
#[inline(always)]
fn shifted(cells: u64) -> [u64; 4] {
    const TOP_ROW: u64 = u64::from_le_bytes([1; SIDE]);
    let (down, up) = (cells << 1 & !TOP_ROW, (cells & !TOP_ROW) >> 1);
    [down, up, cells << SIDE, cells >> SIDE]
}

/// The cells that have at least one neighbour among these `cells`, at least two, and so on.
#[inline(always)]
fn by_neighbours(cells: u64) -> [u64; 4] {
    let [a, b, c, d] = shifted(cells);
    [
        a | b | c | d,
        a & b | c & d | (a | b) & (c | d),
        a & b & (c | d) | c & d & (a | b),
        a & b & c & d,
    ]
}

/// Cells of each field, with one at least in each cluster of `fewest` or more. Most smaller clusters
/// have none, and so are never grown.
///
/// Call a cell inner if it has two neighbours in its field. A cluster of three has an inner cell. One
/// of four has a cell with three neighbours, or two inner cells that touch. One of five has a cell
/// with four neighbours, or with three of which one is inner, or with two that are both inner.
#[inline(always)]
fn seeds(fields: &[u64; LANES], fewest: usize) -> [u64; LANES] {
    let if_pays = |size: usize| if size >= fewest { u64::MAX } else { 0 };
    let mut seeds = *fields;
    for field in &mut seeds {
        let [_, two, three, four] = by_neighbours(*field);
        let [one_inner, two_inner, ..] = by_neighbours(*field & two);
        let of_five = four | three & one_inner | two_inner;
        let of_four = three | two & one_inner;
        *field &= of_five | of_four & if_pays(4) | two & if_pays(3) | if_pays(2);
    }
    seeds
}

/// The cells of `field` that are joined to `cluster`.
#[inline(always)]
fn grow(mut cluster: u64, field: u64) -> u64 {
    let widen = |cells| (cells | by_neighbours(cells)[0]) & field;
    loop {
        // Several steps at a time leave fewer branches to guess wrong.
        let nearly = widen(widen(widen(cluster)));
        cluster = widen(nearly);
        if cluster == nearly {
            return cluster;
        }
    }
}
