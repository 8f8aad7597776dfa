//! Clocks, rematches, looking back, and the setup.

use std::cell::Cell;
use std::time::Duration;

use houserules_analysis::new_game;
use houserules_check::Program;
use houserules_records::Format;
use houserules_table::{Choices, Event, Reply, Request, Seat, Setup, Step, Table, Terms, TimeControl};

use crate::{Sitting, assert_holds, at_a_real_table, rules, terms, text};

fn on_a_clock(name: &str, seats: &str, clock: &str) -> Sitting {
    Sitting::new(name, "", Terms { clock: Some(clock.parse().unwrap()), ..terms(seats) })
}

fn seconds_left(sitting: &Sitting) -> Vec<u64> {
    sitting.view().sitters.iter().map(|sitter| sitter.time_left.unwrap().as_secs()).collect()
}

#[test]
fn a_clock_runs_for_the_player_to_move_and_each_turn_adds_to_it() {
    let mut sitting = on_a_clock("chess", "human,human", "5+3");
    sitting.wait(10);
    sitting.say("e4");
    sitting.wait(40);
    assert_eq!(seconds_left(&sitting), [293, 260]);

    // A day passes while the game is closed.
    let mut sitting = Sitting { now: Duration::from_secs(86_400), ..sitting.reopened() };
    sitting.wait(0);
    sitting.say("e5; undo");
    assert_eq!(seconds_left(&sitting), [293, 260]);
    assert_eq!(text(&sitting.wait(259)), "");
    assert_holds(&text(&sitting.wait(1)), "white wins (time)");
    assert_holds(&sitting.say("undo"), "cannot be taken back");
    assert_eq!(sitting.reopened().view().ending, sitting.view().ending);
    assert_holds(&sitting.table.export(Format::Pgn).unwrap(), "1. e4 1-0");
}

#[test]
fn a_move_that_comes_after_the_flag_is_not_played() {
    let mut sitting = on_a_clock("chess", "human,human", "1");
    sitting.now = Duration::from_secs(61);
    assert_holds(&sitting.say("e4"), "black wins (time)");
    assert!(sitting.view().turns.is_empty());
}

#[test]
fn a_time_control_reads_back_and_nonsense_is_refused() {
    for text in ["5+3", "0.5+0", "0+2", "90+30.5"] {
        assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
    }
    for text in ["", "0+0", "-1+3", "5+", "five", "nan+1", "inf", "1e30+1", "5+3+1"] {
        assert!(text.parse::<TimeControl>().is_err(), "{text}");
    }
}

#[test]
fn the_strongest_bot_keeps_to_a_short_clock_on_a_slow_machine() {
    for name in ["chess", "backgammon roll_off=no", "hex"] {
        let terms = Terms { clock: "0.1+0".parse().ok(), ..terms("bot:5,bot:5") };
        let mut table = Table::new(new_game(&rules(name)), None, &[], terms);
        // Each look at the clock finds it later by 20 ms.
        let now = Cell::new(Duration::ZERO);
        let clock = || now.replace(now.get() + Duration::from_millis(20));
        table.tick(now.get());
        for _ in 0..12 {
            let finding = table.errand().unwrap().run(&clock);
            table.deliver(finding, now.get());
        }
        assert!(table.ending().is_none() && now.get() > Duration::from_millis(400), "{name}");
    }
}

#[test]
fn only_a_game_with_a_clock_needs_the_second_format() {
    assert_holds(&at_a_real_table("chess").table.to_saved().to_ron(), "format: 1,");
    assert_holds(&on_a_clock("chess", "human,human", "5+3").table.to_saved().to_ron(), "format: 2,");
}

#[test]
fn the_comments_of_a_record_stay_with_their_moves() {
    let mut sitting = at_a_real_table("chess");
    sitting.say("e4; e5");
    let mut saved = sitting.table.to_saved();
    saved.notes = vec![(1, "{best}".into()), (2, "{solid}".into())];
    sitting.table = Table::from_saved(new_game(&rules("chess")), &saved, terms("human,human")).unwrap();
    sitting.say("undo; c5");
    assert_eq!(sitting.table.to_saved().notes, saved.notes[..1]);
    assert_holds(&sitting.table.to_saved().to_ron(), "format: 2,");
}

