//! Reads a `VideoSlot`'s settings into the core's `Design`, with a number for each symbol.
//!
//! The dataclasses in `_settings` have checked each value alone. The core checks how they fit.

use std::sync::Arc;

use num_rational::{BigRational, Ratio};
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::line_table::LineTable;
use crate::bindings::arguments::{shown, suggestion, type_name};
use crate::error::require;
use crate::video::rules::{
    Anywhere, Cascade, Clusters, Design, Direction, Drawn, FreeSpins, LinePayout, Lines,
    MAX_SYMBOLS, Pay, Scatter, Scoring, Symbol, Ways, Wild, WildMultipliers,
};

type Value<'py> = Bound<'py, PyAny>;

/// A game's symbols, each with its number.
pub struct Symbols<'py>(pub Bound<'py, PyDict>);

impl<'py> Symbols<'py> {
    /// Reads a `VideoSlot`, and numbers its symbols on the way.
    pub fn design(&self, slot: &Value<'py>) -> PyResult<Design> {
        // The reels come first, the free spins' too: the rest may name their symbols.
        let reels = self.strips(&slot.getattr("reels")?)?;
        let own_reels = |free: &_| optional(free, "reels", |it| self.strips(it));
        let own_reels = optional(slot, "free_spins", own_reels)?.flatten();
        Ok(Design {
            reels,
            rows: field(slot, "rows")?,
            cost: field(slot, "cost")?,
            scoring: self.scoring(&slot.getattr("scoring")?)?,
            wilds: optional(slot, "wild", |it| self.wilds(it))?.unwrap_or_default(),
            scatters: optional(slot, "scatter", |it| self.scatters(it))?.unwrap_or_default(),
            pays: self.pays(&slot.getattr("pays")?)?,
            free_spins: optional(slot, "free_spins", |it| self.free_spins(it, own_reels))?,
            names: self.list().iter().map(shown).collect(),
            cascade: optional(slot, "cascade", cascade)?,
            multiplier: drawn(&slot.getattr("multiplier")?, "multiplier", whole)?,
            max_win: field(slot, "max_win")?,
        })
    }

    fn free_spins(
        &self,
        free: &Value<'py>,
        reels: Option<Vec<Vec<Symbol>>>,
    ) -> PyResult<FreeSpins> {
        let win = |(symbol, count)| Ok((self.find(&symbol, "the unmultiplied symbol")?, count));
        let unmultiplied: Vec<_> = field(free, "unmultiplied")?;
        Ok(FreeSpins {
            reels,
            multiplier: drawn(&free.getattr("multiplier")?, "multiplier", whole)?,
            retrigger: field(free, "retrigger")?,
            max_spins: field(free, "max_spins")?,
            wilds: optional(free, "wild", |it| self.wilds(it))?,
            scatters: optional(free, "scatter", |it| self.scatters(it))?,
            pays: optional(free, "pays", |it| self.pays(it))?,
            unmultiplied: unmultiplied.into_iter().map(win).collect::<PyResult<_>>()?,
        })
    }

    fn wilds(&self, wilds: &Value<'py>) -> PyResult<Vec<Wild>> {
        one_or_more(wilds, |wild| {
            Ok(Wild {
                symbol: self.find(&wild.getattr("symbol")?, "the wild")?,
                multiplier: field(wild, "multiplier")?,
                expands: field(wild, "expands")?,
            })
        })
    }

    fn scatters(&self, scatters: &Value<'py>) -> PyResult<Vec<Scatter>> {
        one_or_more(scatters, |scatter| {
            Ok(Scatter {
                symbol: self.find(&scatter.getattr("symbol")?, "the scatter")?,
                times_cost: drawn_by_count(scatter, "times_cost", fraction)?,
                awards: drawn_by_count(scatter, "awards", whole)?,
                reels: field(scatter, "reels")?,
            })
        })
    }

    fn scoring(&self, scoring: &Value<'py>) -> PyResult<Arc<dyn Scoring>> {
        Ok(match &*type_name(scoring) {
            "Ways" => Arc::new(Ways),
            "Anywhere" => Arc::new(Anywhere),
            "Clusters" => Arc::new(Clusters),
            _ => return self.lines(scoring),
        })
    }

    fn lines(&self, scoring: &Value<'py>) -> PyResult<Arc<dyn Scoring>> {
        let direction = match &*field::<String>(scoring, "direction")? {
            "both" => Direction::Both,
            "anywhere" => Direction::Anywhere,
            _ => Direction::Left,
        };
        let multipliers = match &*field::<String>(scoring, "wild_multipliers")? {
            "product" => WildMultipliers::Product,
            _ => WildMultipliers::Largest,
        };
        let lines = Lines::new(field(scoring, "paylines")?, direction, multipliers)?;
        let Some(table) = field::<Option<Py<LineTable>>>(scoring, "_table")? else {
            return Ok(Arc::new(lines));
        };
        LinePayout::check_lines(&lines)?;
        Ok(Arc::new(LinePayout {
            lines,
            faces: self.strips(table.get().faces.bind(scoring.py()))?,
            table: table.get().table.clone(),
        }))
    }

