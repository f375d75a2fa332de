//! Lets the core's searches ask Python about a game, all within one budget.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use super::draws::Follower;
use crate::bindings::interrupt::holding_lock;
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
        holding_lock(py, follower.steps(), |budget| {
            let found = search(&Asker { budget, follower });
            follower.set_steps(budget.left().min(follower.steps()));
            found
        })
    }

    /// Calls a function that spends the follower's steps.
    pub fn ask<'py, T: FromPyObjectOwned<'py>>(
        &self,
        function: &Bound<'py, PyAny>,
        arguments: impl PyCallArgs<'py>,
    ) -> PyResult<T> {
        let before = self.budget.left();
        self.follower.set_steps(before);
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
