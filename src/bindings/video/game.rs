//! `VideoGame`, the base of the Python class `VideoSlot`. It holds the core's game.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use super::design::{Symbols, field};
use super::round::{PlayedRound, Prize};
use crate::bindings::arguments::{items, shown, whole};
use crate::bindings::code::draws::{draw_below, draw_stop, is_followed};
use crate::bindings::exit::inside;
use crate::bindings::interrupt::Breather;
use crate::bindings::machine::Machine;
use crate::bindings::streams::{self, SharedStream};
use crate::error::require;
use crate::video::VideoMachine;
use crate::video::rules::{Game, Round, Stops};

/// The compiled half of a `VideoSlot`.
#[pyclass(extends = Machine, subclass, frozen, module = "oddsmith._core")]
pub struct VideoGame(OnceLock<Compiled>);

pub struct Compiled {
    pub machine: Arc<VideoMachine>,
    /// The user's symbols, by the core's numbers.
    pub symbols: Py<PyTuple>,
    /// The core's numbers, by the user's symbols.
    numbers: Py<PyDict>,
    stream: Option<SharedStream>,
}

impl VideoGame {
    pub fn compiled(&self) -> PyResult<&Compiled> {
        let unmade = || PyTypeError::new_err("this game has no settings; call VideoSlot(...)");
        self.0.get().ok_or_else(unmade)
    }
}

#[pymethods]
impl VideoGame {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        PyClassInitializer::from(Machine).add_subclass(Self(OnceLock::new()))
    }

    /// Makes the core's game from the fields. Gives whether it has free spins.
    fn _compile(slf: &Bound<'_, Self>) -> PyResult<bool> {
        let symbols = Symbols(PyDict::new(slf.py()));
        let machine = Arc::new(VideoMachine::new(inside(|| symbols.design(slf))?)?);
        let has_free_spins = machine.game.free.is_some();
        let seed: Option<BigUint> = field(slf, "seed")?;
        let compiled = Compiled {
            machine,
            symbols: PyTuple::new(slf.py(), symbols.list())?.unbind(),
            numbers: symbols.0.unbind(),
            stream: seed.as_ref().map(SharedStream::seeded),
        };
        let is_first = slf.get().0.set(compiled).is_ok();
        require!(is_first, "a VideoSlot cannot change; use replace()");
        Ok(has_free_spins)
    }

    /// What may be a slip in its tables of pays.
    fn _warnings(&self) -> PyResult<Vec<String>> {
        Ok(self.compiled()?.game().design.warnings())
    }

    fn _window<'py>(&self, stops: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let this = self.compiled()?;
        let window = this.game().paid.window(&this.read_stops(stops)?);
        this.window(stops.py(), &window)
    }

    fn _evaluate<'py>(&self, window: &Bound<'py, PyAny>) -> PyResult<Vec<Prize<'py>>> {
        let (py, this) = (window.py(), self.compiled()?);
        let (game, symbols) = (this.game(), Symbols(this.numbers.bind(py).clone()));
        let number = |cell| symbols.find(&cell, "the window's symbol");
        let numbered = |column: Vec<_>| column.into_iter().map(number).collect();
        let columns = window.extract::<Vec<_>>()?.into_iter().map(numbered);
        let columns: Vec<Vec<_>> = columns.collect::<PyResult<_>>()?;
        let (reels, rows) = (game.design.reels.len(), game.design.rows);
        require!(
            columns.len() == reels && columns.iter().all(|column| column.len() == rows),
            "a window is {reels} reels of {rows} symbols each, from the top row down, not {}",
            shown(window)
        );
        this.prizes(py, &game.paid, game.evaluate(&columns)?)
    }

    /// Plays a paid spin, and its free spins too if the round is to be `whole`.
    fn _play(
        slf: &Bound<'_, Self>,
        stops: Option<&Bound<'_, PyAny>>,
        whole: bool,
    ) -> PyResult<PlayedRound> {
        let this = slf.get().compiled()?;
        let mut stops = stops.map(|stops| this.read_stops(stops)).transpose()?;
        let (mut round, mut breather) = (Round::default(), None);
        loop {
            if is_followed() {
                follow_spin(slf.py(), &mut round, this.game(), stops.take())?;
            } else {
                let spin = |stream: &mut _| round.spin(this.game(), stops.take(), stream);
                streams::draw(this.stream.as_ref(), spin)??;
            }
            if round.is_over() || !whole {
                let slot = slf.clone().unbind();
                return Ok(PlayedRound { slot, round });
            }
            let breather = breather.get_or_insert_with(Breather::new);
            breather.breathe(slf.py())?;
        }
    }

    /// How far a seeded game's stream has come, which its pickle keeps.
    fn _position(&self) -> PyResult<Option<u128>> {
        Ok(self.compiled()?.stream.as_ref().map(SharedStream::position))
    }

    fn __setstate__(&self, position: u128) -> PyResult<()> {
        if let Some(stream) = &self.compiled()?.stream {
            stream.seek(position);
        }
        Ok(())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.get().map(|compiled| &compiled.symbols))?;
        visit.call(self.0.get().map(|compiled| &compiled.numbers))
    }
}

/// Plays the next spin of a round with the draws of the branch that is being followed.
fn follow_spin(
    py: Python<'_>,
    round: &mut Round,
    game: &Game,
    given: Option<Stops>,
) -> PyResult<()> {
    let mut stops = given.unwrap_or_default();
    if given.is_none() {
        for (stop, reel) in stops.iter_mut().zip(&round.next_spin(game).reels) {
            *stop = draw_below(py, reel.stops() as u64, 0)? as u32;
        }
    }
    let mut halt = Ok(());
    let played = round.spin_at(game, stops, |values| {
        let faces = values.weights().map(|it| it.1).enumerate().collect();
        let place = draw_stop(py, &faces, values.total(), |_| None);
        let place = place.map_err(|error| halt = Err(error)).unwrap_or(0);
        values.values().nth(place).unwrap_or(0)
    });
    halt.and(played.map_err(Into::into))
}

impl Compiled {
    pub fn game(&self) -> &Game {
        &self.machine.game
    }

    fn read_stops(&self, value: &Bound<'_, PyAny>) -> PyResult<Stops> {
        let reels = &self.game().design.reels;
        let given = items(value, "stops", "a list with a stop for each reel")?;
        require!(
            given.len() == reels.len(),
            "stops must have one stop for each of the {} reels, not {}",
            reels.len(),
            shown(value)
        );
        let mut stops = Stops::default();
        for (index, (stop, strip)) in given.iter().zip(reels).enumerate() {
            let number = index + 1;
            let stop = whole(stop, format_args!("the stop of reel {number}"), 0)?;
            require!(
                stop < strip.len() as u64,
                "the stop of reel {number} must be 0 to {}, not {stop}",
                strip.len() - 1
            );
            stops[index] = stop as u32;
        }
        Ok(stops)
    }
}
