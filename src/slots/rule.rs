//! Rules that say what pays, for machines without a `payout` of their own.

use std::cmp::Reverse;

use super::table::Outcome;
use super::{Symbol, alike, count};
use crate::budget::Budget;
use crate::error::{Result, require};
use crate::machine::Amount;

/// Pays when all of its conditions hold. An empty condition always holds. [`Rules`] sorts its lists.
#[derive(Debug, Clone)]
pub struct Rule {
    pub pays: Amount,
    /// For each reel the symbols allowed, or None for any.
    pub pattern: Vec<Option<Vec<Symbol>>>,
    /// Exactly so many of each symbol.
    pub count: Vec<(Symbol, u64)>,
    /// The sizes of the largest groups of equal symbols, largest first.
    pub alike: Vec<u64>,
}

impl Rule {
    /// The symbols that the pattern allows on a reel, or None for any.
    pub(super) fn allowed(&self, reel: usize) -> Option<&[Symbol]> {
        self.pattern.get(reel)?.as_deref()
    }

    pub(super) fn allows(&self, reel: usize, symbol: Symbol) -> bool {
        (self.allowed(reel)).is_none_or(|some| some.binary_search(&symbol).is_ok())
    }

    /// How many of a symbol it asks for, if it counts that one.
    pub(super) fn wanted(&self, symbol: Symbol) -> Option<u64> {
        let place = self.count.binary_search_by_key(&symbol, |it| it.0).ok()?;
        Some(self.count[place].1)
    }

    fn matches(&self, symbols: &[Symbol]) -> bool {
        (0..self.pattern.len()).all(|reel| self.allows(reel, symbols[reel]))
            && self.counts_match(symbols)
    }

    fn counts_match(&self, symbols: &[Symbol]) -> bool {
        let is_counted =
            |&(symbol, wanted): &(Symbol, u64)| count(symbols, symbol) as u64 == wanted;
        self.count.iter().all(is_counted) && self.groups_match(symbols)
    }

    /// Steps to check the pattern on one reel.
    fn pattern_steps(&self, reel: usize) -> u64 {
        3 + (self.allowed(reel)).map_or(0, |some| u64::from(some.len().max(1).ilog2()))
    }

    /// Steps to check the rest.
    fn count_steps(&self, reels: usize) -> u64 {
        let passes = self.count.len().min(2) + if self.alike.is_empty() { 0 } else { reels };
        (passes * (2 + reels / 2)) as u64
    }

    fn groups_match(&self, symbols: &[Symbol]) -> bool {
        match self.alike[..] {
            [] => true,
            [largest, ..] if alike(symbols) as u64 != largest => false,
            [_] => true,
            _ => {
                let mut sorted = symbols.to_vec();
                sorted.sort_unstable();
                let groups = sorted.chunk_by(Symbol::eq);
                let mut sizes: Vec<_> = groups.map(|group| group.len() as u64).collect();
                sizes.sort_unstable_by_key(|&size| Reverse(size));
                sizes.starts_with(&self.alike)
            }
        }
    }

    fn check(&self, number: usize, reels: usize) -> Result<()> {
        let length = self.pattern.len();
        require!(
            length == 0 || length == reels,
            "the pattern of rule {number} has length {length}, but there are {reels} reels; \
             use \"*\" for a reel that may show anything"
        );
        let counted: u128 = self.count.iter().map(|&(_, count)| u128::from(count)).sum();
        let grouped: u128 = self.alike.iter().copied().map(u128::from).sum();
        let needed = counted.max(grouped);
        require!(
            needed <= reels as u128,
            "rule {number} needs {needed} symbols, but there are only {reels} reels"
        );
        Ok(())
    }
}

/// A machine's rules, each with its place in the user's list. Penalties come first, the heaviest
/// foremost; then the highest pay; and the earliest on a tie.
#[derive(Debug, Clone)]
pub struct Rules(Vec<(usize, Rule)>);

impl Rules {
    pub fn new(rules: Vec<Rule>, reels: usize) -> Result<Self> {
        let mut placed: Vec<_> = rules.into_iter().enumerate().collect();
        for (place, rule) in &mut placed {
            rule.check(*place + 1, reels)?;
            for allowed in rule.pattern.iter_mut().flatten() {
                allowed.sort_unstable();
            }
            rule.count.sort_unstable();
            rule.alike.sort_unstable_by_key(|&size| Reverse(size));
        }
        placed.sort_by_key(|(_, rule)| (rule.pays >= 0, Reverse(rule.pays.abs())));
        Ok(Self(placed))
    }

    /// The rules, foremost first. A rule's rank is its place in this order.
    pub fn ranked(&self) -> impl ExactSizeIterator<Item = &Rule> {
        self.0.iter().map(|(_, rule)| rule)
    }

    /// The outcome when the rule of this rank pays, or none does.
    pub fn outcome(&self, rank: Option<usize>) -> Outcome {
        rank.map_or((None, 0), |it| (Some(self.0[it].0), self.0[it].1.pays))
    }

    /// The place and the payout of the heaviest penalty, if there is any.
    pub fn penalty(&self) -> Option<(usize, Amount)> {
        let (place, rule) = self.0.first().filter(|(_, rule)| rule.pays < 0)?;
        Some((*place, rule.pays))
    }

    /// The place and the payout of the foremost rule that matches.
    pub fn best(&self, symbols: &[Symbol]) -> Option<(usize, Amount)> {
        let (place, rule) = self.0.iter().find(|(_, rule)| rule.matches(symbols))?;
        Some((*place, rule.pays))
    }
}

/// Does what [`Rules::best`] does, for one combination after another. They mostly differ on the last
/// reels only, so the rules whose patterns fit the first ones are kept.
pub struct RuleMatcher<'a> {
    /// All rules, then those that fit the first reel, the first two, and so on.
    fitting: Vec<Vec<&'a (usize, Rule)>>,
    symbols: Vec<Symbol>,
}

impl<'a> RuleMatcher<'a> {
    pub fn new(rules: &'a Rules, reels: usize) -> Self {
        let mut fitting = vec![Vec::new(); reels];
        fitting[0].extend(&rules.0);
        Self {
            fitting,
            symbols: Vec::new(),
        }
    }

    #[inline]
    pub fn best(&mut self, symbols: &[Symbol], budget: &Budget) -> Result<Outcome> {
        let (last, mut steps) = (symbols.len() - 1, 0);
        let same = self
            .symbols
            .iter()
            .zip(symbols)
            .take_while(|(old, new)| old == new)
            .count();
        self.symbols.truncate(same);
        for (reel, &symbol) in symbols[..last].iter().enumerate().skip(same) {
            let (before, after) = self.fitting.split_at_mut(reel + 1);
            after[0].clear();
            after[0].extend(before[reel].iter().filter(|(_, rule)| {
                steps += rule.pattern_steps(reel);
                rule.allows(reel, symbol)
            }));
            self.symbols.push(symbol);
        }
        let best = self.fitting[last].iter().find(|(_, rule)| {
            steps += rule.pattern_steps(last) + rule.count_steps(symbols.len());
            rule.allows(last, symbols[last]) && rule.counts_match(symbols)
        });
        budget.spend(steps)?;
        Ok(best.map_or((None, 0), |(place, rule)| (Some(*place), rule.pays)))
    }
}
