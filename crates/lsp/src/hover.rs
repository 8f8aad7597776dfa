//! What is shown for the word under the pointer, in Markdown.

use houserules_rules::Source;
use houserules_syntax::ast::DeclarationKind;
use houserules_syntax::{FORMS, Token, parse};

use crate::names::{Meaning, Names, in_force};

const MOST_LINES: usize = 12;

pub fn describe(sources: &[Source], names: &Names, token: &Token) -> Option<String> {
    match names.meaning(token) {
        Some(Meaning::Declared(entries)) => {
            let (span, (kind, sentence)) = (entries[0].span, in_force(&entries));
            let source = &sources[usize::from(span.file.0)];
            let sentence = sentence.map_or(String::new(), |sentence| plain(sentence) + "\n\n");
            let line = source.line_and_column(span.start).0;
            let removed = if names.removed.contains(&entries[0].name) { ", removed" } else { "" };
            Some(format!(
                "{sentence}{}\n\n{kind} in {}:{line}{removed}",
                code(&source.text[span.range()]),
                plain(&source.name)
            ))
        }
        Some(Meaning::Parent(file)) => {
            let source = &sources[usize::from(file.0)];
            let about = parse(file, &source.text).0.declarations.into_iter().find_map(|one| match one.kind {
                DeclarationKind::About(about) => Some(plain(&about.text) + "\n\n"),
                _ => None,
            });
            Some(about.unwrap_or_default() + &plain(&source.name))
        }
        Some(Meaning::Local(_)) => None,
        None => keyword(&token.text).filter(|_| token.is_word()),
    }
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
