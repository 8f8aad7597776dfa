use std::path::Path;

use houserules_check::Program;
use houserules_rules::{Code, Diagnostic, Severity};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::output::{self, counted};
use crate::{files, flags, load, report};

/// Find the mistakes in rule files
///
/// Reads each file, plays its examples, and then plays random games to find what only play brings out.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules check grandma.game")]
pub struct Args {
    /// Rule files, folders of them, or built-in games
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,
    /// Fail on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Say which engine runs each game, and which rule keeps it from the compiled one
    #[arg(long, short)]
    verbose: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

#[derive(PartialEq, Serialize)]
struct Finding {
    file: String,
    line: usize,
    column: usize,
    severity: &'static str,
    code: &'static str,
    message: String,
    label: String,
    help: String,
}

impl Finding {
    fn new(program: &Program, diagnostic: &Diagnostic) -> Self {
        let source = &program.sources()[usize::from(diagnostic.at.span.file.0)];
        let (line, column) = source.line_and_column(diagnostic.at.span.start);
        Self {
            file: source.name.clone(),
            line,
            column,
            severity: report::severity_name(diagnostic.severity()),
            code: diagnostic.code.as_str(),
            message: diagnostic.message.clone(),
            label: diagnostic.at.text.clone(),
            help: diagnostic.help.clone(),
        }
    }
}

pub fn run(args: &Args) -> Result {
    let mut findings = Vec::new();
    for (name, program) in args.files.iter().flat_map(|name| programs(name)) {
        match program {
            Ok(program) => check(args, &name, &program, &mut findings)?,
            Err(Failure::Input { message, help }) => {
                if !args.json {
                    let heading = report::heading(Severity::Error, Some(Code::Unreadable), &message);
                    output::note_styled(&(heading + &report::help(&help)));
                }
                let (severity, code) = (report::severity_name(Severity::Error), Code::Unreadable.as_str());
                findings.push(Finding {
                    file: name,
                    line: 1,
                    column: 1,
                    severity,
                    code,
                    message,
                    label: String::new(),
                    help,
                });
            }
            Err(other) => return Err(other),
        }
    }
    if args.json {
        output::json(&findings)?;
    }
    let fails = |finding: &Finding| args.deny_warnings || finding.severity == report::severity_name(Severity::Error);
    if findings.iter().any(fails) { Err(Failure::Reported) } else { Ok(()) }
}

/// What one word of the command line stands for, read as it is asked for.
fn programs(name: &str) -> Box<dyn Iterator<Item = (String, Result<Program>)>> {
    let only = |program| Box::new(std::iter::once((name.to_owned(), program)));
    if !Path::new(name).is_dir() {
        return only(load::program(name));
    }
    match files::game_files_in(Path::new(name)) {
        Ok(paths) if paths.is_empty() => only(Err(Failure::input(format!("there is no `.game` file in `{name}`")))),
        Ok(paths) => Box::new(
            paths
                .into_iter()
                .map(|path| (path.display().to_string(), files::read_program(&path).map_err(Failure::input))),
        ),
        Err(message) => only(Err(Failure::input(message))),
    }
}

/// A mistake in a file that several games extend is told only once.
fn check(args: &Args, name: &str, program: &Program, findings: &mut Vec<Finding>) -> Result {
    let (diagnostics, rules) = houserules_analysis::check_all(program);
    let count =
        |diagnostics: &[Diagnostic], severity| diagnostics.iter().filter(|one| one.severity() == severity).count();
    let is_new = |diagnostic: &&Diagnostic| {
        let finding = Finding::new(program, diagnostic);
        let is_new = !findings.contains(&finding);
        findings.extend(is_new.then_some(finding));
        is_new
    };
    let new: Vec<Diagnostic> = diagnostics.iter().filter(is_new).cloned().collect();
    if !args.json {
        report::show(program.sources(), &new);
        let counts =
            [(count(&diagnostics, Severity::Error), "error"), (count(&diagnostics, Severity::Warning), "warning")];
        let counts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
        let all_well =
            if program.is_part() { "ok as a part for games to extend (it has no `game` line)" } else { "ok" };
        output::say(format!("{name}: {}", if counts.is_empty() { all_well.into() } else { counts.join(", ") }))?;
    }
    if let Some(rules) = rules.filter(|_| args.verbose) {
        let line = match houserules_fast::interpreted_rules(&rules) {
            Ok(slow) if slow.is_empty() => "  engine: compiled".to_owned(),
            Ok(slow) => {
                let cited: Vec<_> = slow.iter().map(|&rule| flags::cited(&rules, rule)).collect();
                format!("  engine: compiled, with the interpreter for {}", cited.join("; "))
            }
            Err(refusal) => format!("  engine: interpreter, because {}", flags::held_back(&rules, &refusal)),
        };
        if args.json { output::note(line) } else { output::say(line)? }
    }
    Ok(())
}
