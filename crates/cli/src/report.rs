//! Mistakes in rule files, drawn for a terminal.

use std::io;

use houserules_engine::Fault;
use houserules_rules::{Code, Diagnostic, Label, Rules, Severity, Source};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};

use crate::failure::Failure;
use crate::output::{self, clean};

/// More than this many mistakes at once help nobody.
const MOST_SHOWN: usize = 50;
/// The characters shown of one line of a file, and of one message.
const LINE_WIDTH: usize = 160;
const MESSAGE_WIDTH: usize = 2000;

/// Shows mistakes on standard error.
pub fn show(sources: &[Source], diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().take(MOST_SHOWN) {
        output::note_styled(&(render(sources, diagnostic) + "\n"));
    }
    if diagnostics.len() > MOST_SHOWN {
        output::note(format!("… and {} more", diagnostics.len() - MOST_SHOWN));
    }
}

pub fn fail(sources: &[Source], diagnostics: &[Diagnostic]) -> Failure {
    show(sources, diagnostics);
    Failure::Reported
}

/// Shows a mistake that play has brought out.
pub fn fault(rules: &Rules, fault: Fault) -> Failure {
    fail(&rules.sources, &[houserules_analysis::describe_fault(rules, fault)])
}

pub fn heading(severity: Severity, code: Option<Code>, message: &str) -> String {
    let colour = if severity == Severity::Error { "1;31" } else { "1;33" };
    let code = code.map_or(String::new(), |code| format!("[{}]", code.as_str()));
    format!("{}: {}\n", paint(colour, &format!("{}{code}", severity_name(severity))), shorten(message))
}

pub fn severity_name(severity: Severity) -> &'static str {
    if severity == Severity::Error { "error" } else { "warning" }
}

pub fn help(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!(" {}: {}\n", paint("1;36", "help"), shorten(text).replace('\n', "\n       "))
}

fn paint(style: &str, text: &str) -> String {
    if output::is_colourful(&io::stderr()) { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(MESSAGE_WIDTH) {
        Some((end, _)) => clean(&text[..end]) + "…",
        None => clean(text),
    }
}

fn render(sources: &[Source], diagnostic: &Diagnostic) -> String {
    let mut text = heading(diagnostic.severity(), Some(diagnostic.code), &diagnostic.message);
    let mut waiting: Vec<&Label> = std::iter::once(&diagnostic.at).chain(&diagnostic.related).collect();
    // A mistake with no label, such as one in a `--set`, is in no file.
    waiting.retain(|label| !label.text.is_empty());
    while let Some(file) = waiting.first().map(|label| label.span.file) {
        let labels: Vec<&Label> = waiting.extract_if(.., |label| label.span.file == file).collect();
        if let Some(source) = sources.get(usize::from(file.0)) {
            text += &snippet(source, &labels);
        }
    }
    text + &help(&diagnostic.help)
}

fn snippet(source: &Source, labels: &[&Label]) -> String {
    let excerpt = Excerpt::new(source, labels);
    let marks = labels.iter().zip(&excerpt.spans).enumerate().map(|(index, (label, &(span, _)))| {
        let mark = if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
        mark(Some(shorten(&label.text)), span)
    });
    let report = miette::Report::new(MietteDiagnostic::new("").with_labels(marks)).with_source_code(excerpt);
    let colourful = output::is_colourful(&io::stderr());
    let theme = if colourful { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut drawn = String::new();
    // Writing to a string cannot fail.
    let _ = GraphicalReportHandler::new_themed(theme).with_context_lines(0).render_report(&mut drawn, report.as_ref());
    // Only the frame is wanted, not the empty heading above it.
    drawn.lines().skip_while(|line| !line.contains('╭')).map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A file as it may be shown: the labelled lines clean and clipped, and all others empty.
struct Excerpt {
    name: String,
    text: String,
    /// For each label, its span in `text` and its true column from 0.
    spans: Vec<(SourceSpan, usize)>,
}

impl Excerpt {
    fn new(source: &Source, labels: &[&Label]) -> Self {
        let starts: Vec<_> = labels.iter().map(|label| source.line_and_column(label.span.start)).collect();
        let mut spans = vec![(SourceSpan::from(0..0), 0); labels.len()];
        let mut text = String::new();
        for (line, number) in source.text.split('\n').zip(1..) {
            if let Some(&(_, column)) = starts.iter().find(|start| start.0 == number) {
                let is_long = line.chars().nth(LINE_WIDTH).is_some();
                let skipped = if is_long { column.saturating_sub(LINE_WIDTH / 2) } else { 0 };
                text += if skipped > 0 { "…" } else { "" };
                let shown = clean(&line.chars().skip(skipped).take(LINE_WIDTH).collect::<String>());
                let offset = |column: usize| {
                    let byte = shown.char_indices().nth(column.saturating_sub(skipped + 1));
                    text.len() + byte.map_or(shown.len(), |(byte, _)| byte)
                };
                for (index, &(_, first)) in starts.iter().enumerate().filter(|(_, start)| start.0 == number) {
                    let (last_line, last) = source.line_and_column(labels[index].span.end);
                    let last = if last_line == number { last.max(first) } else { usize::MAX };
                    spans[index] = ((offset(first)..offset(last)).into(), first - 1);
                }
                text += &shown;
                text += if line.chars().nth(skipped + LINE_WIDTH).is_some() { "… " } else { " " };
            }
            text.push('\n');
        }
        Self { name: clean(&source.name), text, spans }
    }
}

impl SourceCode for Excerpt {
    /// Gives whole lines, and counts columns in characters of the real file where miette would count bytes.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let before = self.text.get(..span.offset()).ok_or(MietteError::OutOfBounds)?;
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let last = span.offset() + span.len().saturating_sub(1);
        let rest = self.text.as_bytes().iter().skip(last).position(|&byte| byte == b'\n');
        let lines = self.text.get(start..rest.map_or(self.text.len(), |rest| last + rest + 1));
        let lines = lines.ok_or(MietteError::OutOfBounds)?;
        let column = self.spans.iter().find(|(known, _)| known == span).map_or(0, |&(_, column)| column);
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            lines.as_bytes(),
            (start, lines.len()).into(),
            before.matches('\n').count(),
            column,
            lines.matches('\n').count(),
        )))
    }
}
