//! What `check` finds by playing.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const RACE: &str = r#"game "Race"
players white, black
board: grid 3 by 4
piece man as "M"
setup men: man on rank 1
move step: man goes forward to empty
move strike: man goes forward_diagonal to enemy
rule arrival: win when own man on far_rank
"#;

struct Checked {
    sandbox: Sandbox,
    findings: Vec<Value>,
}

fn check(text: &str) -> Checked {
    let sandbox = Sandbox::new();
    let run = sandbox.write("mine.game", text).run(&["check", "mine.game", "--json"]);
    Checked { findings: serde_json::from_str(&run.stdout).unwrap(), sandbox }
}

fn house_rule(parent: &str, rules: &str) -> Checked {
    check(&format!("game \"Mine\" extends {parent}\n{rules}\n"))
}

impl Checked {
    #[track_caller]
    fn gives(self, code: &str, words: &str) -> Self {
        let is_it = |one: &Value| one["code"] == code && one["message"].as_str().unwrap().contains(words);
        assert!(self.findings.len() == 1 && is_it(&self.findings[0]), "{:#?}", self.findings);
        self
    }

    /// Runs the command that the finding names, which must have at most so many moves.
    #[track_caller]
    fn shown_within(&self, moves: usize) -> Run {
        let help = self.findings[0]["help"].as_str().unwrap();
        let command = help.split_once("to see it: houserules ").unwrap().1;
        let line = command.split_once("--after ").map(|(_, line)| line);
        assert!(line.map_or(0, |line| line.split(';').count()) <= moves, "{command}");
        self.sandbox.run_line(command, "")
    }
}

#[test]
fn no_move_and_no_ending() {
    assert!(check(RACE).gives("E041", "no move").shown_within(7).fails(1).contains("E041"));
    assert_eq!(check(&format!("{RACE}rule blocked: lose when stuck")).findings, [] as [Value; 0]);
}

#[test]
fn a_fault_deep_in_a_game_is_shown_from_a_position() {
    let checked = house_rule("chess", "remove stalemate, fifty_moves, dead_material").gives("E041", "no move");
    assert!(checked.shown_within(20).fails(1).contains("E041"));
}

#[test]
fn a_turn_that_cannot_be_finished() {
    let checked = house_rule("tic-tac-toe", "turn { move; move }\nreplace three: win when count(own) > 9");
    assert!(checked.gives("E042", "cannot be finished").shown_within(5).fails(1).contains("no move"));
}

#[test]
fn a_turn_that_never_ends() {
    let checked = house_rule("pig", "replace turn { roll 1; while die < 7 { roll 1 } }\nremove bust");
    assert!(checked.gives("E042", "for ever").shown_within(10).ok().contains("is to throw"));
}

#[test]
fn a_counter_out_of_bounds() {
    let checked = house_rule(
        "chess",
        "counter taken: 0 in 0..1\nrule tally: after move if captures { taken += 1 }\nrule rest: draw when taken == 9",
    );
    assert!(checked.gives("E043", "`taken` can become 2").shown_within(6).fails(1).contains("E043"));
}

#[test]
fn a_fault_under_another_setting_of_an_option() {
    let checked = house_rule("tic-tac-toe", "option patient: no\nreplace full if not patient: draw when no empty");
    assert!(checked.gives("E041", "no move").shown_within(9).fails(1).contains("E041"));
}

#[test]
fn a_game_that_is_over_at_once() {
    let checked = house_rule("chess", "rule crowd: win when count(own pawn) >= 8");
    assert!(checked.gives("E044", "before the first move").shown_within(0).ok().contains("crowd"));
    let checked = house_rule("tic-tac-toe", "replace three: win when own");
    assert!(checked.gives("E044", "before black has had a turn").shown_within(1).ok().contains("white has won"));
}

#[test]
fn a_player_is_stuck_at_once_because_every_move_is_called_for_by_name() {
    let help =
        |rules: &str| check(&format!("{RACE}{rules}")).gives("E044", "first move").findings[0]["help"].to_string();
    let by_name = "turn { if can move strike { move strike } else { move step } }\nrule blocked: lose when ";
    assert!(help(&format!("{by_name}stuck")).contains("by name"));
    assert!(!help("rule free: lose when not stuck").contains("by name"));
    let mended = check(&format!("{RACE}{by_name}me == mover and not can move step and not can move strike"));
    assert_eq!(mended.findings, [] as [Value; 0]);
}

