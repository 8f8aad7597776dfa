//! Turns expressions into closures. The commonest shapes need no call: they are read straight from the state.

mod cards;
mod choices;
mod conditions;
mod counters;
mod hooks;
mod lines;
mod numbers;
mod secrets;
mod selecting;
mod sets;
mod statements;
mod work;

use std::borrow::Cow;

use houserules_rules::{EntryId, Offer, Rules, Slot};

pub(super) use choices::menu;
pub use conditions::CondCode;
pub(super) use hooks::Hook;
pub use numbers::NumCode;
pub(super) use secrets::{HiddenCode, SubjectCode};
pub(super) use selecting::{Each, Selector};
pub use sets::{SelectionCode, SetCode, Window};
pub use statements::StmtCode;

use super::layout::Layout;
use super::{Code, State};
use crate::bits::Bits;
use crate::plan::Plan;

pub type Function<B, T> = Box<dyn Fn(&Code<B>, &mut State<B>) -> T + Send + Sync>;

/// How many parts the code of a game may have.
pub(super) const ROOM: usize = 2_000_000;
/// Tables and copies that only save time are made while the code has fewer parts than this.
const SMALL_CODE: usize = 100_000;

/// What is certain whenever the code being lowered runs.
#[derive(Clone, Copy)]
pub(super) struct Known<B> {
    /// The move's first choice.
    pub choice: Option<i16>,
    pub mark: Option<(Slot, B)>,
}

impl<B> Known<B> {
    pub const NOTHING: Self = Self { choice: None, mark: None };
}

pub struct Lowering<'a, B> {
    pub rules: &'a Rules,
    pub layout: &'a Layout<B>,
    pub plans: &'a [Plan],
    /// The declaration that a fault is blamed on.
    pub entry: Option<EntryId>,
    /// The plan of the move being judged, which `afterwards` makes.
    pub plan: Option<usize>,
    /// The different offers so far.
    pub(super) offers: Cow<'a, [Offer]>,
    /// Whether the code is to serve an [`Observer`](super::Observer).
    pub(super) is_observed: bool,
    /// How many more parts may be made. At 0 the code is incomplete, and must not run.
    pub(super) room: usize,
    pub(super) known: Known<B>,
    /// The work that nothing pays for yet, in simple parts.
    pub(super) load: usize,
}

impl<'a, B: Bits> Lowering<'a, B> {
    pub fn new(rules: &'a Rules, layout: &'a Layout<B>, plans: &'a [Plan]) -> Self {
        let (offers, known) = (Cow::default(), Known::NOTHING);
        Self { rules, layout, plans, entry: None, plan: None, offers, is_observed: false, room: ROOM, known, load: 0 }
    }

    /// False if there is no room for so many more parts.
    pub(super) fn take_room(&mut self, parts: usize) -> bool {
        self.room = self.room.saturating_sub(parts);
        self.room > 0
    }

    /// Takes room for parts that the code can do without, if there is plenty.
    pub(super) fn afford(&mut self, parts: usize) -> bool {
        ROOM - self.room + parts <= SMALL_CODE && self.take_room(parts)
    }

    pub(super) fn knowing<T>(&mut self, known: Known<B>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.known, known);
        let lowered = lower(self);
        self.known = outer;
        lowered
    }

    pub fn within<T>(&mut self, entry: Option<EntryId>, plan: Option<usize>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.entry, self.plan);
        (self.entry, self.plan) = (entry.or(self.entry), plan);
        let lowered = lower(self);
        (self.entry, self.plan) = outer;
        lowered
    }
}
