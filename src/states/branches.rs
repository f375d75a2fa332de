//! Takes a function through every branch of its random draws, depth first.
//!
//! The function is run again and again. Each run repeats the draws of the last, up to the latest one
//! that has a result left to try.

use super::number::Number;

/// The most results of one draw.
pub const MAX_RESULTS: u64 = 10_000_000;

/// What a draw can give: places among its options.
pub enum Results {
    /// Each place, as likely as any other.
    Even,
    /// These places, with their chances.
    Listed(Vec<(u64, Number)>),
}

struct Draw {
    options: u64,
    results: Results,
    /// Which of the results this branch takes.
    taken: u64,
    /// The chance of the branch up to and with this draw, once it has been worked out.
    so_far: Option<Number>,
}

impl Draw {
    fn result(&self) -> Option<(u64, Number)> {
        match &self.results {
            Results::Even => {
                (self.taken < self.options).then_some((self.taken, Number::Ways(1, self.options)))
            }
            Results::Listed(results) => results.get(self.taken as usize).cloned(),
        }
    }

    fn count(&self) -> u64 {
        match &self.results {
            Results::Even => self.options,
            Results::Listed(results) => results.len() as u64,
        }
    }

    fn place(&self) -> u64 {
        match &self.results {
            Results::Even => self.taken,
            Results::Listed(results) => results[self.taken as usize].0,
        }
    }
}

/// The draws of one branch.
#[derive(Default)]
pub struct Script {
    draws: Vec<Draw>,
    made: usize,
}

impl Script {
    /// How many options the next draw had in the run before, if that run came so far.
    pub fn expected(&self) -> Option<u64> {
        self.draws.get(self.made).map(|draw| draw.options)
    }

    /// Adds a draw that no run has come to before. It has at least one result.
    pub fn push(&mut self, options: u64, results: Results) {
        self.draws.push(Draw {
            options,
            results,
            taken: 0,
            so_far: None,
        });
    }

    /// Makes the next draw, which is expected or has been pushed. Gives the place that it picks,
    /// and whether the run before picked otherwise.
    pub fn take(&mut self) -> (u64, bool) {
        let is_new = self.draws[self.made].so_far.is_none();
        if is_new {
            let result = self.draws[self.made].result();
            self.draws[self.made].so_far = result.map(|(_, chance)| self.chance().times(&chance));
        }
        self.made += 1;
        (self.draws[self.made - 1].place(), is_new)
    }

    pub fn made(&self) -> usize {
        self.made
    }

    /// The chance of the draws made.
    pub fn chance(&self) -> &Number {
        let last = self.draws[..self.made].last();
        last.and_then(|draw| draw.so_far.as_ref())
            .unwrap_or(&Number::Ways(1, 1))
    }

    /// The share of all branches that this one and those before it are, if every result of a draw
    /// leads to as many as its neighbours do. This is Knuth's estimate of a search tree.
    pub fn share_done(&self) -> f64 {
        let within = |below: f64, draw: &Draw| (draw.taken as f64 + below) / draw.count() as f64;
        self.draws.iter().rev().fold(1.0, within)
    }

    /// Gets ready for the next branch, if there is one.
    pub fn advance(&mut self) -> bool {
        self.made = 0;
        while let Some(draw) = self.draws.last_mut() {
            (draw.taken, draw.so_far) = (draw.taken + 1, None);
            if draw.result().is_some() {
                return true;
            }
            self.draws.pop();
        }
        false
    }
}
