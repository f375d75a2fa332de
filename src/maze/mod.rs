//! The maze: rooms with an elf, a monster or a wizard, and the girl who walks through them.
//!
//! A maze may be a million rooms deep and share its rooms among 2^1000 ways through, so nothing
//! here recurses without a bound or visits a room twice.

mod best;
mod drawing;
mod frontier;
mod generate;
mod girl;
mod odds;
mod plan;
mod room;
mod simulation;
#[cfg(test)]
mod tests;

pub use best::{best_path, max_money};
pub use drawing::Picture;
pub use generate::random_maze;
pub use girl::{Door, Girl};
pub use odds::{fortunes, mean_and_ruin};
pub use plan::{FloorPlan, ListedRoom};
pub use room::{Host, Room};
pub use simulation::Walks;
