//! `Machine`, the base of everything that a casino holds.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::arguments::{string, tokens, type_name, whole};
use crate::text::printable;

/// What a casino holds: a game with a `name`, a `cost` and `play()`.
///
/// To write your own, subclass `SlotMachine` or make a `VideoSlot`.
#[pyclass(subclass, frozen, module = "oddsmith")]
pub struct Machine;

#[pymethods]
impl Machine {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    fn new(_args: &Bound<'_, PyTuple>, _kwargs: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        Err(PyTypeError::new_err(
            "a Machine has no rules of its own; subclass SlotMachine, or make a VideoSlot",
        ))
    }

    /// Play once. The result's `payout` is the tokens won, before the cost is taken off.
    fn play(&self) -> PyResult<Py<PyAny>> {
        Err(PyTypeError::new_err(
            "a Machine has no rules of its own; use a SlotMachine or a VideoSlot",
        ))
    }

    fn _repr_html_(slf: &Bound<'_, Self>) -> PyResult<String> {
        super::upcalls::html(slf)
    }

    /// There is nothing to visit, but this must not be empty. pyo3 tells a class from its base by
    /// the address of this function, and the optimiser gives equal functions one address: with
    /// `SMA`'s merged into this one, the garbage collector would go round in a circle.
    fn __traverse__(&self, _visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        std::hint::black_box("Machine");
        Ok(())
    }
}

/// What to call a machine in a message.
pub fn label(machine: &Bound<'_, PyAny>) -> String {
    let name = machine
        .getattr("name")
        .and_then(|name| name.extract::<String>());
    printable(&name.unwrap_or_else(|_| type_name(machine)))
}

/// A machine's `name`, checked.
#[pyfunction]
pub fn name_of(machine: &Bound<'_, PyAny>) -> PyResult<String> {
    let what = format_args!("the name of {}", type_name(machine));
    string(&machine.getattr("name")?, what)
}

/// A machine's `cost`, checked.
#[pyfunction]
pub fn cost_of(machine: &Bound<'_, PyAny>) -> PyResult<u64> {
    let cost = machine.getattr(intern!(machine.py(), "cost"))?;
    // The name is looked up only for the message.
    whole(&cost, "", 1)
        .or_else(|_| tokens(&cost, format_args!("the cost of {}", label(machine)), 1))
}
