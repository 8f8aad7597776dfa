//! What has been played, in the portions in which it is told, listed and saved.

use std::sync::Arc;

use houserules_analysis::winners;
use houserules_engine::{
    Action, Game, Move, Next, Observation, Piece, Position, Showing, Shown, Tally, Told as Seen, Viewer, finished_game,
    observe,
};
use houserules_notation::{Algebraic, Family, is_shuffling, own_name, write_actions, write_as_player, write_seen};
use houserules_rules::{EntryId, PlaceId, Places, PlayerId, Rules, Scope, Slot};

use super::effects::{Account, Change, Gain};
use super::witness::{Witness, glimpsed, seen_counters, spoken_move};
use crate::wording::card_or_tile;
use crate::{Board, Deed, Effect, Told};

/// Whose knowledge something is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Eyes {
    /// Nothing is hidden.
    All,
    /// Those of the person who began the game in this seat.
    Seat(usize),
    Onlooker,
}

/// One player's actions up to a throw, the end of the turn or another player's decision. In a game with secrets each
/// decision stands alone. So does a shuffle.
pub(super) struct Entry {
    pub player: PlayerId,
    /// Where that player's person began the game.
    pub seat: usize,
    /// How many actions came before it in the game.
    pub first: usize,
    pub actions: Vec<Action>,
    whole: Telling,
    /// In a game with secrets: for each seat, and then for an onlooker.
    parts: Vec<Telling>,
    /// The hidden pieces that it lets everybody look at once, before play begins.
    pub glimpse: Vec<(PlaceId, Piece)>,
    /// Whose turn it was made in, and how many turns came before. `None` in the opening and for a call of time.
    pub turn: Option<(PlayerId, u32)>,
    /// It ends a game of a match, which goes on.
    pub ends_game: bool,
    /// If the rules count rounds.
    pub round: Option<i32>,
    /// No more actions will join it.
    pub closed: bool,
    pub by_chance: bool,
    /// Chance sets out a piece in a game with secrets. That is not listed.
    pub sets_out: bool,
}

/// As much of an entry as some eyes see.
pub(super) struct Telling {
    pub told: Told,
    /// As the player would type it.
    pub spoken: String,
    /// For the list of moves: algebraic notation where that is the custom, and dice in brackets.
    pub short: String,
    /// The moves that are seen whole.
    pub moves: Vec<Move>,
    /// The rules that came into play, and those of them that are worth quoting once.
    pub causes: Vec<EntryId>,
    pub teaches: Vec<EntryId>,
    /// The places to draw the eye to.
    pub places: Places,
    pub gains: Vec<Gain>,
    pub captured: Vec<Piece>,
    /// The pieces that it leaves in check.
    pub checks: Places,
    /// The last position of the game that it ends, if the match then goes on.
    pub last_board: Option<Board>,
    /// It tells its seat more than an onlooker.
    pub is_private: bool,
}

impl Entry {
    /// How many actions had been played after it.
    pub fn end(&self) -> usize {
        self.first + self.actions.len()
    }

    pub fn to(&self, eyes: Eyes) -> &Telling {
        let part = match eyes {
            Eyes::All => None,
            Eyes::Seat(seat) => self.parts.get(seat),
            Eyes::Onlooker => self.parts.last(),
        };
        part.unwrap_or(&self.whole)
    }

    pub fn shuffles(&self) -> bool {
        matches!(self.whole.told.deed, Deed::Shuffles(_))
    }

    /// Whether it is worth a sentence.
    pub fn is_news(&self, eyes: Eyes) -> bool {
        !self.sets_out || eyes != Eyes::All && !self.to(eyes).told.outcomes.is_empty()
    }
}

impl Telling {
    fn new(player: &str, deed: Deed, text: String, spoken: String, change: &Change, account: Account) -> Self {
        let short = match deed {
            Deed::Throws { .. } | Deed::ThrowsUnseen => {
                spoken.trim_start_matches("skip ").replacen("roll ", "[", 1) + "]"
            }
            _ => spoken.clone(),
        };
        let Account { outcomes, causes, teaches, gains, captured, .. } = account;
        let told = Told { player: player.to_owned(), deed, text, outcomes, lessons: Vec::new() };
        let (moves, (places, checks, last_board, is_private)) = (change.moves.to_vec(), Default::default());
        Self { told, spoken, short, moves, causes, teaches, places, gains, captured, checks, last_board, is_private }
    }

    /// The dice that lie on the table after it, if it is a throw.
    pub fn dice(&self) -> Option<Vec<u8>> {
        if let Deed::Throws { kept, thrown } = &self.told.deed { Some([&kept[..], thrown].concat()) } else { None }
    }
}

