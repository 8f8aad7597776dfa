//! The fields that say where pieces stand: `white man: c3 hand*2`, and `d4: black man/white king` for a column.

use houserules_engine::{Piece, Position};
use houserules_rules::{Holding, KindId, PlaceId, PlayerId, Rules, Shape, limits};

use super::PositionError;
use crate::names;
use crate::text::{alike, quotable};

pub(super) fn read(rules: &Rules, position: &mut Position, key: &str, value: &str) -> Result<(), PositionError> {
    if words(key).count() == 1 && names::player_named(rules, key).is_none() {
        let place = place_for_pieces(rules, key)?;
        if !position.pieces[place.index()].is_empty() {
            return Err(PositionError::Repeated(quotable(key)));
        }
        return value.split('/').try_for_each(|name| add(rules, position, place, piece(rules, name)?, 1));
    }
    let piece = piece(rules, key)?;
    let value = value.replace('×', "*").split('*').map(str::trim).collect::<Vec<_>>().join("*");
    for item in words(&value).filter(|&item| !alike(item, "none")) {
        let (name, times) = item.split_once('*').unwrap_or((item, "1"));
        let wrong = |_| PositionError::value("a count of pieces", times, "a whole number");
        let (place, times) = (place_for_pieces(rules, name)?, times.parse().map_err(wrong)?);
        if !is_pile(rules, place) && position.top(place).is_some_and(|top| top != piece) {
            return Err(PositionError::Repeated(quotable(name)));
        }
        add(rules, position, place, piece, times)?;
    }
    Ok(())
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| sign.is_whitespace() || sign == ',').filter(|word| !word.is_empty())
}

/// Whether a place holds its pieces in no order.
fn is_pile(rules: &Rules, place: PlaceId) -> bool {
    rules.board.holding == Holding::Shared || rules.board.areas.contains(place)
}

/// Puts pieces under those that are there.
pub(super) fn add(
    rules: &Rules,
    position: &mut Position,
    place: PlaceId,
    piece: Piece,
    times: usize,
) -> Result<(), PositionError> {
    let there = &mut position.pieces[place.index()];
    let (held, most) = match rules.board.holding {
        _ if is_pile(rules, place) => (there.iter().filter(|&&other| other == piece).count(), limits::PILE),
        Holding::Stacked => (there.len(), limits::COLUMN),
        _ => (there.len(), 1),
    };
    if held.saturating_add(times) > most {
        return Err(PositionError::Crowded { place: rules.board.name(place).to_owned(), most });
    }
    there.extend(std::iter::repeat_n(piece, times));
    Ok(())
}

pub(super) fn put_in_order(rules: &Rules, position: &mut Position) {
    let places = position.pieces.iter_mut().enumerate();
    places.filter(|&(place, _)| is_pile(rules, PlaceId::new(place))).for_each(|(_, pile)| pile.sort_unstable());
}

fn place_for_pieces(rules: &Rules, name: &str) -> Result<PlaceId, PositionError> {
    let place = place(rules, name)?;
    if rules.board.cards.contains(place) {
        Err(PositionError::value("a piece's place", name, "on the board"))
    } else {
        Ok(place)
    }
}

pub(super) fn place(rules: &Rules, name: &str) -> Result<PlaceId, PositionError> {
    let board = &rules.board;
    names::place_named(board, name).ok_or_else(|| {
        let is_hole =
            board.places.iter().any(|place| place.square.as_deref().is_some_and(|square| alike(square, name)));
        let ends = board.on_board.first().zip(board.on_board.iter().last());
        let hint = match (ends, board.shape) {
            _ if is_hole => ": that square is not played on".to_owned(),
            (Some((first, last)), shape) if name.contains(|sign: char| sign.is_ascii_digit()) => {
                let numbered = shape != Shape::Track && name.starts_with(|sign: char| sign.is_ascii_digit());
                let square =
                    |place: PlaceId| board.places[place.index()].square.as_deref().unwrap_or(board.name(place));
                if numbered && names::takes_numbers(board) {
                    format!(": its squares run from 1 to {}", board.on_board.len())
                } else {
                    format!(": its board runs from `{}` to `{}`", square(first), square(last))
                }
            }
            _ => return PositionError::unknown("place", name, board.areas.iter().map(|area| board.name(area))),
        };
        PositionError::Unknown { what: "place", name: quotable(name), hint }
    })
}

