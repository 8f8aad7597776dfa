//! Tries small changes to a clause until the grammar accepts it. The first that works says what was meant.

use houserules_grammar::Rule;
use houserules_rules::{Code, Diagnostic};

use super::{Effort, Site, brackets, expected, forms, quoted};
use crate::tidy::Tidy;
use crate::token::{Token, TokenKind};
use crate::words::{keywords, near_misses};
use crate::{layout, size};

/// How many tokens back from where the grammar got stuck the slip is looked for. Since words may stand side by side,
/// a misspelt keyword often passes for a name until later.
const REACH: usize = 24;

/// What people write, and what the language has for it.
#[rustfmt::skip]
const CONFUSIONS: &[(&str, &str)] = &[
    ("=", "=="), ("==", "="), ("=", ":"), (":", "="), (";", ":"), (";", ","), (",", ";"), ("-", ".."), ("to", ".."),
    ("moves", "goes"), ("move", "goes"), ("go", "goes"), ("x", "by"), ("*", "by"), ("is", "=="), ("is", ":"),
    ("if", "when"), ("if", "where"), ("when", "where"), ("when", "if"), ("where", "when"), ("where", "if"),
    ("throw", "roll"), ("def", "define"), ("let", "define"), ("delete", "remove"), ("and", ","), ("or", ","),
    ("(", "{"), ("[", "{"), ("{", "("), ("{", "["), (":", "{"), ("then", "{"),
];

