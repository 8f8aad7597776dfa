use crate::sandbox::Sandbox;

#[test]
fn a_new_file_passes_check_and_lists_what_it_may_change() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "aunt-mary", "--from", "russian-draughts"]).ok();
    let text = sandbox.read("aunt-mary.game");
    assert!(text.starts_with("game \"Aunt mary\" extends russian-draughts\n"), "{text}");
    for name in ["huffing", "board", "man_jump", "turn", "take_most", "blocked", "deadlock"] {
        assert!(text.contains(&format!("\n# replace {name} ")), "{name}\n{text}");
    }
    sandbox.run(&["new", "fool", "--from", "durak"]).ok();
    assert!(
        ["pack", "stock", "secrecy"]
            .iter()
            .all(|name| sandbox.read("fool.game").contains(&format!("# replace {name} ")))
    );
    sandbox.run(&["new", "scratch.game"]).ok();
    sandbox.run(&["check", "aunt-mary.game", "scratch.game", "--deny-warnings"]).ok();
}

#[test]
fn with_every_comment_taken_away_the_game_is_still_its_parent() {
    for parent in [
        "chess",
        "russian-draughts",
        "bulgarian-morris",
        "backgammon",
        "ludo",
        "yacht",
        "kalah",
        "sniper",
        "durak",
        "dominoes",
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&["new", "mine", "--from", parent]).ok();
        sandbox.write("mine.game", sandbox.read("mine.game").replace("\n# ", "\n"));
        let answer = sandbox.run(&["compare", parent, "mine.game", "--games=1", "--effort=2000", "--json"]).json();
        assert!(answer["changes"] == serde_json::json!([]) && answer["difference"].is_null(), "{parent}: {answer}");
    }
}

#[test]
fn a_file_in_another_folder_can_be_extended() {
    let sandbox = Sandbox::new();
    sandbox.write("old games/base.game", "game \"Base\" extends tic-tac-toe\n").write("ours/keep", "");
    sandbox.run(&["new", "ours/mine", "--from", "old games/base.game"]).ok();
    assert_eq!(sandbox.run(&["perft", "ours/mine.game", "2"]).ok(), "72\n");
}

#[test]
fn nothing_is_overwritten_or_hidden() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "precious");
    assert!(sandbox.run(&["new", "mine", "--from", "pig"]).fails(1).contains("already exists"));
    assert_eq!(sandbox.read("mine.game"), "precious");
    assert!(sandbox.run(&["new", "pig", "--from", "pig"]).fails(1).contains("would hide"));
    assert!(sandbox.run(&["new", "other", "--from", "chss"]).fails(1).contains("did you mean `chess`"));
    assert!(!sandbox.path("pig.game").exists() && !sandbox.path("other.game").exists());
}
