//! Video slots for Python: the core's game behind a `VideoSlot`, its rounds and its figures.

mod design;
pub mod figures;
pub mod game;
pub mod line_table;
pub mod round;
