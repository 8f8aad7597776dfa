//! The rule that no move may leave a royal piece attacked, judged by checks and pins and not by trying each move.
//!
//! Any absolute [`CheckRule`](houserules_rules::CheckRule) will do that asks once whether the player is attacked, and
//! otherwise only about pieces. The kinds that it asks about are *watched*. A move that touches none of them changes
//! nothing in the rule but the attack.

use houserules_engine::machine::lower::{CondCode, SetCode};
use houserules_engine::machine::{Code, State};
use houserules_engine::plan::{Capture, Facts, lies_within};
use houserules_engine::{Move, Piece};
use houserules_rules::{Cond, EntryId, KindId, Node, PlaceId, PlayerId, Set, Which};

use super::calm::{Hooks, PieceMask, pieces_read};
use super::danger::Danger;
use super::geometry::Word;
use super::shapes::Movement;
use super::threats::Threats;

pub(super) struct Guard<B> {
    pub entry: EntryId,
    pub player: PlayerId,
    pub watched: PieceMask,
    /// The player's kinds that are royal wherever they stand, and that the rule asks nothing else about.
    pub plainly_royal: u32,
    pub threats: Threats<B>,
    /// Set if the threats are plain ones, and the same to an empty place.
    pub danger: Option<Danger<B>>,
    royal: SetCode<B>,
    /// Whether an attack would matter, unless it always does.
    applies: Option<CondCode<B>>,
    /// Under any of these, each move has to be tried.
    exceptions: Vec<CondCode<B>>,
}

/// What the guard allows in one position.
#[derive(Clone, Copy)]
pub(super) struct Safety<B> {
    /// [`Move::NO_PLACE`] if nothing needs guarding.
    pub royal: PlaceId,
    /// Where a move must end to answer every check.
    pub allowed: B,
    /// A piece that must stay on `pin`.
    pub pinned: B,
    pub pin: B,
    /// Moves from or to these places are tested one by one.
    pub doubtful_from: B,
    pub doubtful_to: B,
}

impl<B: Word> Safety<B> {
    pub const FREE: Self = Self {
        royal: Move::NO_PLACE,
        allowed: B::ALL,
        pinned: B::NONE,
        pin: B::ALL,
        doubtful_from: B::NONE,
        doubtful_to: B::NONE,
    };

    /// Notes an attacker that any piece between would block.
    #[inline(always)]
    fn face(&mut self, attacker: B, between: B, occupied: B, own: B) {
        let blockers = between & occupied;
        if !blockers.any() {
            self.allowed &= between | attacker;
        } else if !blockers.without_first().any() && (blockers & own).any() {
            if self.pinned.any() {
                self.doubtful_from |= blockers;
            } else {
                (self.pinned, self.pin) = (blockers, between | attacker);
            }
        }
    }
}

/// The condition with its one `attacked` replaced by an answer, which is noted.
fn assume<'c>(cond: &'c Cond, answer: bool, attacks: &mut Vec<(PlayerId, &'c Set)>) -> Cond {
    let mut each = |items: &'c [Cond]| items.iter().map(|item| assume(item, answer, attacks)).collect();
    match cond {
        Cond::And(items) => Cond::And(each(items)),
        Cond::Or(items) => Cond::Or(each(items)),
        Cond::Not(inner) => Cond::Not(Box::new(assume(inner, answer, attacks))),
        Cond::Attacked(player, places) => {
            attacks.push((*player, places));
            Cond::Const(answer)
        }
        other => other.clone(),
    }
}

impl<B: Word> Guard<B> {
    pub fn find(code: &Code<B>, movements: &[Option<Movement<B>>], player: PlayerId) -> Option<Self> {
        let mut rules = code.rules.check_rules(player).into_iter().filter(|rule| rule.is_absolute);
        rules.find_map(|rule| Self::new(code, movements, player, rule.entry, rule.condition))
    }

