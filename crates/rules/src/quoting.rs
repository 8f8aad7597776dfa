//! Declarations as their files have them, for showing to people.

use crate::{Entry, EntryId, EntryKind, FileId, Rules, Source, Span};

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

impl Rules {
    pub fn source(&self, file: FileId) -> &Source {
        &self.sources[usize::from(file.0)]
    }

    pub fn text(&self, span: Span) -> &str {
        self.source(span.file).text.get(span.range()).unwrap_or_default()
    }

    /// A declaration on one line, without its comments.
    pub fn declaration(&self, entry: &Entry) -> String {
        let lines = self.text(entry.span).lines().map(|line| {
            let mut is_quoted = false;
            let is_comment = |sign| {
                is_quoted ^= QUOTES.contains(&sign);
                sign == '#' && !is_quoted
            };
            line.split(is_comment).next().unwrap_or_default()
        });
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    /// What a declaration says: all of it but its first word, its name and its sentence.
    pub fn body(&self, entry: &Entry) -> String {
        let text = self.declaration(entry);
        let start = words(&text).take(3).find(|word| word.to_lowercase() == entry.name);
        let rest = start.map_or(&*text, |name| &text[name.as_ptr().addr() - text.as_ptr().addr() + name.len()..]);
        let body = match rest.splitn(3, QUOTES).collect::<Vec<_>>()[..] {
            [before, _, after] if !before.contains([':', '{']) && !before.ends_with("as ") => {
                format!("{}{after}", before.trim_end())
            }
            _ => rest.to_owned(),
        };
        body.trim_start_matches([':', ' ']).to_owned()
    }

    /// The definitions, counters and marks that a text names. Definitions leave no other trace in the rules.
    pub fn named_in(&self, text: &str) -> Vec<EntryId> {
        let mut found = Vec::new();
        for word in text.split(QUOTES).step_by(2).flat_map(words).map(str::to_lowercase) {
            let is_it = |entry: &Entry| {
                matches!(entry.kind, EntryKind::Definition | EntryKind::Counter | EntryKind::Mark) && entry.name == word
            };
            found.extend(self.entries.iter().position(is_it).map(EntryId::new).filter(|id| !found.contains(id)));
        }
        found
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric() && sign != '_').filter(|word| !word.is_empty())
}
