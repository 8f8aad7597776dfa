use crate::sandbox::{Sandbox, unwrapped};

#[test]
fn options_are_applied() {
    let sandbox = Sandbox::new();
    let [plain, huffing] = ["huffing=no", "huffing=yes"]
        .map(|set| unwrapped(&sandbox.run(&["rules", "russian-draughts", "--set", set]).ok()));
    assert!(plain.contains("If you can capture, you must.") && !plain.contains("you may remove one piece"));
    assert!(!huffing.contains("If you can capture, you must.") && huffing.contains("you may remove one piece"));
    assert!(huffing.contains("[as set] Whether a player may decline a capture") && !plain.contains("house rule"));
    assert!(!plain.to_lowercase().contains("huff") && !plain.contains("decline"), "{plain}");
    assert!(sandbox.run(&["rules", "first-check", "--set", "checks=7"]).ok().contains("check number 7 wins"));
}

#[test]
fn house_rules_are_marked_and_removed_rules_are_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.game",
        "game \"Mine\" extends chess\nremove fifty_moves\nreplace stalemate \"Stalemate loses.\": lose when stuck\n",
    );
    let text = sandbox.run(&["rules", "mine.game"]).ok();
    assert!(text.contains("Based on Chess.") && text.contains("* [house rule] Stalemate loses.\n"), "{text}");
    assert_eq!(text.matches("[house rule]").count(), 1, "{text}");
    // The count of moves is kept for the removed rule alone, and the note speaks of stalemate as it was.
    assert!(["fifty", "since the last capture", "Ruling"].iter().all(|words| !text.contains(words)), "{text}");
    assert!(sandbox.run(&["rules", "mine.game", "--markdown"]).ok().contains("- **[house rule]** Stalemate loses.\n"));
    assert!(sandbox.run(&["rules", "mine.game", "--html"]).ok().contains("<mark>house rule</mark> Stalemate loses."));
    assert_eq!(sandbox.run(&["rules", "mine.game", "--source"]).ok(), sandbox.read("mine.game"));
}

