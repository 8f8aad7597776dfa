//! The interpreter has quicker code for some shapes of rule. Each must play as the same rule does in another shape.

use houserules_engine::Rng;

use crate::{from_text, listed};

/// Boards for each width of set, one of them with holes.
const BOARDS: [&str; 4] = ["grid 8 by 8", "grid 7 by 5 where not [c3, d3, g5]", "grid 11 by 11", "grid 13 by 12"];

/// Plays the rules twice over, with `@` standing for the one text and for the other.
#[track_caller]
fn assert_alike(rules: &str, quick: &str, plain: &str) {
    let [mut one, mut other] = [quick, plain].map(|text| from_text(&rules.replace('@', text)));
    let (mut rng, mut moves) = (Rng::new(1), 0);
    for _ in 0..4 {
        for _ in 0..60 {
            let actions = listed(one.as_mut());
            assert_eq!(actions, listed(other.as_mut()), "{rules}");
            assert_eq!((one.position(), one.next(), one.fault()), (other.position(), other.next(), other.fault()));
            let drawn = one.random_action(&mut rng);
            assert!(drawn.map_or(actions.is_empty(), |drawn| actions.contains(&drawn)), "{drawn:?} in {rules}");
            let Some(&action) = actions.get(rng.below(actions.len())) else { break };
            [&mut one, &mut other].into_iter().for_each(|game| game.apply(action));
            moves += 1;
        }
        [&mut one, &mut other].into_iter().for_each(|game| game.restart());
    }
    assert!(moves >= 20, "only {moves} moves were made");
}

#[track_caller]
fn assert_alike_on_each_board(rules: &str, quick: &str, plain: &str) {
    for board in BOARDS {
        let equipment =
            "piece man\ncounter one: 1\nmark seen\nmove drop: put man on empty\nrule full: draw when no empty";
        assert_alike(&format!("board: {board}\n{equipment}\n{rules}"), quick, plain);
    }
}

#[test]
fn a_line_of_some_length_is_found_as_by_measuring() {
    for length in [2, 3, 4] {
        let rules = format!("rule line: win when longest(own, every_way) @ {length} and count(own) > 3");
        assert_alike_on_each_board(&rules, ">=", ">= one *");
        assert_alike_on_each_board(&rules, ">", "> one *");
    }
}

#[test]
fn rows_and_groups_are_filled_as_by_single_steps() {
    let steps = "define crawl(start, ways): reach(ahead(found, ways, one) on empty for found in start on empty)
        define flood(start, ways): group(start, ways, empty)\n";
    for places in [
        "@(ahead(to, right), right)",
        "@(ahead(own, offset(-1, -2)), offset(-1, -2))",
        "@(ahead(to, forward), orthogonal)",
        "[@(ahead(to, heading), heading) for heading in every_way]",
        "[@(ahead(own, heading), heading) for heading in leap(1, 2)]",
    ] {
        assert_alike_on_each_board(&format!("{steps}rule look: after move {{ seen = {places} }}"), "flood", "crawl");
    }
}

#[test]
fn a_table_of_rays_or_steps_gives_what_the_steps_do() {
    let rules = "define path: [a1 -> b2 -> a2 -> e1 -> a1, b1 -> e4 -> e2]\nrule look: after move { seen = @ }";
    assert_alike_on_each_board(rules, "ahead(own, path)", "ahead(own, path, one)");
    let crawl = "[reach(ahead(found, heading, one) for found in ahead(to, heading, one)) for heading in diagonal]";
    assert_alike_on_each_board(rules, "ray(to, diagonal)", crawl);
}

#[test]
fn a_slide_ends_where_a_path_of_single_steps_does() {
    for board in BOARDS {
        let rules = format!(
            "board: {board}\npiece man\nsetup men: man on rank 1\nrule blocked: lose when stuck
            move slide: man goes every_way or offset(0, 2) over @ to open"
        );
        assert_alike(&rules, "empty", "(empty except from)");
    }
}

#[test]
fn a_walking_mark_adds_what_each_round_would() {
    let body = "heap of spot += 2; spot = ahead(spot, path); heap of (spot or 1) -= @";
    // A ring, a route that ends, and one that forks.
    for path in ["1..9 -> 1", "1..9", "[1..8 -> 9, 3 -> 7]"] {
        for start in ["board on first", "board on first or board on 5", "none"] {
            let rules = format!(
                "board: track 1..9\ndefine path: {path}\ncounter one: 1\ncounter heap per place\nmark spot
                move sow: choose first in 1..9, times in 0..12 {{ spot = {start}; repeat times {{ {body} }} }}"
            );
            assert_alike(&rules, "1", "one");
        }
    }
}

