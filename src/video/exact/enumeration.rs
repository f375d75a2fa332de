//! Counts a spin that has no automata, by a pruned depth-first search of its stops on all cores.
//!
//! Most stops lose, and the first reels already say which. The stops of the next reel that show none
//! of their continuations (see [`SymbolMask`]) are counted at once, with those of the later reels.
//! A game that pays by counts has no such stops, and is run in batches by its [`CountTables`].

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigInt;
use num_rational::BigRational;
use rustc_hash::FxHashMap;

use super::count::{CycleCounts, Extra, Means, Payouts};
use crate::budget::Budget;
use crate::error::{Error, Result, too_much_memory};
use crate::parallel;
use crate::random::Seed;
use crate::tally::Histogram;
use crate::text::grouped;
use crate::video::batch::keep_first;
use crate::video::count_tables::CountTables;
use crate::video::rules::{Part, Prize, SIDE, Score, ScoredWindow, Spin, Stops, SymbolMask, Win};

/// The most steps in an enumeration: a few minutes of one core.
const MAX_STEPS: u64 = 160_000_000_000;
/// A budget of this many steps is that of a figure that was asked for by name, and so is waited for.
/// It is charged one step in `DISCOUNT`. A smaller one, as for a display, is charged them all.
const FULL_BUDGET: u64 = 20_000_000_000;
const DISCOUNT: u64 = MAX_STEPS / FULL_BUDGET;
/// The most different results. A thread that has more gives up early, but it is the number among
/// all threads that decides, so that no refusal depends on how many there are.
const MAX_RESULTS: usize = 3_500_000;
/// The spins from which the cost is estimated.
const TRIALS: u64 = 2_000;
/// The first reels' stops cut the work into at least so many pieces, if they can.
const FEWEST_PIECES: u64 = 1_000;

/// The spins that count tables run together.
const BATCH: usize = 512;

/// Is told how many stops are done, and says whether to go on.
pub type Progress<'a> = &'a dyn Fn(u128) -> bool;

/// What one thread has counted.
#[derive(Default)]
struct ThreadCounts {
    entries: Vec<(u128, u128)>,
    /// The payouts without an extra, and those with one.
    plain: Histogram,
    other: FxHashMap<(Extra, u64), u64>,
}

impl ThreadCounts {
    #[inline]
    fn add_win(&mut self, win: Win, ways: u64) {
        let (times, amount) = &mut self.entries[win.entry()];
        *times += u128::from(ways);
        *amount += u128::from(ways) * u128::from(win.amount);
    }

    /// Counts a spin whose fixed wins come to `payout`. Its `extras` are its other wins.
    #[inline]
    fn add_spin(&mut self, payout: u64, extras: &[Win], ways: u64) {
        if extras.is_empty() {
            self.plain.add(payout, ways);
        } else {
            *self.other.entry((Extra::of(extras), payout)).or_default() += ways;
        }
    }
}

/// Whether a win gives anything but a fixed number of tokens.
#[inline]
fn is_extra(win: Win) -> bool {
    win.is_drawn || win.part == Part::Awards
}

/// A spin's stops as a tree, with a level for each reel.
struct SearchTree<'a> {
    spin: &'a Spin,
    /// For each reel and one more, in how many ways it and the later ones can stop.
    ways_from: Vec<u64>,
    /// A piece is one way for so many of the first reels to stop.
    head: usize,
    /// The steps that one window takes.
    steps: u64,
    /// For each reel, the symbols that each of its stops shows.
    masks: Vec<Vec<SymbolMask>>,
    tables: Option<CountTables>,
}

impl<'a> SearchTree<'a> {
    fn new(spin: &'a Spin) -> Option<Self> {
        let mut ways_from = vec![1u64];
        for reel in spin.reels.iter().rev() {
            ways_from.insert(0, ways_from[0].checked_mul(reel.stops() as u64)?);
        }
        let is_too_few = |&head: &usize| ways_from[0] / ways_from[head] < FEWEST_PIECES;
        Some(Self {
            spin,
            head: (0..spin.reels.len() - 1).take_while(is_too_few).count(),
            ways_from,
            masks: (spin.reels.iter().map(|reel| reel.masks().collect())).collect(),
            steps: spin.window_steps(),
            tables: CountTables::new(spin),
        })
    }

