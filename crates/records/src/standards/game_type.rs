//! A `GameType` like `21,B,8,8,N1,0`: who starts, the size of the board, and how its squares are named.

use houserules_notation::white_and_black;
use houserules_rules::{PlaceId, PlayerId, Rules, Shape};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameType {
    pub number: String,
    attributes: Attributes,
    /// A win is `2-0`.
    pub scores_double: bool,
    pub capture_sign: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Attributes {
    white_starts: bool,
    files: usize,
    ranks: usize,
    is_numeric: bool,
    /// Where the first square lies as the starter sees the board: 1 for on the right, and 2 more for at the top.
    corner: u8,
    /// The corner at the starter's left hand is not played on.
    is_inverted: bool,
}

impl Attributes {
    fn parse(text: &str) -> Option<Self> {
        let fields: Vec<String> = text.split(',').map(|field| field.trim().to_ascii_uppercase()).collect();
        let [colour, files, ranks, notation, rest @ ..] = &fields[..] else { return None };
        let (kind, corner) = notation.split_at_checked(1).filter(|(kind, _)| "ANS".contains(kind))?;
        Some(Self {
            white_starts: ["B", "W"].iter().position(|known| known == colour)? == 1,
            files: files.parse().ok()?,
            ranks: ranks.parse().ok()?,
            is_numeric: kind == "N",
            corner: corner.parse().ok().filter(|&corner| corner < 4)?,
            is_inverted: rest.first().is_some_and(|flag| flag == "1"),
        })
    }
}

impl GameType {
    pub fn all() -> impl Iterator<Item = Self> {
        super::rows(include_str!("game-types.tsv")).filter_map(|row| {
            let attributes = Attributes::parse(row[1])?;
            Some(Self { number: row[0].to_owned(), attributes, scores_double: row[2] == "2-0", capture_sign: row[3] })
        })
    }

    /// The attributes are the standard's for the number, unless the value has its own. `None` for an unknown number.
    pub fn parse(value: &str) -> Option<Self> {
        let (number, attributes) = value.split_once(',').unwrap_or((value, ""));
        let standard = Self::all().find(|known| known.number == number.trim())?;
        Some(Self { attributes: Attributes::parse(attributes).unwrap_or(standard.attributes), ..standard })
    }

    /// The value of the tag, with attributes only if they are not the standard's.
    pub fn value(&self) -> String {
        if Self::parse(&self.number).as_ref() == Some(self) {
            return self.number.clone();
        }
        let Attributes { white_starts, files, ranks, is_numeric, corner, is_inverted } = self.attributes;
        let (colour, kind) = (if white_starts { 'W' } else { 'B' }, if is_numeric { 'N' } else { 'A' });
        format!("{},{colour},{files},{ranks},{kind}{corner},{}", self.number, u8::from(is_inverted))
    }

    pub fn is_numeric(&self) -> bool {
        self.attributes.is_numeric
    }

    pub fn area(&self) -> usize {
        self.attributes.files * self.attributes.ranks
    }

    pub fn fits(&self, rules: &Rules) -> bool {
        rules.board.shape == Shape::Grid { files: self.attributes.files, ranks: self.attributes.ranks, hex: false }
    }

    pub fn starter(&self, rules: &Rules) -> PlayerId {
        white_and_black(rules)[usize::from(!self.attributes.white_starts)]
    }

    /// Each square of a board that [fits](Self::fits), with its name in records of this type.
    pub fn squares(&self, rules: &Rules) -> Vec<(PlaceId, String)> {
        let (board, Attributes { files, ranks, is_numeric, corner, is_inverted, .. }) = (&rules.board, self.attributes);
        let from_above = self.starter(rules) != PlayerId(0);
        let left_hand = PlaceId::new(if from_above { files * ranks - 1 } else { 0 });
        // A board whose other colour is played on is this one in a mirror.
        let is_mirrored = board.on_board.len() < files * ranks && board.on_board.contains(left_hand) == is_inverted;
        let counted = |place: PlaceId| {
            let (file, rank) = board.coordinates(place)?;
            let column = if from_above ^ is_mirrored ^ (corner & 1 == 1) { files - 1 - file } else { file };
            let row = if from_above ^ (corner & 2 == 2) { ranks - 1 - rank } else { rank };
            Some((row, column, place))
        };
        let mut squares: Vec<_> = board.on_board.iter().filter_map(counted).collect();
        squares.sort_unstable();
        let named = |(number, (row, column, place)): (usize, (usize, usize, PlaceId))| {
            (
                place,
                if is_numeric { number.to_string() } else { format!("{}{}", char::from(b'a' + column as u8), row + 1) },
            )
        };
        (1..).zip(squares).map(named).collect()
    }
}
