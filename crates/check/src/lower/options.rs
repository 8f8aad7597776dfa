//! Options and players, on which everything else may depend, and the conditions that switch declarations off.

use houserules_rules::{
    Code, Cond, Diagnostic, EntryId, GameOption, Num, OptionRange, OptionValue, Player, Span, limits,
};
use houserules_syntax::ast::{Expr, ExprKind, ItemKind};
use houserules_syntax::fold_name;

use super::scope::Scope;
use super::value::Value;
use super::{Checked, Lowering, Meaning, Reported};
use crate::book::Declared;
use crate::wording::{did_you_mean, listed};

const YES: [&str; 6] = ["yes", "y", "true", "on", "1", "да"];
const NO: [&str; 7] = ["no", "n", "false", "off", "0", "нет", "не"];

impl<'a> Lowering<'a> {
    pub(super) fn options_and_players(&mut self) -> Checked {
        let book = self.book;
        for index in book.of_kind(ItemKind::Players).chain(book.of_kind(ItemKind::Option)) {
            self.begin(index);
            self.settle(index);
        }
        self.refuse_unknown_settings();
        if book.single(ItemKind::Players).is_none() {
            return self.lacks("this game has no players", "add a line like `players white, black` or `players 2..4`");
        }
        self.count_players().map(drop)
    }

    pub(super) fn count_players(&mut self) -> Checked<usize> {
        self.settle(self.book.single(ItemKind::Players).ok_or(Reported)?);
        Some(self.rules.players.len()).filter(|&count| count > 0).ok_or(Reported)
    }

    /// Whether a declaration's condition on options holds.
    pub(super) fn is_on(&mut self, index: usize) -> Checked<bool> {
        if let Some(known) = self.switches[index] {
            return known;
        }
        let declared = &self.book.declared[index];
        let is_on = match declared.condition {
            _ if declared.broken => Err(Reported),
            _ if self.book.stranded.contains(&index) => Ok(false),
            None => Ok(true),
            Some(condition) => match self.condition(condition, Scope::start()) {
                Ok(Cond::Const(holds)) => Ok(holds),
                Ok(_) => self.not_fixed(condition.span, "the condition before a declaration's colon"),
                Err(reported) => Err(reported),
            },
        };
        match is_on {
            Ok(true) => {}
            Ok(false) => self.meanings[index] = Meaning::Off,
            Err(_) => self.meanings[index] = Meaning::Broken,
        }
        *self.switches[index].insert(is_on)
    }

    /// Works out an option or the players at their first use, so that either may depend on the other.
    pub(super) fn settle(&mut self, index: usize) {
        if !matches!(self.meanings[index], Meaning::Pending) || !matches!(self.is_on(index), Ok(true)) {
            return;
        }
        self.meanings[index] = Meaning::Broken;
        let declared = &self.book.declared[index];
        let value = if declared.kind == ItemKind::Players {
            self.seat_players(index, declared)
        } else {
            self.option(index, declared)
        };
        if let Ok(value) = value {
            self.meanings[index] = Meaning::Value(match value {
                OptionValue::Switch(on) => Value::Truth(Cond::Const(on)),
                OptionValue::Number(number) => Value::number(number),
                OptionValue::Word(word) => Value::Word(word.into()),
            });
        }
    }

    #[inline(never)]
    fn option(&mut self, index: usize, declared: &Declared<'a>) -> Checked<OptionValue> {
        let (start, words) = (declared.value().ok_or(Reported)?, self.book.words_of(declared));
        let name = &declared.name.text;
        let (default, range) = if words.is_empty() {
            self.plain_option(start, declared)?
        } else {
            let text =
                if let ExprKind::Name(word) = &start.kind { &word.text } else { self.book.family.text(start.span) };
            let word = |word: &str| OptionValue::Word(word.to_owned());
            (word(text), OptionRange::OneOf(words.into_iter().map(word).collect()))
        };
        if !range.allows(&default) {
            let message = format!("the option `{name}` cannot be `{default}`");
            let mistake = Diagnostic::new(Code::BadOption, start.span, message, advice(&default.to_string(), &range))
                .labelled("out of range");
            return self.fail(
                declared.range.into_iter().fold(mistake, |mistake, range| mistake.also(range.span, "its range")),
            );
        }
        self.offer_option(index, default, range)
    }

    fn plain_option(&mut self, start: &Expr, declared: &Declared) -> Checked<(OptionValue, OptionRange)> {
        match (self.value(start, Scope::start())?, declared.range) {
            (Value::Truth(Cond::Const(on)), None) => {
                Ok((OptionValue::Switch(on), OptionRange::OneOf([true, false].map(OptionValue::Switch).into())))
            }
            (Value::Number(Num::Const(number)), Some(range)) => {
                Ok((OptionValue::Number(number), self.number_range(range)?))
            }
            (Value::Number(Num::Const(number)), None) if declared.replaces.is_none() => {
                let (message, help) = (
                    "this option does not say which numbers it may be",
                    format!("write something like `{number} in 1..100`"),
                );
                self.refuse(Code::BadOption, start.span, message, "its range is missing", &help)
            }
            (value, _) if !value.is_fixed() => self.not_fixed(start.span, "the value of an option"),
            (value, _) => {
                let message = format!("the option `{}` cannot be {}", declared.name.text, value.described());
                let help = "an option is `yes` or `no`, a number like `5 in 1..9`, or a word like `left in [left, right]`; \
                    a replacement keeps the sort and the range";
                self.refuse(Code::BadOption, start.span, &message, value.described(), help)
            }
        }
    }

