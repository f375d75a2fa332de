//! An absorbing Markov chain with rewards on its moves, solved in fractions where that is cheap.
//!
//! Let `N = (I - Q)^-1` be its fundamental matrix, and `R` the sum of the rewards so far. The mean
//! visits are `v = s N`. A move with chance `p` and reward `r` from state `i` brings `p v_i E[r]` to
//! the next state, and `N` carries that on, which gives `u`, the mean sum of `R` over the visits. The
//! same with `p (v_i E[r^2] + 2 u_i E[r])` gives that of `R^2`. So three solves give both moments.

use std::hash::Hash;
use std::ops::ControlFlow;

use num_rational::BigRational;

use super::factors::{Factors, Flow};
use super::graph::Graph;
use super::number::{FRACTION_STEPS, Number, Scalar};
use super::search::{Effort, Order, Search};
use crate::budget::Budget;
use crate::error::{Error, Result, require};

/// The steps that may go into getting a figure as a fraction.
pub const EXACT_STEPS: u64 = 20_000_000;
const MAX_EXACT_MOVES: usize = (EXACT_STEPS / FRACTION_STEPS) as usize;
/// So many states are explored before any is left out.
const FEW_STATES: usize = 128;

/// The mean of a reward, and the mean of its square.
pub type Moments<N = Number> = (N, N);

/// A chain solved in one kind of number, from node 0.
pub struct Solution<N> {
    pub graph: Graph<N>,
    factors: Factors<N>,
    pub flow: Flow<N>,
}

impl<N: Scalar> Solution<N> {
    fn of(graph: Graph<N>, budget: &Budget) -> Result<Self> {
        let factors = Factors::of(&graph, None, budget)?;
        let flow = factors.flow(&[0], budget)?;
        Ok(Self {
            graph,
            factors,
            flow,
        })
    }

    /// Follows what the moves bring: each its chance, times the `amount` for its node and place.
    fn carry(&self, amount: impl Fn(usize, usize) -> N, budget: &Budget) -> Result<Flow<N>> {
        let mut entering = vec![N::zero(); self.graph.len()];
        for node in 0..self.graph.len() {
            for (place, (to, chance)) in self.graph.span(node).zip(self.graph.from(node)) {
                let there = &mut entering[*to as usize];
                there.increase(&amount(node, place).times(chance));
                budget.spend(5 + 2 * there.steps())?;
            }
        }
        self.factors.flow_of(entering, budget)
    }

    /// For each node, the moments of the sum of rewards, over the paths that end there.
    fn moments(&self, rewards: &[Moments<N>], budget: &Budget) -> Result<Vec<Moments>> {
        let visits = &self.flow.visits;
        let first = self.carry(|node, place| visits[node].times(&rewards[place].0), budget)?;
        let square = |node: usize, place: usize| {
            let (mean, mean_square) = &rewards[place];
            let mixed = first.visits[node].times(mean);
            let mut square = visits[node].times(mean_square);
            square.increase(&mixed);
            square.increase(&mixed);
            square
        };
        let second = self.carry(square, budget)?;
        let both = first.ends.iter().zip(&second.ends);
        Ok(both
            .map(|(one, two)| (one.number(), two.number()))
            .collect())
    }
}

/// Does work that there is a way round. Gives None if it takes over so many `steps`, or over half of
/// what the budget has left.
pub fn attempt<T>(
    steps: u64,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T>,
) -> Result<Option<T>> {
    let should_stop = || budget.is_stopped();
    let allowance = Budget::new(steps.min(budget.left() / 2), &should_stop);
    let result = match work(&allowance) {
        Err(Error::TooCostly(_) | Error::OutOfSteps) => None,
        result => Some(result?),
    };
    budget.spend(allowance.spent().min(allowance.limit()))?;
    Ok(result)
}

/// Refuses chances that are no distribution.
pub fn require_distribution(chances: impl Iterator<Item = f64>) -> Result<()> {
    let mut total = 0.0;
    for chance in chances {
        let is_sound = chance >= 0.0;
        require!(is_sound, "a chance must be 0 or more, not {chance}");
        total += chance;
    }
    let is_whole = (total - 1.0).abs() < 1e-9;
    require!(is_whole, "chances must add up to 1, not {total}");
    Ok(())
}

pub struct Chain<State> {
    /// The state of each node.
    pub states: Vec<State>,
    is_ending: fn(State) -> bool,
    pub floats: Solution<f64>,
    exact: Option<Solution<BigRational>>,
    /// The chance of reaching a state that was not explored.
    pub left_out: f64,
}

