//! `SMA`, `SMB` and `SMC`: subclasses of `SlotMachine` that override `payout` in Rust.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PySuper, PyTuple, PyType};

use super::machine::SlotMachine;
use crate::machine::Amount;
use crate::slots::classroom::{self, Payout, Shown};

macro_rules! classroom_machine {
    ($(#[$doc:meta])* $class:ident, $name:literal, $reels:path, $payout:path) => {
        $(#[$doc])*
        #[pyclass(extends = SlotMachine, subclass, frozen, module = "oddsmith", name = $name)]
        pub struct $class;

        #[pymethods]
        impl $class {
            #[new]
            #[pyo3(signature = (*_args, **_kwargs))]
            #[pyo3(text_signature = "(reels=None, *, rules=None, cost=None, name=None, seed=None, allow_penalties=None)")]
            fn new(
                _args: &Bound<'_, PyTuple>,
                _kwargs: Option<&Bound<'_, PyDict>>,
            ) -> PyClassInitializer<Self> {
                SlotMachine::blank().add_subclass(Self)
            }

            // With it, tools take the class's signature for that of `__init__`, and not `__new__`.
            #[pyo3(signature = (*args, **kwargs))]
            fn __init__(
                slf: &Bound<'_, Self>,
                args: &Bound<'_, PyTuple>,
                kwargs: Option<&Bound<'_, PyDict>>,
            ) -> PyResult<()> {
                let parent = PySuper::new(&slf.py().get_type::<Self>(), slf)?;
                parent.call_method("__init__", args, kwargs).map(drop)
            }

            #[classattr]
            fn reels(py: Python<'_>) -> PyResult<Py<PyTuple>> {
                let reels: PyResult<Vec<_>> = $reels.iter().map(|reel| PyTuple::new(py, reel)).collect();
                Ok(PyTuple::new(py, reels?)?.unbind())
            }

            /// The tokens that these symbols win.
            fn payout(slf: &Bound<'_, Self>, symbols: &Bound<'_, PyAny>) -> PyResult<Amount> {
                let setup = SlotMachine::setup(slf.as_super())?;
                Ok($payout(&Shown {
                    symbols: &setup.get().numbers(symbols)?,
                    names: &setup.get().names,
                }))
            }
        }
    };
}

classroom_machine! {
    /// Machine A: four reels of "Sun" and "Moon", at a cost of 1.
    ///
    /// Exactly one Sun pays 2, and four Suns pay 100. It returns 675% of the stake.
    Sma, "SMA", classroom::A_REELS, classroom::machine_a
}

classroom_machine! {
    /// Machine B: three reels of "Orange", "Cherry", "Watermelon" and "Question Mark", at a cost of 1.
    ///
    /// Three alike pay 500, the three fruits in any order 100, and exactly one Question Mark 10.
    /// It returns 4484% of the stake.
    Smb, "SMB", classroom::B_REELS, classroom::machine_b
}

classroom_machine! {
    /// Machine C: four reels of the integers 0 to 9, at a cost of 1.
    ///
    /// A pair, or two pairs, pay 10; three alike 100; four alike 1000. It returns 919% of the stake.
    Smc, "SMC", classroom::C_REELS, classroom::machine_c
}

/// Each class, with the rule behind its `payout`.
pub fn all(py: Python<'_>) -> [(Bound<'_, PyType>, Payout); 3] {
    [
        (py.get_type::<Sma>(), classroom::machine_a),
        (py.get_type::<Smb>(), classroom::machine_b),
        (py.get_type::<Smc>(), classroom::machine_c),
    ]
}

/// The rule behind a machine's `payout`, if that is one of these classes'.
pub fn payout_of(machine: &Bound<'_, SlotMachine>) -> PyResult<Option<Payout>> {
    for (class, payout) in all(machine.py()) {
        if SlotMachine::uses(machine, &class, "payout")? {
            return Ok(Some(payout));
        }
    }
    Ok(None)
}
