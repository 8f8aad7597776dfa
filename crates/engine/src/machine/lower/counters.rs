//! Steps that change counters.

use houserules_rules::{Counter, EntryId, Node, Num, PlaceId, Set, Slot, Stmt, Total, limits};

use super::statements::step;
use super::work::WRITE_LOAD;
use super::{Known, Lowering, StmtCode};
use crate::FaultKind;
use crate::bits::Bits;
use crate::machine::State;
use crate::machine::layout::{Cell, Layout, Register};

/// Writes to one slot of a counter within its bounds.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    cell: Cell,
    lowest: i32,
    /// How much higher it may go.
    span: u32,
    entry: Option<EntryId>,
    /// Whether the counter has no bounds of its own, and only adjudications depend on it.
    pub(super) is_aside: bool,
}

/// Adds a constant to a counter, or else sets it to that.
#[derive(Clone, Copy)]
pub(super) struct Change {
    /// All bits or none of the old value.
    kept: i32,
    more: i32,
}

impl Change {
    pub(super) fn of(slot: Slot, value: &Num) -> Option<Self> {
        match value {
            Num::Const(more) => Some(Self { kept: 0, more: *more }),
            Num::Total(Total::Sum, items) => match items[..] {
                [Num::Counter(same), Num::Const(more)] | [Num::Const(more), Num::Counter(same)] if same == slot => {
                    Some(Self { kept: !0, more })
                }
                _ => None,
            },
            _ => None,
        }
    }
}

impl Writer {
    #[inline(always)]
    pub(super) fn change<B: Bits>(&self, state: &mut State<B>, change: Change) {
        self.write(state, (state.cell(self.cell) & change.kept).wrapping_add(change.more));
    }

    /// For the slot of a place, given that of the first.
    #[inline(always)]
    fn at(self, place: PlaceId) -> Self {
        Self { cell: self.cell + Cell::from(place.0), ..self }
    }

    #[inline(always)]
    fn write<B: Bits>(&self, state: &mut State<B>, value: i32) {
        if value.wrapping_sub(self.lowest) as u32 <= self.span {
            state.write(self.cell, value);
        } else {
            write_beyond_bounds(state, self.cell, value, self.entry);
        }
    }

    /// Numbers are small enough for their sum to fit.
    #[inline(always)]
    fn add<B: Bits>(&self, state: &mut State<B>, more: i32) {
        self.write(state, state.cell(self.cell).wrapping_add(more));
    }
}

#[cold]
#[inline(never)]
fn write_beyond_bounds<B: Bits>(state: &mut State<B>, cell: Cell, value: i32, entry: Option<EntryId>) {
    let slot = Slot::new((cell - Layout::<B>::counter(Slot(0))) as usize);
    if !(-limits::NUMBER..=limits::NUMBER).contains(&value) {
        state.fail(FaultKind::Arithmetic, entry);
    } else if state.trials > 0 {
        // A move that is only tried may turn out to be illegal. If not, making it finds the fault.
        state.write(cell, value);
    } else {
        state.fail(FaultKind::OutOfBounds { slot, value }, entry);
    }
}

/// A loop that only moves a mark and adds to counters, worked out for each place that the mark can be on.
pub(super) struct Walk {
    mark: Register,
    strides: Vec<Stride>,
    /// Of one round.
    work: usize,
    entry: Option<EntryId>,
}

struct Stride {
    additions: Vec<(Writer, i32)>,
    next: PlaceId,
}

impl Walk {
    /// Runs so many rounds while the mark is on exactly one place, and gives the number left.
    #[inline(always)]
    pub(super) fn run<B: Bits>(&self, state: &mut State<B>, mut rounds: i32) -> i32 {
        let marked = state.set(self.mark);
        if marked.without_first().any() {
            return rounds;
        } else if !state.spend(self.work.saturating_mul(rounds.max(0) as usize), self.entry) {
            return 0;
        }
        let mut at = marked.first();
        while rounds > 0
            && let Some(stride) = self.strides.get(at.index())
        {
            stride.additions.iter().for_each(|(writer, more)| writer.add(state, *more));
            (at, rounds) = (stride.next, rounds - 1);
        }
        *state.set_mut(self.mark) = B::one(at);
        rounds
    }
}

