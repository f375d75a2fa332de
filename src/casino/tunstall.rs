//! Draws the attempts of a simulated visit a few at a time, as the phrases of a Tunstall code.
//!
//! A phrase is a sequence of changes of the reserve, and its chance is the product of theirs. Starting
//! from the single changes, the likeliest phrase is replaced by its continuations until there are a few
//! hundred. Every endless sequence of attempts then begins with just one of them, so drawing a phrase
//! by its exact chance is drawing each of its attempts, for fewer random bits. One that stays inside
//! the policy's band is added whole. One that may leave it is cut at its first attempt outside, and its
//! unplayed end is thrown away.

use std::collections::{BTreeMap, BinaryHeap};
use std::hint::select_unpredictable;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::policy::Band;
use super::visit::within_limit;
use crate::budget::Budget;
use crate::error::Result;
use crate::random::{AliasTable, Stream};

/// Phrases grow while there are at most so many, so long, and with weights of so many bits.
const MOST: usize = 255;
const LONGEST: usize = 16;
const WEIGHT_BITS: u64 = 2048;
/// Each of the likeliest phrases, of chance p, owns floor(CELLS p) cells. The few left over are
/// shared, and lead to a second draw, by the remainders.
const CELLS: usize = 1 << 14;
const SHARED: u8 = MOST as u8;
/// Draws of a cell that are made at a time.
const PAGE: usize = 1024;

/// A block's randomness: cells drawn ahead, and the stream for everything else.
pub struct Draws<'a> {
    pub stream: Stream,
    pub budget: &'a Budget<'a>,
    page: [[u8; 2]; PAGE],
    used: usize,
}

impl<'a> Draws<'a> {
    pub fn new(stream: Stream, budget: &'a Budget<'a>) -> Self {
        Self {
            stream,
            budget,
            page: [[0; 2]; PAGE],
            used: PAGE,
        }
    }

    /// The draws not yet used, of which there is at least one.
    #[inline]
    fn ahead(&mut self) -> Result<&[[u8; 2]]> {
        if self.used == PAGE {
            self.stream.fill(self.page.as_flattened_mut());
            self.used = 0;
            self.budget.spend(4 * PAGE as u64)?;
        }
        Ok(&self.page[self.used..])
    }
}

#[inline]
fn cell(draw: [u8; 2]) -> usize {
    usize::from(u16::from_le_bytes(draw)) % CELLS
}

/// What a phrase does as a whole.
#[derive(Clone, Copy)]
struct Effect {
    /// How far it goes below its start, and above.
    fall: u64,
    rise: u64,
    /// Its sum, which wraps round when added.
    sum: u64,
    attempts: u64,
}

impl Effect {
    /// Fits in no band, so the inner loop needs no test for a shared cell.
    const UNKNOWN: Self = Self {
        fall: u64::MAX,
        rise: 0,
        sum: 0,
        attempts: 0,
    };

    fn of(changes: &[i64]) -> Self {
        let (mut sum, mut lowest, mut highest) = (0, 0, 0);
        for &change in changes {
            sum += i128::from(change);
            (lowest, highest) = (sum.min(lowest), sum.max(highest));
        }
        Self {
            fall: u64::try_from(-lowest).unwrap_or(u64::MAX),
            rise: u64::try_from(highest).unwrap_or(u64::MAX),
            sum: sum as u64,
            attempts: changes.len() as u64,
        }
    }
}

/// Three counters in one word (SWAR), so that one addition tests them all: the room below the reserve
/// in its band, the room above, and the attempts left. Each is kept as what it lacks of `FULL`, so
/// adding more than there is carries into the guard bit over it.
mod packed {
    const WIDTH: u32 = 21;
    const FULL: u64 = (1 << (WIDTH - 1)) - 1;
    pub const GUARDS: u64 = pack([FULL + 1; 3]);

    pub const fn pack([below, above, left]: [u64; 3]) -> u64 {
        below
            .wrapping_add(above << WIDTH)
            .wrapping_add(left << (2 * WIDTH))
    }

    /// It may show less room than there is. The two rooms keep their sum, so neither overflows.
    pub fn showing(counts: [u64; 3]) -> u64 {
        pack(counts.map(|count| FULL - count.min(FULL / 2)))
    }

