//! `SlotMachine`, made to be subclassed in Python.
//!
//! Its settings are ordinary attributes, read at each call, so that class attributes, properties
//! and later changes all work as they would in a Python class. No lock is held while Python runs.

use std::sync::{Mutex, OnceLock};

use num_bigint::BigUint;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit, intern};

use super::play::{Play, allowed, allows_penalties, read_payout, read_symbols};
use super::setup::{Setup, read_rules};
use crate::bindings::arguments::{natural, shown, type_name};
use crate::bindings::code::draws;
use crate::bindings::machine::{Machine, cost_of, label, name_of};
use crate::bindings::pickling::{VERSION, check_argument, check_version};
use crate::bindings::streams::{self, SharedStream, lock, read_seed};
use crate::bindings::{exit, upcalls};
use crate::error::require;
use crate::machine::Amount;

/// The entry of a pickled machine's attributes that holds the version, the stream's position and a
/// subclass's slots.
const STATE_KEY: &str = "__oddsmith__";

const ARGUMENTS: [&str; 6] = ["reels", "rules", "cost", "name", "seed", "allow_penalties"];

/// A slot machine: reels that spin, and a payout for what they show.
///
/// Give it `rules`, or subclass it and override `payout`. Each argument may be a class attribute
/// instead, and may be changed later.
///
///     class Lucky(SlotMachine):
///         reels = [["Bell", "Bar", "Cherry"]] * 3
///
///         def payout(self, symbols):
///             return 8 if len(set(symbols)) == 1 else 0
///
/// Attributes:
///     reels: For each reel a list of stops, or a mapping from symbol to weight.
///     rules: A list of `Rule`. The highest that matches pays.
///     cost: Tokens for one play, 1 by default. It is taken on wins too.
///     name: What a casino calls it. By default the name of its class.
///     seed: Makes its plays repeatable. Setting it starts them again.
///     allow_penalties: With True, a payout may be negative. It takes tokens from the player, down
///         to 0 at most, so a very large one loses everything.
///     pure: Set it to False to have it played call by call, without a warning.
#[pyclass(extends = Machine, subclass, frozen, dict, weakref, module = "oddsmith")]
pub struct SlotMachine {
    setup: Mutex<Option<Py<Setup>>>,
    /// Its own stream, with the seed that it came from.
    stream: Mutex<Option<(BigUint, SharedStream)>>,
    /// Set once its rules have been found to be in use, which takes a search of its code.
    uses_rules: OnceLock<()>,
}

/// The default `name`: that of the class.
#[pyclass(frozen, module = "oddsmith._core")]
struct ClassName;

#[pymethods]
impl ClassName {
    fn __get__<'py>(
        &self,
        machine: &Bound<'py, PyAny>,
        class: Option<&Bound<'py, PyType>>,
    ) -> PyResult<Bound<'py, PyString>> {
        class.unwrap_or(&machine.get_type()).name()
    }
}

impl SlotMachine {
    pub fn blank() -> PyClassInitializer<Self> {
        PyClassInitializer::from(Machine).add_subclass(Self {
            setup: Mutex::default(),
            stream: Mutex::default(),
            uses_rules: OnceLock::new(),
        })
    }

    /// Its reels and rules as they stand.
    pub fn setup<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Setup>> {
        let py = slf.py();
        let reels = slf.getattr(intern!(py, "reels"))?;
        let rules = slf.getattr(intern!(py, "rules"))?;
        let kept = lock(&slf.get().setup)
            .as_ref()
            .map(|setup| setup.bind(py).clone());
        if let Some(setup) = kept.filter(|setup| setup.get().is_current(&reels, &rules)) {
            return Ok(setup);
        }
        if reels.is_none() {
            return Err(PyValueError::new_err(format!(
                "{} has no reels; pass reels=[[\"Bell\", \"Bar\"]] * 3, or set them in the class",
                label(slf)
            )));
        }
        let setup = Bound::new(py, exit::inside(|| Setup::read(&reels, &rules))?)?;
        // Freeing the old one may run Python, so it outlives the lock.
        let old = lock(&slf.get().setup).replace(setup.clone().unbind());
        drop(old);
        Ok(setup)
    }

    /// Like `setup`, for a machine that pays by its rules.
    pub fn ruled_setup<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Setup>> {
        let setup = Self::setup(slf)?;
        if setup.get().labels.is_empty() {
            return Err(PyValueError::new_err(format!(
                "{} has no rules and no payout method of its own, so it cannot say what wins",
                label(slf)
            )));
        }
        Self::check_penalties(slf, setup.get())?;
        Ok(setup)
    }