    /// A row may be for a symbol that is on no reel, unless it looks like a slip for one that is
    /// and has no row.
    fn pays(&self, pays: &Value<'py>) -> PyResult<Vec<Pay>> {
        let (mut table, mut unpaid) = (Vec::new(), self.list());
        unpaid.retain(|symbol| !pays.contains(symbol).unwrap_or(false));
        for (name, row) in pays.cast::<PyDict>()? {
            if !self.0.contains(&name)? {
                let hint = suggestion(&name, &unpaid);
                require!(
                    hint.is_empty(),
                    "the paid symbol {} is on no reel{hint}",
                    shown(&name)
                );
            }
            let symbol = self.number(&name)?;
            for (count, amount) in row.cast::<PyDict>()? {
                table.push(Pay {
                    symbol,
                    count: count.extract()?,
                    amount: amount.extract()?,
                });
            }
        }
        Ok(table)
    }

    /// A symbol's number. A new symbol gets the next.
    fn number(&self, symbol: &Value<'py>) -> PyResult<Symbol> {
        if let Some(number) = self.0.get_item(symbol)? {
            return number.extract();
        }
        let number = self.0.len();
        require!(
            number < MAX_SYMBOLS,
            "the game has more than {MAX_SYMBOLS} different symbols; {} is one too many",
            shown(symbol)
        );
        self.0.set_item(symbol, number).map(|()| number as Symbol)
    }

    fn strips(&self, strips: &Value<'py>) -> PyResult<Vec<Vec<Symbol>>> {
        let number = |symbol: PyResult<Value<'py>>| self.number(&symbol?);
        let strip = |strip: PyResult<Value<'py>>| strip?.try_iter()?.map(number).collect();
        strips.try_iter()?.map(strip).collect()
    }

    /// The symbols in the order of their numbers.
    pub fn list(&self) -> Vec<Value<'py>> {
        self.0.keys().iter().collect()
    }

    /// The number of a symbol that must be on a reel. `role` says where it was named.
    pub fn find(&self, symbol: &Value<'py>, role: &str) -> PyResult<Symbol> {
        match self.0.get_item(symbol)? {
            Some(number) => number.extract(),
            None => Err(PyValueError::new_err(format!(
                "{role} {} is on no reel{}",
                shown(symbol),
                suggestion(symbol, &self.list())
            ))),
        }
    }
}

fn cascade(cascade: &Value<'_>) -> PyResult<Cascade> {
    Ok(Cascade::new(field(cascade, "multipliers")?)?)
}

/// A field that holds no symbol, as any type that pyo3 can extract.
pub fn field<'py, T: FromPyObjectOwned<'py>>(part: &Value<'py>, name: &str) -> PyResult<T> {
    part.getattr(name)?.extract().map_err(Into::into)
}

/// What `read` makes of a field, unless that is None.
fn optional<'py, T>(
    part: &Value<'py>,
    name: &str,
    read: impl FnOnce(&Value<'py>) -> PyResult<T>,
) -> PyResult<Option<T>> {
    let value: Option<Value<'py>> = field(part, name)?;
    value.as_ref().map(read).transpose()
}

/// What `read` makes of one part, or of each in a tuple.
fn one_or_more<'py, T>(
    parts: &Value<'py>,
    read: impl Fn(&Value<'py>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    match parts.cast::<PyTuple>() {
        Ok(tuple) => tuple.iter().map(|part| read(&part)).collect(),
        Err(_) => Ok(vec![read(parts)?]),
    }
}

type ReadNumber<T> = fn(&Value<'_>) -> PyResult<T>;

fn whole(number: &Value<'_>) -> PyResult<u64> {
    number.extract()
}

fn fraction(number: &Value<'_>) -> PyResult<Ratio<u64>> {
    let (top, bottom) = (field(number, "numerator")?, field(number, "denominator")?);
    Ok(Ratio::new_raw(top, bottom))
}

/// A number, or a dict from numbers to the weights by which one is drawn.
fn drawn<T: Copy>(value: &Value<'_>, what: &str, number: ReadNumber<T>) -> PyResult<Drawn<T>> {
    let Ok(dict) = value.cast::<PyDict>() else {
        return number(value).map(Drawn::from);
    };
    let mut weights = Vec::new();
    for (key, weight) in dict {
        weights.push((number(&key)?, weight.extract::<BigRational>()?));
    }
    Ok(Drawn::new(&weights, what)?)
}

/// A field that is a dict from counts of symbols to drawn numbers.
fn drawn_by_count<T: Copy>(
    part: &Value<'_>,
    name: &str,
    number: ReadNumber<T>,
) -> PyResult<Vec<(usize, Drawn<T>)>> {
    let mut table = Vec::new();
    for (count, entry) in part.getattr(name)?.cast::<PyDict>()? {
        let count = count.extract()?;
        table.push((count, drawn(&entry, &format!("{name}[{count}]"), number)?));
    }
    Ok(table)
}
