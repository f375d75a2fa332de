//! A machine's `reels` and `rules` attributes, checked and translated for the core.
//!
//! Users may change those attributes at any time, even in place. So a setup keeps what it was read
//! from, which is far quicker to compare than to read again.

use std::fmt::Display;
use std::sync::OnceLock;

use num_rational::BigRational;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyRange, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use super::rule::Rule;
use crate::bindings::arguments::{
    entries, is_mapping, items, read_weight, shown, suggestion, wrong_type,
};
use crate::bindings::exit::inside;
use crate::bindings::interrupt::Breather;
use crate::bindings::upcalls;
use crate::error::require;
use crate::slots::reel::{Faces, Reel};
use crate::slots::rule::Rules;
use crate::slots::{MAX_REELS, Symbol};

const MAX_RULES: usize = 10_000;

/// A machine's symbols, each with its number.
pub struct Alphabet<'py>(Bound<'py, PyDict>);

impl<'py> Alphabet<'py> {
    pub fn contains(&self, symbol: &Bound<'_, PyAny>) -> PyResult<bool> {
        self.0.contains(symbol)
    }

    /// The number of a symbol, which the user gave at this `place`.
    pub fn find(&self, symbol: &Bound<'_, PyAny>, place: impl Display) -> PyResult<Symbol> {
        if let Some(number) = self.0.get_item(symbol)? {
            return number.extract();
        }
        let known: Vec<_> = self.0.keys().iter().collect();
        let hint = suggestion(symbol.as_unbound().bind(self.0.py()), &known);
        let symbol = shown(symbol);
        Err(PyValueError::new_err(format!(
            "unknown symbol {symbol} {place}{hint}"
        )))
    }

    fn learn(&self, symbol: &Bound<'py, PyAny>, reel: &str) -> PyResult<Symbol> {
        if symbol.hash().is_err() {
            let what = format_args!("a symbol of {reel}");
            return Err(wrong_type(what, "hashable, like text or a number", symbol));
        }
        self.0
            .call_method1("setdefault", (symbol, self.0.len()))?
            .extract()
    }
}

#[pyclass(frozen, module = "oddsmith._core")]
pub struct Setup {
    pub reels: Vec<Reel>,
    /// For each reel, the user's symbol at each position.
    pub stops: Vec<Vec<Py<PyAny>>>,
    /// The text of each numbered symbol that is a string.
    pub names: Vec<String>,
    pub rules: Rules,
    /// What each rule is called among the prizes.
    pub labels: Vec<String>,
    /// What `faces` gives.
    pub(super) distinct: OnceLock<Vec<Faces>>,
    numbers: Py<PyDict>,
    /// The two attributes.
    sources: [Py<PyAny>; 2],
    /// Each list or dict in them, with a copy. None if some part could change unseen.
    copies: Option<Vec<[Py<PyAny>; 2]>>,
}

#[pymethods]
impl Setup {
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let copies = self.copies.iter().flatten().flatten();
        let mut held = self
            .stops
            .iter()
            .flatten()
            .chain(&self.sources)
            .chain(copies);
        held.try_for_each(|object| visit.call(object))?;
        visit.call(&self.numbers)
    }
}

impl Setup {
    pub fn read<'py>(reels: &Bound<'py, PyAny>, rules: &Bound<'py, PyAny>) -> PyResult<Self> {
        let py = reels.py();
        let given = lasting_items(reels, "reels", "a list of reels")?;
        let count = given.len();
        require!(
            count > 0,
            "reels is empty; a machine needs at least one reel"
        );
        require!(
            count <= MAX_REELS,
            "a machine has at most {MAX_REELS} reels, not {count}"
        );
        let alphabet = Alphabet(PyDict::new(py));
        let read = (1..)
            .zip(&given)
            .map(|(number, reel)| read_reel(&format!("reel {number}"), reel, &alphabet));
        let (core_reels, stops) = read.collect::<PyResult<(Vec<_>, Vec<_>)>>()?;

        let (mut core_rules, mut labels) = (Vec::new(), Vec::new());
        for (number, rule) in (1..).zip(read_rules(rules)?) {
            core_rules.push(rule.translate(number, &alphabet)?);
            labels.push(rule.name.unwrap_or_else(|| format!("rule {number}")));
        }
        let name = |symbol: Bound<'_, PyAny>| symbol.extract().unwrap_or_default();
        Ok(Self {
            reels: core_reels,
            stops,
            names: alphabet.0.keys().iter().map(name).collect(),
            rules: Rules::new(core_rules, count)?,
            labels,
            distinct: OnceLock::new(),
            numbers: alphabet.0.unbind(),
            sources: [reels, rules].map(|source| source.clone().unbind()),
            copies: copies([reels, rules].into_iter().chain(&given))?,
        })
    }

    /// Whether reading these attributes would give this setup again.
    pub fn is_current(&self, reels: &Bound<'_, PyAny>, rules: &Bound<'_, PyAny>) -> bool {
        let is_same = |[now, then]: &[Py<PyAny>; 2]| now.bind(reels.py()).eq(then).unwrap_or(false);
        reels.is(&self.sources[0])
            && rules.is(&self.sources[1])
            && self
                .copies
                .as_ref()
                .is_some_and(|copies| copies.iter().all(is_same))
    }

    /// The numbers of the `symbols` that were passed to `payout`.
    pub fn numbers(&self, symbols: &Bound<'_, PyAny>) -> PyResult<Vec<Symbol>> {
        let given = match symbols.cast::<PyTuple>() {
            Ok(tuple) => tuple.iter().collect(),
            Err(_) => items(symbols, "symbols", "a tuple with a symbol for each reel")?,
        };
        let reels = self.reels.len();
        require!(
            given.len() == reels,
            "payout needs a symbol for each of the {reels} reels, not {}",
            shown(symbols)
        );
        let alphabet = Alphabet(self.numbers.bind(symbols.py()).clone());
        given
            .iter()
            .map(|symbol| alphabet.find(symbol, "passed to payout"))
            .collect()
    }
}

