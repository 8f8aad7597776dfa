//! The `as` spelling of a move, such as `{from}:{to}`.

use houserules_rules::MoveName;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part<'a> {
    Word(&'a str),
    From,
    To,
    /// The file of `to`.
    File,
    Piece,
    /// The kind that the piece becomes.
    New,
    Choice(usize),
}

/// No parts if the move has no spelling of its own.
pub(super) fn parts(name: &MoveName) -> impl Iterator<Item = Part<'_>> + Clone {
    let mut rest = name.spelling.as_deref().unwrap_or("");
    std::iter::from_fn(move || {
        let field = rest.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        if let Some((word, after)) = field
            && let Some(part) = field_named(name, word.trim())
        {
            rest = after;
            return Some(part);
        }
        let first = rest.chars().next()?.len_utf8();
        let (word, after) = rest.split_at(rest[first..].find('{').map_or(rest.len(), |brace| first + brace));
        rest = after;
        Some(Part::Word(word))
    })
}

fn field_named<'a>(name: &MoveName, word: &str) -> Option<Part<'a>> {
    let choice = name.choices.iter().position(|choice| crate::text::alike(&choice.name, word)).map(Part::Choice);
    let fields = [
        ("from", Part::From),
        ("to", Part::To),
        ("card", Part::To),
        ("file", Part::File),
        ("piece", Part::Piece),
        ("new", Part::New),
    ];
    choice.or_else(|| fields.into_iter().find(|(field, _)| field.eq_ignore_ascii_case(word)).map(|(_, part)| part))
}

/// Whether the way that the move is written says where it ends.
pub(super) fn names_target(name: &MoveName) -> bool {
    name.spelling.is_none() || parts(name).any(|part| matches!(part, Part::To | Part::File))
}
