//! What is legal at one step of the turn.

use houserules_engine::Action;
use houserules_engine::bits::Bits;
use houserules_engine::cpu::Cpu;
use houserules_engine::machine::layout::Cell;
use houserules_engine::machine::{Code, MoveStep, OfferCode, State, Unobserved};
use houserules_rules::PlayerId;

use super::board::Board;
use super::chain::{Chains, Goal, Memory, SMALL, Score, Search, Trail};
use super::gait::{Gait, Marks};

/// No rule prefers or ranks the steps of a stage, so only its jumps need judging.
pub struct Stage<B> {
    pub player: PlayerId,
    pub steps: Vec<Gait<B>>,
    pub jumps: Vec<Gait<B>>,
    pub others: Option<Others<B>>,
    /// `None` if only the machine can tell which jumps are legal.
    pub choice: Option<Choice>,
    pub chains: Option<Chains<B>>,
    pub memory: Memory,
    /// The counters that must stay small for the rules that chains leave out to be harmless.
    pub counters: Vec<Cell>,
    /// Whether every turn from here is one step or one chain, so that they can be counted.
    pub is_whole_turn: bool,
}

/// The moves that the machine generates.
pub struct Others<B> {
    pub offer: OfferCode<B>,
    /// Whether, like steps, no rule prefers or ranks them.
    pub are_plain: bool,
}

#[derive(Clone, Copy)]
pub struct Choice {
    /// Whether jumps rule out all other moves.
    pub is_forced: bool,
    /// Whether what follows a jump decides if it is legal.
    pub looks_ahead: bool,
}

impl<B: Bits> Stage<B> {
    #[inline(always)]
    pub fn can_jump(&self, board: &Board<B>, from: B, marks: impl Fn(&Gait<B>) -> Marks<B>) -> bool {
        let mut jumpers = B::NONE;
        for gait in &self.jumps {
            jumpers |= gait.jumpers(board, from, marks(gait));
        }
        jumpers.any()
    }

    #[inline(always)]
    pub fn count_steps(&self, board: &Board<B>, from: B, marks: impl Fn(&Gait<B>) -> Marks<B>) -> u32 {
        let mut count = 0;
        for gait in &self.steps {
            gait.each_step(
                board,
                from,
                marks(gait),
                #[inline(always)]
                |bunch| count += bunch.targets.count(),
            );
        }
        count
    }

    /// The chains, and how far one has got. `None` if they cannot be followed from this position.
    #[inline(always)]
    pub fn trail(&self, code: &Code<B>, state: &State<B>, board: Board<B>) -> Option<(&Chains<B>, Trail<B>)> {
        let is_small = |&cell: &Cell| state.cell(cell).abs() <= SMALL;
        let chains = self.chains.as_ref().filter(|_| self.counters.iter().all(is_small))?;
        Some((chains, chains.resume(&code.layout, state, board)?))
    }

    /// As [`Code::list_step`]. False if it declines, and the list is then still empty.
    pub fn list(
        &self,
        cpu: impl Cpu,
        code: &Code<B>,
        state: &mut State<B>,
        step: &MoveStep<B>,
        out: &mut Vec<Action>,
    ) -> bool {
        let (from, board) = (step.offer.from.get(code, state), Board::read(&code.layout, state, self.player));
        let are_plain = self.others.as_ref().is_none_or(|others| others.are_plain);
        let mut is_forced = false;
        if self.can_jump(&board, from, |gait| gait.marks(state)) {
            let Some(choice) = self.choice.filter(|_| are_plain) else { return false };
            is_forced = choice.is_forced;
            self.jumps.iter().for_each(|gait| gait.list(&board, from, gait.marks(state), out));
            if choice.looks_ahead && out.len() > 1 {
                out.clear();
                let lists = |(chains, trail)| list_best_jumps(cpu, chains, &trail, from, out);
                if !self.trail(code, state, board).is_some_and(lists) {
                    out.clear();
                    return false;
                }
            }
        }
        if !is_forced {
            if let Some(others) = &self.others {
                code.list_unforbidden(state, &others.offer, out, Unobserved);
                if !are_plain && !out.is_empty() {
                    out.clear();
                    return false;
                }
            }
            self.steps.iter().for_each(|gait| gait.list(&board, from, gait.marks(state), out));
        }
        out.extend(if out.is_empty() { step.exit_action() } else { step.optional_exit() });
        true
    }

    /// In how many ways the turn can be finished. `None` if only the machine can tell.
    #[inline(always)]
    pub fn count(&self, cpu: impl Cpu, code: &Code<B>, state: &mut State<B>) -> Option<u64> {
        let has_others = |state: &mut _| self.others.as_ref().is_some_and(|others| code.can_move(state, &others.offer));
        (self.is_countable(state) && !has_others(state)).then_some(())?;
        self.count_on(cpu, code, state, Board::read(&code.layout, state, self.player))
    }

    #[inline(always)]
    pub fn is_countable(&self, state: &State<B>) -> bool {
        self.is_whole_turn && !(state.set(self.memory.jumped) | state.set(self.memory.barred)).any()
    }

    /// As [`Self::count`], with the pieces of this board and all else as in the state.
    #[inline(always)]
    pub fn count_on(&self, cpu: impl Cpu, code: &Code<B>, state: &State<B>, board: Board<B>) -> Option<u64> {
        let can_jump = self.can_jump(&board, B::ALL, |_| Marks::NONE);
        let jumps = if can_jump { self.count_jumps(cpu, self.trail(code, state, board)?)? } else { 0 };
        if can_jump && self.choice?.is_forced {
            return Some(jumps);
        }
        Some(jumps + u64::from(self.count_steps(&board, B::ALL, |_| Marks::NONE)))
    }

    /// The number of legal chains.
    #[inline(always)]
    pub fn count_jumps(&self, cpu: impl Cpu, (chains, trail): (&Chains<B>, Trail<B>)) -> Option<u64> {
        let mut search = Search::new(cpu, chains);
        let jumps = search.explore(&chains.first, &trail, B::ALL).1;
        (!search.gave_up()).then_some(jumps)
    }
}

/// Fills an empty list. False if the search gave up.
fn list_best_jumps<B: Bits>(
    cpu: impl Cpu,
    chains: &Chains<B>,
    trail: &Trail<B>,
    from: B,
    out: &mut Vec<Action>,
) -> bool {
    let (mut search, mut best) = (Search::new(cpu, chains), Score::MIN);
    chains.each_jump(&chains.first, trail, from, |link, jump, to| {
        let score = if chains.goal == Goal::Free { best } else { search.follow(trail, link, jump, to).0 };
        if score > best {
            out.clear();
            best = score;
        }
        if score == best {
            out.push(link.gait.action(jump, to));
        }
    });
    !search.gave_up()
}
