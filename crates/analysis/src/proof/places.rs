//! What a set of places can be in a world.

use houserules_rules::{DirectionId, Num, Places, Selection, Set};

use super::bounds::{Contents, Region, Truth};
use super::range::Range;
use super::reckon::Reckoner;
use super::world::{Claim, Spot};

impl Reckoner<'_, '_> {
    pub fn set(&mut self, set: &Set) -> Region {
        self.set_at(set, None)
    }

    /// With `held`, the answer need only be right for the places that hold such contents.
    pub(super) fn set_at(&mut self, set: &Set, held: Option<Contents>) -> Region {
        let (stock, world, board) = (self.stock, self.world, &self.stock.rules.board);
        stock.spend(2);
        match set {
            Set::Const(places) => Region::exactly(**places),
            Set::Empty => {
                let contents = held.unwrap_or(Contents::ANY);
                let may = if contents.nothing { world.vacant & board.on_board } else { Places::NONE };
                let must = may - world.places_of(stock, contents.pieces);
                let room = board.on_board.len().saturating_sub(stock.most(stock.pieces) as usize);
                let filling: i64 = stock.pieces.iter().map(|piece| self.surely_on_single_places(piece)).sum();
                let (least, most) = (room, board.on_board.len().saturating_sub(filling as usize));
                if held.is_some() { Region::new(may, must, 0, usize::MAX) } else { Region::new(may, must, least, most) }
            }
            Set::Pieces(pieces) => self.pieces(pieces, held),
            Set::Mark(slot) => match held.map(|held| held.and(world.bearers[slot.index()])) {
                Some(Contents::IMPOSSIBLE) => Region::NONE,
                _ => world.marks[slot.index()],
            },
            Set::From => *world.now.at(Spot::From),
            Set::To => *world.now.at(Spot::To),
            Set::Victim => *world.now.at(Spot::Victim),
            Set::Last => world.last,
            Set::Local(id) => {
                let known = self.bound.iter().rev().chain(&world.regions).find(|(known, _)| known == id);
                known.map_or_else(|| Region::among(stock.places), |local| local.1)
            }
            Set::Numbered(number) => {
                let number = self.num(number);
                stock.spend(board.places.len() / 8);
                let fits = |place: &houserules_rules::PlaceId| {
                    board.places[place.index()].number.is_some_and(|own| number.contains(own.into()))
                };
                let may: Places = stock.places.iter().filter(fits).collect();
                let is_sure = may.len() as i64 > (number.high - number.low) / number.stride.max(1);
                Region::new(may, Places::NONE, is_sure.into(), 1)
            }
            Set::Union(items) => items.iter().fold(Region::NONE, |all, item| all.or(&self.set_at(item, held))),
            Set::Intersection(items) => {
                let held = held.or_else(|| self.held(set));
                let regions = items.iter().map(|item| self.set_at(item, held));
                regions.reduce(|all, region| all.and(&region)).unwrap_or_else(|| Region::exactly(stock.places))
            }
            Set::Except(whole, part) => {
                let held = held.or_else(|| self.held(whole));
                self.set_at(whole, held).except(&self.set_at(part, held))
            }
            Set::Ahead(start, ways, steps) => {
                let (start, steps) = (self.set(start), self.num(steps));
                match self.ways(ways) {
                    Some(ways) => ways.iter().fold(Region::NONE, |all, &way| all.or(&self.ahead(&start, way, steps))),
                    None if start.most == 0 => Region::NONE,
                    None => Region::new(stock.places, Places::NONE, 0, start.most),
                }
            }
            Set::FromTop(cards, nth) => {
                let (cards, nth) = (self.set(cards), self.num(nth));
                let may = if nth.high < 1 || nth.low > cards.most as i64 { Places::NONE } else { cards.may };
                Region::new(may, Places::NONE, 0, 1)
            }
            Set::Ray(start, ways) => {
                let start = self.set(start);
                let Some(ways) = self.ways(ways) else { return Region::among(stock.places) };
                let may = ways.iter().fold(Places::NONE, |all, &way| all | self.onward(start.may, way));
                let rays = start.must.iter().flat_map(|place| ways.iter().flat_map(move |&way| board.ray(place, way)));
                Region::new(may, rays.collect(), 0, usize::MAX)
            }
            Set::Reach(local, start, step) => {
                let start = self.set(start);
                let mut may = start.may;
                loop {
                    let more = self.binding(*local, Region::among(may), |it| it.set(step)).may - may;
                    if more.is_empty() {
                        return Region::new(may, start.must, start.least, usize::MAX);
                    }
                    may = may | more;
                }
            }
            Set::Filter(local, places, cond) => {
                let places = self.set(places);
                match self.binding(*local, Region::one_of(places.may), |it| it.truth(cond)) {
                    Truth::Yes => places,
                    Truth::No => Region::NONE,
                    Truth::Maybe => Region::new(places.may, Places::NONE, 0, places.most),
                }
            }
            Set::Gather(local, places, each) => {
                let places = self.set(places);
                let each = self.binding(*local, Region::one_of(places.may), |it| it.set(each));
                let sure = if places.least > 0 { each } else { Region::NONE };
                Region::new(each.may, sure.must, sure.least, each.most * places.most)
            }
            Set::If(cond, yes, no) => match self.truth(cond) {
                Truth::Yes => self.set_at(yes, held),
                Truth::No => self.set_at(no, held),
                Truth::Maybe => self.set_at(yes, held).join(&self.set_at(no, held)),
            },
            Set::Pick(index, items) => {
                let index = self.num(index);
                let outside = (index.low < 0 || index.high >= items.len() as i64).then_some(Region::NONE);
                let picked = index.indices(items.len()).map(|index| self.set_at(&items[index], held));
                picked.chain(outside).reduce(|all, region| all.join(&region)).unwrap_or(Region::NONE)
            }
        }
    }

