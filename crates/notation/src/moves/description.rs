//! What a piece of text says about one move, whether or not there is such a move.

use houserules_engine::{Game, Move, Next, Piece, Sketch};
use houserules_rules::{KindId, MoveId, PlaceId, PlayerId, Rules};

use crate::names;

/// The broad sorts of move, which are written in different ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    /// A piece goes from one place of the board.
    Going,
    /// A piece comes from off the board, or is new.
    Entering,
    /// A piece is captured and none moves.
    Taking,
    /// A place is named, or only choices are made.
    Naming,
}

impl Manner {
    pub fn of(rules: &Rules, made: &Move) -> Self {
        match made.from() {
            Some(from) if rules.board.areas.contains(from) => Self::Entering,
            Some(_) => Self::Going,
            None if made.piece().is_some() && !is_take(rules, made.rule) => Self::Entering,
            None if made.victim().is_some() => Self::Taking,
            None => Self::Naming,
        }
    }
}

fn is_take(rules: &Rules, rule: MoveId) -> bool {
    rules.sides.iter().any(|side| matches!(side.moves[rule.index()].form, houserules_rules::Form::Take(_)))
}

/// Of the copies of a card, one that the player holds. Any other place is itself.
fn nearest_copy(game: &dyn Game, player: PlayerId, place: PlaceId) -> PlaceId {
    let cards = &game.rules().cards;
    let held =
        cards.piles.iter().filter(|pile| pile.owner == Some(player)).flat_map(|pile| game.mark(pile.slot).iter());
    held.into_iter().find(|&card| cards.first_copy(card) == place).unwrap_or(place)
}

/// Whatever is `None` was left unsaid. Files and ranks count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Description {
    /// Known when the text uses a move's own spelling, such as `O-O`.
    pub rule: Option<MoveId>,
    pub manner: Option<Manner>,
    pub piece: Option<KindId>,
    pub from: Option<PlaceId>,
    pub from_file: Option<usize>,
    pub from_rank: Option<usize>,
    pub to: Option<PlaceId>,
    pub to_file: Option<usize>,
    pub becomes: Option<KindId>,
    pub choices: [Option<i32>; 2],
    /// Written with the sign of a capture. A move fits without capturing, as people are careless with it.
    pub captures: bool,
}

impl Description {
    /// Whether all that was said is true of this move.
    pub fn fits(&self, rules: &Rules, made: &Move) -> bool {
        fn agrees<T: PartialEq>(said: Option<T>, actual: impl FnOnce() -> Option<T>) -> bool {
            said.is_none() || said == actual()
        }
        let at = |place: PlaceId| rules.board.coordinates(place);
        agrees(self.to, || made.to().map(|to| rules.cards.first_copy(to)))
            && agrees(self.from, || made.from())
            && agrees(self.rule, || Some(made.rule))
            && agrees(self.piece, || made.piece())
            && agrees(self.becomes, || made.becomes())
            && agrees(self.from_file, || Some(at(made.from)?.0))
            && agrees(self.from_rank, || Some(at(made.from)?.1))
            && agrees(self.to_file, || Some(at(made.to)?.0))
            && (0..2).all(|index| agrees(self.choices[index], || Some(made.choices[index].into())))
            && agrees(self.manner, || Some(Manner::of(rules, made)))
    }

    /// The same in the engine's terms, which have places and no files or ranks.
    pub fn sketch(&self, game: &dyn Game) -> Sketch {
        let board = &game.rules().board;
        let owner = if let Next::Choose(player) = game.next() { player } else { game.mover() };
        let on = |place: PlaceId, file: Option<usize>, rank: Option<usize>| {
            board.coordinates(place).is_some_and(|at| (file.unwrap_or(at.0), rank.unwrap_or(at.1)) == at)
        };
        let placed = || {
            let pieces = game.places_of(Piece { owner, kind: self.piece? });
            let distance = |place: &PlaceId| self.to.map(|to| to.0.abs_diff(place.0));
            // A pawn that names no file stays on its own.
            let is_pawn = self.piece == names::unlettered(game.rules()) && self.manner == Some(Manner::Going);
            let file = self.from_file.or_else(|| Some(board.coordinates(self.to.filter(|_| is_pawn)?)?.0));
            file.or(self.from_rank)?;
            pieces.iter().filter(|&place| on(place, file, self.from_rank)).min_by_key(distance)
        };
        let in_hand = names::hand(board).filter(|_| self.manner == Some(Manner::Entering));
        let top_of_file = || board.on_board.iter().filter(|&place| on(place, self.to_file, None)).last();
        Sketch {
            rule: self.rule,
            from: self.from.or(in_hand).or_else(placed),
            to: self.to.map(|to| nearest_copy(game, owner, to)).or_else(|| self.to_file.and_then(|_| top_of_file())),
            piece: self.piece,
            becomes: self.becomes,
            choices: self
                .choices
                .map(|choice| choice.map(|value| value.clamp(i16::MIN.into(), i16::MAX.into()) as i16)),
        }
    }
}
