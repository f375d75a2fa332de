//! Simulates visits to a casino of pure machines.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::policy::{Band, Move, Policy};
use super::visit::{Ending, Terms, settle, within_limit};
use crate::error::Result;
use crate::machine::PureMachine;
use crate::parallel::{Block, Simulation};
use crate::random::Stream;
use crate::tally::Tally;
use crate::watch::Watch;

/// Marks a cell that several changes share. Added to any reserve it lands outside every band, so
/// the inner loop needs no test for it.
const SHARED: u64 = 1 << 63;

/// Draws an attempt's change of reserve, machine and payout together, mostly from one byte.
///
/// A change of chance p owns floor(256 p) of the 256 cells. The few cells left over are shared, and
/// lead to a second draw among the exact remainders.
struct Changes {
    /// Changes as numbers that wrap round when added.
    cells: [u64; 256],
    /// Changes that have a remainder, and the running total of the remainders.
    leftover: Vec<u64>,
    ends: Vec<BigUint>,
    /// The same totals, if they fit.
    small_ends: Option<Vec<u64>>,
}

impl Changes {
    /// None if a machine has no exact weights.
    fn new(machines: &[&dyn PureMachine]) -> Option<Self> {
        let payouts = machines.iter().map(|machine| machine.weights());
        let payouts = payouts.collect::<Option<Vec<_>>>()?;
        let cycle = |payouts: &&[(u64, BigUint)]| payouts.iter().map(|(_, weight)| weight).sum();
        let cycles: Vec<BigUint> = payouts.iter().map(cycle).collect();
        let common = cycles
            .iter()
            .fold(BigUint::one(), |so_far, cycle| so_far.lcm(cycle));
        let mut weights = BTreeMap::<u64, BigUint>::new();
        for ((machine, payouts), cycle) in machines.iter().zip(payouts).zip(cycles) {
            let scale = &common / cycle;
            for (payout, weight) in payouts {
                *weights
                    .entry(payout.wrapping_sub(machine.cost()))
                    .or_default() += weight * &scale;
            }
        }

        let total = common * machines.len();
        let mut cells = [SHARED; 256];
        let (mut leftover, mut ends) = (Vec::new(), Vec::new());
        let (mut filled, mut end) = (0, BigUint::ZERO);
        for (change, weight) in weights {
            let (owned, remainder) = (weight << 8u8).div_rem(&total);
            let owned = owned.to_usize()?;
            cells[filled..filled + owned].fill(change);
            filled += owned;
            if !remainder.is_zero() {
                end += remainder;
                leftover.push(change);
                ends.push(end.clone());
            }
        }
        Some(Self {
            cells,
            leftover,
            small_ends: ends.iter().map(BigUint::to_u64).collect(),
            ends,
        })
    }

    fn second_draw(&self, stream: &mut Stream) -> u64 {
        let last = self.ends.len() - 1;
        self.leftover[if let Some(ends) = &self.small_ends {
            let drawn = stream.below(ends[last]);
            ends.partition_point(|&end| end <= drawn)
        } else {
            let drawn = stream.below_big(&self.ends[last]);
            self.ends.partition_point(|end| *end <= drawn)
        }]
    }
}

/// A block's randomness: bytes drawn ahead, and the stream for everything else.
struct Supply {
    stream: Stream,
    bytes: [u8; 1024],
    used: usize,
}

pub struct Visits {
    machines: Vec<Arc<dyn PureMachine>>,
    terms: Terms,
    policy: Policy,
    /// For each mix of the policy.
    changes: Vec<Option<Changes>>,
}

impl Visits {
    pub fn new(
        machines: Vec<Arc<dyn PureMachine>>,
        terms: Terms,
        policy: Policy,
        watch: &Watch,
    ) -> Result<Self> {
        let mut changes = Vec::new();
        for mix in &policy.mixes {
            let mix: Vec<_> = mix.iter().map(|&machine| &*machines[machine]).collect();
            changes.push(Changes::new(&mix));
            watch.spend(10_000 * mix.len() as u64)?;
        }
        Ok(Self {
            machines,
            terms,
            policy,
            changes,
        })
    }

    /// One visit's attempts, last reserve and ending.
    #[inline]
    fn visit(&self, supply: &mut Supply, watch: &Watch) -> Result<(u64, u64, Ending)> {
        let (mut reserve, mut attempts) = (self.terms.tokens, 0);
        loop {
            if let Some(ending) = self.terms.ending(reserve, attempts, self.policy.cheapest) {
                return Ok((attempts, reserve, ending));
            }
            let band = self.policy.from(reserve)[0];
            let Move::Play(mix) = band.action else {
                return Ok((attempts, reserve, Ending::Stopped));
            };
            if let Some(changes) = &self.changes[mix as usize] {
                if supply.used == supply.bytes.len() {
                    supply.stream.fill(&mut supply.bytes);
                    supply.used = 0;
                    watch.spend(5000)?;
                }
                let allowed = self.terms.max_attempts.unwrap_or(u64::MAX) - attempts;
                let before = supply.used;
                reserve = within_limit(play_within(band, changes, reserve, allowed, supply))?;
                attempts += (supply.used - before) as u64;
            } else {
                let mix = &self.policy.mixes[mix as usize];
                let machine = &self.machines[mix[supply.stream.below(mix.len() as u64) as usize]];
                let payout = machine.draw(&mut supply.stream, watch)?;
                reserve = settle(reserve, machine.cost(), payout)?;
                attempts += 1;
                watch.spend(100)?;
            }
        }
    }
}

/// Plays until the reserve leaves its band, a second draw is needed, or the bytes or the `allowed`
/// attempts run out. Each attempt uses one byte.
#[inline]
fn play_within(
    band: Band,
    changes: &Changes,
    reserve: u64,
    allowed: u64,
    supply: &mut Supply,
) -> u64 {
    let bytes = &supply.bytes[supply.used..];
    let bytes = &bytes[..allowed.min(bytes.len() as u64) as usize];
    let (mut height, span) = (reserve - band.start, band.end - band.start);
    let mut change = 0;
    let left_at = bytes.iter().position(|&byte| {
        change = changes.cells[usize::from(byte)];
        height = height.wrapping_add(change);
        height >= span
    });
    supply.used += left_at.map_or(bytes.len(), |place| place + 1);
    if change == SHARED {
        height = (height ^ SHARED).wrapping_add(changes.second_draw(&mut supply.stream));
    }
    band.start.wrapping_add(height)
}

/// Counts one visit: its attempts, its last reserve and its ending, each in a histogram.
pub fn count(tally: &mut Tally, attempts: u64, reserve: u64, ending: Ending) {
    tally[0].add(attempts, 1);
    tally[1].add(reserve, 1);
    tally[2].add(ending as u64, 1);
}

impl Simulation for Visits {
    fn block_size(&self) -> u64 {
        512
    }

    fn play(&self, block: Block, tally: &mut Tally, watch: &Watch) -> Result<()> {
        let mut supply = Supply {
            stream: block.stream(),
            bytes: [0; 1024],
            used: 1024,
        };
        for _ in 0..block.plays() {
            let (attempts, reserve, ending) = self.visit(&mut supply, watch)?;
            count(tally, attempts, reserve, ending);
        }
        Ok(())
    }
}