#[test]
fn a_game_that_never_ends() {
    let wanderers =
        "game \"Wander\"\nplayers white, black\nboard: grid 6 by 6\npiece man\nsetup men: man on rank 1 on file(1..3)
move step: man goes every_way to empty\nrule askew: win when count(own on file 1) == 3 and longest(own, diagonal) == 3\n";
    check(wanderers).gives("W002", "never").shown_within(20).ok();
    let checked = house_rule("tic-tac-toe", "remove full\nturn { move else pass }");
    assert!(checked.gives("W002", "from which it never ends").shown_within(9).ok().contains("white to move"));
}

#[test]
fn a_piece_that_can_never_move() {
    house_rule("chess", "remove knight_leap").gives("W003", "the knight can never move").shown_within(0).ok();
    house_rule("chess", "rule lame: forbid move where piece == rook and me == black")
        .gives("W003", "the rook of black");
    let off_the_dark_squares = "replace king_step: king goes orthogonal to empty\nremove king_jump";
    house_rule("english-draughts", off_the_dark_squares).gives("W003", "the king");
    let waiting = "game \"Race\"\nplayers white, black\nboard: track 1..9 shared\narea start\npiece man
setup men: man in start\nmove run: man goes start -> 1..9 to board\nturn { move else pass }\nrule home: win when own on 9\n";
    let findings = check(waiting).gives("W003", "the man can never move").findings;
    assert!(findings[0]["help"].as_str().unwrap().contains("write `man in (start or board)`"), "{findings:#?}");
}

#[test]
fn a_house_rule_that_changes_nothing() {
    for (parent, rule) in [
        ("chess", "replace king_step \"The king steps.\": king goes (diagonal or orthogonal) to open"),
        ("chess", "move again: rook goes forward to empty"),
        ("chess", "rule back: forbid move where piece == pawn and to on rank 1"),
        ("chess", "rule safe: forbid move where afterwards in_check"),
        ("chess", "rule never: win when 1 > 2"),
        ("brazilian-draughts", "rule eager: prefer move where captures and 1 > 2"),
        ("pig", "replace target: 50"),
        ("tic-tac-toe", "rule six: win when count(own) >= 6"),
    ] {
        house_rule(parent, rule).gives("W004", "changes nothing");
    }
}

#[test]
fn a_dead_rule_gets_its_cause_and_its_mend() {
    for (parent, rule, cause, mend) in [
        ("chess", "rule r: win when own pawn on far_rank", "becomes a queen", "remove promotion"),
        ("chess", "rule r: win when no enemy king", "never captured", "remove king_safety"),
        ("chess", "replace checkmate: lose when no own king", "can no longer come into play", "remove king_safety"),
        (
            "chess",
            "rule r: adjudicate draw when quiet >= 150",
            "`fifty_moves` ends the game first",
            "replace fifty_moves",
        ),
        ("ladders", "rule r: forbid move where die != 6", "there is no `move`", "after turn if"),
        ("pig", "rule r: after turn if die == 7 { score = 0 }", "the die is never more than 6", "a number that can"),
    ] {
        let findings = house_rule(parent, rule).gives("W004", cause).findings;
        assert!(findings[0]["help"].as_str().unwrap().contains(mend), "{findings:#?}");
    }
}

#[test]
fn an_ending_that_tells_nobody_apart() {
    house_rule("chess", "rule r: lose when no queen").gives("W005", "everybody loses");
    house_rule("chess", "rule r: win when own king on e4 or enemy king on e4").gives("W005", "everybody wins");
    house_rule("chess", "rule r: win when no queen and count(own) == count(enemy)").gives("W005", "everybody wins");
}

#[test]
fn a_part_that_overrides_the_house_rule_of_another_parent() {
    let sandbox = Sandbox::new();
    sandbox
        .write("short.game", "game \"Short\" extends pig\nreplace target: 20\n")
        .write("long.game", "replace target: 90\n");
    let run = sandbox.write("both.game", "game \"Both\" extends short, long\n").run(&[
        "check",
        "both.game",
        "--deny-warnings",
    ]);
    assert!(run.fails(1).contains("`long` undoes the house rule `target` of `short`"));
    sandbox.write("both.game", "game \"Both\" extends short, long\nreplace target: 30\n");
    sandbox.run(&["check", "both.game", "--deny-warnings"]).ok();
}

