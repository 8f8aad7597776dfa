//! Why a piece cannot get to a place at all.
//!
//! The moves are generated as in play, but may end anywhere, and pass any of the *waived* places whatever is on them.
//! The obstacles are the places that cannot be left out of those.

use houserules_rules::{Form, LocalId, PlaceId, Set, Test};

use crate::bits::Bits;
use crate::machine::{Code, Narrowing, State};
use crate::plan::Plan;
use crate::{Refusal, Sketch};

/// For a move that a pattern does not give: what is in its way from each start that has such a path.
pub(super) fn obstacles<B: Bits>(
    code: &Code<B>,
    state: &mut State<B>,
    pattern: usize,
    sketch: &Sketch,
) -> Vec<Refusal> {
    let (plan, waived) = (&code.plans[pattern], code.rules.locals);
    let Some(to) = sketch.to.filter(|_| plan.rule.form != Form::Plain) else { return Vec::new() };
    let (rule, landing) = (plan.id, Refusal::Landing { rule: plan.id, place: to, piece: state.top(&code.layout, to) });
    let Some(lenient) = lenient(code, plan, LocalId::new(waived)) else { return vec![landing] };
    let lenient = code.lowering().within(None, Some(pattern), |lowering| lowering.pattern(pattern, &lenient));
    state.local_sets.resize(waived + 1, B::NONE);
    let arrives = |state: &mut State<B>, from: PlaceId, places: B| {
        (state.local_sets[waived], state.work) = (places, 0);
        let narrowing = Narrowing { sieves: [None, None], from: B::one(from), to: B::one(to) };
        let choices = Sketch { choices: sketch.choices, ..Sketch::default() };
        code.generate(state, &lenient, &narrowing, &mut |_, batch| choices.fits(&batch.shared))
    };
    let mut found = Vec::new();
    for from in (sketch.from.map_or(B::ALL, B::one) & code.layout.everywhere).places() {
        let mut needed = code.layout.everywhere;
        if !arrives(state, from, needed) {
            continue;
        }
        for place in needed.places().map(B::one) {
            needed ^= if arrives(state, from, needed ^ place) { place } else { B::NONE };
        }
        let steps_to = |place: &PlaceId| {
            let rays = plan.legs().iter().take(1).flat_map(|leg| &leg.ways).map(|&way| code.rules.board.ray(from, way));
            rays.filter_map(|mut ray| ray.position(|passed| passed == *place)).min().unwrap_or(usize::MAX)
        };
        let blocked = |place| Refusal::Blocked { rule, place, piece: state.top(&code.layout, place) };
        found.push(needed.places().min_by_key(steps_to).map_or(landing.clone(), blocked));
    }
    found
}

/// `None` if no piece goes.
fn lenient<B: Bits>(code: &Code<B>, plan: &Plan, waived: LocalId) -> Option<Plan> {
    let mut plan = Plan { promotions: Vec::new(), ..plan.clone() };
    let Form::Go { legs, landings, .. } = &mut plan.rule.form else { return None };
    *landings = Set::fixed(code.layout.everywhere.to_places());
    let or_waived = |set: &Set| Set::Union(vec![set.clone(), Set::Local(waived)]);
    for test in legs.iter_mut().flat_map(|leg| &mut leg.tests) {
        *test = match test {
            Test::Over(set) => Test::Over(or_waived(set)),
            Test::Via(set) | Test::Take(set) => Test::Via(or_waived(set)),
        };
    }
    Some(plan)
}
