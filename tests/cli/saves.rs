//! Saved games: `--save`, `--resume`, the command `save`, and what a crash or a bad disk leaves behind.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use crate::sandbox::{Run, Sandbox, root};

fn chess(sandbox: &Sandbox, more: &[&str], input: &str) -> Run {
    sandbox.run_with_input(&[&["play", "chess", "--players", "human"], more].concat(), input)
}

/// The moves of a saved game, by opening it. With no file, of the latest unfinished one.
fn history(sandbox: &Sandbox, file: Option<&str>) -> Vec<String> {
    let words: Vec<&str> = ["play", "--players", "human", "--resume"].into_iter().chain(file).collect();
    let output = sandbox.run_with_input(&words, "history\n").ok();
    let turns = output.split_once("> history\n").unwrap().1.lines().filter_map(|line| line.split_once(": "));
    turns.flat_map(|(_, turn)| turn.split("; ")).map(str::to_owned).collect()
}

/// Types a line into a running game, and reads on until the answer holds a text.
fn exchange(child: &mut Child, line: &str, answer: &str) {
    writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
    assert!(BufReader::new(child.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().contains(answer)));
}

#[test]
fn a_save_opens_after_its_rules_are_gone() {
    let sandbox = Sandbox::new();
    sandbox.write("base.game", "game \"Base\" extends tic-tac-toe\noption run \"#1: the length.\": 3 in 2..3\nreplace three: win when longest(own man, every_way) >= run\n");
    sandbox.write("short.game", "game \"Short\" extends base\n");
    let words = ["play", "short.game", "--set", "run=2", "--players", "human", "--save", "short.ron"];
    assert!(sandbox.run_with_input(&words, "a1\nc3\n").stderr.contains("--resume short.ron"));
    fs::remove_file(sandbox.path("base.game")).unwrap();
    sandbox.write("short.game", "something else");
    assert!(sandbox.run_with_input(&["play", "--resume", "short.ron"], "a2\n").ok().contains("white wins (three)"));
    assert!(sandbox.run(&["play", "--resume", "short.ron"]).ok().contains("white wins (three)"));
}

#[test]
fn a_resumed_game_goes_on_as_if_it_had_not_stopped() {
    for (game, before, after) in [
        ("yacht", "roll\n", "stop\nroll\nroll\n"),
        ("sniper", "a1\nb2\nc3\n", "d4\ne5\n"),
        ("ladders", "\n\n", "\n\nundo\nundo\nundo\n\n"),
    ] {
        let sandbox = Sandbox::new();
        let begin = |file| ["play", game, "--players", "human,bot:1", "--seed", "5", "--save", file];
        sandbox.run_with_input(&begin("whole.ron"), &format!("{before}{after}")).ok();
        sandbox.run_with_input(&begin("parts.ron"), before).ok();
        let resumed = sandbox.run_with_input(&["play", "--resume", "parts.ron"], after).ok();
        assert!(sandbox.read("whole.ron") == sandbox.read("parts.ron"), "{game}");
        assert!(!resumed.contains("shown only once"));
    }
}

#[test]
fn after_kill_9_every_move_that_was_told_is_there() {
    for told in 1..=12 {
        let sandbox = Sandbox::new();
        let words =
            ["play", "backgammon", "--players", "random", "--json", "--seed", &told.to_string(), "--save", "game.ron"];
        let mut child = sandbox.command().args(words).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut output: Vec<String> = lines.by_ref().take(1 + 3 * told).collect();
        // The game runs on meanwhile, so the blow falls at any point of a move or of a write.
        std::thread::sleep(std::time::Duration::from_micros(170 * told as u64));
        child.kill().unwrap();
        child.wait().unwrap();
        output.extend(lines);
        let saved = sandbox.read("game.ron");
        let mut rest = saved.split_once("moves: [").unwrap().1;
        for event in output.iter().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok()) {
            if event["event"] == "move" {
                rest = rest.split_once(&event["move"].to_string()).unwrap().1;
            }
        }
        let left: Vec<_> = fs::read_dir(sandbox.path("")).unwrap().map(|file| file.unwrap().file_name()).collect();
        assert_eq!(left, ["game.ron"]);
        sandbox.run(&["play", "--resume", "game.ron", "--players", "human"]).ok();
    }
}

