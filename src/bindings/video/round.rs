//! `Round`, `Step` and `Prize`: what playing a video slot gives.

use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};

use super::record::{VideoRecord, record};
use super::slot::VideoSlot;
use crate::bindings::interrupt::Breather;
use crate::bindings::upcalls;
use crate::video::rules::{self, Cells, Column, Key, Spin, Symbol, Window};

/// One win in a window: a line's run, a symbol's ways or cluster, or the scatters.
#[pyclass(extends = VideoRecord, frozen, get_all, module = "oddsmith")]
pub struct Prize {
    /// The symbol whose entry paid; None if the lines' own `payout` did.
    symbol: Py<PyAny>,
    /// The count of that entry. The run itself may be longer.
    count: usize,
    /// Each cell of the win as (reel, row), counted from 0, in reel order.
    cells: Py<PyTuple>,
    /// The tokens won, multipliers and ways included.
    amount: u64,
    /// The payline's place among the paylines, from 0; None for any other win.
    line: Option<usize>,
}

#[pymethods]
impl Prize {
    #[classattr]
    #[pyo3(name = "_fields")]
    const FIELDS: [&str; 5] = ["symbol", "count", "cells", "amount", "line"];

    #[new]
    #[pyo3(signature = (*, symbol, count, cells, amount, line = None))]
    fn new(
        symbol: Py<PyAny>,
        count: usize,
        cells: Py<PyTuple>,
        amount: u64,
        line: Option<usize>,
    ) -> PyClassInitializer<Self> {
        record(Self {
            symbol,
            count,
            cells,
            amount,
            line,
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.symbol)?;
        visit.call(&self.cells)
    }
}

/// One window of a `Round`, from a spin or a fall: what showed, and what it won.
#[pyclass(extends = VideoRecord, frozen, get_all, module = "oddsmith")]
pub struct Step {
    /// "paid", "free", or "cascade" for a fall. Later releases may add other kinds.
    kind: String,
    /// The stop in each reel's top row, from 0. A free spin's stops are on the free spins' reels.
    stops: Py<PyTuple>,
    /// What landed: a tuple of reels, each from the top row down.
    window: Py<PyTuple>,
    /// Its `Prize`s: by line or by symbol, and the scatters' last.
    prizes: Py<PyTuple>,
    /// The tokens won in this window, multipliers included.
    payout: u64,
    /// The window after its wilds expanded, or None if none did.
    expanded: Option<Py<PyTuple>>,
    /// The cells that go before the next fall, each as (reel, row); or None if nothing falls.
    cleared: Option<Py<PyTuple>>,
    /// What its wins but the scatters' were multiplied by; None unless a cascade or a draw varies that.
    multiplier: Option<u64>,
}

#[pymethods]
impl Step {
    #[classattr]
    #[pyo3(name = "_fields")]
    const FIELDS: [&str; 8] = [
        "kind",
        "stops",
        "window",
        "prizes",
        "payout",
        "expanded",
        "cleared",
        "multiplier",
    ];

    #[new]
    #[pyo3(signature = (
        *, kind, stops, window, prizes, payout, expanded = None, cleared = None, multiplier = None,
    ))]
    #[expect(clippy::too_many_arguments)]
    fn new(
        kind: String,
        stops: Py<PyTuple>,
        window: Py<PyTuple>,
        prizes: Py<PyTuple>,
        payout: u64,
        expanded: Option<Py<PyTuple>>,
        cleared: Option<Py<PyTuple>>,
        multiplier: Option<u64>,
    ) -> PyClassInitializer<Self> {
        record(Self {
            kind,
            stops,
            window,
            prizes,
            payout,
            expanded,
            cleared,
            multiplier,
        })
    }

    fn _repr_html_(slf: &Bound<'_, Self>) -> PyResult<String> {
        upcalls::html(slf)
    }

    fn __str__(slf: &Bound<'_, Self>) -> PyResult<String> {
        upcalls::text(slf)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.stops)?;
        visit.call(&self.window)?;
        visit.call(&self.expanded)?;
        visit.call(&self.cleared)?;
        visit.call(&self.prizes)
    }
}

/// One play of a `VideoSlot`: a paid spin, and all the free spins that came of it.
#[pyclass(extends = VideoRecord, frozen, module = "oddsmith")]
pub struct Round {
    /// The tokens won in the whole round, before the cost is taken off. `max_win` caps it, though
    /// not the payouts of its steps.
    #[pyo3(get)]
    payout: u64,
    steps: Steps,
}

enum Steps {
    /// Most rounds are never looked at, so their steps are made on demand.
    Played(Py<VideoSlot>, rules::Round, OnceLock<Py<PyTuple>>),
    Given(Py<PyTuple>),
}

impl Round {
    pub fn played(slot: &Bound<'_, VideoSlot>, round: rules::Round) -> Self {
        let payout = round.payout();
        let steps = Steps::Played(slot.clone().unbind(), round, OnceLock::new());
        Self { payout, steps }
    }
}

