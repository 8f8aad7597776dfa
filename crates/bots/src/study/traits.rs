//! The broad facts about a game that decide how it is searched.

use houserules_rules::{Cond, Form, LimitKind, Node, Rules, Set, Side, Stmt};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    /// Two players, and nothing left to chance once play has begun.
    pub is_duel: bool,
    /// Pieces are put down and never move, so the game ends soon whatever is played.
    pub fills_board: bool,
    /// A rule may rule out some moves because others exist, as a compulsory capture does.
    pub compels: bool,
    /// Rules take pieces off, or turn them over, besides what a move captures.
    pub has_side_effects: bool,
    /// Some move takes a piece without moving.
    pub has_removals: bool,
    /// Some move adds a piece.
    pub has_puts: bool,
    /// Every move may be made on any empty place.
    pub puts_freely: bool,
}

impl Traits {
    pub fn of(rules: &Rules) -> Self {
        let mut changes_sides =
            |node| matches!(node, Node::Stmt(Stmt::SetCounter(slot, _)) if Some(*slot) == rules.course.sides_changed);
        let moves = rules.sides.iter().flat_map(|side| &side.moves);
        let moves: Vec<_> = moves
            .filter(|rule| !rule.effects.iter().any(|step| Node::Stmt(step).contains(&mut changes_sides)))
            .collect();
        let has_form = |test: fn(&Form) -> bool| moves.iter().any(|rule| test(&rule.form));
        let mut limits = rules.sides.iter().flat_map(|side| &side.limits);
        let mut removes =
            |node| matches!(node, Node::Stmt(Stmt::Remove(_) | Stmt::Flick(_) | Stmt::Become { owner: Some(_), .. }));
        let mut effects = rules.sides.iter().flat_map(|side| {
            side.moves.iter().flat_map(|rule| &rule.effects).chain(&side.after_move).chain(&side.after_turn)
        });
        Self {
            is_duel: rules.players.len() == 2 && !rules.has_chance_in_play(),
            fills_board: has_form(|form| matches!(form, Form::Put { .. }))
                && !has_form(|form| !matches!(form, Form::Put { .. })),
            compels: limits.any(|limit| matches!(limit.kind, LimitKind::Prefer { .. } | LimitKind::Most { .. })),
            has_side_effects: effects.any(|stmt| Node::Stmt(stmt).contains(&mut removes)),
            has_removals: has_form(|form| matches!(form, Form::Take(_))),
            has_puts: has_form(|form| matches!(form, Form::Put { .. })),
            puts_freely: rules.sides.iter().all(is_free),
        }
    }
}

fn is_free(side: &Side) -> bool {
    let mut turn = &side.turn[..];
    while let [Stmt::Rule(_, steps)] = turn {
        turn = steps;
    }
    let is_one_move =
        matches!(turn, [Stmt::Move { offer, .. }] if offer.from.is_none() && offer.condition == Cond::Const(true));
    let is_anywhere = matches!(&side.moves[..], [rule] if rule.choices.is_empty()
        && rule.condition == Cond::Const(true)
        && matches!(rule.form, Form::Put { places: Set::Empty, .. }));
    is_one_move && is_anywhere && side.limits.is_empty()
}
