//! Writes a game as PGN or PDN, in the strict form that other programs expect.

use std::sync::Arc;

use houserules_engine::{Action, Game};
use houserules_notation::{Algebraic, write_actions};
use houserules_rules::Rules;

use super::{Format, tags};
use crate::record::{OPTIONS_TAG, POSITION_TAG, RULES_TAG};
use crate::{Alias, Record, Replay, alias};

const LINE_WIDTH: usize = 79;
/// The tags that every game has besides its result, in their order, with what stands for an unknown value.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];
/// The tags that follow from the rules and the moves, and so are never copied.
const DERIVED: [&str; 8] = ["Result", "Variant", "GameType", "SetUp", "FEN", RULES_TAG, OPTIONS_TAG, POSITION_TAG];

/// Writes the games of one set of rules.
pub struct Writer {
    rules: Arc<Rules>,
    format: Format,
    algebraic: Algebraic,
}

impl Writer {
    /// `None` if neither format can hold such games.
    pub fn new(rules: &Arc<Rules>) -> Option<Self> {
        Some(Self { rules: Arc::clone(rules), format: Format::of(rules)?, algebraic: Algebraic::new(rules) })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// `game` is as the replay left it, and stays so.
    pub fn write(&mut self, game: &mut dyn Game, record: &Record, replay: &Replay) -> String {
        let result = match replay.winners(game).as_deref() {
            None => "*",
            Some(&[winner]) if winner == replay.order[0] => "1-0",
            Some([_]) => "0-1",
            Some(_) => "1/2-1/2",
        };
        let is_among = |names: &[&str], name: &str| names.iter().any(|other| other.eq_ignore_ascii_case(name));
        let is_kept = |name: &str| !is_among(&DERIVED, name) && !is_among(&ROSTER.map(|(name, _)| name), name);
        let mut out = ROSTER.map(|(name, unknown)| tags::write(name, record.tag(name).unwrap_or(unknown))).concat();
        out += &tags::write("Result", result);
        out.extend(
            self.game_tags().iter().chain(&replay.start_tags(game)).map(|(name, value)| tags::write(name, value)),
        );
        out.extend(record.tags.iter().filter(|(name, _)| is_kept(name)).map(|(name, value)| tags::write(name, value)));
        let mut words = self.words(game, replay);
        words.push(result.to_owned());
        format!("{out}\n{}\n", wrap(&words))
    }

    /// The turns with their move numbers. One that is unfinished is a comment, as neither format has half a turn.
    pub fn words(&mut self, game: &mut dyn Game, replay: &Replay) -> Vec<String> {
        let mut index = 0;
        replay.spell(game, |game, actions| {
            let number = match replay.numbers[index] {
                _ if index == replay.turns.len() => {
                    return format!("{{{}}}", write_actions(game, actions).replace('}', ""));
                }
                number if game.mover() == replay.order[0] => format!("{number}. "),
                number if index == 0 => format!("{number}... "),
                _ => String::new(),
            };
            index += 1;
            number + &self.turn(game, actions)
        })
    }

    fn turn(&mut self, game: &mut dyn Game, actions: &[Action]) -> String {
        match self.format {
            Format::Pgn => self.algebraic.write(game, actions),
            Format::Pdn => write_actions(game, actions).replace(':', "x").replace(' ', "_"),
        }
    }

    /// Rules that have no standard name get their title, so that no program takes the game for another.
    fn game_tags(&self) -> Vec<(&'static str, String)> {
        let rules = &self.rules;
        let file = rules.sources.first().map(|source| (source.name.rsplit(['/', '\\']).next(), source.built_in));
        let (name, built_in) = file.map_or(("", false), |(name, built_in)| (name.unwrap_or_default(), built_in));
        let mut tags = match Alias::of(rules, self.format) {
            Some(alias) if alias.value == Alias::STANDARD => Vec::new(),
            Some(alias) => vec![(self.format.game_tag(), alias.value)],
            None => vec![("Variant", rules.title.clone())],
        };
        if !built_in || Alias::of(rules, self.format).is_none() {
            tags.push((RULES_TAG, if built_in { name.trim_end_matches(".game") } else { name }.to_owned()));
            let options = alias::changed_options(rules).into_iter().map(|(name, value)| format!("{name}={value}"));
            tags.extend(options.reduce(|all, option| format!("{all}, {option}")).map(|all| (OPTIONS_TAG, all)));
        }
        tags
    }
}

/// Words on lines no longer than PGN allows.
pub fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => line.extend([" ", word]),
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
