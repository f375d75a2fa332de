//! Simulates visits over the whole graph of their states.

use super::graph::{Status, VisitGraph};
use crate::budget::Budget;
use crate::casino::simulation::count;
use crate::casino::visit::Ending;
use crate::error::{Result, require};
use crate::parallel::{Block, Simulation};
use crate::random::Stream;
use crate::states::walk::{Position, Walk};
use crate::tally::Tally;

/// Visits played side by side. Each attempt waits for a look at the table, and the looks of
/// different visits overlap.
const LANES: usize = 8;
/// Rounds of attempts whose random bits are drawn at a time.
const ROUNDS: usize = 128;

pub struct GraphVisits {
    walk: Walk,
    start: Position,
    statuses: Vec<Status>,
    max_attempts: u64,
}

impl GraphVisits {
    pub fn new(visits: &VisitGraph, budget: &Budget) -> Result<Self> {
        let is_known = |(node, status): (usize, &Status)| {
            status.ending.is_some() || !visits.graph.from(node).is_empty()
        };
        require!(
            visits.max_attempts.is_some() || visits.statuses.iter().enumerate().all(is_known),
            "some of the visit's states are missing"
        );
        visits.refuse_trap(budget)?;
        let (walk, start) = Walk::new(&visits.graph, budget)?;
        Ok(Self {
            walk,
            start,
            statuses: visits.statuses.clone(),
            max_attempts: visits.max_attempts.unwrap_or(u64::MAX),
        })
    }

    /// Counts a visit that has come to its end in so many `moves`.
    #[inline(never)]
    fn count(&self, tally: &mut Tally, at: Position, moves: u64) {
        let Status { reserve, ending } = self.statuses[self.walk.node(at)];
        let attempts = moves.saturating_sub((ending == Some(Ending::Stopped)).into());
        count(tally, attempts, reserve, ending.unwrap_or(Ending::Stopped));
    }

    /// Makes an attempt in each lane, with so many `BYTES` for each. Tells whether any has ended.
    #[inline(always)]
    fn advance<const BYTES: usize>(
        &self,
        lanes: &mut [Position],
        drawn: &[[u8; BYTES]; LANES],
        stream: &mut Stream,
    ) -> bool {
        let mut all_go_on = true;
        for (at, bytes) in lanes.iter_mut().zip(drawn) {
            let mut word = [0; 4];
            word[..BYTES].copy_from_slice(bytes);
            *at = self.walk.step(*at, u32::from_le_bytes(word), stream);
            all_go_on &= at.has_moves();
        }
        !all_go_on
    }

    fn play_with<const BYTES: usize>(
        &self,
        block: Block,
        tally: &mut Tally,
        budget: &Budget,
    ) -> Result<()> {
        let mut stream = block.stream();
        // Each lane's position, and the round after which its visit began.
        let (mut lanes, mut began) = ([self.start; LANES], [0; LANES]);
        let mut busy = block.plays().min(LANES as u64) as usize;
        let mut to_begin = block.plays() - busy as u64;
        // The next round in which some visit reaches `max_attempts`.
        let (mut round, mut due) = (0, self.max_attempts);
        let mut page = [[[0; BYTES]; LANES]; ROUNDS];
        while busy > 0 {
            stream.fill(page.as_flattened_mut().as_flattened_mut());
            for drawn in &page {
                round += 1;
                // The same call twice: the first has a fixed length, so the compiler unrolls it.
                let has_ended = match busy {
                    LANES => self.advance(&mut lanes, drawn, &mut stream),
                    _ => self.advance(&mut lanes[..busy], drawn, &mut stream),
                };
                if !has_ended && round != due {
                    continue;
                }
                for lane in (0..busy).rev() {
                    if lanes[lane].has_moves() && round - began[lane] != self.max_attempts {
                        continue;
                    }
                    self.count(tally, lanes[lane], round - began[lane]);
                    if to_begin > 0 {
                        to_begin -= 1;
                        (lanes[lane], began[lane]) = (self.start, round);
                    } else {
                        busy -= 1;
                        (lanes[lane], began[lane]) = (lanes[busy], began[busy]);
                    }
                }
                let earliest = began[..busy].iter().min().unwrap_or(&round);
                due = earliest.saturating_add(self.max_attempts);
            }
            budget.spend(2 * (LANES * ROUNDS) as u64)?;
        }
        Ok(())
    }
}

impl Simulation for GraphVisits {
    fn block_size(&self) -> u64 {
        4096
    }

    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()> {
        if !self.start.has_moves() || self.max_attempts == 0 {
            (0..block.plays()).for_each(|_| self.count(tally, self.start, 0));
            return Ok(());
        }
        match self.walk.bytes {
            1 => self.play_with::<1>(block, tally, budget),
            2 => self.play_with::<2>(block, tally, budget),
            _ => self.play_with::<3>(block, tally, budget),
        }
    }
}
