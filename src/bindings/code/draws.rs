//! Follows a function: runs it once for each branch, or sequence of results of its draws.
//!
//! The draws come from a `Script` instead of a generator. It replays the last branch up to the last
//! draw that has an untried result, so the branches are searched depth first.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigInt;
use num_rational::BigRational;
use pyo3::exceptions::{PyBaseException, PyException};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyRange, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit, create_exception};
use rustc_hash::FxHashMap;

use super::heap::Heap;
use crate::bindings::errors::ImpureError;
use crate::bindings::interrupt::Breather;
use crate::error::Error;
use crate::slots::reel::Faces;
use crate::states::branches::{MAX_RESULTS, Results, Script};
use crate::states::number::Number;
use crate::text::grouped;

create_exception!(
    oddsmith._core,
    Halted,
    PyBaseException,
    "Stops a user's function that is being followed. `except Exception` does not catch it."
);

/// Steps for one call that may not draw, and for each draw of one that may.
pub const CALL_STEPS: u64 = 350;
const DRAW_STEPS: u64 = 1000;
/// More steps for each draw of a branch whose chance is a big fraction.
const FRACTION_STEPS: u64 = 2500;
/// After this many steps on one function, its whole cost is estimated from the share done. It is
/// given up if that is over `HOPELESS` times the budget.
const FORESIGHT_STEPS: u64 = 300_000_000;
const HOPELESS: f64 = 10_000.0;
/// Steps for putting back what a call changed.
const UNDO_STEPS: u64 = 4000;

/// One function on its way through its branches.
struct Run {
    /// None if the function is to halt at its first draw.
    follower: Option<Py<Follower>>,
    script: Script,
    /// What each draw gave, for a message.
    drawn: Vec<Option<Py<PyAny>>>,
    /// What stands for the answer of a branch that was cut short.
    outcome: Option<Py<PyAny>>,
}

thread_local! {
    /// The innermost run is the last.
    static RUNS: RefCell<Vec<Run>> = const { RefCell::new(Vec::new()) };
    /// Why all runs are halted. It stays until it is taken, so that `except:` cannot swallow it.
    static REASON: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// `work` must not call Python.
fn with_run<T>(work: impl FnOnce(&mut Run) -> T) -> PyResult<T> {
    RUNS.with_borrow_mut(|runs| runs.last_mut().map(work))
        .ok_or_else(|| ImpureError::new_err("it draws outside of a play"))
}

/// Makes a call that may not draw. Gives `[answer]`, or `[]` if it tried to draw.
#[pyfunction]
pub fn without_luck<'py>(call: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (_, answer) = call_as(call.py(), Run::new(None), || call.call0())?;
    Ok(answer.into_iter().collect())
}

/// Whether the code on this thread is being followed.
#[pyfunction]
#[inline]
pub fn is_followed() -> bool {
    RUNS.with_borrow(|runs| !runs.is_empty())
}

fn is_halted() -> bool {
    REASON.with_borrow(Option::is_some)
}

fn is_cut_short() -> bool {
    RUNS.with_borrow(|runs| runs.last().is_some_and(|run| run.outcome.is_some()))
}

/// Halts every run on this thread. The first reason is kept, unless the branch was already over.
pub fn halt_for(reason: PyErr) -> PyErr {
    if !is_halted() && !is_cut_short() {
        REASON.set(Some(reason));
    }
    Halted::new_err(())
}

/// Raises `Halted`, and keeps the `reason` for `take_reason`.
#[pyfunction]
pub fn halt(reason: Bound<'_, PyAny>) -> PyResult<()> {
    Err(halt_for(PyErr::from_value(reason)))
}

/// Why the code on this thread was halted, if it was. It may then run again.
#[pyfunction]
pub fn take_reason(py: Python<'_>) -> Option<Py<PyBaseException>> {
    REASON.take().map(|reason| reason.into_value(py))
}

/// Cuts the branch short, with this `outcome` in place of its answer.
#[pyfunction]
pub fn end_branch(outcome: Py<PyAny>) -> PyResult<()> {
    if !is_cut_short() {
        with_run(|run| run.outcome = Some(outcome))?;
    }
    Err(Halted::new_err(()))
}

