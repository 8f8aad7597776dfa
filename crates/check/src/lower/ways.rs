//! Directions: offsets on a grid, and routes.

use houserules_rules::{
    Board, Code, Cond, Direction, DirectionId, Num, PlaceId, Places, Set, Shape, Span, Ways, limits,
};
use houserules_syntax::ast::Expr;

use super::lists::within;
use super::report::Wanted;
use super::scope::Scope;
use super::value::{Class, Clause, Item, Value, Way};
use super::{Checked, Lowering};
use crate::fold;

/// For each place, the next one.
type Table = Vec<Option<PlaceId>>;

impl Way {
    fn opposite(&self) -> Self {
        match self {
            Self::Offset(right, up) => Self::Offset(-right, -up),
            Self::Route(stops) => Self::Route(stops.iter().rev().copied().collect()),
            Self::Current => Self::Opposite,
            Self::Opposite => Self::Current,
        }
    }

    fn is_fixed(&self) -> bool {
        matches!(self, Self::Offset(..) | Self::Route(_))
    }

    /// Each of its steps. Where a route is walked back into a place that it enters twice, the later step counts.
    pub fn links(&self, board: &Board) -> Vec<(PlaceId, PlaceId)> {
        match self {
            Self::Route(stops) => stops.windows(2).map(|pair| (pair[0], pair[1])).collect(),
            _ => board.on_board.iter().filter_map(|place| Some((place, self.next(board, place)?))).collect(),
        }
    }

    fn next(&self, board: &Board, place: PlaceId) -> Option<PlaceId> {
        match (self, board.shape) {
            (Self::Route(stops), _) => stops.windows(2).rfind(|pair| pair[0] == place).map(|pair| pair[1]),
            (&Self::Offset(right, up), Shape::Grid { files, ranks, .. }) => {
                let (file, rank) = board.coordinates(place)?;
                let file = file.checked_add_signed(right as isize).filter(|&file| file < files)?;
                let rank = rank.checked_add_signed(up as isize).filter(|&rank| rank < ranks)?;
                Some(PlaceId::new(rank * files + file)).filter(|&next| board.on_board.contains(next))
            }
            _ => None,
        }
    }
}

fn table(board: &Board, ways: impl IntoIterator<Item = Way>) -> Table {
    let mut next = vec![None; board.places.len()];
    ways.into_iter().flat_map(|way| way.links(board)).for_each(|(from, to)| next[from.index()] = Some(to));
    next
}

/// What is asked along some directions.
pub enum Along {
    Ahead(Num),
    Ray,
}

