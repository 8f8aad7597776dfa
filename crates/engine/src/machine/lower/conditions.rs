use houserules_rules::{Comparison, Cond, Node, Num, Set, Total};

use super::numbers::{sum_of_run, with_sum_of_run};
use super::sets::Window;
use super::{Function, Lowering};
use crate::bits::Bits;
use crate::machine::layout::{Cell, FROM, Register, TO, VICTIM};
use crate::machine::repetitions::asks_repetitions;
use crate::machine::{Code, State};

pub struct CondCode<B> {
    test: Test<B>,
    negated: bool,
}

enum Test<B> {
    Any(Window<B>),
    Within(CellRange),
    Call(Function<B, bool>),
}

/// The numbers from `low` on, up to `span` further, going round.
#[derive(Clone, Copy)]
struct Interval {
    low: i32,
    span: u32,
}

impl Interval {
    /// Those that compare so with a constant, which is never an extreme of the type.
    fn of(comparison: Comparison, constant: i32) -> Self {
        let (low, high) = match comparison {
            Comparison::Equal => (constant, constant),
            Comparison::Unequal => (constant.wrapping_add(1), constant.wrapping_sub(1)),
            Comparison::Less => (i32::MIN, constant.wrapping_sub(1)),
            Comparison::AtMost => (i32::MIN, constant),
            Comparison::Greater => (constant.wrapping_add(1), i32::MAX),
            Comparison::AtLeast => (constant, i32::MAX),
        };
        Self { low, span: high.wrapping_sub(low) as u32 }
    }

    #[inline(always)]
    fn contains(self, value: i32) -> bool {
        value.wrapping_sub(self.low) as u32 <= self.span
    }
}

/// Whether a cell holds one of some numbers.
#[derive(Clone, Copy)]
pub(super) struct CellRange(Cell, Interval);

impl CellRange {
    #[inline(always)]
    pub(super) fn holds<B: Bits>(self, state: &State<B>) -> bool {
        self.1.contains(state.cell(self.0))
    }
}

impl<B: Bits> CondCode<B> {
    #[inline(always)]
    pub fn holds(&self, code: &Code<B>, state: &mut State<B>) -> bool {
        self.negated
            != match &self.test {
                Test::Any(window) => window.get(state).any(),
                Test::Within(range) => range.holds(state),
                Test::Call(call) => call(code, state),
            }
    }

    pub fn call(call: impl Fn(&Code<B>, &mut State<B>) -> bool + Send + Sync + 'static) -> Self {
        Self { test: Test::Call(Box::new(call)), negated: false }
    }

    fn fixed(holds: bool) -> Self {
        Self { test: Test::Any(Window { register: 0, flip: B::NONE, mask: B::NONE }), negated: holds }
    }

    /// The window, if the condition is just that it holds a place.
    pub(super) fn as_any(&self) -> Option<Window<B>> {
        if let (Test::Any(window), false) = (&self.test, self.negated) { Some(*window) } else { None }
    }

    pub(in crate::machine) fn as_fixed(&self) -> Option<bool> {
        matches!(self.test, Test::Any(window) if !window.mask.any()).then_some(self.negated)
    }

    pub(super) fn as_range(&self) -> Option<CellRange> {
        if let (Test::Within(range), false) = (&self.test, self.negated) { Some(*range) } else { None }
    }

    pub fn negate(self) -> Self {
        Self { negated: !self.negated, ..self }
    }

    pub fn all(mut items: Vec<Self>) -> Self {
        if items.len() <= 1 {
            return items.pop().unwrap_or(Self::fixed(true));
        }
        match <[Self; 2]>::try_from(items) {
            Ok([one, two]) => Self::call(move |code, state| one.holds(code, state) && two.holds(code, state)),
            Err(items) => Self::call(move |code, state| items.iter().all(|item| item.holds(code, state))),
        }
    }

    pub fn any(items: Vec<Self>) -> Self {
        Self::all(items.into_iter().map(Self::negate).collect()).negate()
    }
}

/// The same comparison with its sides swapped.
fn reversed(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        Comparison::Equal | Comparison::Unequal => comparison,
    }
}

fn part_of_move(set: &Set) -> Option<Register> {
    [(Set::From, FROM), (Set::To, TO), (Set::Victim, VICTIM)].into_iter().find(|(part, _)| part == set).map(|it| it.1)
}

