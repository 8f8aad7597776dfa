//! Recognises how a piece moves, and builds the tables for it.

use houserules_rules::{DirectionId, Form, Leg, Num, PlaceId, Set, Test, Which};

use super::contents::{is_emptiness, split_by_origin};
use super::geometry::{Cross, Geometry, Headings, Line, Paths, Table};
use crate::Move;
use crate::bits::Bits;
use crate::machine::ways::Shift;
use crate::machine::{Code, State};
use crate::plan::Plan;

/// A rule has at most so many paths from one place, or it is not lowered.
const MOST_PATHS: usize = 256;
/// The tables of a game are made from at most so many paths and pairs of places. Later plans have none.
const ROOM: usize = 1 << 20;

/// A part of a plan's moves. No two parts give the same move.
#[derive(Clone)]
pub struct Part<B> {
    pub geometry: Geometry<B>,
    /// The geometry from the end of a move to its start.
    pub reverse: Geometry<B>,
    pub headings: Headings,
}

/// How a plan's piece moves over empty places.
#[derive(Clone)]
pub struct Movement<B> {
    pub parts: Vec<Part<B>>,
    /// The same for all pieces at once, if it has few directions: each a shift, after one over an empty place.
    pub shifts: Option<Vec<Stride<B>>>,
    /// What is left of the landings, which no longer asks about the move.
    pub landings: Set,
}

#[derive(Clone, Copy)]
pub struct Stride<B> {
    pub way: DirectionId,
    pub shift: Shift<B>,
    /// 1 or 2.
    pub steps: u32,
}

/// One way to go from a place along legs of fixed length.
#[derive(Clone)]
pub struct Path {
    pub to: PlaceId,
    pub way: DirectionId,
    /// Each place on the way that has a test, with the indices of the leg and of the test.
    pub passes: Vec<(PlaceId, usize, usize)>,
}

/// Where a piece of the player's own may start, if that is fixed.
pub fn starts<B: Bits>(plan: &Plan) -> Option<B> {
    let Form::Go { pieces, .. } = &plan.rule.form else { return None };
    match (&pieces.owners, &pieces.kinds, &pieces.places) {
        (&Which::Among(owners), Which::Among(_), Set::Const(places)) if owners == 1 << plan.player.0 => {
            plan.rule.choices.is_empty().then(|| B::of(places))
        }
        _ => None,
    }
}

/// Every path from a place, unless some leg has no fixed length.
pub fn paths<B: Bits>(code: &Code<B>, legs: &[Leg], from: PlaceId) -> Option<Vec<Path>> {
    let mut paths = vec![Path { to: from, way: Move::NO_WAY, passes: Vec::new() }];
    for (index, leg) in legs.iter().enumerate() {
        let tested: Vec<Option<usize>> = match leg.distance {
            Some(Num::Const(steps @ 1..=32)) => vec![(!leg.tests.is_empty()).then_some(0); steps as usize - 1],
            None if !leg.tests.iter().any(|test| matches!(test, Test::Over(_))) => {
                (0..leg.tests.len()).map(Some).collect()
            }
            _ => return None,
        };
        let steps = || tested.iter().copied().chain((index + 1 == legs.len()).then_some(None));
        let go_on = |(path, &way): (&Path, &DirectionId)| {
            steps().try_fold(Path { way, ..path.clone() }, |mut path, test| {
                path.to = code.layout.ways[way.index()].next(path.to);
                path.passes.extend(test.map(|test| (path.to, index, test)));
                code.layout.on_board.has(path.to).then_some(path)
            })
        };
        if paths.len() * leg.ways.len() > MOST_PATHS {
            return None;
        }
        paths = paths.iter().flat_map(|path| leg.ways.iter().map(move |way| (path, way))).filter_map(go_on).collect();
    }
    paths.retain(|path| path.to != from);
    Some(paths)
}

/// Builds tables, and shares them between the plans that move alike.
pub(super) struct Shapes<'c, B> {
    code: &'c Code<B>,
    pub scratch: Box<State<B>>,
    room: usize,
    crosses: Vec<(Vec<DirectionId>, Table<Cross<B>>, Headings)>,
    leaps: Vec<(Vec<Leg>, Vec<Set>, Part<B>)>,
}

