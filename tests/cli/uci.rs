use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::sandbox::Sandbox;

/// The binary, talked to line by line as a GUI would.
struct Engine {
    child: Child,
    input: ChildStdin,
    output: Receiver<String>,
    sandbox: Sandbox,
}

impl Engine {
    fn start() -> Self {
        let sandbox = Sandbox::new();
        let mut child = sandbox.command().arg("uci").spawn().unwrap();
        let (input, stdout, (sender, output)) =
            (child.stdin.take().unwrap(), child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, input, output, sandbox }
    }

    /// Sends commands, and gives all lines up to the first that starts with `until`.
    #[track_caller]
    fn ask(&mut self, commands: &str, until: &str) -> String {
        writeln!(self.input, "{commands}").unwrap();
        let mut heard = String::new();
        loop {
            let line = self.output.recv_timeout(Duration::from_secs(120));
            let line = line.unwrap_or_else(|_| panic!("no `{until}` after `{commands}`:\n{heard}"));
            heard += &format!("{line}\n");
            if line.starts_with(until) {
                return heard;
            }
        }
    }

    #[track_caller]
    fn best(&mut self, commands: &str) -> String {
        self.ask(commands, "bestmove").lines().last().unwrap().split(' ').nth(1).unwrap().to_owned()
    }

