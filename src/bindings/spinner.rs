//! `GameSpinner`, and the functions behind its odds and samples.

use std::num::NonZeroU64;

use num_bigint::BigUint;
use numpy::IntoPyArray;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use super::arguments::{MAX_ITEMS, is_mapping, items, shown, whole};
use super::code::draws::{draw_below, draw_stop, halt_for, is_followed};
use super::interrupt::{interruptible, within};
use super::job::Job;
use super::pickling;
use super::slots::setup::read_lone_reel;
use super::streams::{SharedStream, draw, read_seed};
use crate::error::require;
use crate::machine::MAX_TOKENS;
use crate::spinner::{Spinner, Spins, Watched, Wheel, odds};
use crate::text::grouped;

/// The longest array of spins: 800 MB.
const MAX_SPINS: u64 = 100_000_000;

/// Spins between two looks for Ctrl-C.
const STRETCH: usize = 1 << 16;

const ARGUMENTS: &[&str] = &["sectors", "seed"];

/// The last spin's sector, the length of its run, and the position in a seeded stream.
type State = (Option<u64>, u64, Option<u128>);

/// A wheel of equal sectors, numbered from 1, that keeps track of its run of equal results.
///
/// With a `seed` it gives the same spins every time. `sectors` may also be a list of labels, of which
/// equal ones are one result, or a mapping from label to weight: `{"red": 18, "black": 18, "green": 2}`.
///
/// >>> spinner = GameSpinner(1)
/// >>> spinner.spin(), spinner.spin(), spinner.current_run()
/// (1, 1, 2)
#[pyclass(module = "oddsmith")]
pub struct GameSpinner {
    spinner: Spinner,
    /// Each sector's label, unless they are plain numbers.
    labels: Vec<Py<PyAny>>,
    /// A copy of the list or the mapping that it was made from.
    given: Option<Py<PyAny>>,
    /// The seed that it was made with, or None.
    #[pyo3(get)]
    seed: Option<BigUint>,
    stream: Option<SharedStream>,
}

/// A list or dict of the user's labels, or None if `sectors` is to be read as a number.
fn read_labels<'py>(sectors: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    let py = sectors.py();
    let is_text = sectors.is_instance_of::<PyString>() || sectors.is_instance_of::<PyBytes>();
    let labels = if is_mapping(sectors)? {
        py.get_type::<PyDict>().call1((sectors,))?
    } else if !is_text && sectors.try_iter().is_ok() {
        let wanted = "a number, a list of labels, or a mapping from label to weight";
        items(sectors, "sectors", wanted)?.into_bound_py_any(py)?
    } else {
        return Ok(None);
    };
    require!(
        labels.len()? > 0,
        "sectors is empty; a spinner needs at least one"
    );
    Ok(Some(labels))
}

impl GameSpinner {
    /// What a sector, counted from 1, shows.
    #[inline]
    fn label(&self, py: Python<'_>, sector: u64) -> PyResult<Py<PyAny>> {
        match self.labels.get(sector as usize - 1) {
            Some(label) => Ok(label.clone_ref(py)),
            None => sector.into_py_any(py),
        }
    }

    /// A numpy array of 0 and then the labels: of integers if they all are, else of objects.
    fn label_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let is_small = |label: &Py<PyAny>| {
            label.bind(py).is_exact_instance_of::<PyInt>() && label.extract::<i64>(py).is_ok()
        };
        let kind = if self.labels.iter().all(is_small) {
            "int64"
        } else {
            "object"
        };
        let labels = PyList::new(py, &self.labels)?;
        labels.insert(0, 0)?;
        py.import("numpy")?.call_method1("fromiter", (labels, kind))
    }
}

