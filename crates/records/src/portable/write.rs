//! Writes a game as PGN or PDN, in the strict form that other programs expect.

use std::sync::Arc;

use houserules_engine::Game;
use houserules_notation::{Algebraic, Cube, write_actions};
use houserules_rules::Rules;

use super::movetext::Movetext;
use super::{Format, tags};
use crate::dialect::Dialect;
use crate::record::{OPTIONS_TAG, POSITION_TAG, RULES_TAG};
use crate::replay::Stage;
use crate::{Alias, Record, Replay, alias, mat, standards};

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
    matches: mat::Writer,
    /// After each move comes a comment with the FEN that it leads to.
    pub with_fens: bool,
}

impl Writer {
    /// `None` if no format can hold such games.
    pub fn new(rules: &Arc<Rules>) -> Option<Self> {
        let (format, algebraic) = (Format::of(rules)?, Algebraic::new(rules));
        Some(Self { rules: Arc::clone(rules), format, algebraic, matches: mat::Writer::default(), with_fens: false })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// `game` is as the replay left it, and stays so.
    ///
    /// # Errors
    /// Why the format cannot hold this very game.
    pub fn write(&mut self, game: &mut dyn Game, record: &Record, replay: &Replay) -> Result<String, String> {
        if self.format == Format::Mat {
            let tags = self.match_tags();
            return self.matches.write(game, record, replay, &tags);
        }
        let dialect = replay.dialect.for_writing(&self.rules);
        let (result, ending) = self.result(game, record, replay, &dialect);
        let mut out = ROSTER.map(|(name, unknown)| tags::write(name, record.tag(name).unwrap_or(unknown))).concat();
        out += &tags::write("Result", result);

        let is_among = |names: &[&str], name: &str| names.iter().any(|other| other.eq_ignore_ascii_case(name));
        // `Format` says how the moves of a game of xiangqi were written, and they are now written otherwise.
        let is_outdated = |name: &str| name == "Format" && houserules_notation::may_count_from_zero(&self.rules);
        let is_kept =
            |name| !is_among(&DERIVED, name) && !is_among(&ROSTER.map(|(name, _)| name), name) && !is_outdated(name);
        let kept =
            record.tags.iter().map(|(name, value)| (name.as_str(), value.clone())).filter(|(name, _)| is_kept(name));
        let mut extra: Vec<_> = self.game_tags(&dialect).into_iter().chain(replay.start_tags(game, &dialect)).collect();
        extra.extend(kept);
        extra.sort_by_key(|&(name, _)| name);
        out.extend(extra.iter().map(|(name, value)| tags::write(name, value)));

        let mut words = self.annotated(game, replay, &dialect);
        words.push(ending.to_owned());
        Ok(format!("{out}\n{}\n", wrap(&words)))
    }

    /// The value of the tag, and the word that ends the moves.
    fn result<'a>(
        &self,
        game: &dyn Game,
        record: &'a Record,
        replay: &Replay,
        dialect: &Dialect,
    ) -> (&'a str, &'a str) {
        let is_pdn = self.format == Format::Pdn;
        let double = is_pdn && (record.scores_double() || dialect.game_type().is_some_and(|it| it.scores_double));
        let [first, second, draw] = if double { ["2-0", "0-2", "1-1"] } else { ["1-0", "0-1", "1/2-1/2"] };
        // A draw that could have been claimed is no result, if the record says that there is none.
        let is_open = replay.recorded.is_none() && record.states_result() && !replay.is_decided(game);
        let result = match replay.winners(game).filter(|_| !is_open).as_deref() {
            Some(&[winner]) if winner == replay.first(game, dialect) => first,
            Some([_]) => second,
            Some(_) => draw,
            // In PGN this would be castling.
            None if replay.both_lost => return ("0-0", if is_pdn { "0-0" } else { "*" }),
            // Some tournaments have scores of their own, like `1+ - 1-`.
            None => return (record.tag("Result").filter(|_| record.score.is_none()).unwrap_or("*"), "*"),
        };
        (result, result)
    }

    /// The turns with their move numbers. One that is unfinished is a comment, as neither format has half a turn.
    pub fn words(&mut self, game: &mut dyn Game, replay: &Replay) -> Vec<String> {
        if self.format == Format::Mat {
            return replay.spell(game, write_actions);
        }
        let dialect = replay.dialect.for_writing(&self.rules);
        let mut text = Movetext::new(self.format, &mut self.algebraic, replay, &dialect);
        replay.walk(game, |game, stage| match stage {
            Stage::Turn(index, actions) => text.turn(game, actions, replay.numbers[index]),
            Stage::Unfinished(actions) => {
                text.words.push(format!("{{{}}}", write_actions(game, actions).replace('}', "")))
            }
            Stage::Start | Stage::Reached(_) | Stage::SetUp(_) => {}
        });
        text.words
    }

