//! Video slots: reels behind a window, and the mechanics that make wins of what it shows.
//!
//! [`rules`] is the whole game, and imports none of its siblings. The rest is derived from it:
//! [`automata`] read the reels from left to right, [`count_tables`] follow a spin by its symbols'
//! counts, [`exact`] works out the figures, and [`simulate`] plays rounds by the million.

mod automata;
mod batch;
mod count_tables;
pub mod exact;
pub mod rules;
pub mod simulate;

use std::sync::{Arc, OnceLock};

use num_rational::BigRational;

use crate::budget::Budget;
use crate::error::Result;
use crate::machine::{Amount, PureMachine};
use crate::random::Stream;

/// A game, with what is derived from it on first use.
pub struct VideoMachine {
    pub game: Arc<rules::Game>,
    pub solver: exact::Solver,
    pub simulator: Arc<simulate::Simulator>,
}

impl VideoMachine {
    pub fn new(design: rules::Design) -> Result<Self> {
        let game = Arc::new(rules::Game::new(design)?);
        Ok(Self {
            solver: exact::Solver::new(game.clone()),
            simulator: Arc::new(simulate::Simulator::new(game.clone())),
            game,
        })
    }
}

impl PureMachine for VideoMachine {
    fn cost(&self) -> u64 {
        self.game.design.cost
    }

    fn rtp(&self, budget: &Budget) -> Result<BigRational> {
        self.solver.mean(exact::Scope::Round, budget)
    }

    fn chances(&self, budget: &Budget) -> Result<Vec<(Amount, f64)>> {
        let chances = self
            .solver
            .chances(exact::Scope::Round, budget)?
            .into_iter();
        Ok(chances
            .map(|(paid, chance)| (paid as Amount, chance))
            .collect())
    }

    fn draw(&self, stream: &mut Stream, budget: &Budget) -> Result<Amount> {
        Ok(self.simulator.draw(stream, budget)? as Amount)
    }
}

/// What `cell` holds, made now if need be. No lock is held meanwhile, so a failure or a fork
/// leaves nothing behind.
#[inline]
fn get_or_try_init<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}
