//! What earlier releases offered, and every later one must.
//!
//! They wrote all that is in `tests/promises`, so none of it is ever brought up to date:
//! - `answers.jsonl`: commands with their input and JSON. Under the `loose` keys only the shape is promised.
//! - `saves/` and `rules/`: the saved games and users' files that those commands open.
//! - `list.jsonl`, `flags.txt`, `words.txt`: the first release's games, flags, and words of the language.
//! - `names.tsv`: for each built-in file its parents, the names that it declared, and those that it removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use houserules_check::{NoFiles, Program, built_in_words};
use houserules_rules::Rules;
use serde_json::Value;

use crate::sandbox::{Sandbox, root};

fn released(name: &str) -> String {
    fs::read_to_string(root().join("tests/promises").join(name)).unwrap()
}

fn values(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

/// Whether a program that read `old` can read `new`, which may have more fields.
fn keeps(old: &Value, new: &Value, loose: &[Value], is_loose: bool) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(key, old)| {
            let is_loose = is_loose || loose.iter().any(|name| name == key);
            new.get(key).is_some_and(|new| keeps(old, new, loose, is_loose))
        }),
        (Value::Array(old), Value::Array(new)) => {
            (is_loose || old.len() == new.len())
                && old.iter().zip(new).all(|(old, new)| keeps(old, new, loose, is_loose))
        }
        _ if is_loose => std::mem::discriminant(old) == std::mem::discriminant(new),
        _ => old == new,
    }
}

#[test]
fn saved_games_and_users_files_get_the_same_answers() {
    let sandbox = Sandbox::new();
    for folder in ["saves", "rules"] {
        for file in fs::read_dir(root().join("tests/promises").join(folder)).unwrap() {
            let name = format!("{folder}/{}", file.unwrap().file_name().display());
            sandbox.write(&name, released(&name));
        }
    }
    for case in values(&released("answers.jsonl")) {
        let command = case["command"].as_str().unwrap();
        let run = sandbox.run_line(command, case["input"].as_str().unwrap());
        assert_eq!(case["status"], run.status, "{command}\n{}", run.stderr);
        let (output, loose) = (Value::Array(values(&run.stdout)), case["loose"].as_array().unwrap());
        assert!(keeps(&case["output"], &output, loose, false), "{command}\n was {}\n is  {output}", case["output"]);
    }
}

#[test]
fn saved_games_can_be_resumed() {
    for file in fs::read_dir(root().join("tests/promises/saves")).unwrap() {
        let (sandbox, path) = (Sandbox::new(), file.unwrap().path());
        sandbox.write("old.ron", fs::read(&path).unwrap());
        let before = sandbox.run(&["replay", "old.ron", "--json"]).json();
        sandbox.run_with_input(&["play", "--resume", "old.ron", "--plain"], "\nquit\n").ok();
        let after = sandbox.run(&["replay", "old.ron", "--json"]).json();
        assert!(after[0]["plies"].as_u64() >= before[0]["plies"].as_u64(), "{}", path.display());
    }
}

