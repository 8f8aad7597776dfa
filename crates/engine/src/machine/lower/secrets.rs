//! What rules hide and show.

use houserules_rules::{Cond, Hidden, LocalId, Node, Offer, Set, Show, Subject, Which};

use super::statements::step;
use super::{CondCode, Lowering, SelectionCode, SetCode, StmtCode};
use crate::Showing;
use crate::bits::Bits;
use crate::machine::Unobserved;

pub struct SubjectCode<B> {
    pub subject: Subject,
    /// The places or the cards, and for pieces their owners and kinds.
    pub selection: Option<SelectionCode<B>>,
}

pub struct HiddenCode<B> {
    pub subject: SubjectCode<B>,
    pub condition: CondCode<B>,
    /// Whether the places on which it hides pieces may be drawn as fog.
    pub makes_fog: bool,
}

/// Whether some places can be told without telling where pieces stand. They are then all but those in sight.
fn is_region(places: &Set) -> bool {
    match places {
        Set::Const(_) => true,
        Set::Except(whole, _) => is_region(whole),
        Set::If(_, yes, no) => is_region(yes) && is_region(no),
        Set::Union(parts) | Set::Intersection(parts) => parts.iter().all(is_region),
        _ => false,
    }
}

impl<B: Bits> Lowering<'_, B> {
    fn subject(&mut self, subject: &Subject) -> SubjectCode<B> {
        let selection = match subject {
            Subject::Pieces(pieces) | Subject::Kinds(pieces) => Some(self.selection(pieces)),
            Subject::Cards(places) | Subject::PlaceCounter(_, places) => {
                let (owners, kinds, places) = (Which::Among(0), Which::Among(0), places.clone());
                Some(self.selection(&houserules_rules::Selection { owners, kinds, places }))
            }
            Subject::Counter(_) | Subject::Mark(_) | Subject::Dice(_) | Subject::Move(..) | Subject::Words(_) => None,
        };
        SubjectCode { subject: subject.clone(), selection }
    }

    pub(in crate::machine) fn hidden(&mut self, hidden: &Hidden) -> HiddenCode<B> {
        let every_kind = (1_u64 << self.rules.kinds.len()) - 1;
        let makes_fog = matches!(&hidden.subject, Subject::Pieces(pieces)
            if pieces.kinds == Which::Among(every_kind as u32) && is_region(&pieces.places));
        self.within(Some(hidden.entry), None, |lowering| HiddenCode {
            subject: lowering.subject(&hidden.subject),
            condition: lowering.cond(&hidden.condition),
            makes_fog,
        })
    }

    pub(super) fn show(&mut self, show: &Show) -> StmtCode<B> {
        let (subject, by, rule) = (self.subject(&show.subject), show.by, self.entry);
        let to: Option<Vec<_>> =
            show.to.as_ref().map(|to| to.iter().map(|(player, cond)| (*player, self.cond(cond))).collect());
        step(move |code, state| {
            state.trace.shows += usize::from(state.trials == 0);
            if state.showings.is_none() || state.trials > 0 {
                return;
            }
            let to = to.as_ref().map(|to| {
                to.iter().fold(0, |players, (player, cond)| players | u8::from(cond.holds(code, state)) << player.0)
            });
            if let Some(shown) = code.shown(state, &subject) {
                state.showings.get_or_insert_default().push(Showing { rule, by, to, shown });
            }
        })
    }

    /// Answers `x in places where can move where x on …` with one pass through the moves, as sight in a fog asks it.
    pub(super) fn within_reach(&mut self, local: LocalId, places: &Set, cond: &Cond) -> Option<SetCode<B>> {
        let Cond::Can(offer) = cond else { return None };
        let reached = match &offer.condition {
            Cond::Any(Set::Intersection(both)) => match &both[..] {
                [Set::Local(each), reached] | [reached, Set::Local(each)] if *each == local => reached,
                _ => return None,
            },
            Cond::Same(Set::Local(each), Set::To) | Cond::Same(Set::To, Set::Local(each)) if *each == local => &Set::To,
            _ => return None,
        };
        let is_end = |node| matches!(node, Node::Set(Set::To | Set::Victim | Set::Union(_)));
        if offer.from.is_some() || Node::Set(reached).contains(&mut |node| !is_end(node)) {
            return None;
        }
        let asks = |end: Set| Node::Set(reached).contains(&mut |node| matches!(node, Node::Set(set) if *set == end));
        let [to, victim] = [Set::To, Set::Victim].map(|end| if asks(end) { B::ALL } else { B::NONE });
        let (offer, entry) = (self.offer(&Offer { condition: Cond::Const(true), ..(**offer).clone() }), self.entry);
        let reach = SetCode::call(move |code, state| {
            let mut found = B::NONE;
            state.question(entry, |state| {
                code.any_move(state, &offer, Unobserved, |_, _, made| {
                    found |= B::one(made.to) & to | B::one(made.victim) & victim;
                    false
                })
            });
            found
        });
        Some(self.set(places).and(reach))
    }
}