    fn number_range(&mut self, range: &Expr) -> Checked<OptionRange> {
        Ok(match self.value(range, Scope::start())? {
            Value::Range(Num::Const(one), Num::Const(other)) => OptionRange::Between(one.min(other), one.max(other)),
            _ => OptionRange::OneOf(
                self.fixed_numbers(range, "the range")?.into_iter().map(OptionValue::Number).collect(),
            ),
        })
    }

    /// Lists the option, and gives the value that it is set to. Its entry is its declaration, until entries are numbered.
    fn offer_option(&mut self, index: usize, default: OptionValue, range: OptionRange) -> Checked<OptionValue> {
        let declared = &self.book.declared[index];
        let name = declared.name.text.clone();
        let mut value = default.clone();
        if let Some((_, typed)) = self.settings.iter().rfind(|(typed, _)| fold_setting(typed) == name) {
            match read_value(typed, &range) {
                Some(typed) => value = typed,
                None => {
                    let message = format!("the option `{name}` cannot be `{}`", typed.trim());
                    self.refuse_setting(declared.name.span, message, "", advice(typed, &range));
                }
            }
        }
        self.rules.options.push(GameOption { entry: EntryId::new(index), name, value: value.clone(), default, range });
        Ok(value)
    }

    fn refuse_unknown_settings(&mut self) {
        for (typed, _) in self.settings {
            let name = fold_setting(typed);
            let names = || self.rules.options.iter().map(|option| option.name.as_str());
            if names().any(|known| known == name)
                || !self.book.is_sound()
                || !self.mistakes.is_empty() && !self.refused_setting
            {
                continue;
            }
            let declared = self.book.declared.iter().find(|declared| declared.name.text == name);
            let (span, label, help) = match declared {
                Some(declared) if declared.kind == ItemKind::Players => {
                    (declared.name.span, "", "only a game with a range of players, like `players 2..4`, has it".into())
                }
                Some(Declared { kind: ItemKind::Option, condition: Some(condition), .. }) => (
                    condition.span,
                    "it is there only while this holds",
                    "set the options that it depends on as well".into(),
                ),
                _ if self.rules.options.is_empty() => {
                    (self.book.family.heading(), "", "this game has no options".into())
                }
                _ => {
                    let help = did_you_mean(&name, names())
                        .unwrap_or_else(|| format!("this game has {}", listed(names(), "and")));
                    (self.book.family.heading(), "", help)
                }
            };
            self.refuse_setting(span, format!("there is no option `{}`", typed.trim()), label, help);
        }
    }

    fn refuse_setting(&mut self, span: Span, message: String, label: &str, help: String) {
        self.refused_setting = true;
        self.mistakes.push(Diagnostic::new(Code::BadOption, span, message, help).labelled(label));
    }

    #[inline(never)]
    fn seat_players(&mut self, index: usize, declared: &Declared) -> Checked<OptionValue> {
        let mut players = Vec::new();
        let mut may_mirror = true;
        if let Some(seats) = self.book.seats() {
            self.at_most(seats.len(), limits::PLAYERS, "players", declared.span)?;
            for (name, turned) in seats {
                may_mirror = turned.is_none();
                players.push(Player { name: name.text.clone(), degrees: 0, mirrored: false });
            }
        } else {
            let written = declared.value().ok_or(Reported)?;
            let counts = self.fixed_numbers(written, "the number of players")?;
            let (fewest, most) = (counts.iter().copied().min().unwrap_or(0), counts.iter().copied().max().unwrap_or(0));
            if fewest < 1 {
                return self.refuse(
                    Code::Missing,
                    written.span,
                    "a game needs at least one player",
                    "too few",
                    "write something like `players 2..4`",
                );
            }
            self.at_most(most as usize, limits::PLAYERS, "players", written.span)?;
            let mut count = OptionValue::Number(fewest);
            if most > fewest {
                may_mirror = false;
                let range = self.number_range(written)?;
                count = self.offer_option(index, count, range)?;
            }
            let OptionValue::Number(count) = count else { return Err(Reported) };
            players.extend((1..=count).map(|seat| Player { name: format!("p{seat}"), degrees: 0, mirrored: false }));
        }
        if let [_, second] = &mut players[..] {
            second.mirrored = may_mirror;
        }
        self.rules.players = players;
        Ok(OptionValue::Number(self.rules.players.len() as i32))
    }
}

fn fold_setting(typed: &str) -> String {
    fold_name(&typed.trim().replace(['-', ' ', '\u{a0}', '–', '—'], "_"))
}

fn read_value(typed: &str, range: &OptionRange) -> Option<OptionValue> {
    let typed = typed.trim().trim_matches(['"', '\'', '“', '”', '«', '»']);
    let word = fold_setting(typed);
    let switch = (YES.contains(&word.as_str()) || NO.contains(&word.as_str())).then(|| YES.contains(&word.as_str()));
    let number = typed.replace(['–', '—', '−'], "-").parse().ok();
    let readings = [Some(OptionValue::Word(word)), number.map(OptionValue::Number), switch.map(OptionValue::Switch)];
    readings.into_iter().flatten().find(|value| range.allows(value))
}

fn advice(typed: &str, range: &OptionRange) -> String {
    let OptionRange::OneOf(values) = range else { return format!("it can be a whole number from {range}") };
    let words: Vec<String> = values.iter().map(ToString::to_string).collect();
    let near = words.iter().map(String::as_str).filter(|word| word.parse::<i32>().is_err());
    did_you_mean(&fold_setting(typed), near).unwrap_or_else(|| format!("it can be {}", listed(&words, "or")))
}
