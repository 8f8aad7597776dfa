//! The size of the language and of games in it, as `docs/language.md` states them.

use std::collections::BTreeSet;

use houserules_check::{Program, built_in_words};
use houserules_rules::{EntryKind, FileId, Rules, Span};
use houserules_syntax::ast::{DeclarationKind, ItemKind};
use houserules_syntax::{Token, TokenKind, keywords, parse, tokens};

use crate::page;

#[track_caller]
fn assert_stated(row: &str) {
    assert!(page("language").contains(row), "docs/language.md should have: {row}");
}

#[test]
fn the_vocabulary_is_small() {
    // `enemy` is defined in the library, but the checker knows that it stands for pieces.
    let words: BTreeSet<&str> = keywords().chain(built_in_words()).chain(["enemy"]).collect();
    assert!(words.len() <= 135, "{}", words.len());
    assert_stated(&format!("| Keywords and built-in names | {} |", words.len()));
    let reference = page("language");
    let mentioned: BTreeSet<&str> = reference.split(|sign: char| !sign.is_alphanumeric() && sign != '_').collect();
    assert_eq!(words.difference(&mentioned).collect::<Vec<_>>(), [""; 0].iter().collect::<Vec<_>>());
}

/// A declaration's tokens, without its sentence and comments.
fn tokens_of(text: &str, span: Span) -> Vec<Token<'_>> {
    let mut follows_as = false;
    let is_rule = |token: &Token| {
        let is_spelling = std::mem::replace(&mut follows_as, token.is("as"));
        token.kind != TokenKind::Comment && (token.kind != TokenKind::Text || is_spelling)
    };
    tokens(span.file, &text[span.range()]).into_iter().filter(is_rule).collect()
}

/// Every declaration in force, every `game`, `extends` and `remove` on the way, and all of `standard` that they need.
fn needed_tokens(rules: &Rules) -> Vec<Token<'_>> {
    let entries = rules.entries.iter().filter(|entry| entry.kind != EntryKind::Note);
    let mut all: Vec<Token> =
        entries.flat_map(|entry| tokens_of(&rules.source(entry.span.file).text, entry.span)).collect();
    let mut standard = Vec::new();
    for (source, file) in rules.sources.iter().zip(0..) {
        for declaration in parse(FileId(file), &source.text).0.declarations {
            let tokens = tokens_of(&source.text, declaration.span);
            match declaration.kind {
                DeclarationKind::Game(_) | DeclarationKind::Extends(_) | DeclarationKind::Remove(_) => {
                    all.extend(tokens)
                }
                DeclarationKind::Item(item) if source.name.ends_with("/standard.game") => {
                    standard.push((item.name.text, tokens))
                }
                _ => {}
            }
        }
    }
    while let Some(index) = standard.iter().position(|(name, _)| all.iter().any(|token| token.is(name))) {
        all.extend(standard.remove(index).1);
    }
    all
}

#[test]
fn chess_and_draughts_are_shorter_than_in_ludii() {
    for (id, ludii) in [("chess", 631), ("english-draughts-official", 367)] {
        let rules = Program::built_in(id).unwrap().resolve(&[]).unwrap();
        let all = needed_tokens(&rules);
        let counted = all.iter().filter(|token| !token.closes() && !token.is_any(&["(", ":", ",", ";"])).count();
        assert!(counted < ludii, "{id}: {counted}");
        assert_stated(&format!("| Tokens in `{id}` | {counted} ({} with all punctuation) | {ludii} |", all.len()));
    }
}

/// The lines that the bodies take, and one for a `remove` or a declaration with no body.
fn lines_of_rules(rules: &Rules) -> usize {
    let text = &rules.sources[0].text;
    let is_note = |name: &str| rules.entries.iter().any(|entry| entry.name == name && entry.kind == EntryKind::Note);
    let lines = |span: Span| text[span.range()].lines().count();
    let count = |declaration: houserules_syntax::ast::Declaration| match declaration.kind {
        DeclarationKind::Item(item) if item.kind == Some(ItemKind::Note) || is_note(&item.name.text) => 0,
        DeclarationKind::Item(item) => item.body.map_or(1, |body| lines(body.span)),
        DeclarationKind::Remove(_) => lines(declaration.span),
        _ => 0,
    };
    parse(FileId(0), text).0.declarations.into_iter().map(count).sum()
}

#[test]
fn half_of_the_variants_take_five_lines_or_fewer() {
    let is_base = |name: &str| name.ends_with("/chess.game") || name.ends_with("/russian-draughts.game");
    let games = houserules_games::games().map(|file| Program::built_in(file.id).unwrap());
    let variants = games.filter(|program| program.sources()[1..].iter().any(|parent| is_base(&parent.name)));
    let lines: Vec<usize> = variants.map(|program| lines_of_rules(&program.resolve(&[]).unwrap())).collect();
    let short = lines.iter().filter(|&&lines| lines <= 5).count();
    assert!(2 * short >= lines.len(), "{short} of {}", lines.len());
    assert_stated(&format!("five lines of rules or fewer | {short} of {} |", lines.len()));
}

#[test]
fn each_game_with_secrets_takes_forty_lines_or_fewer() {
    let games = houserules_games::games().map(|file| Program::built_in(file.id).unwrap().resolve(&[]).unwrap());
    let lines: Vec<_> = games.filter(Rules::has_secrets).map(|rules| (lines_of_rules(&rules), rules.title)).collect();
    assert!(lines.len() >= 8 && lines.iter().all(|(lines, _)| *lines <= 40), "{lines:?}");
}