    #[track_caller]
    fn perft(&mut self, commands: &str, depth: u32) -> u64 {
        let heard = self.ask(&format!("{commands}\ngo perft {depth}"), "Nodes searched");
        heard.split_whitespace().last().unwrap().parse().unwrap()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn introduces_itself_with_the_usual_names_of_variants() {
    let heard = Engine::start().ask("uci", "uciok");
    assert!(heard.starts_with("id name houserules "), "{heard}");
    let variants =
        heard.lines().find(|line| line.starts_with("option name UCI_Variant type combo default chess ")).unwrap();
    let variants: Vec<&str> = variants.split(" var ").collect();
    for name in ["chess", "crazyhouse", "antichess", "atomic", "kingofthehill", "3check", "xiangqi", "two-move-chess"] {
        assert!(variants.contains(&name), "{name}");
    }
    assert!(!variants.contains(&"dice-chess") && !variants.contains(&"russian-draughts"));
}

#[test]
fn counts_moves_as_published() {
    let mut engine = Engine::start();
    assert_eq!(engine.perft("position startpos", 3), 8902);
    assert_eq!(
        engine.perft("position fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 2),
        2039
    );
    assert_eq!(engine.perft("setoption name UCI_Variant value xiangqi", 2), 1920);
    assert_eq!(engine.perft("setoption name UCI_Variant value antichess", 3), 8067);
    // The booklet's crazyhouse would leave out the 14 free squares of the first and last ranks.
    let drops = "setoption name UCI_Variant value crazyhouse\nposition fen k7/8/8/8/8/8/8/K7[N] w - - 0 1";
    assert_eq!(engine.perft(drops, 1), 62 + 3);
}

#[test]
fn reports_a_mate_and_writes_moves_in_coordinates() {
    let mut engine = Engine::start();
    let heard = engine.ask("position fen r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1\ngo depth 12", "bestmove");
    assert!(
        heard.contains(" score mate 3 ") && heard.ends_with("pv f6a6 f7f6 e5f6 g8g7 a6a8\nbestmove f6a6 ponder f7f6\n"),
        "{heard}"
    );
    assert_eq!(engine.best("position fen 7k/P7/6K1/8/8/8/8/8 w - - 0 1\ngo depth 2 searchmoves a7a8r"), "a7a8r");
    assert_eq!(engine.best("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 2"), "(none)");
    let drop =
        "setoption name UCI_Variant value crazyhouse\nposition fen 6rk/6pp/8/8/8/8/8/K7[N] w - - 0 1\ngo depth 2";
    assert_eq!(engine.best(drop), "N@f7");
}

#[test]
fn every_limit_ends_a_search() {
    let mut engine = Engine::start();
    let heard = engine.ask("position startpos moves e2e4\ngo depth 3", "bestmove");
    assert!(heard.contains("info depth 3 score cp ") && !heard.contains("depth 4"), "{heard}");
    // Were White's clock read for Black, the last would take an hour.
    for limit in [
        "nodes 500",
        "nodes 0",
        "movetime 20",
        "wtime -5 btime -5",
        "wtime 99999999 btime 900 winc 9999999 movestogo 4",
    ] {
        let best = engine.best(&format!("go {limit}"));
        assert!(matches!(best.as_bytes(), [_, b'7' | b'8', _, b'5' | b'6']), "{limit}: {best}");
    }
}

#[test]
fn thinks_until_stopped_and_answers_meanwhile() {
    let mut engine = Engine::start();
    engine.ask("go infinite", "info depth 2");
    assert!(!engine.ask("isready", "readyok").contains("bestmove"));
    assert_eq!(engine.best("stop").len(), 4);
    // With the mate found there is nothing more to search, but the answer must still wait.
    engine.ask("position startpos moves f2f3 e7e5 g2g4\ngo ponder movetime 10", "info depth 1 score mate 1");
    assert!(!engine.ask("isready", "readyok").contains("bestmove"));
    assert_eq!(engine.best("ponderhit"), "d8h4");
    writeln!(engine.input, "position startpos\ngo infinite\nquit").unwrap();
    assert!(engine.child.wait().unwrap().success());
}

#[test]
fn plays_a_rule_file_with_its_options() {
    let mut engine = Engine::start();
    let rules = "game \"Slow\" extends chess\noption slow: no\nrule one_step if slow: forbid move where double_step\n";
    engine.sandbox.write("my rules.game", rules).write("wrong.game", "game \"Wrong\" extends chess\nremove nothing\n");
    assert_eq!(engine.perft("setoption name RuleFile value my rules.game", 1), 20);
    assert_eq!(engine.perft("setoption name RuleOptions value slow=yes", 1), 12);
    let heard = engine.ask(
        "setoption name RuleOptions value <empty>\nsetoption name RuleFile value wrong.game\ngo depth 1",
        "bestmove",
    );
    assert!(heard.contains("info string error: wrong.game:2: ") && heard.ends_with("bestmove (none)\n"), "{heard}");
    let best =
        engine.best("setoption name RuleFile value two-move-chess\nposition startpos moves e2e4 e7e5\ngo depth 3");
    assert_eq!(best.split(',').count(), 2, "{best}");
    assert!(!engine.ask(&format!("position startpos moves e2e4 e7e5 {best}\nisready"), "readyok").contains("error"));
}

#[test]
fn survives_bad_input() {
    let mut engine = Engine::start();
    engine.input.write_all(b"\xff\xfe\x1b[2J\n\n").unwrap();
    let mistakes = [
        ("xyzzy", "unknown command: xyzzy"),
        ("go perft many", "unknown command"),
        ("setoption name Colour value red", "there is no option `Colour`"),
        ("setoption name Hash value -1", "Hash is a number from 1 to 4096"),
        ("setoption name UCI_Variant value hex", "there is no variant `hex`"),
        ("position fen rubbish", "cannot read the position"),
        ("position startpos moves e2e5", "e2e5"),
        ("setoption name RuleFile value backgammon", "the protocol has no dice"),
        ("setoption name RuleFile value missing.game", "there is no file `missing.game`"),
    ];
    for (command, complaint) in mistakes {
        let heard = engine.ask(&format!("{command}\nisready"), "readyok");
        assert!(heard.contains(complaint) && !heard.contains('\x1b'), "{command}: {heard}");
    }
    assert_eq!(engine.perft("setoption name RuleFile value <empty>\njoho position startpos", 1), 20);
}

#[test]
fn finishes_a_search_when_the_input_ends() {
    let sandbox = Sandbox::new();
    let heard = sandbox.run_with_input(&["uci", "los-alamos-chess"], "go depth 4\nd\ngo infinite\n").ok();
    assert!(
        heard.contains("info depth 4 ") && heard.contains("Fen: rnqknr/") && heard.matches("bestmove").count() == 2,
        "{heard}"
    );
    assert!(sandbox.run(&["uci", "hex"]).fails(1).contains("no game of the chess family"));
}

#[test]
fn is_ready_whatever_came_during_the_search() {
    let mut engine = Engine::start();
    engine.ask("go infinite", "info depth 1");
    for line in
        ["xyzzy", "debug on", "setoption name Hash value 2", "ucinewgame", "position startpos moves e2e4", "uci"]
    {
        assert!(!engine.ask(&format!("{line}\nisready"), "readyok").contains("bestmove"), "{line}");
    }
    assert!(matches!(engine.best("stop").as_bytes(), [_, b'1' | b'2', ..]));
    assert!(matches!(engine.best("go depth 1").as_bytes(), [_, b'7' | b'8', ..]));
    assert!(!engine.ask("position fen rubbish\ngo infinite\nisready", "readyok").contains("bestmove"));
    assert_eq!(engine.best("stop"), "(none)");
}

#[test]
fn passes_over_unknown_words() {
    let mut engine = Engine::start();
    for line in [
        "position joho startpos moves e2e4 e7e5",
        "position startpos joho moves e2e4 joho e7e5 joho",
        "position joho fen rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2 joho",
        "position fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - joho moves e7e5",
    ] {
        assert_eq!(engine.perft(&format!("ucinewgame\n{line}"), 1), 29, "{line}");
    }
    let heard = engine.ask("setoption joho name MultiPV value 2 joho\ngo joho depth joho 2 joho", "bestmove");
    assert!(heard.contains("depth 2 multipv 2") && !heard.contains("depth 3"), "{heard}");
}

#[test]
fn ranks_as_many_moves_as_are_asked_for() {
    let mut engine = Engine::start();
    // Either rook mates on the last rank, and nothing else does at once.
    let position = "position fen 6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1";
    let heard = engine.ask(&format!("setoption name MultiPV value 3\n{position}\ngo depth 2"), "bestmove");
    let lines: Vec<Vec<&str>> =
        heard.lines().filter(|line| line.starts_with("info depth 2 ")).map(|line| line.split(' ').collect()).collect();
    assert_eq!(
        lines.iter().map(|words| words[3..7].join(" ")).collect::<Vec<_>>(),
        ["multipv 1 score mate", "multipv 2 score mate", "multipv 3 score cp"]
    );
    let mut mates = [0, 1].map(|rank| *lines[rank].last().unwrap());
    assert!(heard.ends_with(&format!("bestmove {}\n", mates[0])), "{heard}");
    mates.sort_unstable();
    assert_eq!(mates, ["a1a8", "b1b8"]);
    let heard = engine.ask("setoption name MultiPV value 500\nposition startpos\ngo depth 1", "bestmove");
    assert_eq!(heard.matches(" multipv ").count(), 20);
}

#[test]
fn castles_onto_the_rook_in_chess960() {
    let mut engine = Engine::start();
    let castles = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo depth 1 searchmoves O-O";
    assert_eq!(engine.best(castles), "e1g1");
    assert_eq!(engine.best(&format!("setoption name UCI_Chess960 value true\n{castles}")), "e1h1");
    // The first of the Chess Programming Wiki's Chess960 positions.
    assert_eq!(
        engine.perft("position fen bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 3),
        12189
    );
    assert!(engine.ask("position startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1h1\nd", "Fen").contains("RNBQ1RK1 b"));
    assert_eq!(engine.best(&format!("setoption name UCI_Chess960 value false\n{castles}")), "e1g1");
}

#[cfg(target_os = "linux")]
#[test]
fn takes_a_smaller_table_than_the_system_refuses() {
    let script = "ulimit -v 400000; printf 'setoption name Hash value 4096\\ngo depth 2\\n' | \"$0\" uci";
    let run = std::process::Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_houserules")]).output().unwrap();
    let heard = String::from_utf8_lossy(&run.stdout);
    assert!(
        run.status.success() && heard.contains("no memory for a Hash of 4096") && heard.contains("info depth 2"),
        "{run:?}"
    );
}
