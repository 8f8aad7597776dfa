//! Recognises chains of jumps, and the rules that choose among them.

use houserules_engine::bits::Bits;
use houserules_engine::machine::MoveStep;
use houserules_engine::machine::layout::{Layout, NOWHERE};
use houserules_engine::plan::Plan;
use houserules_rules::{Cond, EntryId, Exit, ExitWord, Holding, LimitKind, Set, StepId};

use super::flow::{Flow, offer_at};
use super::linear::Terms;
use super::{Player, gaits};
use crate::draughts::board::opponent;
use crate::draughts::chain::{Chains, Goal, Linear, Link, MOST_RULES, Memory};
use crate::draughts::gait::Marks;
use crate::draughts::stage::Choice;

/// What the `prefer` and `most` rules ask of a player's jumps.
#[derive(Default)]
pub struct Demands {
    is_forced: bool,
    /// The rule that prefers the landings from which the piece can make a move of these patterns.
    onward: Option<(EntryId, Vec<u16>)>,
    ranks: bool,
}

/// What all the jumps of a chain must have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Manner {
    notes: bool,
    spares: bool,
    clears: bool,
    imprisons: bool,
}

impl Demands {
    pub fn choice(&self) -> Choice {
        Choice { is_forced: self.is_forced, looks_ahead: self.ranks || self.onward.is_some() }
    }
}

impl<'a, B: Bits> Player<'a, B> {
    /// The first rule that prefers or ranks some moves of the plan.
    pub fn singles_out(&self, plan: &Plan) -> Option<EntryId> {
        let singles_out = |kind: &LimitKind| match kind {
            LimitKind::Prefer { condition: cond, .. } | LimitKind::Most { among: cond, .. } => {
                plan.facts.cond(cond) != Cond::Const(false)
            }
            LimitKind::Forbid(_) | LimitKind::ForbidTurn(_) => false,
        };
        self.side.limits.iter().find(|limit| singles_out(&limit.kind)).map(|limit| limit.entry)
    }

    pub fn demands(&self) -> Result<Demands, EntryId> {
        let mut demands = Demands::default();
        let for_jumps = |cond: &Cond| {
            let mut each = self.jumps().map(|(plan, _)| plan.facts.cond(cond));
            each.next().filter(|first| each.all(|other| other == *first))
        };
        for limit in &self.side.limits {
            match &limit.kind {
                LimitKind::Forbid(_) | LimitKind::ForbidTurn(_) => {}
                LimitKind::Prefer { condition, per } => match for_jumps(condition).ok_or(limit.entry)? {
                    Cond::Const(false) => {}
                    Cond::Const(true) if per.is_empty() => demands.is_forced = true,
                    cond if demands.onward.is_none() => {
                        demands.onward = Some((limit.entry, self.onward(&cond, per).ok_or(limit.entry)?));
                    }
                    _ => return Err(limit.entry),
                },
                // Under the constant yes a `stop` competes too.
                LimitKind::Most { among, .. }
                    if *among != Cond::Const(true) && for_jumps(among) == Some(Cond::Const(true)) =>
                {
                    demands.ranks = true;
                }
                LimitKind::Most { .. } => return Err(limit.entry),
            }
        }
        Ok(demands)
    }

    fn onward(&self, cond: &Cond, per: &[Set]) -> Option<Vec<u16>> {
        let Cond::Afterwards(inner) = cond else { return None };
        let Cond::Can(offer) = &**inner else { return None };
        let is_per_jump = per == [Set::From, Set::Victim] || per == [Set::Victim, Set::From];
        // One piece must reach one victim in a single way, or landings of several bunches would compete.
        let overlaps = |kind| {
            let gaits = self.jumps().filter(|(plan, _)| plan.kind == kind).flat_map(|(_, gaits)| gaits);
            gaits::overlap(gaits.flat_map(|gait| &gait.lanes))
        };
        let fits = is_per_jump && offer.from == Some(Set::To) && !self.jumps().any(|(plan, _)| overlaps(plan.kind));
        super::patterns(&self.code.lowering().offer(offer)).filter(|_| fits)
    }

    /// The patterns of a step that are lowered as jumps.
    fn jumps_at(&self, step: &'a MoveStep<B>) -> impl Iterator<Item = usize> {
        let patterns = step.offer.moves.iter().filter(|offered| offered.sieve.is_none());
        let jumps = |&pattern: &usize| self.gaits[pattern].first().is_some_and(|gait| gait.jumps);
        patterns.map(|offered| usize::from(offered.pattern)).filter(jumps)
    }

