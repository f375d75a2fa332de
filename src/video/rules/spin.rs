//! One spin, paid or free: where the reels stop, what the window shows and what that wins.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::cascade::Cascade;
use super::design::SpinRules;
use super::drawn::Drawn;
use super::reel::{Reel, Stops};
use super::scorer::{Entries, Entry, Part, Prize, Scorer, ScorerInput, Win};
use super::symbol_mask::SymbolMask;
use super::wilds::Wilds;
use super::window::{Cells, Window};
use crate::error::Result;
use crate::random::Stream;

/// The reels and scorers of one kind of spin.
pub struct Spin {
    pub reels: Vec<Reel>,
    pub scorers: Vec<Box<dyn Scorer>>,
    /// Every way to win, which a win names by its place.
    pub entries: Vec<Entry>,
    /// An amount that the wins of no window pass.
    pub win_bound: u64,
    pub cascade: Option<Cascade>,
    /// The multipliers that are drawn for each spin. The scorers' wins leave these out.
    pub multipliers: Vec<Drawn>,
    /// The product of the fixed ones, which their wins include.
    pub(super) fixed_multiplier: u64,
    wilds: Wilds,
}

/// One window of a spin: the first, or that after some falls.
pub struct ScoredWindow<'a> {
    pub falls: usize,
    /// The stop that each reel has in its top row.
    pub tops: &'a Stops,
    pub window: &'a Window,
    /// Every win, awards of free spins too.
    pub prizes: &'a mut [Prize],
    /// The cells that go next.
    pub cleared: Cells,
}

impl Spin {
    pub(super) fn new(rules: &SpinRules, win_bound: u64) -> Self {
        let wilds = Wilds::new(rules.wilds);
        let reel = |strip: &Vec<_>| Reel::new(strip, rules.design.rows, |it| wilds.expand(it));
        let reels: Vec<_> = rules.strips.iter().map(reel).collect();
        let mut entries = Entries::default();
        let mut scorers = vec![rules.design.scoring.scorer(rules, &mut entries)];
        let scatters = rules.scatters.iter();
        scorers.extend(scatters.map(|scatter| scatter.scorer(rules, &reels, &mut entries)));
        let drawn = rules.multipliers().filter(|it| it.fixed().is_none());
        Self {
            reels,
            scorers,
            entries: entries.0,
            win_bound,
            cascade: rules.design.cascade.clone(),
            multipliers: drawn.cloned().collect(),
            fixed_multiplier: rules.common_multiplier(),
            wilds,
        }
    }

    /// How many equally likely ways the reels can stop.
    pub fn cycle(&self) -> u128 {
        self.reels.iter().map(|reel| reel.stops() as u128).product()
    }

    pub fn rows(&self) -> usize {
        self.reels[0].columns[0].symbols().count()
    }

    /// About how many steps it takes to score a window.
    pub fn window_steps(&self) -> u64 {
        20 + 2 * (self.reels.len() * self.rows()) as u64
    }

    /// Stops the reels from left to right, with one draw each. Seeded play relies on that order.
    pub fn draw(&self, stream: &mut Stream) -> Stops {
        let mut stops = Stops::default();
        for (stop, reel) in stops.iter_mut().zip(&self.reels) {
            *stop = stream.below(reel.stops() as u64) as u32;
        }
        stops
    }

    /// What lands at these stops, of all the reels or of the first few.
    #[inline]
    pub fn window(&self, stops: &[u32]) -> Window {
        let reels = self.reels.iter().zip(stops);
        Window::new(reels.map(|(reel, &stop)| reel.landed()[stop as usize]))
    }

    /// What a window that has `landed` becomes, if the rules can change it at all.
    #[inline]
    pub fn changed(&self, landed: &Window) -> Option<Window> {
        let columns = landed.columns().iter().map(|&it| self.wilds.expand(it));
        self.wilds.expand_any().then(|| Window::new(columns))
    }

    /// Puts in `prizes` every win of a window that has `landed` after so many `falls`.
    #[inline]
    pub(super) fn find(&self, landed: &Window, falls: usize, prizes: &mut Vec<Prize>) {
        prizes.clear();
        let changed = self.changed(landed);
        let shown = changed.as_ref().unwrap_or(landed);
        for scorer in &self.scorers {
            scorer.score(ScorerInput { landed, shown }, prizes);
        }
        if let Some(cascade) = &self.cascade {
            for prize in prizes {
                prize.win = prize.win.scoring_times(cascade.multiplier(falls));
            }
        }
    }

