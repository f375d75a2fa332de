//! Runs users' code down every branch, and saves its states. `oddsmith._code` drives it.
//!
//! `draws` scripts a call's luck. `place` reads one object, `codec` writes objects as words, and
//! `heap` keeps those as states. `asker` lets a search in the core call Python.

pub mod asker;
pub mod codec;
pub mod draws;
pub mod heap;
mod place;
