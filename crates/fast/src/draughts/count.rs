//! Counts sequences of whole turns.

use houserules_engine::bits::Bits;
use houserules_engine::machine::lower::CondCode;
use houserules_engine::machine::{Code, State};
use houserules_engine::{Next, Piece};
use houserules_rules::{KindId, PlayerId};

use super::Tables;
use super::board::{Board, Kind, opponent};
use super::chain::{Chains, Ends, Search, Trail};
use super::columns::Columns;
use super::gait::{Marks, Singles};
use super::stage::Stage;
use crate::cpu::Cpu;

/// Counting deeper could take a counter that is left out beyond its bounds.
const DEEPEST: u32 = 64;

/// All that a player's turn does besides its moves, as far as it bears on later turns.
pub struct Course<B> {
    /// The op of the stage with which the turn begins.
    pub op: u32,
    /// The tally at that point.
    pub tally: i32,
    /// The `after turn` rules.
    pub closing: Vec<Closing<B>>,
    /// What ends the game before this turn, besides having no move. It depends on the pieces alone.
    pub ending: Option<CondCode<B>>,
}

pub enum Closing<B> {
    /// The pieces that were jumped leave the board.
    Sweep,
    /// The player's pieces of one kind on some places change.
    Crown { kind: Kind<B>, places: B, into: Kind<B> },
}

/// One player's tables.
struct Seat<'a, B> {
    player: PlayerId,
    stage: &'a Stage<B>,
    chains: &'a Chains<B>,
    is_forced: bool,
    tally: i32,
    closing: &'a [Closing<B>],
    ending: Option<&'a CondCode<B>>,
}

struct Counter<'a, B, C> {
    cpu: C,
    code: &'a Code<B>,
    /// Only for judging endings.
    state: &'a mut State<B>,
    ends: Vec<Trail<B>>,
    columns: Option<Box<Columns>>,
    gave_up: bool,
}

/// As [`Accelerator::count_turns`](houserules_engine::machine::Accelerator::count_turns). It declines in the middle of a
/// turn, and the caller then asks again after each way to finish it.
pub fn turns<B: Bits>(
    cpu: impl Cpu,
    tables: &Tables<B>,
    code: &Code<B>,
    state: &mut State<B>,
    depth: u32,
) -> Option<u64> {
    let stage = tables.stage(state).filter(|stage| stage.is_whole_turn && (1..=DEEPEST).contains(&depth))?;
    let board = Board::read(&code.layout, state, stage.player);
    let (chains, trail) = stage.trail(code, state, board).filter(|(_, trail)| trail.is_fresh())?;
    if !matches!(state.head.status, Next::Choose(_)) {
        return None;
    }
    if depth == 1 {
        state.work = 0;
        if stage.others.as_ref().is_some_and(|others| code.can_move(state, &others.offer)) {
            return None;
        }
        let seat = Seat::new(stage, chains, trail.tally)?;
        let mut counter = Counter { cpu, code, state, ends: Vec::new(), columns: None, gave_up: false };
        let count = cpu.run(
            #[inline(always)]
            || counter.last_turns(&seat, &board),
        );
        // With no move and no ending the rules are at fault.
        return (count > 0 && !counter.gave_up).then_some(count);
    }
    let (courses, head) = (tables.courses.as_ref()?, state.head);
    let course = &courses[stage.player.index()];
    if head.begun || head.next.is_some() || (head.op, trail.tally) != (course.op, course.tally) {
        return None;
    }
    let seat = |player: PlayerId| {
        let course = &courses[player.index()];
        let stage = tables.stages[course.op as usize].as_ref()?;
        let seat = Seat::new(stage, stage.chains.as_ref()?, course.tally)?;
        Some(Seat { closing: &course.closing, ending: course.ending.as_ref(), ..seat })
    };
    let (mover, waiter) = (seat(stage.player)?, seat(opponent(stage.player))?);
    waiter
        .stage
        .trail(code, state, board.turned())
        .filter(|(_, trail)| trail.is_fresh() && trail.tally == waiter.tally)?;
    let columns = if code.layout.stacked.any() { Some(Columns::read(&code.layout, state)?) } else { None };
    state.save();
    let mut counter = Counter { cpu, code, state, ends: Vec::new(), columns, gave_up: false };
    let count = counter.turns(&mover, &waiter, board, depth);
    let gave_up = counter.gave_up;
    state.restore();
    (!gave_up).then_some(count)
}

impl<'a, B> Seat<'a, B> {
    fn new(stage: &'a Stage<B>, chains: &'a Chains<B>, tally: i32) -> Option<Self> {
        let is_forced = stage.choice?.is_forced;
        Some(Self { player: stage.player, stage, chains, is_forced, tally, closing: &[], ending: None })
    }
}

