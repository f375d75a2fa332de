//! Turns a `SlotMachine` into a table, which the core can solve and simulate without Python.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use num_rational::BigRational;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::machine::SlotMachine;
use super::native::native_setup;
use super::play::read_payout;
use super::setup::Setup;
use super::unsolved::UnsolvedMachine;
use crate::bindings::code::draws::{CALL_STEPS, Follower};
use crate::bindings::code::heap::Heap;
use crate::bindings::errors::{OutOfStepsError, TooCostlyError};
use crate::bindings::interrupt::{Breather, interruptible, within};
use crate::bindings::job::Job;
use crate::bindings::machine::{cost_of, label};
use crate::bindings::video::game::VideoGame;
use crate::budget::Budget;
use crate::error::Error;
use crate::machine::{Amount, PureMachine};
use crate::slots::classroom::Shown;
use crate::slots::combinations::{Combinations, OutcomeGrid};
use crate::slots::reel::Reel;
use crate::slots::rule::Rules;
use crate::slots::simulation::TablePlays;
use crate::slots::spins::ReelSpins;
use crate::slots::table::{self, Outcome};

/// The most combinations that `winners` lists.
const MAX_LISTED: usize = 1_000_000;

/// A machine's combinations, with the user's own symbols.
struct UserCombinations<'a> {
    setup: &'a Setup,
    combinations: Combinations<'a>,
}

impl<'a> UserCombinations<'a> {
    /// As a function of the user's tells them apart.
    fn of(setup: &'a Setup, machine: &Bound<'_, PyAny>) -> PyResult<Self> {
        let combinations = Combinations::of(&setup.reels, setup.faces(machine.py())?);
        Ok(Self {
            setup,
            combinations: combinations.map_err(|error| too_large(machine, error))?,
        })
    }

    /// Passes each combination's place and its tuple of symbols to `ask`.
    fn each<'py, E: From<PyErr>>(
        &self,
        py: Python<'py>,
        mut ask: impl FnMut(usize, &Bound<'py, PyAny>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut breather = Breather::new();
        self.combinations.each(|place, positions| {
            let stops = self.setup.stops.iter().zip(positions);
            let symbols = PyTuple::new(py, stops.map(|(stops, &position)| &stops[position]))?;
            ask(place, symbols.as_any())?;
            Ok(breather.breathe(py).map(drop)?)
        })
    }
}

pub(super) fn too_large(machine: &Bound<'_, PyAny>, error: Error) -> PyErr {
    let message = format!("{} is too large for a table: {error}", label(machine));
    match error {
        Error::TooCostly(_) => TooCostlyError::new_err(message),
        Error::OutOfSteps => OutOfStepsError::new_err(message),
        other => other.into(),
    }
}

/// Where to find what each combination pays.
enum Source {
    Tried(OutcomeGrid),
    ByRules(Vec<Reel>, Rules),
    Unknown,
}

/// A pure slot machine's outcomes, with their weights.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct PayoutTable {
    table: Arc<table::PayoutTable>,
    source: Source,
    /// What each rule is called. There are none if `payout` is overridden.
    #[pyo3(get)]
    labels: Vec<String>,
}

impl PayoutTable {
    fn of_cells(
        cost: u64,
        all: &Combinations,
        cells: OutcomeGrid,
        budget: &Budget,
    ) -> Result<Self, Error> {
        Ok(Self {
            table: Arc::new(table::PayoutTable::new(cost, all.weigh(&cells, budget)?)?),
            source: Source::Tried(cells),
            labels: Vec::new(),
        })
    }
}

#[pymethods]
impl PayoutTable {
    /// Makes a table from its outcomes alone, as another process sends them.
    #[new]
    fn new(cost: u64, outcomes: Vec<(Outcome, BigUint)>) -> PyResult<Self> {
        Ok(Self {
            table: Arc::new(table::PayoutTable::new(cost, outcomes)?),
            source: Source::Unknown,
            labels: Vec::new(),
        })
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let table = &slf.get().table;
        (slf.get_type(), (table.cost(), table.outcomes())).into_bound_py_any(slf.py())
    }

    #[getter]
    fn cost(&self) -> u64 {
        self.table.cost()
    }

    #[getter]
    fn rtp(&self) -> BigRational {
        self.table.mean_return()
    }

    #[getter]
    fn cycle(&self) -> &BigUint {
        self.table.cycle()
    }

    /// What each combination pays, with the last reel changing fastest.
    fn amounts(&self, py: Python<'_>) -> PyResult<Vec<Amount>> {
        let amounts =
            |cells: &OutcomeGrid| (0..cells.places.len()).map(|at| cells.amount(at)).collect();
        interruptible(py, |budget| match &self.source {
            Source::Tried(cells) => Ok(amounts(cells)),
            Source::ByRules(reels, rules) => Ok(amounts(
                &Combinations::of_symbols(reels)?.judge_by_rules(rules, budget)?,
            )),
            Source::Unknown => Err(Error::Invalid("this table has no reels".into())),
        })
    }