#[test]
fn a_game_that_was_never_saved_outlives_a_crash_until_it_is_finished() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["play", "--resume"]).fails(1).contains("no unfinished game"));
    let mut child = sandbox.command().args(["play", "chess", "--players", "human"]).spawn().unwrap();
    exchange(&mut child, "f3; e5; g4", "plays g2-g4");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(history(&sandbox, None), ["f2-f3", "e7-e5", "g2-g4"]);
    sandbox.run_with_input(&["play", "tic-tac-toe", "--players", "human"], "b2\n").ok();
    assert!(sandbox.run_with_input(&["play", "chess", "--resume"], "Qh4\n").ok().contains("black wins"));
    sandbox.run(&["play", "chess", "--resume"]).fails(1);
    assert_eq!(history(&sandbox, None), ["b2"]);
}

#[test]
fn another_game_is_never_overwritten_silently() {
    let sandbox = Sandbox::new();
    chess(&sandbox, &["--save", "one.ron"], "e4\n").ok();
    assert!(chess(&sandbox, &["--save", "one.ron"], "d4\n").fails(1).contains("`one.ron` already exists"));
    assert!(chess(&sandbox, &[], "d4\nsave one.ron\nd5\nsave one.ron\nno\n").ok().contains("Overwrite it?"));
    assert_eq!(history(&sandbox, Some("one.ron")), ["e2-e4"]);
    chess(&sandbox, &[], "c4\nsave one.ron\nyes\nc5\n").ok();
    assert_eq!(history(&sandbox, Some("one.ron")), ["c2-c4", "c7-c5"]);
    assert!(
        chess(&sandbox, &[], "save\n").ok().contains("`chess.ron`")
            && chess(&sandbox, &[], "save\n").ok().contains("`chess-2.ron`")
    );
}

#[test]
fn a_file_that_another_sitting_has_changed_is_left_to_it() {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command().args(["play", "chess", "--players", "human", "--save", "one.ron"]).spawn().unwrap();
    exchange(&mut child, "e4", "plays e2-e4");
    sandbox.run_with_input(&["play", "--resume", "one.ron"], "c5\n").ok();
    child.stdin.take().unwrap().write_all(b"e5\n").unwrap();
    assert!(
        String::from_utf8(child.wait_with_output().unwrap().stderr)
            .unwrap()
            .contains("something else has been written")
    );
    assert_eq!(history(&sandbox, Some("one.ron")), ["e2-e4", "c7-c5"]);
    assert_eq!(history(&sandbox, None), ["e2-e4", "e7-e5"]);
}

