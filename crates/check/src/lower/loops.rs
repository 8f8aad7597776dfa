//! Loops. One that waits for a decision keeps its state in counters, so that a position says how far it has got.

use houserules_rules::{
    Arithmetic, Code, Comparison, Cond, Exit, ExitWord, Node, Num, Scope as Kept, Set, Slot, Span, Stmt, Total,
};
use houserules_syntax::ast::{Block, Expr, Name};

use super::lists::{FEW_PLACES, present};
use super::report::Wanted;
use super::scope::{Bound, Scope};
use super::value::{Class, Clause, Value};
use super::{Checked, Lowering};
use crate::fold;

/// Builds steps that may read some stored numbers.
type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowering<'a>, &[Num]) -> Checked<Vec<Stmt>>;

fn store(cell: &Num, value: Num) -> Option<Stmt> {
    match cell {
        Num::Local(local) => Some(Stmt::Let(*local, value)),
        Num::Counter(slot) => Some(Stmt::SetCounter(*slot, value)),
        _ => None,
    }
}

fn mentions(steps: &[Stmt], test: &mut impl FnMut(Node) -> bool) -> bool {
    steps.iter().any(|step| Node::Stmt(step).contains(&mut |node| test(node)))
}

fn sets(steps: &[Stmt], slot: Slot) -> bool {
    mentions(
        steps,
        &mut |node| matches!(node, Node::Stmt(Stmt::SetCounter(set, _) | Stmt::SetPlaceCounter { first: set, .. }) if *set == slot),
    )
}

/// Whether a condition stays as it is while these steps run.
fn is_steady(cond: &Cond, steps: &[Stmt]) -> bool {
    let has_moves = || mentions(steps, &mut |node| matches!(node, Node::Stmt(Stmt::Move { .. })));
    !Node::Cond(cond).contains(&mut |node| match node {
        Node::Num(Num::Counter(slot)) => sets(steps, *slot) || has_moves(),
        Node::Num(Num::Const(_) | Num::Local(_) | Num::Mover | Num::Previous | Num::Choice(_)) => false,
        Node::Num(Num::Arithmetic(..) | Num::Total(..) | Num::If(..) | Num::Pick(..)) => false,
        Node::Cond(Cond::Compare(..) | Cond::Not(_) | Cond::And(_) | Cond::Or(_) | Cond::Playing(_)) => false,
        _ => true,
    })
}

/// Declining the only step that a loop waits for leaves the loop, which would otherwise ask the same again.
fn leave_on_declining(body: &mut [Stmt]) {
    let mut waiting = body.iter_mut().filter(|step| fold::waits(std::slice::from_ref(step)));
    let (Some(only), None) = (waiting.next(), waiting.next()) else { return };
    match only {
        Stmt::If(_, yes, no) => [yes, no].into_iter().for_each(|branch| leave_on_declining(branch)),
        Stmt::Move { exit: Some(Exit { word: ExitWord::Skip { leaves_loop }, .. }), .. }
        | Stmt::Roll { way_out: Some(ExitWord::Skip { leaves_loop }), .. }
        | Stmt::Keep { way_out: Some(ExitWord::Skip { leaves_loop }), .. } => *leaves_loop = true,
        _ => {}
    }
}

impl<'a> Lowering<'a> {
    /// A counter that neither these steps nor any loop around them uses.
    fn spare_slot(&mut self, kept: Kept, steps: &[Stmt]) -> Checked<Slot> {
        let size: usize = steps.iter().map(|step| fold::size(Node::Stmt(step))).sum();
        self.spend((1 + size / 8) * self.spare_slots.len())?;
        let is_free = |&&slot: &&Slot| {
            self.rules.counter_of(slot).scope == kept && !self.taken_slots.contains(&slot) && !sets(steps, slot)
        };
        if let Some(&slot) = self.spare_slots.iter().find(is_free) {
            return Ok(slot);
        }
        let slot = self.hidden_counter("loop", kept, true)?;
        self.spare_slots.push(slot);
        Ok(slot)
    }

