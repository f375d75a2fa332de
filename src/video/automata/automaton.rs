//! The smallest automaton that pays a chosen value of a reader's outcomes.
//!
//! It is a weighted acyclic automaton, minimised by pushing its weights toward the start and then
//! merging equal states.

use crate::budget::Budget;
use crate::error::Result;
use crate::numbering::Numbering;
use crate::video::rules::Reader;

/// The state, on every reel, from which nothing more is paid.
pub const DEAD: u32 = 0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub pay: u64,
    pub next: u32,
}

/// An automaton's edges on one reel.
pub struct Layer {
    edges: Vec<Edge>,
    /// How many stops give each input.
    pub weights: Vec<u64>,
}

impl Layer {
    /// The edges from `state`, by input.
    #[inline]
    pub fn from(&self, state: u32) -> &[Edge] {
        &self.edges[state as usize * self.weights.len()..][..self.weights.len()]
    }

    pub fn states(&self) -> u32 {
        (self.edges.len() / self.weights.len()) as u32
    }
}

/// What it pays is the sum along its path. Every path ends in [`DEAD`].
pub struct Automaton {
    pub start: u32,
    pub layers: Vec<Layer>,
}

impl Automaton {
    /// The smallest automaton that pays `value` of the outcome, or None if that is always 0.
    ///
    /// From the last reel back, each state hands the least that it is sure to pay to the edges that
    /// lead to it. States that differ only in what is already won then look alike, and merge.
    pub fn paying<Outcome>(
        reader: &Reader<Outcome>,
        value: impl Fn(&Outcome) -> u64,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let ends = reader.outcomes.iter().map(|(outcome, _)| Edge {
            pay: value(outcome),
            next: DEAD,
        });
        let mut arrivals: Vec<_> = ends.collect();
        let mut layers = Vec::new();
        for (reel, (view, next)) in reader.tracks[0].iter().zip(&reader.next).enumerate().rev() {
            let weights: Vec<_> = view.weights().collect();
            let mut states = Numbering::new();
            states.number(vec![Edge::default(); weights.len()]);
            let merge = |next: &[u32]| {
                budget.spend(8 * next.len() as u64 + 40)?;
                let mut edges: Vec<_> = next.iter().map(|&it| arrivals[it as usize]).collect();
                let least = edges.iter().map(|edge| edge.pay).min();
                let pay = least.filter(|_| reel > 0).unwrap_or(0);
                edges.iter_mut().for_each(|edge| edge.pay -= pay);
                let next = states.number(edges);
                Ok(Edge { pay, next })
            };
            let merged = next.chunks(weights.len()).map(merge);
            arrivals = merged.collect::<Result<_>>()?;
            let edges = states.into_values().concat();
            layers.push(Layer { edges, weights });
        }
        layers.reverse();
        let start = arrivals[0].next;
        Ok((start != DEAD).then_some(Self { start, layers }))
    }
}
