//! Simulates a machine whose rules are too costly to solve, by spinning every reel.
//!
//! Each rule is a bit, in the order of their ranks. Masks of those bits tell which rules each face
//! of a reel allows, so a spin is judged by 64 rules at a time, and few are checked one by one.

use num_bigint::BigUint;
use num_rational::BigRational;

use super::Symbol;
use super::reel::Reel;
use super::rule::{Rule, Rules};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::machine::{Amount, PureMachine};
use crate::parallel::{Block, Simulation};
use crate::random::{AliasTable, Stream};
use crate::tally::Tally;
use crate::text::grouped;

/// The most masks: one for each face of each reel, for every 64 rules.
const MAX_MASKS: usize = 10_000_000;
/// Spins that are drawn together, reel by reel.
const BATCH: usize = 256;

/// A machine that pays by its rules, and has no table.
pub struct UnsolvedMachine {
    pub cost: u64,
    pub reels: Vec<Reel>,
    pub rules: Rules,
    /// Why its odds are not known.
    pub refusal: String,
}

impl PureMachine for UnsolvedMachine {
    fn cost(&self) -> u64 {
        self.cost
    }

    fn rtp(&self, _: &Budget) -> Result<BigRational> {
        Err(Error::TooCostly(self.refusal.clone()))
    }

    fn chances(&self, _: &Budget) -> Result<Vec<(Amount, f64)>> {
        Err(Error::TooCostly(self.refusal.clone()))
    }

    fn draw(&self, stream: &mut Stream, budget: &Budget) -> Result<Amount> {
        budget.spend((self.reels.len() * (10 + self.rules.ranked().len())) as u64)?;
        let spin = |reel: &Reel| reel.symbols()[reel.spin(stream)];
        let symbols: Vec<_> = self.reels.iter().map(spin).collect();
        Ok(self.rules.best(&symbols).map_or(0, |(_, pays)| pays))
    }
}

/// What one face of a reel means for 64 rules.
#[derive(Clone, Copy, Default)]
struct FaceMask {
    /// The rules whose patterns allow it.
    allowing: u64,
    /// For each of the two [`needed_symbols`], the rules that have it here, or have none.
    supplying: [u64; 2],
}

/// The masks of 64 rules.
struct RuleMasks {
    /// For each face of each reel, reel after reel.
    faces: Vec<FaceMask>,
    /// For each size of the largest group, the rules that allow it.
    by_largest: Vec<u64>,
}

/// The first and the last of the symbols without which the rule's `count` cannot hold.
fn needed_symbols(rule: &Rule) -> [Option<Symbol>; 2] {
    let mut needed = rule.count.iter().filter(|it| it.1 > 0).map(|it| it.0);
    [needed.clone().next(), needed.next_back()]
}

impl RuleMasks {
    fn new(rules: &[Rule], reels: &[Vec<(Symbol, u64)>]) -> Self {
        let those = |is_so: &dyn Fn(usize) -> bool| -> u64 {
            let bits = (0..rules.len()).filter(|&bit| is_so(bit));
            bits.map(|bit| 1u64 << bit).sum()
        };
        let needed: Vec<_> = rules.iter().map(needed_symbols).collect();
        let mut faces = Vec::new();
        for (reel, weights) in reels.iter().enumerate() {
            for &(symbol, _) in weights {
                let supplying =
                    |end: usize| those(&|bit| needed[bit][end].is_none_or(|it| it == symbol));
                faces.push(FaceMask {
                    allowing: those(&|bit| rules[bit].allows(reel, symbol)),
                    supplying: [supplying(0), supplying(1)],
                });
            }
        }
        let allows = |rule: &Rule, largest: u64| {
            rule.alike.first().is_none_or(|&size| size == largest)
                && rule.count.iter().all(|&(_, wanted)| wanted <= largest)
        };
        let allowing = |largest: u64| those(&|bit| allows(&rules[bit], largest));
        Self {
            faces,
            by_largest: (0..=reels.len() as u64).map(allowing).collect(),
        }
    }

    /// The rules that may match. Their patterns and their largest groups do.
    #[inline]
    fn candidates(&self, faces: &[u32], largest: u32) -> u64 {
        let (mut allowing, mut first, mut last) = (self.by_largest[largest as usize], 0, 0);
        for &face in faces {
            let mask = &self.faces[face as usize];
            allowing &= mask.allowing;
            first |= mask.supplying[0];
            last |= mask.supplying[1];
        }
        allowing & first & last
    }
}

/// Spins that are judged together. A row has a number for each, which suits vector instructions.
struct Batch {
    /// The faces shown, one spin after another.
    faces: Vec<u32>,
    /// For each reel, its symbols.
    symbols: Vec<[Symbol; BATCH]>,
    /// For each reel, how many reels up to it have its symbol. So each group of `n` or more puts
    /// the number `n` on one reel.
    repeats: Vec<[u32; BATCH]>,
    /// The size of the largest group.
    largest: [u32; BATCH],
}

impl Batch {
    fn new(reels: usize) -> Self {
        Self {
            faces: vec![0; BATCH * reels],
            symbols: vec![[0; BATCH]; reels],
            repeats: vec![[0; BATCH]; reels],
            largest: [0; BATCH],
        }
    }

