use crate::sandbox::Sandbox;

fn count(words: &[&str]) -> u64 {
    Sandbox::new().run(&[&["perft"], words].concat()).ok().lines().last().unwrap().parse().unwrap()
}

#[test]
fn published_counts_hold_on_any_number_of_threads() {
    // Chess and English draughts as the Chess Programming Wiki has them. Tic-tac-toe has 127,872 games of nine moves.
    for (game, depth, nodes) in
        [("chess", "3", 8902), ("english-draughts-official", "6", 36_768), ("tic-tac-toe", "9", 127_872)]
    {
        for (engine, threads) in [("auto", "1"), ("auto", "3"), ("interpreter", "2")] {
            assert_eq!(count(&[game, depth, "--engine", engine, "--threads", threads]), nodes, "{game} {engine}");
        }
    }
    assert_eq!(count(&["chess", "0"]), 1);
}

#[test]
fn divide_gives_each_first_turn_and_then_the_total() {
    let text = Sandbox::new().run(&["perft", "chess", "3", "--divide"]).ok();
    let lines: Vec<_> = text.lines().collect();
    assert_eq!((lines.len(), lines[20]), (21, "8902"));
    assert!(lines.iter().any(|line| line.starts_with("e2") && line.ends_with("e4: 600")), "{text}");
}

#[test]
fn distinct_counts_turns_with_the_same_result_once() {
    let both_ways_round = ["russian-draughts", "1", "--position", "turn=white; white man: c1; black man: b2 b4 d2 d4"];
    assert_eq!(count(&both_ways_round), 2);
    assert_eq!(count(&[&both_ways_round[..], &["--distinct"]].concat()), 1);
}

#[test]
fn each_place_that_a_king_lands_on_between_two_captures_makes_a_path() {
    // The figure is pydraughts'. It would be 110 if landings on one straight line were alike.
    for engine in ["interpreter", "compiled"] {
        let position = "B:We1,b4,b6,Kb8,Kf8:Bh2,g5,h8";
        assert_eq!(count(&["brazilian-draughts", "3", "--position", position, "--engine", engine]), 112);
    }
    let by_d4_or_e5 = ["russian-draughts-official", "1", "--position", "W:WKb2:Bc3,f6,a7"];
    assert_eq!(count(&by_d4_or_e5), 4);
    assert_eq!(count(&[&by_d4_or_e5[..], &["--distinct"]].concat()), 2);
}

#[test]
fn adjudications_are_ignored_and_endings_are_not() {
    assert_eq!(count(&["chess", "1", "--position", "7k/8/8/8/8/8/8/K7 w - - 0 1"]), 3);
    assert_eq!(count(&["chess", "1", "--after", "f3; e5; g4; Qh4"]), 0);
}

#[test]
fn a_turn_with_no_end_is_refused() {
    let refusal = Sandbox::new().run(&["perft", "pig", "1", "--set", "roll_off=no"]).fails(1);
    assert!(refusal.contains("cannot be counted"), "{refusal}");
}

#[test]
fn a_turn_of_astronomically_many_ways_is_refused() {
    let refusal = Sandbox::new().run(&["perft", "everyone-moves", "1"]).fails(1);
    assert!(refusal.contains("too many to count"), "{refusal}");
}

#[test]
fn a_long_count_says_how_it_is_getting_on() {
    use std::io::BufRead;
    let sandbox = Sandbox::new();
    let mut child = sandbox.command().args(["perft", "hex", "9", "--set", "size=5", "--threads", "1"]).spawn().unwrap();
    let news = std::io::BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    // 25 × 24 × … × 17 is 741,354,768,000.
    let news = news.unwrap().unwrap();
    assert!(news.starts_with("Counting for") && news.contains("of roughly 700,000,000,000"), "{news}");
}
