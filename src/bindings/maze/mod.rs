//! The maze's classes, and the functions behind its odds and samples.

pub mod picture;
pub mod players;
pub mod rooms;

use num_rational::BigRational;
use pyo3::prelude::*;

use super::interrupt::within;
use super::job::Job;
use crate::maze::{self, FloorPlan, Host, Walks};
use players::World;

/// The rest of a world's game. Once she is rewarded, that is a wizard who adds nothing.
fn rest_of_game(World(girl): &World) -> (maze::Room, u64) {
    let idle = maze::Room::new(Host::Wizard { times: 0, plus: 0 }, None);
    (
        if girl.rewarded {
            idle
        } else {
            girl.room.clone()
        },
        girl.fortune,
    )
}

/// Each final fortune with its chance, if that takes at most so many `steps`.
#[pyfunction]
pub fn maze_fortunes(
    py: Python<'_>,
    world: &World,
    steps: u64,
) -> PyResult<Vec<(u64, BigRational)>> {
    let (room, fortune) = rest_of_game(world);
    within(py, steps, |budget| maze::fortunes(&room, fortune, budget))
}

/// The mean final fortune and the chance of ruin, if they take at most so many `steps`.
#[pyfunction]
pub fn maze_mean_and_ruin(py: Python<'_>, world: &World, steps: u64) -> PyResult<[BigRational; 2]> {
    let (room, fortune) = rest_of_game(world);
    within(py, steps, |it| maze::mean_and_ruin(&room, fortune, it))
}

/// The job that counts a world's final fortunes.
#[pyfunction]
pub fn maze_job(world: &World) -> Job {
    let (room, fortune) = rest_of_game(world);
    let plan = FloorPlan::of(&room);
    Job::new(Walks { plan, fortune })
}
