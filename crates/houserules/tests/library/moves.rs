use crate::start;

/// A white man on c3 and king on a1, and a black man on c4.
fn moves(rest: &str) -> String {
    let game = r#"game "Moves"
players white, black
board: grid 5 by 5
piece man
piece king
setup men: white man on c3, white king on a1, black man on c4
counter two: 2 in 0..3
counter flag: yes
rule blocked: lose when stuck
"#;
    start(&format!("{game}{rest}")).moves().unwrap().join(" ")
}

#[test]
fn paths() {
    let cases = [
        ("man goes right by two to empty", "c3-e3"),
        ("king goes right by 2..3 to empty", "a1-c1 a1-d1"),
        ("man goes orthogonal by 1..two over empty to empty except file 1..2", "c3-c1 c3-c2 c3-d3 c3-e3"),
        ("man goes forward by [2, 3] to empty", "c3-c5"),
        ("king goes forward goes right to empty", "a1-b2"),
        ("king goes forward by 2 over empty goes right to empty", "a1-b3"),
        ("king goes right over empty via empty goes forward to rank 2 on file 4..5", "a1-d2 a1-e2"),
        ("man goes (if flag then left else right) to empty", "c3-b3"),
        ("man goes pick(two, [left, sideways, backward]) to empty", "c3-b3 c3-d3"),
        ("man goes (orthogonal except left) to empty", "c3-c2 c3-d3"),
        ("man goes every_way to empty where way == backward", "c3-c2"),
        ("man goes every_way to empty where way in sideways", "c3-b3 c3-d3"),
        ("(man on rank 3 or king on rank 2) goes right to empty", "c3-d3"),
        ("(man on rank 3 or king on rank 1) goes right to empty", "a1-b1 c3-d3"),
        ("(king where flag) goes right to empty", "a1-b1"),
        ("white king goes right to empty", "a1-b1"),
        ("king goes (a1 -> e5 -> b2) over empty to empty", "a1-b2 a1-e5"),
        ("king goes right over empty to empty where afterwards (own on file 4)", "a1-d1"),
    ];
    for (body, wanted) in cases {
        assert_eq!(moves(&format!("move go as \"{{from}}-{{to}}\": {body}")), wanted, "{body}");
    }
}

#[test]
fn choices() {
    let cases = [
        ("choose x in 1..two", "1 2"),
        ("choose x in [two, two + 1, 2]", "2 3"),
        ("choose x in (n in 1..4 where n != two)", "1 3 4"),
        ("choose x in players except me", "black"),
        ("choose x in 1..3 where x != two", "1 3"),
    ];
    for (body, wanted) in cases {
        assert_eq!(
            moves(&format!("move go as \"{{x}}\": {body} {{ two = number(x) % 3; flag = no }}")),
            wanted,
            "{body}"
        );
    }
    assert_eq!(moves("move go as \"{to}\": choose x in enemy { remove x }"), "c4");
    assert_eq!(moves("move go as \"{x}{y}\": choose x in 1..2, y in 1..x { two = x + y - 1 }"), "11 21 22");
}

#[test]
fn a_move_may_put_down_what_is_chosen_or_belongs_to_another() {
    let mut game = start(
        r#"game "A" extends tic-tac-toe
piece star
replace place_man as "{what}@{to}": choose what in man or star then put enemy what on empty"#,
    );
    assert_eq!(game.moves().unwrap().len(), 18);
    game.play("star@b2").unwrap();
    assert_eq!(game.position(), "turn=black; black star: b2");
}

#[test]
fn a_list_of_kinds_is_dealt_from_each_players_left() {
    let position = |players: &str, places: &str| {
        let rest = "board: grid 3 by 3\npiece man\npiece king\nmove go: put man on empty";
        start(&format!("game \"A\"\nplayers {players}\n{rest}\nsetup all: [king, none, man] on {places}")).position()
    };
    assert_eq!(
        position("white, black", "rank 1"),
        "turn=white; white man: c1; white king: a1; black man: c3; black king: a3"
    );
    assert_eq!(
        position("white, black turned 180", "rank 1"),
        "turn=white; white man: c1; white king: a1; black man: a3; black king: c3"
    );
    assert_eq!(position("white", "[c3, b2, a1]"), "turn=white; white man: a1; white king: c3");
}
