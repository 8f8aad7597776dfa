//! What a number, a condition or a set can be in a world.

use houserules_rules::{
    Arithmetic, Comparison, Cond, DirectionId, LocalId, Num, PlaceId, Places, Selection, Set, Total, Ways, Which,
};

use super::bounds::{Army, Contents, Region, Truth};
use super::range::Range;
use super::stock::Stock;
use super::world::{Claim, Fact, Spot, World};

pub(crate) struct Reckoner<'a, 'r> {
    pub(super) stock: &'a Stock<'r>,
    pub(super) world: &'a World<'r>,
    /// The variables of the loops inside the expression.
    pub(super) bound: Vec<(LocalId, Region)>,
}

/// The pieces that a selection may stand for, and those that it surely does.
#[derive(Clone, Copy)]
pub(crate) struct Selected {
    pub may: Army,
    pub sure: Army,
    pub places: Region,
}

/// Whether a comparison holds for less, equal and greater.
pub(super) fn orders(comparison: Comparison) -> [bool; 3] {
    [-1, 0, 1].map(|sign| comparison.holds(sign, 0))
}

/// Whether a number is 0, or counts the dice that show a face which is not yet among `faces`.
fn counts_fresh_faces(num: &Num, faces: &mut u128) -> bool {
    match num {
        Num::Const(0) => true,
        Num::Showing(face) => std::mem::replace(faces, *faces | 1 << face) >> face & 1 == 0,
        Num::Arithmetic(Arithmetic::Multiply, one, other) => {
            let is_switch = |num: &Num| matches!(num, Num::If(_, yes, no) if [yes, no].iter().all(|it| matches!(***it, Num::Const(0 | 1))));
            is_switch(one) && counts_fresh_faces(other, faces) || is_switch(other) && counts_fresh_faces(one, faces)
        }
        Num::If(_, yes, no) => counts_fresh_faces(yes, faces) && counts_fresh_faces(no, faces),
        _ => false,
    }
}

impl<'a, 'r> Reckoner<'a, 'r> {
    pub fn new(stock: &'a Stock<'r>, world: &'a World<'r>) -> Self {
        Self { stock, world, bound: Vec::new() }
    }

    pub fn truth(&mut self, cond: &Cond) -> Truth {
        self.stock.spend(1);
        let known =
            |claim| if let Claim::Holds(known, holds) = claim { (known == cond).then_some(holds) } else { None };
        if let Some(holds) = self.world.facts.iter().find_map(|fact| known(fact.claim)) {
            return holds.into();
        }
        match cond {
            Cond::Const(holds) => (*holds).into(),
            Cond::Any(set) => self.set(set).any(),
            Cond::Same(one, other) => {
                let (one, other) = (self.set(one), self.set(other));
                let fits = |one: &Region, other: &Region| {
                    (one.must - other.may).is_empty() && one.least <= (one.may & other.may).len()
                };
                Truth::of(fits(&one, &other) && fits(&other, &one), one != other || one.may != one.must)
            }
            Cond::Compare(comparison, left, right) => {
                let (possible, holding) = (self.order(left, right), orders(*comparison));
                let may_be = |wanted| (0..3).any(|order| possible[order] && holding[order] == wanted);
                Truth::of(may_be(true), may_be(false))
            }
            Cond::Not(inner) => !self.truth(inner),
            Cond::And(items) | Cond::Or(items) => {
                let deciding = Truth::from(matches!(cond, Cond::Or(_)));
                let mut all = !deciding;
                for item in items {
                    match self.truth(item) {
                        truth if truth == deciding => return deciding,
                        truth => all = all.join(truth),
                    }
                }
                all
            }
            Cond::IsMove(id) => {
                let (rule, id) = (self.world.now.rule, i64::from(id.0));
                Truth::of(rule.contains(id), rule.single() != Some(id))
            }
            Cond::Playing(_) => Truth::of(true, self.stock.has_dropouts),
            Cond::RoundOver => self.world.round_over,
            Cond::Attacked(player, places) => {
                let guarded = self.world.safe & Army::of(1 << player.0, !0);
                let is_safe = matches!(places, Set::Pieces(pieces) if (self.select(pieces).may - guarded).is_empty());
                Truth::of(self.set(places).most > 0 && !is_safe, true)
            }
            Cond::Can(_) | Cond::Afterwards(_) => Truth::Maybe,
        }
    }

