//! From a name to its value.

use houserules_rules::{Code, Cond, Num, PlayerId, Scope as Per, Set, Span, Unit};
use houserules_syntax::ast::{Expr, ItemKind, Name, Per as Written};

use super::expr::Sense;
use super::scope::{Bound, Moment, Scope};
use super::value::{Class, Item, Value, Way};
use super::{Checked, Lowering, Meaning, Reported};
use crate::book::{Declared, Target, describe};
use crate::vocabulary::Noun;

/// The one word of `standard` that the language knows: though it lists players, it stands for their pieces.
const ENEMY: &str = "enemy";

impl Lowering<'_> {
    /// Unknown names and wrong numbers of arguments are reported by the book.
    pub(super) fn name(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        span: Span,
        scope: Scope,
        sense: Sense,
    ) -> Checked<Value> {
        self.spend(name.text.len() / 64)?;
        match scope.find(&name.text).filter(|_| arguments.is_empty()) {
            Some(Bound::Value(value)) => return self.copy(*value),
            Some(Bound::Argument(expr, given)) => return self.argument(expr, *given, scope, sense),
            None => {}
        }
        match self.book.find(&name.text, name.span.file, !arguments.is_empty()).ok_or(Reported)? {
            Target::Declared(index) if self.book.declared[index].kind == ItemKind::Define => {
                self.definition(index, arguments, span, scope, sense)
            }
            Target::Function(function) if crate::vocabulary::arguments(function).contains(&arguments.len()) => {
                self.call(function, arguments, span, scope)
            }
            Target::Function(_) => Err(Reported),
            Target::Later(word) if let [argument] = arguments => self.card_function(word, argument, span, scope),
            _ if !arguments.is_empty() => Err(Reported),
            Target::Declared(index) => self.declared(index, span, scope),
            Target::Noun(noun) => self.noun(noun, span, scope),
            Target::Later(word) => self.later_value(word, span, scope),
            Target::Player(seat) => {
                let is_there = seat < self.count_players()?;
                Ok(if is_there { Value::player(PlayerId::new(seat)) } else { Value::Nothing })
            }
            Target::Word => Ok(self.card_word(&name.text).unwrap_or_else(|| Value::Word(name.text.as_str().into()))),
            Target::Square(file, rank) => self.square(file, rank, name).map(Value::place),
        }
    }

    /// A player stays the one that the caller meant. Anything else takes the point of view of its use.
    fn argument(&mut self, expr: &Expr, given: Scope, scope: Scope, sense: Sense) -> Checked<Value> {
        let given = Scope { moment: scope.moment, is_looping: scope.is_looping, ..given };
        let value = self.work_out(expr, given, sense)?;
        if given.me == scope.me || value.class() == Class::Player {
            return Ok(value);
        }
        self.work_out(expr, given.seen_by(scope.me), sense)
    }

    fn definition(
        &mut self,
        index: usize,
        arguments: &[Expr],
        span: Span,
        scope: Scope,
        sense: Sense,
    ) -> Checked<Value> {
        let declared = &self.book.declared[index];
        if !self.is_usable(index, arguments.len())? {
            return Ok(Value::Nothing);
        }
        let key = (index, scope.me, sense);
        if let Some(known) = self.constants.get(&key).cloned() {
            return self.copy(&*known);
        }
        let body = declared.value().ok_or(Reported)?;
        let bounds = arguments.iter().map(|argument| Bound::Argument(argument, scope));
        let value = self.inside(declared, bounds, span, scope, |this, scope| this.work_out(body, scope, sense))?;
        let value = match value {
            Value::List(players) if declared.name.text == ENEMY => Value::Group(players),
            other => other,
        };
        // While the board is being shaped, what is said of it is not final.
        if arguments.is_empty() && value.is_fixed() && self.is_board_final() {
            let kept = self.copy(&value)?;
            self.constants.insert(key, kept.into());
        }
        Ok(value)
    }

    /// Whether a definition is in force.
    pub(super) fn is_usable(&mut self, index: usize, arguments: usize) -> Checked<bool> {
        if self.book.declared[index].parameters.len() != arguments {
            return Err(Reported);
        }
        self.consult(index);
        self.is_on(index)
    }

    fn consult(&mut self, index: usize) {
        let is_change = self.book.declared[index].replaces.is_some() || self.book.hides_standard(index);
        if is_change && self.consulted.last() != Some(&index) {
            self.consulted.push(index);
        }
    }

    /// Works inside a definition, where only its parameters are known.
    pub(super) fn inside<'b, T>(
        &mut self,
        definition: &'b Declared,
        arguments: impl Iterator<Item = Bound<'b>>,
        used_at: Span,
        scope: Scope,
        work: impl FnOnce(&mut Self, Scope) -> Checked<T>,
    ) -> Checked<T> {
        let is_looping = scope.is_looping && !definition.parameters.is_empty();
        let mut locals = definition.parameters.iter().map(|name| name.text.as_str()).zip(arguments);
        self.trail.push(used_at);
        let result = Scope { is_looping, locals: None, ..scope }.with_all(&mut locals, |scope| work(self, scope));
        self.trail.pop();
        result
    }

    fn declared(&mut self, index: usize, span: Span, scope: Scope) -> Checked<Value> {
        let declared = &self.book.declared[index];
        self.consult(index);
        self.for_one_player(declared.is_per(Written::Player), span, scope)?;
        if declared.kind == ItemKind::Option {
            self.settle(index);
        }
        let slot = |per| if per == Per::Player { scope.me.index() } else { 0 };
        match self.meanings[index].clone() {
            Meaning::Off => Ok(Value::Nothing),
            Meaning::Broken => Err(Reported),
            Meaning::Pending if declared.broken => Err(Reported),
            Meaning::Pending => {
                let message = format!(
                    "`{}` is {}, and is not known yet at this point",
                    declared.name.text,
                    describe(declared.kind)
                );
                let help = "options and players are worked out first, then pieces, dice and the board, \
                    then counters and last marks, each in the order written";
                self.refuse(Code::NotFixed, span, &message, "too early", help)
            }
            Meaning::Value(Value::Word(word)) => Ok(self.named_by(&word, declared).unwrap_or(Value::Word(word))),
            Meaning::Value(value) => {
                self.within_turn(declared.kind == ItemKind::Move, span, scope)?;
                Ok(value)
            }
            Meaning::Counter(counter) => {
                self.within_turn(self.rules.counters[counter].per_turn, span, scope)?;
                let counter = &self.rules.counters[counter];
                Ok(match counter.scope {
                    Per::Place => Value::PerPlace(counter.first_slot),
                    per if counter.unit == Unit::Dice => self.held_dice(counter.slot(slot(per))),
                    per => Value::of_unit(counter.unit, Num::Counter(counter.slot(slot(per)))),
                })
            }
            Meaning::Mark(mark) => {
                self.within_turn(self.rules.marks[mark].per_turn, span, scope)?;
                let mark = &self.rules.marks[mark];
                Ok(Value::Places(Set::Mark(mark.slot(slot(mark.scope)))))
            }
        }
    }

    /// The piece, player, suit or rank that a value of an option names.
    fn named_by(&self, word: &str, option: &Declared) -> Option<Value> {
        match self.book.find(word, option.span.file, false)? {
            Target::Player(seat) => Some(Value::player(PlayerId::new(seat))),
            Target::Word => self.card_word(word),
            Target::Declared(index) => match &self.meanings[index] {
                Meaning::Value(kind @ Value::Kind(_)) => Some(kind.clone()),
                _ => None,
            },
            _ => None,
        }
    }

    fn noun(&mut self, noun: Noun, span: Span, scope: Scope) -> Checked<Value> {
        use Noun::*;
        self.within_turn(matches!(noun, From | To | Victim | Piece | Way | Last | Dice), span, scope)?;
        self.for_one_player(noun == Me, span, scope)?;
        if matches!(noun, Board | Empty) {
            self.tables(span)?;
        }
        Ok(match noun {
            Me => Value::player(scope.me),
            Mover => Value::Player(Num::Mover),
            Previous => Value::Player(Num::Previous),
            Next => Value::Player(Num::Next),
            Starter => Value::Player(Num::Starter),
            Players | Playing => {
                self.count_players()?;
                let is_in = |player| if noun == Players { Cond::Const(true) } else { Cond::Playing(player) };
                Value::List(
                    self.players()
                        .filter_map(|player| Item::plain(Value::player(player)).only_if(is_in(player)))
                        .collect(),
                )
            }
            Board => Value::Places(self.whole_board()),
            Empty => Value::Places(Set::Empty),
            Dice => Value::Dice,
            From => Value::Places(Set::From),
            To => Value::Places(Set::To),
            Victim => Value::Places(Set::Victim),
            Last => Value::Places(Set::Last),
            Piece => Value::Kind(Num::Piece),
            Way => Value::Way(self::Way::Current),
            RoundOver => Value::Truth(Cond::RoundOver),
            Repetitions => Value::Number(Num::Repetitions),
            Clock => Value::Number(Num::Clock),
        })
    }

    /// Refuses what is one player's own where no player is named. As below, only a rule's own text is held to this.
    fn for_one_player(&mut self, is_personal: bool, span: Span, scope: Scope) -> Checked {
        if !is_personal || !scope.is_for_all || !self.trail.is_empty() {
            return Ok(());
        }
        let help = "put it inside `for winners { … }` or `for players { … }`, or say whose it is with `of`";
        self.refuse(
            Code::Misplaced,
            span,
            "an `after game` rule runs once, for no player in particular",
            "whose?",
            help,
        )
    }

    /// Refuses, in an ending, what is forgotten by the time endings are judged. A game's own definition may well serve
    /// both the turn and an ending, so only the ending's own text is held to this.
    pub(super) fn within_turn(&mut self, lasts_one_turn: bool, span: Span, scope: Scope) -> Checked {
        if !lasts_one_turn || !matches!(scope.moment, Moment::Ending | Moment::Closing) {
            return Ok(());
        }
        let standard = self.book.family.standard();
        let mut places = [span].into_iter().chain(self.trail.iter().rev().copied());
        match places.find(|span| span.file != standard) {
            Some(span) if self.current.holds(span) => {
                let message = "endings are judged between turns, when this is already forgotten";
                let help =
                    "keep what matters in a counter, with an `after move` or `after turn` rule, and test that here";
                self.refuse(Code::Misplaced, span, message, "this lasts only as long as a turn", help)
            }
            _ => Ok(()),
        }
    }
}