pub(super) fn player(rules: &Rules, name: &str) -> Result<PlayerId, PositionError> {
    let known = rules.players.iter().map(|player| player.name.as_str());
    names::player_named(rules, name).ok_or_else(|| PositionError::unknown("player", name, known))
}

/// By its name, in the singular or the plural, or by its letter.
pub(super) fn kind(rules: &Rules, name: &str) -> Result<KindId, PositionError> {
    let by =
        |spell: fn(&houserules_rules::Kind) -> String| rules.kinds.iter().position(|kind| alike(&spell(kind), name));
    by(|kind| kind.name.clone())
        .or_else(|| by(|kind| kind.letter.to_string()))
        .or_else(|| {
            by(|kind| kind.name.strip_suffix("man").map_or(kind.name.clone() + "s", |stem| format!("{stem}men")))
        })
        .map(KindId::new)
        .ok_or_else(|| PositionError::unknown("piece", name, rules.kinds.iter().map(|kind| kind.name.as_str())))
}

/// The kind may be left out where there is only one.
fn piece(rules: &Rules, name: &str) -> Result<Piece, PositionError> {
    match words(name).collect::<Vec<_>>()[..] {
        [owner, name] => Ok(Piece { owner: player(rules, owner)?, kind: kind(rules, name)? }),
        [owner] if rules.kinds.len() == 1 => Ok(Piece { owner: player(rules, owner)?, kind: KindId(0) }),
        _ => Err(PositionError::value("a piece", name, "a player and a kind")),
    }
}

pub(super) fn write(rules: &Rules, position: &Position, fields: &mut Vec<String>) {
    let board = &rules.board;
    let mut places: Vec<PlaceId> = (board.on_board | board.areas).iter().collect();
    places.sort_by_cached_key(|&place| (board.areas.contains(place), names::natural_order(board.name(place))));
    let (columns, others): (Vec<_>, Vec<_>) =
        places.into_iter().partition(|&place| !is_pile(rules, place) && position.pieces[place.index()].len() > 1);
    for piece in rules.player_ids().flat_map(|owner| names::kind_ids(rules).map(move |kind| Piece { owner, kind })) {
        let item = |&place: &PlaceId| match position.pieces[place.index()].iter().filter(|&&one| one == piece).count() {
            0 => None,
            1 => Some(board.name(place).to_owned()),
            times => Some(format!("{}*{times}", board.name(place))),
        };
        let items: Vec<String> = others.iter().filter_map(item).collect();
        if !items.is_empty() {
            fields.push(format!("{}: {}", name(rules, piece), items.join(" ")));
        }
    }
    for owner in rules.player_ids() {
        let face_down = position.unseen.iter().flat_map(|unseen| &unseen.face_down).filter(|piece| piece.1 == owner);
        let places: Vec<&str> = face_down.map(|&(place, _)| board.name(place)).collect();
        if !places.is_empty() {
            fields.push(format!("{} ?: {}", rules.players[owner.index()].name, places.join(" ")));
        }
    }
    for place in columns {
        let column: Vec<String> = position.pieces[place.index()].iter().map(|&piece| name(rules, piece)).collect();
        fields.push(format!("{}: {}", board.name(place), column.join("/")));
    }
}

pub(super) fn name(rules: &Rules, piece: Piece) -> String {
    format!("{} {}", rules.players[piece.owner.index()].name, rules.kinds[piece.kind.index()].name)
}
