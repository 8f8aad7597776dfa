//! The fields that say where cards lie, top first: `stock: QS 7H`, `p1 hand: 6-4`.

use houserules_engine::Position;
use houserules_rules::{Pile, Rules};

use super::PositionError;
use super::memory::plain_key;
use super::pieces::words;
use crate::names;
use crate::text::{alike, quotable};

fn key(rules: &Rules, pile: &Pile) -> String {
    pile.owner.map_or(pile.name.clone(), |owner| format!("{} {}", rules.players[owner.index()].name, pile.name))
}

pub(super) fn named(rules: &Rules, typed: &str) -> Option<usize> {
    rules.cards.piles.iter().position(|pile| plain_key(&key(rules, pile)) == plain_key(typed))
}

pub(super) fn unknown(rules: &Rules, typed: &str) -> PositionError {
    let keys: Vec<String> = rules.cards.piles.iter().map(|pile| key(rules, pile)).collect();
    PositionError::unknown("pile", typed, keys.iter().map(String::as_str))
}

pub(super) fn read(rules: &Rules, position: &mut Position, pile: usize, value: &str) -> Result<(), PositionError> {
    if !position.piles[pile].is_empty() {
        return Err(PositionError::Repeated(key(rules, &rules.cards.piles[pile])));
    }
    for name in words(value).filter(|&word| word != "-" && !alike(word, "none")) {
        let Some(card) = names::place_named(&rules.board, name).and_then(|place| rules.cards.card(place)) else {
            let [first, last] = [rules.cards.all.first(), rules.cards.all.last()]
                .map(|card| card.map_or("", |card| rules.board.name(card.place)));
            let hint = format!(": its cards run from `{first}` to `{last}`");
            return Err(PositionError::Unknown { what: "card", name: quotable(name), hint });
        };
        let mut copies = rules.cards.all.iter().filter(|copy| copy.face == card.face).map(|copy| Some(copy.place));
        let free = copies.find(|copy| !position.piles.iter().any(|pile| pile.contains(copy)));
        position.piles[pile].push(free.ok_or_else(|| PositionError::Repeated(quotable(name)))?);
    }
    Ok(())
}

pub(super) fn write(rules: &Rules, position: &Position, fields: &mut Vec<String>) {
    for (pile, cards) in rules.cards.piles.iter().zip(&position.piles).filter(|(_, cards)| !cards.is_empty()) {
        let run = |alike: &[Option<_>]| match (alike[0], alike.len()) {
            (Some(card), _) => rules.board.name(card).to_owned(),
            (None, 1) => "?".to_owned(),
            (None, count) => format!("?*{count}"),
        };
        let runs: Vec<String> = cards.chunk_by(|one, other| one.is_none() && other.is_none()).map(run).collect();
        fields.push(format!("{}: {}", key(rules, pile), runs.join(" ")));
    }
}
