//! `Girl` and `World`.

use pyo3::prelude::*;

use super::picture::Picture;
use super::rooms::{read_room, wrap};
use crate::bindings::arguments::{string, whole, wrong_type};
use crate::bindings::pickling::{self, Reduced};
use crate::maze::{self, Door};

/// The girl after a move, or None if the move changes nothing.
fn moved(girl: &maze::Girl, door: &Bound<'_, PyAny>, what: &str) -> PyResult<Option<maze::Girl>> {
    let door = Door::named(&string(door, what)?).filter(|_| !girl.game_over());
    Ok(door.map(|door| girl.next_move(door)).transpose()?)
}

/// The player: her `fortune`, and the `room` that she stands in.
///
/// A girl never changes. `next_move` gives a new one.
#[pyclass(frozen, eq, hash, module = "oddsmith")]
#[derive(PartialEq, Hash)]
pub struct Girl(maze::Girl);

#[pymethods]
impl Girl {
    #[new]
    #[pyo3(signature = (fortune, room, *, rewarded=false))]
    fn new(fortune: &Bound<'_, PyAny>, room: &Bound<'_, PyAny>, rewarded: bool) -> PyResult<Self> {
        let (fortune, room) = (whole(fortune, "fortune", 0)?, read_room(room, "room")?);
        Ok(Self(maze::Girl::new(fortune, room, rewarded)?))
    }

    /// The money that she has.
    #[getter]
    fn fortune(&self) -> u64 {
        self.0.fortune
    }

    /// The room that she stands in. It acts at her next move.
    #[getter]
    fn room<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        wrap(py, self.0.room.clone())
    }

    /// Whether she has had a wizard's reward.
    #[getter]
    fn rewarded(&self) -> bool {
        self.0.rewarded
    }

    /// Whether her fortune is 0 or she is rewarded.
    #[getter]
    fn game_over(&self) -> bool {
        self.0.game_over()
    }

    /// The girl after her room has acted and she has gone through `door`, "left" or "right".
    ///
    /// She stays where she is if a monster ruins her, and in a wizard's room, where either move
    /// collects the reward. Once the game is over, and for any other string, she comes back
    /// unchanged.
    fn next_move<'py>(
        this: Bound<'py, Self>,
        door: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        moved(&this.get().0, door, "door")?.map_or(Ok(this), |it| Bound::new(door.py(), Self(it)))
    }

    /// A picture of her money: a pile of gold that grows with her fortune.
    fn draw(&self) -> Picture {
        Picture(maze::Picture::of_money(self.0.fortune))
    }

    fn _repr_svg_(&self) -> String {
        self.draw().0.svg
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        pickling::reduce(this, &["fortune", "room", "rewarded"])
    }
}

/// The whole game at one moment: a `girl` in her room.
///
/// A world never changes. `move` gives a new one.
#[pyclass(frozen, eq, hash, module = "oddsmith")]
#[derive(PartialEq, Hash)]
pub struct World(pub maze::Girl);

impl World {
    fn after<'py>(
        this: Bound<'py, Self>,
        door: &Bound<'py, PyAny>,
        what: &str,
    ) -> PyResult<Bound<'py, Self>> {
        moved(&this.get().0, door, what)?.map_or(Ok(this), |it| Bound::new(door.py(), Self(it)))
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(girl: &Bound<'_, PyAny>) -> PyResult<Self> {
        match girl.cast::<Girl>() {
            Ok(girl) => Ok(Self(girl.get().0.clone())),
            Err(_) => Err(wrong_type("girl", "a Girl, such as Girl(10, room)", girl)),
        }
    }

    /// The player.
    #[getter]
    fn girl(&self) -> Girl {
        Girl(self.0.clone())
    }

    /// The world after the girl's next move, "left" or "right". Any other string changes nothing.
    #[pyo3(name = "move")]
    fn go<'py>(this: Bound<'py, Self>, door: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Self>> {
        Self::after(this, door, "door")
    }

    /// The world after a key is pressed. The arrow keys, "left" and "right", move the girl.
    fn on_key_event<'py>(
        this: Bound<'py, Self>,
        key: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        Self::after(this, key, "key")
    }

    /// A picture of the scene: the room, the girl, her money, and how the game ended.
    fn draw(&self) -> Picture {
        Picture(maze::Picture::of_world(&self.0))
    }

    fn _repr_svg_(&self) -> String {
        self.draw().0.svg
    }

    fn __repr__(&self) -> String {
        format!("World({:?})", self.0)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        pickling::reduce(this, &["girl"])
    }
}
