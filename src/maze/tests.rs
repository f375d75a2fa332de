//! The fast routines against their plain twin: a girl who walks every way through.

use std::collections::{BTreeMap, BTreeSet};

use num_rational::BigRational;
use num_traits::{One, Zero};
use proptest::prelude::*;

use super::*;
use crate::budget::Budget;

/// Small mazes with small amounts, so that rooms are shared, ways tie, and monsters ruin.
fn mazes() -> impl Strategy<Value = Room> {
    let row = (0..5, 0..6u64, 0..3usize, 0..3usize);
    prop::collection::vec(row, 1..11).prop_map(|rows| {
        let entry = |(place, (kind, amount, left, right)): (usize, (i32, u64, usize, usize))| {
            let host = match kind {
                1 | 2 if place > 0 => Host::Elf { gift: amount },
                3 | 4 if place > 0 => Host::Monster { plunder: amount },
                _ => {
                    let (times, plus) = (left as u64, amount);
                    let host = Host::Wizard { times, plus };
                    return ListedRoom { host, doors: None };
                }
            };
            let doors = Some([left, right].map(|back| (place - 1).saturating_sub(back)));
            ListedRoom { host, doors }
        };
        let entries = rows.into_iter().enumerate().map(entry).collect();
        FloorPlan::new(entries).unwrap().build()
    })
}

/// The moves and the final fortune of every game, from the leftmost to the rightmost.
fn games(girl: &Girl) -> Vec<(Vec<Door>, u64)> {
    if girl.game_over() {
        return vec![(Vec::new(), girl.fortune)];
    }
    let through = |door| {
        let rest = games(&girl.next_move(door).unwrap()).into_iter();
        rest.map(move |(moves, end)| ([vec![door], moves].concat(), end))
    };
    Door::BOTH.into_iter().flat_map(through).collect()
}

/// A copy that shares no room.
fn unshared(room: &Room) -> Room {
    Room::new(
        room.host(),
        room.doors().map(|doors| doors.each_ref().map(unshared)),
    )
}

fn same(one: &Room, other: &Room) -> bool {
    let behind = one
        .doors()
        .into_iter()
        .flatten()
        .zip(other.doors().into_iter().flatten());
    one.host() == other.host() && behind.into_iter().all(|(one, other)| same(one, other))
}

proptest! {
    #![proptest_config(crate::random::seeded(2000))]

    #[test]
    fn the_best_path_is_the_leftmost_of_the_richest_games(room in mazes(), fortune in 0..9u64) {
        let games = games(&Girl::new(fortune, room.clone(), false).unwrap());
        let most = games.iter().map(|game| game.1).max().unwrap();
        let leftmost = games.into_iter().find(|game| game.1 == most).unwrap().0;
        prop_assert_eq!(max_money(&room, fortune), Ok(most));
        prop_assert_eq!(best_path(&room, fortune), Ok(leftmost));
    }

    #[test]
    fn the_odds_are_those_of_all_the_games(room in mazes(), fortune in 0..9u64) {
        let mut chances = BTreeMap::<u64, BigRational>::new();
        let mut mean = BigRational::zero();
        for (moves, end) in games(&Girl::new(fortune, room.clone(), false).unwrap()) {
            let chance = BigRational::one() / num_bigint::BigInt::from(1 << moves.len());
            mean += &chance * num_bigint::BigInt::from(end);
            *chances.entry(end).or_default() += chance;
        }
        let ruin = chances.get(&0).cloned().unwrap_or_default();
        prop_assert_eq!(mean_and_ruin(&room, fortune, &Budget::unlimited()), Ok([mean, ruin]));
        prop_assert_eq!(fortunes(&room, fortune, &Budget::unlimited()), Ok(Vec::from_iter(chances)));
    }

    #[test]
    fn equality_looks_at_the_rooms_and_not_at_their_sharing(one in mazes(), other in mazes()) {
        prop_assert_eq!(&one, &unshared(&one));
        prop_assert_eq!(&one, &FloorPlan::of(&one).build());
        prop_assert_eq!(one == other, same(&one, &other));
    }

    #[test]
    fn a_plan_lists_a_shared_room_once(room in mazes()) {
        let mut rooms = vec![&room];
        let mut addresses = BTreeSet::new();
        while let Some(room) = rooms.pop() {
            addresses.insert(room.address());
            rooms.extend(room.doors().into_iter().flatten());
        }
        prop_assert_eq!(FloorPlan::of(&room).entries().len(), addresses.len());
    }
}
