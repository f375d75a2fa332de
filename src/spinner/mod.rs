//! The spinner: a wheel of equal sectors that keeps track of its run of equal results.

mod odds;
mod simulation;

pub use odds::longest_runs;
pub use simulation::{MAX_COUNTED_SECTORS, Spins};

use crate::error::{Result, require};
use crate::random::Stream;

/// A spinner and its latest run.
#[derive(Debug, Clone, Copy)]
pub struct Spinner {
    sectors: u64,
    /// 0 before any spin.
    last_spin: u64,
    run: u64,
}

impl Spinner {
    /// `sectors` is at least 1.
    pub fn new(sectors: u64) -> Self {
        Self {
            sectors,
            last_spin: 0,
            run: 0,
        }
    }

    /// Goes on from a saved run.
    pub fn resume(&mut self, last_spin: Option<u64>, run: u64) -> Result<()> {
        let (sectors, last_spin) = (self.sectors, last_spin.unwrap_or(0));
        require!(
            last_spin <= sectors && (last_spin == 0) == (run == 0),
            "a spinner of {sectors} sectors cannot have spun {last_spin} {run} times in a row"
        );
        (self.last_spin, self.run) = (last_spin, run);
        Ok(())
    }

    pub fn sectors(&self) -> u64 {
        self.sectors
    }

    pub fn last_spin(&self) -> Option<u64> {
        (self.last_spin > 0).then_some(self.last_spin)
    }

    /// How many spins in a row gave the latest result.
    pub fn current_run(&self) -> u64 {
        self.run
    }

    /// A sector from 1 to `sectors`.
    #[inline]
    pub fn spin(&mut self, stream: &mut Stream) -> u64 {
        self.land_on(1 + stream.below(self.sectors))
    }

    #[inline]
    fn land_on(&mut self, sector: u64) -> u64 {
        self.run = if sector == self.last_spin {
            self.run + 1
        } else {
            1
        };
        self.last_spin = sector;
        sector
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_grows_while_the_result_repeats() {
        let mut spinner = Spinner::new(4);
        assert_eq!((spinner.last_spin(), spinner.current_run()), (None, 0));
        let runs = [3, 3, 4, 3, 1, 1, 1].map(|sector| {
            spinner.land_on(sector);
            spinner.current_run()
        });
        assert_eq!(runs, [1, 2, 1, 1, 1, 2, 3]);
    }
}