    pub fn needing(counts: [u64; 3]) -> u64 {
        pack(counts.map(|count| count.min(FULL)))
    }

    pub fn below_and_left(counters: u64) -> [u64; 2] {
        [!counters & FULL, !counters >> (2 * WIDTH) & FULL]
    }
}

/// Play that has come to a phrase which may leave the band. That is drawn, and not yet played.
#[derive(Clone, Copy, Default)]
pub struct Checkpoint {
    counters: u64,
    phrase: u8,
}

/// A phrase attempt by attempt.
struct PartialSums {
    /// The sums of its first 0, 1, 2... changes, which wrap round. Past its end they stay the same.
    sums: [u64; LONGEST + 1],
    attempts: u64,
}

impl PartialSums {
    fn of(changes: &[i64]) -> Self {
        let sum = |sum: u64, &change| sum.wrapping_add_signed(change);
        Self {
            sums: std::array::from_fn(|made| changes.iter().take(made).fold(0, sum)),
            attempts: changes.len() as u64,
        }
    }

    /// The attempts up to the first that takes `height` below 0 or over `top`, or else all of them.
    /// Where that is cannot be foreseen, so eight are tested without a branch. As `top` and a change are
    /// under 2^63, the first height below 0 wraps round to over `top`.
    #[inline(always)]
    fn attempts_within(&self, height: u64, top: u64) -> u64 {
        let mark = |marks: u32, &sum: &u64| 2 * marks + u32::from(height.wrapping_add(sum) > top);
        let marks = |sums: &[u64]| sums.iter().rfold(0, mark);
        let outside = match marks(&self.sums[1..9]) {
            0 => marks(&self.sums[9..]) << 8,
            early => early,
        };
        self.attempts.min((outside.trailing_zeros() + 1).into())
    }
}

pub struct Phrases {
    /// The likeliest first.
    partial_sums: Vec<PartialSums>,
    effects: Box<[Effect; MOST + 1]>,
    /// What each effect needs of the packed counters, and adds to them.
    packed_effects: Box<[[u64; 2]; MOST + 1]>,
    cells: Box<[u8; CELLS]>,
    /// Draws the phrase of a shared cell.
    remainders: AliasTable,
}

/// Each phrase's weight and changes, the likeliest first, from those of single changes.
fn grow(weights: &BTreeMap<i64, BigUint>) -> Vec<(BigUint, Vec<i64>)> {
    let total: BigUint = weights.values().sum();
    let longest = (WEIGHT_BITS / total.bits()).clamp(1, LONGEST as u64);
    let mut open = BinaryHeap::from([(total.pow(longest as u32), Vec::new())]);
    let mut full = Vec::new();
    while let Some((weight, changes)) = open.pop() {
        let is_crowded = full.len() + open.len() + weights.len() > MOST;
        if changes.len() as u64 == longest || (is_crowded && !changes.is_empty()) {
            full.push((weight, changes));
            continue;
        }
        let unit = weight / &total;
        let next = |(&change, share)| (&unit * share, [&changes[..], &[change]].concat());
        open.extend(weights.iter().map(next));
    }
    full
}

/// Shares out the cells in proportion to the `weights`, and leaves the remainders in their place.
fn share_out(weights: &mut [BigUint]) -> Box<[u8; CELLS]> {
    let total: BigUint = weights.iter().sum();
    let mut cells = Box::new([SHARED; CELLS]);
    weights.iter_mut().for_each(|weight| *weight *= CELLS);
    let mut filled = 0;
    for (phrase, weight) in (0..SHARED).zip(weights) {
        let (owned, remainder) = weight.div_rem(&total);
        let owned = owned.to_usize().unwrap_or(0);
        cells[filled..filled + owned].fill(phrase);
        (filled, *weight) = (filled + owned, remainder);
    }
    cells
}

