//! `Casino`, for Python.

mod answers;
pub mod asking;
pub mod graph;
pub mod live;
pub mod odds;
pub mod stepped;
pub mod visit;

use std::sync::OnceLock;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit};

use self::answers::Names;
use self::live::LiveCasino;
use self::visit::Visit;
use crate::bindings::arguments::{items, shown, whole, wrong_type};
use crate::bindings::machine::Machine;
use crate::bindings::pickling::{self, Reduced};
use crate::bindings::slots::{SlotMachine, classroom_machines};
use crate::bindings::streams::choose_seed;
use crate::casino::MAX_MACHINES;
use crate::casino::visit::Terms;
use crate::error::require;
use crate::text::grouped;

const ARGUMENTS: &[&str] = &["machines", "tokens", "goal", "max_attempts", "strategy"];
const DEFAULT_GOAL: u64 = 1000;

/// An argument for which None and leaving it out mean different things.
enum Given<'py> {
    Default(u64),
    Value(Bound<'py, PyAny>),
}

impl<'py> FromPyObject<'_, 'py> for Given<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self::Value(value.to_owned()))
    }
}

impl Given<'_> {
    fn whole(&self, what: &str, least: u64) -> PyResult<u64> {
        match self {
            Self::Default(number) => Ok(*number),
            Self::Value(value) => whole(value, what, least),
        }
    }
}

/// A casino, and a player who comes in with `tokens` and plays until she has `goal` or more, or
/// can afford no machine.
///
/// The `machines` are SMA, SMB and SMC unless you give others. At each attempt she picks evenly
/// among those she can afford. Or `strategy(reserve)` gives the name of a machine, or a pair of
/// a name and a stake, which multiplies the cost and the payout, or None to
/// leave. She also leaves after `max_attempts`. `goal=None` plays until ruin. If a machine returns
/// its stake or more, that may never come: `solve` gives the chance, but `visit` and `simulate` then
/// need `max_attempts`.
///
/// The settings are read-only; `replace` gives a changed casino.
#[pyclass(frozen, module = "oddsmith")]
pub struct Casino {
    /// The machines, as a tuple.
    #[pyo3(get)]
    machines: Py<PyTuple>,
    /// The function that picks a machine from the reserve, or None.
    #[pyo3(get)]
    strategy: Option<Py<PyAny>>,
    terms: Terms,
    /// Whether the goal was left out.
    has_default_goal: bool,
    /// Set once a visit has been found sure to end, which may take a table of each machine.
    is_playable: OnceLock<()>,
}

fn read_machines<'py>(machines: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let machines = items(machines, "machines", "a list of machines")?;
    let count = machines.len();
    require!(count > 0, "machines is empty; a casino needs at least one");
    require!(
        count <= MAX_MACHINES,
        "a casino has at most {MAX_MACHINES} machines, not {count}"
    );
    for (number, machine) in (1..).zip(&machines) {
        if let Ok(class) = machine.cast::<PyType>()
            && class.is_subclass_of::<Machine>()?
        {
            let name = class.name()?;
            let message =
                format!("machine {number} is the class {name}; write {name}() to make one");
            return Err(PyTypeError::new_err(message));
        }
        if !machine.is_instance_of::<Machine>() {
            return Err(wrong_type(
                format_args!("machine {number}"),
                "a SlotMachine or VideoSlot",
                machine,
            ));
        }
    }
    Ok(machines)
}

impl Casino {
    /// The arguments that make it again. A default goal is left out, so that it stays a default.
    fn given_arguments(&self) -> Vec<&'static str> {
        let mut names = ARGUMENTS.to_vec();
        names.retain(|&name| name != "goal" || !self.has_default_goal);
        names
    }

    fn live<'py>(&self, py: Python<'py>) -> PyResult<LiveCasino<'py>> {
        let machines = self.machines.bind(py).iter().collect();
        let strategy = self.strategy.as_ref().map(|it| it.bind(py).clone());
        LiveCasino::new(py, machines, strategy, self.terms)
    }
}

