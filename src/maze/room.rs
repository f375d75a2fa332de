//! The three kinds of room, what each does to a fortune, and when two rooms are the same.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::FloorPlan;
use crate::error::{Error, Result};
use crate::machine::MAX_TOKENS;
use crate::numbering::Numbering;
use crate::text::grouped;

/// Who lives in a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Host {
    Elf { gift: u64 },
    Monster { plunder: u64 },
    Wizard { times: u64, plus: u64 },
}

impl Host {
    /// The girl's fortune once the host has acted.
    #[inline]
    pub fn act(self, fortune: u64) -> Result<u64> {
        let before = u128::from(fortune);
        let after = match self {
            Self::Elf { gift } => before + u128::from(gift),
            Self::Monster { plunder } => before.saturating_sub(plunder.into()),
            Self::Wizard { times, plus } => before + u128::from(times) * before + u128::from(plus),
        };
        match u64::try_from(after) {
            Ok(after) if after <= MAX_TOKENS => Ok(after),
            _ => Err(too_large(after)),
        }
    }
}

#[cold]
fn too_large(fortune: u128) -> Error {
    let (fortune, limit) = (grouped(fortune), grouped(MAX_TOKENS));
    Error::Overflow(format!(
        "a fortune of {fortune} is too large to hold; the most is {limit}"
    ))
}

/// A room and all that lies behind its doors. Clones share it.
#[derive(Clone)]
pub struct Room(Arc<RoomData>);

struct RoomData {
    host: Host,
    doors: Option<[Room; 2]>,
    /// The same for equal rooms.
    hash: u64,
    height: usize,
}

impl Room {
    /// `doors` lead left and right. A wizard has none, and the other hosts have both.
    pub fn new(host: Host, doors: Option<[Room; 2]>) -> Self {
        debug_assert_eq!(matches!(host, Host::Wizard { .. }), doors.is_none());
        Self(Arc::new(RoomData {
            host,
            hash: FxBuildHasher.hash_one((host, &doors)),
            height: doors
                .iter()
                .flatten()
                .map(|it| it.height() + 1)
                .max()
                .unwrap_or(0),
            doors,
        }))
    }

    pub fn host(&self) -> Host {
        self.0.host
    }

    pub fn doors(&self) -> Option<&[Room; 2]> {
        self.0.doors.as_ref()
    }

    /// The most doors on any way from here to a wizard.
    pub fn height(&self) -> usize {
        self.0.height
    }

    /// Tells this very room from all others, equal ones too.
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// False only if at most one door leads here.
    pub(super) fn may_be_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Whether there are at most `spare` rooms here, counting a shared one each time it is met.
    fn fits(&self, spare: &mut u32) -> bool {
        *spare > 0 && {
            *spare -= 1;
            self.doors().into_iter().flatten().all(|it| it.fits(spare))
        }
    }

    fn write(&self, out: &mut fmt::Formatter, levels: u32) -> fmt::Result {
        match self.host() {
            Host::Elf { gift } => write!(out, "ElfRoom({gift}")?,
            Host::Monster { plunder } => write!(out, "MonsterRoom({plunder}")?,
            Host::Wizard { times, plus } => write!(out, "WizardRoom({times}, {plus}")?,
        }
        for room in self.doors().into_iter().flatten() {
            out.write_str(", ")?;
            match levels {
                0 => out.write_str("...")?,
                _ => room.write(out, levels - 1)?,
            }
        }
        out.write_str(")")
    }
}

/// The Python expression that builds a small maze, or the first rooms of a large one.
impl fmt::Debug for Room {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write(out, if self.fits(&mut 63) { u32::MAX } else { 1 })
    }
}

impl Hash for Room {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash);
    }
}

/// The rooms of both mazes are numbered from the wizards up, so that equal ones share a number (hash
/// consing). That takes a step for each room, however differently the two mazes share them.
impl PartialEq for Room {
    fn eq(&self, other: &Self) -> bool {
        let mut distinct = Numbering::new();
        let mut number = |start| {
            let mut numbers = Vec::new();
            for entry in FloorPlan::of(start).entries() {
                let behind = entry.doors.map(|doors| doors.map(|to| numbers[to]));
                numbers.push(distinct.number((entry.host, behind)));
            }
            numbers.pop()
        };
        self.address() == other.address()
            || (self.0.hash == other.0.hash && number(self) == number(other))
    }
}

impl Eq for Room {}

/// Frees the rooms behind the doors in a loop, where the compiler's own code would recurse.
impl Drop for RoomData {
    fn drop(&mut self) {
        let mut orphans: Vec<Room> = self.doors.take().into_iter().flatten().collect();
        while let Some(Room(room)) = orphans.pop() {
            if let Some(mut inside) = Arc::into_inner(room) {
                orphans.extend(inside.doors.take().into_iter().flatten());
            }
        }
    }
}
