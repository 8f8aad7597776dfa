//! Lowers a plan's conditions to masks on the places that its geometry gives.

use houserules_engine::bits::Bits;
use houserules_engine::machine::layout::{NOWHERE, Register};
use houserules_engine::machine::tables::{
    Headings, Promotions, bounds, everywhere, holding_pieces, is_static, needed_mark, starts,
};
use houserules_engine::machine::{Code, State};
use houserules_engine::plan::{Capture, Plan, Reads, Sieve, Subject, conjuncts, mask};
use houserules_engine::{Move, Piece};
use houserules_rules::{Cond, EntryId, Form, KindId, Node, PlaceId, Places, PlayerId, Selection, Set, Which};

use super::calm::Hooks;
use super::guard::Guard;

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
    pub promotions: Promotions<B>,
    pub blank: Move,
    /// An index into the moves of the offer.
    pub offered: u16,
    pub captures: bool,
    /// Whether the piece is the one that the guard keeps from attack.
    pub is_royal: bool,
    /// If all pieces move at once, by how much each place's number grows, modulo the width.
    pub stride: u16,
    pub headings: Headings,
}

impl<B: Bits> Gait<B> {
    /// Whether it goes from any place to any that is open, with no more to ask.
    pub fn is_plain(&self, board: B) -> bool {
        (self.starts, self.lands, self.suspect) == (ALL_PLACES, OPEN, NO_PLACES)
            && (self.from, self.to, self.promotions.zone) == (board, board, B::NONE)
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
            victim: if self.captures && (occupied & B::at(to)).any() { to } else { Move::NO_PLACE },
            way: self.headings.get::<B>(from, to).unwrap_or(self.blank.way),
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
    /// The clauses that the latest gait leaves out.
    pub deferred: Vec<Deferred>,
}

/// A clause that is judged for each move that is otherwise legal, so that the other rules keep their speed. The index
/// is among the clauses that are judged move by move.
#[derive(Clone, Copy)]
pub(super) enum Deferred {
    OfPattern(usize),
    OfOffer(usize),
}

fn pieces_on_board<B: Bits>(code: &Code<B>, owners: u32, kinds: u32) -> Set {
    let places = Set::fixed(code.rules.board.on_board);
    Set::Pieces(Box::new(Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places }))
}

