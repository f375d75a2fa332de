//! A maze as a flat list of rooms: the form in which it is solved, pickled and saved.

use super::frontier::Frontier;
use super::{Host, Room};
use crate::error::{Result, require};

/// One room of a plan. Its doors are places in the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ListedRoom {
    pub host: Host,
    pub doors: Option<[usize; 2]>,
}

/// Each room of a maze once. Every door leads to an earlier entry, and the start is the last.
#[derive(Debug)]
pub struct FloorPlan(Vec<ListedRoom>);

impl FloorPlan {
    /// Checks entries from outside.
    pub fn new(entries: Vec<ListedRoom>) -> Result<Self> {
        require!(!entries.is_empty(), "a maze needs at least one room");
        for (place, entry) in entries.iter().enumerate() {
            require!(
                entry.doors.iter().flatten().all(|&door| door < place),
                "a door of room {place} leads to no earlier room"
            );
        }
        Ok(Self(entries))
    }

    /// Lists the rooms from `start` on, in the reverse of the order that a [`Frontier`] takes them.
    pub fn of(start: &Room) -> Self {
        let mut entries = Vec::new();
        // A room gets a ticket when it is first reached, which is before its turn is known.
        let mut turns = vec![0];
        let mut frontier = Frontier::new(start, 0);
        while let Some((room, ticket)) = frontier.take() {
            turns[ticket] = entries.len();
            let mut ticket_of = |behind| {
                let ticket = *frontier.reach(behind, turns.len());
                turns.resize(turns.len().max(ticket + 1), 0);
                ticket
            };
            entries.push(ListedRoom {
                host: room.host(),
                doors: room
                    .doors()
                    .map(|doors| doors.each_ref().map(&mut ticket_of)),
            });
        }
        entries.reverse();
        for door in entries.iter_mut().flat_map(|it| &mut it.doors).flatten() {
            *door = turns.len() - 1 - turns[*door];
        }
        Self(entries)
    }

    pub fn entries(&self) -> &[ListedRoom] {
        &self.0
    }

    /// The place of the room where the maze starts.
    pub fn start(&self) -> usize {
        self.0.len() - 1
    }

    /// Builds the rooms, and gives the first.
    pub fn build(&self) -> Room {
        let mut rooms: Vec<Room> = Vec::with_capacity(self.0.len());
        for entry in &self.0 {
            let doors = entry.doors.map(|doors| doors.map(|to| rooms[to].clone()));
            rooms.push(Room::new(entry.host, doors));
        }
        rooms.swap_remove(self.start())
    }
}
