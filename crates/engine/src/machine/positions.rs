//! Setting up a state, and reporting it as a [`Position`].

use houserules_rules::{PlaceId, Places, PlayerId, Slot, limits};

use super::layout::{Cell, LAST, Layout, OCCUPIED, STANDINGS};
use super::state::NO_MOVE;
use super::{Code, Head, MoveStep, Op, State};
use crate::bits::Bits;
use crate::{Fault, FaultKind, Move, Piece, Position, Progress};

fn impossible(what: &'static str) -> Fault {
    Fault { kind: FaultKind::Impossible(what), rule: None }
}

impl<B: Bits> Code<B> {
    pub fn restart(&self, state: &mut State<B>) {
        state.clear(&self.layout);
        if self.is_too_large {
            return state.fail(FaultKind::TooMuchWork, None);
        }
        self.put_setup(state);
        self.fill_memory(state, |_, natural| natural, |_, natural| natural);
        self.run(state);
    }

    fn put_setup(&self, state: &mut State<B>) {
        for &(place, owner, kind) in &self.rules.setup {
            state.put(&self.layout, place, Piece { owner, kind }, 1, false);
        }
        for (index, pile) in self.rules.cards.piles.iter().enumerate() {
            self.fill_pile(state, index, pile.start.iter().copied());
        }
    }

    /// Begins the next game of a match, in a way that can be taken back.
    pub(super) fn set_up_again(&self, state: &mut State<B>) {
        let is_kept = |cell: Cell| {
            let mut kept = self.rules.counters.iter().filter(|counter| counter.per_match);
            kept.any(|counter| {
                (0..counter.natural.len()).any(|index| Layout::<B>::counter(counter.slot(index)) == cell)
            })
        };
        for cell in 0..self.layout.cells as Cell {
            if state.cell(cell) != 0 && !is_kept(cell) {
                state.write(cell, 0);
            }
        }
        if let Some(cell) = self.rules.course.game_number.map(Layout::<B>::counter) {
            state.write(cell, limits::NUMBER.min(state.cell(cell) + 1));
        }
        state.registers[..self.layout.registers].fill(B::NONE);
        state.head = Head { turns: state.head.turns, ..Head::new(self.layout.players) };
        self.put_setup(state);
        for (slot, natural) in self.natural_counters.iter().filter(|(slot, _)| !is_kept(Layout::<B>::counter(*slot))) {
            let value = natural.get(self, state);
            state.write(Layout::<B>::counter(*slot), value);
        }
        for (slot, natural) in &self.natural_marks {
            *state.set_mut(self.layout.mark(*slot)) = natural.get(self, state);
        }
    }

    /// Sets each counter and then each mark to what is made of its natural value.
    fn fill_memory(
        &self,
        state: &mut State<B>,
        mut counter: impl FnMut(usize, i32) -> i32,
        mut mark: impl FnMut(usize, B) -> B,
    ) {
        for (slot, natural) in &self.natural_counters {
            let value = counter(slot.index(), natural.get(self, state));
            state.write(Layout::<B>::counter(*slot), value);
        }
        for (slot, natural) in &self.natural_marks {
            *state.set_mut(self.layout.mark(*slot)) = mark(slot.index(), natural.get(self, state));
        }
    }

    fn natural_previous(&self, state: &State<B>) -> PlayerId {
        let (seats, head) = (self.layout.players, &state.head);
        let mut earlier = (1..=seats).map(|back| PlayerId::new((head.mover.index() + seats - back) % seats));
        earlier.find(|&player| head.is_playing(player)).unwrap_or(head.mover)
    }

    fn natural_round_over(state: &State<B>) -> bool {
        state.head.playing_from(state.head.starter.0) == state.head.mover
    }

