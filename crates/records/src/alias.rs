//! The other names by which a game file claims a tag of PGN or PDN, like `GameType 20` or `Variant 3check, checks=3`.

use houserules_rules::Rules;

use crate::{Format, standard_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    pub format: Format,
    /// The value of the tag.
    pub value: String,
    /// The options that make the game the one that the tag means.
    pub settings: Vec<(String, String)>,
}

impl Alias {
    /// The `Variant` that a PGN record has when it names none.
    pub const STANDARD: &str = "Standard";

    /// `None` for an ordinary name.
    pub fn parse(name: &str) -> Option<Self> {
        let (tag, rest) = name.split_once(' ')?;
        let format = Format::ALL.into_iter().find(|format| format.game_tag() == tag)?;
        let (value, settings) = rest.split_once(',').unwrap_or((rest, ""));
        Some(Self { format, value: value.trim().to_owned(), settings: read_settings(settings) })
    }

    /// The first that these very rules answer to, with their options as they are set.
    pub(crate) fn of(rules: &Rules, format: Format) -> Option<Self> {
        let mut aliases = rules.other_names.iter().filter_map(|name| Self::parse(name));
        aliases.find(|alias| alias.format == format && alias.settings == changed_options(rules))
    }

    /// The value as engines spell it, like `kingofthehill`.
    pub fn key(&self) -> String {
        key(&self.value)
    }

    /// A `GameType` may go on after a comma to describe the board.
    pub fn answers_to(&self, value: &str) -> bool {
        match self.format {
            Format::Pdn => self.key() == key(value.split(',').next().unwrap_or(value)),
            _ => key(standard_name(&self.value)) == key(standard_name(value)),
        }
    }
}

pub(crate) fn key(value: &str) -> String {
    value.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Like `checks=3, huffing=yes`.
pub fn read_settings(text: &str) -> Vec<(String, String)> {
    let pairs =
        text.split(',').filter(|pair| !pair.trim().is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).collect()
}

/// The options that are not at their defaults, as `--set` would give them.
pub fn changed_options(rules: &Rules) -> Vec<(String, String)> {
    let changed = rules.options.iter().filter(|option| option.value != option.default);
    changed.map(|option| (option.name.clone(), option.value.to_string())).collect()
}
