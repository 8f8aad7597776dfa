//! Turns expressions into closures. The commonest shapes need no call: they are read straight from the state.

mod conditions;
mod numbers;
mod sets;
mod statements;

use houserules_rules::{EntryId, Node, Offer, Rules};

pub use conditions::CondCode;
pub use numbers::NumCode;
pub use sets::{SelectionCode, SetCode, Window};
pub use statements::StmtCode;

use super::layout::Layout;
use super::{Code, State};
use crate::bits::Bits;
use crate::plan::{self, Plan};

pub type Function<B, T> = Box<dyn Fn(&Code<B>, &mut State<B>) -> T + Send + Sync>;

/// How many parts the code of a game may have.
pub(super) const ROOM: usize = 2_000_000;

pub struct Lowering<'a, B> {
    pub rules: &'a Rules,
    pub layout: &'a Layout<B>,
    pub plans: &'a [Plan],
    /// The declaration that a fault is blamed on.
    pub entry: Option<EntryId>,
    /// The plan of the move being judged, which `afterwards` makes.
    pub plan: Option<usize>,
    /// The different offers so far.
    pub(super) offers: Vec<Offer>,
    /// Whether rules note in [`State::fired`] that they changed something.
    pub(super) tallies: bool,
    /// How many more parts may be made. At 0 the code is incomplete, and must not run.
    pub(super) room: usize,
}

impl<'a, B: Bits> Lowering<'a, B> {
    pub fn new(rules: &'a Rules, layout: &'a Layout<B>, plans: &'a [Plan]) -> Self {
        Self { rules, layout, plans, entry: None, plan: None, offers: Vec::new(), tallies: false, room: ROOM }
    }

    /// False if there is no room for so many more parts.
    pub(super) fn take_room(&mut self, parts: usize) -> bool {
        self.room = self.room.saturating_sub(parts);
        self.room > 0
    }

    pub fn within<T>(&mut self, entry: Option<EntryId>, plan: Option<usize>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.entry, self.plan);
        (self.entry, self.plan) = (entry.or(self.entry), plan);
        let lowered = lower(self);
        (self.entry, self.plan) = outer;
        lowered
    }
}

/// The work of one round of a loop with this body.
fn weight<'a>(body: impl IntoIterator<Item = Node<'a>>) -> usize {
    1 + body.into_iter().map(plan::size).sum::<usize>() / 16
}
