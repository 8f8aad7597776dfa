//! Making a move.

use houserules_rules::{Form, Node, PlaceId, PlayerId, Stmt};

use super::Pattern;
use crate::bits::Bits;
use crate::machine::layout::{FROM, LAST, Layout, NOWHERE, OCCUPIED, Register, TO, VICTIM};
use crate::machine::lower::{Hook, Lowering};
use crate::machine::{Code, State};
use crate::plan::{self, Capture, Plan};
use crate::{Move, Piece};

/// What making a move of one pattern takes.
pub(super) struct Making<B> {
    hooks: Hooks<B>,
    /// If it is set, `hooks` are only for the moves that capture nothing.
    capturing: Option<Hooks<B>>,
    motion: Motion,
    piece: Register,
    owner: Register,
    /// The places that hold more than one piece.
    crowded: B,
    /// Every place or none, as its moves have an end.
    ends: B,
}

#[derive(Clone, Copy)]
enum Motion {
    Go,
    Put,
    None,
}

struct Hooks<B> {
    before: Vec<Hook<B>>,
    on_capture: Option<Vec<Hook<B>>>,
    after: Vec<Hook<B>>,
}

impl<B: Bits> Lowering<'_, B> {
    pub(super) fn making(&mut self, plan: &Plan) -> Making<B> {
        let layout = self.layout;
        let parts = plan.hooks().map(Node::Stmt).map(plan::size).sum();
        let apart = plan.capture == Capture::Maybe && self.afford(parts);
        let facts = if apart { vec![plan.facts_if(false), plan.facts_if(true)] } else { vec![plan.facts] };
        let mut hooks = self.alternatives(facts, |lowering, facts| {
            let mut lower =
                |block: &[Stmt]| lowering.within(None, None, |it| it.hooks(Some(plan), &facts.block(block)));
            Hooks {
                before: lower(&plan.before),
                on_capture: plan.on_capture.as_deref().map(&mut lower),
                after: lower(&plan.after),
            }
        });
        let has_piece = plan.kind != Move::NO_KIND;
        Making {
            hooks: hooks.remove(0),
            capturing: hooks.pop(),
            motion: match plan.rule.form {
                Form::Go { .. } => Motion::Go,
                Form::Put { .. } => Motion::Put,
                Form::Take(_) | Form::Point(_) | Form::Plain => Motion::None,
            },
            piece: if has_piece { layout.piece(Piece { owner: plan.player, kind: plan.kind }) } else { NOWHERE },
            owner: Layout::<B>::owner(plan.player),
            crowded: layout.shared | layout.stacked,
            ends: if plan.rule.form == Form::Plain { B::NONE } else { B::ALL },
        }
    }
}

impl<B: Bits> Pattern<B> {
    /// As [`Hook::idle_except_on`], for all that happens when one of its moves captures and promotes nothing.
    #[inline(always)]
    pub(in crate::machine) fn idle_except_on(&self, layout: &Layout<B>, state: &State<B>) -> Option<B> {
        let Making { hooks, motion: Motion::Go | Motion::Put, crowded, .. } = &self.making else { return None };
        let mut places = *crowded;
        for hook in hooks.before.iter().chain(&hooks.after) {
            places |= hook.idle_except_on(layout, state)?;
        }
        Some(places)
    }

    /// The registers that show the piece which it moves or puts.
    #[inline(always)]
    pub(in crate::machine) fn registers(&self) -> [Register; 3] {
        [self.making.piece, self.making.owner, OCCUPIED]
    }
}

impl<B: Bits> Code<B> {
    #[inline(always)]
    fn run_hooks(&self, state: &mut State<B>, hooks: &[Hook<B>]) -> bool {
        let mut stops = false;
        for hook in hooks {
            if hook.run(self, state) {
                std::hint::cold_path();
                stops = true;
            }
        }
        stops
    }

