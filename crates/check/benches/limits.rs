//! The processor time and the peak memory of checking games: ordinary ones, ten times larger ones, and those past each
//! limit. Each is checked in a process of its own. It reads `/proc`, so it runs on Linux only.

#[allow(dead_code)]
#[path = "../tests/check/oversized.rs"]
mod oversized;

use std::process::Command;

use houserules_check::{NoFiles, Program};
use oversized::{CASES, many};

/// Of `so many` rules, or on a board of `so many` ranks of 8.
const SIZES: [(&str, usize, usize); 5] = [
    ("100 rules", 100, 6),
    ("1,000 rules", 1000, 6),
    ("10,000 rules", 10_000, 6),
    ("48 places", 0, 6),
    ("480 places", 0, 60),
];

fn sized(rules: usize, ranks: usize) -> Program {
    let rule = |n| format!("rule rule_{n} \"A rule.\": forbid move where quiet > {n} and own rook on rank 3");
    let text = format!("game \"Big\" extends chess\nreplace board: grid 8 by {ranks}\n{}", many(rules, "\n", rule));
    Program::read("big", &text, &NoFiles)
}

fn number_after(file: &str, key: &str) -> f64 {
    let text = std::fs::read_to_string(file).expect("this benchmark needs Linux");
    text.split_once(key).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok()).expect("a number")
}

fn measure(name: &str) {
    let case = CASES.iter().find(|case| case.name == name);
    let size = SIZES.iter().find(|size| size.0 == name);
    let rounds = if case.is_some() { 1 } else { 20 };
    // The scheduler brings its figure up to date when a thread sleeps.
    let milliseconds = || {
        std::thread::sleep(std::time::Duration::from_millis(1));
        number_after("/proc/thread-self/schedstat", "") / 1e6
    };
    let before = milliseconds();
    for _ in 0..rounds {
        match (case, size) {
            (Some(case), _) => assert!(!case.program().check().is_empty()),
            (_, Some(&(_, rules, ranks))) => assert!(sized(rules, ranks).check().is_empty()),
            _ => assert!(Program::built_in(name).is_some_and(|program| program.resolve(&[]).is_ok())),
        }
    }
    println!(
        "{} {}",
        (milliseconds() - before) / f64::from(rounds),
        number_after("/proc/self/status", "VmHWM:") / 1024.0
    );
}

fn table<'a>(title: &str, names: impl Iterator<Item = &'a str>, slowest: Option<usize>) {
    let run = |name: &'a str| {
        let output = Command::new(std::env::current_exe().unwrap()).args(["--one", name]).output().unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
        let figures: Vec<f64> =
            String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
        (name, figures[0], figures[1])
    };
    let mut rows: Vec<_> = names.map(run).collect();
    println!("{title}, in at most {:.0} MB", rows.iter().map(|row| row.2).fold(0.0, f64::max));
    if let Some(count) = slowest {
        rows.sort_by(|one, other| other.1.total_cmp(&one.1));
        rows.truncate(count);
    }
    rows.iter().for_each(|(name, time, memory)| println!("  {name:<28}{time:>8.1} ms{memory:>6.0} MB"));
}

fn main() {
    if let [_, flag, name] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--one"
    {
        return measure(name);
    }
    table("Resolving a built-in game: the slowest", houserules_games::games().map(|file| file.id), Some(3));
    table("Checking chess made larger", SIZES.iter().map(|size| size.0), None);
    table("Refusing a game past a limit: the slowest", CASES.iter().map(|case| case.name), Some(8));
}
