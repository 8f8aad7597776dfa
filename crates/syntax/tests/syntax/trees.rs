//! What the grammar accepts, and how it groups it.

use houserules_rules::{Code, FileId, limits};
use houserules_syntax::ast::{BodyKind, DeclarationKind, ExprKind, Operator, StepKind};
use houserules_syntax::{CONTEXTUAL, DECLARATION_TOKENS, DEPTH, FORMS, RESERVED, parse};

use crate::shape;

#[test]
fn every_built_in_file_is_read() {
    for file in houserules_games::files() {
        assert!(shape(file.text).contains("Item") || file.text.contains("remove"), "{}", file.id);
    }
}

#[test]
fn every_model_in_a_help_line_is_read() {
    for form in FORMS {
        assert!(form.model.contains(form.word), "{form:?}");
        shape(&if form.is_step { format!("turn {{ {} }}", form.model) } else { form.model.to_owned() });
    }
}

#[test]
fn values_group_as_the_manual_says() {
    let cases = [
        ("a or b and c", "a or (b and c)"),
        ("not a == b and c", "(not (a == b)) and c"),
        ("no a on b except c or d", "(no ((a on b) except c)) or d"),
        ("a on not b except c", "(a on (not b)) except c"),
        ("a in 1..n + 1", "a in (1..(n + 1))"),
        ("24..1 -> off", "(24..1) -> off"),
        ("1 - 2 - 3 * -4", "(1 - 2) - (3 * (-4))"),
        ("own king of white", "own (king of white)"),
        ("a of b of c + 1", "(a of (b of c)) + 1"),
        ("own man on rank 1..3 on file 2", "((own man) on rank(1..3)) on file(2)"),
        ("rank 8 of white", "rank(8) of white"),
        ("rank 1..3 of white", "rank(1..3) of white"),
        ("rank n - 1..n * 2 == a", "rank((n - 1)..(n * 2)) == a"),
        ("count (own) + leap (1, 2)", "count(own) + leap(1, 2)"),
        ("if a then b else c or d", "if a then b else (c or d)"),
        ("1 + if a then 2 else 3", "1 + (if a then 2 else 3)"),
        ("x in a on b where c or d", "x in (a on b) where (c or d)"),
        ("not can move from a except b and c", "(not (can move from (a except b))) and c"),
        ("can move jump where a and b", "can move jump where (a and b)"),
        ("a == no or no b", "(a == (no)) or (no b)"),
        ("[f(x) for x in a where b]", "(f(x) for x in (a) where (b))"),
    ];
    for (plain, bracketed) in cases {
        assert_eq!(shape(&format!("define d: {plain}")), shape(&format!("define d: {bracketed}")), "{plain}");
    }
    assert_ne!(shape("define d: a or b and c"), shape("define d: (a or b) and c"));
    assert_ne!(shape("define d: own (rook)"), shape("define d: own(rook)"));
}

