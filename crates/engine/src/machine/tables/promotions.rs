//! Where the moves of a plan promote its piece.

use houserules_rules::{KindId, Node, PlaceId, Set};

use super::contents::is_static;
use super::geometry::Table;
use super::shapes::Shapes;
use crate::Move;
use crate::bits::Bits;
use crate::machine::Code;
use crate::plan::Reads;

#[derive(Clone)]
enum Zone<B> {
    Fixed(B),
    ByOrigin(Table<B>),
}

#[derive(Clone)]
pub struct Promotions<B> {
    /// Every place on which some move ends in a promotion.
    pub zone: B,
    rules: Vec<(Zone<B>, Vec<KindId>)>,
}

impl<B: Bits> Promotions<B> {
    pub const NONE: Self = Self { zone: B::NONE, rules: Vec::new() };

    /// `None` if the places depend on more than where the move starts and ends.
    pub(super) fn new(code: &Code<B>, shapes: &mut Shapes<B>, index: usize) -> Option<Self> {
        let (plan, pattern, mut all) = (&code.plans[index], &code.patterns[index], Self::NONE);
        for (rule, (places, kinds)) in plan.promotions.iter().zip(&pattern.promotions) {
            if let Set::Const(zone) = &rule.places {
                all.zone |= B::of(zone);
                all.rules.push((Zone::Fixed(B::of(zone)), kinds.clone()));
                continue;
            }
            (is_static(Node::Set(&rule.places)) && !Reads::set(&rule.places).any(Reads::WAY)).then_some(())?;
            let (spans, starts) = (pattern.spans(&code.layout, plan), pattern.movers.bound() & code.layout.everywhere);
            let ends = |from: PlaceId| if starts.has(from) { spans[from.index()].ends } else { B::NONE };
            let pairs: usize = starts.places().map(|from| ends(from).count() as usize).sum();
            shapes.take_room(pairs * crate::plan::size(Node::Set(&rule.places)) / 8)?;
            let table = Table::new(&code.layout, |from| {
                let promotes = |&to: &PlaceId| {
                    shapes.scratch.focus(Move { from, to, ..pattern.blank });
                    shapes.scratch.work = 0;
                    places.get(code, &mut shapes.scratch).has(to)
                };
                let zone = (ends(from) & code.layout.everywhere).places().filter(promotes);
                zone.fold(B::NONE, |zone, to| zone | B::one(to))
            });
            shapes.scratch.fault.take().is_none().then_some(())?;
            all.zone = starts.places().fold(all.zone, |zone, from| zone | *table.at(from));
            all.rules.push((Zone::ByOrigin(table), kinds.clone()));
        }
        Some(if all.zone.any() { all } else { Self::NONE })
    }

    pub fn depend_on_origin(&self) -> bool {
        self.rules.iter().any(|(zone, _)| matches!(zone, Zone::ByOrigin(_)))
    }

    pub fn kinds(&self) -> impl Iterator<Item = KindId> {
        self.rules.iter().flat_map(|(_, kinds)| kinds).copied()
    }

    /// Visits the targets once for each kind that the piece may become there, and the rest with [`Move::NO_KIND`],
    /// until `visit` has enough. `from` matters only if they [depend on it](Self::depend_on_origin).
    #[inline(always)]
    pub fn split(&self, from: PlaceId, mut targets: B, mut visit: impl FnMut(KindId, B) -> bool) -> bool {
        for (zone, kinds) in &self.rules {
            let promoted = targets
                & match zone {
                    Zone::Fixed(places) => *places,
                    Zone::ByOrigin(table) => *table.at(from),
                };
            targets ^= promoted;
            if promoted.any() && kinds.iter().any(|&kind| visit(kind, promoted)) {
                return true;
            }
        }
        targets.any() && visit(Move::NO_KIND, targets)
    }
}
