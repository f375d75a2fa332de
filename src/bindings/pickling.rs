//! Pickles, reprs and `replace` for classes that are their constructor's arguments.
//!
//! Stored pickles name `oddsmith._core.rebuild`, so that name and its arguments are permanent.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use super::arguments::{shown, string, suggestion, type_name};

/// The version of what pickles hold. A release that changes any pickle's contents raises it, so
/// that a migration can go by the number. Releases 0.1 and 0.2 wrote 1.
pub const VERSION: u32 = 2;

/// What `__reduce__` gives: a function and its arguments.
pub type Reduced<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// Refuses a pickle that this release cannot read.
#[pyfunction]
pub fn check_version(version: &Bound<'_, PyAny>) -> PyResult<()> {
    if version
        .extract::<u32>()
        .is_ok_and(|found| (1..=VERSION).contains(&found))
    {
        return Ok(());
    }
    Err(PyValueError::new_err(format!(
        "this pickle has version {}, and this oddsmith reads up to version {VERSION}; upgrade oddsmith",
        shown(version)
    )))
}

/// The attributes of these `names`, as keyword arguments.
pub fn arguments<'py>(object: &Bound<'py, PyAny>, names: &[&str]) -> PyResult<Bound<'py, PyDict>> {
    let arguments = PyDict::new(object.py());
    for name in names {
        arguments.set_item(name, object.getattr(name)?)?;
    }
    Ok(arguments)
}

/// `__reduce__` for an object that its class makes again from the attributes of these `names`.
pub fn reduce<'py>(object: &Bound<'py, PyAny>, names: &[&str]) -> PyResult<Reduced<'py>> {
    let py = object.py();
    let recipe = (VERSION, object.get_type(), arguments(object, names)?);
    let rebuild = py.import("oddsmith._core")?.getattr("rebuild")?;
    Ok((rebuild, recipe.into_pyobject(py)?))
}

/// Refuses an argument of `replace` that is none of these `names`.
pub fn check_argument(name: &Bound<'_, PyAny>, names: &[&str]) -> PyResult<()> {
    let known = PyTuple::new(name.py(), names)?;
    if known.contains(name)? {
        return Ok(());
    }
    let hint = suggestion(name, &known.iter().collect::<Vec<_>>());
    Err(PyTypeError::new_err(format!(
        "replace() has no argument {}{hint}",
        shown(name)
    )))
}

/// Whether two objects agree in the attributes of these `names`.
pub fn equal(one: &Bound<'_, PyAny>, other: &Bound<'_, PyAny>, names: &[&str]) -> PyResult<bool> {
    arguments(one, names)?.eq(arguments(other, names)?)
}

/// `Class(name=value, ...)` for the attributes of these `names` that are not None.
pub fn repr(object: &Bound<'_, PyAny>, names: &[&str]) -> PyResult<String> {
    let mut parts = Vec::new();
    for (name, value) in arguments(object, names)? {
        if !value.is_none() {
            parts.push(format!("{name}={}", super::exit::inside(|| value.repr())?));
        }
    }
    Ok(format!("{}({})", type_name(object), parts.join(", ")))
}

/// Makes a pickled object again. Its constructor checks the arguments as it would a user's, unless
/// its class has a migration such as `_from_version_1`.
#[pyfunction]
pub fn rebuild<'py>(
    version: &Bound<'py, PyAny>,
    kind: &Bound<'py, PyType>,
    arguments: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    check_version(version)?;
    for name in arguments.keys() {
        string(&name, "the name of an argument")?;
    }
    let migration = kind.getattr_opt(format!("_from_version_{version}"))?;
    migration.as_ref().unwrap_or(kind).call((), Some(arguments))
}