impl<'c, B: Bits> Shapes<'c, B> {
    pub fn new(code: &'c Code<B>) -> Self {
        Self {
            code,
            scratch: State::new(&code.layout, code.rules.locals),
            room: ROOM,
            crosses: Vec::new(),
            leaps: Vec::new(),
        }
    }

    /// `None` if there is no room for so much more.
    pub fn take_room(&mut self, parts: usize) -> Option<()> {
        self.room = self.room.saturating_sub(parts);
        (self.room > 0).then_some(())
    }

    pub fn movement(&mut self, plan: &Plan) -> Option<Movement<B>> {
        let (code, mut by_origin) = (self.code, Vec::new());
        let Form::Go { legs, landings, .. } = &plan.rule.form else { return None };
        let starts = starts::<B>(plan)?;
        let landings = split_by_origin(code, landings, &mut by_origin)?;
        let ways = || legs.iter().flat_map(|leg| &leg.ways).map(|way| &code.layout.ways[way.index()]);
        let leaves_board = ways().any(|way| (way.step(code.layout.everywhere) & !code.layout.on_board).any());
        if leaves_board || !legs.is_empty() && (starts & !code.layout.on_board).any() {
            return None;
        }
        let is_empty = |set| is_emptiness(code, set, true);
        let parts = match &legs[..] {
            [] if by_origin.is_empty() => {
                vec![Part { geometry: Geometry::Anywhere, reverse: Geometry::Anywhere, headings: Headings::default() }]
            }
            [] => return None,
            [Leg { ways, distance: None, tests }]
                if by_origin.is_empty() && matches!(tests[..], [Test::Over(_), ..]) =>
            {
                match &tests[..] {
                    [Test::Over(clear)] if is_empty(clear) => self.lines(ways, Geometry::Slide)?,
                    [Test::Over(near), Test::Via(screen), Test::Over(far)]
                        if is_empty(near) && is_emptiness(code, screen, false) && is_empty(far) =>
                    {
                        self.lines(ways, Geometry::Hop)?
                    }
                    _ => return None,
                }
            }
            _ => {
                let passes_empty = |test| matches!(test, &Test::Over(ref set) | &Test::Via(ref set) if is_empty(set));
                legs.iter().flat_map(|leg| &leg.tests).all(passes_empty).then_some(())?;
                vec![self.leaps(legs, &by_origin)?]
            }
        };
        let shifts = match &legs[..] {
            [Leg { ways, distance: None, tests }] if ways.len() <= 3 && by_origin.is_empty() => {
                let steps = if tests.is_empty() { Some(1) } else { matches!(tests[..], [Test::Via(_)]).then_some(2) };
                let stride = |&way: &DirectionId| {
                    Some(Stride { way, shift: code.layout.ways[way.index()].shift?, steps: steps? })
                };
                ways.iter().map(stride).collect()
            }
            _ => None,
        };
        Some(Movement { parts, shifts, landings })
    }

    /// Two lines to a part, the shortest steps first, so that compound pieces share the tables of simple ones.
    fn lines(&mut self, ways: &[DirectionId], geometry: fn(Table<Cross<B>>) -> Geometry<B>) -> Option<Vec<Part<B>>> {
        self.take_room(ways.len() * self.code.layout.places * B::WIDTH / 128)?;
        let (all, directions) = (&self.code.layout.ways, &self.code.rules.board.directions);
        let line = |way: &DirectionId| {
            let (files, ranks) = all[way.index()].shift.and(directions[way.index()].offset)?;
            Some((files * files + ranks * ranks, (*way).min(all[way.index()].opposite)))
        };
        let mut lines: Vec<_> = ways.iter().map(line).collect::<Option<_>>()?;
        lines.sort_unstable();
        lines.dedup();
        for from in self.code.layout.on_board.places() {
            let rays = || ways.iter().map(|way| all[way.index()].rays()[from.index()]);
            let overlap = rays().map(B::count).sum::<u32>() != rays().fold(B::NONE, |all, ray| all | ray).count();
            (!overlap).then_some(())?;
        }
        let parts = lines.chunks(2).map(|pair| {
            let is_in_pair = |way: &&DirectionId| line(way).is_some_and(|line| pair.contains(&line));
            let forward: Vec<_> = ways.iter().filter(is_in_pair).copied().collect();
            let backward = forward.iter().map(|way| all[way.index()].opposite).collect();
            let ((table, headings), (reverse, _)) = (self.cross(forward), self.cross(backward));
            Part { geometry: geometry(table), reverse: geometry(reverse), headings }
        });
        Some(parts.collect())
    }