impl<State: Copy + Eq + Hash> Chain<State> {
    /// Explores from `start` until the chance of the states that are left is `negligible`.
    pub fn solve<E: From<Error>>(
        start: State,
        is_ending: fn(State) -> bool,
        mut moves: impl FnMut(State) -> Result<Vec<(State, Number)>, E>,
        negligible: f64,
        budget: &Budget,
    ) -> Result<Self, E> {
        let effort = Effort {
            steps: 0,
            states: FEW_STATES,
            chance: negligible,
        };
        let effort = if negligible > 0.0 {
            effort
        } else {
            Effort::WHOLE
        };
        let mut search = Search::new(Order::Likeliest, effort, is_ending, budget);
        search.start_at(start);
        // The chance of each move, until one is a float or they are too many.
        let mut fractions = Some(Vec::new());
        let float_moves = |state| {
            let moves = moves(state)?;
            // A move without a chance keeps its place in the list, but leads nowhere new.
            let in_floats = |(next, chance): &(State, Number)| match chance.float() {
                0.0 => (state, (), 0.0),
                chance => (*next, (), chance),
            };
            let floats: Vec<_> = moves.iter().map(in_floats).collect();
            require_distribution(floats.iter().map(|&(.., chance)| chance))?;
            for (_, chance) in moves {
                match (&mut fractions, chance.exact()) {
                    (Some(all), Some(chance)) if all.len() < MAX_EXACT_MOVES => {
                        all.push(chance);
                    }
                    _ => fractions = None,
                }
            }
            Ok::<_, E>(floats)
        };
        let judge = |search: &Search<State>| {
            let floats = Solution::of(search.graph.clone(), budget)?;
            let lost = search
                .unexplored()
                .map(|node| floats.flow.ends[node].nonzero());
            let left_out = lost.fold(0.0, |sum, chance| sum + chance);
            if left_out == 0.0 || left_out < negligible {
                return Ok(ControlFlow::Break((floats, left_out)));
            }
            Ok(ControlFlow::Continue(floats.flow.ends))
        };
        let (floats, left_out) = search.explore(float_moves, judge, budget)?;

        let in_fractions = |fractions: Vec<BigRational>, budget: &Budget| {
            budget.afford((2 * FRACTION_STEPS * floats.factors.products()) as f64)?;
            let targets = floats.graph.moves.iter().map(|&(to, _)| to);
            let graph = Graph {
                spans: floats.graph.spans.clone(),
                moves: targets.zip(fractions).collect(),
            };
            Solution::of(graph, budget)
        };
        let exact = match fractions.filter(|_| left_out == 0.0) {
            Some(all) => attempt(EXACT_STEPS, budget, |budget| in_fractions(all, budget))?,
            None => None,
        };
        if exact.is_none() && !floats.flow.visits.iter().all(|times| times.is_finite()) {
            let reason = "it goes on for longer than a float can count";
            return Err(Error::TooCostly(reason.into()).into());
        }
        Ok(Self {
            states: search.states,
            is_ending,
            floats,
            exact,
            left_out,
        })
    }

    /// The nodes that have moves, in the order in which they were explored. That is also the order of
    /// their moves in the graph, and of the rewards that are given for them.
    pub fn explored(&self) -> Vec<usize> {
        let graph = &self.floats.graph;
        let has_moves = |&node: &usize| !graph.from(node).is_empty();
        let mut nodes: Vec<_> = (0..graph.len()).filter(has_moves).collect();
        nodes.sort_by_key(|&node| graph.span(node).start);
        nodes
    }

    pub fn is_ending(&self, node: usize) -> bool {
        (self.is_ending)(self.states[node])
    }

    fn endings(&self) -> impl Iterator<Item = (usize, State)> {
        let states = self.states.iter().copied().enumerate();
        states.filter(|&(node, _)| self.is_ending(node))
    }

    /// A figure of the exact solution if there is one, or else of that in floats.
    fn best(&self, exact: impl Fn(&Solution<BigRational>) -> &BigRational, float: f64) -> Number {
        match &self.exact {
            Some(solution) => exact(solution).number(),
            None => Number::Float(float),
        }
    }

    /// The chance of the move at this place in the graph.
    pub fn chance(&self, place: usize) -> Number {
        self.best(
            |it| &it.graph.moves[place].1,
            self.floats.graph.moves[place].1,
        )
    }

    /// The chance of each ending.
    pub fn ends(&self) -> impl Iterator<Item = (State, Number)> {
        self.endings().map(|(node, state)| {
            let float = self.floats.flow.ends[node].min(1.0);
            (state, self.best(|it| &it.flow.ends[node], float))
        })
    }

    /// The chance of entering a closed class of states.
    pub fn endless(&self) -> Number {
        self.best(|it| &it.flow.endless, self.floats.flow.endless.min(1.0))
    }

    /// The mean number of times that each state is left, which is infinite in a closed class.
    pub fn visits(&self) -> impl Iterator<Item = (State, Number)> {
        let Solution { graph, flow, .. } = &self.floats;
        let is_recurrent = graph.reached_from(flow.traps.clone());
        self.explored().into_iter().map(move |node| {
            let times = if is_recurrent[node] {
                Number::Float(f64::INFINITY)
            } else {
                self.best(|it| &it.flow.visits[node], flow.visits[node])
            };
            (self.states[node], times)
        })
    }

