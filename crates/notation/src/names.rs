//! The names of a game's places, pieces and players, as they are typed and written.

use houserules_rules::{Board, ChoiceName, KindId, PlaceId, PlayerId, Rules, Shape, Unit};

use crate::Family;
use crate::text::{Text, alike, fold};

/// How far a reading strays from the way that moves are written. The cheapest reading wins.
pub(crate) type Cost = u32;

/// The area from which a move is written as a drop.
pub(crate) fn hand(board: &Board) -> Option<PlaceId> {
    board.areas.iter().find(|&area| board.name(area) == "hand")
}

pub(crate) fn kind_ids(rules: &Rules) -> impl Iterator<Item = KindId> + use<> {
    (0..rules.kinds.len()).map(KindId::new)
}

pub(crate) fn lettered(rules: &Rules, letter: char) -> Option<KindId> {
    kind_ids(rules).find(|kind| fold(rules.kinds[kind.index()].letter) == fold(letter))
}

/// By its letter, or in a game of chess by the initial of its name, if that is no other kind's letter or initial.
pub(crate) fn lettered_or_initialled(rules: &Rules, letter: char) -> Option<KindId> {
    lettered(rules, letter).or_else(|| {
        let mut kinds = kind_ids(rules).filter(|kind| rules.kinds[kind.index()].name.starts_with(fold(letter)));
        kinds.next().filter(|_| kinds.next().is_none() && Family::of(rules) == Some(Family::Chess))
    })
}

/// The kind whose letter algebraic notation leaves out.
pub(crate) fn unlettered(rules: &Rules) -> Option<KindId> {
    lettered(rules, 'P').filter(|_| rules.kinds.len() > 1)
}

pub(crate) fn player_named(rules: &Rules, name: &str) -> Option<PlayerId> {
    rules.player_ids().find(|player| alike(&rules.players[player.index()].name, name))
}

pub(crate) fn file_letter(file: usize) -> char {
    char::from(b'a' + file as u8)
}

/// The Cyrillic letters that sound like a file's, or like its name. Those that look like one are folded already.
const SOUNDED_FILES: [(char, char); 10] = [
    ('б', 'b'),
    ('ц', 'c'),
    ('д', 'd'),
    ('э', 'e'),
    ('ф', 'f'),
    ('г', 'g'),
    ('ж', 'g'),
    ('и', 'i'),
    ('й', 'j'),
    ('л', 'l'),
];

pub(crate) fn read_file(board: &Board, text: &Text, at: usize) -> Option<(usize, usize)> {
    let Shape::Grid { files, .. } = board.shape else { return None };
    let (letter, end) = text.next(at)?;
    let letter = SOUNDED_FILES.iter().find(|(cyrillic, _)| *cyrillic == letter).map_or(letter, |&(_, latin)| latin);
    let file = Some(letter).filter(char::is_ascii_lowercase)? as usize - 'a' as usize;
    (file < files).then_some((file, end))
}

pub(crate) fn read_rank(board: &Board, text: &Text, at: usize) -> Option<(usize, usize)> {
    let Shape::Grid { ranks, .. } = board.shape else { return None };
    let (number, end) = text.number(at)?;
    (1..=ranks).contains(&(number as usize)).then(|| (number as usize - 1, end))
}

/// A grid with holes is a draughts board, whose squares answer to numbers however they are printed.
pub(crate) fn takes_numbers(board: &Board) -> bool {
    match board.shape {
        Shape::Grid { files, ranks, .. } => {
            board.on_board.len() * 2 == files * ranks
                || board
                    .on_board
                    .first()
                    .is_some_and(|first| board.name(first).starts_with(|c: char| c.is_ascii_digit()))
        }
        Shape::Track | Shape::None => true,
    }
}

