//! A casino's machines and strategy as live Python objects, visited call by call.

use num_bigint::BigUint;
use pyo3::exceptions::PyException;
use pyo3::intern;
use pyo3::prelude::*;

use super::answers::Names;
use crate::bindings::errors::{ImpureError, TooCostlyError};
use crate::bindings::interrupt::{Breather, interruptible, within};
use crate::bindings::job::{Counts, call_by_call};
use crate::bindings::machine::{cost_of, label};
use crate::bindings::slots::compile::pure_machine;
use crate::bindings::slots::native::NativeMachine;
use crate::bindings::slots::play::read_play;
use crate::bindings::{streams, upcalls};
use crate::casino::must_end::{self, SEARCH_STEPS, require_loss};
use crate::casino::policy::StrategyTable;
use crate::casino::simulation::count;
use crate::casino::visit::{Bet, PlayableCasino, Terms, Visit, pick};
use crate::machine::Amount;
use crate::random::Stream;

/// Compiled machines, and the strategy's table if there is one.
type Compiled<'py> = (Vec<Bound<'py, PyAny>>, Option<StrategyTable>);

/// Refuses a visit with a goal that may go on for ever.
#[pyfunction]
pub fn refuse_trap(py: Python<'_>, compiled: Compiled<'_>, settings: Terms) -> PyResult<()> {
    let (machines, plan) = compiled;
    let machines: Vec<_> = machines.iter().map(pure_machine).collect::<PyResult<_>>()?;
    within(py, SEARCH_STEPS, |budget| {
        must_end::refuse_trap(&machines, settings, plan.as_ref(), budget)
    })
}

/// It draws from the stream that the caller supplies.
pub struct LiveCasino<'py> {
    pub py: Python<'py>,
    pub machines: Vec<Bound<'py, PyAny>>,
    strategy: Option<Bound<'py, PyAny>>,
    names: Names,
    pub terms: Terms,
    /// The machine that a person has picked, which overrules the casino's own pick.
    pub choice: Option<usize>,
    /// What the last call of a machine's `play` returned, and the symbols in that.
    pub played: Bound<'py, PyAny>,
    symbols: Bound<'py, PyAny>,
    native: Option<NativeMachines<'py>>,
    breather: Breather,
}

/// The machines, read once. Where none of the user's code runs, none can change during the visit.
struct NativeMachines<'py> {
    machines: Vec<NativeMachine<'py>>,
    costs: Vec<u64>,
    stream: Stream,
}

impl<'py> LiveCasino<'py> {
    pub fn new(
        py: Python<'py>,
        machines: Vec<Bound<'py, PyAny>>,
        strategy: Option<Bound<'py, PyAny>>,
        terms: Terms,
    ) -> PyResult<Self> {
        let names = strategy.as_ref().map(|_| Names::of(&machines));
        Ok(Self {
            py,
            machines,
            strategy,
            names: names.transpose()?.unwrap_or_default(),
            terms,
            choice: None,
            played: py.None().into_bound(py),
            symbols: py.None().into_bound(py),
            native: None,
            breather: Breather::new(),
        })
    }

    /// From now on plays on this `stream` without calling Python, if none of the user's code would
    /// run. A faulty machine is left to the calls, which report it if it is ever played.
    pub fn try_native(&mut self, stream: Stream) -> PyResult<()> {
        if self.strategy.is_some() {
            return Ok(());
        }
        let machines = match self.machines.iter().map(NativeMachine::of).collect() {
            Ok(Some(machines)) => machines,
            Err(error) if !PyErr::is_instance_of::<PyException>(&error, self.py) => {
                return Err(error);
            }
            _ => return Ok(()),
        };
        self.native = Some(NativeMachines {
            machines,
            costs: self.costs()?,
            stream,
        });
        Ok(())
    }

    /// What the play just made on this machine showed.
    pub fn shown(&self, machine: usize) -> PyResult<Bound<'py, PyAny>> {
        match &self.native {
            Some(native) => Ok(native.machines[machine].shown()?.into_any()),
            None => Ok(self.symbols.clone()),
        }
    }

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

impl PlayableCasino for LiveCasino<'_> {
    type Error = PyErr;

    fn machines(&self) -> usize {
        self.machines.len()
    }

    fn cost(&mut self, machine: usize) -> PyResult<u64> {
        match &self.native {
            Some(native) => Ok(native.costs[machine]),
            None => cost_of(&self.machines[machine]),
        }
    }

    fn choose(&mut self, reserve: u64) -> PyResult<Option<Bet>> {
        let machine = if let Some(machine) = self.choice {
            machine
        } else if let Some(strategy) = &self.strategy {
            let cost = |machine: usize| cost_of(&self.machines[machine]);
            return self.names.read(&strategy.call1((reserve,))?, reserve, cost);
        } else if let Some(native) = &mut self.native {
            pick(&native.costs, reserve, &mut native.stream)
        } else {
            let costs = self.costs()?;
            streams::draw(None, |stream| pick(&costs, reserve, stream))?
        };
        Ok(Some(Bet::on(machine)))
    }

    fn play(&mut self, machine: usize) -> PyResult<Amount> {
        self.breather.breathe(self.py)?;
        if let Some(native) = &mut self.native {
            return Ok(native.machines[machine].play(&mut native.stream));
        }
        let machine = &self.machines[machine];
        self.played = machine.call_method0(intern!(self.py, "play"))?;
        let (payout, symbols) = read_play(machine, &self.played)?;
        self.symbols = symbols;
        Ok(payout)
    }

    fn refuse_trap(&mut self) -> PyResult<()> {
        let parts = (&self.machines, &self.strategy, self.terms.goal);
        match upcalls::CASINO_TABLES.call(self.py, parts) {
            Ok(compiled) if compiled.is_none() => Ok(()),
            Ok(compiled) => refuse_trap(self.py, compiled.extract()?, self.terms),
            Err(error) if error.is_instance_of::<PyException>(self.py) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

/// Plays `n` visits call by call, and calls `renew` before each.
#[pyfunction]
pub fn visit_each<'py>(
    machines: Vec<Bound<'py, PyAny>>,
    strategy: Option<Bound<'py, PyAny>>,
    settings: Terms,
    renew: &Bound<'py, PyAny>,
    n: u64,
    seed: BigUint,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Counts> {
    let mut casino = LiveCasino::new(renew.py(), machines, strategy, settings)?;
    call_by_call(n, &seed, progress, |tally| {
        renew.call0()?;
        let mut visit = Visit::new(settings);
        let ending = visit.finish(&mut casino, |_, _, _, _| Ok(()))?;
        count(tally, visit.attempts, visit.reserve, ending);
        Ok(())
    })
}