    /// For each ending `e`, `E[R; ends at e]` and `E[R^2; ends at e]`, given each move's `rewards`.
    pub fn moments(&self, rewards: &[Moments], budget: &Budget) -> Result<Vec<(State, Moments)>> {
        let exactly = |(mean, square): &Moments| mean.exact().zip(square.exact());
        let mut moments = None;
        if let Some(exact) = &self.exact
            && let Some(rewards) = rewards.iter().map(exactly).collect::<Option<Vec<_>>>()
        {
            // Two solves, with numbers twice and three times as long.
            moments = attempt(3 * EXACT_STEPS, budget, |budget| {
                exact.moments(&rewards, budget)
            })?;
        }
        let moments = match moments {
            Some(moments) => moments,
            None => {
                let roughly = |(mean, square): &Moments| (mean.float(), square.float());
                let rewards: Vec<_> = rewards.iter().map(roughly).collect();
                self.floats.moments(&rewards, budget)?
            }
        };
        let of_ending = |(node, state): (usize, State)| (state, moments[node].clone());
        Ok(self.endings().map(of_ending).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    /// Each state's three equally likely moves: where to, and the reward.
    type Table = Vec<[(i64, i64); 3]>;

    /// The chance of each ending and total, by following every path for many moves.
    fn by_paths(table: &Table) -> (BTreeMap<(i64, i64), f64>, f64) {
        let (mut now, mut ended) = (BTreeMap::from([((0, 0), 1.0)]), BTreeMap::new());
        for _ in 0..400 {
            for ((state, total), chance) in std::mem::take(&mut now) {
                for (next, reward) in table[state as usize] {
                    let into = if next < 0 { &mut ended } else { &mut now };
                    *into.entry((next, total + reward)).or_insert(0.0) += chance / 3.0;
                }
            }
            now.retain(|_, chance| *chance > 1e-18);
        }
        (ended, now.values().sum())
    }

    fn table() -> impl Strategy<Value = Table> {
        let one = || (-2..5i64, prop_oneof![Just(0i64), -1..3i64]);
        prop::collection::vec([one(), one(), one()], 4).prop_map(|mut table| {
            table.push([(4, 1); 3]);
            table
        })
    }

    proptest! {
        #![proptest_config(crate::random::seeded(100))]

        /// State 4 is a trap.
        #[test]
        fn every_figure_agrees_with_following_all_paths(table in table(), is_exact: bool) {
            let budget = Budget::unlimited();
            let whole = |number: i64| Number::Fraction(BigRational::from_integer(number.into()));
            let third = match is_exact {
                true => Number::Fraction(BigRational::new(1.into(), 3.into())),
                false => Number::Float(1.0 / 3.0),
            };
            let moves = |state: i64| -> Result<_> {
                Ok(table[state as usize].map(|(next, _)| (next, third.clone())).into())
            };
            let chain = Chain::solve(0, |state| state < 0, moves, 1e-14, &budget).unwrap();
            let (due, endless) = by_paths(&table);
            let is_near = |got: &Number, due: f64| (got.float() - due).abs() < 1e-6 * due.abs().max(1.0);
            let moment = |ending: i64, power: i32| -> f64 {
                let paths = due.iter().filter(|(key, _)| key.0 == ending);
                paths.map(|(key, chance)| (key.1 as f64).powi(power) * chance).sum()
            };
            prop_assert!(is_near(&chain.endless(), endless));
            for (ending, chance) in chain.ends() {
                prop_assert!(is_near(&chance, moment(ending, 0)));
                prop_assert_eq!(chance.exact().is_some(), is_exact);
            }

            let explored = chain.explored().into_iter();
            let rewards = explored.flat_map(|node| table[chain.states[node] as usize]);
            let moments = rewards.clone().map(|(_, it)| (whole(it), whole(it * it)));
            for (ending, got) in chain.moments(&moments.collect::<Vec<_>>(), &budget).unwrap() {
                prop_assert!(is_near(&got.0, moment(ending, 1)));
                prop_assert!(is_near(&got.1, moment(ending, 2)));
            }

            let rewards: Vec<_> = rewards.map(|(_, it)| vec![(it, whole(1))]).collect();
            let totals = chain.totals(&rewards, 1e-14, &budget).unwrap();
            prop_assert!(totals.left_out < 1e-14);
            let mut missing = due.values().sum::<f64>();
            for (ending, total, chance) in totals.chances {
                let due = due.get(&(ending, total as i64)).copied().unwrap_or(0.0);
                prop_assert!(is_near(&chance, due));
                missing -= due;
            }
            prop_assert!(missing < 1e-12);
        }
    }
}
