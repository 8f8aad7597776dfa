use houserules_bots::{Solution, Unsolvable, Value, solve};
use houserules_engine::Game;
use houserules_notation::write_actions;
use houserules_rules::PlayerId;

use crate::{after, at, has_won, start};

const WHITE: Value = Value::Win(PlayerId(0));
const BLACK: Value = Value::Win(PlayerId(1));

/// The line of a win is played, to see that it wins.
fn solved(game: &dyn Game) -> Solution {
    let solution = solve(game, 64 << 20, &mut |_| {}).unwrap();
    if let Value::Win(winner) = solution.value {
        let mut end = game.fork();
        solution.line.iter().for_each(|&action| end.apply(action));
        assert!(has_won(end.as_ref(), winner.0));
    }
    solution
}

#[test]
fn tic_tac_toe_is_a_draw_but_an_edge_loses_to_the_centre() {
    let solution = solved(start("tic-tac-toe", &[]).as_ref());
    assert_eq!((solution.value, solution.line.len()), (Value::Draw, 9));
    assert_eq!(solved(after(start("tic-tac-toe", &[]), "b2; b1").as_ref()).value, WHITE);
    assert_eq!(solved(after(start("tic-tac-toe", &[]), "b2; a1").as_ref()).value, Value::Draw);
}

#[test]
fn the_first_player_wins_small_hex_but_not_from_an_acute_corner() {
    let hex = || start("hex", &[("size", "4")]);
    assert_eq!(solved(hex().as_ref()).value, WHITE);
    assert_eq!(solved(after(hex(), "a1").as_ref()).value, BLACK);
}

#[test]
fn finds_mates_in_three() {
    let problems = [
        ("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1", BLACK, "f8-c5"),
        ("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1", WHITE, "f6-a6"),
    ];
    for (fen, winner, key) in problems {
        let mut game = at("chess", fen);
        let solution = solved(game.as_ref());
        assert_eq!((solution.value, solution.line.len()), (winner, 5), "{fen}");
        assert_eq!(write_actions(game.as_mut(), &solution.line[..1]), key);
    }
}

/// The pawn duel is Nim on the gaps, with moves back that the winner simply follows.
#[test]
fn the_pawn_duel_is_won_as_nim_says() {
    for (white, gaps) in [("a1 b1", [6, 6]), ("a2 b4", [5, 3]), ("a7 b7", [0, 0]), ("a4 b4", [3, 3]), ("a1 b7", [6, 0])]
    {
        let game = at("pawn-duel", &format!("turn=white; white pawn: {white}; black pawn: a8 b8"));
        assert_eq!(solved(game.as_ref()).value, if gaps[0] ^ gaps[1] == 0 { BLACK } else { WHITE }, "{white}");
    }
}

const CORRIDORS: &str = "game \"Corridors\"
players white, black
board: grid 3 by 2
piece man as \"M\"
setup men: man on rank 1 on file 1
move step: man goes sideways to empty
rule blocked: lose when stuck
";

#[test]
fn a_game_that_cannot_end_is_a_draw() {
    let solution = solved(start(CORRIDORS, &[]).as_ref());
    assert_eq!((solution.value, solution.ending), (Value::Draw, None));
}

#[test]
fn a_repetition_that_decides_the_game_is_followed_exactly() {
    for rule in ["lose when just_moved and repetitions >= 2", "adjudicate lose when just_moved and repetitions >= 2"] {
        let mut game = start(&format!("{CORRIDORS}rule again: {rule}"), &[]);
        let expected = if wins_by_force(game.as_mut()) { WHITE } else { BLACK };
        assert_eq!(solved(game.as_ref()).value, expected, "{rule}");
    }
}

/// Plain minimax that remembers nothing, for a game with no draws and one decision a turn.
fn wins_by_force(game: &mut dyn Game) -> bool {
    let (me, mut actions) = (game.mover(), Vec::new());
    game.actions(&mut actions);
    has_won(game, me.0)
        || actions.into_iter().any(|action| {
            game.apply(action);
            let wins = !wins_by_force(game);
            game.undo();
            wins
        })
}

#[test]
fn a_move_limit_that_comes_first_spoils_a_win() {
    let race = |limit: u32| {
        let text = format!(
            "game \"Race\"
players white, black
board: grid 2 by 6
piece man as \"M\"
setup men: white man on a1, black man on b6
move step: man goes (forward or backward) to empty
counter made
rule counting: after turn {{ made += 1 }}
rule through: win when own on far_rank
rule again: adjudicate draw when repetitions >= 3
rule limit: adjudicate draw when made >= {limit}"
        );
        solved(start(&text, &[]).as_ref()).value
    };
    assert_eq!([race(8), race(9)], [Value::Draw, WHITE]);
}

#[test]
fn stays_within_its_memory_and_says_what_it_knows() {
    let solution = solve(start("chess", &[]).as_ref(), 1 << 20, &mut |_| {}).unwrap();
    assert_eq!((solution.value, solution.line.len()), (Value::Unknown, 0));
    assert!(solution.progress.bytes <= 1 << 20);
    assert!(solution.no_win_within.iter().all(|most| most.is_some_and(|most| most >= 3)));
}

#[test]
fn refuses_other_kinds_of_game() {
    let refusal = |game| solve(start(game, &[]).as_ref(), 1 << 20, &mut |_| {}).unwrap_err();
    let expected = [Unsolvable::Chance, Unsolvable::Secrets, Unsolvable::Players(4)];
    assert_eq!(["pig", "sniper", "chaturanga"].map(refusal), expected);
}
