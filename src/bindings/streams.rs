//! Decides which stream a draw in play comes from: that of the visit, simulation or seeded play
//! under way on this thread; else the game's own, if it has a seed; else the thread's entropy.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use super::arguments::natural;
use super::code::draws::{halt_for, is_followed};
use super::errors::ImpureError;
use crate::random::{Seed, Stream};

/// How many forks lie between the first process and this one.
static FORKS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static CURRENT: RefCell<Option<SharedStream>> = const { RefCell::new(None) };
    /// With the value of `FORKS` when it was seeded, so that a forked child seeds its own.
    static ENTROPY: RefCell<Option<(u64, Stream)>> = const { RefCell::new(None) };
}

/// Locks a mutex whose content is valid at every moment.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A stream that a game, or a call and all that it calls, draws from.
#[derive(Clone)]
pub struct SharedStream(Arc<Mutex<Stream>>);

impl SharedStream {
    pub fn new(stream: Stream) -> Self {
        Self(Arc::new(Mutex::new(stream)))
    }

    /// The stream of a game with this seed.
    pub fn seeded(seed: &BigUint) -> Self {
        Self::new(Seed::new(seed).play())
    }

    pub fn position(&self) -> u128 {
        lock(&self.0).position()
    }

    pub fn seek(&self, position: u128) {
        lock(&self.0).seek(position);
    }

    /// Runs `call`, during which every draw on this thread comes from this stream.
    pub fn supply<T>(&self, call: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = call();
        CURRENT.set(outer);
        result
    }
}

/// Whether a call under way supplies the stream.
pub fn is_supplied() -> bool {
    CURRENT.with_borrow(Option::is_some)
}

/// Makes draws for a game whose stream, if it has a seed, is `own`. `draws` must be brief, and must
/// neither call Python nor give up the interpreter's lock.
#[inline]
pub fn draw<T>(own: Option<&SharedStream>, draws: impl FnOnce(&mut Stream) -> T) -> PyResult<T> {
    if is_followed() {
        return Err(halt_for(ImpureError::new_err(
            "it plays a game whose draws cannot be followed, such as a visit; \
             draw with `random` instead",
        )));
    }
    CURRENT.with_borrow(|current| match current.as_ref().or(own) {
        Some(shared) => Ok(draws(&mut lock(&shared.0))),
        None => ENTROPY.with_borrow_mut(|entropy| {
            let forks = FORKS.load(Relaxed);
            let (_, stream) = match entropy {
                Some(seeded) if seeded.0 == forks => seeded,
                _ => entropy.insert((forks, Seed::from_entropy()?.play())),
            };
            Ok(draws(stream))
        }),
    })
}

/// The user's `seed` argument, if there is one.
pub fn read_seed(seed: Option<&Bound<'_, PyAny>>) -> PyResult<Option<BigUint>> {
    let seed = seed.filter(|seed| !seed.is_none());
    seed.map(|seed| natural(seed, "seed", 0)).transpose()
}

/// Checks a `seed` argument, or picks 64 fresh bits if it is None.
#[pyfunction]
pub fn choose_seed(seed: Option<&Bound<'_, PyAny>>) -> PyResult<BigUint> {
    match read_seed(seed)? {
        Some(seed) => Ok(seed),
        None => Ok(draw(None, Stream::word)?.into()),
    }
}

/// Calls `work()`, during which the core's games draw from this `block` of the seed's streams.
#[pyfunction]
pub fn on_stream<'py>(
    seed: BigUint,
    block: u64,
    work: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let _guard = super::exit::CallGuard::new();
    SharedStream::new(Seed::new(&seed).block(block)).supply(|| work.call0())
}

#[pyfunction]
fn count_fork() {
    FORKS.fetch_add(1, Relaxed);
}

/// Has Python report each fork, where the system has any.
pub fn add_hook(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    if let Ok(at_fork) = py.import("os")?.getattr("register_at_fork") {
        let hook = [("after_in_child", wrap_pyfunction!(count_fork, module)?)];
        at_fork.call((), Some(&hook.into_py_dict(py)?))?;
    }
    Ok(())
}
