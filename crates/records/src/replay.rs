//! Plays a record through, as far as it keeps to the rules.

mod saving;
mod walk;

use std::collections::BTreeMap;

use houserules_engine::{Action, Fault, Game, Next, Position};
use houserules_notation::{
    Cube, Family, MoveError, PositionError, fen_move_number, has_stale_rights, is_shuffled, play_text, quotable,
    read_position, white_and_black,
};
use houserules_rules::PlayerId;
pub(crate) use walk::Stage;

use crate::dialect::{Dialect, Misstep, Step};
use crate::mat::POINTS_TAG;
use crate::portable::Format;
use crate::standards::{GameType, shuffled_start};
use crate::{Closing, Flaw, Note, Party, Record};

/// What came of playing a record. The game is left after the last legal move.
#[derive(Clone, Debug)]
pub struct Replay {
    start: Option<Position>,
    /// What chance and the players did before the first turn, such as a roll-off.
    opening: Vec<Action>,
    /// The actions of each whole turn. A null move has none.
    pub turns: Vec<Vec<Action>>,
    /// Those of a turn that the record leaves unfinished.
    pub unfinished: Vec<Action>,
    /// The positions that are reached otherwise than by the rules, in order.
    leaps: Vec<Leap>,
    /// By the number of turns before them.
    notes: BTreeMap<usize, Vec<Note>>,
    /// The move number of each turn, and last that of the turn to come.
    pub numbers: Vec<u32>,
    /// The winners that the record names, whatever the rules say. None of them in a draw.
    pub recorded: Option<Vec<PlayerId>>,
    /// What a game of a match file is worth to its winner.
    pub points: Option<i32>,
    pub(crate) both_lost: bool,
    pub broken: Option<Break>,
    /// The first position has a right to castle that these rules cannot honour.
    pub has_stale_rights: bool,
    /// How the squares were taken to be named, if that is not what the record says or implies.
    pub guess: Option<String>,
    /// What had to be put right, and where the record contradicts itself.
    pub doubts: Vec<String>,
    pub(crate) dialect: Dialect,
    /// The first two players as the record's score lists them: White first in chess, and in draughts whoever opens.
    pub(crate) order: [PlayerId; 2],
}

/// A null move, which is the last of so many turns, or a position that is set up after them.
#[derive(Clone, Debug)]
struct Leap {
    turns: usize,
    position: Position,
    is_null_move: bool,
}

/// Why a record could not be played to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Break {
    Text(Flaw),
    Position(PositionError),
    Load(Fault),
    /// By its index in the record.
    Move(usize, MoveError),
    /// A null move or a setup that cannot be, by its index among the record's moves.
    Leap(usize, String),
}

impl Replay {
    /// Adjudications are judged only at the end, since players may play on where they could claim a draw. Where the
    /// squares may be named in two ways, the way is taken by which the record goes further.
    pub fn run(game: &mut dyn Game, record: &Record) -> Self {
        let mut dialects = Dialect::all_for(game.rules(), record).into_iter();
        let mut replay = Self::run_in(game, record, dialects.next().unwrap_or(Dialect::Plain));
        if let Some(other) = dialects.next().filter(|_| replay.reach() < usize::MAX && record.saved.is_none())
            && Self::run_in(game.fork().as_mut(), record, other.clone()).reach() > replay.reach()
        {
            replay = Self::run_in(game, record, other);
            replay.guess = Some(match &replay.dialect {
                Dialect::Typed(standard, _) => format!(
                    "the moves do not fit the attributes of its GameType, and were read as `{}` usually has them",
                    standard.number
                ),
                Dialect::RanksFromZero => "its ranks were taken to be counted from 0".to_owned(),
                Dialect::Plain | Dialect::OwnNumbers => "its ranks were taken to be counted from 1".to_owned(),
            });
        }
        replay
    }

