//! House rules whose truth is known by construction, and the verdicts on them.

use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_engine::Rng;

use super::*;
use crate::hunt::Hunt;

const TRUTHS: &str = include_str!("truths.txt");

const OF_A_STATE: &[&str] =
    &["win when C", "lose when C", "draw when C", "adjudicate win when C", "before turn if C { next = me }"];
const OF_A_MOVE: &[&str] = &["forbid move where C", "prefer move where C", "before move if C { next = me }"];
const OF_A_THROW: &[&str] = &["after turn if C { next = me }", "after turn if C { score += 5 }"];

/// Each line of the truths: its game, its sort, and what follows.
fn truths() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let sections = TRUTHS.split("\n== ").skip(1).filter_map(|section| section.split_once('\n'));
    sections.flat_map(|(game, lines)| {
        lines.lines().filter_map(|line| line.split_once(": ")).map(move |(sort, rest)| (game, sort, rest))
    })
}

/// For each truth, its game, a house rule that is in vain and one that is sound, each in a form picked by the seed.
fn generated(seed: u64) -> Vec<(&'static str, [String; 2])> {
    let mut rng = Rng::new(seed);
    let pairs = truths().map(|(game, sort, rest)| {
        let conditions = match (sort, rest.split_once(" | "), rest.split_once(", ")) {
            ("most", _, Some((pieces, most))) => [">", ">="].map(|sign| format!("count({pieces}) {sign} {most}")),
            (_, Some((never, sometimes)), _) => [never, sometimes].map(str::to_owned),
            _ => panic!("{rest}"),
        };
        let forms = match sort {
            "rule" => return (game, conditions),
            "move" => OF_A_MOVE,
            "throw" if game == "ladders" => &OF_A_THROW[..1],
            "throw" => OF_A_THROW,
            _ => OF_A_STATE,
        };
        (game, conditions.map(|cond| format!("rule mine: {}", forms[rng.below(forms.len())].replace('C', &cond))))
    });
    pairs.collect()
}

fn house_rule(game: &str, text: &str) -> Result<(Program, Arc<Rules>, HouseRule), String> {
    let program = Program::read("mine.game", &format!("game \"Mine\" extends {game}\n{text}\n"), &NoFiles);
    let rules = Arc::new(program.resolve(&[]).map_err(|mistakes| format!("{game}: {text}: {}", mistakes[0].message))?);
    let rule = HouseRule::all(&rules, OWN_FILE).remove(0);
    Ok((program, rules, rule))
}

/// `TRUTHS_SEED=1 … -- --no-capture` picks other forms, and prints each cause.
#[test]
fn nearly_every_dead_rule_is_found_and_no_sound_one() {
    let pairs = generated(std::env::var("TRUTHS_SEED").map_or(0, |seed| seed.parse().unwrap()));
    let (mut missed, mut wronged) = (Vec::new(), Vec::new());
    for (game, texts) in &pairs {
        for (text, is_dead) in texts.iter().zip([true, false]) {
            let Ok((program, rules, rule)) = house_rule(game, text).map_err(|error| wronged.push(error)) else {
                continue;
            };
            match (Judge::new(&program, &rules, &Vec::new()).verdict(&rule), is_dead) {
                (Some(verdict), true) => println!("{game}: {text}\n    {}", verdict.cause),
                (Some(verdict), false) => wronged.push(format!("{game}: {text}: {}", verdict.cause)),
                (None, true) => missed.push(format!("{game}: {text}")),
                (None, false) => {}
            }
        }
    }
    println!("{} of {} dead rules are found; not {missed:#?}", pairs.len() - missed.len(), pairs.len());
    assert!(wronged.is_empty(), "{wronged:#?}");
    assert!(pairs.len() >= 100 && missed.len() * 20 <= pairs.len(), "{missed:#?}");
}

/// Conditions are joined at random, so their truth is not known. But play must never contradict a verdict.
/// `MIXED_RULES=2000` tries more.
#[test]
fn play_never_contradicts_a_verdict() {
    let (truths, mut rng, mut verdicts) =
        (truths().filter(|truth| truth.2.contains('|') && truth.1 != "rule").collect::<Vec<_>>(), Rng::new(0), 0);
    for _ in 0..std::env::var("MIXED_RULES").map_or(80, |count| count.parse().unwrap()) {
        let (game, sort, _) = truths[rng.below(truths.len())];
        let alike: Vec<_> =
            truths.iter().filter(|other| other.0 == game && [sort, "state"].contains(&other.1)).collect();
        let mut part = || {
            let conditions: Vec<_> =
                alike[rng.below(alike.len())].2.split(" | ").flat_map(|cond| cond.split(" and ")).collect();
            format!("{}({})", ["", "", "not "][rng.below(3)], conditions[rng.below(conditions.len())])
        };
        let [first, second, third] = [part(), part(), part()];
        let cond = [format!("{first} and {second}"), format!("({first} or {second}) and {third}")];
        let forms = match sort {
            "move" => &[OF_A_MOVE, &["after move if C { next = me }", "forbid move where afterwards (C)"]].concat()[..],
            "throw" => &OF_A_THROW[..1],
            _ => &[OF_A_STATE, &["after turn if C { next = me }", "forbid turn where C"]].concat()[..],
        };
        let text = format!("rule mine: {}", forms[rng.below(forms.len())].replace('C', &cond[rng.below(2)]));
        let Ok((program, rules, rule)) = house_rule(game, &text) else { continue };
        let id = rule.entry_in(&rules).unwrap();
        if let Some(idle) = crate::proof::Proof::of(&rules).as_ref().and_then(|proof| proof.idle(id)) {
            let without = resolved(&rule.left_out_of(&program, &rules), &Vec::new()).unwrap();
            let line = Hunt::new(&mut Contrast::new([&rules, &without]), 1).wander(2500);
            assert!(line.is_none(), "{game}: {text}: {}", idle.cause);
            verdicts += 1;
        }
    }
    assert!(verdicts >= 15, "{verdicts}");
}
