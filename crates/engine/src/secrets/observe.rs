//! How much of an action each viewer sees.

use houserules_rules::{Form, Lying, Node, PlaceId, PlayerId, Rules, Slot, Stmt};

use super::open_play::is_played_face_up;
use super::{Observation, Showing, Shown, Told, Veil, Viewer};
use crate::{Action, Game, Move, Next, Piece};

/// Applies one of the listed actions, and gives what each of the viewers learns from it.
pub fn observe(game: &mut dyn Game, action: Action, viewers: &[Viewer]) -> Vec<Observation> {
    let (asked, rules) = (game.next(), game.rules().clone());
    let before: Vec<Veil> = viewers.iter().map(|&viewer| game.veil(viewer)).collect();
    let made = action.as_move();
    let card = made.and_then(|made| rules.cards.card(made.to)).map(|card| card.place);
    let is_own_secret = match (asked, card) {
        (Next::Choose(player), Some(card)) => !game.veil(Some(player)).cards.contains(card),
        _ => false,
    };
    let victim = made.and_then(|made| Some((made.victim()?, game.top(made.victim()?)?)));
    let pile = card.map(|card| pile_of(game, card));

    let showings = game.apply_showing(action);
    let gives_card_away = pile != card.map(|card| pile_of(game, card)) && is_own_secret;
    let is_dealt = action.is_of_setup(&rules);
    let is_deal_unfinished = is_dealt && matches!(game.next(), Next::Draw(_)) && deals_next(game);
    let mut observations = Vec::with_capacity(viewers.len());
    for (&viewer, before) in viewers.iter().zip(&before) {
        let mut showings: Vec<Showing> = showings.iter().filter(|showing| showing.is_for(viewer)).cloned().collect();
        let mut after = game.veil(viewer);
        let has_face_down = !after.face_down.is_empty();
        // A setup is dealt kind by kind, so the order in which its places fill would tell the kinds.
        if is_deal_unfinished {
            after.unseen.append(&mut after.face_down);
            after.unseen.sort_unstable();
        }
        let witness = Witness { rules: &rules, viewer, before, after: &after, showings: &showings };
        let told = match (asked, action) {
            (_, Action::Move(made)) if rules.cards.is_shuffle(made.rule) => Told::Shuffle,
            _ if !after.is_drawn => witness.whole(action),
            _ if is_dealt && has_face_down => Told::Move { from: None, to: None },
            (Next::Choose(player), _) if viewer == Some(player) => witness.whole(action),
            (Next::Choose(player), Action::Move(made)) => witness.of_move(player, made, victim, gives_card_away),
            (Next::Draw(player), Action::Move(made)) => witness.of_move(player, made, victim, true),
            (Next::Choose(player) | Next::Throw(player, _), Action::Keep(_) | Action::Throw(_))
                if before.throwers >> player.0 & 1 == 1 =>
            {
                Told::Dice
            }
            _ => Told::Whole(action),
        };
        showings.retain(|showing| showing.shown != Shown::Move);
        observations.push(Observation { told, showings, view: game.view_through(&after), next: game.next() });
    }
    observations
}

fn deals_next(game: &mut dyn Game) -> bool {
    let mut actions = Vec::new();
    game.actions(&mut actions);
    actions.first().is_some_and(|action| action.is_of_setup(game.rules()))
}

/// The index of the pile that a card is in.
pub fn pile_of(game: &dyn Game, card: PlaceId) -> Option<usize> {
    Lying::pile(game.counter(Slot(game.rules().cards.lying?.0 + card.0)))
}

/// Whether the second list has a piece more often than the first.
fn has_new(before: &[(PlaceId, Piece)], after: &[(PlaceId, Piece)]) -> bool {
    after.chunk_by(PartialEq::eq).any(|alike| before.iter().filter(|&piece| *piece == alike[0]).count() < alike.len())
}

struct Witness<'a> {
    rules: &'a Rules,
    viewer: Viewer,
    before: &'a Veil,
    after: &'a Veil,
    showings: &'a [Showing],
}

