//! Slot machines that draw for themselves or have memory: their branches, states and plays.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_rational::BigRational;
use pyo3::prelude::*;

use super::play::play_once;
use crate::bindings::errors::ImpureError;
use crate::bindings::exit::Inside;
use crate::bindings::interrupt::interruptible;
use crate::bindings::job::{Counts, call_by_call, counts};
use crate::bindings::machine::cost_of;
use crate::bindings::memory::probe::{Asker, Probe, Question};
use crate::machine::Amount;
use crate::random::Seed;
use crate::slots::long_run::{self, MachineGraph, Play, Verdict};
use crate::slots::sequence::{Estimate, Player, Sequence};
use crate::states::branches::ExactChance;
use crate::states::{Branch, Memory};

/// While a machine is played call by call, its states are told apart if they hold no more values.
const TOLD_APART: usize = 1000;

/// What a machine costs in one state of the memory.
pub fn cost_in<'py>(
    asker: &mut Asker<'_, 'py>,
    machine: &Bound<'py, PyAny>,
    memory: Memory,
) -> PyResult<u64> {
    asker.recall(memory)?;
    asker.quietly(machine, || cost_of(machine))
}

/// How one play can go from one state of the memory.
pub fn plays_in<'py>(
    asker: &mut Asker<'_, 'py>,
    machine: &Bound<'py, PyAny>,
    memory: Memory,
) -> PyResult<Vec<Branch<Amount>>> {
    let mut chances = BTreeMap::<(Memory, Amount), f64>::new();
    asker.follow(
        Question::play(machine),
        memory,
        |_, payout, script, after| {
            *chances.entry((after, payout.extract()?)).or_default() += script.chance();
            Ok(())
        },
    )?;
    let branch = |((memory, answer), chance)| Branch {
        answer,
        memory,
        chance,
    };
    Ok(chances.into_iter().map(branch).collect())
}

fn play_in<'py>(
    asker: &mut Asker<'_, 'py>,
    machine: &Bound<'py, PyAny>,
    memory: Memory,
) -> PyResult<Play> {
    Ok((
        cost_in(asker, machine, memory)?,
        plays_in(asker, machine, memory)?,
    ))
}

/// One play from one state of the memory, exactly.
#[derive(IntoPyObject)]
struct ExactPlay {
    cost: u64,
    /// The chance of each state afterwards and payout.
    chances: BTreeMap<(Memory, Amount), BigRational>,
    /// Whether no branch was given up.
    is_whole: bool,
}

#[pyfunction]
fn exact_play(
    probe: &mut Probe,
    machine: &Bound<'_, PyAny>,
    memory: Memory,
) -> PyResult<ExactPlay> {
    probe.run(machine.py(), |asker| {
        let cost = cost_in(asker, machine, memory)?;
        let mut chances = BTreeMap::<_, ExactChance>::new();
        asker.follow(
            Question::play(machine),
            memory,
            |_, payout, script, after| {
                chances
                    .entry((after, payout.extract()?))
                    .or_default()
                    .add(script);
                Ok(())
            },
        )?;
        Ok(ExactPlay {
            cost,
            chances: chances
                .into_iter()
                .map(|(key, sum)| (key, sum.total()))
                .collect(),
            is_whole: asker.left_out == 0.0,
        })
    })
}

/// [`long_run::LongRun`] as a dict.
#[derive(IntoPyObject)]
struct LongRunDict {
    payouts: BTreeMap<Amount, f64>,
    mean_cost: f64,
    sum_variance: f64,
    sum_ends: f64,
    sum_lead: f64,
    anchor: Memory,
    is_whole: bool,
    moves: Option<Vec<u8>>,
}

