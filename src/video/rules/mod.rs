//! The rules of video slots: all that it takes to play one.
//!
//! A [`Design`] becomes a [`Game`], which has a paid [`Spin`] and perhaps a free one. A spin is a
//! list of [`Reel`]s, each a table of columns, and a list of [`scorer`]s. Each mechanic has a file.

mod anywhere;
mod cascade;
mod clusters;
mod design;
mod drawn;
mod game;
mod line_payout;
mod line_scorer;
mod lines;
mod paytable;
mod reader;
mod reel;
mod round;
mod runs;
mod scatter;
mod scorer;
mod sieve;
mod spin;
mod symbol_mask;
mod warnings;
mod ways;
mod wilds;
mod window;

pub use anywhere::Anywhere;
pub use cascade::Cascade;
pub use clusters::Clusters;
pub use design::{Design, FreeSpins, Pay};
pub use drawn::Drawn;
pub use game::Game;
pub use line_payout::{LinePayout, LineTable};
pub use lines::{Direction, Lines, WildMultipliers};
pub use reader::{CountRule, Counter, Reader, View};
pub use reel::{Reel, Stops};
pub use round::{Round, Step};
pub use scatter::Scatter;
pub use scorer::{Key, Part, Prize, Score, Scoring, Win};
pub use spin::{ScoredWindow, Spin};
pub use symbol_mask::SymbolMask;
pub use ways::Ways;
pub use wilds::Wild;
pub use window::{Cells, Column, MAX_SYMBOLS, SIDE, Symbol, Window};