    fn run_in(game: &mut dyn Game, record: &Record, dialect: Dialect) -> Self {
        game.set_adjudication(false);
        game.set_single_game(record.stakes.is_some());
        game.restart();
        let first = match (Family::of(game.rules()), dialect.game_type()) {
            (Some(Family::Draughts), Some(game_type)) => game_type.starter(game.rules()),
            (Some(Family::Draughts), None) => game.mover(),
            _ if record.stakes.is_some() => PlayerId(0),
            _ => white_and_black(game.rules())[0],
        };
        let order = [first, PlayerId(1 - first.0)];
        let mut replay = Self {
            start: None,
            opening: Vec::new(),
            turns: Vec::new(),
            unfinished: Vec::new(),
            leaps: Vec::new(),
            notes: BTreeMap::new(),
            numbers: vec![record.tag("FEN").and_then(fen_move_number).unwrap_or(1)],
            recorded: record.winners(game.rules(), order),
            points: None,
            both_lost: record.is_lost_by_both(),
            broken: None,
            has_stale_rights: false,
            guess: None,
            doubts: record.contradiction().into_iter().collect(),
            dialect,
            order,
        };
        let played = replay.set_up(game, record).and_then(|()| replay.play(game, record));
        replay.broken = played.err().or_else(|| record.flaw.clone().map(Break::Text));
        if let Some(closing) = record.closing.filter(|_| replay.broken.is_none()) {
            let in_words = closing.winners(game.rules(), game.mover());
            // A bare `resigns` may be said of either player.
            if replay.recorded.is_some() && replay.recorded != in_words && closing != Closing::LostBy(Party::Mover) {
                replay.doubts.push("its closing words contradict its score, and the score was believed".to_owned());
            }
            replay.recorded = replay.recorded.or(in_words);
        }
        replay.count_points(game, record);
        game.set_adjudication(replay.broken.is_none());
        replay
    }

    /// What a game of a match file is worth. In play for money that depends on rules which the file does not give.
    fn count_points(&mut self, game: &dyn Game, record: &Record) {
        let Some(stakes) = &record.stakes else { return };
        let given = record.tag(POINTS_TAG).and_then(|points| points.parse().ok());
        let before = if stakes.length == 0 {
            0
        } else {
            stakes.scores.iter().fold(0i32, |all, &score| all.saturating_add(score))
        };
        let now = |cube: Cube| game.rules().player_ids().map(|player| cube.score(game, player)).sum::<i32>();
        let by_rules =
            Cube::of(game.rules()).filter(|_| matches!(game.next(), Next::Over(_))).map(|cube| now(cube) - before);
        self.points = if stakes.length == 0 { given.or(by_rules) } else { by_rules.or(given) };
        // Some programs count no more points than the winner still needed.
        let is_enough = |given: i32| {
            stakes.scores.iter().any(|score| i64::from(*score) + i64::from(given) == i64::from(stakes.length))
        };
        if let Some((given, points)) =
            given.zip(self.points).filter(|&(given, points)| given != points && !(given < points && is_enough(given)))
        {
            self.doubts.push(format!("the record gives {given} for the game, and the rules {points}"));
        }
    }

    fn set_up(&mut self, game: &mut dyn Game, record: &Record) -> Result<(), Break> {
        let (rules, is_saved) = (game.rules().clone(), record.saved.is_some());
        if let Some(value) = record.tag("GameType").filter(|value| !is_saved && value.contains(','))
            && let Some(given) = GameType::parse(value)
            && !given.fits(&rules)
            && GameType::parse(&given.number).is_some_and(|standard| standard.fits(&rules))
        {
            let cause =
                format!("the GameType `{}` describes another board than that of {}", quotable(value), rules.title);
            return Err(Break::Text(Flaw { line: record.line, cause }));
        }
        let is_undealt = !is_saved && is_shuffled(&rules) && matches!(game.next(), Next::Draw(_));
        let position = match record.start().or_else(|| is_undealt.then(shuffled_start)) {
            Some(text) if is_saved => read_position(&rules, text).map_err(Break::Position)?,
            Some(text) => {
                self.has_stale_rights = has_stale_rights(&rules, text);
                if self.has_stale_rights {
                    self.doubts
                        .push("its FEN has a right to castle that the pieces rule out, which was dropped".to_owned());
                }
                self.dialect.read_position(game, text).map_err(Break::Position)?
            }
            None if let Some(stakes) = &record.stakes => stakes.start(&rules),
            None if !is_saved && self.dialect.game_type().is_some() && game.mover() != self.order[0] => {
                Position { mover: self.order[0], ..game.position() }
            }
            None => return Ok(()),
        };
        game.load(&position).map_err(Break::Load)?;
        self.start = Some(position);
        Ok(())
    }

