//! Writes a graph of Python objects as words, and builds it again from them.
//!
//! A word is a `u64`. Two graphs have the same words exactly if they have the same values, types
//! and sharing. So the words both tell states apart and bring them back. Each value begins with a
//! word that has a tag in its lowest bits. An atom is a value that is interned, and written as its
//! index. A row is the list of the values that an object holds.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PySet, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit, intern};
use rustc_hash::FxHashMap;

use super::place::{Kind, Place};

const TAG_BITS: u32 = 3;
/// A small whole number.
const INT: u64 = 0;
/// A value in the codec's list of atoms.
const ATOM: u64 = 1;
/// An object of the heap, by its number.
const KNOWN: u64 = 2;
/// A new object that these words have already described, by the order of the new objects.
const AGAIN: u64 = 3;
/// A new object, by its layout. Its class, the length of its row and the row follow.
const NEW: u64 = 4;

/// How deeply new objects may be nested.
const MAX_DEPTH: usize = 200;

fn word(tag: u64, number: usize) -> u64 {
    (number as u64) << TAG_BITS | tag
}

pub fn address<T>(object: &Bound<'_, T>) -> usize {
    object.as_ptr() as usize
}

/// The atoms and the layouts that words refer to.
///
/// `layout_of(object)` gives an object's layout. It is asked once for each class whose layout has
/// `by_class` set. `too_deep(object)` raises the error for objects that cannot be written.
#[pyclass(module = "oddsmith._core")]
pub struct Codec {
    layout_of: Py<PyAny>,
    too_deep: Py<PyAny>,
    layouts: Vec<(Py<PyAny>, Kind)>,
    /// Places in `layouts`, by the address of a layout and by that of a class in `atoms`.
    by_layout: FxHashMap<usize, usize>,
    by_class: FxHashMap<usize, usize>,
    atoms: Vec<Py<PyAny>>,
    /// Places in `atoms`, by address, by a float's bits, and by value.
    constants: FxHashMap<usize, usize>,
    floats: FxHashMap<u64, usize>,
    values: Py<PyDict>,
}

#[pymethods]
impl Codec {
    #[new]
    fn new(py: Python<'_>, layout_of: Py<PyAny>, too_deep: Py<PyAny>) -> Self {
        Self {
            layout_of,
            too_deep,
            layouts: Vec::new(),
            by_layout: FxHashMap::default(),
            by_class: FxHashMap::default(),
            atoms: Vec::new(),
            constants: FxHashMap::default(),
            floats: FxHashMap::default(),
            values: PyDict::new(py).unbind(),
        }
    }

    /// Interns an object by its address, so that what it holds is never written. Gives its index.
    fn fix(&mut self, object: &Bound<'_, PyAny>) -> usize {
        let atoms = &mut self.atoms;
        *self.constants.entry(address(object)).or_insert_with(|| {
            atoms.push(object.clone().unbind());
            atoms.len() - 1
        })
    }

    /// What an object holds.
    fn read<'py>(
        slf: &Bound<'py, Self>,
        object: &Bound<'py, PyAny>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        Self::place(slf, object)?.read(slf.py())
    }

    /// Makes an object hold the values of `row`.
    fn write(
        slf: &Bound<'_, Self>,
        object: &Bound<'_, PyAny>,
        row: Vec<Py<PyAny>>,
    ) -> PyResult<()> {
        Self::place(slf, object)?.write(slf.py(), &row)
    }

    /// How many atoms it has met.
    pub fn __len__(&self) -> usize {
        self.atoms.len()
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let layouts = self.layouts.iter().map(|(layout, _)| layout);
        let held = [&self.layout_of, &self.too_deep].into_iter().chain(layouts);
        held.chain(&self.atoms).try_for_each(|it| visit.call(it))?;
        visit.call(&self.values)
    }

    fn __clear__(&mut self) {
        self.atoms.clear();
    }
}

