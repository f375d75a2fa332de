//! The exact odds of a girl who picks each door by the flip of a coin, by dynamic programming over
//! the rooms in topological order.
//!
//! P(room, f), the chance of entering a room with the fortune f, is the sum of P(before, g) / 2
//! over each door to it and each fortune g that the host before that door turns into f.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::AddAssign;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::{FloorPlan, Host, Room, max_money};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The most bytes of chances to hold at one time.
const MAX_BYTES: u64 = 400_000_000;

/// Each final fortune with its chance, in rising order.
pub fn fortunes(start: &Room, fortune: u64, budget: &Budget) -> Result<Vec<(u64, BigRational)>> {
    let endings = flow(&FloorPlan::of(start), fortune, |_, _| false, budget)?.fortunes;
    budget.afford(endings.values().map(Dyadic::steps_to_convert).sum())?;
    let exact = |(fortune, chance): (u64, Dyadic)| (fortune, chance.into());
    Ok(endings.into_iter().map(exact).collect())
}

/// The mean final fortune and the chance of ruin. These are in reach far more often than
/// [`fortunes`], because a fortune that no monster ahead can use up need not be followed by itself.
pub fn mean_and_ruin(start: &Room, fortune: u64, budget: &Budget) -> Result<[BigRational; 2]> {
    max_money(start, fortune)?; // A pooled fortune would overflow unnoticed.
    let plan = FloorPlan::of(start);
    // The largest fortune that can still be lost from each room on.
    let mut at_risk: Vec<u64> = Vec::with_capacity(plan.entries().len());
    for entry in plan.entries() {
        let ahead = entry.doors.iter().flatten().map(|&to| at_risk[to]).max();
        at_risk.push(match (entry.host, ahead) {
            (Host::Elf { gift }, Some(ahead)) => ahead.saturating_sub(gift),
            (Host::Monster { plunder }, Some(ahead)) => ahead.saturating_add(plunder),
            _ => 0,
        });
    }
    let is_safe = |place: usize, fortune| fortune > at_risk[place];
    let mut endings = flow(&plan, fortune, is_safe, budget)?;
    // Every fortune that reaches a wizard is safe, so only ruin is left among the fortunes.
    let ruin = endings.fortunes.remove(&0).unwrap_or_default();
    budget.afford(endings.safe_money.steps_to_convert() + ruin.steps_to_convert())?;
    Ok([endings.safe_money.into(), ruin.into()])
}

/// How the ways through end.
#[derive(Default)]
struct Endings {
    /// The chance of each final fortune, on the ways that were followed one by one.
    fortunes: BTreeMap<u64, Dyadic>,
    /// The sum of chance times final fortune on the other ways.
    safe_money: Dyadic,
}

/// All the ways that lead to one room.
#[derive(Clone, Default)]
struct Arrivals {
    /// Fortunes with their chances. A fortune may be here more than once.
    fortunes: Vec<(u64, Dyadic)>,
    /// The chance of the ways that are past ruin, and their sum of chance times fortune.
    safe_chance: Dyadic,
    safe_money: Dyadic,
}

impl Arrivals {
    fn dyadics(&mut self) -> impl Iterator<Item = &mut Dyadic> {
        let chances = self.fortunes.iter_mut().map(|(_, chance)| chance);
        chances.chain([&mut self.safe_chance, &mut self.safe_money])
    }

    fn bytes(&mut self) -> u64 {
        self.dyadics().map(|dyadic| dyadic.bytes()).sum()
    }

    /// Adds up the chances of equal fortunes, and pools the fortunes that are safe.
    fn gather(&mut self, is_safe: impl Fn(u64) -> bool) {
        self.fortunes.sort_by_key(|&(fortune, _)| fortune);
        self.fortunes.dedup_by(|later, first| {
            later.0 == first.0 && {
                first.1 += take(&mut later.1);
                true
            }
        });
        while let Some((fortune, chance)) = self.fortunes.pop_if(|last| is_safe(last.0)) {
            self.safe_money += chance.times(fortune);
            self.safe_chance += chance;
        }
    }

    fn meet(&mut self, host: Host) -> Result<()> {
        for (fortune, _) in &mut self.fortunes {
            *fortune = host.act(*fortune)?;
        }
        // Short of ruin every host's rule is linear, so it holds for sums of fortunes too.
        match host {
            Host::Elf { gift } => self.safe_money += self.safe_chance.times(gift),
            Host::Monster { plunder } => self.safe_money.reduce(self.safe_chance.times(plunder)),
            Host::Wizard { times, plus } => {
                self.safe_money += self.safe_money.times(times);
                self.safe_money += self.safe_chance.times(plus);
            }
        }
        Ok(())
    }
}