#[pymethods]
impl Round {
    #[classattr]
    #[pyo3(name = "_fields")]
    const FIELDS: [&str; 2] = ["payout", "steps"];

    #[new]
    #[pyo3(signature = (*, payout, steps))]
    fn new(payout: u64, steps: Py<PyTuple>) -> PyClassInitializer<Self> {
        let steps = Steps::Given(steps);
        record(Self { payout, steps })
    }

    /// Each `Step` in the order played: the paid spin, then any free spins, each with its falls.
    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let steps = match &self.steps {
            Steps::Given(steps) => steps,
            Steps::Played(slot, round, made) => match made.get() {
                Some(steps) => steps,
                None => {
                    let steps = slot.get().show_steps(py, round)?.unbind();
                    made.get_or_init(|| steps)
                }
            },
        };
        Ok(steps.bind(py).clone())
    }

    /// For each step, the free spins that it added. A round that was not played here has None.
    #[getter(_awards)]
    fn awards<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let Steps::Played(slot, round, _) = &self.steps else {
            return Ok(None);
        };
        let mut awards = Vec::new();
        for steps in round.steps(slot.get().game()) {
            awards.extend(steps?.iter().map(|step| step.awards));
        }
        PyTuple::new(py, awards).map(Some)
    }

    /// The paid spin's window, which a casino records.
    #[getter(_symbols)]
    fn symbols<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match &self.steps {
            Steps::Given(steps) => steps.bind(py).get_item(0)?.getattr("window"),
            Steps::Played(slot, round, _) => {
                let window = round.first_window(slot.get().game());
                Ok(slot.get().show_window(py, &window)?.into_any())
            }
        }
    }

    fn _repr_html_(slf: &Bound<'_, Self>) -> PyResult<String> {
        upcalls::html(slf)
    }

    fn __str__(slf: &Bound<'_, Self>) -> PyResult<String> {
        upcalls::text(slf)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        match &self.steps {
            Steps::Given(steps) => visit.call(steps),
            Steps::Played(slot, _, made) => visit.call(slot).and_then(|()| visit.call(made.get())),
        }
    }
}

/// The core's values in the user's own symbols.
impl VideoSlot {
    pub fn symbol<'py>(&self, py: Python<'py>, symbol: Symbol) -> PyResult<Bound<'py, PyAny>> {
        self.symbols.bind(py).get_item(symbol.into())
    }

    pub fn show_window<'py>(
        &self,
        py: Python<'py>,
        window: &Window,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let column = |column: &Column| tuple(py, column.symbols().map(|it| self.symbol(py, it)));
        tuple(py, window.columns().iter().map(column))
    }

    pub fn show_prizes<'py>(
        &self,
        py: Python<'py>,
        spin: &Spin,
        prizes: Vec<rules::Prize>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let show = |rules::Prize { win, cells, line }| {
            let (symbol, count) = match spin.entries[win.entry()].key {
                Key::Count(symbol, count) => (self.symbol(py, symbol)?.unbind(), count),
                Key::Amount(_) => (py.None(), spin.reels.len()),
            };
            let prize = Prize {
                symbol,
                count,
                cells: show_cells(py, cells)?,
                amount: win.amount,
                line: line.map(usize::from),
            };
            Bound::new(py, record(prize))
        };
        tuple(py, prizes.into_iter().map(show))
    }

    fn show_steps<'py>(
        &self,
        py: Python<'py>,
        round: &rules::Round,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let mut breather = Breather::new();
        let mut show = |step: rules::Step| {
            breather.breathe(py)?;
            let expanded = step.expanded.map(|it| self.show_window(py, &it));
            let cleared = Some(step.cleared).filter(|&it| it != Cells::default());
            let step = Step {
                kind: step.kind.into(),
                stops: PyTuple::new(py, &step.stops[..step.spin.reels.len()])?.unbind(),
                window: self.show_window(py, &step.window)?.unbind(),
                prizes: self.show_prizes(py, step.spin, step.prizes)?.unbind(),
                payout: step.payout,
                expanded: expanded.transpose()?.map(Bound::unbind),
                cleared: cleared.map(|it| show_cells(py, it)).transpose()?,
                multiplier: step.multiplier,
            };
            Bound::new(py, record(step))
        };
        let mut steps = Vec::new();
        for spin in round.steps(self.game()) {
            for step in spin? {
                steps.push(show(step)?);
            }
        }
        PyTuple::new(py, steps)
    }
}

fn show_cells(py: Python<'_>, cells: Cells) -> PyResult<Py<PyTuple>> {
    Ok(PyTuple::new(py, cells.iter().collect::<Vec<_>>())?.unbind())
}

fn tuple<'py, T>(
    py: Python<'py>,
    items: impl Iterator<Item = PyResult<Bound<'py, T>>>,
) -> PyResult<Bound<'py, PyTuple>> {
    let items = items.map(|item| item.map(Bound::into_any));
    PyTuple::new(py, items.collect::<PyResult<Vec<_>>>()?)
}
