//! Plays a record through, as far as it keeps to the rules.

use houserules_engine::{Action, Fault, Game, Next, Position};
use houserules_notation::{
    Family, MoveError, PositionError, fen_move_number, play_text, play_turn, read_position, white_and_black,
    write_actions, write_fen, write_position,
};
use houserules_rules::PlayerId;

use crate::portable::Format;
use crate::record::{OPTIONS_TAG, POSITION_TAG, RULES_TAG};
use crate::{Concession, Flaw, Record, SavedGame};

/// What came of playing a record. The game is left after the last legal move.
#[derive(Clone, Debug)]
pub struct Replay {
    start: Option<Position>,
    /// What chance and the players did before the first turn, such as a roll-off.
    opening: Vec<Action>,
    /// The actions of each whole turn.
    pub turns: Vec<Vec<Action>>,
    /// Those of a turn that the record leaves unfinished.
    pub unfinished: Vec<Action>,
    /// The move number of each turn, and last that of the turn to come.
    pub numbers: Vec<u32>,
    /// The winners that the record names, whatever the rules say. None of them in a draw.
    pub recorded: Option<Vec<PlayerId>>,
    pub broken: Option<Break>,
    /// The first two players as a score lists them: White first in chess, and in draughts whoever opens the game.
    pub(crate) order: [PlayerId; 2],
}

/// Why a record could not be played to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Break {
    Text(Flaw),
    Position(PositionError),
    Load(Fault),
    /// By its index in the record.
    Move(usize, MoveError),
}

impl Replay {
    /// Adjudications are judged only at the end, since players may play on where they could claim a draw.
    pub fn run(game: &mut dyn Game, record: &Record) -> Self {
        game.set_adjudication(false);
        game.restart();
        let order = match Family::of(game.rules()) {
            Some(Family::Draughts) => [game.mover(), PlayerId(1 - game.mover().0)],
            _ => white_and_black(game.rules()),
        };
        let number = record.tag("FEN").and_then(fen_move_number).unwrap_or(1);
        let mut replay = Self {
            start: None,
            opening: Vec::new(),
            turns: Vec::new(),
            unfinished: Vec::new(),
            numbers: vec![number],
            recorded: record.winners(game.rules(), order),
            broken: None,
            order,
        };
        replay.broken = replay.play(game, record).err().or_else(|| record.flaw.clone().map(Break::Text));
        if replay.recorded.is_none() && replay.broken.is_none() {
            replay.recorded = record.closing.and_then(|closing| closing.winners(game.rules(), game.mover()));
        }
        game.set_adjudication(replay.broken.is_none());
        replay
    }

    fn play(&mut self, game: &mut dyn Game, record: &Record) -> Result<(), Break> {
        if let Some(text) = record.start() {
            let position = read_position(game.rules(), text).map_err(Break::Position)?;
            game.load(&position).map_err(Break::Load)?;
            self.start = Some(position);
        }
        // Someone who edits a saved game may put several turns on one line.
        let lines = record.moves.iter().enumerate();
        for (index, text) in lines.flat_map(|(index, written)| written.text.split(';').map(move |text| (index, text))) {
            let (turns, opening) = (game.turns(), game.in_opening());
            let played = if record.saved.is_some() { play_text(game, text, None) } else { play_turn(game, text) };
            match played {
                Ok(actions) if opening => self.opening.extend(actions),
                Ok(actions) => self.unfinished.extend(actions),
                // In PDN this is no castling, but the result of a game that both players lost.
                Err(_)
                    if text == "0-0"
                        && index + 1 == record.moves.len()
                        && Format::of(game.rules()) == Some(Format::Pdn) => {}
                Err(error) => return Err(Break::Move(index, error)),
            }
            if game.turns() != turns {
                self.turns.push(std::mem::take(&mut self.unfinished));
                let opens_a_move = game.mover() == self.order[0];
                self.numbers.push(self.move_number().saturating_add(opens_a_move.into()));
            }
        }
        Ok(())
    }

    /// How far the record was followed, for comparing one set of rules with another.
    pub fn reach(&self) -> usize {
        match &self.broken {
            Some(Break::Position(_) | Break::Load(_)) => 0,
            Some(Break::Move(index, MoveError::Unreadable { .. } | MoveError::NoSuchPlace { .. })) => 2 * index + 1,
            Some(Break::Move(index, _)) => 2 * index + 2,
            Some(Break::Text(_)) | None => usize::MAX,
        }
    }

