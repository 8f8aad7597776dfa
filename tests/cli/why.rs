use crate::sandbox::Sandbox;

/// The move is refused with these particulars, by this rule.
#[track_caller]
fn refused(words: &[&str], particulars: &str, rule: &str) {
    let run = Sandbox::new().run(&[&["why"], words].concat());
    let (reason, quotes) = run.stdout.split_once('\n').unwrap_or_default();
    assert!(run.status == 1 && reason.contains(particulars) && quotes.contains(&format!("({rule}, ")), "{run:#?}");
}

#[test]
fn a_legal_move_is_said_to_be_so() {
    let text = Sandbox::new().run(&["why", "chess", "Nf3"]).ok();
    assert!(text.starts_with("`Nf3` is legal\n") && text.contains("knight_leap"), "{text}");
}

#[test]
fn the_rule_is_quoted_with_its_file_and_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.game",
        "game \"Mine\" extends chess\n\nrule shy \"Knights stay at home.\": forbid move where piece == knight\n",
    );
    let run = sandbox.run(&["why", "mine.game", "Nf3"]);
    assert!(run.status == 1 && run.stdout.ends_with("\n  \"Knights stay at home.\" (shy, mine.game:3)\n"), "{run:#?}");
    let answer: serde_json::Value =
        serde_json::from_str(&sandbox.run(&["why", "mine.game", "Nf3", "--json"]).stdout).unwrap();
    assert_eq!((&answer["legal"], &answer["rules"][0]["line"]), (&false.into(), &3.into()));
}

#[test]
fn chess() {
    refused(
        &["chess", "d2d3", "--after", "e4; e6; Nf3; Bb4"],
        "the bishop on b4 would attack your king",
        "king_safety",
    );
    refused(&["chess", "a1a3"], "the way is blocked, as a2 holds your pawn", "rook_slide");
    refused(&["chess", "O-O-O"], "c1 holds your bishop", "castle_long");
    refused(&["chess", "O-O", "--position", "4k3/8/8/8/8/8/8/R3K2R w Q - 0 1"], "", "castling");
    refused(&["chess", "O-O-O", "--position", "4k3/8/8/8/8/8/8/RN2K3 w Q - 0 1"], "b1 holds your knight", "may_castle");
    refused(&["crazyhouse", "N@e4"], "you have no knight in hand", "drop");
    refused(&["chess", "g1e2"], "e2 holds your pawn", "knight_leap");
    refused(&["chess", "g1g3"], "no move takes a knight from g1 to g3", "knight_leap");
    refused(&["chess", "e7e5"], "e7 holds black's pawn, and white is to move", "players");
    refused(
        &["chess", "O-O", "--position", "4kr2/8/8/8/8/8/8/R3K2R w KQ - 0 1"],
        "the rook on f8 would attack f1",
        "may_castle",
    );
    refused(
        &["chess", "a7a8k", "--position", "8/P6k/8/8/8/8/8/7K w - - 0 1"],
        "queen, rook, bishop or knight",
        "promotion",
    );
    refused(&["chess", "a3", "--after", "f3; e5; g4; Qh4"], "black has won", "checkmate");
}

#[test]
fn draughts() {
    let position = "turn=white; white man: c3 h2; black man: d4 f6 g3";
    refused(&["russian-draughts", "h2:f4", "--position", position], "`c3:e5:g7` takes two", "take_most");
    refused(&["russian-draughts", "c3-b4", "--position", position], "`c3:e5:g7` takes two", "must_capture");
}

#[test]
fn placing_and_removing() {
    refused(&["tic-tac-toe", "b2", "--after", "b2"], "b2 holds white's man", "place_man");
    refused(&["mill", "a1-a4", "--after", "a1; d6"], "", "place_first");
    let position = "turn=white; white man: hand*2 a1 d1; black man: hand b6 d6 f6 c3";
    refused(&["nine-mens-morris", "g1xb6", "--position", position], "`g1xc3`", "mills_protect");
}

#[test]
fn choices_and_places_that_the_game_does_not_have() {
    refused(&["chapaev", "d1 90 50"], "the power cannot be 50", "shot");
    refused(&["russian-draughts", "c3-c4"], "no place `c4`", "board");
}

#[test]
fn dice() {
    let start = ["backgammon", "--set", "roll_off=no"];
    refused(&[&start[..], &["24/19", "--after", "roll 5 3"]].concat(), "19 holds five of black's", "held_point");
    refused(&[&start[..], &["24/20", "--after", "roll 5 3"]].concat(), "the dice show 5 and 3", "run");
    refused(&[&start[..], &["24/18"]].concat(), "thrown first", "turn");
    refused(&["ludo", "base-1", "--set", "roll_off=no", "--after", "roll 5"], "the die shows 5", "enter");
    refused(&[&start[..], &["6/off", "--after", "roll 6 5"]].concat(), "", "all_home");
    let ludo = ["ludo", "--position", "turn=p1; p1 token: 5 8 base*2; p2 token: base*4", "--after", "roll 3"];
    refused(&[&ludo[..], &["5-9"]].concat(), "from 5 to 9; the die shows 3", "run");
    refused(&[&ludo[..], &["5-8"]].concat(), "8 holds your token", "place_taken");
    refused(&["pig", "stop", "--set", "roll_off=no"], "", "turn");
}

