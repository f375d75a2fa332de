//! The graph of a visit's states, and its bytes, which stored results hold. So the format is permanent.
//!
//! It is 64-bit words, lowest byte first: `max_attempts`, or all ones; then for each node its
//! reserve, its ending (0 for none, then goal, ruin and stopped), its number of moves, and each
//! move's node and chance. Visits start at node 0.

use crate::casino::visit::Ending;
use crate::error::{Error, Result};
use crate::machine::MAX_TOKENS;
use crate::states::graph::{Graph, Node};

/// The states that visits reach. A move is an attempt, but for one to an ending by leaving.
#[derive(Debug, Clone)]
pub struct VisitGraph {
    pub graph: Graph,
    pub statuses: Vec<Status>,
    /// Where the visits start. The first is node 0.
    pub starts: Vec<Node>,
    pub max_attempts: Option<u64>,
}

/// A node's reserve, and how the visit has ended there, if it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Status {
    pub reserve: u64,
    pub ending: Option<Ending>,
}

const ENDINGS: [Option<Ending>; 4] = [
    None,
    Some(Ending::Goal),
    Some(Ending::Ruin),
    Some(Ending::Stopped),
];

impl VisitGraph {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![self.max_attempts.unwrap_or(u64::MAX)];
        for (node, status) in self.statuses.iter().enumerate() {
            let ending = ENDINGS
                .iter()
                .position(|&it| it == status.ending)
                .unwrap_or(0);
            let moves = self.graph.from(node);
            words.extend([status.reserve, ending as u64, moves.len() as u64]);
            words.extend(
                moves
                    .iter()
                    .flat_map(|&(to, chance)| [to.into(), chance.to_bits()]),
            );
        }
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    }

    pub fn from_bytes(data: &[u8]) -> Result<Self> {
        let words = data.as_chunks().0.iter().copied().map(u64::from_le_bytes);
        Self::read(words).ok_or_else(|| Error::Invalid("the visit's states are damaged".into()))
    }

    fn read(mut words: impl Iterator<Item = u64>) -> Option<Self> {
        let max_attempts = Some(words.next()?).filter(|&most| most < u64::MAX);
        let (mut graph, mut statuses) = (Graph::default(), Vec::new());
        while let Some(reserve) = words.next() {
            let ending = *ENDINGS.get(usize::try_from(words.next()?).ok()?)?;
            let first = u32::try_from(graph.moves.len()).ok()?;
            for _ in 0..words.next()? {
                let to = words.next()?.try_into().ok()?;
                graph.moves.push((to, f64::from_bits(words.next()?)));
            }
            graph.spans.push(first..graph.moves.len().try_into().ok()?);
            statuses.push(Status { reserve, ending });
        }
        let is_sound = |(node, status): (usize, &Status)| {
            let moves = graph.from(node);
            let total: f64 = moves.iter().map(|&(_, chance)| chance).sum();
            status.reserve <= MAX_TOKENS
                && (moves.is_empty() || status.ending.is_none() && (total - 1.0).abs() < 1e-6)
                && moves
                    .iter()
                    .all(|&(to, chance)| (to as usize) < statuses.len() && chance >= 0.0)
        };
        (!statuses.is_empty() && statuses.iter().enumerate().all(is_sound)).then_some(Self {
            graph,
            statuses,
            starts: vec![0],
            max_attempts,
        })
    }
}