#[test]
fn an_unwritable_path_is_reported_once_and_play_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("folder/file", "");
    for path in ["nowhere/game.ron", "folder", "folder/file/game.ron"] {
        let run = chess(&sandbox, &["--save", path], "e4\ne5\n");
        assert_eq!(run.stderr.matches("cannot be saved").count(), 1, "{}", run.stderr);
        assert!(run.ok().contains("black plays e7-e5"));
        assert_eq!(history(&sandbox, None), ["e2-e4", "e7-e5"]);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_good_save() {
    let sandbox = Sandbox::new();
    chess(&sandbox, &["--save", "game.ron"], "e4\n").ok();
    let piped = sandbox.command();
    let script = r#"ulimit -f 2; printf 'e5\nNf3\n' | "$0" play --resume game.ron"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script]).arg(piped.get_program()).current_dir(sandbox.path(""));
    let output = shell.envs(piped.get_envs().filter_map(|(name, value)| Some((name, value?)))).output().unwrap();
    let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(output.status.success() && stdout.contains("white plays g1-f3"), "{stdout}");
    assert!(stderr.contains("cannot be saved to `game.ron`") && stderr.contains("could not be saved"), "{stderr}");
    assert_eq!(history(&sandbox, Some("game.ron")), ["e2-e4"]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_the_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    chess(&sandbox, &["--save", "real.ron"], "e4\n").ok();
    fs::set_permissions(sandbox.path("real.ron"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.ron", sandbox.path("link.ron")).unwrap();
    sandbox.run_with_input(&["play", "--resume", "link.ron"], "e5\n").ok();
    assert!(sandbox.path("link.ron").is_symlink());
    assert_eq!(fs::metadata(sandbox.path("real.ron")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(history(&sandbox, Some("real.ron")), ["e2-e4", "e7-e5"]);
}

#[test]
fn a_damaged_or_newer_file_gets_a_clear_error_and_is_left_alone() {
    let sandbox = Sandbox::new();
    chess(&sandbox, &["--save", "good.ron"], "e4\ne5\n").ok();
    let good = sandbox.read("good.ron");
    let cases = [
        (String::new(), "it is empty"),
        ("1. e4 e5 *".into(), "not a saved game"),
        (good[..good.floor_char_boundary(good.len() / 2)].into(), "it is damaged: line"),
        (good.replace("format: 1,", "format: 3, cube: Some((value: 2)),"), "format 3 by a newer houserules"),
        (good.replace("\"e7-e5\",", "\"e7-e4\","), "move 2: `e7-e4` is not a legal move"),
        (good.replace("\"human\",", "\"ghost\","), "a player is `human`"),
        (good.replace("piece rook", "piece rock"), "the rules in it have mistakes"),
    ];
    for (text, message) in cases {
        let error = sandbox.write("bad.ron", &text).run(&["play", "--resume", "bad.ron"]).fails(1);
        assert!(error.contains("`bad.ron`") && error.contains(message), "{error}");
        assert_eq!(sandbox.read("bad.ron"), text);
    }
}

/// The fixture is never written again: it stands for the files that people have.
#[test]
fn a_save_of_the_first_format_still_opens() {
    let (sandbox, text) = (Sandbox::new(), fs::read_to_string(root().join("tests/fixtures/format-1.ron")).unwrap());
    for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
        let output =
            sandbox.write("old.ron", text).run_with_input(&["play", "--resume", "old.ron"], "position\n6/1\n").ok();
        assert!(output.contains("Quick backgammon: white is human, black is human."), "{output}");
        assert!(
            output.contains("white plays 6/4 6/1*: takes checker on 1 (hit).") && output.contains("type what came up"),
            "{output}"
        );
    }
}

#[test]
fn a_save_of_another_game_than_the_one_named_is_refused() {
    let sandbox = Sandbox::new();
    chess(&sandbox, &["--save", "evening.ron"], "e4\n").ok();
    sandbox.write("mine.game", "game \"Chess\" extends chess\n");
    for other in ["ludo", "mine.game"] {
        let message = sandbox.run(&["play", other, "--resume", "evening.ron"]).fails(1);
        assert!(
            message.contains("holds a game of Chess") && message.contains(&format!("not of `{other}`")),
            "{message}"
        );
    }
    assert!(sandbox.run(&["play", "шахматы", "--resume", "evening.ron"]).ok().contains("white plays e2-e4"));

    sandbox.run_with_input(&["play", "mine.game", "--players", "human", "--save", "mine.ron"], "d4\n").ok();
    sandbox.write("mine.game", "game \"Edited\" extends chess\n");
    assert!(sandbox.run(&["play", "./mine.game", "--resume", "mine.ron"]).ok().contains("white plays d2-d4"));
}

#[test]
fn a_file_holds_what_its_name_says() {
    let sandbox = Sandbox::new();
    let output = chess(&sandbox, &[], "e4\nsave c.pgn\ne5\nsave c.pdn\n").ok();
    assert!(output.contains("Saved as PGN") && output.contains("PDN cannot hold this game"), "{output}");
    assert!(sandbox.read("c.pgn").ends_with("\n1. e4 e5 *\n") && !sandbox.path("c.pdn").exists());
    sandbox.run_with_input(&["play", "--resume", "c.pgn"], "Nf3\n").ok();
    assert!(sandbox.read("c.pgn").ends_with("\n1. e4 e5 2. Nf3 *\n"));
    assert!(sandbox.run(&["play", "yacht", "--save", "y.PGN"]).fails(1).contains("PGN cannot hold this game"));
}

#[test]
fn an_edit_of_the_rules_is_noticed_and_offered_if_the_moves_still_stand() {
    let sandbox = Sandbox::new();
    let edit = |rule: &str| sandbox.write("my.game", format!("game \"Mine\" extends tic-tac-toe\n{rule}\n"));
    let resume =
        |flags: &[&str], input| sandbox.run_with_input(&[&["play", "my.game", "--resume"], flags].concat(), input);
    edit("").run_with_input(&["play", "my.game", "--players", "human"], "a1\n").ok();
    assert!(!resume(&[], "").ok().contains("edited"));
    edit("rule corner: forbid move where to on a1");
    assert!(resume(&[], "").stderr.contains("The new ones do not fit: move 1: `a1`"));
    edit("rule middle: forbid move where to on b2");
    assert!(resume(&["--json"], "").stderr.contains("`--new-rules` takes the new ones"));
    let kept = resume(&[], "why b2\n").ok();
    assert!(kept.contains("Go on under the new rules?") && kept.contains("`b2` is legal"), "{kept}");
    assert!(resume(&[], "yes\nb2\n").ok().contains("(middle, my.game:2)"));
    assert!(!resume(&[], "").ok().contains("edited"));
}
