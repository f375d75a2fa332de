//! A reel: symbols with whole weights.

use std::hash::Hash;

use num_rational::BigRational;
use rustc_hash::FxHashMap;

use super::Symbol;
use crate::error::{Result, require};
use crate::random::{CumulativeWeights, Stream};

/// Each different stop of a reel that can come up: its first position and its whole weight.
pub type Faces = Vec<(usize, u64)>;

#[derive(Debug, Clone)]
pub struct Reel {
    symbols: Vec<Symbol>,
    weights: CumulativeWeights,
}

impl Reel {
    /// A reel, which messages call `name`, with one stop for each item.
    pub fn of_stops(name: &str, symbols: Vec<Symbol>) -> Result<Self> {
        require!(!symbols.is_empty(), "{name} has no stops");
        let weights = CumulativeWeights::new(symbols.iter().map(|_| 1));
        Ok(Self { symbols, weights })
    }

    /// A reel whose weights are not negative. They are scaled to whole numbers.
    pub fn of_weights(name: &str, weights: &[(Symbol, BigRational)]) -> Result<Self> {
        require!(!weights.is_empty(), "{name} has no stops");
        Ok(Self {
            symbols: weights.iter().map(|&(symbol, _)| symbol).collect(),
            weights: CumulativeWeights::of_fractions(weights.iter().map(|it| &it.1), name)?,
        })
    }

    /// The position of a random stop.
    pub fn spin(&self, stream: &mut Stream) -> usize {
        self.weights.draw(stream)
    }

    /// The position of the stop that a number below the total weight stands for.
    pub fn position(&self, drawn: u64) -> usize {
        self.weights.index_at(drawn)
    }

    /// The symbol at each position.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The whole weight at each position.
    pub fn weights(&self) -> impl Iterator<Item = u64> {
        self.weights.weights()
    }

    /// The total of the weights.
    pub fn total(&self) -> u64 {
        self.weights.total()
    }

    /// The faces, where stops differ by their symbols.
    pub fn faces(&self) -> Faces {
        self.faces_by(|_| ())
    }

    /// Each symbol that can come up, in rising order, with its whole weight.
    pub fn symbol_weights(&self) -> Vec<(Symbol, u64)> {
        let face = |(position, weight)| (self.symbols[position], weight);
        let mut faces: Vec<_> = self.faces().into_iter().map(face).collect();
        faces.sort_unstable();
        faces
    }

    /// The faces, where stops also differ by the `mark` of their positions.
    pub fn faces_by<Mark: Eq + Hash>(&self, mark: impl Fn(usize) -> Mark) -> Faces {
        let mut faces = Faces::new();
        let mut places = FxHashMap::default();
        for (position, (&symbol, weight)) in self.symbols.iter().zip(self.weights()).enumerate() {
            if weight > 0 {
                let place = *places.entry((symbol, mark(position))).or_insert_with(|| {
                    faces.push((position, 0));
                    faces.len() - 1
                });
                faces[place].1 += weight;
            }
        }
        faces
    }
}
