//! Help, completions, the manual page, and output that nobody reads.

use crate::sandbox::{Sandbox, root};

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run(&["--help"]).ok();
    let lines = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let names: Vec<_> = lines.map(|line| line.split_whitespace().next().unwrap().to_owned()).collect();
    assert!(names.len() > 10, "{help}");
    names.into_iter().filter(|name| name != "help").collect()
}

#[test]
fn every_command_has_an_example_and_is_in_the_manual_and_the_completions() {
    let sandbox = Sandbox::new();
    let manual = sandbox.run(&["man"]).ok();
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|shell| sandbox.run(&["completions", shell]).ok());
    for command in commands(&sandbox) {
        let help = sandbox.run(&[&command, "--help"]).ok();
        let example = help.split_once("\nExample").map_or("", |(_, example)| example);
        assert!(example.contains(&format!("houserules {command}")), "{help}");
        assert!(manual.contains(&format!(".SH {}\n", command.to_uppercase())), "{command}");
        assert!(scripts.iter().all(|script| script.contains(&command)), "{command}");
    }
    assert!(scripts[0].contains("russian-draughts"));
}

#[test]
fn every_command_and_flag_is_in_the_docs() {
    let read =
        |page: &str| std::fs::read_to_string(root().join("docs").join(page)).unwrap_or_else(|_| panic!("no {page}"));
    let (sandbox, page) = (Sandbox::new(), read("commands.md"));
    let shared = page.split("\n## ").find(|section| section.starts_with("Shared flags")).unwrap();
    let mut missing = Vec::new();
    for command in commands(&sandbox) {
        let is_its = |section: &&str| section.lines().next().unwrap().contains(&format!("`{command}`"));
        let section = page.split("\n## ").find(is_its).unwrap_or_else(|| panic!("no heading names `{command}`"));
        let help = sandbox.run(&[&command, "-h"]).ok();
        let options = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let flags = options.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--")));
        let links = section.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        let linked: String = links.map(|page| read(page.split('#').next().unwrap())).collect();
        let is_told = |flag: &&str| [section, shared, &linked].iter().any(|text| text.contains(flag));
        missing.extend(flags.filter(|flag| !is_told(flag)).map(|flag| format!("{command} {flag}")));
    }
    assert!(missing.is_empty(), "docs/commands.md leaves out {missing:?}");
}

#[test]
fn a_closed_pipe_ends_any_command_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", "1. e4 e5 *\n").write("mine.game", "game \"Mine\"   extends pig\n");
    let lines = [
        "--help",
        "list",
        "new other",
        "check tic-tac-toe",
        "play tic-tac-toe --players random",
        "moves chess",
        "why chess e4",
        "rules chess --html",
        "perft chess 2 --divide",
        "simulate pig --games 5 --json",
        "compare tic-tac-toe connect-four --games 5",
        "solve tic-tac-toe",
        "train tic-tac-toe --work 1",
        "replay game.pgn",
        "completions bash",
        "man",
    ];
    for line in lines {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command().args(line.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{line}");
    }
}
