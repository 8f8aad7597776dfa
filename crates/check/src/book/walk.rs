//! Turns a declaration into [`Term`]s, asking what each name stands for that is no loop, choice or parameter of its own.

use houserules_rules::body::{Local, Op, Term};
use houserules_rules::{Span, limits};
use houserules_syntax::ast::{
    Action, Block, Board, Body, BodyKind, Change, Exit, Expr, ExprKind, ItemKind, Leg, Move, MoveFilter, Name,
    Operator, PassKind, Placement, Rule, Seat, Shape, Step, StepKind, Subject, Unary,
};

use super::Declared;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// With so many arguments.
    Value(usize),
    Step(usize),
    /// After `move` in a step.
    Called,
    /// After `can move`.
    Asked,
}

impl Role {
    pub fn has_arguments(self) -> bool {
        matches!(self, Self::Value(1..) | Self::Step(1..))
    }
}

/// Is given each name with its role, and the local names at that point.
pub type Resolve<'a, 'v> = &'v mut dyn FnMut(&'a Name, Role, &[&'a str]) -> Op;

#[derive(Clone, Default)]
pub struct Terms {
    pub condition: Term,
    pub parameters: Vec<Term>,
    pub body: Term,
    pub range: Term,
}

pub struct Walk<'a, 'v> {
    locals: Vec<&'a str>,
    /// Where each of the locals is brought in.
    binders: Vec<Span>,
    only_words: bool,
    resolve: Resolve<'a, 'v>,
}

impl<'a, 'v> Walk<'a, 'v> {
    /// The values of an option may be `only_words`, which are not looked up.
    pub fn declaration(declared: &Declared<'a>, only_words: bool, resolve: Resolve<'a, 'v>) -> Terms {
        let mut walk = Self { locals: Vec::new(), binders: Vec::new(), only_words: false, resolve };
        // Too many of either are refused anyway, and looking through them for every name would take quadratic time.
        let choices =
            if let Some(BodyKind::Move(body)) = declared.body.map(|body| &body.kind) { body.choices.len() } else { 0 };
        if declared.parameters.len().max(choices) > limits::PARAMETERS {
            return Terms::default();
        }
        let condition = walk.optional(declared.condition);
        let parameters = declared.parameters.iter().map(|name| walk.bind(name)).collect();
        walk.only_words = only_words;
        let is_spread = matches!(declared.body.map(|body| &body.kind), Some(BodyKind::Spread { .. }));
        let (body, range) = match declared.value().filter(|_| !is_spread) {
            Some(value) => (walk.expr(value), walk.optional(declared.range)),
            None => (declared.body.map(|body| walk.body(body)).unwrap_or_default(), Term::default()),
        };
        // A move that is replaced by a block alone is the same as one that is declared so.
        let body = if declared.kind == ItemKind::Move && body.op == Op::Block {
            let span = body.span;
            Term::new(Op::Move, [Term::default(), Term::default(), body], span)
        } else {
            body
        };
        Terms { condition, parameters, body, range }
    }

    fn body(&mut self, body: &'a Body) -> Term {
        let (op, parts) = match &body.kind {
            BodyKind::Value(value) => return self.expr(value),
            BodyKind::Block(block) => return self.block(block),
            BodyKind::Values(values) => (Op::Values, self.all(values)),
            BodyKind::Seats(seats) => (Op::Values, seats.iter().map(|seat| self.seat(seat)).collect()),
            BodyKind::Spread { count, turned } => (Op::Spread, self.all([count, turned])),
            BodyKind::Shuffle { placement, condition } => {
                (Op::Shuffle, vec![self.expr(placement), self.optional(condition.as_ref())])
            }
            BodyKind::Pack { suits, ranks } => (Op::Pack, self.all([suits, ranks])),
            BodyKind::Board(board) => self.board(board, body.span),
            BodyKind::Move(movement) => (Op::Move, self.movement(movement, body.span)),
            BodyKind::Rule(rule) => self.rule(rule),
            BodyKind::Invalid => (Op::Nothing, Vec::new()),
        };
        Term::new(op, parts, body.span)
    }

    fn seat(&mut self, seat: &'a Seat) -> Term {
        Term::new(Op::Seat(seat.name.text.clone()), [self.optional(seat.turned.as_ref())], seat.name.span)
    }

    fn board(&mut self, board: &'a Board, span: Span) -> (Op, Vec<Term>) {
        let shape = match &board.shape {
            Shape::Grid { files, ranks, hex } => Term::new(Op::Grid { hex: *hex }, self.all([files, ranks]), span),
            Shape::Track(numbers) => Term::new(Op::Track, [self.expr(numbers)], span),
        };
        let [shared, stacked, numbered] = [board.shared, board.stacked, board.numbered].map(|word| word.is_some());
        (Op::Board { shared, stacked, numbered }, vec![shape, self.optional(board.only.as_ref())])
    }

    fn name(&mut self, name: &'a Name, role: Role) -> Op {
        match self.locals.iter().rposition(|local| *local == name.text).filter(|_| role == Role::Value(0)) {
            Some(level) => Op::Local(Local { level, name: name.text.clone(), brought_in: self.binders[level] }),
            None if self.only_words => Op::Word(name.text.clone()),
            None => (self.resolve)(name, role, &self.locals),
        }
    }

    fn bind(&mut self, name: &'a Name) -> Term {
        self.locals.push(&name.text);
        self.binders.push(name.span);
        Term::new(self.name(name, Role::Value(0)), [], name.span)
    }

    /// The name, the things, and what `inside` makes while the name is known.
    fn binding(
        &mut self,
        name: Option<&'a Name>,
        things: &'a Expr,
        inside: impl FnOnce(&mut Self) -> Vec<Term>,
    ) -> Vec<Term> {
        let (outer, things) = (self.locals.len(), self.expr(things));
        let mut parts = vec![name.map(|name| self.bind(name)).unwrap_or_default(), things];
        parts.extend(inside(self));
        self.locals.truncate(outer);
        self.binders.truncate(outer);
        parts
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Term> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn optional(&mut self, expr: Option<&'a Expr>) -> Term {
        expr.map(|expr| self.expr(expr)).unwrap_or_default()
    }

    fn expr(&mut self, expr: &'a Expr) -> Term {
        let (op, parts) = match &expr.kind {
            ExprKind::Number(number) => (Op::Number(*number), Vec::new()),
            ExprKind::Truth(holds) => (Op::Truth(*holds), Vec::new()),
            ExprKind::Text(text) => (Op::Text(text.split_whitespace().collect::<Vec<_>>().join(" ")), Vec::new()),
            ExprKind::Invalid => (Op::Nothing, Vec::new()),
            ExprKind::Name(name) => return Term::new(self.name(name, Role::Value(0)), [], name.span),
            ExprKind::Call { name, arguments } => (self.name(name, Role::Value(arguments.len())), self.all(arguments)),
            ExprKind::List(items) => (Op::List, self.all(items)),
            ExprKind::Beside(items) => (Op::Beside, self.all(items)),
            ExprKind::Route(items) => (Op::Route, self.all(items)),
            ExprKind::Unary(operator, inner) => (unary(*operator), self.all([&**inner])),
            ExprKind::Binary(operator, left, right) => (binary(*operator), self.all([&**left, right])),
            ExprKind::If { condition, then, otherwise } => (Op::If, self.all([&**condition, then, otherwise])),
            ExprKind::Where { name, things, condition } => {
                (Op::Where, self.binding(name.as_ref(), things, |walk| vec![walk.expr(condition)]))
            }
            ExprKind::For { item, name, things, condition, .. } => {
                let inside = |walk: &mut Self| {
                    let item = walk.expr(item);
                    vec![walk.optional(condition.as_deref()), item]
                };
                (Op::Each, self.binding(Some(name), things, inside))
            }
            ExprKind::CanMove(filter) => (Op::CanMove, self.filter(filter, Role::Asked)),
        };
        Term::new(op, parts, expr.span)
    }

    fn filter(&mut self, filter: &'a MoveFilter, role: Role) -> Vec<Term> {
        let name = filter.name.as_ref().map(|name| Term::new(self.name(name, role), [], name.span));
        vec![name.unwrap_or_default(), self.optional(filter.from.as_ref()), self.optional(filter.condition.as_ref())]
    }

    fn placement(&mut self, placement: &'a Placement) -> (Op, Vec<Term>) {
        (Op::Put { under: placement.under }, self.all([&placement.pieces, &placement.places]))
    }

    fn block(&mut self, block: &'a Block) -> Term {
        Term::new(Op::Block, block.steps.iter().map(|step| self.step(step)), block.span)
    }

    fn optional_block(&mut self, block: Option<&'a Block>) -> Term {
        block.map(|block| self.block(block)).unwrap_or_default()
    }

    fn step(&mut self, step: &'a Step) -> Term {
        let (op, parts) = match &step.kind {
            StepKind::Invalid => (Op::Nothing, Vec::new()),
            StepKind::Stop => (Op::Stop, Vec::new()),
            StepKind::Keep { exit } => (Op::Keep, vec![way_out(*exit)]),
            StepKind::Move { random, filter, exit } => {
                let mut parts = self.filter(filter, Role::Called);
                parts.push(way_out(*exit));
                (Op::Play { random: *random }, parts)
            }
            StepKind::Roll { dice, exit } => (Op::Roll, vec![self.expr(dice), way_out(*exit)]),
            StepKind::Remove(pieces) => (Op::Remove, self.all([pieces])),
            StepKind::If { condition, then, otherwise } => {
                (Op::If, vec![self.expr(condition), self.block(then), self.optional_block(otherwise.as_ref())])
            }
            StepKind::While { condition, block } => (Op::While, vec![self.expr(condition), self.block(block)]),
            StepKind::Repeat { times, block } => (Op::Repeat, vec![self.expr(times), self.block(block)]),
            StepKind::For { name, things, condition, block } => {
                let inside = |walk: &mut Self| vec![walk.optional(condition.as_ref()), walk.block(block)];
                (Op::For, self.binding(name.as_ref(), things, inside))
            }
            StepKind::Assign { target, change, value } => {
                let op = match change {
                    Change::Set => Op::Set,
                    Change::Add => Op::Increase,
                    Change::Subtract => Op::Decrease,
                };
                (op, self.all([target, value]))
            }
            StepKind::Goes { pieces, to } => (Op::Goes, self.all([pieces, to])),
            StepKind::Becomes { pieces, what } => (Op::Becomes, self.all([pieces, what])),
            StepKind::Put(placement) => self.placement(placement),
            StepKind::Shuffle(piles) => (Op::ShuffleCards, self.all([piles])),
            StepKind::Deal { amount, cards, to } => (Op::Deal, self.all([amount, cards, to])),
            StepKind::Show { subjects, to } => {
                let to = self.optional(to.as_ref());
                (Op::Show, [to].into_iter().chain(subjects.iter().map(|subject| self.subject(subject))).collect())
            }
            StepKind::Call { name, arguments } => (self.name(name, Role::Step(arguments.len())), self.all(arguments)),
        };
        Term::new(op, parts, step.span)
    }

    fn subject(&mut self, subject: &'a Subject) -> Term {
        let things = self.expr(&subject.things);
        let Some((aspect, word)) = &subject.aspect else { return things };
        let span = word.span.to(things.span);
        Term::new(Op::Subject(*aspect), [things], span)
    }

    fn movement(&mut self, body: &'a Move, span: Span) -> Vec<Term> {
        let mut choices = Vec::new();
        for choice in &body.choices {
            let among = self.expr(&choice.among);
            choices.push(Term::new(Op::Choose, [self.bind(&choice.name), among], choice.name.span));
        }
        let (op, parts) = match &body.action {
            Some(Action::Goes { pieces, legs, to }) => {
                let mut parts = self.all([pieces, to]);
                parts.extend(legs.iter().map(|leg| self.leg(leg)));
                (Op::Goes, parts)
            }
            Some(Action::Put(placement)) => self.placement(placement),
            Some(Action::Take(pieces)) => (Op::Take, self.all([pieces])),
            None => (Op::Absent, Vec::new()),
        };
        let (condition, block) = (self.optional(body.condition.as_ref()), self.optional_block(body.block.as_ref()));
        [Term::new(op, parts, span), condition, block].into_iter().chain(choices).collect()
    }

    fn leg(&mut self, leg: &'a Leg) -> Term {
        let mut parts = vec![self.expr(&leg.directions), self.optional(leg.by.as_ref())];
        for pass in &leg.passes {
            let op = match pass.kind {
                PassKind::Over => Op::Over,
                PassKind::Via => Op::Via,
                PassKind::Take => Op::Take,
            };
            parts.push(Term::new(op, [self.expr(&pass.places)], pass.span));
        }
        Term::new(Op::Leg, parts, leg.directions.span)
    }

    fn rule(&mut self, rule: &'a Rule) -> (Op, Vec<Term>) {
        match rule {
            Rule::ForbidMove(condition) => (Op::ForbidMove, self.all([condition])),
            Rule::ForbidTurn(condition) => (Op::ForbidTurn, self.all([condition])),
            Rule::Hide(subjects) => (Op::Hide, subjects.iter().map(|subject| self.subject(subject)).collect()),
            Rule::Ending { verdict, adjudicated, condition } => {
                (Op::Ending { verdict: *verdict, adjudicated: *adjudicated }, self.all([condition]))
            }
            Rule::Prefer { condition, per } => (Op::Prefer, self.all([condition].into_iter().chain(per))),
            Rule::Most { value, fewest, condition } => {
                (Op::Most { fewest: *fewest }, vec![self.expr(value), self.optional(condition.as_ref())])
            }
            Rule::Becomes { pieces, kinds } => (Op::Becomes, self.all([pieces, kinds])),
            Rule::Trigger { event, condition, block } => {
                (Op::Trigger(*event), vec![self.optional(condition.as_ref()), self.block(block)])
            }
        }
    }
}

fn way_out(exit: Option<Exit>) -> Term {
    let Some(Exit { optional, pass, skip, span }) = exit else { return Term::default() };
    Term::new(if skip { Op::Skip } else { Op::Exit { optional, pass } }, [], span)
}

fn unary(operator: Unary) -> Op {
    match operator {
        Unary::Not => Op::Not,
        Unary::No => Op::No,
        Unary::Afterwards => Op::Afterwards,
        Unary::Minus => Op::Minus,
    }
}

fn binary(operator: Operator) -> Op {
    match operator {
        Operator::Or => Op::Or,
        Operator::And => Op::And,
        Operator::Equal => Op::Equal,
        Operator::NotEqual => Op::NotEqual,
        Operator::Less => Op::Less,
        Operator::LessOrEqual => Op::LessOrEqual,
        Operator::Greater => Op::Greater,
        Operator::GreaterOrEqual => Op::GreaterOrEqual,
        Operator::Except => Op::Except,
        Operator::On | Operator::In => Op::On,
        Operator::Range => Op::Range,
        Operator::Add => Op::Add,
        Operator::Subtract => Op::Subtract,
        Operator::Multiply => Op::Multiply,
        Operator::Divide => Op::Divide,
        Operator::Remainder => Op::Remainder,
        Operator::Of => Op::Of,
    }
}