#[pymethods]
impl GameSpinner {
    #[new]
    #[pyo3(signature = (sectors, *, seed=None))]
    fn new(sectors: &Bound<'_, PyAny>, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let given = read_labels(sectors)?;
        let (spinner, labels) = match &given {
            Some(given) => {
                let (reel, labels) = read_lone_reel("the spinner", given)?;
                (Spinner::labelled(reel), labels)
            }
            None => (Spinner::new(whole(sectors, "sectors", 1)?), Vec::new()),
        };
        require!(
            labels.iter().all(|label| !label.is_none(sectors.py())),
            "a label cannot be None, which stands for no spin yet; use text such as \"blank\""
        );
        let seed = read_seed(seed)?;
        if seed.is_some() && is_followed() {
            let reason = "a spinner that is made inside a game cannot have a seed; leave it out";
            return Err(halt_for(PyValueError::new_err(reason)));
        }
        let stream = seed.as_ref().map(SharedStream::seeded);
        Ok(Self {
            spinner,
            labels,
            given: given.map(Bound::unbind),
            seed,
            stream,
        })
    }

    /// How many sectors the wheel has, or a copy of their list of labels or mapping of weights.
    #[getter]
    fn sectors(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        match &self.given {
            Some(given) => given.call_method0(py, "copy"),
            None => self.spinner.sectors().into_py_any(py),
        }
    }

    /// Each sector's label and whole weight, in the wheel's order. None for plain numbers.
    #[getter]
    fn _wedges(&self) -> Option<Vec<(&Py<PyAny>, u64)>> {
        Some(
            self.labels
                .iter()
                .zip(self.spinner.labels()?.weights())
                .collect(),
        )
    }

    /// Each result that can come up, once, with its whole weight. None for plain numbers.
    #[getter]
    fn _results(&self) -> Option<Vec<(&Py<PyAny>, u64)>> {
        let faces = self.spinner.labels()?.faces().into_iter();
        Some(
            faces
                .map(|(place, weight)| (&self.labels[place], weight))
                .collect(),
        )
    }

    /// The sector under the pointer, counted from 1, or None before any spin.
    #[getter]
    fn _stop(&self) -> Option<u64> {
        self.spinner.last_spin()
    }

    /// The latest result, or None before any spin.
    #[getter]
    fn last_spin(&self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        self._stop()
            .map(|sector| self.label(py, sector))
            .transpose()
    }

    /// Spin once. The result is from 1 to `sectors`, each as likely as the others; or it is a label.
    fn spin(&mut self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let sector = match (is_followed(), self.spinner.labels()) {
            (false, _) => draw(self.stream.as_ref(), |it| self.spinner.spin(it))?,
            (true, None) => self
                .spinner
                .land_on(1 + draw_below(py, self.spinner.sectors(), 1)?),
            (true, Some(reel)) => {
                let shown = |stop: usize| Some(self.labels[stop].clone_ref(py));
                let stop = draw_stop(py, &reel.faces_by(|stop| stop), reel.total(), shown)?;
                self.spinner.land_on(1 + stop as u64)
            }
        };
        self.label(py, sector)
    }

    /// How many spins in a row gave the latest result; 0 before any spin.
    fn current_run(&self) -> u64 {
        self.spinner.current_run()
    }

