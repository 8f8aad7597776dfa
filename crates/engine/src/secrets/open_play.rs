//! A card that is played face up is seen, even if a rule sweeps it away before anybody decides again, as the last card of a trick is.

use houserules_rules::{Num, PlayerId, Rules, Set, Slot, Stmt, Subject};

use super::Viewer;
use crate::Move;

/// Whether the move always puts its card on a pile that no `hide` rule can keep from the viewer.
pub(super) fn is_played_face_up(rules: &Rules, player: PlayerId, made: Move, viewer: Viewer) -> bool {
    let Some(pile) = landing(rules, &rules.sides[player.index()].moves[made.rule.index()].effects) else {
        return false;
    };
    let viewers = rules.player_ids().filter(|&side| viewer.is_none_or(|viewer| viewer == side));
    let mut hidden = viewers.flat_map(|side| &rules.sides[side.index()].hidden);
    !hidden.any(|hidden| matches!(&hidden.subject, Subject::Cards(cards) if may_reach(rules, cards, pile)))
}

fn landing(rules: &Rules, steps: &[Stmt]) -> Option<Slot> {
    let is_the_card = |cards: &Set| match cards {
        Set::Intersection(items) => {
            items.contains(&Set::To) && items.iter().all(|it| matches!(it, Set::To | Set::Const(_)))
        }
        _ => *cards == Set::To,
    };
    steps.iter().find_map(|step| match step {
        Stmt::Rule(_, steps) => landing(rules, steps),
        Stmt::Lay(lay) if let (Some(Num::Const(pile)), true) = (&lay.pile, is_the_card(&lay.cards)) => {
            Some(rules.cards.piles.get(usize::try_from(*pile).ok()?)?.slot)
        }
        _ => None,
    })
}

/// False only where these cards are sure to lie in other piles.
fn may_reach(rules: &Rules, cards: &Set, pile: Slot) -> bool {
    let reaches = |cards: &Set| may_reach(rules, cards, pile);
    match cards {
        Set::Empty => false,
        Set::Const(places) => !places.is_empty(),
        Set::Mark(slot) => *slot == pile || rules.cards.pile_of(*slot).is_none(),
        Set::Union(items) | Set::Pick(_, items) => items.iter().any(reaches),
        Set::Intersection(items) => items.iter().all(reaches),
        Set::Except(inner, _) | Set::Filter(_, inner, _) | Set::FromTop(inner, _) => reaches(inner),
        Set::If(_, yes, no) => reaches(yes) || reaches(no),
        _ => true,
    }
}
