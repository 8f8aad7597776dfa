//! Which parts of a heading, and which body, each kind of declaration may have.

use houserules_rules::{Code, Diagnostic, Span, limits};
use houserules_syntax::ast::{BodyKind, Declaration, DeclarationKind, Item, ItemKind, Per};

use super::{Declared, describe};
use crate::vocabulary;
use crate::wording::too_many;

/// The mistakes that `item` brings to the declaration that it makes or replaces.
pub fn check(declared: &Declared, item: &Item, span: Span) -> Vec<Diagnostic> {
    use ItemKind::*;
    let (kind, what) = (declared.kind, describe(declared.kind));
    let mut mistakes = Vec::new();
    let mut misplaced = |span, part: &str, help: &str| {
        let mistake = Diagnostic::new(Code::Misplaced, span, format!("{what} cannot have {part}"), help);
        mistakes.push(mistake.labelled("this does not belong here"));
    };
    if let Some(first) = item.parameters.first().filter(|_| kind != Define) {
        misplaced(first.span, "parameters", "only a `define` has names in brackets after its own");
    }
    for &(per, span) in &item.per {
        match (kind, per) {
            (Counter, Per::Place) if declared.is_per(Per::Player) => {
                misplaced(span, "both `per player` and `per place`", "declare a counter per place for each player");
            }
            (Counter, Per::Piece) => misplaced(span, "`per piece`", "a mark can be `per piece`"),
            (Mark, Per::Place) => misplaced(span, "`per place`", "a mark is a set of places already"),
            (Counter, Per::Match) if declared.is_per(Per::Turn) => {
                misplaced(span, "both `per turn` and `per match`", "keep one of the two");
            }
            (Mark, Per::Match) => misplaced(span, "`per match`", "only a counter is kept from game to game"),
            (Counter | Mark, _) | (Pile, Per::Player) => {}
            (Pile, _) => misplaced(span, "this `per`", "a pile is for all, or `per player`"),
            _ => misplaced(span, "`per`", "`per` is for counters and marks"),
        }
    }
    if let Some(once) = item.once.filter(|_| kind != Move) {
        misplaced(once, "`once`", "`once` is for moves");
    }
    if let Some(written) =
        item.written.as_ref().filter(|_| !matches!(kind, Piece | Cards | Show | Counter | Mark | Move))
    {
        misplaced(written.span, "`as`", "`as` is for pieces, cards, moves, counters, marks and `show`");
    }
    if let Some(condition) = item.condition.as_ref().filter(|_| matches!(kind, Players | Board)) {
        misplaced(condition.span, "a condition", "an option may set the size, as in `grid size by size`");
    }
    if let Some(extra) = item.parameters.get(limits::PARAMETERS) {
        return vec![too_many(extra.span, "parameters", limits::PARAMETERS)];
    }
    for (index, parameter) in item.parameters.iter().enumerate() {
        if item.parameters[..index].iter().any(|earlier| earlier.text == parameter.text) {
            let message = format!("two parameters are called `{}`", parameter.text);
            mistakes
                .push(Diagnostic::new(Code::Duplicate, parameter.span, message, "rename one").labelled("the second"));
        }
    }
    let name = &item.name.text;
    let is_built_in = if declared.parameters.is_empty() {
        vocabulary::noun(name).is_some()
    } else {
        vocabulary::function(name).is_some()
    };
    if is_built_in && declared.has_value() {
        let message = format!("`{name}` is a built-in word");
        mistakes
            .push(Diagnostic::new(Code::Duplicate, item.name.span, message, "choose another name").labelled("taken"));
    }
    mistakes.extend(check_body(declared, span));
    mistakes
}

fn check_body(declared: &Declared, span: Span) -> Option<Diagnostic> {
    use ItemKind::*;
    let (what, help) = (describe(declared.kind), format!("write it like `{}`", sample(declared.kind)));
    let Some(body) = declared.body else {
        let message = format!("`{}` is {what}, and must say what it is", declared.name.text);
        let mistake = Diagnostic::new(Code::Missing, span, message, help).labelled("this ends too soon");
        return (!matches!(declared.kind, Note | Area | Piece | Pile | Counter | Mark)).then_some(mistake);
    };
    let fits = matches!(
        (declared.kind, &body.kind),
        (Option | Players | Dice | Setup | Show | Counter | Mark | Define | Cards | Pile, BodyKind::Value(_))
            | (Cards, BodyKind::Pack { .. })
            | (Setup, BodyKind::Values(_) | BodyKind::Shuffle { .. })
            | (Turn | Define | Move, BodyKind::Block(_))
            | (Players, BodyKind::Seats(_) | BodyKind::Spread { .. })
            | (Board, BodyKind::Board(_))
            | (Move, BodyKind::Move(_))
            | (Rule, BodyKind::Rule(_))
    );
    let found = match &body.kind {
        BodyKind::Value(_) => "a value",
        BodyKind::Values(_) => "several values, and a list needs `[` and `]`",
        BodyKind::Block(_) => "a block of steps",
        BodyKind::Seats(_) | BodyKind::Spread { .. } => "a list of players",
        BodyKind::Shuffle { .. } => "a setup",
        BodyKind::Pack { .. } => "a pack of cards",
        BodyKind::Board(_) => "a board",
        BodyKind::Move(_) => "a move",
        BodyKind::Rule(_) => "a rule",
        BodyKind::Invalid => return None,
    };
    let message = format!("`{}` is {what}, and this is not how one is written", declared.name.text);
    (!fits).then(|| Diagnostic::new(Code::WrongType, body.span, message, help).labelled(format!("this is {found}")))
}

fn sample(kind: ItemKind) -> &'static str {
    match kind {
        ItemKind::Note => "note ruling \"Text.\"",
        ItemKind::Option => "option target \"…\": 50 in 1..100",
        ItemKind::Players => "players white, black",
        ItemKind::Board => "board \"…\": grid 8 by 8",
        ItemKind::Area => "area hand \"…\"",
        ItemKind::Piece => "piece king as \"K\"",
        ItemKind::Cards => "cards pack \"…\": [hearts, spades] by [7..10, jack]",
        ItemKind::Pile => "pile stock \"…\": cards",
        ItemKind::Dice => "dice \"…\": 1..6",
        ItemKind::Setup => "setup men \"…\": man on rank 1",
        ItemKind::Show => "show hill as \"*\": [d4, e4]",
        ItemKind::Counter => "counter pot \"…\": 0",
        ItemKind::Mark => "mark visited \"…\": [a1, h8]",
        ItemKind::Move => "move step \"…\": man goes forward to empty",
        ItemKind::Rule => "rule blocked \"…\": lose when stuck",
        ItemKind::Turn => "turn \"…\" { roll 1; move }",
        ItemKind::Define => "define centre \"…\": [d4, e4]",
    }
}

/// A file has one `game` line and one `about` at most.
pub fn repeated_headings(declarations: &[Declaration]) -> impl Iterator<Item = Diagnostic> {
    let (mut game, mut about) = (None, None);
    declarations.iter().filter_map(move |declaration| {
        let (word, first) = match declaration.kind {
            DeclarationKind::Game(_) => ("game", &mut game),
            DeclarationKind::About(_) => ("about", &mut about),
            _ => return None,
        };
        let first = *first.get_or_insert(declaration.span);
        let message = || format!("this file has two `{word}` lines");
        (first != declaration.span).then(|| {
            Diagnostic::new(Code::Duplicate, declaration.span, message(), "keep one of the two")
                .labelled("the second")
                .also(first, "the first")
        })
    })
}
