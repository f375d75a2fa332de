//! The extension module `oddsmith._core`. It converts values and holds no game rules.

mod arguments;
mod casino;
mod chain;
mod code;
mod errors;
mod exit;
mod interrupt;
mod job;
mod machine;
mod maze;

mod pickling;
mod slots;
mod spinner;
mod streams;
mod upcalls;
mod video;

use pyo3::prelude::*;

/// The compiled core of oddsmith. Import its public names from `oddsmith`.
#[pymodule(gil_used = true)]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    arguments::register(module)?;
    casino::register(module)?;
    chain::register(module)?;
    module.add_function(wrap_pyfunction!(upcalls::html, module)?)?;
    module.add_function(wrap_pyfunction!(upcalls::text, module)?)?;
    errors::register(module)?;
    exit::register(module)?;
    job::register(module)?;
    machine::register(module)?;
    maze::register(module)?;
    code::register(module)?;
    pickling::register(module)?;
    slots::register(module)?;
    spinner::register(module)?;
    streams::register(module)?;
    video::register(module)?;
    // The public names are listed in the package, not here.
    module.delattr("__all__")
}
