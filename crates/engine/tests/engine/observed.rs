//! What the rules say of themselves: refusals, tallies, effects and checks.

use std::sync::Arc;

use houserules_engine::{Action, Game, Move, Piece, Refusal, Sketch, Tally, Wish, interpreter, refusal};
use houserules_rules::{EntryId, KindId, PlaceId, PlayerId, Rules};

use crate::{built_in, from_text, listed, play};

fn wish(made: Move) -> Wish {
    let (rule, choices) = (Some(made.rule), made.choices.map(Some));
    Wish::Move(Sketch { rule, from: made.from(), to: made.to(), piece: made.piece(), becomes: made.becomes(), choices })
}

/// The moves of the position under only those rules that narrow them which come no later than this one.
fn moves_up_to(game: &dyn Game, last: Option<EntryId>) -> Vec<Action> {
    let mut rules = Rules::clone(game.rules());
    rules.sides.iter_mut().for_each(|side| side.limits.retain(|limit| Some(limit.entry) <= last));
    rules.sides.iter_mut().for_each(|side| side.endings.clear());
    let mut lax = interpreter(Arc::new(rules));
    lax.load(&game.position()).unwrap();
    listed(lax.as_mut())
}

fn place(game: &dyn Game, name: &str) -> PlaceId {
    (0..).map(PlaceId).find(|&place| game.rules().board.name(place) == name).unwrap()
}

fn going(game: &dyn Game, from: &str, to: &str) -> Sketch {
    Sketch { from: Some(place(game, from)), to: Some(place(game, to)), ..Sketch::default() }
}

fn make(game: &mut dyn Game, from: &str, to: &str) -> Action {
    let sketch = going(game, from, to);
    let action = listed(game).into_iter().find(|action| action.as_move().is_some_and(|it| sketch.fits(&it))).unwrap();
    game.apply(action);
    action
}

#[test]
fn each_move_that_the_rules_take_away_is_blamed_on_one_that_does() {
    for name in ["chess", "xiangqi", "international-draughts", "italian-draughts", "backgammon", "nine-mens-morris"] {
        let (mut game, mut blamed) = (built_in(name), 0);
        for seed in 0..30 {
            play(game.as_mut(), 10 + 3 * seed as usize, seed);
            let (legal, mut inquiry) = (listed(game.as_mut()), game.inquiry());
            let Some(next) = legal.first().filter(|action| action.as_move().is_some()) else { continue };
            let counts = inquiry.count(&[*next]);
            for made in moves_up_to(game.as_ref(), None).iter().filter_map(Action::as_move) {
                let rule = match inquiry.refusal(wish(made)) {
                    Some(Refusal::Forbidden { rule, .. } | Refusal::Preferred { rule, .. }) => rule,
                    Some(Refusal::Outdone { rule, .. } | Refusal::DeadEnd { rule: Some(rule), .. }) => rule,
                    Some(other) => panic!("{name}, seed {seed}: {other:?}"),
                    None => continue,
                };
                assert!(!moves_up_to(game.as_ref(), Some(rule)).contains(&Action::Move(made)), "{name}, seed {seed}");
                assert_eq!(counts[rule.index()], 1, "{name}, seed {seed}");
                blamed += 1;
            }
        }
        assert!(blamed > 0, "{name}");
    }
}

#[test]
fn the_first_obstacle_is_named_on_a_path_that_bends() {
    let blocked_at = |men: &str| {
        let game = from_text(&format!(
            "board: grid 5 by 5\npiece man\nsetup men: white man on e5, black man on [{men}]
            move hook: man goes backward via empty via empty goes sideways over empty to empty
            turn {{ move or pass }}"
        ));
        match refusal(game.as_ref(), Wish::Move(going(game.as_ref(), "e5", "a3"))) {
            Some(Refusal::Blocked { place, .. }) => format!("on {}", game.rules().board.name(place)),
            Some(Refusal::Landing { .. }) => "at the end".into(),
            other => format!("{other:?}"),
        }
    };
    assert_eq!(
        ["e4, e3, c3", "e3, b3", "c3, a3", "a3", "a1"].map(blocked_at),
        ["on e4", "on e3", "on c3", "at the end", "None"]
    );
}

#[test]
fn an_effect_says_what_its_rule_changed() {
    let mut game = from_text(
        "board: grid 3 by 3\npiece man\nsetup men: white man on a1, black man on c3\ncounter steps: 5
        move step: man goes forward to empty
        rule idle: after move if steps == 0 { steps = 1 }
        rule trail: after move { put man on from; steps += 2 }",
    );
    let mut tally = Tally::new(game.as_ref());
    let action = make(game.as_mut(), "a1", "a2");
    let (rules, effects) = (game.rules(), tally.effects(&[action]));
    let [effect] = &effects[..] else { panic!("{effects:?}") };
    assert_eq!(rules.entry(effect.rule).name, "trail");
    assert_eq!(effect.pieces, [(place(game.as_ref(), "a1"), Piece { owner: PlayerId(0), kind: KindId(0) }, 1)]);
    assert_eq!(effect.counters, [(rules.counters[0].first_slot, 5, 7)]);
    assert_eq!(tally.effects(&[action]), effects);
}

#[test]
fn check_is_an_attack_that_one_may_not_leave_on_oneself() {
    let checked = |rule: &str| {
        let mut game = from_text(&format!(
            "board: grid 3 by 3\npiece king\npiece rook\nsetup men: white king on [a1, b2], white rook on c2, black rook on a3
            move slide: (king or rook) goes orthogonal over empty to open
            turn {{ move or pass }}
            rule safety: {rule}"
        ));
        let check = game.check(PlayerId(0))?;
        Some(check.royal.iter().map(|place| game.rules().board.name(place)).collect::<String>())
    };
    for rule in [
        "forbid move where afterwards attacked(own king)",
        "forbid move where not captures and afterwards attacked(own king)",
        "forbid move where afterwards (square in own king where attacked(square))",
        "forbid turn where attacked(own king)",
    ] {
        assert_eq!(checked(rule).as_deref(), Some("a1"), "{rule}");
    }
    for rule in [
        "forbid move where afterwards attacked(own rook)",
        "forbid move where afterwards attacked(to)",
        "forbid move where afterwards (attacked(own rook) of opponent)",
    ] {
        assert_eq!(checked(rule), None, "{rule}");
    }
}
