//! Questions that follow directions: `ahead`, `ray`, `reach` and `longest`.

use houserules_rules::{DirectionId, LocalId, Node, Num, PlaceId, Selection, Set, Ways};

use super::{CondCode, Lowering, NumCode, SetCode};
use crate::bits::Bits;
use crate::machine::Code;
use crate::machine::ways::{Fan, Shift, Way};

/// Up to this length, a line is looked for without a loop that depends on the position.
const SHORT_LINE: i32 = 8;

/// With more directions than this, the neighbours of a single place are looked up.
const FEW_SHIFTS: usize = 2;

/// One step in some directions from a set, to places within another.
#[derive(PartialEq)]
struct Step<'s> {
    from: &'s Set,
    ways: &'s Ways,
    within: Set,
}

/// Calls `visit` with each of the directions.
#[inline(always)]
fn each_way<'c, B: Bits>(ways: &Ways, code: &'c Code<B>, now: DirectionId, mut visit: impl FnMut(&'c Way<B>)) {
    let all = &code.layout.ways;
    match ways {
        Ways::Fixed(ids) => ids.iter().for_each(|id| visit(&all[id.index()])),
        Ways::Current => all.get(now.index()).into_iter().for_each(visit),
        Ways::Opposite => all.get(now.index()).into_iter().for_each(|way| visit(&all[way.opposite.index()])),
    }
}

#[inline(always)]
fn step_all<B: Bits>(shifts: &[Shift<B>], places: B) -> B {
    shifts.iter().fold(B::NONE, |all, shift| all | shift.apply(places))
}

fn how_many(ways: &Ways) -> usize {
    if let Ways::Fixed(ids) = ways { ids.len() } else { 1 }
}