    /// The number of the move that would come next.
    pub fn move_number(&self) -> u32 {
        self.numbers.last().copied().unwrap_or(1)
    }

    /// Who has won, by the rules or else by the record. `game` is as [`Self::run`] left it.
    pub fn winners(&self, game: &dyn Game) -> Option<Vec<PlayerId>> {
        match game.next() {
            Next::Over(outcome) if self.recorded.is_none() || !is_adjudication(game, outcome.rule) => {
                Some(game.rules().player_ids().filter(|&player| outcome.won_by(player)).collect())
            }
            _ => self.recorded.clone().filter(|_| self.broken.is_none()),
        }
    }

    /// Takes the game back to where the record starts.
    fn rewind(&self, game: &mut dyn Game) {
        game.set_adjudication(false);
        match &self.start {
            // It was loaded once, so it can be again.
            Some(position) => _ = game.load(position),
            None => game.restart(),
        }
    }

    /// The moves before the first turn. The game is left at the start.
    pub fn spell_opening(&self, game: &mut dyn Game) -> Vec<String> {
        self.rewind(game);
        write_actions(game, &self.opening).split_terminator("; ").map(str::to_owned).collect()
    }

    /// Each turn as `spell` writes it, and last any unfinished one. The game is left as [`Self::run`] left it.
    pub fn spell(&self, game: &mut dyn Game, mut spell: impl FnMut(&mut dyn Game, &[Action]) -> String) -> Vec<String> {
        self.rewind(game);
        self.opening.iter().for_each(|&action| game.apply(action));
        let turns = self.turns.iter().chain([&self.unfinished]).filter(|actions| !actions.is_empty());
        let write = |actions: &Vec<Action>| {
            let text = spell(game, actions);
            actions.iter().for_each(|&action| game.apply(action));
            text
        };
        let texts = turns.map(write).collect();
        game.set_adjudication(self.broken.is_none());
        texts
    }

    /// The tags that give the first position. A FEN is backed by the general form if it leaves something out.
    pub(crate) fn start_tags(&self, game: &dyn Game) -> Vec<(&'static str, String)> {
        let Some(start) = &self.start else { return Vec::new() };
        let mut game = game.fork();
        self.rewind(game.as_mut());
        let (fen, hash) = (write_fen(game.as_ref(), self.numbers[0]), game.hash());
        let read_back = fen.as_ref().and_then(|fen| read_position(game.rules(), fen).ok());
        let suffices = read_back.is_some_and(|position| game.load(&position).is_ok() && game.hash() == hash);
        let general = (!suffices).then(|| (POSITION_TAG, write_position(game.rules(), start)));
        fen.into_iter().flat_map(|fen| [("SetUp", "1".to_owned()), ("FEN", fen)]).chain(general).collect()
    }

    /// The record as a saved game of the rules that it was played by.
    pub fn to_saved(&self, game: &mut dyn Game, record: &Record) -> SavedGame {
        let mut saved = SavedGame::new(game.rules());
        if let Some(before) = &record.saved {
            (saved.players, saved.seed) = (before.players.clone(), before.seed);
            (saved.real_dice, saved.touch_move) = (before.real_dice, before.touch_move);
            saved.concession = before.concession.clone();
        } else if !matches!(game.next(), Next::Over(_)) {
            let rules = game.rules();
            saved.concession = self.recorded.as_ref().map(|winners| match winners[..] {
                [winner] => Concession::Resigned(rules.players[1 - winner.index()].name.clone()),
                _ => Concession::AgreedDraw,
            });
        }
        let is_ours = |name: &str| [RULES_TAG, OPTIONS_TAG, POSITION_TAG].contains(&name);
        saved.tags = record.tags.iter().filter(|(name, _)| !is_ours(name)).cloned().collect();
        saved.start = self.start.as_ref().map(|start| write_position(game.rules(), start));
        saved.moves = [self.spell_opening(game), self.spell(game, write_actions)].concat();
        saved
    }
}

fn is_adjudication(game: &dyn Game, rule: houserules_rules::EntryId) -> bool {
    game.rules().sides.iter().flat_map(|side| &side.endings).any(|ending| ending.entry == rule && ending.adjudication)
}
