//! Slot machines for Python.

pub mod classroom;
pub mod compile;
mod faces;
pub mod followed;
mod machine;
pub mod native;
pub mod play;
mod rule;
pub mod setup;
pub mod unsolved;

use pyo3::prelude::*;

use crate::bindings::interrupt::within;
use crate::slots::long_run::{self, StateBias};

pub use classroom::all as classroom_machines;
pub use machine::SlotMachine;

/// Each state of a result's graph with its share and its bias; None with several long runs.
#[pyfunction]
pub fn prospects(py: Python<'_>, graph: &[u8], steps: u64) -> PyResult<Option<Vec<StateBias>>> {
    within(py, steps, |budget| long_run::biases(graph, budget))
}
