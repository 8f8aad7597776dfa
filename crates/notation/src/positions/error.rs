use crate::text::quotable;

/// Why a text is no position of a game. The texts in it are safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    #[error("`{0}` is what one player sees, and play needs the whole position: write out what each `?` is")]
    View(String),
    #[error("no position is given")]
    Empty,
    #[error("`{0}` is no FEN, and is not of the form `turn=PLAYER; PLAYER PIECE: PLACES`")]
    Unreadable(String),
    #[error("`{0}` has neither the form `NAME=VALUE` nor `PLAYER PIECE: PLACES`")]
    Field(String),
    #[error("this game has no {what} `{name}`{hint}")]
    Unknown { what: &'static str, name: String, hint: String },
    #[error("`{0}` is given twice")]
    Repeated(String),
    #[error("`{value}` cannot be {field}, which is {wanted}")]
    Value { field: String, value: String, wanted: String },
    #[error("`{place}` holds at most {most} {}", if *.most == 1 { "piece" } else { "pieces" })]
    Crowded { place: String, most: usize },
    #[error("a {0} cannot describe this game: write `turn=PLAYER; PLAYER PIECE: PLACES`")]
    Unsuited(&'static str),
    #[error("the ID is wrong: {0}")]
    Id(String),
    #[error("the FEN has {found} ranks, and the board has {wanted}")]
    Ranks { found: usize, wanted: usize },
    #[error("rank {rank} of the FEN has {found} squares, and the board has {wanted}")]
    Files { rank: usize, found: usize, wanted: usize },
    #[error(
        "dice and other parts of a turn need its `turn step`: give the position before the throw, and `roll` after it"
    )]
    NoStep,
    #[error(
        "the castling right `{0}` is for a king or rook off the squares that these rules castle from, as in Chess960"
    )]
    Castling(char),
    #[error("no pawn can just have passed `{0}`")]
    Passed(String),
    #[error("the {piece} on `{place}` would have been promoted by the rule `{rule}`")]
    Unpromoted { piece: String, place: String, rule: String },
    #[error("{player} is in check and is not to move, which the rule `{rule}` does not let happen")]
    LeftInCheck { player: String, rule: String },
}

impl PositionError {
    /// Suggests the nearest of the known names, or lists them if they are few.
    pub(super) fn unknown<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const FEW: usize = 12;
        let (name, known) = (quotable(name), Vec::from_iter(known));
        let distance = |other: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), other);
        let near = known.iter().copied().min_by_key(distance).filter(|other| distance(other) * 3 <= other.len());
        let hint = match near {
            Some(near) => format!(": did you mean `{near}`?"),
            None if (1..=FEW).contains(&known.len()) => format!(": it has `{}`", known.join("`, `")),
            None => String::new(),
        };
        Self::Unknown { what, name, hint }
    }

    pub(super) fn value(field: impl Into<String>, value: &str, wanted: impl Into<String>) -> Self {
        Self::Value { field: field.into(), value: quotable(value), wanted: wanted.into() }
    }
}
