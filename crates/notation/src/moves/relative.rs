//! The notations of boards with ten ranks: coordinates whose ranks run from 0 to 9, and WXF's `C2=5` or `炮二平五`.

use houserules_engine::{Game, Move, Piece};
use houserules_rules::{KindId, PlaceId, Rules, Shape};

use super::error::MoveError;
use super::search::moves;
use crate::text::{Text, fold, quotable};
use crate::{Family, names};

const RANKS: usize = 10;

/// The number of files, if the game is one for these notations, in which each file and rank is one digit.
fn files(rules: &Rules) -> Option<usize> {
    match rules.board.shape {
        Shape::Grid { files: files @ ..RANKS, ranks: RANKS, .. } if Family::of(rules) == Some(Family::Chess) => {
            Some(files)
        }
        _ => None,
    }
}

/// Whether programs count this game's ranks from 0.
pub fn may_count_from_zero(rules: &Rules) -> bool {
    files(rules).is_some()
}

/// `h2e2` becomes `h3e3`. A move that does not give both its squares stays as it is.
pub fn counted_from_one(text: &str) -> String {
    let signs: Vec<char> = text.chars().collect();
    let is_square = |at: usize| {
        signs.get(at).is_some_and(|&sign| fold(sign).is_ascii_lowercase())
            && signs.get(at + 1).is_some_and(char::is_ascii_digit)
            && !signs.get(at + 2).is_some_and(char::is_ascii_digit)
    };
    let mut is_rank = vec![false; signs.len()];
    for from in (0..signs.len()).filter(|&at| is_square(at)) {
        let to = from + 2 + usize::from(signs.get(from + 2).is_some_and(|&sign| "-x:".contains(fold(sign))));
        if is_square(to) {
            (is_rank[from + 1], is_rank[to + 1]) = (true, true);
        }
    }
    let raised = |(sign, is_rank): (&char, bool)| match sign.to_digit(10).filter(|_| is_rank) {
        Some(rank) => (rank + 1).to_string(),
        None => sign.to_string(),
    };
    signs.iter().zip(is_rank).map(raised).collect()
}

/// The move in coordinates, if the text is in one of these notations and can be in no other.
pub(super) fn translate(game: &mut dyn Game, text: &str) -> Option<Result<String, MoveError>> {
    let rules = game.rules().clone();
    let files = files(&rules)?;
    let Some(said) = Relative::read(&rules, text) else {
        let raised = counted_from_one(text);
        return (raised != text && text.contains('0')).then_some(Ok(raised));
    };
    let mut legal = Vec::new();
    game.actions(&mut legal);
    let spell = |made: &Move| format!("{}-{}", rules.board.name(made.from), rules.board.name(made.to));
    let mut readings: Vec<String> =
        moves(&legal).filter(|made| said.fits(game, files, made) == Some(true)).map(spell).collect();
    Some(match readings.len() {
        0 => Err(MoveError::NoneFits { text: quotable(text) }),
        1 => Ok(readings.remove(0)),
        _ => Err(MoveError::Ambiguous { text: quotable(text), readings }),
    })
}

/// A move as its maker sees it, with files counted from the right.
struct Relative {
    kind: KindId,
    file: Option<usize>,
    /// Among the player's pieces of the kind on one file.
    place_in_file: Option<InFile>,
    /// Forward, back or along the rank.
    heading: std::cmp::Ordering,
    /// The ranks gone by a piece that keeps to its file, and otherwise the file reached.
    number: usize,
}

#[derive(Clone, Copy)]
enum InFile {
    /// From 1.
    FromFront(usize),
    Rear,
}

/// The Latin sign for one of Chinese notation, or the traditional form of a piece's.
fn plain(sign: char) -> char {
    const PAIRS: [(&str, &str); 4] = [
        ("一二三四五六七八九", "123456789"),
        ("１２３４５６７８９", "123456789"),
        ("进進退平前后後中.", "++-=+--=="),
        ("车马帅将包", "車馬帥將砲"),
    ];
    let mut pairs = PAIRS.iter().flat_map(|(from, to)| from.chars().zip(to.chars()));
    pairs.find(|&(from, _)| from == sign).map_or(fold(sign), |(_, to)| to)
}

impl Relative {
    fn read(rules: &Rules, text: &str) -> Option<Self> {
        let signs: Vec<char> = text.trim().trim_end_matches(['!', '?', '#']).chars().map(plain).collect();
        let ([first, second, heading, number] | [first, second, heading, number, '+']) = signs[..] else { return None };
        let digit = |sign: char| sign.to_digit(10).map(|digit| digit as usize);
        let kind = |sign: char| {
            let kinds = names::read_kinds(rules, &Text::new(&sign.to_uppercase().to_string()), 0);
            kinds.into_iter().min_by_key(|&(_, _, cost)| cost).map(|(kind, ..)| kind)
        };
        let in_file = |sign: char| match sign {
            '+' => Some(InFile::FromFront(1)),
            '=' => Some(InFile::FromFront(2)),
            '-' => Some(InFile::Rear),
            _ => digit(sign).map(InFile::FromFront),
        };
        let (kind, file, place_in_file) = match (kind(first), kind(second), digit(second)) {
            (Some(kind), _, Some(file)) => (kind, Some(file), None),
            (Some(kind), _, None) => (kind, None, Some(in_file(second)?)),
            (None, Some(kind), _) => (kind, None, Some(in_file(first)?)),
            (None, None, file) => (names::unlettered(rules)?, Some(file?), Some(in_file(first)?)),
        };
        let heading = "-=+".find(heading)?.cmp(&1);
        Some(Self { kind, file, place_in_file, heading, number: digit(number)? })
    }

    fn fits(&self, game: &dyn Game, files: usize, made: &Move) -> Option<bool> {
        let (board, owner) = (&game.rules().board, game.mover());
        let seen = |place: PlaceId| {
            let (file, rank) = board.coordinates(place)?;
            Some(if owner.index() == 0 { (files - file, rank) } else { (file + 1, RANKS - 1 - rank) })
        };
        let (from, to) = (seen(made.from)?, seen(made.to)?);
        let alike = game.places_of(Piece { owner, kind: self.kind });
        let in_file: Vec<usize> = alike.iter().filter_map(seen).filter(|at| at.0 == from.0).map(|at| at.1).collect();
        let ordinal = in_file.iter().filter(|&&rank| rank >= from.1).count();
        let is_placed = self.place_in_file.is_none_or(|place| {
            in_file.len() > 1 && ordinal == if let InFile::FromFront(wanted) = place { wanted } else { in_file.len() }
        });
        Some(
            made.piece == self.kind
                && self.file.is_none_or(|file| file == from.0)
                && is_placed
                && to.1.cmp(&from.1) == self.heading
                && self.number == if to.0 == from.0 { to.1.abs_diff(from.1) } else { to.0 },
        )
    }
}