#[test]
fn the_page_draws_the_setup_and_every_move() {
    let page = Sandbox::new().run(&["rules", "chess", "--format", "html"]).ok();
    let figure = |words: &str| page.split("<figure").find(|figure| figure.contains(words)).unwrap();
    assert_eq!(figure("at the start").matches("class=\"piece\"").count(), 32);
    // A dot for each square that it reaches from the middle of the board.
    for (words, squares) in [
        ("The king steps", 8),
        ("The queen slides", 27),
        ("A rook slides", 14),
        ("A bishop slides", 13),
        ("A knight leaps", 8),
    ] {
        assert_eq!(figure(words).matches("class=\"end\"").count(), squares, "{words}");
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
fn every_game_has_a_rulebook_in_plain_words() {
    let sandbox = Sandbox::new();
    for game in houserules_games::games() {
        let page = sandbox.run(&["rules", game.id, "--html"]).ok();
        let body = page.split_once("<h1>").unwrap().1;
        assert!(body.split("<h2>").nth(1).unwrap().starts_with("The aim") && !page.contains("NaN"), "{}", game.id);
        let text: String = body.split(['<', '>']).step_by(2).collect::<Vec<_>>().join(" ");
        // A reading in a built-in rulebook would be a sentence missing from its file.
        for slip in
            ["_", " = ", "house rule", "Keep track of", "This means", "After each of your moves", "booklet", ".)"]
        {
            assert!(!text.contains(slip), "`{slip}` in {}", game.id);
        }
        let is_inner = |word: &&str| ["p1", "quiet", "home1"].contains(word);
        assert_eq!(text.split(|sign: char| !sign.is_alphanumeric()).find(is_inner), None, "{}", game.id);
    }
}

fn variant(lines: &str) -> String {
    let sandbox = Sandbox::new();
    unwrapped(&sandbox.write("mine.game", format!("game \"Mine\" extends {lines}\n")).run(&["rules", "mine.game"]).ok())
}

#[test]
fn a_reading_stands_in_for_a_sentence_that_is_missing_or_out_of_date() {
    let text =
        variant("chess\nreplace knight_leap: knight goes leap(1, 3) to open\nrule home: win when own rook on far_rank");
    assert!(
        text.contains("[house rule] A knight leaps three squares one way and one square at a right angle"),
        "{text}"
    );
    assert!(
        text.contains("[house rule] You win when you have a rook on the far rank.")
            && !text.contains("two squares one way")
    );
    let text = variant("pig\nreplace bust: die == 6");
    assert!(text.contains("[house rule] In your turn, you throw one die. For as long as the throw is not 6"), "{text}");
    assert!(!text.contains("a 1 empties it"), "{text}");
}

#[test]
fn a_game_without_castling_says_nothing_of_it() {
    let text = variant("chess\nremove castle_short, castle_long");
    assert!(!text.to_lowercase().contains("castl"), "{text}");
}

#[test]
fn the_aim_and_the_starter_are_named() {
    let chess = rulebook(&["chess"]);
    assert!(chess.find("Checkmate wins").unwrap() < chess.find("What you need").unwrap());
    assert!(chess.find("Stalemate draws").unwrap() < chess.find("After fifty moves").unwrap());
    let starters = |text: String| {
        ["White moves first", "Black moves first", "roll-off", "first seat starts"].map(|words| text.contains(words))
    };
    assert_eq!(starters(chess), [true, false, false, false]);
    assert_eq!(starters(rulebook(&["reversi"])), [false, true, false, false]);
    assert_eq!(starters(rulebook(&["backgammon"])), [false, false, true, false]);
    assert_eq!(starters(rulebook(&["pig", "--set", "roll_off=no"])), [false, false, false, true]);
    assert_eq!(
        starters(variant("chess\nrule first \"(Hidden.)\": before game { starter = black }")),
        [false, true, false, false]
    );
}

#[test]
fn scoring_is_a_table() {
    let book = |format| Sandbox::new().run(&["rules", "thousand", "--format", format]).ok();
    assert!(
        book("text").lines().any(|line| line
            .split("  ")
            .filter(|cell| !cell.is_empty())
            .map(str::trim)
            .eq(["1-2-3-4-5", "125"]))
    );
    assert!(book("markdown").contains("| A single 5 | 5 |\n"));
    assert!(book("html").contains("<tr><td>Four alike</td><td>20 times their face</td></tr>"));
    assert!(!rulebook(&["sniper"]).contains("Scores"));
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
fn a_card_game_tells_its_pack_its_deal_and_who_sees_what() {
    let text = rulebook(&["durak"]);
    let wanted = [
        "The pack has 36 cards",
        "The suits are clubs (♣), diamonds (♦), hearts (♥) and spades (♠).",
        "Cards are written like A♠ or AS, for the ace of spades.",
        "each player gets six cards",
        "Who sees what",
        "Nobody sees another hand",
        "everybody knows how many cards",
    ];
    let places = wanted.map(|words| text.find(words).unwrap_or_else(|| panic!("{words}\n{text}")));
    assert!(places.is_sorted(), "{text}");
    assert!(rulebook(&["dominoes"]).contains("A tile is written as its two ends, like 6-5."));
    assert!(!rulebook(&["fog-chess"]).contains("cards") && !rulebook(&["chess"]).contains("Who sees what"));
}

#[test]
fn a_range_of_players_is_stated() {
    assert!(rulebook(&["ludo"]).contains("for two to four players, who take turns. It is set up here for two."));
    assert!(rulebook(&["thousand", "--set", "players=3"]).contains("It is set up here for three."));
    assert!(rulebook(&["chess"]).contains("for two players, White and Black,"));
}

#[test]
fn asides_and_the_names_of_helpers_are_left_out() {
    let chess = rulebook(&["chess"]);
    assert!(chess.contains("- Nothing may stand between king and rook") && chess.contains("- There are too few when"));
    assert!(["may castle:", "castling rook", "in danger", "counts as none"].iter().all(|words| !chess.contains(words)));
}

#[test]
fn a_diagram_has_the_features_of_its_board() {
    let page = |game| Sandbox::new().run(&["rules", game, "--html"]).ok();
    let figure = |page: &str, words| page.split("<figure").find(|figure| figure.contains(words)).unwrap().to_owned();
    let tables = page("backgammon");
    let is_triangle = |shape: &&str| shape.matches('L').count() == 2 && !shape.contains('<');
    let board = tables.split_once("<h1>").unwrap().0;
    assert_eq!(board.split(['M', 'z']).filter(is_triangle).count(), 24, "a triangle for each point");
    assert_eq!(figure(&tables, "at the start").matches("class=\"piece\"").count(), 30, "a disc for each checker");
    assert_eq!(page("xiangqi").matches("class=\"band\"").count(), 9, "the river crosses every file");
    let hex = page("hex");
    assert!(
        ["#fdfaf2", "#34302d"].iter().all(|colour| hex.contains(&format!("stroke=\"{colour}\" stroke-width=\"18\"")))
    );
    let castling = figure(&page("chess"), "To castle");
    assert_eq!(castling.matches("class=\"arrow\"").count(), 2, "one arrow for the king, and one for the rook");
    assert!(castling.rfind("class=\"arrow\"") < castling.find("class=\"piece\""), "arrows lie under the pieces");
}
