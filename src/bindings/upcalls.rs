//! Every call from the bindings up into our own Python package.
//!
//! Python drives wherever it can. These are for a method of a compiled class that users call
//! themselves, such as `Casino.visit`, and that needs something written in Python.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use super::exit::inside;

/// A module of the package, and a name in it. The module is imported on first use.
pub struct Upcall(&'static str, &'static str);

const AS_HTML: Upcall = Upcall("oddsmith._report", "as_html");
const AS_TEXT: Upcall = Upcall("oddsmith._report", "as_text");
pub const FRAME: Upcall = Upcall("oddsmith._mapping", "frame");
pub const CASINO_TABLES: Upcall = Upcall("oddsmith._code.casinos", "tables_if_any");
pub const CHECK_RULES: Upcall = Upcall("oddsmith._code.rules", "check_used");
pub const COMPILED: Upcall = Upcall("oddsmith._code.machines", "compiled");
pub const RULE: Upcall = Upcall("oddsmith._settings", "Rule");

impl Upcall {
    /// The function or class itself.
    pub fn get<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        inside(|| py.import(self.0)?.getattr(self.1))
    }

    pub fn call<'py>(
        &self,
        py: Python<'py>,
        arguments: impl PyCallArgs<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        inside(|| self.get(py)?.call1(arguments))
    }
}

/// The `_repr_html_` of a game, a visit or a round.
#[pyfunction(name = "as_html")]
pub fn html(subject: &Bound<'_, PyAny>) -> PyResult<String> {
    AS_HTML.call(subject.py(), (subject,))?.extract()
}

/// The description of a game, a visit or a round, as text for a terminal.
#[pyfunction(name = "as_text")]
pub fn text(subject: &Bound<'_, PyAny>) -> PyResult<String> {
    AS_TEXT.call(subject.py(), (subject,))?.extract()
}
