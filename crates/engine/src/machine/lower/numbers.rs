use std::ops::Range;

use houserules_rules::{Arithmetic, EntryId, Num, Selection, Set, Total, Which, limits};

use super::sets::each_place;
use super::{Function, Lowering, Window};
use crate::FaultKind;
use crate::bits::Bits;
use crate::machine::layout::{Cell, DICE_COUNT, DICE_SUM, Layout, SHOWING, ZERO};
use crate::machine::{Code, State};

/// A call, or else a cell plus a constant, one of which is zero.
pub struct NumCode<B> {
    cell: Cell,
    constant: i32,
    /// If the call only sums the cells from `cell` on: how many.
    run: u32,
    call: Option<Function<B, i32>>,
}

impl<B: Bits> NumCode<B> {
    #[inline(always)]
    pub fn get(&self, code: &Code<B>, state: &mut State<B>) -> i32 {
        match &self.call {
            None => state.cell(self.cell).wrapping_add(self.constant),
            Some(call) => call(code, state),
        }
    }

    fn cell(cell: Cell) -> Self {
        Self { cell, constant: 0, run: 0, call: None }
    }

    fn fixed(constant: i32) -> Self {
        Self { constant, ..Self::cell(ZERO) }
    }

    pub(in crate::machine) fn call(call: impl Fn(&Code<B>, &mut State<B>) -> i32 + Send + Sync + 'static) -> Self {
        Self { call: Some(Box::new(call)), ..Self::cell(ZERO) }
    }

    pub(super) fn as_cell(&self) -> Option<Cell> {
        (self.call.is_none() && self.constant == 0).then_some(self.cell)
    }

    pub(super) fn as_fixed(&self) -> Option<i32> {
        (self.call.is_none() && self.cell == ZERO).then_some(self.constant)
    }

    /// The neighbouring cells that it is the sum of.
    pub(super) fn as_run(&self) -> Option<Range<usize>> {
        (self.run > 0).then(|| self.cell as usize..(self.cell + self.run) as usize)
    }
}

#[inline(always)]
fn checked<B: Bits>(state: &mut State<B>, entry: Option<EntryId>, value: Option<i32>) -> i32 {
    value.unwrap_or_else(|| {
        state.fail(FaultKind::Arithmetic, entry);
        0
    })
}

#[inline(always)]
fn in_range(sum: i64) -> Option<i32> {
    (sum.abs() <= limits::NUMBER.into()).then_some(sum as i32)
}

#[inline(always)]
pub(super) fn sum_of_run<B: Bits>(state: &mut State<B>, entry: Option<EntryId>, run: Range<usize>) -> i32 {
    // Taking them in threes keeps the compiler from vector code, which is slower on so few that were just written.
    let (threes, rest) = state.cells[run].as_chunks::<3>();
    let most: i64 = threes.iter().map(|&[a, b, c]| i64::from(a) + i64::from(b) + i64::from(c)).sum();
    let sum = most + rest.iter().copied().map(i64::from).sum::<i64>();
    checked(state, entry, in_range(sum))
}

/// Evaluates an expression with `$sum` as a closure that sums a run of cells. That of a short run has no loop.
macro_rules! with_sum_of_run {
    ($run:ident, $entry:ident, $sum:ident => $body:expr) => {
        with_sum_of_run!($run, $entry, $sum => $body, 2 3 4 5 6 7 8)
    };
    ($run:ident, $entry:ident, $sum:ident => $body:expr, $($length:literal)*) => {{
        let (start, end) = ($run.start as u32, $run.end as u32);
        match end - start {
            $($length => {
                let $sum = move |state: &mut State<B>| sum_of_run(state, $entry, start as usize..start as usize + $length);
                $body
            })*
            _ => {
                let $sum = move |state: &mut State<B>| sum_of_run(state, $entry, start as usize..end as usize);
                $body
            }
        }
    }};
}
pub(super) use with_sum_of_run;