/// What the draws of this branch have given so far, with None where that is not known.
#[pyfunction]
pub fn drawn(py: Python<'_>) -> PyResult<Vec<Option<Py<PyAny>>>> {
    with_run(|run| {
        let made = run.drawn.iter().take(run.script.made());
        made.map(|it| it.as_ref().map(|it| it.clone_ref(py)))
            .collect()
    })
}

/// The script's pick among so many `options`. `results` gives their chances, and is called only for
/// a draw that is new to the script. `shown` gives the option at an index, for error messages.
fn draw(
    py: Python<'_>,
    options: u64,
    results: impl FnOnce() -> PyResult<Results>,
    shown: impl FnOnce(u64) -> Option<Py<PyAny>>,
) -> PyResult<u64> {
    if is_halted() || is_cut_short() {
        return Err(Halted::new_err(()));
    }
    match with_run(|run| run.script.expected())? {
        Some(expected) if expected == options => {}
        Some(_) => return Err(halt_for(not_repeatable())),
        None => add_draw(py, options, results)?,
    }
    let ((place, is_new), made) = with_run(|run| (run.script.take(), run.script.made()))?;
    if is_new {
        let shown = shown(place);
        let _stale = with_run(|run| {
            let stale = run.drawn.split_off(made - 1);
            run.drawn.push(shown);
            stale
        })?;
    }
    Ok(place)
}

/// The script's pick of a reel's `faces`: one of its stops, as `shown`.
pub fn draw_stop(
    py: Python<'_>,
    faces: &Faces,
    total: u64,
    shown: impl FnOnce(usize) -> Option<Py<PyAny>>,
) -> PyResult<usize> {
    let result = |&(stop, weight): &(usize, u64)| (stop as u64, Number::Ways(weight, total));
    let results = || Ok(Results::Listed(faces.iter().map(result).collect()));
    let stop = draw(py, faces.len() as u64, results, |at| shown(at as usize))?;
    Ok(stop as usize)
}

/// The script's pick of a number below `bound`, which is shown with `first` added.
pub fn draw_below(py: Python<'_>, bound: u64, first: u64) -> PyResult<u64> {
    let shown = |number: u64| (first + number).into_py_any(py).ok();
    draw(py, bound, || Ok(Results::Even), shown)
}

#[cold]
fn add_draw(
    py: Python<'_>,
    options: u64,
    results: impl FnOnce() -> PyResult<Results>,
) -> PyResult<()> {
    let (follower, made, chance) = with_run(|run| {
        let follower = run.follower.as_ref().map(|it| it.clone_ref(py));
        (follower, run.script.made(), run.script.chance().float())
    })?;
    let Some(follower) = follower else {
        return end_branch(py.None());
    };
    let follower = follower.get();
    if options > MAX_RESULTS {
        let reason = format!("one of its draws has over {} results", grouped(MAX_RESULTS));
        return Err(halt_for(Error::TooCostly(reason).into()));
    } else if made >= follower.long && chance < follower.negligible {
        return end_branch(follower.left_out.clone_ref(py));
    }
    follower.on_draw.call0(py)?;
    let results = results()?;
    with_run(|run| run.script.push(options, results))
}

fn not_repeatable() -> PyErr {
    ImpureError::new_err("it went another way when it was run again with the same luck")
}

/// What makes two options one branch: being equal numbers, texts or tuples of the same types, or
/// else the same object.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Int(i64),
    Float(u64),
    Text(String),
    Tuple(Vec<Likeness>),
    Address(usize),
}

impl Likeness {
    fn of(option: &Bound<'_, PyAny>, depth: usize) -> Self {
        if let Ok(Ok(int)) = option.cast_exact::<PyInt>().map(|it| it.extract()) {
            Self::Int(int)
        } else if let Ok(float) = option.cast_exact::<PyFloat>() {
            Self::Float(float.value().to_bits())
        } else if let Ok(Ok(text)) = option.cast_exact::<PyString>().map(|it| it.extract()) {
            Self::Text(text)
        } else if let (Ok(tuple), 1..) = (option.cast_exact::<PyTuple>(), depth) {
            Self::Tuple(tuple.iter().map(|it| Self::of(&it, depth - 1)).collect())
        } else {
            Self::Address(option.as_ptr() as usize)
        }
    }
}

