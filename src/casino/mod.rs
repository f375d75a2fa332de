//! A player's visit to a casino: its rules, its simulation and its exact odds.

pub mod chain;
mod elimination;
mod forecast;
mod ladder;
pub mod policy;
pub mod strategy;
pub mod visit;
pub mod visits;
mod wide;

/// The most machines in one casino.
pub const MAX_MACHINES: usize = 1000;
