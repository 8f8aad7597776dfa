//! The compiled engine for games of steps and chains of jumps.
//!
//! `lower` turns what it can prove about the rules into the tables of the other modules. Each layer is of use without
//! the next, and the machine does the rest:
//!
//! 1. A [`Gait`](gait::Gait) generates the moves of one rule and kind.
//! 2. A [`Stage`] lists what is legal at one step of the turn.
//! 3. [`Chains`](chain::Chains) follow captures to their ends, to compare or count them.

mod board;
mod chain;
mod gait;
mod lower;
mod replies;
mod stage;

use houserules_engine::Action;
use houserules_engine::bits::Bits;
use houserules_engine::cpu::{Cpu, Portable};
use houserules_engine::machine::{
    Accelerator, Code, Exposure, MoveStep, OfferCode, Offered, Replies, State, Unobserved,
};
use houserules_rules::PlayerId;

use crate::Lowered;
use board::Board;
use gait::Gait;
use stage::Stage;

struct Tables<B> {
    /// For each pattern. One that is left to the machine has none.
    gaits: Vec<Vec<Gait<B>>>,
    /// For each op.
    stages: Vec<Option<Stage<B>>>,
}

struct Draughts<B, C> {
    cpu: C,
    tables: Tables<B>,
}

/// `None` for a game that is not one of steps and jumps.
pub(crate) fn accelerate<B: Bits>(code: &Code<B>) -> Option<Lowered<B>> {
    let (tables, interpreted) = lower::tables(code)?;
    let accelerator: Box<dyn Accelerator<B>> = match code.cpu {
        Some(cpu) => Box::new(Draughts { cpu, tables }),
        None => Box::new(Draughts { cpu: Portable, tables }),
    };
    Some(Lowered { accelerator, foresights: Vec::new(), interpreted })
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

    fn movers(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>, places: B) -> Option<B> {
        let board = Board::read(&code.layout, state, offer.player);
        let gaits = offer.moves.iter().flat_map(|offered| self.tables.gaits_of(offered));
        let add = |movers, gait: &Gait<B>| movers | gait.able(&board, places, gait.marks(state));
        self.tables.covers(offer).then(|| gaits.fold(B::NONE, add))
    }

    fn attacked(&self, _: &Code<B>, _: &mut State<B>, _: PlayerId, _: B) -> Option<bool> {
        None
    }

    fn expose(&self, _: &Code<B>, _: &State<B>, _: (PlayerId, B), exposure: &mut Exposure<B>) {
        exposure.add_lines(B::ALL);
    }

    fn count_replies(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        player: PlayerId,
        moves: &mut [Action],
    ) -> Option<Replies> {
        let (cpu, stage) = (self.cpu, self.tables.stage(state).filter(|stage| stage.player != player)?);
        cpu.run(
            #[inline(always)]
            move || stage.count_replies(cpu, code, state, moves),
        )
    }

    fn count_last_moves(&self, code: &Code<B>, state: &mut State<B>, _: &MoveStep<B>) -> u64 {
        let (cpu, Some(stage)) = (self.cpu, self.tables.stage(state)) else { return 0 };
        cpu.run(
            #[inline(always)]
            move || stage.count(cpu, code, state).unwrap_or(0),
        )
    }
}
