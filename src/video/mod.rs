//! Video slots: reels behind a window, paylines or ways, a wild, a scatter and free spins.
//!
//! The rules are in [`design`], [`paytable`], [`lines`], [`ways`], [`spin`] and [`game`]. The rest
//! is derived from them. [`tracks`] turns each line into an [`automaton`] that reads the reels from
//! left to right, and [`diagram`] runs many of those together. On that stand the exact figures
//! ([`odds`], [`pairs`], [`feature`]) and the simulation ([`groups`], [`chain`], [`tables`],
//! [`simulation`]).

mod automaton;
mod chain;
mod design;
mod diagram;
mod draws;
mod feature;
mod game;
mod groups;
mod lines;
mod odds;
mod pairs;
mod paytable;
mod simulation;
mod spin;
mod tables;
mod tracks;
mod ways;

pub use design::{Design, Entry, FreeSpins, MAX_SYMBOLS, Scatter, Scoring, Symbol, Wild};
pub use game::{Game, MAX_FREE_SPINS};
pub use lines::Lines;
pub use simulation::Rounds;
pub use spin::{Prize, Stops};