impl Codec {
    /// The number of an object's layout. No borrow is held while Python runs.
    fn layout(codec: &Bound<'_, Self>, object: &Bound<'_, PyAny>) -> PyResult<usize> {
        let (py, class) = (object.py(), object.get_type());
        if let Some(&number) = codec.try_borrow()?.by_class.get(&address(&class)) {
            return Ok(number);
        }
        let layout_of = codec.try_borrow()?.layout_of.bind(py).clone();
        let layout = layout_of.call1((object,))?;
        let (kind, is_by_class) = (Kind::of(&layout)?, layout.getattr("by_class")?.is_truthy()?);
        let mut codec = codec.try_borrow_mut()?;
        let fresh = codec.layouts.len();
        let number = *codec.by_layout.entry(address(&layout)).or_insert(fresh);
        if number == fresh {
            codec.layouts.push((layout.unbind(), kind));
        }
        if is_by_class {
            codec.atoms.push(class.clone().into_any().unbind());
            codec.by_class.insert(address(&class), number);
        }
        Ok(number)
    }

    fn described<'py>(
        codec: &Bound<'py, Self>,
        layout: usize,
    ) -> PyResult<(Bound<'py, PyAny>, Kind)> {
        let (layout, kind) = &codec.try_borrow()?.layouts[layout];
        Ok((layout.bind(codec.py()).clone(), *kind))
    }

    fn constant(codec: &Bound<'_, Self>, object: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
        Ok(codec.try_borrow()?.constants.get(&address(object)).copied())
    }

    pub fn place(codec: &Bound<'_, Self>, object: &Bound<'_, PyAny>) -> PyResult<Place> {
        let (layout, kind) = Self::described(codec, Self::layout(codec, object)?)?;
        Place::new(kind, &layout, object)
    }

    /// The number of an atom that is known by this `key`, of built-in values.
    fn atom(&mut self, object: &Bound<'_, PyAny>, key: &Bound<'_, PyAny>) -> PyResult<usize> {
        let values = self.values.bind(object.py());
        if let Some(number) = values.get_item(key)? {
            return number.extract();
        }
        values.set_item(key, self.atoms.len())?;
        self.atoms.push(object.clone().unbind());
        Ok(self.atoms.len() - 1)
    }

    fn float(&mut self, float: &Bound<'_, PyFloat>) -> usize {
        let atoms = &mut self.atoms;
        let entry = self.floats.entry(float.value().to_bits());
        *entry.or_insert_with(|| {
            atoms.push(float.clone().into_any().unbind());
            atoms.len() - 1
        })
    }
}

pub struct Writer<'a, 'py> {
    codec: &'a Bound<'py, Codec>,
    /// The numbers of the heap's objects, by their addresses.
    known: &'a FxHashMap<usize, usize>,
    pub words: Vec<u64>,
    /// The objects of the heap that the words refer to, and the new ones that they describe.
    pub referred: Vec<usize>,
    pub new: Vec<Bound<'py, PyAny>>,
    numbers: FxHashMap<usize, usize>,
}

