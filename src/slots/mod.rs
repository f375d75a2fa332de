//! Slot machines whose reels each show one symbol.

mod by_symbol;
pub mod classroom;
pub mod combinations;
pub mod graph;
pub mod long_run;
pub mod reel;
pub mod rule;
pub mod sequence;
pub mod simulation;
pub mod spins;
pub mod table;

/// A symbol, numbered within its machine. Equal symbols on different reels share a number.
pub type Symbol = u32;

/// The most reels in one machine.
pub const MAX_REELS: usize = 100;

/// How many reels show `symbol`.
fn count(symbols: &[Symbol], symbol: Symbol) -> usize {
    symbols.iter().filter(|&&shown| shown == symbol).count()
}

/// The size of the largest group of equal symbols.
fn alike(symbols: &[Symbol]) -> usize {
    let sizes = symbols.iter().map(|&symbol| count(symbols, symbol));
    sizes.max().unwrap_or(0)
}
