//! Named declarations and their bodies.

use houserules_grammar::Rule;

use super::{Builder, Pair, Parts, Result, twice};
use crate::ast::{
    self, Action, Aspect, Board, Body, BodyKind, Choice, Event, Expr, Item, ItemKind, Leg, Move, Pass, PassKind, Per,
    Seat, Shape, Subject, Text, Verdict,
};

impl Builder<'_> {
    pub(super) fn item(&mut self, pair: Pair) -> Result<Item> {
        let mut parts = Parts::of(pair);
        let replaces = parts.has(Rule::REPLACE);
        let first = parts.take();
        let word = ItemKind::of_word(&self.token(&first).text);
        let kind = word.filter(|kind| first.as_rule() != Rule::name || kind.is_single());
        let name = self.name(&if kind.is_none_or(ItemKind::is_single) { first } else { parts.take() });
        let parameters = parts.optional(Rule::parameters).map_or(Vec::new(), |pair| self.names(Parts::of(pair)));
        let (once, sentence, written, condition, body) = (None, None, None, None, None);
        let mut item =
            Item { replaces, kind, name, parameters, per: Vec::new(), once, sentence, written, condition, body };
        for part in parts.0 {
            let span = self.span(&part);
            match part.as_rule() {
                Rule::text => set_text(&mut item.sentence, self.text(&part)?, "the sentence")?,
                Rule::written => set_text(&mut item.written, self.text(&Parts::of(part).seek(Rule::text))?, "`as`")?,
                Rule::per => item.per.push((per(part), span)),
                Rule::only_if => {
                    if let Some(first) = item.condition.replace(self.after_word(part)?) {
                        return Err(twice(first.span, span, "`if`"));
                    }
                }
                Rule::ONCE => item.once = Some(span),
                Rule::COLON => {}
                _ => {
                    let kind = self.body(part);
                    item.body = Some(Body { kind: self.or_invalid(kind, BodyKind::Invalid), span });
                }
            }
        }
        Ok(item)
    }

    fn body(&mut self, pair: Pair) -> Result<BodyKind> {
        Ok(match pair.as_rule() {
            Rule::block => BodyKind::Block(self.block(pair)?),
            Rule::seats => {
                BodyKind::Seats(Parts::of(pair).all(Rule::seat).map(|seat| self.seat(seat)).collect::<Result<_>>()?)
            }
            Rule::spread => {
                let mut parts = Parts::of(pair);
                BodyKind::Spread { count: self.expr(parts.take())?, turned: self.expr(parts.seek(Rule::value))? }
            }
            Rule::shuffle => {
                let mut parts = Parts::of(pair);
                let placement = self.expr(parts.seek(Rule::value))?;
                BodyKind::Shuffle { placement, condition: self.optional_after_word(&mut parts, Rule::condition)? }
            }
            Rule::pack => {
                let mut parts = Parts::of(pair);
                BodyKind::Pack { suits: self.expr(parts.take())?, ranks: self.expr(parts.seek(Rule::value))? }
            }
            Rule::board => BodyKind::Board(self.board(Parts::of(pair))?),
            Rule::move_body => BodyKind::Move(self.move_body(Parts::of(pair))?),
            Rule::rule_body => BodyKind::Rule(self.rule(Parts::of(pair).take())?),
            _ => match <[Expr; 1]>::try_from(self.exprs(Parts::of(pair), Rule::expression)?) {
                Ok([value]) => BodyKind::Value(value),
                Err(values) => BodyKind::Values(values),
            },
        })
    }

    fn seat(&mut self, pair: Pair) -> Result<Seat> {
        let mut parts = Parts::of(pair);
        Ok(Seat { name: self.name(&parts.take()), turned: self.exprs(parts, Rule::value)?.pop() })
    }

    fn board(&mut self, mut parts: Parts) -> Result<Board> {
        let word = parts.take().as_rule();
        let first = self.expr(parts.take())?;
        let shape = match word {
            Rule::TRACK => Shape::Track(first),
            _ => Shape::Grid { files: first, ranks: self.expr(parts.seek(Rule::value))?, hex: word == Rule::HEX },
        };
        let mut board = Board { shape, only: None, shared: None, stacked: None, numbered: None, first_corner: None };
        for part in parts.0 {
            match part.as_rule() {
                Rule::SHARED => board.shared = Some(self.span(&part)),
                Rule::STACKED => board.stacked = Some(self.span(&part)),
                Rule::NUMBERED => board.numbered = Some(self.span(&part)),
                Rule::FROM => {}
                Rule::name => board.first_corner = Some(self.name(&part)),
                _ => board.only = Some(self.after_word(part)?),
            }
        }
        Ok(board)
    }

    fn move_body(&mut self, parts: Parts) -> Result<Move> {
        let mut body = Move::default();
        for part in parts.0 {
            match part.as_rule() {
                Rule::choice => {
                    let mut parts = Parts::of(part);
                    let name = self.name(&parts.take());
                    body.choices.push(Choice { name, among: self.expr(parts.seek(Rule::value))? });
                }
                Rule::put => body.action = Some(Action::Put(self.put(Parts::of(part))?)),
                Rule::take => body.action = Some(Action::Take(self.after_word(part)?)),
                Rule::journey => body.action = Some(self.journey(Parts::of(part))?),
                Rule::condition => body.condition = Some(self.after_word(part)?),
                Rule::block => body.block = Some(self.block(part)?),
                _ => {}
            }
        }
        Ok(body)
    }

    fn journey(&mut self, mut parts: Parts) -> Result<Action> {
        let pieces = self.expr(parts.take())?;
        let mut legs = Vec::new();
        while let Some(leg) = parts.optional(Rule::leg) {
            legs.push(self.leg(Parts::of(leg))?);
        }
        Ok(Action::Goes { pieces, legs, to: self.expr(parts.seek(Rule::value))? })
    }

    fn leg(&mut self, mut parts: Parts) -> Result<Leg> {
        let mut leg = Leg { directions: self.expr(parts.seek(Rule::value))?, by: None, passes: Vec::new() };
        for part in parts.0 {
            let span = self.span(&part);
            let mut parts = Parts::of(part);
            let (word, places) = (parts.take().as_rule(), self.expr(parts.take())?);
            let kind = match word {
                Rule::OVER => PassKind::Over,
                Rule::VIA => PassKind::Via,
                Rule::TAKE => PassKind::Take,
                _ => match leg.by.replace(places) {
                    Some(first) => return Err(twice(first.span, span, "`by`")),
                    None => continue,
                },
            };
            leg.passes.push(Pass { kind, places, span });
        }
        Ok(leg)
    }

    /// Those after the first word.
    pub(super) fn subjects(&mut self, parts: &mut Parts) -> Result<Vec<Subject>> {
        let mut subjects = Vec::new();
        while subjects.is_empty() || parts.has(Rule::COMMA) {
            let mut words = Parts::of(parts.seek(Rule::subject));
            let aspect = match words.peek() {
                Some(Rule::KIND) => Some(Aspect::Kind),
                Some(Rule::COUNTER) => Some(Aspect::Counter),
                Some(Rule::MARK) => Some(Aspect::Mark),
                Some(Rule::MOVE) => Some(Aspect::Move),
                _ => None,
            };
            let aspect = aspect.map(|aspect| (aspect, self.name(&words.take())));
            subjects.push(Subject { aspect, things: self.expr(words.seek(Rule::expression))? });
        }
        Ok(subjects)
    }

    fn rule(&mut self, pair: Pair) -> Result<ast::Rule> {
        let form = pair.as_rule();
        if form == Rule::hide {
            return Ok(ast::Rule::Hide(self.subjects(&mut Parts::of(pair))?));
        }
        let mut parts = Parts::of(pair);
        let adjudicated = parts.has(Rule::ADJUDICATE);
        let (first, second) = (parts.take(), parts.take());
        Ok(match (form, second.as_rule()) {
            (Rule::forbid, Rule::MOVE) => ast::Rule::ForbidMove(self.after_word(parts.take())?),
            (Rule::forbid, _) => ast::Rule::ForbidTurn(self.after_word(parts.take())?),
            (Rule::prefer, _) => {
                ast::Rule::Prefer { condition: self.after_word(parts.take())?, per: self.exprs(parts, Rule::value)? }
            }
            (Rule::most, _) => ast::Rule::Most {
                value: self.expr(second)?,
                fewest: first.as_rule() == Rule::FEWEST,
                condition: self.optional_after_word(&mut parts, Rule::condition)?,
            },
            (Rule::trigger, moment) => ast::Rule::Trigger {
                event: event(first.as_rule(), moment),
                condition: self.optional_after_word(&mut parts, Rule::only_if)?,
                block: self.block(parts.take())?,
            },
            (Rule::ending, _) => ast::Rule::Ending {
                verdict: verdict(first.as_rule()),
                adjudicated,
                condition: self.expr(parts.take())?,
            },
            _ => ast::Rule::Becomes { pieces: self.expr(first)?, kinds: self.expr(parts.take())? },
        })
    }
}

