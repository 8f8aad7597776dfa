mod format;
mod mistakes;
mod spellings;
mod trees;

use houserules_rules::FileId;
use houserules_syntax::parse;

/// The tree of a text that has no mistake, written out without its spans.
#[track_caller]
fn shape(text: &str) -> String {
    let (file, mistakes) = parse(FileId(0), text);
    assert!(mistakes.is_empty(), "{text}\n{mistakes:#?}");
    let written = format!("{:?}", file.declarations);
    let mut parts = written.split("Span { file");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |shape, part| shape + part.split_once('}').unwrap().1)
}
