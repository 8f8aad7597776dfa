use serde_json::Value;

use crate::sandbox::Sandbox;

fn simulate(line: &str) -> Value {
    Sandbox::new().run(&[&["simulate", "--json"][..], &line.split(' ').collect::<Vec<_>>()].concat()).json()
}

fn number(report: &Value, pointer: &str) -> f64 {
    report.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("{pointer} in {report}"))
}

#[test]
fn random_tic_tac_toe_has_its_known_odds() {
    let report = simulate("tic-tac-toe --games 40000");
    for (pointer, exact) in [("/wins/white", 737.0 / 1260.0), ("/wins/black", 121.0 / 420.0), ("/draws", 8.0 / 63.0)] {
        let [value, low, high] =
            ["value", "low", "high"].map(|part| number(&report, &format!("/estimates{pointer}/{part}")));
        assert_eq!(value, number(&report, pointer) / 40_000.0);
        assert!((value - exact).abs() < high - low && high - low < 0.011, "{pointer}: {value}");
    }
    assert_eq!(report["endings"]["full"]["games"], report["draws"]);
    assert_eq!(report["endings"]["three"]["wins"], report["wins"]);
    assert_eq!(report["moves"]["place_man"]["times"], report["turns"]);
    assert_eq!(report["study"]["most_choices"], 9);
    let lengths: Vec<_> = report["lengths"].as_array().unwrap().iter().map(|pair| &pair[0]).collect();
    assert_eq!(lengths, [5, 6, 7, 8, 9]);
}

#[test]
fn the_games_are_the_same_on_any_number_of_threads() {
    for game in
        ["russian-draughts --games 600", "pig --games 600 --study 50", "tic-tac-toe --games 9 --players bot:1,random"]
    {
        let one = simulate(&format!("{game} --seed 5 --threads 1"));
        assert_eq!(one, simulate(&format!("{game} --seed 5 --threads 7")));
        assert_ne!(one["lengths"], simulate(&format!("{game} --seed 6"))["lengths"]);
    }
}

#[test]
fn a_list_of_players_sets_their_number() {
    let listed = simulate("pig --games 20 --players random,random,random");
    assert_eq!(listed["wins"].as_object().unwrap().len(), 3);
    assert_eq!(listed, simulate("pig --games 20 --set players=3"));
}

#[test]
fn runs_from_where_others_ended_add_up_to_one_long_run() {
    let [whole, first, second] =
        ["--games 90", "--games 31", "--games 59 --from 31"].map(|games| simulate(&format!("mill --study 40 {games}")));
    for pointer in
        ["/turns", "/wins/white", "/draws", "/moves/removal/times", "/study/choices", "/study/rules/row_pays/times"]
    {
        assert!(number(&first, pointer) > 0.0, "{pointer}");
        assert_eq!(number(&first, pointer) + number(&second, pointer), number(&whole, pointer), "{pointer}");
    }
}

#[test]
fn a_game_is_left_unfinished_after_exactly_so_many_turns() {
    let report = simulate("backgammon --games 20 --max-turns 7");
    assert_eq!((&report["unfinished"], &report["turns"]), (&20.into(), &140.into()));
}

#[test]
fn the_first_player_is_whoever_starts() {
    let report = simulate("reversi --games 30");
    assert_eq!(report["first_player_wins"], report["wins"]["black"]);
}

#[test]
fn the_text_has_every_table() {
    let text = Sandbox::new().run(&["simulate", "russian-draughts", "--games", "30"]).ok();
    for part in
        ["white wins", "\nblocked ", "turns on average", "####", "\nman_jump ", "choices on average", "\ntake_most "]
    {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_first_games_of_the_run() {
    let sandbox = Sandbox::new();
    let child = sandbox
        .command()
        .args(["simulate", "tic-tac-toe", "--games=1000000000", "--threads=3", "--json"])
        .spawn()
        .unwrap();
    // The handler is set before the threads that play are started.
    while std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 4 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::thread::sleep(std::time::Duration::from_millis(100));
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("`--from {}`", report["games"])));
    if report["games"] != 0 {
        assert_eq!(report, simulate(&format!("tic-tac-toe --games {}", report["games"])));
    }
}

#[test]
fn shards_sum_to_the_long_run() {
    let sandbox = Sandbox::new();
    for game in
        ["tic-tac-toe --max-turns 8", "pig --set players=3", "backgammon-match --set match_length=1 --max-turns 8"]
    {
        let run = |flags: &str| sandbox.run_line(&format!("simulate {game} --seed 5 --study 25 {flags}"), "").ok();
        sandbox.write("late.json", run("--from 30 --games 20 --json") + &run("--from 20 --games 10 --json"));
        let (early, game) = (run("--games 20 --json"), game.replace(" --max-turns 8", ""));
        for format in ["", "--json"] {
            let sum = sandbox.run_line(&format!("simulate {game} {format} --sum late.json -"), &early).ok();
            assert_eq!(sum, run(&format!("--games 50 {format}")));
        }
    }
}

#[test]
fn shards_that_do_not_belong_together_are_refused() {
    let sandbox = Sandbox::new();
    let shard = |flags: &str| sandbox.run_line(&format!("simulate pig --games 5 --json {flags}"), "").ok();
    sandbox.write("first.json", shard(""));
    let sum = |input: &str| sandbox.run_line("simulate pig --sum first.json -", input);
    let next = shard("--from 5");
    for (input, complaint) in [
        (shard("--from 4"), "the games before 5 are already counted"),
        (shard("--from 5 --seed 1"), "differ from `first.json`"),
        (shard("--from 5 --players bot:1"), "differ from `first.json`"),
        (shard("--from 5 --set target=20"), "other options"),
        (next.replace("\"games\":5", "\"games\":18446744073709551615"), "do not fit"),
        (next[..next.len() / 2].to_owned(), "not what `simulate --json` prints"),
    ] {
        let refusal = crate::sandbox::unwrapped(&sum(&input).fails(1));
        assert!(refusal.contains(complaint), "{refusal}");
    }
    assert!(sum(&shard("--from 8")).stderr.contains("from 5 to 7 are missing"));
}
