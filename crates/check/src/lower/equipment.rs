//! The kinds of piece, and the dice.

use houserules_rules::{Code, Diagnostic, Kind, Num, limits};
use houserules_syntax::ast::ItemKind;

use super::value::Value;
use super::{Lowering, Meaning, Reported};
use crate::book::Declared;

/// The letter that `as` gives a piece, and its symbols.
fn signs<'a>(declared: &Declared<'a>) -> (Option<char>, Vec<&'a str>) {
    let mut words: Vec<&str> = declared.written.map_or(Vec::new(), |written| written.text.split_whitespace().collect());
    let first = words.first().and_then(|word| word.parse::<char>().ok());
    let letter = first.filter(|sign| sign.is_uppercase() || sign.is_lowercase()).map(capital);
    words.drain(..usize::from(letter.is_some()));
    (letter, words)
}

fn capital(letter: char) -> char {
    letter.to_uppercase().next().unwrap_or(letter)
}

impl Lowering<'_> {
    pub(super) fn kinds(&mut self) {
        let book = self.book;
        let pieces = book.of_kind(ItemKind::Piece).filter(|&index| matches!(self.switches[index], Some(Ok(true))));
        let claims: Vec<(char, usize)> =
            pieces.filter_map(|index| Some((signs(&book.declared[index]).0?, index))).collect();
        self.each(ItemKind::Piece, |this, index, declared| {
            let (name, count) = (&declared.name.text, this.rules.kinds.len());
            if count == limits::KINDS {
                return this.past_limit("kinds of piece", limits::KINDS);
            }
            let (letter, symbols) = signs(declared);
            let is_free = |letter: &char| {
                letter.is_uppercase()
                    && !claims.iter().any(|claim| claim.0 == *letter)
                    && !this.rules.kinds.iter().any(|kind| kind.letter == *letter)
            };
            let spare = name
                .chars()
                .take(limits::KINDS)
                .map(capital)
                .chain('A'..='Z')
                .chain('А'..='Я')
                .find(is_free)
                .ok_or(Reported)?;
            let letter = letter.unwrap_or(spare);
            this.meanings[index] = Meaning::Value(Value::Kind(Num::Const(count as i32)));
            let symbols = symbols.into_iter().map(str::to_owned).collect();
            this.rules.kinds.push(Kind { entry: this.entries[index], name: name.clone(), letter, symbols });
            let Some(&(_, rival)) = claims.iter().find(|claim| claim.0 == letter).filter(|claim| claim.1 != index)
            else {
                return Ok(());
            };
            let spelling = |declared: &Declared| declared.written.map_or(declared.span, |written| written.span);
            let message = format!("`{name}` and `{}` are both written `{letter}`", book.declared[rival].name.text);
            let mistake = Diagnostic::new(
                Code::Duplicate,
                spelling(declared),
                message,
                format!("give one another letter, such as `{spare}`"),
            );
            this.fail(mistake.labelled("this letter is taken").also(spelling(&book.declared[rival]), "taken here"))
        });
    }

    pub(super) fn faces(&mut self) {
        self.rules.faces = (1..=6).collect();
        self.each(ItemKind::Dice, |this, _, declared| {
            let written = declared.value().ok_or(Reported)?;
            let mut faces = this.fixed_numbers(written, "the faces of a die")?;
            faces.sort_unstable();
            this.at_most(faces.len(), limits::FACES, "faces on a die", written.span)?;
            if faces.len() < 2 || faces.iter().any(|face| !(0..=limits::HIGHEST_FACE).contains(face)) {
                let message = format!("a die needs two or more faces, each from 0 to {}", limits::HIGHEST_FACE);
                let help = "list the faces of one die, like `1..6` or `[0, 0, 1, 1]`; `roll 2` throws two";
                return this.refuse(Code::WrongType, written.span, &message, "these cannot be its faces", help);
            }
            this.rules.faces = faces.into_iter().map(|face| face as u8).collect();
            Ok(())
        });
    }
}