#[test]
fn a_spelling_that_is_taken_for_another_move() {
    house_rule("tic-tac-toe", "move swap as \"\": choose square in own { remove to }").gives("W009", "`swap`");
}

#[test]
fn throws_too_many_to_list_prove_nothing() {
    let text = "game \"Dice\"\nplayers 2\ndice: 1..20\ncounter score per player\nturn { roll 7; score += die }\nrule goal: win when score >= 1000\n";
    assert_eq!(check(text).findings, [] as [Value; 0]);
}

#[test]
fn every_built_in_game_is_free_of_warnings() {
    let mut words = vec!["check", "--deny-warnings"];
    words.extend(houserules_games::games().map(|game| game.id));
    Sandbox::new().run(&words).ok();
}

#[test]
fn a_rare_rule_is_no_mistake() {
    for (parent, rule) in [
        ("chess", "replace stalemate: win when stuck"),
        ("chess", "rule harem: win when count(own queen) >= 6"),
        ("chess", "rule short_only: forbid move where castle_long"),
        ("chess", "rule no_passant: forbid move where en_passant"),
        ("chess", "rule corner: forbid move where piece == king and to on a8 and me == white"),
        ("chess", "replace repetition: adjudicate draw when repetitions >= 9"),
        ("chess", "replace knight_leap: knight goes leap(1, 2) to open where count(own queen) > 4"),
        ("chess", "piece wall\nrule walls: before game { put wall on rank 4 on file 1 }"),
        ("russian-draughts", "rule full_court: forbid move where count(own king) == 7"),
        ("ludo", "replace play_on: yes"),
        ("chess", "rule r: draw when stuck and in_check and count(enemy) == 3 and count(enemy knight) == 2"),
        ("chess", "rule r: win when me == white and own king on e5"),
        (
            "chess",
            "counter played: 0\nrule r: after turn if played < 5 { played += 1 }\nrule s: forbid move where captures and played < 5",
        ),
        ("chess", "remove king_safety, checkmate\nrule r: win when no enemy king"),
        ("chess", "move glare: bishop goes forward to enemy king"),
        ("russian-draughts", "rule r: forbid move where huff and to on rank 1"),
        ("ladders", "rule r: lose when count(playing) > 5 and own token on 2"),
        ("ladders", "replace tokens: token on 2"),
        ("tic-tac-toe", "counter marks \"Marks made.\"\nrule r: after move { marks += 1 }"),
        ("tic-tac-toe", "option limit: 0 in 0..100\nrule early: draw when limit > 0 and count(occupied) > limit"),
    ] {
        assert_eq!(house_rule(parent, rule).findings, [] as [Value; 0], "{rule}");
    }
}

#[test]
fn an_example_that_does_not_hold_says_what_is_so() {
    for (line, truth) in [
        ("moves 19", "the player has 20 moves"),
        ("allow \"e2e5\"", "not a legal move"),
        ("forbid \"e4\"", "is legal"),
        ("forbid \"e9\"", "no place"),
        ("turn black", "white is to move"),
        ("after \"f3; e5; g4; Qh4\"; win white", "black has won"),
    ] {
        let checked = house_rule("chess", &format!("example \"wrong\" {{ {line} }}")).gives("E040", "\"wrong\"");
        assert!(checked.findings[0].to_string().contains(truth), "{:#?}", checked.findings);
    }
}

#[test]
fn play_that_is_cut_short_by_heavy_rules_proves_nothing() {
    let doubled: String = (1..=13).map(|n| format!("define d_{n}: d_{0} + d_{0}\n", n - 1)).collect();
    let sandbox = Sandbox::new();
    sandbox.write(
        "heavy.game",
        format!(
            "game \"Heavy\"\nplayers 2\ncounter ticks\nmove tick: choose n in 1..2 {{ ticks += n }}
define d_0: ticks\n{doubled}rule end: draw when d_13 > 8192 * 2000\n"
        ),
    );
    sandbox.run(&["check", "heavy.game", "--deny-warnings"]).ok();
}