    fn check_penalties(slf: &Bound<'_, Self>, setup: &Setup) -> PyResult<()> {
        if let Some((place, pays)) = setup.rules.penalty() {
            allowed(pays, slf, format_args!("rule {}: pays", place + 1))?;
        }
        Ok(())
    }

    /// Checks every setting as it stands. The reels may be still to come.
    fn check(slf: &Bound<'_, Self>) -> PyResult<()> {
        name_of(slf)?;
        cost_of(slf)?;
        allows_penalties(slf)?;
        Self::own_stream(slf)?;
        if !slf.getattr("reels")?.is_none() {
            Self::check_penalties(slf, Self::setup(slf)?.get())?;
        }
        Ok(())
    }

    /// Whether its method of this name is the one that `class` defines in Rust.
    pub fn uses(slf: &Bound<'_, Self>, class: &Bound<'_, PyType>, method: &str) -> PyResult<bool> {
        if !slf.is_instance(class)? {
            return Ok(false);
        }
        let native = class.getattr(method)?;
        Ok(type_name(&native) == "method_descriptor"
            && native
                .call_method1("__get__", (slf,))?
                .eq(slf.getattr(method)?)?)
    }

    fn own_stream(slf: &Bound<'_, Self>) -> PyResult<Option<SharedStream>> {
        let seed = read_seed(Some(&slf.getattr(intern!(slf.py(), "seed"))?))?;
        let mut own = lock(&slf.get().stream);
        if own.as_ref().map(|(seed, _)| seed) != seed.as_ref() {
            *own = seed.map(|seed| (seed.clone(), SharedStream::seeded(&seed)));
        }
        Ok(own.as_ref().map(|(_, stream)| stream.clone()))
    }

    /// Runs `call`, whose draws come from the machine's seed unless a call under way supplies them.
    fn with_own_stream<T>(
        slf: &Bound<'_, Self>,
        call: impl FnOnce() -> PyResult<T>,
    ) -> PyResult<T> {
        exit::inside(|| match Self::own_stream(slf)? {
            Some(own) if !streams::is_supplied() => own.supply(call),
            _ => call(),
        })
    }

    /// Its `random`, if that is a function other than `SlotMachine.random`. An attribute of that
    /// name which cannot be called, such as a `random.Random`, overrides nothing.
    fn own_random<'py>(slf: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (py, name) = (slf.py(), intern!(slf.py(), "random"));
        let (random, inherited) = (slf.getattr(name)?, py.get_type::<Self>().getattr(name)?);
        Ok((!random.is(inherited) && random.is_callable()).then_some(random))
    }

    /// Spins each reel by one call of the machine's own `random`, on the reel's total weight.
    fn spin_with<'py>(
        slf: &Bound<'py, Self>,
        random: &Bound<'py, PyAny>,
        setup: &Setup,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let mut symbols = Vec::with_capacity(setup.reels.len());
        for (reel, stops) in setup.reels.iter().zip(&setup.stops) {
            let total = reel.total();
            let answer = random.call1((total,))?;
            let what = format_args!("what {}.random({total}) returns", type_name(slf));
            let drawn = u64::try_from(natural(&answer, what, 0)?).unwrap_or(u64::MAX);
            require!(
                drawn < total,
                "{what} must be from 0 to {}, not {}",
                total - 1,
                shown(&answer)
            );
            symbols.push(&stops[reel.position(drawn)]);
        }
        PyTuple::new(slf.py(), symbols)
    }

    /// Like `_check_rules`, but quick enough for every play.
    pub fn check_rules_once(slf: &Bound<'_, Self>) -> PyResult<()> {
        match slf.get().uses_rules.get() {
            Some(()) => Ok(()),
            None => Self::_check_rules(slf),
        }
    }

    fn attributes<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        Ok(slf.getattr(intern!(slf.py(), "__dict__"))?.cast_into()?)
    }
}

