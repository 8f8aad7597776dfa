use houserules_rules::{LocalId, Num, Selection, Set, Which};

use super::work::Toll;
use super::{Function, Lowering, NumCode};
use crate::bits::Bits;
use crate::machine::layout::{FROM, LAST, NOWHERE, OCCUPIED, Register, TO, VICTIM};
use crate::machine::{Code, State};

/// Some places of a register, or of its complement.
#[derive(Clone, Copy, Debug)]
pub struct Window<B> {
    pub register: Register,
    pub flip: B,
    pub mask: B,
}

impl<B: Bits> Window<B> {
    #[inline(always)]
    pub fn get(&self, state: &State<B>) -> B {
        (state.set(self.register) ^ self.flip) & self.mask
    }
}

pub struct SetCode<B> {
    /// With a call, only its mask counts: it holds every place that the call can give.
    window: Window<B>,
    call: Option<Function<B, B>>,
}

impl<B: Bits> SetCode<B> {
    #[inline(always)]
    pub fn get(&self, code: &Code<B>, state: &mut State<B>) -> B {
        match &self.call {
            None => self.window.get(state),
            Some(call) => call(code, state) & self.window.mask,
        }
    }

    pub fn fixed(places: B) -> Self {
        Self { window: Window { register: NOWHERE, flip: B::ALL, mask: places }, call: None }
    }

    pub(in crate::machine) fn register(register: Register) -> Self {
        Self { window: Window { register, flip: B::NONE, mask: B::ALL }, call: None }
    }

    pub(in crate::machine) fn call(call: impl Fn(&Code<B>, &mut State<B>) -> B + Send + Sync + 'static) -> Self {
        Self { call: Some(Box::new(call)), ..Self::fixed(B::ALL) }
    }

    pub fn as_window(&self) -> Option<Window<B>> {
        self.call.is_none().then_some(self.window)
    }

    pub fn as_fixed(&self) -> Option<B> {
        self.as_window().filter(|window| window.register == NOWHERE).map(|window| window.flip & window.mask)
    }

    /// Every place that it can hold.
    pub fn bound(&self) -> B {
        self.window.mask
    }

    pub(super) fn within(mut self, places: B) -> Self {
        self.window.mask &= places;
        self
    }

    pub fn and(self, other: Self) -> Self {
        let bound = self.bound() & other.bound();
        match (self.as_fixed(), other.as_fixed(), self.as_window(), other.as_window()) {
            (Some(places), ..) => other.within(places),
            (_, Some(places), ..) => self.within(places),
            (_, _, Some(one), Some(two)) => Self::call(move |_, state| one.get(state) & two.get(state)),
            (_, _, None, Some(two)) => Self::call(move |code, state| self.get(code, state) & two.get(state)),
            _ => Self::call(move |code, state| {
                let places = self.get(code, state);
                if places.any() { places & other.get(code, state) } else { places }
            }),
        }
        .within(bound)
    }

    fn except(self, part: Self) -> Self {
        match (part.as_fixed(), part.as_window()) {
            (Some(places), _) => self.within(!places),
            (_, Some(window)) if !(self.bound() & !window.mask).any() => {
                self.and(Self { window: Window { flip: !window.flip, ..window }, call: None })
            }
            (_, Some(window)) if let Some(whole) = self.as_window() => {
                Self::call(move |_, state| whole.get(state) & !window.get(state)).within(whole.mask)
            }
            _ => {
                let bound = self.bound();
                Self::call(move |code, state| {
                    let places = self.get(code, state);
                    if places.any() { places & !part.get(code, state) } else { places }
                })
                .within(bound)
            }
        }
    }

    fn union(mut items: Vec<Self>) -> Self {
        let bound = items.iter().fold(B::NONE, |all, item| all | item.bound());
        if items.len() <= 1 {
            return items.pop().unwrap_or(Self::fixed(B::NONE));
        }
        match <[Self; 2]>::try_from(items) {
            Ok([one, two]) if let (Some(one), Some(two)) = (one.as_window(), two.as_window()) => {
                Self::call(move |_, state| one.get(state) | two.get(state))
            }
            Ok([one, two]) => Self::call(move |code, state| one.get(code, state) | two.get(code, state)),
            Err(items) => {
                Self::call(move |code, state| items.iter().fold(B::NONE, |all, item| all | item.get(code, state)))
            }
        }
        .within(bound)
    }
}

const MOST_SPREAD: usize = 16;

/// Some places of the union of several registers.
struct Spread<B> {
    registers: Vec<Register>,
    mask: B,
}

