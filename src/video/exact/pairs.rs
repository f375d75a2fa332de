//! The mean of a product of two sums of tracks, by product automata.
//!
//! E[(Σ Xᵢ)(Σ Yⱼ)] = Σ E[Xᵢ Yⱼ], so a variance never needs more than two tracks together, however
//! many lines the game has.

use std::ops::{AddAssign, Mul};
use std::sync::Arc;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::error::{Result, too_much_memory};
use crate::video::automata::{Automaton, DEAD, Edge, Track};
use crate::video::rules::{Spin, View};

/// The most pairs of states on one reel.
const MAX_PAIRS: usize = 1 << 23;

/// The mean over a spin of what the `left` tracks pay times what the `right` ones do, or of its
/// square if there are no `right` ones. Neither side ever pays more than `bound`.
pub fn mean_product(
    spin: &Spin,
    (left, right): (&[Track], Option<&[Track]>),
    bound: u64,
    budget: &Budget,
) -> Result<BigRational> {
    let sum = match spin.cycle().checked_mul(u128::from(bound).pow(2)) {
        Some(_) => Pairs::new(spin, 1, budget).sum::<u128>(left, right)?,
        None => Pairs::new(spin, 12, budget).sum::<BigUint>(left, right)?,
    };
    Ok(BigRational::new(sum.into(), spin.cycle().into()))
}

/// A whole number wide enough for the game: `u128` where that is sure to do.
trait WideInt:
    Clone + Zero + AddAssign + Mul<u128, Output = Self> + Into<BigUint> + From<u128>
{
}
impl WideInt for u128 {}
impl WideInt for BigUint {}

/// An edge that pays or leads on.
struct Move<T> {
    input: usize,
    edge: Edge,
    /// What is paid after it, summed over all the stops of the later reels.
    later: T,
}

/// An automaton's moves, by reel and state.
type Moves<T> = Vec<Vec<Vec<Move<T>>>>;

fn moves<T: WideInt>(automaton: &Automaton) -> Moves<T> {
    let mut reels = Vec::new();
    let (mut later, mut later_stops) = (vec![T::zero()], 1);
    for layer in automaton.layers.iter().rev() {
        let from = |state| -> Vec<_> {
            let edges = layer.from(state).iter().copied().enumerate();
            let useful = edges.filter(|&(_, edge)| edge != Edge::default());
            let with_later = |(input, edge): (usize, Edge)| {
                let later = later[edge.next as usize].clone();
                Move { input, edge, later }
            };
            useful.map(with_later).collect()
        };
        let states: Vec<_> = (0..layer.states()).map(from).collect();
        let paid = |moves: &Vec<Move<T>>| {
            moves.iter().fold(T::zero(), |sum, step| {
                let paid = T::from(later_stops) * step.edge.pay.into() + step.later.clone();
                sum + paid * layer.weights[step.input].into()
            })
        };
        later = states.iter().map(paid).collect();
        later_stops *= u128::from(layer.weights.iter().sum::<u64>());
        reels.push(states);
    }
    reels.reverse();
    reels
}

struct Pairs<'a> {
    spin: &'a Spin,
    /// How much slower than `u128` the numbers are.
    slowness: u64,
    budget: &'a Budget<'a>,
    /// For two views of a reel, how many stops give each pair of inputs.
    joint: FxHashMap<[*const View; 2], Vec<u32>>,
    /// The ways to reach each pair of states. All are 0 between reels.
    ways: Vec<u128>,
}

impl<'a> Pairs<'a> {
    fn new(spin: &'a Spin, slowness: u64, budget: &'a Budget<'a>) -> Self {
        Self {
            spin,
            slowness,
            budget,
            joint: FxHashMap::default(),
            ways: Vec::new(),
        }
    }

