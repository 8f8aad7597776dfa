use houserules_rules::limits;

use crate::oversized::{CASES, many};
use crate::{check, page, summary};

/// The promise is 256 MB, and the allocator needs some of that for itself.
const MOST_BYTES: u64 = 200 << 20;

/// A test's thread has a quarter of the stack that a program's main one has.
#[test]
fn past_each_limit_comes_a_refusal() {
    let mut wrong = String::new();
    for case in CASES {
        let program = case.program();
        let mut found = Vec::new();
        let bytes = allocation_counter::measure(|| found = program.check()).bytes_max;
        if bytes > MOST_BYTES {
            wrong += &format!("{}: {} MB\n", case.name, bytes >> 20);
        }
        let says_so = if case.refusal.is_empty() { "E004" } else { case.refusal };
        let summary = summary(&program, &found[..found.len().min(3)]);
        if !summary.contains(says_so) || found.len() > limits::MISTAKES {
            wrong += &format!("{}:\n{summary}", case.name);
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn at_the_limits_a_game_is_sound() {
    let kinds = many(limits::KINDS, "\n", |n| format!("piece kind_{n}\nmove move_{n}: put kind_{n} on empty on dark"));
    let rules = many(2000, "\n", |n| format!("rule rule_{n}: forbid move where count(own) > {n} and to on far_rank"));
    let ending = "rule full: draw when stuck";
    assert_eq!(check(&format!("game \"Big\"\nplayers 8\nboard: grid 16 by 32\n{kinds}\n{rules}\n{ending}")), "");
}

#[test]
fn the_page_states_every_limit_as_the_code_has_it() {
    let source = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../rules/src/limits.rs")).unwrap();
    let declared = source.lines().filter_map(|line| {
        let (name, rest) = line.strip_prefix("pub const ")?.split_once(':')?;
        let value = rest.split_once("= ")?.1.trim_end_matches(';').replace('_', "");
        let shifted = || value.strip_prefix("1 << ").map(|bits| 1 << bits.parse::<u32>().unwrap());
        Some((name.to_owned(), value.parse::<usize>().ok().or_else(shifted).unwrap()))
    });
    let of_syntax = [
        ("syntax::DEPTH", houserules_syntax::DEPTH),
        ("syntax::DECLARATION_TOKENS", houserules_syntax::DECLARATION_TOKENS),
    ];
    let mut declared: Vec<_> = declared.chain(of_syntax.map(|(name, value)| (name.to_owned(), value))).collect();
    let row = |line: &str| match line.split('|').map(str::trim).collect::<Vec<_>>()[..] {
        ["", _, value, name, ""] if name.starts_with('`') => {
            Some((name.replace('`', ""), value.replace(',', "").parse().unwrap()))
        }
        _ => None,
    };
    let mut stated: Vec<(String, usize)> = page("limits").lines().filter_map(row).collect();
    declared.sort();
    stated.sort();
    assert_eq!(stated, declared);
}
