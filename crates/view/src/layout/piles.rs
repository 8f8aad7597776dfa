//! How each pile of cards is shown, going by what the rules do with it.

use houserules_rules::{Form, Node, Pile, PlayerId, Rules, Set, Slot, Stmt, Subject};

#[derive(Clone, Debug)]
pub(crate) struct Manner {
    /// Some rule hides cards of it.
    pub is_hidden: bool,
    /// Some rule goes by the order of its cards.
    pub is_ordered: bool,
    /// The players who may choose among its cards.
    pub choosers: Vec<PlayerId>,
}

impl Manner {
    pub fn of(rules: &Rules, pile: &Pile) -> Self {
        let hides = |subject: &Subject| matches!(subject, Subject::Cards(set) if draws_on(set, pile.slot));
        let chooses = |player: &PlayerId| {
            let offers = |form: &Form| matches!(form, Form::Point(set) if draws_on(set, pile.slot));
            rules.sides[player.index()].moves.iter().any(|rule| offers(&rule.form))
        };
        Self {
            is_hidden: rules.sides.iter().flat_map(|side| &side.hidden).any(|hidden| hides(&hidden.subject)),
            is_ordered: rules.contains(|node| match node {
                Node::Set(Set::FromTop(set, _)) => draws_on(set, pile.slot),
                Node::Stmt(Stmt::Lay(lay)) => lay.dealt.is_some() && draws_on(&lay.cards, pile.slot),
                _ => false,
            }),
            choosers: rules.player_ids().filter(chooses).collect(),
        }
    }
}

/// Whether a set may hold any card of a pile, and not just one at a given depth.
fn draws_on(set: &Set, pile: Slot) -> bool {
    match set {
        Set::Mark(slot) => *slot == pile,
        Set::Union(sets) | Set::Intersection(sets) | Set::Pick(_, sets) => sets.iter().any(|set| draws_on(set, pile)),
        Set::Except(set, _) | Set::Filter(_, set, _) | Set::Gather(_, _, set) => draws_on(set, pile),
        Set::If(_, yes, no) => draws_on(yes, pile) || draws_on(no, pile),
        _ => false,
    }
}