impl<B: Bits> Spread<B> {
    /// The places of `whole` that it holds, or with a `flip` of all places those that it does not.
    fn within(self, whole: SetCode<B>, flip: B) -> SetCode<B> {
        let (Self { registers, mask }, bound) = (self, whole.bound());
        // Pairs keep the loop short, and the compiler from unrolling it.
        let pairs: Vec<[Register; 2]> = registers.chunks(2).map(|pair| [pair[0], pair[pair.len() - 1]]).collect();
        let get = move |state: &State<B>| {
            let union = pairs.iter().fold(B::NONE, |all, &[one, other]| all | state.set(one) | state.set(other));
            union & mask ^ flip
        };
        let code = match whole.as_window() {
            Some(window) => SetCode::call(move |_, state| window.get(state) & get(state)),
            None => SetCode::call(move |code, state| whole.get(code, state) & get(state)),
        };
        code.within(bound & (mask | flip))
    }
}

enum WhichCode<B> {
    Among(u32),
    Is(NumCode<B>),
}

pub struct SelectionCode<B> {
    owners: WhichCode<B>,
    kinds: WhichCode<B>,
    pub places: SetCode<B>,
}

impl<B: Bits> SelectionCode<B> {
    /// The owners, the kinds and the places.
    #[inline]
    pub fn get(&self, code: &Code<B>, state: &mut State<B>) -> (u32, u32, B) {
        let mut mask = |which: &WhichCode<B>| match which {
            WhichCode::Among(mask) => *mask,
            WhichCode::Is(index) => 1u32.checked_shl(index.get(code, state) as u32).unwrap_or(0),
        };
        (mask(&self.owners), mask(&self.kinds), self.places.get(code, state))
    }
}

/// Binds a local to each of the places in turn, while the work allows.
#[inline(always)]
pub(super) fn each_place<B: Bits>(
    state: &mut State<B>,
    (local, toll): (LocalId, Toll),
    places: B,
    mut visit: impl FnMut(&mut State<B>, B) -> bool,
) {
    // A question inside the body may come back to this very loop.
    let local = local.index();
    let outer = state.local_sets[local];
    for place in places.places().map(B::one) {
        state.local_sets[local] = place;
        if !toll.pay(state) || !visit(state, place) {
            break;
        }
    }
    state.local_sets[local] = outer;
}

