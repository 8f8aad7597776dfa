//! What has been played, in the portions in which it is told, listed and saved.

use houserules_analysis::scores;
use houserules_engine::{Action, Dice, Game, Move, Next};
use houserules_notation::{Algebraic, Family, write_actions};
use houserules_rules::{EntryId, Places, PlayerId, Rules};

use super::{causes, news};

/// One player's actions up to a throw, the end of the turn or another player's decision.
pub struct Entry {
    pub player: PlayerId,
    /// How many actions came before it in the game.
    pub(super) first: usize,
    pub actions: Vec<Action>,
    /// As `--after` takes it.
    pub text: String,
    /// For the list of moves: algebraic notation where that is the custom, and dice in brackets.
    pub short: String,
    /// What came of it, in phrases.
    pub news: Vec<String>,
    /// The rules that made a throw score or move a piece, where that is not plain.
    pub reasons: Vec<String>,
    /// The places to draw the eye to.
    pub places: Places,
    /// What each player's score changed by.
    pub gains: Vec<i32>,
    /// Whose turn it was made in, and how many turns came before. `None` in the opening and for a call of time.
    pub turn: Option<(PlayerId, u32)>,
    pub gives_check: bool,
    /// No more actions will join it.
    pub closed: bool,
    pub(super) by_chance: bool,
    /// It sets out pieces that nobody may see yet.
    pub unseen: bool,
}

/// Writes the entries of one game.
pub(super) struct Scribe {
    algebraic: Option<Algebraic>,
    /// Whether moves are listed in algebraic notation, which suits neither dice, nor holes, nor a single kind of piece.
    is_customary: bool,
    noteworthy: Vec<EntryId>,
}

impl Scribe {
    pub fn new(rules: &Rules) -> Self {
        let algebraic = (Family::of(rules) == Some(Family::Chess)).then(|| Algebraic::new(rules));
        let is_whole = rules.board.on_board.len() + rules.board.areas.len() == rules.board.places.len();
        let is_customary = is_whole && rules.kinds.len() > 1 && !rules.has_chance();
        Self { algebraic, is_customary, noteworthy: causes::noteworthy(rules) }
    }

    /// The names of the noteworthy rules behind the actions that were applied last.
    fn reasons(&self, game: &mut dyn Game, actions: &[Action]) -> Vec<String> {
        if self.noteworthy.is_empty() {
            return Vec::new();
        }
        let at_work = causes::behind(game, actions).into_iter().filter(|id| self.noteworthy.contains(id));
        at_work.map(|id| game.rules().entry(id).name.replace('_', " ")).collect()
    }

    /// Applies the actions, and notes what they did.
    pub fn play(&mut self, game: &mut dyn Game, first: usize, actions: Vec<Action>) -> Entry {
        let (asked, mover, turns, opening) = (game.next(), game.mover(), game.turns(), game.in_opening());
        let player = match asked {
            Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player) => player,
            Next::Over(_) | Next::Broken => mover,
        };
        let text = write_actions(game, &actions);
        let moves: Vec<Move> = actions.iter().filter_map(Action::as_move).collect();
        let algebraic =
            self.algebraic.as_mut().filter(|_| !moves.is_empty()).map(|algebraic| algebraic.write(game, &actions));
        let (before, old_scores) = (game.position(), scores(game).unwrap_or_default());
        actions.iter().for_each(|&action| game.apply(action));
        let (after, new_scores) = (game.position(), scores(game).unwrap_or_default());

        let is_eventful = moves.is_empty() && (old_scores != new_scores || before.pieces != after.pieces);
        let reasons = if is_eventful { self.reasons(game, &actions) } else { Vec::new() };
        let (rules, drawn) = (game.rules(), matches!(asked, Next::Draw(_)));
        let closed = match actions.last() {
            Some(Action::Roll | Action::Keep(_)) => !matches!(game.next(), Next::Throw(..)),
            Some(Action::Throw(_) | Action::Time(_)) => true,
            _ => drawn || opening || game.turns() != turns || !game.turn_begun() || game.next() != asked,
        };
        let gains: Vec<i32> = new_scores.iter().zip(&old_scores).map(|(new, old)| new - old).collect();
        let gives_check = algebraic.as_ref().is_some_and(|word| word.ends_with('+'));
        let change = news::Change { rules, player, moves: &moves, before: &before, after: &after };
        let mut news = [change.of_pieces(), change.of_scores(&gains, &new_scores), change.of_players()].concat();
        news.extend(gives_check.then(|| "check".to_owned()));
        if opening && !game.in_opening() && !drawn {
            news.push(format!("{} starts", rules.players[game.mover().index()].name));
        }
        let algebraic = algebraic.filter(|_| closed && self.is_customary).map(|word| word.replace(',', " "));
        let short = algebraic.unwrap_or_else(|| match actions.last() {
            Some(Action::Throw(_)) => {
                let arrival = change.arrival().map(|place| format!(" to {place}"));
                format!("{}]{}", text.replacen("roll ", "[", 1), arrival.unwrap_or_default())
            }
            _ => text.clone(),
        });
        Entry {
            reasons,
            player,
            first,
            text,
            short,
            news,
            places: change.places(),
            gains,
            turn: (!opening && !matches!(actions[..], [Action::Time(_)])).then_some((mover, turns)),
            gives_check,
            closed,
            by_chance: drawn || actions.iter().any(|action| matches!(action, Action::Throw(_))),
            unseen: drawn && rules.has_secrets(),
            actions,
        }
    }
}

impl Entry {
    /// The dice that lie on the table after it, if it is a throw.
    pub fn dice(&self) -> Option<Vec<u8>> {
        match self.actions[..] {
            [.., Action::Keep(kept), Action::Throw(thrown)] => Some([kept.faces(), thrown.faces()].concat()),
            [.., Action::Throw(thrown)] => Some(thrown.faces().to_vec()),
            _ => None,
        }
    }

    /// One sentence, like `white plays e4-d5: takes pawn on d5.`
    pub fn story(&self, rules: &Rules) -> String {
        let name = &rules.players[self.player.index()].name;
        let deed = match self.actions[..] {
            [Action::Time(minutes)] => format!("The clock shows {}", houserules_analysis::counted(minutes, "minute")),
            [Action::Throw(dice)] | [Action::Roll, Action::Throw(dice)] => format!("{name} throws {}", faces(dice)),
            [Action::Keep(kept), Action::Throw(dice)] => {
                format!("{name} keeps {} and throws {}", faces(kept), faces(dice))
            }
            [Action::Stop] => format!("{name} stops"),
            [Action::Pass] => format!("{name} passes"),
            [Action::Move(_)] if self.by_chance => format!("Chance plays {} for {name}", self.text),
            _ => format!("{name} plays {}", self.text),
        };
        let reasons = if self.reasons.is_empty() { String::new() } else { format!(" ({})", self.reasons.join(", ")) };
        if self.news.is_empty() { deed + "." } else { format!("{deed}: {}{reasons}.", self.news.join("; ")) }
    }
}

fn faces(dice: Dice) -> String {
    dice.faces().iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
}
