//! Adding up the JSON of several runs.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use houserules_analysis::{Report, Usage};
use houserules_rules::{EntryId, Rules};
use serde::Deserialize;
use serde_json::Value;

use super::{Origin, json};
use crate::failure::{Failure, Result};
use crate::{files, output};

const MOST_BYTES: usize = 256 << 20;
/// No sum of shards has a larger number, so none overflows.
const LARGEST_COUNT: u64 = 1 << 60;

#[derive(Deserialize)]
struct Shard {
    games: u64,
    games_within: u64,
    from: u64,
    seed: u64,
    engine: String,
    game: Value,
    play: Value,
    first_player_wins: u64,
    endings: BTreeMap<String, Ending>,
    lengths: Vec<(u32, u64)>,
    moves: BTreeMap<String, Used>,
    study: Study,
}

#[derive(Deserialize)]
struct Ending {
    results: Vec<(Vec<String>, u64)>,
}

#[derive(Deserialize)]
struct Used {
    times: u64,
    games: u64,
}

#[derive(Deserialize)]
struct Study {
    games: u64,
    decisions: u64,
    choices: u64,
    most_choices: u64,
    rules: BTreeMap<String, Used>,
}

/// The report of one long run. A file may hold several shards, and `-` is standard input.
pub fn sum(rules: &Rules, paths: &[PathBuf]) -> Result<(Origin, Report)> {
    let mut shards = Vec::new();
    for path in paths {
        let text = if path.as_os_str() == "-" { standard_input() } else { files::read_text(path, MOST_BYTES) };
        for shard in serde_json::Deserializer::from_str(&text.map_err(Failure::input)?).into_iter::<Shard>() {
            let unreadable = |error| format!("`{}` is not what `simulate --json` prints: {error}", path.display());
            shards.push((shard.map_err(|error| Failure::input(unreadable(error)))?, path.display()));
        }
    }
    shards.sort_by_key(|(shard, _)| shard.from);
    let (first, first_name) = shards.first().ok_or(Failure::input("there is no report to add up"))?;
    let (mut sum, mut next, mut size) = (Report::new(rules), first.from, 0_u128);
    for (shard, name) in &shards {
        let refuse =
            |why: String| Failure::input(format!("cannot add the games from {} in `{name}`: {why}", shard.from));
        if shard.game != json::game(rules) {
            return Err(refuse(format!("they are of another game, or have other options: {}", shard.game)));
        } else if (shard.seed, &shard.engine, &shard.play) != (first.seed, &first.engine, &first.play) {
            return Err(refuse(format!(
                "their seed, engine, players, start or `--max-turns` differ from `{first_name}`"
            )));
        } else if shard.from < next {
            return Err(refuse(format!("the games before {next} are already counted")));
        } else if shard.from > next {
            output::note(format!("The games from {next} to {} are missing.", shard.from - 1));
        }
        size += shard.size();
        let report = shard.report(rules).filter(|_| size <= LARGEST_COUNT.into());
        sum.add(report.ok_or_else(|| refuse("their figures do not fit these rules".into()))?);
        next = shard.from.saturating_add(shard.games);
    }
    Ok((Origin { seed: first.seed, from: first.from, engine: first.engine.clone(), play: first.play.clone() }, sum))
}

fn standard_input() -> std::result::Result<String, String> {
    let mut text = String::new();
    let read = std::io::stdin().take(MOST_BYTES as u64).read_to_string(&mut text);
    read.map(|_| text).map_err(|error| format!("cannot read the input: {}", files::cause(&error)))
}

impl Shard {
    /// No less than any number that a report makes of it.
    fn size(&self) -> u128 {
        let study = &self.study;
        let used = self.moves.values().chain(study.rules.values()).flat_map(|used| [used.times, used.games]);
        let plain: u128 =
            used.chain([self.games_within, study.games, study.decisions, study.choices]).map(u128::from).sum();
        plain + self.lengths.iter().map(|&(turns, games)| (u128::from(turns) + 100) * u128::from(games)).sum::<u128>()
    }

    /// `None` if it names what the rules do not have, or does not add up.
    fn report(&self, rules: &Rules) -> Option<Report> {
        let mut report = Report { games: self.games, first_mover_wins: self.first_player_wins, ..Report::new(rules) };
        let entry = |name: &str| rules.entries.iter().position(|entry| entry.name == name);
        let mut unfinished = self.games;
        report.games_within = self.games_within;
        for (name, ending) in &self.endings {
            let rule = EntryId::new(entry(name)?);
            for (winners, games) in &ending.results {
                let seat = |name: &String| rules.players.iter().position(|player| player.name == *name);
                let winners = winners.iter().try_fold(0, |seats, name| Some(seats | 1 << seat(name)?))?;
                unfinished = unfinished.checked_sub(*games)?;
                *report.endings.entry((rule, winners)).or_default() += games;
            }
        }
        let unmeasured = self.lengths.iter().try_fold(self.games, |left, (_, games)| left.checked_sub(*games))?;
        (unmeasured == 0 && self.first_player_wins <= self.games).then_some(())?;
        self.lengths.iter().for_each(|&(turns, games)| *report.lengths.entry(turns).or_default() += games);
        let usage = |used: &Used| Usage { times: used.times, games: used.games };
        for (name, used) in &self.moves {
            report.moves[rules.moves.iter().position(|rule| rule.name == *name)?] = usage(used);
        }
        for (name, used) in &self.study.rules {
            report.study.rules[entry(name)?] = usage(used);
        }
        let (study, told) = (&mut report.study, &self.study);
        (study.games, study.decisions) = (told.games, told.decisions);
        (study.choices, study.most_choices) = (told.choices, told.most_choices);
        Some(report)
    }
}
