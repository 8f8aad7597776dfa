use houserules::Game;

use crate::start;

fn game(rest: &str) -> Game {
    start(&format!(
        r#"game "Steps"
players 3
board: grid 4 by 4
piece man
piece king
setup men: p1 man on [a1, c1], p2 man on d4
counter score per player
counter pot: 3
counter seeds per place
mark spots
move nudge as "{{to}}": choose square in [a4, b4] {{ score += 1 }}
{rest}"#
    ))
}

fn scores(game: &Game) -> [i32; 3] {
    ["p1", "p2", "p3"].map(|player| game.score(player).unwrap())
}

#[test]
fn steps_that_do_not_wait() {
    let cases = [
        ("repeat pot { score += 2 }", [6, 0, 0]),
        ("repeat -pot { score += 2 }", [0, 0, 0]),
        ("for n in 1..pot { score += n; pot = 0 }", [6, 0, 0]),
        ("for spot in own { score += file(spot) }", [4, 0, 0]),
        ("for spot in board where rank(spot) == 1 { score += 1 }", [4, 0, 0]),
        ("for heading in orthogonal { score += count(ahead(own, heading)) }", [5, 0, 0]),
        ("for rival in players except me { score of rival += seat }", [0, 1, 1]),
        ("for rivals { score += seat }", [0, 2, 3]),
        ("for players where score == best(score) { score += 1 }", [1, 1, 1]),
        ("score of enemy -= 2", [0, -2, -2]),
        ("score of owner(d4) = 5; score of owner(d1) = 7", [0, 5, 0]),
        ("dice = [6, 6, 2]; for face in dice { dice -= face; dice += 1; score += face }", [14, 0, 0]),
        ("dice = [6, 3]; dice = [highest(dice), highest(dice)]; score = die", [12, 0, 0]),
        ("dice = [6, 3, 1]; dice = (face in dice where face > 1); dice -= [6, 5]; score = die", [3, 0, 0]),
        ("seeds of own = 2; seeds of a1 += 3; score = sum(seeds of spot for spot in board)", [7, 0, 0]),
        ("spots = own; spots -= a1; spots += enemy; score = count(spots)", [2, 0, 0]),
        ("own becomes p3 king; score = count(p3 king)", [2, 0, 0]),
        ("put p2 king on rank 2; remove enemy on file 4; score = count(enemy)", [3, 0, 0]),
        ("own on a1 goes to b3; score = rank(own on file 2)", [3, 0, 0]),
        ("bank(pot)", [3, 0, 0]),
        ("double(pot); score = pot", [6, 0, 0]),
        ("reward(opponent)", [0, 1, 0]),
    ];
    let definitions = "define bank(n): { pot -= n; score += n }\ndefine double(it): { it += it }\n\
        define reward(who): { for players where me == who { score += 1 } }";
    for (steps, wanted) in cases {
        assert_eq!(scores(&game(&format!("{definitions}\nturn {{ {steps}; move }}"))), wanted, "{steps}");
    }
}

/// Each is played until the turn passes on. Every move scores 1.
#[test]
fn loops_that_wait() {
    let cases = [
        ("repeat pot { move; pot = 0 }", [3, 0, 0]),
        ("repeat 2 { repeat pot { move } }", [6, 0, 0]),
        ("for n in 2..pot { move; score += 10 * n }", [52, 0, 0]),
        ("for n in 1..pot { repeat n { move } }", [6, 0, 0]),
        ("for spot in own { remove own; move; score += 10 * file(spot) }", [42, 0, 0]),
        ("for spot in own { for other in man { move } }", [6, 0, 0]),
        ("for spot in board { move; if spot == b1 { stop } }", [2, 0, 0]),
        ("dice = [5, 5, 2]; for face in dice { move; dice = none; score += 10 * face }", [123, 0, 0]),
        ("for players where score == best(score) { move }", [1, 1, 1]),
        ("spend(pot)", [33, 0, 0]),
    ];
    for (steps, wanted) in cases {
        let rules = "define spend(n): { pot = 0; repeat n { move }; score += 10 * n }\n\
            counter over_now: no\nrule ends: after turn { over_now = yes }\nrule once: draw when over_now";
        let mut game = game(&format!("{rules}\nturn {{ {steps} }}"));
        while game.outcome().is_none() {
            game.play("a4").unwrap();
        }
        assert_eq!(scores(&game), wanted, "{steps}");
    }
}

#[test]
fn players_take_their_part_from_me_on() {
    let mut game = game("rule begin: before game { starter = p2 }\nturn { for players { move } }");
    let order = [(); 3].map(|()| {
        let player = game.to_move().unwrap().to_owned();
        game.play("a4").unwrap();
        player
    });
    assert_eq!(order, ["p2", "p3", "p1"]);
}

#[test]
fn a_capture_that_no_rule_is_for_takes_the_piece() {
    let rules = "game \"A\" extends russian-draughts\nremove jumped_leave\n\
        replace jumped_stay: on capture if king on victim { jumped += victim; victim becomes man }";
    let rules = houserules::Rules::from_text(rules).unwrap();
    let mut game = rules.start_from("turn=white; white man: a1; black man: b2; black king: d4").unwrap();
    game.play("a1:c3:e5").unwrap();
    assert_eq!(game.position(), "turn=black; white man: e5; black man: d4");
}

#[test]
fn a_counter_that_nothing_reads_does_not_hide_a_repetition() {
    let mut game = start("game \"A\" extends chess\nremove fifty_moves");
    game.play("Nf3; Nf6; Ng1; Ng8; Nf3; Nf6; Ng1; Ng8").unwrap();
    assert_eq!(game.outcome().unwrap().rule, "repetition");
}

#[test]
fn a_counter_that_play_reads_tells_positions_apart() {
    let rules = "game \"A\" extends chess\ncounter late: no\nrule time: after move if quiet > 20 { late = yes }\n\
        rule hurry: forbid move where late and piece == king";
    let mut game = start(rules);
    game.play("Nf3; Nf6; Ng1; Ng8; Nf3; Nf6; Ng1; Ng8").unwrap();
    assert_eq!(game.outcome(), None);
}
