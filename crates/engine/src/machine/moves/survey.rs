//! Judging a clause for many candidates at once, where it asks only about their starts, only about their ends, or
//! only how the two lie on the board.

use houserules_rules::{Cond, EntryId, Form, Node, Num, PlaceId, Set, Ways};

use super::OfferCode;
use super::sources::Family;
use super::urn::Lot;
use crate::Move;
use crate::bits::Bits;
use crate::machine::layout::OCCUPIED;
use crate::machine::lower::{Each, Lowering, Selector};
use crate::machine::tables::Table;
use crate::machine::{Code, NO_MOVE, State};
use crate::plan::{self, Capture, Plan, Reads, Sieve};

const MOST_SURVEYS: usize = 4;

pub(super) struct Survey<B> {
    source: Cond,
    method: Method<B>,
    /// For each part of the offer, which of its candidates must pass.
    scopes: Vec<Scope>,
}

enum Method<B> {
    Starts(Selector<B>),
    Ends(Selector<B>),
    /// For each start, the ends that pass.
    Table(Table<B>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    None,
    /// Those that end on an empty place.
    Quiet,
    All,
}

impl Scope {
    #[inline(always)]
    pub fn within<B: Bits>(self, state: &State<B>, lot: &Lot<B>) -> B {
        match self {
            Self::All if lot.is_plain() => lot.targets,
            Self::Quiet if lot.is_plain() => lot.targets & !state.set(OCCUPIED),
            _ => B::NONE,
        }
    }
}

/// The clauses that a move of a plan is judged by, the offer's first.
pub(super) fn clauses_of<B>(code: &Code<B>, offer: &OfferCode<B>, plan: &Plan) -> Vec<(Option<EntryId>, Cond)> {
    let of_offer = Sieve::of(&code.rules, plan, &plan.facts.cond(&offer.condition)).rest;
    [of_offer, Sieve::of_legal_moves(&code.rules, plan).rest].concat()
}

/// A clause as it reads for the moves that capture nothing, and whether those are all that it reads so for.
fn for_quiet_moves(plan: &Plan, clause: &Cond) -> (Cond, Scope) {
    let quiet = if plan.capture == Capture::Maybe { plan.facts_if(false).cond(clause) } else { clause.clone() };
    let scope = if quiet == *clause { Scope::All } else { Scope::Quiet };
    (quiet, scope)
}

/// The candidates of a part for which some survey judges a clause.
pub(super) fn scope_of<B>(surveys: &[Survey<B>], (part, plan): (usize, &Plan), clause: &Cond) -> Scope {
    let (source, scope) = for_quiet_moves(plan, clause);
    let covers = |survey: &Survey<B>| [scope, Scope::All].contains(&survey.scopes[part]) && survey.source == source;
    if surveys.iter().any(covers) { scope } else { Scope::None }
}

fn depends_on_position(node: Node) -> bool {
    !matches!(
        node,
        Node::Set(Set::From | Set::To | Set::Const(_) | Set::Numbered(_) | Set::If(..) | Set::Pick(..))
            | Node::Set(Set::Union(_) | Set::Intersection(_) | Set::Except(..))
            | Node::Set(Set::Ahead(_, Ways::Fixed(_), _) | Set::Ray(_, Ways::Fixed(_)))
            | Node::Num(Num::Const(_) | Num::Lookup(..) | Num::CountPlaces(_) | Num::If(..) | Num::Pick(..))
            | Node::Num(Num::Arithmetic(..) | Num::Total(..))
            | Node::Cond(Cond::Const(_) | Cond::Any(_) | Cond::Same(..) | Cond::Compare(..))
            | Node::Cond(Cond::Not(_) | Cond::And(_) | Cond::Or(_))
    )
}

impl<B: Bits> Code<B> {
    #[inline(never)]
    pub(super) fn surveys(&self, offer: &OfferCode<B>) -> Vec<Survey<B>> {
        let (mut surveys, mut lowering) = (Vec::<Survey<B>>::new(), self.lowering());
        for (part, offered) in offer.moves.iter().enumerate() {
            let plan = &self.plans[usize::from(offered.pattern)];
            for (entry, clause) in clauses_of(self, offer, plan) {
                let (source, scope) = for_quiet_moves(plan, &clause);
                let reads = Reads::cond(&source);
                let asks_more = Reads::VICTIM | Reads::WAY | Reads::CHOICE | Reads::RULE | Reads::CAN | Reads::RISK;
                let has_start = matches!(plan.rule.form, Form::Go { .. });
                if plan.rule.form == Form::Plain || reads.any(asks_more) || reads.any(Reads::FROM) && !has_start {
                    continue;
                }
                if surveys.len() < MOST_SURVEYS
                    && surveys.iter().all(|survey| survey.source != source)
                    && let Some(method) = lowering.within(entry, None, |lowering| self.method(lowering, &source))
                {
                    let scopes = vec![Scope::None; offer.moves.len()];
                    surveys.push(Survey { source: source.clone(), method, scopes });
                }
                if let Some(survey) = surveys.iter_mut().find(|survey| survey.source == source)
                    && survey.scopes[part] != Scope::All
                {
                    survey.scopes[part] = scope;
                }
            }
        }
        if lowering.room > 0 { surveys } else { Vec::new() }
    }

