//! What `solve` and `simulate` ask of a video slot. `steps` is the budget, and a figure that
//! takes `feature` is of the free spins alone if that is true.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::BigInt;
use num_rational::BigRational;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use super::game::VideoGame;
use crate::bindings::exit::inside;
use crate::bindings::interrupt::{interruptible, within};
use crate::bindings::job::Job;
use crate::video::exact::{Scope, Solver};
use crate::video::rules::Key;
use crate::video::simulate::Rounds;

#[derive(IntoPyObject)]
struct PrizeOdds<'a> {
    frequency: &'a BigRational,
    share: &'a BigRational,
}

#[derive(IntoPyObject)]
struct PrizeBySpin<'a> {
    paid_hits: &'a BigInt,
    free_hits: &'a BigInt,
    paid_share: &'a BigRational,
}

/// The figures that come at once, by the names that `VideoOdds` gives them.
#[derive(IntoPyObject)]
pub struct Summary<'py> {
    rtp: BigRational,
    breakdown: Bound<'py, PyDict>,
    feature_rate: BigRational,
    cycle: u128,
    prizes: Bound<'py, PyDict>,
    /// What a PAR sheet adds to `prizes`.
    by_spin: Bound<'py, PyDict>,
}

impl VideoGame {
    fn solver(&self) -> PyResult<&Solver> {
        Ok(&self.compiled()?.machine.solver)
    }
}

fn scope(feature: bool) -> Scope {
    if feature {
        Scope::Feature
    } else {
        Scope::Round
    }
}

/// If the game's stops are tried one by one, `progress` is told how many are done, and of how many.
#[pyfunction]
pub fn video_summary<'py>(
    py: Python<'py>,
    slot: &VideoGame,
    steps: u64,
    progress: Py<PyAny>,
) -> PyResult<Summary<'py>> {
    let slot = slot.compiled()?;
    let (solver, raised) = (&slot.machine.solver, OnceLock::new());
    let tell = |done: u128, all: u128| {
        let told = inside(|| Python::attach(|py| progress.call1(py, (done, all)).map(drop)));
        told.map_err(|error| raised.set(error)).is_ok()
    };
    let figures = within(py, steps, |budget| {
        solver.prepare(budget, &tell)?;
        let means =
            [Solver::mean, Solver::uncapped_mean].map(|it| it(solver, Scope::Round, budget));
        let [rtp, uncapped] = means;
        Ok((solver.summary(budget)?, rtp?, uncapped?))
    });
    let (summary, rtp, uncapped) = raised.into_inner().map_or(figures, Err)?;

    let (prizes, by_spin) = (PyDict::new(py), PyDict::new(py));
    for prize in &summary.prizes {
        let (frequency, share) = (&prize.frequency, &prize.share);
        let key = match prize.key {
            Key::Count(symbol, count) => (slot.symbol(py, symbol)?, count).into_bound_py_any(py)?,
            Key::Amount(amount) => amount.into_bound_py_any(py)?,
        };
        let [paid_hits, free_hits] = &prize.hits;
        prizes.set_item(&key, PrizeOdds { frequency, share })?;
        by_spin.set_item(
            key,
            PrizeBySpin {
                paid_hits,
                free_hits,
                paid_share: &prize.paid_share,
            },
        )?;
    }
    let breakdown = [
        ("lines", &summary.scoring),
        ("scatter", &summary.scatters),
        ("free spins", &summary.free_spins),
    ];
    let breakdown = breakdown.into_py_dict(py)?;
    if slot.game().design.max_win.is_some() {
        breakdown.set_item("max win", &rtp - uncapped)?;
    }
    Ok(Summary {
        rtp,
        breakdown,
        feature_rate: summary.feature_rate.clone(),
        cycle: slot.game().paid.cycle(),
        prizes,
        by_spin,
    })
}

/// The mean payout of the free spins over the cost, and their mean number. The game must have some.
#[pyfunction]
pub fn video_feature(
    py: Python<'_>,
    slot: &VideoGame,
    steps: u64,
) -> PyResult<(BigRational, BigRational)> {
    let solver = slot.solver()?;
    within(py, steps, |budget| {
        Ok((
            solver.mean(Scope::Feature, budget)?,
            solver.mean_spins(budget)?,
        ))
    })
}

/// The most that a round can pay, with its chance if that is known; or None if it has no bound.
#[pyfunction]
pub fn video_largest(
    py: Python<'_>,
    slot: &VideoGame,
    steps: u64,
) -> PyResult<Option<(u128, Option<BigRational>)>> {
    let solver = slot.solver()?;
    within(py, steps, |budget| solver.largest(budget))
}

#[pyfunction]
pub fn video_hit_rate(py: Python<'_>, slot: &VideoGame, steps: u64) -> PyResult<BigRational> {
    let solver = slot.solver()?;
    within(py, steps, |budget| solver.hit_rate(budget))
}

#[pyfunction]
pub fn video_variance(
    py: Python<'_>,
    slot: &VideoGame,
    feature: bool,
    steps: u64,
) -> PyResult<BigRational> {
    let solver = slot.solver()?;
    within(py, steps, |budget| solver.variance(scope(feature), budget))
}

/// The weight of each pair of the awards and the payout of a paid spin alone, in rising order.
#[pyfunction]
pub fn video_spin_scores(
    py: Python<'_>,
    slot: &VideoGame,
    steps: u64,
) -> PyResult<BTreeMap<(u64, u64), BigInt>> {
    let solver = slot.solver()?;
    within(py, steps, |budget| solver.spin_scores(budget))
}

/// Each payout with its chance.
#[pyfunction]
pub fn video_payouts<'py>(
    py: Python<'py>,
    slot: &VideoGame,
    feature: bool,
    steps: u64,
) -> PyResult<Bound<'py, PyDict>> {
    let solver = slot.solver()?;
    within(py, steps, |budget| solver.chances(scope(feature), budget))?.into_py_dict(py)
}

#[pyfunction]
pub fn video_job(py: Python<'_>, slot: &VideoGame) -> PyResult<Job> {
    let simulator = slot.compiled()?.machine.simulator.clone();
    interruptible(py, |budget| Rounds::new(simulator, budget)).map(Job::new)
}
