//! What a video slot played, in the user's own symbols, for Python's `Round`, `Step` and `Prize`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};

use super::game::{Compiled, VideoGame};
use crate::bindings::interrupt::Breather;
use crate::video::rules::{self, Cells, Column, Key, Spin, Symbol, Window};

type Tuple<'py> = Bound<'py, PyTuple>;

/// The arguments of a `Prize`.
#[derive(IntoPyObject)]
pub struct Prize<'py> {
    symbol: Option<Bound<'py, PyAny>>,
    count: usize,
    cells: Tuple<'py>,
    amount: u64,
    line: Option<usize>,
}

/// The arguments of a `Step`.
#[derive(IntoPyObject)]
struct Step<'py> {
    kind: &'static str,
    stops: Tuple<'py>,
    window: Tuple<'py>,
    prizes: Vec<Prize<'py>>,
    payout: u64,
    expanded: Option<Tuple<'py>>,
    cleared: Option<Tuple<'py>>,
    multiplier: Option<u64>,
}

/// What was drawn in one round. Its steps are played again from that on demand.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct PlayedRound {
    pub slot: Py<VideoGame>,
    pub round: rules::Round,
}

#[pymethods]
impl PlayedRound {
    #[getter]
    fn payout(&self) -> u64 {
        self.round.payout()
    }

    #[getter]
    fn awards(&self) -> u64 {
        self.round.awards()
    }

    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let slot = self.slot.get().compiled()?;
        let (mut steps, mut breather) = (Vec::new(), Breather::new());
        for spin in self.round.steps(slot.game()) {
            for step in spin? {
                breather.breathe(py)?;
                steps.push(slot.step(py, step)?.into_pyobject(py)?.into_any());
            }
        }
        Ok(steps)
    }

    /// For each step, the free spins that it added.
    fn awards_by_step(&self) -> PyResult<Vec<u64>> {
        let mut awards = Vec::new();
        for steps in self.round.steps(self.slot.get().compiled()?.game()) {
            awards.extend(steps?.iter().map(|step| step.awards));
        }
        Ok(awards)
    }

    fn first_window<'py>(&self, py: Python<'py>) -> PyResult<Tuple<'py>> {
        let slot = self.slot.get().compiled()?;
        slot.window(py, &self.round.first_window(slot.game()))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.slot)
    }
}

impl Compiled {
    pub fn symbol<'py>(&self, py: Python<'py>, symbol: Symbol) -> PyResult<Bound<'py, PyAny>> {
        self.symbols.bind(py).get_item(symbol.into())
    }

    pub fn window<'py>(&self, py: Python<'py>, window: &Window) -> PyResult<Tuple<'py>> {
        let column = |column: &Column| tuple(py, column.symbols().map(|it| self.symbol(py, it)));
        tuple(py, window.columns().iter().map(column))
    }

    pub fn prizes<'py>(
        &self,
        py: Python<'py>,
        spin: &Spin,
        prizes: Vec<rules::Prize>,
    ) -> PyResult<Vec<Prize<'py>>> {
        let convert = |rules::Prize { win, cells, line }| {
            let (symbol, count) = match spin.entries[win.entry()].key {
                Key::Count(symbol, count) => (Some(self.symbol(py, symbol)?), count),
                Key::Amount(_) => (None, spin.reels.len()),
            };
            Ok(Prize {
                symbol,
                count,
                cells: cell_tuple(py, cells)?,
                amount: win.amount,
                line: line.map(usize::from),
            })
        };
        prizes.into_iter().map(convert).collect()
    }

    fn step<'py>(&self, py: Python<'py>, step: rules::Step) -> PyResult<Step<'py>> {
        let cleared = Some(step.cleared).filter(|&cells| cells != Cells::default());
        Ok(Step {
            kind: step.kind,
            stops: PyTuple::new(py, &step.stops[..step.spin.reels.len()])?,
            window: self.window(py, &step.window)?,
            prizes: self.prizes(py, step.spin, step.prizes)?,
            payout: step.payout,
            expanded: step.expanded.map(|it| self.window(py, &it)).transpose()?,
            cleared: cleared.map(|cells| cell_tuple(py, cells)).transpose()?,
            multiplier: step.multiplier,
        })
    }
}

fn cell_tuple(py: Python<'_>, cells: Cells) -> PyResult<Tuple<'_>> {
    PyTuple::new(py, cells.iter().collect::<Vec<_>>())
}

fn tuple<'py, T>(
    py: Python<'py>,
    items: impl Iterator<Item = PyResult<Bound<'py, T>>>,
) -> PyResult<Tuple<'py>> {
    let items = items.map(|item| item.map(Bound::into_any));
    PyTuple::new(py, items.collect::<PyResult<Vec<_>>>()?)
}
