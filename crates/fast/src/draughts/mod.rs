//! The compiled engine for games of steps and chains of jumps.
//!
//! `lower` turns what it can prove about the rules into the tables of the other modules. Each layer is of use without
//! the next, and the machine does the rest:
//!
//! 1. A [`Gait`](gait::Gait) generates the moves of one rule and kind.
//! 2. A [`Stage`] lists what is legal at one step of the turn.
//! 3. [`Chains`](chain::Chains) follow captures to their ends, to compare or count them.
//! 4. A [`Course`] plays whole turns, so that `perft` never goes back to the machine.

mod board;
mod chain;
mod columns;
mod count;
mod gait;
mod lower;
mod stage;

use houserules_engine::bits::Bits;
use houserules_engine::machine::{Accelerator, Code, MoveStep, OfferCode, Offered, State, Unobserved};
use houserules_engine::{Action, Rng};
use houserules_rules::PlayerId;

use crate::Lowered;
use crate::cpu::{Cpu, Modern, Portable};
use board::Board;
use count::Course;
use gait::Gait;
use stage::Stage;

struct Tables<B> {
    /// For each pattern. One that is left to the machine has none.
    gaits: Vec<Vec<Gait<B>>>,
    /// For each op.
    stages: Vec<Option<Stage<B>>>,
    /// For each player.
    courses: Option<[Course<B>; 2]>,
}

struct Draughts<B, C> {
    cpu: C,
    tables: Tables<B>,
}

/// `None` for a game that is not one of steps and jumps.
pub(crate) fn accelerate<B: Bits>(code: &Code<B>) -> Option<Lowered<B>> {
    let (tables, interpreted) = lower::tables(code)?;
    let accelerator: Box<dyn Accelerator<B>> = match Modern::detect() {
        Some(cpu) => Box::new(Draughts { cpu, tables }),
        None => Box::new(Draughts { cpu: Portable, tables }),
    };
    Some(Lowered { accelerator, interpreted })
}

impl<B: Bits> Tables<B> {
    /// Empty if the machine has to generate these moves.
    #[inline(always)]
    fn gaits_of(&self, offered: &Offered<B>) -> &[Gait<B>] {
        if offered.sieve.is_none() { &self.gaits[usize::from(offered.pattern)] } else { &[] }
    }

    #[inline(always)]
    fn covers(&self, offer: &OfferCode<B>) -> bool {
        offer.moves.iter().all(|offered| !self.gaits_of(offered).is_empty())
    }

    /// The stage at which the game waits.
    #[inline(always)]
    fn stage(&self, state: &State<B>) -> Option<&Stage<B>> {
        self.stages[state.head.op as usize].as_ref()
    }
}

impl<B: Bits, C: Cpu> Accelerator<B> for Draughts<B, C> {
    fn list_moves(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>, out: &mut Vec<Action>) -> bool {
        if !self.tables.covers(offer) {
            return false;
        }
        let (from, board) = (offer.from.get(code, state), Board::read(&code.layout, state, offer.player));
        for gait in offer.moves.iter().flat_map(|offered| self.tables.gaits_of(offered)) {
            gait.list(&board, from, gait.marks(state), out);
        }
        code.keep_preferred(state, offer, out, Unobserved);
        true
    }

    fn list_step(&self, code: &Code<B>, state: &mut State<B>, step: &MoveStep<B>, out: &mut Vec<Action>) -> bool {
        self.tables.stage(state).is_some_and(|stage| stage.list(self.cpu, code, state, step, out))
    }

    fn can_move(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>) -> Option<bool> {
        let (from, board) = (offer.from.get(code, state), Board::read(&code.layout, state, offer.player));
        let mut is_covered = true;
        for gaits in offer.moves.iter().map(|offered| self.tables.gaits_of(offered)) {
            if gaits.iter().any(|gait| gait.can_move(&board, from, gait.marks(state))) {
                return Some(true);
            }
            is_covered &= !gaits.is_empty();
        }
        is_covered.then_some(false)
    }

    fn movers(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>, places: B) -> Option<B> {
        let board = Board::read(&code.layout, state, offer.player);
        let gaits = offer.moves.iter().flat_map(|offered| self.tables.gaits_of(offered));
        let add = |movers, gait: &Gait<B>| movers | gait.able(&board, places, gait.marks(state));
        self.tables.covers(offer).then(|| gaits.fold(B::NONE, add))
    }

    fn attacked(&self, _: &Code<B>, _: &mut State<B>, _: PlayerId, _: B) -> Option<bool> {
        None
    }

    fn random_action(&self, code: &Code<B>, state: &mut State<B>, step: &MoveStep<B>, rng: &mut Rng) -> Option<Action> {
        self.tables.stage(state)?.draw(self.cpu, code, state, step, rng)
    }

    fn count_turns(&self, code: &Code<B>, state: &mut State<B>, depth: u32) -> Option<u64> {
        count::turns(self.cpu, &self.tables, code, state, depth)
    }
}
