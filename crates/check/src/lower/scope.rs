//! What an expression means where it stands.

use houserules_rules::PlayerId;
use houserules_syntax::ast::Expr;

use super::value::Value;

/// When, in the course of a game, something is worked out. That decides which words make sense.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// Before play.
    Start,
    /// Between turns.
    Ending,
    /// In the `after game` rules.
    Closing,
    /// While the path of a move is sought.
    Seeking,
    /// While a move is judged.
    Judging,
    /// While a move is made.
    Making,
    /// In steps that may wait for a decision or a throw.
    Turn,
}

#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub me: PlayerId,
    pub moment: Moment,
    /// Inside a loop that is written out, where a place off the board is just no place.
    pub is_looping: bool,
    /// It is worked out once for all players, so `me` is only a stand-in.
    pub is_for_all: bool,
    pub locals: Option<&'s Local<'s>>,
}

pub struct Local<'s> {
    pub name: &'s str,
    pub bound: Bound<'s>,
    pub outer: Option<&'s Local<'s>>,
}

pub enum Bound<'s> {
    Value(&'s Value),
    /// An argument is worked out where it is used, with the names of the place where it was given.
    Argument(&'s Expr, Scope<'s>),
}

impl<'s> Scope<'s> {
    pub fn new(me: PlayerId, moment: Moment) -> Self {
        Self { me, moment, is_looping: false, is_for_all: moment == Moment::Closing, locals: None }
    }

    /// For what is the same for all players.
    pub fn start() -> Self {
        Self::new(PlayerId(0), Moment::Start)
    }

    pub fn at(self, moment: Moment) -> Self {
        Self { moment, ..self }
    }

    pub fn seen_by(self, me: PlayerId) -> Self {
        Self { me, is_for_all: false, ..self }
    }

    pub fn looping(self) -> Self {
        Self { is_looping: true, ..self }
    }

    pub fn with<T>(self, name: &str, bound: Bound<'_>, inside: impl FnOnce(Scope<'_>) -> T) -> T {
        let local = Local { name, bound, outer: self.locals };
        inside(Scope { locals: Some(&local), ..self })
    }

    pub fn with_all<T>(
        self,
        locals: &mut dyn Iterator<Item = (&str, Bound<'_>)>,
        inside: impl FnOnce(Scope<'_>) -> T,
    ) -> T {
        match locals.next() {
            Some((name, bound)) => self.with(name, bound, |scope| scope.with_all(locals, inside)),
            None => inside(self),
        }
    }

    pub fn find(self, name: &str) -> Option<&'s Bound<'s>> {
        std::iter::successors(self.locals, |local| local.outer)
            .find(|local| local.name == name)
            .map(|local| &local.bound)
    }
}
