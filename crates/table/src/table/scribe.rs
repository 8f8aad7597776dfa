//! Plays actions, and writes their entry in the log.

use std::sync::Arc;

use houserules_analysis::winners;
use houserules_engine::{Action, Game, Move, Next, Tally, finished_game};
use houserules_notation::{Algebraic, Family, is_shuffling, own_name, write_actions, write_as_player};
use houserules_rules::{PlaceId, PlayerId, Rules, Scope, Slot};

use super::effects::Change;
use super::log::{Entry, Telling};
use crate::wording::card_or_tile;
use crate::{Deed, Effect};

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
    pub rules: Arc<Rules>,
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

    /// Applies the actions, and notes what they did for those who see everything.
    pub fn play_openly(&mut self, game: &mut dyn Game, first: usize, actions: Vec<Action>) -> Entry {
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

/// Each player's points in this game, if it keeps any.
fn scores(game: &dyn Game) -> Option<Vec<i32>> {
    game.rules().player_ids().map(|player| Some(game.counter(game.rules().score_slot(player)?))).collect()
}

pub(super) fn deed(actions: &[Action], drawn: bool, text: &str) -> Deed {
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