    /// About how many steps it will all take. The trials are the same every time.
    fn estimated_steps(&self) -> Result<f64> {
        let (stream, prizes) = (&mut Seed::FIXED.play(), &mut Vec::new());
        let (trials, mut steps) = (TRIALS.min(self.ways_from[0]), 0.0);
        for _ in 0..trials {
            let stops = self.spin.draw(stream);
            if let Some(tables) = &self.tables {
                steps += tables.run(self.spin, &stops.map(|it| [it]), |_, _| true)? as f64;
                continue;
            }
            for depth in self.head..=self.masks.len() {
                let mut windows = 0.0;
                let continuations = self.look(&stops, depth, prizes, |_| windows += 1.0)?;
                let scan = self.masks.get(depth).map_or(0, Vec::len) as f64 / 4.0;
                steps += (windows * self.steps as f64 + scan) / self.ways_from[depth] as f64;
                if !(self.masks.get(depth))
                    .is_some_and(|it| continuations.intersects(it[stops[depth] as usize]))
                {
                    break;
                }
            }
        }
        Ok(steps / trials as f64 * self.ways_from[0] as f64)
    }

    /// Runs the spin on so many of its first reels, and gives their continuations, if any.
    #[inline]
    fn look(
        &self,
        stops: &Stops,
        depth: usize,
        prizes: &mut Vec<Prize>,
        mut see: impl FnMut(ScoredWindow),
    ) -> Result<SymbolMask> {
        let visit = |scored: ScoredWindow| {
            see(scored);
            true
        };
        if depth < self.masks.len() {
            return Ok(self.spin.run_prefix(&stops[..depth], prizes, visit));
        }
        self.spin
            .run(stops, prizes, visit)
            .map(|()| SymbolMask::default())
    }

    /// The stops of the spin that has this `number`, when the last reel turns fastest.
    fn stops_of(&self, number: u64) -> Stops {
        let mut stops = Stops::default();
        for (stop, ways) in stops.iter_mut().zip(self.ways_from.windows(2)) {
            *stop = (number % ways[0] / ways[1]) as u32;
        }
        stops
    }
}

/// Counts one piece.
struct PieceCounter<'a> {
    tree: &'a SearchTree<'a>,
    counts: &'a mut ThreadCounts,
    /// Is told the steps taken, now and then.
    spend: &'a dyn Fn(u64) -> Result<()>,
    steps: u64,
    stops: Stops,
    prizes: Vec<Prize>,
    wins: Vec<Win>,
}