    /// Whether the first may be less than, equal to and greater than the second.
    pub(super) fn order(&mut self, left: &Num, right: &Num) -> [bool; 3] {
        if left == right {
            return [false, true, false];
        }
        let (one, other) = (self.num(left), self.num(right));
        let mut possible = [one.low < other.high, one.meet(other).is_some(), one.high > other.low];
        for fact in &self.world.facts {
            let known = match fact.claim {
                Claim::Order(one, other, known) if (one, other) == (left, right) => known,
                Claim::Order(one, other, [less, equal, more]) if (one, other) == (right, left) => [more, equal, less],
                _ => continue,
            };
            possible = [0, 1, 2].map(|order| possible[order] && known[order]);
        }
        possible
    }

    pub fn num(&mut self, num: &Num) -> Range {
        self.stock.spend(1);
        if let Num::Const(value) = num {
            return Range::exactly((*value).into());
        }
        let value = self.worked_out(num);
        let known =
            |claim| if let Claim::Within(known, range) = claim { (known == num).then_some(range) } else { None };
        self.world.facts.iter().find_map(|fact| value.meet(known(fact.claim)?)).unwrap_or(value)
    }

    fn worked_out(&mut self, num: &Num) -> Range {
        let (stock, world) = (self.stock, self.world);
        match num {
            Num::Const(value) => Range::exactly((*value).into()),
            Num::Counter(slot) => world.counters[slot.index()],
            Num::PlaceCounter(first, set) => {
                let value = |place: PlaceId| world.counters.get(first.index() + place.index());
                self.of_first(set, Range::ZERO, |place| value(place).copied().unwrap_or(Range::ANY))
            }
            Num::Local(id) => world.numbers.iter().find(|(known, _)| known == id).map_or(Range::ANY, |local| local.1),
            Num::Choice(index) => world.now.choices[usize::from(*index)],
            Num::Showing(face) => self.showing(*face),
            Num::DiceCount => world.dice.count,
            Num::DiceSum => world.dice.sum,
            Num::Mover => world.mover,
            Num::Previous => world.previous,
            Num::Next => self.next_player(),
            Num::Starter => world.starter,
            Num::Piece => world.now.piece,
            Num::Repetitions => world.repetitions,
            Num::Clock => Range::between(0, u16::MAX.into()),
            Num::CountPlaces(set) => {
                let places = self.set(set);
                Range::between(places.least as i64, places.most as i64)
            }
            Num::CountPieces(pieces) | Num::CountAll(pieces) => {
                let selected = self.select_at(pieces, None);
                let count = self.count(&selected, matches!(num, Num::CountAll(_)));
                let is_any = |fact: &Fact| matches!(fact.claim, Claim::Holds(Cond::Any(Set::Pieces(any)), true) if any == pieces);
                count.within(world.facts.iter().any(is_any).into(), count.high).unwrap_or(count)
            }
            Num::KindAt(set) | Num::OwnerAt(set) => {
                let (places, contents) = (self.set(set), self.held(set).unwrap_or(Contents::ANY));
                let pieces = world.pieces_on(stock, contents.pieces, places.may).iter();
                let indices = pieces.map(|piece| if let Num::KindAt(_) = num { piece.kind.0 } else { piece.owner.0 });
                let may_be_none = places.least == 0 || contents.nothing && !(places.may & world.vacant).is_empty();
                Range::of(indices.map(i64::from).chain(may_be_none.then_some(-1))).unwrap_or(Range::NOBODY)
            }
            Num::Lookup(table, set) => self.of_first(set, Range::ZERO, |place| {
                table.get(place.index()).map_or(Range::ANY, |&value| Range::exactly(value.into()))
            }),
            Num::Longest(set, ways) => {
                let places = self.set(set);
                let Some(ways) = self.ways(ways) else { return Range::between(0, places.most as i64) };
                let [low, high] = [places.must, places.may].map(|places| self.longest(places, &ways));
                Range::between(low as i64, high.min(places.most).max(low) as i64)
            }
            Num::Arithmetic(operation, left, right) => self.num(left).apply(*operation, self.num(right)),
            Num::Total(total, items) => {
                let combine = if *total == Total::Sum { Range::plus } else { Range::highest };
                let all = items.iter().map(|item| self.num(item)).reduce(combine).unwrap_or(Range::ZERO);
                let whole = self.counted(num).map(|selected| self.count(&selected, false)).or_else(|| {
                    let mut faces = 0;
                    let counts_dice =
                        *total == Total::Sum && items.iter().all(|item| counts_fresh_faces(item, &mut faces));
                    counts_dice.then(|| Range::between(0, world.dice.count.high))
                });
                let whole = whole.or_else(|| (*total == Total::Sum).then(|| self.head_count(items)).flatten());
                whole.and_then(|whole| all.meet(whole)).unwrap_or(all)
            }
            Num::TotalOver(total, local, set, item) => {
                let places = self.set(set);
                if places.most == 0 {
                    return Range::ZERO;
                }
                let each = self.binding(*local, Region::one_of(places.may), |it| it.num(item));
                let (least, most) = (places.least as i64, places.most as i64);
                match total {
                    Total::Highest if least > 0 => each,
                    Total::Highest => each.join(Range::ZERO),
                    Total::Sum if most == 1 && least == 1 => each,
                    Total::Sum => each.apply(Arithmetic::Multiply, Range::between(least, most)).filled(),
                }
            }
            Num::If(cond, yes, no) => match self.truth(cond) {
                Truth::Yes => self.num(yes),
                Truth::No => self.num(no),
                Truth::Maybe => self.num(yes).join(self.num(no)),
            },
            Num::Pick(index, items, otherwise) => {
                let index = self.num(index);
                let outside = (index.low < 0 || index.high >= items.len() as i64).then_some(i64::from(*otherwise));
                let picked = index.indices(items.len()).map(|index| self.num(&items[index]));
                picked.chain(outside.map(Range::exactly)).reduce(Range::join).unwrap_or(Range::ANY)
            }
        }
    }