    /// Each outcome's rule, if it has one, and amount, with how many ways of the cycle give it.
    fn outcomes(&self) -> &[(Outcome, BigUint)] {
        self.table.outcomes()
    }
}

/// The table of a machine that pays by its rules, or as `SMA`, `SMB` or `SMC` does.
#[pyfunction]
pub fn plain_table(machine: &Bound<'_, SlotMachine>, steps: u64) -> PyResult<PayoutTable> {
    let (cost, (setup, native)) = (cost_of(machine)?, native_setup(machine)?);
    let Setup {
        rules,
        labels,
        names,
        reels,
        ..
    } = setup.get();
    let tabulate = |budget: &Budget| {
        let Some(payout) = native else {
            return Ok(PayoutTable {
                table: Arc::new(table::PayoutTable::of_rules(cost, reels, rules, budget)?),
                source: Source::ByRules(reels.clone(), rules.clone()),
                labels: labels.clone(),
            });
        };
        let outcome = |symbols: &[_]| {
            budget.spend((reels.len() * reels.len()) as u64)?;
            Ok((None, payout(&Shown { symbols, names })))
        };
        let all = Combinations::of_symbols(reels)?;
        PayoutTable::of_cells(cost, &all, all.judge(outcome, budget)?, budget)
    };
    within(machine.py(), steps, |budget| Ok(tabulate(budget)))?
        .map_err(|error| too_large(machine, error))
}

/// The table of a machine with its own `payout`, which is asked about every combination. None if it
/// draws, or changes the `heap`.
#[pyfunction]
pub fn ask_table(
    follower: &Follower,
    heap: &Heap,
    machine: &Bound<'_, SlotMachine>,
) -> PyResult<Option<PayoutTable>> {
    let py = machine.py();
    let settings = || {
        Ok((
            cost_of(machine)?,
            SlotMachine::setup(machine)?,
            machine.getattr("payout")?,
        ))
    };
    let Some((cost, setup, payout)) = follower.without_effects(py, heap, settings)? else {
        return Ok(None);
    };
    let faces = UserCombinations::of(setup.get(), machine)?;
    if faces.combinations.count as u64 * CALL_STEPS > follower.steps() {
        return Err(too_large(machine, Error::OutOfSteps));
    }
    let mut cells = OutcomeGrid::default();
    // It ends with the error None if there is no table.
    let asked: Result<(), Option<PyErr>> = faces.each(py, |_, symbols| {
        let ask = || read_payout(&payout.call1((symbols,))?, machine, symbols);
        let amount = follower.without_effects(py, heap, ask)?.ok_or(None)?;
        Ok(cells
            .push((None, amount))
            .map_err(|error| too_large(machine, error))?)
    });
    match asked {
        Err(error) => error.map_or(Ok(None), Err),
        Ok(()) => interruptible(py, |budget| {
            PayoutTable::of_cells(cost, &faces.combinations, cells, budget).map(Some)
        }),
    }
}

/// The core's machine behind a table, an unsolved machine or a video slot.
pub fn pure_machine(compiled: &Bound<'_, PyAny>) -> PyResult<Arc<dyn PureMachine>> {
    if let Ok(table) = compiled.cast::<PayoutTable>() {
        return Ok(table.get().table.clone());
    }
    if let Ok(unsolved) = compiled.cast::<UnsolvedMachine>() {
        return Ok(unsolved.get().0.clone());
    }
    let video = compiled.cast::<VideoGame>()?;
    Ok(video.get().compiled()?.machine.clone())
}

/// The combinations that pay each amount in the `table` of this machine.
#[pyfunction]
pub fn winners<'py>(
    machine: &Bound<'py, SlotMachine>,
    table: &PayoutTable,
) -> PyResult<BTreeMap<Amount, Vec<Bound<'py, PyAny>>>> {
    let Source::Tried(cells) = &table.source else {
        return Ok(BTreeMap::new());
    };
    let setup = SlotMachine::setup(machine)?;
    let (faces, mut winners) = (
        UserCombinations::of(setup.get(), machine)?,
        BTreeMap::<_, Vec<_>>::new(),
    );
    if faces.combinations.count == cells.places.len() && cells.places.len() <= MAX_LISTED {
        faces.each(machine.py(), |place, symbols| {
            winners
                .entry(cells.amount(place))
                .or_default()
                .push(symbols.clone());
            PyResult::Ok(())
        })?;
    }
    Ok(winners)
}

/// The simulation of a `PayoutTable` or an `UnsolvedMachine`.
#[pyfunction]
pub fn spins_job(compiled: &Bound<'_, PyAny>) -> PyResult<Job> {
    if let Ok(table) = compiled.cast::<PayoutTable>() {
        return Ok(Job::new(TablePlays(table.get().table.clone())));
    }
    let machine = &compiled.cast::<UnsolvedMachine>()?.get().0;
    interruptible(compiled.py(), |budget| ReelSpins::new(machine, budget)).map(Job::new)
}