impl<B: Bits, C: Cpu> Counter<'_, B, C> {
    /// Gathers the legal chains, and answers whether they rule out the steps.
    #[inline(always)]
    fn gather(cpu: C, seat: &Seat<B>, board: &Board<B>, ends: &mut impl Ends<B>, gave_up: &mut bool) -> bool {
        if !seat.stage.can_jump(board, B::ALL, |_| Marks::NONE) {
            return false;
        }
        let mut search = Search::new(cpu, seat.chains, ends);
        search.explore(&seat.chains.first, &Trail::new(*board, seat.tally), B::ALL);
        *gave_up |= search.gave_up();
        seat.is_forced
    }

    #[inline(always)]
    fn last_turns(&mut self, seat: &Seat<B>, board: &Board<B>) -> u64 {
        let mut chains = 0usize;
        if Self::gather(self.cpu, seat, board, &mut chains, &mut self.gave_up) {
            return chains as u64;
        }
        chains as u64 + u64::from(seat.stage.count_steps(board, B::ALL, |_| Marks::NONE))
    }

    /// For a depth of two or more.
    #[inline(always)]
    fn turns(&mut self, mover: &Seat<B>, waiter: &Seat<B>, board: Board<B>, depth: u32) -> u64 {
        self.cpu.run(
            #[inline(always)]
            || {
                let (start, mut count) = (self.ends.len(), 0);
                let is_forced = Self::gather(self.cpu, mover, &board, &mut self.ends, &mut self.gave_up);
                while self.ends.len() > start
                    && let Some(end) = self.ends.pop()
                {
                    count += self.after_chain(mover, waiter, &board, &end, depth);
                }
                if is_forced || self.gave_up {
                    return count;
                }
                for gait in &mover.stage.steps {
                    gait.each_step(
                        &board,
                        B::ALL,
                        Marks::NONE,
                        #[inline(always)]
                        |bunch| {
                            for to in Singles(bunch.targets) {
                                let from = bunch.origin(to);
                                count += self.after_step(mover, waiter, gait.moved(&board, from, to), from, to, depth);
                            }
                        },
                    );
                }
                count
            },
        )
    }

    #[inline(always)]
    fn after_step(
        &mut self,
        mover: &Seat<B>,
        waiter: &Seat<B>,
        mut board: Board<B>,
        from: B,
        to: B,
        depth: u32,
    ) -> u64 {
        for closing in mover.closing {
            closing.crown(&mut board);
        }
        // The last turn sees only the tops.
        let Some(columns) = self.columns.as_mut().filter(|_| depth > 2) else {
            return self.hand_over(mover, waiter, board, depth);
        };
        let changes = columns.changes();
        columns.carry(from, to);
        let count = self.next_turns(mover, waiter, board, depth, false);
        self.rewind(changes);
        count
    }

    #[inline(always)]
    fn after_chain(&mut self, mover: &Seat<B>, waiter: &Seat<B>, before: &Board<B>, end: &Trail<B>, depth: u32) -> u64 {
        let (mut board, mut changes) = (end.board, 0);
        if let Some(columns) = &mut self.columns {
            changes = columns.changes();
            columns.carry(end.origin(before), end.at);
            for index in (0..if mover.chains.imprisons { end.jumped.count() } else { 0 }).rev() {
                let kind = KindId((end.prisoners >> (2 * index)) as u8 & 3);
                columns.put_under(end.at, Piece { owner: waiter.player, kind });
            }
        }
        for closing in mover.closing {
            match closing {
                Closing::Sweep => self.sweep(mover.player, &mut board, end.jumped),
                Closing::Crown { .. } => closing.crown(&mut board),
            }
        }
        let count = self.hand_over(mover, waiter, board, depth);
        self.rewind(changes);
        count
    }

    #[inline(always)]
    fn sweep(&mut self, player: PlayerId, board: &mut Board<B>, jumped: B) {
        board.enemy &= !jumped;
        let Some(columns) = &mut self.columns else { return };
        for place in Singles(jumped) {
            if let Some(piece) = columns.uncover(place) {
                *(if piece.owner == player { &mut board.own } else { &mut board.enemy }) |= place;
                board.set_kind(place, &Kind::new(piece.kind));
            }
        }
    }

    #[inline(always)]
    fn rewind(&mut self, changes: usize) {
        if let Some(columns) = &mut self.columns {
            columns.rewind(changes);
        }
    }

    #[inline(always)]
    fn hand_over(&mut self, mover: &Seat<B>, waiter: &Seat<B>, board: Board<B>, depth: u32) -> u64 {
        self.next_turns(mover, waiter, board, depth, depth == 2)
    }

    /// Counts on from the end of the mover's turn, which was the first of `depth`.
    #[inline(always)]
    fn next_turns(&mut self, mover: &Seat<B>, waiter: &Seat<B>, board: Board<B>, depth: u32, is_last: bool) -> u64 {
        let board = board.turned();
        match waiter.ending {
            Some(ending) if self.has_ended(waiter.player, board, ending) => 0,
            _ if is_last => self.last_turns(waiter, &board),
            _ => self.turns(waiter, mover, board, depth - 1),
        }
    }

    #[inline(never)]
    fn has_ended(&mut self, mover: PlayerId, board: Board<B>, ending: &CondCode<B>) -> bool {
        board.write(&self.code.layout, self.state, mover);
        (self.state.head.mover, self.state.head.previous, self.state.work) = (mover, opponent(mover), 0);
        ending.holds(self.code, self.state)
    }
}

impl<B: Bits> Closing<B> {
    #[inline(always)]
    fn crown(&self, board: &mut Board<B>) {
        if let Self::Crown { kind, places, into } = self {
            board.set_kind(board.own & board.of_kind(kind) & *places, into);
        }
    }
}
