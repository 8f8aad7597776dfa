//! Finds the word at the cursor in the checker's table of declarations, which is there even while a file has mistakes.

use houserules_check::Program;
use houserules_rules::body::{Local, Op, Term};
use houserules_rules::{Declaration, DeclarationId, EntryKind, FileId, Span, Version};
use houserules_syntax::{Token, TokenKind, tokens};

use crate::documents::OWN;

pub struct Names<'a> {
    pub program: &'a Program,
    pub declarations: Vec<Declaration>,
    /// Those of the file itself.
    pub tokens: Vec<Token<'a>>,
}

/// What a word in the file refers to.
pub enum Meaning {
    /// With the name to go to: that of the declaration in force, of what a replacement replaces, or of a seat, a suit or a rank.
    Declared(DeclarationId, Span),
    /// A parameter, a choice or the name of a loop.
    Local(Span),
    Parent(FileId),
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, declarations: program.declarations(), tokens: tokens(OWN, &program.sources()[0].text) }
    }

    /// The token that the cursor is in, or else the one that it is just after.
    pub fn token_at(&self, offset: usize) -> Option<&Token<'a>> {
        let touching =
            || self.tokens.iter().filter(|token| (token.span.range().start..=token.span.range().end).contains(&offset));
        touching().rfind(|token| token.kind != TokenKind::Sign).or_else(|| touching().next())
    }

    pub fn meaning(&self, token: &Token) -> Option<Meaning> {
        if let Some(parent) = self.program.parent_at(token.span) {
            return Some(Meaning::Parent(parent));
        }
        let span = token.span;
        for (id, declaration) in self.all() {
            let versions = &declaration.versions;
            if let Some(at) = versions.iter().position(|version| version.name_span == span) {
                return Some(Meaning::Declared(id, versions[at.saturating_sub(1)].name_span));
            }
            if declaration.removal == Some(span) {
                return Some(self.named(id, token));
            }
            if let Some(&(target, _)) = declaration.references.iter().find(|(_, at)| *at == span) {
                return Some(self.named(target, token));
            }
            if let Some((local, _)) = locals(declaration).find(|(_, at)| *at == span) {
                return Some(Meaning::Local(local.brought_in));
            }
        }
        // Text that could not be read refers to nothing, but a word in it is most likely what is so named.
        let is_named = |(_, declaration): &(_, &Declaration)| {
            declaration.name == token.text || inner_names(declaration).any(|(name, ..)| name == token.text)
        };
        let (id, _) = self.all().filter(is_named).last().filter(|_| token.kind == TokenKind::Name)?;
        Some(self.named(id, token))
    }

    fn named(&self, id: DeclarationId, token: &Token) -> Meaning {
        let declaration = &self.declarations[id.index()];
        let inner = inner_names(declaration).find(|(name, ..)| *name == token.text);
        Meaning::Declared(id, inner.map_or(declaration.latest().name_span, |(_, span, _)| span))
    }

    fn all(&self) -> impl Iterator<Item = (DeclarationId, &Declaration)> {
        (0..).map(DeclarationId::new).zip(&self.declarations)
    }

    /// What the file itself declares or replaces, in the order of its text.
    pub fn own(&self) -> Vec<(&Declaration, &Version)> {
        let versions = self.declarations.iter().flat_map(|one| one.versions.iter().map(move |version| (one, version)));
        let mut own: Vec<_> = versions.filter(|(_, version)| version.span.file == OWN).collect();
        own.sort_by_key(|(_, version)| version.span);
        own
    }

    /// The names that the declaration round this offset brings in.
    pub fn locals(&self, offset: u32) -> Vec<&str> {
        let Some((declaration, version)) = self.own().into_iter().rfind(|(_, version)| version.span.start <= offset)
        else {
            return Vec::new();
        };
        // A loop that is still being typed is not in the body yet.
        let tokens =
            self.tokens.windows(2).filter(|pair| version.span.start <= pair[0].span.start && pair[1].span.end < offset);
        let begun = tokens.filter(|pair| pair[0].is_any(&["for", "choose"]) && pair[1].kind == TokenKind::Name);
        locals(declaration).map(|(local, _)| local.name.as_str()).chain(begun.map(|pair| &*pair[1].text)).collect()
    }
}

fn locals(declaration: &Declaration) -> impl Iterator<Item = (&Local, Span)> {
    let terms = declaration.parameters.iter().chain([declaration.body()]).flat_map(Term::all);
    terms.filter_map(|term| if let Op::Local(local) = &term.op { Some((local, term.span)) } else { None })
}

/// The seats, suits and ranks that a declaration brings in, each with what it is.
pub fn inner_names(declaration: &Declaration) -> impl Iterator<Item = (&str, Span, &'static str)> {
    let body = declaration.body();
    body.all().filter_map(move |term| {
        let (name, what) = match &term.op {
            Op::Seat(name) => (name, "player"),
            Op::Word(name) if body.op == Op::Pack && body[0].span.holds(term.span) => (name, "suit"),
            Op::Word(name) if declaration.kind == EntryKind::Cards => (name, "rank"),
            _ => return None,
        };
        Some((name.as_str(), term.span, what))
    })
}

/// The word that such a declaration begins with.
pub fn keyword_of(kind: EntryKind) -> &'static str {
    match kind {
        EntryKind::Note => "note",
        EntryKind::Option => "option",
        EntryKind::Players => "players",
        EntryKind::Board => "board",
        EntryKind::Area => "area",
        EntryKind::Piece => "piece",
        EntryKind::Cards => "cards",
        EntryKind::Pile => "pile",
        EntryKind::Dice => "dice",
        EntryKind::Setup => "setup",
        EntryKind::Show => "show",
        EntryKind::Counter => "counter",
        EntryKind::Mark => "mark",
        EntryKind::Definition => "define",
        EntryKind::Move => "move",
        EntryKind::Turn => "turn",
        EntryKind::Rule | EntryKind::Ending => "rule",
    }
}
