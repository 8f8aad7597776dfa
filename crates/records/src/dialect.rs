//! The ways in which records name squares otherwise than the rules do, and the steps that a record may take.

use houserules_engine::{Action, Game, Position};
use houserules_notation::{
    Family, MoveError, PositionError, counted_from_one, may_count_from_zero, play_as_player, play_text, play_turn,
    read_position, without_a_move,
};
use houserules_rules::{PlaceId, Rules};

use crate::portable::words;
use crate::standards::GameType;
use crate::{Alias, Format, Record};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Plain,
    RanksFromZero,
    /// Each player counts the points from their own side.
    OwnNumbers,
    Typed(GameType, Vec<(PlaceId, String)>),
}

/// What one word of a record does.
pub(crate) enum Step {
    Actions(Vec<Action>),
    /// An annotator lets the other player move, which leads to this position.
    Null(Position),
    /// PDN's `/FEN "…"/`.
    Setup(Position),
}

pub(crate) enum Misstep {
    Move(MoveError),
    /// Why a null move or a setup cannot be.
    Leap(String),
}

impl Dialect {
    /// Those that the record may be in, the likeliest first.
    pub fn all_for(rules: &Rules, record: &Record) -> Vec<Self> {
        if record.stakes.is_some() {
            return vec![Self::OwnNumbers];
        }
        if let Some(given) = record.tag("GameType").and_then(GameType::parse).filter(|given| given.fits(rules)) {
            // Many programs give attributes that their moves belie.
            let standard = GameType::parse(&given.number).filter(|standard| *standard != given && standard.fits(rules));
            return [given].into_iter().chain(standard).map(|it| Self::typed(rules, it)).collect();
        }
        let is_declared =
            record.tag("Format").is_some_and(|format| ["ICCS", "UCCI"].contains(&&*format.to_uppercase()));
        match may_count_from_zero(rules) && record.saved.is_none() {
            true if is_declared => vec![Self::RanksFromZero, Self::Plain],
            true => vec![Self::Plain, Self::RanksFromZero],
            false => vec![Self::Plain],
        }
    }

    fn typed(rules: &Rules, game_type: GameType) -> Self {
        let squares = game_type.squares(rules);
        Self::Typed(game_type, squares)
    }

    /// The one in which to write a game that was read in this one: that of the `GameType` that the rules claim.
    pub fn for_writing(&self, rules: &Rules) -> Self {
        let claimed = Alias::of(rules, Format::Pdn).and_then(|alias| GameType::parse(&alias.value));
        match (self, claimed.filter(|claimed| claimed.fits(rules))) {
            (Self::Typed(read, _), Some(claimed)) if read.number == claimed.number => self.clone(),
            (_, Some(claimed)) => Self::typed(rules, claimed),
            (_, None) => Self::Plain,
        }
    }

    pub fn game_type(&self) -> Option<&GameType> {
        if let Self::Typed(game_type, _) = self { Some(game_type) } else { None }
    }

    pub fn name<'a>(&'a self, rules: &'a Rules, place: PlaceId) -> &'a str {
        let Self::Typed(_, squares) = self else { return rules.board.name(place) };
        squares.iter().find(|(other, _)| *other == place).map_or(rules.board.name(place), |(_, name)| name)
    }

    /// The board's name for a square of the record, or the same text if it is none.
    fn on_board<'a>(&self, rules: &'a Rules, name: &'a str) -> &'a str {
        let Self::Typed(_, squares) = self else { return name };
        let found = squares.iter().find(|(_, other)| other.eq_ignore_ascii_case(name.trim_start_matches('0')));
        found.map_or(name, |&(place, _)| rules.board.name(place))
    }

    fn renames(&self, rules: &Rules) -> bool {
        let Self::Typed(_, squares) = self else { return false };
        let is_known = |(place, name): &(PlaceId, String)| {
            let place = &rules.board.places[place.index()];
            place.square.as_ref() == Some(name) || place.number == name.parse().ok()
        };
        !squares.iter().all(is_known)
    }

    fn read_move(&self, rules: &Rules, text: &str) -> String {
        match self {
            Self::RanksFromZero => counted_from_one(text),
            Self::Typed(..) if self.renames(rules) => {
                let parts =
                    text.split_inclusive(|sign: char| !sign.is_ascii_alphanumeric() || sign.eq_ignore_ascii_case(&'x'));
                let renamed = |part: &str| {
                    let square = part.trim_end_matches(|sign: char| !sign.is_ascii_digit());
                    format!("{}{}", self.on_board(rules, square), &part[square.len()..])
                };
                parts.map(renamed).collect()
            }
            Self::Typed(..) | Self::OwnNumbers | Self::Plain => text.to_owned(),
        }
    }