/// Follows every way. A fortune that `is_safe` at a place in the plan is pooled with its like.
fn flow(
    plan: &FloorPlan,
    fortune: u64,
    is_safe: impl Fn(usize, u64) -> bool,
    budget: &Budget,
) -> Result<Endings> {
    let mut endings = Endings::default();
    if fortune == 0 {
        endings.fortunes.insert(0, Dyadic::certain());
        return Ok(endings);
    }
    let mut first = Arrivals::default();
    first.fortunes.push((fortune, Dyadic::certain()));
    let mut held = first.bytes();
    // The ways that wait at each room, with the bytes that were counted for them.
    let mut waiting = BTreeMap::from([(plan.start(), (first, held))]);

    while let Some((place, (mut arrivals, bytes))) = waiting.pop_last() {
        budget.spend(bytes)?;
        held -= bytes;
        let entry = plan.entries()[place];
        arrivals.gather(|fortune| is_safe(place, fortune));
        arrivals.meet(entry.host)?;

        let ended = match entry.doors {
            Some(_) => arrivals
                .fortunes
                .partition_point(|&(fortune, _)| fortune == 0),
            None => arrivals.fortunes.len(),
        };
        for (fortune, chance) in arrivals.fortunes.drain(..ended) {
            let total = endings.fortunes.entry(fortune).or_insert_with(|| {
                held += chance.bytes();
                Dyadic::default()
            });
            budget.spend(total.bytes())?;
            *total += chance;
        }

        if let Some(doors) = entry.doors {
            arrivals.dyadics().for_each(Dyadic::halve);
            let bytes = arrivals.bytes();
            for (to, mut arrivals) in doors.into_iter().zip([arrivals.clone(), arrivals]) {
                let (there, counted) = waiting.entry(to).or_default();
                there.fortunes.append(&mut arrivals.fortunes);
                there.safe_chance += arrivals.safe_chance;
                there.safe_money += arrivals.safe_money;
                *counted += bytes;
                held += bytes;
            }
        } else {
            budget.spend(endings.safe_money.bytes())?;
            endings.safe_money += arrivals.safe_money;
        }
        if held > MAX_BYTES {
            let reason = "too many different fortunes are possible";
            return Err(Error::TooCostly(reason.into()));
        }
    }
    Ok(endings)
}

/// `count / 2^halvings`. Such a fraction is reduced by a shift, where others need a costly gcd.
#[derive(Clone, Default)]
struct Dyadic {
    count: BigUint,
    halvings: u64,
}

impl Dyadic {
    fn certain() -> Self {
        Self {
            count: BigUint::one(),
            halvings: 0,
        }
    }

    fn halve(&mut self) {
        if !self.count.is_zero() {
            self.halvings += 1;
        }
    }

    fn times(&self, factor: u64) -> Self {
        Self {
            count: &self.count * factor,
            halvings: self.halvings,
        }
    }

    /// Takes away a fraction that is no larger.
    fn reduce(&mut self, other: Self) {
        let count = self.align(other);
        self.count -= count;
        self.cancel();
    }

    /// Brings both to one denominator, and gives the other's count.
    fn align(&mut self, other: Self) -> BigUint {
        if other.halvings > self.halvings {
            self.count <<= other.halvings - self.halvings;
            self.halvings = other.halvings;
        }
        other.count << (self.halvings - other.halvings)
    }

    fn cancel(&mut self) {
        let twos = self.count.trailing_zeros().unwrap_or(u64::MAX);
        let twos = twos.min(self.halvings);
        self.count >>= twos;
        self.halvings -= twos;
    }

    /// About the memory that it takes, and the steps to pass it through a room.
    fn bytes(&self) -> u64 {
        80 + self.halvings / 8
    }

    /// Python's `Fraction` looks for a common factor, which takes quadratic time.
    fn steps_to_convert(&self) -> f64 {
        let words = self.halvings as f64 / 64.0;
        2000.0 + 200.0 * words + 8.0 * words * words
    }
}

impl AddAssign for Dyadic {
    fn add_assign(&mut self, other: Self) {
        let count = self.align(other);
        self.count += count;
        self.cancel();
    }
}

impl From<Dyadic> for BigRational {
    fn from(mut dyadic: Dyadic) -> Self {
        dyadic.cancel();
        Self::new_raw(dyadic.count.into(), BigInt::one() << dyadic.halvings)
    }
}
