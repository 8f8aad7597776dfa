//! Each expression is worked out by the engine, for White, in one position.

use crate::start;

/// ```text
/// 5 . . . . k    White: M K, and 3 men and a king in hand
/// 4 . . . m .    Black: m k, and 2 men in hand
/// 3 . . M . .    dice: 6 4 4
/// 2 . M . . .
/// 1 K . . . .
/// ```
const GRID: &str = r#"game "Values"
players white, black
board: grid 5 by 5
area hand
piece man
piece king
setup men: white man on [b2, c3], black man on d4, white king on a1, black king on e5
setup spare: 3 white man in hand, white king in hand, 2 black man in hand
option huffing: no
option style: king in [man, king]
option mood: left in [left, right]
counter one: 1 in 0..5
counter two: 2 in 0..5
counter on_top: yes
counter holder: black
counter heir: king
counter purse per player: 10 * seat
counter seeds per place: 2
counter idle if huffing
mark spots: [b2, d4]
mark hidden if huffing
define twice(x): x + x
define richer(other): purse of other > purse
define seen_by_all(who): count(players where me == who)
"#;

const TRACK: &str = r#"game "Values"
players 3
board: track 1..10 shared
piece man
piece king
setup men: 2 p1 man on 3, p1 king on 3, p2 man on 3, p3 king on 7
counter one: 1 in 0..5
counter two: 2 in 0..5
define ring: 1..10 -> 1
"#;

#[track_caller]
fn assert_values(game: &str, cases: &[(&str, i32)]) {
    let value = |expr: &str| {
        let game =
            start(&format!("{game}counter score per player\nturn {{ dice = [6, 4, 4]; score = {expr}; roll 1 }}"));
        game.score("white").or(game.score("p1")).unwrap()
    };
    let wrong: Vec<_> =
        cases.iter().map(|&(expr, wanted)| (expr, wanted, value(expr))).filter(|case| case.1 != case.2).collect();
    assert!(wrong.is_empty(), "(expression, wanted, found): {wrong:#?}");
}

#[track_caller]
fn assert_holds(game: &str, yes: &[&str], no: &[&str]) {
    let cases = |conditions: &[&str], wanted| -> Vec<_> {
        conditions.iter().map(|condition| (format!("if {condition} then 1 else 0"), wanted)).collect()
    };
    let all = [cases(yes, 1), cases(no, 0)].concat();
    assert_values(game, &all.iter().map(|(expr, wanted)| (expr.as_str(), *wanted)).collect::<Vec<_>>());
}

#[test]
fn numbers() {
    assert_values(
        GRID,
        &[
            ("2 + 3 * 4 - 1", 13),
            ("-7 / 2", -4),
            ("-7 / two", -4),
            ("-7 % two", 1),
            ("twice(two + 1)", 6),
            ("idle + 4", 4),
            ("sum(1..4)", 10),
            ("sum(one..two + 1)", 6),
            ("sum(two..one)", 0),
            ("sum(n * n for n in 1..4 where n != two)", 26),
            ("highest(none)", 0),
            ("highest(n for n in [-3, -5] where n < -two)", -3),
            ("highest(n for n in [-3, -5] where n > two)", 0),
            ("lowest([7, two, 5])", 2),
            ("lowest(rank(spot) for spot in enemy)", 4),
            ("lowest(rank(spot) for spot in enemy on rank 1)", 0),
            ("lowest(rank(spot) for spot in own man where file(spot) > two)", 3),
            ("pick(two, [5, 6, 7])", 6),
            ("pick(two + 2, [5, 6, 7])", 0),
            ("pick(0, [5, 6, 7])", 0),
            ("pick(2, n in 1..5 where n != two)", 3),
            ("pick(5, n in 1..5 where n != two)", 0),
            ("sum(pick(two, [[1, 2], [3, 4]]))", 7),
            ("sum(if on_top then 1..3 else [9])", 6),
            ("count([1, 2, 3] except two)", 2),
            ("count(1..6 on 4..9)", 3),
            ("count(n > two for n in 1..5)", 3),
            ("seeds of a1 + seeds of own king + seeds of none", 4),
        ],
    );
}

#[test]
fn dice() {
    assert_values(
        GRID,
        &[
            ("die", 14),
            ("count(dice)", 3),
            ("showing(4)", 2),
            ("showing(two * 2)", 2),
            ("showing(two * 9)", 0),
            ("highest(dice)", 6),
            ("lowest(dice)", 4),
            ("pick(1, dice) * 100 + pick(3, dice) * 10 + pick(4, dice)", 640),
            ("sum(dice except 6)", 8),
            ("sum(face + 1 for face in dice)", 17),
            ("count(face in dice where showing(face) > 1)", 2),
            ("count(1..lowest(dice))", 4),
        ],
    );
    assert_holds(
        GRID,
        &["dice", "6 in dice", "two * 2 in dice", "die in 10..20"],
        &["no dice", "5 in dice", "-two in dice"],
    );
}