fn body(text: &str) -> houserules_syntax::ast::Body {
    match parse(FileId(0), text).0.declarations.remove(0).kind {
        DeclarationKind::Item(item) => item.body.unwrap(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_setup_splits_at_its_first_on() {
    let text = "replace army: 2 white pawn on rank 2 except file 5\n  king in hand, (a or b) on c";
    let placements = body(text).placements().unwrap();
    let written: Vec<_> =
        placements.iter().map(|one| (&text[one.pieces.span.range()], &text[one.places.span.range()])).collect();
    assert_eq!(written, [("2 white pawn", "rank 2 except file 5"), ("king", "hand"), ("a or b", "c")]);
    assert!(matches!(placements[0].places.kind, ExprKind::Binary(Operator::Except, ..)));
}

#[test]
fn a_line_break_separates_steps_unless_one_is_unfinished() {
    let one_line = shape("turn { if a and b { move from last where c or stop } else { x = to }; y += 1 + 2 }");
    let spread =
        "turn\n{\n if a\n and b\n {\n move from last\n where c or\n stop\n }\n else\n { x = to\n }\n y +=\n 1\n + 2\n}";
    assert_eq!(shape(spread), one_line);
}

#[test]
fn only_reserved_words_are_refused_as_names() {
    assert!(RESERVED.is_sorted());
    for word in CONTEXTUAL {
        shape(&format!("define {word}: own {word}\nreplace define {word}: 1\nremove {word}"));
    }
    for word in RESERVED {
        assert!(!parse(FileId(0), &format!("area {word}")).1.is_empty(), "{word}");
        shape(&format!("area {word}_1"));
    }
    let grammar = include_str!("../../../../grammar/src/words.pest");
    for word in grammar.split('"').filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase())) {
        assert!(RESERVED.contains(&word) || CONTEXTUAL.contains(&word), "{word}");
    }
}

#[test]
fn a_mistake_spoils_only_its_own_step_or_body() {
    let BodyKind::Block(block) = body("turn {\n  roll 1\n  score +\n  += 2\n  stop\n}").kind else { panic!() };
    let kinds: Vec<_> = block.steps.into_iter().map(|step| step.kind).collect();
    assert!(matches!(kinds[..], [StepKind::Roll { .. }, StepKind::Invalid, StepKind::Stop]), "{kinds:?}");
    assert_eq!(body("rule goal: win when (\nrule other: draw when stuck").kind, BodyKind::Invalid);
}

#[test]
fn comments_are_kept() {
    let text = "# one\narea hand \"#not\" # two\n";
    let comments: Vec<_> = parse(FileId(0), text).0.comments.iter().map(|span| &text[span.range()]).collect();
    assert_eq!(comments, ["# one", "# two"]);
}

/// What comes before and after the middle, each `n` times.
const NESTS: [(&str, &str, &str, &str); 12] = [
    ("define d: ", "(", "1", ")"),
    ("define d: ", "[", "1", "]"),
    ("define d: ", "f(", "1", ")"),
    ("define d: ", "not ", "1", ""),
    ("define d: ", "- ", "1", ""),
    ("define d: ", "rank ", "1", ""),
    ("define d: ", "a of ", "1", ""),
    ("define d: ", "1 + ", "1", ""),
    ("define d: ", "can move from ", "a", ""),
    ("define d: ", "if ", "a", " then b else c"),
    ("define d: ", "if a then b else ", "c", ""),
    ("turn ", "{ repeat 2 ", "{}", "}"),
];

#[test]
fn absurd_nesting_is_refused_on_a_small_stack() {
    let refuse = || {
        for (start, before, middle, after) in NESTS {
            let nest = |n: usize| format!("{start}{}{middle}{}", before.repeat(n), after.repeat(n));
            shape(&nest(limits::NESTING - 1));
            for n in [DEPTH + 1, 5_000, DECLARATION_TOKENS] {
                let codes: Vec<_> = parse(FileId(0), &nest(n)).1.iter().map(|mistake| mistake.code).collect();
                assert_eq!(codes, [Code::TooLarge], "{n} of {before}");
            }
        }
        let chain = format!("turn {{ {} {{}} }}", "if a {} else ".repeat(5_000));
        assert_eq!(parse(FileId(0), &chain).1[0].code, Code::TooLarge);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(refuse).unwrap().join().unwrap();
}

/// Each would take longer than a lifetime if the grammar tried what is in the brackets twice.
#[test]
fn a_mistake_deep_in_brackets_causes_no_backtracking() {
    let values = ["f(", "own (", "[x for x in ", "if a then b else c + (", "can move from a where (", "no (", "a of ("];
    for before in values {
        let after = if before.contains('[') { "]" } else { ")" };
        assert_eq!(parse(FileId(0), &format!("replace d: {}*{}", before.repeat(45), after.repeat(45))).1.len(), 1);
    }
    for before in ["if a { ", "if a {} else if b { ", "for x in a { ", "while a { stop; "] {
        assert_eq!(parse(FileId(0), &format!("replace d {{ {}*{} }}", before.repeat(45), "}".repeat(45))).1.len(), 1);
    }
}
