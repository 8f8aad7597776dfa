mod built_in;

use houserules_check::Program;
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
