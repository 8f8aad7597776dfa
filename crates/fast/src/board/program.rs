//! The moves of one offer, sorted by how they are generated.

use houserules_engine::bits::Bits;
use houserules_engine::machine::layout::Register;
use houserules_engine::machine::lower::SetCode;
use houserules_engine::machine::tables::{Geometry, Movement, Promotions, Stride, Table, starts};
use houserules_engine::machine::ways::Shift;
use houserules_engine::machine::{Code, OfferCode};
use houserules_engine::plan::{Reads, Sieve};
use houserules_rules::{EntryId, Form, Offer};

use super::gaits::{ALL_PLACES, Deferred, EMPTY, ENEMY, Gait, Gaits, NO_PLACES, OPEN};
use super::guard::Guard;
use super::plain::Plain;
use super::scripts::Scripted;

/// Gaits of any sort.
pub(super) struct Roster<B> {
    /// All pieces at once, each with whether it takes two steps.
    pub steps: Vec<(Gait<B>, Shift<B>, bool)>,
    pub others: Vec<(Gait<B>, Geometry<B>)>,
}

impl<B> Default for Roster<B> {
    fn default() -> Self {
        Self { steps: Vec::new(), others: Vec::new() }
    }
}

pub(super) struct Program<B> {
    /// The same offer for the machine, which judges what is not lowered.
    pub offer: OfferCode<B>,
    pub masks: Vec<SetCode<B>>,
    pub plain: Plain<B>,
    /// The moves of `plain` once more, for the positions in which some must be tested one by one.
    pub usual: Roster<B>,
    pub unusual: Roster<B>,
    /// While these registers hold none of these places, only `plain` and `scripted` have moves.
    pub wakers: Vec<(Register, B)>,
    /// Whether other moves may always be there.
    pub is_restless: bool,
    pub royal: Vec<(Gait<B>, Geometry<B>)>,
    /// For each place of a royal piece, those that its scripts are concerned with.
    pub crossed: Table<B>,
    /// No piece leaves a place.
    pub placements: Vec<Gait<B>>,
    pub scripted: Vec<Scripted<B>>,
    /// Indices into the moves of the offer.
    pub foreign: Vec<u16>,
    /// By pattern: an index into the moves of the offer, and the clauses that its gaits leave out. Empty with none.
    pub deferred: Vec<(u16, Vec<Deferred>)>,
    pub has_gaits: bool,
    pub interpreted: Vec<EntryId>,
}

impl<B: Bits> Program<B> {
    pub fn new(code: &Code<B>, guard: Option<&Guard<B>>, offer: &Offer) -> Self {
        let movements = &code.tables().movements;
        let lowered = code.lowering().offer(offer);
        let patterns: Vec<_> = lowered.moves.iter().map(|offered| usize::from(offered.pattern)).collect();
        let mut program = Self {
            offer: lowered,
            masks: Vec::new(),
            plain: Plain::default(),
            usual: Roster::default(),
            unusual: Roster::default(),
            wakers: Vec::new(),
            is_restless: false,
            royal: Vec::new(),
            crossed: Table::new(&code.layout, |_| B::NONE),
            placements: Vec::new(),
            scripted: Vec::new(),
            foreign: Vec::new(),
            deferred: Vec::new(),
            has_gaits: false,
            interpreted: Vec::new(),
        };
        let mut gaits = Gaits { code, guard, masks: Vec::new(), interpreted: Vec::new(), deferred: Vec::new() };
        for (&index, offered) in patterns.iter().zip(0..) {
            let plan = &code.plans[index];
            let condition = plan.facts.cond(&offer.condition);
            let sieves = [Sieve::of_legal_moves(&code.rules, plan), Sieve::of(&code.rules, plan, &condition)];
            let has_twin = code.patterns[index].twins.iter().any(|&twin| patterns.contains(&usize::from(twin)));
            let known = (gaits.masks.len(), gaits.interpreted.len());
            let gait = match (&plan.rule.form, &movements[index]) {
                _ if has_twin || !plan.rule.choices.is_empty() => None,
                (Form::Put { places, .. } | Form::Point(places), _) => gaits.gait(index, B::NONE, places, sieves),
                (_, Some(movement)) => {
                    starts(plan).and_then(|from| gaits.gait(index, from, &movement.landings, sieves))
                }
                _ => None,
            };
            // A script cannot speed up another rule that forbids or an offer that looks ahead, and
            // a gait lets that judge only the moves drawn.
            let is_own = |rule: &EntryId| {
                plan.forbids.iter().all(|(other, _)| other != rule) || guard.is_some_and(|it| it.entry == *rule)
            };
            let asks_ahead = Reads::cond(&condition).any(Reads::AFTERWARDS);
            let is_slow = gait.is_none() || !asks_ahead && gaits.interpreted[known.1..].iter().any(is_own);
            if let Some(scripted) =
                (is_slow && !has_twin).then(|| Scripted::new(code, guard, index, offered, &condition)).flatten()
            {
                gaits.masks.truncate(known.0);
                gaits.interpreted.truncate(known.1);
                program.interpreted.extend((!scripted.is_complete).then_some(code.rules.moves[plan.id.index()].entry));
                program.scripted.push(scripted);
            } else if let Some(gait) = gait {
                if !gaits.deferred.is_empty() {
                    program.deferred.resize(index, Default::default());
                    program.deferred.push((offered, gaits.deferred.clone()));
                }
                program.add(Gait { offered, ..gait }, movements[index].as_ref(), guard, code.layout.on_board);
            } else {
                program.foreign.push(offered);
                program.interpreted.push(code.rules.moves[plan.id.index()].entry);
            }
        }
        let scripts = |from| program.scripted.iter().filter(|it| it.is_royal).flat_map(move |it| it.scripts.at(from));
        program.crossed = Table::new(&code.layout, |from| {
            scripts(from).fold(B::NONE, |all, script| all | script.concerns()) & code.layout.on_board
        });
        program.masks = gaits.masks.iter().map(|mask| code.lowering().set(mask)).collect();
        program.is_restless = !program.placements.is_empty() || !program.foreign.is_empty();
        program.interpreted.append(&mut gaits.interpreted);
        program
    }