    /// Passes `visit` each window of the spin at these stops, until it says false or nothing falls.
    /// `prizes` is room to work in.
    #[inline]
    pub fn run(
        &self,
        stops: &Stops,
        prizes: &mut Vec<Prize>,
        visit: impl FnMut(ScoredWindow) -> bool,
    ) -> Result<()> {
        self.follow(&stops[..self.reels.len()], prizes, |_| true, visit)
    }

    /// Runs the spin on its first reels alone, and gives their continuations. Any stop of the next
    /// reel that shows none of those leads to just the wins that `visit` saw.
    #[inline]
    pub fn run_prefix(
        &self,
        stops: &[u32],
        prizes: &mut Vec<Prize>,
        visit: impl FnMut(ScoredWindow) -> bool,
    ) -> SymbolMask {
        let mut continuations = SymbolMask::default();
        let may_score = |landed: &Window| {
            let changed = self.changed(landed);
            let shown = changed.as_ref().unwrap_or(landed);
            for scorer in &self.scorers {
                continuations = continuations | scorer.continuations(ScorerInput { landed, shown });
            }
            continuations != SymbolMask::ALL
        };
        // What falls for ever on these reels may not with the others.
        (self.follow(stops, prizes, may_score, visit)).map_or(SymbolMask::ALL, |()| continuations)
    }

    #[inline]
    fn follow(
        &self,
        stops: &[u32],
        prizes: &mut Vec<Prize>,
        mut may_score: impl FnMut(&Window) -> bool,
        mut visit: impl FnMut(ScoredWindow) -> bool,
    ) -> Result<()> {
        let mut tops = std::array::from_fn(|reel| stops.get(reel).copied().unwrap_or(0));
        let (mut window, mut falls) = (self.window(stops), 0);
        while may_score(&window) {
            self.find(&window, falls, prizes);
            let going = prizes.iter().filter(|_| self.cascade.is_some());
            let cleared = going.fold(Cells::default(), |all, prize| all | prize.cells);
            let scored = ScoredWindow {
                falls,
                tops: &tops,
                window: &window,
                prizes,
                cleared,
            };
            if !visit(scored) || cleared == Cells::default() {
                break;
            }
            falls += 1;
            Cascade::check_falls(falls, stops)?;
            Cascade::fall(&self.reels, cleared, &mut window, &mut tops);
        }
        Ok(())
    }

    /// The values from which `win` is still to be drawn, if it is.
    #[inline]
    pub fn values(&self, win: Win) -> Option<&Drawn> {
        let values = || self.entries[win.entry()].values.as_ref();
        win.is_drawn.then(values).flatten()
    }

    /// `win` with its final amount, for which `draw` gives a value if it needs one.
    #[inline]
    pub fn settle(&self, win: Win, draw: impl FnOnce(&Drawn) -> u64) -> Win {
        self.values(win)
            .map_or(win, |values| win.settled(draw(values)))
    }

    /// The mean amount of `win`, before any drawn multiplier.
    pub fn mean(&self, win: Win) -> BigRational {
        let amount = BigInt::from(win.amount);
        match self.values(win) {
            Some(values) => values.moment(1) * amount,
            None => amount.into(),
        }
    }

    /// The mean number of free spins that its first window awards.
    pub(super) fn mean_awards(&self) -> BigRational {
        let mut awards = BigRational::zero();
        for counter in self.scorers.iter().filter_map(|it| it.counter(&self.reels)) {
            let mut ways = vec![0; counter.wins.len()];
            ways[0] = 1u128;
            for counts in &counter.counts {
                let mut stops = vec![0; ways.len()];
                counts.iter().for_each(|&it| stops[usize::from(it)] += 1);
                let with = |all| (0..=all).map(|here| ways[all - here] * stops[here]).sum();
                ways = (0..ways.len()).map(with).collect();
            }
            for (wins, ways) in counter.wins.into_iter().zip(ways) {
                for win in wins.into_iter().filter(|win| win.part == Part::Awards) {
                    awards += self.mean(win) * BigInt::from(ways);
                }
            }
        }
        awards / BigInt::from(self.cycle())
    }
}