/// A `weight` out of a `total`: ints, fractions or floats.
fn share(weight: &Bound<'_, PyAny>, total: &Bound<'_, PyAny>) -> PyResult<Number> {
    if weight.is_instance_of::<PyFloat>() || total.is_instance_of::<PyFloat>() {
        return Ok(Number::Float(
            weight.extract::<f64>()? / total.extract::<f64>()?,
        ));
    }
    let exact: BigRational = weight.extract::<BigRational>()? / total.extract::<BigRational>()?;
    let small = |number: &BigInt| u64::try_from(number).ok();
    Ok(match small(exact.numer()).zip(small(exact.denom())) {
        Some((ways, out_of)) => Number::Ways(ways, out_of),
        None => Number::Fraction(exact),
    })
}

/// The place of one of the `options`, which are equally likely or have `weights` out of a `total`.
#[pyfunction]
#[pyo3(signature = (options, weights=None, total=None))]
pub fn choose<'py>(
    options: &Bound<'py, PyAny>,
    weights: Option<&Bound<'py, PyAny>>,
    total: Option<&Bound<'py, PyAny>>,
) -> PyResult<u64> {
    let (py, count) = (options.py(), options.len().unwrap_or(usize::MAX) as u64);
    // Looking into any other sequence might run a user's code.
    let is_listed = options.is_exact_instance_of::<PyList>()
        || options.is_exact_instance_of::<PyTuple>()
        || options.is_exact_instance_of::<PyString>();
    let results = || {
        if weights.is_none() && !is_listed {
            return Ok(Results::Even);
        }
        let (mut results, mut places) = (Vec::<(u64, Number)>::new(), FxHashMap::default());
        for place in 0..count {
            let chance = match weights.zip(total) {
                Some((weights, total)) => match weights.get_item(place)? {
                    weight if weight.is_truthy()? => share(&weight, total)?,
                    _ => continue,
                },
                None => Number::Ways(1, count),
            };
            let likeness = match is_listed {
                true => Likeness::of(&options.get_item(place)?, 8),
                false => Likeness::Int(place as i64),
            };
            let first = *places.entry(likeness).or_insert(results.len());
            match results.get_mut(first) {
                Some((_, so_far)) => *so_far = so_far.plus(&chance),
                None => results.push((place, chance)),
            }
        }
        Ok(Results::Listed(results))
    };
    let can_show = is_listed || options.is_exact_instance_of::<PyRange>();
    let shown = |place| can_show.then(|| options.get_item(place).ok())?;
    draw(py, count, results, |place| shown(place).map(Bound::unbind))
}

/// Follows functions through their branches, within a budget of `steps`.
///
/// A branch of at least `long` draws is cut short if its chance is under `negligible`, and then has
/// the outcome `left_out`. `on_draw()` is called at each draw that is new to the script.
/// `undo_changes()` undoes a call's changes, and says whether they were all to what is never read.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct Follower {
    steps: AtomicU64,
    long: usize,
    negligible: f64,
    left_out: Py<PyAny>,
    on_draw: Py<PyAny>,
    undo_changes: Py<PyAny>,
}

/// Makes one call as the innermost run. Gives its answer, or else the outcome that cut it short.
#[inline]
fn call_as<T>(
    py: Python<'_>,
    run: Run,
    call: impl FnOnce() -> PyResult<T>,
) -> PyResult<(Run, Result<T, Py<PyAny>>)> {
    RUNS.with_borrow_mut(|runs| runs.push(run));
    let answer = call();
    let run = RUNS.with_borrow_mut(Vec::pop);
    let mut run = run.ok_or_else(not_repeatable)?;
    let is_interrupt = |error: &PyErr| {
        !error.is_instance_of::<PyException>(py) && !error.is_instance_of::<Halted>(py)
    };
    match (answer, run.outcome.take()) {
        (Err(error), _) if is_interrupt(&error) => Err(error),
        _ if is_halted() => Err(Halted::new_err(())),
        (_, Some(outcome)) => Ok((run, Err(outcome))),
        (answer, None) => Ok((run, Ok(answer?))),
    }
}

