//! Games that go past each limit that the text can show, with a part of the refusal that each must get.

use std::collections::HashMap;

use houserules_check::{Files, Program};
use houserules_rules::limits::*;

pub struct Oversized {
    pub name: &'static str,
    pub refusal: &'static str,
    /// The first is the game. The others are called `f1`, `f2` and so on.
    pub files: fn() -> Vec<String>,
}

pub struct Folder(pub HashMap<String, String>);

impl Files for Folder {
    fn read(&self, _: &str, parent: &str) -> Result<Option<(String, String)>, String> {
        Ok(self.0.get(parent).map(|text| (parent.to_owned(), text.clone())))
    }
}

impl Oversized {
    pub fn program(&self) -> Program {
        let folder = Folder((self.files)().into_iter().enumerate().map(|(n, text)| (format!("f{n}"), text)).collect());
        Program::read("f0", &folder.0["f0"], &folder)
    }
}

pub fn many(count: usize, joint: &str, item: impl Fn(usize) -> String) -> String {
    (1..=count).map(item).collect::<Vec<_>>().join(joint)
}

fn chess(rest: impl AsRef<str>) -> Vec<String> {
    vec![format!("game \"Big\" extends chess\n{}", rest.as_ref())]
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> Vec<String> {
    chess(many(count, "\n", line))
}

/// `link` makes each definition out of the one before, which it is given by name.
fn chain(count: usize, first: &str, link: fn(&str) -> String, usage: &str) -> Vec<String> {
    let links = many(count, "\n", |n| format!("define d_{n}: {}", link(&format!("d_{}", n - 1))));
    chess(format!("define d_0: {first}\n{links}\nrule big: {}", usage.replace('@', &format!("d_{count}"))))
}

fn nested(count: usize, core: &str, around: impl Fn(String) -> String) -> String {
    (0..count).fold(core.to_owned(), |inner, _| around(inner))
}

const WRITTEN_OUT: &str = "too many parts in the rules";
const LEVELS: &str = "too many levels here";

macro_rules! cases {
    ($($name:literal, $refusal:expr, $files:expr;)*) => {
        pub const CASES: &[Oversized] = &[$(Oversized { name: $name, refusal: $refusal, files: || $files },)*];
    };
}

cases! {
    "a long file", "too many bytes", chess("#".repeat(FILE_BYTES));
    "long files together", "too many bytes", ["extends f1\n", ""].map(|start| start.to_owned() + &"#".repeat(FILE_BYTES / 2)).into();
    "many files", "too many files", (0..=FILES).map(|n| if n < 8 { format!("extends {}", many(8, ", ", |k| format!("f{}", n * 8 + k))) } else { String::new() }).collect();
    "a deep family", "levels of `extends`", (1..=EXTENDS_DEPTH + 2).map(|n| format!("extends f{n}")).collect();
    "many declarations", "too many declarations", lines(DECLARATIONS, |n| format!("note n_{n} \"A note.\""));
    "deep brackets", "", chess(format!("rule big: win when {}", nested(20_000, "yes", |inner| format!("({inner})"))));
    "a long sum", "", chess(format!("rule big: win when {} > 0", many(20_000, " - ", |_| "quiet".into())));
    "many parameters", "too many parameters", chess(format!("define big({}): 1", many(20_000, ", ", |n| format!("x_{n}"))));
    "many choices", "too many choices", chess(format!("move big: choose {}", many(5000, ", ", |n| format!("x_{n} in 1..2"))));
    "a chain of definitions", LEVELS, chain(19_000, "quiet", |d| d.into(), "win when @ > 0");
    "a chain of sums", LEVELS, chain(1000, "quiet", |d| format!("1 - {d}"), "win when @ > 0");
    "a chain of calls", LEVELS, chain(1000, "own", |d| format!("ahead({d}, forward)"), "win when @");
    "a chain of loops", LEVELS, chain(1000, "own", |d| format!("x in own where {d}"), "win when @");
    "a chain of views", LEVELS, chain(1000, "quiet", |d| format!("{d} of black"), "win when @ > 0");
    "a chain of steps", LEVELS, chain(1000, "{ quiet = 1 }", |d| format!("{{ for x in own {{ {d} }} }}"), "after turn { @ }");
    "values inside values", LEVELS, chess(format!("define deep(x): x{}\nrule big: win when sum({}) > 0", " * quiet".repeat(100), nested(40, "[quiet]", |inner| format!("[deep(y) for y in {inner}]"))));
    "doubling numbers", WRITTEN_OUT, chain(60, "quiet", |d| format!("{d} * {d}"), "win when @ > 0");
    "doubling places", WRITTEN_OUT, chain(60, "own king", |d| format!("{d} except {d}"), "win when @");
    "doubling lists", WRITTEN_OUT, chain(60, "[a1]", |d| format!("[{d}, {d}]"), "win when own on @");
    "names for a long list", WRITTEN_OUT, chess(format!("define d_0: [a1]\n{}\n{}\nrule big: win when own on d_76", many(16, "\n", |n| format!("define d_{n}: [d_{0}, d_{0}]", n - 1)), many(60, "\n", |n| format!("define d_{}: d_{}", n + 16, n + 15))));
    "lists of one", WRITTEN_OUT, chain(60, &nested(40, "quiet", |inner| format!("[{inner}]")), |d| format!("[{d}, {d}]"), "win when sum(@) > 0");
    "doubling pieces", WRITTEN_OUT, chain(60, "own king on a1", |d| format!("[{d}, {d}]"), "win when own on @");
    "doubling sieves", WRITTEN_OUT, chain(60, "[quiet]", |d| format!("[[x for x in [{d}] where quiet > 0], {d}]"), "win when sum(@) > 0");
    "doubling choices", WRITTEN_OUT, chain(60, "[quiet]", |d| format!("if quiet > 0 then [{d}] else [{d}]"), "win when sum(@) > 0");
    "doubling steps", WRITTEN_OUT, chain(60, "{ remove own }", |d| format!("{{ {d}; {d} }}"), "after turn { @ }");
    "doubling copies", WRITTEN_OUT, chess(format!("rule big: win when sum({}) > 0", nested(40, "[quiet]", |inner| format!("[y * y for y in {inner}]"))));
    "loops in loops", WRITTEN_OUT, chess(format!("rule big: after turn {{ {} }}", nested(12, "quiet += n", |inner| format!("for n in 1..100 {{ {inner} }}"))));
    "loops that wait", WRITTEN_OUT, chess(format!("rule big: after turn {{ {} }}", nested(30, "move", |inner| format!("for n in own {{ {inner} }}"))));
    "counting to the nth", WRITTEN_OUT, chess("rule big: win when pick(quiet, n in 1..9000 where n != quiet) > 0");
    "a long range", "numbers in this range", chess("rule big: win when sum(1..1000000000) > 0");
    "an open range", "no telling how far", chess("rule big: win when sum(1..quiet) > 0");
    "many throws", "steps that wait", chess("rule big: after turn { for n in 1..6000 { roll 1; roll 1 } }");
    "a long path", "parts in the path", chess(format!("move big: king goes forward {} to empty", "via empty ".repeat(PATH + 1)));
    "a wide layout", "columns in this layout", chess(format!("show big: [\"{}a1\"]", ". ".repeat(LAYOUT)));
    "a large grid", "too many places", chess("replace board: grid 26 by 1000000000");
    "a wide grid", "too many files on this grid", chess("replace board: grid 27 by 8");
    "a long track", "too many places", chess("replace board: track 0..512");
    "many areas", "too many places", lines(PLACES, |n| format!("area area_{n}"));
    "many players", "too many players", vec!["game \"Big\" extends pig\nreplace players 2..9".into()];
    "many kinds", "kinds of piece", lines(10_000, |n| format!("piece kind_{n}"));
    "many directions", "too many directions", chess("move big: king goes [offset(n, 1) for n in 1..200] to empty");
    "many moves", "kinds of move", lines(MOVE_RULES, |n| format!("move move_{n}: king goes to empty"));
    "a large pile", "alike pieces", chess("area hand\nsetup big: 1000000000 pawn in hand");
    "a high column", "pieces in a column", vec!["game \"Big\" extends column-draughts\nreplace men: 65 man on rank 1".into()];
    "a large throw", "dice in one throw", chess("rule big: after turn { roll 11 }");
    "many faces", "faces on a die", chess("dice: [1..100, 1..100]");
    "many counters", "values in counters", lines(SLOTS / 64, |n| format!("counter counter_{n} per place"));
    "many marks", "too many marks", lines(MARK_SLOTS, |n| format!("mark mark_{n}"));
    "many `most` rules", "`most` and `fewest`", lines(MOST_RULES + 1, |n| format!("rule most_{n}: most quiet"));
    "a large product", "grows too large", chess("rule big: win when quiet > 100000 * 100000");
    "a large sum", "grows too large", chess("rule big: win when quiet > 1000000000 + 1");
    "many unknown names", "nothing called", lines(19_000, |n| format!("define known_{n}: knwon_{n}"));
    "many wrong types", "is needed here", lines(19_000, |n| format!("rule rule_{n}: win when {n}"));
    "a long circle", "depends on itself", lines(19_000, |n| format!("define d_{n}: d_{}", n % 19_000 + 1));
    "many options", "no rank 9", chess(many(19_000, "\n", |n| format!("option o_{n}: no")) + "\nrule big if o_1: win when own on rank 9");
}
