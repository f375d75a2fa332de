//! A compiled simulation of any game, which Python runs whole or a range of blocks at a time.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use pyo3::prelude::*;

use super::exit::CallGuard;
use super::interrupt::Breather;
use super::streams::SharedStream;
use crate::parallel::{self, Simulation};
use crate::random::Seed;
use crate::tally::{Histogram, Tally};

/// A tally for Python: under each histogram's name, a dict from value to count in rising order.
pub type Counts = BTreeMap<&'static str, BTreeMap<u64, u64>>;

pub fn counts(tally: &Tally) -> Counts {
    let sorted = |(name, histogram): (_, &Histogram)| (name, histogram.counts().collect());
    tally.named().map(sorted).collect()
}

/// Makes `n` plays of a game that has no table, on this thread and on one stream.
pub fn call_by_call(
    n: u64,
    seed: &BigUint,
    progress: &Bound<'_, PyAny>,
    mut play: impl FnMut(&mut Tally) -> PyResult<()>,
) -> PyResult<Counts> {
    let mut tally = Tally::default();
    let mut breather = Breather::new();
    SharedStream::new(Seed::new(seed).block(0)).supply(|| {
        for done in 0..n {
            if breather.breathe(progress.py())? {
                progress.call1((done,))?;
            }
            play(&mut tally)?;
        }
        Ok(counts(&tally))
    })
}

/// A game that is ready to be played many times over.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct Job(Box<dyn Simulation>);

impl Job {
    pub fn new(simulation: impl Simulation + 'static) -> Self {
        Self(Box::new(simulation))
    }
}

#[pymethods]
impl Job {
    /// Plays in a full block.
    #[getter]
    fn block_size(&self) -> u64 {
        self.0.block_size()
    }

    /// Plays `blocks` (the first, and one past the last) of a simulation of `n` plays, and now and
    /// then tells `progress` how many plays are done.
    fn run(
        &self,
        py: Python<'_>,
        seed: BigUint,
        n: u64,
        blocks: (u64, u64),
        threads: u64,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Counts> {
        let guard = CallGuard::new();
        py.detach(|| {
            let mut raised = None;
            let mut report = |done: u64| {
                let reported = Python::attach(|py| {
                    guard.check_not_exiting()?;
                    py.check_signals()?;
                    progress
                        .iter()
                        .try_for_each(|call| call.call1(py, (done,)).map(drop))
                });
                raised = reported.err();
                raised.is_none()
            };
            let (seed, blocks) = (Seed::new(&seed), blocks.0..blocks.1);
            let tally = parallel::run(&*self.0, seed, n, blocks, threads, &mut report);
            raised.map_or_else(|| Ok(counts(&tally?)), Err)
        })
    }
}