    fn add(&mut self, gait: Gait<B>, movement: Option<&Movement<B>>, guard: Option<&Guard<B>>, board: B) {
        self.has_gaits = true;
        let Some(movement) = movement else { return self.placements.push(gait) };
        if let Some(strides) = movement.shifts.as_ref().filter(|_| !gait.is_royal) {
            return strides.iter().for_each(|stride| self.add_stride(gait.clone(), stride));
        }
        for part in &movement.parts {
            let gait = Gait { headings: part.headings.clone(), ..gait.clone() };
            let is_plain = gait.is_plain(board);
            match &part.geometry {
                Geometry::Leap(table)
                    if gait.is_royal
                        && is_plain
                        && guard.is_some_and(|it| it.danger.is_some())
                        && self.plain.royal.is_none() =>
                {
                    self.plain.royal = Some((gait, table.clone()));
                }
                geometry if gait.is_royal => {
                    self.wake(gait.register, gait.from);
                    self.royal.push((gait, geometry.clone()));
                }
                Geometry::Leap(table) if is_plain => {
                    self.plain.leaps.push((gait.clone(), table.clone()));
                    self.usual.others.push((gait, part.geometry.clone()));
                }
                Geometry::Slide(table) if is_plain => {
                    self.plain.slides.push((gait.clone(), table.clone()));
                    self.usual.others.push((gait, part.geometry.clone()));
                }
                geometry => {
                    self.wake(gait.register, gait.from);
                    self.unusual.others.push((gait, geometry.clone()));
                }
            }
        }
    }

    /// The moves that promote go apart from those that do not, which may then be plain.
    fn add_stride(&mut self, mut gait: Gait<B>, &Stride { way, shift, steps }: &Stride<B>) {
        (gait.stride, gait.blank.way) = ((shift.by * steps) as u16, way);
        let ends = (0..steps).fold(gait.from, |places, _| shift.apply(places)) & gait.to;
        let origins = |ends: B| ends.rotate((2 * B::WIDTH as u32 - shift.by * steps) % B::WIDTH as u32);
        let is_plain =
            (gait.starts, gait.suspect) == (ALL_PLACES, NO_PLACES) && [EMPTY, ENEMY, OPEN].contains(&gait.lands);
        let plain = if is_plain { origins(ends & !gait.promotions.zone) } else { B::NONE };
        if plain.any() {
            let gait = Gait { from: plain, promotions: Promotions::NONE, ..gait.clone() };
            let lanes = if steps == 1 { &mut self.plain.steps } else { &mut self.plain.double_steps };
            lanes.push((gait.clone(), shift.by));
            self.usual.steps.push((gait, shift, steps > 1));
        }
        gait.from = origins(ends) & !plain;
        if gait.from.any() {
            self.wake(gait.register, gait.from);
            self.unusual.steps.push((gait, shift, steps > 1));
        }
    }

    fn wake(&mut self, register: Register, places: B) {
        match self.wakers.iter_mut().find(|(known, _)| *known == register) {
            Some((_, known)) => *known |= places,
            None => self.wakers.push((register, places)),
        }
    }
}
