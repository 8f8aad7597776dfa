//! Pieces that can never move.

use houserules_engine::Piece;
use houserules_rules::{Code, Diagnostic, Form, KindId, Node, Places, Rules, Selection, Set, Stmt, Which};

use super::Subject;
use crate::Route;
use crate::faults::title_line;
use crate::proof::Proof;
use crate::words::{listed, name};

pub(super) fn find(subject: &Subject, proof: &Proof) -> Vec<Diagnostic> {
    let rules = &subject.rules;
    let mut findings = Vec::new();
    for kind in (0..rules.kinds.len()).map(KindId::new) {
        let pieces = rules.player_ids().map(|owner| Piece { owner, kind });
        let in_use: Vec<Piece> = pieces.filter(|&piece| is_meant_to_move(rules, piece)).collect();
        let stuck: Vec<Piece> = in_use.iter().copied().filter(|&piece| proof.stays_put(piece)).collect();
        let Some(&first) = stuck.first() else { continue };
        let owners: Vec<_> = stuck.iter().map(|piece| name(rules, piece.owner)).collect();
        let whose = if stuck == in_use { String::new() } else { format!(" of {}", listed(&owners)) };
        findings.push(subject.shown(describe(rules, first, &whose), &Route::default()));
    }
    findings
}

fn describe(rules: &Rules, piece: Piece, whose: &str) -> Diagnostic {
    let kind = &rules.kinds[piece.kind.index()];
    let message = format!("the {}{whose} can never move", kind.name);
    let spans: Vec<_> = moves_of(rules, piece).map(|index| rules.entry(rules.moves[index].entry).span).collect();
    let finding = match spans.iter().min_by_key(|span| span.file) {
        Some(&span) => {
            let help = match waiting_area(rules, piece) {
                Some(area) => format!(
                    "every {0} starts in `{area}`, and `{0}` means those on the board: write `{0} in ({area} or board)`",
                    kind.name
                ),
                None => "see whether its directions lead to places of this board, and whether a rule forbids it".into(),
            };
            Diagnostic::new(Code::NeverMoves, span, message, help).labelled("this move is never legal")
        }
        None => {
            let help = format!(
                "give it a move, such as `move {0}_step: {0} goes every_way to empty`; a piece that is meant to stand \
                 still is set out by a rule, as in `before game {{ put {0} on … }}`",
                kind.name
            );
            Diagnostic::new(Code::NeverMoves, rules.entry(kind.entry).span, message, help)
                .labelled("no move is for this piece")
        }
    };
    if finding.at.span.file.0 == 0 { finding } else { finding.also(title_line(rules), "with these house rules") }
}

/// The area in which all such pieces start, if no move takes one from there.
fn waiting_area(rules: &Rules, piece: Piece) -> Option<&str> {
    let set_up = rules.setup.iter().filter(|&&(_, owner, kind)| Piece { owner, kind } == piece);
    let starts: Places = set_up.map(|&(place, ..)| place).collect();
    let area = starts.first().filter(|_| (starts & rules.board.on_board).is_empty())?;
    let passes_over = |index: usize| match &rules.sides[piece.owner.index()].moves[index].form {
        Form::Go { pieces: Selection { places: Set::Const(places), .. }, .. } => !places.contains(area),
        _ => false,
    };
    moves_of(rules, piece).all(passes_over).then(|| rules.board.name(area))
}

fn covers(pieces: &Selection, piece: Piece) -> bool {
    let holds = |which: &Which, index: usize| !matches!(which, Which::Among(bits) if bits >> index & 1 == 0);
    holds(&pieces.owners, piece.owner.index()) && holds(&pieces.kinds, piece.kind.index())
}

/// The indices of the moves by which a piece goes somewhere.
fn moves_of(rules: &Rules, piece: Piece) -> impl Iterator<Item = usize> {
    let moves = rules.sides[piece.owner.index()].moves.iter().enumerate();
    moves
        .filter(move |(_, rule)| matches!(&rule.form, Form::Go { pieces, .. } if covers(pieces, piece)))
        .map(|(index, _)| index)
}

/// Pieces that are only put down are not, and nor are those that the rules move by themselves.
fn is_meant_to_move(rules: &Rules, piece: Piece) -> bool {
    let side = &rules.sides[piece.owner.index()];
    let is_set_up = rules.setup.iter().any(|&(_, owner, kind)| Piece { owner, kind } == piece);
    let is_promoted = side.promotions.iter().any(|promotion| {
        let mut promoted = rules.setup.iter().filter(|(_, _, kind)| promotion.kinds >> kind.0 & 1 == 1);
        promotion.into.contains(&piece.kind) && promoted.any(|&(_, owner, _)| owner == piece.owner)
    });
    let others_go = side.moves.iter().any(|rule| matches!(rule.form, Form::Go { .. }));
    let is_sent = rules.contains(|node| match node {
        Node::Stmt(Stmt::Send(pieces, _)) => {
            let is_by_name = matches!(pieces.kinds, Which::Among(bits) if bits.count_ones() == 1);
            is_by_name && covers(pieces, piece) && matches!(pieces.places, Set::Const(_))
        }
        Node::Stmt(Stmt::Flick(_)) => true,
        _ => false,
    });
    (is_set_up || is_promoted) && others_go && !is_sent
}
