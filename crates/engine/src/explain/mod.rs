//! Plays with an observer, to say which rule did what.

mod paths;
mod refuse;
mod tally;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use houserules_rules::{EntryId, Promotion, Rules};

pub use tally::{Effect, Tally};

use crate::bits::Bits;
use crate::machine::{Code, MoveStep, Observer, State};
use crate::{Action, Attack, Game, Move, Position, Refusal, Wish};

/// Questions about a game as it stood when [`Game::inquiry`] was called. None of them changes it.
pub trait Inquiry: Send {
    /// Why the player to move may not do this, or `None` if they may.
    fn refusal(&mut self, wish: Wish) -> Option<Refusal>;

    /// The rules that take any move away at the present step, each as often as it does, even if none is left.
    fn forbidding_rules(&mut self) -> Vec<EntryId>;

    /// As [`Tally::count`].
    fn count(&mut self, actions: &[Action]) -> Vec<u32>;

    /// As [`Tally::effects`].
    fn effects(&mut self, actions: &[Action]) -> Vec<Effect>;

    /// As [`Tally::load`].
    fn load(&mut self, position: &Position) -> bool;
}

/// Why the player to move may not do this, or `None` if they may.
pub fn refusal(game: &dyn Game, wish: Wish) -> Option<Refusal> {
    game.inquiry().refusal(wish)
}

pub(crate) struct Observed<B> {
    code: Code<B>,
    state: Box<State<B>>,
}

impl<B: Bits> Observed<B> {
    pub fn new(rules: Arc<Rules>, state: Box<State<B>>) -> Self {
        Self { code: Code::build(rules, true), state }
    }

    /// Takes back all that it does to the state, faults included.
    fn ask<T>(&mut self, question: impl FnOnce(&Code<B>, &mut State<B>) -> T) -> T {
        let fault = self.state.fault;
        self.state.save();
        let answer = question(&self.code, &mut self.state);
        self.state.restore();
        self.state.fault = fault;
        answer
    }
}

impl<B: Bits> Inquiry for Observed<B> {
    fn refusal(&mut self, wish: Wish) -> Option<Refusal> {
        self.ask(|code, state| refuse::refuse(code, state, wish))
    }

    fn forbidding_rules(&mut self) -> Vec<EntryId> {
        self.ask(|code, state| {
            state.fault = None;
            tally::forbidding_rules(code, state)
        })
    }

    fn count(&mut self, actions: &[Action]) -> Vec<u32> {
        self.ask(|code, state| tally::count(code, state, actions))
    }

    fn effects(&mut self, actions: &[Action]) -> Vec<Effect> {
        self.ask(|code, state| tally::effects(code, state, actions))
    }

    fn load(&mut self, position: &Position) -> bool {
        self.code.load(&mut self.state, position).is_ok()
    }
}

/// An observer that writes down what it is told.
#[derive(Default)]
struct Notes {
    refused: RefCell<Vec<(Action, Refusal)>>,
    /// How the first forbidden line ends, from the action that is being looked at.
    forbidden_end: Cell<Option<(EntryId, Option<Attack>)>>,
}

impl Observer for &Notes {
    const IS_PRESENT: bool = true;

    fn refuse(self, tried: Action, refusal: Refusal) {
        self.refused.borrow_mut().push((tried, refusal));
    }

    fn forbid_turn(self, rule: EntryId, attack: Option<Attack>) {
        self.forbidden_end.set(self.forbidden_end.get().or(Some((rule, attack))));
    }

    fn looked_ahead(self, tried: Action, can_end: bool) {
        let (rule, attack) = self.forbidden_end.take().unzip();
        if !can_end {
            self.refuse(tried, Refusal::DeadEnd { tried, rule, attack: attack.flatten() });
        }
    }
}

/// What the rules take away from the actions that a step offers, in the order in which they do it.
fn refused_at<B: Bits>(code: &Code<B>, state: &mut State<B>, step: &MoveStep<B>) -> Vec<(Action, Refusal)> {
    let notes = Notes::default();
    state.work = 0;
    state.with_list(|state, list| code.list_step(state, step, list, &notes));
    // Doing without shortcuts may be too much work, which is no fault of the game.
    state.fault = None;
    notes.refused.into_inner()
}

/// The `becomes` rule that applies to a move of a pattern.
fn promotion<'c, B: Bits>(code: &'c Code<B>, state: &mut State<B>, pattern: u16, made: Move) -> Option<&'c Promotion> {
    let (pattern, outer) = (usize::from(pattern), state.head.now);
    state.focus(made);
    let index = code.patterns[pattern].promotions.iter().position(|(places, _)| places.get(code, state).has(made.to));
    state.focus(outer);
    code.plans[pattern].promotions.get(index?)
}
