//! Turns what the grammar matched into the syntax tree.
//!
//! Each `expect` and `unreachable!` here relies on the grammar alone: no text can make it fail.

mod example;
mod expr;
mod item;
mod step;

use std::iter::Peekable;

use houserules_grammar::Rule;
use houserules_rules::{Code, Diagnostic, Span, limits};
use pest::iterators::Pairs;

use crate::ast::{Declaration, DeclarationKind, Name, Text};
use crate::quotes;
use crate::tidy::Tidy;
use crate::token::{Token, TokenKind};

type Pair<'p> = pest::iterators::Pair<'p, Rule>;
type Result<T> = std::result::Result<T, Diagnostic>;

/// The parts of one match, read from left to right.
struct Parts<'p>(Peekable<Pairs<'p, Rule>>);

impl<'p> Parts<'p> {
    fn of(pair: Pair<'p>) -> Self {
        Self(pair.into_inner().peekable())
    }

    fn take(&mut self) -> Pair<'p> {
        self.0.next().expect("the grammar requires this part")
    }

    fn peek(&mut self) -> Option<Rule> {
        self.0.peek().map(Pair::as_rule)
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'p>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    fn has(&mut self, rule: Rule) -> bool {
        self.optional(rule).is_some()
    }

    /// The next part of this kind, past any words and signs before it.
    fn seek(&mut self, rule: Rule) -> Pair<'p> {
        self.0.find(|pair| pair.as_rule() == rule).expect("the grammar requires this part")
    }

    fn all(self, rule: Rule) -> impl Iterator<Item = Pair<'p>> {
        self.0.filter(move |pair| pair.as_rule() == rule)
    }
}

pub(crate) struct Builder<'t> {
    tidy: &'t Tidy<'t>,
    /// Mistakes that spoil no more than one step or line.
    mistakes: &'t mut Vec<Diagnostic>,
    /// The levels of the tree above what is being built.
    level: usize,
}

impl<'t> Builder<'t> {
    pub fn new(tidy: &'t Tidy<'t>, mistakes: &'t mut Vec<Diagnostic>) -> Self {
        Self { tidy, mistakes, level: 0 }
    }

    /// A `game` line that extends others gives two declarations.
    pub fn declarations(&mut self, declaration: Pair) -> Result<Vec<Declaration>> {
        let pair = Parts::of(declaration).take();
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::game => return self.game(pair),
            Rule::extends => DeclarationKind::Extends(self.texts(pair, Rule::parent)?),
            Rule::about => DeclarationKind::About(self.text(&Parts::of(pair).seek(Rule::text))?),
            Rule::removal => DeclarationKind::Remove(self.names(Parts::of(pair))),
            Rule::example => DeclarationKind::Example(self.example(pair)?),
            _ => DeclarationKind::Item(Box::new(self.item(pair)?)),
        };
        Ok(vec![Declaration { kind, span }])
    }

    fn game(&mut self, pair: Pair) -> Result<Vec<Declaration>> {
        let titles = self.texts(pair.clone(), Rule::text)?;
        let span = titles.iter().fold(self.span(&pair), |span, title| span.to(title.span));
        let mut declarations = vec![Declaration { kind: DeclarationKind::Game(titles), span }];
        for parents in Parts::of(pair).all(Rule::extends) {
            let span = self.span(&parents);
            declarations.push(Declaration { kind: DeclarationKind::Extends(self.texts(parents, Rule::parent)?), span });
        }
        Ok(declarations)
    }

    fn token(&self, pair: &Pair) -> &'t Token<'t> {
        &self.tidy.tokens_of(pair)[0]
    }

    fn span(&self, pair: &Pair) -> Span {
        let tokens = self.tidy.tokens_of(pair);
        tokens[0].span.to(tokens[tokens.len() - 1].span)
    }

    fn name(&self, pair: &Pair) -> Name {
        name(self.token(pair))
    }

    fn names(&self, parts: Parts) -> Vec<Name> {
        parts.all(Rule::name).map(|pair| self.name(&pair)).collect()
    }

    fn text(&self, pair: &Pair) -> Result<Text> {
        text(self.token(pair))
    }

    fn texts(&self, pair: Pair, rule: Rule) -> Result<Vec<Text>> {
        Parts::of(pair).all(rule).map(|pair| self.text(&pair)).collect()
    }

    fn number(&self, pair: &Pair) -> Result<i32> {
        let token = self.token(pair);
        token.text.parse().ok().filter(|&number| number <= limits::NUMBER).ok_or_else(|| {
            let help = format!("no number may be above {}", limits::NUMBER);
            Diagnostic::new(Code::TooLarge, token.span, "this number is too large", help).labelled("too large")
        })
    }

    /// What was built, or else `invalid` once the mistake is noted.
    fn or_invalid<T>(&mut self, built: Result<T>, invalid: T) -> T {
        built.unwrap_or_else(|mistake| {
            self.mistakes.push(mistake);
            invalid
        })
    }

    /// Builds something `levels` further down the tree.
    fn below<T>(&mut self, levels: usize, span: Span, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.fits(levels, span)?;
        self.level += levels;
        let built = build(self);
        self.level -= levels;
        built
    }

    fn fits(&self, levels: usize, span: Span) -> Result<()> {
        if self.level + levels <= crate::DEPTH {
            return Ok(());
        }
        let message = format!("more than {} things are joined one to another here", crate::DEPTH);
        let help =
            "give parts of it names with `define`, or write a list such as `[a, b, c]` in place of `a or b or c`";
        Err(Diagnostic::new(Code::TooLarge, span, message, help).labelled("this is too long"))
    }
}

pub(crate) fn name(token: &Token) -> Name {
    Name { text: token.text.to_string(), span: token.span }
}

pub(crate) fn text(token: &Token) -> Result<Text> {
    if let Some((at, sign)) = token.text.char_indices().find(|&(_, sign)| quotes::is_control(sign)) {
        let start = token.span.range().start + at;
        return Err(crate::mistakes::control(Span::new(token.span.file, start..start + sign.len_utf8()), sign));
    }
    let text = if token.kind == TokenKind::Text { quotes::content(&token.text) } else { token.text.to_string() };
    Ok(Text { text, span: token.span })
}

fn twice(first: Span, second: Span, what: &str) -> Diagnostic {
    Diagnostic::new(Code::Syntax, second, format!("{what} is given twice"), "keep one of the two")
        .labelled("the second time")
        .also(first, "the first time")
}
