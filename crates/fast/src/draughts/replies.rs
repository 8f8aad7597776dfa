//! Counting a player's turns in many positions that differ from one by a step of the opponent.

use houserules_engine::bits::Bits;
use houserules_engine::cpu::Cpu;
use houserules_engine::machine::{Code, Replies, State};
use houserules_engine::{Action, Move};

use super::board::{Board, Kind};
use super::gait::{Gait, LANES};
use super::stage::Stage;

/// The places next to pieces that do not fly, a set for each direction. No move of the opponent changes them.
struct Front<B> {
    /// Where the pieces step, if it is empty.
    steps: [B; LANES],
    /// What they jump if it is an enemy, each with the rotation that leads to the landing.
    jumps: [(B, u32); LANES],
    landings: B,
}

impl<B: Bits> Front<B> {
    /// `None` unless the pieces have one short gait that steps and one that jumps.
    #[inline(always)]
    fn new(stage: &Stage<B>, board: &Board<B>) -> Option<Self> {
        fn only<'g, B: Bits>(gaits: &'g [Gait<B>], board: &Board<B>) -> Option<(&'g Gait<B>, B)> {
            let mut used =
                gaits.iter().map(|gait| (gait, gait.movers(board, B::ALL))).filter(|(_, movers)| movers.any());
            let is_short = |(gait, _): &(&Gait<B>, B)| !gait.approaches && !gait.overshoots && gait.immune.is_empty();
            used.next().filter(|first| is_short(first) && used.next().is_none())
        }
        let ((step, steppers), (jump, jumpers)) = (only(&stage.steps, board)?, only(&stage.jumps, board)?);
        Some(Self {
            steps: step.lanes.each_ref().map(|lane| (steppers & lane.origins).rotate(lane.by) & step.landings),
            jumps: jump.lanes.each_ref().map(|lane| ((jumpers & lane.origins).rotate(lane.by) & jump.victims, lane.by)),
            landings: jump.landings,
        })
    }

    #[inline(always)]
    fn can_jump(&self, board: &Board<B>) -> bool {
        let ends = self.jumps.iter().fold(B::NONE, |all, &(near, by)| all | (near & board.enemy).rotate(by));
        (ends & self.landings & !board.occupied()).any()
    }

    #[inline(always)]
    fn count_steps(&self, board: &Board<B>) -> u32 {
        self.steps.iter().map(|&ends| (ends & !board.occupied()).count()).sum()
    }
}

impl<B: Bits> Stage<B> {
    /// As [`Accelerator::count_replies`](houserules_engine::machine::Accelerator::count_replies), for the opponent.
    #[inline(always)]
    pub fn count_replies(
        &self,
        cpu: impl Cpu,
        code: &Code<B>,
        state: &State<B>,
        moves: &mut [Action],
    ) -> Option<Replies> {
        (self.is_countable(state) && self.others.is_none()).then_some(())?;
        let before = Board::read(&code.layout, state, self.player);
        let after = |made: &Move| {
            let mut board = before;
            board.enemy ^= B::one(made.from) | B::at(made.to);
            board.set_kind(B::at(made.to), &Kind::new(made.piece));
            board
        };
        let Some(front) = Front::new(self, &before) else {
            return Some(Replies::sum(
                moves,
                #[inline(always)]
                |made| self.count_on(cpu, code, state, after(made)).unwrap_or(0),
            ));
        };
        let start = self.trail(code, state, before);
        Some(Replies::sum(
            moves,
            #[inline(always)]
            |made| {
                let board = after(made);
                let steps = u64::from(front.count_steps(&board));
                if !front.can_jump(&board) {
                    return steps;
                }
                let Some(((chains, trail), choice)) = start.zip(self.choice) else { return 0 };
                let jumps = self.count_jumps(cpu, (chains, trail.on(board)));
                jumps.map_or(0, |jumps| if choice.is_forced { jumps } else { jumps + steps })
            },
        ))
    }
}