    /// # Errors
    /// If the position cannot be one of this game. The state is then of no use.
    pub fn load(&self, state: &mut State<B>, position: &Position) -> Result<(), Fault> {
        self.check(position)?;
        state.clear(&self.layout);
        for (index, pieces) in position.pieces.iter().enumerate() {
            pieces.iter().rev().for_each(|&piece| state.put(&self.layout, PlaceId::new(index), piece, 1, false));
        }
        for (index, cards) in position.piles.iter().enumerate() {
            self.fill_pile(state, index, cards.iter().flatten().copied());
        }
        for (players, sign) in [(&position.finished, 1), (&position.lost, -1)] {
            for (player, standing) in players.iter().zip(1..) {
                state.write(STANDINGS + Cell::from(player.0), sign * standing);
                state.head.playing &= !(1 << player.0);
            }
        }
        if state.head.playing.count_ones() < self.layout.players.min(2) as u32 {
            return Err(impossible("a game that too few are still playing"));
        }
        (state.head.mover, state.head.clock) = (position.mover, position.clock);
        state.head.starter = position.starter.unwrap_or_default();
        state.head.previous = position.previous.unwrap_or(self.natural_previous(state));
        state.head.round_over = position.round_over.unwrap_or(Self::natural_round_over(state));
        let mark = |slot: usize, natural| {
            position.marks[slot].map_or(natural, |places| B::of(&places) & self.layout.everywhere)
        };
        self.fill_memory(state, |slot, natural| position.counters[slot].unwrap_or(natural), mark);
        state.head.op = self.hand_over(state, position.mover);
        if let Some(progress) = &position.progress {
            self.resume(state, progress)?;
        }
        self.run(state);
        state.fault.map_or(Ok(()), Err)
    }

    fn check(&self, position: &Position) -> Result<(), Fault> {
        let (rules, layout) = (&self.rules, &self.layout);
        let sizes = (position.pieces.len(), position.counters.len(), position.marks.len());
        if self.is_too_large || sizes != (rules.board.places.len(), rules.counter_slots(), rules.mark_slots()) {
            return Err(impossible("a position of another game"));
        }
        if position.unseen.is_some() {
            return Err(impossible("play from one player's view, which is not the whole position"));
        }
        let cards = || position.piles.iter().flatten();
        let known: Places = cards().flatten().copied().filter(|&card| rules.board.cards.contains(card)).collect();
        if position.piles.len() != rules.cards.piles.len() || known.len() != cards().count() {
            return Err(impossible("a card that the game does not have, or has only once"));
        }
        let pieces = || position.pieces.iter().flatten();
        let named = [
            Some(position.mover),
            position.starter,
            position.previous,
            position.progress.as_ref().and_then(|it| it.next),
        ];
        let mut players = (named.into_iter().flatten().chain(pieces().map(|piece| piece.owner)))
            .chain(position.finished.iter().chain(&position.lost).copied());
        if players.any(|player| player.index() >= layout.players)
            || pieces().any(|piece| piece.kind.index() >= layout.kinds)
        {
            return Err(impossible("a player or a piece that the game does not have"));
        }
        for (place, pieces) in (0..).map(PlaceId).zip(&position.pieces) {
            let room = if (layout.shared | layout.stacked).has(place) {
                usize::MAX
            } else {
                layout.on_board.has(place).into()
            };
            if pieces.len() > room {
                return Err(impossible("more pieces than a place can hold"));
            }
        }
        for counter in &rules.counters {
            for slot in (0..counter.natural.len()).map(|index| counter.slot(index)) {
                let outside = |value: &i32| !(counter.bounds.0..=counter.bounds.1).contains(value);
                if let Some(value) = position.counters[slot.index()].filter(outside) {
                    return Err(Fault { kind: FaultKind::OutOfBounds { slot, value }, rule: counter.entry });
                }
            }
        }
        Ok(())
    }

    fn resume(&self, state: &mut State<B>, progress: &Progress) -> Result<(), Fault> {
        let side = self.entrances[state.head.mover.index()];
        let mut ops = (side.judge..side.hand_over).chain(0..self.entrances[0].judge);
        let op = ops.find(|&op| self.ops[op as usize].step() == Some(progress.step));
        state.head.op = op.ok_or(impossible("a step that the turn does not have"))?;
        (state.head.begun, state.head.next) = (progress.begun, progress.next);
        if !progress.dice.iter().all(|&face| state.add_dice(face.into(), 1)) {
            return Err(impossible("dice that the game does not have"));
        }
        if let Some(dice) = progress.throwing {
            let throws = matches!(self.ops[state.head.op as usize], Op::Throw { .. });
            if !throws || usize::from(dice) > limits::DICE_IN_A_THROW {
                return Err(impossible("a throw at a step that has none"));
            }
            state.head.throwing = dice;
        }
        let last = progress.last.unwrap_or(NO_MOVE);
        let is_place = |place| place == Move::NO_PLACE || self.layout.everywhere.has(place);
        if ![last.from, last.to, last.victim].into_iter().all(is_place) {
            return Err(impossible("a last move that is off the board"));
        }
        state.focus(last);
        *state.set_mut(LAST) = B::one(last.to);
        Ok(())
    }

