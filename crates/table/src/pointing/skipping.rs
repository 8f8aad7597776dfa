//! A step that may be declined is declined by pointing at what follows it.

use houserules_engine::{Action, Move, Next};
use houserules_rules::PlaceId;

use super::MOST_BUTTONS;
use crate::{Party, Table};

const MOST_SKIPS: usize = 8;

impl Table {
    pub(crate) fn skips_to_throw(&self) -> bool {
        let (Next::Choose(player), true) = (self.game().next(), self.may_skip()) else { return false };
        let mut game = self.game().fork();
        game.apply(Action::Skip);
        matches!(game.next(), Next::Throw(next, _) if next == player) && game.turns() == self.game().turns()
    }

    /// Where something is hidden, what follows is not looked at beforehand.
    fn may_skip(&self) -> bool {
        !self.rules().has_secrets() && self.decisions().any(|action| action == Action::Skip)
    }

    /// The player's moves that follow in this turn, each with the number of steps that have to be declined first.
    fn after_skipping(&self) -> Vec<(usize, Move)> {
        let (mut found, mut legal) = (Vec::new(), vec![Action::Skip]);
        let Some(mut game) = self.may_skip().then(|| self.game().fork()) else {
            return found;
        };
        for skips in 1..=MOST_SKIPS {
            if !legal.contains(&Action::Skip) {
                break;
            }
            game.apply(Action::Skip);
            if (game.next(), game.turns()) != (self.game().next(), self.game().turns()) {
                break;
            }
            game.actions(&mut legal);
            legal.sort_unstable();
            found.extend(legal.iter().filter_map(Action::as_move).map(|made| (skips, made)));
        }
        found
    }

    /// Those of them that have no place, as they are typed.
    pub(crate) fn named_after_skipping(&self) -> Vec<(String, Vec<Action>)> {
        let named = self.after_skipping().into_iter().filter(|(_, made)| made.to().is_none()).take(MOST_BUTTONS);
        let lines = named.map(|(skips, made)| [vec![Action::Skip; skips], vec![Action::Move(made)]].concat());
        lines.map(|line| (self.spell(&line).trim_start_matches("skip ").to_owned(), line)).collect()
    }

    /// Declines what is on offer, if only a later move concerns a place.
    pub(super) fn skip_to(&mut self, party: Party, place: PlaceId) {
        let concerns_it = |made: &Move| made.from == place || made.to == place;
        if self.pointing.chosen.is_none()
            && !self.legal_moves().any(|made| concerns_it(&made))
            && let Some((skips, _)) = self.after_skipping().into_iter().find(|(_, made)| concerns_it(made))
        {
            self.play(party, &vec![Action::Skip; skips]);
        }
    }
}
