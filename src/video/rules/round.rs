//! A round: a paid spin, and all the free spins that come of it.

use super::drawn::Drawn;
use super::game::Game;
use super::reel::Stops;
use super::scorer::{Prize, Score, in_order};
use super::spin::{ScoredWindow, Spin};
use super::window::{Cells, Window};
use crate::error::{Error, Result};
use crate::machine::MAX_TOKENS;
use crate::random::Stream;
use crate::text::grouped;

/// The most free spins in a round whose steps are kept.
const MAX_KEPT_SPINS: usize = 1_000_000;
/// Free spins with cascades are taken to be endless when this many wait. Only `solve` can tell.
const MAX_WAITING: u64 = 1_000_000;

/// Where a round stands.
#[derive(Debug, Clone, Copy, Default)]
struct RoundState {
    payout: u64,
    /// The free spins that are still to be played.
    left: u64,
    /// Those, and the ones that have been.
    awarded: u64,
}

impl RoundState {
    /// Adds so many `spins`, which together give `score`. The caps come out as they would spin by
    /// spin. It is always inlined, as it is the inner loop of a simulation's free spins.
    #[inline(always)]
    fn add(&mut self, spins: u64, score: Score, game: &Game) -> Result<()> {
        self.left = self.left.saturating_sub(spins);
        self.payout = self.payout.saturating_add(score.payout);
        if score.awards > 0 {
            let awards = score.awards.min(game.max_spins - self.awarded);
            (self.left, self.awarded) = (self.left + awards, self.awarded + awards);
            if self.left > MAX_WAITING && game.paid.cascade.is_some() {
                return Err(endless());
            }
        }
        if self.payout > MAX_TOKENS.min(game.max_win - 1) {
            (self.payout, self.left) = (game.design.max_win.ok_or_else(too_rich)?, 0);
        }
        Ok(())
    }
}

#[cold]
fn endless() -> Error {
    Error::Invalid(format!(
        "these free spins seem endless: {} were waiting to be played; award fewer, or set max_spins",
        grouped(MAX_WAITING)
    ))
}

#[cold]
fn too_rich() -> Error {
    let limit = grouped(MAX_TOKENS);
    Error::Overflow(format!("a round paid more than {limit} tokens"))
}

impl Game {
    /// Plays the free spins that a `paid` spin leads to, and gives the round's payout.
    ///
    /// `free_spins` is told how many are due. It plays one or more of them, and gives their number
    /// and the sum of their scores.
    #[inline]
    pub fn finish(
        &self,
        paid: Score,
        mut free_spins: impl FnMut(u64) -> Result<(u64, Score)>,
    ) -> Result<u64> {
        let mut state = RoundState::default();
        state.add(1, paid, self)?;
        while state.left > 0 {
            let (spins, score) = free_spins(state.left)?;
            state.add(spins, score, self)?;
        }
        Ok(state.payout)
    }
}

impl Spin {
    /// Plays the spin at these stops, up to the window in which it has won `enough`. `draw` gives
    /// each drawn value: the multipliers first, and then those of wins as they come.
    /// `visit` gets each window with its final amounts, and the product of those multipliers.
    #[inline]
    fn play(
        &self,
        stops: &Stops,
        enough: u64,
        mut draw: impl FnMut(&Drawn) -> u64,
        mut visit: impl FnMut(ScoredWindow, u64),
    ) -> Result<Score> {
        let multiplier = self.multipliers.iter().map(&mut draw).product();
        let mut score = Score::default();
        self.run(stops, &mut Vec::new(), |scored| {
            for Prize { win, .. } in scored.prizes.iter_mut() {
                *win = self.settle(*win, &mut draw).tokens_times(multiplier);
                score.add(*win);
            }
            visit(scored, multiplier);
            score.payout < enough
        })?;
        Ok(score)
    }
}

/// One window of a round, and what it won.
pub struct Step<'a> {
    /// "paid", "free" or "cascade".
    pub kind: &'static str,
    /// The spin whose entries the prizes name.
    pub spin: &'a Spin,
    pub stops: Stops,
    /// What landed.
    pub window: Window,
    /// What that became, if it changed.
    pub expanded: Option<Window>,
    pub prizes: Vec<Prize>,
    pub payout: u64,
    /// The free spins that it adds to the round.
    pub awards: u64,
    /// The cells that go before the next step.
    pub cleared: Cells,
    /// What the scoring's wins were multiplied by, where that varies from step to step.
    pub multiplier: Option<u64>,
}

