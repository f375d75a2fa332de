//! A visit in which none of the user's code runs, so that no machine can change on the way.

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use super::live::{LiveCasino, PythonCalls};
use crate::bindings::interrupt::Breather;
use crate::bindings::slots::native::NativeMachine;
use crate::casino::visit::{Bet, PlayableCasino, pick};
use crate::machine::Amount;
use crate::random::Stream;

pub struct NativeCasino<'a, 'py> {
    casino: &'a LiveCasino<'py>,
    pub machines: Vec<NativeMachine<'py>>,
    costs: Vec<u64>,
    stream: Stream,
    breather: Breather,
}

impl<'a, 'py> NativeCasino<'a, 'py> {
    /// None if the visit must be played call by call. That also reports a faulty machine, if it is
    /// ever played.
    pub fn of(casino: &'a LiveCasino<'py>, stream: Stream) -> PyResult<Option<Self>> {
        if casino.strategy.is_some() {
            return Ok(None);
        }
        let machines = match casino.machines.iter().map(NativeMachine::of).collect() {
            Ok(Some(machines)) => machines,
            Err(error) if !PyErr::is_instance_of::<PyException>(&error, casino.py) => {
                return Err(error);
            }
            _ => return Ok(None),
        };
        Ok(Some(Self {
            casino,
            machines,
            costs: casino.costs()?,
            stream,
            breather: Breather::new(),
        }))
    }
}

impl PlayableCasino for NativeCasino<'_, '_> {
    type Error = PyErr;

    fn machines(&self) -> usize {
        self.machines.len()
    }

    fn cost(&mut self, machine: usize) -> PyResult<u64> {
        Ok(self.costs[machine])
    }

    fn choose(&mut self, reserve: u64) -> PyResult<Option<Bet>> {
        Ok(Some(Bet::on(pick(&self.costs, reserve, &mut self.stream))))
    }

    fn play(&mut self, machine: usize) -> PyResult<Amount> {
        self.breather.breathe(self.casino.py)?;
        Ok(self.machines[machine].play(&mut self.stream))
    }

    fn refuse_trap(&mut self) -> PyResult<()> {
        PythonCalls::new(self.casino, &mut self.breather)?.refuse_trap()
    }
}
