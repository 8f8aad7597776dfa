//! Choices that are made by name, among answers or directions, and the moves that are nothing but a word.

use houserules_rules::{Choice, Code, Cond, LimitKind, MoveId, Node, Num, PlaceId, Places, Set, Span, Stmt, limits};
use houserules_syntax::ast::{self, Expr, ExprKind, ItemKind};

use super::lists::present;
use super::scope::Scope;
use super::value::{Item, Value, Way};
use super::{Checked, Lowering, Reported};
use crate::book::Target;
use crate::fold;
use crate::wording::{did_you_mean, listed};

/// What is typed for other things than moves.
const TAKEN: [&str; 4] = ["roll", "keep", "skip", "stop"];

fn names(node: Node, id: MoveId) -> bool {
    node.contains(&mut |node| matches!(node, Node::Cond(Cond::IsMove(named)) if *named == id))
}

fn is_among(moves: impl Iterator<Item = MoveId>) -> Cond {
    fold::or(moves.map(Cond::IsMove))
}

impl<'a> Lowering<'a> {
    /// The texts in what a choice is among, and in the definitions that it names.
    pub(super) fn answers_in(&self, among: &'a Expr) -> Vec<&'a str> {
        let (mut waiting, mut seen, mut texts) = (vec![among], Vec::new(), Vec::new());
        while let Some(expr) = waiting.pop() {
            match &expr.kind {
                ExprKind::Text(text) => texts.push(text.as_str()),
                ExprKind::List(items) => waiting.extend(items.iter().rev()),
                ExprKind::Where { things, .. } => waiting.push(things),
                ExprKind::Binary(_, one, other) | ExprKind::If { then: one, otherwise: other, .. } => {
                    waiting.extend([&**other, one]);
                }
                ExprKind::Name(name) => {
                    if let Some(Target::Declared(index)) = self.book.find(&name.text, name.span.file, false)
                        && self.book.declared[index].kind == ItemKind::Define
                        && seen.len() < limits::DEPTH
                        && !seen.contains(&index)
                    {
                        seen.push(index);
                        waiting.extend(self.book.declared[index].value());
                    }
                }
                _ => {}
            }
        }
        texts
    }

    /// Whether a move has no piece and no place, and chooses nothing but answers.
    pub(super) fn is_spoken(&self, written: Option<&'a ast::Move>) -> bool {
        written.is_none_or(|written| {
            written.action.is_none() && written.choices.iter().all(|choice| !self.answers_in(&choice.among).is_empty())
        })
    }

    #[inline(never)]
    pub(super) fn answer(&mut self, text: &str, span: Span) -> Checked<Value> {
        self.spend(self.answers.len() / 16)?;
        if self.answers.is_empty() && !self.book.is_sound() && !self.spoken_moves.is_empty() {
            // It may well be compared with the name that has been reported.
            return Err(Reported);
        } else if self.answers.is_empty() {
            let help = "names are written without quotes, and a sentence goes before the colon";
            return self.refuse(Code::WrongType, span, "a text in quotes has no value", "a text", help);
        }
        if !self.answers.contains(&text) {
            let help = did_you_mean(text, self.answers.iter().copied());
            let help = help.unwrap_or_else(|| format!("its answers are {}", listed(&self.answers, "and")));
            return self.refuse(Code::UnknownName, span, "this move has no such answer", "never chosen", &help);
        }
        let is_typable = text.starts_with(char::is_alphanumeric) && !text.contains([';', '[', ']', '(', ')']);
        if !is_typable || TAKEN.contains(&text.to_lowercase().as_str()) {
            let help = format!("write a word or two, other than {}", listed(TAKEN, "and"));
            return self.refuse(Code::WrongType, span, "a player could not type this answer", "cannot be typed", &help);
        }
        Ok(Value::Word(text.into()))
    }

    /// A choice among answers or directions, and what its name stands for. `words` is shared by all players.
    pub(super) fn named_choice(
        &mut self,
        among: Value,
        words: &mut Vec<String>,
        span: Span,
        scope: Scope,
    ) -> Checked<(Choice, Value)> {
        let chosen = Num::Choice(self.choices.len() as u8);
        let (mut values, mut items): (Vec<(i16, Cond)>, Vec<Item>) = Default::default();
        for item in self.leaves(among, span)? {
            let word = match &item.value {
                Value::Word(word) => word.to_string(),
                Value::Way(Way::Offset(right, up)) => self.heading((*right, *up), scope),
                Value::Way(Way::Route(stops)) if stops.len() > 1 => {
                    let [first, second] = [stops[0], stops[1]].map(|stop| self.rules.board.name(stop));
                    format!("from {first} by {second}")
                }
                Value::Way(Way::Current | Way::Opposite) => {
                    return self.not_fixed(span, "the directions to choose from");
                }
                _ => continue,
            };
            let known = words.iter().position(|known| *known == word);
            let value = known.unwrap_or(words.len());
            self.at_most(value + 1, limits::DIRECTIONS, "answers or directions to choose from", span)?;
            words.extend(known.is_none().then_some(word));
            let is_there = present(item.clauses, fold::YES);
            if let Some((_, earlier)) = values.iter_mut().find(|(earlier, _)| *earlier == value as i16) {
                *earlier = fold::or([std::mem::replace(earlier, fold::NO), is_there]);
            } else {
                values.push((value as i16, is_there));
                items.extend(Item::plain(item.value).only_if(fold::equals(chosen.clone(), value as i32)));
            }
        }
        values.sort_by_key(|(value, _)| *value);
        self.choices.push((0, words.len() as i32));
        Ok((Choice::Among(values), Value::List(items)))
    }

    /// A direction as the player would call it: `forward left`, or `2 forward 1 right`.
    fn heading(&self, offset: (i32, i32), scope: Scope) -> String {
        let (right, forward) = self.as_seen(offset, scope.me);
        let is_leap = right.abs() > 1 || forward.abs() > 1;
        let parts = [(forward, ["backward", "forward"]), (right, ["left", "right"])];
        let words = parts.into_iter().filter(|(steps, _)| *steps != 0).map(|(steps, words)| {
            let word = words[usize::from(steps > 0)];
            if is_leap { format!("{} {word}", steps.abs()) } else { word.to_owned() }
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// The spoken moves that a rule does not name, each with whether it is made in place of a usual move.
    fn unnamed<'s>(&'s self, node: Node<'s>) -> impl Iterator<Item = (MoveId, bool)> + 's {
        let unnamed = self.spoken_moves.iter().filter(move |&&id| !names(node, id));
        unnamed.map(|id| (*id, self.usual_moves.contains(id)))
    }

    /// Keeps a rule about moving pieces from ruling out a spoken move. One that is made in place of a usual move must
    /// still leave a position that the rules allow.
    pub(super) fn spare_spoken_moves(&self, limit: LimitKind) -> LimitKind {
        match limit {
            LimitKind::Forbid(cond) => {
                let asks = Node::Cond(&cond).contains(&mut |node| matches!(node, Node::Cond(Cond::Afterwards(_))));
                let spared = self.unnamed(Node::Cond(&cond)).filter(|&(_, is_usual)| !(is_usual && asks));
                LimitKind::Forbid(fold::and([fold::not(is_among(spared.map(|(id, _)| id))), cond]))
            }
            LimitKind::Prefer { condition, mut per } if !matches!(condition, Cond::Const(_)) => {
                let spared: Vec<_> = self.unnamed(Node::Cond(&condition)).collect();
                let rivals = is_among(spared.iter().filter(|(_, is_usual)| *is_usual).map(|&(id, _)| id));
                let apart = fold::set_if(rivals, Set::fixed(Places::one(PlaceId(0))), fold::nowhere());
                per.extend(Some(apart).filter(|apart| !fold::is_none(apart)));
                let condition = fold::and([fold::not(is_among(spared.iter().map(|&(id, _)| id))), condition]);
                LimitKind::Prefer { condition, per }
            }
            other => other,
        }
    }

    /// A question is no move on the board, so what happens around every move leaves it out.
    pub(super) fn spare_questions(&self, steps: Vec<Stmt>) -> Vec<Stmt> {
        let is_spared =
            |id: &MoveId| !self.usual_moves.contains(id) && !steps.iter().any(|step| names(Node::Stmt(step), *id));
        let questions = is_among(self.spoken_moves.iter().copied().filter(is_spared));
        fold::when(fold::not(questions), steps, Vec::new())
    }
}
