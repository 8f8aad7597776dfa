//! Puts what the grammar expected into an author's words.

use houserules_grammar::Rule;
use houserules_rules::{Code, Diagnostic};

use super::{Site, forms, quoted};
use crate::tidy::Stuck;
use crate::words::{declaration_words, keywords, nearest};

const VALUE: &str = "a value";
const MOST_LISTED: usize = 5;

/// The keyword that a rule of the grammar stands for.
fn word(rule: Rule) -> Option<&'static str> {
    let name = format!("{rule:?}");
    keywords().find(|word| word.to_uppercase() == name)
}

/// The keywords that could have come, other than those that would go on with a value.
pub(super) fn words(stuck: &Stuck) -> Vec<&'static str> {
    needed(stuck).filter_map(word).collect()
}

fn needed(stuck: &Stuck) -> impl Iterator<Item = Rule> {
    use Rule::*;
    let has = |wanted| stuck.expected.contains(&wanted);
    let (is_after_value, is_before_value) = (has(operator), has(OPEN_SQUARE) && !has(operator));
    stuck.expected.iter().copied().filter(move |&rule| match rule {
        name | number | OPEN_ROUND | OPEN_SQUARE | WHERE if is_after_value => false,
        name | number | text | OPEN_ROUND | MINUS | NOT | NO | YES | AFTERWARDS | IF | CAN | FROM | TO => {
            !is_before_value
        }
        _ => true,
    })
}

fn phrase(rule: Rule) -> Option<String> {
    use Rule::*;
    let phrase = match rule {
        expression | value | values | pieces | pack | subject | OPEN_SQUARE => VALUE,
        name | seat | seats | choice => "a name",
        number | signed => "a number",
        text => "a text in quotes",
        parent => "the name of a game",
        rule_body => "what the rule says",
        move_body | journey => "how the move goes",
        board => "`grid`, `hex` or `track`",
        step => "a step",
        line => "a line such as `after`, `moves` or `win`",
        exit => "`or stop`",
        passing => "`over`",
        COLON => "`:`",
        COMMA => "`,`",
        EQUALS => "`=`",
        OPEN_CURLY => "`{`",
        CLOSE_CURLY => "`}`",
        CLOSE_ROUND => "`)`",
        CLOSE_SQUARE => "`]`",
        EOI | LINE_END => "the end of the line",
        _ => return word(rule).map(|word| format!("`{word}`")),
    };
    Some(phrase.into())
}

fn listed(stuck: &Stuck) -> String {
    let mut phrases: Vec<String> = Vec::new();
    for phrase in needed(stuck).filter_map(phrase) {
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    match &phrases[..] {
        [] => "something else".into(),
        [only] => only.clone(),
        many if many.len() > MOST_LISTED => format!("{}, or the like", many[..MOST_LISTED - 1].join(", ")),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

pub(super) fn describe(site: &Site) -> Diagnostic {
    let Some(before) = site.before() else {
        let first = &site.tokens[0];
        let help = match nearest(&first.text, declaration_words()).filter(|_| first.is_word()) {
            Some(word) => format!("did you mean `{word}`?"),
            None => "a declaration begins with a word such as `rule`, `move`, `define` or `replace`. \
                     If this line belongs to the one above, indent it; if it is a comment, begin it with `#`"
                .into(),
        };
        return Diagnostic::new(
            Code::Syntax,
            first.span,
            format!("no declaration begins with {}", quoted(first)),
            help,
        )
        .labelled("expected a declaration");
    };
    if !site.is_in_block && site.tokens[0].is("rule") && words(site.stuck) == ["becomes"] {
        let start = site.tokens.iter().position(|token| token.is(":")).map_or(0, |colon| colon + 1);
        let help = "a rule begins with `forbid`, `prefer`, `most`, `fewest`, `before`, `after`, `on capture`, `win when`, \
                `lose when`, `draw when`, `finish when` or `hide`, or says what a piece `becomes`";
        return Diagnostic::new(
            Code::Syntax,
            site.tokens[start].span,
            "this does not say what kind of rule it is",
            help,
        )
        .labelled("expected a word such as `forbid` or `win`");
    }
    let meant = site.found().filter(|found| found.is_word()).and_then(|found| nearest(&found.text, words(site.stuck)));
    let help = meant.map_or_else(|| forms::help(site), |word| format!("did you mean `{word}`?"));
    let expected = listed(site.stuck);
    match site.found() {
        Some(found) => {
            let mistake =
                Diagnostic::new(Code::Syntax, found.span, format!("{} does not fit here", quoted(found)), help)
                    .labelled(format!("expected {expected}"));
            let is_run_on = found.starts_line && site.stuck.at > site.clause.start;
            if is_run_on { mistake.also(before.span, "it was read as following this") } else { mistake }
        }
        None => {
            Diagnostic::new(Code::Syntax, before.span, format!("something is missing after {}", quoted(before)), help)
                .labelled(format!("expected {expected} after this"))
        }
    }
}
