//! Lowers a plan's conditions to masks on the places that its geometry gives.

use houserules_engine::machine::layout::{NOWHERE, Register};
use houserules_engine::machine::{Code, State};
use houserules_engine::plan::{Capture, Plan, Reads, Sieve, Subject, conjuncts, mask};
use houserules_engine::{Move, Piece};
use houserules_rules::{Cond, EntryId, Form, KindId, Node, PlaceId, Places, PlayerId, Selection, Set, Which};

use super::calm::Hooks;
use super::geometry::{Headings, Word};
use super::guard::Guard;
use super::sets::{bounds, everywhere, holding_pieces, is_static};

/// An index into the masks that are worked out once for each position.
pub(super) type MaskId = u8;

pub(super) const MASKS: usize = 16;
pub(super) const NO_PLACES: MaskId = 0;
pub(super) const EMPTY: MaskId = 1;
pub(super) const ENEMY: MaskId = 2;
pub(super) const OPEN: MaskId = 3;
pub(super) const ALL_PLACES: MaskId = 4;
/// Those from here on are the game's own.
pub(super) const FIRST_OWN_MASK: usize = 5;

/// Moves of one plan that share a geometry.
#[derive(Clone)]
pub(super) struct Gait<B> {
    pub register: Register,
    pub starts: MaskId,
    pub lands: MaskId,
    /// The moves to these places are judged by the machine.
    pub suspect: MaskId,
    pub from: B,
    pub to: B,
    /// Where the piece is promoted.
    pub zone: B,
    pub promotions: Vec<(B, Vec<KindId>)>,
    pub blank: Move,
    pub pattern: u16,
    /// An index into the moves of the offer.
    pub offered: u16,
    pub captures: bool,
    /// Whether the piece is the one that the guard keeps from attack.
    pub is_royal: bool,
    /// If all pieces move at once, by how much each place's number grows, modulo the width.
    pub stride: u16,
    pub headings: Option<Headings>,
}

impl<B: Word> Gait<B> {
    /// Whether it goes from any place to any that is open, with no more to ask.
    pub fn is_plain(&self, board: B) -> bool {
        (self.starts, self.lands, self.suspect) == (ALL_PLACES, OPEN, NO_PLACES)
            && (self.from, self.to, self.zone) == (board, board, B::NONE)
    }

    /// Where a move starts. `from` does not matter if all pieces move at once.
    #[inline(always)]
    pub fn start(&self, from: PlaceId, to: PlaceId) -> PlaceId {
        if self.stride == 0 { from } else { PlaceId(to.0.wrapping_sub(self.stride) % B::WIDTH as u16) }
    }

    #[inline(always)]
    pub fn complete(&self, from: PlaceId, to: PlaceId, becomes: KindId, occupied: B) -> Move {
        let from = self.start(from, to);
        Move {
            from,
            to,
            becomes,
            victim: if self.captures && occupied.has(to) { to } else { Move::NO_PLACE },
            way: self.headings.as_ref().map_or(self.blank.way, |table| table.at(from)[to.index() % crate::MOST_PLACES]),
            ..self.blank
        }
    }
}

pub(super) struct Gaits<'c, B> {
    pub code: &'c Code<B>,
    pub guard: Option<&'c Guard<B>>,
    /// The game's own masks so far.
    pub masks: Vec<Set>,
    /// The rules that make the machine judge most moves of some plan.
    pub interpreted: Vec<EntryId>,
}

fn pieces_on_board<B: Word>(code: &Code<B>, owners: u32, kinds: u32) -> Set {
    let places = Set::fixed(code.rules.board.on_board);
    Set::Pieces(Box::new(Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places }))
}

