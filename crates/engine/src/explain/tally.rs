//! How often each rule comes into play.

use houserules_rules::{EntryId, LimitKind};

use super::refuse::Inquiry;
use crate::bits::Bits;
use crate::interpreter::with_width;
use crate::machine::{Code, Op, State};
use crate::{Action, Game, Position};

/// Counts for each declaration the actions at which it came into play: a move that was made, a step that was taken, a
/// rule that changed something or took away a move, an ending that held.
pub struct Tally(Box<dyn Counter>);

impl Tally {
    /// For games that go on from where this one stands.
    pub fn new(game: &dyn Game) -> Self {
        let rules = game.rules().clone();
        Self(with_width!(rules, B => {
            let code = Code::<B>::build(rules, true);
            let state = State::new(&code.layout, code.rules.locals);
            Box::new(Counting { inquiry: Inquiry::new(&code), code, state, start: game.position(), counts: Vec::new() })
        }))
    }

    /// The counts of one game, by [`EntryId`].
    pub fn count(&mut self, actions: &[Action]) -> &[u32] {
        self.0.count(actions)
    }
}

trait Counter: Send {
    fn count(&mut self, actions: &[Action]) -> &[u32];
}

struct Counting<B> {
    code: Code<B>,
    inquiry: Inquiry<B>,
    state: Box<State<B>>,
    start: Position,
    counts: Vec<u32>,
}

impl<B: Bits> Counter for Counting<B> {
    fn count(&mut self, actions: &[Action]) -> &[u32] {
        self.counts = vec![0; self.code.rules.entries.len()];
        let loaded = self.code.load(&mut self.state, &self.start).is_ok();
        for &action in actions.iter().filter(|_| loaded) {
            let mut fired = self.before(action);
            self.state.fired.clear();
            self.code.apply(&mut self.state, action);
            fired.append(&mut self.state.fired);
            fired.sort_unstable();
            fired.dedup();
            fired.iter().for_each(|entry| self.counts[entry.index()] += 1);
        }
        &self.counts
    }
}

impl<B: Bits> Counting<B> {
    /// The rules that shape the choice of this action.
    fn before(&mut self, action: Action) -> Vec<EntryId> {
        let (code, state) = (&self.code, &mut *self.state);
        let op = &code.ops[state.head.op as usize];
        let mut fired: Vec<_> = op.entry().into_iter().collect();
        let Op::Move(step) = op else { return fired };
        let (offer, player) = (&step.offer, step.offer.player);
        if let Action::Move(made) = action {
            fired.push(code.rules.moves[made.rule.index()].entry);
            fired.extend(self.inquiry.promotion(code, state, code.pattern_of(player, &made), made));
        }
        state.work = 0;
        self.inquiry.each_forbidding(code, state, offer, |entry| fired.push(entry));

        let mut list = Vec::new();
        code.list_unforbidden(state, offer, &mut list);
        let limits = code.rules.sides[player.index()].limits.iter();
        for (rule, limit) in limits.filter(|limit| matches!(limit.kind, LimitKind::Prefer { .. })).enumerate() {
            let before = list.len();
            code.prefer(state, offer, rule, &mut list);
            fired.extend((list.len() < before).then_some(limit.entry));
        }
        let goals = &code.goals[player.index()];
        if !goals.is_empty() && !step.random {
            for &tried in list.iter().filter(|_| !goals.forbidden.is_empty()) {
                if code.outlook(state, player, tried).is_none() {
                    fired.extend(Inquiry::dead_end(code, state, player, tried));
                }
            }
            list.extend(step.optional_exit());
            code.keep_best(state, player, &mut list, |rule, _| fired.push(goals.most[rule].0));
        }
        // Asking so much more than play does may be too much work, which is no fault of the game.
        state.fault = None;
        fired
    }
}
