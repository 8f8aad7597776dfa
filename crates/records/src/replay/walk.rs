//! Going through a replayed game again, to write it.

use houserules_engine::{Action, Game};
use houserules_notation::{write_actions, write_position};

use super::Replay;
use crate::dialect::Dialect;
use crate::record::POSITION_TAG;

/// Where a walk through the game stands.
pub(crate) enum Stage<'a> {
    /// Before the first turn.
    Start,
    /// Before the turn with this index.
    Turn(usize, &'a [Action]),
    /// After so many turns.
    Reached(usize),
    /// At a position that is set up after so many turns.
    SetUp(usize),
    /// Before what there is of the last turn.
    Unfinished(&'a [Action]),
}

impl Replay {
    /// Takes the game back to where the record starts.
    fn rewind(&self, game: &mut dyn Game) {
        game.set_adjudication(false);
        match &self.start {
            // It was loaded once, so it can be again.
            Some(position) => _ = game.load(position),
            None => game.restart(),
        }
    }

    /// `visit` must leave the game as it finds it. In the end it stands as [`Self::run`] left it.
    pub(crate) fn walk(&self, game: &mut dyn Game, mut visit: impl FnMut(&mut dyn Game, Stage)) {
        self.rewind(game);
        self.opening.iter().for_each(|&action| game.apply(action));
        visit(game, Stage::Start);
        let mut leaps = self.leaps.iter().peekable();
        for (index, actions) in self.turns.iter().chain([&self.unfinished]).enumerate() {
            while let Some(leap) = leaps.next_if(|leap| leap.turns == index) {
                _ = game.load(&leap.position);
                visit(game, Stage::SetUp(index));
            }
            let is_whole = index < self.turns.len();
            if is_whole || !actions.is_empty() {
                visit(game, if is_whole { Stage::Turn(index, actions) } else { Stage::Unfinished(actions) });
            }
            actions.iter().for_each(|&action| game.apply(action));
            if let Some(leap) = leaps.next_if(|leap| leap.is_null_move && leap.turns == index + 1) {
                _ = game.load(&leap.position);
            }
            if is_whole {
                visit(game, Stage::Reached(index + 1));
            }
        }
        game.set_adjudication(self.broken.is_none());
    }

    /// The moves before the first turn. The game is left at the start.
    pub fn spell_opening(&self, game: &mut dyn Game) -> Vec<String> {
        self.rewind(game);
        write_actions(game, &self.opening).split_terminator("; ").map(str::to_owned).collect()
    }

    /// Each turn as `spell` writes it, and last any unfinished one. The game is left as [`Self::run`] left it.
    pub fn spell(&self, game: &mut dyn Game, mut spell: impl FnMut(&mut dyn Game, &[Action]) -> String) -> Vec<String> {
        let mut texts = Vec::new();
        self.walk(game, |game, stage| {
            if let Stage::Turn(_, actions) | Stage::Unfinished(actions) = stage {
                texts.push(spell(game, actions));
            }
        });
        texts
    }

    /// What `look` makes of the game after each turn, given the number of the move to come.
    pub fn after_each_turn<T>(&self, game: &mut dyn Game, look: impl Fn(&dyn Game, u32) -> T) -> Vec<T> {
        let mut seen = Vec::new();
        self.walk(game, |game, stage| {
            if let Stage::Reached(turns) = stage {
                seen.push(look(game, self.numbers[turns]));
            }
        });
        seen
    }

    /// The tags that give the position before the first turn, unless a reader would come to it without them. A FEN is
    /// backed by the general form if it leaves something out.
    pub(crate) fn start_tags(&self, game: &dyn Game, dialect: &Dialect) -> Vec<(&'static str, String)> {
        let mut game = game.fork();
        game.restart();
        let setup = game.position();
        let opener = dialect.game_type().map_or(setup.mover, |game_type| game_type.starter(game.rules()));
        self.rewind(game.as_mut());
        self.opening.iter().for_each(|&action| game.apply(action));
        let start = game.position();
        let is_usual = match &self.start {
            Some(_) => opener != setup.mover && start == houserules_engine::Position { mover: opener, ..setup },
            None => self.opening.is_empty() && opener == setup.mover,
        };
        if is_usual {
            return Vec::new();
        }
        let (fen, hash) = (dialect.write_fen(game.as_ref(), self.numbers[0]), game.hash());
        let read_back = fen.as_ref().and_then(|fen| dialect.read_position(game.as_ref(), fen).ok());
        let suffices = read_back.is_some_and(|position| game.load(&position).is_ok() && game.hash() == hash);
        let general = (!suffices).then(|| (POSITION_TAG, write_position(game.rules(), &start)));
        fen.into_iter().flat_map(|fen| [("SetUp", "1".to_owned()), ("FEN", fen)]).chain(general).collect()
    }
}
