//! Mistakes as an editor shows them.

use houserules_rules::{Diagnostic, Label, Severity, Span};
use houserules_syntax::tokens;
use serde_json::{Value, json};

use crate::documents::{Loaded, OWN};
use crate::lines::Lines;

const MOST_SHOWN: usize = 200;

/// The parameters of `textDocument/publishDiagnostics`.
pub fn published(loaded: &Loaded, mistakes: &[Diagnostic]) -> Value {
    let text = loaded.text(OWN);
    let lines = Lines::new(text);
    let extends =
        tokens(OWN, text).iter().find(|token| token.is("extends")).map_or(Span::default(), |token| token.span);
    let shown = mistakes.iter().take(MOST_SHOWN).map(|mistake| {
        let labels = || std::iter::once(&mistake.at).chain(&mistake.related);
        // A mistake in a parent is shown at this file's part in it, or else where the parent is named.
        let here = labels().find(|label| label.span.file == OWN);
        let related = |label: &Label| Some(json!({ "location": loaded.location(label.span)?, "message": label.text }));
        json!({
            "range": lines.range(here.map_or(extends, |label| label.span)),
            "severity": if mistake.severity() == Severity::Error { 1 } else { 2 },
            "code": mistake.code.as_str(),
            "source": "houserules",
            "message": message(loaded, mistake),
            "relatedInformation": labels().filter(|&label| Some(label) != here).filter_map(related).collect::<Vec<_>>(),
        })
    });
    let version = &loaded.documents.open[loaded.uri].version;
    json!({ "uri": loaded.uri, "version": version, "diagnostics": shown.collect::<Vec<_>>() })
}

fn message(loaded: &Loaded, mistake: &Diagnostic) -> String {
    let mut message = mistake.message.clone();
    if mistake.at.span.file != OWN {
        message = format!("in {}: {message}", loaded.program.sources()[usize::from(mistake.at.span.file.0)].name);
    } else if mistake.at.text != "here" {
        message += &format!(" ({})", mistake.at.text);
    }
    if mistake.help.is_empty() { message } else { format!("{message}\nhelp: {}", mistake.help) }
}