    /// Without its counters, its marks and the progress of the turn.
    pub(super) fn bare_position(&self, state: &State<B>) -> Position {
        let (layout, head, tells) = (&self.layout, &state.head, self.tells);
        let mut position = Position { mover: head.mover, clock: head.clock, ..Position::empty(&self.rules) };
        for place in state.set(OCCUPIED).places() {
            position.pieces[place.index()] = if layout.stacked.has(place) {
                state.column(layout, place).iter().rev().map(|&number| layout.numbered(number as usize)).collect()
            } else {
                layout
                    .pieces(!0, !0)
                    .flat_map(|piece| std::iter::repeat_n(piece, state.count(layout, place, piece)))
                    .collect()
            };
        }
        for (index, cards) in position.piles.iter_mut().enumerate() {
            *cards = self.pile(state, index);
        }
        for (players, sign) in [(&mut position.finished, 1), (&mut position.lost, -1)] {
            let standing = |player: &PlayerId| sign * state.cell(STANDINGS + Cell::from(player.0));
            players.extend(self.rules.player_ids().filter(|player| standing(player) > 0));
            players.sort_by_key(standing);
        }
        position.starter = Some(head.starter).filter(|&starter| tells.starter && starter != PlayerId(0));
        position.previous = Some(head.previous).filter(|&it| tells.previous && it != self.natural_previous(state));
        position.round_over =
            Some(head.round_over).filter(|&it| tells.round_over && it != Self::natural_round_over(state));
        position
    }

    pub fn position(&self, state: &State<B>) -> Position {
        let (layout, head, tells) = (&self.layout, &state.head, self.tells);
        let mut position = self.bare_position(state);
        // Natural values are worked out as loading does it: each with only the earlier ones set.
        let mut scratch = state.without_history(layout);
        scratch.focus(NO_MOVE);
        scratch.clear_dice();
        self.natural_counters.iter().for_each(|(slot, _)| scratch.write(Layout::<B>::counter(*slot), 0));
        self.natural_marks.iter().for_each(|(slot, _)| *scratch.set_mut(layout.mark(*slot)) = B::NONE);
        let counter = |slot: usize, natural| {
            let value = state.cell(Layout::<B>::counter(Slot::new(slot)));
            position.counters[slot] = (value != natural).then_some(value);
            value
        };
        let mark = |slot: usize, natural| {
            let places = state.set(layout.mark(Slot::new(slot)));
            position.marks[slot] = (places != natural).then(|| places.to_places());
            places
        };
        self.fill_memory(&mut scratch, counter, mark);

        let op = &self.ops[head.op as usize];
        let is_fresh = |scratch: &mut State<B>| {
            !head.begun
                && !self.in_opening(state)
                && (head.op == self.entrances[head.mover.index()].judge + 1
                    || self.load(scratch, &position).is_ok() && self.hash(scratch) == self.hash(state))
        };
        if let Some(step) = op.step().filter(|_| !is_fresh(&mut scratch)) {
            let chose_to_throw = matches!(op, Op::Throw { dice, way_out, .. } if way_out.is_some() || dice.is_none());
            position.progress = Some(Progress {
                step,
                begun: head.begun,
                throwing: Some(head.throwing).filter(|&dice| chose_to_throw && dice > 0),
                dice: state.dice(),
                last: Some(head.now).filter(|&last| tells.last_move && last != NO_MOVE),
                next: head.next,
            });
        }
        position
    }
}

impl<B> Op<B> {
    fn step(&self) -> Option<houserules_rules::StepId> {
        if let Self::Move(MoveStep { step, .. }) | Self::Throw { step, .. } = self { Some(*step) } else { None }
    }
}