impl PieceCounter<'_> {
    /// Counts the spin as far as so many reels tell it, and gives their continuations.
    #[inline]
    fn count(&mut self, depth: usize) -> Result<SymbolMask> {
        let Self {
            tree, wins, steps, ..
        } = self;
        wins.clear();
        let continuations = tree.look(&self.stops, depth, &mut self.prizes, |scored| {
            scored.prizes.iter().for_each(|prize| wins.push(prize.win));
            *steps += tree.steps;
        })?;
        let ways = tree.masks.get(depth).map_or(1, |masks| {
            let others = masks.iter().filter(|&&it| !continuations.intersects(it));
            *steps += masks.len() as u64 / 4;
            others.count() as u64 * tree.ways_from[depth + 1]
        });
        if ways > 0 {
            wins.iter().for_each(|&win| self.counts.add_win(win, ways));
            let payout = Score::of(wins.iter().copied()).payout;
            wins.retain(|&win| is_extra(win));
            self.counts.add_spin(payout, wins, ways);
        }
        Ok(continuations)
    }

    /// Counts every spin whose first reels, up to `depth`, stop as they do now.
    fn explore(&mut self, depth: usize) -> Result<()> {
        let (continuations, masks) = (self.count(depth)?, &self.tree.masks);
        for (stop, _) in (0..)
            .zip(&masks[depth])
            .filter(|it| continuations.intersects(*it.1))
        {
            self.stops[depth] = stop;
            if depth + 1 < masks.len() {
                self.explore(depth + 1)?;
            } else {
                self.count(depth + 1)?;
            }
        }
        self.report(1 << 20)
    }

    /// Counts the spins that have these `numbers`, a batch at a time.
    fn run_batches(&mut self, tables: &CountTables, numbers: Range<u64>) -> Result<()> {
        let (mut rows, mut extras) = ([[0; BATCH]; SIDE], Vec::new());
        for first in numbers.clone().step_by(BATCH) {
            let spins = (numbers.end - first).min(BATCH as u64) as usize;
            let range = (self.tree.stops_of(first), spins);
            let (counts, mut payouts) = (&mut *self.counts, [0; BATCH]);
            self.steps += tables.run_in_order(self.tree.spin, range, &mut rows, |index, win| {
                counts.add_win(win, 1);
                match is_extra(win) {
                    true => extras.push((index, win)),
                    false => payouts[index % BATCH] += win.amount,
                }
                true
            })?;
            extras.sort_unstable_by_key(|&(index, _)| index);
            let mut plain = spins;
            for own in extras.chunk_by(|one, other| one.0 == other.0) {
                self.wins.clear();
                self.wins.extend(own.iter().map(|&(_, win)| win));
                counts.add_spin(std::mem::take(&mut payouts[own[0].0]), &self.wins, 1);
                plain -= 1;
            }
            extras.clear();
            // Most pay nothing. Counted one by one, each of those would wait for the last.
            let hits = keep_first(&mut payouts[..spins], |payout| payout != 0);
            (payouts[..hits].iter()).for_each(|&payout| counts.add_spin(payout, &[], 1));
            counts.add_spin(0, &[], (plain - hits) as u64);
            self.report(1 << 20)?;
        }
        Ok(())
    }

    /// Tells of the steps taken, if they are at least so many.
    fn report(&mut self, fewest: u64) -> Result<()> {
        if self.steps >= fewest {
            (self.spend)(std::mem::take(&mut self.steps))?;
            if self.counts.plain.hashed() + self.counts.other.len() > MAX_RESULTS {
                return Err(too_much_memory());
            }
        }
        Ok(())
    }
}

pub struct Enumeration {
    entries: Vec<(u128, BigInt)>,
    payouts: Payouts,
}

