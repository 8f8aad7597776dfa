//! Runs every example in `README.md` and `docs/`. `PAGE=tutorial` runs only the pages whose name holds that word.
//!
//! - A `game` block must pass `check` with no warning. If it starts with `# name.game`, it is saved under that name
//!   for the rest of the page.
//! - A block marked `game E014` must give a finding with that code. A named block that a `console` block goes on to
//!   `check` is judged by that block alone.
//! - In a `console` block each `$` line is run by `sh`, and both its streams are compared with the lines that follow.
//!   `…` stands for any lines, or within a line for any text. A line like `white> e4` is typed in.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::{Sandbox, root};

pub struct Block {
    pub line: usize,
    /// The words after the opening fence.
    pub info: String,
    pub text: String,
}

impl Block {
    fn is(&self, language: &str) -> bool {
        self.info.split_whitespace().next() == Some(language)
    }

    fn file_name(&self) -> Option<&str> {
        self.text.lines().next()?.strip_prefix("# ").filter(|name| self.is("game") && name.ends_with(".game"))
    }
}

pub fn blocks(page: &Path) -> Vec<Block> {
    let page = fs::read_to_string(page).unwrap();
    let (mut lines, mut found) = (page.lines().zip(1..), Vec::new());
    while let Some((fence, line)) = lines.find(|(text, _)| text.trim_start().starts_with("```")) {
        let (indent, info) = fence.split_once("```").unwrap();
        let body = lines.by_ref().map(|(text, _)| text).take_while(|text| text.trim() != "```");
        let text = body.map(|text| format!("{}\n", text.strip_prefix(indent).unwrap_or(text))).collect();
        found.push(Block { line, info: info.to_owned(), text });
    }
    found
}

#[test]
fn every_example_in_the_docs_holds() {
    let mut pages: Vec<PathBuf> = fs::read_dir(root().join("docs")).unwrap().map(|file| file.unwrap().path()).collect();
    pages.push(root().join("README.md"));
    let wanted = std::env::var("PAGE").unwrap_or_default();
    pages.retain(|page| page.is_file() && name(page).ends_with(".md") && name(page).contains(&wanted));
    assert!(!pages.is_empty(), "no page is called `{wanted}`");
    let failures: Vec<String> = std::thread::scope(|scope| {
        let runs: Vec<_> = pages.iter().map(|page| scope.spawn(|| failures_of(page))).collect();
        runs.into_iter().flat_map(|run| run.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn name(page: &Path) -> &str {
    page.file_name().unwrap().to_str().unwrap()
}

fn failures_of(page: &Path) -> Vec<String> {
    let (sandbox, blocks) = (Sandbox::new(), blocks(page));
    let mut failures = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let result = if block.is("game") {
            check_game(&sandbox, block, &blocks[index + 1..])
        } else if block.is("console") {
            block.text.strip_prefix("$ ").map_or(Err("the block must start with `$ `".into()), |commands| {
                commands.split("\n$ ").try_for_each(|transcript| run_command(&sandbox, transcript))
            })
        } else {
            Ok(())
        };
        failures.extend(result.err().map(|why| format!("{}:{}: {why}", name(page), block.line)));
    }
    failures
}

fn check_game(sandbox: &Sandbox, block: &Block, later: &[Block]) -> Result<(), String> {
    let file = block.file_name().unwrap_or("unnamed.game");
    sandbox.write(file, &block.text);
    let command = format!("$ houserules check {file}");
    let is_checked_later = (later.iter().take_while(|later| later.file_name() != Some(file)))
        .any(|later| later.is("console") && later.text.contains(&command));
    let code = block.info.split_whitespace().nth(1);
    if is_checked_later && code.is_none() {
        return Ok(());
    }
    let run = sandbox.run(&["check", file, "--deny-warnings"]);
    match code {
        None if run.status == 0 => Ok(()),
        Some(code) if run.status == 1 && run.stderr.contains(&format!("[{code}]")) => Ok(()),
        _ => Err(format!(
            "`check` should give {}, and says:\n{}{}",
            code.unwrap_or("no finding"),
            run.stderr,
            run.stdout
        )),
    }
}

/// A command, and then what it prints.
fn run_command(sandbox: &Sandbox, transcript: &str) -> Result<(), String> {
    let (command, expected) = transcript.split_once('\n').unwrap_or((transcript, ""));
    if !command.contains("houserules") || command.starts_with("cargo") {
        return Err(format!("`{command}` cannot be run here, so it belongs in an `sh` block"));
    }
    let input: String = expected.lines().filter_map(typed).map(|text| format!("{text}\n")).collect();
    let (status, output) = shell(sandbox, command, &input);
    let lines = |text: &str| -> Vec<String> {
        text.lines().filter(|line| typed(line).is_none()).map(|line| line.trim_end().to_owned()).collect()
    };
    let (expected, found) = (lines(expected.trim_end()), lines(output.trim_end()));
    let shows_something = expected.iter().any(|line| line.trim() != "…");
    if fits(&expected, &found) && (status == Some(0) || matches!(status, Some(1 | 2)) && shows_something) {
        Ok(())
    } else {
        Err(format!("`{command}` ends with status {status:?}, and prints:\n{output}"))
    }
}

/// What is typed at a prompt like `white> `.
fn typed(line: &str) -> Option<&str> {
    let (prompt, text) = line.split_once("> ")?;
    prompt.chars().all(char::is_alphanumeric).then_some(text)
}

fn shell(sandbox: &Sandbox, command: &str, input: &str) -> (Option<i32>, String) {
    let folder = Path::new(env!("CARGO_BIN_EXE_houserules")).parent().unwrap().to_owned();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let output = File::create(sandbox.write(".input", input).path(".output")).unwrap();
    let status = Command::new("sh")
        .args(["-c", command])
        .current_dir(sandbox.path(""))
        .envs(sandbox.command().get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env("PATH", std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&path))).unwrap())
        .stdin(File::open(sandbox.path(".input")).unwrap())
        .stdout(output.try_clone().unwrap())
        .stderr(output)
        .status();
    (status.unwrap().code(), sandbox.read(".output"))
}

fn fits(expected: &[String], found: &[String]) -> bool {
    match expected {
        [] => found.is_empty(),
        [gap, rest @ ..] if gap.trim() == "…" => (0..=found.len()).any(|skipped| fits(rest, &found[skipped..])),
        [line, rest @ ..] => found.first().is_some_and(|first| line_fits(line, first)) && fits(rest, &found[1..]),
    }
}

fn line_fits(expected: &str, found: &str) -> bool {
    let Some((start, rest)) = expected.split_once('…') else { return expected == found };
    found.strip_prefix(start).is_some_and(|found| {
        (0..=found.len()).filter_map(|skipped| found.get(skipped..)).any(|end| line_fits(rest, end))
    })
}

#[test]
fn an_example_that_shows_other_output_fails() {
    let sandbox = Sandbox::new();
    assert_eq!(run_command(&sandbox, "houserules --help\n…\nUsage: house… [COMMAND]\n…\n"), Ok(()));
    for wrong in ["houserules --help\n", "houserules --help\n…\nUsage: chess…\n…\n", "houserules juggle\n…\n"] {
        assert!(run_command(&sandbox, wrong).is_err(), "{wrong}");
    }
}