    pub fn read_position(&self, game: &dyn Game, text: &str) -> Result<Position, PositionError> {
        let rules = game.rules();
        if self.renames(rules) && !text.contains('=') {
            read_position(rules, &rename_in_fen(text, |name| self.on_board(rules, name).to_owned()))
        } else {
            read_position(rules, text)
        }
    }

    pub fn write_fen(&self, game: &dyn Game, move_number: u32) -> Option<String> {
        let (rules, fen) = (game.rules(), houserules_notation::write_fen(game, move_number)?);
        let rename = |name: &str| rules.board.find(name).map_or(name, |place| self.name(rules, place)).to_owned();
        Some(if self.game_type().is_some() { rename_in_fen(&fen, rename) } else { fen })
    }

    /// Takes the step that a move of a record stands for. After an error the game is as it was.
    pub fn play(&self, game: &mut dyn Game, text: &str) -> Result<Step, Misstep> {
        if *self == Self::OwnNumbers {
            let played = if text.contains('/') { play_as_player(game, text) } else { play_text(game, text, None) };
            return played.map(Step::Actions).map_err(Misstep::Move);
        }
        if let Some(fen) = words::setup(text) {
            let wrong = |cause: String| Misstep::Leap(format!("the position that is set up is wrong: {cause}"));
            let position = self.read_position(game, fen).map_err(|error| wrong(error.to_string()))?;
            return leap(game, &position).map(|()| Step::Setup(position)).map_err(wrong);
        }
        let is_null = words::is_null_move(text);
        let text = match text.split_at_checked(2) {
            _ if is_null => "--".to_owned(),
            // Draughts players also write `32-28` as `3228`.
            Some((from, to))
                if self.game_type().is_some() && to.len() == 2 && text.bytes().all(|sign| sign.is_ascii_digit()) =>
            {
                self.read_move(game.rules(), &format!("{from}-{to}"))
            }
            _ => self.read_move(game.rules(), text),
        };
        match play_turn(game, &text) {
            Err(MoveError::Illegal(_)) if is_null && !game.turn_begun() && Family::of(game.rules()).is_some() => {
                if game.check(game.mover()).is_some() {
                    return Err(Misstep::Leap("a null move cannot be made by a player who is in check".to_owned()));
                }
                let position = without_a_move(game);
                leap(game, &position).map(|()| Step::Null(position)).map_err(Misstep::Leap)
            }
            played => played.map(Step::Actions).map_err(Misstep::Move),
        }
    }
}

/// A failed load restarts a game, so it is tried on a copy first.
fn leap(game: &mut dyn Game, position: &Position) -> Result<(), String> {
    game.fork().load(position).and_then(|()| game.load(position)).map_err(|fault| fault.to_string())
}

/// Renames each square of a PDN FEN, and writes out its ranges.
fn rename_in_fen(fen: &str, rename: impl Fn(&str) -> String) -> String {
    const LONGEST_RANGE: u32 = 512;
    let item = |item: &str| {
        let (crown, squares) = item.trim().strip_prefix(['K', 'k']).map_or(("", item.trim()), |rest| ("K", rest));
        let ends =
            squares.split_once('-').and_then(|(first, last)| first.parse::<u32>().ok().zip(last.parse::<u32>().ok()));
        let names = match ends.filter(|(first, last)| first.abs_diff(*last) < LONGEST_RANGE) {
            Some((first, last)) => (first.min(last)..=first.max(last)).map(|number| number.to_string()).collect(),
            None => vec![squares.to_owned()],
        };
        names.iter().map(|name| format!("{crown}{}", rename(name))).collect::<Vec<_>>().join(",")
    };
    let side = |part: &str| match part.trim().split_at_checked(1) {
        Some((side @ ("W" | "B" | "w" | "b"), list)) => {
            format!("{side}{}", list.split([',', ' ']).map(item).collect::<Vec<_>>().join(","))
        }
        _ => part.to_owned(),
    };
    fen.trim().trim_end_matches('.').split(':').map(side).collect::<Vec<_>>().join(":")
}
