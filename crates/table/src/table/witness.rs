//! What one viewer is told of a game with secrets. It is made from their observations, and never from the game.

use houserules_engine::{Action, Game, Move, Observation, Piece, Position, Told as Seen, Viewer};
use houserules_notation::write_seen;
use houserules_rules::{Form, Node, Num, PlaceId, Places, PlayerId, Rules, Scope, Slot, Stmt, Subject, Unit, Which};

use super::effects::{Account, Change};
use crate::wording::card_or_tile;
use crate::{Deed, Effect};

/// The value of each counter that is seen in a view of the game as it stands.
pub fn seen_counters(game: &dyn Game, view: &Position) -> Vec<Option<i32>> {
    let Some(unseen) = &view.unseen else {
        return (0..view.counters.len()).map(|slot| Some(game.counter(Slot::new(slot)))).collect();
    };
    let mut values = view.counters.clone();
    for counter in &game.rules().counters {
        for (index, natural) in counter.natural.iter().enumerate() {
            if let (value @ None, Num::Const(natural)) = (&mut values[counter.slot(index).index()], natural) {
                *value = Some(*natural);
            }
        }
    }
    unseen.counters.iter().for_each(|slot| values[slot.index()] = None);
    values
}

/// With the name of the move, where a card may be played in several ways.
pub(super) fn spoken_move(rules: &Rules, player: PlayerId, made: Move) -> String {
    let ways = rules.moves.iter().zip(&rules.sides[player.index()].moves).enumerate();
    let mut bare = ways.filter(|(index, (name, rule))| {
        let is_shuffle = rules.cards.shuffling.is_some_and(|shuffling| shuffling.rule.index() == *index);
        name.spelling.is_none() && name.choices.is_empty() && matches!(rule.form, Form::Point(_)) && !is_shuffle
    });
    let (text, name) = (write_seen(rules, made), &rules.moves[made.rule.index()]);
    let is_bare = rules.cards.card(made.to).is_some() && name.spelling.is_none() && name.choices.is_empty();
    if is_bare && bare.nth(1).is_some() { format!("{text} ({})", name.name.replace('_', " ")) } else { text }
}

/// One viewer's share of an entry of the log. Its change holds their views and the moves that they saw whole.
pub(super) struct Witness<'a> {
    pub change: Change<'a>,
    pub viewer: Viewer,
    pub seen: &'a [Observation],
    /// Before and after.
    pub counters: [&'a [Option<i32>]; 2],
}

impl<'a> Witness<'a> {
    /// What was done and its text, unless all of it was seen.
    pub fn unseen_deed(&self) -> Option<(Deed, String)> {
        self.seen.iter().find_map(|seen| match seen.told {
            Seen::Whole(_) => None,
            Seen::Shuffle => Some((Deed::Shuffles(card_or_tile(self.change.rules)), "shuffle".to_owned())),
            Seen::Dice => Some((Deed::ThrowsUnseen, "roll ?".to_owned())),
            Seen::Move { from, to } => {
                let [from, to] = [from, to].map(|end| end.map(self.change.name));
                let text = match (from.as_deref(), to.as_deref()) {
                    (None, None) => "?".to_owned(),
                    (from, to) => format!("{}-{}", from.unwrap_or("?"), to.unwrap_or("?")),
                };
                Some((Deed::MovesUnseen { from, to }, text))
            }
        })
    }

    /// The ends of the moves, as far as they are seen.
    pub fn places(&self) -> Places {
        let ends = |seen: &Observation| match seen.told {
            Seen::Whole(Action::Move(made)) => [made.from(), made.to()],
            Seen::Move { from, to } => [from, to],
            _ => [None; 2],
        };
        self.seen.iter().flat_map(ends).flatten().collect()
    }

