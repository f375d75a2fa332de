//! `VideoSlot`, the classes that describe one, and what playing it gives.

mod design;
mod figures;
mod record;
mod round;
mod settings;
mod slot;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<record::VideoRecord>()?;
    module.add_class::<settings::Lines>()?;
    module.add_class::<settings::Ways>()?;
    module.add_class::<settings::Wild>()?;
    module.add_class::<settings::Scatter>()?;
    module.add_class::<settings::FreeSpins>()?;
    module.add_class::<round::Prize>()?;
    module.add_class::<round::Step>()?;
    module.add_class::<round::Round>()?;
    module.add_class::<slot::VideoSlot>()?;
    figures::register(module)
}
