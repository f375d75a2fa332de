//! What the pictures say.

use crate::maze::{Girl, Host};
use crate::text::grouped;

/// What a host is called.
pub fn name(host: Host) -> &'static str {
    match host {
        Host::Elf { .. } => "elf",
        Host::Monster { .. } => "monster",
        Host::Wizard { .. } => "wizard",
    }
}

/// What the host says: what they will do or, once the game is over, how it ended.
pub fn speech(host: Host, girl: Option<&Girl>) -> String {
    match (host, girl) {
        (Host::Monster { .. }, Some(girl)) if girl.fortune == 0 => "Burp! All gone.".into(),
        (_, Some(girl)) if girl.fortune == 0 => "Come back with a coin!".into(),
        (_, Some(girl)) if girl.rewarded => "Farewell, and spend it well!".into(),
        (Host::Elf { gift }, _) => format!("I will give you {}!", coins(gift)),
        (Host::Monster { plunder }, _) => format!("I will take {}!", coins(plunder)),
        (Host::Wizard { times, plus }, _) => {
            format!(
                "I will add {}!",
                formula(times, " x your fortune", plus, grouped)
            )
        }
    }
}

/// What the sign on a door says of the host behind it.
pub fn sign(host: Host) -> String {
    match host {
        Host::Elf { gift } => format!("gives {}", brief(gift)),
        Host::Monster { plunder } => format!("takes {}", brief(plunder)),
        Host::Wizard { times, plus } => format!("adds {}", formula(times, "x", plus, brief)),
    }
}

/// How the game ended, if it has.
pub fn ending(girl: &Girl) -> Option<String> {
    girl.game_over().then(|| match girl.fortune {
        0 => "Game over: she has nothing left".into(),
        fortune => format!("She goes home with {}!", coins(fortune)),
    })
}

pub fn coins(count: u64) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} coin{plural}", grouped(count))
}

fn formula(times: u64, of_fortune: &str, plus: u64, number: fn(u64) -> String) -> String {
    match (times, plus) {
        (0, _) => number(plus),
        (_, 0) => format!("{}{of_fortune}", number(times)),
        _ => format!("{}{of_fortune} + {}", number(times), number(plus)),
    }
}

/// A number in at most six letters.
fn brief(number: u64) -> String {
    match number {
        0..100_000 => grouped(number),
        _ => format!("{:.1e}", number as f64),
    }
}