    fn find_groups(&mut self) {
        self.largest.fill(0);
        for (reel, repeats) in self.repeats.iter_mut().enumerate() {
            repeats.fill(1);
            for earlier in &self.symbols[..reel] {
                for ((count, old), new) in repeats.iter_mut().zip(earlier).zip(&self.symbols[reel])
                {
                    *count = count.wrapping_add(u32::from(old == new));
                }
            }
            for (largest, &count) in self.largest.iter_mut().zip(&*repeats) {
                *largest = count.max(*largest);
            }
        }
    }

    /// Whether a spin meets the rule's `count`, and its `alike` beyond the largest group.
    #[inline]
    fn meets(&self, spin: usize, rule: &Rule) -> bool {
        let times = |rows: &[[u32; BATCH]], value: u64| {
            rows.iter()
                .filter(|row| u64::from(row[spin]) == value)
                .count()
        };
        let is_counted = |&(symbol, wanted): &(Symbol, u64)| {
            times(&self.symbols, symbol.into()) as u64 == wanted
        };
        let has_place = |(place, &size): (usize, &u64)| {
            times(&self.repeats, size) > place && times(&self.repeats, size + 1) <= place
        };
        rule.count.iter().all(is_counted) && rule.alike.iter().enumerate().skip(1).all(has_place)
    }
}

pub struct ReelSpins {
    /// For each reel, the number of its first face, and the sampler of its faces.
    reels: Vec<(u32, AliasTable)>,
    /// The symbol of each face.
    symbols: Vec<Symbol>,
    rules: Vec<Rule>,
    masks: Vec<RuleMasks>,
}

impl ReelSpins {
    pub fn new(machine: &UnsolvedMachine, budget: &Budget) -> Result<Self> {
        let faces: Vec<_> = machine.reels.iter().map(Reel::symbol_weights).collect();
        let rules: Vec<_> = machine.rules.ranked().cloned().collect();
        let (mut reels, mut symbols, mut masks) = (Vec::new(), Vec::new(), Vec::new());
        for faces in &faces {
            budget.spend(300 * faces.len() as u64)?;
            let weights = faces.iter().map(|face| BigUint::from(face.1)).collect();
            reels.push((symbols.len() as u32, AliasTable::new(weights)));
            symbols.extend(faces.iter().map(|face| face.0));
        }
        for rules in rules.chunks(64) {
            budget.spend(5 * (rules.len() * symbols.len()) as u64)?;
            masks.push(RuleMasks::new(rules, &faces));
        }
        Ok(Self {
            reels,
            symbols,
            rules,
            masks,
        })
    }

    /// Refuses a machine whose masks would take too much memory.
    pub fn check_size(reels: &[Reel], rules: &Rules) -> Result<()> {
        let faces: usize = reels.iter().map(|reel| reel.faces().len()).sum();
        if faces.saturating_mul(rules.ranked().len().div_ceil(64)) <= MAX_MASKS {
            return Ok(());
        }
        Err(Error::TooCostly(format!(
            "its reels' different symbols, counted once for every 64 rules, are over {}",
            grouped(MAX_MASKS)
        )))
    }

    fn spin(&self, batch: &mut Batch, stream: &mut Stream) {
        let mut bytes = [0; 4 * BATCH];
        for (reel, (first, sampler)) in self.reels.iter().enumerate() {
            stream.fill(&mut bytes);
            let spins = batch.faces.chunks_exact_mut(self.reels.len());
            let draws = bytes
                .as_chunks::<4>()
                .0
                .iter()
                .zip(&mut batch.symbols[reel]);
            for (faces, (&bits, symbol)) in spins.zip(draws) {
                let face = first + sampler.pick(u32::from_le_bytes(bits), stream);
                (faces[reel], *symbol) = (face, self.symbols[face as usize]);
            }
        }
        batch.find_groups();
    }

    /// The rank of the rule that pays for one spin, which shows these `faces`.
    #[inline]
    fn winner(&self, batch: &Batch, spin: usize, faces: &[u32]) -> Option<usize> {
        for (word, masks) in self.masks.iter().enumerate() {
            let mut candidates = masks.candidates(faces, batch.largest[spin]);
            while candidates != 0 {
                let rank = 64 * word + candidates.trailing_zeros() as usize;
                if batch.meets(spin, &self.rules[rank]) {
                    return Some(rank);
                }
                candidates &= candidates - 1;
            }
        }
        None
    }
}

impl Simulation for ReelSpins {
    fn block_size(&self) -> u64 {
        1 << 18
    }

    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()> {
        let (reels, stream) = (self.reels.len(), &mut block.stream());
        let mut batch = Batch::new(reels);
        // By the rule's rank, with the losses last.
        let mut wins = vec![0; self.rules.len() + 1];
        for done in (0..block.plays()).step_by(BATCH) {
            self.spin(&mut batch, stream);
            let spins = batch.faces.chunks_exact(reels).enumerate();
            for (spin, faces) in spins.take((block.plays() - done) as usize) {
                wins[self.winner(&batch, spin, faces).unwrap_or(self.rules.len())] += 1;
            }
            budget.spend((BATCH * (5 * reels + self.rules.len())) as u64)?;
        }
        let amounts = self.rules.iter().map(|rule| rule.pays).chain([0]);
        for (amount, count) in amounts.zip(wins) {
            tally.add_plays(amount, count);
        }
        Ok(())
    }
}
