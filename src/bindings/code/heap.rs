//! Saves the states of some Python objects, and puts them back.
//!
//! A heap knows what its objects held when it was made. A state is only what differs from that: the
//! rows (lists of held values) of the objects that have changed, with any new objects that those
//! reach. Its words are a root value, and then the number and the row of each changed object.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pyo3::{PyTraverseError, PyVisit};
use rustc_hash::FxHashMap;

use super::codec::{Codec, Reader, Writer, address};
use super::place::{Kind, Place};
use crate::bindings::exit::CallGuard;
use crate::bindings::streams::lock;

/// Reading an object through its layout costs as much as so many values.
const LAYOUT_VALUES: usize = 300;

/// An object that can change, with its number and the row that it had at first.
struct Watched {
    number: usize,
    place: Place,
    row: Vec<Py<PyAny>>,
}

type Change<'a> = (&'a Py<PyAny>, &'a [Py<PyAny>]);

#[derive(Default)]
struct Saved {
    states: Vec<Arc<[u64]>>,
    numbers: FxHashMap<Arc<[u64]>, usize>,
}

/// Some objects, which are numbered in the order given.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct Heap {
    codec: Py<Codec>,
    objects: Vec<Py<PyAny>>,
    /// Their numbers, by their addresses.
    numbers: FxHashMap<usize, usize>,
    watched: Vec<Watched>,
    /// How many values a check for changes compares, which is the measure of its cost.
    #[pyo3(get)]
    pub size: usize,
    saved: Arc<Mutex<Saved>>,
}

impl Heap {
    fn of(
        codec: &Bound<'_, Codec>,
        objects: Vec<Py<PyAny>>,
        mut places: Vec<(usize, Place)>,
        first_unplaced: usize,
    ) -> PyResult<Self> {
        let py = codec.py();
        for (number, object) in objects.iter().enumerate().skip(first_unplaced) {
            places.push((number, Codec::place(codec, object.bind(py))?));
        }
        let (mut watched, mut size) = (Vec::new(), 0);
        for (number, place) in places.into_iter().filter(|it| it.1.kind.can_change()) {
            let row: Vec<_> = place.read(py)?.into_iter().map(Bound::unbind).collect();
            let bytes = row
                .iter()
                .filter_map(|it| it.cast_bound::<PyBytes>(py).ok());
            size += 4 + row.len() + bytes.map(|it| it.as_bytes().len() / 16).sum::<usize>();
            size += match place.kind {
                Kind::Other => LAYOUT_VALUES + 4 * row.len(),
                Kind::Set => 10 * row.len(),
                _ => 0,
            };
            watched.push(Watched { number, place, row });
        }
        let addresses = objects.iter().map(|object| object.as_ptr() as usize);
        Ok(Self {
            codec: codec.clone().unbind(),
            numbers: addresses.zip(0..).collect(),
            objects,
            watched,
            size,
            saved: Arc::default(),
        })
    }

    #[inline]
    pub fn has_changed(&self, py: Python<'_>) -> PyResult<bool> {
        for Watched { place, row, .. } in &self.watched {
            if !place.holds(py, row)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Writes `root`, and then the changes to the objects whose numbers are `wanted`.
    fn write<'a, 'py>(
        &'a self,
        root: &'a Bound<'py, PyAny>,
        wanted: impl Fn(usize) -> bool,
    ) -> PyResult<Writer<'a, 'py>> {
        let py = root.py();
        let mut writer = Writer::new(self.codec.bind(py), &self.numbers);
        writer.value(root, 0)?;
        for Watched { number, place, row } in self.watched.iter().filter(|it| wanted(it.number)) {
            if !place.holds(py, row)? {
                writer.words.push(*number as u64);
                writer.row(&place.read(py)?, 0)?;
            }
        }
        Ok(writer)
    }

    /// A number that is equal for equal states, with the state's size in words.
    pub fn fingerprint(&self, py: Python<'_>) -> PyResult<(u64, usize)> {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

        let none = py.None().into_bound(py);
        let words = self.write(&none, |_| true)?.words;
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&words);
        Ok((hash, words.len()))
    }

    pub fn atoms(&self, py: Python<'_>) -> usize {
        self.codec.borrow(py).__len__()
    }
}

fn as_bytes<'py>(py: Python<'py>, words: &[u64]) -> Bound<'py, PyBytes> {
    let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    PyBytes::new(py, &bytes)
}

#[pymethods]
impl Heap {
    #[new]
    fn new(codec: &Bound<'_, Codec>, objects: Vec<Py<PyAny>>) -> PyResult<Self> {
        Self::of(codec, objects, Vec::new(), 0)
    }

    /// A heap of its objects and then `more`, all as they are now.
    fn extended(&self, py: Python<'_>, more: Vec<Py<PyAny>>) -> PyResult<Self> {
        let objects = self.objects.iter().map(|object| object.clone_ref(py));
        let places = self.watched.iter();
        Self::of(
            self.codec.bind(py),
            objects.chain(more).collect(),
            places
                .map(|it| (it.number, it.place.clone_ref(py)))
                .collect(),
            self.objects.len(),
        )
    }

    /// A heap of no objects that can still `apply` the states of this one.
    fn emptied(&self, py: Python<'_>) -> PyResult<Self> {
        let saved = self.saved.clone();
        Ok(Self {
            saved,
            ..Self::new(self.codec.bind(py), Vec::new())?
        })
    }

    fn number(&self, object: &Bound<'_, PyAny>) -> Option<usize> {
        self.numbers.get(&address(object)).copied()
    }