    /// A match that is set up again changes everything, which is no doing of the move.
    pub fn account(&self, is_same_game: bool) -> Account<'a> {
        let (change, mut account) = (&self.change, Account::new(self.change.rules));
        let taken = self.note_capture(&mut account);
        change.note_showings(&mut account);
        if is_same_game {
            account.add(None, change.rules.player_ids().filter_map(|owner| self.loss(owner, taken)));
            account.add(None, change.of_piles());
            self.note_counters(&mut account);
            account.add(None, change.of_players());
        }
        account
    }

    /// The result is the owner of the piece that is seen to be taken.
    fn note_capture(&self, account: &mut Account) -> Option<PlayerId> {
        let Change { rules, before, after, player, .. } = self.change;
        let place = match self.seen.last()?.told {
            Seen::Whole(action) => action.as_move()?.victim()?,
            Seen::Move { to, .. } => to?,
            Seen::Dice | Seen::Shuffle => return None,
        };
        let others = |view: &Position| standing(view, place).filter(|it| it.0 != player).collect::<Vec<_>>();
        let (owner, piece) = others(before).first().copied().filter(|_| others(after).len() < others(before).len())?;
        account.captured.extend(piece.filter(|_| rules.board.areas.is_empty()));
        let piece = piece.map_or("a piece".to_owned(), |piece| self.change.kind_name(piece));
        let named = (rules.players.len() > 2).then(|| self.change.player_name(owner));
        account.add(None, [Effect::Takes { piece, owner: named, places: self.change.names(&[place]) }]);
        Some(owner)
    }

    /// A piece that has gone from a view may only be out of sight, unless no rule puts such pieces there.
    fn loss(&self, owner: PlayerId, taken: Option<PlayerId>) -> Option<Effect> {
        let Change { rules, before, after, .. } = self.change;
        let sides = rules.player_ids().filter(|&side| self.viewer.is_none_or(|viewer| viewer == side));
        let may_vanish = sides.flat_map(|side| &rules.sides[side.index()].hidden).any(|hidden| {
            let Subject::Pieces(pieces) = &hidden.subject else { return false };
            !matches!(pieces.owners, Which::Among(owners) if owners >> owner.0 & 1 == 0)
        });
        let total =
            |view| rules.board.on_board.iter().flat_map(|at| standing(view, at)).filter(|it| it.0 == owner).count();
        let count = total(before).saturating_sub(total(after) + usize::from(taken == Some(owner)));
        (count > 0 && !may_vanish).then(|| Effect::PiecesLost { player: self.change.player_name(owner), count })
    }

    fn note_counters(&self, account: &mut Account) {
        let (change, rules, [before, after]) = (&self.change, self.change.rules, self.counters);
        let both = |slot: Slot| before[slot.index()].zip(after[slot.index()]);
        for player in rules.player_ids() {
            if let Some((was, now)) = rules.score_slot(player).and_then(both) {
                change.note_score(account, None, player, was, now);
            }
        }
        // The move or the throw has said it already, and what starts afresh is no news.
        let is_news = |&(slot, was, now): &(Slot, i32, i32)| {
            let counter = rules.counter_of(slot);
            let natural = &counter.natural[slot.index() - counter.first_slot.index()];
            let is_chosen = |made: &Move| {
                let choices = rules.moves[made.rule.index()].choices.iter().zip(made.choices);
                choices.into_iter().any(|(choice, value)| choice.unit == counter.unit && i32::from(value) == now)
            };
            let is_reset = *natural == Num::Const(now) && (counter.scope, counter.unit) == (Scope::Game, Unit::Number);
            let sets_it = |made: &Move| {
                let steps = &rules.sides[change.player.index()].moves[made.rule.index()].effects;
                let mut is_set = |node| matches!(node, Node::Stmt(Stmt::SetCounter(set, _)) if *set == slot);
                steps.iter().any(|step| Node::Stmt(step).contains(&mut is_set))
            };
            was != now
                && counter.unit != Unit::Dice
                && !counter.per_turn
                && (!is_reset || change.moves.iter().any(sets_it))
                && !change.moves.iter().any(is_chosen)
        };
        let slots = (0..before.len()).map(Slot::new);
        let changes = slots.filter_map(|slot| both(slot).map(|(was, now)| (slot, was, now))).filter(is_news);
        if !change.opening || self.seen.iter().any(|seen| seen.told == Seen::Shuffle) {
            account.add(None, change.of_counters(&changes.collect::<Vec<_>>(), !account.gains.is_empty()));
        }
        let was_hidden = change.before.unseen.iter().flat_map(|unseen| &unseen.counters);
        let uncovered = was_hidden.filter(|&&slot| !change.ends_game && rules.counter_of(slot).scope != Scope::Place);
        account.add(None, uncovered.filter_map(|&slot| Some(change.of_value(slot, after[slot.index()]?))));
    }
}

/// The owner of each piece that is known to be on a place, with the piece unless it lies face down.
fn standing(view: &Position, place: PlaceId) -> impl Iterator<Item = (PlayerId, Option<Piece>)> {
    let face_down = view.unseen.iter().flat_map(|unseen| &unseen.face_down).filter(move |piece| piece.0 == place);
    let open = view.pieces[place.index()].iter().map(|&piece| (piece.owner, Some(piece)));
    open.chain(face_down.map(|&(_, owner)| (owner, None)))
}
