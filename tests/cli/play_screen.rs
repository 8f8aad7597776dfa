//! `play` on a terminal: the full screen, and the line editor of `--plain`.

use crate::docs;
use crate::sandbox::{Sandbox, root};
use crate::terminal::{DOWN, LEFT, RIGHT, Terminal, UP};

/// A game between people, once it waits for them.
fn start(sandbox: &Sandbox, words: &[&str]) -> Terminal {
    let mut terminal = Terminal::start(sandbox, &[&["play", "--players", "human", "--seed", "1"], words].concat(), &[]);
    terminal.see("? help");
    terminal
}

fn ground(terminal: &Terminal, square: &str) -> vt100::Color {
    terminal.cell(terminal.square(square)).bgcolor()
}

fn piece<'a>(terminal: &'a Terminal, square: &str) -> &'a str {
    terminal.cell(terminal.square(square)).contents().trim()
}

#[test]
fn moves_are_typed_clicked_dragged_and_keyed_until_mate() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["chess"]);
    terminal.press("f3\r").see("black to move");
    terminal.click_square("e7").click_square("e5").see("black plays e7-e5");
    terminal.drag(terminal.square("g2"), terminal.square("g4")).see("white plays g2-g4");
    // Tab goes to the first piece that can move, which is the knight on b8.
    terminal.press(&["\t", RIGHT, RIGHT, "\r", &RIGHT.repeat(4), &DOWN.repeat(4), "\r"].concat());
    terminal.see("black wins (checkmate)").see("Qh4#");
    assert_eq!(piece(&terminal, "h4"), "♛");
    assert!(terminal.press("quit\r").ends().success());
    assert!(terminal.text().contains("Game over: black wins (checkmate)."));
}

#[test]
fn targets_the_last_move_and_compulsory_captures_are_marked() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["russian-draughts", "--after", "c3-d4; f6-e5"]);
    let plain = ground(&terminal, "a1");
    assert_eq!([ground(&terminal, "b4"), ground(&terminal, "e3")], [plain; 2]);
    let (last, compulsory) = (ground(&terminal, "f6"), ground(&terminal, "d4"));
    assert!(last != plain && compulsory != plain && last != compulsory);
    assert_eq!(ground(&terminal, "e5"), last);
    terminal.click_square("a3").see("must");
    terminal.click_square("d4").until("the target", |terminal| ground(terminal, "f6") != last);
    terminal.click_square("f6").see("takes man on e5");
}

#[test]
fn marks_show_without_colour_or_unicode() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["play", "chess"], &[("NO_COLOR", "1"), ("LC_ALL", "C")]);
    terminal.see("white to move").click_square("g1").see("<N>");
    assert_eq!([piece(&terminal, "f3"), piece(&terminal, "h3"), piece(&terminal, "g3")], ["*", "*", "."]);
    assert!(terminal.bytes.is_ascii() && !String::from_utf8_lossy(&terminal.bytes).contains("8;5;"));
}

#[test]
fn a_promotion_is_chosen_from_a_menu() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["chess", "--position", "7k/P7/8/8/8/8/1P6/K7 w - - 0 1"]);
    terminal.click_square("a7").click_square("a8").click_text(" knight ").see("black to move");
    assert_eq!(piece(&terminal, "a8"), "♞");
}

#[test]
fn a_piece_is_dropped_from_the_hand() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["crazyhouse", "--after", "e4; d5; exd5; Qxd5"]);
    let (x, y) = terminal.find("hand:");
    terminal.click((x + 6, y)).click_square("e4").see("white plays P@e4");
}

#[test]
fn dice_are_kept_by_clicking_them() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["yacht", "--set", "roll_off=no", "--real-dice", "--after", "roll 6 6 4 2 1"]);
    let (x, y) = terminal.find("dice in play");
    terminal.click((x + 3, y + 3)).click((x + 11, y + 3)).click_text("keep 6 6").see("p1 to throw 3 dice");
    terminal.press("5 5 5\r").see("scores 40");
}

