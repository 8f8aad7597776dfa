//! `rules --bundle`: one file that plays exactly as the files that it was made from.

use serde_json::Value;

use crate::sandbox::Sandbox;

const BASE: &str = "game \"Base\" extends tic-tac-toe\nrule barred \"Barred.\": forbid move where to == a1\n\
                    rule blocked \"No move, no winner.\": draw when stuck\n";

/// Who wins 300 random games, by which rule, how soon and with which moves.
fn play(sandbox: &Sandbox, file: &str) -> Value {
    sandbox.run(&["simulate", file, "--games", "300", "--max-turns", "60", "--json"]).json()
}

/// The last file is the game. Its bundle is played in another folder, where other files have the parents' names.
#[track_caller]
fn plays_alike(files: &[(&str, &str)]) -> (String, Value) {
    let (home, away, game) = (Sandbox::new(), Sandbox::new(), files[files.len() - 1].0);
    for (name, text) in files {
        home.write(name, text);
        away.write(name, "not a rule file");
    }
    let (bundle, played) = (home.run(&["rules", game, "--bundle"]).ok(), play(&home, game));
    away.write("sent/sent.game", &bundle);
    assert_eq!(play(&away, "sent/sent.game"), played, "{bundle}");
    assert_eq!(away.run(&["rules", "sent/sent.game"]).ok(), home.run(&["rules", game]).ok());
    assert_eq!(away.run(&["rules", "sent/sent.game", "--bundle"]).ok(), bundle);
    away.write("sent.game", &bundle).run(&["fmt", "sent.game"]).ok();
    assert_eq!(play(&away, "sent.game"), played, "{}", away.read("sent.game"));
    (bundle, played)
}

#[test]
fn layers_keep_their_replacements_removals_and_the_order_of_their_endings() {
    let (_, played) = plays_alike(&[
        (
            "one.game",
            "game \"One\" extends tic-tac-toe\r\n\r\n# Two lines.\r\nrule middle \"The middle wins.\":\r\n  win when own on b2\r\n\
             rule corner \"No corner.\": forbid move where to == a1\r\nrule side \"No side.\": forbid move where to == a2",
        ),
        ("two.game", "game \"Two\" extends one\nreplace corner: forbid move where to == c3\nremove side\n"),
        (
            "three.game",
            "game \"Three\" extends two\nreplace corner \"Not the far corner.\"\nrule trap \"The middle loses.\": lose when own on b2\n",
        ),
    ]);
    assert!(played["endings"]["middle"]["games"] == 0 && played["endings"]["trap"]["games"] != 0, "{played}");
}

#[test]
fn a_diamond_has_its_shared_parent_once_and_its_conflict_settled() {
    let (bundle, _) = plays_alike(&[
        ("base.game", BASE),
        ("left/side.game", "game \"Left\" extends \"../base.game\"\nreplace barred: forbid move where to == b2\n"),
        ("right/side.game", "game \"Right\" extends \"../base\"\nremove barred\n"),
        (
            "both.game",
            "game \"Both\" extends \"left/side\", \"right/side.game\"\nreplace barred: forbid move where to == c1\n",
        ),
    ]);
    assert_eq!((bundle.matches("#enclosed").count(), bundle.matches("game \"Base\"").count()), (3, 1));
    assert!(!bundle.contains("left/"), "{bundle}");
}

#[test]
fn parts_and_a_file_named_like_its_built_in_parent_mean_what_they_meant() {
    plays_alike(&[
        (
            "chess.game",
            "game \"My chess\" extends chess\nmove hop \"A queen may hop.\": queen goes leap(1, 2) to empty\n",
        ),
        ("no castling.game", "remove castle_short, castle_long\n"),
        ("hill.game", "rule summit \"The hill wins.\": win when own king on rank 3\n"),
        ("evening.game", "game \"Evening\" extends chess, \"no castling.game\"\nextends hill\n"),
    ]);
}

#[test]
fn a_bundle_can_be_extended_and_saved_and_its_mistakes_are_placed() {
    let (bundle, _) = plays_alike(&[("base.game", BASE), ("top.game", "game \"Top\" extends base\n")]);
    plays_alike(&[
        ("base.game", &bundle),
        ("more.game", "game \"More\" extends base\nreplace barred \"Still barred.\"\n"),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("sent.game", &bundle).run_line("play sent.game --players human --save g.ron", "b2\n").ok();
    sandbox.write("sent.game", bundle.replace("a1", "z9"));
    assert!(sandbox.run(&["check", "sent.game"]).fails(1).contains("base.game (in sent.game):2:"));
    sandbox.run(&["rules", "sent.game", "--bundle"]).fails(1);
    let resumed = sandbox.run_line("play --resume g.ron", "a1\n");
    assert!((resumed.stdout + &resumed.stderr).contains("Barred."));
}

#[test]
fn an_enclosed_file_that_extends_itself_or_a_missing_one_is_a_mistake() {
    let sandbox = Sandbox::new();
    sandbox.write("b.game", "game \"B\" extends pig\n");
    for (parent, code) in [("a.game", "E011"), ("b.game", "E010")] {
        sandbox
            .write("x.game", format!("game \"X\" extends \"a.game\"\n#enclosed \"a.game\"\n#| extends \"{parent}\"\n"));
        assert!(sandbox.run(&["check", "x.game"]).fails(1).contains(code), "{parent}");
    }
}