impl<B: Bits> Lowering<'_, B> {
    pub(super) fn writer(&self, slot: Slot) -> Writer {
        let &Counter { bounds: (lowest, highest), identifies, .. } = self.rules.counter_of(slot);
        let (lowest, highest) = (lowest.max(-limits::NUMBER), highest.min(limits::NUMBER));
        let is_aside = !identifies
            && Some(slot) != self.rules.course.turn_number
            && (lowest, highest) == (-limits::NUMBER, limits::NUMBER);
        Writer { cell: Layout::<B>::counter(slot), lowest, span: highest.abs_diff(lowest), entry: self.entry, is_aside }
    }

    pub(super) fn set_counter(&mut self, slot: Slot, value: &Num) -> StmtCode<B> {
        let writer = self.writer(slot);
        if let Num::Total(Total::Sum, items) = value
            && let [Num::Counter(same), more] | [more, Num::Counter(same)] = &items[..]
            && *same == slot
        {
            return self.change_cell(writer, more, true);
        }
        self.change_cell(writer, value, false)
    }

    fn change_cell(&mut self, writer: Writer, value: &Num, add: bool) -> StmtCode<B> {
        let value = self.num(value);
        self.add_load(WRITE_LOAD);
        match (add, value.as_fixed(), value.as_cell()) {
            (true, Some(more), _) => step(move |_, state| writer.add(state, more)),
            (false, Some(value), _) => step(move |_, state| writer.write(state, value)),
            (false, _, Some(cell)) => step(move |_, state| writer.write(state, state.cell(cell))),
            _ => step(move |code, state| {
                let value = value.get(code, state);
                if add { writer.add(state, value) } else { writer.write(state, value) }
            }),
        }
    }

    pub(super) fn set_place_counter(&mut self, first: Slot, places: &Set, value: &Num, add: bool) -> StmtCode<B> {
        let (writer, places) = (self.writer(first), self.set(places));
        if let Some(place) = places.as_fixed().filter(|places| places.count() == 1) {
            return self.change_cell(writer.at(place.first()), value, add);
        }
        let value = self.num(value);
        self.add_load(WRITE_LOAD);
        step(move |code, state| {
            let (places, value) = (places.get(code, state), value.get(code, state));
            for writer in places.places().map(|place| writer.at(place)) {
                state.work += 1;
                if add { writer.add(state, value) } else { writer.write(state, value) }
            }
        })
    }

    /// The body of a `repeat` as a walk, if it is one.
    pub(super) fn walk(&mut self, body: &[Stmt]) -> Option<Walk> {
        let mark = body.iter().find_map(|stmt| if let Stmt::SetMark(slot, _) = stmt { Some(*slot) } else { None })?;
        let places = self.rules.board.places.len();
        if !self.afford(places * body.iter().map(Node::Stmt).map(crate::plan::size).sum::<usize>()) {
            return None;
        }
        let strides = (0..places).map(|place| self.tolled(|it| it.stride(mark, PlaceId::new(place), body)).0);
        let strides: Vec<_> = strides.collect::<Option<_>>()?;
        let work = strides.iter().map(|stride| stride.additions.len()).fold(1, usize::max);
        Some(Walk { mark: self.layout.mark(mark), strides, work, entry: self.entry })
    }

    fn stride(&mut self, mark: Slot, start: PlaceId, body: &[Stmt]) -> Option<Stride> {
        let (mut marked, mut additions) = (B::one(start), Vec::new());
        for stmt in body {
            let known = Known { mark: Some((mark, marked)), ..self.known };
            match stmt {
                Stmt::SetMark(slot, places) if *slot == mark => {
                    marked = self.knowing(known, |lowering| lowering.set(places)).as_fixed()?;
                }
                Stmt::SetPlaceCounter { first, places, value, add: true } => {
                    let (places, more) = self.knowing(known, |lowering| (lowering.set(places), lowering.num(value)));
                    let (writer, more) = (self.writer(*first), more.as_fixed()?);
                    additions.extend(places.as_fixed()?.places().map(|place| (writer.at(place), more)));
                }
                _ => return None,
            }
        }
        (marked.count() <= 1 && self.afford(additions.len())).then(|| Stride { additions, next: marked.first() })
    }
}
