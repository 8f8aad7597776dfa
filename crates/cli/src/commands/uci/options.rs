//! The options that a GUI may set, and the game that they choose.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use houserules_analysis::new_game;
use houserules_bots::Thinker;
use houserules_notation::{Family, is_shuffled, quotable};
use houserules_records::{Alias, Format, read_settings, standard_name};
use houserules_rules::{Diagnostic, Rules, Source};

use super::Table;
use crate::failure::Failure;
use crate::load;

const USUAL_VARIANT: &str = "chess";
const SHUFFLED_VARIANT: &str = "chess960";
const EMPTY: &str = "<empty>";
const HASH: RangeInclusive<u64> = 1..=4096;
/// Many programs set it without asking whether it is there.
const THREADS: RangeInclusive<u64> = 1..=1;
const LINES: RangeInclusive<u64> = 1..=500;
const OVERHEAD: RangeInclusive<u64> = 0..=5000;

type Settings = Vec<(String, String)>;

pub struct Options {
    variant: Variant,
    /// While it names a game, `UCI_Variant` has no say.
    rule_file: String,
    settings: Settings,
    pub hash: u64,
    pub overhead: Duration,
    pub lines: u64,
    /// `UCI_Chess960`, under which castling is written as the king taking its rook.
    pub is_shuffled: bool,
    variants: OnceCell<Vec<Variant>>,
}

/// What must be made afresh after an option is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outdated {
    Nothing,
    Table,
    TableAndPosition,
}

#[derive(Clone)]
struct Variant {
    name: String,
    game: &'static str,
    settings: Settings,
}

impl Variant {
    fn built_in(id: &'static str) -> Self {
        Self { name: id.to_owned(), game: id, settings: Vec::new() }
    }
}

impl Options {
    pub fn new(rule_file: Option<&str>, settings: &[(String, String)]) -> Self {
        Self {
            variant: Variant::built_in(USUAL_VARIANT),
            rule_file: rule_file.unwrap_or_default().to_owned(),
            settings: settings.to_vec(),
            hash: 16,
            overhead: Duration::from_millis(30),
            lines: 1,
            is_shuffled: false,
            variants: OnceCell::new(),
        }
    }

    /// The names that other engines and servers use come first, and hide a built-in game with the same id.
    fn variants(&self) -> &[Variant] {
        self.variants.get_or_init(|| {
            let (mut variants, mut ids) = (Vec::new(), Vec::new());
            for (file, rules) in load::built_in_games().filter(|(_, rules)| check_family(rules).is_ok()) {
                let aliases = rules.other_names.iter().filter_map(|name| Alias::parse(name));
                let variant = |alias: Alias| Variant { name: alias.key(), game: file.id, settings: alias.settings };
                variants.extend(aliases.filter(|alias| alias.format == Format::Pgn).map(variant));
                ids.push(Variant::built_in(file.id));
            }
            variants.append(&mut ids);
            variants.sort_by(|one, other| one.name.cmp(&other.name));
            variants.dedup_by(|later, earlier| later.name == earlier.name);
            variants
        })
    }

