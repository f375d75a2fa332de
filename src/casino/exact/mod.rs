//! The exact odds of a visit to pure machines.
//!
//! `chain` is the model, and `odds` picks the solver: `elimination` with a goal, `no_goal` without,
//! and `transient` with a limit on attempts. They do the work of [`crate::states`] for a banded
//! matrix, where no graph need be stored.

pub mod best_strategy;
pub mod chain;
mod elimination;
mod final_reserves;
mod ladder;
mod median;
mod no_goal;
mod odds;
mod transient;
mod wide;
mod work_estimates;
