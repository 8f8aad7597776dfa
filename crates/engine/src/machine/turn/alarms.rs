//! A quick test that no ending holds, which spares judging them one by one after almost every turn.

use houserules_rules::{Cond, Node, Offer, PlayerId, Verdict};

use super::endings::Reuse;
use super::straight::Pace;
use crate::bits::Bits;
use crate::machine::lower::{CondCode, Lowering};
use crate::machine::{Code, State};
use crate::plan::{self, Facts};

/// Comparing more conditions than this with each other would take too long.
const MOST_ALARMS: usize = 256;

/// Conditions of which one holds whenever an ending does, with a certain player about to move.
pub struct Alarms<B> {
    /// Without hope, and with it.
    of_rules: [Vec<Alarm<B>>; 2],
    of_adjudications: Vec<Alarm<B>>,
}

/// Both must hold. The first mostly does not, and standing apart saves it a call.
type Alarm<B> = (CondCode<B>, CondCode<B>);

impl<B: Bits> Alarms<B> {
    /// Whether no position makes it ring, with adjudications off.
    pub(super) fn is_mute(&self, pace: Pace) -> bool {
        self.of_rules[usize::from(pace.hopes)].is_empty()
    }

    /// Whether the endings have to be judged. There is no fault yet, and it leaves any for the judging to find.
    #[inline(always)]
    pub(super) fn ring(&self, code: &Code<B>, state: &mut State<B>, pace: Pace) -> bool {
        state.answers = (0, 0);
        let rings = any_rings(&self.of_rules[usize::from(pace.hopes)], code, state)
            || state.adjudicates && any_rings(&self.of_adjudications, code, state)
            || state.fault.is_some();
        if rings {
            state.fault = None;
        }
        rings
    }
}

#[inline(always)]
fn any_rings<B: Bits>(alarms: &[Alarm<B>], code: &Code<B>, state: &mut State<B>) -> bool {
    for (first, rest) in alarms {
        if first.holds(code, state) && rest.holds(code, state) {
            return true;
        }
    }
    false
}

/// The condition, given that the offer has a move.
fn given_a_move(cond: &Cond, offer: &Offer) -> Cond {
    let each = |items: &[Cond]| items.iter().map(|item| given_a_move(item, offer)).collect();
    let includes = |asked: &Offer| {
        asked.player == offer.player
            && asked.from.is_none()
            && (asked.condition == Cond::Const(true) || asked.condition == offer.condition)
            && offer.moves.iter().all(|id| asked.moves.contains(id))
    };
    match cond {
        Cond::And(items) => Cond::And(each(items)),
        Cond::Or(items) => Cond::Or(each(items)),
        Cond::Not(inner) => Cond::Not(Box::new(given_a_move(inner, offer))),
        Cond::Can(asked) if includes(asked) => Cond::Const(true),
        other => other.clone(),
    }
}

/// Adds lists of conditions that must all hold, of which one does exactly when this condition does.
fn add_alternatives(cond: &Cond, out: &mut Vec<Vec<Cond>>) {
    let mut parts = plan::conjuncts(cond);
    match parts.first().cloned() {
        Some(Cond::Const(false)) => {}
        Some(Cond::Or(items)) if parts.len() == 1 || items.len() <= 2 => {
            for item in items {
                parts[0] = item;
                let mut split = Vec::new();
                add_alternatives(&parts[0], &mut split);
                out.extend(split.into_iter().map(|first| [&first[..], &parts[1..]].concat()));
            }
        }
        _ => out.push(parts),
    }
}

/// Leaves out each alternative that begins with the whole of another.
fn fewest_alternatives<'c>(conds: impl Iterator<Item = &'c Cond>) -> Vec<Vec<Cond>> {
    let mut all = Vec::new();
    conds.for_each(|cond| add_alternatives(cond, &mut all));
    if all.len() > MOST_ALARMS {
        return vec![Vec::new()];
    }
    let is_needed = |&(index, one): &(usize, &Vec<Cond>)| {
        !all.iter().enumerate().any(|(at, other)| one.starts_with(other) && (other.len() < one.len() || at < index))
    };
    all.iter().enumerate().filter(is_needed).map(|(_, one)| one.clone()).collect()
}

impl<B: Bits> Lowering<'_, B> {
    /// `hoped` is the offer that hope takes to have a move.
    pub(super) fn alarms(&mut self, mover: PlayerId, hoped: Option<&Offer>, remembered: &mut Vec<Cond>) -> Alarms<B> {
        let (rules, facts) = (self.rules, Facts { mover: Some(mover), ..Facts::default() });
        let (mut of_rules, mut of_adjudications, mut parts) = (Vec::new(), Vec::new(), 0);
        for (player, side) in rules.player_ids().zip(&rules.sides) {
            for ending in &side.endings {
                let mut cond = facts.cond(&ending.condition);
                if rules.players.len() > 2 && ending.verdict != Verdict::Win && player != mover {
                    cond = facts.cond(&Cond::And(vec![cond, Cond::Playing(player)]));
                }
                parts += plan::size(Node::Cond(&cond));
                if ending.adjudication { &mut of_adjudications } else { &mut of_rules }.push(cond);
            }
        }
        if self.is_observed || !self.afford(4 * parts) {
            let always = || vec![(CondCode::all(Vec::new()), CondCode::all(Vec::new()))];
            return Alarms { of_rules: [always(), always()], of_adjudications: Vec::new() };
        }
        let hope = |cond: &Cond| hoped.map_or(cond.clone(), |offer| facts.cond(&given_a_move(cond, offer)));
        let with_hope: Vec<_> = of_rules.iter().map(hope).collect();
        let lists = [&of_rules, &with_hope, &of_adjudications].map(|conds| fewest_alternatives(conds.iter()));
        let mut reuse = Reuse::new(lists[0].iter().chain(&lists[2]).flatten(), remembered);
        let [exact, hopeful, of_adjudications] = lists.each_ref().map(|alternatives| {
            let alarms = alternatives.iter().map(|parts| {
                let mut parts: Vec<_> = parts.iter().map(|part| self.ending(part, &mut reuse)).collect();
                let rest = parts.split_off(parts.len().min(1));
                (CondCode::all(parts), CondCode::all(rest))
            });
            alarms.collect()
        });
        Alarms { of_rules: [exact, hopeful], of_adjudications }
    }
}