    fn play(&mut self, game: &mut dyn Game, record: &Record) -> Result<(), Break> {
        let mut notes = record.notes.iter().peekable();
        for index in 0..=record.moves.len() {
            while let Some((_, note)) = notes.next_if(|&&(moves, _)| moves <= index) {
                self.notes.entry(self.turns.len()).or_default().push(note.clone());
            }
            // Someone who edits a saved game may put several turns on one line.
            for text in record.moves.get(index).iter().flat_map(|written| written.text.split(';')) {
                match self.take_step(game, text, record.saved.is_some()) {
                    Ok(()) => {}
                    // In PDN this is no castling, but the result of a game that both players lost.
                    Err(_)
                        if text == "0-0"
                            && index + 1 == record.moves.len()
                            && Format::of(game.rules()) == Some(Format::Pdn) =>
                    {
                        self.both_lost = true;
                    }
                    Err(Misstep::Move(error)) => return Err(Break::Move(index, error)),
                    Err(Misstep::Leap(cause)) => return Err(Break::Leap(index, cause)),
                }
            }
        }
        Ok(())
    }

    fn take_step(&mut self, game: &mut dyn Game, text: &str, is_saved: bool) -> Result<(), Misstep> {
        let (turns, is_first) = (game.turns(), self.turns.is_empty());
        let in_opening = is_first && game.in_opening();
        let step = match is_saved {
            true => Step::Actions(play_text(game, text, None).map_err(Misstep::Move)?),
            false => self.dialect.play(game, text)?,
        };
        let ends_turn = match step {
            Step::Actions(actions) => {
                if in_opening { &mut self.opening } else { &mut self.unfinished }.extend(actions);
                game.turns() != turns
            }
            Step::Null(position) => {
                self.leaps.push(Leap { turns: self.turns.len() + 1, position, is_null_move: true });
                true
            }
            Step::Setup(position) => {
                self.unfinished.clear();
                if is_first && self.start.is_none() {
                    self.start = Some(position);
                } else {
                    self.leaps.push(Leap { turns: self.turns.len(), position, is_null_move: false });
                }
                false
            }
        };
        if ends_turn {
            self.turns.push(std::mem::take(&mut self.unfinished));
            let opens_a_move = game.mover() == self.order[0];
            self.numbers.push(self.move_number().saturating_add(opens_a_move.into()));
        }
        Ok(())
    }

    /// How far the record was followed, for comparing one set of rules with another.
    pub fn reach(&self) -> usize {
        match &self.broken {
            Some(Break::Position(_) | Break::Load(_)) => 0,
            Some(Break::Move(index, MoveError::Unreadable { .. } | MoveError::NoSuchPlace { .. })) => 2 * index + 1,
            Some(Break::Move(index, _) | Break::Leap(index, _)) => 2 * index + 2,
            Some(Break::Text(_)) | None => usize::MAX,
        }
    }

    /// The number of the move that would come next.
    pub fn move_number(&self) -> u32 {
        self.numbers.last().copied().unwrap_or(1)
    }

    /// Whether it has a null move, or sets up a position in the middle of the game.
    pub fn has_leaps(&self) -> bool {
        !self.leaps.is_empty()
    }

    pub(crate) fn notes_after(&self, turns: usize) -> &[Note] {
        self.notes.get(&turns).map_or(&[], Vec::as_slice)
    }

    /// Whether the game is over by a rule that nobody has to claim. `game` is as [`Self::run`] left it.
    pub(crate) fn is_decided(&self, game: &dyn Game) -> bool {
        let mut endings = game.rules().sides.iter().flat_map(|side| &side.endings);
        matches!(game.next(), Next::Over(outcome) if !endings.any(|ending| ending.entry == outcome.rule && ending.adjudication))
    }

    /// Who has won, by the rules or else by the record. `game` is as [`Self::run`] left it.
    pub fn winners(&self, game: &dyn Game) -> Option<Vec<PlayerId>> {
        match game.next() {
            Next::Over(outcome) if self.recorded.is_none() || self.is_decided(game) => {
                Some(game.rules().player_ids().filter(|&player| outcome.won_by(player)).collect())
            }
            _ => self.recorded.clone().filter(|_| self.broken.is_none()),
        }
    }

    /// The player whom a score names first, in a record that is written in this dialect.
    pub(crate) fn first(&self, game: &dyn Game, dialect: &Dialect) -> PlayerId {
        match dialect.game_type() {
            Some(game_type) => game_type.starter(game.rules()),
            None if self.dialect.game_type().is_some() => usual_opener(game),
            None => self.order[0],
        }
    }
}

fn usual_opener(game: &dyn Game) -> PlayerId {
    let mut fresh = game.fork();
    fresh.restart();
    fresh.mover()
}
