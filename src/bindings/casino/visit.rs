//! `Visit` and `Win`: the record of one visit.

use std::fmt::Write;

use num_bigint::BigUint;
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyRange, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::live::LiveCasino;
use crate::bindings::arguments::printable;
use crate::bindings::interrupt::Breather;
use crate::bindings::pickling::{self, Reduced};
use crate::bindings::streams::SharedStream;
use crate::bindings::upcalls;
use crate::casino::visit::{self, Ending};
use crate::machine::Amount;
use crate::random::Seed;

const WIN_ARGUMENTS: &[&str] = &["attempt", "machine", "amount", "symbols", "reserve"];
const VISIT_ARGUMENTS: &[&str] = &["wins", "_reserves", "tokens_used", "ending", "seed"];

/// One winning attempt of a `Visit`. Printing it gives its line in the visit's story.
#[pyclass(frozen, get_all, module = "oddsmith")]
pub struct Win {
    /// Its place among all attempts, counted from 1.
    attempt: u64,
    /// The name of the machine that paid.
    machine: Py<PyAny>,
    /// The tokens paid.
    amount: u64,
    /// What the reels showed.
    symbols: Py<PyAny>,
    /// The player's tokens afterwards.
    reserve: u64,
}

/// Symbols in brackets and without quotes. A video slot's window has brackets for each reel too.
fn bracketed(symbols: &Bound<'_, PyAny>, depth: u8) -> PyResult<String> {
    match symbols.cast::<PyTuple>() {
        Ok(tuple) if depth > 0 => {
            let parts = tuple.iter().map(|part| bracketed(&part, depth - 1));
            Ok(format!(
                "({})",
                parts.collect::<PyResult<Vec<_>>>()?.join(", ")
            ))
        }
        _ => printable(symbols),
    }
}

/// A frozen dataclass with the fields of `Win`.
fn win_as_dataclass(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    let options = [("frozen", true), ("kw_only", true)].into_py_dict(py)?;
    py.import("dataclasses")?
        .call_method("make_dataclass", ("Win", WIN_ARGUMENTS), Some(&options))
}

#[pymethods]
impl Win {
    /// With this and `__dataclass_params__`, a `Win` is a dataclass to pandas, which then gives
    /// each field a column. It stays a native class because a long visit makes millions.
    #[classattr]
    fn __dataclass_fields__(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        win_as_dataclass(py)?.getattr("__dataclass_fields__")
    }

    #[classattr]
    fn __dataclass_params__(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        win_as_dataclass(py)?.getattr("__dataclass_params__")
    }

    #[new]
    #[pyo3(signature = (*, attempt, machine, amount, symbols, reserve))]
    fn new(
        attempt: u64,
        machine: Py<PyAny>,
        amount: u64,
        symbols: Py<PyAny>,
        reserve: u64,
    ) -> Self {
        Self {
            attempt,
            machine,
            amount,
            symbols,
            reserve,
        }
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let Self {
            attempt,
            amount,
            reserve,
            ..
        } = self;
        let machine = printable(self.machine.bind(py))?;
        let output = bracketed(self.symbols.bind(py), 2)?;
        Ok(format!(
            "at #{attempt} {machine} paid {amount} - Output: {output} - Current player's reserve: {reserve}"
        ))
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        pickling::repr(slf, WIN_ARGUMENTS)
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, Self>) -> PyResult<bool> {
        pickling::equal(slf, other, WIN_ARGUMENTS)
    }

    fn __hash__(&self) -> u64 {
        self.attempt.rotate_left(32) ^ self.reserve
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        pickling::reduce(slf, WIN_ARGUMENTS)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.machine)?;
        visit.call(&self.symbols)
    }
}

/// What happened on one visit, from `Casino.visit`.
///
/// Printing it gives a line for each win, and then the tokens used.
#[pyclass(frozen, module = "oddsmith")]
pub struct Visit {
    /// Each `Win`, in order.
    #[pyo3(get)]
    wins: Py<PyTuple>,
    /// All that the player staked.
    #[pyo3(get)]
    tokens_used: u128,
    /// The seed that plays this visit again.
    #[pyo3(get)]
    seed: BigUint,
    ending: Ending,
    /// Never empty.
    reserves: Vec<i64>,
    array: PyOnceLock<Py<PyArray1<i64>>>,
}

impl Visit {
    pub fn play(mut casino: LiveCasino<'_>, seed: BigUint) -> PyResult<Self> {
        casino.try_native(Seed::new(&seed).play())?;
        let (mut visit, mut record) = (visit::Visit::new(casino.terms), Record::new(&casino));
        let ending = SharedStream::seeded(&seed).supply(|| {
            visit.finish(&mut casino, |visit, casino, machine, payout| {
                record.note(visit, casino, machine, payout)
            })
        })?;
        Ok(record.to_visit(casino.py, &visit, ending, &seed))
    }
}

