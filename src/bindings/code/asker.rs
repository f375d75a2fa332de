//! Lets the core's searches ask Python about a game, all within one budget.

use std::cell::{Cell, RefCell};

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use super::draws::Follower;
use crate::bindings::interrupt::Breather;
use crate::budget::Budget;
use crate::states::{Branch, StateId};

pub struct Asker<'a> {
    pub budget: &'a Budget<'a>,
    follower: &'a Follower,
}

impl Asker<'_> {
    /// Runs `search`, which holds the interpreter's lock, on what is left of a follower's steps.
    pub fn run<T>(
        follower: &Bound<'_, Follower>,
        search: impl FnOnce(&Asker) -> PyResult<T>,
    ) -> PyResult<T> {
        let (py, follower) = (follower.py(), follower.get());
        let (breather, signal) = (RefCell::new(Breather::new()), Cell::new(None));
        let should_stop = || {
            let breath = breather.borrow_mut().breathe(py);
            breath.map_err(|error| signal.set(Some(error))).is_err()
        };
        let budget = &Budget::new(follower.steps(), &should_stop);
        let found = search(&Asker { budget, follower });
        let left = budget.limit().saturating_sub(budget.spent());
        follower.leave(left.min(follower.steps()));
        signal.take().map_or(found, Err)
    }

    /// Calls a function that spends the follower's steps.
    pub fn ask<'py, T: FromPyObjectOwned<'py>>(
        &self,
        function: &Bound<'py, PyAny>,
        arguments: impl PyCallArgs<'py>,
    ) -> PyResult<T> {
        let before = self.budget.limit().saturating_sub(self.budget.spent());
        self.follower.leave(before);
        let answer = function.call1(arguments)?.extract().map_err(Into::into)?;
        self.budget.spend(300 + before - self.follower.steps())?;
        Ok(answer)
    }
}

/// Branches as Python gives them: the answer, the next state and the chance of each.
pub type Listed<Answer> = Vec<(Answer, StateId, f64)>;

pub fn branches<Answer>(listed: Listed<Answer>) -> Vec<Branch<Answer>> {
    let branch = |(answer, next, chance)| Branch {
        answer,
        next,
        chance,
    };
    listed.into_iter().map(branch).collect()
}
