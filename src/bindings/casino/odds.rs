//! Solving and simulating a compiled casino.

use pyo3::prelude::*;

use crate::bindings::interrupt::within;
use crate::bindings::job::Job;
use crate::bindings::slots::compile::pure_machine;
use crate::casino::exact::best_strategy;
use crate::casino::exact::chain::{self, Ends, Odds};
use crate::casino::policy::{Policy, StrategyTable};
use crate::casino::simulation::Visits;
use crate::casino::visit::Terms;

/// A visit as a Markov chain. Each method raises `TooCostlyError` past its budget of steps.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct ReserveChain(chain::ReserveChain);

#[pymethods]
impl ReserveChain {
    #[new]
    fn new(machines: Vec<Odds>, settings: Terms, plan: Option<StrategyTable>) -> PyResult<Self> {
        let chain = chain::ReserveChain::new(&machines, settings, plan.as_ref())?;
        Ok(Self(chain))
    }

    /// The chances of each ending, and the means.
    fn ends(&self, py: Python<'_>, steps: u64) -> PyResult<Ends> {
        within(py, steps, |budget| self.0.ends(budget))
    }

    /// The chance of each number of attempts, from 0 until less than `enough` is still to end.
    fn lengths(&self, py: Python<'_>, enough: f64, mean: f64, steps: u64) -> PyResult<Vec<f64>> {
        within(py, steps, |budget| self.0.lengths(enough, mean, budget))
    }

    /// The fewest attempts after which less than `half` of the visits go on.
    fn median(
        &self,
        py: Python<'_>,
        half: f64,
        endless: f64,
        mean: f64,
        steps: u64,
    ) -> PyResult<u64> {
        within(py, steps, |budget| {
            self.0.median(half, endless, mean, budget)
        })
    }

    /// Each reserve with which a visit can end, in rising order, with its chance.
    fn final_reserves(&self, py: Python<'_>, steps: u64) -> PyResult<Vec<(u64, f64)>> {
        within(py, steps, |budget| self.0.final_reserves(budget))
    }

    /// The chance of ruin from each start, as a numpy array.
    fn ruin_by_tokens<'py>(
        &self,
        py: Python<'py>,
        steps: u64,
    ) -> PyResult<Bound<'py, numpy::PyArray1<f64>>> {
        let ruin = within(py, steps, |budget| self.0.ruin_by_tokens(budget))?;
        py.import("numpy")?;
        Ok(numpy::PyArray1::from_vec(py, ruin))
    }
}

/// A compiled machine's cost, the chance of each payout, and 1 - rtp.
#[pyfunction]
pub fn machine_odds(compiled: &Bound<'_, PyAny>, steps: u64) -> PyResult<Odds> {
    let machine = pure_machine(compiled)?;
    within(compiled.py(), steps, |budget| Odds::of(&*machine, budget))
}

/// The best machine at each reserve, in runs.
#[pyfunction]
pub fn best_plan(
    py: Python<'_>,
    machines: Vec<Odds>,
    goal: u64,
    steps: u64,
) -> PyResult<StrategyTable> {
    within(py, steps, |budget| {
        best_strategy::best(&machines, goal, budget)
    })
}

/// The simulation of visits to these compiled machines.
#[pyfunction]
pub fn visits_job(
    machines: Vec<Bound<'_, PyAny>>,
    settings: Terms,
    plan: Option<StrategyTable>,
) -> PyResult<Job> {
    let machines: Vec<_> = machines.iter().map(pure_machine).collect::<PyResult<_>>()?;
    let costs: Vec<_> = machines.iter().map(|machine| machine.cost()).collect();
    let policy = Policy::new(&costs, settings.goal, plan.as_ref())?;
    Ok(Job::new(Visits::new(machines, settings, policy)))
}
