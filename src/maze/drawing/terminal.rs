//! Draws in plain ASCII, which every terminal shows. A scene fits in 80 columns and 20 lines.

use super::{heap, words};
use crate::maze::{Girl, Host, Room};

const WIDTH: usize = 76;
const HEIGHT: usize = 19;

/// The line that everyone stands on.
const FLOOR: usize = 13;

const ELF: &str = r"
       __o
      /  \
     /____\
   <( ^  ^ )>
     \ \/ /
    .-'\/'-. \o/
   / |    | [_|_]
     |_[]_|
    @_/  \_@";

const MONSTER: &str = r#"
   (\        /)
    \\.-""-.//
    / (o)(o) \
 w |  ______  | w
  \| |V VV V| |/
   | |_^__^_| |
    \        /
    (,,)--(,,)"#;

const WIZARD: &str = r"
       /\     \|/
      / *\   -(_)-
    _/____\_   |
     ( oo )    |
    /\~~~~/\___|
   / |\  /| ___3
   \_| \/ |    |
     | *  |    |
    /______\   |";

const GIRL: &str = r#"
  .-""-.
 8( oo )8
   \--/
  /|  |\
  /____\
   d  b"#;

const DOOR: &str = r"
  .-------.
 / | | | | \
|  | | | |  |
|  | | | |  |
|  | | | | o|
|  | | | |  |
|__|_|_|_|__|";

struct Canvas(Vec<Vec<u8>>);

impl Canvas {
    fn new(height: usize) -> Self {
        Self(vec![vec![b' '; WIDTH]; height])
    }

    fn write(&mut self, column: usize, line: usize, text: &str) {
        let cells = self.0[line].iter_mut().skip(column);
        cells.zip(text.bytes()).for_each(|(cell, new)| *cell = new);
    }

    /// Writes around a column, but within the walls.
    fn centre(&mut self, column: usize, line: usize, text: &str) {
        let start = column.saturating_sub(text.len() / 2);
        let start = start.min((WIDTH - 1).saturating_sub(text.len())).max(1);
        self.write(start, line, text);
    }

    /// Stands a figure on the floor.
    fn stand(&mut self, column: usize, figure: &str) {
        for (height, line) in figure.lines().rev().enumerate() {
            let indent = line.len() - line.trim_start().len();
            self.write(column + indent, FLOOR - height, line.trim_start());
        }
    }

    /// A heap of gold that rests on a line, with a letter for each coin.
    fn gold(&mut self, column: usize, line: usize, fortune: u64) {
        let heap = heap(fortune);
        let base = heap.iter().filter(|&&(row, _)| row == 0).count();
        let (mut left, mut height) = (heap.len(), 0);
        while left > 0 {
            let width = (2 * base).saturating_sub(4 * height + 1).clamp(1, left);
            self.write(column - width / 2, line - height, &"$".repeat(width));
            (left, height) = (left - width, height + 1);
        }
    }

    fn finish(self) -> String {
        let lines = self.0.iter().map(|line| String::from_utf8_lossy(line));
        let lines: Vec<_> = lines.map(|line| line.trim_end().to_owned()).collect();
        lines.join("\n").trim_matches('\n').to_owned()
    }
}

/// A room, with the girl and her money if she is there.
pub fn scene(room: &Room, girl: Option<&Girl>) -> String {
    let mut canvas = Canvas::new(HEIGHT + 1);
    let host = room.host();
    canvas.write(0, FLOOR, &"_".repeat(WIDTH));
    let speech = format!("\"{}\"", words::speech(host, girl));
    match speech.find('+').filter(|_| speech.len() > WIDTH - 2) {
        Some(middle) => {
            canvas.centre(46, 1, &speech[..middle]);
            canvas.centre(46, 2, &speech[middle..]);
        }
        None => canvas.centre(46, 2, &speech),
    }
    canvas.write(45, 3, "\\");
    let figure = match host {
        Host::Elf { .. } => ELF,
        Host::Monster { .. } => MONSTER,
        Host::Wizard { .. } => WIZARD,
    };
    canvas.stand(41, figure);

    let sides = [(2, "<- left"), (61, "right ->")];
    for (behind, (column, label)) in room.doors().into_iter().flatten().zip(sides) {
        canvas.stand(column, DOOR);
        canvas.centre(column + 6, FLOOR - 8, words::name(behind.host()));
        canvas.centre(column + 6, FLOOR - 7, &words::sign(behind.host()));
        canvas.centre(column + 6, FLOOR + 1, label);
    }

    if let Some(girl) = girl {
        let (eyes, mouth) = match (girl.fortune, girl.rewarded, host) {
            (0, ..) => (";;", "~~"),
            (_, true, _) => ("^^", "__"),
            (.., Host::Monster { .. }) => ("OO", "<>"),
            _ => ("oo", "--"),
        };
        canvas.stand(17, &GIRL.replace("oo", eyes).replace("--", mouth));
        canvas.gold(33, FLOOR + 3, girl.fortune);
        canvas.centre(33, FLOOR + 4, &words::coins(girl.fortune));
        if let Some(ending) = words::ending(girl) {
            canvas.centre(WIDTH / 2, HEIGHT, &format!("*** {ending} ***"));
        }
    }

    for line in 0..HEIGHT {
        let wall = if line == 0 || line == HEIGHT - 1 {
            "+"
        } else {
            "|"
        };
        if wall == "+" {
            canvas.write(0, line, &"-".repeat(WIDTH));
        }
        canvas.write(0, line, wall);
        canvas.write(WIDTH - 1, line, wall);
    }
    canvas.write(3, 0, &format!(" The {}'s room ", words::name(host)));
    canvas.finish()
}

/// The heap of gold alone.
pub fn money(fortune: u64) -> String {
    let mut canvas = Canvas::new(10);
    canvas.gold(16, 8, fortune);
    canvas.centre(16, 9, &words::coins(fortune));
    canvas.finish()
}
