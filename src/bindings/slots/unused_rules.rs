//! Refuses a machine that was given rules and cannot use them.
//!
//! Rules are used by `SlotMachine.payout`, and by code that reads `rules`. The search goes from the
//! machine's `play` through every name in its code, and runs none of it. A value that it cannot see
//! into counts as using the rules, so only a machine that surely ignores them is refused.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{
    PyCFunction, PyCode, PyDict, PyFloat, PyFrozenSet, PyFunction, PyInt, PyList, PyModule,
    PyRange, PySet, PyString, PyTuple, PyType,
};
use rustc_hash::FxHashSet;

use super::machine::SlotMachine;
use super::play::Play;
use super::rule::Rule;
use crate::bindings::arguments::type_name;
use crate::bindings::machine::label;
use crate::error::require;

type Value<'py> = Bound<'py, PyAny>;

/// Whether the machine's `rules` hold a `Rule`.
pub fn has_rules(machine: &Bound<'_, SlotMachine>) -> PyResult<bool> {
    let rules = machine.getattr(intern!(machine.py(), "rules"))?;
    let is_listed = rules.is_instance_of::<PyList>() || rules.is_instance_of::<PyTuple>();
    Ok(is_listed && rules.len()? > 0 && rules.get_item(0)?.is_instance_of::<Rule>())
}

pub fn check(machine: &Bound<'_, SlotMachine>) -> PyResult<()> {
    require!(
        !has_rules(machine)? || are_overridden(machine)? || may_use_rules(machine)?,
        "the rules of {} are not used, as it has its own way to pay. To pay by the rules, write \
         SlotMachine(machine.reels, rules=machine.rules, cost=machine.cost); to pay as it does \
         now, leave them out",
        label(machine)
    );
    Ok(())
}

/// The `__dict__` of a class and of each of its bases, in the order of lookup.
fn namespaces<'py>(class: &Bound<'py, PyType>) -> PyResult<Vec<Value<'py>>> {
    let bases = class.mro();
    bases.iter().map(|base| base.getattr("__dict__")).collect()
}

/// Whether a subclass, or the machine itself, puts a method in the place of the rules on purpose.
fn are_overridden(machine: &Bound<'_, SlotMachine>) -> PyResult<bool> {
    let pays =
        |space: &Value<'_>| PyResult::Ok(space.contains("payout")? || space.contains("play")?);
    let own = machine.getattr("__dict__")?;
    if pays(&own)? || own.contains("rules")? {
        return pays(&own);
    }
    for space in namespaces(&machine.get_type())? {
        if space.contains("rules")? {
            break;
        } else if pays(&space)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The names and texts in a function's code, and in the code nested in it.
fn names_in(function: &Value<'_>) -> PyResult<Vec<String>> {
    let (mut names, mut waiting) = (Vec::new(), vec![function.getattr("__code__")?]);
    while let Some(code) = waiting.pop() {
        names.extend(code.getattr("co_names")?.extract::<Vec<String>>()?);
        for constant in code.getattr("co_consts")?.try_iter()? {
            let constant = constant?;
            if constant.is_instance_of::<PyCode>() {
                waiting.push(constant);
            } else {
                names.extend(constant.extract::<String>());
            }
        }
    }
    Ok(names)
}

/// What these `names` of a function may stand for: its globals, closure and defaults, and the
/// attributes of the machine and of each machine class among those.
fn named_values<'py>(
    function: &Value<'py>,
    names: &[String],
    machine: &Bound<'py, SlotMachine>,
) -> PyResult<Vec<Value<'py>>> {
    let mut values = vec![machine.get_type().into_any()];
    for space in [
        function.getattr("__globals__")?,
        machine.getattr("__dict__")?,
    ] {
        values.extend(names.iter().filter_map(|name| space.get_item(name).ok()));
    }
    let cells: Option<Vec<Value<'_>>> = function.getattr("__closure__")?.extract()?;
    let contents = |cell: &Value<'py>| cell.getattr("cell_contents").ok();
    values.extend(cells.iter().flatten().filter_map(contents));

    let mut found = vec![
        function.getattr("__defaults__")?,
        function.getattr("__kwdefaults__")?,
    ];
    for value in values {
        match value.cast::<PyType>() {
            Ok(class) if class.is_subclass_of::<SlotMachine>()? => {
                let spaces = namespaces(class)?;
                for name in names {
                    // `super()` goes on from base to base, but no method written in Rust calls it.
                    for attribute in spaces.iter().filter_map(|space| space.get_item(name).ok()) {
                        let is_last = is_native_method(&attribute);
                        found.push(attribute);
                        if is_last {
                            break;
                        }
                    }
                }
            }
            _ => found.push(value),
        }
    }
    Ok(found)
}

fn is_native_method(value: &Value<'_>) -> bool {
    type_name(value) == "method_descriptor"
}

/// Whether a value holds none of the user's code: plain data, `Play`, or the standard library.
fn is_inert(value: &Value<'_>) -> PyResult<bool> {
    let module = if value.is(value.py().get_type::<Play>()) {
        return Ok(true);
    } else if value.is_instance_of::<PyModule>() {
        value.getattr("__name__")?
    } else if value.is_instance_of::<PyType>() {
        value.getattr("__module__")?
    } else {
        return Ok(value.is_none()
            || value.is_instance_of::<PyInt>()
            || value.is_instance_of::<PyFloat>()
            || value.is_instance_of::<PyString>()
            || value.is_instance_of::<PyRange>()
            || is_native_method(value)
            || value.is_instance_of::<PyCFunction>());
    };
    let standard = value.py().import("sys")?.getattr("stdlib_module_names")?;
    standard.contains(module)
}

fn may_use_rules(machine: &Bound<'_, SlotMachine>) -> PyResult<bool> {
    let (class, base) = (machine.get_type(), machine.py().get_type::<SlotMachine>());
    let (by_rules, inherited_play) = (base.getattr("payout")?, base.getattr("play")?);
    let (mut waiting, mut seen) = (vec![class.getattr("play")?], FxHashSet::default());
    while let Some(value) = waiting.pop() {
        if !seen.insert(value.as_ptr()) {
            continue;
        } else if value.is(&by_rules) {
            return Ok(true);
        } else if value.is(&inherited_play) {
            waiting.extend([class.getattr("spin")?, class.getattr("payout")?]);
        } else if value.is_instance_of::<PyFunction>() {
            let names = names_in(&value)?;
            if names.iter().any(|name| name == "rules") {
                return Ok(true);
            }
            waiting.extend(named_values(&value, &names, machine)?);
        } else if matches!(&*type_name(&value), "staticmethod" | "classmethod") {
            waiting.push(value.getattr("__func__")?);
        } else if let Ok(dict) = value.cast_exact::<PyDict>() {
            waiting.extend(dict.iter().flat_map(|(key, entry)| [key, entry]));
        } else if value.is_exact_instance_of::<PyList>()
            || value.is_exact_instance_of::<PyTuple>()
            || value.is_exact_instance_of::<PySet>()
            || value.is_exact_instance_of::<PyFrozenSet>()
        {
            waiting.extend(value.try_iter()?.collect::<PyResult<Vec<_>>>()?);
        } else if !is_inert(&value)? {
            return Ok(true);
        }
    }
    Ok(false)
}
