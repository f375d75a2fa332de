//! Reads and writes what a Python object holds, as a row of values.
//!
//! `oddsmith._code.layouts` gives each object a layout. The commonest are read here, for speed, and
//! the others by the layout's own methods.
#![allow(unsafe_code)]

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyList, PySet, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit, ffi, intern};

/// How an object is saved, and what its row has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It is interned by its address.
    Constant,
    /// It never changes. Its row is `[object, key]`, to intern by that key, or `[value]` to write.
    Atom,
    Tuple,
    /// It never changes, and its layout reads it and builds another.
    Frozen,
    List,
    /// Its keys and values in turn.
    Dict,
    /// Its members in the order of their hashes.
    Set,
    /// A variable of a closure: its value, if it has one.
    Cell,
    /// A global variable: its value, if it has one.
    Global,
    /// An object with a `__dict__`: its class, and then as that dict.
    Instance,
    /// As its dict, which only its layout can write.
    Class,
    /// It can change, and its layout reads and writes it.
    Other,
}

impl Kind {
    pub fn of(layout: &Bound<'_, PyAny>) -> PyResult<Self> {
        let name: String = layout.getattr(intern!(layout.py(), "kind"))?.extract()?;
        Ok(match name.as_str() {
            "constant" => Self::Constant,
            "atom" => Self::Atom,
            "tuple" => Self::Tuple,
            "frozen" => Self::Frozen,
            "list" => Self::List,
            "dict" => Self::Dict,
            "set" => Self::Set,
            "cell" => Self::Cell,
            "global" => Self::Global,
            "instance" => Self::Instance,
            "class" => Self::Class,
            _ => Self::Other,
        })
    }

    pub fn can_change(self) -> bool {
        !matches!(
            self,
            Self::Constant | Self::Atom | Self::Tuple | Self::Frozen
        )
    }
}

/// One object, ready to be read and written.
pub struct Place {
    pub kind: Kind,
    pub object: Py<PyAny>,
    /// The dict of a `Class` or a `Global`; for the rest, the layout.
    source: Py<PyAny>,
    /// The name of a `Global`; for the rest, the layout.
    detail: Py<PyAny>,
}

impl Place {
    pub fn new(kind: Kind, layout: &Bound<'_, PyAny>, object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = object.py();
        let (source, detail) = match kind {
            Kind::Global => (
                object.getattr(intern!(py, "namespace"))?.unbind(),
                object.getattr(intern!(py, "name"))?.unbind(),
            ),
            Kind::Class => (
                layout.call_method1("namespace", (object,))?.unbind(),
                layout.clone().unbind(),
            ),
            _ => (layout.clone().unbind(), layout.clone().unbind()),
        };
        Ok(Self {
            kind,
            object: object.clone().unbind(),
            source,
            detail,
        })
    }

    pub fn clone_ref(&self, py: Python<'_>) -> Self {
        Self {
            kind: self.kind,
            object: self.object.clone_ref(py),
            source: self.source.clone_ref(py),
            detail: self.detail.clone_ref(py),
        }
    }