impl Enumeration {
    /// It is refused at once if it takes too long, together with that of the `next` spin.
    pub fn take(
        spin: &Spin,
        next: Option<&Spin>,
        budget: &Budget,
        progress: Progress,
    ) -> Result<Self> {
        let too_many = || {
            Error::TooCostly(format!(
                "this game is solved by trying its stops one by one, and its {} take too long",
                grouped(spin.cycle() + next.map_or(0, Spin::cycle))
            ))
        };
        let tree_of = |spin| SearchTree::new(spin).ok_or_else(too_many);
        let tree = tree_of(spin)?;
        let estimated_steps = tree.estimated_steps()?;
        let all = estimated_steps + next.map_or(Ok(0.0), |it| tree_of(it)?.estimated_steps())?;
        let discount = if budget.limit() < FULL_BUDGET {
            1
        } else {
            DISCOUNT
        };
        if all > MAX_STEPS as f64 || budget.afford(all / discount as f64).is_err() {
            return Err(too_many());
        }
        budget.spend(estimated_steps as u64 / discount)?;

        let size = tree.ways_from[tree.head];
        let (done, spent) = (AtomicU64::new(0), AtomicU64::new(0));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if estimated_steps < 1e6 {
            0
        } else {
            cores as u64
        };
        let should_stop = || budget.is_stopped() || !progress(done.load(Relaxed).into());
        let pieces = 0..tree.ways_from[0] / size;
        let all_counts = parallel::share(
            pieces,
            threads,
            &should_stop,
            |piece, counts: &mut ThreadCounts, own| {
                let spend = |steps| {
                    // The trials can miss stops that are rare and costly.
                    if spent.fetch_add(steps, Relaxed) + steps > 2 * MAX_STEPS {
                        return Err(too_many());
                    }
                    own.spend(steps)
                };
                counts.entries.resize(spin.entries.len(), (0, 0));
                let mut counter = PieceCounter {
                    tree: &tree,
                    counts,
                    spend: &spend,
                    steps: 0,
                    stops: tree.stops_of(piece * size),
                    prizes: Vec::new(),
                    wins: Vec::new(),
                };
                match &tree.tables {
                    Some(tables) => {
                        counter.run_batches(tables, piece * size..(piece + 1) * size)?
                    }
                    None => counter.explore(tree.head)?,
                }
                counter.report(0)?;
                done.fetch_add(size, Relaxed);
                Ok(())
            },
        )?;

        let mut entries = vec![(0, BigInt::ZERO); spin.entries.len()];
        let mut results = BTreeMap::<_, BTreeMap<_, u128>>::new();
        for counts in all_counts {
            for (sum, (times, amount)) in entries.iter_mut().zip(counts.entries) {
                *sum = (sum.0 + times, &sum.1 + amount);
            }
            let plain = counts.plain.counts();
            let plain = plain.map(|(payout, ways)| ((Extra::default(), payout), ways));
            for ((extra, payout), ways) in plain.chain(counts.other).filter(|it| it.1 > 0) {
                *results.entry(extra).or_default().entry(payout).or_default() += u128::from(ways);
            }
        }
        if results.values().map(BTreeMap::len).sum::<usize>() > MAX_RESULTS {
            return Err(too_much_memory());
        }
        let listed = |(extra, payouts)| (extra, Vec::from_iter(payouts));
        let payouts = results.into_iter().map(listed).collect();
        Ok(Self { entries, payouts })
    }

    /// The sum of the fixed tokens to this `power`, over the stops that give `extra`.
    fn sum(&self, extra: &Extra, power: u32) -> BigInt {
        let term = |&(payout, ways): &(u64, u128)| BigInt::from(payout).pow(power) * ways;
        self.payouts[extra].iter().map(term).sum()
    }
}

impl CycleCounts for Enumeration {
    fn entries(&self, _spin: &Spin) -> Vec<(u128, BigInt)> {
        self.entries.clone()
    }

    fn extras(&self) -> BTreeMap<Extra, u128> {
        let ways = |payouts: &Vec<(u64, u128)>| payouts.iter().map(|it| it.1).sum();
        let each = self.payouts.iter();
        each.map(|(extra, it)| (extra.clone(), ways(it))).collect()
    }

    fn misses(&self, _spin: &Spin, extra: &Extra, _budget: &Budget) -> Result<u128> {
        let least = self.payouts[extra][0];
        Ok(if least.0 == 0 { least.1 } else { 0 })
    }

    fn means(&self, spin: &Spin, extras: &[&Extra], _budget: &Budget) -> Result<Means> {
        let mean = |sum| BigRational::new(sum, spin.cycle().into());
        Ok(Means {
            square: mean(self.payouts.keys().map(|it| self.sum(it, 2)).sum()),
            with_extras: extras.iter().map(|it| mean(self.sum(it, 1))).collect(),
        })
    }

    fn payouts(&self, _spin: &Spin, _budget: &Budget) -> Result<Payouts> {
        Ok(self.payouts.clone())
    }

    fn times(&self, spin: &Spin, factor: u64) -> Option<Box<dyn CycleCounts>> {
        let (mut entries, mut payouts) = (self.entries.clone(), Payouts::new());
        for (sum, entry) in entries.iter_mut().zip(&spin.entries) {
            sum.1 *= entry.part.share_of(factor);
        }
        for (mut extra, mut alike) in self.payouts.clone() {
            for win in &mut extra.draws {
                *win = win.tokens_times(factor);
            }
            alike.iter_mut().for_each(|(payout, _)| *payout *= factor);
            payouts.insert(extra, alike);
        }
        Some(Box::new(Self { entries, payouts }))
    }
}