impl<B: Bits> Lowering<'_, B> {
    pub fn selection(&mut self, selection: &Selection) -> SelectionCode<B> {
        let mut which = |which: &Which| match which {
            Which::Among(mask) => WhichCode::Among(*mask),
            Which::Is(index) => WhichCode::Is(self.num(index)),
        };
        SelectionCode {
            owners: which(&selection.owners),
            kinds: which(&selection.kinds),
            places: self.set(&selection.places),
        }
    }

    /// The places of a selection's pieces, given its code. Lowering it twice would double the work at each level.
    pub(super) fn pieces_on(&mut self, selection: &Selection, lowered: SelectionCode<B>) -> SetCode<B> {
        if let (&Which::Among(owners), &Which::Among(kinds)) = (&selection.owners, &selection.kinds) {
            let registers = self.layout.registers_of(owners, kinds);
            self.take_room(registers.len() / 2);
            self.add_load(registers.len() / 2);
            return SetCode::union(registers.into_iter().map(SetCode::register).collect()).and(lowered.places);
        }
        let bound = lowered.places.bound();
        self.add_load(self.layout.players * self.layout.kinds / 2);
        SetCode::call(move |code, state| {
            let (owners, kinds, places) = lowered.get(code, state);
            code.layout.pieces(owners, kinds).fold(B::NONE, |all, piece| all | state.set(code.layout.piece(piece)))
                & places
        })
        .within(bound)
    }

    pub fn all_of(&mut self, sets: &[Set]) -> SetCode<B> {
        let mut items: Vec<_> = sets.iter().map(|set| self.set(set)).collect();
        // Halving keeps the calls shallow, however many there are.
        while items.len() > 1 {
            let mut rest = items.into_iter();
            items =
                std::iter::from_fn(|| Some(rest.next()?.and(rest.next().unwrap_or(SetCode::fixed(B::ALL))))).collect();
        }
        items.pop().unwrap_or(SetCode::fixed(B::ALL))
    }

    #[inline(never)]
    pub fn set(&mut self, set: &Set) -> SetCode<B> {
        if !self.take_room(1) {
            return SetCode::fixed(B::NONE);
        }
        match self.metered(|lowering| lowering.bare_set(set)) {
            (set, Some(toll)) if set.call.is_some() => {
                let bound = set.bound();
                SetCode::call(move |code, state| if toll.pay(state) { set.get(code, state) } else { B::NONE })
                    .within(bound)
            }
            (set, _) => set,
        }
    }

    fn bare_set(&mut self, set: &Set) -> SetCode<B> {
        match set {
            Set::Const(places) => SetCode::fixed(B::of(places)),
            Set::Empty => SetCode::fixed(self.layout.on_board).except(SetCode::register(OCCUPIED)),
            Set::Pieces(_) | Set::Union(_) if let Some(spread) = self.spread(set) => {
                spread.within(SetCode::fixed(B::ALL), B::NONE)
            }
            Set::Except(whole, part) if let Some(spread) = self.spread(part) => spread.within(self.set(whole), B::ALL),
            Set::Pieces(selection) => {
                let lowered = self.selection(selection);
                self.pieces_on(selection, lowered)
            }
            Set::Mark(slot) => match self.known.mark {
                Some((known, places)) if known == *slot => SetCode::fixed(places),
                _ => SetCode::register(self.layout.mark(*slot)),
            },
            Set::From => SetCode::register(FROM),
            Set::To => SetCode::register(TO),
            Set::Victim => SetCode::register(VICTIM),
            Set::Last => SetCode::register(LAST),
            &Set::Local(local) => SetCode::call(move |_, state| state.local_sets[local.index()]),
            Set::Numbered(number) => self.numbered(number),
            Set::Union(items) => {
                let joined = self.rows(items).or_else(|| self.with_rays(items));
                joined.unwrap_or_else(|| SetCode::union(items.iter().map(|item| self.set(item)).collect()))
            }
            Set::Intersection(items) => self.all_of(items),
            Set::Except(whole, part) => {
                self.except_ahead(whole, part).unwrap_or_else(|| self.set(whole).except(self.set(part)))
            }
            Set::Ahead(..) | Set::Reach(..) if let Some(row) = self.rows(std::slice::from_ref(set)) => row,
            Set::Ahead(start, ways, steps) => self.ahead(start, ways, steps),
            Set::Ray(start, ways) => self.ray(start, ways),
            Set::FromTop(cards, nth) => self.nth_from_top(cards, nth),
            Set::Reach(local, start, step) => self.reach(*local, start, step),
            Set::Filter(local, places, cond) => {
                self.within_reach(*local, places, cond).unwrap_or_else(|| self.filter(*local, places, cond))
            }
            Set::Gather(local, places, item) => {
                let (places, (item, toll)) = (self.set(places), self.tolled(|lowering| lowering.set(item)));
                let each = (*local, toll);
                SetCode::call(move |code, state| {
                    let (places, mut all) = (places.get(code, state), B::NONE);
                    each_place(state, each, places, |state, _| {
                        all |= item.get(code, state);
                        true
                    });
                    all
                })
            }
            Set::If(cond, yes, no) => {
                let (cond, yes, no) = (self.cond(cond), self.set(yes), self.set(no));
                let bound = yes.bound() | no.bound();
                SetCode::call(move |code, state| if cond.holds(code, state) { &yes } else { &no }.get(code, state))
                    .within(bound)
            }
            Set::Pick(index, items) => {
                let index = self.num(index);
                if let Some(index) = index.as_fixed() {
                    return items.get(index as usize).map_or(SetCode::fixed(B::NONE), |item| self.set(item));
                }
                let items = self.alternatives(items, Self::set);
                let bound = items.iter().fold(B::NONE, |all, item| all | item.bound());
                SetCode::call(move |code, state| {
                    items.get(index.get(code, state) as usize).map_or(B::NONE, |item| item.get(code, state))
                })
                .within(bound)
            }
        }
    }

    /// The set as a few registers within fixed places, if it needs more than one.
    fn spread(&self, set: &Set) -> Option<Spread<B>> {
        let mut spread = Spread { registers: Vec::new(), mask: B::NONE };
        for item in if let Set::Union(items) = set { &items[..] } else { std::slice::from_ref(set) } {
            let Set::Pieces(pieces) = item else { return None };
            let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places: Set::Const(places) } =
                &**pieces
            else {
                return None;
            };
            let mask = std::mem::replace(&mut spread.mask, B::of(places));
            (spread.registers.is_empty() || mask == spread.mask).then_some(())?;
            spread.registers.extend(self.layout.registers_of(*owners, *kinds));
        }
        (2..=MOST_SPREAD).contains(&spread.registers.len()).then_some(spread)
    }

    fn numbered(&mut self, number: &Num) -> SetCode<B> {
        let (board, number) = (&self.rules.board, self.num(number));
        if let Some(number) = number.as_fixed() {
            return SetCode::fixed(board.numbered(number).map_or(B::NONE, B::one)).within(self.layout.on_board);
        }
        let numbered = || board.on_board.iter().filter_map(|place| Some((board.places[place.index()].number?, place)));
        let lowest = numbered().map(|(number, _)| number).min().unwrap_or(0);
        // The numbers of a board run without gaps, so the table is no longer than the board.
        let mut table = vec![crate::Move::NO_PLACE; board.places.len()];
        for (number, place) in numbered() {
            table.get_mut(number.abs_diff(lowest) as usize).into_iter().for_each(|slot| *slot = place);
        }
        self.take_room(table.len() / 32);
        SetCode::call(move |code, state| {
            table.get(number.get(code, state).wrapping_sub(lowest) as usize).map_or(B::NONE, |&place| B::one(place))
        })
        .within(self.layout.on_board)
    }
}
