//! Why a piece cannot get to a place at all.

use houserules_rules::{Form, PlaceId};

use crate::bits::Bits;
use crate::machine::{Code, LegCode, Pattern, State, TestCode};
use crate::{Move, Refusal};

/// A path from the start to the end of a move, with the first place on the way that fails its test.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Trace {
    failures: u32,
    first_failure: Option<PlaceId>,
}

struct Tracer<'c, B> {
    code: &'c Code<B>,
    to: PlaceId,
    best: Option<Trace>,
}

/// For a move that the pattern does not give: what is in its way, unless the pattern has no such path.
pub(super) fn obstacle<B: Bits>(
    code: &Code<B>,
    state: &mut State<B>,
    pattern: &Pattern<B>,
    tried: Move,
) -> Option<Refusal> {
    let plan = &code.plans[usize::from(pattern.index)];
    let (rule, to) = (tried.rule, tried.to()?);
    if matches!(plan.rule.form, Form::Plain) || pattern.is_go() && tried.from == to {
        return None;
    }
    if !plan.legs().is_empty() {
        let legs: Vec<_> = plan.legs().iter().map(|leg| code.lowering().leg(leg)).collect();
        let (mut tracer, outer) = (Tracer { code, to, best: None }, state.head.now);
        state.focus(tried);
        tracer.leg(state, &legs, tried.from, Trace { failures: 0, first_failure: None });
        state.focus(outer);
        if let Some(place) = tracer.best?.first_failure {
            return Some(Refusal::Blocked { rule, place, piece: state.top(&code.layout, place) });
        }
    }
    Some(Refusal::Landing { rule, place: to, piece: state.top(&code.layout, to) })
}

impl Trace {
    fn pass(self, place: PlaceId, fits: bool) -> Self {
        if fits {
            self
        } else {
            Self { failures: self.failures + 1, first_failure: self.first_failure.or(Some(place)) }
        }
    }
}

impl<B: Bits> Tracer<'_, B> {
    fn leg(&mut self, state: &mut State<B>, legs: &[LegCode<B>], at: PlaceId, trace: Trace) {
        for &way in &legs[0].ways {
            state.head.now.way = way;
            let sets: Vec<_> = legs[0].tests.iter().map(|(test, set)| (*test, set.get(self.code, state))).collect();
            let ray: Vec<_> = self.code.rules.board.ray(at, way).collect();
            match &legs[0].distance {
                Some(distance) => {
                    let clear = sets.first().map_or(B::ALL, |&(_, clear)| clear);
                    if let Some((&end, between)) =
                        ray.get(..distance.get(self.code, state) as usize).and_then(<[_]>::split_last)
                    {
                        self.arrive(
                            end,
                            between.iter().fold(trace, |trace, &place| trace.pass(place, clear.has(place))),
                        );
                    }
                }
                None => self.tests(state, &legs[1..], &sets, at, &ray, trace),
            }
        }
    }

    fn tests(
        &mut self,
        state: &mut State<B>,
        later: &[LegCode<B>],
        tests: &[(TestCode, B)],
        mut at: PlaceId,
        mut ray: &[PlaceId],
        mut trace: Trace,
    ) {
        if !state.spend(8, None) {
            return;
        }
        let Some((&(test, set), rest)) = tests.split_first() else {
            return match (later.is_empty(), ray.first()) {
                (true, Some(&end)) => self.arrive(end, trace),
                (true, None) => {}
                (false, _) => self.leg(state, later, at, trace),
            };
        };
        loop {
            if test == TestCode::Over {
                self.tests(state, later, rest, at, ray, trace);
            }
            let Some((&next, further)) = ray.split_first() else { return };
            (at, ray, trace) = (next, further, trace.pass(next, set.has(next)));
            if test != TestCode::Over {
                return self.tests(state, later, rest, at, ray, trace);
            }
        }
    }

    fn arrive(&mut self, end: PlaceId, trace: Trace) {
        if end == self.to {
            self.best = Some(self.best.map_or(trace, |best| best.min(trace)));
        }
    }
}
