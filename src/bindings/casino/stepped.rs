//! Play one attempt at a time, for a person at a widget or a terminal.

use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit, intern};

use super::Casino;
use super::visit::{Record, Visit};
use crate::bindings::machine::cost_of;
use crate::bindings::slots::play::read_play;
use crate::bindings::streams::{SharedStream, choose_seed};
use crate::casino::visit::{self, Bet, Ending, Turn};
use crate::error::require;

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
        let (mut live, seed) = (casino.get().live(casino.py())?, choose_seed(seed)?);
        let mut visit = visit::Visit::new(live.terms);
        Ok(Self {
            casino: casino.unbind(),
            stream: SharedStream::seeded(&seed),
            seed,
            ending: visit.ending(&mut live)?,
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
        let mut live = self.casino.get().live(py)?;
        require!(self.ending.is_none(), "the visit is over");
        require!(
            choice.is_none_or(|place| place < live.machines.len()),
            "the casino has no machine at that place"
        );
        live.choice = choice;
        match self.stream.supply(|| self.visit.step(&mut live))? {
            Turn::Ended(ending) => {
                self.ending = Some(ending);
                Ok(None)
            }
            Turn::Played { bet, payout } => {
                self.record.note(&self.visit, &live, bet.machine, payout)?;
                self.ending = self.visit.ending(&mut live)?;
                Ok(Some((bet.machine, bet.stake, live.played)))
            }
        }
    }

    fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    /// The visit so far, as if the player left now.
    fn record(&self, py: Python<'_>) -> Visit {
        let ending = self.ending.unwrap_or(Ending::Stopped);
        self.record.to_visit(py, &self.visit, ending, &self.seed)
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
    let reserve = Bet::on(0).settle(reserve, cost, read_play(machine, &played)?.0)?;
    Ok((played, reserve))
}
