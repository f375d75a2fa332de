//! Runs users' code down every branch, and saves its states. `oddsmith._code` drives it.

pub mod asker;
pub mod codec;
pub mod draws;
pub mod heap;
mod place;
