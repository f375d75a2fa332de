//! A casino's machines and strategy as live Python objects, visited call by call.

use std::sync::Arc;

use num_bigint::BigUint;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use super::answers::Names;
use super::odds::Settings;
use crate::bindings::errors::{ImpureError, TooCostlyError};
use crate::bindings::interrupt::{Breather, interruptible, within};
use crate::bindings::job::{Counts, call_by_call};
use crate::bindings::machine::{cost_of, label};
use crate::bindings::slots::compile::pure_machine;
use crate::bindings::slots::play::play_once;
use crate::bindings::{streams, upcalls};
use crate::casino::must_end::{self, SEARCH_STEPS, require_loss};
use crate::casino::policy::StrategyTable;
use crate::casino::simulation::count;
use crate::casino::visit::{Bet, PlayableCasino, Terms, Visit, pick};
use crate::machine::{Amount, PureMachine};

/// Compiled machines, and the strategy's table if there is one.
type Compiled<'py> = (Vec<Bound<'py, PyAny>>, Option<StrategyTable>);

pub struct LiveCasino<'py> {
    pub py: Python<'py>,
    pub machines: Vec<Bound<'py, PyAny>>,
    pub strategy: Option<Bound<'py, PyAny>>,
    pub terms: Terms,
}

fn check_ends(py: Python<'_>, (machines, plan): Compiled<'_>, terms: Terms) -> PyResult<()> {
    let machines: Vec<Arc<dyn PureMachine>> =
        machines.iter().map(pure_machine).collect::<PyResult<_>>()?;
    within(py, SEARCH_STEPS, |budget| {
        must_end::refuse_trap(&machines, terms, plan.as_ref(), budget)
    })
}

/// Refuses a visit with a goal that may go on for ever.
#[pyfunction]
pub fn refuse_trap(py: Python<'_>, compiled: Compiled<'_>, settings: Settings) -> PyResult<()> {
    check_ends(py, compiled, settings.terms()?)
}

impl<'py> LiveCasino<'py> {
    pub fn costs(&self) -> PyResult<Vec<u64>> {
        self.machines.iter().map(cost_of).collect()
    }

    /// With neither a goal nor `max_attempts`, only ruin ends a visit. To be played, that must be
    /// certain.
    pub fn check_open_ended(&self) -> PyResult<()> {
        for machine in self.machines.iter().filter(|_| self.terms.is_open_ended()) {
            let rtp = upcalls::COMPILED
                .call(self.py, (machine,))
                .and_then(|compiled| {
                    let compiled = pure_machine(&compiled)?;
                    interruptible(self.py, |budget| compiled.rtp(budget))
                });
            let rtp = match rtp {
                Err(error)
                    if error.is_instance_of::<ImpureError>(self.py)
                        || error.is_instance_of::<TooCostlyError>(self.py) =>
                {
                    Err(error.value(self.py).to_string())
                }
                rtp => Ok(rtp?),
            };
            require_loss(&label(machine), rtp)?;
        }
        Ok(())
    }
}

/// The calls into Python that one visit makes, on the stream that the caller supplies.
pub struct PythonCalls<'a, 'py> {
    pub casino: &'a LiveCasino<'py>,
    names: Names,
    /// What the last play showed.
    pub symbols: Bound<'py, PyAny>,
    breather: &'a mut Breather,
}

impl<'a, 'py> PythonCalls<'a, 'py> {
    pub fn new(casino: &'a LiveCasino<'py>, breather: &'a mut Breather) -> PyResult<Self> {
        let names = casino
            .strategy
            .as_ref()
            .map(|_| Names::of(&casino.machines));
        Ok(Self {
            casino,
            names: names.transpose()?.unwrap_or_default(),
            symbols: casino.py.None().into_bound(casino.py),
            breather,
        })
    }
}

impl PlayableCasino for PythonCalls<'_, '_> {
    type Error = PyErr;

    fn machines(&self) -> usize {
        self.casino.machines.len()
    }

    fn cost(&mut self, machine: usize) -> PyResult<u64> {
        cost_of(&self.casino.machines[machine])
    }

    fn choose(&mut self, reserve: u64) -> PyResult<Option<Bet>> {
        let machines = &self.casino.machines;
        if let Some(strategy) = &self.casino.strategy {
            let answer = strategy.call1((reserve,))?;
            return self
                .names
                .read(&answer, reserve, |machine| cost_of(&machines[machine]));
        }
        let costs = self.casino.costs()?;
        let machine = streams::draw(None, |stream| pick(&costs, reserve, stream))?;
        Ok(Some(Bet::on(machine)))
    }

    fn play(&mut self, machine: usize) -> PyResult<Amount> {
        self.breather.breathe(self.casino.py)?;
        let (payout, symbols) = play_once(&self.casino.machines[machine])?;
        self.symbols = symbols;
        Ok(payout)
    }

    fn refuse_trap(&mut self) -> PyResult<()> {
        let LiveCasino {
            py,
            machines,
            strategy,
            terms,
        } = self.casino;
        match upcalls::CASINO_TABLES.call(*py, (machines, strategy, terms.goal)) {
            Ok(compiled) if compiled.is_none() => Ok(()),
            Ok(compiled) => check_ends(*py, compiled.extract()?, *terms),
            Err(error) if error.is_instance_of::<PyException>(*py) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

/// Plays `n` visits call by call, and calls `renew` before each.
#[pyfunction]
pub fn visit_each<'py>(
    machines: Vec<Bound<'py, PyAny>>,
    strategy: Option<Bound<'py, PyAny>>,
    settings: Settings,
    renew: &Bound<'py, PyAny>,
    n: u64,
    seed: BigUint,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Counts> {
    let casino = LiveCasino {
        py: renew.py(),
        machines,
        strategy,
        terms: settings.terms()?,
    };
    let mut breather = Breather::new();
    let mut calls = PythonCalls::new(&casino, &mut breather)?;
    call_by_call(n, &seed, progress, |tally| {
        renew.call0()?;
        let mut visit = Visit::new(casino.terms);
        let ending = visit.finish(&mut calls, |_, _, _, _| Ok(()))?;
        count(tally, visit.attempts, visit.reserve, ending);
        Ok(())
    })
}
