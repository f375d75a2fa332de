//! Goes through the rooms of a maze in topological order: each once, and after all that lead to it.

use std::collections::BTreeMap;
use std::vec;

use rustc_hash::FxHashMap;

use super::Room;

/// The rooms that have been reached and not yet taken, each with a note of the caller's.
///
/// Rooms are taken by falling [`Room::height`], and then in the order reached. A door always leads
/// lower, so a room that is taken is never reached again, and nothing need be remembered of it.
pub struct Frontier<'a, Note> {
    highest: vec::IntoIter<(&'a Room, Note)>,
    lower: BTreeMap<usize, Vec<(&'a Room, Note)>>,
    /// By its address, where each shared room stands among those of its height.
    shared: FxHashMap<usize, usize>,
}

impl<'a, Note> Frontier<'a, Note> {
    pub fn new(start: &'a Room, note: Note) -> Self {
        Self {
            highest: vec![(start, note)].into_iter(),
            lower: BTreeMap::new(),
            shared: FxHashMap::default(),
        }
    }

    /// The note of a room behind a door of one that has been taken. It is `first` the first time.
    pub fn reach(&mut self, room: &'a Room, first: Note) -> &mut Note {
        let level = self.lower.entry(room.height()).or_default();
        let mut place = level.len();
        if room.may_be_shared() {
            place = *self.shared.entry(room.address()).or_insert(place);
        }
        if place == level.len() {
            level.push((room, first));
        }
        &mut level[place].1
    }

    pub fn take(&mut self) -> Option<(&'a Room, Note)> {
        if self.highest.len() == 0 {
            self.highest = self.lower.pop_last()?.1.into_iter();
        }
        let (room, note) = self.highest.next()?;
        self.shared.remove(&room.address());
        Some((room, note))
    }
}
