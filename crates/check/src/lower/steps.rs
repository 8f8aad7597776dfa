//! The steps inside `{ }`.

use houserules_rules::{
    Code, Cond, Exit, ExitWord, Flick, Holding, Num, Scope as Kept, Set, Span, StepId, Stmt, limits,
};
use houserules_syntax::ast::{self, Block, BodyKind, Expr, ExprKind, Name, Placement, Step, StepKind};

use super::report::Wanted;
use super::scope::{Bound, Moment, Scope};
use super::value::{Class, Value};
use super::{Checked, Lowering, Reported, all};
use crate::book::Target;
use crate::fold;
use crate::vocabulary::Function;

impl Lowering<'_> {
    pub(super) fn block(&mut self, block: &Block, scope: Scope) -> Checked<Vec<Stmt>> {
        let steps = self.deeper(|this| all(block.steps.iter().map(|step| this.step(step, scope))))?;
        Ok(steps.into_iter().flatten().collect())
    }

    fn step(&mut self, step: &Step, scope: Scope) -> Checked<Vec<Stmt>> {
        self.deeper(|this| match &step.kind {
            StepKind::If { condition, then, otherwise } => this.when(condition, then, otherwise.as_ref(), scope),
            StepKind::While { condition, block } => this.loop_while(condition, block, step.span, scope),
            StepKind::Repeat { times, block } => this.loop_repeat(times, block, scope),
            StepKind::For { name: Some(name), things, condition, block } => {
                this.loop_for(name, things, condition.as_ref(), block, scope)
            }
            StepKind::For { name: None, things, condition, block } => {
                this.loop_players(things, condition.as_ref(), block, scope)
            }
            StepKind::Call { name, arguments } => this.call_steps(name, arguments, step.span, scope),
            StepKind::Assign { target, change, value } => this.assign(target, *change, value, scope),
            _ => this.simple_step(step, scope),
        })
    }

    /// Kept apart from the recursion, whose frames must stay small.
    #[inline(never)]
    fn simple_step(&mut self, step: &Step, scope: Scope) -> Checked<Vec<Stmt>> {
        let player = scope.me;
        if let Some(steps) = self.card_step(step, scope)? {
            return Ok(steps);
        }
        Ok(match &step.kind {
            StepKind::Show { subjects, to } => self.show(subjects, to.as_ref(), scope)?,
            StepKind::Stop => vec![Stmt::Stop],
            StepKind::Move { random, filter, exit } => {
                let exit = exit.map(|exit| Exit { word: exit_word(exit), optional: exit.optional });
                if !self.book.has_moves && self.book.is_sound() {
                    let help = "declare one, like `move step \"…\": man goes forward to empty`";
                    return self.refuse(
                        Code::Missing,
                        step.span,
                        "this game has no moves",
                        "this asks for a move",
                        help,
                    );
                }
                vec![Stmt::Move {
                    step: self.waiting_step(step.span, scope)?,
                    offer: self.offer(filter, scope)?,
                    random: *random,
                    exit,
                }]
            }
            StepKind::Roll { dice, exit } => {
                let (step, count) = (self.waiting_step(step.span, scope)?, self.number(dice, scope)?);
                let fewest = self.bounds(&count).0.max(0) as usize;
                self.at_most(fewest, limits::DICE_IN_A_THROW, "dice in one throw", dice.span)?;
                vec![Stmt::Roll { step, player, dice: count, way_out: self.way_out_of_throw(*exit)? }]
            }
            StepKind::Keep { exit } => {
                vec![Stmt::Keep {
                    step: self.waiting_step(step.span, scope)?,
                    player,
                    way_out: self.way_out_of_throw(*exit)?,
                }]
            }
            StepKind::Put(placement) => self.put(placement, None, scope)?.into_iter().collect(),
            StepKind::Remove(pieces) => self.selections(pieces, scope)?.into_iter().map(Stmt::Remove).collect(),
            StepKind::Goes { pieces, to } => self.send(pieces, to, scope)?,
            StepKind::Becomes { pieces, what } => self.change_pieces(pieces, what, scope)?,
            _ => return Err(Reported),
        })
    }

    fn when(&mut self, condition: &Expr, then: &Block, otherwise: Option<&Block>, scope: Scope) -> Checked<Vec<Stmt>> {
        let condition = self.condition(condition, scope);
        let mut branch = |block: Option<&Block>, skipped_if| match block {
            Some(block) if !matches!(condition, Ok(Cond::Const(holds)) if holds == skipped_if) => {
                self.block(block, scope)
            }
            _ => Ok(Vec::new()),
        };
        let (yes, no) = (branch(Some(then), false), branch(otherwise, true));
        Ok(fold::when(condition?, yes?, no?))
    }

    pub(super) fn may_wait(&mut self, span: Span, scope: Scope) -> Checked {
        if scope.moment == Moment::Turn {
            return Ok(());
        }
        if scope.moment == Moment::Closing {
            let help = "put this in a `before game` rule, which runs again after a `restart`";
            let message = "nobody can move or throw once the game is over";
            return self.refuse(Code::Misplaced, span, message, "this waits for a player or for dice", help);
        }
        let help =
            "put this in the `turn`, or in an `after turn` rule; a counter `per turn` can tell it what the move did";
        self.refuse(
            Code::Misplaced,
            span,
            "nobody can move or throw in the middle of a move",
            "this waits for a player or for dice",
            help,
        )
    }

    pub(super) fn waiting_step(&mut self, span: Span, scope: Scope) -> Checked<StepId> {
        self.may_wait(span, scope)?;
        if self.steps == limits::STEPS {
            return self.past_limit("steps that wait for a move or a throw", limits::STEPS);
        }
        self.steps += 1;
        Ok(StepId::new(self.steps - 1))
    }

    fn way_out_of_throw(&mut self, exit: Option<ast::Exit>) -> Checked<Option<ExitWord>> {
        match exit {
            Some(exit) if exit.pass || !exit.optional => self.refuse(
                Code::Misplaced,
                exit.span,
                "a throw cannot end in `pass` or have an `else`",
                "this is for moves",
                "write `may keep` or `may roll 1` to let the player go on without the throw, or `or stop` to end the turn",
            ),
            _ => Ok(exit.map(exit_word)),
        }
    }

    /// `None` if there is nothing to put. `places` stands in for those written.
    pub(super) fn put(&mut self, placement: &Placement, places: Option<Set>, scope: Scope) -> Checked<Option<Stmt>> {
        let described = self.description(&placement.pieces, scope);
        let (places, described) = (places.map_or_else(|| self.places(&placement.places, scope), Ok)?, described?);
        if described.is_nothing {
            return Ok(None);
        }
        let kinds = self.kinds_of(described.kinds, placement.pieces.span)?;
        let kind = self.as_one(Class::Kind, kinds, placement.pieces.span)?;
        let (owner, amount) =
            (described.owner.unwrap_or(Num::Const(scope.me.0.into())), described.amount.unwrap_or(fold::ONE));
        let is_idle = fold::is_none(&places) || kind == fold::NOBODY || owner == fold::NOBODY || amount == fold::ZERO;
        Ok((!is_idle).then_some(Stmt::Put { owner, kind, places, amount, under: placement.under }))
    }

    fn send(&mut self, pieces: &Expr, to: &Expr, scope: Scope) -> Checked<Vec<Stmt>> {
        let (pieces, place) = (self.selections(pieces, scope), self.places(to, scope)?);
        if fold::fixed(&place).is_some_and(|places| places.len() > 1) {
            let help = "name one place; to let the player choose, declare a `move`";
            return self.refuse(
                Code::WrongType,
                to.span,
                "pieces can be sent to only one place",
                "several places",
                help,
            );
        }
        pieces?
            .into_iter()
            .filter(|_| !fold::is_none(&place))
            .map(|pieces| Ok(Stmt::Send(pieces, self.copy(&place)?)))
            .collect()
    }

    fn change_pieces(&mut self, pieces: &Expr, what: &Expr, scope: Scope) -> Checked<Vec<Stmt>> {
        let (pieces, described) = (self.selections(pieces, scope), self.description(what, scope)?);
        if let Some(amount) = described.amount {
            return self.mismatch(Wanted::Kind, &Value::Number(amount), what.span);
        }
        let kind = described.kinds.map(|kinds| self.as_one(Class::Kind, kinds, what.span)).transpose()?;
        let mut steps = Vec::new();
        for pieces in pieces?.into_iter().filter(|_| !described.is_nothing) {
            let mut copy = |num: &Option<Num>| num.as_ref().map(|num| self.copy(num)).transpose();
            steps.push(Stmt::Become { pieces, owner: copy(&described.owner)?, kind: copy(&kind)? });
        }
        Ok(steps)
    }

    /// A number, a player, a kind or a condition is worked out once, before the steps can change what it is made of.
    fn call_steps(&mut self, name: &Name, arguments: &[Expr], span: Span, scope: Scope) -> Checked<Vec<Stmt>> {
        let index = match self.book.find(&name.text, name.span.file, !arguments.is_empty()) {
            Some(Target::Declared(index)) => index,
            Some(Target::Function(Function::Flick)) => return self.flick(arguments, span, scope),
            Some(Target::Later(word)) => return self.later_step(word, span, scope),
            _ => return Err(Reported),
        };
        let declared = &self.book.declared[index];
        let Some(BodyKind::Block(block)) = declared.body.map(|body| &body.kind) else { return Err(Reported) };
        if !self.is_usable(index, arguments.len())? {
            return Ok(Vec::new());
        }
        let mut values = all(arguments.iter().map(|argument| self.value(argument, scope)))?;
        let (mut held, mut numbers) = (Vec::new(), Vec::new());
        for (index, value) in values.iter_mut().enumerate() {
            if let Some(unit) =
                value.unit().filter(|_| !value.is_fixed() && !assigns(block, &declared.parameters[index].text))
            {
                held.push((index, unit));
                numbers.push(self.as_unit(unit, std::mem::replace(value, Value::Nothing), span)?);
            }
        }
        self.holding(numbers, &mut |this, cells| {
            held.iter()
                .zip(cells)
                .for_each(|(&(index, unit), cell)| values[index] = Value::of_unit(unit, cell.clone()));
            this.inside(declared, values.iter().map(Bound::Value), span, scope, |this, scope| this.block(block, scope))
        })
    }

    #[inline(never)]
    fn flick(&mut self, arguments: &[Expr], span: Span, scope: Scope) -> Checked<Vec<Stmt>> {
        let [disc, angle, distance, radius, bounce] = arguments else { return Err(Reported) };
        let (message, help) = ("discs can be flicked only on a plain grid", "declare a board like `grid 8 by 8`");
        self.grid(span, message, help)?;
        if self.rules.board.holding != Holding::Single {
            return self.refuse(Code::Misplaced, span, message, "a place here holds several pieces", help);
        }
        if self.rules.board.disc_shift.is_none() {
            let shifts = (
                self.hidden_counter("disc shift right", Kept::Place, false)?,
                self.hidden_counter("disc shift up", Kept::Place, false)?,
            );
            self.rules.board.disc_shift = Some(shifts);
        }
        let disc = self.places(disc, scope);
        let [angle, distance, radius, bounce] =
            [angle, distance, radius, bounce].map(|number| self.number(number, scope));
        Ok(vec![Stmt::Flick(
            Flick { disc: disc?, angle: angle?, distance: distance?, radius: radius?, bounce: bounce? }.into(),
        )])
    }
}

fn exit_word(exit: ast::Exit) -> ExitWord {
    match exit {
        ast::Exit { skip: true, .. } => ExitWord::Skip { leaves_loop: false },
        ast::Exit { pass: true, .. } => ExitWord::Pass,
        _ => ExitWord::Stop,
    }
}

/// Whether a name is changed in these steps, so that it must stand for a counter itself.
fn assigns(block: &Block, name: &str) -> bool {
    block.steps.iter().any(|step| match &step.kind {
        StepKind::Assign { target, .. } => matches!(&target.kind, ExprKind::Name(target) if target.text == name),
        StepKind::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).any(|block| assigns(block, name)),
        StepKind::While { block, .. } | StepKind::Repeat { block, .. } | StepKind::For { block, .. } => {
            assigns(block, name)
        }
        _ => false,
    })
}
