//! Forsyth-Edwards Notation. The `as` of a mark or a counter says which field of it that one fills.

mod castling;
mod read;
mod write;

use houserules_rules::{Counter, Holding, Mark, OptionValue, Rules, Scope, Shape};

pub use read::fen_move_number;
pub(super) use read::read;
pub(super) use write::write;

/// What a game has of the things that a FEN describes.
struct Layout<'a> {
    files: usize,
    ranks: usize,
    castling: Option<&'a Mark>,
    passed: Option<&'a Mark>,
    /// The marks that are written as a sign after a piece.
    signs: Vec<(char, &'a Mark)>,
    halfmoves: Option<&'a Counter>,
    /// The checks that each player has given, and how many win.
    checks: Option<(&'a Counter, i32)>,
}

impl<'a> Layout<'a> {
    fn of(rules: &'a Rules) -> Option<Self> {
        let Shape::Grid { files, ranks, .. } = rules.board.shape else { return None };
        let mark = |spelling| rules.marks.iter().find(|mark| mark.spelling.as_deref() == Some(spelling));
        let sign =
            |mark: &'a Mark| Some((mark.spelling.as_deref()?.parse().ok().filter(char::is_ascii_punctuation)?, mark));
        let checks = |counter: &'a Counter| {
            let (limit, _) = counter.spelling.as_deref().filter(|_| counter.scope == Scope::Player)?.split_once('+')?;
            Some((counter, limit.parse().ok().or_else(|| number_option(rules, limit.trim_matches(['{', '}'])))?))
        };
        (rules.players.len() == 2 && rules.board.holding != Holding::Shared).then(|| Self {
            files,
            ranks,
            castling: mark("KQkq"),
            passed: mark("e3"),
            signs: rules.marks.iter().filter_map(sign).collect(),
            halfmoves: rules.counters.iter().find(|counter| counter.spelling.as_deref() == Some("0")),
            checks: rules.counters.iter().find_map(checks),
        })
    }
}

fn number_option(rules: &Rules, name: &str) -> Option<i32> {
    match rules.options.iter().find(|option| option.name == name)?.value {
        OptionValue::Number(number) => Some(number),
        _ => None,
    }
}

/// A mark per player is one field of a FEN all the same.
fn marked(game: &dyn houserules_engine::Game, mark: &Mark) -> houserules_rules::Places {
    (0..mark.natural.len()).fold(Default::default(), |all, index| all | game.mark(mark.slot(index)))
}
