//! Rules that ask for too much end in a fault, and a position that cannot be is refused.

use houserules_engine::{Action, FaultKind, Move, Next, Piece, Position, Progress, Rng};
use houserules_rules::{KindId, MoveId, PlaceId, PlayerId, StepId};

use crate::{built_in, from_text, listed, play};

const LARGE_BOARD: &str = "board: grid 22 by 22\npiece man\ncounter tally\n";

/// The fault that the first few actions lead to, with the name of its declaration.
#[track_caller]
fn fault_of(text: &str) -> (FaultKind, String) {
    let mut game = from_text(text);
    let memory = allocation_counter::measure(|| play(game.as_mut(), 3, 1));
    assert!(memory.bytes_max < 200_000_000, "it took {} bytes", memory.bytes_max);
    assert_eq!((listed(game.as_mut()), game.next()), (Vec::new(), Next::Broken));
    let fault = game.fault().unwrap();
    (fault.kind, fault.rule.map(|rule| game.rules().entry(rule).name.clone()).unwrap_or_default())
}

#[track_caller]
fn assert_too_much_work(rules: &str) {
    assert_eq!(fault_of(&format!("{LARGE_BOARD}{rules}")).0, FaultKind::TooMuchWork);
}

#[test]
fn a_long_loop_is_cut_short_whatever_its_body() {
    let bodies = [
        "tally = 1 - tally",
        "heap of board = tally",
        "put man on board; remove own",
        "tally = count(ray(empty, every_way))",
        "tally = count(group(a1, every_way, empty))",
        "tally = longest(empty, every_way)",
        "tally = count(ahead(empty, every_way, 20))",
        "if attacked(board) { tally = 1 }",
        "if can move hop { tally = 1 }",
    ];
    for body in bodies {
        assert_too_much_work(&format!(
            "counter heap per place
            move hop: man goes every_way over empty to open
            move wait: choose pace in 1..1 {{ repeat 1000000000 {{ {body} }} }}"
        ));
    }
}

#[test]
fn questions_within_questions_share_one_limit() {
    assert_too_much_work(
        "move drop: put man on empty
        rule deep: forbid move where afterwards (can move where afterwards (can move where afterwards no empty))",
    );
    assert_too_much_work(
        "move drop: put man on empty where sum(sum(sum(count(a or b or c) for c in empty) for b in empty) for a in empty) > 0",
    );
}

#[test]
fn too_many_moves_or_outcomes_are_a_fault() {
    let mut game = from_text(&format!("{LARGE_BOARD}move bet: choose stake in 1..1000 then put man on empty"));
    assert_eq!(game.random_action(&mut Rng::new(1)), None);
    assert_eq!(game.fault().unwrap().kind, FaultKind::TooMuchWork);
    let mut game = from_text("dice: 1..100\nturn { roll 10 }");
    assert_eq!((listed(game.as_mut()).len(), game.fault().unwrap().kind), (0, FaultKind::TooMuchWork));
}

#[test]
fn looking_ahead_along_an_endless_turn_does_not_overflow_the_stack() {
    let path = "goes right via board goes left via board ".repeat(15);
    let (kind, _) = fault_of(&format!(
        "{LARGE_BOARD}setup men: white man on a1
        move wander: man {path} goes forward or backward to empty {{ tally += 1 }}
        turn {{ while tally >= 0 {{ move }} }}
        rule longest_walk: most tally"
    ));
    assert_eq!(kind, FaultKind::EndlessTurn);
}

#[test]
fn a_turn_that_never_waits_and_a_game_of_missed_turns_are_faults() {
    let endless = fault_of("counter pot\nturn { while pot == 0 { if pot == 1 { roll 1 } } }");
    assert_eq!(endless, (FaultKind::EndlessTurn, "turn".into()));
    assert!(matches!(fault_of("counter pot\nturn { if pot == 1 { roll 1 } }").0, FaultKind::NoMove(_)));
}