#[pymethods]
impl Casino {
    #[new]
    #[pyo3(signature = (
        machines=None, *, tokens=Given::Default(50), goal=Given::Default(DEFAULT_GOAL), max_attempts=None, strategy=None
    ))]
    #[pyo3(
        text_signature = "(machines=None, *, tokens=50, goal=1000, max_attempts=None, strategy=None)"
    )]
    fn new<'py>(
        py: Python<'py>,
        machines: Option<&Bound<'py, PyAny>>,
        tokens: Given<'py>,
        goal: Given<'py>,
        max_attempts: Option<&Bound<'py, PyAny>>,
        strategy: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Self> {
        let machines = match machines {
            Some(machines) => read_machines(machines)?,
            None => classroom_machines(py)
                .iter()
                .map(|(class, _)| class.call0())
                .collect::<PyResult<_>>()?,
        };
        if let Some(strategy) = strategy.as_ref().filter(|strategy| !strategy.is_callable()) {
            return Err(wrong_type(
                "strategy",
                "a function of the reserve",
                strategy,
            ));
        }
        if let Some(Ok(class)) = strategy.as_ref().map(|strategy| strategy.cast::<PyType>())
            && class.dir()?.contains("__call__")?
        {
            let name = class.name()?;
            let message = format!("the strategy is the class {name}; write {name}() to make one");
            return Err(PyTypeError::new_err(message));
        }
        let has_goal = !matches!(&goal, Given::Value(goal) if goal.is_none());
        let casino = Self {
            machines: PyTuple::new(py, machines)?.unbind(),
            strategy: strategy.map(Bound::unbind),
            has_default_goal: matches!(goal, Given::Default(_)),
            is_playable: OnceLock::new(),
            terms: Terms {
                tokens: tokens.whole("tokens", 0)?,
                goal: has_goal.then(|| goal.whole("goal", 1)).transpose()?,
                max_attempts: max_attempts
                    .map(|most| whole(most, "max_attempts", 0))
                    .transpose()?,
            },
        };
        casino.live(py)?.costs()?;
        Ok(casino)
    }

    /// What the player starts with.
    #[getter]
    fn tokens(&self) -> u64 {
        self.terms.tokens
    }

    /// The reserve at which she goes home a winner, or None.
    #[getter]
    fn goal(&self) -> Option<u64> {
        self.terms.goal
    }

    /// The number of attempts after which she leaves, or None.
    #[getter]
    fn max_attempts(&self) -> Option<u64> {
        self.terms.max_attempts
    }

    /// Play one visit. Print the result to see each win.
    ///
    /// The same `seed` gives the same visit; without one, the visit's `seed` replays it.
    #[pyo3(signature = (seed=None))]
    fn visit(&self, py: Python<'_>, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Visit> {
        if self.is_playable.get().is_none() {
            self._check_playable(py)?;
        }
        Visit::play(self.live(py)?, choose_seed(seed)?)
    }

    /// A casino like this one but for the arguments given, as in `casino.replace(tokens=10)`.
    #[pyo3(signature = (**changes))]
    fn replace<'py>(
        slf: &Bound<'py, Self>,
        changes: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let arguments = pickling::arguments(slf, &slf.get().given_arguments())?;
        for (name, value) in changes.into_iter().flatten() {
            pickling::check_argument(&name, ARGUMENTS)?;
            arguments.set_item(name, value)?;
        }
        slf.get_type().call((), Some(&arguments))
    }

    /// Refuses settings whose result cannot be what was meant. The constructor takes them, so that
    /// every stored casino opens.
    fn _check_settings(&self, py: Python<'_>) -> PyResult<()> {
        require!(
            !self.has_default_goal || self.terms.tokens < DEFAULT_GOAL,
            "the player starts with {} tokens, at or over the default goal of {}, so she never \
             plays; set a higher goal, or goal=None with max_attempts",
            grouped(self.terms.tokens),
            grouped(DEFAULT_GOAL)
        );
        let machines = self.machines.bind(py).iter();
        machines
            .filter_map(|machine| machine.cast_into::<SlotMachine>().ok())
            .try_for_each(|machine| SlotMachine::_check_rules(&machine))
    }

    /// Refuses a visit with no goal that may never end. Only `solve` can answer for that.
    pub fn _check_playable(&self, py: Python<'_>) -> PyResult<()> {
        self._check_settings(py)?;
        self.live(py)?.check_open_ended()?;
        self.is_playable.get_or_init(|| ());
        Ok(())
    }

    /// The machines' names, which must differ.
    fn _names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        Ok(Names::of(&self.live(py)?.machines)?.list)
    }

    fn _repr_html_(slf: &Bound<'_, Self>) -> PyResult<String> {
        crate::bindings::upcalls::html(slf)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let machines = self.machines.bind(py).iter();
        let machines = Vec::from_iter(machines.map(|it| shown(&it))).join(", ");
        let goal = self.goal().map_or("None".into(), |goal| goal.to_string());
        let mut text = format!("Casino([{machines}], tokens={}, goal={goal}", self.tokens());
        if let Some(most) = self.max_attempts() {
            text += &format!(", max_attempts={most}");
        }
        if let Some(strategy) = &self.strategy {
            text += &format!(", strategy={}", shown(strategy.bind(py)));
        }
        Ok(text + ")")
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        pickling::reduce(slf, &slf.get().given_arguments())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.machines)?;
        visit.call(&self.strategy)
    }
}
