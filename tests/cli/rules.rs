use crate::sandbox::{Sandbox, unwrapped};

#[test]
fn options_are_applied() {
    let sandbox = Sandbox::new();
    let [plain, huffing] = ["huffing=no", "huffing=yes"]
        .map(|set| unwrapped(&sandbox.run(&["rules", "russian-draughts", "--set", set]).ok()));
    assert!(plain.contains("If you can capture, you must.") && !plain.contains("you may remove one piece"));
    assert!(!huffing.contains("If you can capture, you must.") && huffing.contains("you may remove one piece"));
    assert!(huffing.contains("[as set] huffing = yes") && !plain.contains("house rule"));
    assert!(sandbox.run(&["rules", "first-check", "--set", "checks=7"]).ok().contains("check number 7 wins"));
}

#[test]
fn house_rules_are_marked_and_dropped_rules_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.game",
        "game \"Mine\" extends chess\nremove fifty_moves\nreplace stalemate \"Stalemate loses.\": lose when stuck\n",
    );
    let text = sandbox.run(&["rules", "mine.game"]).ok();
    let (rules, dropped) = text.split_once("Rules that do not apply").unwrap();
    assert!(rules.contains("Based on Chess.") && rules.contains("* [house rule] Stalemate loses.\n"), "{text}");
    assert!(
        rules.matches("[house rule]").count() == 1 && !rules.contains("Fifty") && dropped.contains("Fifty"),
        "{text}"
    );
    assert!(sandbox.run(&["rules", "mine.game", "--markdown"]).ok().contains("- **[house rule]** Stalemate loses.\n"));
    assert!(sandbox.run(&["rules", "mine.game", "--html"]).ok().contains("<mark>house rule</mark> Stalemate loses."));
    assert_eq!(sandbox.run(&["rules", "mine.game", "--source"]).ok(), sandbox.read("mine.game"));
}

#[test]
fn the_page_draws_the_setup_and_every_move() {
    let page = Sandbox::new().run(&["rules", "chess", "--format", "html"]).ok();
    let figure = |words: &str| page.split("<figure").find(|figure| figure.contains(words)).unwrap();
    assert_eq!(figure("at the start").matches("<circle").count(), 32);
    // The piece itself, and a dot for each square that it reaches from the middle of the board.
    for (words, squares) in [
        ("The king steps", 8),
        ("The queen slides", 27),
        ("A rook slides", 14),
        ("A bishop slides", 13),
        ("A knight leaps", 8),
    ] {
        assert_eq!(figure(words).matches("<circle").count(), 1 + squares, "{words}");
    }
    assert_eq!(page.matches("<figure").count(), 12);
    assert!(!page.contains("http:") && !page.contains("https:") && !page.contains("src="));
}

#[test]
fn a_files_text_stays_text() {
    let sandbox = Sandbox::new();
    let text = "game \"<script>1</script>\" or \"<script>\" extends tic-tac-toe\nabout \"<script> & [a](b)\"
replace piece man \"<script>\" as \"M <b> ```\"\nreplace place_man \"'><script>\": put man on empty except b2
show middle \"<script>\" as \"<i>\": b2\nsetup first: white man on a1, black man on c3\n";
    let page = sandbox.write("mine.game", text).run(&["rules", "mine.game", "--html"]).ok();
    assert!(page.contains("<title>&lt;script&gt;1&lt;/script&gt;</title>"), "{page}");
    assert!(["<script", "<b>", "<i"].iter().all(|tag| !page.contains(tag)), "{page}");
    let markdown = sandbox.run(&["rules", "mine.game", "--markdown"]).ok();
    assert!(!markdown.contains("<script") && markdown.contains("\\[a\\](b)"), "{markdown}");
}

#[test]
fn every_game_has_a_rulebook_with_a_sentence_for_each_rule() {
    let sandbox = Sandbox::new();
    for game in houserules_games::games() {
        let page = sandbox.run(&["rules", game.id, "--html"]).ok();
        assert!(page.contains("How the game ends") && !page.contains("NaN"), "{}", game.id);
        for keyword in ["rule", "move", "setup", "replace", "turn"] {
            assert!(!page.contains(&format!(">{keyword} ")), "a `{keyword}` of {} has no sentence", game.id);
        }
    }
}

fn rulebook(words: &[&str]) -> String {
    unwrapped(&Sandbox::new().run(&[&["rules"], words].concat()).ok())
}

#[test]
fn what_the_moves_take_for_granted_is_stated_where_it_holds() {
    let basics = [
        "ends on an enemy piece captures it",
        "No move ends on a piece of your own.",
        "cannot pass over another",
        "always lands on an empty",
        "Several pieces may share",
    ];
    for (game, holds) in [
        ("chess", [true, true, true, false, false]),
        ("xiangqi", [true, true, true, false, false]),
        ("crazyhouse", [true, true, true, false, false]),
        ("breakthrough", [true, true, false, false, false]),
        ("russian-draughts", [false, false, true, true, false]),
        ("mill", [false, false, false, true, false]),
        ("backgammon", [false, false, false, false, true]),
        ("pig", [false; 5]),
    ] {
        let text = rulebook(&[game]);
        assert_eq!(basics.map(|words| text.contains(words)), holds, "{text}");
    }
    assert!(
        rulebook(&["chess"]).contains("leaves the board") && !rulebook(&["crazyhouse"]).contains("leaves the board")
    );
}

#[test]
fn a_range_of_players_is_stated() {
    assert!(rulebook(&["ludo"]).contains("for two to four players. It is set up here for two,"));
    assert!(
        rulebook(&["thousand", "--set", "players=3"]).contains("two to eight players. It is set up here for three,")
    );
    assert!(rulebook(&["chess"]).contains("for two players, in the order white and black."));
}

#[test]
fn asides_and_the_names_of_helpers_are_left_out() {
    let chess = rulebook(&["chess"]);
    assert!(chess.contains("- Nothing may stand between king and rook") && chess.contains("- too few: Besides"));
    assert!(["may castle:", "castling rook", "in danger", "counts as none"].iter().all(|words| !chess.contains(words)));
    for game in houserules_games::games() {
        let text = rulebook(&[game.id]);
        assert!(!text.contains(".)"), "{text}");
    }
}

#[test]
fn a_diagram_has_the_features_of_its_board() {
    let page = |game| Sandbox::new().run(&["rules", game, "--html"]).ok();
    let figure = |page: &str, words| page.split("<figure").find(|figure| figure.contains(words)).unwrap().to_owned();
    let tables = page("backgammon");
    assert_eq!(tables.matches("h44l-22 ").count(), 24, "a triangle for each point");
    assert_eq!(figure(&tables, "at the start").matches("<circle").count(), 30, "a disc for each checker");
    assert_eq!(page("xiangqi").matches("stroke-width=\"44.5\"").count(), 9, "the river crosses every file");
    let hex = page("hex");
    assert!(
        ["#ffffff", "#1e1e1e"].iter().all(|colour| hex.contains(&format!("stroke=\"{colour}\" stroke-width=\"6\"")))
    );
    let castling = figure(&page("chess"), "To castle");
    assert_eq!(castling.matches("marker-end").count(), 2, "one arrow for the king, and one for the rook");
    assert!(castling.rfind("marker-end") < castling.find("<text"), "arrows lie under the symbols");
}