    fn method(&self, lowering: &mut Lowering<B>, source: &Cond) -> Option<Method<B>> {
        let (reads, node, layout) = (Reads::cond(source), Node::Cond(source), &self.layout);
        if !reads.any(Reads::FROM) {
            return Some(Method::Ends(lowering.selector(Each::To, source)));
        } else if !reads.any(Reads::TO) {
            return Some(Method::Starts(lowering.selector(Each::From, source)));
        }
        let parts = layout.places.pow(2) * plan::size(node) / 16;
        (!node.contains(&mut depends_on_position) && lowering.afford(parts)).then_some(())?;
        let (cond, mut state) = (lowering.cond(source), State::new(layout, self.rules.locals));
        let table = Table::new(layout, |from| {
            let passes = |&to: &PlaceId| {
                state.focus(Move { from, to, ..NO_MOVE });
                state.fault.is_none() && cond.holds(self, &mut state)
            };
            layout.everywhere.places().filter(passes).fold(B::NONE, |all, to| all | B::one(to))
        });
        state.fault.is_none().then_some(Method::Table(table))
    }

    /// Takes the candidates that fail a survey out of their lots, and gives their number.
    #[inline(never)]
    pub(super) fn survey_lots(
        &self,
        state: &mut State<B>,
        surveys: &[Survey<B>],
        families: &[Family<B>],
        lots: &mut [Lot<B>],
    ) -> u32 {
        let mut removed = 0;
        for Survey { method, scopes, .. } in surveys {
            let in_scope = |state: &State<B>, lot: &Lot<B>| {
                let family = &families[usize::from(lot.family)];
                (Lot { targets: scopes[usize::from(family.part)].within(state, lot), ..*lot }, family)
            };
            let asked = lots.iter().map(|lot| in_scope(state, lot));
            let passing = match method {
                Method::Starts(select) => {
                    let starts = asked.fold(B::NONE, |all, (lot, family)| all | lot.starts(family));
                    select(self, state, starts)
                }
                Method::Ends(select) => {
                    let ends = asked.fold(B::NONE, |all, (lot, _)| all | lot.targets);
                    select(self, state, ends)
                }
                Method::Table(_) => B::NONE,
            };
            for lot in lots.iter_mut() {
                let (asked, family) = in_scope(state, lot);
                let kept = match method {
                    _ if !asked.targets.any() => continue,
                    Method::Starts(_) => asked.ends_from(family, passing),
                    Method::Ends(_) => passing,
                    Method::Table(table) => (asked.starts(family).places())
                        .fold(B::NONE, |all, from| all | asked.ends_from(family, B::at(from)) & *table.at(from)),
                };
                let failing = asked.targets & !kept;
                if failing.any() {
                    let count = failing.count();
                    (lot.targets, lot.size, removed) = (lot.targets ^ failing, lot.size - count, removed + count);
                }
            }
        }
        removed
    }
}
