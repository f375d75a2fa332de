//! The one engine for Markov chains: a state's moves are (next state, reward, chance).
//!
//! Nothing here knows what a state is.
//!
//! | Task | Module |
//! |---|---|
//! | take one call through all its draws | `branches` |
//! | explore the states, likeliest first, into a `graph` | `search` |
//! | solve the graph by elimination, in either kind of `number` | `factors` |
//! | follow it for a given number of moves | `step` |
//! | play it at random | `walk` |
//! | give the moments of the sum of rewards, and its distribution | `chain`, `totals` |

pub mod branches;
pub mod chain;
pub mod factors;
pub mod graph;
pub mod number;
pub mod search;
pub mod step;
pub mod totals;
pub mod walk;

/// One state of the memory of a user's functions, by its number. They start in state 0.
pub type StateId = u32;

/// One way in which a call to a user's function can go.
#[derive(Debug, Clone, Copy)]
pub struct Branch<Answer> {
    pub answer: Answer,
    /// The state after the call.
    pub next: StateId,
    pub chance: f64,
}

/// States may be left out while their chance, in all, is under this.
pub const NEGLIGIBLE: f64 = 1e-13;
