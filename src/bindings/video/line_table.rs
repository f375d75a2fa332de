//! What a user's `payout` answered about every combination that a line can show.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use crate::bindings::interrupt::interruptible;
use crate::video::rules;

/// It stands for the function where that cannot go: in a result, or in another process.
/// Stored results name this class, so its name and its arguments are permanent.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct LineTable {
    /// For each reel, a tuple of its different symbols.
    #[pyo3(get)]
    pub faces: Py<PyTuple>,
    pub table: Arc<rules::LineTable>,
}

#[pymethods]
impl LineTable {
    #[new]
    fn new(faces: Bound<'_, PyTuple>, layers: Vec<Vec<u32>>, amounts: Vec<u64>) -> PyResult<Self> {
        let widths = faces.iter().map(|it| it.len()).collect::<PyResult<_>>()?;
        Ok(Self {
            faces: faces.unbind(),
            table: Arc::new(rules::LineTable::new(widths, layers, amounts)?),
        })
    }

    /// Refuses reels with so many different symbols if their combinations are too many to ask about.
    #[staticmethod]
    fn check_size(widths: Vec<usize>) -> PyResult<()> {
        Ok(rules::LineTable::check_size(&widths)?)
    }

    /// From the `answers` for all combinations of these `faces`, the last reel changing fastest.
    #[staticmethod]
    fn of_answers(faces: Bound<'_, PyTuple>, answers: Vec<u64>) -> PyResult<Self> {
        let widths = faces.iter().map(|it| it.len()).collect::<PyResult<_>>()?;
        let table = interruptible(faces.py(), |budget| {
            rules::LineTable::of_answers(widths, &answers, budget)
        })?;
        Ok(Self {
            faces: faces.unbind(),
            table: Arc::new(table),
        })
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let Self { faces, table } = slf.get();
        (slf.get_type(), (faces, &table.layers, &table.amounts)).into_bound_py_any(slf.py())
    }

    fn __eq__(&self, other: &Bound<'_, Self>) -> PyResult<bool> {
        let faces = self.faces.bind(other.py());
        Ok(self.table == other.get().table && faces.as_any().eq(&other.get().faces)?)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.faces.bind(py).hash()
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.faces)
    }
}
