//! Kinds that are written as another's letter with a `+` in front, as shogi's promoted pieces are. A kind says so by
//! its first symbol, like `+P`. A game that has any takes SFEN for its positions, and USI's spelling for its moves.

use houserules_rules::{KindId, Rules, Shape};

use crate::names;

/// The kind whose letter this one is written with.
pub(crate) fn origin(rules: &Rules, kind: KindId) -> Option<KindId> {
    let letter = rules.kinds[kind.index()].symbols.first()?.strip_prefix('+')?.parse().ok()?;
    names::lettered(rules, letter).filter(|&origin| origin != kind)
}

/// The kind that is written as this one with a `+`.
pub(crate) fn form_of(rules: &Rules, kind: KindId) -> Option<KindId> {
    names::kind_ids(rules).find(|&other| origin(rules, other) == Some(kind))
}

pub(crate) fn in_game(rules: &Rules) -> bool {
    rules.players.len() == 2
        && matches!(rules.board.shape, Shape::Grid { .. })
        && names::kind_ids(rules).any(|kind| origin(rules, kind).is_some())
}
