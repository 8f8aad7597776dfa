//! The words that could come at the cursor.

use std::collections::HashSet;

use houserules_check::built_in_words;
use houserules_rules::{Declaration, EntryKind, Span};
use houserules_syntax::{Token, TokenKind, declaration_words, keywords};
use serde_json::{Value, json};

use crate::documents::OWN;
use crate::hover;
use crate::lines::Lines;
use crate::names::{Names, inner_names, keyword_of};

// The protocol's numbers for the kinds of item.
const FUNCTION: u8 = 3;
const VARIABLE: u8 = 6;
const KEYWORD: u8 = 14;
const FILE: u8 = 17;

struct Offer {
    word: String,
    kind: u8,
    detail: &'static str,
    /// In Markdown.
    about: Option<String>,
}

pub fn complete(names: &Names, lines: &Lines, offset: usize) -> Value {
    let begun = names.tokens.iter().take_while(|token| token.span.range().start < offset).count();
    let mut before = &names.tokens[..begun];
    let mut typed = Span::new(OWN, offset..offset);
    if let [earlier @ .., last] = before {
        let end = last.span.range().end;
        match last.kind {
            TokenKind::Comment | TokenKind::OpenText if offset <= end => return json!([]),
            TokenKind::Text if offset < end => return json!([]),
            TokenKind::Name | TokenKind::Reserved | TokenKind::FileName if offset <= end => {
                (before, typed) = (earlier, last.span);
            }
            _ => {}
        }
    }
    let at_left_edge = lines.position(typed.range().start)["character"] == 0;
    let mut seen = HashSet::new();
    let offers = offers(names, before, at_left_edge, typed).into_iter().filter(|offer| seen.insert(offer.word.clone()));
    let range = lines.range(typed);
    let item = |offer: Offer| {
        let mut item = json!({
            "label": offer.word,
            "kind": offer.kind,
            "detail": offer.detail,
            "textEdit": { "range": range, "newText": offer.word },
        });
        if let Some(about) = offer.about {
            item["documentation"] = json!({ "kind": "markdown", "value": about });
        }
        item
    };
    offers.map(item).collect()
}

fn offers(names: &Names, before: &[Token], at_left_edge: bool, typed: Span) -> Vec<Offer> {
    let keyword =
        |word: &str| Offer { word: word.into(), kind: KEYWORD, detail: "keyword", about: hover::keyword(word) };
    let bare = |word: &str, kind, detail| Offer { word: word.into(), kind, detail, about: None };
    // The word that a list with commas hangs on.
    let mut list = before;
    while let [earlier @ .., _, comma] = list
        && comma.is(",")
    {
        list = earlier;
    }
    let follows = |word: &str| list.last().is_some_and(|token| token.is(word));
    let begins_line =
        |word: &str| follows(word) && list.last().is_some_and(|token| token.starts_line && token.indent == 0);
    let is_inherited = |one: &Declaration| one.versions[0].span.file != OWN;
    if at_left_edge {
        declaration_words().map(keyword).collect()
    } else if follows("extends") {
        houserules_games::files().iter().map(|file| bare(file.id, FILE, file.folder)).collect()
    } else if begins_line("replace") || begins_line("remove") {
        declared(names, is_inherited, typed)
    } else if follows("per")
        && !before.iter().rev().take_while(|token| !token.starts_line).any(|token| token.is("where"))
    {
        ["player", "turn", "place", "piece"].map(|word| bare(word, KEYWORD, "keyword")).into()
    } else {
        let locals = names.locals(typed.start).into_iter().map(|name| bare(name, VARIABLE, "local name"));
        let inner = names.declarations.iter().flat_map(inner_names).map(|(name, _, what)| bare(name, VARIABLE, what));
        let values = declared(names, has_value, typed);
        let built_in = built_in_words().map(|word| bare(word, FUNCTION, "built in"));
        locals.chain(values).chain(inner).chain(built_in).chain(keywords().map(keyword)).collect()
    }
}

fn has_value(declaration: &Declaration) -> bool {
    use EntryKind::*;
    !matches!(declaration.kind, Rule | Ending | Note | Setup | Show)
}

/// The names that are `wanted`, a game's own before those that they hide. One that is being typed is not yet taken as
/// declared or removed.
fn declared(names: &Names, wanted: impl Fn(&Declaration) -> bool, typed: Span) -> Vec<Offer> {
    let is_there = |one: &&Declaration| one.removal.is_none_or(|at| at == typed) && one.versions[0].name_span != typed;
    let offer = |one: &Declaration| {
        let about = one.sentence.as_ref().map(|(text, _)| hover::plain(text));
        Offer { word: one.name.clone(), kind: VARIABLE, detail: keyword_of(one.kind), about }
    };
    let mut offers: Vec<_> =
        names.declarations.iter().rev().filter(is_there).filter(|one| wanted(one)).map(offer).collect();
    offers.sort_by(|one, other| one.word.cmp(&other.word));
    offers
}
