//! Gives each entry of a game with secrets a telling for every seat, and one for onlookers.

use houserules_engine::{
    Action, Game, Move, Observation, Piece, Position, Showing, Shown, Told as Seen, Viewer, observe,
};
use houserules_notation::write_seen;
use houserules_rules::{PlaceId, PlayerId};

use super::effects::{Account, Change};
use super::log::{Entry, Eyes, Telling};
use super::scribe::{Scribe, deed};
use super::witness::{Witness, seen_counters, spoken_move};
use crate::{Deed, Effect, Told};

impl Scribe {
    /// The entry for what the rules show before the first action of a game that stands at its setup, if they do.
    pub fn begin(&self, game: &dyn Game) -> Option<Entry> {
        let (rules, mut game) = (&*self.rules, game.fork());
        let showings = Some(game.restart_showing()).filter(|showings| !showings.is_empty())?;
        let (player, veil) = (game.mover(), game.veil(None));
        let view = game.view_through(&veil);
        let shown_to = |viewer| showings.iter().filter(|showing| showing.is_for(viewer)).cloned().collect::<Vec<_>>();
        let glimpse = glimpsed(&shown_to(None), &view);
        let telling = |mut showings: Vec<Showing>| {
            let is_private = showings.iter().any(|showing| showing.to.is_some());
            showings.retain(|showing| is_put_in_words(showing, &glimpse));
            let name = &|place| self.name(player, place);
            let (change, mut account) = (Change::seen(rules, name, player, [&view; 2], &showings), Account::new(rules));
            change.note_showings(&mut account);
            let name = change.player_name(player);
            Telling { is_private, ..Telling::new(&name, Deed::Begins, String::new(), String::new(), &change, account) }
        };
        let viewers = viewers(game.as_ref()).into_iter().filter(|_| rules.has_secrets());
        Some(Entry {
            player,
            seat: player.index(),
            first: 0,
            actions: Vec::new(),
            parts: viewers.map(|viewer| telling(shown_to(viewer))).collect(),
            whole: telling(showings.clone()),
            glimpse,
            turn: None,
            ends_game: false,
            round: None,
            closed: true,
            by_chance: false,
            sets_out: true,
        })
    }

    /// Applies the actions, and notes what they did.
    pub fn play(&mut self, game: &mut dyn Game, first: usize, actions: Vec<Action>) -> Entry {
        if !self.rules.has_secrets() {
            return self.play_openly(game, first, actions);
        }
        let (number, opening) = (game.game_number(), game.in_opening());
        let viewers = viewers(game);
        let view = |&viewer: &Viewer| {
            let veil = game.veil(viewer);
            let view = game.view_through(&veil);
            Looking { viewer, counters: seen_counters(game, &view), before: view, seen: Vec::new() }
        };
        let mut lookings: Vec<Looking> = viewers.iter().map(view).collect();
        for &action in &actions {
            lookings.iter_mut().zip(observe(game, action, &viewers)).for_each(|(it, seen)| it.seen.push(seen));
        }
        actions.iter().for_each(|_| _ = game.undo());
        let mut entry = self.play_openly(game, first, actions);
        let public = &lookings[viewers.len() - 1];
        if opening || game.game_number() != number {
            entry.glimpse = public.seen.last().map(|it| glimpsed(&it.showings, &it.view)).unwrap_or_default();
        }
        entry.parts = lookings.iter().map(|looking| self.witness(game, &entry, looking, opening)).collect();
        let Told { deed, outcomes, .. } = entry.to(Eyes::Onlooker).told.clone();
        for (part, looking) in entry.parts.iter_mut().zip(&lookings) {
            let sees_more = looking.in_sight(looking.viewer).ne(public.in_sight(looking.viewer));
            part.is_private = part.told.deed != deed || part.told.outcomes != outcomes || sees_more;
        }
        entry
    }

