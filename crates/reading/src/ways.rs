//! Directions and routes.

use std::collections::{BTreeMap, BTreeSet};

use houserules_rules::body::{Function, Noun, Op, Term};

use crate::english::{cardinal, plural, series, so_many};
use crate::reader::Reader;
use crate::settle::number;
use crate::sorts::Sort;

/// Steps to the right and forward.
type Offsets = BTreeSet<(i32, i32)>;

pub fn offsets(term: &Term) -> Option<Offsets> {
    match term.op {
        Op::Function(Function::Offset) => Some([(number(&term[0])?, number(&term[1])?)].into()),
        Op::Minus => Some(offsets(&term[0])?.iter().map(|(right, forward)| (-right, -forward)).collect()),
        Op::Or | Op::List => term.parts.iter().try_fold(Offsets::new(), |all, part| Some(&all | &offsets(part)?)),
        _ => None,
    }
}

fn is_step(&(right, forward): &(i32, i32)) -> bool {
    right.abs().max(forward.abs()) == 1
}

/// Whether all of these go to a neighbour, or none does. `None` for routes and mixtures.
pub fn are_steps(term: &Term) -> Option<bool> {
    let all = offsets(term)?;
    let steps = all.iter().filter(|offset| is_step(offset)).count();
    (steps == 0 || steps == all.len()).then_some(steps > 0)
}