/// The entries of each turn that is listed. One of the opening, or a call of time, stands alone.
pub(super) fn turns(log: &[Entry]) -> impl DoubleEndedIterator<Item = &[Entry]> {
    let is_listed = |turn: &&[Entry]| !turn[0].sets_out && (turn[0].turn.is_some() || !turn[0].shuffles());
    log.chunk_by(|one, next| one.turn.is_some() && one.turn == next.turn).filter(is_listed)
}

pub(super) fn spell(game: &mut dyn Game, actions: &[Action], own_numbers: bool) -> String {
    if own_numbers { write_as_player(game, actions) } else { write_actions(game, actions) }
}

/// Whether the player whose turn it is has numbers of their own for the places.
pub(super) fn counts_otherwise(game: &dyn Game) -> bool {
    let (rules, board) = (game.rules(), &game.rules().board);
    board.on_board.first().is_some_and(|place| own_name(rules, game.mover(), place) != board.name(place))
}

/// Writes the entries of one set of rules.
pub(super) struct Scribe {
    rules: Arc<Rules>,
    /// Whether places are named as each player counts them.
    pub own_numbers: bool,
    algebraic: Option<Algebraic>,
    /// Whether moves are listed in algebraic notation, which suits neither dice, nor holes, nor a single kind of piece.
    is_customary: bool,
    tally: Tally,
    round: Option<Slot>,
}

impl Scribe {
    pub fn new(game: &dyn Game, own_numbers: bool) -> Self {
        let rules = game.rules();
        let algebraic = (Family::of(rules) == Some(Family::Chess)).then(|| Algebraic::new(rules));
        let is_whole = rules.board.on_board.len() + rules.board.areas.len() == rules.board.places.len();
        let is_customary = is_whole && rules.kinds.len() > 1 && !rules.has_chance();
        let round = rules.counters.iter().find(|counter| counter.scope == Scope::Game && counter.label() == "round");
        let round = round.map(|counter| counter.slot(0));
        Self { rules: Arc::clone(rules), own_numbers, algebraic, is_customary, tally: Tally::new(game), round }
    }

    pub fn name(&self, player: PlayerId, place: PlaceId) -> String {
        if self.own_numbers { own_name(&self.rules, player, place) } else { self.rules.board.name(place).to_owned() }
    }

    /// One decision, as the list of moves would have it.
    pub fn write_alone(&mut self, game: &mut dyn Game, action: Action) -> String {
        match self.algebraic.as_mut().filter(|_| self.is_customary && action.as_move().is_some()) {
            Some(algebraic) => algebraic.write(game, &[action]),
            None => spell(game, &[action], self.own_numbers),
        }
    }