    /// Stores some numbers, and then runs steps that read them: from locals, or from counters if the steps wait.
    pub(super) fn holding(&mut self, values: Vec<Num>, body: Body<'_, 'a>) -> Checked<Vec<Stmt>> {
        let mut cells: Vec<Num> = values.iter().map(|_| Num::Local(self.new_local())).collect();
        let (first_step, outer) = (self.steps, self.taken_slots.len());
        let mut steps = body(self, &cells)?;
        if !cells.is_empty() && fold::waits(&steps) {
            for cell in &mut cells {
                let slot = self.spare_slot(Kept::Game, &steps)?;
                self.taken_slots.push(slot);
                *cell = Num::Counter(slot);
            }
            self.steps = first_step;
            let again = body(self, &cells);
            self.taken_slots.truncate(outer);
            steps = again?;
            steps.extend(cells.iter().filter_map(|cell| store(cell, fold::ZERO)));
        }
        if !steps.is_empty() {
            steps.splice(..0, cells.iter().zip(values).filter_map(|(cell, value)| store(cell, value)));
        }
        Ok(steps)
    }

    pub(super) fn loop_while(
        &mut self,
        condition: &Expr,
        block: &Block,
        span: Span,
        scope: Scope,
    ) -> Checked<Vec<Stmt>> {
        let cond = self.condition(condition, scope);
        if matches!(cond, Ok(Cond::Const(false))) {
            return Ok(Vec::new());
        }
        let mut steps = self.block(block, scope)?;
        leave_on_declining(&mut steps);
        if !fold::waits(&steps) {
            let (message, help) =
                ("a `while` loop must hold a move or a throw", "to do something several times, use `repeat` or `for`");
            return self.refuse(Code::Misplaced, span, message, "nothing in here waits for a player or for dice", help);
        }
        Ok(vec![Stmt::While(cond?, steps)])
    }

    pub(super) fn loop_repeat(&mut self, times: &Expr, block: &Block, scope: Scope) -> Checked<Vec<Stmt>> {
        let (count, steps) = (self.number(times, scope), self.block(block, scope));
        let (count, mut steps) = (count?, steps?);
        if !matches!(count, Num::Const(..=1)) {
            leave_on_declining(&mut steps);
        }
        self.repeated(count, steps, times.span)
    }

    #[inline(never)]
    pub(super) fn repeated(&mut self, times: Num, mut steps: Vec<Stmt>, span: Span) -> Checked<Vec<Stmt>> {
        if matches!(times, Num::Const(..=1)) || !fold::waits(&steps) {
            return Ok(fold::repeat(times, steps));
        }
        let slot = self.spare_slot(Kept::Game, &steps)?;
        let times = self.computed(fold::total(Total::Highest, [times, fold::ZERO]), span)?;
        let one_less = self.computed(fold::arithmetic(Arithmetic::Subtract, Num::Counter(slot), fold::ONE), span)?;
        steps.insert(0, Stmt::SetCounter(slot, one_less));
        Ok(vec![Stmt::SetCounter(slot, times), Stmt::While(fold::positive(Num::Counter(slot)), steps)])
    }

    /// `for players where condition`, from `me` on.
    pub(super) fn loop_players(
        &mut self,
        things: &Expr,
        condition: Option<&Expr>,
        block: &Block,
        scope: Scope,
    ) -> Checked<Vec<Stmt>> {
        let players = self.value(things, scope)?;
        if !matches!(players.class(), Class::Player | Class::Nothing) {
            let message = format!("this is {}, so the loop needs a name for each", players.described());
            return self.refuse(Code::WrongType, things.span, &message, "not players", "write `for x in …`");
        }
        let mut among = self.among_players(&players, things.span)?;
        among.sort_by_key(|(player, _)| *player < scope.me);
        let mut rounds = Vec::new();
        for (player, is_named) in among {
            let scope = scope.seen_by(player);
            let guard = fold::and([is_named, self.optional_condition(condition, scope)?]);
            if guard != fold::NO {
                rounds.push((guard, self.block(block, scope)?));
            }
        }
        self.in_turn(rounds)
    }