    fn cross(&mut self, mut ways: Vec<DirectionId>) -> (Table<Cross<B>>, Headings) {
        ways.sort_unstable();
        if let Some((_, table, headings)) = self.crosses.iter().find(|(known, ..)| *known == ways) {
            return (table.clone(), headings.clone());
        }
        let all = &self.code.layout.ways;
        let ray =
            |from: PlaceId, way: &DirectionId| all[way.index()].rays().get(from.index()).copied().unwrap_or(B::NONE);
        let table = Table::new(&self.code.layout, |from| {
            let (mut lines, lower) =
                ([Line { below: B::NONE, above: B::NONE, all: B::NONE }; 2], B::one(from).minus(B::one(PlaceId(0))));
            for way in &ways {
                let line = &mut lines[usize::from(*way != ways[0] && *way != all[ways[0].index()].opposite)];
                let all = line.all | ray(from, way);
                *line = Line { below: all & lower, above: all & !lower, all };
            }
            Cross::new(lines)
        });
        let headings =
            Headings::new(&self.code.layout, |from, note| ways.iter().for_each(|way| note(*way, ray(from, way))));
        self.crosses.push((ways, table.clone(), headings.clone()));
        (table, headings)
    }

    fn leaps(&mut self, legs: &[Leg], by_origin: &[Set]) -> Option<Part<B>> {
        if let Some((.., part)) = self.leaps.iter().find(|(known, limits, _)| known == legs && limits == by_origin) {
            return Some(part.clone());
        }
        let (code, limit) = (self.code, self.code.lowering().all_of(by_origin));
        let mut found: Vec<Vec<(PlaceId, B, DirectionId)>> = vec![Vec::new(); code.layout.places];
        let mut reverse: Vec<Paths<B>> = vec![Vec::new(); code.layout.places];
        for from in code.layout.on_board.places() {
            self.scratch.focus(Move { from, ..Move::of(Default::default()) });
            self.scratch.work = 0;
            let (allowed, mut seen) = (limit.get(code, &mut self.scratch), B::NONE);
            let paths = paths(code, legs, from)?;
            self.take_room(B::WIDTH / 32 + paths.iter().map(|path| 1 + path.passes.len()).sum::<usize>())?;
            for path in paths.into_iter().filter(|path| allowed.has(path.to)) {
                let via = path.passes.iter().fold(B::NONE, |via, &(place, ..)| via | B::one(place));
                // With two paths to one place, or one that crosses its own ends, blocking is no longer simple.
                (!seen.has(path.to) && !via.has(from) && !via.has(path.to)).then_some(())?;
                seen |= B::one(path.to);
                found[from.index()].push((path.to, via, path.way));
                add_path(&mut reverse[path.to.index()], from, via);
            }
        }
        let forward = |from: PlaceId| {
            let mut paths = Vec::new();
            found[from.index()].iter().for_each(|&(to, via, _)| add_path(&mut paths, to, via));
            paths
        };
        let is_lame = found.iter().flatten().any(|(_, via, _)| via.any());
        let geometry = |paths: &dyn Fn(PlaceId) -> Paths<B>| match is_lame {
            true => Geometry::Lame(Table::new(&code.layout, paths)),
            false => Geometry::Leap(Table::new(&code.layout, |place| {
                paths(place).first().map_or(B::NONE, |&(ends, _)| ends)
            })),
        };
        let part = Part {
            geometry: geometry(&forward),
            reverse: geometry(&|to| reverse[to.index()].clone()),
            headings: Headings::new(&code.layout, |from, note| {
                found[from.index()].iter().for_each(|&(to, _, way)| note(way, B::one(to)))
            }),
        };
        self.scratch.fault.take().is_none().then_some(())?;
        self.leaps.push((legs.to_vec(), by_origin.to_vec(), part.clone()));
        Some(part)
    }
}

fn add_path<B: Bits>(paths: &mut Paths<B>, end: PlaceId, via: B) {
    match paths.iter_mut().find(|(_, known)| *known == via) {
        Some((ends, _)) => *ends |= B::one(end),
        None => paths.push((B::one(end), via)),
    }
}
