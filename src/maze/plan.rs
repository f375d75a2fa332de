//! A maze as a flat list of rooms: the form in which it is solved, pickled and saved.

use super::{Host, Room};
use crate::error::{Result, require};

/// One room of a plan. Its doors are places in the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub host: Host,
    pub doors: Option<[usize; 2]>,
}

/// Each room of a maze once. Every door leads to an earlier entry, and the start is the last.
#[derive(Debug)]
pub struct Plan(Vec<Entry>);

impl Plan {
    /// Checks entries from outside.
    pub fn new(entries: Vec<Entry>) -> Result<Self> {
        require!(!entries.is_empty(), "a maze needs at least one room");
        for (place, entry) in entries.iter().enumerate() {
            require!(
                entry.doors.iter().flatten().all(|&door| door < place),
                "a door of room {place} leads to no earlier room"
            );
        }
        Ok(Self(entries))
    }

    /// Lists the rooms from `start` on. Threads should take turns at this, or they may list a
    /// shared room many times.
    pub fn of(start: &Room) -> Self {
        let mut listed = Vec::new();
        let mut entries = Vec::new();
        // The rooms on the way down, each with the place of its left room once that is listed.
        let mut way: Vec<(&Room, Option<usize>)> = Vec::new();
        let mut room = start;
        loop {
            let mut list = |room, doors, listed: &mut Vec<_>| {
                let host = Room::host(room);
                entries.push(Entry { host, doors });
                room.list_in(listed);
                listed.len() - 1
            };
            let mut place = match (room.place_among(&listed), room.doors()) {
                (Some(place), _) => place,
                (None, None) => list(room, None, &mut listed),
                (None, Some([left, _])) => {
                    way.push((room, None));
                    room = left;
                    continue;
                }
            };
            while let Some(&(above, Some(left))) = way.last() {
                place = list(above, Some([left, place]), &mut listed);
                way.pop();
            }
            let Some((above, left)) = way.last_mut() else {
                return Self(entries);
            };
            *left = Some(place);
            room = &above.doors().expect("the way leads through doors")[1];
        }
    }

    pub fn entries(&self) -> &[Entry] {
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
