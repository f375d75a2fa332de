//! Finds the strategy with the best chance of the goal, by Howard's policy iteration.
//!
//! It solves Bellman's equation `V(i) = max over machines of sum over steps d of p(d) V(i + d)`, with
//! `V = 1` at the goal and 0 at ruin. Each round finds `V` for the policy so far by [`elimination`],
//! and then takes the best machine at each level.

use super::chain::{Odds, ReserveChain, Steps, table_size};
use super::elimination::{self, GOAL, RUIN, Rows, STOPPED};
use super::wide::{Real, Wide};
use crate::budget::Budget;
use crate::casino::policy::{Action, StrategyTable, extend};
use crate::casino::visit::{Terms, affordable};
use crate::error::Result;

/// Chances closer than this, in proportion, differ only by rounding.
const TIE: f64 = 1e-12;

/// The chances of reaching the goal and of missing it. Only the smaller keeps all its digits.
#[derive(Clone, Copy)]
struct Value {
    success: Wide,
    failure: Wide,
}

impl Value {
    fn after(level: usize, steps: &Steps, rows: &Rows<Wide>, levels: usize) -> Self {
        let (mut success, mut failure) = (Wide::ZERO, Wide::ZERO);
        for &(change, chance) in steps {
            let chance = Wide::from(chance);
            let Some(next) = level.checked_add_signed(change as isize) else {
                failure = failure + chance;
                continue;
            };
            if next >= levels {
                success = success + chance;
            } else {
                let row = rows.at(next);
                success = success + chance * row[GOAL];
                failure = failure + chance * (row[RUIN] + row[STOPPED]);
            }
        }
        Self { success, failure }
    }

    fn beats(self, other: Self) -> bool {
        let margin = Wide::from(1.0 + TIE);
        if other.success < other.failure {
            self.success > other.success * margin
        } else {
            self.failure * margin < other.failure
        }
    }
}

/// The best machine at each reserve from the cheapest cost up to the `goal`, the first on a tie.
pub fn best(machines: &[Odds], goal: u64, budget: &Budget) -> Result<StrategyTable> {
    let terms = Terms {
        tokens: 0,
        goal: Some(goal),
        max_attempts: None,
    };
    let costs: Vec<_> = machines.iter().map(|machine| machine.cost).collect();
    let chain = ReserveChain::new(machines, terms, Some(&StrategyTable::new()))?;
    let mut actions = vec![Action::Ruin; table_size(goal, 10)? / 10];
    for residue in 0..chain.unit.min(goal) {
        let best = best_actions(&chain, &costs, residue, chain.level(goal, residue), budget)?;
        let places = actions
            .iter_mut()
            .skip(residue as usize)
            .step_by(chain.unit as usize);
        places.zip(best).for_each(|(place, action)| *place = action);
        budget.spend(500)?;
    }
    let mut strategy = StrategyTable::new();
    for (reserve, action) in (0..).zip(actions) {
        match action {
            Action::Ruin => {}
            Action::Leave => extend(&mut strategy, reserve, None),
            Action::Play(machine) => extend(&mut strategy, reserve, Some(machine as usize)),
        }
    }
    Ok(strategy)
}

fn best_actions(
    chain: &ReserveChain,
    costs: &[u64],
    residue: u64,
    levels: u64,
    budget: &Budget,
) -> Result<Vec<Action>> {
    table_size(levels, 2 * (chain.fall + 4))?;
    let levels = levels as usize;
    let reserve = |level: usize| residue + level as u64 * chain.unit;
    // More tokens are never worse, so a machine that cannot win is never the only best choice.
    // Leaving those out also keeps a tie from sending the player round in a circle for ever.
    let can_win = |&machine: &usize| chain.steps[machine].last().is_some_and(|step| step.0 > 0);
    let can_lose = |&machine: &usize| chain.steps[machine][0].0 < 0;
    let candidates = |level| affordable(costs, reserve(level)).filter(can_win);
    let first_action = |level| {
        let hopeless = || affordable(costs, reserve(level)).find(can_lose);
        match candidates(level).next().or_else(hopeless) {
            Some(machine) => Action::Play(machine as u32),
            None if reserve(level) < chain.policy.cheapest => Action::Ruin,
            None => Action::Leave,
        }
    };
    let mut actions: Vec<_> = (0..levels).map(first_action).collect();
    let work = chain
        .steps
        .iter()
        .map(|steps| 10 * steps.len() as u64)
        .sum();
    let mut values = Vec::new();
    loop {
        let rows = elimination::solve::<Wide>(chain, residue, &actions, budget)?;
        let mut firsts = actions.clone();
        let mut is_settled = true;
        for level in 0..levels {
            let value = |machine: usize| Value::after(level, &chain.steps[machine], &rows, levels);
            values.clear();
            values.extend(candidates(level).map(|m| (Action::Play(m as u32), value(m))));
            budget.spend(work)?;
            let Some(&held) = values.iter().find(|entry| entry.0 == actions[level]) else {
                continue;
            };
            let better = |best: (Action, Value), &other: &(Action, Value)| {
                if other.1.beats(best.1) { other } else { best }
            };
            let best = values.iter().fold(held, better);
            is_settled &= best.0 == held.0;
            actions[level] = best.0;
            firsts[level] = values
                .iter()
                .find(|entry| !best.1.beats(entry.1))
                .unwrap_or(&best)
                .0;
        }
        if is_settled {
            return Ok(firsts);
        }
    }
}