impl Run {
    fn new(follower: Option<Py<Follower>>) -> Self {
        Self {
            follower,
            script: Script::default(),
            drawn: Vec::new(),
            outcome: None,
        }
    }
}

impl Follower {
    /// The answer of a call, or None if it draws or changes the `heap`.
    #[inline]
    pub fn without_effects<T>(
        &self,
        py: Python<'_>,
        heap: &Heap,
        call: impl FnOnce() -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        self.spend(CALL_STEPS + 2 * heap.size as u64)?;
        let answer = call_as(py, Run::new(None), call)?.1.ok();
        if answer.is_some() && heap.has_changed(py)? {
            self.spend(UNDO_STEPS)?;
            let is_undone = self.undo_changes.call0(py)?.is_truthy(py)?;
            return Ok(answer.filter(|_| is_undone));
        }
        Ok(answer)
    }

    /// Sets what is left of the budget.
    pub fn set_steps(&self, steps: u64) {
        self.steps.store(steps, Relaxed);
    }
}

#[pymethods]
impl Follower {
    #[new]
    fn new(
        steps: u64,
        long: usize,
        negligible: f64,
        left_out: Py<PyAny>,
        on_draw: Py<PyAny>,
        undo_changes: Py<PyAny>,
    ) -> Self {
        Self {
            steps: steps.into(),
            long,
            negligible,
            left_out,
            on_draw,
            undo_changes,
        }
    }

    /// What is left of the budget.
    #[getter]
    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    /// Counts steps done, and halts if the budget is used up.
    #[inline]
    pub fn spend(&self, steps: u64) -> PyResult<()> {
        let left = self.steps().checked_sub(steps);
        self.set_steps(left.unwrap_or(0));
        match left {
            Some(_) => Ok(()),
            None => Err(halt_for(Error::OutOfSteps.into())),
        }
    }

    /// Each different answer of `call()` with its chance, which is a float unless it can be
    /// `exact`. A branch costs so many `steps`, and more for each draw.
    fn follow<'py>(
        slf: &Bound<'py, Self>,
        call: &Bound<'py, PyAny>,
        steps: u64,
        exact: bool,
    ) -> PyResult<Vec<(Bound<'py, PyAny>, Number)>> {
        let (py, mut breather) = (slf.py(), Breather::new());
        let (follower, mut spent) = (slf.get(), 0);
        let mut run = Run::new(Some(slf.clone().unbind()));
        let mut answers = Vec::<(Bound<'py, PyAny>, Number)>::new();
        let mut places = FxHashMap::<isize, Vec<usize>>::default();
        loop {
            breather.breathe(py)?;
            let answer;
            (run, answer) = call_as(py, run, || call.call0())?;
            if run.script.expected().is_some() {
                return Err(halt_for(not_repeatable()));
            }
            let answer = answer.unwrap_or_else(|outcome| outcome.into_bound(py));
            let alike = places.entry(answer.hash()?).or_default();
            match alike
                .iter()
                .find(|&&at| answers[at].0.eq(&answer).unwrap_or(false))
            {
                Some(&at) => answers[at].1 = answers[at].1.plus(run.script.chance()),
                None => {
                    alike.push(answers.len());
                    answers.push((answer, run.script.chance().clone()));
                }
            }
            let mut cost = steps + DRAW_STEPS * run.script.made() as u64;
            if let Number::Fraction(_) = run.script.chance() {
                cost += FRACTION_STEPS * run.script.made() as u64;
            }
            spent += cost;
            let affordable = HOPELESS * (spent + follower.steps()) as f64;
            if spent > FORESIGHT_STEPS && spent as f64 > affordable * run.script.share_done() {
                follower.set_steps(0);
            }
            follower.spend(cost)?;
            if !run.script.advance() {
                break;
            }
        }
        if !exact {
            for (_, chance) in &mut answers {
                *chance = Number::Float(chance.float());
            }
        }
        Ok(answers)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.on_draw)?;
        visit.call(&self.undo_changes)
    }
}
