//! The moves that a step offers, and the conditions on them, as code.

use std::sync::{Arc, OnceLock};

use houserules_rules::{Cond, EntryId, LimitKind, Offer, PlayerId};

use super::sources::Sources;
use crate::bits::Bits;
use crate::machine::lower::{CondCode, Known, Lowering, SetCode, menu};
use crate::machine::{Code, State};
use crate::plan::{Reads, Sieve};
use crate::{Attack, Move};

/// Inside so many questions, the `forbid move` rules that try moves are left out. A rule like "after a move, if the
/// other player cannot move…" would otherwise ask for ever.
const DEEPEST_FORBID: u8 = 5;

/// How many different offers an accelerator is told of.
const MOST_OFFERS: usize = 64;

/// A [`Sieve`] as code.
pub struct SieveCode<B> {
    pub gates: Vec<CondCode<B>>,
    pub from: SetCode<B>,
    pub to: SetCode<B>,
    pub victim: SetCode<B>,
    pub rest: Vec<Clause<B>>,
    /// Whether it has any gate or set.
    pub(super) narrows: bool,
}

/// Tells whether a move meets a clause without making it. `None` if it cannot.
pub type Foresight<B> = Arc<dyn Fn(&Code<B>, &mut State<B>, &Move) -> Option<bool> + Send + Sync>;

pub struct Clause<B> {
    /// An accelerator may set a better one.
    pub foresight: Option<Foresight<B>>,
    cond: CondCode<B>,
    /// It is of a `forbid move` rule that asks `can`.
    asks: bool,
    /// It is of a `forbid move` rule that tries moves.
    tries: bool,
}

impl<B: Bits> Clause<B> {
    /// For the move in focus. `asking` is as the state had it before that move was taken up.
    #[inline(always)]
    fn is_met(&self, code: &Code<B>, state: &mut State<B>, asking: bool) -> bool {
        state.asking = asking || self.asks;
        self.asks && asking || self.tries && state.questions >= DEEPEST_FORBID || self.cond.holds(code, state)
    }

    #[inline(always)]
    pub fn lets_through(&self, code: &Code<B>, state: &mut State<B>, tried: &Move) -> bool {
        // Deep inside questions, and inside `attacked`, some rules are left out.
        let foresight = self.foresight.as_ref().filter(|_| state.questions < DEEPEST_FORBID && !state.attacking);
        let foreseen = foresight.and_then(|foresight| foresight(code, state, tried));
        foreseen.unwrap_or_else(|| self.is_met_by(code, state, tried))
    }

    #[inline(never)]
    fn is_met_by(&self, code: &Code<B>, state: &mut State<B>, tried: &Move) -> bool {
        let (outer, asking) = (state.head.now, state.asking);
        state.focus(*tried);
        let is_met = self.is_met(code, state, asking);
        state.asking = asking;
        state.focus(outer);
        is_met
    }

    /// Judges a move by this clause alone. Play might never have come to it, so no fault comes of that.
    ///
    /// # Errors
    /// If the move fails, with any attack that was found.
    pub(crate) fn judge(&self, code: &Code<B>, state: &mut State<B>, tried: Move) -> Result<(), Option<Attack>> {
        let (outer, asking, fault) = (state.head.now, state.asking, state.fault);
        state.focus(tried);
        state.trace.attack = None;
        let is_met = self.is_met(code, state, asking);
        (state.asking, state.fault) = (asking, fault);
        state.focus(outer);
        if is_met { Ok(()) } else { Err(state.trace.attack) }
    }
}

impl<B: Bits> SieveCode<B> {
    /// The places that it leaves to start from, to end on and to take. `None` if a gate is shut.
    #[inline(always)]
    pub(super) fn places(&self, code: &Code<B>, state: &mut State<B>) -> Option<[B; 3]> {
        for gate in &self.gates {
            gate.holds(code, state).then_some(())?;
        }
        Some([self.from.get(code, state), self.to.get(code, state), self.victim.get(code, state)])
    }

    /// Whether a move that fits the gates and the sets meets the other conditions.
    #[inline(always)]
    pub fn lets_through(&self, code: &Code<B>, state: &mut State<B>, tried: &Move) -> bool {
        for clause in &self.rest {
            if !clause.lets_through(code, state, tried) {
                return false;
            }
        }
        true
    }
}

pub struct Offered<B> {
    pub pattern: u16,
    /// The condition of the offer, unless it always holds.
    pub sieve: Option<SieveCode<B>>,
}