    /// The pieces that a number counts, if it is one count, or a sum of counts of the same pieces on different places.
    pub(super) fn counted(&mut self, num: &Num) -> Option<Selected> {
        match num {
            Num::CountPieces(pieces) if Spot::holding(&pieces.places).is_none() => Some(self.select(pieces)),
            Num::Total(Total::Sum, items) if items.iter().all(|item| matches!(item, Num::CountPieces(_))) => {
                let first = self.counted(items.first()?)?;
                items[1..].iter().try_fold(first, |all, item| {
                    let more = self.counted(item).filter(|more| [more.may, more.sure, all.sure] == [all.may; 3])?;
                    (all.places.may & more.places.may)
                        .is_empty()
                        .then(|| Selected { places: all.places.or(&more.places), ..all })
                })
            }
            _ => None,
        }
    }

    /// What a sum of counts of different pieces can come to, where one may turn into another.
    fn head_count(&mut self, items: &[Num]) -> Option<Range> {
        let all = items.iter().try_fold(Army::NONE, |all, item| {
            let Num::CountPieces(pieces) = item else { return None };
            let more = self.select(pieces).may;
            (all & more).is_empty().then(|| all | more)
        })?;
        Some(Range::between(0, self.stock.most(all)))
    }

    /// Some value of the first place of a set.
    fn of_first(&mut self, set: &Set, of_none: Range, value: impl Fn(PlaceId) -> Range) -> Range {
        let places = self.set(set);
        self.stock.spend(places.may.len() / 4);
        let values = places.may.iter().map(value).chain((places.least == 0).then_some(of_none));
        values.reduce(Range::join).unwrap_or(of_none)
    }

    fn showing(&self, face: u8) -> Range {
        let (dice, face) = (self.world.dice, i64::from(face));
        let is_alone = dice.count.high == 1;
        if dice.faces >> face & 1 == 0 || is_alone && !dice.sum.contains(face) {
            Range::ZERO
        } else if dice.faces.count_ones() == 1 || is_alone && dice.sum.single() == Some(face) && face > 0 {
            dice.count
        } else {
            Range::between(0, dice.count.high.min(dice.sum.high.checked_div(face).unwrap_or(i64::MAX)))
        }
    }

