//! `Room`, its three kinds, and `random_maze`.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};
use pyo3::{PyClass, intern};

use super::picture::Picture;
use crate::bindings::arguments::{shown, whole, wrong_type};
use crate::bindings::pickling::{Reduced, VERSION, check_version};
use crate::bindings::streams::choose_seed;
use crate::maze::{self, Door, FloorPlan, Host, ListedRoom};
use crate::random::Seed;

/// A room of the maze, with all that lies behind its doors.
///
/// Each room is an `ElfRoom`, a `MonsterRoom` or a `WizardRoom`, and never changes. Two rooms are
/// equal if they are wizards with the same formula, or have the same kind and amount with equal
/// rooms behind each door.
#[pyclass(subclass, frozen, eq, hash, module = "oddsmith")]
#[derive(PartialEq, Hash)]
pub struct Room(maze::Room);

/// Why Python can make no room of another kind.
fn only_three_kinds(class: &Bound<'_, PyType>) -> PyResult<PyErr> {
    Ok(PyTypeError::new_err(format!(
        "{} cannot be a kind of room: the maze is played and solved in Rust, which knows only \
         ElfRoom, MonsterRoom and WizardRoom, and would never call your methods. For a room of \
         your own, write a function that returns one of those",
        class.name()?
    )))
}

#[pymethods]
impl Room {
    #[new]
    #[classmethod]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = None)]
    fn new(
        class: &Bound<'_, PyType>,
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        Err(only_three_kinds(class)?)
    }

    /// The largest final fortune of a girl who starts here with `fortune`.
    ///
    /// It is all her money, not her gain, and 0 if every way through ruins her.
    fn max_money(&self, fortune: &Bound<'_, PyAny>) -> PyResult<u64> {
        let fortune = whole(fortune, "fortune", 0)?;
        Ok(maze::max_money(&self.0, fortune)?)
    }

    /// The moves, each "left" or "right", that end with `max_money(fortune)`.
    ///
    /// The last one collects the wizard's reward. Where both doors do as well, it is "left".
    fn best_path<'py>(&self, fortune: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        let py = fortune.py();
        let fortune = whole(fortune, "fortune", 0)?;
        let names = Door::BOTH.map(|door| PyString::intern(py, door.name()));
        let path = maze::best_path(&self.0, fortune)?;
        PyList::new(py, path.iter().map(|&door| &names[door as usize]))
    }

    /// A picture of the room: who lives there, what they will do, and the doors.
    fn draw(&self) -> Picture {
        Picture(maze::Picture::of_room(&self.0))
    }

    /// Every room from this one on, each once however many doors lead to it, with this one last.
    ///
    /// A row is `("elf", gift, left, right)`, `("monster", plunder, left, right)` or
    /// `("wizard", times, plus)`, where a door is the index of an earlier row.
    fn _rows<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let row = |entry: &ListedRoom| {
            let [left, right] = entry.doors.unwrap_or_default();
            match entry.host {
                Host::Elf { gift } => (intern!(py, "elf"), gift, left, right).into_pyobject(py),
                Host::Monster { plunder } => {
                    (intern!(py, "monster"), plunder, left, right).into_pyobject(py)
                }
                Host::Wizard { times, plus } => {
                    (intern!(py, "wizard"), times, plus).into_pyobject(py)
                }
            }
        };
        FloorPlan::of(&self.0).entries().iter().map(row).collect()
    }

    /// The most doors on any way from here to a wizard.
    fn _height(&self) -> usize {
        self.0.height()
    }

    fn _repr_svg_(&self) -> String {
        self.draw().0.svg
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        let rebuild = py.import("oddsmith._core")?.getattr("rebuild_room")?;
        Ok((rebuild, (VERSION, self._rows(py)?).into_pyobject(py)?))
    }

    fn __copy__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<'py, PyAny>) -> Bound<'py, Self> {
        this
    }
}

impl Room {
    /// The start of a new Python object: a room of some kind.
    fn of_kind<Kind: PyClass<BaseType = Self>>(
        room: maze::Room,
        kind: Kind,
    ) -> PyClassInitializer<Kind> {
        PyClassInitializer::from(Self(room)).add_subclass(kind)
    }

    fn behind<'py>(&self, py: Python<'py>, door: Door) -> PyResult<Option<Bound<'py, PyAny>>> {
        let room = self.0.doors().map(|doors| doors[door as usize].clone());
        room.map(|room| wrap(py, room)).transpose()
    }
}

