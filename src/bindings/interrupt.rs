//! Lets Ctrl-C and other Python threads through during long work.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use pyo3::prelude::*;

use super::exit::CallGuard;
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel::{PAUSE, now_and_then};

/// Runs core work without the interpreter's lock, for at most so many `steps`.
pub fn within<T: Send>(
    py: Python<'_>,
    steps: u64,
    work: impl FnOnce(&Budget) -> Result<T> + Send,
) -> PyResult<T> {
    let guard = CallGuard::new();
    py.detach(|| {
        let signal = Cell::new(None);
        let should_stop = || {
            let checked = guard
                .check_not_exiting()
                .and_then(|()| Python::attach(|py| py.check_signals()));
            checked.map_err(|error| signal.set(Some(error))).is_err()
        };
        let result = work(&Budget::new(steps, &now_and_then(&should_stop)));
        signal.take().map_or_else(|| Ok(result?), Err)
    })
}

/// Runs core work without the interpreter's lock, for as long as it takes.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Budget) -> Result<T> + Send,
) -> PyResult<T> {
    within(py, u64::MAX, work)
}

/// Runs core work that calls Python, and so holds the interpreter's lock, for at most so many `steps`.
pub fn holding_lock<T>(
    py: Python<'_>,
    steps: u64,
    work: impl FnOnce(&Budget) -> PyResult<T>,
) -> PyResult<T> {
    let (breather, signal) = (RefCell::new(Breather::new()), Cell::new(None));
    let should_stop = || {
        let checked = breather.borrow_mut().breathe(py);
        checked.map_err(|error| signal.set(Some(error))).is_err()
    };
    let result = work(&Budget::new(steps, &should_stop));
    signal.take().map_or(result, Err)
}

/// For a long loop that holds the interpreter's lock.
pub struct Breather {
    turns: u32,
    last_breath: Instant,
    guard: CallGuard,
}

impl Breather {
    pub fn new() -> Self {
        Self {
            turns: 0,
            last_breath: Instant::now(),
            guard: CallGuard::new(),
        }
    }

    /// Call at every turn. Now and then it lets others run and checks for Ctrl-C, and says so.
    #[inline]
    pub fn breathe(&mut self, py: Python<'_>) -> PyResult<bool> {
        self.guard.check_not_exiting()?;
        self.turns = self.turns.wrapping_add(1);
        if !self.turns.is_multiple_of(16) || self.last_breath.elapsed() < PAUSE {
            return Ok(false);
        }
        py.detach(|| ());
        self.last_breath = Instant::now();
        py.check_signals().map(|()| true)
    }
}
