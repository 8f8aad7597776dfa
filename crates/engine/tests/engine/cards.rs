//! Piles, shuffles and deals.

use std::collections::BTreeSet;

use houserules_engine::{Game, Next, Rng};
use houserules_rules::PlayerId;

use crate::{built_in, from_text, listed};

/// The cards of each pile, top first.
fn piles(game: &dyn Game) -> Vec<String> {
    let name = |card| game.rules().board.name(game.rules().cards.first_copy(card));
    let written = |pile: Vec<_>| pile.into_iter().flatten().map(name).collect::<Vec<_>>().join(" ");
    game.position().piles.into_iter().map(written).collect()
}

/// Calls `visit` at the end of every line of play, with the chance of that line as one in so many.
fn every_game(game: &mut dyn Game, one_in: u64, visit: &mut dyn FnMut(&dyn Game, u64)) {
    let actions = listed(game);
    if actions.is_empty() {
        visit(game, one_in);
    }
    for &action in &actions {
        game.apply(action);
        every_game(game, one_in * actions.len() as u64, visit);
        game.undo();
    }
}

#[test]
fn the_first_player_wins_nine_random_games_of_kuhn_poker_in_sixteen() {
    const ALL: u64 = 48;
    let (mut won, mut played) = (0, 0);
    every_game(built_in("kuhn-poker").as_mut(), 1, &mut |game, one_in| {
        let Next::Over(outcome) = game.next() else { panic!("{:?}", game.fault()) };
        assert_eq!(ALL % one_in, 0);
        played += ALL / one_in;
        won += u64::from(outcome.won_by(PlayerId(0))) * ALL / one_in;
    });
    assert_eq!((won, played), (ALL * 9 / 16, ALL));
}

#[test]
fn a_shuffle_gives_every_order_as_often() {
    let mut game = from_text(
        "cards pack: [1..4]
        pile stock: pack
        rule mixing: before game { shuffle stock }
        move wait: {}
        rule ending: draw when turn_number > 1",
    );
    let mut orders = Vec::new();
    every_game(game.as_mut(), 1, &mut |game, one_in| orders.push((piles(game), one_in)));
    assert!(orders.iter().all(|(_, one_in)| *one_in == 24));
    assert_eq!(orders.into_iter().collect::<BTreeSet<_>>().len(), 24);
}

#[test]
fn each_step_leaves_the_piles_as_the_manual_says() {
    for (step, expected) in [
        ("deal 2 from stock to heap", ["3 4 5", "2 1", "", ""]),
        ("deal 9 from stock to heap", ["", "5 4 3 2 1", "", ""]),
        ("deal 0 - 1 from stock to heap", ["1 2 3 4 5", "", "", ""]),
        ("deal 2 from stock to hand of players", ["5", "", "2 1", "4 3"]),
        ("[2, 4] in stock goes to heap", ["1 3 5", "2 4", "", ""]),
        ("put top(stock) under stock", ["2 3 4 5 1", "", "", ""]),
        ("bottom(stock) goes to stock", ["5 1 2 3 4", "", "", ""]),
        ("pick(3, stock) goes to hand of black", ["1 2 4 5", "", "", "3"]),
        ("if top(stock) == 1 and bottom(stock) != 1 { remove 2 in stock }", ["1 3 4 5", "", "", ""]),
        ("remove top(stock except 1)", ["1 3 4 5", "", "", ""]),
    ] {
        let game = from_text(&format!(
            "cards pack: [1..5]
            pile stock: pack
            pile heap
            pile hand per player
            rule start: before game {{ {step} }}
            move wait: {{}}
            rule ending: draw when turn_number > 1"
        ));
        assert_eq!(piles(game.as_ref()), expected, "{step}");
    }
}

#[test]
fn copies_of_a_card_are_one_choice_and_are_drawn_as_one() {
    let mut game = from_text(
        "cards pack: [9 joker, 1 king]
        pile stock: pack
        pile heap
        move play: stock goes to heap
        rule ending: draw when heap",
    );
    let (actions, mut rng) = (listed(game.as_mut()), Rng::new(0));
    assert_eq!(actions.len(), 2);
    let firsts = (0..1000).filter(|_| game.random_action(&mut rng) == Some(actions[0])).count();
    assert!((430..570).contains(&firsts), "{firsts}");
}

#[test]
fn no_card_is_lost_or_doubled_in_play_or_by_undo() {
    for id in ["durak", "crazy-eights", "dominoes"] {
        let (mut game, mut rng, mut past) = (built_in(id), Rng::new(1), Vec::new());
        while let Some(action) = game.random_action(&mut rng) {
            past.push((game.position(), game.hash()));
            game.apply(action);
            let cards: Vec<_> = game.position().piles.concat();
            assert_eq!([cards.len(), BTreeSet::from_iter(cards).len()], [game.rules().cards.all.len(); 2], "{id}");
        }
        assert!(matches!(game.next(), Next::Over(_)), "{id}");
        while let Some(before) = past.pop() {
            game.undo();
            assert_eq!((game.position(), game.hash()), before, "{id}");
        }
    }
}