    fn surely_on_single_places(&self, piece: houserules_engine::Piece) -> i64 {
        let index = self.stock.index(piece);
        if (self.world.stands[index] - self.stock.single).is_empty() { self.world.counts[index].low } else { 0 }
    }

    fn pieces(&mut self, pieces: &Selection, held: Option<Contents>) -> Region {
        let (stock, world) = (self.stock, self.world);
        let held = held.or_else(|| self.held(&pieces.places));
        let (selected, contents) = (self.select_at(pieces, held), held.unwrap_or(Contents::ANY));
        stock.spend(stock.sources.len() / 2);
        let vacant = if contents.nothing { world.vacant } else { Places::NONE };
        let taken = stock.places - vacant - world.places_of(stock, contents.pieces - selected.sure);
        let may = world.places_of(stock, selected.may);
        let by_places = Region::new(may, taken, 0, usize::MAX).and(&selected.places);
        if held.is_some() {
            return by_places;
        }
        let count = self.count(&selected, false);
        let known = world.facts.iter().find_map(|fact| match fact.claim {
            Claim::Within(Num::CountPieces(counted), range) if **counted == *pieces => count.meet(range),
            _ => None,
        });
        let count = known.unwrap_or(count);
        let least = if (by_places.may - stock.single).is_empty() { count.low } else { count.low.min(1) };
        let (least, most) = (by_places.least.max(least as usize), by_places.most.min(count.high as usize));
        Region::new(by_places.may, by_places.must, least, most)
    }

    pub(super) fn step(&self, places: Places, way: DirectionId) -> Places {
        self.stock.spend(1 + places.len() / 8);
        places.iter().filter_map(|place| self.stock.rules.board.next(place, way)).collect()
    }

    /// All the places one or more steps on.
    fn onward(&self, places: Places, way: DirectionId) -> Places {
        let (mut all, mut fresh) = (Places::NONE, places);
        while !fresh.is_empty() {
            fresh = self.step(fresh, way) - all;
            all = all | fresh;
        }
        all
    }

    fn ahead(&self, start: &Region, way: DirectionId, steps: Range) -> Region {
        let board = &self.stock.rules.board;
        let back = board.directions[way.index()].opposite;
        match steps.single().filter(|steps| steps.unsigned_abs() as usize <= board.places.len()) {
            Some(steps) => (0..steps.abs()).fold(*start, |at, _| {
                let way = if steps < 0 { back } else { way };
                let is_sure = at.least > 0 && at.may.iter().all(|place| board.next(place, way).is_some());
                Region::new(self.step(at.may, way), self.step(at.must, way), is_sure.into(), at.most)
            }),
            None => {
                let mut may = if steps.contains(0) { start.may } else { Places::NONE };
                for (way, sign, furthest) in [(way, 1, steps.high), (back, -1, -steps.low)] {
                    if furthest > board.places.len() as i64 {
                        may = may | self.onward(start.may, way);
                        continue;
                    }
                    let mut at = start.may;
                    for distance in 1..=furthest {
                        at = self.step(at, way);
                        may = if steps.contains(sign * distance) { may | at } else { may };
                    }
                }
                Region::new(may, Places::NONE, 0, start.most)
            }
        }
    }

    /// What one of these places, none of them shared, may hold if it is in the set, and with what it surely is in it.
    pub(super) fn contents(&mut self, set: &Set, among: Places) -> (Contents, Contents) {
        let only_if = |holds, contents| if holds { contents } else { Contents::IMPOSSIBLE };
        match set {
            Set::Empty => {
                (Contents::EMPTY, only_if((among - self.stock.rules.board.on_board).is_empty(), Contents::EMPTY))
            }
            Set::Pieces(pieces) if Spot::holding(set).is_none() => {
                let (selected, (may, sure)) = (self.select(pieces), self.contents(&pieces.places, among));
                (may.and(Contents::of(selected.may)), sure.and(Contents::of(selected.sure)))
            }
            Set::Union(items) | Set::Intersection(items) => {
                let combine = if let Set::Union(_) = set { Contents::or } else { Contents::and };
                let each = items.iter().map(|item| self.contents(item, among));
                each.reduce(|all, item| (combine(all.0, item.0), combine(all.1, item.1)))
                    .unwrap_or((Contents::ANY, Contents::IMPOSSIBLE))
            }
            Set::Except(whole, part) => {
                let (whole, part) = (self.contents(whole, among), self.contents(part, among));
                (whole.0.except(part.1), whole.1.except(part.0))
            }
            Set::Mark(slot) => (self.world.bearers[slot.index()], Contents::IMPOSSIBLE),
            Set::Filter(_, places, _) | Set::Gather(_, _, places) => {
                (self.contents(places, among).0, Contents::IMPOSSIBLE)
            }
            Set::Reach(_, start, step) => {
                (self.contents(start, among).0.or(self.contents(step, among).0), Contents::IMPOSSIBLE)
            }
            Set::If(_, yes, no) => {
                let (yes, no) = (self.contents(yes, among), self.contents(no, among));
                (yes.0.or(no.0), yes.1.and(no.1))
            }
            _ => {
                let region = self.set(set);
                let (may, sure) = (!(among & region.may).is_empty(), (among - region.must).is_empty());
                (only_if(may, Contents::ANY), only_if(sure, Contents::ANY))
            }
        }
    }
}
