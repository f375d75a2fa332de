//! What a user's `payout` answered about every combination that a line can show.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use crate::bindings::interrupt::interruptible;
use crate::bindings::upcalls;
use crate::video::rules;

/// It stands for the function where that cannot go: in a result, or in another process.
/// Stored results name this class, so its name and its arguments are permanent.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct LineTable {
    /// For each reel, a tuple of its different symbols.
    pub faces: Py<PyTuple>,
    pub table: Arc<rules::LineTable>,
}

impl LineTable {
    /// Asks `payout`, a function or a `SlotMachine`, about every combination of these `faces`.
    pub fn ask(payout: &Bound<'_, PyAny>, faces: &Bound<'_, PyTuple>) -> PyResult<Self> {
        let py = payout.py();
        let widths = faces.iter().map(|it| it.len());
        let widths = widths.collect::<PyResult<Vec<_>>>()?;
        rules::LineTable::check_size(&widths)?;
        let answers: Vec<u64> = upcalls::LINE_PAYOUTS.call(py, (payout, faces))?.extract()?;
        let table = interruptible(py, |it| rules::LineTable::of_answers(widths, &answers, it))?;
        Ok(Self {
            faces: faces.clone().unbind(),
            table: Arc::new(table),
        })
    }

    /// Whether it has these very `faces`, in any order.
    pub fn fits(&self, faces: &Bound<'_, PyTuple>) -> PyResult<bool> {
        let sets = |faces: &Bound<'_, PyTuple>| {
            let set = |it: Bound<'_, PyAny>| {
                PyFrozenSet::new(it.py(), it.cast::<PyTuple>()?).map(Bound::unbind)
            };
            faces.iter().map(set).collect::<PyResult<Vec<_>>>()
        };
        let own = sets(self.faces.bind(faces.py()))?;
        own.into_bound_py_any(faces.py())?.eq(sets(faces)?)
    }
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