#[test]
fn arithmetic_and_bounds_name_their_rule() {
    let fault = |step: &str| {
        fault_of(&format!("counter pot\ncounter few: 0 in 0..2\nturn {{ roll 1 }}\nrule sums: after turn {{ {step} }}"))
    };
    for step in ["pot = 1 / pot", "pot = 1 % pot", "pot += 999999999", "pot = (pot + 40000) * (pot + 40000)"] {
        assert_eq!(fault(step), (FaultKind::Arithmetic, "sums".into()), "{step}");
    }
    assert!(matches!(fault("few += 1"), (FaultKind::OutOfBounds { value: 3, .. }, rule) if rule == "sums"));
    assert!(matches!(fault("few -= 1"), (FaultKind::OutOfBounds { value: -1, .. }, _)));
}

#[test]
fn the_history_of_a_game_does_not_grow_with_the_work_of_its_moves() {
    let mut game = from_text("counter pot\nturn { roll 1; repeat 20000 { pot += 1 } }");
    let start = game.position();
    let memory = allocation_counter::measure(|| play(game.as_mut(), 100, 1));
    assert_eq!(game.position().counters, [Some(2_000_000)]);
    assert!(memory.bytes_max < 1_000_000, "it took {} bytes", memory.bytes_max);
    while game.undo() {}
    assert_eq!(game.position(), start);
}

/// Changes one part of a position, with no regard for the rules.
fn spoil(position: &mut Position, rng: &mut Rng) {
    let player = PlayerId::new(rng.below(5));
    let place = rng.below(position.pieces.len() + 1);
    let number = [0, 1, -1, 7, 1_000_000_000, i32::MAX, i32::MIN][rng.below(7)];
    let piece = Piece { owner: player, kind: KindId::new(rng.below(3)) };
    let progress = Progress { step: StepId::new(rng.below(6)), begun: rng.below(2) == 0, ..Progress::default() };
    match rng.below(12) {
        0 => position.mover = player,
        1 => position.lost.push(player),
        2 => position.finished.push(player),
        3 => position.starter = Some(player),
        4 => position.pieces.iter_mut().skip(place).for_each(Vec::clear),
        5 => position.pieces.get_mut(place).into_iter().for_each(|pile| pile.extend(vec![piece; 1 << rng.below(11)])),
        6 => position.counters.iter_mut().skip(rng.below(4)).for_each(|counter| *counter = Some(number)),
        7 => position.marks.fill(Some((0..512).filter(|_| rng.below(3) == 0).map(PlaceId).collect())),
        8 => position.progress = Some(progress),
        9 => position.progress.get_or_insert(progress).dice = vec![rng.below(8) as u8 * 30 + 1; rng.below(14)],
        10 => position.progress.get_or_insert(progress).throwing = Some(rng.below(13) as u8),
        _ => {
            let (to, way) = (PlaceId::new(place), houserules_rules::DirectionId::new(rng.below(256)));
            let last = Move { to, way, piece: piece.kind, ..Move::of(MoveId::new(rng.below(256))) };
            position.progress.get_or_insert(progress).last = Some(last);
        }
    }
}

#[test]
fn a_spoilt_position_is_refused_or_plays_on() {
    let (mut rng, mut refused, mut played) = (Rng::new(1), 0, 0);
    for name in ["crazyhouse", "column-draughts", "backgammon", "kalah", "yacht", "ludo", "mill", "chapaev", "thousand"]
    {
        let mut game = built_in(name);
        for seed in 0..150 {
            play(game.as_mut(), rng.below(12), seed);
            let mut position = game.position();
            (0..=rng.below(3)).for_each(|_| spoil(&mut position, &mut rng));
            if game.load(&position).is_err() {
                assert_eq!((game.turns(), game.fault()), (0, None), "{name} was not restarted");
                refused += 1;
                continue;
            }
            for _ in 0..4 {
                game.position();
                let action: Option<Action> = game.random_action(&mut rng);
                assert!(action.is_some() || matches!(game.next(), Next::Over(_) | Next::Broken), "{name}");
                action.into_iter().for_each(|action| game.apply(action));
            }
            played += 1;
        }
    }
    assert!(refused > 200 && played > 200, "{refused} were refused and {played} played");
}
