//! Counters and marks.

use houserules_rules::{Code, Counter, Mark, Num, OptionRange, Scope as Kept, Set, Slot, Span, Unit, limits};
use houserules_syntax::ast::{ItemKind, Per};

use super::scope::{Moment, Scope};
use super::value::{Class, Value};
use super::{Checked, Lowering, Meaning};
use crate::book::Declared;
use crate::fold;

const ANY_NUMBER: (i32, i32) = (-limits::NUMBER, limits::NUMBER);

pub(super) fn kept(declared: &Declared) -> Kept {
    match (declared.is_per(Per::Player), declared.is_per(Per::Place)) {
        (true, _) => Kept::Player,
        (_, true) => Kept::Place,
        _ => Kept::Game,
    }
}

impl Lowering<'_> {
    pub(super) fn memory(&mut self) {
        self.piles();
        self.each(ItemKind::Counter, Self::counter);
        self.each(
            ItemKind::Move,
            |this, index, declared| if declared.once { this.once(index, declared) } else { Ok(()) },
        );
        self.each(ItemKind::Mark, Self::mark);
    }

    fn once(&mut self, index: usize, declared: &Declared) -> Checked {
        let (entry, name) = (Some(self.entries[index]), declared.name.text.clone());
        let natural = vec![fold::ZERO; self.rules.players.len()];
        let made = Counter { entry, name, scope: Kept::Player, unit: Unit::Switch, natural, bounds: (0, 1), ..blank() };
        let slot = self.add_counter(made)?;
        self.made_once.insert(index, slot);
        Ok(())
    }

    fn counter(&mut self, index: usize, declared: &Declared) -> Checked {
        let (scope, per_turn) = (kept(declared), declared.is_per(Per::Turn));
        let span = declared.value().map_or(declared.span, |start| start.span);
        let mut starts = Vec::new();
        for player in self.players().take(if scope == Kept::Player { usize::MAX } else { 1 }) {
            let start = declared.value().map(|start| self.value(start, Scope::new(player, Moment::Start)));
            starts.push(start.unwrap_or(Ok(Value::number(0)))?);
        }
        let (unit, mut bounds) = match starts[0].class() {
            _ if starts[0] == Value::Dice => {
                starts.fill(Value::number(0));
                (Unit::Dice, self.bounds_of_held_dice(scope, span)?)
            }
            _ if matches!(starts[0], Value::Suit(_)) => (Unit::Suit, (0, self.rules.cards.suits.len() as i32)),
            _ if matches!(starts[0], Value::Rank(_)) => (Unit::Rank, ANY_NUMBER),
            Class::Truth => (Unit::Switch, (0, 1)),
            Class::Player => (Unit::Player, (-1, self.rules.players.len() as i32 - 1)),
            Class::Kind => (Unit::Kind, (-1, self.rules.kinds.len() as i32 - 1)),
            Class::Places | Class::Pieces => {
                let (label, help) = (starts[0].described(), "places are remembered by a `mark`");
                return self.refuse(Code::WrongType, span, "a counter cannot hold places", label, help);
            }
            _ => (Unit::Number, ANY_NUMBER),
        };
        let mut natural =
            starts.into_iter().map(|start| self.as_unit(unit, start, span)).collect::<Checked<Vec<_>>>()?;
        if per_turn && natural.iter().any(|start| fold::constant(start).is_none()) {
            return self.not_fixed(span, "the start of a counter `per turn`");
        }
        if let Some(range) = declared.range.filter(|_| unit == Unit::Number) {
            let Value::Range(Num::Const(one), Num::Const(other)) = self.value(range, Scope::start())? else {
                return self.not_fixed(range.span, "the bounds of a counter");
            };
            bounds = (one.min(other), one.max(other));
            if let Some(start) =
                natural.iter().filter_map(fold::constant).find(|start| !(bounds.0..=bounds.1).contains(start))
            {
                let message =
                    format!("the counter `{}` starts at {start}, which is outside its bounds", declared.name.text);
                let help = format!("it can be {}", OptionRange::Between(bounds.0, bounds.1));
                return self.refuse(Code::OutOfBounds, span, &message, "out of bounds", &help);
            }
        }
        if scope == Kept::Place {
            let places = self.tables(declared.name.span)?.indices.len();
            natural = (0..places).map(|_| self.copy(&natural[0])).collect::<Checked<_>>()?;
        }
        let spelling = declared.written.map(|written| self.filled(written)).transpose()?;
        let (entry, name) = (Some(self.entries[index]), declared.name.text.clone());
        let per_match = declared.is_per(Per::Match);
        let counter = Counter { entry, name, scope, unit, natural, bounds, per_turn, per_match, spelling, ..blank() };
        self.add_counter(counter)?;
        self.meanings[index] = Meaning::Counter(self.rules.counters.len() - 1);
        Ok(())
    }

    fn add_counter(&mut self, counter: Counter) -> Checked<Slot> {
        let used = self.rules.counters.last().map_or(0, |last| last.first_slot.index() + last.natural.len());
        if used + counter.natural.len() > limits::SLOTS {
            return self.past_limit("values in counters", limits::SLOTS);
        }
        self.rules.counters.push(Counter { first_slot: Slot::new(used), ..counter });
        Ok(Slot::new(used))
    }

    /// A counter that no file declares.
    pub(super) fn hidden_counter(&mut self, name: &str, scope: Kept, per_turn: bool) -> Checked<Slot> {
        let natural = vec![fold::ZERO; if scope == Kept::Place { self.rules.board.places.len() } else { 1 }];
        self.add_counter(Counter { name: name.into(), scope, natural, per_turn, ..blank() })
    }

    /// A counter of the whole game that no file declares, and that starts at its lower bound.
    pub(super) fn course_counter(&mut self, name: &str, bounds: (i32, i32), per_match: bool) -> Checked<Slot> {
        // A position writes a name with spaces or with `_` alike.
        let is_taken = self.rules.counters.iter().any(|counter| counter.name.replace('_', " ") == name);
        let name = if is_taken { format!("{name} of the rules") } else { name.to_owned() };
        self.add_counter(Counter { name, natural: vec![Num::Const(bounds.0)], bounds, per_match, ..blank() })
    }

    /// The first of so many more.
    pub(super) fn mark_slots(&mut self, more: usize) -> Checked<Slot> {
        let used = self.rules.mark_slots();
        if used + more > limits::MARK_SLOTS {
            let what = "marks and piles, counting one for each player where they are `per player`";
            return self.past_limit(what, limits::MARK_SLOTS);
        }
        Ok(Slot::new(used))
    }

    fn mark(&mut self, index: usize, declared: &Declared) -> Checked {
        let (scope, per_turn) = (kept(declared), declared.is_per(Per::Turn));
        self.tables(declared.name.span)?;
        let mut natural = Vec::new();
        for player in self.players() {
            natural.push(
                declared
                    .value()
                    .map_or(Ok(fold::nowhere()), |start| self.places(start, Scope::new(player, Moment::Start)))?,
            );
        }
        if scope == Kept::Game {
            natural = vec![fold::union(natural)];
        }
        if per_turn && natural.iter().any(|start: &Set| fold::fixed(start).is_none()) {
            let span: Span = declared.value().map_or(declared.span, |start| start.span);
            return self.not_fixed(span, "the start of a mark `per turn`");
        }
        let first_slot = self.mark_slots(natural.len())?;
        self.meanings[index] = Meaning::Mark(self.rules.marks.len());
        self.rules.marks.push(Mark {
            entry: self.entries[index],
            name: declared.name.text.clone(),
            scope,
            first_slot,
            natural,
            per_turn,
            per_piece: declared.is_per(Per::Piece),
            spelling: declared.written.map(|written| written.text.clone()),
        });
        Ok(())
    }
}

fn blank() -> Counter {
    Counter {
        entry: None,
        name: String::new(),
        scope: Kept::Game,
        unit: Unit::Number,
        first_slot: Slot(0),
        natural: Vec::new(),
        bounds: ANY_NUMBER,
        per_turn: false,
        per_match: false,
        identifies: true,
        spelling: None,
    }
}
