//! The moves that have no place. A few get a button each, and many, such as bids, are chosen in two steps.

use houserules_engine::{Action, Move};
use houserules_notation::{write_choice, write_seen};
use houserules_rules::Face;

use super::MOST_BUTTONS;
use crate::Table;

/// With more groups than this, or more moves in one, they are typed.
const MOST_GROUPS: usize = 36;

impl Table {
    /// Those that are offered one by one.
    pub(crate) fn named_moves(&self) -> Vec<Action> {
        let named: Vec<Action> = self.legal_moves().filter(|made| self.is_placeless(made)).map(Action::Move).collect();
        if named.len() <= MOST_BUTTONS { named } else { self.words_among_many() }
    }

    /// The moves that are a word and no more, where there are very many others.
    pub(crate) fn words_among_many(&self) -> Vec<Action> {
        let is_word = |made: &Move| made.to().is_none() && self.rules().moves[made.rule.index()].choices.is_empty();
        let words: Vec<Action> = self.legal_moves().filter(is_word).map(Action::Move).collect();
        let is_among_many = self.legal_moves().count() > MOST_BUTTONS && words.len() <= MOST_BUTTONS;
        if is_among_many { words } else { Vec::new() }
    }

    /// The others, by their first choice and the suit of their card. Each group has its label.
    pub(super) fn named_groups(&self) -> Vec<(String, Vec<Move>)> {
        let (rules, single) = (self.rules(), self.named_moves());
        let suit = |made: &Move| match rules.cards.card(made.to)?.face {
            Face::Card { suit, .. } => Some(&rules.cards.suit(suit)?.name),
            Face::Tile { .. } => None,
        };
        let key = |made: &Move| (made.rule, made.choices[0], suit(made));
        let is_left = |made: &Move| self.is_placeless(made) && !single.contains(&Action::Move(*made));
        let mut moves: Vec<Move> = self.legal_moves().filter(is_left).collect();
        moves.sort_by_key(key);
        let label = |made: &Move| {
            let name = &rules.moves[made.rule.index()];
            let choice = name.choices.first().map(|choice| write_choice(rules, choice, made.choices[0]));
            let words = [Some(name.name.replace('_', " ")), choice, suit(made).cloned()];
            words.into_iter().flatten().collect::<Vec<_>>().join(" ") + ".."
        };
        let groups = moves.chunk_by(|one, other| key(one) == key(other));
        let is_few = groups.clone().count() <= MOST_GROUPS && groups.clone().all(|group| group.len() <= MOST_GROUPS);
        groups.filter(|_| is_few).map(|group| (label(&group[0]), group.to_vec())).collect()
    }

    pub(super) fn open_group(&mut self, moves: Vec<Move>) {
        self.pointing.menu = moves.into_iter().map(|made| (write_seen(self.rules(), made), made)).collect();
    }
}