impl Phrases {
    /// `weights` has each change of the reserve that one attempt can make.
    pub fn new(weights: &BTreeMap<i64, BigUint>) -> Self {
        let (mut weights, changes): (Vec<_>, Vec<_>) = grow(weights).into_iter().unzip();
        let cells = share_out(&mut weights);
        let mut effects = Box::new([Effect::UNKNOWN; MOST + 1]);
        for (effect, changes) in effects[..MOST].iter_mut().zip(&changes) {
            *effect = Effect::of(changes);
        }
        Self {
            partial_sums: changes
                .iter()
                .map(|changes| PartialSums::of(changes))
                .collect(),
            packed_effects: Box::new(effects.map(|it| {
                let change = [it.sum.wrapping_neg(), it.sum, it.attempts];
                [
                    packed::needing([it.fall, it.rise, it.attempts]),
                    packed::pack(change),
                ]
            })),
            effects,
            cells,
            remainders: AliasTable::new(weights),
        }
    }

    /// The phrase of a draw that fell in a shared cell.
    #[cold]
    fn draw_again(&self, stream: &mut Stream) -> usize {
        self.remainders.pick(stream.word() as u32, stream) as usize
    }
}

/// Play from one `reserve` until it leaves its `band`, or the `allowed` attempts are made.
#[derive(Clone, Copy)]
pub struct Sojourn<'a> {
    pub phrases: &'a Phrases,
    pub band: Band,
    pub reserve: u64,
    pub allowed: u64,
}

impl Sojourn<'_> {
    fn height(&self) -> u64 {
        self.reserve - self.band.start
    }

    fn top(&self) -> u64 {
        self.band.end - self.band.start - 1
    }

    fn counters(&self) -> u64 {
        packed::showing([self.height(), self.top() - self.height(), self.allowed])
    }

    /// Gives the new reserve, and the attempts.
    pub fn play(&self, draws: &mut Draws) -> Result<(u64, u64)> {
        let (height, left, phrase) = self.go_on(self.height(), self.allowed, draws)?;
        self.finish(height, left, phrase, draws)
    }

    /// Begins it once for each of the `checkpoints`. When one comes cannot be foreseen, and a wrong guess
    /// costs the processor much of a short visit's time. So there is no branch: every step is
    /// written down, and the next one overwrites it unless it was a checkpoint.
    #[inline(never)]
    pub fn begin(&self, checkpoints: &mut [Checkpoint], draws: &mut Draws) -> Result<()> {
        let (cells, packed_effects) = (&*self.phrases.cells, &*self.phrases.packed_effects);
        let (start, mut begun) = (self.counters(), 0);
        let mut counters = start;
        while begun < checkpoints.len() {
            let mut unused = draws.ahead()?.iter();
            while let Some(checkpoint) = checkpoints.get_mut(begun)
                && let Some(&draw) = unused.next()
            {
                let phrase = cells[cell(draw)];
                let [need, change] = packed_effects[usize::from(phrase)];
                let is_short = counters.wrapping_add(need) & packed::GUARDS != 0;
                *checkpoint = Checkpoint { counters, phrase };
                counters = select_unpredictable(is_short, start, counters.wrapping_add(change));
                begun += usize::from(is_short);
            }
            draws.used = PAGE - unused.len();
        }
        Ok(())
    }

    /// Like `play`, from a checkpoint of `begin`.
    #[inline(always)]
    pub fn resume(&self, checkpoint: Checkpoint, draws: &mut Draws) -> Result<(u64, u64)> {
        let [then, now] = [self.counters(), checkpoint.counters].map(packed::below_and_left);
        let (height, left) = (
            self.height() - then[0] + now[0],
            self.allowed - then[1] + now[1],
        );
        self.finish(height, left, checkpoint.phrase, draws)
    }

    /// Adds whole phrases while they fit. Gives the height and the attempts left, and the phrase
    /// that comes next.
    fn go_on(&self, mut height: u64, mut left: u64, draws: &mut Draws) -> Result<(u64, u64, u8)> {
        let (cells, effects) = (&*self.phrases.cells, &*self.phrases.effects);
        let top = self.top();
        loop {
            for (place, &draw) in draws.ahead()?.iter().enumerate() {
                let phrase = cells[cell(draw)];
                let effect = &effects[usize::from(phrase)];
                if effect.fall > height || effect.rise > top - height || effect.attempts > left {
                    draws.used += place + 1;
                    return Ok((height, left, phrase));
                }
                (height, left) = (height.wrapping_add(effect.sum), left - effect.attempts);
            }
            draws.used = PAGE;
        }
    }

    #[inline(always)]
    fn finish(
        &self,
        mut height: u64,
        mut left: u64,
        mut phrase: u8,
        draws: &mut Draws,
    ) -> Result<(u64, u64)> {
        loop {
            let partial = &self.phrases.partial_sums[match phrase {
                SHARED => self.phrases.draw_again(&mut draws.stream),
                phrase => usize::from(phrase),
            }];
            let made = partial.attempts_within(height, self.top()).min(left);
            let [before, after] = [made.saturating_sub(1), made]
                .map(|at| height.wrapping_add(partial.sums[at as usize]));
            left -= made;
            if after > self.top() || left == 0 {
                // A penalty takes no more than there is.
                let change = after.wrapping_sub(before) as i64;
                let reserve = (self.band.start + before).saturating_add_signed(change);
                return Ok((within_limit(reserve)?, self.allowed - left));
            }
            (height, left, phrase) = self.go_on(after, left, draws)?;
        }
    }
}