/// Like `items`, but refuses an iterator, which would be empty when the attribute is read again.
fn lasting_items<'py>(
    value: &Bound<'py, PyAny>,
    what: impl Display,
    wanted: &str,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if value.hasattr("__next__")? {
        return Err(wrong_type(what, wanted, value));
    }
    items(value, what, wanted)
}

pub fn read_rules<'py>(rules: &Bound<'py, PyAny>) -> PyResult<Vec<Rule<'py>>> {
    if rules.is_none() {
        return Ok(Vec::new());
    }
    let py = rules.py();
    let rules = lasting_items(rules, "rules", "a list of Rule")?;
    require!(
        rules.len() <= MAX_RULES,
        "a machine has at most {MAX_RULES} rules, not {}",
        rules.len()
    );
    let class = upcalls::RULE.get(py)?;
    let read = |(number, rule): (usize, &Bound<'py, PyAny>)| match rule.is_instance(&class)? {
        true => inside(|| rule.extract()),
        false => Err(wrong_type(format_args!("rule {number}"), "a Rule", rule)),
    };
    (1..).zip(&rules).map(read).collect()
}

fn read_reel<'py>(
    what: &str,
    reel: &Bound<'py, PyAny>,
    alphabet: &Alphabet<'py>,
) -> PyResult<(Reel, Vec<Py<PyAny>>)> {
    let wanted = "a list of symbols, or a mapping from symbol to weight";
    let mut breather = Breather::new();
    let mut learn = |symbol: &Bound<'py, PyAny>| {
        breather.breathe(reel.py())?;
        alphabet.learn(symbol, what)
    };
    if !is_mapping(reel)? {
        let stops = lasting_items(reel, what, wanted)?;
        let reel = Reel::of_stops(what, stops.iter().map(learn).collect::<PyResult<_>>()?)?;
        return Ok((reel, stops.into_iter().map(Bound::unbind).collect()));
    }
    let (mut weights, mut stops) = (Vec::new(), Vec::new());
    for (symbol, weight) in entries(reel, what, wanted)? {
        let what = format_args!("the weight of {} on {what}", shown(&symbol));
        weights.push((learn(&symbol)?, read_weight(&weight, what)?));
        stops.push(symbol.unbind());
    }
    Ok((Reel::of_weights(what, &weights)?, stops))
}

/// A reel that belongs to no machine, with the user's symbol at each position.
pub fn read_lone_reel(what: &str, reel: &Bound<'_, PyAny>) -> PyResult<(Reel, Vec<Py<PyAny>>)> {
    read_reel(what, reel, &Alphabet(PyDict::new(reel.py())))
}

/// Each symbol's stops on a reel, or its weight scaled to a whole number as it is in `cycle`.
#[pyfunction]
pub fn whole_weights<'py>(reel: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
    let weights = PyDict::new(reel.py());
    let (reel, stops) = read_lone_reel("reel 1", reel)?;
    for (stop, weight) in stops.iter().zip(reel.weights()) {
        let so_far = weights.get_item(stop)?.map_or(Ok(0), |it| it.extract())?;
        weights.set_item(stop, weight + so_far)?;
    }
    Ok(weights)
}

/// The fraction that a weight stands for.
#[pyfunction]
#[pyo3(signature = (weight, what = "a weight"))]
pub fn exact_weight(weight: &Bound<'_, PyAny>, what: &str) -> PyResult<BigRational> {
    read_weight(weight, what)
}

fn copies<'a, 'py: 'a>(
    parts: impl Iterator<Item = &'a Bound<'py, PyAny>>,
) -> PyResult<Option<Vec<[Py<PyAny>; 2]>>> {
    let mut copies = Vec::new();
    for part in parts {
        if part.is_instance_of::<PyList>() || part.is_instance_of::<PyDict>() {
            copies.push([part.clone(), part.call_method0("copy")?].map(Bound::unbind));
        } else if !(part.is_none()
            || part.is_instance_of::<PyTuple>()
            || part.is_instance_of::<PyRange>())
        {
            return Ok(None);
        }
    }
    Ok(Some(copies))
}