    fn annotated(&mut self, game: &mut dyn Game, replay: &Replay, dialect: &Dialect) -> Vec<String> {
        let (mut text, with_fens) = (Movetext::new(self.format, &mut self.algebraic, replay, dialect), self.with_fens);
        replay.walk(game, |game, stage| match stage {
            Stage::Start => _ = text.notes(replay.notes_after(0), game, replay.numbers[0], 0),
            Stage::Turn(index, actions) => {
                text.turn(game, actions, replay.numbers[index]);
                text.notes(replay.notes_after(index + 1), game, replay.numbers[index], 0);
            }
            Stage::Reached(turns) if with_fens => {
                dialect.write_fen(game, replay.numbers[turns]).iter().for_each(|fen| text.comment(fen));
            }
            Stage::Reached(_) => {}
            Stage::SetUp(turns) => text.setup(game, replay.numbers[turns]),
            Stage::Unfinished(actions) => text.comment(&write_actions(game, actions)),
        });
        text.words
    }

    /// The notes of each turn that has any as one text, with the number of turns before them.
    pub(crate) fn notes(&mut self, game: &mut dyn Game, replay: &Replay) -> Vec<(usize, String)> {
        let (dialect, mut all) = (replay.dialect.for_writing(&self.rules), Vec::new());
        replay.walk(game, |game, stage| {
            let (turns, number) = match stage {
                Stage::Start => (0, replay.numbers[0]),
                Stage::Turn(index, _) => (index + 1, replay.numbers[index]),
                _ => return,
            };
            let mut text = Movetext::new(self.format, &mut self.algebraic, replay, &dialect);
            text.notes(replay.notes_after(turns), game, number, 0);
            all.extend((!text.words.is_empty()).then(|| (turns, text.words.join(" "))));
        });
        all
    }

    /// The heading of a match gives its length, and a tag whether the Crawford rule is off.
    fn match_tags(&self) -> Vec<(&'static str, String)> {
        let rules = &self.rules;
        let is_claimed =
            rules.other_names.iter().any(|name| Alias::parse(name).is_some_and(|alias| alias.format == Format::Mat));
        let is_spelled_out = |(name, _): &(String, String)| ["match_length", "crawford"].contains(&name.as_str());
        let is_standard = is_claimed && alias::changed_options(rules).iter().all(is_spelled_out);
        let mut tags = if is_standard { Vec::new() } else { self.house_tags() };
        tags.extend(Cube::of(rules).filter(|cube| !cube.has_crawford_rule()).map(|_| ("Crawford", "Off".to_owned())));
        tags
    }

    /// Our own tags, which name the rule file and its options.
    fn house_tags(&self) -> Vec<(&'static str, String)> {
        let file = self.rules.sources.first().map(|source| (source.name.rsplit(['/', '\\']).next(), source.built_in));
        let (name, built_in) = file.map_or(("", false), |(name, built_in)| (name.unwrap_or_default(), built_in));
        let options = alias::changed_options(&self.rules).into_iter().map(|(name, value)| format!("{name}={value}"));
        let options = options.reduce(|all, option| format!("{all}, {option}")).map(|all| (OPTIONS_TAG, all));
        [(RULES_TAG, if built_in { name.trim_end_matches(".game") } else { name }.to_owned())]
            .into_iter()
            .chain(options)
            .collect()
    }

    /// Rules that have no standard name get their title, so that no program takes the game for another.
    fn game_tags(&self, dialect: &Dialect) -> Vec<(&'static str, String)> {
        let rules = &self.rules;
        let built_in = rules.sources.first().is_some_and(|source| source.built_in);
        let mut tags = match Alias::of(rules, self.format) {
            Some(alias) if alias.value == Alias::STANDARD => Vec::new(),
            Some(alias) => vec![(self.format.game_tag(), dialect.game_type().map_or(alias.value, |it| it.value()))],
            None if standards::variant_named(&rules.title).is_some() => {
                vec![("Variant", format!("{}, house rules", rules.title))]
            }
            None => vec![("Variant", rules.title.clone())],
        };
        if !built_in || Alias::of(rules, self.format).is_none() {
            tags.extend(self.house_tags());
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