#[test]
fn a_flick_is_aimed_and_then_slides() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["chapaev", "--set", "unsteady=no"]);
    terminal.click_square("d1").see("aiming d1 90 6");
    terminal
        .press(&[LEFT, UP, UP, "."].concat())
        .see("aiming d1 94 8")
        .press(&[RIGHT, ","].concat())
        .see("aiming d1 90 8");
    let empty = terminal.cell(terminal.square("d4")).bgcolor();
    let is_passing = |terminal: &Terminal| {
        ["d3", "d4", "d5"].iter().any(|square| ground(terminal, square) == vt100::Color::Idx(231))
    };
    assert!(empty != vt100::Color::Idx(231) && !is_passing(&terminal));
    terminal.press("\r").until("the disc on its way", is_passing).see("white plays d1 90 8: takes 1 piece");
}

#[test]
fn an_unsteady_flick_is_aimed_alike_and_slides_once_chance_has_had_its_say() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["chapaev"]);
    terminal.click_square("d1").see("aiming d1 90 6");
    let is_passing = |terminal: &Terminal| ground(terminal, "d2") == vt100::Color::Idx(231);
    assert!(!is_passing(&terminal));
    terminal.press("\r").until("the disc on its way", is_passing).see("error ");
}

#[test]
fn hidden_pieces_are_shown_once() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["sniper"]);
    assert_eq!(terminal.see("hide the pieces").text().matches('♟').count(), 16 + 2);
    terminal.press("\r").see("white to move");
    assert_eq!(terminal.text().matches('♟').count(), 2, "only those beside the players' names");

    let mut plain = Terminal::start(&sandbox, &["play", "sniper", "--plain"], &[]);
    assert!(plain.see("Press Enter").text().contains(" B "));
    plain.press("\r").see("white> ");
    assert!(!plain.text().lines().any(|line| line.contains('|') && line.contains(['W', 'B'])));
    assert!(String::from_utf8_lossy(&plain.bytes).contains("\x1b[3J"), "the scrollback is emptied too");
}

#[test]
fn touch_move_keeps_the_first_piece_in_the_hand() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["chess", "--touch-move"]);
    terminal.click_square("g1").click_square("e2").see("Touch-move: you chose the piece on g1");
    terminal.click_square("f3").see("white plays g1-f3");
}

#[test]
fn a_bot_answers_and_its_answer_is_undone_with_the_move() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["play", "tic-tac-toe", "--players", "human,bot:1"], &[]);
    terminal.see("white to move").press("b2\r").see("black plays").press("undo\r").see("Taken back: b2; ");
    terminal.press("hint\r").see("Hint: ").press("?").see("take back your last move").press("\x03");
    assert!(terminal.ends().success());
}

#[test]
fn any_size_of_terminal_is_survived() {
    let sandbox = Sandbox::new();
    for game in ["chess", "yacht", "backgammon"] {
        let mut terminal = start(&sandbox, &[game]);
        for (columns, lines) in [(2, 2), (30, 8), (45, 40), (200, 60), (80, 24)] {
            let before = terminal.bytes.len();
            terminal.resize(columns, lines).until("a new frame", |terminal| terminal.bytes.len() > before);
        }
        terminal.until("the whole title bar", |terminal| {
            terminal.text().lines().next().is_some_and(|bar| bar.find("? help") == Some(73))
        });
        assert!(terminal.press("\x03").ends().success());
    }
}

#[test]
fn a_signal_gives_the_terminal_back_and_loses_nothing() {
    for (signal, flags) in [("TERM", &[][..]), ("INT", &[]), ("HUP", &[]), ("TERM", &["--plain"])] {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::start(&sandbox, &[&["play", "chess", "--players", "human"], flags].concat(), &[]);
        terminal.see("white to move").press("e4\r").see("black to move");
        terminal.until("the prompt", |terminal| terminal.screen().bracketed_paste());
        assert!(terminal.signal(signal).ends().signal().is_some());
        assert!(sandbox.run(&["play", "--resume"]).ok().contains("white plays e2-e4"));
    }
}

