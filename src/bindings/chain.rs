//! An absorbing Markov chain whose moves and rewards Python supplies.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigInt;
use num_rational::BigRational;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};

use super::interrupt::holding_lock;
use crate::budget::Budget;
use crate::error::require;
use crate::states::chain::{self, Moments, require_distribution};
use crate::states::number::Number;
use crate::states::totals::{Reward, Total};

/// The steps of calling Python, and of converting each item that it gives.
const CALL_STEPS: u64 = 1000;
const ITEM_STEPS: u64 = 300;

/// A state, or below 0 an ending.
type State = i64;

impl FromPyObject<'_, '_> for Number {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if value.is_instance_of::<PyFloat>() {
            return value.extract().map(Self::Float);
        }
        // Most whole numbers are small, and those are much quicker to read.
        let whole = |part: &Bound<'_, PyAny>| {
            let small = part.extract::<i64>();
            small.map(BigInt::from).or_else(|_| part.extract())
        };
        if value.is_instance_of::<PyInt>() {
            return Ok(Self::Fraction(whole(&value)?.into()));
        }
        let above = whole(&value.getattr(intern!(value.py(), "numerator"))?)?;
        let below = whole(&value.getattr(intern!(value.py(), "denominator"))?)?;
        Ok(Self::Fraction(BigRational::new_raw(above, below)))
    }
}

impl<'py> IntoPyObject<'py> for Number {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.exact() {
            Some(fraction) => fraction.into_pyobject(py),
            None => Ok(PyFloat::new(py, self.float()).into_any()),
        }
    }
}

/// Runs work that calls Python, for at most so many `steps`, and adds those that it took to `spent`.
fn counted<T>(
    py: Python<'_>,
    steps: u64,
    spent: &AtomicU64,
    work: impl FnOnce(&Budget) -> PyResult<T>,
) -> PyResult<T> {
    holding_lock(py, steps, |budget| {
        let result = work(budget).and_then(|result| Ok(budget.afford(0.0).map(|()| result)?));
        spent.fetch_add(budget.spent(), Ordering::Relaxed);
        result
    })
}

/// The items that a function gives for a state.
fn ask<'py, T: FromPyObjectOwned<'py>>(
    function: &Bound<'py, PyAny>,
    state: State,
    budget: &Budget,
) -> PyResult<Vec<T>> {
    let items = function.call1((state,))?.try_iter()?;
    let items = items.map(|item| item?.extract().map_err(Into::into));
    let items = items.collect::<PyResult<Vec<T>>>()?;
    budget.spend(CALL_STEPS + ITEM_STEPS * items.len() as u64)?;
    Ok(items)
}

/// An absorbing Markov chain that starts in state 0. Negative states are its endings.
///
/// `moves(state)` gives pairs of a next state and its chance. It is called once for each state,
/// likeliest first, until the chance of the rest is under `negligible`. Figures are fractions if no
/// float was given, nothing was left out, and they are cheap. Otherwise they are floats.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct Chain {
    chain: chain::Chain<State>,
    spent: AtomicU64,
}

impl Chain {
    /// The reward of every move, in the order of the graph.
    fn rewards<'py, T: FromPyObjectOwned<'py>>(
        &self,
        function: &Bound<'py, PyAny>,
        budget: &Budget,
    ) -> PyResult<Vec<T>> {
        let mut all = Vec::new();
        for node in self.chain.explored() {
            let state = self.chain.states[node];
            let rewards = ask(function, state, budget)?;
            let (given, due) = (rewards.len(), self.chain.floats.graph.from(node).len());
            require!(
                given == due,
                "state {state} has {due} moves, but {given} rewards"
            );
            all.extend(rewards);
        }
        Ok(all)
    }
}

/// For each ending, the chance of it together with each total.
type ChancesOfTotals = BTreeMap<State, BTreeMap<Total, Number>>;

#[pymethods]
impl Chain {
    #[new]
    fn new(moves: &Bound<'_, PyAny>, negligible: f64, steps: u64) -> PyResult<Self> {
        let spent = AtomicU64::new(0);
        let chain = counted(moves.py(), steps, &spent, |budget| {
            let moves = |state| ask(moves, state, budget);
            chain::Chain::solve(0, |state| state < 0, moves, negligible, budget)
        })?;
        Ok(Self { chain, spent })
    }

    /// The steps used so far, by the chain and by its methods.
    #[getter]
    fn spent(&self) -> u64 {
        self.spent.load(Ordering::Relaxed)
    }

    /// The states that were explored, in that order.
    #[getter]
    fn states(&self) -> Vec<State> {
        let nodes = self.chain.explored().into_iter();
        nodes.map(|node| self.chain.states[node]).collect()
    }

    /// The chance of each ending that can be reached.
    #[getter]
    fn ends(&self) -> BTreeMap<State, Number> {
        self.chain.ends().collect()
    }

    /// The chance of entering a closed set of states, never to end.
    #[getter]
    fn endless(&self) -> Number {
        self.chain.endless()
    }

    /// The chance of reaching a state that was not explored.
    #[getter]
    fn left_out(&self) -> f64 {
        self.chain.left_out
    }

    /// The mean number of times that each state is left. It is `inf` in a closed set.
    fn visits(&self) -> BTreeMap<State, Number> {
        self.chain.visits().collect()
    }

    /// For each ending, `E[R; ends there]` and `E[R**2; ends there]`, of the sum `R` of rewards.
    ///
    /// `rewards(state)` gives the mean and the mean square of the reward of each of its moves.
    fn moments(
        &self,
        rewards: &Bound<'_, PyAny>,
        steps: u64,
    ) -> PyResult<BTreeMap<State, Moments>> {
        counted(rewards.py(), steps, &self.spent, |budget| {
            let rewards = self.rewards(rewards, budget)?;
            Ok(self.chain.moments(&rewards, budget)?.into_iter().collect())
        })
    }

    /// The chance of each ending with each sum of rewards, and the chance left out, the chain's too.
    ///
    /// `rewards(state)` gives, for each of its moves, pairs of a whole reward and its chance.
    fn totals(
        &self,
        rewards: &Bound<'_, PyAny>,
        negligible: f64,
        steps: u64,
    ) -> PyResult<(ChancesOfTotals, f64)> {
        counted(rewards.py(), steps, &self.spent, |budget| {
            let rewards: Vec<Reward> = self.rewards(rewards, budget)?;
            for reward in &rewards {
                require_distribution(reward.iter().map(|(_, chance)| chance.float()))?;
            }
            let totals = self.chain.totals(&rewards, negligible, budget)?;
            let endings = self
                .chain
                .ends()
                .map(|(ending, _)| (ending, BTreeMap::new()));
            let mut chances: ChancesOfTotals = endings.collect();
            for (ending, total, chance) in totals.chances {
                chances.entry(ending).or_default().insert(total, chance);
            }
            Ok((chances, totals.left_out))
        })
    }
}
