//! Asks a casino's machines and strategy what they do: for a table of the strategy, or for a graph
//! of all states.

use std::collections::BTreeMap;
use std::rc::Rc;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::answers::Names;
use super::graph::VisitGraph;
use crate::bindings::code::asker::{Asker, Listed, branches};
use crate::bindings::code::draws::{CALL_STEPS, Follower};
use crate::bindings::code::heap::Heap;
use crate::bindings::interrupt::Breather;
use crate::casino::followed::{SolvableCasino, search};
use crate::casino::policy::{self, MAX_RESERVES, StrategyTable};
use crate::casino::visit::{Bet, Terms};
use crate::machine::Amount;
use crate::states::search::Effort;
use crate::states::{Branch, StateId};

/// The strategy's machine at every reserve where the player has a choice. None if no such table
/// stands for it: it draws, changes the `heap` or stakes more than 1, or it fails at some reserve,
/// which she may never have.
#[pyfunction]
pub fn ask_plan(
    follower: &Follower,
    heap: &Heap,
    machines: Vec<Bound<'_, PyAny>>,
    costs: Vec<u64>,
    strategy: &Bound<'_, PyAny>,
    goal: Option<u64>,
) -> PyResult<Option<StrategyTable>> {
    let (py, names) = (strategy.py(), Names::of(&machines)?);
    let affordable = (follower.steps() / (2 * CALL_STEPS)).min(MAX_RESERVES);
    let Some(goal) = goal.filter(|&goal| goal <= affordable) else {
        return Ok(None);
    };
    let (mut plan, mut breather) = (StrategyTable::new(), Breather::new());
    for reserve in costs.iter().copied().min().unwrap_or(1)..goal {
        breather.breathe(py)?;
        let ask = || names.read(&strategy.call1((reserve,))?, reserve, |at| Ok(costs[at]));
        let bet = match follower.without_effects(py, heap, ask) {
            Err(error) if error.is_instance_of::<PyException>(py) => None,
            bet => bet?,
        };
        match bet {
            Some(bet) if bet.is_none_or(|bet| bet.stake == 1) => {
                policy::extend(&mut plan, reserve, bet.map(|bet| bet.machine));
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(plan))
}

/// What Python knows of a casino in each state of its memory.
#[derive(FromPyObject)]
pub struct Questions<'py> {
    machines: Vec<Bound<'py, PyAny>>,
    /// For each machine that nothing can change, the chance of each payout.
    fixed: Vec<Option<Vec<(Amount, f64)>>>,
    /// Functions of a state: for the machines' costs, for the strategy's answers at a reserve, and
    /// for the payouts of the machine at a place.
    costs: Bound<'py, PyAny>,
    bets: Bound<'py, PyAny>,
    plays: Bound<'py, PyAny>,
}

struct AskedCasino<'a, 'py> {
    asker: &'a Asker<'a>,
    questions: Questions<'py>,
    /// None without a strategy.
    names: Option<Rc<Names>>,
    are_costs_fixed: bool,
    costs: FxHashMap<StateId, Rc<[u64]>>,
    plays: FxHashMap<(StateId, usize), Vec<Branch<Amount>>>,
}

impl SolvableCasino for AskedCasino<'_, '_> {
    type Error = PyErr;

    fn costs(&mut self, memory: StateId) -> PyResult<Rc<[u64]>> {
        let memory = if self.are_costs_fixed { 0 } else { memory };
        if !self.costs.contains_key(&memory) {
            let costs: Vec<u64> = self.asker.ask(&self.questions.costs, (memory,))?;
            self.costs.insert(memory, costs.into());
        }
        let machines = self.questions.machines.len() as u64;
        self.asker.budget.spend(10 + machines)?;
        Ok(self.costs[&memory].clone())
    }

    fn has_strategy(&self) -> bool {
        self.names.is_some()
    }

    fn bets(&mut self, memory: StateId, reserve: u64) -> PyResult<Vec<Branch<Option<Bet>>>> {
        let names = self.names.clone().unwrap_or_default();
        let answers: Listed<Bound<'_, PyAny>> =
            self.asker.ask(&self.questions.bets, (memory, reserve))?;
        let mut chances = BTreeMap::<_, f64>::new();
        for (answer, after, chance) in answers {
            let bet = names.read(&answer, reserve, |at| Ok(self.costs(after)?[at]))?;
            *chances.entry((bet, after)).or_default() += chance;
        }
        let listed = chances
            .into_iter()
            .map(|((bet, after), it)| (bet, after, it));
        Ok(branches(listed.collect()))
    }

    fn plays(&mut self, memory: StateId, machine: usize) -> PyResult<Vec<Branch<Amount>>> {
        if let Some(chances) = &self.questions.fixed[machine] {
            let possible = chances.iter().filter(|entry| entry.1 > 0.0);
            let listed = possible.map(|&(payout, chance)| (payout, memory, chance));
            return Ok(branches(listed.collect()));
        }
        if !self.plays.contains_key(&(memory, machine)) {
            let listed = self.asker.ask(&self.questions.plays, (memory, machine))?;
            self.plays.insert((memory, machine), branches(listed));
        }
        Ok(self.plays[&(memory, machine)].clone())
    }
}

/// The states of visits that start with the `reserves` from the first to the last: all of them if
/// the graph is to be `whole`, or else those that matter.
#[pyfunction]
pub fn follow_visits(
    follower: &Bound<'_, Follower>,
    questions: Questions<'_>,
    has_strategy: bool,
    settings: Terms,
    reserves: (u64, u64),
    whole: bool,
) -> PyResult<VisitGraph> {
    let names = has_strategy.then(|| Names::of(&questions.machines).map(Rc::new));
    let names = names.transpose()?;
    let effort = match whole {
        true => Effort::WHOLE,
        false => Effort::THOROUGH,
    };
    Asker::run(follower, |asker| {
        let (budget, starts) = (asker.budget, reserves.0..=reserves.1);
        budget.afford(1000.0 * reserves.1.saturating_sub(reserves.0) as f64)?;
        let mut casino = AskedCasino {
            asker,
            are_costs_fixed: questions.fixed.iter().all(Option::is_some),
            questions,
            names,
            costs: FxHashMap::default(),
            plays: FxHashMap::default(),
        };
        search(&mut casino, settings, starts, effort, budget).map(VisitGraph)
    })
}