#[test]
fn with_no_game_the_list_is_searched() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &[], &[]);
    terminal
        .see("97 games")
        .press("уголки")
        .see("1 game ")
        .press("\r")
        .see(" start ")
        .press("\r")
        .see("white to move")
        .see(" Corners ");
}

#[test]
fn the_plain_game_completes_and_remembers_lines() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["play", "chess", "--players", "human", "--plain"], &[]);
    terminal.see("white> ").press("g1-f\t\r").see("white plays g1-f3").see("black> ");
    terminal.press(UP).see("black> g1-f3").press("\x03");
    assert!(terminal.ends().success() && terminal.bytes.is_ascii());
}

#[test]
fn every_game_is_played_with_tab_and_enter_alone() {
    let sandbox = Sandbox::new();
    for game in sandbox.run(&["list", "--json"]).json().as_array().unwrap() {
        let id = game["id"].as_str().unwrap();
        let has_roll_off = game["options"].as_array().unwrap().iter().any(|option| option["name"] == "roll_off");
        let mut terminal =
            start(&sandbox, &[&[id][..], if has_roll_off { &["--set", "roll_off=no"] } else { &[] }].concat());
        let shows = |terminal: &Terminal, words: &[&str]| words.iter().any(|word| terminal.text().contains(word));
        terminal
            .until("whose turn it is", |terminal| shows(terminal, &[" to move", " to throw", "look at", " is next"]));
        if shows(&terminal, &[" is next"]) {
            terminal.press("\r").until("the table", |terminal| shows(terminal, &[" to move", " to throw"]));
        }
        // A flick has no target to choose.
        terminal
            .press(if id == "chapaev" { "\t\r\r" } else { "\t\r\t\r" })
            .until("a move", |terminal| shows(terminal, &[" plays ", " throws ", " passes", " stops"]));
        assert!(terminal.press("\x03").ends().success(), "{id}");
    }
}

#[test]
fn under_touch_move_the_example_is_a_move_of_the_touched_piece() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["chess", "--touch-move"]);
    assert!(!terminal.see("such as").text().contains("such as g1-"));
    terminal.click_square("g1").see("such as g1-");
}

#[test]
fn a_move_after_the_end_is_answered_in_one_sentence() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["chess"]);
    terminal
        .press("resign\r")
        .see("do you resign?")
        .press("yes\r")
        .see("resignation")
        .press("udno\r")
        .see("The game is over. Did you mean `undo`?");
    terminal.press("zzz\r").until("the answer", |terminal| !terminal.text().contains("Did you mean"));
    assert!(!terminal.see("The game is over.").text().contains("over.."));
}

#[test]
fn the_screen_in_the_readme_is_the_real_one() {
    let (sandbox, readme) = (Sandbox::new(), root().join("README.md"));
    let mut terminal = Terminal::start(&sandbox, &["play", "chess", "--seed", "1"], &[("NO_COLOR", "1")]);
    terminal.see("white to move");
    for (typed, listed) in [("e4\r", "1. e4"), ("Nf3\r", "2. Nf3")] {
        let is_answered =
            |terminal: &Terminal| [listed, "white to move", "such as"].map(|part| terminal.text().contains(part));
        terminal.press(typed).until("the bot's answer", |terminal| is_answered(terminal) == [true; 3]);
    }
    let screen: String = terminal.text().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    let shown = docs::blocks(&readme).into_iter().find(|block| block.info == "screen").unwrap().text;
    if std::env::var_os("UPDATE").is_some() {
        return std::fs::write(&readme, std::fs::read_to_string(&readme).unwrap().replacen(&shown, &screen, 1))
            .unwrap();
    }
    assert!(
        shown == screen,
        "run `UPDATE=1 cargo test --test cli screen_in_the_readme`, as the screen is now:\n{screen}"
    );
}
