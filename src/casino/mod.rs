//! A player's visit to a casino: its rules, its simulation and its exact odds.

pub mod exact;
pub mod followed;
pub mod must_end;
pub mod policy;
pub mod simulation;
pub mod tunstall;
pub mod visit;

/// The most machines in one casino.
pub const MAX_MACHINES: usize = 1000;
