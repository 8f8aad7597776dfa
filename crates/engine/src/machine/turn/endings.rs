//! Judging the endings between turns.

use houserules_rules::{Cond, Ending, EntryId, Node, Num, PlayerId, Selection, Set, Verdict, Ways, Which, limits};

use crate::bits::Bits;
use crate::machine::layout::{Cell, Register, STANDINGS};
use crate::machine::lower::{CondCode, Lowering};
use crate::machine::state::REMEMBERED;
use crate::machine::{Code, State};
use crate::plan::{self, Facts, Reads};
use crate::{Effect, Outcome};

/// One ending, for when a certain player is about to move.
pub struct EndingCode<B> {
    /// What this ending and so many after it all require, and leave out of their conditions.
    guard: Option<(CondCode<B>, usize)>,
    entry: EntryId,
    verdict: Verdict,
    adjudication: bool,
    /// Leaves out the players for whom it cannot hold.
    conditions: Vec<(PlayerId, CondCode<B>)>,
}

/// Collects the conditions that `and`, `or` and `not` join.
fn leaves<'c>(cond: &'c Cond, out: &mut Vec<&'c Cond>) {
    match cond {
        Cond::And(items) | Cond::Or(items) => items.iter().for_each(|item| leaves(item, out)),
        Cond::Not(inner) => leaves(inner, out),
        _ => out.push(cond),
    }
}

/// The players for whom an ending can hold, each with its condition.
type Conditions = Vec<(PlayerId, Cond)>;

/// Whether two conditions differ at most in the order of alternatives.
fn alike(one: &Cond, other: &Cond) -> bool {
    match (one, other) {
        (Cond::Or(ours), Cond::Or(theirs)) if ours.len() == theirs.len() && ours.len() <= limits::PLAYERS => {
            ours.iter().all(|item| theirs.contains(item)) && theirs.iter().all(|item| ours.contains(item))
        }
        _ => one == other,
    }
}

/// Takes out what the first few endings all require, and tells how many they are.
fn take_guard(endings: &mut [Conditions]) -> Option<(Cond, usize)> {
    let guard = plan::conjuncts(&endings.first()?.first()?.1)
        .into_iter()
        .next()
        .filter(|it| !Reads::cond(it).any(Reads::RISK))?;
    let requires = |(_, cond): &(PlayerId, Cond)| plan::conjuncts(cond).iter().any(|part| alike(part, &guard));
    let guarded = endings.iter().take_while(|conditions| conditions.iter().all(requires)).count();
    if endings[..guarded].iter().flatten().count() < 2 {
        return None;
    }
    for (_, cond) in endings[..guarded].iter_mut().flatten() {
        *cond = Cond::And(plan::conjuncts(cond).into_iter().filter(|part| !alike(part, &guard)).collect());
    }
    Some((guard, guarded))
}

#[inline(always)]
fn remember<B: Bits>(code: &Code<B>, state: &mut State<B>, cond: &CondCode<B>, index: usize, input: Register) -> bool {
    let answer = cond.holds(code, state);
    state.remembered[index % REMEMBERED] = Some((state.set(input), answer)).filter(|_| state.fault.is_none());
    answer
}

/// What lets endings reuse answers.
pub(super) struct Reuse<'a> {
    /// The leaves that occur more than once, which are worked out once each time that the endings are judged.
    shared: Vec<&'a Cond>,
    /// The costly leaves that depend on one register, which are worked out only when that has changed.
    remembered: &'a mut Vec<Cond>,
}

impl<'a> Reuse<'a> {
    pub(super) fn new(conds: impl Iterator<Item = &'a Cond>, remembered: &'a mut Vec<Cond>) -> Self {
        let mut all = Vec::new();
        conds.for_each(|cond| leaves(cond, &mut all));
        all.retain(|leaf| matches!(leaf, Cond::Can(_) | Cond::Attacked(..)) || plan::size(Node::Cond(leaf)) > 4);
        all.truncate(256);
        let is_second =
            |&(index, leaf): &(usize, &&Cond)| all[..index].iter().filter(|other| *other == leaf).count() == 1;
        let shared = all.iter().enumerate().filter(is_second).map(|(_, leaf)| *leaf).take(64).collect();
        Self { shared, remembered }
    }
}