/// A round that is played a spin at a time. It keeps only what was drawn, since most rounds are
/// never looked at.
#[derive(Default)]
pub struct Round {
    paid: Option<Stops>,
    free: Vec<Stops>,
    values: Vec<u64>,
    state: RoundState,
}

impl Round {
    pub fn payout(&self) -> u64 {
        self.state.payout
    }

    /// Its free spins: those that were played, and those that wait.
    pub fn awards(&self) -> u64 {
        self.free.len() as u64 + self.state.left
    }

    pub fn next_spin<'a>(&self, game: &'a Game) -> &'a Spin {
        Self::kind_of(game, self.paid.is_some()).1
    }

    pub fn is_over(&self) -> bool {
        self.paid.is_some() && self.state.left == 0
    }

    /// Plays the next spin, at these `stops` if they are given.
    #[inline]
    pub fn spin(&mut self, game: &Game, stops: Option<Stops>, stream: &mut Stream) -> Result<()> {
        let stops = stops.unwrap_or_else(|| self.next_spin(game).draw(stream));
        self.spin_at(game, stops, |values| values.draw(stream))
    }

    /// Plays the next spin at these stops. `draw` gives each value that is drawn.
    #[inline]
    pub fn spin_at(
        &mut self,
        game: &Game,
        stops: Stops,
        mut draw: impl FnMut(&Drawn) -> u64,
    ) -> Result<()> {
        if self.free.len() >= MAX_KEPT_SPINS {
            return Err(Error::Overflow(format!(
                "a round went past {} free spins; simulate() has no such limit",
                grouped(MAX_KEPT_SPINS)
            )));
        }
        let spin = self.next_spin(game);
        match self.paid {
            None => self.paid = Some(stops),
            Some(_) => self.free.push(stops),
        }
        let draw = |values: &Drawn| {
            let value = draw(values);
            self.values.push(value);
            value
        };
        let enough = game.max_win - self.state.payout;
        let score = spin.play(&stops, enough, draw, |_, _| ())?;
        self.state.add(1, score, game)
    }

    /// The steps of each of its spins, in the order played.
    pub fn steps<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = Result<Vec<Step<'a>>>> {
        let (mut values, mut enough) = (self.values.iter().copied(), game.max_win);
        let mut room = game.max_spins;
        let spins = self.paid.iter().chain(&self.free);
        spins.enumerate().map(move |(index, stops)| {
            let (kind, spin) = Self::kind_of(game, index > 0);
            let varies = spin.cascade.is_some() || !spin.multipliers.is_empty();
            let mut steps = Vec::new();
            let keep = |scored: ScoredWindow, drawn: u64| {
                let awards = Score::of(scored.prizes.iter().map(|it| it.win))
                    .awards
                    .min(room);
                room -= awards;
                let prizes = in_order(scored.prizes.to_vec());
                let rising = spin.cascade.as_ref().map(|it| it.multiplier(scored.falls));
                let fixed = spin.fixed_multiplier.saturating_mul(rising.unwrap_or(1));
                steps.push(Step {
                    kind: if scored.falls == 0 { kind } else { "cascade" },
                    spin,
                    stops: *scored.tops,
                    window: *scored.window,
                    expanded: spin.changed(scored.window).filter(|it| it != scored.window),
                    payout: prizes.iter().map(|prize| prize.win.amount).sum(),
                    prizes,
                    awards,
                    cleared: scored.cleared,
                    multiplier: varies.then(|| drawn.saturating_mul(fixed)),
                });
            };
            let draw = |_: &Drawn| values.next().unwrap_or(0);
            let score = spin.play(stops, enough, draw, keep)?;
            enough = enough.saturating_sub(score.payout);
            // Nothing falls once the round has won all that it can.
            if let Some(last) = steps.last_mut() {
                last.cleared = Cells::default();
            }
            Ok(steps)
        })
    }

    /// What the paid spin showed.
    pub fn first_window(&self, game: &Game) -> Window {
        game.paid.window(&self.paid.unwrap_or_default())
    }

    fn kind_of(game: &Game, is_free: bool) -> (&'static str, &Spin) {
        match is_free {
            false => ("paid", &game.paid),
            true => ("free", game.after_award()),
        }
    }
}
