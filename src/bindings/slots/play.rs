//! `Play`, and playing any machine through its Python methods.

use std::fmt;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::bindings::arguments::{items, shown, signed, wrong_type};
use crate::bindings::machine::label;
use crate::bindings::pickling::{self, Reduced};
use crate::error::require;
use crate::machine::Amount;

const ARGUMENTS: &[&str] = &["symbols", "payout"];

/// One play of a slot machine: the `symbols` that the reels showed, and the `payout` in tokens.
#[pyclass(frozen, module = "oddsmith")]
pub struct Play {
    /// What the reels showed.
    #[pyo3(get)]
    pub symbols: Py<PyTuple>,
    /// The tokens won, before the cost is taken off. A penalty is negative.
    #[pyo3(get)]
    pub payout: Amount,
}

#[pymethods]
impl Play {
    #[new]
    fn new(symbols: &Bound<'_, PyAny>, payout: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            symbols: read_symbols(symbols, "symbols")?.unbind(),
            payout: signed(payout, "payout")?,
        })
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        pickling::repr(slf, ARGUMENTS)
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, Self>) -> PyResult<bool> {
        pickling::equal(slf, other, ARGUMENTS)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.symbols.bind(py).hash()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        pickling::reduce(slf, ARGUMENTS)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.symbols)
    }
}

pub fn read_symbols<'py>(symbols: &Bound<'py, PyAny>, what: &str) -> PyResult<Bound<'py, PyTuple>> {
    match symbols.cast::<PyTuple>() {
        Ok(tuple) => Ok(tuple.clone()),
        Err(_) => PyTuple::new(symbols.py(), items(symbols, what, "a tuple of symbols")?),
    }
}

/// Names a machine's payout for some symbols, if a message ever needs to.
struct PayoutOf<'a, 'py>(&'a Bound<'py, PyAny>, &'a Bound<'py, PyAny>);

impl fmt::Display for PayoutOf<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the payout of {} for {}", label(self.0), shown(self.1))
    }
}

/// Checks what a machine's `payout` returned for these symbols.
#[inline]
pub fn read_payout<'py>(
    amount: &Bound<'py, PyAny>,
    machine: &Bound<'py, PyAny>,
    symbols: &Bound<'py, PyAny>,
) -> PyResult<Amount> {
    let what = PayoutOf(machine, symbols);
    allowed(signed(amount, &what)?, machine, what)
}

/// Whether a machine's payouts may be negative.
#[pyfunction]
pub fn allows_penalties(machine: &Bound<'_, PyAny>) -> PyResult<bool> {
    let Some(flag) = machine.getattr_opt(intern!(machine.py(), "allow_penalties"))? else {
        return Ok(false);
    };
    flag.extract()
        .map_err(|_| wrong_type("allow_penalties", "True or False", &flag))
}

/// Refuses a penalty on a machine that has not asked for them, as it is more often a slip.
#[inline]
pub fn allowed(
    amount: Amount,
    machine: &Bound<'_, PyAny>,
    what: impl fmt::Display,
) -> PyResult<Amount> {
    require!(
        amount >= 0 || allows_penalties(machine)?,
        "{what} must be at least 0, not {amount}. The cost is taken off for you: if your amounts \
         are net results, make the stake the machine's cost and add it to every amount, so that \
         a loss pays 0. Only for a penalty on top of the cost, set allow_penalties=True"
    );
    Ok(amount)
}

/// Calls `machine.play()`, and gives the payout and what was shown.
pub fn play_once<'py>(machine: &Bound<'py, PyAny>) -> PyResult<(Amount, Bound<'py, PyAny>)> {
    let played = machine.call_method0(intern!(machine.py(), "play"))?;
    read_play(machine, &played)
}

/// Checks what `machine.play()` returned, and gives the payout and what was shown.
#[inline]
pub fn read_play<'py>(
    machine: &Bound<'py, PyAny>,
    played: &Bound<'py, PyAny>,
) -> PyResult<(Amount, Bound<'py, PyAny>)> {
    let py = machine.py();
    if let Ok(play) = played.cast::<Play>() {
        let Play { symbols, payout } = play.get();
        let symbols = symbols.bind(py).clone().into_any();
        return Ok((
            allowed(*payout, machine, PayoutOf(machine, &symbols))?,
            symbols,
        ));
    }
    // A video slot's round.
    let payout = played.getattr_opt(intern!(py, "payout"))?;
    let (Some(payout), Some(symbols)) = (payout, played.getattr_opt(intern!(py, "_symbols"))?)
    else {
        let what = format_args!("what {}.play() returns", label(machine));
        return Err(wrong_type(what, "a Play(symbols, payout)", played));
    };
    Ok((read_payout(&payout, machine, &symbols)?, symbols))
}