impl<B: Bits> Lowering<'_, B> {
    #[inline(never)]
    pub fn num(&mut self, num: &Num) -> NumCode<B> {
        if !self.take_room(1) {
            return NumCode::fixed(0);
        }
        match self.metered(|lowering| lowering.bare_num(num)) {
            (num, Some(toll)) if num.call.is_some() => {
                NumCode::call(move |code, state| if toll.pay(state) { num.get(code, state) } else { 0 })
            }
            (num, _) => num,
        }
    }

    fn bare_num(&mut self, num: &Num) -> NumCode<B> {
        let entry = self.entry;
        match num {
            Num::Const(value) => NumCode::fixed(*value),
            Num::Counter(slot) => NumCode::cell(Layout::<B>::counter(*slot)),
            Num::PlaceCounter(first, place) => {
                let (first, place) = (Layout::<B>::counter(*first), self.set(place));
                let cell = move |places: B| if places.any() { first + Cell::from(places.first().0) } else { ZERO };
                match place.as_fixed() {
                    Some(places) => NumCode::cell(cell(places)),
                    None => NumCode::call(move |code, state| {
                        let places = place.get(code, state);
                        state.cell(cell(places))
                    }),
                }
            }
            &Num::Local(local) => NumCode::call(move |_, state| state.local_numbers[local.index()]),
            Num::Choice(0) if let Some(value) = self.known.choice => NumCode::fixed(value.into()),
            &Num::Choice(index) => NumCode::call(move |_, state| state.head.now.choices[usize::from(index) % 2].into()),
            Num::Showing(face) if i32::from(*face) > limits::HIGHEST_FACE => NumCode::fixed(0),
            Num::Showing(face) => NumCode::cell(SHOWING + Cell::from(*face)),
            Num::DiceCount => NumCode::cell(DICE_COUNT),
            Num::DiceSum => NumCode::cell(DICE_SUM),
            Num::Mover => NumCode::call(|_, state| state.head.mover.0.into()),
            Num::Previous => NumCode::call(|_, state| state.head.previous.0.into()),
            Num::Next => NumCode::call(|_, state| state.head.next_player().0.into()),
            Num::Starter => NumCode::call(|_, state| state.head.starter.0.into()),
            Num::Piece => NumCode::call(|_, state| state.head.now.piece().map_or(-1, |kind| kind.0.into())),
            Num::Repetitions => NumCode::call(|_, state| state.repetitions.count()),
            Num::Clock => NumCode::call(|_, state| state.head.clock.into()),
            Num::CountPlaces(places) => {
                let places = self.set(places);
                NumCode::call(move |code, state| places.get(code, state).count() as i32)
            }
            Num::CountPieces(selection) => self.count(selection, B::NONE),
            Num::CountAll(selection) => self.count(selection, self.layout.stacked),
            Num::KindAt(place) => self.about_top(place, |piece| piece.kind.0),
            Num::OwnerAt(place) => self.about_top(place, |piece| piece.owner.0),
            Num::Lookup(table, place) => {
                let (table, place) = (table.clone(), self.set(place));
                if let Some(place) = place.as_fixed() {
                    return NumCode::fixed(table.get(place.first().index()).copied().unwrap_or(0));
                }
                NumCode::call(move |code, state| {
                    table.get(place.get(code, state).first().index()).copied().unwrap_or(0)
                })
            }
            Num::Longest(places, ways) => self.longest(places, ways),
            Num::Arithmetic(operation, left, right) => {
                let (left, right) = (self.num(left), self.num(right));
                if let Some(value) = left.as_fixed().zip(right.as_fixed()).and_then(|(a, b)| operation.apply(a, b)) {
                    return NumCode::fixed(value);
                }
                macro_rules! each_operation {
                    ($($name:ident)*) => {
                        match operation {$(
                            Arithmetic::$name => NumCode::call(move |code, state| {
                                let value = Arithmetic::$name.apply(left.get(code, state), right.get(code, state));
                                checked(state, entry, value)
                            }),
                        )*}
                    };
                }
                each_operation!(Subtract Multiply Divide Remainder)
            }
            Num::Total(total, items) => self.total(*total, items),
            Num::TotalOver(total, local, places, item) => {
                let (places, (item, toll)) = (self.set(places), self.tolled(|lowering| lowering.num(item)));
                let (total, each) = (*total, (*local, toll));
                NumCode::call(move |code, state| {
                    let (places, mut so_far) = (places.get(code, state), None);
                    each_place(state, each, places, |state, _| {
                        let value = item.get(code, state);
                        so_far = Some(so_far.map_or(value, |so_far| checked(state, entry, total.apply(so_far, value))));
                        true
                    });
                    so_far.unwrap_or(0)
                })
            }
            Num::If(cond, yes, no) => {
                let (cond, yes, no) = (self.cond(cond), self.num(yes), self.num(no));
                NumCode::call(move |code, state| if cond.holds(code, state) { &yes } else { &no }.get(code, state))
            }
            Num::Pick(index, items, other) => {
                let (index, other) = (self.num(index), *other);
                if let Some(index) = index.as_fixed() {
                    return items.get(index as usize).map_or(NumCode::fixed(other), |item| self.num(item));
                }
                let items = self.alternatives(items, Self::num);
                NumCode::call(move |code, state| {
                    items.get(index.get(code, state) as usize).map_or(other, |item| item.get(code, state))
                })
            }
        }
    }

    /// The number as what the dice show together less a small constant, which cannot be out of range.
    pub(super) fn as_cell_less(&self, num: &Num) -> Option<(Cell, i32)> {
        match num {
            Num::DiceSum => Some((DICE_SUM, 0)),
            Num::Arithmetic(Arithmetic::Subtract, left, right) => match (&**left, &**right) {
                (Num::DiceSum, &Num::Const(less @ 0..=limits::HIGHEST_FACE)) => Some((DICE_SUM, less)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The window whose places the number counts, if it does just that.
    pub(super) fn counted(&self, num: &Num) -> Option<Window<B>> {
        let (Num::CountPieces(pieces), layout) = (num, self.layout) else { return None };
        let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places: Set::Const(places) } =
            &**pieces
        else {
            return None;
        };
        let ([register], mask) = (&layout.registers_of(*owners, *kinds)[..], B::of(places)) else { return None };
        (!(mask & layout.shared).any()).then_some(Window { register: *register, flip: B::NONE, mask })
    }

    /// The cell that holds the number, if it counts one piece on one shared place.
    pub(super) fn pile(&self, num: &Num) -> Option<Cell> {
        let (Num::CountPieces(pieces), layout) = (num, self.layout) else { return None };
        let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places: Set::Const(places) } =
            &**pieces
        else {
            return None;
        };
        let ([piece], Some(place)) = (&layout.pieces(*owners, *kinds).collect::<Vec<_>>()[..], places.first()) else {
            return None;
        };
        (places.len() == 1 && layout.shared.has(place)).then(|| layout.pile(place, *piece))
    }

    fn about_top(&mut self, place: &Set, part: fn(crate::Piece) -> u8) -> NumCode<B> {
        let place = self.set(place);
        self.add_load((self.layout.players + self.layout.kinds) / 2);
        NumCode::call(move |code, state| {
            let place = place.get(code, state).first();
            state.top(&code.layout, place).map_or(-1, |piece| part(piece).into())
        })
    }

    /// Counts whole columns on the `deep` places.
    fn count(&mut self, selection: &Selection, deep: B) -> NumCode<B> {
        let (layout, lowered) = (self.layout, self.selection(selection));
        let crowded = lowered.places.bound() & (layout.shared | deep);
        if !crowded.any() {
            let places = self.pieces_on(selection, lowered);
            return match places.as_window() {
                Some(window) => NumCode::call(move |_, state| window.get(state).count() as i32),
                None => NumCode::call(move |code, state| places.get(code, state).count() as i32),
            };
        }
        if let (&Which::Among(owners), &Which::Among(kinds)) = (&selection.owners, &selection.kinds)
            && let [piece] = layout.pieces(owners, kinds).collect::<Vec<_>>()[..]
            && !(lowered.places.bound() & layout.everywhere & !layout.shared).any()
        {
            if let Some(place) = lowered.places.as_fixed().filter(|places| places.count() == 1) {
                return NumCode::cell(layout.pile(place.first(), piece));
            }
            let (places, register) = (lowered.places, layout.piece(piece));
            self.add_sweeps(1);
            return NumCode::call(move |code, state| {
                let piles = (places.get(code, state) & state.set(register)).places();
                piles.map(|place| state.cell(code.layout.pile(place, piece))).sum()
            });
        }
        let depth = if deep.any() { limits::COLUMN / 16 } else { 1 };
        self.add_load(layout.players * layout.kinds * (1 + depth * crowded.count() as usize / 8));
        NumCode::call(move |code, state| {
            let (owners, kinds, places) = lowered.get(code, state);
            let count = |piece| {
                let shown = state.set(code.layout.piece(piece)) & places;
                let within = ((shown | places & deep) & crowded).places();
                let alone = if (shown & !crowded).any() { (shown & !crowded).count() } else { 0 };
                alone as i32 + within.map(|place| state.count(&code.layout, place, piece) as i32).sum::<i32>()
            };
            code.layout.pieces(owners, kinds).map(count).sum()
        })
    }

    fn total(&mut self, total: Total, items: &[Num]) -> NumCode<B> {
        let (entry, items): (_, Vec<_>) = (self.entry, items.iter().map(|item| self.num(item)).collect());
        if total == Total::Highest {
            return NumCode::call(move |code, state| items.iter().map(|item| item.get(code, state)).max().unwrap_or(0));
        }
        if let Some(sum) =
            items.iter().map(|item| item.as_fixed().map(i64::from)).sum::<Option<i64>>().and_then(in_range)
        {
            return NumCode::fixed(sum);
        }
        if let Some(cell) = items.first().and_then(NumCode::as_cell)
            && items.iter().zip(cell..).all(|(item, cell)| item.as_cell() == Some(cell))
        {
            let run = cell as usize..cell as usize + items.len();
            let sum = NumCode::call(move |_, state| sum_of_run(state, entry, run.clone()));
            return NumCode { cell, run: items.len() as u32, ..sum };
        }
        match <[_; 2]>::try_from(items) {
            Ok([left, right]) => NumCode::call(move |code, state| {
                let sum = Total::Sum.apply(left.get(code, state), right.get(code, state));
                checked(state, entry, sum)
            }),
            Err(items) => match items.iter().map(NumCode::as_cell).collect::<Option<Vec<_>>>() {
                Some(cells) => NumCode::call(move |_, state| {
                    checked(state, entry, in_range(cells.iter().map(|&cell| i64::from(state.cell(cell))).sum()))
                }),
                None => NumCode::call(move |code, state| {
                    let sum = items.iter().map(|item| i64::from(item.get(code, state))).sum();
                    checked(state, entry, in_range(sum))
                }),
            },
        }
    }
}
