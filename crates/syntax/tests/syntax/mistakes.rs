//! Each snapshot shows texts above what is said about them.

use std::fmt::Write;

use houserules_rules::{FileId, Source};
use houserules_syntax::parse;

fn report(texts: &[&str]) -> String {
    let mut report = String::new();
    for text in texts {
        let source = Source { text: (*text).into(), ..Source::default() };
        let (_, mistakes) = parse(FileId(0), text);
        assert!(!mistakes.is_empty(), "{text}");
        for line in text.lines() {
            writeln!(report, "| {}", line.replace(char::is_control, "�")).unwrap();
        }
        for mistake in mistakes {
            writeln!(report, "{}: {}", mistake.code.as_str(), mistake.message).unwrap();
            for label in std::iter::once(&mistake.at).chain(&mistake.related) {
                let (line, column) = source.line_and_column(label.span.start);
                writeln!(report, "  {line}:{column} {:?} {}", &text[label.span.range()], label.text).unwrap();
            }
            writeln!(report, "  help: {}", mistake.help.replace('\n', " ")).unwrap();
        }
        report.push('\n');
    }
    report
}

#[test]
fn misspelt_keywords() {
    let report = report(&[
        "gmae \"Mine\" extends chess",
        "game \"Mine\" extend chess",
        "game \"Mine\" extend russian-draughts",
        "rul goal \"Win.\": win when stuck",
        "move step: man gose diagonal to empty",
        "move step: man moves diagonal to empty",
        "move step: man goes diagonal too empty",
        "rule goal: wins when stuck",
        "rule goal: win if stuck",
        "rule ban: forbid move when captures",
        "rule crown: man on far_rank become king",
        "rule bank: after trun { score += 1 }",
        "counter pot per plyer",
        "turn { whlie captures { move } }",
        "example \"e\" { alow \"e4\" }",
        "rule step: man goes forward to empty",
        "define pass: 1",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn things_missing_or_out_of_place() {
    let report = report(&[
        "rule goal \"Win.\" win when stuck",
        "rule \"Win.\": win when stuck",
        "rule goal \"Win.\":\nrule other: draw when stuck",
        "rule goal: win stuck",
        "rule goal: win when score >=",
        "rule goal: win when score = 5",
        "rule goal: when win stuck",
        "rule goal: stuck",
        "rule my goal: win when stuck",
        "rule my-goal: win when stuck",
        "game My game",
        "game \"Mine\" extends",
        "players white black",
        "board: 8 by 8",
        "board: grid 8x8",
        "option target = 50",
        "remove a b",
        "move step: man goes diagonal",
        "move step: man diagonal to empty",
        "define d: if a then b",
        "define d: 1 < n < 6",
        "define d: (a, b)",
        "define d: 99999999999",
        "define d \"One.\" \"Two.\": 1",
        "turn { roll 1 move }",
        "turn { pass }",
        "turn { if a then { stop } }",
        "turn { score == 1 }",
        "example \"e\" { after e4 }",
        "This is my game.",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn brackets_and_quotes() {
    let report = report(&[
        "rule goal: win when count(own > 3\nremove a",
        "rule goal: win when count own) > 3",
        "define d: [a, b)",
        "turn {\n  roll 1\n  move\nrule goal: win when stuck",
        "turn {\n  if a { roll 1\n  move\n}",
        "turn {\n  if a {\n    roll 1\n  move\n}",
        "turn {\n  if a\n    roll 1\n  }\n}",
        "example \"e\"\n  after \"e4\"\n  draw\n}",
        "example \"e\" (\n  after \"e4\"\n  draw\n}",
        "show layout:\n  \"1 2\",\n  \"3 4\"\n]",
        "rule goal \"Win.:\n  win when stuck\narea hand \"Hand.\"",
        "rule goal Win.\": win when stuck",
        "piece king \"The king. as \"K\"",
        "example \"e {\n  after \"e4\"\n}",
        "about 'Mine'",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn signs_from_elsewhere() {
    let report = report(&[
        "// comment",
        "define d: a && b",
        "define d: !a",
        "define d: 1.5",
        "define d: white.score",
        "rule goal: win when stuck.",
        "define d: 2nd",
        "define d: a ★ b",
        "about \"red \u{1b}[31m\"",
        "area \u{7}hand",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn every_independent_mistake_is_found_in_one_run() {
    let report = report(&["\
game \"Mine\" extends chess
rule a \"One.\" win when stuck
move b: man gose forward to empty
rule c: aftr turn {
  score + = 1
  if score > { roll 1 2 3 ! }
  pot = (1
  roll
}
example \"e\" {
  after \"e4
  moves many
  draw
}"]);
    insta::assert_snapshot!(report);
}

#[test]
fn a_declaration_may_begin_with_any_sign() {
    for sign in "{}()[]:;,=-".chars() {
        assert_eq!(parse(FileId(0), &format!("{sign} area hand")).1.len(), 1, "{sign}");
    }
}

#[test]
fn a_file_of_nothing_but_mistakes_gets_a_bounded_answer() {
    for text in
        ["x\n".repeat(100_000), format!("turn {{\n{}}}", "  a b c\n".repeat(10_000)), "rule a: (\n".repeat(50_000)]
    {
        assert!((1..=200).contains(&parse(FileId(0), &text).1.len()));
    }
}