/// A room as an object of its own kind's class.
pub fn wrap(py: Python<'_>, room: maze::Room) -> PyResult<Bound<'_, PyAny>> {
    Ok(match room.host() {
        Host::Elf { gift } => Bound::new(py, Room::of_kind(room, ElfRoom { gift }))?.into_any(),
        Host::Monster { plunder } => {
            Bound::new(py, Room::of_kind(room, MonsterRoom { plunder }))?.into_any()
        }
        Host::Wizard { times, plus } => {
            Bound::new(py, Room::of_kind(room, WizardRoom { times, plus }))?.into_any()
        }
    })
}

pub fn read_room(value: &Bound<'_, PyAny>, what: &str) -> PyResult<maze::Room> {
    let wanted = "an ElfRoom, a MonsterRoom or a WizardRoom";
    match value.cast::<Room>() {
        Ok(room) => Ok(room.get().0.clone()),
        Err(_) => Err(wrong_type(what, wanted, value)),
    }
}

fn with_doors(
    host: Host,
    left: &Bound<'_, PyAny>,
    right: &Bound<'_, PyAny>,
) -> PyResult<maze::Room> {
    let doors = [read_room(left, "left")?, read_room(right, "right")?];
    Ok(maze::Room::new(host, Some(doors)))
}

/// Defines the class of a room with one amount and two doors.
macro_rules! room_with_doors {
    ($(#[$about:meta])* $class:ident, $host:ident, $(#[$meaning:meta])* $amount:ident) => {
        $(#[$about])*
        #[pyclass(extends = Room, subclass, frozen, module = "oddsmith")]
        pub struct $class {
            $(#[$meaning])*
            #[pyo3(get)]
            $amount: u64,
        }

        #[pymethods]
        impl $class {
            #[new]
            fn new(
                $amount: &Bound<'_, PyAny>,
                left: &Bound<'_, PyAny>,
                right: &Bound<'_, PyAny>,
            ) -> PyResult<PyClassInitializer<Self>> {
                let $amount = whole($amount, stringify!($amount), 0)?;
                let room = with_doors(Host::$host { $amount }, left, right)?;
                Ok(Room::of_kind(room, Self { $amount }))
            }

            #[classmethod]
            fn __init_subclass__(class: &Bound<'_, PyType>) -> PyResult<()> {
                Err(only_three_kinds(class)?)
            }

            /// The room behind the left door.
            #[getter]
            fn left<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, PyAny>>> {
                this.as_super().get().behind(this.py(), Door::Left)
            }

            /// The room behind the right door.
            #[getter]
            fn right<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, PyAny>>> {
                this.as_super().get().behind(this.py(), Door::Right)
            }
        }
    };
}

room_with_doors! {
    /// A room whose elf adds `gift` to the girl's fortune as she leaves by the left or right door.
    ElfRoom, Elf,
    /// What the elf gives.
    gift
}

room_with_doors! {
    /// A room whose monster takes `plunder` from the girl as she leaves by the left or right door.
    ///
    /// If that leaves her nothing, her fortune is 0, she stays there, and the game is over.
    MonsterRoom, Monster,
    /// What the monster takes.
    plunder
}

/// A room without doors, whose wizard ends the game with a reward of `times * fortune + plus`.
///
/// The reward is added to what she has, so `WizardRoom(2, 10)` turns 5 into 25.
#[pyclass(extends = Room, subclass, frozen, module = "oddsmith")]
pub struct WizardRoom {
    /// How many times her fortune the wizard adds.
    #[pyo3(get)]
    times: u64,
    /// What he adds on top of that.
    #[pyo3(get)]
    plus: u64,
}

#[pymethods]
impl WizardRoom {
    #[new]
    #[pyo3(signature = (times=1, plus=0))]
    fn new(
        #[pyo3(from_py_with = read_times)] times: u64,
        #[pyo3(from_py_with = read_plus)] plus: u64,
    ) -> PyClassInitializer<Self> {
        let room = maze::Room::new(Host::Wizard { times, plus }, None);
        Room::of_kind(room, Self { times, plus })
    }

    #[classmethod]
    fn __init_subclass__(class: &Bound<'_, PyType>) -> PyResult<()> {
        Err(only_three_kinds(class)?)
    }
}

fn read_times(times: &Bound<'_, PyAny>) -> PyResult<u64> {
    whole(times, "times", 0)
}

fn read_plus(plus: &Bound<'_, PyAny>) -> PyResult<u64> {
    whole(plus, "plus", 0)
}

/// Make up a maze, and give its first room.
///
/// Every way leads through `depth` rooms with doors, and then to a wizard. The choices matter, and
/// some way wins from any fortune above 0. The same `seed` gives the same maze, though another
/// release of oddsmith may give another.
#[pyfunction]
#[pyo3(signature = (depth, *, seed=None))]
pub fn random_maze<'py>(
    depth: &Bound<'py, PyAny>,
    seed: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = depth.py();
    let depth = whole(depth, "depth", 0)?;
    let mut stream = Seed::new(&choose_seed(seed)?).play();
    wrap(py, py.detach(|| maze::random_maze(depth, &mut stream))?)
}

/// Reads one row of `Room._rows`.
fn read_row(row: &Bound<'_, PyAny>) -> Option<ListedRoom> {
    let row: Vec<_> = row.cast::<PyTuple>().ok()?.iter().collect();
    let amount = |index: usize| whole(&row[index], "an amount", 0).ok();
    let doors = || Some([row[2].extract().ok()?, row[3].extract().ok()?]);
    let (host, doors) = match (row.first()?.extract().ok()?, row.len()) {
        ("elf", 4) => (Host::Elf { gift: amount(1)? }, Some(doors()?)),
        ("monster", 4) => (
            Host::Monster {
                plunder: amount(1)?,
            },
            Some(doors()?),
        ),
        ("wizard", 3) => {
            let (times, plus) = (amount(1)?, amount(2)?);
            (Host::Wizard { times, plus }, None)
        }
        _ => return None,
    };
    Some(ListedRoom { host, doors })
}

/// Makes a pickled room again from its rows. Stored pickles name this function.
#[pyfunction]
pub fn rebuild_room<'py>(
    version: &Bound<'py, PyAny>,
    rows: &Bound<'py, PyList>,
) -> PyResult<Bound<'py, PyAny>> {
    check_version(version)?;
    let entries = rows.iter().map(|row| {
        read_row(&row).ok_or_else(|| PyValueError::new_err(format!("{} is no room", shown(&row))))
    });
    let plan = FloorPlan::new(entries.collect::<PyResult<_>>()?)?;
    wrap(rows.py(), plan.build())
}