    /// How many references the heap itself holds to the object at an address.
    fn references(&self, object: usize) -> usize {
        if !self.numbers.contains_key(&object) {
            return 0;
        }
        let rows = self.watched.iter();
        let held = rows.flat_map(|it| it.row.iter().chain([&it.place.object]));
        1 + held.filter(|it| it.as_ptr() as usize == object).count()
    }

    /// Each object that has changed, with the row that it had at first.
    fn changes(&self, py: Python<'_>) -> PyResult<Vec<Change<'_>>> {
        let mut changes = Vec::new();
        for Watched { place, row, .. } in &self.watched {
            if !place.holds(py, row)? {
                changes.push((&place.object, &row[..]));
            }
        }
        Ok(changes)
    }

    /// A key that is equal for equal `root`s; with `changes`, the heap's state must be equal too.
    /// Also gives the objects outside the heap that the key describes.
    fn outline<'py>(
        &self,
        root: &Bound<'py, PyAny>,
        changes: bool,
    ) -> PyResult<(Bound<'py, PyBytes>, Vec<Bound<'py, PyAny>>)> {
        let writer = self.write(root, |_| changes)?;
        Ok((as_bytes(root.py(), &writer.words), writer.new))
    }

    /// A key for the state of the objects with these `numbers`. None if they have come to hold
    /// another of the heap's objects.
    fn outline_part<'py>(
        &self,
        py: Python<'py>,
        numbers: &Bound<'py, PyAny>,
    ) -> PyResult<Option<Bound<'py, PyBytes>>> {
        let (none, numbers) = (
            py.None().into_bound(py),
            numbers.extract::<HashSet<usize>>()?,
        );
        let writer = self.write(&none, |number| numbers.contains(&number))?;
        let is_closed = writer.referred.iter().all(|it| numbers.contains(it));
        Ok(is_closed.then(|| as_bytes(py, &writer.words)))
    }

    /// The number of the state that the objects are in, with `root` as a part of it. If the state
    /// is new, its size in words comes too, and otherwise 0.
    fn save(&self, root: &Bound<'_, PyAny>) -> PyResult<(usize, usize)> {
        let words = self.write(root, |_| true)?.words;
        let mut saved = lock(&self.saved);
        if let Some(&number) = saved.numbers.get(&words[..]) {
            return Ok((number, 0));
        }
        let (words, number) = (Arc::<[u64]>::from(words), saved.states.len());
        saved.states.push(words.clone());
        saved.numbers.insert(words.clone(), number);
        Ok((number, words.len()))
    }

    /// Puts the objects in a saved state.
    fn load(&self, py: Python<'_>, state: usize) -> PyResult<()> {
        let words = lock(&self.saved).states[state].clone();
        let known = |number: usize| self.objects[number].clone_ref(py);
        let mut reader = Reader::new(self.codec.bind(py), &known, &words);
        reader.value()?;
        let mut changed = reader.word();
        for Watched { number, place, row } in &self.watched {
            if changed == Some(*number as u64) {
                place.write(py, &reader.row()?)?;
                changed = reader.word();
            } else if !place.holds(py, row)? {
                place.write(py, row)?;
            }
        }
        Ok(())
    }

    /// Makes a saved state's changes to other objects: those of `base` and then `more`, which must
    /// be as this heap's were at first. Gives the state's root.
    fn apply(
        &self,
        py: Python<'_>,
        state: usize,
        base: &Self,
        more: Vec<Py<PyAny>>,
    ) -> PyResult<Py<PyAny>> {
        let (words, codec) = (lock(&self.saved).states[state].clone(), self.codec.bind(py));
        let known = |number: usize| match number.checked_sub(base.objects.len()) {
            Some(further) => more[further].clone_ref(py),
            None => base.objects[number].clone_ref(py),
        };
        let mut reader = Reader::new(codec, &known, &words);
        let root = reader.value()?;
        while let Some(number) = reader.word() {
            Codec::place(codec, known(number as usize).bind(py))?.write(py, &reader.row()?)?;
        }
        Ok(root)
    }

    /// A deep copy of `root` that shares the heap's objects.
    fn copy(&self, root: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        let (py, words) = (root.py(), self.write(root, |_| false)?.words);
        let known = |number: usize| self.objects[number].clone_ref(py);
        Reader::new(self.codec.bind(py), &known, &words).value()
    }

    /// Makes the objects hold what they did at first. If that fails for one, as it may at Ctrl-C,
    /// it is tried again, and the error waits until the others are done.
    fn restore(&self, py: Python<'_>) -> PyResult<()> {
        let mut outcome = Ok(());
        for Watched { place, row, .. } in &self.watched {
            let restore = || match place.holds(py, row)? {
                true => Ok(()),
                false => place.write(py, row),
            };
            for _ in 0..5 {
                match restore() {
                    Ok(()) => break,
                    failure => outcome = outcome.and(failure),
                }
            }
        }
        outcome
    }

    /// Calls `work()`, and then restores the objects. No Ctrl-C can come between the two.
    fn around<'py>(&self, work: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let _guard = CallGuard::new();
        let result = work.call0();
        self.restore(work.py()).and(result)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        for Watched { place, row, .. } in &self.watched {
            place.traverse(&visit)?;
            row.iter().try_for_each(|value| visit.call(value))?;
        }
        self.objects.iter().try_for_each(|it| visit.call(it))?;
        visit.call(&self.codec)
    }
}
