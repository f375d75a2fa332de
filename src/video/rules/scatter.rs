//! Scatters: symbols that count anywhere in the window, and pay or award free spins.

use num_rational::Ratio;

use super::design::SpinRules;
use super::drawn::Drawn;
use super::paytable::by_count;
use super::reader::{CountRule, Counter};
use super::reel::Reel;
use super::scorer::{Entries, Key, Part, Prize, Scorer, ScorerInput, Win};
use super::symbol_mask::SymbolMask;
use super::window::{Cells, Column, SIDE, Symbol};
use crate::error::{Result, require};
use crate::text::grouped;

/// The most free spins that one entry awards.
const MAX_AWARD: u64 = 10_000;

#[derive(Debug, Clone)]
pub struct Scatter {
    pub symbol: Symbol,
    /// Counts, each with the multiple of the cost that it pays.
    pub times_cost: Vec<(usize, Drawn<Ratio<u64>>)>,
    /// Counts, each with the free spins that it awards.
    pub awards: Vec<(usize, Drawn)>,
    /// The only reels on which it counts.
    pub reels: Option<Vec<usize>>,
}

/// So many `times` the `cost`, rounded down, and whether that is exact.
fn tokens(times: Ratio<u64>, cost: u64) -> (u128, bool) {
    let (top, bottom) = (u128::from(*times.numer()), u128::from(*times.denom()));
    (
        top * u128::from(cost) / bottom,
        u128::from(cost) % bottom == 0,
    )
}

impl Scatter {
    pub(super) fn check(&self, rules: &SpinRules) -> Result<()> {
        let (name, cost) = (rules.name(self.symbol), rules.design.cost);
        require!(
            rules.is_wild(self.symbol) || rules.pays.iter().all(|pay| pay.symbol != self.symbol),
            "the scatter {name} never pays as a line; take it out of pays, and give its wins as \
             the Scatter's times_cost"
        );
        for &reel in self.reels.iter().flatten() {
            require!(
                reel < rules.strips.len(),
                "the scatter {name} has {reel} among its reels, but they count from 0 to {}",
                rules.strips.len() - 1
            );
        }
        let cells = rules.cells();
        let counts = self.times_cost.iter().map(|it| it.0);
        for count in counts.chain(self.awards.iter().map(|it| it.0)) {
            require!(
                (1..=cells).contains(&count),
                "the scatter has an entry for {count} symbols, but the window has {cells} cells"
            );
        }
        for times in self.times_cost.iter().flat_map(|it| it.1.values()) {
            require!(
                tokens(times, cost).1,
                "the scatter {name} pays {times} of a cost of {cost}, which is no whole number \
                 of tokens; count in smaller tokens, by multiplying the cost and every pay by {}, \
                 but not times_cost",
                Ratio::new(cost, *times.denom()).denom()
            );
        }
        for (_, spins) in &self.awards {
            require!(
                spins.most() <= MAX_AWARD,
                "a scatter awards at most {} free spins, not {}",
                grouped(MAX_AWARD),
                grouped(spins.most())
            );
        }
        Ok(())
    }

    pub(super) fn awards_any(&self) -> bool {
        self.awards.iter().any(|(_, spins)| spins.most() > 0)
    }

    /// The most that it pays, before the spin's multiplier.
    pub(super) fn bound(&self, cost: u64) -> u128 {
        let all = self.times_cost.iter().flat_map(|it| it.1.values());
        all.map(|times| tokens(times, cost).0).max().unwrap_or(0)
    }

    /// `times_cost` in tokens.
    pub(super) fn token_pays(&self, cost: u64) -> Vec<(usize, Drawn)> {
        let in_tokens = |(count, times): &(usize, Drawn<_>)| {
            (*count, times.map(|it| tokens(it, cost).0 as u64))
        };
        self.times_cost.iter().map(in_tokens).collect()
    }

    pub(super) fn scorer(
        &self,
        rules: &SpinRules,
        reels: &[Reel],
        entries: &mut Entries,
    ) -> Box<dyn Scorer> {
        let (symbol, cells) = (self.symbol, rules.cells());
        let mut row = |table: &[(usize, Drawn)], part| {
            let add =
                |(count, values): &_| entries.add_drawn(Key::Count(symbol, *count), part, values);
            by_count(&table.iter().map(add).collect::<Vec<_>>(), cells)
        };
        let pays = row(&self.token_pays(rules.design.cost), Part::Scatter);
        let awards = row(&self.awards, Part::Awards);
        let wins = |(pay, award): (Option<Win>, Option<Win>)| {
            let pay = pay.map(|it| it.times(rules.multiplier(symbol, it.count())));
            let award = award.filter(|_| rules.awards_spins());
            pay.into_iter().chain(award).collect()
        };
        let wins: Vec<Vec<_>> = pays.into_iter().zip(awards).map(wins).collect();

        let (mut counted, mut most_from) = (Cells::default(), [0; SIDE + 1]);
        for (index, reel) in reels.iter().enumerate().rev() {
            most_from[index] = most_from[index + 1];
            if self.reels.as_ref().is_none_or(|only| only.contains(&index)) {
                let most = reel.landed().iter().map(|it| it.count(symbol)).max();
                most_from[index] += most.unwrap_or(0);
                counted = counted | Cells::on(index, u8::MAX);
            }
        }
        let fewest = wins.iter().take_while(|wins| wins.is_empty()).count();
        Box::new(ScatterScorer {
            symbol,
            counted,
            wins,
            fewest,
            most_from,
        })
    }
}

struct ScatterScorer {
    symbol: Symbol,
    /// The cells in which it counts.
    counted: Cells,
    /// By count.
    wins: Vec<Vec<Win>>,
    /// The lowest count that wins.
    fewest: usize,
    /// The most that can land on each reel and those after it.
    most_from: [usize; SIDE + 1],
}

impl Scorer for ScatterScorer {
    fn score(&self, ScorerInput { landed, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        let (cells, line) = (landed.cells_of(self.symbol) & self.counted, None);
        for &win in &self.wins[cells.len()] {
            prizes.push(Prize { win, cells, line });
        }
    }

    fn continuations(&self, ScorerInput { landed, .. }: ScorerInput) -> SymbolMask {
        let (count, next) = (
            (landed.cells_of(self.symbol) & self.counted).len(),
            landed.columns().len(),
        );
        let may_matter =
            |reel: usize| self.most_from[reel] > 0 && count + self.most_from[reel] >= self.fewest;
        match (may_matter(next), may_matter(next + 1)) {
            (_, true) => SymbolMask::ALL,
            (true, false) => SymbolMask::in_any_row([self.symbol]),
            (false, false) => SymbolMask::default(),
        }
    }

    fn count_rules(&self) -> Option<Vec<CountRule>> {
        Some(vec![CountRule {
            symbols: vec![self.symbol],
            cells: self.counted,
            takes_wilds: false,
            wins: self.wins.clone(),
            must_touch: false,
        }])
    }

    fn counter(&self, reels: &[Reel]) -> Option<Counter> {
        let counts = reels.iter().enumerate().map(|(index, reel)| {
            let rows = |column: &Column| column.rows_of(self.symbol) & self.counted.rows(index);
            let counts = reel.landed().iter().map(|it| rows(it).count_ones() as u8);
            counts.collect()
        });
        Some(Counter {
            counts: counts.collect(),
            wins: self.wins[..=self.most_from[0]].to_vec(),
        })
    }
}
