//! The best way through a maze.
//!
//! Whoever enters a room with more leaves it with more, unless both are ruined. So of all the ways
//! to a room only the richest matters, and one pass over the rooms is enough.

use super::{Door, Plan};
use crate::error::Result;

/// The most that she can bring to each room (0 if she cannot get there), and the most in the end.
fn richest(plan: &Plan, fortune: u64) -> Result<(Vec<u64>, u64)> {
    let mut brings = vec![0; plan.entries().len()];
    brings[plan.start()] = fortune;
    let mut most = 0;
    for (place, entry) in plan.entries().iter().enumerate().rev() {
        if brings[place] > 0 {
            let after = entry.host.act(brings[place])?;
            match entry.doors {
                Some(doors) => doors
                    .iter()
                    .for_each(|&to| brings[to] = brings[to].max(after)),
                None => most = most.max(after),
            }
        }
    }
    Ok((brings, most))
}

/// Her largest final fortune over all ways through.
pub fn max_money(plan: &Plan, fortune: u64) -> Result<u64> {
    Ok(richest(plan, fortune)?.1)
}

/// The moves that reach [`max_money`], with the left door wherever it does as well as the right.
pub fn best_path(plan: &Plan, mut fortune: u64) -> Result<Vec<Door>> {
    let (brings, most) = richest(plan, fortune)?;
    // For each room, the move that leads on to the most, if she brings all that she can.
    let mut best: Vec<Option<Door>> = Vec::with_capacity(brings.len());
    for (entry, &brought) in plan.entries().iter().zip(&brings) {
        let after = entry.host.act(brought)?;
        let leads_on = |door: &Door| match entry.doors.map(|doors| doors[*door as usize]) {
            Some(to) => after == brings[to] && best[to].is_some(),
            None => after == most,
        };
        let choice = Door::BOTH.into_iter().find(leads_on);
        best.push(choice.filter(|_| brought > 0));
    }

    let mut path = Vec::new();
    let mut next = Some(plan.start());
    while let Some(place) = next.filter(|_| fortune > 0) {
        // There is no best move only where every way ruins her.
        let door = best[place].unwrap_or(Door::Left);
        let entry = plan.entries()[place];
        path.push(door);
        fortune = entry.host.act(fortune)?;
        next = entry.doors.map(|doors| doors[door as usize]);
    }
    Ok(path)
}