    /// Of the game it reads only what is the same for all: whether it is over, and how one game of a match has ended.
    fn witness(&self, game: &dyn Game, entry: &Entry, looking: &Looking, opening: bool) -> Telling {
        let (rules, player, seen) = (&*self.rules, entry.player, &looking.seen[..]);
        let after = seen.last().map_or(&looking.before, |seen| &seen.view);
        let whole = |seen: &Observation| if let Seen::Whole(action) = seen.told { Some(action) } else { None };
        let actions: Vec<Action> = seen.iter().filter_map(whole).collect();
        let moves: Vec<Move> = actions.iter().filter_map(Action::as_move).collect();
        let mut showings: Vec<Showing> = seen.iter().flat_map(|seen| seen.showings.clone()).collect();
        showings.retain(|showing| is_put_in_words(showing, &entry.glimpse));
        let name = &|place| self.name(player, place);
        let change = Change::seen(rules, name, player, [&looking.before, after], &showings);
        let change = Change { moves: &moves, opening, ends_game: after.unseen.is_none(), ..change };
        let counters = [&looking.counters[..], &seen_counters(game, after)];
        let witness = Witness { change, viewer: looking.viewer, seen, counters };
        let mut account = witness.account(!entry.ends_game);
        let of_match = |effect: &&Effect| matches!(effect, Effect::EndsGame { .. } | Effect::SidesChange);
        account.add(None, entry.whole.told.outcomes.iter().flat_map(|it| &it.effects).filter(of_match).cloned());
        let own = &entry.whole;
        let (deed, text, spoken) = match (witness.unseen_deed(), moves.first()) {
            (Some((deed, text)), _) => (deed, text.clone(), text),
            (None, Some(&made)) => {
                let deed = deed(&actions, entry.by_chance, &spoken_move(rules, player, made));
                match looking.viewer == Some(player) && !entry.by_chance {
                    true => (deed, own.told.text.clone(), own.spoken.clone()),
                    false => (deed, write_seen(rules, made), write_seen(rules, made)),
                }
            }
            (None, None) => (own.told.deed.clone(), own.told.text.clone(), own.spoken.clone()),
        };
        let telling = Telling::new(&own.told.player, deed, text, spoken, &witness.change, account);
        Telling { places: witness.places(), ..telling }
    }
}

/// The side of each seat, and then an onlooker.
fn viewers(game: &dyn Game) -> Vec<Viewer> {
    let mut sides: Vec<PlayerId> = game.rules().player_ids().collect();
    sides.sort_by_key(|&side| game.seat_of(side));
    sides.into_iter().map(Some).chain([None]).collect()
}

/// The pieces that are shown, and then out of sight.
fn glimpsed(showings: &[Showing], view: &Position) -> Vec<(PlaceId, Piece)> {
    let shown = showings.iter().flat_map(|it| if let Shown::Pieces(pieces) = &it.shown { &pieces[..] } else { &[] });
    shown.copied().filter(|(place, piece)| !view.pieces[place.index()].contains(piece)).collect()
}

/// Pieces that everybody gets one look at are not listed too, since the list would stay.
fn is_put_in_words(showing: &Showing, glimpse: &[(PlaceId, Piece)]) -> bool {
    glimpse.is_empty() || showing.to.is_some() || !matches!(showing.shown, Shown::Pieces(_))
}

/// One viewer's view and counters before an entry, and their observations of it.
struct Looking {
    viewer: Viewer,
    before: Position,
    counters: Vec<Option<i32>>,
    seen: Vec<Observation>,
}

impl Looking {
    /// The pieces that are in sight afterwards, but for those of one player.
    fn in_sight(&self, but: Viewer) -> impl Iterator<Item = (usize, Piece)> {
        let places = self.seen.last().into_iter().flat_map(|seen| seen.view.pieces.iter().enumerate());
        let pieces = places.flat_map(|(place, pieces)| pieces.iter().map(move |&piece| (place, piece)));
        pieces.filter(move |(_, piece)| Some(piece.owner) != but)
    }
}