    pub fn chains(&self, step: &'a MoveStep<B>, demands: &Demands) -> Result<Chains<B>, EntryId> {
        let (mut manner, mut later_step) = (None, None);
        let first = self.links(step, &mut manner, &mut later_step)?;
        let (mut later, mut may_stop, mut patterns) = (Vec::new(), false, None);
        if let Some(id) = later_step {
            let (_, step) = self.steps().find(|(_, step)| step.step == id).ok_or(self.blame(step))?;
            let goes_on = offer_at(&self.side.turn, id).is_some_and(|offer| offer.from == Some(Set::Last));
            let only_jumps = self.jumps_at(step).count() == step.offer.moves.len();
            let Some(Exit { word: ExitWord::Stop, optional }) = step.way_out.filter(|_| goes_on && only_jumps) else {
                return Err(self.blame(step));
            };
            later = self.links(step, &mut manner, &mut later_step)?;
            (may_stop, patterns) = (optional, super::patterns(&step.offer));
        }
        if let Some((entry, onward)) = &demands.onward
            && Some(onward) != patterns.as_ref()
        {
            return Err(*entry);
        }
        let Manner { notes, spares, clears, imprisons } = manner.ok_or(self.blame(step))?;
        let all_if = |holds| if holds { B::ALL } else { B::NONE };
        let is_length = |link: &Link<B>| link.values == [Linear { per_place: 1, ..Linear::default() }];
        let goal = match first.iter().chain(&later).all(is_length) {
            _ if !demands.ranks => Goal::Free,
            true => Goal::Longest,
            false => Goal::Values,
        };
        Ok(Chains {
            memory: self.memory(),
            notes: all_if(notes),
            spares: all_if(spares),
            clears: all_if(clears),
            lands_to_go_on: demands.onward.is_some(),
            first,
            later,
            imprisons,
            may_stop,
            goal,
        })
    }

    pub fn memory(&self) -> Memory {
        let mark = |slot: Option<_>| slot.map_or(NOWHERE, |slot| self.code.layout.mark(slot));
        let tally = self.slots.tally.map_or(Memory::NONE.tally, Layout::<B>::counter);
        Memory { jumped: mark(self.slots.jumped), barred: mark(self.slots.barred), tally }
    }

    /// The jumps of a step. They must be of the same manner as those before, and go on at the same step if at all.
    fn links(
        &self,
        step: &'a MoveStep<B>,
        manner: &mut Option<Manner>,
        later: &mut Option<StepId>,
    ) -> Result<Vec<Link<B>>, EntryId> {
        let (mut links, memory) = (Vec::new(), self.memory());
        for pattern in self.jumps_at(step) {
            let (plan, gaits) = (&self.code.plans[pattern], &self.gaits[pattern]);
            let effects = self.effects(plan);
            effects.other.map_or(Ok(()), Err)?;
            let Marks { spared, barred } = gaits[0].registers;
            let (spares, clears) = (spared != NOWHERE, plan.on_capture.is_none());
            let own = Manner { notes: effects.notes, spares, clears, imprisons: effects.imprisons };
            // Every jump must use up a victim, or a chain might never end.
            let uses_up = if clears { self.rules.board.holding == Holding::Single } else { own.notes && spares };
            let fits = [NOWHERE, memory.jumped].contains(&spared)
                && barred == memory.barred
                && effects.bars == (barred != NOWHERE);
            if !uses_up || !fits || *manner.get_or_insert(own) != own {
                return Err(self.rules.moves[plan.id.index()].entry);
            }
            let stops = match Flow::after(&self.side.turn, step.step, self.facts(plan)) {
                Flow::Stops => B::ALL,
                Flow::Waits(next) if *later.get_or_insert(next) == next => B::of(&effects.stops),
                _ => return Err(self.blame(step)),
            };
            let values = self.values(plan, clears)?;
            let link =
                |gait: &_| Link { gait: Clone::clone(gait), stops, tally: effects.tally, values: values.clone() };
            links.extend(gaits.iter().map(link));
        }
        Ok(links)
    }

    /// The value of each `most` rule, in a turn that ends with a move of the plan.
    fn values(&self, plan: &Plan, clears: bool) -> Result<Vec<Linear>, EntryId> {
        let owner = (!clears).then_some(opponent(self.id));
        let terms = Terms { tally: self.slots.tally, places: self.slots.jumped.map(Set::Mark), owner };
        let mut values = Vec::new();
        for limit in &self.side.limits {
            if let LimitKind::Most { value, .. } = &limit.kind {
                let value = terms.linear(&plan.facts.num(value)).filter(|_| values.len() < MOST_RULES);
                values.push(value.ok_or(limit.entry)?);
            }
        }
        Ok(values)
    }
}