impl<'a, 'py> Writer<'a, 'py> {
    pub fn new(codec: &'a Bound<'py, Codec>, known: &'a FxHashMap<usize, usize>) -> Self {
        Self {
            codec,
            known,
            words: Vec::with_capacity(32),
            referred: Vec::new(),
            new: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    pub fn row(&mut self, row: &[Bound<'py, PyAny>], depth: usize) -> PyResult<()> {
        self.words.push(row.len() as u64);
        row.iter().try_for_each(|value| self.value(value, depth))
    }

    pub fn value(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        let is_int = value.is_exact_instance_of::<PyInt>();
        let word = if is_int && let Ok(small) = value.extract::<i32>() {
            word(INT, small as u32 as usize)
        } else if is_int || value.is_exact_instance_of::<PyString>() {
            word(ATOM, self.codec.try_borrow_mut()?.atom(value, value)?)
        } else if let Ok(float) = value.cast_exact::<PyFloat>() {
            word(ATOM, self.codec.try_borrow_mut()?.float(float))
        } else if let Some(&number) = self.known.get(&address(value)) {
            self.referred.push(number);
            word(KNOWN, number)
        } else if let Some(&number) = self.numbers.get(&address(value)) {
            word(AGAIN, number)
        } else if let Some(number) = Codec::constant(self.codec, value)? {
            word(ATOM, number)
        } else {
            return self.object(value, depth + 1);
        };
        self.words.push(word);
        Ok(())
    }

    fn object(&mut self, object: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        let py = object.py();
        if depth > MAX_DEPTH {
            let too_deep = self.codec.try_borrow()?.too_deep.clone_ref(py);
            too_deep.call1(py, (object,))?;
        }
        let number = Codec::layout(self.codec, object)?;
        let (layout, kind) = Codec::described(self.codec, number)?;
        if kind == Kind::Constant {
            let atom = self.codec.try_borrow_mut()?.fix(object);
            self.words.push(word(ATOM, atom));
            return Ok(());
        } else if kind == Kind::Atom {
            // Its row is either `[value]`, to write instead, or `[object, key]`, to intern.
            let row = Place::new(kind, &layout, object)?.read(py)?;
            let [object, key] = &row[..] else {
                return self.value(&row[0], depth);
            };
            let atom = self.codec.try_borrow_mut()?.atom(object, key)?;
            self.words.push(word(ATOM, atom));
            return Ok(());
        }
        // The reader makes a mutable object before its row, so that cycles work, and an immutable
        // one after it. They are numbered in that order.
        self.words.push(word(NEW, number));
        self.value(object.get_type().as_any(), depth)?;
        if kind.can_change() {
            self.number(object);
        }
        self.row(&Place::new(kind, &layout, object)?.read(py)?, depth)?;
        if !kind.can_change() {
            self.number(object);
        }
        Ok(())
    }

    fn number(&mut self, object: &Bound<'py, PyAny>) {
        self.numbers.insert(address(object), self.new.len());
        self.new.push(object.clone());
    }
}

pub struct Reader<'a, 'py> {
    codec: &'a Bound<'py, Codec>,
    /// The heap's object of each number.
    known: &'a dyn Fn(usize) -> Py<PyAny>,
    words: std::slice::Iter<'a, u64>,
    new: Vec<Py<PyAny>>,
}

impl<'a, 'py> Reader<'a, 'py> {
    pub fn new(
        codec: &'a Bound<'py, Codec>,
        known: &'a dyn Fn(usize) -> Py<PyAny>,
        words: &'a [u64],
    ) -> Self {
        Self {
            codec,
            known,
            words: words.iter(),
            new: Vec::new(),
        }
    }

    pub fn word(&mut self) -> Option<u64> {
        self.words.next().copied()
    }

    pub fn row(&mut self) -> PyResult<Vec<Py<PyAny>>> {
        let length = self.word().unwrap_or(0);
        (0..length).map(|_| self.value()).collect()
    }

    pub fn value(&mut self) -> PyResult<Py<PyAny>> {
        let (py, word) = (self.codec.py(), self.word().unwrap_or(0));
        let number = (word >> TAG_BITS) as usize;
        Ok(match word & ((1 << TAG_BITS) - 1) {
            INT => (number as u32 as i32).into_py_any(py)?,
            ATOM => self.codec.try_borrow()?.atoms[number].clone_ref(py),
            KNOWN => (self.known)(number),
            AGAIN => self.new[number].clone_ref(py),
            _ => self.object(number)?,
        })
    }

    fn object(&mut self, layout: usize) -> PyResult<Py<PyAny>> {
        let py = self.codec.py();
        let (layout, kind) = Codec::described(self.codec, layout)?;
        let class = self.value()?.into_bound(py).cast_into::<PyType>()?;
        let object = match kind {
            Kind::Tuple => PyTuple::new(py, self.row()?)?.into_any(),
            Kind::Frozen => layout.call_method1(intern!(py, "build"), (class, self.row()?))?,
            Kind::List => PyList::empty(py).into_any(),
            Kind::Dict => PyDict::new(py).into_any(),
            Kind::Set => PySet::empty(py)?.into_any(),
            _ => layout.call_method1(intern!(py, "blank"), (class,))?,
        };
        self.new.push(object.clone().unbind());
        if kind.can_change() {
            Place::new(kind, &layout, &object)?.write(py, &self.row()?)?;
        }
        Ok(object.unbind())
    }
}
