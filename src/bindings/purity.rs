//! Watches a user's function for signs that it depends on more than its argument.

use std::fmt::Display;

use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyList, PyModule, PyString, PyTuple, PyType};
use rustc_hash::FxHashSet;

use super::arguments::{shown, type_name};
use super::errors::ImpureError;
use super::interrupt::Breather;
use super::streams::SharedStream;

/// A snapshot stops at this many values.
const MAX_VALUES: usize = 2_000_000;

pub fn impure(who: &str, reason: impl Display) -> PyErr {
    ImpureError::new_err(format!("{who} is impure: {reason}"))
}

/// The error for an answer that differed on the second pass.
pub fn wavers(who: &str, argument: &Bound<'_, PyAny>) -> PyErr {
    impure(
        who,
        format_args!(
            "asked twice about {}, it gave different answers",
            shown(argument)
        ),
    )
}

/// Refuses a machine or strategy that sets `pure = False`.
pub fn check_declared(subject: &Bound<'_, PyAny>, who: &str) -> PyResult<()> {
    match subject.getattr_opt("pure")? {
        Some(pure) if !pure.is_truthy()? => Err(impure(who, "it sets pure = False")),
        _ => Ok(()),
    }
}

/// Runs `calls` to `subject`, which is a copy, and fails if they change it or draw random numbers.
pub fn observe(
    subject: &Bound<'_, PyAny>,
    who: &str,
    calls: impl FnOnce() -> PyResult<()>,
) -> PyResult<()> {
    let py = subject.py();
    let shared = class_attributes(subject)?;
    let attributes = || -> PyResult<_> {
        let shared = class_attributes(subject)?
            .into_iter()
            .map(|(_, _, value)| value);
        Snapshot::of(shared.chain([subject.clone()]).collect())
    };
    let own = generators_in_reach(subject, &shared);
    let generators = || -> PyResult<_> {
        Ok([
            generator_state(py, "random", "getstate")?,
            generator_state(py, "numpy.random", "get_state")?,
            Some(Snapshot::of(own.clone())?),
        ])
    };
    let (attributes_before, generators_before) = (attributes()?, generators()?);
    let stream = SharedStream::seeded(&BigUint::ZERO);
    let called = stream.supply(calls);
    let has_changed = attributes()?.differs_from(&attributes_before);
    // The copy shares its class with the user's own object.
    for (class, name, value) in shared {
        if class
            .getattr("__dict__")?
            .get_item(&name)
            .is_ok_and(|now| !now.is(&value))
        {
            class.setattr(name, value)?;
        }
    }
    called?;

    if stream.position() > 0 {
        return Err(impure(
            who,
            "it draws from SlotMachine.random or spins a game",
        ));
    }
    let owners = ["Python's global", "numpy's global", "a random"];
    for ((now, before), owner) in generators()?.iter().zip(&generators_before).zip(owners) {
        if now
            .as_ref()
            .zip(before.as_ref())
            .is_some_and(|(now, before)| now.differs_from(before))
        {
            return Err(impure(who, format_args!("it draws from {owner} generator")));
        }
    }
    if has_changed {
        return Err(impure(who, "its attributes change as it is called"));
    }
    Ok(())
}

/// The state of a module's global generator, if that module is in use.
fn generator_state<'py>(
    py: Python<'py>,
    module: &str,
    getter: &str,
) -> PyResult<Option<Snapshot<'py>>> {
    let Ok(module) = py.import("sys")?.getattr("modules")?.get_item(module) else {
        return Ok(None);
    };
    let state = module.call_method0(getter).ok();
    state.map(|state| Snapshot::of(vec![state])).transpose()
}

/// The generators among the global and closure variables of the subject's functions.
fn generators_in_reach<'py>(
    subject: &Bound<'py, PyAny>,
    shared: &[ClassAttribute<'py>],
) -> Vec<Bound<'py, PyAny>> {
    let values = |owner: &Bound<'py, PyAny>, name| {
        let dict = owner.getattr(name).ok()?.cast_into::<PyDict>().ok()?;
        Some(dict.values())
    };
    let mut functions = vec![subject.clone()];
    functions.extend(shared.iter().map(|(_, _, value)| value.clone()));
    functions.extend(values(subject, "__dict__").into_iter().flatten());
    let mut variables = Vec::new();
    for function in functions.iter().filter(|it| type_name(it) == "function") {
        variables.extend(values(function, "__globals__").into_iter().flatten());
        let cells = function.getattr("__closure__").ok();
        let cells = cells.and_then(|cells| cells.cast_into::<PyTuple>().ok());
        let content = |cell: Bound<'py, PyAny>| cell.getattr("cell_contents").ok();
        variables.extend(cells.into_iter().flatten().filter_map(content));
    }
    variables.retain(|value| ["Random", "Generator", "RandomState"].contains(&&*type_name(value)));
    variables
}

