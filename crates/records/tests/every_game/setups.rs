//! The games and settings that are tried.

use std::sync::{Arc, LazyLock};

use houserules_check::Program;
use houserules_engine::{Game, interpreter};
use houserules_rules::{GameOption, OptionRange, OptionValue, Rules};

pub struct Setup {
    /// As it would be typed, like `pig --set players=8`.
    pub name: String,
    pub rules: Arc<Rules>,
    pub is_default: bool,
}

impl Setup {
    /// Odd seeds are played compiled, where the game can be.
    pub fn game(&self, seed: u64) -> Box<dyn Game> {
        let compiled = (seed % 2 == 1).then(|| houserules_fast::compile(&self.rules).ok()).flatten();
        compiled.unwrap_or_else(|| interpreter(Arc::clone(&self.rules)))
    }
}

/// Each game as it is, and with each other value of one option. Of a range, which `players` has too, both ends count.
pub static SETUPS: LazyLock<Vec<Setup>> = LazyLock::new(|| {
    let only = std::env::var("ONLY_GAME").ok();
    let mut setups = Vec::new();
    for file in houserules_games::games().filter(|file| only.as_ref().is_none_or(|only| only == file.id)) {
        let program = Program::built_in(file.id).unwrap();
        let resolve = |name: String, settings: &[(String, String)]| match program.resolve(settings) {
            Ok(rules) => Setup { name, rules: Arc::new(rules), is_default: settings.is_empty() },
            Err(mistakes) => panic!("{name}: {mistakes:?}"),
        };
        let default = resolve(file.id.to_owned(), &[]);
        for option in &default.rules.options {
            setups.extend(other_values(option).map(|value| {
                resolve(
                    format!("{} --set {}={value}", file.id, option.name),
                    &[(option.name.clone(), value.to_string())],
                )
            }));
        }
        setups.push(default);
    }
    setups
});

fn other_values(option: &GameOption) -> impl Iterator<Item = OptionValue> {
    let values = match &option.range {
        OptionRange::Between(low, high) => vec![OptionValue::Number(*low), OptionValue::Number(*high)],
        OptionRange::OneOf(values) => values.clone(),
    };
    values.into_iter().filter(|value| *value != option.default)
}