#[test]
fn a_small_choice_plays_as_a_large_one_that_is_narrowed() {
    let rules = "board: track 1..6\ncounter heap per place\ncounter last_bid
        move bid: choose size in @ where size <= 6 and heap of (board on size) < 9 { heap of (board on size) += size; last_bid = size }
        rule no_echo: forbid move where bid and heap of (board on last_bid) == 4 and can move where no
        rule blocked: lose when stuck";
    assert_alike(rules, "-2..6", "-2..40");
}

#[test]
fn every_value_of_a_large_choice_is_drawn_equally_often() {
    let mut game = from_text("board: track 1..2\ncounter bid\nmove call: choose size in -3..146 { bid = size }");
    let (actions, mut rng, mut times) = (listed(game.as_mut()), Rng::new(1), [0; 150]);
    for _ in 0..150 * 400 {
        let drawn = game.random_action(&mut rng);
        times[actions.iter().position(|&legal| Some(legal) == drawn).expect("a legal move")] += 1;
    }
    assert!(times.iter().all(|times| (320..480).contains(times)), "{times:?}");
}

#[test]
fn pieces_fall_and_are_removed_as_by_the_general_code() {
    assert_alike_on_each_board("rule look: after move { seen = empty except ahead(empty, left, @) }", "1", "one");
    let rules = "rule sweep: after move { remove own on ((if to on dark then rank 2 else file 3) @) }";
    assert_alike_on_each_board(rules, "", "on occupied");
    let rules = "rule sweep: after move { remove man on ((if to on dark then rank 2 else none) @) }";
    assert_alike_on_each_board(rules, "", "on occupied");
}

#[test]
fn endings_that_begin_alike_are_judged_as_if_they_did_not() {
    let rules = "rule crowd: win when @ and own on rank 1 on file(1..2)
        rule bare: lose when count(occupied) > 6 and no own on rank(1..2)
        rule level: draw when count(occupied) > 6 and own on rank 2 on file 1";
    assert_alike_on_each_board(rules, "count(occupied) > 6", "count(occupied) > 6 * one");
}

/// A rule that asks about a counter which each move writes can only be judged by making the move.
#[test]
fn a_move_is_previewed_and_scored_as_if_it_were_made() {
    let equipment = "board: grid 6 by 6
        piece man
        piece king
        area hand
        counter zero
        counter steps
        mark tired per piece
        mark seen
        setup men: man on rank(1..2) on file(2..5), king on rank 1 on file 1, 2 man in hand
        move step: man goes forward or sideways to open { steps += 1 }
        move slide: king goes every_way over empty to open { tired += to }
        move jump: man goes diagonal take enemy to empty { seen += to }
        move enter: man in hand goes to empty on rank 2
        move breed: put man on open on ahead(own king, forward)
        rule crowning: man on rank(5..6) becomes king
        rule writing: after move { zero = 0 }
        rule blocked: lose when stuck";
    let others = [
        "",
        "rule bomb: after move if captures and piece == king { remove to }",
        "rule kept: on capture { seen += victim }",
    ];
    for (rule, other) in [
        "fewest count(enemy) @",
        "most count(own man on rank(3..4)) - count(own king) @",
        "fewest count(empty on rank(3..4) on file(2..4)) @",
        "most longest(own, orthogonal) @ where not captures",
        "most count(own man in hand) + count(tired on rank 2) @",
        "fewest steps - count(seen on own) @",
        "most rank(to) - file(from) @",
        "fewest count(enemy on ahead(to, every_way)) - count(victim) @",
        "forbid turn where rank(to) + count(own on rank 1) @ > 7",
        "forbid turn where count(own on file(3..4)) @ > 4",
        "forbid move where afterwards count(own on ahead(to, orthogonal)) @ > 2",
        "forbid move where afterwards count(occupied on rank(3..4)) @ > 4",
        "prefer move where afterwards count(enemy man) @ < count(own man)",
    ]
    .into_iter()
    .flat_map(|rule| others.map(|other| (rule, other)))
    {
        assert_alike(&format!("{equipment}\n{other}\nrule house: {rule}"), "", "+ zero");
    }
}

#[test]
fn a_score_that_is_too_large_only_after_a_forbidden_move_is_no_fault() {
    let rules = "board: grid 6 by 6
        piece man
        counter zero
        counter huge: 400000000
        setup men: man on rank 1
        move step: man goes orthogonal to open
        rule writing: after move { zero = 0 }
        rule near: forbid move where afterwards count(own on rank(3..6)) > 0
        rule far: most rank(to) * huge @";
    assert_alike(rules, "", "+ zero");
}
