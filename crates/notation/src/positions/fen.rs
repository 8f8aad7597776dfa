//! Forsyth-Edwards Notation. The `as` of a mark or a counter says which field of it that one fills.

mod castling;
mod passing;
mod read;
mod write;

use houserules_engine::{Game, Position};
use houserules_rules::{Counter, Holding, Mark, OptionValue, Places, PlayerId, Rules, Scope, Shape};

pub use castling::is_shuffled;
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

/// The rooks that may still castle.
pub(crate) fn castling_rights(game: &dyn Game) -> Places {
    Layout::of(game.rules()).and_then(|layout| layout.castling).map(|mark| marked(game, mark)).unwrap_or_default()
}

/// The position after an annotator's null move, in a game for two.
pub fn without_a_move(game: &dyn Game) -> Position {
    let (mover, layout) = (PlayerId(1 - game.mover().0), Layout::of(game.rules()));
    let mut position = Position { mover, previous: None, round_over: None, progress: None, ..game.position() };
    if let Some(mark) = layout.as_ref().and_then(|layout| layout.passed) {
        (0..mark.natural.len()).for_each(|index| position.marks[mark.slot(index).index()] = Some(Places::NONE));
    }
    if let Some(counter) = layout.and_then(|layout| layout.halfmoves) {
        let quiet = game.counter(counter.first_slot).saturating_add(1).min(counter.bounds.1);
        position.counters[counter.first_slot.index()] = Some(quiet);
    }
    position
}

/// A square that is marked as passed, though no pawn can just have passed it.
pub(super) fn never_passed(rules: &Rules, position: &Position) -> Option<houserules_rules::PlaceId> {
    let layout = Layout::of(rules)?;
    let mark = layout.passed?;
    let marked = position.marks[mark.first_slot.index()].filter(|places| places.len() == 1)?;
    marked.first().filter(|&place| !passing::is_possible(rules, &layout, mark, position, place))
}

/// A mark per player is one field of a FEN all the same.
fn marked(game: &dyn Game, mark: &Mark) -> Places {
    (0..mark.natural.len()).fold(Default::default(), |all, index| all | game.mark(mark.slot(index)))
}
