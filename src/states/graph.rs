//! A Markov chain as a graph: its states by number, and the chances of the moves between them.

use std::ops::Range;

/// A state, by the order in which it was found.
pub type Node = u32;

/// A node without moves is absorbing: it is an ending, or has not been explored.
#[derive(Debug, Clone, Default)]
pub struct Graph<N = f64> {
    /// For each node, its part of `moves`.
    pub spans: Vec<Range<u32>>,
    /// Where each move leads, and its chance.
    pub moves: Vec<(Node, N)>,
}

impl<N> Graph<N> {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The places in `moves` of a node's own.
    #[inline]
    pub fn span(&self, node: usize) -> Range<usize> {
        self.spans[node].start as usize..self.spans[node].end as usize
    }

    #[inline]
    pub fn from(&self, node: usize) -> &[(Node, N)] {
        &self.moves[self.span(node)]
    }

    /// Adds a node with these moves.
    pub fn push(&mut self, moves: impl IntoIterator<Item = (Node, N)>) {
        let first = self.moves.len() as u32;
        self.moves.extend(moves);
        self.spans.push(first..self.moves.len() as u32);
    }

    /// Whether each node can be reached from any of the `starts`.
    pub fn reached_from(&self, starts: Vec<usize>) -> Vec<bool> {
        let targets = |node: usize| self.from(node).iter().map(|&(to, _)| to as usize);
        reach(self.len(), starts, targets)
    }

    /// Whether an absorbing node can be reached from each node.
    pub fn can_end(&self) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.len()];
        for node in 0..self.len() {
            for &(to, _) in self.from(node) {
                sources[to as usize].push(node as Node);
            }
        }
        let absorbing = (0..self.len()).filter(|&node| self.from(node).is_empty());
        reach(self.len(), absorbing.collect(), |node| {
            sources[node].iter().map(|&source| source as usize)
        })
    }

    /// The nodes from which no absorbing node can be reached.
    pub fn traps(&self) -> impl Iterator<Item = usize> {
        let can_end = self.can_end();
        (0..self.len()).filter(move |&node| !can_end[node])
    }
}

/// Depth-first search: marks the nodes that are `waiting`, their `neighbours`, and so on.
fn reach<Nodes: Iterator<Item = usize>>(
    size: usize,
    mut waiting: Vec<usize>,
    neighbours: impl Fn(usize) -> Nodes,
) -> Vec<bool> {
    let mut is_reached = vec![false; size];
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            waiting.extend(neighbours(node).filter(|&next| !is_reached[next]));
        }
    }
    is_reached
}
