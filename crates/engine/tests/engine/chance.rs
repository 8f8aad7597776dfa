//! Chance is even, and the same everywhere.

use houserules_engine::{Game, Next, Rng};

use crate::{built_in, from_text, listed, play};

/// The expected values are those of xoshiro256++ seeded by SplitMix64, worked out apart from the `rand` crate.
#[test]
fn the_stream_of_a_seed_never_changes() {
    let mut rng = Rng::new(1);
    assert_eq!([(); 3].map(|()| rng.next_u64()), [0xcfc5_d07f_6f03_c29b, 0xbf42_4132_963f_e08d, 0x19a3_7d57_57aa_f520]);
    let mut rng = Rng::new(1);
    assert_eq!([(); 12].map(|()| rng.below(6)), [4, 4, 0, 4, 1, 3, 5, 3, 0, 0, 5, 2]);
    assert_eq!(Rng::for_game(7, 1000).next_u64(), 0x8b3b_8e8e_ad59_75fd);
}

/// Draws many times, and compares with the weights of the listed actions by a chi-squared test.
fn assert_even(game: &mut dyn Game, rng: &mut Rng) {
    let mut actions = Vec::new();
    game.actions(&mut actions);
    actions.sort();
    // Chance is offered a card once for each copy.
    let weights: Vec<_> =
        actions.chunk_by(PartialEq::eq).map(|it| it.len() as f64 * game.weight(&it[0]) as f64).collect();
    actions.dedup();
    let total: f64 = weights.iter().sum();
    let draws = 40.0 * total;
    let mut seen = vec![0.0; actions.len()];
    for _ in 0..draws as usize {
        let drawn = game.random_action(rng).unwrap();
        seen[actions.binary_search(&drawn).unwrap_or_else(|_| panic!("{drawn:?} is not listed"))] += 1.0;
    }
    let deviation = |(seen, weight): (&f64, &f64)| (seen - 40.0 * weight).powi(2) / (40.0 * weight);
    let (chi_squared, freedom) = (seen.iter().zip(&weights).map(deviation).sum::<f64>(), actions.len() as f64 - 1.0);
    let is_even = !seen.contains(&0.0) && chi_squared < freedom + 6.0 * (2.0 * freedom).sqrt() + 10.0;
    assert!(is_even, "{}: drew {seen:?} for the weights {weights:?}", game.rules().title);
}

fn assert_even_throughout(game: &mut dyn Game) {
    let mut rng = Rng::new(2);
    for actions in [0, 1, 2, 5, 9, 14, 23, 40, 41, 70] {
        play(game, actions, 3);
        if !matches!(game.next(), Next::Over(_)) {
            assert_even(game, &mut rng);
        }
    }
}

#[test]
fn random_actions_are_even_in_games_of_every_sort() {
    let names = "chess crazyhouse-official xiangqi russian-draughts international-draughts backgammon \
        nine-mens-morris kalah hex reversi lines-of-action pig ludo durak crazy-eights dominoes liars-dice";
    names.split_whitespace().for_each(|name| assert_even_throughout(built_in(name).as_mut()));
}

#[test]
fn a_move_that_several_rules_or_paths_give_is_no_likelier() {
    assert_even_throughout(
        from_text(
            "board: grid 5 by 5
            piece man
            setup men: man on rank 1 on file([1, 3])
            move slide: man goes orthogonal over empty to empty
            move step: man goes every_way to empty
            move ride: man goes offset(1, 1) or offset(2, 2) over empty to empty
            move hook: man goes orthogonal via empty goes orthogonal to empty
            turn { move or pass }",
        )
        .as_mut(),
    );
}

#[test]
fn drawing_stays_even_where_most_moves_are_forbidden_one_by_one() {
    assert_even_throughout(
        from_text(
            "board: grid 8 by 8
            piece man
            move drop: put man on board
            rule rare: forbid move where afterwards count(own on to) + rank(to) + file(to) != 5",
        )
        .as_mut(),
    );
}

#[test]
fn a_face_that_is_listed_twice_comes_up_twice_as_often() {
    assert_even_throughout(from_text("dice: [1, 1, 2, 5]\nturn { roll 3; keep or stop }").as_mut());
}

#[test]
fn copies_are_one_choice_for_a_player_and_each_count_in_a_shuffle() {
    let mut game = from_text(
        "cards pack: [4 jack, 2 queen, king]
        pile stock: pack
        pile table
        rule dealing: before game { shuffle stock }
        move play: stock goes to table
        turn { move play or pass }
        rule spent: draw when no stock",
    );
    let mut actions = listed(game.as_mut());
    let mut copies: Vec<_> = actions.chunk_by(PartialEq::eq).map(<[_]>::len).collect();
    copies.sort_unstable();
    assert_eq!(copies, [1, 2, 4]);
    play(game.as_mut(), 7, 1);
    actions = listed(game.as_mut());
    assert_eq!((game.in_opening(), actions.len()), (false, 4), "{actions:?}");
    assert_even_throughout(game.as_mut());
}

#[test]
fn drawing_stays_even_where_moves_are_set_against_each_other() {
    for rule in [
        "fewest count(enemy)",
        "most count(own on rank(3..4))",
        "fewest count(own on rank(2..3) on ahead(enemy, backward))",
        "most count(own on file 1) where not captures",
        "prefer move where captures per from",
        "prefer move where from on file(1..2) per to",
    ] {
        let rules = format!(
            "board: grid 5 by 5
            piece man
            piece king
            setup men: man on rank 1
            move step: man goes forward or sideways to open
            move slide: king goes diagonal over empty to open
            rule crowning: man on rank(4..5) becomes king
            rule narrow: forbid move where afterwards count(own on file 3) > 1
            rule blocked: lose when stuck
            rule house: {rule}"
        );
        assert_even_throughout(from_text(&rules).as_mut());
    }
}