    fn new(
        code: &Code<B>,
        movements: &[Option<Movement<B>>],
        player: PlayerId,
        entry: EntryId,
        cond: &Cond,
    ) -> Option<Self> {
        let mut attacks = Vec::new();
        let applies = Facts::default().cond(&assume(cond, true, &mut attacks));
        let [(guarded, royal)] = attacks[..] else { return None };
        let is_own = |set: &Set| matches!(set, Set::Pieces(pieces) if pieces.owners == Which::Among(1 << player.0));
        if guarded != player || !lies_within(royal, &is_own) {
            return None;
        }
        let mut exceptions = vec![Facts::default().cond(&assume(cond, false, &mut Vec::new()))];
        for plan in code.plans.iter().filter(|plan| plan.player == player) {
            for captures in [false, true].into_iter().take(if plan.capture == Capture::Never { 1 } else { 2 }) {
                let unless = Hooks::of(plan, captures).calm_unless(code).unwrap_or_default();
                unless.into_iter().for_each(|cond| exceptions.extend((!exceptions.contains(&cond)).then_some(cond)));
            }
        }
        exceptions.retain(|cond| *cond != Cond::Const(false));
        let mut others = [0; 2];
        for cond in exceptions.iter().chain([&applies]) {
            let read = pieces_read(code, Node::Cond(cond))?;
            others = [others[0] | read[0], others[1] | read[1]];
        }
        let royals = pieces_read(code, Node::Set(royal))?;
        let is_whole = |set: &Set| matches!(set, Set::Pieces(pieces) if is_own(set) && pieces.places == Set::fixed(code.rules.board.on_board));
        let is_plain = is_whole(royal) || matches!(royal, Set::Union(items) if items.iter().all(is_whole));
        let kinds: Vec<_> = code.layout.pieces(1, royals[player.index()]).map(|piece| Some(piece.kind)).collect();
        let or_to_no_kind = Threats::new(code, movements, player, &[&kinds[..], &[None]].concat());
        let mut lowering = code.lowering();
        Some(Self {
            entry,
            player,
            watched: [royals[0] | others[0], royals[1] | others[1]],
            plainly_royal: if is_plain { royals[player.index()] & !others[player.index()] } else { 0 },
            threats: Threats::new(code, movements, player, &kinds),
            danger: Danger::new(&or_to_no_kind, code.layout.on_board),
            royal: lowering.set(royal),
            applies: (applies != Cond::Const(true)).then(|| lowering.cond(&applies)),
            exceptions: exceptions.iter().map(|cond| lowering.cond(cond)).collect(),
        })
    }

    pub fn watches(&self, owner: PlayerId, kind: KindId) -> bool {
        kind != Move::NO_KIND && self.watched[owner.index()] >> kind.0 & 1 == 1
    }

    pub fn watched_pieces(&self, code: &Code<B>) -> Vec<Piece> {
        code.layout.pieces(!0, !0).filter(|piece| self.watches(piece.owner, piece.kind)).collect()
    }

    /// `None` if each move has to be tried.
    #[inline(always)]
    pub fn safety(&self, code: &Code<B>, state: &mut State<B>, occupied: B, own: B) -> Option<Safety<B>> {
        for exception in &self.exceptions {
            if exception.holds(code, state) {
                return None;
            }
        }
        let royal = self.royal.get(code, state);
        if !royal.any() || self.applies.as_ref().is_some_and(|applies| !applies.holds(code, state)) {
            return Some(Safety::FREE);
        }
        if royal.without_first().any() {
            return None;
        }
        let (place, threats) = (royal.first(), &self.threats);
        let mut safety = Safety { royal: place, ..Safety::FREE };
        let mut leapers = B::NONE;
        for (register, sources) in &threats.leapers {
            leapers |= state.low_set(*register) & *sources.at(place);
        }
        if leapers.any() {
            safety.allowed = if leapers.without_first().any() { B::NONE } else { leapers };
        }
        for riders in &threats.sliders {
            for attacker in riders.facing(state, place).places().map(B::one) {
                safety.face(attacker, riders.lines.at(place).between(royal, attacker), occupied, own);
            }
        }
        let Some(rare) = &threats.rare else { return Some(safety) };
        for (register, paths) in &rare.lame {
            for &(sources, via) in paths.at(place) {
                for attacker in (sources & state.low_set(*register)).places().map(B::one) {
                    safety.face(attacker, via, occupied, own);
                }
            }
        }
        for riders in &rare.hoppers {
            for attacker in riders.facing(state, place).places().map(B::one) {
                let between = riders.lines.at(place).between(royal, attacker);
                match (between & occupied).count() {
                    0 => safety.doubtful_to |= between,
                    1 => {
                        safety.allowed &= between | attacker;
                        safety.doubtful_to |= between;
                        safety.doubtful_from |= between & own;
                    }
                    2 => safety.doubtful_from |= between & own,
                    _ => {}
                }
            }
        }
        (!rare.is_in_doubt(state, place)).then_some(safety)
    }
}