    fn sum<T: WideInt>(mut self, left: &[Track], right: Option<&[Track]>) -> Result<BigUint> {
        let key = |track: &Track| Arc::as_ptr(&track.automaton);
        let mut all_moves = FxHashMap::default();
        for track in left.iter().chain(right.unwrap_or_default()) {
            let entry = all_moves.entry(key(track));
            entry.or_insert_with(|| moves::<T>(&track.automaton));
        }
        let mut pairs = Vec::new();
        for (index, one) in left.iter().enumerate() {
            match right {
                Some(right) => pairs.extend(right.iter().map(|other| (one, other, 1u8))),
                None => {
                    pairs.extend(left[..index].iter().map(|other| (one, other, 2)));
                    pairs.push((one, one, 1));
                }
            }
        }
        let (mut sum, mut spent) = (BigUint::zero(), 0);
        for (done, &(one, other, times)) in (1..).zip(&pairs) {
            let moves = [&all_moves[&key(one)], &all_moves[&key(other)]];
            sum += self.product([one, other], moves, &mut spent)?.into() * times;
            // The pairs so far tell what the rest will cost.
            let mean = spent as f64 / done.max(8) as f64;
            self.budget.afford(mean * (pairs.len() - done) as f64)?;
        }
        Ok(sum)
    }

    /// The sum over a cycle of one track's pay times the other's.
    ///
    /// Each product of two edges' pays is counted on the reel of the earlier edge. So a pair of
    /// states is of no more use once either is dead, and few pairs stay alive.
    fn product<T: WideInt>(
        &mut self,
        tracks: [&Track; 2],
        moves: [&Moves<T>; 2],
        spent: &mut u64,
    ) -> Result<T> {
        let [one, other] = tracks.map(|track| &*track.automaton);
        let mut sum = T::zero();
        let mut living = vec![(one.start as usize, other.start as usize, 1u128)];
        let mut later_stops = self.spin.cycle();
        for (index, reel) in self.spin.reels.iter().enumerate() {
            later_stops /= reel.stops() as u128;
            let views = tracks.map(|track| &track.views[index]);
            let inputs = [one, other].map(|automaton| automaton.layers[index].weights.len());
            let mut steps = 100;
            let joint = self.joint.entry(views.map(Arc::as_ptr));
            let joint = joint.or_insert_with(|| {
                steps += 10 * reel.stops() as u64;
                let mut joint = vec![0; inputs[0] * inputs[1]];
                for (&one, &other) in views[0].inputs.iter().zip(&views[1].inputs) {
                    joint[usize::from(one) * inputs[1] + usize::from(other)] += 1;
                }
                joint
            });
            self.budget.spend(steps)?;

            let [height, width] = moves.map(|moves| moves.get(index + 1).map_or(1, Vec::len));
            if height * width > MAX_PAIRS {
                return Err(too_much_memory());
            }
            self.ways.resize(self.ways.len().max(height * width), 0);
            let mut reached = Vec::new();
            for &(first, second, ways) in &living {
                let (firsts, seconds) = (&moves[0][index][first], &moves[1][index][second]);
                let steps = (10 + 3 * firsts.len() * seconds.len()) as u64 * self.slowness;
                *spent += steps;
                self.budget.spend(steps)?;
                for first in firsts {
                    for second in seconds {
                        let stops = joint[first.input * inputs[1] + second.input];
                        if stops == 0 {
                            continue;
                        }
                        let ways = ways * u128::from(stops);
                        let (pay, other_pay) = (first.edge.pay.into(), second.edge.pay.into());
                        if pay > 0 {
                            let others = T::from(later_stops) * other_pay + second.later.clone();
                            sum += others * pay * ways;
                        }
                        if other_pay > 0 {
                            sum += first.later.clone() * other_pay * ways;
                        }
                        if first.edge.next != DEAD && second.edge.next != DEAD {
                            let pair = first.edge.next as usize * width + second.edge.next as usize;
                            if self.ways[pair] == 0 {
                                reached.push(pair);
                            }
                            self.ways[pair] += ways;
                        }
                    }
                }
            }
            let take = |pair| {
                (
                    pair / width,
                    pair % width,
                    std::mem::take(&mut self.ways[pair]),
                )
            };
            living = reached.into_iter().map(take).collect();
        }
        Ok(sum)
    }
}
