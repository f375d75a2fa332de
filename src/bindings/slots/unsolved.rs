//! A machine whose rules are too costly to solve, in a form that threads and other processes can play.

use std::sync::Arc;

use num_rational::BigRational;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::compile::too_large;
use super::machine::SlotMachine;
use super::native::native_setup;
use crate::bindings::machine::cost_of;
use crate::error::require;
use crate::machine::{Amount, MAX_TOKENS};
use crate::slots::reel::Reel;
use crate::slots::rule::{Rule, Rules};
use crate::slots::spins::{self, ReelSpins};
use crate::slots::{MAX_REELS, Symbol};

/// The fields of a [`Rule`], in their order.
type RuleFields = (
    Amount,
    Vec<Option<Vec<Symbol>>>,
    Vec<(Symbol, u64)>,
    Vec<u64>,
);

/// The reels and rules of a machine that has no table, with numbers for symbols.
#[pyclass(frozen, module = "oddsmith._core")]
pub struct UnsolvedMachine(pub Arc<spins::UnsolvedMachine>);

#[pymethods]
impl UnsolvedMachine {
    /// Makes a machine that another process has sent.
    #[new]
    fn new(
        cost: u64,
        reels: Vec<Vec<(Symbol, u64)>>,
        rules: Vec<RuleFields>,
        refusal: String,
    ) -> PyResult<Self> {
        require!(
            (1..=MAX_TOKENS).contains(&cost)
                && (1..=MAX_REELS).contains(&reels.len())
                && rules.iter().all(|rule| rule.0 > Amount::MIN),
            "the machine is damaged"
        );
        let face =
            |&(symbol, weight): &(_, u64)| (symbol, BigRational::from_integer(weight.into()));
        let reel =
            |faces: &Vec<_>| Reel::of_weights("a reel", &Vec::from_iter(faces.iter().map(face)));
        let rule = |(pays, pattern, count, alike)| Rule {
            pays,
            pattern,
            count,
            alike,
        };
        Ok(Self(Arc::new(spins::UnsolvedMachine {
            cost,
            rules: Rules::new(rules.into_iter().map(rule).collect(), reels.len())?,
            reels: reels.iter().map(reel).collect::<Result<_, _>>()?,
            refusal,
        })))
    }

    /// None if the machine does not pay by its rules. `refusal` says why it has no table.
    #[staticmethod]
    fn of(machine: &Bound<'_, SlotMachine>, refusal: String) -> PyResult<Option<Self>> {
        let (setup, None) = native_setup(machine)? else {
            return Ok(None);
        };
        let (reels, rules) = (&setup.get().reels, &setup.get().rules);
        ReelSpins::check_size(reels, rules).map_err(|error| too_large(machine, error))?;
        Ok(Some(Self(Arc::new(spins::UnsolvedMachine {
            cost: cost_of(machine)?,
            reels: reels.clone(),
            rules: rules.clone(),
            refusal,
        }))))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let machine = &slf.get().0;
        let reels: Vec<_> = machine.reels.iter().map(Reel::symbol_weights).collect();
        let rules = machine.rules.ranked();
        let rules = rules.map(|rule| (rule.pays, &rule.pattern, &rule.count, &rule.alike));
        let arguments = (machine.cost, reels, Vec::from_iter(rules), &machine.refusal);
        (slf.get_type(), arguments).into_bound_py_any(slf.py())
    }
}
