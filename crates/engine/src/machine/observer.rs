//! Listening to the rules as they narrow a step's actions.
//!
//! [`Code::list_step`](super::Code::list_step) is the one place that says what is legal. The moves on offer pass the
//! `forbid move` rules, then each `prefer` rule, then the rules that look to the end of the turn. An observer is told
//! of each action that a stage takes away.

use houserules_rules::EntryId;

use crate::{Action, Attack, Effect, Refusal};

pub trait Observer: Copy {
    /// With an observer there are no shortcuts: no accelerator answers, and the `forbid move` rules judge each move
    /// one by one. The code must have been built for that.
    const IS_PRESENT: bool;

    /// Each `forbid move` rule that holds is told of. Any later stage tells of an action once.
    fn refuse(self, _tried: Action, _refusal: Refusal) {}

    /// A line of play that is being looked at ends as this `forbid turn` rule forbids.
    fn forbid_turn(self, _rule: EntryId, _attack: Option<Attack>) {}

    /// All the lines from an action have been looked at.
    fn looked_ahead(self, _tried: Action, _can_end: bool) {}
}

/// Has no size, and leaves no trace in the compiled code.
#[derive(Clone, Copy)]
pub struct Unobserved;

impl Observer for Unobserved {
    const IS_PRESENT: bool = false;
}

/// What expressions and steps leave for an observer. Only code that is built for one writes here.
#[derive(Clone, Default)]
pub(crate) struct Trace {
    /// The latest capture that `attacked` found.
    pub attack: Option<Attack>,
    /// The rules that changed something, and the endings that held.
    pub effects: Vec<Effect>,
    /// Whether each effect says what it changed.
    pub wants_changes: bool,
    /// How many `show` steps have run. They change nothing, and yet they count.
    pub shows: usize,
}