impl<B: Bits> Lowering<'_, B> {
    /// One list for each player who may be about to move.
    pub(in crate::machine) fn endings(&mut self, remembered: &mut Vec<Cond>) -> Vec<Vec<EndingCode<B>>> {
        self.rules.player_ids().map(|mover| self.endings_for(mover, remembered)).collect()
    }

    fn endings_for(&mut self, mover: PlayerId, remembered: &mut Vec<Cond>) -> Vec<EndingCode<B>> {
        let (rules, facts) = (self.rules, Facts { mover: Some(mover), ..Facts::default() });
        let for_each_player = |index: usize| {
            let conditions = rules
                .player_ids()
                .zip(&rules.sides)
                .map(|(player, side)| (player, facts.cond(&side.endings[index].condition)));
            conditions.filter(|(_, cond)| *cond != Cond::Const(false)).collect::<Vec<_>>()
        };
        let endings = &rules.sides[0].endings;
        let mut folded: Vec<Conditions> = (0..endings.len()).map(for_each_player).collect();
        let mut guards = Vec::new();
        for run in endings.chunk_by(|one, other| one.adjudication == other.adjudication) {
            let end = guards.len() + run.len();
            while guards.len() < end {
                let guard = take_guard(&mut folded[guards.len()..end]);
                let covered = guards.len() + guard.as_ref().map_or(1, |(_, guarded)| *guarded);
                guards.push(guard);
                guards.resize(covered, None);
            }
        }
        let conds =
            guards.iter().flatten().map(|(guard, _)| guard).chain(folded.iter().flatten().map(|(_, cond)| cond));
        let mut reuse = Reuse::new(conds, remembered);
        let endings = endings.iter().zip(&folded).zip(&guards).map(|((ending, conditions), guard)| {
            let mut lower = |cond| self.within(Some(ending.entry), None, |lowering| lowering.ending(cond, &mut reuse));
            let conditions = conditions.iter().map(|(player, cond)| (*player, lower(cond))).collect();
            let guard = guard.as_ref().map(|(guard, guarded)| (lower(guard), guarded - 1));
            let Ending { entry, verdict, adjudication, .. } = *ending;
            EndingCode { guard, entry, verdict, adjudication, conditions }
        });
        endings.collect()
    }

    pub(super) fn ending(&mut self, cond: &Cond, reuse: &mut Reuse) -> CondCode<B> {
        match cond {
            Cond::And(items) => return CondCode::all(items.iter().map(|item| self.ending(item, reuse)).collect()),
            Cond::Or(items) => return CondCode::any(items.iter().map(|item| self.ending(item, reuse)).collect()),
            Cond::Not(inner) => return self.ending(inner, reuse).negate(),
            _ => {}
        }
        let leaf = self.cond(cond);
        if let Some(register) = self.only_input(cond) {
            let known = reuse.remembered.iter().position(|other| other == cond);
            let index = known.unwrap_or(reuse.remembered.len());
            if index < REMEMBERED {
                reuse.remembered.extend(known.is_none().then(|| cond.clone()));
                return CondCode::call(move |code, state| match state.remembered[index % REMEMBERED] {
                    Some((input, answer)) if input == state.set(register) => answer,
                    _ => remember(code, state, &leaf, index, register),
                });
            }
        }
        let Some(index) = reuse.shared.iter().position(|other| *other == cond) else { return leaf };
        CondCode::call(move |code, state| {
            if state.answers.0 >> index & 1 == 0 {
                let answer = leaf.holds(code, state);
                state.answers = (state.answers.0 | 1 << index, state.answers.1 | u64::from(answer) << index);
            }
            state.answers.1 >> index & 1 == 1
        })
    }

    /// The one register that a search along lines or through groups depends on, if that is what the condition is.
    fn only_input(&self, cond: &Cond) -> Option<Register> {
        let (mut registers, mut searches) = (Vec::new(), false);
        let mut input = |pieces: &Selection| match (&pieces.owners, &pieces.kinds) {
            (&Which::Among(owners), &Which::Among(kinds)) => {
                registers.extend(self.layout.registers_of(owners, kinds));
                true
            }
            _ => false,
        };
        let needs_more = Node::Cond(cond).contains(&mut |node| {
            searches |= matches!(node, Node::Set(Set::Reach(..)) | Node::Num(Num::Longest(..)));
            !match node {
                Node::Set(Set::Pieces(pieces)) => input(pieces),
                Node::Set(Set::Ahead(_, ways, _) | Set::Ray(_, ways)) | Node::Num(Num::Longest(_, ways)) => {
                    matches!(ways, Ways::Fixed(_))
                }
                Node::Set(Set::Const(_) | Set::Local(_) | Set::Union(_) | Set::Intersection(_) | Set::Except(..))
                | Node::Set(Set::Reach(..) | Set::Filter(..) | Set::Numbered(_))
                | Node::Num(Num::Const(_) | Num::Lookup(..) | Num::CountPlaces(_))
                | Node::Cond(Cond::Any(_) | Cond::Same(..) | Cond::Compare(..) | Cond::Not(_)) => true,
                _ => false,
            }
        });
        registers.dedup();
        if let [register] = registers[..] { (searches && !needs_more).then_some(register) } else { None }
    }
}

