//! The words for what reaches beyond one turn or one game, and the `after game` rules.

use houserules_rules::{
    Arithmetic, Closing, Code, Cond, Node, Num, PlayerId, Scope as Kept, Slot, Span, Stmt, Total, Unit, limits,
};
use houserules_syntax::ast::{Change, Expr};

use super::report::Wanted;
use super::scope::{Moment, Scope};
use super::value::{Class, Item, Value};
use super::{Checked, Lowering, Reported};
use crate::fold;
use crate::vocabulary::Later;

const FROM_ONE: (i32, i32) = (1, limits::NUMBER);

fn arithmetic(how: Arithmetic, left: Num, right: i32) -> Num {
    Num::Arithmetic(how, left.into(), Num::Const(right).into())
}

fn has_won(winners: Slot, player: PlayerId) -> Cond {
    let shifted = arithmetic(Arithmetic::Divide, Num::Counter(winners), 1 << player.0);
    fold::equals(arithmetic(Arithmetic::Remainder, shifted, 2), 1)
}

impl Lowering<'_> {
    pub(super) fn later_value(&mut self, word: Later, span: Span, scope: Scope) -> Checked<Value> {
        let slot = match word {
            Later::Restart | Later::ChangeSides | Later::Suit | Later::Ends | Later::Pairs => return Err(Reported),
            Later::Cards | Later::Card | Later::Suits | Later::Ranks => return self.card_noun(word, span, scope),
            Later::Winners => {
                let winners = self.closing_for("winners", span, scope)?.winners;
                let winner = |player| Item::plain(Value::player(player)).only_if(has_won(winners, player));
                return Ok(Value::List(self.players().filter_map(winner).collect()));
            }
            Later::GameNumber => self.game_number()?,
            Later::TurnNumber => {
                let known = self.rules.course.turn_number;
                let slot = known.map_or_else(|| self.course_counter("turn number", FROM_ONE, false), Ok)?;
                *self.rules.course.turn_number.insert(slot)
            }
        };
        Ok(Value::Number(Num::Counter(slot)))
    }

    pub(super) fn later_step(&mut self, word: Later, span: Span, scope: Scope) -> Checked<Vec<Stmt>> {
        match word {
            Later::Restart => {
                let restarts = self.closing_for("restart", span, scope)?.restarts;
                self.game_number()?;
                Ok(vec![Stmt::SetCounter(restarts, fold::ONE)])
            }
            Later::ChangeSides if scope.moment == Moment::Closing => {
                let goes_on = fold::equals(Num::Counter(self.closing()?.is_single), 0);
                Ok(fold::when(goes_on, self.change_sides()?, Vec::new()))
            }
            Later::ChangeSides => self.change_sides(),
            _ => Err(Reported),
        }
    }

    fn game_number(&mut self) -> Checked<Slot> {
        let known = self.rules.course.game_number;
        let slot = known.map_or_else(|| self.course_counter("game number", FROM_ONE, true), Ok)?;
        Ok(*self.rules.course.game_number.insert(slot))
    }

    fn closing_for(&mut self, word: &str, span: Span, scope: Scope) -> Checked<&mut Closing> {
        if scope.moment != Moment::Closing {
            let message = format!("`{word}` belongs in an `after game` rule");
            let help = "let a `win`, `lose` or `draw` rule end the game, and say what follows in a rule like \
                `after game if no winners { restart }`";
            return self.refuse(Code::Misplaced, span, &message, "the game is not over here", help);
        }
        self.closing()
    }

    fn closing(&mut self) -> Checked<&mut Closing> {
        if self.rules.course.closing.is_none() {
            let winners = self.course_counter("won by", (0, (1 << self.rules.players.len()) - 1), false)?;
            let rule = self.course_counter("ended by", (0, self.rules.entries.len() as i32), false)?;
            let restarts = self.hidden_counter("restart", Kept::Game, true)?;
            let is_single = self.hidden_counter("single", Kept::Game, true)?;
            self.rules.course.closing =
                Some(Closing { steps: Vec::new(), sequel: Vec::new(), winners, rule, restarts, is_single });
        }
        self.rules.course.closing.as_mut().ok_or(Reported)
    }

    /// Adds the steps of an `after game` rule.
    pub(super) fn after_game(&mut self, rule: Stmt) -> Checked {
        let closing = self.closing()?;
        let is_restart =
            |node: Node| matches!(node, Node::Stmt(Stmt::SetCounter(slot, _)) if *slot == closing.restarts);
        let restarts = Node::Stmt(&rule).contains(&mut |node| is_restart(node));
        if restarts { &mut closing.sequel } else { &mut closing.steps }.push(rule);
        Ok(())
    }

    pub(super) fn set_winners(&mut self, span: Span, change: Change, value: &Expr, scope: Scope) -> Checked<Vec<Stmt>> {
        let &mut Closing { winners, rule, .. } = self.closing_for("winners", span, scope)?;
        let players = self.value(value, scope)?;
        if !matches!(players.class(), Class::Player | Class::Nothing) {
            return self.mismatch(Wanted::Player, &players, value.span);
        }
        let mut bits = Vec::new();
        for player in self.players() {
            let players = self.copy(&players)?;
            let is_named = self.member(Value::player(player), players, value.span)?;
            let wins = match change {
                Change::Set => is_named,
                Change::Add => fold::or([has_won(winners, player), is_named]),
                Change::Subtract => fold::and([has_won(winners, player), fold::not(is_named)]),
            };
            bits.push(fold::number_if(wins, Num::Const(1 << player.0), fold::ZERO));
        }
        let bits = self.computed(fold::total(Total::Sum, bits), span)?;
        Ok(vec![
            Stmt::SetCounter(winners, bits),
            Stmt::SetCounter(rule, Num::Const(i32::from(self.current_entry.0) + 1)),
        ])
    }

    /// Each person moves on to the next side, and what is kept for the match goes with them.
    fn change_sides(&mut self) -> Checked<Vec<Stmt>> {
        let count = self.rules.players.len();
        let known = self.rules.course.sides_changed;
        let changed = known.map_or_else(|| self.course_counter("sides changed", (0, count as i32 - 1), true), Ok)?;
        self.rules.course.sides_changed = Some(changed);
        let next_side =
            |side| arithmetic(Arithmetic::Remainder, Num::Total(Total::Sum, vec![side, fold::ONE]), count as i32);
        let mut changes = vec![(changed, next_side(Num::Counter(changed)))];
        for counter in self.rules.counters.iter().filter(|counter| counter.per_match) {
            let shift = usize::from(counter.scope == Kept::Player);
            for index in (0..counter.natural.len()).filter(|_| shift > 0 || counter.unit == Unit::Player) {
                let mut value = Num::Counter(counter.slot(index));
                if counter.unit == Unit::Player {
                    value = fold::number_if(fold::equals(value.clone(), -1), fold::NOBODY, next_side(value));
                }
                changes.push((counter.slot((index + shift) % counter.natural.len()), value));
            }
        }
        self.spend(changes.len())?;
        let (slots, values): (Vec<Slot>, Vec<Num>) = changes.into_iter().unzip();
        self.holding(values, &mut |_, held| {
            Ok(slots.iter().zip(held).map(|(&slot, value)| Stmt::SetCounter(slot, value.clone())).collect())
        })
    }

    /// In a match an adjudication leads to the next game, so nothing may ignore it.
    pub(super) fn bind_adjudications(&mut self) {
        if self.rules.course.is_match() {
            self.rules
                .sides
                .iter_mut()
                .flat_map(|side| &mut side.endings)
                .for_each(|ending| ending.adjudication = false);
        }
    }
}
