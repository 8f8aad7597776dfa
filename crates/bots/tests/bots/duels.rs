use houserules_bots::bot;
use houserules_engine::{Game, Next, Rng};

use crate::{after, at, bot_turn, has_won, start, wins};

/// Whether the player to move can win with this turn.
fn can_win_at_once(game: &mut dyn Game) -> bool {
    let (Next::Choose(me), turn, mut actions) = (game.next(), game.turns(), Vec::new()) else { return false };
    game.actions(&mut actions);
    actions.into_iter().any(|action| {
        game.apply(action);
        let wins = has_won(game, me.0) || game.turns() == turn && can_win_at_once(game);
        game.undo();
        wins
    })
}

#[test]
fn takes_a_win_in_one() {
    let games = [
        at("chess", "3q2k1/5ppp/8/8/7B/8/r4PPP/4R1K1 w - - 0 1"),
        after(start("chess", &[]), "e4; e5; Bc4; Nc6; Qh5; Nf6"),
        at("two-move-chess", "6k1/5ppp/8/8/8/8/4P3/4R1K1 w - - 0 1"),
        at("russian-draughts", "turn=white; white man: c3 g1; black man: d4 f6"),
        after(start("connect-four", &[]), "a; g; b; g; c; g"),
        after(start("hex", &[("size", "4")]), "a1; d1; a2; d2; a3; d3"),
        at("cross", "turn=white; white man: a1 d1 g4 b6; black man: a7 d7 c3 e5"),
        at("breakthrough", "turn=white; white man: b7 e4; black man: d5 h2"),
    ];
    for (seed, mut game) in (0..).zip(games) {
        let (title, is_winnable) = (game.rules().title.clone(), can_win_at_once(game.as_mut()));
        let played = bot_turn(game.as_mut(), 3, seed);
        assert_eq!(has_won(game.as_ref(), 0), is_winnable, "{title}: {played}");
        assert_eq!(is_winnable, seed != 0, "{title}");
    }
}

#[test]
fn stops_a_loss_in_one() {
    let games = [
        after(start("chess", &[]), "e4; e5; Bc4; Nc6; Qh5"),
        // Taking the knight leaves the back rank.
        at("chess", "4r1k1/5ppp/n7/8/8/8/5PPP/R5K1 w - - 0 1"),
        after(start("connect-four", &[]), "a; g; b; g; c"),
        after(start("four-in-a-row", &[]), "a1; h8; b1; h5; c1"),
        after(start("hex", &[("size", "5")]), "a1; b1; a2; b2; a3; b3; a4; b4; e1"),
        after(start("hex", &[("size", "4")]), "a1; c1; a2; c2; a3"),
        after(start("tic-tac-toe", &[]), "a1; b2; a2"),
        at("cross", "turn=black; white man: b2 f2 d3 b6; black man: a7 d1 c5 e5"),
    ];
    for (seed, mut game) in (0..).zip(games) {
        let mut actions = Vec::new();
        game.actions(&mut actions);
        let is_safe = |action: &&_| {
            game.apply(**action);
            let is_safe = !can_win_at_once(game.as_mut());
            game.undo();
            is_safe
        };
        let safe = actions.iter().filter(is_safe).count();
        let (title, played) = (game.rules().title.clone(), bot_turn(game.as_mut(), 3, seed));
        assert!((1..actions.len()).contains(&safe), "{seed}, {title}: {safe} of {} moves are safe", actions.len());
        assert!(!can_win_at_once(game.as_mut()), "{title}: {played}");
    }
}

#[test]
fn prizes_a_piece_by_how_it_moves_and_not_by_its_name() {
    let position = "7k/7p/8/2q1n3/3P4/8/P7/K7 w - - 0 1";
    assert_eq!(bot_turn(at("chess", position).as_mut(), 3, 0), "d4-c5");
    let swapped = "game \"Swapped\" extends chess
replace queen_slide: queen goes forward to open
replace knight_leap: knight goes every_way over empty to open";
    assert_eq!(bot_turn(at(swapped, position).as_mut(), 3, 0), "d4-e5");
}

#[test]
fn reads_its_aim_from_the_endings() {
    let games = [
        "giveaway",
        "corners",
        "lines-of-action",
        "kalah",
        "game \"Small hex\" extends hex\nreplace size: 6",
        "game \"Losing draughts\" extends russian-draughts\nremove deadlock_lead\nreplace blocked: win when stuck",
        "game \"Losing four\" extends connect-four\nreplace four: lose when longest(own, every_way) >= 4",
        "game \"Fewest seeds\" extends kalah\nreplace more_seeds: win when finished and score < score of opponent",
    ];
    for game in games {
        assert_eq!(wins(start(game, &[]).as_mut(), 2, 0, 2), 2, "{game}");
    }
}

#[test]
fn never_loses_at_tic_tac_toe() {
    let mut game = start("tic-tac-toe", &[]);
    assert_eq!(wins(game.as_mut(), 0, 3, 40), 0);
}

#[test]
fn in_every_game_a_seed_fixes_a_legal_choice_and_the_game_is_left_as_it_was() {
    for file in houserules_games::games() {
        let (mut game, mut rng, mut legal) = (start(file.id, &[]), Rng::new(5), Vec::new());
        for step in 0..24 {
            if matches!(game.next(), Next::Choose(_)) && step % 4 == 3 {
                let before = (game.position(), game.hash(), game.turns());
                let [one, other] = [(); 2].map(|()| bot(game.rules(), 1).choose(game.as_mut(), &mut Rng::new(step)));
                game.actions(&mut legal);
                assert!(one == other && legal.contains(&one.unwrap()), "{}", file.id);
                assert_eq!((game.position(), game.hash(), game.turns()), before, "{}", file.id);
            }
            game.random_action(&mut rng).into_iter().for_each(|action| game.apply(action));
        }
    }
}