/// The numbers are indices of tokens.
#[derive(Clone, Copy)]
pub(super) enum Repair {
    Respell(usize, &'static str),
    Replace(usize, &'static str),
    /// The declaration is of another kind than its first word says.
    Rekind(&'static str),
    /// A reserved word is used as a name.
    Rename(usize),
    /// A reserved word is used as an answer.
    Quote(usize),
    Insert(usize, &'static str),
    /// Changes this token with the next.
    Swap(usize),
    Delete(usize),
    /// A second `choose`, and the word or sign before it, stand for a comma.
    JoinChoices(usize),
}

pub(super) fn find(site: &Site, effort: &mut Effort) -> Option<Repair> {
    let mut works = |repair: &Repair| {
        if !effort.spend(site.tokens) {
            return false;
        }
        let tokens = repair.apply(site.tokens);
        let changes_brackets = repair.gives_opening_bracket() || matches!(repair, Repair::Swap(_) | Repair::Delete(_));
        if tokens.is_empty() || size::check(&tokens).is_err() || changes_brackets && brackets::find(&tokens).is_some() {
            return false;
        }
        // Another mistake may follow, but only past this clause.
        let end = (site.clause.end + tokens.len()).saturating_sub(site.tokens.len());
        let is_past = |at: usize| at > end + usize::from(!site.has_block()) && at < tokens.len();
        Tidy::new(&tokens).parse().err().is_none_or(|stuck| is_past(stuck.at))
    };
    candidates(site).into_iter().find(&mut works)
}

/// From the likeliest slip to the least.
fn candidates(site: &Site) -> Vec<Repair> {
    let (tokens, at) = (site.tokens, site.stuck.at);
    let near = || (site.clause.start.max(at.saturating_sub(REACH))..tokens.len().min(at + 1)).rev();
    let mut repairs = Vec::new();
    if at > 1 && tokens[..at - 1].iter().any(|token| token.is("choose")) {
        let is_second = |&at: &usize| tokens.get(at).is_some_and(|token| token.is("choose"));
        repairs.extend((at..=at + 1).filter(is_second).map(Repair::JoinChoices));
    }
    if site.is_in_block && site.clause.start < at && tokens[site.clause.start].is("may") {
        repairs.push(Repair::Insert(site.clause.start + 1, "move"));
    }
    let is_in_list = site.before().is_some_and(|before| before.is_any(&["[", ","])) && !site.is_in_block;
    if is_in_list
        && tokens[..at].iter().any(|token| token.is("choose"))
        && site.found().is_some_and(|token| token.kind == TokenKind::Reserved)
    {
        repairs.push(Repair::Quote(at));
    }
    let names_something =
        |before: &Token| at <= 2 && layout::is_declaration_word(before) || before.is_any(&["choose", "for"]);
    let wants_name = site.stuck.expected.contains(&Rule::name) || site.before().is_some_and(names_something);
    if wants_name
        && !site.stuck.expected.contains(&Rule::number)
        && site.found().is_some_and(|token| token.kind == TokenKind::Reserved)
    {
        repairs.push(Repair::Rename(at));
    }
    for at in near() {
        let confused = CONFUSIONS.iter().filter(|(written, _)| tokens[at].is(written));
        repairs.extend(confused.map(|(_, meant)| Repair::Replace(at, meant)));
        if tokens[at].kind == TokenKind::Name {
            repairs.extend(near_misses(&tokens[at].text, keywords()).into_iter().map(|word| Repair::Respell(at, word)));
        }
    }
    if !site.is_in_block && tokens[0].is_any(&["rule", "move", "define"]) {
        repairs.extend(["rule", "move"].map(Repair::Rekind));
    }
    if at > 0 {
        repairs.extend([":", ",", "{"].map(|sign| Repair::Insert(at, sign)));
        let after = |words: &'static [&str]| near().filter(move |&at| tokens[at].is_any(words)).map(|at| at + 1);
        repairs.extend(after(&["win", "lose", "draw", "finish"]).map(|at| Repair::Insert(at, "when")));
        let body = tokens[..at].iter().position(|token| token.is(":")).map(|colon| colon + 1);
        let is_below =
            |&at: &usize| tokens.get(at).is_some_and(|token| token.starts_line && token.kind == TokenKind::Text);
        repairs.extend(body.filter(is_below).map(|at| Repair::Insert(at, "[")));
        let words = expected::words(site.stuck);
        if let [only] = words[..] {
            repairs.push(Repair::Insert(at, only));
        }
        if site.is_in_block && !site.stuck.at_line_end {
            repairs.push(Repair::Insert(at, ";"));
        }
        // The step on the next line of a block whose `{` is missing may have been read as part of this line.
        let line_start = near().find(|&at| at > 0 && tokens[at].starts_line);
        repairs.extend(line_start.map(|at| Repair::Insert(at, "{")));
    }
    let is_movable = |at: usize| tokens.get(at + 1).is_some_and(|next| !next.starts_line);
    repairs.extend((at.saturating_sub(1)..=at).filter(|&at| is_movable(at)).map(Repair::Swap));
    let is_spare = |token: &Token| {
        token.kind == TokenKind::Sign
            || token.is("then")
            || site.before().is_some_and(|before| before.text == token.text)
    };
    repairs.extend(site.found().filter(|token| is_spare(token)).map(|_| Repair::Delete(at)));
    repairs
}

impl Repair {
    pub fn gives_opening_bracket(self) -> bool {
        matches!(self, Self::Insert(_, "{" | "[") | Self::Replace(_, "{" | "[" | "("))
    }

    pub fn apply<'a>(self, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
        let mut tokens = tokens.to_vec();
        match self {
            Self::Respell(at, word) | Self::Replace(at, word) => tokens[at] = tokens[at].respelt(word, true),
            Self::Rekind(word) => tokens[0] = tokens[0].respelt(word, true),
            Self::Rename(at) => {
                tokens[at] = Token { kind: TokenKind::Name, text: format!("{}_", tokens[at].text).into(), ..tokens[at] }
            }
            Self::Quote(at) => {
                let word = tokens[at].text.clone();
                let is_answer = |pair: &[Token]| pair[0].is_any(&["[", ",", "==", "!="]) && pair[1].is(&word);
                for at in (1..tokens.len()).filter(|&at| is_answer(&tokens[at - 1..=at])).collect::<Vec<_>>() {
                    tokens[at] = Token { kind: TokenKind::Text, text: format!("\"{word}\"").into(), ..tokens[at] };
                }
            }
            Self::Insert(at, word) => tokens.insert(at, tokens[at - 1].respelt(word, false)),
            Self::Swap(at) => {
                tokens.swap(at, at + 1);
                (tokens[at].starts_line, tokens[at + 1].starts_line) = (tokens[at + 1].starts_line, false);
            }
            Self::JoinChoices(at) => {
                let first = at - usize::from(tokens[at - 1].is_any(&["then", "and", ","]));
                let comma = tokens[first].respelt(",", false);
                tokens.splice(first..=at, [comma]);
            }
            Self::Delete(at) => {
                let deleted = tokens.remove(at);
                if let Some(next) = tokens.get_mut(at) {
                    next.starts_line |= deleted.starts_line;
                }
            }
        }
        tokens
    }

    pub fn describe(self, site: &Site) -> Diagnostic {
        let tokens = site.tokens;
        let mistake =
            |at: usize, message: String, help: String| Diagnostic::new(Code::Syntax, tokens[at].span, message, help);
        let does_not_fit = |at: usize| format!("{} does not fit here", quoted(&tokens[at]));
        match self {
            Self::Respell(at, word) | Self::Replace(at, word) => {
                let message = match at {
                    0 => format!("no declaration begins with {}", quoted(&tokens[0])),
                    _ => does_not_fit(at),
                };
                mistake(at, message, format!("did you mean `{word}`?")).labelled(format!("expected `{word}`"))
            }
            Self::Rekind(word) => {
                let message = format!("this is written like a `{word}`, but begins with {}", quoted(&tokens[0]));
                mistake(0, message, format!("did you mean `{word}`?")).labelled(format!("expected `{word}`"))
            }
            Self::Rename(at) => {
                let message = format!("{} is a word of the language, so it cannot be a name", quoted(&tokens[at]));
                let word = &tokens[at].text;
                let spelling = if at == 1 && tokens[0].is("move") {
                    format!(", and add `as \"{word}\"` to have it typed so")
                } else {
                    String::new()
                };
                mistake(at, message, format!("choose another name, such as `my_{word}`{spelling}"))
                    .labelled("expected a name")
            }
            Self::Quote(at) => {
                let help = format!("an answer is written in quotes wherever it stands, as `\"{}\"`", tokens[at].text);
                mistake(at, does_not_fit(at), help).labelled("the quotes are missing")
            }
            Self::Insert(at, word) => {
                let help = match word {
                    ";" => "give each step a line of its own, or put `;` between them".into(),
                    _ => forms::help(site),
                };
                mistake(at - 1, format!("`{word}` is missing"), help).labelled(format!("add `{word}` after this"))
            }
            Self::Swap(at) => {
                let (first, second) = (&tokens[at], &tokens[at + 1]);
                let message = format!("{} must come before {}", quoted(second), quoted(first));
                Diagnostic::new(Code::Syntax, first.span.to(second.span), message, forms::help(site))
                    .labelled("these are the wrong way round")
            }
            Self::JoinChoices(at) => {
                let help = "put a comma between the choices, as in `choose n in 1..6, face in 1..6`";
                mistake(at, "a move says `choose` only once".into(), help.into()).labelled("the second")
            }
            Self::Delete(at) => mistake(at, does_not_fit(at), forms::help(site)).labelled("delete this"),
        }
    }
}
