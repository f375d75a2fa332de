//! Finds the states of a visit, by the rules of `visit.rs` with every draw's branches followed.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::graph::{Status, VisitGraph};
use crate::budget::Budget;
use crate::casino::visit::{Bet, Ending, Terms, affordable};
use crate::error::Error;
use crate::machine::Amount;
use crate::states::search::{Effort, Moves, Order, Search};
use crate::states::{Branch, NEGLIGIBLE, StateId};

/// The machines and the player, who can be put in any state of their memory and asked.
pub trait SolvableCasino {
    type Error: From<Error>;

    fn costs(&mut self, memory: StateId) -> Result<Rc<[u64]>, Self::Error>;

    fn has_strategy(&self) -> bool;

    /// The strategy's bets, which the player can afford, or None where she leaves.
    fn bets(
        &mut self,
        memory: StateId,
        reserve: u64,
    ) -> Result<Vec<Branch<Option<Bet>>>, Self::Error>;

    /// What one play of a machine pays.
    fn plays(
        &mut self,
        memory: StateId,
        machine: usize,
    ) -> Result<Vec<Branch<Amount>>, Self::Error>;
}

/// An ending forgets the memory.
type State = (Status, StateId);

/// The state in which the player has this reserve, and this is remembered.
fn arrive<C: SolvableCasino>(
    casino: &mut C,
    terms: Terms,
    reserve: u64,
    memory: StateId,
) -> Result<State, C::Error> {
    let cheapest = casino.costs(memory)?.iter().copied().min().unwrap_or(1);
    // The count of attempts is no part of a state.
    let ending = terms.ending_at(reserve, cheapest);
    let memory = if ending.is_some() { 0 } else { memory };
    Ok((Status { reserve, ending }, memory))
}

fn moves<C: SolvableCasino>(
    casino: &mut C,
    terms: Terms,
    (Status { reserve, .. }, memory): State,
) -> Result<Moves<State>, C::Error> {
    let bets = if casino.has_strategy() {
        casino.bets(memory, reserve)?
    } else {
        let costs = casino.costs(memory)?;
        let chance = 1.0 / affordable(&costs, reserve).count() as f64;
        let bet = |machine| Branch {
            answer: Some(Bet::on(machine)),
            next: memory,
            chance,
        };
        affordable(&costs, reserve).map(bet).collect()
    };
    let mut moves = Vec::new();
    for choice in bets {
        let Some(bet) = choice.answer else {
            let ending = Some(Ending::Stopped);
            moves.push(((Status { reserve, ending }, 0), (), choice.chance));
            continue;
        };
        let cost = casino.costs(choice.next)?[bet.machine];
        for play in casino.plays(choice.next, bet.machine)? {
            let after = bet.settle(reserve, cost, play.answer)?;
            let state = arrive(casino, terms, after, play.next)?;
            moves.push((state, (), choice.chance * play.chance));
        }
    }
    Ok(moves)
}

/// The graph of the visits that start with each of these `reserves`, from the present memory.
pub fn search<C: SolvableCasino>(
    casino: &mut C,
    terms: Terms,
    reserves: impl Iterator<Item = u64>,
    effort: Effort,
    budget: &Budget,
) -> Result<VisitGraph, C::Error> {
    let order = terms.max_attempts.map_or(Order::Likeliest, Order::Nearest);
    let is_ending = |(status, _): State| status.ending.is_some();
    let mut search = Search::new(order, effort, is_ending, budget);
    let mut starts = Vec::new();
    for reserve in reserves {
        starts.push(search.start_at(arrive(casino, terms, reserve, 0)?));
        budget.spend(100)?;
    }
    let judge = |search: &Search<State>| {
        let visits = VisitGraph {
            graph: search.graph.clone(),
            statuses: search.states.iter().map(|&(status, _)| status).collect(),
            starts: starts.clone(),
            max_attempts: terms.max_attempts,
        };
        if search.is_whole() {
            return Ok(ControlFlow::Break(visits));
        }
        let chances = visits.outcome(budget)?.ends;
        // A rare state with a huge reserve may still weigh on the mean.
        let usual = terms.goal.unwrap_or(terms.tokens).max(1) as f64;
        let weight = |node: usize| (visits.statuses[node].reserve as f64 / usual).max(1.0);
        let left_out = search.unexplored().map(|node| chances[node] * weight(node));
        if left_out.sum::<f64>() < NEGLIGIBLE {
            return Ok(ControlFlow::Break(visits));
        }
        Ok(ControlFlow::Continue(chances))
    };
    search.explore(|state| moves(casino, terms, state), judge, budget)
}
