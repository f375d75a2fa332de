//! Shares work among threads, or does without them, and cuts a simulation into blocks for that.
//!
//! A block's size is fixed by the game and its random stream by its number, so no thread count or
//! cluster can change a result. The threads are scoped: a lasting pool would hang in a forked child.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::random::{Seed, Stream};
use crate::tally::Tally;

/// Time between two questions to the caller. It must be longer than Python's switch interval of 5 ms,
/// or a thread that waits for the interpreter's lock never gets to insist on its turn.
pub const PAUSE: Duration = Duration::from_millis(25);

/// A game that is ready to be played many times over.
pub trait Simulation: Send + Sync {
    /// Plays in a full block.
    fn block_size(&self) -> u64;

    /// Draws every play of one block and counts it. Work that may pass a few milliseconds must
    /// report to `budget`.
    fn play(&self, block: Block, tally: &mut Tally, budget: &Budget) -> Result<()>;
}

/// One piece of a simulation of `total` plays.
#[derive(Debug, Clone, Copy)]
pub struct Block {
    pub seed: Seed,
    pub index: u64,
    pub size: u64,
    pub total: u64,
}

impl Block {
    pub fn stream(self) -> Stream {
        self.seed.block(self.index)
    }

    /// How many plays it holds: fewer than `size` in the last block, and none after that.
    pub fn plays(self) -> u64 {
        let before = self.index.saturating_mul(self.size);
        self.total.saturating_sub(before).min(self.size)
    }
}

/// Plays some `blocks` of a simulation of `total` plays. Meanwhile the calling thread passes the
/// number of plays done to `report`, which stops the work by returning false.
pub fn run(
    simulation: &dyn Simulation,
    seed: Seed,
    total: u64,
    blocks: Range<u64>,
    threads: u64,
    report: &mut dyn FnMut(u64) -> bool,
) -> Result<Tally> {
    let size = simulation.block_size();
    let blocks = blocks.start..blocks.end.min(total.div_ceil(size));
    let done = AtomicU64::new(0);
    let report = RefCell::new(report);
    let should_stop = || !report.borrow_mut()(done.load(Relaxed));
    let parts = share(blocks, threads, &should_stop, |index, tally, budget| {
        let block = Block {
            seed,
            index,
            size,
            total,
        };
        simulation.play(block, tally, budget)?;
        done.fetch_add(block.plays(), Relaxed);
        Ok(())
    })?;
    let mut whole = Tally::default();
    parts.iter().for_each(|part| whole.merge(part));
    Ok(whole)
}

/// Does the `work` for each of the `pieces`, on as many of `threads` as the system will start.
/// Where it starts none, as in a browser, the calling thread does it all.
///
/// Each thread adds its pieces to a `T` of its own, so these must add up in any order. Only the
/// calling thread asks `should_stop`.
pub fn share<T: Default + Send>(
    pieces: Range<u64>,
    threads: u64,
    should_stop: &dyn Fn() -> bool,
    work: impl Fn(u64, &mut T, &Budget) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicU64::new(pieces.start.min(pieces.end));
    let take_pieces = |should_stop: &dyn Fn() -> bool| {
        let budget = Budget::new(u64::MAX, should_stop);
        let mut part = T::default();
        loop {
            let piece = next.fetch_add(1, Relaxed);
            if piece >= pieces.end {
                return Ok(part);
            }
            if should_stop() {
                return Err(Error::Interrupted);
            }
            work(piece, &mut part, &budget)?;
        }
    };

    let stop = AtomicBool::new(false);
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        let start = || {
            let (sender, take_pieces, stop) = (sender.clone(), &take_pieces, &stop);
            let worker = move || sender.send(take_pieces(&|| stop.load(Relaxed))).is_ok();
            thread::Builder::new().spawn_scoped(scope, worker).ok()
        };
        let wanted = threads.min(pieces.end.saturating_sub(pieces.start));
        if (0..wanted).map_while(|_| start()).count() == 0 {
            return Ok(vec![take_pieces(&now_and_then(should_stop))?]);
        }
        drop(sender);

        let mut parts = Vec::new();
        let failure = loop {
            match finished.recv_timeout(PAUSE) {
                Ok(Ok(part)) => parts.push(part),
                Ok(Err(error)) => break error,
                Err(RecvTimeoutError::Timeout) if should_stop() => break Error::Interrupted,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(parts),
            }
        };
        stop.store(true, Relaxed);
        Err(failure)
    })
}

/// Passes the question on once in each [`PAUSE`].
pub fn now_and_then(should_stop: &dyn Fn() -> bool) -> impl Fn() -> bool {
    let last_look = Cell::new(Instant::now());
    move || {
        if last_look.get().elapsed() < PAUSE {
            return false;
        }
        let answer = should_stop();
        last_look.set(Instant::now());
        answer
    }
}