pub(crate) fn read_place(board: &Board, text: &Text, at: usize) -> Option<(PlaceId, usize)> {
    let areas = board.areas.iter().filter_map(|area| Some((area, text.word(at, board.name(area))?)));
    let square = || {
        let Shape::Grid { files, .. } = board.shape else { return None };
        let (file, at) = read_file(board, text, at)?;
        let (rank, end) = read_rank(board, text, at)?;
        Some((PlaceId::new(rank * files + file), end)).filter(|(place, _)| board.on_board.contains(*place))
    };
    let numbered = || {
        let (number, end) = text.number(at).filter(|_| takes_numbers(board))?;
        Some((board.numbered(number)?, end))
    };
    let by_name = || {
        let unusual = board.on_board.iter().filter(|_| !matches!(board.shape, Shape::Grid { .. }));
        let below_zero = unusual.filter(|&place| board.name(place).starts_with('-') && text.one_of(at, "-").is_some());
        below_zero.filter_map(|place| Some((place, text.word(at, board.name(place))?))).next()
    };
    let cards = board.card_names.iter().filter_map(|(card, name)| Some((*card, text.word(at, name)?)));
    cards.rev().chain(areas).chain(square()).max_by_key(|&(_, end)| end).or_else(numbered).or_else(by_name)
}

/// The place that is the whole of this text.
pub fn place_named(board: &Board, name: &str) -> Option<PlaceId> {
    let text = Text::new(name);
    read_place(board, &text, 0).filter(|&(_, end)| end == text.len()).map(|(place, _)| place)
}

/// The letters of Russian chess notation, with the usual letter that each stands for.
const RUSSIAN_LETTERS: [(&str, char); 6] = [("кр", 'K'), ("ф", 'Q'), ("л", 'R'), ("с", 'B'), ("к", 'N'), ("п", 'P')];

/// The same for Bulgarian, where it differs.
const BULGARIAN_LETTERS: [(&str, char); 4] = [("ц", 'K'), ("д", 'Q'), ("т", 'R'), ("о", 'B')];

/// Every kind that could be meant here, by its letter, its symbol or its name.
pub(crate) fn read_kinds(rules: &Rules, text: &Text, at: usize) -> Vec<(KindId, usize, Cost)> {
    let start = text.skip(at, "");
    let Some(first) = text.get(start).filter(|first| !first.is_ascii_digit()) else { return Vec::new() };
    let typed = text.typed(start);
    let case = if typed.is_lowercase() { 2 } else { 0 };
    let mut found = Vec::new();
    for (id, kind) in kind_ids(rules).zip(&rules.kinds) {
        if fold(kind.letter) == first {
            let look_alike = if typed.is_ascii() == kind.letter.is_ascii() { 0 } else { 3 };
            found.push((id, start + 1, case + look_alike));
        }
        if !typed.is_ascii() {
            let symbols = kind.symbols.iter().filter(|symbol| symbol.starts_with(typed));
            found.extend(symbols.take(1).map(|_| (id, start + 1, 0)));
        }
        found.extend(text.word(start, &kind.name).map(|end| (id, end, 1)));
    }
    if typed.is_ascii_uppercase() && lettered(rules, typed).is_none() {
        found.extend(lettered_or_initialled(rules, typed).map(|kind| (kind, start + 1, 1)));
    }
    for (cyrillic, usual) in
        RUSSIAN_LETTERS.into_iter().chain(BULGARIAN_LETTERS.into_iter().filter(|_| !typed.is_ascii()))
    {
        if (!typed.is_ascii() || usual == 'K' || typed.is_uppercase() && lettered(rules, typed).is_none())
            && let Some(end) = text.word(start, cyrillic)
            && let Some(kind) = lettered(rules, usual)
        {
            found.push((kind, end, case + 1));
        }
    }
    found
}

