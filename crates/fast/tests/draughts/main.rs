//! The compiled engine for draughts agrees with the interpreter, under odd house rules and from crowded positions.

#[path = "../common/mod.rs"]
mod common;

use std::sync::Arc;

use common::{assert_agreement, assert_same_counts, resolve, rules_of};
use houserules_check::Program;
use houserules_engine::{Game, Rng, interpreter};
use houserules_fast::{compile, interpreted_rules};
use houserules_notation::read_position;
use houserules_rules::{Holding, KindId, PlayerId, Rules};

/// How far a game is lowered, as `house_rules.txt` words it.
fn reach(rules: &Arc<Rules>) -> &'static str {
    if interpreted_rules(rules).unwrap().is_empty() { "all" } else { "some" }
}

/// The same rules with pieces of every kind strewn about, which gives far longer chains than the real setup does.
fn scrambled(rules: &Rules, rng: &mut Rng) -> Arc<Rules> {
    let (mut setup, density) = (Vec::new(), 8 + rng.below(20));
    let places = rules.board.on_board;
    for place in places.iter() {
        let height = if rules.board.holding == Holding::Stacked { 1 + rng.below(2) } else { 1 };
        for _ in 0..if rng.below(places.len().max(40)) < density { height } else { 0 } {
            let kind = if rng.below(2) == 0 { 0 } else { rng.below(rules.kinds.len()) };
            setup.push((place, PlayerId::new(rng.below(2)), KindId::new(kind)));
        }
    }
    Arc::new(Rules { setup, ..rules.clone() })
}

fn built_in(id: &str, settings: &[(&str, &str)]) -> Arc<Rules> {
    let settings: Vec<_> = settings.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    resolve(&Program::built_in(id).unwrap(), &settings)
}

/// The Frisian rule that makes a king rest is left to the interpreter.
fn family() -> impl Iterator<Item = &'static str> {
    houserules_games::games().map(|file| file.id).filter(|id| id.contains("-draughts") && *id != "frisian-draughts")
}

#[test]
fn built_in_games_are_lowered_whole_and_agree() {
    assert_eq!(family().count(), 15);
    for id in family() {
        let rules = built_in(id, &[]);
        assert_eq!(reach(&rules), "all", "{id}");
        assert_agreement(&rules, 8, scrambled);
    }
    assert_eq!(reach(&built_in("bulgarian-draughts", &[("majority", "yes")])), "all");
    assert_agreement(&built_in("bulgarian-draughts", &[("majority", "yes")]), 8, scrambled);
}

#[test]
fn only_the_huff_itself_is_left_to_the_interpreter() {
    for id in family() {
        let rules = built_in(id, &[("huffing", "yes")]);
        let left = interpreted_rules(&rules).unwrap();
        assert_eq!(left.iter().map(|&entry| rules.entry(entry).name.as_str()).collect::<Vec<_>>(), ["huff"], "{id}");
        assert_agreement(&rules, 3, scrambled);
    }
}

#[test]
fn odd_house_rules_agree() {
    let mut misjudged = Vec::new();
    for case in include_str!("house_rules.txt").split("\n== ").skip(1) {
        let (heading, body) = case.split_once('\n').unwrap_or((case, ""));
        let [title, parents, expected] = heading.split(" | ").collect::<Vec<_>>()[..] else { panic!("{heading}") };
        let rules = rules_of(&format!("game \"{title}\" extends {parents}\n{body}\n"));
        assert_agreement(&rules, 4, scrambled);
        misjudged.extend(Some((title, reach(&rules))).filter(|(_, found)| *found != expected));
    }
    assert_eq!(misjudged, []);
}

#[test]
fn names_and_order_do_not_matter() {
    let rules = rules_of(
        "game \"Frogs\"
players north, south
board: grid 7 by 7
piece toad as \"T\"
piece frog as \"F\"
counter calm
mark eaten per turn
rule greed: most count(eaten) where any(victim)
rule hunger: prefer move where gulp or snap
rule digest: after turn { remove enemy on eaten }
rule once: forbid move where any(eaten on victim)
rule bite: on capture { eaten = victim or eaten }
move gulp: toad goes every_way over empty take (frog or toad) on enemy over empty to empty
move glide: toad goes diagonal over empty to empty
move snap: frog goes orthogonal take not own to not occupied
move crawl: frog goes forward to empty
rule grow: frog on far_rank becomes toad
rule starve: lose when not can move and me == mover
rule rest: after turn { calm += 1 }
setup pond: frog on rank 1..2
turn { move; while gulp or snap { move from last where not (glide or crawl) else stop } }
",
    );
    assert_eq!(reach(&rules), "all");
    assert_agreement(&rules, 8, scrambled);
}

fn count(game: &mut dyn Game, depth: u32) -> Option<u64> {
    game.set_adjudication(false);
    game.count_turns(depth)
}

/// The first is the count of the kish crate, and the others are those of the DCTL library.
#[test]
fn published_counts() {
    for (id, depth, expected) in [
        ("turkish-draughts-official", 6, 931_312),
        ("english-draughts-official", 9, 3_963_680),
        ("international-draughts", 7, 1_049_442),
    ] {
        assert_eq!(count(&mut *compile(&built_in(id, &[])).unwrap(), depth), Some(expected), "{id}");
    }
}

#[test]
fn typed_memory_that_play_never_gives() {
    let pieces = "turn=white; white king: a1 c1; white man: g3; black king: b2 d2; black man: d4 f4 f6 b4";
    for (id, memory) in [
        ("russian-draughts", "jumped=d4"),
        ("russian-draughts", "jumped=a1 h8"),
        ("russian-draughts", "quiet=1000000000"),
        ("turkish-draughts-official", "behind=a2 a3 e1"),
        ("turkish-draughts-official", "jumped=a1 h8"),
    ] {
        let rules = built_in(id, &[]);
        let position = read_position(&rules, &format!("{pieces}; {memory}")).unwrap();
        let mut games = [interpreter(rules.clone()), compile(&rules).unwrap()];
        let lists = games.each_mut().map(|game| {
            game.set_adjudication(false);
            game.load(&position).unwrap();
            let mut actions = Vec::new();
            game.actions(&mut actions);
            actions.sort();
            actions
        });
        assert!(!lists[0].is_empty() && lists[0] == lists[1], "{id} with {memory}");
        let [slow, fast] = &mut games;
        assert_same_counts(&mut **slow, &mut **fast, &[]);
    }
}

#[test]
fn the_portable_code_agrees_too() {
    let run = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["built_in_games_are_lowered_whole_and_agree", "published_counts"])
        .env("HOUSERULES_PORTABLE", "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&run.stdout);
    assert!(run.status.success() && report.contains("2 passed"), "{report}");
}
