//! What each party may see. Every channel to a client is made here, or from the log.

use houserules_analysis::scores;
use houserules_engine::{Action, Game, Move, Next, Position};
use houserules_notation::{list_moves, write_position};
use houserules_rules::{PlaceId, Places, PlayerId, Slot};
use houserules_view::Accent;

use super::log::{Entry, turns};
use super::{Table, keeps_to};
use crate::pointing::Flicks;
use crate::{Board, Dice, Party, Prompt, Sitter, State, Tally, View, Wait};

/// In frames.
const LINGERING: usize = 50;

impl Table {
    pub fn view(&self, party: Party) -> View {
        let (mut game, log) = self.moment(party);
        let (position, browsing) = (self.visible(game.as_mut(), party), self.browsing(party));
        let is_asked = self.turn_of(party).is_some() && browsing.is_none();
        let (facing, tally) = (self.facing(party), self.tally());
        let this_game = log.rsplit(|entry| entry.last_board.is_some()).next().unwrap_or_default();
        let sitter = |player: PlayerId| Sitter {
            name: self.name(player).to_owned(),
            seat: self.terms.seats[game.seat_of(player).index()],
            is_you: facing.is_some_and(|side| self.game.seat_of(side) == game.seat_of(player)),
            time_left: self.clocks.left.get(game.seat_of(player).index()).copied(),
            pips: self.course.pips(&position, player),
            match_points: self.rules.match_slot(player).map(|slot| game.counter(slot)),
            captured: this_game
                .iter()
                .filter(|entry| entry.player == player)
                .flat_map(|it| it.captured.clone())
                .collect(),
        };
        let mut accents = self.accents(game.as_ref(), this_game, self.better_move(party));
        if is_asked {
            accents.extend(self.pointed_accents());
        }
        let latest = self.log.last().filter(|entry| !entry.unseen);
        View {
            revision: self.revision,
            wait: self.wait(),
            status: browsing.as_ref().map_or_else(|| self.status(), |browsing| browsing.heading()),
            sitters: self.rules.player_ids().map(sitter).collect(),
            facing,
            accents,
            finish: self.course.finish.iter().collect(),
            labels: self.labels(is_asked, facing.unwrap_or(game.mover())),
            dice: self.dice(game.as_ref(), this_game),
            prompt: is_asked.then(|| self.prompt(party)),
            question: self.question_for(party).cloned(),
            buttons: self.buttons(party).into_iter().map(|(button, _)| button).collect(),
            controls: self.controls(party).into_iter().map(Into::into).collect(),
            turns: self.listed_turns(),
            latest: latest.map(|entry| (self.with_lessons(entry), !entry.closed)),
            sheet: self.sheet(game.as_ref(), this_game),
            browsing,
            ending: self.ending(),
            tally: (tally.games > 0).then(|| Tally {
                wins: self.rules.player_ids().map(|side| tally.wins[game.seat_of(side).index()]).collect(),
                ..tally
            }),
            game_number: self.rules.course.is_match().then(|| game.game_number()),
            elapsed: self.clocks.elapsed,
            board: board(game.as_ref(), position),
        }
    }

    /// The present state of play, with the moves in the spelling that programs rely on.
    pub fn state(&self, party: Party) -> State {
        let mut game = self.game.fork();
        let mut moves = self.turn_of(party).map(|_| list_moves(game.as_mut())).unwrap_or_default();
        moves.retain(|(_, actions)| actions.first().is_none_or(|first| keeps_to(self.touched, first)));
        let names = self.rules.players.iter().map(|player| player.name.clone());
        State {
            to_move: if let Wait::Person(player) = self.wait() { Some(self.name(player).to_owned()) } else { None },
            moves: moves.into_iter().map(|(text, _)| text).collect(),
            position: write_position(&self.rules, &self.visible(game.as_mut(), party)),
            scores: names.zip(scores(game.as_ref()).unwrap_or_default()).collect(),
        }
    }

    /// The board at even intervals while the discs of the latest move slide. If that move ended a game of a match, its
    /// last position stays for a while. After any other move there is nothing to show.
    pub fn slide(&self) -> Vec<Board> {
        if let Some(last) = self.log.last().and_then(|entry| entry.last_board.clone()) {
            return vec![last; LINGERING];
        }
        let frames = || {
            let entry = self.log.last().filter(|_| self.rules.board.disc_shift.is_some() && !self.secret)?;
            let ([.., Action::Move(made)], mut game) = (&entry.actions[..], self.game.fork()) else { return None };
            game.undo();
            Flicks::of(&self.rules, entry.player, made)?.frames(
                game.as_ref(),
                made,
                &board(game.as_ref(), game.position()),
            )
        };
        frames().unwrap_or_default()
    }

    /// As `--position` takes it.
    pub(super) fn position_text(&self, party: Party) -> String {
        write_position(&self.rules, &self.visible(self.moment(party).0.as_mut(), party))
    }

