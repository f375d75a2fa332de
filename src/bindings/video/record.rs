//! What the small classes of video slots share: each is its constructor's arguments and no more.

use pyo3::PyClass;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::bindings::pickling::{self, Reduced};

/// Compares, prints and pickles an object by the attributes that its class lists in `_fields`.
#[pyclass(subclass, frozen, module = "oddsmith._core")]
pub struct VideoRecord;

/// A new object of a subclass.
pub fn record<T: PyClass<BaseType = VideoRecord>>(fields: T) -> PyClassInitializer<T> {
    PyClassInitializer::from(VideoRecord).add_subclass(fields)
}

/// `dict` as a mapping that refuses changes, since they would not reach the game.
pub fn read_only<'py>(dict: Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    crate::bindings::upcalls::READ_ONLY_DICT.call(dict.py(), (dict,))
}

fn with_names<T>(
    object: &Bound<'_, PyAny>,
    call: impl FnOnce(&[&str]) -> PyResult<T>,
) -> PyResult<T> {
    let names: Vec<String> = object.getattr("_fields")?.extract()?;
    call(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

#[pymethods]
impl VideoRecord {
    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, Self>) -> PyResult<bool> {
        let is_alike = slf.get_type().is(other.get_type());
        Ok(is_alike && with_names(slf, |names| pickling::equal(slf, other, names))?)
    }

    fn __hash__(slf: &Bound<'_, Self>) -> PyResult<isize> {
        let mut values: Vec<_> = with_names(slf, |names| {
            names.iter().map(|name| slf.getattr(name)).collect()
        })?;
        values.retain(|value| !value.is_instance_of::<PyDict>());
        PyTuple::new(slf.py(), values)?.hash()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        // A class may name an option, with its default, that a beginner need not see.
        let mut unsaid = String::new();
        if let Some(option) = slf.getattr_opt("_unsaid")? {
            let (name, default): (String, Bound<'_, PyAny>) = option.extract()?;
            if slf.getattr(&name)?.eq(default)? {
                unsaid = name;
            }
        }
        with_names(slf, |names| {
            let said: Vec<_> = names.iter().copied().filter(|&it| it != unsaid).collect();
            pickling::repr(slf, &said)
        })
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        with_names(slf, |names| pickling::reduce(slf, names))
    }
}
