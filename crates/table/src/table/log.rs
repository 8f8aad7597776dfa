//! What has been played, in the portions in which it is told, listed and saved.

use std::sync::Arc;

use houserules_analysis::winners;
use houserules_engine::{Action, Game, Move, Next, Piece, Tally, finished_game};
use houserules_notation::{Algebraic, Family, own_name, write_actions, write_as_player};
use houserules_rules::{EntryId, PlaceId, Places, PlayerId, Rules, Scope, Slot};

use super::effects::{Change, Gain};
use crate::{Board, Deed, Effect, Told};

/// One player's actions up to a throw, the end of the turn or another player's decision.
pub(super) struct Entry {
    pub player: PlayerId,
    /// How many actions came before it in the game.
    pub first: usize,
    pub actions: Vec<Action>,
    pub told: Told,
    /// As the player would type it.
    pub spoken: String,
    /// For the list of moves: algebraic notation where that is the custom, and dice in brackets.
    pub short: String,
    /// The rules that came into play, and those of them that are worth quoting once.
    pub causes: Vec<EntryId>,
    pub teaches: Vec<EntryId>,
    /// The places to draw the eye to.
    pub places: Places,
    pub gains: Vec<Gain>,
    pub captured: Vec<Piece>,
    /// The pieces that it leaves in check.
    pub checks: Places,
    /// Whose turn it was made in, and how many turns came before. `None` in the opening and for a call of time.
    pub turn: Option<(PlayerId, u32)>,
    /// The last position of the game that it ends, if the match then goes on.
    pub last_board: Option<Board>,
    /// If the rules count rounds.
    pub round: Option<i32>,
    /// No more actions will join it.
    pub closed: bool,
    pub by_chance: bool,
    /// It sets out pieces that nobody may see yet.
    pub unseen: bool,
}

impl Entry {
    /// How many actions had been played after it.
    pub fn end(&self) -> usize {
        self.first + self.actions.len()
    }

    /// The dice that lie on the table after it, if it is a throw.
    pub fn dice(&self) -> Option<Vec<u8>> {
        if let Deed::Throws { kept, thrown } = &self.told.deed { Some([&kept[..], thrown].concat()) } else { None }
    }
}

/// The entries of each turn that may be seen. One of the opening, or a call of time, stands alone.
pub(super) fn turns(log: &[Entry]) -> impl DoubleEndedIterator<Item = &[Entry]> {
    log.chunk_by(|one, next| one.turn.is_some() && one.turn == next.turn).filter(|turn| !turn[0].unseen)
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
        let (asked, mover, turns, opening) = (game.next(), game.mover(), game.turns(), game.in_opening());
        let player = match asked {
            Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player) => player,
            Next::Over(_) | Next::Broken => mover,
        };
        let text = write_actions(game, &actions);
        let spoken =
            if self.own_numbers && counts_otherwise(game) { spell(game, &actions, true) } else { text.clone() };
        let moves: Vec<Move> = actions.iter().filter_map(Action::as_move).collect();
        let algebraic =
            self.algebraic.as_mut().filter(|_| !moves.is_empty()).map(|algebraic| algebraic.write(game, &actions));
        let (round, before, old_scores) = (self.round.map(|slot| game.counter(slot)), game.position(), scores(game));
        let (number, seat, mut finished) = (game.game_number(), game.seat_of(player), None);
        for &action in &actions {
            finished = finished.or_else(|| finished_game(game, action));
            game.apply(action);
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
            Some(Action::Roll | Action::Keep(_)) => !matches!(game.next(), Next::Throw(..)),
            Some(Action::Skip) if !ends_turn && matches!(game.next(), Next::Throw(next, _) if next == player) => false,
            Some(Action::Throw(_) | Action::Time(_)) => true,
            _ => drawn || opening || ends_turn || !game.turn_begun() || game.next() != asked,
        };
        let deed = deed(&actions, drawn, &spoken);
        let is_throw = matches!(deed, Deed::Throws { .. });
        let (rules, before, after, steps, scores) = (&*self.rules, &before, &after, &steps[..], scores.collect());
        let name = &|place| self.name(player, place);
        let change = Change {
            rules,
            name,
            player,
            moves: &moves,
            before,
            after,
            steps,
            scores,
            opening,
            is_throw,
            ends_turn,
            ends_game,
        };
        let mut account = change.account();
        let next = game.mover();
        let checks = game.check(next).filter(|_| !rules.has_secrets()).map(|check| check.royal).unwrap_or_default();
        account.add(None, (!checks.is_empty() && next != player).then_some(Effect::Check));
        if let Some(Next::Over(outcome)) = finished.as_ref().map(|finished| finished.next()) {
            let winners = winners(rules, outcome).into_iter().map(str::to_owned).collect();
            account.add(Some(outcome.rule), [Effect::EndsGame { number, winners }]);
        }
        account.add(None, (game.seat_of(player) != seat).then_some(Effect::SidesChange));
        if opening && !game.in_opening() && !drawn {
            account.add(None, [Effect::Starts { player: rules.players[game.mover().index()].name.clone() }]);
        }
        let algebraic = algebraic.filter(|_| closed && self.is_customary).map(|word| word.replace(',', " "));
        let short = algebraic.unwrap_or_else(|| match actions.last() {
            Some(Action::Throw(_)) => {
                let arrival = change.arrival().map(|place| format!(" to {place}"));
                format!(
                    "{}]{}",
                    spoken.trim_start_matches("skip ").replacen("roll ", "[", 1),
                    arrival.unwrap_or_default()
                )
            }
            _ => spoken.clone(),
        });
        let name = rules.players[player.index()].name.clone();
        Entry {
            player,
            first,
            told: Told { player: name, deed, text, outcomes: account.outcomes, lessons: Vec::new() },
            spoken,
            short,
            causes: account.causes,
            teaches: account.teaches,
            places: change.places(),
            gains: account.gains,
            captured: account.captured,
            checks,
            turn: (!opening && !matches!(actions[..], [Action::Time(_)])).then_some((mover, turns)),
            last_board: finished.map(|game| super::sight::board(game.as_ref(), game.position())),
            round,
            closed,
            by_chance: drawn || actions.iter().any(|action| matches!(action, Action::Throw(_))),
            unseen: drawn && rules.has_secrets(),
            actions,
        }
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
