//! Solving and simulating a visit from the graph of its states.

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::bindings::interrupt::{interruptible, within};
use crate::bindings::job::Job;
use crate::casino::followed::{self, GraphVisits, Summary};

/// Each method with `steps` raises `TooCostlyError` past that budget.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct VisitGraph(pub followed::VisitGraph);

#[pymethods]
impl VisitGraph {
    #[new]
    fn new(data: &[u8]) -> PyResult<Self> {
        Ok(Self(followed::VisitGraph::from_bytes(data)?))
    }

    /// What makes it again, with its first start alone.
    #[getter]
    fn data<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    fn summary(&self, py: Python<'_>, steps: u64) -> PyResult<Summary> {
        within(py, steps, |budget| self.0.summary(budget))
    }

    /// The chance of each number of attempts, from 0 until less than `enough` is left.
    fn lengths(&self, py: Python<'_>, enough: f64, mean: f64, steps: u64) -> PyResult<Vec<f64>> {
        within(py, steps, |budget| self.0.lengths(enough, mean, budget))
    }

    /// The chance of ruin from each start.
    fn ruin(&self, py: Python<'_>, steps: u64) -> PyResult<Vec<f64>> {
        within(py, steps, |budget| self.0.ruin(budget))
    }
}

/// The simulation of visits over a whole graph, from its `data`.
#[pyfunction]
pub fn graph_job(py: Python<'_>, data: &[u8]) -> PyResult<Job> {
    let graph = followed::VisitGraph::from_bytes(data)?;
    interruptible(py, |budget| GraphVisits::new(&graph, budget)).map(Job::new)
}
