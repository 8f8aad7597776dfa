//! The options, as things that the players may agree on.

use houserules_reading::Readings;
use houserules_reading::english::{series, spoken};
use houserules_rules::{EntryKind, GameOption, OptionRange, OptionValue, Rules};

use super::Item;
use super::items::{is_house_file, remark};

/// A rule that is off, by a `no` or its usual 0, is left out, and so is the number of players, which has been given.
pub(super) fn all(rules: &Rules) -> Vec<Item> {
    let is_told = |option: &&GameOption| {
        let entry = rules.entry(option.entry);
        let is_off = option.value == OptionValue::Switch(false)
            || option.value == OptionValue::Number(0) && option.value == option.default;
        entry.kind == EntryKind::Option && !is_off && !rules.is_bookkeeping(entry)
    };
    rules.options.iter().filter(is_told).map(|option| item(rules, option)).collect()
}

fn item(rules: &Rules, option: &GameOption) -> Item {
    let entry = rules.entry(option.entry);
    let said = |value: &OptionValue| spoken(&value.to_string());
    let value = said(&option.value);
    let text = match &option.range {
        _ if !rules.has_own_sentence(entry) => rules.reading(entry),
        _ if option.value == OptionValue::Switch(true) => format!("{} Here: yes.", entry.sentence),
        OptionRange::Between(low, high) => format!("{} Here: {value}. It may be from {low} to {high}.", entry.sentence),
        OptionRange::OneOf(values) => {
            let others: Vec<_> = values.iter().filter(|other| **other != option.value).map(said).collect();
            let others =
                if others.is_empty() { String::new() } else { format!(" It may also be {}.", series(&others, "or")) };
            format!("{} Here: {value}.{others}", entry.sentence)
        }
    };
    let is_house_rule = is_house_file(rules, entry.span.file).then_some("house rule");
    Item {
        entry: Some(option.entry),
        flag: (option.value != option.default).then_some("as set").or(is_house_rule),
        ..remark(text)
    }
}
