//! Walks through a maze many times, with a coin flip at each pair of doors.

use super::FloorPlan;
use crate::budget::Budget;
use crate::error::Result;
use crate::parallel::{Block, Simulation};
use crate::tally::Tally;

/// Walks from the start of a plan.
pub struct Walks {
    pub plan: FloorPlan,
    pub fortune: u64,
}

impl Simulation for Walks {
    /// Fewer walks in a larger maze, so that threads share even a few long ones.
    fn block_size(&self) -> u64 {
        ((1 << 24) / self.plan.entries().len() as u64).clamp(16, 1 << 16)
    }

    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()> {
        let entries = self.plan.entries();
        let mut stream = block.stream();
        let (mut coins, mut flips) = (0, 0u64);
        for _ in 0..block.plays() {
            let (mut entry, mut fortune) = (&entries[self.plan.start()], self.fortune);
            let flips_before = flips;
            while fortune > 0 {
                fortune = entry.host.act(fortune)?;
                let Some(doors) = &entry.doors else { break };
                coins = if flips % 64 == 0 {
                    stream.word()
                } else {
                    coins >> 1
                };
                flips += 1;
                entry = &entries[doors[(coins & 1) as usize]];
            }
            tally.fortunes.add(fortune, 1);
            budget.spend(5 * (flips - flips_before))?;
        }
        Ok(())
    }
}
