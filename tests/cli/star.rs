//! `chinese-checkers` against a second implementation, which has no seats and knows the star by its three axes.

use std::collections::{BTreeMap, BTreeSet};

use houserules_check::Program;
use houserules_engine::{Next, Rng, interpreter};

/// Steps to the right and up from the middle.
type Hole = (i32, i32);

const NEIGHBOURS: [Hole; 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];

/// How far a hole lies toward each point of the star, clockwise from the south.
fn toward((x, y): Hole, point: usize) -> i32 {
    [-y, -x - y, -x, y, x + y, x][point % 6]
}

fn is_on_star(hole: Hole) -> bool {
    [[0, 2, 4], [1, 3, 5]].iter().any(|points| points.iter().all(|&point| toward(hole, point) <= 4))
}

fn holes_of(point: usize) -> impl Iterator<Item = Hole> {
    let all = (-8..=8).flat_map(|x| (-8..=8).map(move |y| (x, y)));
    all.filter(move |&hole| is_on_star(hole) && toward(hole, point) > 4)
}

fn moves(marbles: &BTreeMap<Hole, usize>, player: usize) -> BTreeSet<(Hole, Hole)> {
    let is_free = |hole: &Hole| is_on_star(*hole) && !marbles.contains_key(hole);
    let mut found = BTreeSet::new();
    for (&from, _) in marbles.iter().filter(|(_, owner)| **owner == player) {
        let mut waiting = vec![from];
        while let Some((x, y)) = waiting.pop() {
            let jumps = NEIGHBOURS.iter().filter(|(dx, dy)| marbles.contains_key(&(x + dx, y + dy)));
            let landings = jumps.map(|(dx, dy)| (x + 2 * dx, y + 2 * dy)).filter(is_free);
            waiting.extend(landings.filter(|&to| found.insert((from, to))));
        }
        found.extend(NEIGHBOURS.iter().map(|(dx, dy)| (from.0 + dx, from.1 + dy)).filter(is_free).map(|to| (from, to)));
    }
    found
}

#[test]
fn every_number_of_players_has_the_same_moves_and_the_same_winner() {
    for homes in [&[0, 3][..], &[0, 2, 4], &[0, 1, 3, 4], &[0, 1, 2, 3, 4, 5]] {
        let settings = [("players".to_owned(), homes.len().to_string()), ("limit".to_owned(), "1000".to_owned())];
        let rules = Program::built_in("chinese-checkers").unwrap().resolve(&settings).unwrap();
        let hole = |place| rules.board.coordinates(place).map(|(x, y)| (x as i32 - 8, y as i32 - 8)).unwrap();
        let (mut game, mut rng, mut actions) = (interpreter(rules.clone().into()), Rng::new(1), Vec::new());
        let starts = homes.iter().enumerate().flat_map(|(player, &home)| holes_of(home).map(move |at| (at, player)));
        let mut marbles: BTreeMap<Hole, usize> = starts.collect();
        let goals: Vec<Vec<Hole>> = homes.iter().map(|home| holes_of(home + 3).collect()).collect();
        let tips: Vec<Hole> = homes.iter().map(|home| tip(home + 3)).collect();
        let has_arrived = |marbles: &BTreeMap<Hole, usize>, player: usize| {
            let owners: Option<Vec<_>> = goals[player].iter().map(|at| marbles.get(at)).collect();
            owners.is_some_and(|owners| owners.contains(&&player))
        };
        let mut player = 0;
        while !(0..homes.len()).any(|player| has_arrived(&marbles, player)) {
            game.actions(&mut actions);
            let path =
                |action: &houserules_engine::Action| action.as_move().map(|made| (hole(made.from), hole(made.to)));
            let listed: Vec<_> = actions.iter().filter_map(path).collect();
            let expected = moves(&marbles, player);
            assert_eq!((listed.len(), listed.iter().copied().collect()), (expected.len(), expected));
            // Mostly forward, so that the game ends.
            let way_left =
                |hole| (0..6).map(|axis| (toward(hole, axis) - toward(tips[player], axis)).pow(2)).sum::<i32>();
            let gain = |&nth: &usize| way_left(listed[nth].0) - way_left(listed[nth].1) + rng.below(40) as i32;
            let chosen = (0..listed.len()).max_by_key(gain).unwrap();
            game.apply(actions[chosen]);
            marbles.remove(&listed[chosen].0);
            marbles.insert(listed[chosen].1, player);
            player = (player + 1) % homes.len();
        }
        let Next::Over(outcome) = game.next() else { panic!("the game goes on") };
        assert!(rules.player_ids().all(|side| outcome.won_by(side) == has_arrived(&marbles, side.index())));
    }
}

fn tip(point: usize) -> Hole {
    holes_of(point).max_by_key(|&hole| toward(hole, point)).unwrap()
}