    /// Spin `n` times and give the results as a numpy array: the same as `n` calls of `spin()`.
    fn spins<'py>(this: &Bound<'py, Self>, n: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = this.py();
        let n = whole(n, "n", 0)?;
        require!(
            n <= MAX_SPINS,
            "n must be at most {}, not {}; simulate() counts any number of spins",
            grouped(MAX_SPINS),
            grouped(n)
        );
        py.import("numpy")?;
        let (n, mut results) = (n as usize, Vec::new());
        (results.try_reserve_exact(n)).map_err(|_| PyMemoryError::new_err(()))?;
        while results.len() < n {
            py.check_signals()?;
            let Self {
                spinner, stream, ..
            } = &mut *this.try_borrow_mut()?;
            let stretch = 0..STRETCH.min(n - results.len());
            draw(stream.as_ref(), |stream| {
                results.extend(stretch.map(|_| spinner.spin(stream) as i64));
            })?;
        }
        let (results, this) = (results.into_pyarray(py).into_any(), this.try_borrow()?);
        match this.given {
            Some(_) => this.label_array(py)?.get_item(results),
            None => Ok(results),
        }
    }

    fn _repr_html_(this: &Bound<'_, Self>) -> PyResult<String> {
        super::upcalls::html(this)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let seed = self.seed.as_ref().map(|seed| format!(", seed={seed}"));
        let sectors = self.sectors(py)?.into_bound(py).repr()?;
        Ok(format!(
            "GameSpinner({sectors}{})",
            seed.unwrap_or_default()
        ))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.labels
            .iter()
            .chain(&self.given)
            .try_for_each(|held| visit.call(held))
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>, State)> {
        let (rebuild, arguments) = pickling::reduce(this, ARGUMENTS)?;
        Ok((rebuild, arguments, this.try_borrow()?.__getstate__()))
    }

    /// All that a spin changes: the last stop, the run's length and its own stream's position.
    fn __getstate__(&self) -> State {
        let position = self.stream.as_ref().map(SharedStream::position);
        (self._stop(), self.current_run(), position)
    }

    fn __setstate__(this: &Bound<'_, Self>, state: &Bound<'_, PyAny>) -> PyResult<()> {
        let damaged = || PyValueError::new_err(format!("{} is no spinner's state", shown(state)));
        let (last_spin, run, position): State = state.extract().map_err(|_| damaged())?;
        let mut this = this.try_borrow_mut()?;
        if run > MAX_TOKENS || position.is_some() != this.stream.is_some() {
            return Err(damaged());
        }
        this.spinner.resume(last_spin, run)?;
        if let (Some(stream), Some(position)) = (&this.stream, position) {
            stream.seek(position);
        }
        Ok(())
    }
}

/// The number of equally likely results, or else each result's weight.
#[derive(FromPyObject)]
pub enum Weights {
    Even(NonZeroU64),
    Listed(Vec<u64>),
}

impl Weights {
    fn wheel(self) -> PyResult<Wheel> {
        match self {
            Self::Even(results) => Ok(Wheel::Even(results.get())),
            Self::Listed(weights) => {
                require!(
                    weights.len() <= MAX_ITEMS,
                    "the spinner's weights are damaged"
                );
                Ok(Wheel::of_weights(weights)?)
            }
        }
    }
}

/// The runs of a spinner's result, by its place, or of any. Each method raises `TooCostlyError`
/// past its budget of steps.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct RunOdds(Watched);

#[pymethods]
impl RunOdds {
    #[new]
    fn new(weights: Weights, of: Option<u64>) -> PyResult<Self> {
        Ok(Self(Watched::new(&weights.wheel()?, of)))
    }

    /// Each length of the longest run with its chance, and the mean length.
    fn longest(
        &self,
        py: Python<'_>,
        spins: NonZeroU64,
        steps: u64,
    ) -> PyResult<(Vec<(u64, f64)>, f64)> {
        within(py, steps, |budget| {
            odds::longest_runs(&self.0, spins.get(), budget)
        })
    }

    /// The mean number of spins until the first run of this length.
    fn mean_wait(&self, py: Python<'_>, run: u64, steps: u64) -> PyResult<f64> {
        within(py, steps, |budget| odds::mean_wait(&self.0, run, budget))
    }

    /// The median number of spins until the first run of this length.
    fn median_wait(&self, py: Python<'_>, run: NonZeroU64, steps: u64) -> PyResult<u64> {
        within(py, steps, |budget| {
            odds::median_wait(&self.0, run.get(), budget)
        })
    }

    /// The chance of each number of spins until then, from 1 until less than 1e-9 is left.
    fn wait_lengths(&self, py: Python<'_>, run: NonZeroU64, steps: u64) -> PyResult<Vec<f64>> {
        within(py, steps, |budget| {
            odds::wait_lengths(&self.0, run.get(), budget)
        })
    }
}

/// The job that counts a spinner's results, numbered from 1, and its runs by length.
#[pyfunction]
pub fn spinner_job(py: Python<'_>, weights: Weights) -> PyResult<Job> {
    let wheel = weights.wheel()?;
    interruptible(py, |_| Ok(Spins::new(&wheel))).map(Job::new)
}
