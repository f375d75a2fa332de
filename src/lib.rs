//! The core of oddsmith: games of chance to play, simulate and solve exactly.

#[pyo3::pymodule]
mod _core {}
