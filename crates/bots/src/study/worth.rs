//! What each kind of piece is worth, from how it moves and what it can become.

use houserules_engine::Piece;
use houserules_rules::{Node, Num, Places, PlayerId, Rules, Set, Stmt};

use super::distances::range;
use super::{Group, Movement, all_kinds, has_bit, pieces_of, starts};

/// The worth of the least piece. Every other part of a position's value is scaled to it.
pub(crate) const UNIT: i32 = 100;
/// The share of a promotion's gain that a piece is worth beforehand.
const PROMISE: f32 = 0.025;

/// Pieces of some kinds become one of some others in a zone.
pub(crate) struct Promotion {
    pub kinds: u32,
    pub zone: Places,
    pub into: u32,
}

pub(crate) fn promotions(rules: &Rules, player: PlayerId) -> Vec<Promotion> {
    let side = &rules.sides[player.index()];
    let mut found = Vec::new();
    for promotion in &side.promotions {
        if let Set::Const(zone) = &promotion.places {
            let into = promotion.into.iter().fold(0, |bits, kind| bits | 1 << kind.0);
            found.push(Promotion { kinds: promotion.kinds, zone: **zone, into });
        }
    }
    side.each_root_of_play(&mut |root| {
        root.contains(&mut |node| {
            if let Node::Stmt(Stmt::Become { pieces, kind: Some(kind), .. }) = node
                && let Some(Group { owners, kinds, zone }) = Group::selected(pieces)
                && has_bit(owners, player.index())
            {
                let into = if let Num::Const(kind @ 0..32) = kind { 1 << kind } else { all_kinds(rules) };
                found.push(Promotion { kinds, zone, into });
            }
            false
        });
    });
    found
}

/// For each player and kind, from the movements in that same order.
pub(crate) fn worths(rules: &Rules, movements: &[Vec<Movement>]) -> Vec<Vec<i32>> {
    let raw = |player: PlayerId| -> Vec<f32> {
        let breadth = |piece: Piece| mean_breadth(rules, piece, &movements[player.index()][piece.kind.index()]);
        let (breadths, promotions) =
            (pieces_of(rules, player).map(breadth).collect::<Vec<_>>(), promotions(rules, player));
        let with_promise = |(kind, &own): (usize, &f32)| {
            let into = promotions.iter().filter(|rule| has_bit(rule.kinds, kind)).fold(0, |all, rule| all | rule.into);
            let reachable = breadths.iter().enumerate().filter(|&(kind, _)| has_bit(into, kind));
            own + PROMISE * (reachable.fold(own, |best, (_, &other)| best.max(other)) - own)
        };
        breadths.iter().enumerate().map(with_promise).collect()
    };
    let raw: Vec<Vec<f32>> = rules.player_ids().map(raw).collect();
    let least = raw.iter().flatten().copied().filter(|&breadth| breadth > 0.0).fold(f32::MAX, f32::min).max(1.0);
    let scaled = |breadth: &f32| ((breadth / least * UNIT as f32) as i32).clamp(UNIT, 20 * UNIT);
    raw.iter().map(|side| side.iter().map(scaled).collect()).collect()
}

/// Over the places that the piece can come to and move from.
fn mean_breadth(rules: &Rules, piece: Piece, movement: &Movement) -> f32 {
    let starts = starts(rules, piece);
    let places = if starts.is_empty() { rules.board.on_board } else { range(starts, movement) };
    let breadths = places.iter().map(|place| movement.from[place.index()].breadth()).filter(|&breadth| breadth > 0.0);
    let (sum, count) = breadths.fold((0.0, 0), |(sum, count), breadth| (sum + breadth, count + 1));
    sum / count.max(1) as f32
}
