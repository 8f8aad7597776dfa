//! The commands of the Universal Chess Interface, as data.

use std::time::Duration;

use houserules_engine::{Fault, Game};
use houserules_notation::{MoveError, PositionError, play_turn, read_position};

use crate::standards::shuffled_start;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Uci,
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    Position(Setup),
    Go(Go),
    Perft(u32),
    Stop,
    PonderHit,
    /// `d`, by which engines show their board.
    Show,
    /// A command of the protocol that asks for nothing here.
    Idle,
    Quit,
}

impl Command {
    /// `None` if the line holds no command. As the protocol asks, unknown words are passed over.
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
        (0..words.len()).find_map(|at| Self::named(words[at], &words[at + 1..], at == 0))
    }

    fn named(word: &str, rest: &[&str], is_first: bool) -> Option<Self> {
        Some(match word {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "ucinewgame" => Self::NewGame,
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "d" if is_first => Self::Show,
            "debug" | "register" => Self::Idle,
            "setoption" => {
                let (name, value) = split_at(after(rest, "name")?, "value");
                Self::SetOption { name: name.join(" "), value: value.join(" ") }
            }
            "position" => {
                let (start, moves) = split_at(rest, "moves");
                let is_usual = start.contains(&"startpos") && !start.contains(&"fen");
                let fen = (!is_usual).then(|| fen_among(after(start, "fen").unwrap_or(start)));
                Self::Position(Setup { fen, moves: moves.iter().map(ToString::to_string).collect() })
            }
            "go" if rest.contains(&"perft") => Self::Perft(number(rest, "perft").filter(|&depth| depth <= 100)? as u32),
            "go" => Self::Go(Go::parse(rest)),
            _ => return None,
        })
    }
}

fn after<'a>(words: &'a [&'a str], name: &str) -> Option<&'a [&'a str]> {
    words.iter().position(|&word| word == name).map(|at| &words[at + 1..])
}

/// Past its fourth field a FEN has only numbers, so a word of letters there is none of it.
fn fen_among(words: &[&str]) -> String {
    let is_fen = words.first().is_some_and(|board| board.contains('/') && !board.contains('='));
    let kept = words.iter().enumerate().filter(|&(at, word)| !(is_fen && at >= 4 && is_of_letters(word)));
    kept.map(|(_, word)| *word).collect::<Vec<_>>().join(" ")
}

fn is_of_letters(word: &str) -> bool {
    word.chars().all(|sign| sign.is_alphabetic() || sign == '_')
}

fn split_at<'a>(words: &'a [&'a str], divider: &str) -> (&'a [&'a str], &'a [&'a str]) {
    words.iter().position(|&word| word == divider).map_or((words, &[]), |at| (&words[..at], &words[at + 1..]))
}

/// The number after a word. A clock that has run out may be below zero, and counts as zero.
fn number(words: &[&str], name: &str) -> Option<u64> {
    let mut following = after(words, name)?.iter().take_while(|word| !Go::WORDS.contains(word));
    let value: i64 = following.find_map(|word| word.parse().ok())?;
    Some(value.clamp(0, 1 << 48).unsigned_abs())
}

/// What `position` asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub fen: Option<String>,
    pub moves: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("cannot read the position: {0}")]
    Position(#[from] PositionError),
    #[error("this is no position of the game: {0}")]
    Load(#[from] Fault),
    #[error(transparent)]
    Move(#[from] MoveError),
}

impl Setup {
    /// Leaves adjudications off, since it is for the GUI to end a game. Gives the unknown words among the moves.
    ///
    /// # Errors
    /// At a position or a move that the rules do not allow.
    pub fn apply(&self, game: &mut dyn Game) -> Result<Vec<&str>, SetupError> {
        game.set_adjudication(false);
        match &self.fen {
            Some(text) => game.load(&read_position(game.rules(), text)?)?,
            None if game.rules().has_chance() => game.load(&read_position(game.rules(), shuffled_start())?)?,
            None => game.restart(),
        }
        let mut unknown = Vec::new();
        for text in &self.moves {
            match play_turn(game, text) {
                Err(MoveError::Unreadable { .. } | MoveError::GameOver { .. }) if is_of_letters(text) => {
                    unknown.push(text.as_str());
                }
                played => drop(played?),
            }
        }
        Ok(unknown)
    }
}

/// The limits of a search. Clocks are White's and then Black's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub move_time: Option<Duration>,
    pub clocks: [Option<Duration>; 2],
    pub increments: [Option<Duration>; 2],
    pub moves_to_go: Option<u64>,
    /// The moves to choose from. All of them, if it is empty.
    pub search_moves: Vec<String>,
    /// The answer must wait for `stop`.
    pub infinite: bool,
    /// The answer must wait for `stop` or `ponderhit`, and the clock starts only then.
    pub ponder: bool,
}

impl Go {
    const WORDS: [&str; 12] = [
        "searchmoves",
        "wtime",
        "btime",
        "winc",
        "binc",
        "movestogo",
        "depth",
        "nodes",
        "mate",
        "movetime",
        "infinite",
        "ponder",
    ];

    fn parse(words: &[&str]) -> Self {
        let time = |name| number(words, name).map(Duration::from_millis);
        let depth = number(words, "depth").or_else(|| Some(number(words, "mate")?.saturating_mul(2)));
        let search_moves = split_at(words, "searchmoves").1.iter().take_while(|word| !Self::WORDS.contains(word));
        Self {
            depth: depth.map(|depth| depth.try_into().unwrap_or(u32::MAX).max(1)),
            nodes: number(words, "nodes"),
            move_time: time("movetime"),
            clocks: ["wtime", "btime"].map(time),
            increments: ["winc", "binc"].map(time),
            moves_to_go: number(words, "movestogo"),
            search_moves: search_moves.map(ToString::to_string).collect(),
            infinite: words.contains(&"infinite"),
            ponder: words.contains(&"ponder"),
        }
    }

    /// How long the side with this clock may think, if `overhead` is lost on the way of each move.
    pub fn budget(&self, side: usize, overhead: Duration) -> Option<Duration> {
        const MOVES_PLANNED: u64 = 30;
        let share = self.clocks[side].map(|clock| {
            let moves = self.moves_to_go.unwrap_or(MOVES_PLANNED).clamp(1, MOVES_PLANNED) as u32;
            let spare = (clock + self.increments[side].unwrap_or_default() * (moves - 1) * 3 / 4)
                .saturating_sub(overhead * moves);
            (spare / moves).min(clock.saturating_sub(overhead) / 2)
        });
        share.into_iter().chain(self.move_time).min().filter(|_| !self.infinite)
    }
}
