//! `Machine`, the base of everything that a casino holds.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::machine::PureMachine;

/// What a casino holds: a game with a `name`, a `cost` and `play()`.
///
/// To write your own, subclass `SlotMachine` or make a `VideoSlot`.
#[pyclass(subclass, frozen, module = "oddsmith")]
pub struct Machine {
    /// The rules of a machine that can never change. A `SlotMachine` is compiled at each call.
    pub compiled: Option<Arc<dyn PureMachine>>,
}

#[pymethods]
impl Machine {
    /// Play once. The result's `payout` is the tokens won, before the cost is taken off.
    fn play(&self) -> PyResult<Py<PyAny>> {
        Err(PyTypeError::new_err(
            "a Machine has no rules of its own; use a SlotMachine or a VideoSlot",
        ))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Machine>()
}
