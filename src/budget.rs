//! Keeps long work interruptible and within a budget.

use std::cell::Cell;

use crate::error::{Error, Result};

/// Steps between two questions to the caller.
const STRIDE: u64 = 1 << 18;

/// Long work reports its steps here. A step is about a nanosecond of work, but it is counted and
/// not timed, so the same input is refused on every computer.
pub struct Budget<'a> {
    should_stop: &'a dyn Fn() -> bool,
    limit: u64,
    spent: Cell<u64>,
    next_look: Cell<u64>,
}

impl<'a> Budget<'a> {
    pub fn new(limit: u64, should_stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            should_stop,
            limit,
            spent: Cell::new(0),
            next_look: Cell::new(STRIDE.min(limit)),
        }
    }

    /// A budget that never stops the work.
    #[cfg(test)]
    pub fn unlimited() -> Self {
        Self::new(u64::MAX, &|| false)
    }

    /// Counts steps done. Fails if the budget is used up or the caller wants to stop.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() < self.next_look.get() {
            return Ok(());
        }
        self.look()
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent())
    }

    /// Fails at once if about this many more steps would pass the budget.
    pub fn afford(&self, steps: f64) -> Result<()> {
        if self.limit < u64::MAX && self.spent.get() as f64 + steps > self.limit as f64 {
            return Err(Error::OutOfSteps);
        }
        Ok(())
    }

    /// Whether the caller wants to stop, for work that counts its steps elsewhere.
    pub fn is_stopped(&self) -> bool {
        (self.should_stop)()
    }

    #[cold]
    fn look(&self) -> Result<()> {
        self.next_look.set(self.spent.get().saturating_add(STRIDE));
        self.afford(0.0)?;
        if (self.should_stop)() {
            return Err(Error::Interrupted);
        }
        Ok(())
    }
}
