//! What a declaration with a mistake still tells, so that the rest of the file is not blamed for it.

use houserules_rules::Span;

use crate::ast::{Body, BodyKind, Declaration, DeclarationKind, Item, ItemKind, Name, Text};
use crate::build;
use crate::token::{Token, TokenKind};

pub(crate) fn salvage(tokens: &[Token]) -> Vec<Declaration> {
    let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
    let (titles, parents) =
        tokens.split_at(tokens.iter().position(|token| token.is("extends")).unwrap_or(tokens.len()));
    let names = |tokens: &[Token]| -> Vec<Name> {
        tokens.iter().filter(|token| token.kind == TokenKind::Name).map(build::name).collect()
    };
    let mut kinds = match &*tokens[0].text {
        // The parents may be incomplete, and any name could be theirs.
        "game" | "extends" => {
            let game = tokens[0].is("game").then(|| DeclarationKind::Game(texts(titles)));
            let parents = Some(texts(parents)).filter(|parents| !parents.is_empty()).map(DeclarationKind::Extends);
            game.into_iter().chain(parents).chain([DeclarationKind::Invalid(Vec::new())]).collect()
        }
        "remove" => vec![DeclarationKind::Remove(names(tokens))],
        "about" | "example" => Vec::new(),
        _ => vec![match item(tokens, span) {
            Some(item) => DeclarationKind::Item(Box::new(item)),
            None => DeclarationKind::Invalid(names(&tokens[..tokens.len().min(3)])),
        }],
    };
    // An indented line after a heading may be a declaration that has lost its first word.
    let heading = tokens.iter().take_while(|token| !token.is_any(&[":", "{"])).count();
    if let Some(at) = (1..tokens.len().min(heading + 1)).find(|&at| tokens[at].starts_line && !tokens[0].is("example"))
    {
        kinds.push(DeclarationKind::Invalid(names(&tokens[at..heading])));
    }
    kinds.into_iter().map(|kind| Declaration { kind, span }).collect()
}

fn texts(tokens: &[Token]) -> Vec<Text> {
    let is_text = |token: &&Token| matches!(token.kind, TokenKind::Text | TokenKind::FileName);
    tokens.iter().filter(is_text).filter_map(|token| build::text(token).ok()).collect()
}

fn item(tokens: &[Token], span: Span) -> Option<Item> {
    let replaces = tokens[0].is("replace");
    let rest = &tokens[usize::from(replaces)..];
    let word = rest.first().and_then(|token| ItemKind::of_word(&token.text));
    let is_name = |at: usize| rest.get(at).is_some_and(|token| token.kind == TokenKind::Name);
    let (kind, at) = match word {
        Some(kind) if kind.is_single() => (word, 0),
        Some(_) if is_name(1) => (word, 1),
        None if replaces && is_name(0) => (None, 0),
        _ => return None,
    };
    // A name that runs on, as in `my-rule` or `my rule`, may not be the one that was meant.
    let runs_on = is_name(at + 1) || rest.get(at + 1).is_some_and(|next| next.is("-"));
    (!runs_on || kind.is_some_and(ItemKind::is_single)).then(|| Item {
        replaces,
        kind,
        name: build::name(&rest[at]),
        parameters: parameters(&rest[at + 1..]),
        per: Vec::new(),
        once: None,
        sentence: None,
        written: None,
        condition: None,
        body: Some(Body { kind: BodyKind::Invalid, span }),
    })
}

fn parameters(after_name: &[Token]) -> Vec<Name> {
    let inside = after_name.split_first().filter(|(first, _)| first.is("(")).map_or(&[][..], |(_, rest)| rest);
    let listed = inside.iter().take_while(|token| token.kind == TokenKind::Name || token.is(","));
    listed.filter(|token| !token.is(",")).map(build::name).collect()
}
