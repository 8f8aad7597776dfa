use houserules_rules::{Flick, Holding, KindId, Num, PlaceId, PlayerId, Selection, Set, Slot, Stmt, Which};

use super::sets::each_place;
use super::work::WRITE_LOAD;
use super::{Function, Lowering};
use crate::bits::Bits;
use crate::machine::layout::{Layout, OCCUPIED};
use crate::machine::{Code, State};
use crate::physics::Shot;
use crate::{Effect, FaultKind, Piece};

/// Answers whether it came to a `stop`.
pub type StmtCode<B> = Function<B, bool>;

/// Changing the dice writes to several cells.
const DICE_LOAD: usize = 32;

/// Wraps steps that never stop.
pub(super) fn step<B: Bits>(run: impl Fn(&Code<B>, &mut State<B>) + Send + Sync + 'static) -> StmtCode<B> {
    Box::new(move |code, state| {
        run(code, state);
        false
    })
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
    for place in (places & state.set(OCCUPIED)).places() {
        if !state.spend(1 + layout.registers / 16, None) {
            return;
        }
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
        let Some(entry) = self.entry.filter(|_| self.is_observed) else { return body };
        Box::new(move |code, state| {
            if state.trials > 0 {
                return body(code, state);
            }
            let before = state.trace.wants_changes.then(|| state.without_history(&code.layout));
            state.save();
            let shows = state.trace.shows;
            let stops = body(code, state);
            if stops || state.has_changed() || state.trace.shows > shows {
                let effect = before.map_or(Effect::of(entry), |before| Effect::between(code, entry, &before, state));
                state.trace.effects.push(Effect { stops, ..effect });
            }
            state.forget();
            stops
        })
    }

    pub fn stmt(&mut self, stmt: &Stmt) -> StmtCode<B> {
        if !self.take_room(1) {
            return step(|_, _| {});
        }
        match self.metered(|lowering| lowering.bare_stmt(stmt)) {
            (stmt, Some(toll)) => Box::new(move |code, state| !toll.pay(state) || stmt(code, state)),
            (stmt, None) => stmt,
        }
    }

    fn bare_stmt(&mut self, stmt: &Stmt) -> StmtCode<B> {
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
                let (times, walk) = (self.num(times), self.walk(body));
                let (body, toll) = self.tolled(|lowering| lowering.block(body));
                Box::new(move |code, state| {
                    let times = times.get(code, state);
                    let left = walk.as_ref().map_or(times, |walk| walk.run(state, times));
                    (0..left).any(|_| !toll.pay(state) || body(code, state))
                })
            }
            Stmt::ForPlaces(local, places, body) => {
                let (places, (body, toll)) = (self.set(places), self.tolled(|lowering| lowering.block(body)));
                let each = (*local, toll);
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
                self.add_load(WRITE_LOAD);
                step(move |code, state| {
                    let value = value.get(code, state);
                    state.bind_number(local, value);
                })
            }
            Stmt::SetCounter(slot, value) => self.set_counter(*slot, value),
            Stmt::SetPlaceCounter { first, places, value, add } => self.set_place_counter(*first, places, value, *add),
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
            Stmt::ClearDice => {
                self.add_load(DICE_LOAD);
                step(|_, state| state.clear_dice())
            }
            Stmt::AddDice { face, amount } => {
                let (face, amount) = (self.num(face), self.num(amount));
                self.add_load(DICE_LOAD);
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
                        for place in places.places() {
                            if state.spend(1 + code.layout.registers / 16, None) {
                                state.put(&code.layout, place, Piece { owner, kind }, amount, under);
                            }
                        }
                    }
                })
            }
            Stmt::Remove(
                pieces @ Selection { owners: Which::Among(_), kinds: Which::Among(_), places: Set::If(cond, yes, no) },
            ) => {
                let from = |places: &Set| match places {
                    Set::Const(places) if places.is_empty() => Vec::new(),
                    _ => vec![Stmt::Remove(Selection { places: places.clone(), ..pieces.clone() })],
                };
                self.bare_stmt(&Stmt::If((**cond).clone(), from(yes), from(no)))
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
            Stmt::Lay(lay) => self.lay(lay),
            Stmt::Show(show) => self.show(show),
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

    fn set_mark(&mut self, slot: Slot, places: &Set) -> StmtCode<B> {
        let register = self.layout.mark(slot);
        match places {
            Set::Except(whole, part) if **whole == Set::Mark(slot) => {
                let part = self.set(part);
                step(move |code, state| *state.set_mut(register) = !part.get(code, state) & state.set(register))
            }
            _ => {
                let places = self.set(places);
                match places.as_window() {
                    Some(window) => step(move |_, state| *state.set_mut(register) = window.get(state)),
                    None => step(move |code, state| *state.set_mut(register) = places.get(code, state)),
                }
            }
        }
    }

    fn remove(&mut self, pieces: &Selection) -> StmtCode<B> {
        let lowered = self.selection(pieces);
        if !(lowered.places.bound() & (self.layout.shared | self.layout.stacked)).any() {
            let places = self.pieces_on(pieces, lowered);
            self.add_load(self.layout.registers / 4);
            return step(move |code, state| {
                let places = places.get(code, state);
                if places.any() {
                    state.sweep(&code.layout, places);
                }
            });
        }
        self.blamed(move |code, state| {
            let pieces = lowered.get(code, state);
            each_piece(code, state, pieces, |state, place, piece| state.remove(&code.layout, place, piece, i32::MAX));
        })
    }

    fn change(&mut self, pieces: &Selection, new_owner: Option<&Num>, new_kind: Option<&Num>) -> StmtCode<B> {
        if let Some(at_once) = self.change_at_once(pieces, new_owner, new_kind) {
            return at_once;
        }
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

    /// For pieces on single places, where it is known what each sort becomes.
    fn change_at_once(&mut self, pieces: &Selection, owner: Option<&Num>, kind: Option<&Num>) -> Option<StmtCode<B>> {
        let (layout, Which::Among(owners), Which::Among(kinds)) = (self.layout, &pieces.owners, &pieces.kinds) else {
            return None;
        };
        let index = |num: Option<&Num>, count: usize| match num {
            Some(&Num::Const(index)) => Some(u8::try_from(index).ok().filter(|&index| usize::from(index) < count)),
            Some(_) => None,
            None => Some(None),
        };
        let (owner, kind) = (index(owner, layout.players)?.map(PlayerId), index(kind, layout.kinds)?.map(KindId));
        (self.rules.board.holding == Holding::Single && !layout.shared.any()).then_some(())?;
        let changes = layout.pieces(*owners, *kinds).filter_map(|old| {
            let new = Piece { owner: owner.unwrap_or(old.owner), kind: kind.unwrap_or(old.kind) };
            let owners = [old.owner, new.owner].map(Layout::<B>::owner);
            (new != old).then_some([layout.piece(old), layout.piece(new), owners[0], owners[1]])
        });
        let (changes, places): (Vec<_>, _) = (changes.collect(), self.set(&pieces.places));
        self.take_room(changes.len());
        self.add_load(changes.len());
        Some(step(move |code, state| {
            let places = places.get(code, state);
            for registers in &changes {
                let changed = state.set(registers[0]) & places;
                registers.iter().for_each(|&register| *state.set_mut(register) ^= changed);
            }
        }))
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
