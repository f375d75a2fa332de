//! The odds of a machine's rules, by dynamic programming over its symbols.
//!
//! The symbols are dealt out one after another, each to any of the reels that have none yet. All
//! that matters of the symbols dealt so far is which reels are left, which rules may still pay, and
//! the sizes of the largest groups. Deals that agree on those are merged, and their weights added.
//!
//! Reels that nothing tells apart form a class, of which only the number left is kept. A symbol of
//! weight `w` goes to `k` of its `n` reels in `C(n, k) w^k` ways.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::Symbol;
use super::reel::Reel;
use super::rule::{Rule, Rules};
use super::table::Outcome;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::numbering::Numbering;

/// The most deals that are kept at once, and the most rules that they list together.
const MAX_DEALS: usize = 500_000;
const MAX_LISTED_RULES: usize = 20_000_000;

/// Reels with the same weights, of which every pattern asks the same.
struct Class {
    faces: Vec<(Symbol, u64)>,
    /// The first of them.
    reel: usize,
    size: u8,
    /// The lowest bit of its field in [`Deal::left`].
    shift: u32,
}

impl Class {
    fn bits(&self) -> u32 {
        self.size.ilog2() + 1
    }

    fn left(&self, deal: Deal) -> u8 {
        ((deal.left >> self.shift) & ((1 << self.bits()) - 1)) as u8
    }

    fn shows(&self, symbol: Symbol) -> bool {
        (self.faces.binary_search_by_key(&symbol, |face| face.0)).is_ok()
    }
}

fn classes(reels: &[Reel], rules: &Rules) -> Vec<Class> {
    let mut classes = Vec::<Class>::new();
    for (reel, faces) in reels.iter().map(Reel::symbol_weights).enumerate() {
        let is_alike = |class: &&mut Class| {
            let asks_the_same = |rule: &Rule| rule.allowed(reel) == rule.allowed(class.reel);
            class.faces == faces && rules.ranked().all(asks_the_same)
        };
        match classes.iter_mut().find(is_alike) {
            Some(class) => class.size += 1,
            None => classes.push(Class {
                faces,
                reel,
                size: 1,
                shift: 0,
            }),
        }
    }
    // No class needs more bits than it has reels, so they all fit.
    for at in 1..classes.len() {
        classes[at].shift = classes[at - 1].shift + classes[at - 1].bits();
    }
    classes
}

/// A rule that can match, with the symbols at which its conditions are decided.
struct Contender<'a> {
    rule: &'a Rule,
    rank: usize,
    /// For each class, the last of its symbols that the pattern allows, or None for any.
    last_allowed: Vec<Option<Symbol>>,
    /// After this symbol, only `alike` can still fail.
    last_named: Symbol,
}

impl<'a> Contender<'a> {
    /// None if the rule needs a symbol where it never comes up.
    fn of(rank: usize, rule: &'a Rule, classes: &[Class]) -> Option<Self> {
        let is_shown = |symbol| classes.iter().any(|class| class.shows(symbol));
        if (rule.count.iter()).any(|&(symbol, wanted)| wanted > 0 && !is_shown(symbol)) {
            return None;
        }
        let last_allowed = |class: &Class| match rule.allowed(class.reel) {
            Some(allowed) => allowed
                .iter()
                .copied()
                .rfind(|&it| class.shows(it))
                .map(Some),
            None => Some(None),
        };
        let last_allowed: Vec<_> = classes.iter().map(last_allowed).collect::<Option<_>>()?;
        let counted = rule.count.iter().map(|count| count.0);
        let last_named = counted.chain(last_allowed.iter().flatten().copied()).max();
        Some(Self {
            rule,
            rank,
            last_allowed,
            last_named: last_named.unwrap_or(0),
        })
    }
}

/// What the symbols dealt so far mean for the rules.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Standing {
    /// The contenders that may still pay, foremost first.
    contenders: Vec<u16>,
    /// The sizes of the largest groups, as many as those rules ask about.
    groups: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Deal {
    /// How many reels of each class have no symbol yet, in a field of bits for each.
    left: u128,
    /// How many reels have the symbol that is being dealt.
    group: u8,
    /// The number of its [`Standing`].
    standing: u32,
}

/// The dealing of one symbol to the reels of one class.
#[derive(Clone, Copy)]
struct Turn {
    symbol: Symbol,
    class: usize,
    weight: u64,
}

/// What a turn did, as far as a [`Standing`] depends on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Effect {
    fills_some: bool,
    leaves_some: bool,
    /// How many reels have the symbol, if this was its last turn.
    group: Option<u8>,
}

struct Dealer<'a> {
    classes: Vec<Class>,
    contenders: Vec<Contender<'a>>,
    standings: Vec<Standing>,
    deals: FxHashMap<Deal, BigUint>,
}