/// The wins and reserves of a visit under way.
pub struct Record {
    pub wins: Py<PyList>,
    reserves: Vec<i64>,
}

impl Record {
    pub fn new(casino: &LiveCasino<'_>) -> Self {
        Self {
            wins: PyList::empty(casino.py).unbind(),
            reserves: vec![casino.terms.tokens as i64],
        }
    }

    /// Adds the attempt just made on this machine.
    #[inline]
    pub fn note(
        &mut self,
        visit: &visit::Visit,
        casino: &LiveCasino<'_>,
        machine: usize,
        payout: Amount,
    ) -> PyResult<()> {
        self.reserves.push(visit.reserve as i64);
        if payout <= 0 {
            return Ok(());
        }
        let name = casino.machines[machine].getattr(intern!(casino.py, "name"))?;
        self.wins.bind(casino.py).append(Win {
            attempt: visit.attempts,
            machine: name.unbind(),
            amount: payout as u64,
            symbols: casino.shown(machine)?.unbind(),
            reserve: visit.reserve,
        })
    }

    pub fn to_visit(
        &self,
        py: Python<'_>,
        visit: &visit::Visit,
        ending: Ending,
        seed: &BigUint,
    ) -> Visit {
        Visit {
            wins: self.wins.bind(py).to_tuple().unbind(),
            tokens_used: visit.tokens_used,
            seed: seed.clone(),
            ending,
            reserves: self.reserves.clone(),
            array: PyOnceLock::new(),
        }
    }
}

#[pymethods]
impl Visit {
    #[new]
    #[pyo3(signature = (*, wins, _reserves, tokens_used, ending, seed))]
    fn new(
        wins: Py<PyTuple>,
        _reserves: &Bound<'_, PyList>,
        tokens_used: u128,
        ending: &str,
        seed: BigUint,
    ) -> PyResult<Self> {
        let ending = Ending::ALL.into_iter().find(|known| known.name() == ending);
        let Some(ending) = ending.filter(|_| !_reserves.is_empty()) else {
            return Err(PyValueError::new_err("the visit's record is damaged"));
        };
        Ok(Self {
            wins,
            tokens_used,
            seed,
            ending,
            reserves: _reserves.extract()?,
            array: PyOnceLock::new(),
        })
    }

    /// How many times the player played.
    #[getter]
    fn attempts(&self) -> usize {
        self.reserves.len() - 1
    }

    /// Her tokens at the end.
    #[getter]
    fn reserve(&self) -> i64 {
        self.reserves[self.attempts()]
    }

    /// A read-only numpy array: her tokens at the start, and then after each attempt.
    #[getter]
    fn reserves(&self, py: Python<'_>) -> PyResult<&Py<PyArray1<i64>>> {
        self.array.get_or_try_init(py, || {
            // Without numpy this is an ImportError, where the next line would panic.
            py.import("numpy")?;
            let array = PyArray1::from_slice(py, &self.reserves);
            array.call_method1("setflags", (false,))?;
            Ok(array.unbind())
        })
    }

    /// `reserves` as a list, so that a pickle depends on no version of numpy.
    #[getter]
    fn _reserves(&self) -> &[i64] {
        &self.reserves
    }

    /// "goal", "ruin", or "stopped" if she left or reached `max_attempts`.
    #[getter]
    fn ending(&self) -> &'static str {
        self.ending.name()
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let (mut story, mut breather) = (String::new(), Breather::new());
        for win in self.wins.bind(py) {
            let _ = writeln!(story, "{}", win.str()?);
            breather.breathe(py)?;
        }
        Ok(format!("{story}Total tokens used: {}", self.tokens_used))
    }

    /// A pandas `DataFrame` of the `reserve` after each `attempt`. Attempt 0 is the start.
    fn to_frame<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let (py, reserves) = (slf.py(), slf.getattr("reserves")?);
        let columns = PyDict::new(py);
        columns.set_item("attempt", PyRange::new(py, 0, reserves.len()? as isize)?)?;
        columns.set_item("reserve", reserves)?;
        upcalls::FRAME.call(py, (columns,))
    }

    fn _repr_html_(slf: &Bound<'_, Self>) -> PyResult<String> {
        upcalls::html(slf)
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        pickling::repr(
            slf,
            &["ending", "attempts", "reserve", "tokens_used", "seed"],
        )
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, Self>) -> PyResult<bool> {
        pickling::equal(slf, other, VISIT_ARGUMENTS)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        pickling::reduce(slf, VISIT_ARGUMENTS)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.wins)
    }
}