    pub fn declare(&self) -> String {
        let or_empty = |text: &str| if text.is_empty() { EMPTY.to_owned() } else { text.to_owned() };
        let spin = |value, range: RangeInclusive<u64>| {
            format!("spin default {value} min {} max {}", range.start(), range.end())
        };
        let variants: String = self.variants().iter().map(|variant| format!(" var {}", variant.name)).collect();
        let settings: Vec<String> = self.settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let options = [
            ("UCI_Variant", format!("combo default {USUAL_VARIANT}{variants}")),
            ("UCI_Chess960", "check default false".to_owned()),
            ("RuleFile", format!("string default {}", or_empty(&self.rule_file))),
            ("RuleOptions", format!("string default {}", or_empty(&settings.join(", ")))),
            ("Hash", spin(self.hash, HASH)),
            ("Threads", spin(1, THREADS)),
            ("MultiPV", spin(1, LINES)),
            ("Move Overhead", spin(self.overhead.as_millis() as u64, OVERHEAD)),
            ("Ponder", "check default false".to_owned()),
        ];
        options.map(|(name, kind)| format!("option name {name} type {kind}")).join("\n")
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<Outdated, String> {
        let value = if value == EMPTY { "" } else { value };
        let number = |range: RangeInclusive<u64>| {
            let wanted = format!("{name} is a number from {} to {}", range.start(), range.end());
            value.split(' ').find_map(|word| word.parse().ok()).filter(|number| range.contains(number)).ok_or(wanted)
        };
        match name.to_lowercase().as_str() {
            "uci_variant" => {
                let named = |name: &str| self.variants().iter().find(|variant| variant.name.eq_ignore_ascii_case(name));
                let known = named(value).or_else(|| named(&standard_name(value).replace([' ', '-'], "")));
                let unknown = || {
                    format!("there is no variant `{}`; `uci` lists them, and RuleFile takes a file", quotable(value))
                };
                self.variant = known.ok_or_else(unknown)?.clone();
            }
            "uci_chess960" => {
                let switch = value.split(' ').find_map(|word| word.to_lowercase().parse().ok());
                self.is_shuffled = switch.ok_or(format!("{name} is `true` or `false`"))?;
                return Ok(Outdated::Table);
            }
            "rulefile" => value.trim_matches('"').clone_into(&mut self.rule_file),
            "ruleoptions" => self.settings = read_settings(value),
            "hash" => return number(HASH).map(|hash| self.hash = hash).map(|()| Outdated::Table),
            "threads" => return number(THREADS).map(|_| Outdated::Nothing),
            "multipv" => return number(LINES).map(|lines| self.lines = lines).map(|()| Outdated::Nothing),
            "move overhead" => {
                self.overhead = Duration::from_millis(number(OVERHEAD)?);
                return Ok(Outdated::Nothing);
            }
            "ponder" => return Ok(Outdated::Nothing),
            _ => return Err(format!("there is no option `{}`", quotable(name))),
        }
        Ok(Outdated::TableAndPosition)
    }

    pub fn open(&self) -> Result<Table, String> {
        let (name, mut settings) = match self.rule_file.as_str() {
            "" if self.is_shuffled && self.variant.game == USUAL_VARIANT => (SHUFFLED_VARIANT, Vec::new()),
            "" => (self.variant.game, self.variant.settings.clone()),
            file => (file, Vec::new()),
        };
        settings.retain(|(name, _)| self.settings.iter().all(|(given, _)| given != name));
        settings.extend_from_slice(&self.settings);
        let program = load::program(name).map_err(|failure| match failure {
            Failure::Input { message, .. } => message,
            _ => format!("cannot read `{name}`"),
        })?;
        let rules = program.resolve(&settings).map_err(|mistakes| {
            let lines = mistakes.iter().map(|mistake| describe(program.sources(), mistake));
            lines.collect::<Vec<_>>().join("\n")
        })?;
        check_family(&rules)?;
        let thinker = Thinker::new(&rules, self.hash << 20).ok_or("the game has secrets")?;
        let king_takes_rook = self.is_shuffled || is_shuffled(&rules);
        Ok(Table { game: new_game(&Arc::new(rules)), thinker, king_takes_rook, is_set_up: false })
    }
}

pub fn check_family(rules: &Rules) -> Result<(), String> {
    let reason = match Family::of(rules) {
        _ if rules.has_chance_in_play() => "the protocol has no dice",
        Some(Family::Chess) => return Ok(()),
        _ => "it is no game of the chess family for two players",
    };
    Err(format!("`{}` cannot be played by UCI: {reason}", rules.title))
}

fn describe(sources: &[Source], mistake: &Diagnostic) -> String {
    let span = mistake.at.span;
    let place = sources
        .get(usize::from(span.file.0))
        .map(|file| format!("{}:{}: ", file.name, file.line_and_column(span.start).0));
    format!("{}{}", place.unwrap_or_default(), mistake.message)
}