#[test]
fn a_rematch_swaps_the_sides_and_the_tally_follows_the_players() {
    let mut sitting = Sitting::new("chess", "", terms("human,random"));
    assert_holds(&sitting.say("rematch"), "not over");
    assert_holds(&sitting.say("resign"), "do you resign?");
    assert_holds(&sitting.say("no"), "goes on");
    sitting.say("resign; yes");
    assert_holds(&sitting.press("rematch"), "white is random, black is human.\nwhite plays");
    assert!(sitting.view().sitters[1].is_you);
    sitting.say("resign; yes");
    assert_eq!(sitting.view().tally_line().unwrap(), "Tally of 2 games: bot 2, you 0.");
}

#[test]
fn in_a_match_the_person_changes_sides_with_their_points_and_their_clock() {
    let mut sitting = on_a_clock("game \"Three\" extends chess, match", "human,human", "5+0");
    sitting.wait(10);
    let told = sitting.say("f3; e5; g4; Qh4");
    assert_holds(&told, "game 1 goes to black (checkmate); the players change sides.");
    assert!(!told.contains("takes") && !sitting.table.slide().is_empty(), "{told}");
    assert_eq!(sitting.view().match_line().unwrap(), "Game 2 of the match: white 1, black 0.");
    assert_eq!(seconds_left(&sitting), [300, 290]);

    let mut sitting = Sitting::new("game \"Three\" extends tic-tac-toe, match", "", terms("human,random"));
    while sitting.view().game_number == Some(1) {
        let first = sitting.table.state(sitting.table.everybody()).moves.remove(0);
        sitting.say(&first);
    }
    assert!(sitting.view().sitters[1].is_you && sitting.view().status == "black to move");
}

#[test]
fn looking_back_changes_the_view_and_not_the_game() {
    let mut sitting = at_a_real_table("chess");
    sitting.say("e4");
    let earlier = sitting.view().board;
    sitting.say("d5; exd5");
    assert_holds(&sitting.say("back; back"), "after 1 of 3. white plays e2-e4.");
    assert_eq!(
        (sitting.view().board, sitting.view().prompt, sitting.view().sitters[0].captured.len()),
        (earlier, None, 0)
    );
    assert_holds(&sitting.say("Qxd5"), "takes pawn on d5");
    assert_eq!((sitting.view().browsing, sitting.view().sitters[0].captured.len()), (None, 1));
}

#[test]
fn the_review_marks_a_move_into_mate_and_a_hand_thrown_away() {
    let mut sitting = at_a_real_table("chess");
    sitting.say("e4; e5; Bc4; Nc6; Qh5; Nf6; Qxf7");
    let notices = sitting.ask(Request::Press("review".into()));
    let Event::Reply(Reply::Review(lapses)) = &notices[0].event else { panic!("{notices:?}") };
    let worst = lapses.iter().max_by(|one, other| one.loss.total_cmp(&other.loss)).unwrap();
    assert_eq!(
        (worst.player.as_str(), worst.played.as_str(), sitting.view().turns[5].short.as_str()),
        ("black", "Nf6", "Nf6??")
    );
    sitting.ask(Request::Browse(Step::MarkBefore));
    assert_eq!(sitting.view().browsing.unwrap().lapse.as_ref(), Some(worst));
    let mut other = at_a_real_table("chess");
    other.say(&format!("e4; e5; Bc4; Nc6; Qh5; {}", worst.better));
    assert!(!other.say("Qxf7").contains("wins"));

    let mut sitting = at_a_real_table("yacht roll_off=no rounds=1");
    assert_holds(&sitting.say("6 6 6 6 6; roll 1 2 2 4 6; review"), "Better was stop.");
}

#[test]
fn the_setup_offers_the_seats_the_options_and_the_clock() {
    let program = Program::built_in("ludo").unwrap();
    let mut setup = Setup::new(program.clone(), Choices::default()).unwrap();
    let row = |setup: &Setup, label: &str| setup.rows().iter().position(|row| row.label == label).unwrap();
    setup.turn(row(&setup, "players"), false);
    setup.turn(row(&setup, "p4"), true);
    setup.turn(row(&setup, "miss home"), true);
    setup.set(row(&setup, "clock"), "7+1").unwrap();
    assert!(setup.set(row(&setup, "players"), "9").is_err() && setup.set(row(&setup, "p1"), "ghost").is_err());

    let again = Setup::new(program.clone(), setup.choices().clone()).unwrap();
    assert_eq!(again.terms(0).seats, [Seat::Human, Seat::Bot(3), Seat::Bot(3), Seat::Bot(4)]);
    assert_eq!(again.rows(), setup.rows());
    let outdated = Choices { options: [("gone".into(), "yes".into())].into(), ..Choices::default() };
    assert_eq!(Setup::new(program, outdated).unwrap().rules().players.len(), 2);
}
