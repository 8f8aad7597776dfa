//! What a player cannot see, and what a step shows them.

use houserules_rules::EntryKind;
use houserules_rules::body::{Aspect, Noun, Op, Term};

use crate::english::series;
use crate::reader::{Reader, Who};
use crate::sorts::Sort;

impl Reader<'_> {
    pub fn hiding(&self, rule: &Term) -> String {
        let secrets: Vec<_> = rule.parts.iter().map(|subject| self.secret(subject, None, false)).collect();
        if secrets.is_empty() {
            "this rule hides nothing".into()
        } else {
            format!("you cannot see {}", series(&secrets, "or"))
        }
    }

    pub fn showing(&self, step: &Term) -> String {
        let audience = if step[0].is_absent() { Who("everybody".into()) } else { self.each_of(&step[0]) };
        let (words, others): (Vec<_>, Vec<_>) = step.rest(1).iter().partition(|it| matches!(it.op, Op::Text(_)));
        let said = [("be told", words), ("be shown", others)].into_iter().filter(|(_, subjects)| !subjects.is_empty());
        let clause = |(verb, subjects): (_, Vec<&Term>)| {
            let subjects: Vec<_> = subjects.iter().map(|subject| self.secret(subject, None, true)).collect();
            audience.does(&format!("{verb} {}", series(&subjects, "and")))
        };
        series(&said.map(clause).collect::<Vec<_>>(), "and")
    }

    fn secret(&self, subject: &Term, aspect: Option<Aspect>, is_shown: bool) -> String {
        let (name, whose) = if subject.op == Op::Of { (&subject[0], Some(&subject[1])) } else { (subject, None) };
        let player = || whose.map_or_else(|| Who("any player".into()), |whose| self.each_of(whose));
        let is_counter = self.named(name, EntryKind::Counter).is_some()
            && (aspect.is_some() || is_shown || self.rules.kinds.is_empty() || !self.sort(name).is_pieces());
        match (&subject.op, aspect) {
            (Op::Subject(aspect), _) => self.secret(&subject[0], Some(*aspect), is_shown),
            (Op::Text(_), _) => self.value(subject),
            (Op::Where, _) if subject[0].is_absent() && self.sort(&subject[1]) != Sort::Player => {
                format!("{} (if {})", self.secret(&subject[1], aspect, is_shown), self.clause(&subject[2]))
            }
            _ if name.op == Op::Noun(Noun::Dice) => format!("the dice that {}", player().does("throw")),
            _ if let Some(id) = self.named(name, EntryKind::Move).and(name.declared()) => match is_shown {
                true => format!("{} in full", self.gist(id)),
                false => format!("which move {} (when it is {})", player().does("make"), self.gist(id)),
            },
            _ if is_counter && self.is_per_place(subject) => format!("{} for any {}", self.value(name), self.place),
            _ if is_counter || aspect == Some(Aspect::Mark) => self.value(subject),
            _ if matches!(self.sort(subject), Sort::Cards | Sort::Suit | Sort::Rank) => self.cards(subject).all(),
            (_, Some(Aspect::Kind)) => format!("the kind of {}", self.each_piece(subject)),
            _ => self.piece_on(subject),
        }
    }

    fn each_piece(&self, pieces: &Term) -> String {
        if self.sort(pieces).is_pieces() { self.things(pieces).each() } else { self.piece_on(pieces) }
    }
}
