//! Video slots for Python: the core's game behind a `VideoSlot`, its rounds and its figures.

mod design;
mod figures;
pub mod game;
mod line_table;
mod round;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<game::VideoGame>()?;
    module.add_class::<line_table::LineTable>()?;
    module.add_class::<round::PlayedRound>()?;
    figures::register(module)
}
