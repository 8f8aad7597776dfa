//! Judging all the candidates of a tier, most of them without a look.
//!
//! A clause that asks what holds `afterwards` gets the answer that holds now, unless the move touches something that
//! it asks about: some pieces, or the lines and posts from which a place is attacked.

use houserules_rules::{Cond, Form, Holding, Node, PlayerId, Set};

use super::sources::Family;
use super::survey::{Scope, clauses_of, scope_of};
use super::tiers::Tier;
use super::urn::Lot;
use super::{Bearing, Clause, Pattern, Urn};
use crate::Move;
use crate::bits::Bits;
use crate::machine::lower::{CondCode, Lowering, SetCode};
use crate::machine::tables::starts;
use crate::machine::{Code, Exposure, MoveStep, State};
use crate::plan::{self, Capture, Plan, Reads};

const MOST_WATCHES: usize = 4;

/// What spares the candidates of one tier their clauses.
pub(super) struct Screen<B> {
    watches: Vec<Watch<B>>,
    /// For each part of the offer and each of its clauses, the offer's first: what a survey has judged, and its watch.
    clauses: Vec<Vec<(Scope, Option<Watched<B>>)>>,
}

/// The index of a clause's watch, and what the moves of one plan must touch to bear on the pieces that it names.
type Watched<B> = (usize, Bearing<B>);

/// A clause as a condition on the position before the move.
struct Watch<B> {
    source: Cond,
    cond: CondCode<B>,
    /// What it asks `attacked` about.
    attacks: Vec<(PlayerId, SetCode<B>)>,
}

/// Whether a watch holds, and what that hangs on beside the pieces that it names.
type Reading<B> = (bool, Exposure<B>);

impl<B: Bits> Watch<B> {
    #[inline(never)]
    fn read<'r>(&self, code: &Code<B>, state: &mut State<B>, slot: &'r mut Option<Reading<B>>) -> &'r Reading<B> {
        let reading = slot.insert((false, Exposure::NONE));
        for (player, places) in &self.attacks {
            let places = places.get(code, state);
            match &code.accelerator {
                Some(fast) => fast.expose(code, state, (*player, places), &mut reading.1),
                None => reading.1.add_lines(B::ALL),
            }
        }
        reading.0 = match &self.source {
            _ if reading.1.is_total() => false,
            Cond::Attacked(..) => reading.1.is_attacked(),
            Cond::Not(inner) if matches!(**inner, Cond::Attacked(..)) => !reading.1.is_attacked(),
            _ => self.cond.holds(code, state),
        };
        reading
    }
}

/// The clause for a move that changes nothing. `None` if it asks about the move in any other way.
fn without_afterwards(clause: &Cond) -> Option<Cond> {
    let each = |items: &[Cond]| items.iter().map(without_afterwards).collect::<Option<_>>();
    match clause {
        Cond::And(items) => each(items).map(Cond::And),
        Cond::Or(items) => each(items).map(Cond::Or),
        Cond::Not(inner) => without_afterwards(inner).map(|inner| Cond::Not(Box::new(inner))),
        Cond::Afterwards(inner) => (!Reads::cond(inner).any(Reads::MOVE)).then(|| (**inner).clone()),
        other => (!Reads::cond(other).any(Reads::MOVE)).then(|| other.clone()),
    }
}

/// Takes a condition apart into the attacks that it asks about, and all else that it does.
fn split<'c>(cond: &'c Cond, attacks: &mut Vec<(PlayerId, &'c Set)>, asked: &mut Vec<Node<'c>>) {
    match cond {
        Cond::And(items) | Cond::Or(items) => items.iter().for_each(|item| split(item, attacks, asked)),
        Cond::Not(inner) => split(inner, attacks, asked),
        Cond::Attacked(player, places) => {
            attacks.push((*player, places));
            asked.push(Node::Set(places));
        }
        other => asked.push(Node::Cond(other)),
    }
}

impl<B: Bits> Screen<B> {
    #[inline(never)]
    fn new(code: &Code<B>, tier: &Tier<B>) -> Self {
        let (mut screen, mut lowering) = (Self { watches: Vec::new(), clauses: Vec::new() }, code.lowering());
        for (part, offered) in tier.offer.moves.iter().enumerate() {
            let plan = &code.plans[usize::from(offered.pattern)];
            let clauses = clauses_of(code, &tier.offer, plan).into_iter().map(|(_, clause)| {
                (scope_of(&tier.surveys, (part, plan), &clause), screen.watch(&mut lowering, plan, &clause))
            });
            let clauses = clauses.collect();
            screen.clauses.push(clauses);
        }
        screen
    }