impl<B: Bits> Lowering<'_, B> {
    /// The directions as shifts, if they all are.
    fn shifts(&self, ways: &Ways) -> Option<Vec<Shift<B>>> {
        let Ways::Fixed(ids) = ways else { return None };
        ids.iter().map(|id| self.layout.ways[id.index()].shift).collect()
    }

    /// The union of what each direction gives for each place, from a table where that can be afforded.
    fn image(
        &mut self,
        start: SetCode<B>,
        ways: &Ways,
        of: impl Fn(&Way<B>, PlaceId) -> B + Send + Sync + 'static,
    ) -> SetCode<B> {
        let places = self.rules.board.places.len();
        if let Ways::Fixed(ids) = ways {
            let all_ways = &self.layout.ways;
            let image = |place| ids.iter().fold(B::NONE, |all, id| all | of(&all_ways[id.index()], place));
            if let Some(start) = start.as_fixed() {
                return SetCode::fixed(start.places().map(image).fold(B::NONE, B::bitor));
            } else if self.afford(places * (ids.len() + B::WIDTH / 16) / 16) {
                let table: Vec<_> = (0..places).map(PlaceId::new).map(image).collect();
                self.add_sweeps(1);
                let union = move |start: B| start.places().fold(B::NONE, |all, place| all | table[place.index()]);
                return match start.as_window() {
                    Some(start) => SetCode::call(move |_, state| union(start.get(state))),
                    None => SetCode::call(move |code, state| union(start.get(code, state))),
                };
            }
        }
        self.add_sweeps(how_many(ways));
        if let (Ways::Current | Ways::Opposite, Some(start)) = (ways, start.as_window()) {
            let is_opposite = *ways == Ways::Opposite;
            return SetCode::call(move |code, state| {
                let Some(way) = code.layout.ways.get(state.head.now.way.index()) else { return B::NONE };
                let way = if is_opposite { &code.layout.ways[way.opposite.index()] } else { way };
                start.get(state).places().fold(B::NONE, |all, place| all | of(way, place))
            });
        }
        let ways = ways.clone();
        SetCode::call(move |code, state| {
            let (start, mut all) = (start.get(code, state), B::NONE);
            each_way(&ways, code, state.head.now.way, |way| start.places().for_each(|place| all |= of(way, place)));
            all
        })
    }

    pub(super) fn ray(&mut self, start: &Set, ways: &Ways) -> SetCode<B> {
        let start = self.set(start);
        self.image(start, ways, |way, place| way.rays()[place.index()])
    }

    /// Code for the union of the items, if they are some places and the rays from those.
    pub(super) fn with_rays(&mut self, items: &[Set]) -> Option<SetCode<B>> {
        let ([places, Set::Ray(start, ways)] | [Set::Ray(start, ways), places]) = items else { return None };
        (**start == *places && matches!(ways, Ways::Fixed(ids) if !ids.is_empty())).then(|| {
            let start = self.set(start);
            self.image(start, ways, |way, place| way.rays()[place.index()] | B::one(place))
        })
    }

    pub(super) fn ahead(&mut self, start: &Set, ways: &Ways, steps: &Num) -> SetCode<B> {
        let (start, steps, ways, entry) = (self.set(start), self.num(steps), ways.clone(), self.entry);
        self.add_load(how_many(&ways));
        match (steps.as_fixed(), self.shifts(&ways).filter(|_| start.as_fixed().is_none()).as_deref()) {
            (Some(1), Some(&[shift])) if let Some(start) = start.as_window() => {
                SetCode::call(move |_, state| shift.apply(start.get(state)))
            }
            (Some(1), Some(&[shift])) => SetCode::call(move |code, state| shift.apply(start.get(code, state))),
            (Some(1), Some(shifts)) if shifts.len() > FEW_SHIFTS && self.afford(self.rules.board.places.len()) => {
                let (shifts, places) = (shifts.to_vec(), (0..self.rules.board.places.len()).map(PlaceId::new));
                let around: Vec<_> = places.map(|place| step_all(&shifts, B::one(place))).collect();
                SetCode::call(move |code, state| match start.get(code, state) {
                    several if several.without_first().any() => step_all(&shifts, several),
                    one => around.get(one.first().index()).copied().unwrap_or(B::NONE),
                })
            }
            (Some(1), Some(shifts)) => {
                let shifts = shifts.to_vec();
                SetCode::call(move |code, state| step_all(&shifts, start.get(code, state)))
            }
            (Some(1), None) => self.image(start, &ways, |way, place| B::one(way.next(place))),
            _ => SetCode::call(move |code, state| {
                let (start, steps, mut all) = (start.get(code, state), steps.get(code, state), B::NONE);
                let work = 1 + start.count() as usize / 8;
                each_way(&ways, code, state.head.now.way, |way| {
                    let way = if steps < 0 { &code.layout.ways[way.opposite.index()] } else { way };
                    let (mut places, mut left) = (start, steps.unsigned_abs());
                    while left > 0 && places.any() && state.spend(work, entry) {
                        (places, left) = (way.step(places), left - 1);
                    }
                    all |= places;
                });
                all
            }),
        }
    }

    /// Code with one call for the empty places but those one step on from an empty one, as where pieces fall.
    pub(super) fn except_ahead(&mut self, whole: &Set, part: &Set) -> Option<SetCode<B>> {
        let Set::Ahead(start, ways, steps) = part else { return None };
        (*whole == Set::Empty && **start == *whole && **steps == Num::Const(1)).then_some(())?;
        let [shift] = self.shifts(ways)?[..] else { return None };
        let places = self.set(whole).as_window()?;
        Some(SetCode::call(move |_, state| places.get(state) & !shift.apply(places.get(state))).within(places.mask))
    }

    pub(super) fn reach(&mut self, local: LocalId, start: &Set, step: &Set) -> SetCode<B> {
        let start = self.set(start);
        if let Some(flood) = self.as_flood(local, step)
            && let Some(shifts) = self.shifts(flood.ways)
        {
            let within = self.set(&flood.within);
            if let [shift] = shifts[..] {
                let rounds = shift.rounds_to_fill();
                self.add_load(rounds as usize);
                return SetCode::call(move |code, state| {
                    shift.fill(start.get(code, state), within.get(code, state), rounds)
                });
            }
            self.add_sweeps(shifts.len());
            return SetCode::call(move |code, state| {
                let mut found = start.get(code, state);
                let (mut fresh, mut open) = (found, within.get(code, state) & !found);
                while fresh.any() {
                    fresh = step_all(&shifts, fresh) & open;
                    (found, open) = (found | fresh, open ^ fresh);
                }
                found
            });
        }
        let (local, (step, toll)) = (local.index(), self.tolled(|lowering| lowering.set(step)));
        SetCode::call(move |code, state| {
            let (outer, mut found) = (state.local_sets[local], start.get(code, state));
            while toll.pay(state) {
                state.local_sets[local] = found;
                let fresh = step.get(code, state) & !found;
                if !fresh.any() {
                    break;
                }
                found |= fresh;
            }
            state.local_sets[local] = outer;
            found
        })
    }

    /// Code for the union of the items, if they are unbroken rows that lead away from the same places, or else all
    /// are such rows moved on by one more step.
    pub(super) fn rows(&mut self, items: &[Set]) -> Option<SetCode<B>> {
        let goes_on = matches!(items.first()?, Set::Ahead(..));
        let mut rows = items.iter().map(|item| match item {
            Set::Ahead(row, Ways::Fixed(ways), steps) if goes_on && **steps == Num::Const(1) => {
                self.as_row(row).filter(|(_, way)| ways[..] == [*way])
            }
            _ => self.as_row(item).filter(|_| !goes_on),
        });
        let (first, way) = rows.next()??;
        let mut ids = vec![way];
        for row in rows {
            ids.push(row.filter(|(step, _)| step.from == first.from && step.within == first.within)?.1);
        }
        let shifts = self.shifts(&Ways::Fixed(ids.clone()))?;
        let (from, within) = (self.set(first.from), self.set(&first.within));
        self.add_sweeps(ids.len());
        let row = |shift: &Shift<B>, from: B, within: B| {
            let (mut row, mut fresh) = (B::NONE, shift.apply(from) & within);
            while fresh.any() {
                (row, fresh) = (row | fresh, shift.apply(fresh) & within);
            }
            row
        };
        let moved = move |shift: &Shift<B>, row: B| if goes_on { shift.apply(row) } else { row };
        if let ([shift], Some(from), Some(within)) = (&shifts[..], from.as_window(), within.as_window()) {
            let shift = *shift;
            return Some(SetCode::call(move |_, state| moved(&shift, row(&shift, from.get(state), within.get(state)))));
        }
        let (rounds, places) = (shifts.iter().map(Shift::rounds_to_fill).max()?, self.layout.places);
        let has_fan = !goes_on && self.afford(places * ids.len() / 16);
        let fan = has_fan.then(|| Fan::new(ids.iter().map(|id| &self.layout.ways[id.index()]).collect(), places));
        // A constant number of rounds needs no loop, and spare ones add nothing.
        macro_rules! filling {
            ($rounds:expr) => {
                SetCode::call(move |code, state| {
                    let (from, within, mut all) = (from.get(code, state), within.get(code, state), B::NONE);
                    if let Some(fan) = fan.as_ref().filter(|_| !from.without_first().any()) {
                        return fan.rows(from.first(), within);
                    }
                    for shift in &shifts {
                        all |= moved(shift, shift.fill(shift.apply(from) & within, within, $rounds));
                    }
                    all
                })
            };
        }
        Some(match rounds {
            ..=3 => filling!(3),
            4 => filling!(4),
            _ => filling!(rounds),
        })
    }

    /// The first step and the direction, if the set is that step repeated for as long as it can be.
    fn as_row<'s>(&self, set: &'s Set) -> Option<(Step<'s>, DirectionId)> {
        let Set::Reach(local, start, step) = set else { return None };
        let (first, flood) = (self.as_step(start, &|_| true)?, self.as_flood(*local, step)?);
        let Ways::Fixed(ids) = flood.ways else { return None };
        let is_row = first.ways == flood.ways && first.within == flood.within && self.shifts(flood.ways)?.len() == 1;
        is_row.then(|| (first, ids[0]))
    }

    /// The set as a step from the local, within places that do not depend on it.
    fn as_flood<'s>(&self, local: LocalId, set: &'s Set) -> Option<Step<'s>> {
        let is_local = |set: &Set| *set == Set::Local(local);
        let step = self.as_step(set, &is_local)?;
        (!Node::Set(&step.within).contains(&mut |node| matches!(node, Node::Set(set) if is_local(set)))).then_some(step)
    }

    fn as_step<'s>(&self, set: &'s Set, is_start: &dyn Fn(&Set) -> bool) -> Option<Step<'s>> {
        match set {
            Set::Ahead(from, ways, steps) if is_start(from) && **steps == Num::Const(1) => {
                Some(Step { from, ways, within: Set::fixed(self.layout.everywhere.to_places()) })
            }
            Set::Intersection(items) => items.iter().enumerate().find_map(|(index, item)| {
                let (step, mut others) = (self.as_step(item, is_start)?, items.clone());
                others[index] = step.within;
                Some(Step { within: Set::Intersection(others), ..step })
            }),
            Set::Pieces(pieces) => {
                let step = self.as_step(&pieces.places, is_start)?;
                let (owners, kinds) = (pieces.owners.clone(), pieces.kinds.clone());
                Some(Step { within: Set::Pieces(Box::new(Selection { owners, kinds, places: step.within })), ..step })
            }
            _ => None,
        }
    }

    /// A line is as long from either end, so one direction of each pair will do.
    fn one_of_each_pair(&self, ways: &Ways) -> Ways {
        let Ways::Fixed(ids) = ways else { return ways.clone() };
        let opposite = |id: &DirectionId| self.layout.ways[id.index()].opposite;
        Ways::Fixed(ids.iter().filter(|id| opposite(id) >= **id || !ids.contains(&opposite(id))).copied().collect())
    }

    pub(super) fn longest(&mut self, places: &Set, ways: &Ways) -> NumCode<B> {
        let (places, ways) = (self.set(places), self.one_of_each_pair(ways));
        let step_sweeps = if self.shifts(&ways).is_some() { 1 } else { 1 + self.rules.board.places.len() / 8 };
        self.add_sweeps(how_many(&ways) * step_sweeps);
        NumCode::call(move |code, state| {
            let (places, mut longest) = (places.get(code, state), 0);
            each_way(&ways, code, state.head.now.way, |way| longest = longest.max(way.longest(places)));
            longest as i32
        })
    }

    /// Whether some line is at least so long, if there is a quicker way to tell than measuring them all.
    pub(super) fn has_line(&mut self, places: &Set, ways: &Ways, length: i32) -> Option<CondCode<B>> {
        let shifts = self.shifts(&self.one_of_each_pair(ways)).filter(|_| (1..=SHORT_LINE).contains(&length))?;
        let places = self.set(places);
        self.add_load(shifts.len() * length as usize);
        // Each round doubles the lines that are known, and the last makes up the rest.
        let rounds = (length as u32).next_power_of_two().ilog2();
        let line = |shift: &Shift<B>| {
            let ends = (1..length).fold(B::ALL, |ends, _| shift.apply(ends));
            let steps = |round: u32| (1 << round).min((length as u32).saturating_sub(1 << round));
            (ends, [0, 1, 2].map(|round| steps(round) * shift.by % B::WIDTH as u32))
        };
        // Four at a time need no loop, and most grids have no more.
        let four = |shifts: &[Shift<B>]| std::array::from_fn(|index| shifts.get(index).map_or((B::NONE, [0; 3]), line));
        let lines: Vec<[_; 4]> = shifts.chunks(4).map(four).collect();
        macro_rules! each_number_of_rounds {
            ($($rounds:literal)*) => {
                match rounds {
                    $($rounds => CondCode::call(move |code, state| {
                        let places = places.get(code, state);
                        let ends = |(ends, by): &(B, [u32; 3])| {
                            by[..$rounds].iter().fold(places, |found, &by| found & found.rotate(by)) & *ends
                        };
                        lines.iter().any(|four| four.iter().fold(B::NONE, |all, line| all | ends(line)).any())
                    }),)*
                    _ => return None,
                }
            };
        }
        Some(each_number_of_rounds!(0 1 2 3))
    }
}
