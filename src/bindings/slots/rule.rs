//! Reads a Python `Rule` into the core's, with a machine's numbered symbols.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyList, PyString, PyTuple};

use super::setup::Alphabet;
use crate::error::require;
use crate::machine::Amount;
use crate::slots::{Symbol, rule};

/// The fields of the dataclass, which has checked them.
#[derive(FromPyObject)]
pub struct Rule<'py> {
    pays: Amount,
    pattern: Option<Vec<Bound<'py, PyAny>>>,
    count: Option<Bound<'py, PyDict>>,
    alike: Option<Alike>,
    pub name: Option<String>,
}

#[derive(FromPyObject)]
enum Alike {
    Largest(u64),
    Sizes(Vec<u64>),
}

impl Rule<'_> {
    /// This rule, as rule `number` of a machine with these symbols.
    pub fn translate(&self, number: usize, alphabet: &Alphabet<'_>) -> PyResult<rule::Rule> {
        let (mut pattern, mut count) = (Vec::new(), Vec::new());
        for place in self.pattern.iter().flatten() {
            pattern.push(allowed(place, number, alphabet)?);
        }
        for (symbol, wanted) in self.count.iter().flatten() {
            let symbol = alphabet.find(&symbol, format_args!("in rule {number}"))?;
            count.push((symbol, wanted.extract()?));
        }
        Ok(rule::Rule {
            pays: self.pays,
            pattern,
            count,
            alike: match &self.alike {
                None => Vec::new(),
                Some(Alike::Largest(size)) => vec![*size],
                Some(Alike::Sizes(sizes)) => sizes.clone(),
            },
        })
    }
}

/// The symbols that one `place` of a pattern allows, or None for any.
fn allowed(
    place: &Bound<'_, PyAny>,
    number: usize,
    alphabet: &Alphabet<'_>,
) -> PyResult<Option<Vec<Symbol>>> {
    if place.is_instance_of::<PyString>() && place.eq("*")? {
        require!(
            !alphabet.contains(place)?,
            "\"*\" in rule {number} is ambiguous, because a reel has that symbol; write [\"*\"] \
             for the symbol, or list every symbol for anything"
        );
        return Ok(None);
    }
    // A tuple is a symbol if a reel has it, and else it lists alternatives.
    let is_group = place.is_instance_of::<PyTuple>() || place.is_instance_of::<PyFrozenSet>();
    let has_alternatives = place.is_instance_of::<PyList>()
        || (is_group && !alphabet.contains(place)? && place.len()? > 0);
    let symbols = match has_alternatives {
        true => place.try_iter()?.collect::<PyResult<_>>()?,
        false => vec![place.clone()],
    };
    let find = |symbol| alphabet.find(symbol, format_args!("in rule {number}"));
    symbols.iter().map(find).collect::<PyResult<_>>().map(Some)
}
