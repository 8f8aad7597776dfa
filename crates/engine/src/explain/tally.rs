//! Which rules come into play, and what they change.

use houserules_rules::{EntryId, PlaceId, PlayerId, Slot};

use super::{Inquiry, promotion, refused_at};
use crate::bits::Bits;
use crate::machine::layout::{Layout, OCCUPIED};
use crate::machine::{Code, Op, State};
use crate::{Action, Game, Piece, Position, Refusal};

/// Follows games that go on from one position.
pub struct Tally {
    inquiry: Box<dyn Inquiry>,
    counts: Vec<u32>,
}

impl Tally {
    /// For games that go on from where this one stands.
    pub fn new(game: &dyn Game) -> Self {
        Self { inquiry: game.inquiry(), counts: Vec::new() }
    }

    /// By [`EntryId`], the actions at which each declaration came into play: a move that was made, a step that was
    /// taken, a rule that changed something or took away a move, an ending that held.
    pub fn count(&mut self, actions: &[Action]) -> &[u32] {
        self.counts = self.inquiry.count(actions);
        &self.counts
    }

    /// Each block of steps that changed something in these actions, and each ending that held, in order.
    pub fn effects(&mut self, actions: &[Action]) -> Vec<Effect> {
        self.inquiry.effects(actions)
    }

    /// Goes on from another position of the same game, which is far quicker than starting a new tally. False if it
    /// cannot be loaded.
    pub fn load(&mut self, position: &Position) -> bool {
        self.inquiry.load(position)
    }
}

/// What the steps of one declaration did. A move's own going and capturing are no steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    pub rule: EntryId,
    /// How many more of a piece a place holds, or fewer.
    pub pieces: Vec<(PlaceId, Piece, i32)>,
    /// Each with its old value and its new one.
    pub counters: Vec<(Slot, i32, i32)>,
    /// Whose turn it was, and whether anything had been done in it.
    pub mover: PlayerId,
    pub turn_begun: bool,
    /// The player whom they named to move next.
    pub next: Option<PlayerId>,
    /// They cut the turn short.
    pub stops: bool,
}

impl Effect {
    pub(crate) fn of(rule: EntryId) -> Self {
        let (pieces, counters) = (Vec::new(), Vec::new());
        Self { rule, pieces, counters, mover: PlayerId(0), turn_begun: false, next: None, stops: false }
    }

    pub(crate) fn between<B: Bits>(code: &Code<B>, rule: EntryId, before: &State<B>, after: &State<B>) -> Self {
        let (layout, mut effect) = (&code.layout, Self::of(rule));
        (effect.mover, effect.turn_begun) = (after.head.mover, after.head.begun);
        effect.next = after.head.next.filter(|_| after.head.next != before.head.next);
        for place in (before.set(OCCUPIED) | after.set(OCCUPIED)).places() {
            let more = |piece| after.count(layout, place, piece) as i32 - before.count(layout, place, piece) as i32;
            effect.pieces.extend(layout.pieces(!0, !0).map(|piece| (place, piece, more(piece))).filter(|it| it.2 != 0));
        }
        for slot in (0..code.rules.counter_slots()).map(Slot::new) {
            let [old, new] = [before, after].map(|state| state.cell(Layout::<B>::counter(slot)));
            effect.counters.extend((old != new).then_some((slot, old, new)));
        }
        effect
    }
}

pub(super) fn effects<B: Bits>(code: &Code<B>, state: &mut State<B>, actions: &[Action]) -> Vec<Effect> {
    state.trace.wants_changes = true;
    actions.iter().for_each(|&action| code.apply(state, action));
    std::mem::take(&mut state.trace).effects
}

pub(super) fn count<B: Bits>(code: &Code<B>, state: &mut State<B>, actions: &[Action]) -> Vec<u32> {
    let mut counts = vec![0; code.rules.entries.len()];
    for &action in actions {
        let mut fired = shaping(code, state, action);
        let changes = state.cell_changes();
        code.apply(state, action);
        state.shorten_changes(changes);
        fired.extend(state.trace.effects.drain(..).map(|effect| effect.rule));
        fired.sort_unstable();
        fired.dedup();
        fired.iter().for_each(|entry| counts[entry.index()] += 1);
    }
    counts
}

/// The rules that shape the choice of an action.
fn shaping<B: Bits>(code: &Code<B>, state: &mut State<B>, action: Action) -> Vec<EntryId> {
    let op = &code.ops[state.head.op as usize];
    let mut fired: Vec<_> = op.entry().into_iter().collect();
    let Op::Move(step) = op else { return fired };
    let player = step.offer.player;
    if let Action::Move(made) = action {
        fired.push(code.rules.moves[made.rule.index()].entry);
        fired.extend(promotion(code, state, code.pattern_of(player, &made).index, made).map(|rule| rule.entry));
    }
    fired.extend(forbidding_rules(code, state));
    fired
}

pub(super) fn forbidding_rules<B: Bits>(code: &Code<B>, state: &mut State<B>) -> Vec<EntryId> {
    let Op::Move(step) = &code.ops[state.head.op as usize] else { return Vec::new() };
    if code.rules.sides[step.offer.player.index()].limits.is_empty() {
        return Vec::new();
    }
    let rule = |(_, refusal)| match refusal {
        Refusal::Forbidden { rule, .. } | Refusal::Preferred { rule, .. } | Refusal::Outdone { rule, .. } => Some(rule),
        Refusal::DeadEnd { rule, .. } => rule,
        _ => None,
    };
    refused_at(code, state, step).into_iter().filter_map(rule).collect()
}
