//! The spinner: a wheel of sectors that keeps track of its run of equal results.

mod draws;
pub mod odds;
mod simulation;
mod wait;
mod wheel;

pub use simulation::{MAX_COUNTED_SECTORS, Spins};
pub use wait::Watched;
pub use wheel::Wheel;

use crate::error::{Result, require};
use crate::random::Stream;
use crate::slots::reel::Reel;

/// A spinner and its latest run.
#[derive(Debug, Clone)]
pub struct Spinner {
    sectors: u64,
    /// Each sector's result and weight, unless the sectors are plain numbers.
    labels: Option<Reel>,
    /// 0 before any spin.
    last_spin: u64,
    run: u64,
}

impl Spinner {
    /// `sectors` is at least 1.
    pub fn new(sectors: u64) -> Self {
        Self {
            sectors,
            labels: None,
            last_spin: 0,
            run: 0,
        }
    }

    /// A spinner with a sector for each stop of a reel. Equal symbols are one result.
    pub fn labelled(reel: Reel) -> Self {
        let plain = Self::new(reel.symbols().len() as u64);
        Self {
            labels: Some(reel),
            ..plain
        }
    }

    pub fn labels(&self) -> Option<&Reel> {
        self.labels.as_ref()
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

    /// The sector at which it stands, from 1.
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
        let place = match &self.labels {
            Some(reel) => reel.spin(stream) as u64,
            None => stream.below(self.sectors),
        };
        self.land_on(1 + place)
    }

    /// Stops at a sector, and gives it.
    #[inline]
    pub fn land_on(&mut self, sector: u64) -> u64 {
        let result = |sector: u64| match &self.labels {
            Some(reel) if sector > 0 => u64::from(reel.symbols()[sector as usize - 1]) + 1,
            _ => sector,
        };
        self.run = if result(sector) == result(self.last_spin) {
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
