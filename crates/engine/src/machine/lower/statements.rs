use houserules_rules::{EntryId, Flick, KindId, Node, Num, PlaceId, PlayerId, Selection, Set, Slot, Stmt, Total};

use super::numbers::checked;
use super::sets::each_place;
use super::{Function, Lowering, weight};
use crate::bits::Bits;
use crate::machine::layout::{Cell, Layout};
use crate::machine::{Code, State};
use crate::physics::Shot;
use crate::{FaultKind, Piece};

/// Answers whether it came to a `stop`.
pub type StmtCode<B> = Function<B, bool>;

/// Wraps steps that never stop.
fn step<B: Bits>(run: impl Fn(&Code<B>, &mut State<B>) + Send + Sync + 'static) -> StmtCode<B> {
    Box::new(move |code, state| {
        run(code, state);
        false
    })
}

/// Writes to one counter within its bounds.
#[derive(Clone, Copy)]
struct Writer {
    first: Slot,
    bounds: (i32, i32),
    entry: Option<EntryId>,
}

impl Writer {
    #[inline(always)]
    fn cell<B: Bits>(self, further: u16) -> Cell {
        Layout::<B>::counter(self.first) + Cell::from(further)
    }

    #[inline(always)]
    fn write<B: Bits>(self, state: &mut State<B>, further: u16, value: i32) {
        if (self.bounds.0..=self.bounds.1).contains(&value) {
            state.write(self.cell::<B>(further), value);
        } else {
            state.fail(FaultKind::OutOfBounds { slot: Slot(self.first.0 + further), value }, self.entry);
        }
    }
}

fn player<B: Bits>(code: &Code<B>, index: i32) -> Option<PlayerId> {
    ((index as usize) < code.layout.players).then_some(PlayerId(index as u8))
}

fn kind<B: Bits>(code: &Code<B>, index: i32) -> Option<KindId> {
    ((index as usize) < code.layout.kinds).then_some(KindId(index as u8))
}

/// Visits each place with each selected piece that it shows at the start.
#[inline]
fn each_piece<B: Bits>(
    code: &Code<B>,
    state: &mut State<B>,
    (owners, kinds, places): (u32, u32, B),
    mut visit: impl FnMut(&mut State<B>, PlaceId, Piece),
) {
    let layout = &code.layout;
    for place in (places & state.set(crate::machine::layout::OCCUPIED)).places() {
        for piece in layout.pieces(owners, kinds) {
            if state.set(layout.piece(piece)).has(place) {
                visit(state, place, piece);
                if !layout.shared.has(place) {
                    break;
                }
            }
        }
    }
}

