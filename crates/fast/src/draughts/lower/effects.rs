//! Sorts out what the rules around a move do.

use houserules_engine::bits::Bits;
use houserules_engine::plan::{Plan, Subject, mask};
use houserules_rules::{EntryId, Holding, Node, Num, Places, Set, Slot, Stmt, Ways, limits};

use super::linear::Terms;
use super::zones::Zone;
use super::{Player, faults};
use crate::draughts::board::opponent;
use crate::draughts::chain::Linear;

/// The marks and the counter that chains keep track of. Each is kept per turn.
#[derive(Clone, Copy, Default)]
pub struct Slots {
    pub jumped: Option<Slot>,
    pub barred: Option<Slot>,
    pub tally: Option<Slot>,
}

/// All that happens in a move of one plan, besides the piece's own movement.
#[derive(Default)]
pub struct Effects {
    /// It adds the victim to the mark of the places jumped.
    pub notes: bool,
    /// It bars the places straight behind the landing.
    pub bars: bool,
    /// It puts the victim under the column that moves.
    pub imprisons: bool,
    pub tally: Option<Linear>,
    /// The landings on which it stops the turn.
    pub stops: Places,
    /// A declaration that does something else that bears on later moves.
    pub other: Option<EntryId>,
    pub may_fail: bool,
}

/// The steps of a block, outside any condition, each with its declaration and whether the block goes on after it.
pub fn steps(block: &[Stmt], entry: EntryId) -> Vec<(EntryId, &Stmt, bool)> {
    let mut all = Vec::new();
    for stmt in block {
        match stmt {
            Stmt::Rule(entry, body) => all.extend(steps(body, *entry)),
            _ => all.push((entry, stmt, true)),
        }
    }
    let count = all.len();
    all.iter_mut().zip(1..).for_each(|(step, number)| step.2 = number < count);
    all
}

/// The mark to which the step adds the victim.
pub fn notes_victim(stmt: &Stmt) -> Option<Slot> {
    let &Stmt::SetMark(slot, Set::Union(ref items)) = stmt else { return None };
    (*items == [Set::Mark(slot), Set::Victim] || *items == [Set::Victim, Set::Mark(slot)]).then_some(slot)
}

impl<B: Bits> Player<'_, B> {
    /// Whether the step changes only what chains never read.
    pub fn is_inert(&self, stmt: &Stmt) -> bool {
        let slots = self.slots;
        !Node::Stmt(stmt).contains(&mut |node| match node {
            Node::Stmt(&Stmt::SetMark(slot, _)) => [slots.jumped, slots.barred].contains(&Some(slot)),
            Node::Stmt(&Stmt::SetCounter(slot, _)) => slots.tally == Some(slot),
            Node::Stmt(stmt) => !matches!(stmt, Stmt::Rule(..) | Stmt::If(..) | Stmt::ForPlaces(..) | Stmt::Let(..)),
            _ => false,
        })
    }

    pub fn effects(&self, plan: &Plan) -> Effects {
        let (rules, mut effects) = (self.rules, Effects::default());
        for hook in plan.hooks() {
            let is_before_landing = !plan.after.iter().any(|after| std::ptr::eq(after, hook));
            for (entry, stmt, has_more) in steps(std::slice::from_ref(hook), rules.moves[plan.id.index()].entry) {
                // A `stop` skips the rest of its rule.
                let stops = self.stops(plan, stmt).filter(|_| !has_more);
                effects.stops = effects.stops | stops.unwrap_or_default();
                if stops.is_none() && !self.add_effect(plan, stmt, is_before_landing, &mut effects) {
                    let may_fail = faults::may_fail(rules, stmt);
                    effects.may_fail |= may_fail;
                    effects.other = effects.other.or((may_fail || !self.is_inert(stmt)).then_some(entry));
                }
            }
        }
        effects
    }

    fn stops(&self, plan: &Plan, stmt: &Stmt) -> Option<Places> {
        match stmt {
            Stmt::Stop => Some(self.rules.board.on_board),
            Stmt::If(cond, yes, no) if *yes == [Stmt::Stop] && no.is_empty() => {
                Zone::fixed(self.rules, &mask(self.rules, plan, cond, Subject::To)?)
            }
            _ => None,
        }
    }

    /// False if the step is none of those that chains know.
    fn add_effect(&self, plan: &Plan, stmt: &Stmt, is_before_landing: bool, effects: &mut Effects) -> bool {
        let victim = || Box::new(Set::Victim);
        let imprisonment = Stmt::Put {
            owner: Num::OwnerAt(victim()),
            kind: Num::KindAt(victim()),
            places: if is_before_landing { Set::From } else { Set::To },
            amount: Num::Const(1),
            under: true,
        };
        let victim_stays = plan.on_capture.is_some();
        match stmt {
            _ if self.slots.jumped.is_some() && notes_victim(stmt) == self.slots.jumped => effects.notes = true,
            Stmt::SetMark(slot, Set::Ray(start, Ways::Opposite))
                if self.slots.barred == Some(*slot) && **start == Set::To =>
            {
                effects.bars = true;
            }
            &Stmt::SetCounter(slot, ref value) if self.slots.tally == Some(slot) && effects.tally.is_none() => {
                let owner = victim_stays.then_some(opponent(self.id));
                let bounds = faults::counter_at(self.rules, slot).map(|counter| counter.bounds);
                let tally = Terms { tally: Some(slot), places: Some(Set::Victim), owner }.linear(value);
                effects.tally = tally.filter(|_| bounds == Some((-limits::NUMBER, limits::NUMBER)));
                return effects.tally.is_some();
            }
            _ if *stmt == imprisonment && self.rules.board.holding == Holding::Stacked && victim_stays => {
                return !std::mem::replace(&mut effects.imprisons, true);
            }
            _ => return false,
        }
        true
    }
}