impl Lowering<'_> {
    pub(super) fn offset(&mut self, right: i32, forward: i32, span: Span, scope: Scope) -> Checked<Value> {
        self.grid(
            span,
            "directions such as `forward` need a grid",
            "on this board, write a route such as `1..40` or `1 -> 2 -> 5`",
        )?;
        if (right, forward) == (0, 0) {
            return if scope.is_looping {
                Ok(Value::List(Vec::new()))
            } else {
                self.refuse(
                    Code::WrongArguments,
                    span,
                    "this direction leads nowhere",
                    "both numbers are 0",
                    "`offset(0, 1)` is one step forward",
                )
            };
        }
        let (right, up) = self.on_the_board((right, forward), scope.me);
        Ok(Value::Way(Way::Offset(right, up)))
    }

    pub(super) fn route(&mut self, parts: &[Expr], span: Span, scope: Scope) -> Checked<Value> {
        let mut stops = Vec::new();
        for part in parts {
            let value = self.value(part, scope)?;
            self.add_stops(&mut stops, value, part.span, scope)?;
        }
        self.route_through(stops, span).map(Value::Way)
    }

    /// `a2..h2`: the squares from one to another, along a rank, a file or a diagonal.
    pub(super) fn straight_route(&mut self, ends: [&Set; 2], span: Span) -> Checked<Value> {
        let [Some(first), Some(last)] = ends.map(fold::fixed) else {
            return self.not_fixed(span, "a range of squares");
        };
        let board = &self.rules.board;
        let only = |places: Places| places.first().filter(|_| places.len() == 1);
        let stops = only(first).zip(only(last)).and_then(|(first, last)| {
            let (from, to) = (board.coordinates(first)?, board.coordinates(last)?);
            let way = Way::Offset(to.0.cmp(&from.0) as i32, to.1.cmp(&from.1) as i32);
            let onward = |&place: &PlaceId| way.next(board, place).filter(|_| place != last);
            Some(std::iter::successors(Some(first), onward).collect::<Vec<_>>()).filter(|stops| stops.contains(&last))
        });
        let Some(stops) = stops else {
            let help = "a range such as `a2..h2` runs along a rank, a file or a diagonal; `->` joins several";
            return self.refuse(Code::OffBoard, span, "no straight line joins these", "not in one line", help);
        };
        Ok(Value::Way(Way::Route(stops.into())))
    }

    fn add_stops(&mut self, stops: &mut Vec<PlaceId>, value: Value, span: Span, scope: Scope) -> Checked {
        for leaf in self.leaves(value, span)? {
            if !leaf.is_fixed() {
                return self.not_fixed(span, "a route");
            }
            if let Value::Way(Way::Route(more)) = &leaf.value {
                self.spend(more.len())?;
                stops.extend(more.iter());
                continue;
            }
            let places = fold::fixed(&self.as_places(leaf.value, span, scope)?).unwrap_or_default();
            if places.len() > 1 {
                let help = "name them one by one, in order, or give a range of numbers";
                return self.refuse(
                    Code::WrongType,
                    span,
                    "a route goes through one place at a time",
                    "several places",
                    help,
                );
            }
            stops.extend(places.first());
        }
        Ok(())
    }

    fn route_through(&mut self, mut stops: Vec<PlaceId>, span: Span) -> Checked<Way> {
        stops.dedup();
        let mut left = Places::NONE;
        for pair in stops.windows(2) {
            if left.contains(pair[0]) {
                let message = format!("this route leaves `{}` twice", self.rules.board.name(pair[0]));
                let help = "write each branch as a route of its own, and join them with `or`";
                return self.refuse(Code::Duplicate, span, &message, "there is no telling which way it goes on", help);
            }
            left.insert(pair[0]);
        }
        Ok(Way::Route(stops.into()))
    }

    /// A range of a track's numbers is a route as well.
    pub(super) fn as_ways(&mut self, value: Value, span: Span, scope: Scope) -> Checked<Vec<(Way, Vec<Clause>)>> {
        if matches!(value, Value::Range(..)) && self.tables(span)?.has_numbers {
            let mut stops = Vec::new();
            self.add_stops(&mut stops, value, span, scope)?;
            return Ok(vec![(self.route_through(stops, span)?, Vec::new())]);
        }
        if !matches!(value.class(), Class::Way | Class::Nothing) {
            return self.mismatch(Wanted::Directions, &value, span);
        }
        let way = |item: Item| if let Value::Way(way) = item.value { Some((way, item.clauses)) } else { None };
        Ok(self.leaves(value, span)?.into_iter().filter_map(way).collect())
    }

    pub(super) fn ways(&mut self, expr: &Expr, scope: Scope) -> Checked<Vec<(Way, Vec<Clause>)>> {
        let value = self.value(expr, scope)?;
        self.as_ways(value, expr.span, scope)
    }

    pub(super) fn opposites(&mut self, ways: Value, span: Span) -> Checked<Value> {
        if let Value::Way(way) = &ways {
            return Ok(Value::Way(way.opposite()));
        }
        let mut opposites = Vec::new();
        for (way, clauses) in self.as_ways(ways, span, Scope::start())? {
            self.spend(if let Way::Route(stops) = &way { stops.len() / 16 } else { 0 })?;
            opposites.push(Item { value: Value::Way(way.opposite()), clauses });
        }
        Ok(Value::List(opposites))
    }

    /// The direction of a move is told by where it leads from one place.
    pub(super) fn same_way(&mut self, one: Way, other: Way) -> Checked<Cond> {
        let (known, unknown) = if one.is_fixed() { (one, other) } else { (other, one) };
        if known.is_fixed() == unknown.is_fixed() {
            return Ok(Cond::Const(known == unknown));
        }
        self.spend(self.rules.board.places.len() / 16)?;
        let Some(&(from, to)) = known.links(&self.rules.board).first() else { return Ok(fold::NO) };
        let ways = if unknown == Way::Current { Ways::Current } else { Ways::Opposite };
        let [from, to] = [from, to].map(|place| Set::fixed(Places::one(place)));
        Ok(fold::same(Set::Ahead(from.into(), ways, fold::ONE.into()), to))
    }

    /// Numbers fixed directions. Routes that share no place become one direction, which means the same and is quicker.
    pub(super) fn directions(&mut self, ways: Vec<Way>, span: Span) -> Checked<Vec<DirectionId>> {
        let mut bundles: Vec<(Vec<Way>, Places)> = Vec::new();
        let mut ids = Vec::new();
        for way in ways {
            let Way::Route(stops) = &way else {
                ids.push(self.direction(vec![way], span)?);
                continue;
            };
            self.spend(bundles.len() + stops.len() / 16)?;
            let places: Places = stops.iter().copied().collect();
            match bundles.iter_mut().find(|(_, taken)| (*taken & places).is_empty()) {
                Some((bundle, taken)) => {
                    bundle.push(way);
                    *taken = *taken | places;
                }
                None => bundles.push((vec![way], places)),
            }
        }
        for (bundle, _) in bundles {
            ids.push(self.direction(bundle, span)?);
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    fn direction(&mut self, bundle: Vec<Way>, span: Span) -> Checked<DirectionId> {
        let offset = if let [Way::Offset(right, up)] = bundle[..] { Some((right, up)) } else { None };
        let board = &self.rules.board;
        if let Some(known) =
            board.directions.iter().position(|direction| offset.is_some() && direction.offset == offset)
        {
            return Ok(DirectionId::new(known));
        }
        let (back, next) = (table(board, bundle.iter().map(Way::opposite)), table(board, bundle));
        let is_it = |known: &Direction| {
            known.offset == offset && known.next == next && board.directions[known.opposite.index()].next == back
        };
        let (known, id) = (board.directions.iter().position(is_it), board.directions.len());
        self.spend((next.len() + id) / 16)?;
        if let Some(known) = known {
            return Ok(DirectionId::new(known));
        }
        self.at_most(id + 2, limits::DIRECTIONS, "directions", span)?;
        self.rules.board.directions.extend([
            Direction { next, opposite: DirectionId::new(id + 1), offset },
            Direction { next: back, opposite: DirectionId::new(id), offset: offset.map(|(right, up)| (-right, -up)) },
        ]);
        Ok(DirectionId::new(id))
    }

    /// The directions as the engines take them: all that are always there together, and each of the others alone.
    pub(super) fn bundled(&mut self, ways: Vec<(Way, Vec<Clause>)>, span: Span) -> Checked<Vec<(Ways, Vec<Clause>)>> {
        let (mut plain, mut bundles) = (Vec::new(), Vec::new());
        for (way, clauses) in ways {
            match way {
                Way::Current => bundles.push((Ways::Current, clauses)),
                Way::Opposite => bundles.push((Ways::Opposite, clauses)),
                _ if clauses.is_empty() => plain.push(way),
                _ => bundles.push((Ways::Fixed(self.directions(vec![way], span)?), clauses)),
            }
        }
        if !plain.is_empty() {
            bundles.push((Ways::Fixed(self.directions(plain, span)?), Vec::new()));
        }
        Ok(bundles)
    }

    pub(super) fn along(
        &mut self,
        start: Set,
        ways: Vec<(Way, Vec<Clause>)>,
        asked: &Along,
        span: Span,
    ) -> Checked<Set> {
        if fold::is_none(&start) {
            return Ok(start);
        }
        let steps = match asked {
            Along::Ahead(steps) => fold::constant(steps).map(Some),
            Along::Ray => Some(None),
        };
        let mut sets = Vec::new();
        let mut later = Vec::new();
        for (way, clauses) in ways {
            match (fold::fixed(&start), steps) {
                (Some(start), Some(steps)) if way.is_fixed() => {
                    sets.push(within(clauses, Set::fixed(self.walk(start, &way, steps)?)))
                }
                _ => later.push((way, clauses)),
            }
        }
        for (ways, clauses) in self.bundled(later, span)? {
            let start = self.copy(&start)?;
            let set = match asked {
                Along::Ahead(steps) => Set::Ahead(start.into(), ways, self.copy(steps)?.into()),
                Along::Ray => Set::Ray(start.into(), ways),
            };
            sets.push(within(clauses, set));
        }
        Ok(fold::union(sets))
    }

    /// The places so many steps on, or with `None` all that are further on.
    fn walk(&mut self, start: Places, way: &Way, steps: Option<i32>) -> Checked<Places> {
        let way = if steps.is_some_and(|steps| steps < 0) { way.opposite() } else { way.clone() };
        let route = matches!(way, Way::Route(_)).then(|| table(&self.rules.board, [way.clone()]));
        let mut work = route.as_ref().map_or(0, Vec::len);
        let board = &self.rules.board;
        let next =
            |place: &PlaceId| route.as_ref().map_or_else(|| way.next(board, *place), |route| route[place.index()]);
        let mut reached = Places::NONE;
        for first in start.iter() {
            let (mut path, mut seen) = (vec![first], Places::one(first));
            let wanted = steps.map_or(usize::MAX, |steps| steps.unsigned_abs() as usize);
            let mut again = None;
            while let Some(place) = path.last().and_then(next).filter(|_| path.len() <= wanted) {
                if seen.contains(place) {
                    again = path.iter().position(|&earlier| earlier == place);
                    break;
                }
                seen.insert(place);
                path.push(place);
            }
            work += path.len();
            match (steps, again) {
                (None, _) => reached = reached | (seen - Places::one(first)),
                (_, Some(ring)) => reached.insert(path[ring + (wanted - ring) % (path.len() - ring)]),
                (_, None) => path.get(wanted).into_iter().for_each(|&place| reached.insert(place)),
            }
        }
        self.spend(work / 8)?;
        Ok(reached)
    }
}
