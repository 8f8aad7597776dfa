use std::sync::Arc;

use houserules_rules::{EntryId, PlaceId, Places, PlayerId, Rules, Slot};

use crate::{Action, Inquiry, Piece, Position, Rng, Showing, Veil, Viewer};

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Next {
    Choose(PlayerId),
    /// This player throws so many dice.
    Throw(PlayerId, u8),
    /// Chance picks one of this player's moves.
    Draw(PlayerId),
    Over(Outcome),
    /// The rules cannot go on; [`Game::fault`] says why.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// One bit for each player; none in a draw.
    pub winners: u8,
    pub rule: EntryId,
}

impl Outcome {
    pub fn won_by(&self, player: PlayerId) -> bool {
        self.winners >> player.0 & 1 == 1
    }

    /// With each winner as the side at which that person began.
    pub fn by_seats(self, game: &dyn Game) -> Self {
        let winners = game.rules().player_ids().filter(|&side| self.won_by(side));
        Self { winners: winners.fold(0, |seats, side| seats | 1 << game.seat_of(side).0), ..self }
    }
}

/// An attack that a player may not leave standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    /// The first rule that forbids it.
    pub rule: EntryId,
    /// Where the attacked pieces stand.
    pub royal: Places,
}

/// A mistake in the rules that only play brings out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct Fault {
    pub kind: FaultKind,
    /// The declaration that was being applied.
    pub rule: Option<EntryId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FaultKind {
    #[error("a player has no move, and no rule says what happens then")]
    NoMove(PlayerId),
    #[error("a turn never ends")]
    EndlessTurn,
    #[error("a counter would become {value}, which is outside its bounds")]
    OutOfBounds { slot: Slot, value: i32 },
    #[error("a number is divided by zero or grows too large")]
    Arithmetic,
    #[error("a rule asks for {0}")]
    Impossible(&'static str),
    #[error("the rules take too much work in one position")]
    TooMuchWork,
}

/// A game in play, on any engine.
pub trait Game: Send {
    fn rules(&self) -> &Arc<Rules>;

    /// `"interpreter"` or `"compiled"`.
    fn engine(&self) -> &'static str;

    fn next(&self) -> Next;

    /// Replaces `out` with the legal decisions or the possible outcomes, in an order that depends only on the position
    /// and the engine. It is empty only when the game is over or broken, which listing may itself find out.
    fn actions(&mut self, out: &mut Vec<Action>);

    /// How likely an outcome of chance is, relative to the others listed. 1 for anything but a throw.
    fn weight(&self, action: &Action) -> u64;

    /// One of the actions: a decision picked evenly, or an outcome by its weight. `None` when there is none.
    /// Every engine picks the same.
    fn random_action(&mut self, rng: &mut Rng) -> Option<Action>;

    /// Applies one of the listed actions, unchecked, and runs on to the next decision, throw or ending. A search may
    /// also give up a move with [`Action::Pass`], though that is not listed.
    fn apply(&mut self, action: Action);

    /// Applies random actions until the game is over or broken, or [`Self::turns`] has come to `last_turn`, and tells
    /// of each. They are those that [`Self::random_action`] would give, on any engine. One `undo` takes back them all.
    fn play_out(&mut self, last_turn: u32, rng: &mut Rng, note: &mut dyn FnMut(Action));

    /// Takes back the latest action, and any fault that it led to. False if there is none.
    fn undo(&mut self) -> bool;

    /// Starts afresh from the setup.
    fn restart(&mut self);

    /// Starts afresh from a position, whose tables have the sizes of [`Position::empty`].
    ///
    /// # Errors
    /// If the position cannot be one of this game. The game is then restarted.
    fn load(&mut self, position: &Position) -> Result<(), Fault>;

    fn position(&self) -> Position;

    /// Equal for positions that are the same, within one engine.
    fn hash(&self) -> u64;

    /// Whole turns since the start or the position loaded. The opening and missed turns do not count.
    fn turns(&self) -> u32;

    /// Whether anything has been decided or thrown in this turn.
    fn turn_begun(&self) -> bool;

    /// Whether the `before game` rules are still running.
    fn in_opening(&self) -> bool;

    /// Whose turn it is, though another player may be deciding.
    fn mover(&self) -> PlayerId;

    /// The piece on a single place, the top of a column, or the first piece of a shared place.
    fn top(&self, place: PlaceId) -> Option<Piece>;

    /// The places, areas included, that hold this piece; of a column only the top counts.
    fn places_of(&self, piece: Piece) -> Places;

    /// The same for many pieces in one call, as the first `width` words of each set in turn.
    fn places_of_each(&self, pieces: &[Piece], width: usize, words: &mut [u64]);

    /// How many of this piece a place holds, anywhere in a column.
    fn count(&self, place: PlaceId, piece: Piece) -> usize;

    fn counter(&self, slot: Slot) -> i32;

    fn mark(&self, slot: Slot) -> Places;

    /// The dice in play, highest first.
    fn dice(&self) -> Vec<u8>;

    /// What is hidden from a viewer. Nothing is, once the game is over.
    fn veil(&mut self, viewer: Viewer) -> Veil;

    /// The position without what a veil of this very position hides.
    fn view_through(&self, veil: &Veil) -> Position;

    /// The position as a player sees it.
    fn view(&mut self, player: PlayerId) -> Position {
        let veil = self.veil(Some(player));
        self.view_through(&veil)
    }

    /// Like [`Self::apply`], and gives what the `show` steps show on the way.
    fn apply_showing(&mut self, action: Action) -> Vec<Showing>;

    /// Like [`Self::restart`], and gives what is shown before the first action.
    fn restart_showing(&mut self) -> Vec<Showing>;

    /// Whether a player is in check, by [`Rules::check_rules`].
    fn check(&mut self, player: PlayerId) -> Option<Check>;

    /// A copy with the same history, whose rules say what they do.
    fn inquiry(&self) -> Box<dyn Inquiry>;

    /// Whether adjudications end the game, as they do at first. A game that waits between turns is judged again.
    fn set_adjudication(&mut self, on: bool);

    /// Whether a match stops when its present game ends, with that game's result and its points counted.
    fn set_single_game(&mut self, on: bool);

    /// Which game of a match this is, from 1.
    fn game_number(&self) -> u32 {
        self.rules().course.game_number.map_or(1, |slot| self.counter(slot) as u32)
    }

    /// The side at which the person began who now plays this one.
    fn seat_of(&self, side: PlayerId) -> PlayerId {
        let (rules, sides) = (self.rules(), self.rules().players.len());
        let changed = rules.course.sides_changed.map_or(0, |slot| self.counter(slot) as usize);
        PlayerId::new((side.index() + sides - changed) % sides)
    }

    fn fault(&self) -> Option<Fault>;

    /// How much longer all calls so far took than ordinary rules would, counted in ordinary actions. A search that
    /// is limited to so many positions counts this too, or heavy rules would make it run for minutes.
    fn heavy_work(&self) -> usize;

    /// A copy with the same history.
    fn fork(&self) -> Box<dyn Game>;

    /// Counts the sequences of `depth` whole turns, in which two pieces taken in a row by one rule count in one order
    /// only. `None` with adjudications on, at a fault, or if a sequence is very long.
    fn count_turns(&mut self, depth: u32) -> Option<u64>;
}

/// The last position and the result of the game of a match that this action ends, if it ends one. Its points are
/// counted, and its players have not yet changed sides.
pub fn finished_game(before: &dyn Game, action: Action) -> Option<Box<dyn Game>> {
    let mut game = before.rules().course.is_match().then(|| before.fork())?;
    game.set_single_game(true);
    game.apply(action);
    matches!(game.next(), Next::Over(_)).then_some(game)
}
