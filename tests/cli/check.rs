//! What `check` finds from the text, as the user sees it.

use crate::sandbox::{Sandbox, unwrapped};

/// The files, and below them all that checking the first one prints.
fn shown(files: &[(&str, &str)]) -> String {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| _ = sandbox.write(name, text));
    let run = sandbox.run(&["check", files[0].0, "--deny-warnings"]);
    assert_eq!(run.status, 1, "{}", run.stdout);
    let files: String = files.iter().map(|(name, text)| format!("----- {name}\n{text}\n")).collect();
    // The lines of a built-in file move whenever it is edited.
    let mut is_built_in = false;
    let steady = |line: &str| {
        is_built_in = if line.contains("╭─[") {
            line.contains('/')
        } else {
            is_built_in && line.contains(['│', '·', '╰'])
        };
        let line = if is_built_in {
            line.trim_start_matches([' ', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
        } else {
            line
        };
        format!("{}\n", line.split_once(".game:").filter(|_| is_built_in).map_or(line, |(file, _)| file))
    };
    format!("{files}----- check\n{}{}", run.stderr.lines().map(steady).collect::<String>(), run.stdout)
}

macro_rules! snapshots {
    ($($name:ident: $text:expr $(, $other:literal = $more:expr)*;)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ omit_expression => true }, {
                insta::assert_snapshot!(shown(&[("mine.game", $text) $(, ($other, $more))*]));
            });
        }
    )*};
}

snapshots! {
    independent_mistakes: r#"game "Mine" extends chess
rule summit "A king in the centre wins.": win when own kign on [d4, e9]
rule rich "Two queens win.": win when own queen == 2
replace king_stp: king goes diagonal to open"#;

    a_slip_where_a_name_is_declared: r#"game "Mine" extends tic-tac-toe
counter mraks per player
rule counting: after move { marks += 1 }
rule tired: lose when marks > 4"#;

    a_name_from_the_library: r#"game "Mine" extends tic-tac-toe
rule rest: after move { miss(1) }"#;

    a_removal_that_the_parent_still_needs: r#"game "Mine" extends russian-draughts
remove quiet"#;

    a_board_too_small_for_the_parent: r#"game "Mine" extends chess
replace board: grid 6 by 6"#;

    a_replacement_of_the_wrong_sort: r#"game "Mine" extends pig
replace bust: 1"#;

    a_wrong_argument_for_a_built_in_definition: r#"game "Mine" extends pig
rule sixes: after turn { score += showing(me) }"#;

    a_mistake_in_a_parent_of_ones_own: "game \"Mine\" extends base\nreplace board: grid 2 by 2",
        "base.game" = "game \"Base\" extends tic-tac-toe\nrule corner: win when own on c3";

    two_house_rules_that_disagree: "game \"Mine\" extends long, short",
        "long.game" = "game \"Long\" extends pig\nreplace target: 200",
        "short.game" = "game \"Short\" extends pig\nreplace target: 20";

    a_circle_of_definitions: r#"game "Mine" extends tic-tac-toe
define ahead_now: not behind_now
define behind_now: not ahead_now
rule lead: win when ahead_now"#;

    an_overlapping_setup: r#"game "Mine" extends tic-tac-toe
setup corners: white man on [a1, c3]
setup side: black man on file 3"#;

    a_mistake_under_another_option: r#"game "Mine" extends tic-tac-toe
option size: 3 in 2..5
replace board: grid size by size
rule corner: win when own on c3"#;

    an_unused_name: r#"game "Mine" extends tic-tac-toe
counter spare"#;

    cyrillic_names: r#"game "Моя игра" extends tic-tac-toe
define центр: b2
rule захват: win when own on цетнр"#;
}

