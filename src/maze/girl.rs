//! The player and her moves.

use std::fmt;

use super::{Host, Room};
use crate::error::{Result, require};

/// A move. As a number, it is the door's place in [`Room::doors`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Door {
    Left,
    Right,
}

impl Door {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|door| door.name() == name)
    }
}

/// The player: what she has and where she stands.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Girl {
    pub fortune: u64,
    pub rewarded: bool,
    pub room: Room,
}

impl Girl {
    pub fn new(fortune: u64, room: Room, rewarded: bool) -> Result<Self> {
        require!(
            !rewarded || matches!(room.host(), Host::Wizard { .. }),
            "a girl can be rewarded only in a wizard's room, not in {room:?}"
        );
        Ok(Self {
            fortune,
            rewarded,
            room,
        })
    }

    pub fn game_over(&self) -> bool {
        self.fortune == 0 || self.rewarded
    }

    /// Her room acts, and then she goes through the door, unless she is ruined or there is none.
    pub fn next_move(&self, door: Door) -> Result<Self> {
        if self.game_over() {
            return Ok(self.clone());
        }
        let fortune = self.room.host().act(self.fortune)?;
        let room = match self.room.doors() {
            Some(doors) if fortune > 0 => &doors[door as usize],
            _ => &self.room,
        };
        Self::new(fortune, room.clone(), self.room.doors().is_none())
    }
}

/// The Python expression that builds her.
impl fmt::Debug for Girl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rewarded = if self.rewarded { ", rewarded=True" } else { "" };
        write!(out, "Girl({}, {:?}{rewarded})", self.fortune, self.room)
    }
}