    /// Runs those rounds whose guard held before the first one ran.
    #[inline(never)]
    pub(super) fn in_turn(&mut self, rounds: Vec<(Cond, Vec<Stmt>)>) -> Checked<Vec<Stmt>> {
        let waits = rounds.iter().any(|(_, steps)| fold::waits(steps));
        let (guards, bodies): (Vec<Cond>, Vec<Vec<Stmt>>) = rounds.into_iter().unzip();
        let lengths: Vec<usize> = bodies.iter().map(Vec::len).collect();
        let all_steps: Vec<Stmt> = bodies.into_iter().flatten().collect();
        let size: usize = all_steps.iter().map(|step| fold::size(Node::Stmt(step))).sum();
        let (mut first, mut last, mut kept_guards) = (Vec::new(), Vec::new(), Vec::new());
        let (outer, mut done) = (self.taken_slots.len(), 0);
        for (guard, length) in guards.into_iter().zip(&lengths) {
            let earlier = &all_steps[..done];
            done += length;
            let is_known = earlier.is_empty() || *length == 0 || matches!(guard, Cond::Const(_));
            self.spend(if is_known { 0 } else { size * fold::size(Node::Cond(&guard)) / 64 })?;
            if is_known || is_steady(&guard, earlier) {
                kept_guards.push(guard);
                continue;
            }
            let cell = if waits {
                Num::Counter(self.spare_slot(Kept::Game, &all_steps)?)
            } else {
                Num::Local(self.new_local())
            };
            if let Num::Counter(slot) = cell {
                self.taken_slots.push(slot);
                last.push(Stmt::SetCounter(slot, fold::ZERO));
            }
            first.extend(store(&cell, fold::one_if(guard)));
            kept_guards.push(fold::positive(cell));
        }
        self.taken_slots.truncate(outer);
        let mut all_steps = all_steps.into_iter();
        for (guard, length) in kept_guards.into_iter().zip(lengths) {
            first.extend(fold::when(guard, all_steps.by_ref().take(length).collect(), Vec::new()));
        }
        first.extend(last);
        Ok(first)
    }

    pub(super) fn loop_for(
        &mut self,
        name: &Name,
        things: &Expr,
        condition: Option<&Expr>,
        block: &Block,
        scope: Scope,
    ) -> Checked<Vec<Stmt>> {
        let span = things.span;
        let source = match condition {
            Some(condition) => self.those(name, things, condition, scope)?,
            None => self.value(things, scope)?,
        };
        let body = |this: &mut Self, value: &Value| {
            scope.looping().with(&name.text, Bound::Value(value), |scope| this.block(block, scope))
        };
        let items = match source {
            Value::Range(first, last) if !source.is_fixed() => return self.loop_range(first, last, span, &body),
            Value::Places(ref places) if fold::fixed(places).is_some_and(|places| places.len() > FEW_PLACES) => {
                vec![self.each_place(places.clone())]
            }
            Value::Truth(_) | Value::Number(_) | Value::Rank(_) => return self.mismatch(Wanted::Things, &source, span),
            other => self.items(other, span, scope)?,
        };
        // The dice to go through are those at the start, though the steps may change them.
        let mut rounds = Vec::new();
        let mut counts = Vec::new();
        for item in &items {
            counts.extend(
                item.clauses
                    .iter()
                    .filter_map(|clause| if let Clause::Times(times) = clause { Some(times.clone()) } else { None }),
            );
        }
        self.holding(counts, &mut |this, cells| {
            let mut cells = cells.iter();
            for item in &items {
                let mut item = this.copy(item)?;
                let times = item
                    .clauses
                    .iter_mut()
                    .filter_map(|clause| if let Clause::Times(times) = clause { Some(times) } else { None });
                times.zip(cells.by_ref()).for_each(|(times, cell)| *times = cell.clone());
                let guards = item.clauses.iter().take_while(|clause| matches!(clause, Clause::If(_))).count();
                let guard = present(item.clauses.drain(..guards).collect(), fold::YES);
                rounds.push((guard, this.round(item.value, item.clauses, span, &body)?));
            }
            this.in_turn(std::mem::take(&mut rounds))
        })
    }

