mod built_in;
mod cards;
mod extends;
mod later_names;
mod limits;
mod measures;
mod mistakes;
mod oversized;
mod settings;

use houserules_check::{NoFiles, Program};
use houserules_rules::Diagnostic;

/// One line for each diagnostic.
fn summary(program: &Program, diagnostics: &[Diagnostic]) -> String {
    let line = |diagnostic: &Diagnostic| {
        let source = &program.sources()[usize::from(diagnostic.at.span.file.0)];
        let (line, column) = source.line_and_column(diagnostic.at.span.start);
        format!("{}:{line}:{column}: {} {}\n", source.name, diagnostic.code.as_str(), diagnostic.message)
    };
    diagnostics.iter().map(line).collect()
}

fn check(text: &str) -> String {
    let program = Program::read("mine.game", text, &NoFiles);
    summary(&program, &program.check())
}

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../docs/{name}.md", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
