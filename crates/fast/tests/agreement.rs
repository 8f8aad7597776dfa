//! Both engines play alike: every built-in game with each option, and every house rule in the docs.

#[allow(dead_code)]
mod common;

use std::path::Path;
use std::sync::Arc;

use common::{assert_same_play, assert_same_playout, resolve, rules_of};
use houserules_check::{NoFiles, Program};
use houserules_engine::interpreter;
use houserules_rules::{OptionRange, OptionValue, Rules};

/// The game with its defaults, and with each option changed.
fn settings_of(id: &str) -> Vec<Arc<Rules>> {
    let program = Program::built_in(id).unwrap();
    let mut all = vec![resolve(&program, &[])];
    for option in &all[0].clone().options {
        let values = match &option.range {
            OptionRange::OneOf(values) => values.clone(),
            OptionRange::Between(low, high) => {
                vec![OptionValue::Number(*low), OptionValue::Number((low + 2).min(*high))]
            }
        };
        let others = values.iter().filter(|value| **value != option.default);
        all.extend(others.map(|value| resolve(&program, &[(option.name.clone(), value.to_string())])));
    }
    all
}

#[test]
fn built_in_games_of_the_two_families_are_compiled_and_agree() {
    for file in houserules_games::games() {
        let is_of_a_family = ["chess", "draughts"].contains(&file.folder)
            && !["flea", "chaturanga", "chapaev", "lines-of-action"].contains(&file.id);
        for rules in settings_of(file.id) {
            if is_of_a_family || houserules_fast::compile(&rules).is_ok() {
                assert_same_play(&rules, 600);
            }
        }
    }
}

#[test]
fn documented_house_rules_agree() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let mut compiled = 0;
    for page in std::fs::read_dir(docs).unwrap() {
        let text = std::fs::read_to_string(page.unwrap().path()).unwrap_or_default();
        for block in text.split("```game\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            let Ok(rules) = Program::read("house.game", block, &NoFiles).resolve(&[]).map(Arc::new) else { continue };
            let parents = || rules.sources.iter().map(|source| source.name.as_str());
            let is_of_a_family =
                parents().any(|name| name.ends_with("/chess.game") || name.ends_with("/russian-draughts.game"));
            if is_of_a_family || houserules_fast::compile(&rules).is_ok() {
                assert_same_play(&rules, 600);
                compiled += 1;
            }
        }
    }
    assert!(compiled >= 10, "only {compiled} house rules were found");
}

#[test]
fn one_seed_gives_one_game_on_both_engines() {
    for file in houserules_games::games() {
        let rules = resolve(&Program::built_in(file.id).unwrap(), &[]);
        let mut stepped = interpreter(rules.clone());
        let mut games: Vec<_> = houserules_fast::compile(&rules).into_iter().chain([stepped.fork()]).collect();
        let flicks = rules.board.disc_shift.is_some();
        for (seed, turns) in [(1, 3), (2, 41), (3, 400)].into_iter().take(if flicks { 1 } else { 3 }) {
            assert_same_playout(stepped.as_mut(), &mut games, seed, turns);
        }
    }
}

#[test]
fn names_do_not_matter() {
    let mut text = houserules_games::find("chess").unwrap().text.split("\nexample").next().unwrap().to_owned();
    let rules = rules_of(&text);
    let mut names: Vec<_> = rules.entries.iter().map(|entry| entry.name.clone()).collect();
    names.retain(|name| !["board", "players", "turn"].contains(&name.as_str()));
    let rename = |word: &str| names.iter().position(|name| name == word).map(|index| format!("thing_{index}"));
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_').map(|part| {
        let word = part.trim_end_matches(|letter: char| !letter.is_alphanumeric() && letter != '_');
        rename(word).map_or(part.to_owned(), |new| new + &part[word.len()..])
    });
    text = words.collect();
    assert!(!text.contains("king ") && !text.contains("castling:"));
    let renamed = rules_of(&text);
    assert_eq!(houserules_fast::interpreted_rules(&renamed), Ok(Vec::new()));
    assert_same_play(&renamed, 300);
}

#[test]
fn the_portable_code_agrees_too() {
    let run = std::process::Command::new(std::env::current_exe().unwrap())
        .arg("built_in_games_of_the_two_families_are_compiled_and_agree")
        .env("HOUSERULES_PORTABLE", "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&run.stdout);
    assert!(run.status.success() && report.contains("1 passed"), "{report}");
}