#[test]
fn saved_games_of_the_second_format_keep_their_clocks_and_notes() {
    let sandbox = Sandbox::new();
    for (name, format, kept) in
        [("clock", "ron", "305985"), ("notes", "pgn", "{The usual start.}"), ("notes", "pgn", "c5")]
    {
        sandbox.write("old.ron", released(&format!("saves/{name}.ron")));
        let run = sandbox.run(&["replay", "old.ron", "--to", format]);
        assert!(run.status == 0 && run.stdout.contains(kept), "{name}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn every_game_keeps_its_names_and_options() {
    let list = Sandbox::new().run(&["list", "--json"]).json();
    for old in values(&released("list.jsonl")) {
        let new = list.as_array().unwrap().iter().find(|game| game["id"] == old["id"]).unwrap();
        for key in ["title", "family", "players"] {
            assert_eq!(old[key], new[key], "{}", old["id"]);
        }
        for name in old["other_names"].as_array().unwrap() {
            assert!(Program::built_in(name.as_str().unwrap()).is_some(), "{name}");
        }
        for option in old["options"].as_array().unwrap() {
            // The release gave gulbar a last roll that its booklet does not have, and a corrected result is no break.
            let is_corrected = old["id"] == "gulbar" && option["name"] == "last_roll";
            let default = if is_corrected { &"no".into() } else { &option["default"] };
            let is_it = |other: &Value| other["name"] == option["name"] && other["default"] == *default;
            assert!(new["options"].as_array().unwrap().iter().any(is_it), "{}: {option}", old["id"]);
        }
    }
}

#[test]
fn every_command_keeps_its_flags() {
    for line in released("flags.txt").lines() {
        let mut words = line.split(' ');
        let help = Sandbox::new().run(&[words.next().unwrap(), "--help"]).ok();
        words.for_each(|flag| assert!(help.split_whitespace().any(|word| word == flag), "{line}: {flag}"));
    }
}

/// The names in force in a released file, each with the word that declared it, and those that it had removed.
#[derive(Default)]
struct Names<'t> {
    declared: BTreeMap<&'t str, &'t str>,
    removed: BTreeSet<&'t str>,
}

impl<'t> Names<'t> {
    fn of(table: &'t str, id: &str) -> Self {
        let mut names = Self::default();
        names.add(table, id, &mut BTreeSet::new());
        names
    }

    fn add(&mut self, table: &'t str, id: &str, done: &mut BTreeSet<String>) {
        if !done.insert(id.to_owned()) {
            return;
        }
        let row = table.lines().map(|row| row.split('\t').collect::<Vec<_>>()).find(|row| row[0] == id).unwrap();
        row[1].split_whitespace().for_each(|parent| self.add(table, parent, done));
        for name in row[3].split_whitespace() {
            self.declared.remove(name);
            self.removed.insert(name);
        }
        self.declared.extend(row[2].split_whitespace().filter_map(|pair| pair.split_once(':')).map(|(a, b)| (b, a)));
    }
}

fn released_games() -> Vec<String> {
    values(&released("list.jsonl")).iter().map(|game| game["id"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn child_of(parent: &str, lines: impl Iterator<Item = String>) -> Rules {
    let text = format!("game \"Mine\" extends {parent}\n{}", lines.collect::<String>());
    let resolved = Program::read("mine.game", &text, &NoFiles).resolve(&[]);
    resolved.unwrap_or_else(|mistakes| {
        panic!("{parent}: {:?}", mistakes.iter().map(|one| &one.message).collect::<Vec<_>>())
    })
}

#[test]
fn every_released_name_can_still_be_replaced() {
    let table = released("names.tsv");
    for id in released_games() {
        let names = Names::of(&table, &id).declared.into_iter().chain(Names::of(&table, "standard").declared);
        let names: BTreeSet<_> = names.map(|(name, _)| name).collect();
        child_of(&id, names.into_iter().map(|name| format!("replace {name} \"In my own words.\"\n")));
    }
}

#[test]
fn no_new_name_collides_with_one_of_a_users_own() {
    let (table, words) = (released("names.tsv"), released("words.txt"));
    let grammar = fs::read_to_string(root().join("grammar/src/words.pest")).unwrap();
    let keywords =
        grammar.split('"').filter(|word| word.len() > 1 && word.chars().all(|sign| sign.is_ascii_lowercase()));
    let everywhere: Vec<&str> = keywords.chain(built_in_words().map(|word| -> &str { word })).collect();
    let standard = Names::of(&table, "standard").declared;
    for id in released_games() {
        let (program, old) = (Program::built_in(&id).unwrap(), Names::of(&table, &id));
        let plain = program.resolve(&[]).unwrap();
        let lines = program.sources().iter().flat_map(|source| source.text.lines());
        let declared = lines.filter_map(|line| {
            let (kind, rest) = line.split_once(' ')?;
            let is_named =
                ["note", "option", "area", "piece", "setup", "show", "counter", "mark", "move", "rule", "define"];
            rest.split(|sign: char| !sign.is_alphanumeric() && sign != '_').next().filter(|_| is_named.contains(&kind))
        });
        let was_taken = |name: &&str| {
            old.declared.contains_key(name)
                || standard.contains_key(name)
                || words.split_whitespace().any(|word| word == *name)
                || old.removed.contains(name)
        };
        let fresh: BTreeSet<&str> =
            declared.chain(everywhere.iter().copied()).filter(|name| !was_taken(name)).collect();
        let uses = |name| format!("counter {name}: 0\nrule my_{name}: after turn if {name} > 0 {{ {name} = 0 }}\n");
        let mine = child_of(&id, fresh.into_iter().map(uses));
        assert_eq!((mine.setup, mine.moves.len()), (plain.setup, plain.moves.len()), "{id}");
    }
}