    pub fn read<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (object, source) = (self.object.bind(py), self.source.bind(py));
        let pairs = |dict: &Bound<'py, PyAny>| {
            let items = dict.cast::<PyDict>()?.iter();
            PyResult::Ok(items.flat_map(|(key, value)| [key, value]))
        };
        Ok(match self.kind {
            Kind::Tuple => object.cast::<PyTuple>()?.iter().collect(),
            Kind::List => object.cast::<PyList>()?.iter().collect(),
            Kind::Dict => pairs(object)?.collect(),
            Kind::Class => pairs(source)?.collect(),
            Kind::Instance => {
                let class = std::iter::once(object.get_type().into_any());
                class.chain(pairs(&attributes(object)?)?).collect()
            }
            Kind::Set => {
                let mut members: Vec<_> = object.cast::<PySet>()?.iter().collect();
                members.sort_by_cached_key(|member| member.hash().unwrap_or(0));
                members
            }
            Kind::Cell => Vec::from_iter(object.getattr(intern!(py, "cell_contents")).ok()),
            Kind::Global => Vec::from_iter(source.cast::<PyDict>()?.get_item(&self.detail)?),
            _ => source
                .call_method1(intern!(py, "read"), (object,))?
                .extract()?,
        })
    }

    /// Whether it holds the values of `row`.
    #[inline]
    pub fn holds(&self, py: Python<'_>, row: &[Py<PyAny>]) -> PyResult<bool> {
        let (object, source) = (self.object.bind(py), self.source.bind(py));
        let is_identical = match self.kind {
            Kind::List => list_is(object.cast()?, row),
            Kind::Dict => dict_is(object.cast()?, row),
            Kind::Class => dict_is(source.cast()?, row),
            Kind::Instance => {
                object.get_type_ptr().cast() == row[0].as_ptr()
                    && dict_is(attributes(object)?.cast()?, &row[1..])
            }
            _ => false,
        };
        Ok(is_identical || is_same_row(&self.read(py)?, row))
    }

    /// Gives it the values of `row`.
    pub fn write(&self, py: Python<'_>, row: &[Py<PyAny>]) -> PyResult<()> {
        let (object, source) = (self.object.bind(py), self.source.bind(py));
        match (self.kind, row) {
            (Kind::List, _) => {
                let list = object.cast::<PyList>()?;
                list.set_slice(0, list.len(), PyList::new(py, row)?.as_any())
            }
            (Kind::Dict, _) => write_dict(object.cast()?, row),
            (Kind::Instance, [class, row @ ..]) => {
                if !object.get_type().is(class) {
                    let set = py.get_type::<PyAny>().getattr("__setattr__")?;
                    set.call1((object, "__class__", class))?;
                }
                write_dict(attributes(object)?.cast()?, row)
            }
            (Kind::Set, _) => {
                let set = object.cast::<PySet>()?;
                set.clear();
                row.iter().try_for_each(|member| set.add(member))
            }
            (Kind::Cell, [value]) => object.setattr(intern!(py, "cell_contents"), value),
            (Kind::Cell, _) => object.delattr(intern!(py, "cell_contents")),
            (Kind::Global, [value]) => source.set_item(&self.detail, value),
            (Kind::Global, _) => source
                .call_method1("pop", (&self.detail, py.None()))
                .map(drop),
            _ => self
                .detail
                .call_method1(py, intern!(py, "write"), (object, row))
                .map(drop),
        }
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        [&self.object, &self.source, &self.detail]
            .into_iter()
            .try_for_each(|held| visit.call(held))
    }
}

/// An object's `__dict__`, whatever its class does about attributes.
#[inline]
fn attributes<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the object is alive, and the call gives a new reference or sets an error.
    unsafe {
        let dict = ffi::PyObject_GenericGetDict(object.as_ptr(), std::ptr::null_mut());
        Bound::from_owned_ptr_or_err(object.py(), dict)
    }
}

/// Whether a list holds these very objects. Like `dict_is`, it runs after every call of a user's
/// function, so it only compares addresses.
#[inline]
fn list_is(list: &Bound<'_, PyList>, row: &[Py<PyAny>]) -> bool {
    // SAFETY: the place is within the list, and the borrowed pointer is only compared.
    let item = |place: usize| unsafe { ffi::PyList_GetItem(list.as_ptr(), place as isize) };
    list.len() == row.len() && (0..row.len()).all(|place| item(place) == row[place].as_ptr())
}

#[inline]
fn dict_is(dict: &Bound<'_, PyDict>, row: &[Py<PyAny>]) -> bool {
    let (mut at, mut key, mut value) = (0, std::ptr::null_mut(), std::ptr::null_mut());
    2 * dict.len() == row.len()
        && row.as_chunks().0.iter().all(|[old_key, old_value]| {
            // SAFETY: no Python runs between the calls, and the borrowed pointers are only compared.
            unsafe { ffi::PyDict_Next(dict.as_ptr(), &mut at, &mut key, &mut value) };
            key == old_key.as_ptr() && value == old_value.as_ptr()
        })
}

fn write_dict(dict: &Bound<'_, PyDict>, row: &[Py<PyAny>]) -> PyResult<()> {
    let pairs = row.as_chunks::<2>().0;
    let is_in_place = |((now, _), [key, _]): ((Bound<'_, PyAny>, _), &[Py<PyAny>; 2])| now.is(key);
    if dict.len() > pairs.len() || !dict.iter().zip(pairs).all(is_in_place) {
        dict.clear();
    }
    pairs
        .iter()
        .try_for_each(|[key, value]| dict.set_item(key, value))
}

/// Whether two rows hold the same objects, or equal numbers and texts of the same types.
fn is_same_row(now: &[Bound<'_, PyAny>], then: &[Py<PyAny>]) -> bool {
    let is_same = |(now, then): (&Bound<'_, PyAny>, &Py<PyAny>)| {
        let then = then.bind(now.py());
        if let (Ok(now), Ok(then)) = (now.cast_exact::<PyFloat>(), then.cast_exact::<PyFloat>()) {
            return now.value().to_bits() == then.value().to_bits();
        }
        let is_plain = || {
            now.is_exact_instance_of::<PyInt>()
                || now.is_exact_instance_of::<PyString>()
                || now.is_exact_instance_of::<PyBytes>()
        };
        now.is(then)
            || (is_plain() && now.get_type().is(then.get_type()) && now.eq(then).unwrap_or(false))
    };
    now.len() == then.len() && now.iter().zip(then).all(is_same)
}
