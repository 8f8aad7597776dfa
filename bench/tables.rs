//! Many tables at one server, on loopback: the table in `docs/browser.md`. It reads `/proc`, and so needs Linux.
//!
//!     cargo bench --bench tables [BINARY]
//!
//! `MOVES` shortens the games, and `PACE` is the milliseconds between two moves at one table.

#[allow(dead_code)]
#[path = "../tests/cli/serve/client.rs"]
mod client;

use std::process::Command;
use std::time::{Duration, Instant};

use client::{Page, Server, links};
use serde_json::json;

/// Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.
const GAME: &str = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 O-O-O Rd8 \
                    Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#";
/// Of the processor times in `/proc`.
const MILLISECONDS_A_TICK: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum Nuisance {
    None,
    /// So many more tables, at which the strongest bots play each other.
    Thinking(usize),
    /// So many of the tables have an onlooker who has asked for a great deal, and reads none of it.
    Stalled(usize),
}

fn main() {
    let binary = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let binary = std::path::absolute(binary.as_deref().unwrap_or(env!("CARGO_BIN_EXE_houserules"))).unwrap();
    println!("| Tables | Moves | Median | 99% | Longest | Processor time a move | Memory |");
    println!("|{}", " --- |".repeat(7));
    for (title, tables, nuisance) in [
        ("1", 1, Nuisance::None),
        ("50", 50, Nuisance::None),
        ("50, and 10 more where `bot:5` plays itself", 50, Nuisance::Thinking(10)),
        ("50, of which 10 have a guest who floods and never reads", 50, Nuisance::Stalled(10)),
    ] {
        let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(&binary));
        command.current_dir(folder.path()).env("XDG_STATE_HOME", folder.path());
        println!("| {title} | {} |", measure(&Server::start(command, "--no-open --lan"), tables, nuisance).join(" | "));
    }
}

fn measure(server: &Server, count: usize, nuisance: Nuisance) -> [String; 6] {
    // The server takes only so many connections from one guest's address, so these all come by the host's.
    let arrive = |link: &String| {
        let mut page = server.page(link);
        page.next("table");
        page
    };
    let tables: Vec<_> = (0..count).map(|_| links(&server.gallery().start("chess", &["human", "human"]))).collect();
    let seats: Vec<[Page; 2]> = tables.iter().map(|links| [arrive(&links[0]), arrive(&links[1])]).collect();
    let watch_bots = |_| {
        let mut page = server.gallery();
        page.start("chess", &["bot:5", "bot:5"]);
        page
    };
    let stall = |links: &Vec<String>| {
        let mut page = arrive(&links[2]);
        (0..200).for_each(|_| page.send(json!({ "type": "flip" })));
        page
    };
    let _others: Vec<Page> = match nuisance {
        Nuisance::None => Vec::new(),
        Nuisance::Thinking(tables) => (0..tables).map(watch_bots).collect(),
        Nuisance::Stalled(guests) => tables[..guests].iter().map(stall).collect(),
    };
    let (began, ticks_before) = (Instant::now(), ticks(server));
    let mut delays: Vec<Duration> = std::thread::scope(|scope| {
        let start = |(seats, number)| scope.spawn(move || play(seats, began + pace() * number / count as u32));
        let games: Vec<_> = seats.into_iter().zip(0..).map(start).collect();
        games.into_iter().flat_map(|game| game.join().unwrap()).collect()
    });
    delays.sort();
    let delay = |share: usize| format!("{:.1} ms", delays[(delays.len() - 1) * share / 100].as_secs_f64() * 1000.0);
    let work = (ticks(server) - ticks_before) * MILLISECONDS_A_TICK / delays.len() as f64;
    let memory = format!("{:.0} MB", peak_kilobytes(server) / 1024.0);
    [delays.len().to_string(), delay(50), delay(99), delay(100), format!("{work:.1} ms"), memory]
}

/// For each move, the time from sending it until it has been saved and the other seat has the new position.
fn play(mut seats: [Page; 2], start: Instant) -> Vec<Duration> {
    let make = |(turn, text): (usize, &str)| {
        std::thread::sleep((start + pace() * turn as u32).saturating_duration_since(Instant::now()));
        let sent = Instant::now();
        seats[turn % 2].say(text);
        seats[1 - turn % 2].after_turns(turn + 1);
        let delay = sent.elapsed();
        seats[turn % 2].after_turns(turn + 1);
        seats.iter_mut().for_each(|page| page.heard.clear());
        delay
    };
    GAME.split_whitespace().take(setting("MOVES", usize::MAX)).enumerate().map(make).collect()
}

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |number| number.parse().expect("a whole number"))
}

fn pace() -> Duration {
    Duration::from_millis(setting("PACE", 500) as u64)
}

fn about(server: &Server, file: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{file}", server.child.id())).unwrap()
}

/// The user's and the system's.
fn ticks(server: &Server) -> f64 {
    let stat = about(server, "stat");
    stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum()
}

fn peak_kilobytes(server: &Server) -> f64 {
    about(server, "status").split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}
