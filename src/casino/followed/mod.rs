//! A visit whose state is more than its reserve: the machines or the strategy have memory, or the
//! strategy varies its stakes or draws lots.

mod graph;
mod odds;
mod search;
mod simulation;

pub use graph::VisitGraph;
pub use odds::Summary;
pub use search::{SolvableCasino, search};
pub use simulation::GraphVisits;
