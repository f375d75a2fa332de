//! Automata that read the reels from left to right, made from what a spin's scorers offer.
//!
//! [`tracks`] splits a spin into parts whose values add up, each read by one [`automaton`], and
//! [`diagram`] runs many of those together. Nothing here knows one mechanic from another.

mod automaton;
pub mod diagram;
mod tracks;

pub use automaton::{Automaton, DEAD, Edge};
pub use tracks::{Automata, CountCodes, Track};
