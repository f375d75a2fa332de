//! The best way through a maze, by dynamic programming over the rooms in topological order.
//!
//! Whoever enters a room with more leaves it with more, unless both are ruined. So of all the ways to
//! a room only the richest matters: best(room) = max host(best(before)), over the rooms before it.

use super::frontier::Frontier;
use super::{Door, FloorPlan, Room};
use crate::error::Result;

/// Her largest final fortune over all ways through.
pub fn max_money(start: &Room, fortune: u64) -> Result<u64> {
    let mut frontier = Frontier::new(start, fortune);
    // A room with one way in need not wait its turn, and is quicker to visit while in the cache.
    let mut ready = Vec::new();
    let mut most = 0;
    while let Some((room, brought)) = ready.pop().or_else(|| frontier.take()) {
        let after = if brought > 0 {
            room.host().act(brought)?
        } else {
            0
        };
        match room.doors() {
            None => most = most.max(after),
            Some(doors) => {
                for behind in doors {
                    if behind.may_be_shared() {
                        let best = frontier.reach(behind, 0);
                        *best = after.max(*best);
                    } else {
                        ready.push((behind, after));
                    }
                }
            }
        }
    }
    Ok(most)
}

/// The moves that reach [`max_money`], with the left door wherever it does as well as the right.
pub fn best_path(start: &Room, mut fortune: u64) -> Result<Vec<Door>> {
    let (plan, most) = (FloorPlan::of(start), max_money(start, fortune)?);
    // The most that she can bring to each room, or 0 if she cannot get there.
    let mut brings = vec![0; plan.entries().len()];
    brings[plan.start()] = fortune;
    for (place, entry) in plan.entries().iter().enumerate().rev() {
        if let (Some(doors), 1..) = (entry.doors, brings[place]) {
            let after = entry.host.act(brings[place])?;
            doors
                .iter()
                .for_each(|&to| brings[to] = brings[to].max(after));
        }
    }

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
