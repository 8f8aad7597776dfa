use crate::sandbox::Sandbox;

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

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
