//! The exact odds of a visit.

pub mod best_strategy;
pub mod chain;
mod elimination;
mod forecast;
mod foresight;
mod ladder;
mod last_reserves;
mod no_goal;
mod wide;