#[pymethods]
impl SlotMachine {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    #[pyo3(
        text_signature = "(reels=None, *, rules=None, cost=None, name=None, seed=None, allow_penalties=None)"
    )]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        Self::blank()
    }

    #[pyo3(signature = (reels=None, *, rules=None, cost=None, name=None, seed=None, allow_penalties=None))]
    fn __init__<'py>(
        slf: &Bound<'py, Self>,
        reels: Option<&Bound<'py, PyAny>>,
        rules: Option<&Bound<'py, PyAny>>,
        cost: Option<&Bound<'py, PyAny>>,
        name: Option<&Bound<'py, PyAny>>,
        seed: Option<&Bound<'py, PyAny>>,
        allow_penalties: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        let given = [reels, rules, cost, name, seed, allow_penalties];
        for (attribute, value) in ARGUMENTS.into_iter().zip(given) {
            value
                .map(|value| slf.setattr(attribute, value))
                .transpose()?;
        }
        // A subclass's own `__init__` may not have finished, so only what it passed can be checked.
        let is_finished = type_name(&slf.get_type().getattr("__init__")?) == "wrapper_descriptor";
        if is_finished {
            Self::check(slf)?;
        }
        name.map(|_| name_of(slf)).transpose()?;
        cost.map(|_| cost_of(slf)).transpose()?;
        allow_penalties.map(|_| allows_penalties(slf)).transpose()?;
        reels.map(|_| Self::setup(slf)).transpose()?;
        rules.map(read_rules).transpose().map(drop)
    }

    #[classattr]
    fn reels() -> Option<()> {
        None
    }

    #[classattr]
    fn rules(py: Python<'_>) -> Py<PyTuple> {
        PyTuple::empty(py).unbind()
    }

    #[classattr]
    fn cost() -> u64 {
        1
    }

    #[classattr]
    fn name() -> ClassName {
        ClassName
    }

    #[classattr]
    fn pure() -> bool {
        true
    }

    #[classattr]
    fn allow_penalties() -> bool {
        false
    }

    /// Makes the machine's plays repeatable, or None. Setting it starts them again.
    #[getter]
    fn get_seed<'py>(slf: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, PyAny>>> {
        Self::attributes(slf)?.get_item(intern!(slf.py(), "seed"))
    }

    #[setter]
    fn set_seed(slf: &Bound<'_, Self>, seed: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        Self::attributes(slf)?.set_item("seed", read_seed(seed)?)?;
        *lock(&slf.get().stream) = None;
        Ok(())
    }

    /// Spin the reels, and give a tuple of what they show. You may override this.
    ///
    /// If you override `random`, it is called once for each reel, with the reel's total weight.
    fn spin<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let setup = Self::setup(slf)?;
        if let Some(random) = Self::own_random(slf)? {
            return Self::with_own_stream(slf, || Self::spin_with(slf, &random, setup.get()));
        }
        let Setup { reels, stops, .. } = setup.get();
        if draws::is_followed() {
            let mut shown = Vec::with_capacity(reels.len());
            for ((reel, stops), faces) in reels.iter().zip(stops).zip(setup.get().faces(slf.py())?)
            {
                let symbol = |stop: usize| Some(stops[stop].clone_ref(slf.py()));
                shown.push(&stops[draws::draw_stop(slf.py(), faces, reel.total(), symbol)?]);
            }
            return PyTuple::new(slf.py(), shown);
        }
        let shown: Vec<_> = streams::draw(Self::own_stream(slf)?.as_ref(), |stream| {
            reels
                .iter()
                .zip(stops)
                .map(|(reel, stops)| &stops[reel.spin(stream)])
                .collect()
        })?;
        PyTuple::new(slf.py(), shown)
    }

    /// The tokens that these symbols win: the highest matching rule, or 0. You may override this.
    fn payout(slf: &Bound<'_, Self>, symbols: &Bound<'_, PyAny>) -> PyResult<Amount> {
        let setup = Self::ruled_setup(slf)?;
        let best = setup.get().rules.best(&setup.get().numbers(symbols)?);
        Ok(best.map_or(0, |(_, pays)| pays))
    }

    /// Play once: `spin`, then `payout`. The result has `symbols` and `payout`.
    fn play(slf: &Bound<'_, Self>) -> PyResult<Play> {
        let py = slf.py();
        let play = || {
            Self::check_rules_once(slf)?;
            let spun = slf.call_method0(intern!(py, "spin"))?;
            let symbols = read_symbols(&spun, "what spin() returns")?;
            let spun = if spun.is_instance_of::<PyList>() {
                &spun
            } else {
                symbols.as_any()
            };
            let amount = slf.call_method1(intern!(py, "payout"), (spun,))?;
            Ok(Play {
                payout: read_payout(&amount, slf, &symbols)?,
                symbols: symbols.unbind(),
            })
        };
        Self::with_own_stream(slf, play)
    }

    /// A random whole number from 0 to `n - 1`, each exactly as likely.
    ///
    /// Use it in your own `spin`, `payout` or strategy. `solve` then follows every result, and the
    /// seed of a visit, a simulation or a machine's `play` replays it.
    #[staticmethod]
    fn random(n: &Bound<'_, PyAny>) -> PyResult<BigUint> {
        let bound = natural(n, "n", 1)?;
        if draws::is_followed() {
            let results = u64::try_from(&bound).unwrap_or(u64::MAX);
            return draws::draw_below(n.py(), results, 0).map(BigUint::from);
        }
        streams::draw(None, |stream| match u64::try_from(&bound) {
            Ok(small) => stream.below(small).into(),
            Err(_) => stream.below_big(&bound),
        })
    }

    /// A copy of the same class, but for the arguments given, as in `machine.replace(cost=2)`.
    ///
    /// A seeded copy starts its plays again. A subclass's `__init__` is not run again.
    #[pyo3(signature = (**changes))]
    fn replace<'py>(
        slf: &Bound<'py, Self>,
        changes: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, Self>> {
        let _guard = exit::CallGuard::enter()?;
        let copy = slf.py().import("copy")?.call_method1("deepcopy", (slf,))?;
        let copy = copy.cast_into::<Self>()?;
        *lock(&copy.get().stream) = None;
        for (name, value) in changes.into_iter().flatten() {
            check_argument(&name, &ARGUMENTS)?;
            // As in the constructor, None leaves a setting to the class. A seed of None is none.
            if value.is_none() && !name.eq("seed")? {
                Self::attributes(&copy)?.call_method1("pop", (name, value))?;
            } else {
                copy.setattr(name.cast()?, value)?;
            }
        }
        Self::check(&copy)?;
        Ok(copy)
    }

    /// Refuses a machine that was given rules and cannot use them.
    pub fn _check_rules(slf: &Bound<'_, Self>) -> PyResult<()> {
        let rules = slf.getattr(intern!(slf.py(), "rules"))?;
        let is_list = rules.is_instance_of::<PyList>() || rules.is_instance_of::<PyTuple>();
        if is_list && !rules.is_empty()? {
            if !matches!(Self::_overridden(slf)?[..], [] | ["spin"]) {
                upcalls::CHECK_RULES.call(slf.py(), (slf,))?;
            }
            slf.get().uses_rules.get_or_init(|| ());
        }
        Ok(())
    }

    /// Which of `spin`, `payout` and `play` are not those of `SlotMachine`. A `random` of its own
    /// makes `spin` its own too.
    pub fn _overridden(slf: &Bound<'_, Self>) -> PyResult<Vec<&'static str>> {
        let mut overridden = Vec::new();
        for method in ["spin", "payout", "play"] {
            if !Self::uses(slf, &slf.py().get_type::<Self>(), method)?
                || (method == "spin" && Self::own_random(slf)?.is_some())
            {
                overridden.push(method);
            }
        }
        Ok(overridden)
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let mut parts = Vec::new();
        for name in ARGUMENTS {
            if let Some(value) = Self::attributes(slf)?.get_item(name)? {
                parts.push(format!("{name}={}", shown(&value)));
            }
        }
        Ok(format!("{}({})", type_name(slf), parts.join(", ")))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let new = slf.py().import("copyreg")?.getattr("__newobj__")?;
        (new, (slf.get_type(),), slf.call_method0("__getstate__")?).into_bound_py_any(slf.py())
    }

    fn __getstate__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let py = slf.py();
        let slots = PyDict::new(py);
        for name in py
            .import("copyreg")?
            .call_method1("_slotnames", (slf.get_type(),))?
            .try_iter()?
        {
            let name: String = name?.extract()?;
            if let Some(value) = slf.getattr_opt(&name)? {
                slots.set_item(name, value)?;
            }
        }
        let position = Self::own_stream(slf)?.map_or(0, |stream| stream.position());
        let state = Self::attributes(slf)?.copy()?;
        state.set_item(STATE_KEY, (VERSION, position, slots))?;
        Ok(state)
    }

    fn __setstate__(slf: &Bound<'_, Self>, state: &Bound<'_, PyDict>) -> PyResult<()> {
        let (state, attributes) = (state.copy()?, Self::attributes(slf)?);
        let ours = state.call_method1("pop", (STATE_KEY, slf.py().None()))?;
        if ours.is_none() {
            // A subclass's own `__getstate__` gave its attributes alone.
            return attributes.update(state.as_mapping());
        }
        check_version(
            &ours
                .cast::<PyTuple>()?
                .iter()
                .next()
                .into_bound_py_any(slf.py())?,
        )?;
        let (_, position, slots): (u32, u128, Bound<'_, PyDict>) = ours.extract()?;
        attributes.update(state.as_mapping())?;
        let set = slf.py().get_type::<PyAny>().getattr("__setattr__")?;
        for (name, value) in slots.copy()? {
            set.call1((slf, name, value))?;
        }
        Self::own_stream(slf)?.inspect(|stream| stream.seek(position));
        Ok(())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.setup
            .try_lock()
            .map_or(Ok(()), |setup| visit.call(&*setup))
    }

    fn __clear__(&self) {
        let setup = lock(&self.setup).take();
        drop(setup);
    }
}
