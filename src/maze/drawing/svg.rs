//! Draws in SVG. There are no ids, styles or links, so any number of pictures can share a page.
//! All the text is our own words and numbers, none of which needs escaping.

use super::figures::{self, Mood};
use super::{heap, words};
use crate::maze::{Girl, Host, Room};

const WIDTH: i32 = 640;
const HEIGHT: i32 = 420;

/// Where the wall meets the floor.
const FLOOR: i32 = 290;

const INK: &str = "#33263d";
const PAPER: &str = "#fffaf0";
const GOLD: &str = "#ffd447";

/// The look of one kind of room.
struct Theme {
    wall: &'static str,
    brick: &'static str,
    floor: &'static str,
    rug: &'static str,
    /// For the host's name on a sign.
    accent: &'static str,
    figure: &'static str,
    clutter: &'static str,
    ceiling: &'static str,
}

fn theme(host: Host) -> Theme {
    match host {
        Host::Elf { .. } => Theme {
            wall: "#3f7566",
            brick: "#4a8473",
            floor: "#8a6a4a",
            rug: "#7dab5a",
            accent: "#257a43",
            figure: figures::ELF,
            clutter: figures::TOADSTOOLS,
            ceiling: figures::BUNTING,
        },
        Host::Monster { .. } => Theme {
            wall: "#5a3345",
            brick: "#6a3e51",
            floor: "#62525c",
            rug: "#4f414b",
            accent: "#b8363f",
            figure: figures::MONSTER,
            clutter: figures::BONE,
            ceiling: figures::STALACTITES,
        },
        Host::Wizard { .. } => Theme {
            wall: "#3a3675",
            brick: "#454186",
            floor: "#6a5f92",
            rug: "#a8456f",
            accent: "#3856bb",
            figure: figures::WIZARD,
            clutter: figures::BOOKS,
            ceiling: figures::MOBILE,
        },
    }
}

/// A room, with the girl and her money if she is there.
pub fn scene(room: &Room, girl: Option<&Girl>) -> String {
    let host = room.host();
    let theme = theme(host);
    let speech = words::speech(host, girl).replace(" x ", " \u{d7} ");
    let mut title = format!("The {}'s room. \"{speech}\"", words::name(host));

    let mut body = background(&theme);
    match room.doors() {
        Some([left, right]) => body += &(door(80, left.host(), -1) + &door(560, right.host(), 1)),
        None => {
            body += &at(80, 240, figures::WINDOW);
            body += &at(560, 240, &[figures::WINDOW, figures::MOON].concat());
        }
    }
    body += &[0, 160, 320, 480].map(|x| at(x, 0, theme.ceiling)).concat();
    body += &[168, 472].map(|x| at(x, 148, figures::TORCH)).concat();
    body += &at(568, 378, theme.clutter);
    let host_x = if girl.is_some() { 392 } else { 320 };
    body += &at(host_x, 340, &(shadow(56) + theme.figure));
    body += &bubble(host_x, &speech);

    if let Some(girl) = girl {
        let coins = words::coins(girl.fortune);
        title += &format!(" The girl has {coins}.");
        body += &at(244, 348, &(shadow(30) + &girl_in(mood(girl))));
        body += &at(126, 384, &gold(girl.fortune));
        body += &label(126, 401, 15, &coins, GOLD, INK);
        if let Some(ending) = words::ending(girl) {
            let (paper, ink) = if girl.fortune > 0 {
                (GOLD, INK)
            } else {
                ("#b8363f", PAPER)
            };
            if girl.fortune > 0 {
                body += &confetti();
            }
            body += &label(WIDTH / 2, 32, 21, &ending, paper, ink);
        }
    }
    document(WIDTH, HEIGHT, &title, &body)
}

/// The heap of gold alone.
pub fn money(fortune: u64) -> String {
    let coins = words::coins(fortune);
    let body = format!(
        r##"<rect width="340" height="180" rx="12" fill="#3a3675" stroke="none"/>{}{}"##,
        at(170, 136, &gold(fortune)),
        label(170, 158, 15, &coins, GOLD, INK)
    );
    document(340, 180, &coins, &body)
}

fn document(width: i32, height: i32, title: &str, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">
<title>{title}</title>
<g stroke="{INK}" stroke-width="2" stroke-linejoin="round" stroke-linecap="round" font-family="Verdana, 'DejaVu Sans', sans-serif" font-weight="bold" text-anchor="middle">
{body}</g>
</svg>
"#
    )
}

fn at(x: i32, y: i32, piece: &str) -> String {
    format!("<g transform=\"translate({x} {y})\">{piece}</g>\n")
}