#[test]
fn places_and_pieces() {
    assert_values(
        GRID,
        &[
            ("count(board)", 25),
            ("count(empty)", 20),
            ("count(own)", 3),
            ("count(enemy)", 2),
            ("count(man)", 3),
            ("count(own in hand)", 4),
            ("count(man in hand)", 5),
            ("count(own man on (board or hand))", 5),
            ("count(own or king)", 4),
            ("count((own or king) in hand)", 4),
            ("count(own king or enemy man)", 2),
            ("count(own except king)", 2),
            ("count((man in hand) except own)", 2),
            ("count(not own)", 22),
            ("count(not not own)", 3),
            ("count(own spots)", 1),
            ("count(holder man)", 1),
            ("count(own heir)", 1),
            ("count(own style)", 1),
            ("count(kind(b2) on rank 1..3)", 2),
            ("count(if on_top then own in hand else enemy in hand)", 4),
            ("count(rank two)", 5),
            ("count(rank(two..9))", 20),
            ("count(rank 1 or file 1)", 9),
            ("count(dark)", 13),
            ("count(hidden or spots)", 2),
            ("count(spot in board where enemy on ahead(spot, forward))", 2),
            ("count(spot in own where no enemy on ahead(spot, diagonal))", 2),
            ("count(line in [rank 1, rank 2, file 2] where own man on line)", 2),
            ("count(ray(a1, diagonal))", 4),
            ("count(ray(own king, orthogonal))", 8),
            ("count(ahead(c3, every_way, 2))", 8),
            ("count(ahead(own man, if on_top then forward else every_way))", 2),
            ("rank(ahead(own king, backward, -two))", 3),
            ("count(group(a1, diagonal, own))", 3),
            ("count(reach(ahead(spot, leap(1, 2)) for spot in a1))", 25),
            ("count(reach(ahead(spot, forward) for spot in own king where rank(spot) < 3))", 3),
            ("longest(own, every_way)", 3),
            ("longest(occupied, orthogonal)", 1),
            ("rank(pick(2, own))", 2),
            ("rank(pick(two + 1, own))", 3),
            ("rank(d4) of black * 10 + file(d4) of black", 24),
            ("number(a5) + number(e1)", 26),
        ],
    );
}

#[test]
fn players() {
    assert_values(
        GRID,
        &[
            ("count(players)", 2),
            ("count(rivals)", 1),
            ("count(players except me)", 1),
            ("count(players where purse > 10)", 1),
            ("purse of opponent", 20),
            ("purse of holder", 20),
            ("purse of owner(d4)", 20),
            ("purse of owner(e1)", 0),
            ("purse of (players where purse > 10)", 20),
            ("count(own) of holder", 2),
            ("best(purse)", 20),
            ("best(count(own in hand))", 4),
            ("sum(purse of player for player in players except me)", 20),
            ("number(holder)", 2),
            ("seen_by_all(me)", 1),
        ],
    );
}

#[test]
fn conditions() {
    let yes = [
        "own king",
        "not enemy on rank 1",
        "no hidden",
        "not hidden",
        "not huffing or idle > 0",
        "kind(b2) == man",
        "kind(b2) in (man or king)",
        "owner(d4) == enemy",
        "owner(e1) == none",
        "holder in rivals",
        "richer(opponent)",
        "own king == a1",
        "on_top == yes",
        "mood == left",
        "mood in [left, right]",
        "style == king",
        "if on_top then own king else no own",
        "any(n > 4 for n in dice)",
        "forward in orthogonal",
        "two in 5..1",
    ];
    let no = [
        "not own king",
        "not own king or not spots",
        "own king on rank 2",
        "huffing",
        "heir == man",
        "mood != left",
        "right in diagonal",
        "no [man, king]",
    ];
    assert_holds(GRID, &yes, &no);
}

#[test]
fn tracks() {
    assert_values(
        TRACK,
        &[
            ("count(own)", 3),
            ("count(own on 3)", 3),
            ("count(man on one + two)", 3),
            ("count(own or man)", 4),
            ("count(enemy)", 2),
            ("count(board on two..two * 2)", 3),
            ("count(king on 5..10)", 1),
            ("number(ahead(own, ring, 9))", 2),
            ("number(ahead(3, ring, 1000000))", 3),
            ("number(ahead(3, ring, -4))", 9),
            ("count(ray(3, ring))", 9),
            ("count(ray(3, 1..10))", 7),
            ("number(ahead(7, 1..8 -> 5, 3))", 6),
            ("number(ahead(p3 king, 1..8 -> 5, 3))", 6),
            ("number(ahead(5, -(1..8 -> 5)))", 4),
            ("number(ahead(own, [1 -> 3, 3 -> 9, 9 -> 10], 1))", 9),
            ("count(ray(own, [1 -> 3, 3 -> 9, 9 -> 10]))", 1),
            ("number(pick(2, 9 -> 4 -> 6))", 4),
        ],
    );
    assert_holds(TRACK, &["own king on one + two", "own on [3, 4]"], &["own on two", "own on two * 50"]);
}

#[test]
fn each_seat_has_its_own_view() {
    let game = r#"game "Seats"
players white, west turned 90, north turned 180, east turned 270
board: grid 4 by 3
"#;
    assert_holds(
        game,
        &[
            "(rank 1 on file 1) of west == a3",
            "(rank 1 on file 1) of north == d3",
            "(rank 1 on file 1) of east == d1",
            "ahead(b2, forward) of west == c2",
            "ahead(b2, right) of west == b1",
            "ahead(b2, right) of north == a2",
            "ahead(b2, offset(1, 1)) of east == a3",
            "far_rank of west == [d1, d2, d3]",
        ],
        &[],
    );
}
