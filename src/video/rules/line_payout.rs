//! Scoring by paylines that a function of the user's pays: it was asked about every combination.

use std::sync::Arc;

use super::design::SpinRules;
use super::lines::{Direction, Lines, WildMultipliers};
use super::reader::Reader;
use super::reel::Reel;
use super::scorer::{Entries, Key, Part, Prize, Scorer, ScorerInput, Scoring, Win};
use super::window::{Cells, MAX_SYMBOLS, Symbol};
use crate::budget::Budget;
use crate::error::{Error, Result, require};
use crate::numbering::Numbering;
use crate::text::grouped;

const MAX_COMBINATIONS: usize = 10_000_000;

/// What each combination of faces pays, as the smallest automaton that reads them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LineTable {
    /// How many faces each reel has.
    pub widths: Vec<usize>,
    /// For each reel, the next state by state and face. The last gives a place in `amounts`.
    pub layers: Vec<Vec<u32>>,
    /// In rising order.
    pub amounts: Vec<u64>,
}

impl LineTable {
    /// Refuses reels with so many faces if their combinations are too many to ask about.
    pub fn check_size(widths: &[usize]) -> Result<()> {
        let times =
            |all: usize, &width| all.checked_mul(width).filter(|&it| it <= MAX_COMBINATIONS);
        widths.iter().try_fold(1, times).map(drop).ok_or_else(|| {
            Error::Invalid(format!(
                "a line's payout is asked about at most {} combinations of symbols, and these \
                 reels have more; use pays, or fewer symbols",
                grouped(MAX_COMBINATIONS)
            ))
        })
    }

    /// From the `answers` for all combinations, among which the last reel changes fastest.
    pub fn of_answers(widths: Vec<usize>, answers: &[u64], budget: &Budget) -> Result<Self> {
        let mut distinct = Numbering::new();
        answers.iter().for_each(|&it| _ = distinct.number(it));
        let mut amounts = distinct.into_values();
        amounts.sort_unstable();
        let place = |answer| amounts.partition_point(|amount| amount < answer) as u32;
        let mut states: Vec<_> = answers.iter().map(place).collect();
        let mut layers = Vec::new();
        for &width in widths.iter().rev() {
            let mut rows = Numbering::new();
            let number = |row| budget.spend(50).map(|()| rows.number(row));
            let before = states.chunks(width).map(number).collect::<Result<_>>()?;
            layers.insert(0, rows.into_values().concat());
            states = before;
        }
        Self::new(widths, layers, amounts)
    }

    /// Checks that the parts fit together.
    pub fn new(widths: Vec<usize>, layers: Vec<Vec<u32>>, amounts: Vec<u64>) -> Result<Self> {
        let mut states = amounts.len();
        let mut fits = widths.len() == layers.len();
        for (&width, layer) in widths.iter().zip(&layers).rev() {
            fits &= layer.iter().all(|&next| (next as usize) < states);
            states = layer.len().checked_div(width).unwrap_or(0);
        }
        require!(
            fits && states > 0,
            "this table of a line's payouts is damaged"
        );
        Ok(Self {
            widths,
            layers,
            amounts,
        })
    }
}

#[derive(Clone)]
pub struct LinePayout {
    pub lines: Lines,
    /// For each reel, the symbols that the table knows, in its order.
    pub faces: Vec<Vec<Symbol>>,
    pub table: Arc<LineTable>,
}

impl LinePayout {
    /// Refuses the options of `lines` that only a pay table could follow.
    pub fn check_lines(lines: &Lines) -> Result<()> {
        require!(
            lines.direction == Direction::Left && lines.multipliers == WildMultipliers::Largest,
            "a line's payout alone scores it, so it takes no direction or wild_multipliers; \
             write that rule in the function"
        );
        Ok(())
    }
}

impl Scoring for LinePayout {
    fn check(&self, rules: &SpinRules) -> Result<()> {
        require!(
            rules.design.cascade.is_none(),
            "a line's payout cannot be in a game with a Cascade, since it does not say which \
             cells won; use pays"
        );
        let free = rules.design.free_spins.as_ref();
        require!(
            free.is_none_or(|free| free.pays.is_none()
                && free.unmultiplied.iter().all(|it| {
                    let scatters = free.scatters.as_ref().unwrap_or(&rules.design.scatters);
                    scatters.iter().any(|scatter| scatter.symbol == it.0)
                })),
            "a line's payout alone scores it, so the free spins' pays and unmultiplied runs \
             would do nothing; leave them out"
        );
        self.lines.check_paylines(rules)
    }

    fn check_reel(
        &self,
        rules: &SpinRules,
        reel: usize,
        symbols: &[Symbol],
        _: &str,
    ) -> Result<()> {
        for &symbol in symbols {
            require!(
                self.faces[reel].contains(&symbol),
                "{} is not on reel {}, so the line's payout was not asked about it there",
                rules.name(symbol),
                reel + 1
            );
        }
        Ok(())
    }

    fn bound(&self, _rules: &SpinRules) -> u128 {
        let most = self.table.amounts.iter().copied().max().unwrap_or(0);
        u128::from(most) * self.lines.paylines.len() as u128
    }

    fn scorer(&self, rules: &SpinRules, entries: &mut Entries) -> Box<dyn Scorer> {
        let win = |&amount: &u64| {
            let mut add = || entries.add(Key::Amount(amount), Part::Scoring, amount);
            (amount > 0).then(|| add().times(rules.common_multiplier()))
        };
        let places = |faces: &Vec<Symbol>| {
            let mut places = [0; MAX_SYMBOLS];
            (0..)
                .zip(faces)
                .for_each(|(place, &it)| places[usize::from(it)] = place);
            places
        };
        Box::new(TableScorer {
            lines: self.lines.clone(),
            cells: self.lines.cells(),
            places: self.faces.iter().map(places).collect(),
            wins: self.table.amounts.iter().map(win).collect(),
            table: self.table.clone(),
        })
    }
}

struct TableScorer {
    lines: Lines,
    cells: Vec<Cells>,
    /// For each reel, each symbol's place among its faces.
    places: Vec<[u8; MAX_SYMBOLS]>,
    table: Arc<LineTable>,
    /// By the table's last state.
    wins: Vec<Option<Win>>,
}

impl TableScorer {
    #[inline]
    fn read(&self, state: u32, reel: usize, symbol: Symbol) -> u32 {
        let place = usize::from(self.places[reel][usize::from(symbol)]);
        self.table.layers[reel][state as usize * self.table.widths[reel] + place]
    }
}

impl Scorer for TableScorer {
    fn score(&self, ScorerInput { shown, .. }: ScorerInput, prizes: &mut Vec<Prize>) {
        for ((line, rows), &cells) in (0..).zip(&self.lines.paylines).zip(&self.cells) {
            let read = |state, (reel, &row)| self.read(state, reel, shown.column(reel).at(row));
            let (end, line) = (rows.iter().enumerate().fold(0, read), Some(line));
            prizes.extend(self.wins[end as usize].map(|win| Prize { win, cells, line }));
        }
    }

    fn readers(&self, reels: &[Reel], budget: &Budget) -> Result<Option<Vec<Reader>>> {
        let read = |state, reel, symbol| self.read(state, reel, symbol as Symbol);
        let win = |end| self.wins[end as usize];
        let readers = Reader::unfold(self.lines.tracks(reels), 0, read, win, budget)?;
        Ok(Some(readers.into_iter().map(Reader::listed).collect()))
    }
}