/// The figures of a machine's long run, or None if it has several.
#[pyfunction]
fn solve_long_run(probe: &mut Probe, machine: &Bound<'_, PyAny>) -> PyResult<Option<LongRunDict>> {
    probe.run(machine.py(), |asker| {
        let budget = asker.budget;
        let Verdict::Settles(run) = long_run::solve(|at| play_in(asker, machine, at), budget)?
        else {
            return Ok(None);
        };
        Ok(Some(LongRunDict {
            payouts: run.payouts,
            mean_cost: run.mean_cost,
            sum_variance: run.sum_variance,
            sum_ends: run.sum_ends,
            sum_lead: run.sum_lead,
            anchor: run.anchor,
            moves: run.moves,
            is_whole: run.is_whole && asker.left_out == 0.0,
        }))
    })
}

/// [`Estimate`] as a dict.
#[derive(IntoPyObject)]
struct EstimateDict {
    rtp: f64,
    error: f64,
    stretches: u64,
}

impl From<Estimate> for EstimateDict {
    fn from(estimate: Estimate) -> Self {
        Self {
            rtp: estimate.rtp,
            error: estimate.error,
            stretches: estimate.stretches,
        }
    }
}

/// Every state that a machine can reach.
#[pyclass(frozen, module = "oddsmith._core")]
struct MachineStates(MachineGraph);

#[pymethods]
impl MachineStates {
    #[new]
    fn new(probe: &mut Probe, machine: &Bound<'_, PyAny>) -> PyResult<Self> {
        probe.run(machine.py(), |asker| {
            let budget = asker.budget;
            MachineGraph::whole(|at| play_in(asker, machine, at), budget).map(Self)
        })
    }

    /// The graph as bytes, or None if it is too large to keep.
    fn moves(&self) -> Option<Vec<u8>> {
        crate::slots::moves::pack(&self.0, 0)
    }

    /// Plays one sequence of `n` plays.
    fn play(
        &self,
        n: u64,
        seed: BigUint,
        progress: &Bound<'_, PyAny>,
    ) -> PyResult<(Counts, EstimateDict)> {
        let (py, inside) = (progress.py(), Inside::new());
        let stream = Seed::new(&seed).block(0);
        let mut player = interruptible(py, |budget| Player::new(&self.0, n, stream, budget))?;
        while let Some(done) = py.detach(|| player.play_on()) {
            inside.may_go_on()?;
            py.check_signals()?;
            progress.call1((done,))?;
        }
        let (tally, estimate) = player.results();
        Ok((counts(&tally), estimate.into()))
    }
}

/// Plays a machine `n` times, call by call. `prepare` is called first, on the run's stream.
#[pyfunction]
fn play_each(
    probe: &mut Probe,
    machine: &Bound<'_, PyAny>,
    prepare: &Bound<'_, PyAny>,
    n: u64,
    seed: BigUint,
    progress: &Bound<'_, PyAny>,
) -> PyResult<(Counts, EstimateDict)> {
    probe.run(machine.py(), |asker| {
        let (mut sequence, mut played, mut is_small) = (Sequence::new(n), 0, true);
        let counts = call_by_call(n, &seed, progress, |tally, _| {
            if played == 0 {
                prepare.call0()?;
            }
            played += 1;
            let mut state = played;
            if is_small {
                let (digest, size) = match asker.digest(None) {
                    Err(error) if error.is_instance_of::<ImpureError>(asker.py) => (0, usize::MAX),
                    found => found?,
                };
                (state, is_small) = (digest as u64, size <= TOLD_APART);
            }
            let (cost, payout) = (cost_of(machine)?, play_once(machine)?.0);
            tally.costs.add(cost, 1);
            tally.add_plays(payout, 1);
            sequence.add(state, payout, cost);
            Ok(())
        })?;
        Ok((counts, sequence.estimate().into()))
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<MachineStates>()?;
    module.add_function(wrap_pyfunction!(exact_play, module)?)?;
    module.add_function(wrap_pyfunction!(solve_long_run, module)?)?;
    module.add_function(wrap_pyfunction!(play_each, module)?)
}