    /// Applies the actions, and notes what they did.
    pub fn play(&mut self, game: &mut dyn Game, first: usize, actions: Vec<Action>) -> Entry {
        if !self.rules.has_secrets() {
            return self.play_openly(game, first, actions);
        }
        let (number, opening) = (game.game_number(), game.in_opening());
        let mut sides: Vec<PlayerId> = self.rules.player_ids().collect();
        sides.sort_by_key(|&side| game.seat_of(side));
        let viewers: Vec<Viewer> = sides.iter().copied().map(Some).chain([None]).collect();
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
        let public = &lookings[sides.len()];
        if opening || game.game_number() != number {
            entry.glimpse = glimpsed(&public.seen);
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
        // The look is all that they get of these.
        showings.retain(|it| entry.glimpse.is_empty() || it.to.is_some() || !matches!(it.shown, Shown::Pieces(_)));
        let change = Change {
            rules,
            name: &|place| self.name(player, place),
            player,
            moves: &moves,
            before: &looking.before,
            after,
            steps: &[],
            showings: &showings,
            scores: Vec::new(),
            opening,
            is_throw: false,
            ends_turn: false,
            ends_game: after.unseen.is_none(),
        };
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

    fn play_openly(&mut self, game: &mut dyn Game, first: usize, actions: Vec<Action>) -> Entry {
        let (asked, mover, turns, opening) = (game.next(), game.mover(), game.turns(), game.in_opening());
        let player = match asked {
            Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player) => player,
            Next::Over(_) | Next::Broken => mover,
        };
        let (text, shuffles, secret) = (write_actions(game, &actions), is_shuffling(game), self.rules.has_secrets());
        let spoken = match shuffles {
            true => "shuffle".to_owned(),
            false if self.own_numbers && counts_otherwise(game) => spell(game, &actions, true),
            false => text.clone(),
        };
        let moves: Vec<Move> = actions.iter().filter_map(Action::as_move).filter(|_| !shuffles).collect();
        let algebraic =
            self.algebraic.as_mut().filter(|_| !moves.is_empty()).map(|algebraic| algebraic.write(game, &actions));
        let (round, before, old_scores) = (self.round.map(|slot| game.counter(slot)), game.position(), scores(game));
        let (number, seat, mut finished, mut showings) = (game.game_number(), game.seat_of(player), None, Vec::new());
        for &action in &actions {
            finished = finished.or_else(|| finished_game(game, action));
            showings.extend(game.apply_showing(action));
        }
        // A match sets the board up again, which is no doing of the move.
        let finished = finished.filter(|_| !matches!(game.next(), Next::Over(_)));
        let result = finished.as_deref().unwrap_or(game);
        let ends_game = matches!(result.next(), Next::Over(_));
        let (after, scores) =
            (result.position(), old_scores.into_iter().flatten().zip(scores(result).unwrap_or_default()));
        let steps = if self.tally.load(&before) { self.tally.effects(&actions) } else { Vec::new() };

        let drawn = matches!(asked, Next::Draw(_));
        let ends_turn = game.turns() != turns;
        let closed = match actions.last() {
            _ if shuffles => !is_shuffling(game),
            Some(Action::Roll | Action::Keep(_)) => !matches!(game.next(), Next::Throw(..)),
            _ if secret => true,
            Some(Action::Skip) if !ends_turn && matches!(game.next(), Next::Throw(next, _) if next == player) => false,
            Some(Action::Throw(_) | Action::Time(_)) => true,
            _ => drawn || opening || ends_turn || !game.turn_begun() || game.next() != asked,
        };
        let deed = if shuffles { Deed::Shuffles(card_or_tile(&self.rules)) } else { deed(&actions, drawn, &spoken) };
        let is_throw = matches!(deed, Deed::Throws { .. });
        let (rules, before, after, steps, scores) = (&*self.rules, &before, &after, &steps[..], scores.collect());
        let change = Change {
            rules,
            name: &|place| self.name(player, place),
            player,
            moves: &moves,
            before,
            after,
            steps,
            showings: &showings,
            scores,
            opening,
            is_throw,
            ends_turn,
            ends_game,
        };
        let mut account = change.account();
        let next = game.mover();
        let checks = game.check(next).map(|check| check.royal).unwrap_or_default();
        account.add(None, (!checks.is_empty() && next != player).then_some(Effect::Check));
        if let Some(Next::Over(outcome)) = finished.as_ref().map(|finished| finished.next()) {
            let winners = winners(rules, outcome).into_iter().map(str::to_owned).collect();
            account.add(Some(outcome.rule), [Effect::EndsGame { number, winners }]);
        }
        account.add(None, (game.seat_of(player) != seat).then_some(Effect::SidesChange));
        if opening && !game.in_opening() && !drawn {
            account.add(None, [Effect::Starts { player: rules.players[game.mover().index()].name.clone() }]);
        }
        let mut whole = Telling::new(&rules.players[player.index()].name, deed, text, spoken, &change, account);
        whole.short.extend(change.arrival().filter(|_| is_throw).map(|place| format!(" to {place}")));
        whole.short = algebraic.filter(|_| closed && self.is_customary).map_or(whole.short, |it| it.replace(',', " "));
        whole.last_board = finished.map(|game| super::sight::board(game.as_ref(), game.position()));
        Entry {
            player,
            seat: seat.index(),
            first,
            ends_game: whole.last_board.is_some(),
            whole: Telling { places: change.places(), checks, ..whole },
            parts: Vec::new(),
            glimpse: Vec::new(),
            turn: (!opening && !matches!(actions[..], [Action::Time(_)])).then_some((mover, turns)),
            round,
            closed,
            by_chance: drawn || actions.iter().any(|action| matches!(action, Action::Throw(_))),
            sets_out: drawn && opening && secret && !shuffles,
            actions,
        }
    }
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

/// Each player's points in this game, if it keeps any.
pub(super) fn scores(game: &dyn Game) -> Option<Vec<i32>> {
    game.rules().player_ids().map(|player| Some(game.counter(game.rules().score_slot(player)?))).collect()
}

fn deed(actions: &[Action], drawn: bool, text: &str) -> Deed {
    match &actions[actions.iter().take_while(|&&action| action == Action::Skip).count()..] {
        [] => Deed::Skips,
        [Action::Time(minutes)] => Deed::Time(*minutes),
        [Action::Throw(dice)] | [Action::Roll, Action::Throw(dice)] => {
            Deed::Throws { kept: Vec::new(), thrown: dice.faces().to_vec() }
        }
        [Action::Keep(kept), Action::Throw(dice)] => {
            Deed::Throws { kept: kept.faces().to_vec(), thrown: dice.faces().to_vec() }
        }
        [Action::Stop] => Deed::Stops,
        [Action::Pass] => Deed::Passes,
        _ if drawn => Deed::IsDealt(text.to_owned()),
        _ => Deed::Plays(text.to_owned()),
    }
}