type ClassAttribute<'py> = (Bound<'py, PyAny>, String, Bound<'py, PyAny>);

/// The attributes that the subject's classes hold, but for Python's own.
fn class_attributes<'py>(subject: &Bound<'py, PyAny>) -> PyResult<Vec<ClassAttribute<'py>>> {
    let mut attributes = Vec::new();
    for class in subject.get_type().mro() {
        for entry in class
            .getattr("__dict__")?
            .call_method0("items")?
            .try_iter()?
        {
            let (name, value): (String, _) = entry?.extract()?;
            if !name.starts_with("__") {
                attributes.push((class.clone(), name, value));
            }
        }
    }
    Ok(attributes)
}

/// Objects taken apart, as pickle would, into a row of plain values and things known by identity.
struct Snapshot<'py>(Vec<Bound<'py, PyAny>>);

impl<'py> Snapshot<'py> {
    fn of(mut waiting: Vec<Bound<'py, PyAny>>) -> PyResult<Self> {
        let (mut values, mut opened, mut addresses) =
            (Vec::new(), Vec::new(), FxHashSet::default());
        let mut breather = Breather::new();
        while let Some(object) = waiting.pop().filter(|_| values.len() < MAX_VALUES) {
            let py = object.py();
            breather.breathe(py)?;
            if addresses.contains(&object.as_ptr()) {
                continue;
            }
            let Some(parts) = parts(&object) else {
                values.push(object);
                continue;
            };
            values.push(PyInt::new(py, parts.len()).into_any());
            waiting.extend(parts);
            addresses.insert(object.as_ptr());
            // Kept alive, so that no other object takes its address.
            opened.push(object);
        }
        Ok(Self(values))
    }

    fn differs_from(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&Bound<'_, PyAny>, &Bound<'_, PyAny>)| {
            let is_nan = |value: &Bound<'_, PyAny>| value.extract::<f64>().is_ok_and(f64::is_nan);
            one.is(other) || one.eq(other).unwrap_or(false) || (is_nan(one) && is_nan(other))
        };
        self.0.len() != other.0.len() || !self.0.iter().zip(&other.0).all(is_same)
    }
}

/// What an object is made of, or None if it is plain or cannot be opened.
fn parts<'py>(object: &Bound<'py, PyAny>) -> Option<Vec<Bound<'py, PyAny>>> {
    let is_plain = object.is_none()
        || object.is_instance_of::<PyInt>()
        || object.is_instance_of::<PyFloat>()
        || object.is_instance_of::<PyString>()
        || object.is_instance_of::<PyBytes>()
        || object.is_instance_of::<PyType>()
        || object.is_instance_of::<PyModule>();
    if is_plain {
        return None;
    }
    if let Ok(dict) = object.cast_exact::<PyDict>() {
        return Some(dict.items().iter().collect());
    }
    let all = |items: &Bound<'py, PyAny>| items.try_iter().ok()?.collect::<PyResult<Vec<_>>>().ok();
    if object.is_exact_instance_of::<PyList>() || object.is_exact_instance_of::<PyTuple>() {
        return all(object);
    }
    if type_name(object) == "function" {
        return Some(vec![
            object.getattr("__code__").ok()?,
            object.getattr("__dict__").ok()?,
        ]);
    }
    let recipe = object.call_method1("__reduce_ex__", (4,)).ok()?;
    let recipe = recipe.cast::<PyTuple>().ok()?;
    // The fourth and fifth entries are iterators over a list's or a dict's content.
    let mut parts: Vec<_> = recipe.iter().take(3).collect();
    parts.extend(
        recipe
            .iter()
            .skip(3)
            .take(2)
            .filter_map(|items| all(&items))
            .flatten(),
    );
    Some(parts)
}
