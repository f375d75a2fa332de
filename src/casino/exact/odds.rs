//! The questions that a [`ReserveChain`] answers, each sent to the solver that fits its terms.

use super::chain::{Ends, ReserveChain, Steps, table_size};
use super::elimination::{self, ATTEMPTS, GOAL, RESERVE, RUIN, STOPPED};
use super::ladder::Ladder;
use super::{final_reserves, median, no_goal, transient};
use crate::budget::Budget;
use crate::casino::policy::Action;
use crate::casino::visit::{Terms, refuse_trap_at};
use crate::error::{Error, Result};
use crate::states::search::{Effort, Order, Search};

impl ReserveChain {
    pub fn ends(&self, budget: &Budget) -> Result<Ends> {
        let Terms { tokens, goal, .. } = self.terms;
        let starts_play = matches!(self.policy.at(tokens), Some(Action::Play(_)));
        if self.terms.max_attempts.is_some() || !starts_play {
            return Ok(transient::forward(self, 0.0, None, None, budget)?.0);
        }
        let Some(goal) = goal else {
            return no_goal::ends(self, budget);
        };
        let actions = self.actions(self.residue, self.level(goal, self.residue))?;
        let values = elimination::solve::<f64>(self, self.residue, &actions, budget)?;
        let start = values.at(self.start as usize);
        // Rounding over a million levels may leave the total a hair away from 1.
        let total = start[RUIN] + start[GOAL] + start[STOPPED];
        Ok(Ends {
            ruin: start[RUIN] / total,
            success: start[GOAL] / total,
            stopped: start[STOPPED] / total,
            endless: 0.0,
            mean_attempts: start[ATTEMPTS],
            mean_reserve: start[RESERVE],
        })
    }

    /// The chance of each number of attempts, from 0 until less than `enough` is still to end.
    pub fn lengths(&self, enough: f64, mean: f64, budget: &Budget) -> Result<Vec<f64>> {
        let horizon = self
            .terms
            .is_open_ended()
            .then(|| no_goal::horizon(self, budget));
        let horizon = horizon.transpose()?.flatten();
        Ok(transient::forward(self, enough, Some(mean), horizon, budget)?.1)
    }

    /// The fewest attempts after which less than `half` of the visits go on, `endless` ones included.
    pub fn median(&self, half: f64, endless: f64, mean: f64, budget: &Budget) -> Result<u64> {
        if median::is_quicker(self) {
            return median::attempts(self, half, budget);
        }
        Ok(self.lengths(half - endless, mean, budget)?.len() as u64 - 1)
    }

    /// Each reserve with which a visit can end, in rising order, with its chance.
    pub fn final_reserves(&self, budget: &Budget) -> Result<Vec<(u64, f64)>> {
        final_reserves::of(self, budget)
    }

    /// The chance of ruin from each start, up to the goal or else up to the tokens.
    pub fn ruin_by_tokens(&self, budget: &Budget) -> Result<Vec<f64>> {
        let last = self.terms.goal.unwrap_or(self.terms.tokens);
        let starts = table_size(last.saturating_add(1), 1)?;
        budget.afford(20.0 * starts as f64)?;
        let mut ladder = None;
        if self.terms.is_open_ended() {
            if self.drift >= 0.0 && self.steps.iter().all(|steps| steps[0].0 < 0) {
                return Ok(vec![1.0; starts]);
            }
            ladder = Some(Ladder::of(self, budget)?);
        }
        let mut ruin = vec![0.0; starts];
        for residue in 0..self.unit.min(starts as u64) {
            let by_level = if let Some(attempts) = self.terms.max_attempts {
                transient::backward(self, residue, attempts, budget)?
            } else if let Some(ladder) = &mut ladder {
                let levels = self.level(last + 1, residue) as usize;
                no_goal::ruin_by_level(self, ladder, residue, levels, budget)?
            } else {
                let actions = self.actions(residue, self.level(last, residue))?;
                let values = elimination::solve::<f64>(self, residue, &actions, budget)?;
                (0..actions.len())
                    .map(|level| values.at(level)[RUIN])
                    .collect()
            };
            let entries = ruin
                .iter_mut()
                .skip(residue as usize)
                .step_by(self.unit as usize);
            entries
                .zip(by_level)
                .for_each(|(entry, chance)| *entry = chance.min(1.0));
            budget.spend(200)?;
        }
        Ok(ruin)
    }

    /// Refuses a visit that can reach a reserve from which no ending can be reached.
    pub fn refuse_trap(&self, budget: &Budget) -> Result<()> {
        let can_lose = |steps: &Steps| steps[0].0 < 0;
        let can_win = |steps: &Steps| steps[steps.len() - 1].0 > 0;
        if self.steps.iter().all(can_lose) || self.steps.iter().all(can_win) {
            return Ok(());
        }
        // A state is a reserve, and the mix that is played there unless the visit has ended.
        let state = |reserve: u64| match self.policy.at(reserve) {
            Some(Action::Play(mix)) => (reserve, Some(mix as usize)),
            _ => (0, None),
        };
        let all_moves = |(reserve, mix): (u64, Option<usize>)| {
            let steps = &self.steps[mix.unwrap_or(0)];
            refuse_trap_at((!can_lose(steps) && !can_win(steps)).then_some(reserve))?;
            let after =
                |by: i64| reserve.saturating_add_signed(by.saturating_mul(self.unit as i64));
            // Chances only order the search. The worst step counts as certain, to get at once to the
            // low reserves, where few machines are affordable and traps mostly lie.
            let chance = |by: i64| if by == steps[0].0 { 1.0 } else { 0.5 };
            let to_move = |&(by, _): &(i64, f64)| (state(after(by)), (), chance(by));
            Ok::<_, Error>(steps.iter().map(to_move).collect())
        };
        let has_ended = |(_, mix): (u64, Option<usize>)| mix.is_none();
        let mut search = Search::new(Order::Likeliest, Effort::WHOLE, has_ended, budget);
        search.start_at(state(self.terms.tokens));
        search.grow(all_moves, budget)?;
        refuse_trap_at(search.graph.traps().map(|node| search.states[node].0).min())
    }
}
