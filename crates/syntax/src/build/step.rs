//! Blocks and their steps.

use houserules_grammar::Rule;
use houserules_rules::{Code, Diagnostic, Span};

use super::{Builder, Pair, Parts, Result};
use crate::ast::{Block, Change, Exit, MoveFilter, Placement, Step, StepKind};

impl Builder<'_> {
    pub(super) fn block(&mut self, pair: Pair) -> Result<Block> {
        let span = self.span(&pair);
        self.below(1, span, |builder| {
            let step = |pair: Pair| {
                let span = builder.span(&pair);
                let kind = builder.step(Parts::of(pair).take());
                Step { kind: builder.or_invalid(kind, StepKind::Invalid), span }
            };
            Ok(Block { steps: Parts::of(pair).all(Rule::step).map(step).collect(), span })
        })
    }

    fn step(&mut self, pair: Pair) -> Result<StepKind> {
        let form = pair.as_rule();
        let mut parts = Parts::of(pair);
        let may = parts.optional(Rule::MAY).map(|word| self.span(&word));
        Ok(match form {
            Rule::if_step => self.branch(&mut parts)?,
            Rule::move_step => {
                let random = parts.has(Rule::RANDOM);
                parts.take();
                let name = parts.optional(Rule::name).map(|name| self.name(&name));
                let from = parts.optional(Rule::FROM).map(|_| self.expr(parts.take())).transpose()?;
                let condition = self.optional_after_word(&mut parts, Rule::condition)?;
                StepKind::Move { random, filter: MoveFilter { name, from, condition }, exit: self.exit(may, parts)? }
            }
            Rule::roll => StepKind::Roll { dice: self.expr(parts.seek(Rule::value))?, exit: self.exit(may, parts)? },
            Rule::keep => StepKind::Keep { exit: self.exit(may, parts)? },
            Rule::STOP => StepKind::Stop,
            Rule::while_step => StepKind::While {
                condition: self.expr(parts.seek(Rule::expression))?,
                block: self.block(parts.take())?,
            },
            Rule::repeat => {
                StepKind::Repeat { times: self.expr(parts.seek(Rule::value))?, block: self.block(parts.take())? }
            }
            Rule::for_step => {
                parts.take();
                StepKind::For {
                    name: parts.optional(Rule::name).map(|name| self.name(&name)),
                    things: self.expr(parts.seek(Rule::value))?,
                    condition: self.optional_after_word(&mut parts, Rule::condition)?,
                    block: self.block(parts.take())?,
                }
            }
            Rule::put => StepKind::Put(self.put(parts)?),
            Rule::remove => StepKind::Remove(self.expr(parts.seek(Rule::expression))?),
            Rule::assignment => {
                let target = self.expr(parts.take())?;
                let change = match parts.take().as_rule() {
                    Rule::PLUS_EQUALS => Change::Add,
                    Rule::MINUS_EQUALS => Change::Subtract,
                    _ => Change::Set,
                };
                StepKind::Assign { target, change, value: self.expr(parts.take())? }
            }
            Rule::effect => {
                let (pieces, goes) = (self.expr(parts.take())?, parts.has(Rule::GOES));
                let what = self.expr(parts.seek(Rule::expression))?;
                if goes { StepKind::Goes { pieces, to: what } } else { StepKind::Becomes { pieces, what } }
            }
            Rule::shuffle_step => StepKind::Shuffle(self.expr(parts.seek(Rule::value))?),
            Rule::deal => {
                let mut value = || self.expr(parts.seek(Rule::value));
                StepKind::Deal { amount: value()?, cards: value()?, to: value()? }
            }
            Rule::show_step => {
                StepKind::Show { subjects: self.subjects(&mut parts)?, to: self.exprs(parts, Rule::value)?.pop() }
            }
            Rule::call => {
                let name = self.name(&parts.take());
                let arguments = parts.optional(Rule::group).map(|group| self.arguments(group)).transpose()?;
                StepKind::Call { name, arguments: arguments.unwrap_or_default() }
            }
            _ => StepKind::Invalid,
        })
    }

    /// An `if` step, from one of its `if`s on.
    fn branch(&mut self, parts: &mut Parts) -> Result<StepKind> {
        let condition = self.expr(parts.seek(Rule::expression))?;
        let then = self.block(parts.take())?;
        let otherwise = if !parts.has(Rule::ELSE) {
            None
        } else if let Some(word) = parts.optional(Rule::IF) {
            let start = self.span(&word);
            let kind = self.below(1, start, |builder| builder.branch(parts))?;
            let StepKind::If { then, otherwise, .. } = &kind else { unreachable!() };
            let span = start.to(otherwise.as_ref().unwrap_or(then).span);
            Some(Block { steps: vec![Step { kind, span }], span })
        } else {
            Some(self.block(parts.take())?)
        };
        Ok(StepKind::If { condition, then, otherwise })
    }

    pub(super) fn put(&mut self, mut parts: Parts) -> Result<Placement> {
        let pieces = self.expr(parts.seek(Rule::pieces))?;
        let under = parts.take().as_rule() == Rule::UNDER;
        Ok(Placement { pieces, places: self.expr(parts.take())?, under })
    }

    fn exit(&self, may: Option<Span>, parts: Parts) -> Result<Option<Exit>> {
        let Some(pair) = parts.all(Rule::exit).next() else {
            return Ok(may.map(|span| Exit { optional: true, pass: false, skip: true, span }));
        };
        let span = self.span(&pair);
        if let Some(may) = may {
            let help = "with `may` the turn goes on without the step, and with `stop` or `pass` it ends: keep one";
            let mistake = Diagnostic::new(Code::Syntax, span, "this step has two ways out", help);
            return Err(mistake.labelled("the second").also(may, "the first"));
        }
        let mut words = Parts::of(pair);
        Ok(Some(Exit { optional: words.take().as_rule() == Rule::OR, pass: words.has(Rule::PASS), skip: false, span }))
    }
}
