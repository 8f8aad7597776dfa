//! What a `cards` declaration comes to.

use houserules_rules::{Cards, DeclarationId, Face, Rules};

use crate::english::{cardinal, series, so_many, spoken};

/// What a game's cards are called.
pub fn card_noun(rules: &Rules) -> &'static str {
    let (cards, is_tile) = (&rules.cards.all, |face| matches!(face, Face::Tile { .. }));
    if !cards.is_empty() && cards.iter().all(|card| is_tile(card.face)) { "tile" } else { "card" }
}

pub fn reading(rules: &Rules, id: DeclarationId) -> String {
    let (cards, entry) = (&rules.cards, rules.entry_of(id));
    let faces: Vec<_> = cards.all.iter().filter(|card| Some(card.entry) == entry).map(|card| card.face).collect();
    let are = if faces.len() == 1 { "is" } else { "are" };
    let so_many = |noun| format!("There {are} {}", so_many(faces.len() as i32, noun));
    let (mut suits, mut numbers) = (Vec::new(), Vec::new());
    for face in &faces {
        match *face {
            Face::Card { suit, rank } => {
                suits.extend(cards.suit(suit).filter(|suit| !suits.contains(suit)));
                numbers.push(rank);
            }
            Face::Tile { high, .. } => numbers.push(high),
        }
    }
    numbers.sort_unstable();
    numbers.dedup();
    match faces.first() {
        None => "These cards are not in the game.".into(),
        Some(Face::Tile { .. }) => {
            let ends = runs(numbers.iter().map(i32::to_string).collect());
            format!("{}, one for each pair of the numbers {ends}, doubles included.", so_many("tile"))
        }
        Some(Face::Card { .. }) => {
            let ranks = runs(numbers.iter().filter_map(|&rank| Some(spoken(&cards.rank(rank)?.name))).collect());
            let symbol = |symbol: &Option<String>| symbol.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
            let suits: Vec<_> = suits.iter().map(|suit| spoken(&suit.name) + &symbol(&suit.symbol)).collect();
            let suits = match &suits[..] {
                [] => " with no suit".into(),
                [only] => format!(" in the suit of {only}"),
                all => format!(" in the suits {}", series(all, "and")),
            };
            let ranks_are = if numbers.len() == 1 { "The only rank is" } else { "From the lowest up, the ranks are" };
            format!("{}{suits}. {ranks_are} {ranks}.{}", so_many("card"), copies(cards, &faces))
        }
    }
}

/// Like `2 to 10, jack and queen`.
fn runs(names: Vec<String>) -> String {
    let follows = |one: &String, next: &String| one.parse::<i32>().is_ok_and(|one| next.parse() == Ok(one + 1));
    let said = names.chunk_by(follows).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        few => few.to_vec(),
    });
    series(&said.collect::<Vec<_>>(), "and")
}

/// A sentence for each number of copies above one, with a space before it.
fn copies(cards: &Cards, faces: &[Face]) -> String {
    let copies_of = |face: &Face| faces.iter().filter(|other| *other == face).count();
    let mut amounts: Vec<_> = faces.iter().map(copies_of).collect();
    amounts.sort_unstable();
    amounts.dedup();
    let which = |amount| {
        let mut names = Vec::new();
        for face in faces.iter().filter(|face| copies_of(face) == amount) {
            let name = format!("the {}", spoken(&cards.spoken(*face)));
            names.extend((!names.contains(&name)).then_some(name));
        }
        if amounts.len() == 1 { "each card".into() } else { series(&names, "and") }
    };
    let said = |&amount: &usize| format!(" There are {} copies of {}.", cardinal(amount as i32), which(amount));
    amounts.iter().filter(|&&amount| amount > 1).map(said).collect()
}
