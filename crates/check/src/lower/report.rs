//! Puts each mistake where its author can mend it, and keeps the work within the limits.

use houserules_rules::{Code, Diagnostic, Label, Num, Span, limits};
use houserules_syntax::ast::ItemKind;

use super::value::{Class, Value};
use super::weight::Weigh;
use super::{Checked, Lowering, Reported};
use crate::wording::too_many;

/// What a place in a declaration calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Number,
    Numbers,
    Condition,
    Places,
    Player,
    Kind,
    Suit,
    Cards,
    Pile,
    Directions,
    Things,
}

impl Lowering<'_> {
    pub(super) fn fail<T>(&mut self, mistake: Diagnostic) -> Checked<T> {
        if self.is_exhausted {
            return Err(Reported);
        }
        let (found_at, mistake) = (mistake.at.span, self.blame(mistake));
        if self.reported.insert((mistake.code, found_at, mistake.at.span)) {
            self.mistakes.push(mistake);
        }
        self.failures += 1;
        self.is_exhausted = self.failures == limits::MISTAKES * limits::PLAYERS;
        Err(Reported)
    }

    pub(super) fn refuse<T>(&mut self, code: Code, span: Span, message: &str, label: &str, help: &str) -> Checked<T> {
        self.fail(Diagnostic::new(code, span, message, help).labelled(label))
    }

    pub(super) fn at_most(&mut self, count: usize, limit: usize, what: &str, span: Span) -> Checked {
        if count > limit { self.fail(too_many(span, what, limit)) } else { Ok(()) }
    }

    /// Something is missing from the game as a whole, unless it is in text that could not be read.
    pub(super) fn lacks<T>(&mut self, message: &str, help: &str) -> Checked<T> {
        if self.book.family.mistakes.is_empty() && !self.book.declared.is_empty() {
            let mistake = Diagnostic::new(Code::Missing, self.book.family.heading(), message, help);
            self.mistakes.push(mistake.labelled("in this file"));
        }
        Err(Reported)
    }

    pub(super) fn mismatch<T>(&mut self, wanted: Wanted, found: &Value, span: Span) -> Checked<T> {
        let (needed, usual) = match wanted {
            Wanted::Number => ("a number is", "write a number, a counter, or something like `count(own)`"),
            Wanted::Numbers => ("numbers are", "write a list like `[1, 5]`, a range like `1..6`, or `dice`"),
            Wanted::Condition => ("a condition is", "write something that holds or does not, like `score >= 50`"),
            Wanted::Places => ("places or pieces are", "write something like `e4`, `rank 8`, `empty` or `own king`"),
            Wanted::Player => ("one player is", "name a player, or write `me`, `opponent` or `owner(place)`"),
            Wanted::Kind => ("one kind of piece is", "name a `piece`, or write `kind(place)`"),
            Wanted::Suit => ("a suit is", "name one, or write `suit(card)`"),
            Wanted::Cards => ("cards are", "write something like `hand`, `top(stock)` or `hearts in hand`"),
            Wanted::Pile => ("a pile is", "name a `pile`, as in `stock` or `hand of next`"),
            Wanted::Directions => ("a direction is", "write something like `forward`, `diagonal` or `a1 -> a2 -> b2`"),
            Wanted::Things => ("several things are", "write places, pieces, `players`, `dice`, a range or a list"),
        };
        let text = self.book.family.text(span);
        let text = if text.len() <= 30 && !text.contains('\n') { text } else { "…" };
        let help = match (wanted, found) {
            (_, Value::PerPlace(_)) => format!("say of which place, as in `{text} of to`"),
            (Wanted::Condition, Value::Number(_) | Value::Rank(_)) => {
                format!("compare it with something, as in `{text} > 0`")
            }
            (Wanted::Condition, Value::Word(_)) => "compare the option with one of its values, using `==`".into(),
            (Wanted::Number, Value::Suit(_)) => "a counter that holds a suit starts as one, or as `no_suit`".into(),
            (Wanted::Number, Value::Places(cards)) if self.is_cards(cards) => {
                format!("`count({text})` says how many, and `rank({text})` how high")
            }
            (Wanted::Number, Value::Truth(_)) => format!("write `if {text} then 1 else 0`"),
            (Wanted::Number, Value::Dice) => "`die` is their sum, and `count(dice)` says how many there are".into(),
            (Wanted::Number, Value::Places(_)) => format!("`count({text})` says how many, and `number({text})` which"),
            (Wanted::Number, _) if found.class().is_pieces() => format!("`count({text})` says how many there are"),
            (Wanted::Places, Value::Number(_) | Value::Range(..)) => {
                "a number stands for a place only on a track or a `numbered` grid; here write `e4` or `rank 1`".into()
            }
            (Wanted::Places, Value::Way(_)) => format!(
                "`ahead(from, {text})` is the next place that way, and `{text} where from in dark` holds only on some places"
            ),
            (Wanted::Pile, _) if found.class() == Class::Player => {
                format!("name a pile of theirs, as in `hand of {text}`")
            }
            (Wanted::Kind, Value::Places(cards)) if self.is_cards(cards) => {
                "cards are dealt in a rule, like `before game { deal 7 from stock to hand of players }`".into()
            }
            (Wanted::Player, _) if found.is_several() => "name one of them, such as `opponent`".into(),
            _ => usual.into(),
        };
        let found = self.described(found);
        self.refuse(Code::WrongType, span, &format!("{needed} needed here, but this is {found}"), found, &help)
    }

    pub(super) fn not_fixed<T>(&mut self, span: Span, what: &str) -> Checked<T> {
        let (message, label) = (format!("{what} must be known before the game starts"), "this depends on play");
        self.refuse(
            Code::NotFixed,
            span,
            &message,
            label,
            "use only numbers, names, options and definitions made of them",
        )
    }

    pub(super) fn computed(&mut self, result: Option<Num>, span: Span) -> Checked<Num> {
        result.ok_or(Reported).or_else(|_| {
            let help =
                format!("a number must stay between -{0} and {0}, and nothing can be divided by 0", limits::NUMBER);
            self.refuse(
                Code::BadArithmetic,
                span,
                "this divides by zero or grows too large",
                "this has no result",
                &help,
            )
        })
    }

    pub(super) fn spend(&mut self, work: usize) -> Checked {
        self.work = self.work.saturating_add(work);
        if self.work > limits::EXPANSION && !self.is_exhausted {
            let what = "parts in the rules, once definitions and loops are written out for every player";
            return self.give_up(too_many(self.current, what, limits::EXPANSION));
        }
        if self.is_exhausted { Err(Reported) } else { Ok(()) }
    }

    /// The only way to copy an expression, since copies of copies grow without bound.
    pub(super) fn copy<T: Weigh>(&mut self, original: &T) -> Checked<T> {
        let weight = original.weight();
        self.spend(weight.parts)?;
        if weight.levels > limits::DEPTH {
            return self.too_deep();
        }
        Ok(original.clone())
    }

    /// Goes one level down, which keeps the stack within bounds here and in the engines.
    pub(super) fn deeper<T>(&mut self, inside: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.spend(1)?;
        if self.depth == limits::DEPTH {
            return self.too_deep();
        }
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn too_deep<T>(&mut self) -> Checked<T> {
        self.give_up(too_many(self.current, "levels here, once definitions are written out", limits::DEPTH))
    }

    fn give_up<T>(&mut self, mistake: Diagnostic) -> Checked<T> {
        self.trail.clear();
        let failure = self.fail(mistake);
        self.is_exhausted = true;
        failure
    }

    /// A mistake inside a definition or a parent is most often caused by its use, or by a house rule.
    fn blame(&self, mut mistake: Diagnostic) -> Diagnostic {
        let family = self.book.family;
        let is_built_in = |span: Span| family.source(span.file).built_in;
        let relocate = |mistake: &mut Diagnostic, span, text: &str| {
            let inner = std::mem::replace(&mut mistake.at, Label { span, text: text.into() });
            mistake.related.insert(0, inner);
        };
        let found_in = mistake.at.span.file;
        let is_later = |span: Span| family.position(span.file) > family.position(found_in);
        let uses = || self.trail.iter().rev().copied().filter(|&span| is_later(span));
        if let Some(used) = uses().find(|&span| !is_built_in(span)) {
            if is_built_in(mistake.at.span) {
                relocate(&mut mistake, used, "used here");
            } else {
                mistake = mistake.also(used, "used here");
            }
            return mistake;
        }
        let equipment = [ItemKind::Board, ItemKind::Players, ItemKind::Dice].map(|kind| self.book.single(kind));
        let suspects = self.consulted.iter().rev().take(limits::DEPTH).copied().chain(equipment.into_iter().flatten());
        let mut suspects = suspects.map(|index| self.book.declared[index].name.span);
        match suspects.find(|&span| is_later(span) && !is_built_in(span)) {
            Some(change) if is_built_in(mistake.at.span) => {
                if mistake.code == Code::WrongType {
                    mistake.help = format!("keep `{}` the same sort of thing as it was", family.text(change));
                }
                let holder = self.book.declared.iter().find(|declared| declared.span == self.current);
                if let Some(holder) = holder.filter(|holder| is_built_in(holder.span)) {
                    mistake.help += &format!("\nyou may need to replace or remove `{}` as well", holder.name.text);
                }
                relocate(&mut mistake, change, "this change does not fit the game that it extends");
            }
            Some(change) => mistake = mistake.also(change, "after this change"),
            None if is_built_in(mistake.at.span) && !is_built_in(family.heading()) => {
                relocate(&mut mistake, family.heading(), "in a file that this game extends");
            }
            None => {
                if let Some(&used) = self.trail.first().filter(|_| !self.current.holds(mistake.at.span)) {
                    mistake = mistake.also(used, "used here");
                }
            }
        }
        mistake
    }

    /// Refuses the present declaration as one too many. Those after it would only say the same.
    pub(super) fn past_limit<T>(&mut self, what: &str, limit: usize) -> Checked<T> {
        self.give_up(too_many(self.current, what, limit))
    }
}
