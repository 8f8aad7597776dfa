//! Examples and their lines.

use houserules_grammar::Rule;

use super::{Builder, Pair, Parts, Result};
use crate::ast::{Example, Line, LineKind, Text};

impl Builder<'_> {
    pub(super) fn example(&mut self, pair: Pair) -> Result<Example> {
        let mut parts = Parts::of(pair);
        let title = self.text(&parts.seek(Rule::text))?;
        let line = |pair: Pair| {
            let span = self.span(&pair);
            let kind = self.line(Parts::of(pair));
            Line { kind: self.or_invalid(kind, LineKind::Invalid), span }
        };
        Ok(Example { title, lines: parts.all(Rule::line).map(line).collect() })
    }

    fn line(&self, mut parts: Parts) -> Result<LineKind> {
        let first = parts.take();
        Ok(match first.as_rule() {
            Rule::name => {
                parts.take();
                LineKind::Set { option: self.name(&first), value: self.setting(parts.take())? }
            }
            Rule::POSITION => LineKind::Position(self.text(&parts.take())?),
            Rule::AFTER => LineKind::After(self.text(&parts.take())?),
            Rule::ALLOW => LineKind::Allow(self.text(&parts.take())?),
            Rule::FORBID => LineKind::Forbid(self.text(&parts.take())?),
            Rule::MOVES => match parts.optional(Rule::number) {
                Some(count) => LineKind::MoveCount(self.number(&count)? as usize),
                None => LineKind::Moves(self.text(&parts.take())?),
            },
            Rule::TURN => LineKind::Turn(self.name(&parts.take())),
            Rule::WIN => LineKind::Win(self.names(parts)),
            Rule::DRAW => LineKind::Draw,
            Rule::SCORE => {
                LineKind::Score(parts.all(Rule::signed).map(|pair| self.signed(pair)).collect::<Result<_>>()?)
            }
            _ => LineKind::Invalid,
        })
    }

    fn setting(&self, pair: Pair) -> Result<Text> {
        match pair.as_rule() {
            Rule::signed => Ok(Text { span: self.span(&pair), text: self.signed(pair)?.to_string() }),
            _ => self.text(&pair),
        }
    }

    fn signed(&self, pair: Pair) -> Result<i32> {
        let mut parts = Parts::of(pair);
        let sign = if parts.has(Rule::MINUS) { -1 } else { 1 };
        Ok(sign * self.number(&parts.take())?)
    }
}
