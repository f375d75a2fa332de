//! Makes up a maze that is worth playing.

use super::{FloorPlan, Host, ListedRoom, Room};
use crate::error::{Result, require};
use crate::random::Stream;
use crate::text::grouped;

const MAX_DEPTH: u64 = 1_000_000;

/// The most rooms at one depth.
const WIDTH: usize = 4;

/// A maze in which every way leads through `depth` rooms with doors, and then to a wizard.
///
/// The two doors of a room lead to different rooms of the next level. A scout who starts with a
/// single coin takes one way down, and the monsters on her way are tamed so that she survives.
pub fn random_maze(depth: u64, stream: &mut Stream) -> Result<Room> {
    require!(
        depth <= MAX_DEPTH,
        "depth must be at most {}, not {}",
        grouped(MAX_DEPTH),
        grouped(depth)
    );
    let depth = depth as usize;
    let width = |level: usize| WIDTH.min(level + 1);
    // Rooms are made from the start on, and a plan lists them the other way round.
    let last = (0..=depth).map(width).sum::<usize>() - 1;
    let mut entries = Vec::with_capacity(last + 1);
    let (mut scout, mut purse) = (last, 1);

    for level in 0..depth {
        let next_level = entries.len() + width(level);
        let ahead = shuffled(width(level + 1), stream);
        for (index, role) in shuffled(width(level), stream).into_iter().enumerate() {
            let mut host = elf_or_monster(role, stream);
            let mut doors =
                [index, index + 1].map(|to| last - next_level - ahead[to % ahead.len()]);
            doors.rotate_left(stream.below(2) as usize);
            if last - entries.len() == scout {
                host = tamed(host, purse);
                purse = host.act(purse)?;
                scout = doors[stream.below(2) as usize];
            }
            let doors = Some(doors);
            entries.push(ListedRoom { host, doors });
        }
    }
    for rank in &shuffled(WIDTH, stream)[..width(depth)] {
        let host = wizard(*rank as u64, stream);
        entries.push(ListedRoom { host, doors: None });
    }
    entries.reverse();
    Ok(FloorPlan::new(entries)?.build())
}

/// Each level has an elf (role 0) and, but for the first, a monster (role 1).
fn elf_or_monster(role: usize, stream: &mut Stream) -> Host {
    if role == 0 || (role > 1 && stream.below(2) == 0) {
        let gift = 1 + stream.below(12);
        Host::Elf { gift }
    } else {
        let plunder = 3 + stream.below(14);
        Host::Monster { plunder }
    }
}

/// A host who leaves something of `purse`.
fn tamed(host: Host, purse: u64) -> Host {
    match host {
        Host::Monster { plunder } if purse == 1 => Host::Elf { gift: plunder },
        Host::Monster { plunder } if plunder >= purse => Host::Monster { plunder: purse - 1 },
        _ => host,
    }
}

/// Those who multiply more tend to add less, so the best wizard depends on her fortune. No two of
/// the four ranks ever tie: modulo 4, their `plus` never differs by a multiple of their `times`' gap.
fn wizard(rank: u64, stream: &mut Stream) -> Host {
    Host::Wizard {
        times: 2 * rank + 1,
        plus: 5 * (4 * (2 * (3 - rank) + stream.below(3)) + rank),
    }
}

/// The numbers below `count` in a random order.
fn shuffled(count: usize, stream: &mut Stream) -> Vec<usize> {
    let mut numbers: Vec<_> = (0..count).collect();
    for end in 1..count {
        numbers.swap(end, stream.below(end as u64 + 1) as usize);
    }
    numbers
}