impl<B: Bits> Gaits<'_, B> {
    /// All but what depends on the geometry. `sieves` are the plan's and the offer's.
    pub fn gait(&mut self, index: usize, from: B, landings: &Set, sieves: [Sieve; 2]) -> Option<Gait<B>> {
        let (code, plan) = (self.code, &self.code.plans[index]);
        let off_board = code.layout.everywhere & !code.layout.on_board;
        if (code.lowering().set(landings).bound() & off_board).any() || Reads::set(landings).any(Reads::MOVE) {
            return None;
        }
        let (mut starts, mut lands, mut suspects) = (Vec::new(), vec![landings.clone()], Vec::new());
        let (mut is_guarded, mut slow_rules) = (false, Vec::new());
        // A clause that may divide by zero has to be judged in its turn.
        // The moves that need a mark are few, and judging them at once lets the others be counted.
        let may_defer = needed_mark(plan).is_none()
            && !sieves.iter().flat_map(|it| &it.rest).any(|(_, cond)| Reads::cond(cond).any(Reads::RISK));
        self.deferred.clear();
        for (sieve, deferred) in sieves.into_iter().zip([Deferred::OfPattern, Deferred::OfOffer]) {
            let (yes, no) = (Box::new(everywhere(code)), Box::new(Set::fixed(Places::NONE)));
            starts.extend(sieve.gates.into_iter().map(|gate| Set::If(Box::new(gate), yes.clone(), no.clone())));
            starts.extend(sieve.from);
            lands.extend(sieve.to);
            for (index, (entry, cond)) in sieve.rest.into_iter().enumerate() {
                if entry.is_some() && entry == self.guard.map(|guard| guard.entry) {
                    is_guarded = true;
                } else if let Some(places) = self.fixed_targets(&cond) {
                    lands.push(Set::fixed(places.to_places()));
                } else {
                    let failing = failing_targets(code, plan, &cond);
                    if !code.lowering().set(&Set::Intersection(failing.clone())).bound().any() {
                        continue;
                    }
                    slow_rules
                        .extend(failing.is_empty().then(|| entry.unwrap_or(code.rules.moves[plan.id.index()].entry)));
                    match (failing.is_empty(), may_defer) {
                        (true, true) => self.deferred.push(deferred(index)),
                        (true, false) => suspects.push(everywhere(code)),
                        (false, _) => suspects.push(Set::Intersection(failing)),
                    }
                }
            }
        }
        // The masks are worked out even where the machine would never come to them.
        if starts.iter().chain(&lands).any(|set| Reads::set(set).any(Reads::CAN | Reads::RISK)) {
            return None;
        }
        let lands = Set::Intersection(lands);
        let promotions = code.tables().promotions[index].clone()?;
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
            promotions,
            blank: code.patterns[index].blank,
            offered: 0,
            captures: plan.capture != Capture::Never,
            is_royal,
            stride: 0,
            headings: Headings::default(),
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
        promotions: &Promotions<B>,
        suspects: &mut Vec<Set>,
    ) -> bool {
        let (code, player) = (self.code, plan.player);
        let is_calm = |captures| Hooks::of(plan, captures).calm_unless(code).is_some();
        let is_royal = guard.watches(player, plan.kind)
            && guard.plainly_royal >> plan.kind.0 & 1 == 1
            && !promotions.zone.any()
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
        if promotions.kinds().any(|kind| guard.watches(player, kind)) {
            suspects.push(Set::fixed(promotions.zone.to_places()));
        }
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
        let on_own = holding_pieces(code, &lands, player);
        let on_others = code.rules.player_ids().filter(|&other| other != player);
        let on_others = on_others.map(|other| holding_pieces(code, &lands, other));
        let on_enemy = on_others.reduce(|one, other| one.filter(|_| one == other)).flatten();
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
pub(super) fn failing_targets<B: Bits>(code: &Code<B>, plan: &Plan, cond: &Cond) -> Vec<Set> {
    let failing = conjuncts(&Cond::Not(Box::new(cond.clone())));
    let is_safe = |cond: &&Cond| !Reads::cond(cond).any(Reads::CAN | Reads::RISK);
    let as_mask = |cond: &Cond| match cond {
        Cond::Afterwards(inner) => possible_arrivals(code, plan, inner).map(|places| Set::fixed(places.to_places())),
        _ => mask(&code.rules, plan, cond, Subject::To),
    };
    failing.iter().filter(is_safe).filter_map(as_mask).collect()
}

/// Where a move may end that makes a condition hold, if that asks only what then stands there.
fn possible_arrivals<B: Bits>(code: &Code<B>, plan: &Plan, cond: &Cond) -> Option<B> {
    let is_own = starts::<B>(plan).is_some() || matches!(plan.rule.form, Form::Put { .. });
    let is_calm = |captures| Hooks::of(plan, captures).calm_unless(code).is_some_and(|unless| unless.is_empty());
    let asks_landing = Reads::cond(cond).any(Reads::TO) && !Reads::cond(cond).any(Reads::VICTIM);
    (is_own && is_calm(false) && is_calm(true) && asks_landing).then_some(())?;
    let places = mask(&code.rules, plan, cond, Subject::To)?;
    let kinds = plan.promotions.iter().flat_map(|promotion| &promotion.into).chain([&plan.kind]);
    let possible = kinds.fold(B::NONE, |all, &kind| all | bounds(code, &places, Some((plan.player, Some(kind)))).1);
    let (Form::Go { landings, .. } | Form::Put { places: landings, .. }) = &plan.rule.form else { return None };
    Some(possible | code.lowering().set(landings).bound() & code.layout.shared)
}