#[test]
fn a_protected_piece_is_named() {
    let words = ["nine-mens-morris", "g1xa7", "--after", "a1;a7;d1;d7;b2;g7xb2;b2;b4"];
    refused(&words, "black's man on a7 may not be taken, as you can play `g1xb4`", "mills_protect");
}

#[test]
fn stopping_too_early_gets_the_rule_that_bars_it() {
    let after = |throws| ["thousand", "stop", "--set", "roll_off=no", "--after", throws];
    refused(&after("roll 5 2 3 3 6"), "you may not stop yet, and must throw 4 dice, with the pot at 5", "may_stop");
    refused(&after("roll 5 2 3 3 6"), "", "entry");
    let straight = Sandbox::new().run(&[&["why"], &after("roll 1 2 3 4 5")[..]].concat()).stdout;
    assert!(straight.contains("must throw 5 dice") && !straight.contains("may_stop"), "{straight}");
}

#[test]
fn a_lost_right_is_traced_to_the_move_that_lost_it() {
    let late = ["chess", "e5d6", "--after", "e4; a6; e5; d5; h3; h6"];
    refused(&late, "the chance to play it on d6 ended with `h2-h3`", "en_passant_at_once");
    refused(&["chess", "exd6", "--after", "e4; d6; e5; d5"], "no earlier move gives the chance", "en_passant");
    let castle = |moves| ["chess", "O-O", "--position", "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1", "--after", moves];
    refused(&castle("Ke2; Ke7; Ke1; Ke8"), "with the rook from h1 was lost by `e1-e2`", "castling_lost");
    refused(&castle("Rh2; Ke7"), "was lost by `h1-h2`", "castling_lost");
    refused(&["chess", "O-O", "--position", "4k3/8/8/8/8/8/8/R3K2R w Q - 0 1"], "from h1 has been lost", "castling");
}

#[test]
fn an_empty_pit_is_named_as_its_player_counts_it() {
    refused(&["kalah", "3", "--after", "3"], "pit 3 has no seeds", "sow");
    refused(&["kalah", "3", "--after", "1; 3"], "pit 3 has no seeds", "sow");
}

#[test]
fn moving_an_enemy_piece_gets_a_sentence() {
    let text = Sandbox::new().run(&["why", "chess", "e7e5"]).stdout;
    assert!(
        text.contains("\"The game is for two players, White and Black, who take turns to move their own pieces.\""),
        "{text}"
    );
}

#[test]
fn a_move_that_would_bring_back_a_position_is_refused_by_its_rule() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fresh.game",
        "game \"Fresh\" extends chess\nrule fresh: forbid move where afterwards repetitions > 1\n",
    );
    for engine in ["interpreter", "compiled"] {
        let why = |text| sandbox.run(&["why", "fresh.game", text, "--after", "Nf3; Nf6; Ng1", "--engine", engine]);
        assert!(why("Ng8").status == 1 && why("Ng8").stdout.contains("(fresh, "), "{:#?}", why("Ng8"));
        why("Nh5").ok();
    }
}

#[test]
fn a_wrong_choice_is_not_blamed_on_a_mark() {
    let sandbox = Sandbox::new();
    for choices in ["square in empty, n in 1..3 where n == 1", "square in empty, n in (m in 1..3 where m == 1 or man)"]
    {
        let game = format!(
            "game \"Numbers\"\nplayers white, black\nboard: grid 2 by 2\npiece man\nmark seen
move say as \"{{to}} {{n}}\": choose {choices} {{ put man on to; seen += to }}\nrule full: draw when no empty and seen\n"
        );
        sandbox.write("numbers.game", &game);
        let run = sandbox.run(&["why", "numbers.game", "a1 2"]);
        assert!(run.stdout.contains("the n cannot be 2 here, but you can play `a1 1`"), "{run:#?}");
    }
}

#[test]
fn a_replaced_rule_is_quoted_as_it_now_is_however_it_is_spelt() {
    let sandbox = Sandbox::new();
    let why = |lines: &str, words: &[&str]| {
        sandbox.write("mine.game", format!("game \"Mine\" extends {lines}\n"));
        sandbox.run(&[&["why", "mine.game"], words].concat()).stdout
    };
    let position = "turn=white; white king: a1; black man: h8";
    let text =
        why("russian-draughts\nreplace king_step: king goes diagonal to empty", &["a1-c3", "--position", position]);
    assert!(text.contains("\"A king steps one square diagonally, to an empty square.\" (king_step"), "{text}");

    let castling = ["O-O", "--position", "4kr2/8/8/8/8/8/8/4K2R w K - 0 1"];
    let body = "king goes right by castling_steps to empty where(may_castle) { castling_rook goes to ahead(to, left) }";
    let sentences =
        |text: String| text.lines().filter_map(|line| Some(line.split_once("\" (")?.0.to_owned())).collect::<Vec<_>>();
    let quoted = sentences(why(&format!("chess\nreplace castle_short: {body}"), &castling));
    assert_eq!((quoted.len(), &quoted), (3, &sentences(why("chess", &castling))));
}
