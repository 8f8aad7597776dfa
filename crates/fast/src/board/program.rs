//! The moves of one offer, sorted by how they are generated.

use houserules_engine::bits::Bits;
use houserules_engine::machine::lower::SetCode;
use houserules_engine::machine::tables::{Cross, Geometry, Movement, Table, starts};
use houserules_engine::machine::ways::Shift;
use houserules_engine::machine::{Code, OfferCode};
use houserules_engine::plan::Sieve;
use houserules_rules::{EntryId, Form, Offer};

use super::gaits::{Gait, Gaits};
use super::guard::Guard;
use super::scripts::Scripted;

pub(super) struct Program<B> {
    /// The same offer for the machine, which judges what is not lowered.
    pub offer: OfferCode<B>,
    pub masks: Vec<SetCode<B>>,
    /// All pieces at once, by one step or by two.
    pub steps: Vec<(Gait<B>, Shift<B>)>,
    pub double_steps: Vec<(Gait<B>, Shift<B>)>,
    /// These two have only gaits that are [`Gait::is_plain`].
    pub leaps: Vec<(Gait<B>, Table<B>)>,
    pub slides: Vec<(Gait<B>, Table<Cross<B>>)>,
    pub others: Vec<(Gait<B>, Geometry<B>)>,
    pub royal: Vec<(Gait<B>, Geometry<B>)>,
    /// For each place of a royal piece, those that its scripts are concerned with.
    pub crossed: Table<B>,
    /// No piece leaves a place.
    pub placements: Vec<Gait<B>>,
    pub scripted: Vec<Scripted<B>>,
    /// Indices into the moves of the offer.
    pub foreign: Vec<u16>,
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
            steps: Vec::new(),
            double_steps: Vec::new(),
            leaps: Vec::new(),
            slides: Vec::new(),
            others: Vec::new(),
            royal: Vec::new(),
            crossed: Table::new(&code.layout, |_| B::NONE),
            placements: Vec::new(),
            scripted: Vec::new(),
            foreign: Vec::new(),
            has_gaits: false,
            interpreted: Vec::new(),
        };
        let mut gaits = Gaits { code, guard, masks: Vec::new(), interpreted: Vec::new() };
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
            // A script cannot speed up another rule that forbids, and a gait lets that judge only the moves drawn.
            let is_own = |rule: &EntryId| {
                plan.forbids.iter().all(|(other, _)| other != rule) || guard.is_some_and(|it| it.entry == *rule)
            };
            let is_slow = gait.is_none() || gaits.interpreted[known.1..].iter().any(is_own);
            if let Some(scripted) =
                (is_slow && !has_twin).then(|| Scripted::new(code, guard, index, offered, &condition)).flatten()
            {
                gaits.masks.truncate(known.0);
                gaits.interpreted.truncate(known.1);
                program.interpreted.extend((!scripted.is_complete).then_some(code.rules.moves[plan.id.index()].entry));
                program.scripted.push(scripted);
            } else if let Some(gait) = gait {
                program.add(Gait { offered, ..gait }, movements[index].as_ref(), code.layout.on_board);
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
        program.interpreted.append(&mut gaits.interpreted);
        program
    }

    fn add(&mut self, gait: Gait<B>, movement: Option<&Movement<B>>, board: B) {
        self.has_gaits = true;
        let Some(movement) = movement else { return self.placements.push(gait) };
        if let Some(strides) = movement.shifts.as_ref().filter(|_| !gait.is_royal) {
            for stride in strides {
                let mut gait = Gait { stride: (stride.shift.by * stride.steps) as u16, ..gait.clone() };
                gait.blank.way = stride.way;
                if stride.steps == 1 { &mut self.steps } else { &mut self.double_steps }.push((gait, stride.shift));
            }
            return;
        }
        for part in &movement.parts {
            let gait = Gait { headings: part.headings.clone(), ..gait.clone() };
            match part.geometry.clone() {
                geometry if gait.is_royal => self.royal.push((gait, geometry)),
                Geometry::Leap(table) if gait.is_plain(board) => self.leaps.push((gait, table)),
                Geometry::Slide(table) if gait.is_plain(board) => self.slides.push((gait, table)),
                geometry => self.others.push((gait, geometry)),
            }
        }
    }
}