fn filled(colour: &str, piece: &str) -> String {
    format!(r#"<g fill="{colour}">{piece}</g>"#)
}

fn shadow(radius: i32) -> String {
    format!(r#"<ellipse rx="{radius}" ry="8" fill="{INK}" opacity=".3" stroke="none"/>"#)
}

/// About how wide some words are, in our font or any like it.
fn width_of(words: &str, size: i32) -> i32 {
    words.chars().count() as i32 * size * 64 / 100
}

/// Words around a point, made smaller if they would be wider than `most`.
fn text(x: i32, y: i32, size: i32, most: i32, colour: &str, words: &str) -> String {
    let size = size.min(size * most / width_of(words, size));
    let y = y + size * 36 / 100;
    format!(
        r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" stroke="none">{words}</text>"#
    )
}

/// Words on a round-ended card, which is moved aside if it would stick out of a scene.
fn label(x: i32, y: i32, size: i32, words: &str, paper: &str, ink: &str) -> String {
    let (width, height) = (
        (width_of(words, size) + 2 * size).min(WIDTH - 12),
        size * 9 / 5,
    );
    let left = (x - width / 2).clamp(6, WIDTH - 6 - width);
    let (top, radius) = (y - height / 2, height / 2);
    format!(
        r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="{radius}" fill="{paper}"/>{}"#,
        text(left + width / 2, y, size, width - size, ink, words)
    )
}

fn bubble(x: i32, speech: &str) -> String {
    let tail = format!(r#"<path d="M-34 0l16 22 4-22" fill="{PAPER}"/>"#);
    label(x - 30, 88, 18, speech, PAPER, INK) + &at(x, 103, &tail)
}

fn background(theme: &Theme) -> String {
    let Theme {
        wall,
        brick,
        floor,
        rug,
        ..
    } = theme;
    // A row of bricks is one dashed line.
    let rows = (0..10).map(|row| format!("M{} {}H{WIDTH}", -32 * (row % 2), 14 + 29 * row));
    let bricks: String = rows.collect();
    let boards =
        (1..10).map(|board| format!("M{} {FLOOR}L{} {HEIGHT}", 64 * board, 80 * board - 80));
    let boards: String = boards.collect();
    format!(
        r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="{floor}" stroke="none"/>
<rect width="{WIDTH}" height="{FLOOR}" fill="{wall}" stroke="none"/>
<path d="{bricks}" stroke="{brick}" stroke-width="25" stroke-dasharray="60 4" stroke-linecap="butt"/>
<path d="{boards}" opacity=".2"/><path d="M0 {FLOOR}H{WIDTH}"/>
<ellipse cx="340" cy="348" rx="160" ry="38" fill="{rug}" stroke="none"/>
<ellipse cx="340" cy="348" rx="148" ry="31" fill="none" stroke="{PAPER}" stroke-dasharray="2 8" opacity=".4"/>
"#
    )
}

/// A door with a sign that tells who is `behind` it. `side` is -1 on the left and 1 on the right.
fn door(x: i32, behind: Host, side: i32) -> String {
    let sign = format!(
        r#"<rect x="-58" y="-106" width="116" height="44" rx="7" fill="{PAPER}"/>{}{}"#,
        text(0, -94, 14, 108, theme(behind).accent, words::name(behind)),
        text(
            0,
            -76,
            14,
            108,
            INK,
            &words::sign(behind).replace('x', "\u{d7}")
        ),
    );
    let arrow = format!(
        r#"<path transform="scale({side} 1)" d="M-16-175H2v-8l16 14-16 14v-8h-18z" fill="{GOLD}"/>"#
    );
    at(x, FLOOR, &(figures::DOOR.to_owned() + &sign + &arrow))
}

fn mood(girl: &Girl) -> Mood {
    match (girl.fortune, girl.rewarded, girl.room.host()) {
        (0, ..) => figures::SAD,
        (_, true, _) => figures::JOYFUL,
        (.., Host::Monster { .. }) => figures::AFRAID,
        _ => figures::HOPEFUL,
    }
}

fn girl_in(Mood { arms, face }: Mood) -> String {
    format!(
        r##"<g fill="none"><path d="{arms}" stroke-width="10"/><path d="{arms}" stroke="#eeb68c" stroke-width="6"/></g>{}{face}"##,
        figures::GIRL
    )
}

/// A heap of coins. A thousand add a ruby, a million more jewels, and a billion a crown.
fn gold(fortune: u64) -> String {
    let heap = heap(fortune);
    let Some(&(top_row, top_across)) = heap.first() else {
        return shadow(30) + figures::EMPTY_PURSE;
    };
    let spread = 8;
    let mut coins = String::new();
    for &(row, across) in &heap {
        let askew = (row * 7 + across * 3).rem_euclid(5) - 2;
        coins += &at(across * spread + askew, -6 * row, figures::COIN);
    }
    let mut pile = shadow(18 + spread * top_row);
    pile += &format!(r##"<g stroke="#8a5a0b" stroke-width="1">{coins}</g>"##);

    let treasures = [
        (1_000, -14, -10, "#ff5d73", figures::GEM),
        (1_000_000, 34, -6, "#5fe0a0", figures::GEM),
        (1_000_000, 6, -36, "#6fc8ff", figures::GEM),
        (
            1_000_000_000,
            top_across * spread,
            -6 * top_row - 6,
            GOLD,
            figures::CROWN,
        ),
        (
            100,
            -6 * top_row - 8,
            -4 * top_row - 14,
            PAPER,
            figures::SPARKLE,
        ),
        (
            10_000,
            5 * top_row + 8,
            -5 * top_row - 10,
            PAPER,
            figures::SPARKLE,
        ),
    ];
    for (least, x, y, colour, treasure) in treasures {
        if fortune >= least {
            pile += &at(x, y, &filled(colour, treasure));
        }
    }
    pile
}

fn confetti() -> String {
    let colours = [GOLD, "#ff7ac2", "#9ff0ff", PAPER];
    let piece = |index: i32| {
        let (x, y) = (20 + index * 137 % 600, 120 + index * index * 29 % 110);
        at(x, y, &filled(colours[index as usize % 4], figures::SPARKLE))
    };
    // None falls in front of the wizard's face.
    (0..26)
        .filter(|index| !(320..420).contains(&(index * 137 % 600)))
        .map(piece)
        .collect()
}
