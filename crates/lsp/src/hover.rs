//! What is shown for the word under the pointer, in Markdown.

use houserules_reading::Readings;
use houserules_rules::{DeclarationId, EntryKind};
use houserules_syntax::{FORMS, Token};

use crate::names::{Meaning, Names, keyword_of};

const MOST_LINES: usize = 12;

pub fn describe(names: &Names, token: &Token) -> Option<String> {
    let sources = names.program.sources();
    match names.meaning(token) {
        Some(Meaning::Declared(id, _)) => {
            let declaration = &names.declarations[id.index()];
            let span = declaration.latest().span;
            let source = &sources[usize::from(span.file.0)];
            let removed = if declaration.removal.is_some() { ", removed" } else { "" };
            let (kind, line) = (keyword_of(declaration.kind), source.line_and_column(span.start).0);
            let place = format!("{kind} in {}:{line}{removed}", plain(&source.name));
            Some(
                in_words(names, id)
                    .into_iter()
                    .chain([code(&source.text[span.range()]), place])
                    .collect::<Vec<_>>()
                    .join("\n\n"),
            )
        }
        Some(Meaning::Parent(file)) => {
            let about = names.program.about(file).map(|about| plain(about) + "\n\n");
            Some(about.unwrap_or_default() + &plain(&sources[usize::from(file.0)].name))
        }
        Some(Meaning::Local(_)) => None,
        None => keyword(&token.text).filter(|_| token.is_word()),
    }
}

/// A declaration's sentence, unless it is out of date, and its reading. A game with a mistake has no readings.
fn in_words(names: &Names, id: DeclarationId) -> Vec<String> {
    let declaration = &names.declarations[id.index()];
    let written = declaration.sentence.as_ref();
    let Ok(rules) = names.program.resolve(&[]) else {
        let is_current = |(_, span): &&(String, _)| declaration.latest().span.holds(*span);
        return written.filter(is_current).map(|(text, _)| plain(text)).into_iter().collect();
    };
    let sentence = match rules.entry_of(id).map(|id| rules.entry(id)) {
        Some(entry) => rules.has_own_sentence(entry).then(|| plain(&entry.sentence)),
        None => written.map(|(text, _)| plain(text)),
    };
    let has_body = !matches!(declaration.kind, EntryKind::Note | EntryKind::Piece);
    sentence.into_iter().chain(has_body.then(|| format!("Reading: {}", plain(&rules.reading_of(id))))).collect()
}

/// How a word of the language is used.
pub fn keyword(word: &str) -> Option<String> {
    let forms = FORMS.iter().filter(|form| form.word == word);
    let models: Vec<_> = forms.map(|form| format!("`{word}` in {}:\n\n{}", form.what, code(form.model))).collect();
    (!models.is_empty()).then(|| models.join("\n\n"))
}

/// A user's text, which must not become a link or a picture.
pub fn plain(text: &str) -> String {
    let escape = |sign| "\\`*_[]<>&#~|".contains(sign).then_some('\\').into_iter().chain([sign]);
    text.chars().flat_map(escape).collect()
}

fn code(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().take(MOST_LINES + 1).collect();
    if let Some(last) = lines.get_mut(MOST_LINES) {
        *last = "…";
    }
    let longest_run = text.split(|sign| sign != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}houserules\n{}\n{fence}", lines.join("\n"))
}