/// Like `diagonally forward or sideways`, for steps to a neighbour.
fn compass(mut steps: Offsets) -> String {
    const STRAIGHT: [(i32, i32); 4] = [(0, 1), (0, -1), (1, 0), (-1, 0)];
    const DIAGONAL: [(i32, i32); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
    if steps.len() == 8 {
        return "in any direction".into();
    }
    let names: [(&[(i32, i32)], &str); 13] = [
        (&STRAIGHT, "along a rank or a file"),
        (&DIAGONAL, "diagonally"),
        (&[(0, 1)], "straight forward"),
        (&DIAGONAL[..2], "diagonally forward"),
        (&[(1, 1)], "diagonally forward to the right"),
        (&[(-1, 1)], "diagonally forward to the left"),
        (&STRAIGHT[2..], "sideways"),
        (&[(1, 0)], "to the right"),
        (&[(-1, 0)], "to the left"),
        (&[(0, -1)], "straight back"),
        (&DIAGONAL[2..], "diagonally back"),
        (&[(1, -1)], "diagonally back to the right"),
        (&[(-1, -1)], "diagonally back to the left"),
    ];
    let mut said = Vec::new();
    for (group, name) in names {
        if group.iter().all(|step| steps.contains(step)) {
            steps.retain(|step| !group.contains(step));
            said.push(name.to_owned());
        }
    }
    series(&said, "or")
}

impl Reader<'_> {
    /// Like `one square diagonally` or `three squares one way and one square at a right angle`.
    fn bounds(&self, all: &Offsets) -> String {
        let mut by_size: BTreeMap<(i32, i32), Offsets> = BTreeMap::new();
        for &(right, forward) in all {
            let (short, long) = (right.abs().min(forward.abs()), right.abs().max(forward.abs()));
            by_size.entry((long, short % long.max(1))).or_default().insert((right, forward));
        }
        let far = |count: i32| so_many(count.abs(), self.place);
        let mut said = Vec::new();
        for ((long, short), group) in by_size {
            if short == 0 {
                said.push(format!(
                    "{} {}",
                    far(long),
                    compass(group.iter().map(|(x, y)| (x.signum(), y.signum())).collect())
                ));
            } else if group.len() == 8 {
                said.push(format!("{} one way and {} at a right angle", far(long), far(short)));
            } else {
                for &(right, forward) in group.iter().rev() {
                    let side = match (group.contains(&(-right, forward)), right > 0) {
                        (true, false) => continue,
                        (true, true) => "to either side",
                        (false, true) => "to the right",
                        (false, false) => "to the left",
                    };
                    let ahead = if forward > 0 { "forward" } else { "back" };
                    said.push(format!("{} {ahead} and {} {side}", far(forward), far(right)));
                }
            }
        }
        series(&said, "or")
    }

    /// Which way something goes, like `diagonally` or `along the route from 1 to 40`.
    pub fn heading(&self, term: &Term) -> String {
        if let Some(all) = offsets(term) {
            let (steps, leaps): (Offsets, Offsets) = all.into_iter().partition(is_step);
            let leaps = (!leaps.is_empty()).then(|| format!("in leaps of {}", self.bounds(&leaps)));
            let steps = (!steps.is_empty()).then(|| compass(steps));
            return series(&steps.into_iter().chain(leaps).collect::<Vec<_>>(), "or");
        }
        let is_route = |part: &Term| matches!(part.op, Op::Route | Op::Range);
        match &term.op {
            Op::Noun(Noun::Way) => "in the direction of the move".into(),
            Op::Minus if term[0].op == Op::Noun(Noun::Way) => "against the direction of the move".into(),
            Op::Minus => format!("backward {}", self.heading(&term[0])),
            Op::Route | Op::Range => format!("along the route {}", self.route(term)),
            Op::Or if term.parts.last().is_some_and(|last| is_reverse(last, term)) => {
                format!("either way {}", self.heading(&term.parts[term.parts.len() - 1][0]))
            }
            Op::List | Op::Or if term.parts.iter().all(is_route) => {
                let routes: Vec<_> = term.parts.iter().map(|route| self.route(route)).collect();
                format!("along one of the routes {}", series(&routes, "and"))
            }
            Op::List | Op::Or => {
                let (fixed, others): (Vec<_>, Vec<_>) =
                    term.parts.iter().cloned().partition(|part| offsets(part).is_some());
                let fixed = (!fixed.is_empty()).then(|| Term::new(Op::Or, fixed, term.span));
                series(&fixed.iter().chain(&others).map(|part| self.heading(part)).collect::<Vec<_>>(), "or")
            }
            Op::If => {
                let [then, otherwise] = [&term[1], &term[2]].map(|arm| self.heading(arm));
                format!("{then} (if {}; otherwise {otherwise})", self.clause(&term[0]))
            }
            Op::Except => format!("{} but not {}", self.heading(&term[0]), self.heading(&term[1])),
            Op::Where if term[0].is_absent() => {
                format!("{} (only if {})", self.heading(&term[1]), self.clause(&term[2]))
            }
            Op::Of => self.as_seen_by(self.who(&term[1]), || {
                format!("{} as {} it", self.heading(&term[0]), self.me().does("see"))
            }),
            Op::Function(Function::Offset) => {
                format!("in leaps of {} to the right and {} forward", self.operand(&term[0]), self.operand(&term[1]))
            }
            Op::Local(_) => format!("in {}", self.local(term)),
            Op::Declared(_) => format!("along {}", self.the_cited("route", term)),
            Op::Nothing | Op::Absent => "in no direction".into(),
            _ => format!("in the direction given by {}", self.other_value(term)),
        }
    }

    pub fn heading_if_fixed(&self, term: &Term) -> Option<String> {
        offsets(term).map(|_| self.heading(term))
    }

    /// Like `from a1 by way of d1 to g1`.
    pub fn route(&self, term: &Term) -> String {
        let stop = |stop: &Term| match stop.op {
            Op::Range => format!("{} to {}", self.operand(&stop[0]), self.operand(&stop[1])),
            _ => self.operand(stop),
        };
        let stops: Vec<_> = term.parts.iter().map(stop).collect();
        match &stops[..] {
            _ if term.parts.iter().any(|stop| stop.op == Op::Range) => format!("from {}", stops.join(" and on to ")),
            [first, last] => format!("from {first} to {last}"),
            [first, between @ .., last] => format!("from {first} by way of {} to {last}", series(between, "and")),
            _ => stops.concat(),
        }
    }

    /// How far and which way, like `two squares to the right`. With no distance it is one step.
    pub fn stride(&self, ways: &Term, distance: &Term) -> String {
        let fixed = offsets(ways);
        let is_leap = fixed.as_ref().is_some_and(|all| !all.iter().all(is_step));
        let unit = if is_leap { "leap" } else { self.place };
        let far = match (&distance.op, &fixed) {
            (Op::Absent | Op::Number(1), Some(all)) => return self.bounds(all),
            (Op::Absent, None) => "one step".into(),
            (Op::Number(count), _) => so_many(*count, unit),
            (Op::Range | Op::List | Op::Or, _) if distance.parts.iter().all(|part| number(part).is_some()) => {
                let counts: Vec<_> = distance.parts.iter().filter_map(number).map(cardinal).collect();
                let has_gap =
                    distance.op == Op::Range && number(&distance[0]).map(|first| first + 1) != number(&distance[1]);
                format!("{} {}", series(&counts, if has_gap { "to" } else { "or" }), plural(unit))
            }
            (Op::Range, _) => format!(
                "as few {} as {} or as many as {}",
                plural(unit),
                self.operand(&distance[0]),
                self.operand(&distance[1])
            ),
            _ if self.word(distance) == "die" => format!("as many {} as the throw", plural(unit)),
            _ => format!("as many {} as {}", plural(unit), self.operand(distance)),
        };
        match fixed.filter(|_| is_leap) {
            Some(all) => format!("{far} in a line, each of {}", self.bounds(&all)),
            None if far.starts_with("as ") => format!("{far}, going {}", self.heading(ways)),
            None => format!("{far} {}", self.heading(ways)),
        }
    }

    pub fn is_one_way(&self, term: &Term) -> bool {
        match term.op {
            Op::Or | Op::List => offsets(term).is_some_and(|all| all.len() == 1),
            Op::Minus => self.is_one_way(&term[0]),
            _ => term.declared().is_none() && self.sort(term) != Sort::Unknown,
        }
    }
}

/// Whether the last part of an `or` is the opposite of all the others, as `both_ways` makes it.
fn is_reverse(last: &Term, whole: &Term) -> bool {
    let others = &whole.parts[..whole.parts.len() - 1];
    last.op == Op::Minus
        && (others == std::slice::from_ref(&last[0]) || last[0].op == Op::Or && last[0].parts == others)
}
