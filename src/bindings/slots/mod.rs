//! Slot machines for Python.

mod classroom;
pub mod compile;
mod faces;
pub mod followed;
mod machine;
pub mod native;
pub mod play;
mod rule;
pub mod setup;

use pyo3::prelude::*;

use crate::bindings::interrupt::within;
use crate::slots::long_run::{self, StateBias};

pub use classroom::all as classroom_machines;
pub use machine::SlotMachine;

/// Each state of a result's graph with its share and its bias; None with several long runs.
#[pyfunction]
fn prospects(py: Python<'_>, graph: &[u8], steps: u64) -> PyResult<Option<Vec<StateBias>>> {
    within(py, steps, |budget| long_run::biases(graph, budget))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<SlotMachine>()?;
    module.add_class::<classroom::Sma>()?;
    module.add_class::<classroom::Smb>()?;
    module.add_class::<classroom::Smc>()?;
    module.add_class::<play::Play>()?;
    module.add_function(wrap_pyfunction!(setup::exact_weight, module)?)?;
    module.add_function(wrap_pyfunction!(setup::whole_weights, module)?)?;
    module.add_function(wrap_pyfunction!(prospects, module)?)?;
    followed::register(module)?;
    compile::register(module)
}
