//! The one call from the bindings up into the Python package: a class's display in a notebook.

use pyo3::prelude::*;

/// The `_repr_html_` of a game or a visit.
pub fn html(subject: &Bound<'_, PyAny>) -> PyResult<String> {
    let display = subject.py().import("oddsmith._display")?;
    display.call_method1("html", (subject,))?.extract()
}