impl<B: Word> Gaits<'_, B> {
    /// All but what depends on the geometry. `sieves` are the plan's and the offer's.
    pub fn gait(&mut self, index: usize, from: B, landings: &Set, sieves: [Sieve; 2]) -> Option<Gait<B>> {
        let (code, plan) = (self.code, &self.code.plans[index]);
        if (code.lowering().set(landings).bound() & code.layout.shared).any() || Reads::set(landings).any(Reads::MOVE) {
            return None;
        }
        let (mut starts, mut lands, mut suspects) = (Vec::new(), vec![landings.clone()], Vec::new());
        let (mut is_guarded, mut slow_rules) = (false, Vec::new());
        for sieve in sieves {
            let (yes, no) = (Box::new(everywhere(code)), Box::new(Set::fixed(Places::NONE)));
            starts.extend(sieve.gates.into_iter().map(|gate| Set::If(Box::new(gate), yes.clone(), no.clone())));
            starts.extend(sieve.from);
            lands.extend(sieve.to);
            for (entry, cond) in sieve.rest {
                if entry.is_some() && entry == self.guard.map(|guard| guard.entry) {
                    is_guarded = true;
                } else if let Some(places) = self.fixed_targets(&cond) {
                    lands.push(Set::fixed(places.to_places()));
                } else {
                    let failing = failing_targets(code, plan, &cond);
                    slow_rules
                        .extend(failing.is_empty().then(|| entry.unwrap_or(code.rules.moves[plan.id.index()].entry)));
                    suspects.push(if failing.is_empty() { everywhere(code) } else { Set::Intersection(failing) });
                }
            }
        }
        // The masks are worked out even where the machine would never come to them.
        if starts.iter().chain(&lands).any(|set| Reads::set(set).any(Reads::CAN | Reads::RISK)) {
            return None;
        }
        let lands = Set::Intersection(lands);
        let promotions = promotions::<B>(plan)?;
        let is_royal = match self.guard {
            Some(guard) => {
                is_guarded.then(|| self.guard_suspects(guard, plan, from, &lands, &promotions, &mut suspects))?
            }
            None => false,
        };
        let (lands, to) = self.landing_mask(lands, plan.player)?;
        let is_go = matches!(plan.rule.form, Form::Go { .. });
        let gait = Gait {
            register: if is_go { code.layout.piece(Piece { owner: plan.player, kind: plan.kind }) } else { NOWHERE },
            starts: if starts.is_empty() { ALL_PLACES } else { self.mask_id(Set::Intersection(starts))? },
            lands,
            suspect: if suspects.is_empty() { NO_PLACES } else { self.mask_id(Set::Union(suspects))? },
            from,
            to,
            zone: promotions.iter().fold(B::NONE, |zone, (places, _)| zone | *places),
            promotions,
            blank: code.patterns[index].blank,
            pattern: index as u16,
            offered: 0,
            captures: plan.capture != Capture::Never,
            is_royal,
            stride: 0,
            headings: None,
        };
        self.interpreted.append(&mut slow_rules);
        Some(gait)
    }

    /// Adds the targets of the moves that checks and pins say nothing about, and answers whether the piece is royal.
    fn guard_suspects(
        &mut self,
        guard: &Guard<B>,
        plan: &Plan,
        from: B,
        lands: &Set,
        promotions: &[(B, Vec<KindId>)],
        suspects: &mut Vec<Set>,
    ) -> bool {
        let (code, player) = (self.code, plan.player);
        let is_calm = |captures| Hooks::of(plan, captures).calm_unless(code).is_some();
        let is_royal = guard.watches(player, plan.kind)
            && guard.plainly_royal >> plan.kind.0 & 1 == 1
            && promotions.is_empty()
            && from.any()
            && !(from & code.layout.shared).any();
        let is_stirring = plan.capture != Capture::Landing && !is_calm(false);
        self.interpreted.extend(is_stirring.then_some(guard.entry));
        if is_stirring || plan.kind == Move::NO_KIND || guard.watches(player, plan.kind) && !is_royal {
            suspects.push(everywhere(code));
            return false;
        }
        if plan.capture != Capture::Never && !is_calm(true) {
            suspects.push(pieces_on_board(code, !0, !0));
        } else if plan.capture != Capture::Never {
            let may_take = |piece: &Piece| bounds(code, lands, Some((piece.owner, Some(piece.kind)))).1.any();
            let watched = guard.watched_pieces(code).into_iter().filter(may_take);
            suspects.extend(watched.map(|piece| pieces_on_board(code, 1 << piece.owner.0, 1 << piece.kind.0)));
        }
        let to_watched = promotions.iter().filter(|(_, kinds)| kinds.iter().any(|&kind| guard.watches(player, kind)));
        suspects.extend(to_watched.map(|(places, _)| Set::fixed(places.to_places())));
        is_royal
    }

    /// Where a condition holds that asks only where the move ends.
    fn fixed_targets(&self, cond: &Cond) -> Option<B> {
        let code = self.code;
        (is_static(Node::Cond(cond)) && !Reads::cond(cond).any(Reads::FROM | Reads::WAY)).then_some(())?;
        let (cond, mut scratch) = (code.lowering().cond(cond), State::new(&code.layout, code.rules.locals));
        let holding = code.layout.on_board.places().filter(|&to| {
            scratch.focus(Move { to, ..Move::of(Default::default()) });
            cond.holds(code, &mut scratch)
        });
        let places = holding.fold(B::NONE, |all, to| all | B::one(to));
        scratch.fault.is_none().then_some(places)
    }

    /// The landings as a mask of the position within a fixed one.
    fn landing_mask(&mut self, lands: Set, player: PlayerId) -> Option<(MaskId, B)> {
        let code = self.code;
        let on_empty =
            Some(bounds(code, &lands, None)).filter(|(sure, possible)| sure == possible).map(|(sure, _)| sure);
        let [on_own, on_enemy] = [player, PlayerId(player.0 ^ 1)].map(|owner| holding_pieces(code, &lands, owner));
        match (on_empty, on_enemy, on_own == Some(B::NONE)) {
            (Some(empty), Some(enemy), true) if !enemy.any() => Some((EMPTY, empty)),
            (Some(empty), Some(enemy), true) if !empty.any() => Some((ENEMY, enemy)),
            (Some(empty), Some(enemy), true) if empty == enemy => Some((OPEN, empty)),
            _ => Some((self.mask_id(lands)?, code.layout.on_board)),
        }
    }

    fn mask_id(&mut self, set: Set) -> Option<MaskId> {
        let index = self.masks.iter().position(|known| *known == set).unwrap_or(self.masks.len());
        if index == self.masks.len() && FIRST_OWN_MASK + index < MASKS {
            self.masks.push(set);
        }
        (index < self.masks.len()).then_some((FIRST_OWN_MASK + index) as MaskId)
    }
}

/// Sets that each hold the end of every move that fails a condition.
fn failing_targets<B: Word>(code: &Code<B>, plan: &Plan, cond: &Cond) -> Vec<Set> {
    let failing = conjuncts(&Cond::Not(Box::new(cond.clone())));
    let is_safe = |cond: &&Cond| !Reads::cond(cond).any(Reads::CAN | Reads::RISK);
    failing.iter().filter(is_safe).filter_map(|cond| mask(&code.rules, plan, cond, Subject::To)).collect()
}

/// Each zone without those before it, if all are fixed.
fn promotions<B: Word>(plan: &Plan) -> Option<Vec<(B, Vec<KindId>)>> {
    let mut taken = B::NONE;
    let zones = plan.promotions.iter().map(|promotion| {
        let Set::Const(places) = &promotion.places else { return None };
        let zone = B::of(places) & !taken;
        taken |= zone;
        Some((zone, promotion.into.clone()))
    });
    zones.collect()
}
