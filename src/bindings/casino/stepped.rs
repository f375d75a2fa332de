//! Play one attempt at a time, for a person at a widget or a terminal.

use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit, intern};

use super::Casino;
use super::live::PythonCalls;
use super::visit::{Record, Visit};
use crate::bindings::interrupt::Breather;
use crate::bindings::machine::cost_of;
use crate::bindings::slots::play::read_play;
use crate::bindings::streams::{SharedStream, choose_seed};
use crate::casino::visit::{self, Bet, Ending, PlayableCasino, Turn, settle};
use crate::error::require;
use crate::machine::Amount;

/// A casino in which the player may overrule its own pick.
struct PlayerChoice<'a, 'py> {
    calls: PythonCalls<'a, 'py>,
    choice: Option<usize>,
    /// What the machine's `play` returned.
    played: Option<Bound<'py, PyAny>>,
}

impl PlayableCasino for PlayerChoice<'_, '_> {
    type Error = PyErr;

    fn machines(&self) -> usize {
        self.calls.machines()
    }

    fn cost(&mut self, machine: usize) -> PyResult<u64> {
        self.calls.cost(machine)
    }

    fn choose(&mut self, reserve: u64) -> PyResult<Option<Bet>> {
        match self.choice {
            Some(machine) => Ok(Some(Bet::on(machine))),
            None => self.calls.choose(reserve),
        }
    }

    fn play(&mut self, machine: usize) -> PyResult<Amount> {
        let machine = &self.calls.casino.machines[machine];
        let played = machine.call_method0(intern!(machine.py(), "play"))?;
        let (payout, symbols) = read_play(machine, &played)?;
        (self.calls.symbols, self.played) = (symbols, Some(played));
        Ok(payout)
    }

    /// A person can always leave.
    fn refuse_trap(&mut self) -> PyResult<()> {
        Ok(())
    }
}

/// A visit that waits before each attempt. Left to the casino's own picks, it is `visit(seed)`.
#[pyclass(module = "oddsmith._core")]
pub struct SteppedVisit {
    casino: Py<Casino>,
    seed: BigUint,
    stream: SharedStream,
    visit: visit::Visit,
    record: Record,
    ending: Option<Ending>,
}

#[pymethods]
impl SteppedVisit {
    #[new]
    fn new(casino: Bound<'_, Casino>, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        casino.get()._check_settings(casino.py())?;
        let (live, seed) = (casino.get().live(casino.py()), choose_seed(seed)?);
        let mut visit = visit::Visit::new(live.terms);
        Ok(Self {
            casino: casino.unbind(),
            stream: SharedStream::seeded(&seed),
            seed,
            ending: visit.ending(&mut PythonCalls::new(&live, &mut Breather::new())?)?,
            visit,
            record: Record::new(&live),
        })
    }

    /// Plays the machine at this place, or with None the casino's own pick. It gives the place, the
    /// stake and what the machine's `play` returned, or None if the visit ends instead.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        choice: Option<usize>,
    ) -> PyResult<Option<(usize, u64, Bound<'py, PyAny>)>> {
        let (live, mut breather) = (self.casino.get().live(py), Breather::new());
        require!(self.ending.is_none(), "the visit is over");
        require!(
            choice.is_none_or(|place| place < live.machines.len()),
            "the casino has no machine at that place"
        );
        let mut chosen = PlayerChoice {
            calls: PythonCalls::new(&live, &mut breather)?,
            choice,
            played: None,
        };
        match self.stream.supply(|| self.visit.step(&mut chosen))? {
            Turn::Ended(ending) => {
                self.ending = Some(ending);
                Ok(None)
            }
            Turn::Played { bet, payout } => {
                let Bet { machine, stake } = bet;
                let shown = || Ok(chosen.calls.symbols.clone().unbind());
                self.record
                    .note(&self.visit, &live.machines[machine], payout, shown)?;
                self.ending = self.visit.ending(&mut chosen)?;
                Ok(chosen.played.map(|played| (machine, stake, played)))
            }
        }
    }

    fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    /// The visit so far, as if the player left now.
    fn record(&self, py: Python<'_>) -> Visit {
        let ending = self.ending.unwrap_or(Ending::Stopped);
        let record = self.record.clone_ref(py);
        record.into_visit(py, &self.visit, ending, self.seed.clone())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.casino)?;
        visit.call(&self.record.wins)
    }
}

/// Plays a machine outside any visit. It gives what `play` returned, and the reserve afterwards.
#[pyfunction]
pub fn play_from<'py>(
    machine: &Bound<'py, PyAny>,
    reserve: u64,
) -> PyResult<(Bound<'py, PyAny>, u64)> {
    let cost = cost_of(machine)?;
    require!(
        cost <= reserve,
        "a play costs {cost}, and the player has only {reserve}"
    );
    let played = machine.call_method0(intern!(machine.py(), "play"))?;
    let reserve = settle(reserve, cost, read_play(machine, &played)?.0)?;
    Ok((played, reserve))
}
