//! `GameSpinner`, and the functions behind its odds and samples.

use num_bigint::BigUint;
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::arguments::{shown, whole};
use super::job::Job;
use super::pickling;
use super::streams::{SharedStream, draw, read_seed};
use crate::error::require;
use crate::machine::MAX_TOKENS;
use crate::spinner::{self, MAX_COUNTED_SECTORS, Spinner, Spins};
use crate::text::grouped;

/// The longest array of spins: 800 MB.
const MAX_SPINS: u64 = 100_000_000;

/// Spins between two looks for Ctrl-C.
const STRETCH: usize = 1 << 16;

const ARGUMENTS: &[&str] = &["sectors", "seed"];

/// The last spin, the length of its run, and the position in a seeded stream.
type State = (Option<u64>, u64, Option<u128>);

/// A wheel of equal sectors, numbered from 1, that keeps track of its run of equal results.
///
/// With a `seed` it gives the same spins every time.
///
/// >>> spinner = GameSpinner(1)
/// >>> spinner.spin(), spinner.spin(), spinner.current_run()
/// (1, 1, 2)
#[pyclass(module = "oddsmith")]
pub struct GameSpinner {
    spinner: Spinner,
    /// The seed that it was made with, or None.
    #[pyo3(get)]
    seed: Option<BigUint>,
    stream: Option<SharedStream>,
}

#[pymethods]
impl GameSpinner {
    #[new]
    #[pyo3(signature = (sectors, *, seed=None))]
    fn new(sectors: &Bound<'_, PyAny>, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let spinner = Spinner::new(whole(sectors, "sectors", 1)?);
        let seed = read_seed(seed)?;
        let stream = seed.as_ref().map(SharedStream::seeded);
        Ok(Self {
            spinner,
            seed,
            stream,
        })
    }

    /// How many sectors the wheel has.
    #[getter]
    fn sectors(&self) -> u64 {
        self.spinner.sectors()
    }

    /// The latest result, or None before any spin.
    #[getter]
    fn last_spin(&self) -> Option<u64> {
        self.spinner.last_spin()
    }

    /// Spin once. The result is from 1 to `sectors`, each as likely as the others.
    fn spin(&mut self) -> PyResult<u64> {
        Ok(draw(self.stream.as_ref(), |it| self.spinner.spin(it))?)
    }

    /// How many spins in a row gave the latest result; 0 before any spin.
    fn current_run(&self) -> u64 {
        self.spinner.current_run()
    }

    /// Spin `n` times and give the results as a numpy array: the same as `n` calls of `spin()`.
    fn spins<'py>(
        this: &Bound<'py, Self>,
        n: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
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
        Ok(results.into_pyarray(py))
    }

    fn _repr_html_(this: &Bound<'_, Self>) -> PyResult<String> {
        super::display::html(this)
    }

    fn __repr__(&self) -> String {
        let seed = self.seed.as_ref().map(|seed| format!(", seed={seed}"));
        format!(
            "GameSpinner({}{})",
            self.sectors(),
            seed.unwrap_or_default()
        )
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>, State)> {
        let (rebuild, arguments) = pickling::reduce(this, ARGUMENTS)?;
        let this = this.try_borrow()?;
        let position = this.stream.as_ref().map(SharedStream::position);
        let state = (this.last_spin(), this.current_run(), position);
        Ok((rebuild, arguments, state))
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

/// Each length of the longest run with its chance, and the mean length.
#[pyfunction]
fn longest_runs(
    sectors: &Bound<'_, PyAny>,
    spins: &Bound<'_, PyAny>,
) -> PyResult<(Vec<(u64, f64)>, f64)> {
    let (sectors, spins) = (whole(sectors, "sectors", 1)?, whole(spins, "spins", 1)?);
    Ok(spinner::longest_runs(sectors, spins))
}

/// The job that counts a spinner's sectors, and its runs by length.
#[pyfunction]
fn spinner_job(sectors: &Bound<'_, PyAny>) -> PyResult<Job> {
    Ok(Job::new(Spins::new(whole(sectors, "sectors", 1)?)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<GameSpinner>()?;
    module.add("MAX_COUNTED_SECTORS", MAX_COUNTED_SECTORS)?;
    module.add_function(wrap_pyfunction!(longest_runs, module)?)?;
    module.add_function(wrap_pyfunction!(spinner_job, module)?)
}
