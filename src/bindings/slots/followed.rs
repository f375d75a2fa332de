//! Slot machines that draw for themselves or have memory: their branches, states and plays.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use pyo3::prelude::*;

use super::play::play_once;
use crate::bindings::code::asker::{Asker, Listed, branches};
use crate::bindings::code::draws::Follower;
use crate::bindings::code::heap::Heap;
use crate::bindings::errors::ImpureError;
use crate::bindings::exit::CallGuard;
use crate::bindings::interrupt::interruptible;
use crate::bindings::job::{Counts, call_by_call, counts};
use crate::bindings::machine::cost_of;
use crate::machine::Amount;
use crate::random::Seed;
use crate::slots::graph::{MachineGraph, PlayOdds};
use crate::slots::long_run;
use crate::slots::sequence::{Estimate, GraphPlays, Sequence};
use crate::states::StateId;

/// While a machine is played call by call, its states are told apart if each has no more words, and
/// all together no more different values.
const MAX_WORDS: usize = 1000;
const MAX_ATOMS: usize = 1_000_000;

/// Plays a machine once, and gives the payout.
#[pyfunction]
pub fn payout_of_play(machine: &Bound<'_, PyAny>) -> PyResult<Amount> {
    Ok(play_once(machine)?.0)
}

/// What `play` says of a state of the memory: the cost of a play, and its branches.
fn ask(asker: &Asker, play: &Bound<'_, PyAny>, memory: StateId) -> PyResult<PlayOdds> {
    let (cost, listed): (u64, Listed<Amount>) = asker.ask(play, (memory,))?;
    Ok((cost, branches(listed)))
}

/// [`long_run::LongRun`] as a dict.
#[derive(IntoPyObject)]
pub struct LongRunDict {
    payouts: BTreeMap<Amount, f64>,
    mean_cost: f64,
    sum_variance: f64,
    sum_ends: f64,
    sum_lead: f64,
    anchor: StateId,
    is_whole: bool,
    moves: Option<Vec<u8>>,
}

/// The figures of a machine's long run, or None if it has several.
#[pyfunction]
pub fn solve_long_run(
    follower: &Bound<'_, Follower>,
    play: &Bound<'_, PyAny>,
) -> PyResult<Option<LongRunDict>> {
    Asker::run(follower, |asker| {
        let budget = asker.budget;
        let Some(run) = long_run::solve(|at| ask(asker, play, at), budget)? else {
            return Ok(None);
        };
        Ok(Some(LongRunDict {
            payouts: run.payouts,
            mean_cost: run.mean_cost,
            sum_variance: run.asymptotic_variance,
            sum_ends: run.variance_offset,
            sum_lead: run.mean_offset,
            anchor: run.regeneration_state,
            moves: run.moves,
            is_whole: run.is_whole,
        }))
    })
}

/// Every state that a machine can reach.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct MachineStates(MachineGraph);

#[pymethods]
impl MachineStates {
    #[new]
    fn new(follower: &Bound<'_, Follower>, play: &Bound<'_, PyAny>) -> PyResult<Self> {
        Asker::run(follower, |asker| {
            let budget = asker.budget;
            MachineGraph::whole(|at| ask(asker, play, at), budget).map(Self)
        })
    }

    /// The graph as bytes, or None if it is too large to keep.
    fn moves(&self) -> Option<Vec<u8>> {
        self.0.to_bytes(0)
    }

    /// Plays one sequence of `n` plays.
    fn play(
        &self,
        n: u64,
        seed: BigUint,
        progress: &Bound<'_, PyAny>,
    ) -> PyResult<(Counts, Estimate)> {
        let (py, guard) = (progress.py(), CallGuard::new());
        let stream = Seed::new(&seed).block(0);
        let mut player = interruptible(py, |budget| GraphPlays::new(&self.0, n, stream, budget))?;
        while let Some(done) = py.detach(|| player.play_on()) {
            guard.check_not_exiting()?;
            py.check_signals()?;
            progress.call1((done,))?;
        }
        let (tally, estimate) = player.results();
        Ok((counts(&tally), estimate))
    }
}

/// Plays a machine `n` times, call by call. Its `memory` is None if not all of that can be seen.
#[pyfunction]
pub fn play_each(
    machine: &Bound<'_, PyAny>,
    mut memory: Option<&Heap>,
    n: u64,
    seed: BigUint,
    progress: &Bound<'_, PyAny>,
) -> PyResult<(Counts, Estimate)> {
    let (py, mut sequence, mut played) = (machine.py(), Sequence::new(n), 0);
    let counts = call_by_call(n, &seed, progress, |tally| {
        played += 1;
        let mut state = played;
        if let Some(heap) = memory.take() {
            match heap.fingerprint(py) {
                Ok((fingerprint, words)) => {
                    state = fingerprint;
                    memory = (words <= MAX_WORDS && heap.atoms(py) <= MAX_ATOMS).then_some(heap);
                }
                Err(error) if error.is_instance_of::<ImpureError>(py) => {}
                Err(error) => return Err(error),
            }
        }
        let (cost, payout) = (cost_of(machine)?, play_once(machine)?.0);
        tally.costs.add(cost, 1);
        tally.add_plays(payout, 1);
        sequence.add(state, payout, cost);
        Ok(())
    })?;
    Ok((counts, sequence.estimate()))
}