impl<B: Bits> Lowering<'_, B> {
    /// Steps that wait for no decision.
    pub fn block(&mut self, block: &[Stmt]) -> StmtCode<B> {
        let mut items: Vec<_> = block.iter().map(|stmt| self.stmt(stmt)).collect();
        if items.len() <= 1 {
            return items.pop().unwrap_or(Box::new(|_, _| false));
        }
        match <[_; 2]>::try_from(items) {
            Ok([one, two]) => Box::new(move |code, state| one(code, state) || two(code, state)),
            Err(items) => Box::new(move |code, state| items.iter().any(|item| item(code, state))),
        }
    }

    /// Like [`Self::block`], for steps that count as their declaration coming into play.
    pub fn tallied_block(&mut self, block: &[Stmt]) -> StmtCode<B> {
        let body = self.block(block);
        let Some(entry) = self.entry.filter(|_| self.tallies) else { return body };
        Box::new(move |code, state| {
            state.save();
            let stops = body(code, state);
            if state.trials == 0 && (stops || state.has_changed()) {
                state.fired.push(entry);
            }
            state.forget();
            stops
        })
    }

    fn writer(&self, first: Slot) -> Writer {
        let holds = |counter: &&houserules_rules::Counter| {
            counter.first_slot <= first && first < counter.slot(counter.natural.len())
        };
        let bounds = self.rules.counters.iter().find(holds).map_or((0, 0), |counter| counter.bounds);
        Writer { first, bounds, entry: self.entry }
    }

    pub fn stmt(&mut self, stmt: &Stmt) -> StmtCode<B> {
        if !self.take_room(1) {
            return step(|_, _| {});
        }
        let entry = self.entry;
        let impossible = move |state: &mut State<B>, what| state.fail(FaultKind::Impossible(what), entry);
        match stmt {
            Stmt::Rule(entry, body) => self.within(Some(*entry), None, |lowering| lowering.tallied_block(body)),
            Stmt::If(cond, yes, no) if no.is_empty() => {
                let (cond, yes) = (self.cond(cond), self.block(yes));
                Box::new(move |code, state| cond.holds(code, state) && yes(code, state))
            }
            Stmt::If(cond, yes, no) => {
                let (cond, yes, no) = (self.cond(cond), self.block(yes), self.block(no));
                Box::new(move |code, state| if cond.holds(code, state) { yes(code, state) } else { no(code, state) })
            }
            Stmt::Repeat(times, body) => {
                let (work, times, body) = (weight(body.iter().map(Node::Stmt)), self.num(times), self.block(body));
                Box::new(move |code, state| {
                    (0..times.get(code, state)).any(|_| !state.spend(work, entry) || body(code, state))
                })
            }
            Stmt::ForPlaces(local, places, body) => {
                let each = self.looping(*local, body.iter().map(Node::Stmt));
                let (places, body) = (self.set(places), self.block(body));
                Box::new(move |code, state| {
                    let (places, mut stops) = (places.get(code, state), false);
                    each_place(state, each, places, |state, _| {
                        stops = body(code, state);
                        !stops
                    });
                    stops
                })
            }
            Stmt::Let(local, value) => {
                let (local, value) = (local.index(), self.num(value));
                step(move |code, state| state.local_numbers[local] = value.get(code, state))
            }
            Stmt::SetCounter(slot, value) => self.set_counter(self.writer(*slot), value),
            Stmt::SetPlaceCounter { first, places, value, add } => {
                let (writer, places, value, add) = (self.writer(*first), self.set(places), self.num(value), *add);
                step(move |code, state| {
                    let (places, value) = (places.get(code, state), value.get(code, state));
                    for place in places.places() {
                        let old = if add { state.cell(writer.cell::<B>(place.0)) } else { 0 };
                        let sum = checked(state, entry, Total::Sum.apply(old, value));
                        writer.write(state, place.0, sum);
                    }
                })
            }
            Stmt::SetMark(slot, places) => self.set_mark(*slot, places),
            Stmt::SetNext(next) => {
                let next = self.num(next);
                step(move |code, state| state.head.next = player(code, next.get(code, state)))
            }
            Stmt::SetStarter(starter) => {
                let starter = self.num(starter);
                step(move |code, state| match player(code, starter.get(code, state)) {
                    Some(starter) => state.head.starter = starter,
                    None => impossible(state, "a starter who is no player"),
                })
            }
            Stmt::ClearDice => step(|_, state| state.clear_dice()),
            Stmt::AddDice { face, amount } => {
                let (face, amount) = (self.num(face), self.num(amount));
                step(move |code, state| {
                    let (face, amount) = (face.get(code, state), amount.get(code, state));
                    if !state.add_dice(face, amount) {
                        impossible(state, "too many dice, or a face that no die can have");
                    }
                })
            }
            Stmt::Put { owner, kind: of_kind, places, amount, under } => {
                let (owner, of_kind, amount) = (self.num(owner), self.num(of_kind), self.num(amount));
                let (places, under) = (self.set(places), *under);
                self.blamed(move |code, state| {
                    let (owner, of_kind) = (player(code, owner.get(code, state)), kind(code, of_kind.get(code, state)));
                    let (places, amount) = (places.get(code, state), amount.get(code, state));
                    if let (Some(owner), Some(kind)) = (owner, of_kind) {
                        places
                            .places()
                            .for_each(|place| state.put(&code.layout, place, Piece { owner, kind }, amount, under));
                    }
                })
            }
            Stmt::Remove(pieces) => self.remove(pieces),
            Stmt::Send(pieces, to) => {
                let (pieces, to) = (self.selection(pieces), self.set(to));
                self.blamed(move |code, state| {
                    let ((owners, kinds, places), to) = (pieces.get(code, state), to.get(code, state).first());
                    if to != crate::Move::NO_PLACE {
                        each_piece(code, state, (owners, kinds, places & !B::one(to)), |state, from, piece| {
                            state.carry(&code.layout, from, to, piece, i32::MAX);
                        });
                    }
                })
            }
            Stmt::Become { pieces, owner, kind } => self.change(pieces, owner.as_ref(), kind.as_ref()),
            Stmt::Flick(flick) => self.flick(flick),
            Stmt::Stop => Box::new(|_, _| true),
            Stmt::While(..) | Stmt::Move { .. } | Stmt::Roll { .. } | Stmt::Keep { .. } => {
                step(move |_, state| impossible(state, "a move or a throw where there can be none"))
            }
        }
    }

    /// Wraps steps whose faults do not name a declaration by themselves.
    fn blamed(&self, run: impl Fn(&Code<B>, &mut State<B>) + Send + Sync + 'static) -> StmtCode<B> {
        let entry = self.entry;
        step(move |code, state| {
            run(code, state);
            state.blame(entry);
        })
    }

    fn set_counter(&mut self, writer: Writer, value: &Num) -> StmtCode<B> {
        if let Num::Total(Total::Sum, items) = value
            && let [Num::Counter(slot), more] | [more, Num::Counter(slot)] = &items[..]
            && *slot == writer.first
        {
            let more = self.num(more);
            return step(move |code, state| {
                let sum = Total::Sum.apply(more.get(code, state), state.cell(writer.cell::<B>(0)));
                let sum = checked(state, writer.entry, sum);
                writer.write(state, 0, sum);
            });
        }
        let value = self.num(value);
        step(move |code, state| {
            let value = value.get(code, state);
            writer.write(state, 0, value);
        })
    }

    fn set_mark(&mut self, slot: Slot, places: &Set) -> StmtCode<B> {
        let register = self.layout.mark(slot);
        match places {
            Set::Except(whole, part) if **whole == Set::Mark(slot) => {
                let part = self.set(part);
                step(move |code, state| *state.set_mut(register) = !part.get(code, state) & state.set(register))
            }
            _ => {
                let places = self.set(places);
                step(move |code, state| *state.set_mut(register) = places.get(code, state))
            }
        }
    }

    fn remove(&mut self, pieces: &Selection) -> StmtCode<B> {
        let places = self.pieces(pieces);
        if !(places.bound() & (self.layout.shared | self.layout.stacked)).any() {
            return step(move |code, state| {
                let places = places.get(code, state);
                if places.any() {
                    state.sweep(&code.layout, places);
                }
            });
        }
        let pieces = self.selection(pieces);
        step(move |code, state| {
            let pieces = pieces.get(code, state);
            each_piece(code, state, pieces, |state, place, piece| state.remove(&code.layout, place, piece, i32::MAX));
        })
    }

    fn change(&mut self, pieces: &Selection, new_owner: Option<&Num>, new_kind: Option<&Num>) -> StmtCode<B> {
        let pieces = self.selection(pieces);
        let (new_owner, new_kind) = (new_owner.map(|owner| self.num(owner)), new_kind.map(|kind| self.num(kind)));
        self.blamed(move |code, state| {
            let pieces = pieces.get(code, state);
            let owner = new_owner.as_ref().and_then(|owner| player(code, owner.get(code, state)));
            let kind = new_kind.as_ref().and_then(|new_kind| kind(code, new_kind.get(code, state)));
            each_piece(code, state, pieces, |state, place, old| {
                let new = Piece { owner: owner.unwrap_or(old.owner), kind: kind.unwrap_or(old.kind) };
                state.change(&code.layout, place, old, new, i32::MAX);
            });
        })
    }

    fn flick(&mut self, flick: &Flick) -> StmtCode<B> {
        let (disc, entry) = (self.set(&flick.disc), self.entry);
        let figures = [&flick.angle, &flick.distance, &flick.radius, &flick.bounce].map(|figure| self.num(figure));
        step(move |code, state| {
            let [angle, distance, radius, bounce] = figures.each_ref().map(|figure| figure.get(code, state));
            let shot = Shot { disc: disc.get(code, state).first(), angle, distance, radius, bounce };
            code.flick(state, shot, entry);
        })
    }
}