    /// Makes a move with all its rules, and answers whether one of them came to a `stop`.
    #[inline(always)]
    pub fn make(&self, state: &mut State<B>, pattern: &Pattern<B>, made: &Move) -> bool {
        let making = &pattern.making;
        let (from, to) = (B::one(made.from), B::at(made.to) & making.ends);
        state.head.now = *made;
        (*state.set_mut(FROM), *state.set_mut(TO), *state.set_mut(VICTIM)) = (from, to, B::NONE);
        let mut hooks = &making.hooks;
        let mut stops = if made.victim == Move::NO_PLACE {
            self.run_hooks(state, &hooks.before)
        } else {
            hooks = making.capturing.as_ref().unwrap_or(hooks);
            self.begin_capture(state, hooks, pattern.player, made.victim)
        };
        let is_plain =
            !((from | to) & making.crowded | state.set(OCCUPIED) & to).any() && made.becomes == Move::NO_KIND;
        match making.motion {
            Motion::Go if is_plain && (state.set(making.piece) & from).any() => {
                [making.piece, making.owner, OCCUPIED]
                    .into_iter()
                    .for_each(|register| *state.set_mut(register) ^= from | to);
                state.carry_marks(&self.layout, from, to);
            }
            Motion::Go => self.go(state, pattern, made),
            Motion::Put if is_plain => {
                [making.piece, making.owner, OCCUPIED].into_iter().for_each(|register| *state.set_mut(register) ^= to);
            }
            Motion::Put => {
                state.put(&self.layout, made.to, Piece { owner: pattern.player, kind: made.piece }, 1, false)
            }
            Motion::None => {}
        }
        stops |= self.run_hooks(state, &hooks.after);
        *state.set_mut(LAST) = to;
        stops
    }

    /// All that comes before the piece of a capturing move arrives.
    #[inline(never)]
    fn begin_capture(&self, state: &mut State<B>, hooks: &Hooks<B>, player: PlayerId, victim: PlaceId) -> bool {
        *state.set_mut(VICTIM) = B::one(victim);
        let stops = self.run_hooks(state, &hooks.before);
        let Some(hooks) = &hooks.on_capture else {
            self.capture(state, player, victim);
            return stops;
        };
        self.run_hooks(state, hooks) | stops
    }

    /// Removes one piece; from a shared place another player's, if there is one.
    #[inline]
    fn capture(&self, state: &mut State<B>, player: PlayerId, place: PlaceId) {
        let layout = &self.layout;
        if !(layout.shared | layout.stacked).has(place) {
            return state.sweep(layout, B::one(place));
        }
        let foreign = layout.pieces(!(1 << player.0), !0).find(|&piece| state.set(layout.piece(piece)).has(place));
        if let Some(piece) = foreign.or_else(|| state.top(layout, place)) {
            state.remove(layout, place, piece, 1);
        }
    }

    /// Moves a piece between places of any sort, whatever the rules before it have done.
    #[inline(never)]
    fn go(&self, state: &mut State<B>, pattern: &Pattern<B>, made: &Move) {
        let mut piece = Piece { owner: pattern.player, kind: made.piece };
        let (layout, from, to) = (&self.layout, B::one(made.from), B::one(made.to));
        if !(state.set(layout.piece(piece)) & from).any() {
            // It is another player's piece, or an earlier rule has changed or removed it.
            let same_kind =
                layout.pieces(!0, 1 << piece.kind.0).find(|&other| (state.set(layout.piece(other)) & from).any());
            let Some(there) = same_kind.or_else(|| state.top(layout, made.from)) else { return };
            piece = there;
        }
        let arrived = Piece { kind: made.becomes().unwrap_or(piece.kind), ..piece };
        if ((from | to) & (layout.shared | layout.stacked)).any() {
            if pattern.capture == Capture::Taking && layout.stacked.has(made.to) {
                self.capture(state, piece.owner, made.to);
            }
            state.carry(layout, made.from, made.to, piece, 1);
            if arrived != piece && state.fault.is_none() {
                state.change(layout, made.to, piece, arrived, 1);
            }
            return;
        }
        if (state.set(OCCUPIED) & to).any() {
            state.sweep(layout, to);
        }
        state.toggle(layout, piece, from);
        state.toggle(layout, arrived, to);
        state.carry_marks(layout, from, to);
    }
}