fn set_text(slot: &mut Option<Text>, text: Text, what: &str) -> Result<()> {
    let span = text.span;
    slot.replace(text).map_or(Ok(()), |first| Err(twice(first.span, span, what)))
}

fn per(pair: Pair) -> Per {
    match pair.into_inner().last().map(|word| word.as_rule()) {
        Some(Rule::PLAYER) => Per::Player,
        Some(Rule::TURN) => Per::Turn,
        Some(Rule::PLACE) => Per::Place,
        Some(Rule::MATCH) => Per::Match,
        _ => Per::Piece,
    }
}

fn event(side: Rule, moment: Rule) -> Event {
    match (side, moment) {
        (Rule::BEFORE, Rule::GAME) => Event::BeforeGame,
        (Rule::BEFORE, Rule::ROUND) => Event::BeforeRound,
        (Rule::BEFORE, Rule::TURN) => Event::BeforeTurn,
        (Rule::BEFORE, _) => Event::BeforeMove,
        (Rule::AFTER, Rule::GAME) => Event::AfterGame,
        (Rule::AFTER, Rule::ROUND) => Event::AfterRound,
        (Rule::AFTER, Rule::TURN) => Event::AfterTurn,
        (Rule::AFTER, _) => Event::AfterMove,
        _ => Event::OnCapture,
    }
}

fn verdict(word: Rule) -> Verdict {
    match word {
        Rule::WIN => Verdict::Win,
        Rule::LOSE => Verdict::Lose,
        Rule::DRAW => Verdict::Draw,
        _ => Verdict::Finish,
    }
}
