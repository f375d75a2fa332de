//! Runs users' code down every branch, and saves its states. `oddsmith._code` drives it.

pub mod asker;
mod codec;
pub mod draws;
pub mod heap;
mod place;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<codec::Codec>()?;
    module.add_class::<heap::Heap>()?;
    draws::register(module)
}
