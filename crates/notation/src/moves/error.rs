use houserules_engine::{Action, Fault, Wish};

/// Why a typed move was not played. The texts in it are safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("no move is given")]
    Empty,
    #[error("`{text}` cannot be read as a move")]
    Unreadable { text: String },
    #[error("`{text}` cannot be read as a move: this board has no place `{place}`")]
    NoSuchPlace { text: String, place: String },
    #[error("{0}")]
    Illegal(Box<Illegal>),
    /// The text names no squares, so there is nothing to ask the rules about.
    #[error("`{text}` is not a legal move")]
    NoneFits { text: String },
    #[error("`{text}` could mean {}", either(.readings))]
    Ambiguous { text: String, readings: Vec<String> },
    #[error("`{text}` could mean too many moves: give every step")]
    TooVague { text: String },
    #[error("`{text}` gives {given} {}, and the throw is of {wanted}", if *.given == 1 { "die" } else { "dice" })]
    DiceCount { text: String, given: usize, wanted: usize },
    #[error("`{text}` is not a possible throw: no die shows {face}")]
    NoSuchFace { text: String, face: i32 },
    #[error("`roll` needs the dice that came up, as in `roll 3`")]
    DiceNotGiven,
    #[error("`{text}` cannot be played: the game is over")]
    GameOver { text: String },
    #[error("the rules cannot go on: {0}")]
    Broken(Fault),
}

fn either(readings: &[String]) -> String {
    let quoted: Vec<String> = readings.iter().map(|reading| format!("`{reading}`")).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}

/// A move that was understood, and is not among the legal ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Illegal {
    pub text: String,
    /// The legal start of the text. Apply it to reach the point where `wish` was refused.
    pub played: Vec<Action>,
    /// The part of the text that was refused.
    pub refused: String,
    pub wish: Wish,
    /// The turn was over once `played` was.
    pub turn_over: bool,
    /// The dice had to be thrown first.
    pub must_throw: bool,
}

impl std::fmt::Display for Illegal {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "`{}` is not a legal move", self.text)?;
        if self.turn_over {
            write!(out, ": the turn is over before `{}`", self.refused)
        } else if self.must_throw {
            write!(out, ": the dice must be thrown first")
        } else if !self.played.is_empty() {
            write!(out, ": it cannot go on with `{}`", self.refused)
        } else {
            Ok(())
        }
    }
}