impl Witness<'_> {
    fn whole(&self, action: Action) -> Told {
        let Action::Move(made) = action else { return Told::Whole(action) };
        Told::Whole(Action::Move(Move { to: self.rules.cards.first_copy(made.to), ..made }))
    }

    /// A card that is only named, as when it is asked for, is no secret. One that is `passed_on` unseen is.
    fn of_move(&self, player: PlayerId, made: Move, victim: Option<(PlaceId, Piece)>, is_passed_on: bool) -> Told {
        let (before, after) = (self.before, self.after);
        let nothing = Told::Move { from: None, to: None };
        if self.showings.iter().any(|showing| showing.shown == Shown::Move) {
            return self.whole(Action::Move(made));
        }
        let is_hidden = after.moves.contains(&(player, made.rule)) || self.sets_a_secret(player, made);
        let is_victim_unseen = victim.is_some_and(|(place, piece)| before.hides(place, piece));
        let [leaving, landing] =
            [made.piece, made.becomes().unwrap_or(made.piece)].map(|kind| Piece { owner: player, kind });
        let (is_whole, part) = match self.rules.sides[player.index()].moves[made.rule.index()].form {
            Form::Go { .. } => {
                let is_taken_in_sight = victim.is_some_and(|(place, _)| place == made.to) && !is_victim_unseen;
                let from = made.from().filter(|&from| !before.hides(from, leaving));
                let to = made.to().filter(|&to| !after.hides(to, landing) || is_taken_in_sight);
                let is_open = !before.hides_kind(made.from, leaving) && !after.hides_kind(made.to, landing);
                (is_open && !is_victim_unseen, Told::Move { from, to })
            }
            Form::Put { .. } => {
                let to = made.to().filter(|&to| !after.hides(to, landing));
                (!after.hides_kind(made.to, landing), Told::Move { from: None, to })
            }
            Form::Take(_) => (!is_victim_unseen, nothing),
            Form::Point(_) | Form::Plain => {
                let hides_card = before.cards.contains(made.to) && after.cards.contains(made.to);
                let is_card_secret = hides_card
                    && is_passed_on
                    && !self.is_shown(made.to)
                    && !is_played_face_up(self.rules, player, made, self.viewer);
                (!is_card_secret && !self.hides_a_new_piece(), nothing)
            }
        };
        if is_whole && !is_hidden {
            self.whole(Action::Move(made))
        } else if is_hidden {
            nothing
        } else {
            part
        }
    }

    /// Whether a piece is hidden where none like it was before, be it new, moved or changed.
    fn hides_a_new_piece(&self) -> bool {
        has_new(&self.before.unseen, &self.after.unseen) || has_new(&self.before.face_down, &self.after.face_down)
    }

    /// Whether the move's own block may change a hidden counter or mark, as a secret bid does.
    fn sets_a_secret(&self, player: PlayerId, made: Move) -> bool {
        let mut is_secret = |node| match node {
            Node::Stmt(Stmt::SetCounter(slot, _)) => self.after.hides_counter(*slot),
            Node::Stmt(Stmt::SetMark(slot, _)) => self.after.marks.contains(slot),
            Node::Stmt(Stmt::SetPlaceCounter { first, .. }) => {
                self.after.counters.iter().any(|&slot| self.rules.counter_of(slot).first_slot == *first)
            }
            _ => false,
        };
        let effects = &self.rules.sides[player.index()].moves[made.rule.index()].effects;
        self.after.counters.len() + self.after.marks.len() > 0
            && effects.iter().any(|step| Node::Stmt(step).contains(&mut is_secret))
    }

    fn is_shown(&self, card: PlaceId) -> bool {
        let card = self.rules.cards.first_copy(card);
        let has_it = |shown: &Shown| matches!(shown, Shown::Cards(cards) if cards.iter().any(|it| it.1 == card));
        self.showings.iter().any(|showing| has_it(&showing.shown))
    }
}