pub struct OfferCode<B> {
    /// An index into [`Code::offers`], or beyond them for an offer that was lowered later.
    pub id: usize,
    pub player: PlayerId,
    pub from: SetCode<B>,
    pub moves: Vec<Offered<B>>,
    /// The `prefer` rules that can tell these moves apart.
    pub prefers: Vec<usize>,
    pub(super) condition: Cond,
    pub(super) sources: OnceLock<Sources<B>>,
}

impl<B: Bits> Lowering<'_, B> {
    pub fn sieve(&mut self, sieve: &Sieve) -> SieveCode<B> {
        let gates = |lowering: &mut Self| sieve.gates.iter().map(|gate| lowering.cond(gate)).collect();
        let plans = self.plans;
        let (gates, to) = match self.plan.and_then(|plan| menu(&plans[plan])) {
            Some(menu) => (Vec::new(), self.entries_where(menu, |lowering, _| CondCode::all(gates(lowering)))),
            None => (gates(self), self.all_of(&sieve.to)),
        };
        SieveCode {
            narrows: !sieve.gates.is_empty() || [&sieve.from, &sieve.to, &sieve.victim].iter().any(|it| !it.is_empty()),
            gates,
            to,
            from: self.all_of(&sieve.from),
            victim: self.all_of(&sieve.victim),
            rest: sieve.rest.iter().map(|(entry, cond)| self.clause(*entry, cond)).collect(),
        }
    }

    /// `entry` is the `forbid move` rule that the condition comes from, if any.
    pub(crate) fn clause(&mut self, entry: Option<EntryId>, cond: &Cond) -> Clause<B> {
        let reads = if entry.is_some() { Reads::cond(cond) } else { Reads::NOTHING };
        let (is_negated, asked) = if let Cond::Not(inner) = cond { (true, &**inner) } else { (false, cond) };
        Clause {
            foresight: match asked {
                Cond::Afterwards(inner) if !Reads::cond(inner).any(Reads::MOVE) => {
                    self.within(entry, self.plan, |lowering| lowering.foresight(inner, is_negated))
                }
                _ => None,
            },
            cond: self.within(entry, self.plan, |lowering| lowering.cond(cond)),
            asks: reads.any(Reads::CAN),
            tries: reads.any(Reads::CAN | Reads::AFTERWARDS),
        }
    }

    #[inline(never)]
    pub fn offer(&mut self, offer: &Offer) -> OfferCode<B> {
        let (rules, plans, mut moves) = (self.rules, self.plans, Vec::new());
        let parts = crate::plan::size(houserules_rules::Node::Cond(&offer.condition));
        for (index, plan) in plans.iter().enumerate().filter(|(_, plan)| plan.player == offer.player) {
            // `from` asks for a piece to move.
            let fits = offer.from.is_none() || matches!(plan.rule.form, houserules_rules::Form::Go { .. });
            if !fits || !offer.moves.contains(&plan.id) || !self.take_room(parts) {
                continue;
            }
            let sieve = match plan.facts.cond(&offer.condition) {
                Cond::Const(false) => continue,
                Cond::Const(true) => None,
                cond => Some(self.within(None, Some(index), |lowering| {
                    // The condition is about other moves than the one in hand.
                    lowering.knowing(Known::NOTHING, |lowering| lowering.sieve(&Sieve::of(rules, plan, &cond)))
                })),
            };
            moves.push(Offered { pattern: index as u16, sieve });
        }
        let conditions = rules.sides[offer.player.index()].limits.iter().filter_map(|limit| match &limit.kind {
            LimitKind::Prefer { condition, .. } => Some(condition),
            _ => None,
        });
        let tells_apart = |condition: &Cond| {
            let always = |holds| {
                moves
                    .iter()
                    .all(|offered| plans[usize::from(offered.pattern)].facts.cond(condition) == Cond::Const(holds))
            };
            !always(true) && !always(false)
        };
        let prefers =
            conditions.enumerate().filter(|(_, condition)| tells_apart(condition)).map(|(index, _)| index).collect();
        let from = offer.from.as_ref().map_or(SetCode::fixed(B::ALL), |from| self.set(from));
        let id = self.offers.iter().take(MOST_OFFERS).position(|known| known == offer).unwrap_or(self.offers.len());
        if id == self.offers.len() && id < MOST_OFFERS {
            self.offers.to_mut().push(offer.clone());
        }
        OfferCode {
            id,
            player: offer.player,
            from,
            moves,
            prefers,
            condition: offer.condition.clone(),
            sources: OnceLock::new(),
        }
    }
}