#[test]
fn findings_are_json_with_lines_and_columns() {
    let sandbox = Sandbox::new();
    let run = sandbox.write("mine.game", "game \"Моё\" extends chess\nrule ход: win when kign").run(&[
        "check",
        "mine.game",
        "--json",
    ]);
    let found: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let wanted = serde_json::json!([{
        "file": "mine.game", "line": 2, "column": 20, "severity": "error", "code": "E014",
        "message": "there is nothing called `kign`", "label": "not declared", "help": "did you mean `king`?",
    }]);
    assert_eq!((run.status, found, run.stderr), (1, wanted, String::new()));
}

#[test]
fn a_warning_fails_only_when_denied() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.game", "game \"Mine\" extends tic-tac-toe\ncounter spare");
    assert_eq!(sandbox.run(&["check", "mine.game"]).ok(), "mine.game: 1 warning\n");
    sandbox.run(&["check", "mine.game", "--deny-warnings"]).fails(1);
}

#[test]
fn a_folder_is_checked_to_the_end_and_a_shared_mistake_is_told_once() {
    let sandbox = Sandbox::new();
    sandbox.write("games/base.game", "game \"Base\" extends tic-tac-toe\nrule corner: win when own on z9");
    sandbox.write("games/child.game", "game \"Child\" extends base").write("games/part.game", "remove castling");
    let run = sandbox.run(&["check", "games"]);
    assert_eq!((run.status, run.stderr.matches("error[").count()), (1, 1), "{}", run.stderr);
    let verdicts: Vec<&str> = run.stdout.lines().map(|line| line.split_once(": ").unwrap().1).collect();
    assert_eq!(verdicts, ["1 error", "1 error", "ok as a part for games to extend (it has no `game` line)"]);
}

#[test]
fn a_wrong_setting_is_told_in_a_line_or_two() {
    let told = Sandbox::new().run(&["moves", "pig", "--set", "tagret=5"]).fails(1);
    assert_eq!(told.trim_end(), "error[E026]: there is no option `tagret`\n help: did you mean `target`?");
}

#[test]
fn a_misspelt_game_gets_the_nearest_name() {
    assert!(Sandbox::new().run(&["moves", "Русские шашкки"]).fails(1).contains("did you mean `russian-draughts`?"));
}

#[test]
fn a_hostile_line_is_clipped_and_cleaned() {
    let sandbox = Sandbox::new();
    let line = format!("rule r \"\x1b[2J{}\": win when {}", "x".repeat(100_000), "y".repeat(100_000));
    let told =
        sandbox.write("mine.game", format!("game \"A\" extends chess\n{line}")).run(&["check", "mine.game"]).fails(1);
    assert!(!told.contains('\x1b') && told.len() < 10_000, "{}", told.len());
}

#[test]
fn a_zero_width_space_inside_a_word_is_named() {
    let sandbox = Sandbox::new();
    let text =
        "game \"Mine\" extends chess\ndefine summit: own king on e4\nrule hill: win when summit and count(own) >= 10\n";
    for word in ["chess", "define", "summit", "king", ">=", "10"] {
        sandbox.write("mine.game", text.replacen(word, &format!("{}\u{200b}{}", &word[..1], &word[1..]), 1));
        let message = sandbox.run(&["check", "mine.game"]);
        assert!(message.stderr.contains("there is a zero-width space here, U+200B"), "{message:#?}");
        assert_eq!(message.stderr.matches("error[").count(), 1, "{message:#?}");
    }
    sandbox.write("mine.game", text.replace(' ', "\u{200b} \u{200b}")).run(&["check", "mine.game"]).ok();
}

#[test]
fn a_removal_that_needs_another_is_given_the_line_to_write() {
    let (sandbox, line) = (Sandbox::new(), "remove in_check, king_safety, checkmate");
    let check = |removal| {
        sandbox.write("mine.game", format!("game \"Mine\" extends chess\n{removal}\n")).run(&["check", "mine.game"])
    };
    let message = unwrapped(&check("remove in_check").fails(1));
    assert!(
        message.contains(&format!("`king_safety` and `checkmate` need it, and must be replaced or go too: `{line}`")),
        "{message}"
    );
    check(line).ok();
    check("remove en_passant").ok();
}
