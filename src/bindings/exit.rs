//! Lets Python exit while a daemon thread is inside a call.
//!
//! At exit, Python before 3.14 ends such a thread by unwinding its stack. That aborts the process if
//! Rust has called Python on that stack. So just before, those threads get `SystemExit`.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use pyo3::exceptions::PySystemExit;
use pyo3::ffi;
use pyo3::prelude::*;

use super::streams::lock;

/// How long exit waits for a thread that is blocked in a user's function.
const MAX_WAIT: Duration = Duration::from_secs(1);

static EXITING: AtomicBool = AtomicBool::new(false);
static THREADS: Mutex<Vec<Weak<Thread>>> = Mutex::new(Vec::new());

struct Thread {
    id: std::ffi::c_ulong,
    /// The calls under way in it. Only the thread itself writes this.
    depth: AtomicU32,
    runs_the_exit: AtomicBool,
}

thread_local! {
    static THIS: Arc<Thread> = {
        let this = Arc::new(Thread {
            // SAFETY: it takes no argument, and needs no lock.
            id: unsafe { ffi::PyThread_get_thread_ident() },
            depth: AtomicU32::new(0),
            runs_the_exit: AtomicBool::new(false),
        });
        let mut threads = lock(&THREADS);
        threads.retain(|thread| thread.strong_count() > 0);
        threads.push(Arc::downgrade(&this));
        this
    };
}

/// Held while Rust may call Python code, so that exit knows which threads to stop and wait for.
pub struct CallGuard(());

impl CallGuard {
    #[inline]
    pub fn new() -> Self {
        THIS.with(|this| this.depth.store(this.depth.load(Relaxed) + 1, Relaxed));
        Self(())
    }

    /// Like `new`, for a call that may refuse to begin.
    #[inline]
    pub fn enter() -> PyResult<Self> {
        let guard = Self::new();
        guard.check_not_exiting().map(|()| guard)
    }

    /// Fails if Python is exiting in another thread.
    #[inline]
    pub fn check_not_exiting(&self) -> PyResult<()> {
        if EXITING.load(Relaxed) && !THIS.with(|this| this.runs_the_exit.load(Relaxed)) {
            return Err(PySystemExit::new_err(()));
        }
        Ok(())
    }
}

impl Drop for CallGuard {
    #[inline]
    fn drop(&mut self) {
        THIS.with(|this| this.depth.store(this.depth.load(Relaxed) - 1, Relaxed));
    }
}

/// Runs `call`, which calls Python code.
#[inline]
pub fn inside<T>(call: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let _guard = CallGuard::enter()?;
    call()
}

#[pyfunction]
fn stop_threads_in_calls(py: Python<'_>) {
    THIS.with(|this| this.runs_the_exit.store(true, Relaxed));
    EXITING.store(true, Relaxed);
    let is_inside = |thread: &Arc<Thread>| thread.depth.load(Relaxed) > 0;
    let mut threads: Vec<_> = lock(&THREADS).iter().filter_map(Weak::upgrade).collect();
    threads.retain(|thread| {
        // SAFETY: this thread holds the interpreter's lock. An id that is gone, as after a fork, gives 0.
        let tell =
            || unsafe { ffi::PyThreadState_SetAsyncExc(thread.id as _, ffi::PyExc_SystemExit) };
        is_inside(thread) && !thread.runs_the_exit.load(Relaxed) && tell() > 0
    });
    let start = Instant::now();
    while threads.iter().any(is_inside) && start.elapsed() < MAX_WAIT {
        py.detach(|| std::thread::sleep(Duration::from_millis(1)));
    }
}

/// Has Python stop those threads before it exits.
pub fn add_hook(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let hook = wrap_pyfunction!(stop_threads_in_calls, module)?;
    let at_exit = module.py().import("atexit")?;
    at_exit.call_method1("register", (hook,)).map(drop)
}
