//! Around a game on the full screen: the setup, the clocks, the end of a game, and looking back.

use crate::sandbox::Sandbox;
use crate::terminal::{DOWN, LEFT, RIGHT, Terminal};

fn start(sandbox: &Sandbox, words: &[&str]) -> Terminal {
    let mut terminal = Terminal::start(sandbox, &[&["play", "--players", "human", "--seed", "1"], words].concat(), &[]);
    terminal.see("? help");
    terminal
}

#[test]
fn a_game_is_set_up_from_the_list_and_the_choices_are_remembered() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &[], &[]);
    terminal.see(" games ").press("ludo\r").see("< 2 >").press(LEFT).see("p4");
    terminal.press(&[DOWN, DOWN, RIGHT].concat()).see("< bot:4 >");
    terminal.press(&[&DOWN.repeat(3), "soon\r"].concat()).see("That cannot be").press("7+2\r").see("< 7+2 >");
    terminal.click_text(" start ").see("p2").see("bot:4").see("7:00");
    let board = terminal.text().lines().filter(|line| line.chars().take(44).any(|sign| sign.is_ascii_digit())).count();
    assert!(board >= 11 && terminal.text().lines().nth(21).unwrap().contains("39"), "{}", terminal.text());
    terminal.press("games\r").see("type to search").press("ludo\r").see("< 7+2 >").see("< bot:4 >").see("< 4 >");
    assert!(terminal.press("\x03").ends().success());
}

#[test]
fn the_end_offers_a_review_a_rematch_and_the_list() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["chess", "--after", "f3; e5; g4"]);
    terminal.press("Qh4\r").see("black wins (checkmate)").see("Tally of 1 game: white 0,");
    terminal.click_text(" review ").see("g4?? lost").press("\x1b").see(" rematch ").see("g4??");
    terminal.press(LEFT).see("after 3 of 4").press(LEFT).see("Better was").press("\x1b[F").see("black wins");
    terminal.click_text(" rematch ").see("white to move").see("Tally of 1 game: white 1,");
    terminal.click_text(" resign ").see("do you resign?").press("\r").see("The game goes on.");
    terminal.click_text(" resign ").click_text(" yes ").see("black wins (resignation)").see("of 2 games");
    terminal.click_text(" quit ");
    assert!(terminal.ends().success() && terminal.text().contains("Tally of 2 games: white 1, black 1."));
}

#[test]
fn the_title_bar_gives_a_hint_takes_back_offers_a_draw_and_steps_back() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["tic-tac-toe", "--after", "a1; b2"]);
    terminal
        .click_text(" hint ")
        .see("Hint: ")
        .click_text(" < ")
        .see("after 1 of 2")
        .press("\x1b")
        .see("white to move");
    terminal
        .click_text(" undo ")
        .see("Taken back: b2.")
        .click_text(" draw ")
        .click_text(" yes ")
        .see("a draw (agreement)");
}

#[test]
fn a_flag_falls_while_nobody_types() {
    let sandbox = Sandbox::new();
    start(&sandbox, &["chess", "--clock", "0.005+0"]).see("black wins (time)").see("0:00.0");
    let mut plain = Terminal::start(&sandbox, &["play", "chess", "--plain", "--clock", "0.005+0"], &[]);
    assert!(plain.see("black wins (time)").see("quit> ").press("quit\r").ends().success());
}

#[test]
fn enter_throws_no_yacht_away_and_a_misclick_leaves_the_board() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["yacht", "--set", "roll_off=no", "--after", "roll 6 6 6 6 6"]);
    terminal.press("\r\r").see("scores 50");

    let mut terminal = start(&sandbox, &["backgammon", "--set", "roll_off=no", "--after", "roll 6 5"]);
    let [from, to] = ["24", "19"].map(|point| terminal.find(point));
    terminal.click(from).click(to).see("`24-19` is not a legal move");
    assert!(terminal.text().contains("pips 167") && !terminal.text().contains("Esc closes"));
    terminal.press("why\r").see("held_point");
}

#[test]
fn a_saved_game_is_found_in_the_list_and_stepped_through() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input(&["play", "chess", "--players", "human", "--save", "friday.ron"], "f3; e5; g4; Qh4").ok();
    let mut terminal = Terminal::start(&sandbox, &[], &[]);
    terminal.see("friday.ron").press("saved шахматы").see("0 games").see("friday.ron").press("\r").see("black wins");
    terminal.press("\x1b[H").see("at the start").press(RIGHT).see("white plays f2-f3");
}