impl<B: Bits> Lowering<'_, B> {
    #[inline(never)]
    pub fn cond(&mut self, cond: &Cond) -> CondCode<B> {
        if !self.take_room(1) {
            return CondCode::fixed(false);
        }
        match self.metered(|lowering| lowering.bare_cond(cond)) {
            (cond, Some(toll)) => CondCode::call(move |code, state| toll.pay(state) && cond.holds(code, state)),
            (cond, None) => cond,
        }
    }

    fn compare_with_constant(&mut self, comparison: Comparison, left: &Num, constant: i32) -> CondCode<B> {
        if let (Num::Longest(places, ways), Comparison::AtLeast | Comparison::Greater) = (left, comparison)
            && let Some(code) = self.has_line(places, ways, constant + i32::from(comparison == Comparison::Greater))
        {
            return code;
        }
        if *left == Num::Repetitions {
            let interval = Interval::of(comparison, constant);
            return CondCode::call(move |_, state| interval.contains(state.repetitions.count()));
        }
        if let Some(code) = self.compare_quickly(left, Interval::of(comparison, constant)) {
            return code;
        }
        let (left, interval, entry) = (self.num(left), Interval::of(comparison, constant), self.entry);
        match (left.as_fixed(), left.as_cell(), left.as_run()) {
            (Some(value), ..) => CondCode::fixed(interval.contains(value)),
            (_, Some(cell), _) => CondCode { test: Test::Within(CellRange(cell, interval)), negated: false },
            (.., Some(run)) => {
                with_sum_of_run!(run, entry, sum => CondCode::call(move |_, state| interval.contains(sum(state))))
            }
            _ => CondCode::call(move |code, state| interval.contains(left.get(code, state))),
        }
    }

    /// Whether a number of a common shape is one of some, with no call for the number itself.
    fn compare_quickly(&mut self, num: &Num, interval: Interval) -> Option<CondCode<B>> {
        match num {
            Num::Pick(index, items, other) if items.len() <= 64 && !interval.contains(*other) => {
                let holds =
                    |item: &Num| if let Num::Const(item) = item { Some(interval.contains(*item)) } else { None };
                let indices =
                    items.iter().rev().try_fold(0u64, |bits, item| Some(bits << 1 | u64::from(holds(item)?)))?;
                let (cell, less) = self.as_cell_less(index)?;
                Some(match indices.count_ones() {
                    1 => {
                        let only = Interval { low: less + indices.trailing_zeros() as i32, span: 0 };
                        CondCode { test: Test::Within(CellRange(cell, only)), negated: false }
                    }
                    _ => CondCode::call(move |_, state| {
                        indices
                            .checked_shr(state.cell(cell).wrapping_sub(less) as u32)
                            .is_some_and(|bits| bits & 1 == 1)
                    }),
                })
            }
            Num::CountPieces(_) => {
                let places = self.counted(num)?;
                Some(CondCode::call(move |_, state| interval.contains(places.get(state).count() as i32)))
            }
            Num::Total(Total::Sum, items) if let [count, pile @ Num::CountPieces(_)] = &items[..] => {
                let (places, pile) = (self.counted(count)?, self.pile(pile)?);
                Some(CondCode::call(move |_, state| {
                    interval.contains(places.get(state).count() as i32 + state.cell(pile))
                }))
            }
            _ => None,
        }
    }

    fn bare_cond(&mut self, cond: &Cond) -> CondCode<B> {
        let entry = self.entry;
        match cond {
            Cond::Const(holds) => CondCode::fixed(*holds),
            Cond::Any(set) => {
                let set = self.set(set);
                match set.as_window() {
                    Some(window) => CondCode { test: Test::Any(window), negated: false },
                    None => CondCode::call(move |code, state| set.get(code, state).any()),
                }
            }
            Cond::Same(left, right) => {
                let (left, right) = (self.set(left), self.set(right));
                CondCode::call(move |code, state| left.get(code, state) == right.get(code, state))
            }
            Cond::Compare(comparison, left, Num::Const(constant)) => {
                self.compare_with_constant(*comparison, left, *constant)
            }
            Cond::Compare(comparison, Num::Const(constant), right) => {
                self.compare_with_constant(reversed(*comparison), right, *constant)
            }
            Cond::Compare(comparison, Num::Lookup(ours, one), Num::Lookup(theirs, other))
                if let (Some(one), Some(other)) = (part_of_move(one), part_of_move(other)) =>
            {
                let (ours, theirs, interval) = (ours.clone(), theirs.clone(), Interval::of(*comparison, 0));
                CondCode::call(move |_, state| {
                    let entry = |table: &[i32], at: B| table.get(at.first().index()).map_or(0, |it| *it);
                    interval.contains(entry(&ours, state.set(one)).wrapping_sub(entry(&theirs, state.set(other))))
                })
            }
            Cond::Compare(comparison, left, right) => {
                // Numbers are small enough for their difference to fit.
                let (left, right, interval) = (self.num(left), self.num(right), Interval::of(*comparison, 0));
                CondCode::call(move |code, state| {
                    interval.contains(left.get(code, state).wrapping_sub(right.get(code, state)))
                })
            }
            Cond::Not(inner) => self.cond(inner).negate(),
            Cond::And(items) => CondCode::all(items.iter().map(|item| self.cond(item)).collect()),
            Cond::Or(items) => CondCode::any(items.iter().map(|item| self.cond(item)).collect()),
            &Cond::IsMove(id) => CondCode::call(move |_, state| state.head.now.rule == id),
            &Cond::Playing(player) => CondCode::call(move |_, state| state.head.is_playing(player)),
            Cond::RoundOver => CondCode::call(|_, state| state.head.round_over),
            Cond::Attacked(player, places) => {
                let (player, places) = (*player, self.set(places));
                self.add_load(self.plans.len() * (1 + self.rules.board.places.len() / 64));
                CondCode::call(move |code, state| {
                    let places = places.get(code, state);
                    places.any() && state.question(entry, |state| code.attacked(state, player, places))
                })
            }
            Cond::Can(offer) => {
                let offer = self.offer(offer);
                CondCode::call(move |code, state| state.question(entry, |state| code.can_move(state, &offer)))
            }
            Cond::Afterwards(inner) => {
                let ends_turn = asks_repetitions(Node::Cond(inner));
                let foresight = self.foresight(inner, false);
                let (plan, inner) = (self.plan, self.within(None, None, |lowering| lowering.cond(inner)));
                let Some(plan) = plan else { return inner };
                CondCode::call(move |code, state| {
                    let made = state.head.now;
                    if let Some(holds) = foresight.as_ref().and_then(|foresight| foresight(code, state, &made)) {
                        return holds;
                    }
                    let after = |state: &mut State<B>| {
                        let pattern = &code.patterns[plan];
                        let stops = code.make(state, pattern, &made);
                        if ends_turn {
                            return code
                                .with_turn_ended(state, Some((pattern, stops)), |state| inner.holds(code, state));
                        }
                        inner.holds(code, state)
                    };
                    state.question(entry, |state| state.trial(after))
                })
            }
        }
    }
}