    /// The steps for one item of a list, as often as it is there.
    fn round(
        &mut self,
        value: Value,
        clauses: Vec<Clause>,
        span: Span,
        body: &dyn Fn(&mut Self, &Value) -> Checked<Vec<Stmt>>,
    ) -> Checked<Vec<Stmt>> {
        let first_step = self.steps;
        let mut steps = body(self, &value)?;
        if let (Value::Places(Set::Local(_)), [Clause::Over(_, among)], true) =
            (&value, &clauses[..], fold::waits(&steps))
        {
            self.steps = first_step;
            return self.wait_on_places(among.clone(), &steps, span, body);
        }
        for clause in clauses.into_iter().rev() {
            steps = match clause {
                Clause::If(cond) => fold::when(cond, steps, Vec::new()),
                Clause::Times(times) => self.repeated(times, steps, span)?,
                Clause::Over(local, among) if !fold::waits(&steps) => fold::for_places(local, among, steps),
                Clause::Over(..) => {
                    let message = "a loop that waits for a move or a throw cannot go through this list";
                    return self.refuse(
                        Code::NotFixed,
                        span,
                        message,
                        "it is made from places that change",
                        "go through the places themselves",
                    );
                }
            };
        }
        Ok(steps)
    }

    /// A counter per place holds 1 for those still to come, of which the first is the present one.
    #[inline(never)]
    fn wait_on_places(
        &mut self,
        among: Set,
        trial: &[Stmt],
        span: Span,
        body: &dyn Fn(&mut Self, &Value) -> Checked<Vec<Stmt>>,
    ) -> Checked<Vec<Stmt>> {
        let first = self.spare_slot(Kept::Place, trial)?;
        let (indices, anywhere) = (self.tables(span)?.indices.clone(), Set::fixed(self.rules.board.everywhere()));
        let [one, other] = [self.new_local(), self.new_local()];
        let left = fold::filter(one, anywhere.clone(), fold::positive(fold::place_counter(first, Set::Local(one))));
        let is_first = fold::compare(
            Comparison::Equal,
            fold::lookup(&indices, Set::Local(other)),
            fold::lookup(&indices, left.clone()),
        );
        let present = fold::filter(other, left.clone(), is_first);
        self.taken_slots.push(first);
        let steps = body(self, &Value::Places(present.clone()));
        self.taken_slots.pop();
        let set = |places, value| Stmt::SetPlaceCounter { first, places, value, add: false };
        let steps = steps?.into_iter().chain([set(present, fold::ZERO)]).collect();
        Ok(vec![set(anywhere, fold::ZERO), set(among, fold::ONE), Stmt::While(fold::any(left), steps)])
    }

    #[inline(never)]
    fn loop_range(
        &mut self,
        first: Num,
        last: Num,
        span: Span,
        body: &dyn Fn(&mut Self, &Value) -> Checked<Vec<Stmt>>,
    ) -> Checked<Vec<Stmt>> {
        self.holding(vec![first], &mut |this, cells| {
            let (cell, mut steps) = (&cells[0], body(this, &Value::Number(cells[0].clone()))?);
            steps.extend(store(cell, this.computed(fold::total(Total::Sum, [cell.clone(), fold::ONE]), span)?));
            let times = fold::total(Total::Sum, [this.copy(&last)?, fold::negated(cell.clone()), fold::ONE]);
            let times = this.computed(times, span)?;
            this.repeated(times, steps, span)
        })
    }
}
