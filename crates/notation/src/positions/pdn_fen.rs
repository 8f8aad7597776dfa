//! The FEN of Portable Draughts Notation, like `W:W31-33,K40:B1,2` or `B:Wc3,Ke5:Bh8`.

use houserules_engine::{Game, Piece, Position};
use houserules_rules::{KindId, PlaceId, Rules};

use super::PositionError;
use super::pieces::{self, words};
use crate::text::fold;
use crate::{Family, names, white_and_black};

/// It opens with a letter for the side to move, a colon, and a side's letter.
pub(super) fn is_one(text: &str) -> bool {
    let mut signs = text.chars().map(fold).filter(|&sign| sign != ' ');
    matches!([signs.next(), signs.next(), signs.next()], [Some(_), Some(':'), Some('w' | 'b')])
        && !text.contains(['=', '/'])
}

fn man_and_king(rules: &Rules) -> Option<[KindId; 2]> {
    let king = names::lettered(rules, 'K').filter(|_| Family::of(rules) == Some(Family::Draughts))?;
    Some([names::kind_ids(rules).find(|&kind| kind != king).unwrap_or(king), king])
}

pub(super) fn read(rules: &Rules, text: &str) -> Result<Position, PositionError> {
    let [man, king] = man_and_king(rules).ok_or(PositionError::Unsuited("PDN FEN"))?;
    let [white, black] = white_and_black(rules);
    let text: String = text.trim_end_matches('.').chars().map(fold).collect();
    let mut parts = text.split(':').map(str::trim);
    let mut position = Position::empty(rules);
    position.mover = match parts.next().unwrap_or_default() {
        "w" | "?" => white,
        "b" => black,
        other => return Err(PositionError::value("the side to move", other, "`W` or `B`")),
    };
    for part in parts {
        let (owner, list) = match part.split_at_checked(1) {
            Some(("w", list)) => (white, list),
            Some(("b", list)) => (black, list),
            // Some programs add the counts of half and whole moves.
            Some(("h" | "f", count)) if count.parse::<u32>().is_ok() => continue,
            _ if part.is_empty() => continue,
            _ => return Err(PositionError::value("a side's pieces", part, "`W` or `B` and a list of squares")),
        };
        for item in words(list) {
            let (kind, squares) = item.strip_prefix('k').map_or((man, item), |squares| (king, squares));
            for place in range(rules, squares)? {
                if position.top(place).is_some() {
                    return Err(PositionError::Repeated(rules.board.name(place).to_owned()));
                }
                pieces::add(rules, &mut position, place, Piece { owner, kind }, 1)?;
            }
        }
    }
    Ok(position)
}

fn range(rules: &Rules, text: &str) -> Result<Vec<PlaceId>, PositionError> {
    let Some((first, last)) = text.split_once('-') else { return Ok(vec![pieces::place(rules, text)?]) };
    let number = |name| Ok(rules.board.places[pieces::place(rules, name)?.index()].number.unwrap_or_default());
    let (first, last) = (number(first)?, number(last)?);
    Ok((first.min(last)..=first.max(last)).filter_map(|number| rules.board.numbered(number)).collect())
}

pub(super) fn write(game: &dyn Game) -> Option<String> {
    let (rules, position) = (game.rules(), game.position());
    let ([man, king], [white, black]) = (man_and_king(rules)?, white_and_black(rules));
    let mut sides = [Vec::new(), Vec::new()];
    for (place, pieces) in (0..).map(PlaceId).zip(&position.pieces) {
        match pieces[..] {
            [] => {}
            [Piece { owner, kind }] if rules.board.on_board.contains(place) && [man, king].contains(&kind) => {
                sides[usize::from(owner == black)].push((rules.board.name(place), if kind == king { "K" } else { "" }));
            }
            _ => return None,
        }
    }
    let [whites, blacks] = sides.map(|mut side| {
        side.sort_by_cached_key(|(name, _)| names::natural_order(name));
        side.iter().map(|(name, crown)| format!("{crown}{name}")).collect::<Vec<_>>().join(",")
    });
    Some(format!("{}:W{whites}:B{blacks}", if position.mover == white { 'W' } else { 'B' }))
}
