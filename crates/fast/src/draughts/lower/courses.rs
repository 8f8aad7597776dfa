//! Recognises turns whose every bearing on later turns is known.

use houserules_engine::bits::Bits;
use houserules_engine::machine::lower::CondCode;
use houserules_engine::machine::{MoveStep, Op};
use houserules_engine::plan::{Facts, conjuncts};
use houserules_rules::{Cond, KindId, Node, Num, Selection, Set, Stmt, Which};

use super::zones::Zone;
use super::{Player, effects, faults, patterns};
use crate::draughts::board::{Kind, opponent};
use crate::draughts::count::{Closing, Course};
use crate::draughts::stage::Stage;

/// Collects the conditions that `or` joins.
fn disjuncts(cond: Cond, out: &mut Vec<Cond>) {
    match cond {
        Cond::Or(items) => items.into_iter().for_each(|item| disjuncts(item, out)),
        Cond::Const(false) => {}
        other => out.push(other),
    }
}

fn reads_more_than_pieces(node: Node) -> bool {
    matches!(
        node,
        Node::Set(Set::Mark(_))
            | Node::Num(Num::Counter(_) | Num::PlaceCounter(..) | Num::Repetitions | Num::CountAll(_))
            | Node::Cond(Cond::Can(_) | Cond::Attacked(..) | Cond::RoundOver)
    )
}

impl<B: Bits> Player<'_, B> {
    pub fn course(&self, stages: &[Option<Stage<B>>]) -> Option<Course<B>> {
        let op = self.code.entrances[self.id.index()].judge + 1;
        let (Op::Move(step), Some(stage)) = (&self.code.ops[op as usize], &stages[op as usize]) else { return None };
        let chains = stage.chains.as_ref().filter(|_| stage.is_whole_turn && stage.others.is_none())?;
        let has_known_effects = |offered: &houserules_engine::machine::Offered<B>| {
            let plan = &self.code.plans[usize::from(offered.pattern)];
            let effects = self.effects(plan);
            effects.other.is_none() && !(effects.notes && plan.capture != houserules_engine::plan::Capture::Taking)
        };
        if !step.offer.moves.iter().all(has_known_effects) || !self.side.after_round.is_empty() {
            return None;
        }
        let mut closing = Vec::new();
        for (_, stmt, _) in effects::steps(&self.side.after_turn, self.blame(step)) {
            match stmt {
                Stmt::Remove(pieces) if self.is_sweep(pieces) && !(chains.clears & chains.notes).any() => {
                    // A second sweep would take a second piece from a column.
                    closing.iter().all(|earlier| !matches!(earlier, Closing::Sweep)).then_some(())?;
                    closing.push(Closing::Sweep);
                }
                Stmt::Become { pieces, owner: None, kind: Some(Num::Const(into)) } => {
                    closing.extend(self.crownings(pieces, *into)?);
                }
                _ if self.is_inert(stmt) && !faults::may_fail(self.rules, stmt) => {}
                _ => return None,
            }
        }
        let tally = match self.slots.tally.and_then(|slot| Some((slot, faults::counter_at(self.rules, slot)?))) {
            Some((slot, counter)) => match counter.natural[slot.index() - counter.first_slot.index()] {
                Num::Const(start) => start,
                _ => return None,
            },
            None => 0,
        };
        Some(Course { op, tally, closing, ending: self.ending(step)? })
    }

    fn is_sweep(&self, pieces: &Selection) -> bool {
        let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places } = pieces else {
            return false;
        };
        owners >> opponent(self.id).0 & 1 == 1
            && kinds.trailing_ones() as usize >= self.rules.kinds.len()
            && Some(places) == self.slots.jumped.map(Set::Mark).as_ref()
    }

    fn crownings(&self, pieces: &Selection, into: i32) -> Option<Vec<Closing<B>>> {
        let zone =
            Zone::of(self.rules, [&Set::Pieces(Box::new(pieces.clone()))]).filter(|zone| zone.unless.is_none())?;
        let into = Kind::new(KindId::new(usize::try_from(into).ok().filter(|&kind| kind < self.rules.kinds.len())?));
        let crowning = |content: &Option<houserules_engine::Piece>| {
            let piece = content.filter(|piece| piece.owner == self.id)?;
            Some(Closing::Crown { kind: Kind::new(piece.kind), places: B::of(&zone.places), into })
        };
        zone.contents.iter().map(crowning).collect()
    }

    /// What ends the game although the player has a move. `None` unless having none ends it too.
    fn ending(&self, step: &MoveStep<B>) -> Option<Option<CondCode<B>>> {
        let (facts, mut conds) = (Facts { mover: Some(self.id), ..Facts::default() }, Vec::new());
        for ending in self.rules.sides.iter().flat_map(|side| &side.endings).filter(|ending| !ending.adjudication) {
            disjuncts(facts.cond(&ending.condition), &mut conds);
        }
        let is_stuck = |cond: &Cond| {
            let Cond::Not(inner) = cond else { return false };
            let Cond::Can(offer) = &**inner else { return false };
            offer.from.is_none() && patterns(&self.code.lowering().offer(offer)) == patterns(&step.offer)
        };
        conds.iter().find(|cond| is_stuck(cond))?;
        conds.retain(|cond| !conjuncts(cond).iter().any(is_stuck));
        if conds.iter().any(|cond| Node::Cond(cond).contains(&mut reads_more_than_pieces)) {
            return None;
        }
        Some((!conds.is_empty()).then(|| self.code.lowering().cond(&Cond::Or(conds))))
    }
}
