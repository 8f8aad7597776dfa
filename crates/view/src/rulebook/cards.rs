//! What holds for cards and secrets in any game, and so has no sentence in a file.

use houserules_reading::english::spoken;
use houserules_reading::{Readings, card_noun};
use houserules_rules::words::listed;
use houserules_rules::{EntryKind, Face, Rules, Subject};

/// The suits and the ranks, unless a reading has given them, and how to write a card.
pub(super) fn of_the_pack(rules: &Rules) -> Vec<String> {
    let cards = &rules.cards;
    let mut remarks = Vec::new();
    if rules.entries.iter().any(|entry| entry.kind == EntryKind::Cards && rules.has_own_sentence(entry))
        && !cards.suits.is_empty()
    {
        let sign = |symbol: &Option<String>| symbol.as_ref().map(|symbol| format!(" ({symbol})")).unwrap_or_default();
        let suits: Vec<_> = cards.suits.iter().map(|suit| spoken(&suit.name) + &sign(&suit.symbol)).collect();
        remarks.push(format!("The {} {}.", if suits.len() == 1 { "suit is" } else { "suits are" }, listed(&suits)));
    }
    let is_telling = |face: &Face| match *face {
        Face::Card { suit, .. } => suit > 0 || cards.suits.is_empty(),
        Face::Tile { high, low } => high != low,
    };
    remarks.extend(cards.all.iter().map(|card| card.face).rfind(is_telling).map(|face| match face {
        Face::Tile { .. } => format!("A tile is written as its two ends, like {}.", cards.written(face, false)),
        Face::Card { .. } => {
            let mut spellings = vec![cards.written(face, true), cards.written(face, false)];
            spellings.dedup();
            format!("Cards are written like {}, for the {}.", spellings.join(" or "), spoken(&cards.spoken(face)))
        }
    }));
    remarks
}

/// What the diagram of the start is, since chance has had a hand in it.
pub(super) fn of_the_deal(rules: &Rules) -> Option<String> {
    rules.cards.shuffling.map(|_| "Here is one deal, as the first to play sees it.".into())
}

/// What no rule can hide.
pub(super) fn of_secrets(rules: &Rules) -> Vec<String> {
    let mut hidden = rules.sides.iter().flat_map(|side| &side.hidden);
    let sizes = hidden.any(|hidden| matches!(hidden.subject, Subject::Cards(_))).then(|| {
        format!(
            "All other {0}s lie face up, and everybody knows how many {0}s are in each hand or pile.",
            card_noun(rules)
        )
    });
    sizes.into_iter().chain(["When the game is over, nothing is hidden.".into()]).collect()
}
