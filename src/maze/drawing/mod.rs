//! Pictures of the maze. Each is drawn twice, in SVG and in letters, with the same words.

mod figures;
mod svg;
mod terminal;
mod words;

use super::{Girl, Room};

/// One drawing in both forms.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    pub svg: String,
    pub text: String,
}

impl Picture {
    /// The background, the room, the girl, her money, and how the game ended.
    pub fn of_world(girl: &Girl) -> Self {
        Self::of_scene(&girl.room, Some(girl))
    }

    pub fn of_room(room: &Room) -> Self {
        Self::of_scene(room, None)
    }

    pub fn of_money(fortune: u64) -> Self {
        Self {
            svg: svg::money(fortune),
            text: terminal::money(fortune),
        }
    }

    fn of_scene(room: &Room, girl: Option<&Girl>) -> Self {
        Self {
            svg: svg::scene(room, girl),
            text: terminal::scene(room, girl),
        }
    }
}

/// The heap of coins for a fortune, as each coin's row (0 on the floor) and its distance from the
/// middle in half coins, from the top row down.
///
/// Up to ten coins are drawn one for one. After that each doubling adds about three, until the
/// heap is 15 rows high, at about a trillion.
fn heap(fortune: u64) -> Vec<(i32, i32)> {
    let coins = match fortune {
        0..=10 => fortune as usize,
        _ => 11 + (3.0 * (fortune as f64 / 11.0).log2()) as usize,
    };
    // Each new layer leans on the right slope of the heap so far.
    let layers = (0..15).flat_map(|layer| (0..=layer).map(move |row| (row, 2 * layer - row)));
    let mut heap: Vec<_> = layers.take(coins).collect();
    let width = heap.iter().map(|&(_, across)| across).max().unwrap_or(0);
    heap.iter_mut().for_each(|coin| coin.1 -= width / 2);
    heap.sort_by_key(|&(row, across)| (-row, across));
    heap
}
