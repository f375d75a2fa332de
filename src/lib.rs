//! The core of oddsmith: games of chance to play, simulate and solve exactly.
//!
//! Each game has a folder of plain Rust. Only `bindings` knows about Python.

mod bindings;
mod budget;
mod casino;
mod error;
mod machine;
mod maze;
mod numbering;
mod parallel;
mod random;
mod slots;
mod spinner;
mod states;
mod tally;
mod text;
mod video;