impl Dealer<'_> {
    fn standing_after(&self, before: &Standing, turn: Turn, effect: Effect) -> Standing {
        let (symbol, reel) = (turn.symbol, self.classes[turn.class].reel);
        let mut after = before.clone();
        after.contenders.retain(|&at| {
            let contender = &self.contenders[usize::from(at)];
            let (rule, last) = (contender.rule, contender.last_allowed[turn.class]);
            let is_counted = |group| rule.wanted(symbol).is_none_or(|it| it == u64::from(group));
            (!effect.fills_some || rule.allows(reel, symbol))
                && (!effect.leaves_some || last.is_none_or(|last| last > symbol))
                && effect.group.is_none_or(is_counted)
        });
        if let Some(group) = effect.group {
            self.drop_beaten(&mut after.contenders, symbol);
            if group > 0 {
                let place = after.groups.partition_point(|&size| size > group);
                after.groups.insert(place, group);
            }
            let asked = |&at: &u16| self.contenders[usize::from(at)].rule.alike.len();
            let most_asked = after.contenders.iter().map(asked).max();
            after.groups.truncate(most_asked.unwrap_or(0));
        }
        after
    }

    /// A rule whose pattern and counts are met beats every later one, if it asks for no groups, and
    /// else those that ask for the same.
    fn drop_beaten(&self, contenders: &mut Vec<u16>, symbol: Symbol) {
        let mut claimed = Vec::<&[u64]>::new();
        contenders.retain(|&at| {
            let contender = &self.contenders[usize::from(at)];
            let alike = &contender.rule.alike;
            let is_beaten = claimed.iter().any(|sizes| alike.starts_with(sizes));
            if !is_beaten && contender.last_named <= symbol {
                claimed.push(alike);
            }
            !is_beaten
        });
    }

    /// Deals a symbol to the reels of a class in every way. `ends_symbol` if no other class follows.
    fn deal(&mut self, turn: Turn, ends_symbol: bool, budget: &Budget) -> Result<()> {
        let before = std::mem::take(&mut self.deals);
        let class = &self.classes[turn.class];
        let must_fill = class.faces.last().is_some_and(|it| it.0 == turn.symbol);
        let mut deals = FxHashMap::<Deal, BigUint>::default();
        deals.reserve(before.len());
        let (mut standings, mut known, mut listed) = (Numbering::new(), FxHashMap::default(), 0);
        for (deal, mut ways) in before {
            let left = class.left(deal);
            budget.spend((1 + u64::from(left)) * (100 + ways.bits() / 8))?;
            for filled in 0..=left {
                if filled > 0 {
                    ways *= u128::from(turn.weight) * u128::from(left + 1 - filled);
                }
                if filled > 1 {
                    ways /= filled;
                }
                if must_fill && filled < left {
                    continue;
                }
                let group = deal.group + filled;
                let effect = Effect {
                    fills_some: filled > 0,
                    leaves_some: filled < left,
                    group: ends_symbol.then_some(group),
                };
                let mut steps = 0;
                let standing = *known.entry((deal.standing, effect)).or_insert_with(|| {
                    let before = &self.standings[deal.standing as usize];
                    steps = 200 + 15 * before.contenders.len() as u64;
                    let after = self.standing_after(before, turn, effect);
                    if standings.find(&after).is_none() {
                        listed += after.contenders.len();
                    }
                    standings.number(after)
                });
                budget.spend(steps)?;
                let next = Deal {
                    left: deal.left - (u128::from(filled) << class.shift),
                    group: if ends_symbol { 0 } else { group },
                    standing,
                };
                *deals.entry(next).or_default() += &ways;
            }
            if deals.len() > MAX_DEALS || listed > MAX_LISTED_RULES {
                return Err(Error::TooCostly("its rules have too many cases".into()));
            }
        }
        (self.deals, self.standings) = (deals, standings.into_values());
        Ok(())
    }

    /// The rank of the rule that pays, once every reel has its symbol.
    fn winner(&self, deal: Deal) -> Option<usize> {
        let Standing { contenders, groups } = &self.standings[deal.standing as usize];
        let groups: Vec<_> = groups.iter().copied().map(u64::from).collect();
        let mut contenders = contenders.iter().map(|&at| &self.contenders[at as usize]);
        let winner = contenders.find(|it| groups.starts_with(&it.rule.alike))?;
        Some(winner.rank)
    }
}

/// Each outcome that can come up, with how many ways of the cycle give it.
pub fn outcomes(reels: &[Reel], rules: &Rules, budget: &Budget) -> Result<Vec<(Outcome, BigUint)>> {
    let classes = classes(reels, rules);
    let mut turns = Vec::new();
    for (class, Class { faces, .. }) in classes.iter().enumerate() {
        budget.spend(300 * faces.len() as u64)?;
        turns.extend(faces.iter().map(|&(symbol, weight)| Turn {
            symbol,
            class,
            weight,
        }));
    }
    turns.sort_by_key(|turn| turn.symbol);

    let contender = |(rank, rule)| Contender::of(rank, rule, &classes);
    let contenders: Vec<_> = rules.ranked().enumerate().filter_map(contender).collect();
    let all_left = classes.iter().map(|it| u128::from(it.size) << it.shift);
    let start = Deal {
        left: all_left.sum(),
        group: 0,
        standing: 0,
    };
    let mut dealer = Dealer {
        standings: vec![Standing {
            contenders: (0..contenders.len() as u16).collect(),
            groups: Vec::new(),
        }],
        deals: FxHashMap::from_iter([(start, BigUint::one())]),
        classes,
        contenders,
    };
    for (at, &turn) in turns.iter().enumerate() {
        let ends_symbol = turns.get(at + 1).is_none_or(|it| it.symbol != turn.symbol);
        dealer.deal(turn, ends_symbol, budget)?;
    }

    let mut by_rank = BTreeMap::<_, BigUint>::new();
    for (&deal, ways) in &dealer.deals {
        *by_rank.entry(dealer.winner(deal)).or_default() += ways;
    }
    let outcome = |(rank, ways)| (rules.outcome(rank), ways);
    Ok(by_rank.into_iter().map(outcome).collect())
}