impl<B: Bits> Code<B> {
    /// Takes out the players who leave, unless that ends the game. It gives up once the mover has left.
    #[inline(never)]
    pub(super) fn judge(&self, state: &mut State<B>) -> Option<Outcome> {
        'afresh: loop {
            state.answers = (0, 0);
            let mut rest = &self.endings[state.head.mover.index()][..];
            while let [ending, later @ ..] = rest {
                rest = later;
                if ending.adjudication && !state.adjudicates {
                    continue;
                } else if let Some((guard, others)) = &ending.guard
                    && !guard.holds(self, state)
                {
                    rest = &later[*others..];
                    continue;
                }
                let judged = if ending.verdict == Verdict::Win { !0 } else { state.head.playing };
                let mut players = 0;
                for (player, cond) in &ending.conditions {
                    players |= u8::from(judged >> player.0 & 1 == 1 && cond.holds(self, state)) << player.0;
                }
                if players == 0 {
                    continue;
                }
                let winners = match ending.verdict {
                    Verdict::Win => Some(players),
                    Verdict::Draw => Some(0),
                    Verdict::Lose | Verdict::Finish => self.leave(state, players, ending.verdict == Verdict::Finish),
                };
                if self.is_observed {
                    state.trace.effects.push(Effect::of(ending.entry));
                }
                match winners {
                    None if state.head.is_playing(state.head.mover) => continue 'afresh,
                    _ => return winners.map(|winners| Outcome { winners, rule: ending.entry }),
                }
            }
            return None;
        }
    }

    /// Gives the winners if fewer than two would be left. Nobody is then noted as gone, so that the last position,
    /// when it is read back, ends by the same rule.
    #[cold]
    fn leave(&self, state: &mut State<B>, players: u8, finish: bool) -> Option<u8> {
        let seats = self.layout.players;
        let standing = |state: &State<B>, seat: usize| state.cell(STANDINGS + seat as Cell);
        let rest = state.head.playing & !players;
        if rest.count_ones() < 2 {
            let first_finisher = (0..seats).find(|&seat| standing(state, seat) == 1);
            return Some(first_finisher.map_or(if finish { players } else { rest }, |seat| 1 << seat));
        }
        let previous = state.head.previous.index();
        for seat in (0..seats).map(|further| (previous + further) % seats).filter(|seat| players >> seat & 1 == 1) {
            let sign = if finish { 1 } else { -1 };
            let taken = (0..seats).filter(|&other| standing(state, other).signum() == sign).count() as i32;
            state.write(STANDINGS + seat as Cell, sign * (taken + 1));
        }
        state.head.playing = rest;
        None
    }
}
