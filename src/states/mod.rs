//! Games with memory, as Markov chains over the states that they can reach.
//!
//! Nothing here knows what a state is. `branches` takes one call through all its draws, `search`
//! finds the likeliest states first and makes a `graph` of them, `factors` solves that, and `walk`
//! plays it. `chain` puts these together for a chain with rewards, whose sums are in `totals`.

pub mod branches;
pub mod chain;
pub mod factors;
pub mod graph;
pub mod number;
pub mod search;
pub mod totals;
pub mod walk;

/// One state of the memory of a user's functions, by its number. They start in state 0.
pub type Memory = u32;

/// One way in which a call to a user's function can go.
#[derive(Debug, Clone, Copy)]
pub struct Branch<Answer> {
    pub answer: Answer,
    /// What is remembered afterwards.
    pub memory: Memory,
    pub chance: f64,
}

/// States may be left out while their chance, in all, is under this.
pub const NEGLIGIBLE: f64 = 1e-13;