    pub(super) fn next_player(&self) -> Range {
        let (world, seats) = (self.world, self.stock.rules.players.len());
        if self.stock.has_dropouts {
            return Range::between(0, seats as i64 - 1);
        }
        let following = world.mover.indices(seats).filter(|_| world.next.contains(-1)).map(|seat| (seat + 1) % seats);
        Range::of(world.next.indices(seats).chain(following).map(|seat| seat as i64)).unwrap_or(Range::ZERO)
    }

    fn longest(&self, places: Places, ways: &[DirectionId]) -> usize {
        let (board, mut longest) = (&self.stock.rules.board, 0);
        self.stock.spend(places.len() * ways.len() / 2);
        for &way in ways {
            let (mut ends, mut length) = (places, 0);
            while !ends.is_empty() && length < places.len() {
                ends = ends.iter().filter_map(|place| board.next(place, way)).collect::<Places>() & places;
                length += 1;
            }
            longest = longest.max(length);
        }
        longest.max(usize::from(!places.is_empty()))
    }

    /// `None` where the direction of the move is not known.
    pub(super) fn ways(&self, ways: &Ways) -> Option<Vec<DirectionId>> {
        let opposite = |way: DirectionId| self.stock.rules.board.directions[way.index()].opposite;
        match ways {
            Ways::Fixed(ways) => Some(ways.clone()),
            Ways::Current => self.world.now.way.map(|way| vec![way]),
            Ways::Opposite => self.world.now.way.map(|way| vec![opposite(way)]),
        }
    }

    pub(super) fn binding<T>(&mut self, local: LocalId, region: Region, work: impl FnOnce(&mut Self) -> T) -> T {
        self.bound.push((local, region));
        let result = work(self);
        self.bound.pop();
        result
    }

    /// What stands on the place of the move, if a set has no other place.
    pub(super) fn held(&self, set: &Set) -> Option<Contents> {
        Spot::holding(set).map(|spot| self.world.now.contents[spot as usize])
    }

    fn bearers(&self, set: &Set) -> Army {
        match set {
            Set::Mark(slot) => self.world.bearers[slot.index()].pieces,
            Set::Intersection(items) => items.iter().fold(self.stock.pieces, |all, item| all & self.bearers(item)),
            Set::Except(whole, _) => self.bearers(whole),
            Set::Pieces(pieces) => self.bearers(&pieces.places),
            _ => self.stock.pieces,
        }
    }

    pub fn select(&mut self, pieces: &Selection) -> Selected {
        self.select_at(pieces, None)
    }

    /// See [`Self::set_at`].
    pub(super) fn select_at(&mut self, pieces: &Selection, held: Option<Contents>) -> Selected {
        let held = held.or_else(|| self.held(&pieces.places));
        let [owners, kinds] = [&pieces.owners, &pieces.kinds].map(|which| match which {
            Which::Among(bits) => (*bits, *bits),
            Which::Is(index) => {
                let index = self.num(index);
                let may = index.indices(32).fold(0, |bits, index| bits | 1 << index);
                (may, if index.single().is_some() { may } else { 0 })
            }
        });
        let present = self.stock.pieces & held.unwrap_or(Contents::ANY).pieces;
        let (may, sure) = (Army::of(owners.0, kinds.0) & present, Army::of(owners.1, kinds.1) & present);
        Selected { may: may & self.bearers(&pieces.places), sure, places: self.set_at(&pieces.places, held) }
    }

    /// How many pieces are selected. Those inside a column count only if `buried` ones do.
    pub(super) fn count(&self, selected: &Selected, buried: bool) -> Range {
        let (stock, world, Selected { may, sure, places }) = (self.stock, self.world, selected);
        let present = world.pieces_on(stock, *may, places.may);
        let reached = world.places_of(stock, present) & places.may;
        let mut high = present.iter().map(|piece| world.counts[stock.index(piece)].high).sum::<i64>();
        high = high.min(stock.most(present));
        if (reached & stock.shared).is_empty() && !(buried && stock.has_columns()) {
            high = high.min(reached.len().min(places.most) as i64);
        }
        let is_inside = |piece| (world.stands[stock.index(piece)] - places.must).is_empty();
        let inside = sure.iter().filter(|&piece| is_inside(piece) && (buried || !stock.has_columns()));
        let low = inside.map(|piece| world.counts[stock.index(piece)].low).sum::<i64>();
        Range::between(low.clamp(0, high.max(0)), high.max(0))
    }
}
