//! A slot machine whose play runs none of its owner's code, so that it need be read only once.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::classroom;
use super::machine::SlotMachine;
use super::setup::Setup;
use crate::bindings::machine::Machine;
use crate::machine::Amount;
use crate::random::Stream;
use crate::slots::Symbol;
use crate::slots::classroom::{Payout, Shown};

pub struct NativeMachine<'py> {
    setup: Bound<'py, Setup>,
    /// None if it pays by its rules.
    payout: Option<Payout>,
    /// Where each reel stopped last, and its symbol there.
    positions: Vec<usize>,
    symbols: Vec<Symbol>,
}

/// Whether playing this part of a game, or reading its settings, runs none of a user's code.
#[pyfunction]
pub fn is_plain(part: &Bound<'_, PyAny>) -> PyResult<bool> {
    let Ok(machine) = part.cast::<SlotMachine>() else {
        return Ok(part.is_instance_of::<Machine>());
    };
    let (class, base) = (machine.get_type(), machine.py().get_type::<SlotMachine>());
    let lookup = "__getattribute__";
    let mut is_plain = class.getattr(lookup)?.is(base.getattr(lookup)?);
    for setting in ["reels", "rules", "cost", "allow_penalties"] {
        is_plain &= !class.getattr(setting)?.hasattr("__get__")?;
    }
    Ok(is_plain && pays_natively(machine)?)
}

/// Whether its `spin`, `payout` and `play` are the core's.
#[pyfunction]
pub fn pays_natively(machine: &Bound<'_, SlotMachine>) -> PyResult<bool> {
    Ok(match SlotMachine::_overridden(machine)?[..] {
        [] => true,
        ["payout"] => classroom::payout_of(machine)?.is_some(),
        _ => false,
    })
}

/// The setup of a machine that pays natively, and its classroom payout unless it pays by its rules.
pub fn native_setup<'py>(
    machine: &Bound<'py, SlotMachine>,
) -> PyResult<(Bound<'py, Setup>, Option<Payout>)> {
    Ok(match classroom::payout_of(machine)? {
        None => (SlotMachine::ruled_setup(machine)?, None),
        payout => (SlotMachine::setup(machine)?, payout),
    })
}

impl<'py> NativeMachine<'py> {
    /// None if the machine is of another kind, overrides a method or computes a setting.
    pub fn of(machine: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        let Ok(machine) = machine.cast::<SlotMachine>() else {
            return Ok(None);
        };
        SlotMachine::check_rules_once(machine)?;
        if !is_plain(machine)? {
            return Ok(None);
        }
        let (setup, payout) = native_setup(machine)?;
        let reels = setup.get().reels.len();
        Ok(Some(Self {
            setup,
            payout,
            positions: vec![0; reels],
            symbols: vec![0; reels],
        }))
    }

    /// Draws just what `SlotMachine.play` would, and gives the payout.
    pub fn play(&mut self, stream: &mut Stream) -> Amount {
        let Setup {
            reels,
            rules,
            names,
            ..
        } = self.setup.get();
        for (number, reel) in reels.iter().enumerate() {
            self.positions[number] = reel.spin(stream);
            self.symbols[number] = reel.symbols()[self.positions[number]];
        }
        let symbols = &self.symbols;
        match self.payout {
            Some(payout) => payout(&Shown { symbols, names }),
            None => rules.best(symbols).map_or(0, |(_, pays)| pays),
        }
    }

    /// What the last play showed.
    pub fn shown(&self) -> PyResult<Bound<'py, PyTuple>> {
        let stops = self.setup.get().stops.iter().zip(&self.positions);
        PyTuple::new(
            self.setup.py(),
            stops.map(|(stops, &position)| &stops[position]),
        )
    }
}
