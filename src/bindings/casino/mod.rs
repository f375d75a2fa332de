//! The casino for Python.

mod floor;
mod house;
mod odds;
mod visit;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<house::Casino>()?;
    module.add_class::<visit::Visit>()?;
    module.add_class::<visit::Win>()?;
    odds::register(module)
}
