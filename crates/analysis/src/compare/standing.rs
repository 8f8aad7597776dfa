//! What lies on the table in one game where the other has something else.

use houserules_engine::{Game, Piece};
use houserules_rules::words::{counted, listed};
use houserules_rules::{PlaceId, Rules};

use crate::words::{pile_name, some_of};

/// Of a longer pile only the first card that differs is named.
const MOST_CARDS_NAMED: usize = 8;

/// The first few places and piles that differ, as a clause. `None` if it is something else that does.
pub(crate) fn standing(game: &dyn Game, other: &dyn Game) -> Option<String> {
    let clauses = [places(game, other), piles(game, other)].concat();
    (!clauses.is_empty()).then(|| some_of(clauses, "more differ"))
}

fn places(game: &dyn Game, other: &dyn Game) -> Vec<String> {
    let contents = |game: &dyn Game| -> Vec<(String, String)> {
        let (rules, position) = (game.rules(), game.position());
        let describe = |pieces: &Vec<Piece>| {
            let each = pieces.chunk_by(PartialEq::eq).map(|same| {
                let (owner, kind) =
                    (&rules.players[same[0].owner.index()].name, &rules.kinds[same[0].kind.index()].name);
                if same.len() == 1 { format!("{owner} {kind}") } else { format!("{owner} {kind} × {}", same.len()) }
            });
            listed(&each.collect::<Vec<_>>())
        };
        rules.board.places.iter().map(|place| place.name.clone()).zip(position.pieces.iter().map(describe)).collect()
    };
    let (ours, theirs) = (contents(game), contents(other));
    let is_other = |(place, held): &&(String, String)| {
        theirs.iter().find(|other| other.0 == *place).map_or(!held.is_empty(), |other| other.1 != *held)
    };
    let tell = |(place, held): &(String, String)| {
        if held.is_empty() { format!("{place} is empty") } else { format!("{place} holds {held}") }
    };
    ours.iter().filter(is_other).map(tell).collect()
}

fn piles(game: &dyn Game, other: &dyn Game) -> Vec<String> {
    let contents = |game: &dyn Game| -> Vec<(String, Vec<String>)> {
        let rules: &Rules = game.rules();
        let named = |card: PlaceId| rules.board.name(rules.cards.first_copy(card)).to_owned();
        let cards = game.position().piles.into_iter().map(|pile| pile.into_iter().flatten().map(named).collect());
        rules.cards.piles.iter().map(|pile| pile_name(rules, pile)).zip(cards).collect()
    };
    let theirs = contents(other);
    let tell = |(pile, cards): (String, Vec<String>)| {
        let others = theirs.iter().find(|other| other.0 == pile).map_or(&[][..], |other| &other.1);
        let first_apart = cards.iter().zip(others).position(|(one, other)| one != other);
        Some(match (cards.len(), first_apart) {
            _ if cards == others => return None,
            (0, _) => format!("{pile} is empty"),
            (count, Some(at)) if count == others.len() && count > MOST_CARDS_NAMED => {
                format!("card {} of {pile} is {}", at + 1, cards[at])
            }
            (count, _) if count == others.len() || count == 1 => format!("{pile} holds {}", cards.join(" ")),
            (count, _) => format!("{pile} has {}", counted(count, "card")),
        })
    };
    contents(game).into_iter().filter_map(tell).collect()
}
