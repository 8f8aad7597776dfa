use houserules_rules::{Arithmetic, EntryId, Node, Num, Selection, Set, Total, Ways, limits};

use super::sets::{each_place, each_way};
use super::{Function, Lowering};
use crate::FaultKind;
use crate::bits::Bits;
use crate::machine::layout::{Cell, DICE_COUNT, DICE_SUM, Layout, SHOWING, ZERO};
use crate::machine::{Code, State};

/// A call, or else a cell plus a constant, one of which is zero.
pub struct NumCode<B> {
    cell: Cell,
    constant: i32,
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
        Self { cell, constant: 0, call: None }
    }

    fn fixed(constant: i32) -> Self {
        Self { constant, ..Self::cell(ZERO) }
    }

    fn call(call: impl Fn(&Code<B>, &mut State<B>) -> i32 + Send + Sync + 'static) -> Self {
        Self { call: Some(Box::new(call)), ..Self::cell(ZERO) }
    }

    pub(super) fn as_cell(&self) -> Option<Cell> {
        (self.call.is_none() && self.constant == 0).then_some(self.cell)
    }
}

#[inline(always)]
pub(super) fn checked<B: Bits>(state: &mut State<B>, entry: Option<EntryId>, value: Option<i32>) -> i32 {
    value.unwrap_or_else(|| {
        state.fail(FaultKind::Arithmetic, entry);
        0
    })
}

#[inline(always)]
fn in_range(sum: i64) -> Option<i32> {
    (sum.abs() <= limits::NUMBER.into()).then_some(sum as i32)
}

impl<B: Bits> Lowering<'_, B> {
    pub fn num(&mut self, num: &Num) -> NumCode<B> {
        if !self.take_room(1) {
            return NumCode::fixed(0);
        }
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
                NumCode::call(move |code, state| {
                    table.get(place.get(code, state).first().index()).copied().unwrap_or(0)
                })
            }
            Num::Longest(places, ways) => self.longest(places, ways),
            Num::Arithmetic(operation, left, right) => {
                let (left, right) = (self.num(left), self.num(right));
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
                let (total, each) = (*total, self.looping(*local, [Node::Num(item)]));
                let (places, item) = (self.set(places), self.num(item));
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
                let items: Vec<_> = items.iter().map(|item| self.num(item)).collect();
                NumCode::call(move |code, state| {
                    items.get(index.get(code, state) as usize).map_or(other, |item| item.get(code, state))
                })
            }
        }
    }

    fn about_top(&mut self, place: &Set, part: fn(crate::Piece) -> u8) -> NumCode<B> {
        let place = self.set(place);
        NumCode::call(move |code, state| {
            let place = place.get(code, state).first();
            state.top(&code.layout, place).map_or(-1, |piece| part(piece).into())
        })
    }

    /// Counts whole columns on the `deep` places.
    fn count(&mut self, selection: &Selection, deep: B) -> NumCode<B> {
        let lowered = self.selection(selection);
        let crowded = lowered.places.bound() & (self.layout.shared | deep);
        if !crowded.any() {
            let places = self.pieces(selection);
            return NumCode::call(move |code, state| places.get(code, state).count() as i32);
        }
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

    fn longest(&mut self, places: &Set, ways: &Ways) -> NumCode<B> {
        let (places, mut ways) = (self.set(places), ways.clone());
        if let Ways::Fixed(ids) = &mut ways {
            // A line is as long from either end.
            let all = ids.clone();
            let opposite = |id: &houserules_rules::DirectionId| self.layout.ways[id.index()].opposite;
            ids.retain(|id| opposite(id) >= *id || !all.contains(&opposite(id)));
        }
        NumCode::call(move |code, state| {
            let (places, mut longest) = (places.get(code, state), 0);
            each_way(&ways, code, state.head.now.way, |way| longest = longest.max(way.longest(places)));
            longest as i32
        })
    }

    fn total(&mut self, total: Total, items: &[Num]) -> NumCode<B> {
        let (entry, items): (_, Vec<_>) = (self.entry, items.iter().map(|item| self.num(item)).collect());
        if total == Total::Highest {
            return NumCode::call(move |code, state| items.iter().map(|item| item.get(code, state)).max().unwrap_or(0));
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
