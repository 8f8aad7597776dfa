//! Visits every name in a declaration that is not one of its own loops, choices or parameters.

use houserules_rules::limits;
use houserules_syntax::ast::{
    Action, Block, BodyKind, Expr, ExprKind, Move, MoveFilter, Name, Placement, Rule, Shape, Step, StepKind,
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

/// Is given each name with its role, and the local names at that point.
pub type Visit<'a, 'v> = &'v mut dyn FnMut(&'a Name, Role, &[&'a str]);

pub struct Walk<'a, 'v> {
    locals: Vec<&'a str>,
    visit: Visit<'a, 'v>,
}

impl<'a, 'v> Walk<'a, 'v> {
    /// The body is left out if it is only words, as the seats of players and the values of an option are.
    pub fn declaration(declared: &Declared<'a>, with_body: bool, visit: Visit<'a, 'v>) {
        let mut walk = Self { locals: Vec::new(), visit };
        // Too many of either are refused anyway, and looking through them for every name would take quadratic time.
        let choices =
            if let Some(BodyKind::Move(body)) = declared.body.map(|body| &body.kind) { body.choices.len() } else { 0 };
        if declared.parameters.len().max(choices) > limits::PARAMETERS {
            return;
        }
        walk.all(declared.condition);
        walk.locals.extend(declared.parameters.iter().map(|name| name.text.as_str()));
        match declared.body.map(|body| &body.kind) {
            Some(BodyKind::Seats(seats)) => walk.all(seats.iter().flat_map(|seat| &seat.turned)),
            _ if !with_body => {}
            Some(BodyKind::Value(_)) => walk.all(declared.value().into_iter().chain(declared.range)),
            Some(BodyKind::Values(values)) => walk.all(values),
            Some(BodyKind::Block(block)) => walk.block(block),
            Some(BodyKind::Board(board)) => match &board.shape {
                Shape::Grid { files, ranks, .. } => walk.all([files, ranks].into_iter().chain(&board.only)),
                Shape::Track(numbers) => walk.all([numbers].into_iter().chain(&board.only)),
            },
            Some(BodyKind::Move(body)) => walk.movement(body),
            Some(BodyKind::Rule(rule)) => walk.rule(rule),
            Some(BodyKind::Invalid) | None => {}
        }
    }

    fn name(&mut self, name: &'a Name, role: Role) {
        if role != Role::Value(0) || !self.locals.contains(&name.text.as_str()) {
            (self.visit)(name, role, &self.locals);
        }
    }

    fn binding(&mut self, name: Option<&'a Name>, inside: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        self.locals.extend(name.map(|name| name.text.as_str()));
        inside(self);
        self.locals.truncate(outer);
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Number(_) | ExprKind::Truth(_) | ExprKind::Text(_) | ExprKind::Invalid => {}
            ExprKind::Name(name) => self.name(name, Role::Value(0)),
            ExprKind::Call { name, arguments } => {
                self.name(name, Role::Value(arguments.len()));
                self.all(arguments);
            }
            ExprKind::List(items) | ExprKind::Beside(items) | ExprKind::Route(items) => self.all(items),
            ExprKind::Unary(_, inner) => self.expr(inner),
            ExprKind::Binary(_, left, right) => self.all([&**left, right]),
            ExprKind::If { condition, then, otherwise } => self.all([&**condition, then, otherwise]),
            ExprKind::Where { name, things, condition } => {
                self.expr(things);
                self.binding(name.as_ref(), |walk| walk.expr(condition));
            }
            ExprKind::For { item, name, things, condition } => {
                self.expr(things);
                self.binding(Some(name), |walk| walk.all([&**item].into_iter().chain(condition.as_deref())));
            }
            ExprKind::CanMove(filter) => self.filter(filter, Role::Asked),
        }
    }

    fn filter(&mut self, filter: &'a MoveFilter, role: Role) {
        filter.name.iter().for_each(|name| self.name(name, role));
        self.all(filter.from.iter().chain(&filter.condition));
    }

    fn placement(&mut self, placement: &'a Placement) {
        self.all([&placement.pieces, &placement.places]);
    }

    fn block(&mut self, block: &'a Block) {
        block.steps.iter().for_each(|step| self.step(step));
    }

    fn step(&mut self, step: &'a Step) {
        match &step.kind {
            StepKind::Keep { .. } | StepKind::Stop | StepKind::Invalid => {}
            StepKind::Move { filter, .. } => self.filter(filter, Role::Called),
            StepKind::Roll { dice: only, .. } | StepKind::Remove(only) => self.expr(only),
            StepKind::If { condition, then, otherwise } => {
                self.expr(condition);
                [then].into_iter().chain(otherwise).for_each(|block| self.block(block));
            }
            StepKind::While { condition: head, block } | StepKind::Repeat { times: head, block } => {
                self.expr(head);
                self.block(block);
            }
            StepKind::For { name, things, condition, block } => {
                self.expr(things);
                self.binding(name.as_ref(), |walk| {
                    walk.all(condition);
                    walk.block(block);
                });
            }
            StepKind::Assign { target: one, value: other, .. }
            | StepKind::Goes { pieces: one, to: other }
            | StepKind::Becomes { pieces: one, what: other } => self.all([one, other]),
            StepKind::Put(placement) => self.placement(placement),
            StepKind::Call { name, arguments } => {
                self.name(name, Role::Step(arguments.len()));
                self.all(arguments);
            }
        }
    }

    fn movement(&mut self, body: &'a Move) {
        for choice in &body.choices {
            self.expr(&choice.among);
            self.locals.push(&choice.name.text);
        }
        match &body.action {
            Some(Action::Goes { pieces, legs, to }) => {
                self.all([pieces, to]);
                for leg in legs {
                    self.all([&leg.directions].into_iter().chain(&leg.by));
                    self.all(leg.passes.iter().map(|pass| &pass.places));
                }
            }
            Some(Action::Put(placement)) => self.placement(placement),
            Some(Action::Take(pieces)) => self.expr(pieces),
            None => {}
        }
        self.all(&body.condition);
        body.block.iter().for_each(|block| self.block(block));
    }

    fn rule(&mut self, rule: &'a Rule) {
        match rule {
            Rule::ForbidMove(only) | Rule::ForbidTurn(only) | Rule::Hide(only) => self.expr(only),
            Rule::Ending { condition, .. } => self.expr(condition),
            Rule::Prefer { condition, per } => self.all([condition].into_iter().chain(per)),
            Rule::Most { value, condition, .. } => self.all([value].into_iter().chain(condition)),
            Rule::Becomes { pieces, kinds } => self.all([pieces, kinds]),
            Rule::Trigger { condition, block, .. } => {
                self.all(condition);
                self.block(block);
            }
        }
    }
}