#[cfg(test)]
mod tests {
    use num_rational::Ratio;
    use proptest::prelude::*;

    use super::*;
    use crate::casino::policy::Action;
    use crate::random::Seed;

    proptest! {
        #![proptest_config(crate::random::seeded(24))]

        #[test]
        fn a_phrase_is_drawn_with_the_product_of_its_attempts_chances(
            weights in prop::collection::btree_map(-9..999i64, prop_oneof![1..4u64, 1..u64::MAX], 1..7),
        ) {
            let weights: BTreeMap<_, _> = weights.into_iter().map(|(change, w)| (change, w.into())).collect();
            let total: BigUint = weights.values().sum();
            let (mut remainders, phrases): (Vec<_>, Vec<_>) = grow(&weights).into_iter().unzip();
            let cells = share_out(&mut remainders);
            let share = |owner| {
                let owned = cells.iter().filter(|&&cell| cell == owner).count();
                Ratio::<BigUint>::new(owned.into(), CELLS.into())
            };
            let remains = remainders.iter().sum::<BigUint>().max(1u8.into());
            for ((phrase, changes), remainder) in (0..SHARED).zip(&phrases).zip(remainders) {
                let chance = share(phrase) + share(SHARED) * Ratio::new(remainder, remains.clone());
                let weight = changes.iter().map(|change| &weights[change]).product();
                prop_assert_eq!(chance, Ratio::new(weight, total.pow(changes.len() as u32)));
                prop_assert_eq!(phrases.iter().filter(|other| other.starts_with(changes)).count(), 1);
            }
        }

        #[test]
        fn a_sojourn_that_is_begun_and_resumed_is_the_one_that_is_played(
            changes in prop::collection::btree_set(prop_oneof![3 => -3..4i64, 1 => -(1 << 21)..1i64 << 21], 2..5),
            [below, above, allowed] in prop::array::uniform3(prop_oneof![1..40u64, 1 << 18..1u64 << 21]),
        ) {
            let phrases = &Phrases::new(&changes.into_iter().map(|change| (change, 1u8.into())).collect());
            let band = Band { start: 5, end: 5 + below + above, action: Action::Play(0) };
            let (sojourn, budget) = (Sojourn { phrases, band, reserve: 5 + below, allowed }, Budget::unlimited());
            for seed in 0..10 {
                let [mut one, mut other] = [(); 2].map(|()| Draws::new(Seed::from(seed).play(), &budget));
                let mut checkpoints = [Checkpoint::default()];
                sojourn.begin(&mut checkpoints, &mut one).unwrap();
                prop_assert_eq!(sojourn.resume(checkpoints[0], &mut one).unwrap(), sojourn.play(&mut other).unwrap());
            }
        }

        #[test]
        fn a_phrase_is_cut_where_a_plain_walk_leaves_the_band(
            changes in prop::collection::vec(prop_oneof![9 => -3..4i64, 1 => -i64::MAX..i64::MAX], 1..=LONGEST),
            height in 0..9u64,
            top in prop_oneof![8..12u64, Just(i64::MAX as u64)],
        ) {
            let mut now = i128::from(height);
            let first_outside = changes.iter().position(|&change| {
                now += i128::from(change);
                !(0..=i128::from(top)).contains(&now)
            });
            let made = first_outside.map_or(changes.len(), |at| at + 1);
            prop_assert_eq!(PartialSums::of(&changes).attempts_within(height, top), made as u64);
        }
    }
}
