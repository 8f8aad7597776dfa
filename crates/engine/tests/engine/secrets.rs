//! What a player sees of a position, and is told of another's move.

use houserules_engine::{Game, Observation, Rng, Shown, Told, observe};
use houserules_rules::{PlaceId, PlayerId};

use crate::{from_text, listed};

const WHITE: PlayerId = PlayerId(0);
const BLACK: PlayerId = PlayerId(1);

fn with_pieces(rules: &str) -> Box<dyn Game> {
    from_text(&format!(
        "board: grid 3 by 3
        piece man as \"M\"
        piece chief as \"C\"
        setup men: white man on a1
        counter bid per player
        move idle: where me == black {{}}
        rule ending: draw when bid > 5
        {rules}"
    ))
}

fn with_cards(rules: &str) -> Box<dyn Game> {
    from_text(&format!(
        "cards pack: [1..4]
        pile stock: pack
        pile heap
        pile hand per player
        rule dealing: before game {{ deal 1 from stock to hand of players }}
        rule secrecy: hide stock, hand of rivals
        rule ending: draw when stuck
        {rules}"
    ))
}

/// What White and Black learn from White's only move.
fn observed(mut game: Box<dyn Game>) -> [Observation; 2] {
    let [action] = listed(game.as_mut())[..] else { panic!("{:?}", listed(game.as_mut())) };
    let seen: [_; 2] = observe(game.as_mut(), action, &[Some(WHITE), Some(BLACK)]).try_into().unwrap();
    assert_eq!(seen[0].told, Told::Whole(action));
    seen
}

/// `None` for a move that is told whole.
fn ends(told: Told) -> Option<[Option<u16>; 2]> {
    let Told::Move { from, to } = told else { return None };
    Some([from, to].map(|end| end.map(|PlaceId(index)| index)))
}

#[test]
fn a_move_on_the_board_is_told_as_far_as_it_is_seen() {
    let step = "move step: man goes forward to empty";
    let place = |name| with_pieces(step).rules().board.places.iter().position(|place| place.name == name);
    let [a1, a2] = ["a1", "a2"].map(|name| place(name).map(|index| index as u16));
    for (hiding, moving, expected) in [
        ("enemy chief", step, None),
        ("enemy man", step, Some([None, None])),
        ("enemy on a2", step, Some([a1, None])),
        ("enemy on a1", step, Some([None, a2])),
        ("kind of enemy", step, Some([a1, a2])),
        ("move step of rivals", step, Some([None, None])),
        ("enemy man", "move step: man goes forward to empty { show move step }", None),
        ("kind of enemy", "move drop: put chief on a2", Some([None, a2])),
        ("counter bid of rivals", "move offer: { bid = 3 }", Some([None, None])),
        ("enemy chief", "move offer: { bid = 3 }", None),
        ("enemy chief", "move plant: choose square in a2 { put chief on to }", Some([None, None])),
    ] {
        let [_, black] = observed(with_pieces(&format!("{moving}\nrule secrecy: hide {hiding}")));
        assert_eq!(ends(black.told), expected, "{hiding}: {moving}");
    }
}

#[test]
fn a_card_is_told_unless_it_goes_from_one_hidden_pile_to_another() {
    for (body, is_told) in [
        ("hand goes to heap", true),
        ("hand goes to heap\nrule sweep: after turn { heap goes to stock }", true),
        ("hand goes to heap\nrule sweep: after turn { remove heap }", true),
        ("hand goes to heap\nrule sweep: after turn { remove heap }\nrule shy: hide heap", false),
        ("hand goes to heap\nrule shy: hide cards except hand", false),
        ("hand goes to stock", false),
        ("hand goes to stock { show card }", true),
        ("hand goes to hand of opponent", true),
        ("choose card in hand {}", true),
    ] {
        let [_, black] = observed(with_cards(&format!("move play: {body}")));
        assert_eq!(ends(black.told).is_none(), is_told, "{body}");
    }
}

#[test]
fn what_is_shown_reaches_only_those_named_and_is_hidden_again() {
    let [white, black] = observed(with_cards("move peek: { show hand of opponent to me }"));
    assert!(matches!(&white.showings[..], [one] if matches!(&one.shown, Shown::Cards(cards) if cards.len() == 1)));
    assert_eq!(black.showings, []);
    let seen = |observation: &Observation| -> Vec<Vec<bool>> {
        observation.view.piles.iter().map(|pile| pile.iter().map(Option::is_some).collect()).collect()
    };
    assert_eq!(seen(&white), [vec![false; 2], vec![], vec![true], vec![false]]);
    assert_eq!(seen(&black), [vec![false; 2], vec![], vec![false], vec![true]]);
}

#[test]
fn nothing_is_hidden_once_the_game_is_over() {
    let [_, black] = observed(with_cards("move play: hand goes to stock\nrule out: win when no hand"));
    assert!(black.view.piles.concat().iter().all(Option::is_some) && black.view.unseen.is_none());
}

#[test]
fn what_is_shown_before_the_first_action_is_not_lost() {
    let mut game = with_cards("move play: hand goes to heap\nrule peek: before turn { show top(stock) to me }");
    let showings = game.restart_showing();
    assert!(matches!(&showings[..], [one] if one.is_for(Some(WHITE)) && !one.is_for(Some(BLACK))));
}

#[test]
fn a_face_down_setup_looks_the_same_however_it_is_dealt() {
    let told = |seed| {
        let mut game = from_text(
            "board: grid 9 by 2
            piece a as \"A\"\npiece b as \"B\"\npiece c as \"C\"\npiece d as \"D\"\npiece e as \"E\"
            setup army: random white [a, a, b, b, c, c, d, d, e] on rank 1
            rule masks: hide kind of enemy
            move step: own goes forward to empty
            rule ending: draw when stuck",
        );
        let (mut rng, mut seen) = (Rng::new(seed), Vec::new());
        while game.in_opening() {
            let action = game.random_action(&mut rng).unwrap();
            seen.extend(observe(game.as_mut(), action, &[Some(BLACK)]));
        }
        (seen, game.position())
    };
    let [(one, dealt), (other, dealt_otherwise)] = [0, 1].map(told);
    assert!(one.len() > 1 && dealt != dealt_otherwise);
    assert_eq!(one, other);
}