/// Every value of a choice that could be meant here.
pub(crate) fn read_values(rules: &Rules, unit: Unit, text: &Text, at: usize) -> Vec<(i32, usize, Cost)> {
    let words = |words: &mut dyn Iterator<Item = &str>| {
        (0..).zip(words).filter_map(|(value, word)| Some((value, text.word(at, word)?, 0))).collect()
    };
    match unit {
        Unit::Number => text.signed_number(at).map(|(value, end)| (value, end, 0)).into_iter().collect(),
        Unit::Switch => words(&mut ["no", "yes"].into_iter()),
        Unit::Player => words(&mut rules.players.iter().map(|player| player.name.as_str())),
        Unit::Suit => {
            let suits = (1..).zip(&rules.cards.suits).flat_map(|(value, suit)| {
                let singular = suit.name.strip_suffix('s').filter(|rest| !rest.is_empty());
                [Some(&*suit.name), singular, Some(&suit.short), suit.symbol.as_deref()].map(|name| (value, name))
            });
            let names = suits.chain([(0, Some("none"))]);
            names.filter_map(|(value, name)| Some((value, text.word(at, name?)?, 0))).collect()
        }
        Unit::Rank => {
            let ranks = rules.cards.ranks.iter().flat_map(|rank| {
                [rank.short.clone(), rank.name.clone(), format!("{}s", rank.name)].map(|name| (rank.number, name))
            });
            ranks.filter_map(|(value, name)| Some((value, text.word(at, &name)?, 0))).collect()
        }
        Unit::Dice => Vec::from_iter(read_dice(rules, text, at).map(|(value, end)| (value, end, 0))),
        Unit::Kind => {
            read_kinds(rules, text, at).into_iter().map(|(kind, end, cost)| (kind.0.into(), end, cost)).collect()
        }
    }
}

/// Faces with spaces between, as the number that a counter holds them by.
fn read_dice(rules: &Rules, text: &Text, mut at: usize) -> Option<(i32, usize)> {
    if let Some(end) = text.word(at, "none") {
        return Some((0, end));
    }
    let (mut value, mut count) = (0, 0);
    while let Some((shown, end)) = text.number(at) {
        value += rules.dice_worths().find(|&(face, _)| i32::from(face) == shown)?.1;
        count += 1;
        at = Some(end).filter(|_| rules.dice_held(value).len() == count)?;
    }
    (count > 0).then_some((value, at))
}

/// As [`read_values`], for a choice that may have words of its own.
pub(crate) fn read_choices(rules: &Rules, choice: &ChoiceName, text: &Text, at: usize) -> Vec<(i32, usize, Cost)> {
    if choice.words.is_empty() {
        return read_values(rules, choice.unit, text, at);
    }
    (0..).zip(&choice.words).filter_map(|(value, word)| Some((value, text.word(at, word)?, 0))).collect()
}

/// A value of one of a move's choices, as it is typed.
pub fn write_choice(rules: &Rules, choice: &ChoiceName, value: i16) -> String {
    choice.words.get(value as usize).cloned().unwrap_or_else(|| write_value(rules, choice.unit, value.into()))
}

/// A player or a kind that is none stays a number.
pub fn write_value(rules: &Rules, unit: Unit, value: i32) -> String {
    let index = value as usize;
    let word = match unit {
        Unit::Number => None,
        Unit::Switch => ["no", "yes"].get(index).map(ToString::to_string),
        Unit::Player => rules.players.get(index).map(|player| player.name.clone()),
        Unit::Kind => rules.kinds.get(index).map(|kind| kind.letter.to_string()),
        Unit::Suit => Some(rules.cards.suit(value).map_or("none", |suit| &suit.name).to_owned()),
        Unit::Rank => rules.cards.rank(value).map(|rank| rank.short.clone()),
        Unit::Dice => {
            let faces: Vec<String> = rules.dice_held(value).iter().map(ToString::to_string).collect();
            Some(if faces.is_empty() { "none".to_owned() } else { faces.join(" ") })
        }
    };
    word.unwrap_or_else(|| value.to_string())
}

/// Puts `9-13` before `10-14`.
pub(crate) fn natural_order(text: &str) -> Vec<(u8, usize, u8)> {
    let runs = text.as_bytes().chunk_by(|one, other| one.is_ascii_digit() && other.is_ascii_digit());
    runs.flat_map(|run| run.iter().map(|&byte| (if byte.is_ascii_digit() { b'0' } else { byte }, run.len(), byte)))
        .collect()
}