    /// The position without what is hidden from the party's person who is to move, or else from any of them. An
    /// onlooker sees only what all the people see.
    pub(crate) fn visible(&self, game: &mut dyn Game, party: Party) -> Position {
        let is_seated = party.overlaps(self.everybody());
        let viewers: Vec<_> = match (self.wait(), self.turn_of(party)) {
            _ if !self.secret => Vec::new(),
            (Wait::Look, _) if is_seated => Vec::new(),
            (Wait::Nobody, _) if self.fault().is_none() => Vec::new(),
            (_, Some(player)) if self.is_person(player) => vec![player],
            _ => self.seats_of(if is_seated { party } else { self.everybody() }).collect(),
        };
        let mut position = game.position();
        for viewer in viewers {
            let view = game.view(viewer);
            for (pieces, seen) in position.pieces.iter_mut().zip(&view.pieces) {
                pieces.retain(|piece| seen.contains(piece));
            }
            (position.counters, position.marks) = (view.counters, view.marks);
        }
        position
    }

    fn accents(&self, game: &dyn Game, log: &[Entry], better: Option<Move>) -> Vec<(PlaceId, Accent)> {
        let places = |turn: &[Entry]| turn.iter().fold(Places::NONE, |all, entry| all | entry.places);
        let last_move = turns(log).rev().take(self.rules.players.len()).map(places).find(|all| !all.is_empty());
        let under_way = log.last().filter(|entry| !entry.closed && !self.secret).into_iter();
        let victims = under_way.flat_map(|entry| &entry.actions).filter_map(|action| action.as_move()?.victim());
        let jumped = victims.filter(|&place| game.top(place).is_some_and(|piece| piece.owner != game.mover()));
        let marked = [
            (last_move.unwrap_or_default(), Accent::LastMove),
            (jumped.collect(), Accent::Jumped),
            (log.last().map(|entry| entry.checks).unwrap_or_default(), Accent::Check),
            (better.iter().flat_map(|made| [made.from(), made.to()]).flatten().collect(), Accent::Chosen),
        ];
        marked.into_iter().flat_map(|(places, accent)| places.iter().map(move |place| (place, accent))).collect()
    }

    /// What to type for the places that are chosen by a number, or else the reader's own numbers.
    fn labels(&self, is_asked: bool, reader: PlayerId) -> Vec<(PlaceId, String)> {
        let board = &self.rules.board;
        let numbered = if is_asked { self.numbered_moves() } else { Vec::new() };
        if !numbered.is_empty() {
            return numbered
                .into_iter()
                .take(board.places.len())
                .map(|(place, it)| (place, self.spell(&[it])))
                .collect();
        }
        let is_renumbered = board.on_board.iter().any(|place| self.scribe.name(reader, place) != board.name(place));
        let places = (board.on_board | board.areas).iter().filter(|_| is_renumbered);
        places.map(|place| (place, self.scribe.name(reader, place))).collect()
    }

    fn dice(&self, game: &dyn Game, log: &[Entry]) -> Option<Dice> {
        let in_play = game.dice();
        if matches!(game.next(), Next::Choose(_)) && !in_play.is_empty() {
            return Some(Dice { faces: in_play, thrown_by: None });
        }
        let thrown = |entry: &Entry| Some(Dice { faces: entry.dice()?, thrown_by: Some(entry.told.player.clone()) });
        turns(log).rev().take(2).flat_map(|turn| turn.iter().rev()).find_map(thrown)
    }

    fn prompt(&self, party: Party) -> Prompt {
        let offers = |test: fn(&Action) -> bool| self.decisions().any(|action| test(&action));
        let words = [
            (offers(|action| matches!(action, Action::Keep(_))), "keep FACES"),
            (offers(|action| *action == Action::Roll), "roll"),
            (offers(|action| *action == Action::Stop), "stop"),
            (offers(|action| *action == Action::Pass), "pass"),
            (offers(|action| *action == Action::Skip), if self.skips_to_throw() { "roll" } else { "skip" }),
        ];
        let mut words: Vec<String> = words.into_iter().filter(|word| word.0).map(|word| word.1.to_owned()).collect();
        let choices = self.choices_to_name().unwrap_or_default();
        let named = if choices.is_empty() { self.named_moves() } else { Vec::new() };
        let later = self.named_after_skipping().into_iter().map(|(text, _)| text);
        words.splice(..0, named.iter().map(|&action| self.spell(&[action])).chain(later));
        Prompt {
            opens_turn: !self.game.turn_begun(),
            formality: self.formality(party),
            wants_dice: self.terms.real_dice && matches!(self.game.next(), Next::Throw(..)),
            words,
            has_moves: self.decisions().any(|action| action.as_move().is_some() && !named.contains(&action)),
            example: self.example(party),
            choices,
            obligations: self.obligations(),
            ..self.pointed_prompt()
        }
    }

    /// The commands of the sitting that the party can give now.
    pub(crate) fn controls(&self, party: Party) -> Vec<&'static str> {
        let (is_seated, is_on) = (party.overlaps(self.everybody()), self.wait() != Wait::Nobody);
        let steps = self.may_browse();
        let all = [("<", steps), (">", steps), ("hint", is_seated && is_on), ("undo", is_seated && !self.secret)];
        let all = all.into_iter().chain(["draw", "resign"].map(|word| (word, is_seated && is_on)));
        all.filter(|control| control.1).map(|control| control.0).collect()
    }
}

pub(super) fn board(game: &dyn Game, position: Position) -> Board {
    let Position { mover, pieces, finished, lost, counters, .. } = position;
    let counters = (0..counters.len()).map(|slot| game.counter(Slot::new(slot))).collect();
    Board { mover, pieces, counters, finished, lost }
}