    fn watch(&mut self, lowering: &mut Lowering<B>, plan: &Plan, clause: &Cond) -> Option<Watched<B>> {
        let (rules, is_put) = (lowering.rules, matches!(plan.rule.form, Form::Put { .. }));
        let is_plain = (is_put || starts::<B>(plan).is_some()) && plan.capture != Capture::Taking;
        let hooks: usize = plan.hooks().map(Node::Stmt).map(plan::size).sum();
        let parts = (1 + hooks / 8) * plan::size(Node::Cond(clause));
        (is_plain && rules.board.holding == Holding::Single && lowering.afford(parts)).then_some(())?;
        let source = without_afterwards(&plan.facts_if(false).cond(clause))?;
        let (mut attacks, mut asked) = (Vec::new(), Vec::new());
        split(&source, &mut attacks, &mut asked);
        // An exposure leaves out the kinds of piece that are not there.
        let is_spared = asked.iter().all(|&part| plan.hooks_spare(rules, false, part));
        (is_spared && (attacks.is_empty() || !is_put)).then_some(())?;
        let index = self.watches.iter().position(|watch| watch.source == source).unwrap_or(self.watches.len());
        if index == self.watches.len() && index < MOST_WATCHES {
            let attacks = attacks.iter().map(|&(player, places)| (player, lowering.set(places))).collect();
            self.watches.push(Watch { source: source.clone(), cond: lowering.cond(&source), attacks });
        }
        let only_remove = plan.on_capture.is_none()
            && asked.iter().all(|&part| plan.hooks_spare(rules, true, part))
            && without_afterwards(&plan.facts_if(true).cond(clause)).is_some_and(|other| other == source);
        (index < MOST_WATCHES && lowering.room > 0)
            .then(|| (index, Bearing::of(lowering.layout, plan, &asked, only_remove)))
    }
}

impl<B: Bits> Code<B> {
    /// Leaves in the urn just the candidates that [`Self::allows`], and gives their number.
    #[inline(never)]
    pub(super) fn sift_lots(
        &self,
        state: &mut State<B>,
        (step, tier): (&MoveStep<B>, &Tier<B>),
        urn: &mut Urn<B>,
    ) -> u32 {
        let screen = tier.screen.get_or_init(|| Screen::new(self, tier));
        let ((lots, shared), mut readings) = (urn.contents(), [const { None }; MOST_WATCHES]);
        if !tier.surveys.is_empty() {
            self.survey_lots(state, &tier.surveys, &tier.sources.families, lots);
        }
        let mut total = 0;
        for lot in lots {
            let family = &tier.sources.families[usize::from(lot.family)];
            let (pattern, mut targets) = (&self.patterns[usize::from(family.pattern)], lot.targets);
            // Only what a move on the board does to the pieces is known.
            let is_plain =
                lot.is_plain() && family.blank.becomes == Move::NO_KIND && !(targets & self.layout.shared).any();
            for (index, (scope, watched)) in screen.clauses[usize::from(family.part)].iter().enumerate() {
                let mut doubtful = targets;
                if let (Some((watch, bearing)), true) = (watched, is_plain) {
                    let (holds, exposure) = match &mut readings[*watch % MOST_WATCHES] {
                        Some(reading) => &*reading,
                        slot => screen.watches[*watch].read(self, state, slot),
                    };
                    let exposed = exposure.of(pattern.registers()[0]);
                    doubtful = bearing.touching(state, targets, exposed, |places| lot.ends_from(family, places));
                    targets = if *holds { targets } else { doubtful };
                }
                doubtful &= !scope.within(state, lot);
                if doubtful.any() {
                    let of_offer =
                        tier.offer.moves[usize::from(family.part)].sieve.as_ref().map_or(&[][..], |it| &it.rest);
                    let clause = of_offer.get(index).unwrap_or_else(|| &pattern.legal.rest[index - of_offer.len()]);
                    targets ^=
                        self.failing(state, (pattern, clause), (Lot { targets: doubtful, ..*lot }, family, shared));
                }
                if !targets.any() {
                    break;
                }
            }
            if !pattern.twins.is_empty() {
                let is_repeat = |state: &mut _, made: &Move| self.is_repeat(state, &step.offer, pattern, *made);
                targets ^= Lot { targets, ..*lot }.select(self, state, (family, shared), is_repeat);
            }
            if targets != lot.targets {
                (lot.targets, lot.size) = (targets, if targets.any() { targets.count() } else { 0 });
            }
            total += lot.size;
        }
        total
    }

    /// The targets of the candidates that fail a clause.
    #[inline(never)]
    fn failing(
        &self,
        state: &mut State<B>,
        (pattern, clause): (&Pattern<B>, &Clause<B>),
        (lot, family, shared): (Lot<B>, &Family<B>, &[Move]),
    ) -> B {
        lot.select(self, state, (family, shared), |state, made| {
            !(state.spend(pattern.work, None) && clause.lets_through(self, state, made))
        })
    }
}
