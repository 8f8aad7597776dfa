//! How far a piece has to go.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use houserules_rules::{PlaceId, Places};

use super::Movement;

/// For each place, the fewest moves, or pips, that bring the piece into the zone, if any do.
pub(crate) fn distances_to(zone: Places, movement: &Movement) -> Vec<Option<i32>> {
    let mut arrivals = vec![Vec::new(); movement.from.len()];
    for (from, reach) in movement.from.iter().enumerate() {
        reach.steps.iter().for_each(|&(to, pips)| arrivals[to.index()].push((from, i32::from(pips))));
    }
    let mut distances = vec![None; movement.from.len()];
    let mut waiting: BinaryHeap<_> = zone.iter().map(|place| Reverse((0, place.index()))).collect();
    while let Some(Reverse((distance, place))) = waiting.pop() {
        if distances[place].is_none() {
            distances[place] = Some(distance);
            waiting.extend(arrivals[place].iter().map(|&(from, pips)| Reverse((distance + pips, from))));
        }
    }
    distances
}

/// All places that the piece can come to from these.
pub(super) fn range(starts: Places, movement: &Movement) -> Places {
    let (mut found, mut waiting) = (starts, starts.iter().collect::<Vec<PlaceId>>());
    while let Some(place) = waiting.pop() {
        for &(to, _) in &movement.from[place.index()].steps {
            if !found.contains(to) {
                found.insert(to);
                waiting.push(to);
            }
        }
    }
    found
}
