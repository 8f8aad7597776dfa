//! The games to choose from, and the search among them.

use std::path::PathBuf;
use std::sync::LazyLock;

use houserules_check::Program;
use houserules_rules::{OptionRange, OptionValue, Rules};

#[derive(Clone)]
pub enum Pick {
    /// As `GAME` on the command line.
    New(String),
    Unfinished(PathBuf),
}

#[derive(Clone)]
pub struct Offer {
    pub pick: Pick,
    pub id: String,
    pub group: String,
    pub title: String,
    pub about: String,
    pub other_names: Vec<String>,
    /// Like `2-4`. It is empty for a game that has begun.
    pub players: String,
    /// If not, only a search finds it.
    pub is_offered_unasked: bool,
}

pub fn built_in() -> &'static [Offer] {
    static OFFERS: LazyLock<Vec<Offer>> = LazyLock::new(|| {
        let rules = |id| Program::built_in(id)?.resolve(&[]).ok();
        houserules_games::games().filter_map(|it| Some(Offer::of(it.id.into(), it.folder, rules(it.id)?))).collect()
    });
    &OFFERS
}

/// The offers that hold every word of a query: first one of that very name, then those with the words in a name.
pub fn search<'a>(offers: &'a [Offer], query: &str) -> Vec<&'a Offer> {
    let query = query.trim().to_lowercase();
    let rank = |offer: &Offer| {
        let names: Vec<String> = offer.names().map(|name| name.to_lowercase()).collect();
        let holds = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let all = format!("{} {} {}", names.join(" "), offer.group, offer.about.to_lowercase());
        // A game's own name starts a new game, however many of it are saved.
        let is_exact = names.contains(&query) && (matches!(offer.pick, Pick::New(_)) || names[0] == query);
        let rank = [is_exact, holds(&names.join(" ")), holds(&all)].iter().position(|&fits| fits)?;
        let is_saved = !query.is_empty() && matches!(offer.pick, Pick::Unfinished(_));
        (offer.is_offered_unasked || !query.is_empty()).then_some((rank, is_saved))
    };
    let mut found: Vec<_> = offers.iter().filter_map(|offer| Some((rank(offer)?, offer))).collect();
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, offer)| offer).collect()
}

impl Offer {
    /// A new game of these rules.
    pub fn of(id: String, group: &str, rules: Rules) -> Self {
        let (fewest, most) = player_range(&rules);
        Self {
            pick: Pick::New(id.clone()),
            id,
            group: group.to_owned(),
            title: rules.title,
            about: rules.about,
            other_names: rules.other_names,
            players: if fewest == most { most.to_string() } else { format!("{fewest}-{most}") },
            is_offered_unasked: true,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.id, &self.title].into_iter().chain(&self.other_names)
    }
}

/// The fewest and the most who can play.
pub fn player_range(rules: &Rules) -> (i32, i32) {
    let fixed = rules.players.len() as i32;
    match rules.options.iter().find(|option| option.name == "players").map(|option| &option.range) {
        Some(&OptionRange::Between(fewest, most)) => (fewest, most),
        Some(OptionRange::OneOf(values)) => values.iter().fold((fixed, fixed), |(fewest, most), value| match value {
            &OptionValue::Number(count) => (fewest.min(count), most.max(count)),
            _ => (fewest, most),
        }),
        None => (fixed, fixed),
    }
}
