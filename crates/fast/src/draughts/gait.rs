//! Generates steps and jumps. Sets of one place stand for the places of a move.

use std::sync::Arc;

use houserules_engine::bits::Bits;
use houserules_engine::machine::State;
use houserules_engine::machine::layout::Register;
use houserules_engine::{Action, Move};
use houserules_rules::{DirectionId, KindId, PlaceId};

use super::board::{Board, Kind};

pub const PLACES: usize = 128;
/// A fixed number, so that loops over them unroll. A rule with more directions is several gaits.
pub const LANES: usize = 4;

/// For each place, those further on in one direction.
pub type Rays<B> = Arc<[B; PLACES]>;

/// One direction of a gait. A spare lane has no origins and no rays.
#[derive(Clone)]
pub struct Lane<B> {
    pub way: DirectionId,
    /// The rotation that makes one step.
    pub by: u32,
    pub rises: bool,
    /// Where a gait that does not fly may start in this direction, whatever stands on the board.
    pub origins: B,
    pub ahead: Rays<B>,
    pub behind: Rays<B>,
}

/// Some of the moves of one rule and kind of piece. They all end on an empty place.
#[derive(Clone)]
pub struct Gait<B> {
    /// Its rule and its kind, and nothing else.
    pub blank: Move,
    pub kind: Kind<B>,
    pub lanes: [Lane<B>; LANES],
    pub jumps: bool,
    /// Whether it passes empty places: for a jump, before the victim.
    pub approaches: bool,
    /// Whether it passes empty places behind the victim.
    pub overshoots: bool,
    pub origins: B,
    pub landings: B,
    /// Where it may take.
    pub victims: B,
    /// The kinds that it may not take.
    pub immune: Vec<Kind<B>>,
    /// The marks that keep it from taking and from landing.
    pub registers: Marks<Register>,
    /// The landings on which the piece becomes `crowned`.
    pub crowns: B,
    pub crowned: Kind<B>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Marks<T> {
    pub spared: T,
    pub barred: T,
}

impl<B: Bits> Marks<B> {
    pub const NONE: Self = Self { spared: B::NONE, barred: B::NONE };
}

/// Moves of one gait in one direction.
#[derive(Clone, Copy)]
pub struct Bunch<'g, B> {
    pub lane: &'g Lane<B>,
    /// Empty for short steps, which are found for all pieces at once.
    pub from: B,
    pub victim: B,
    pub targets: B,
}

/// The places of a set, each as a set of one.
pub struct Singles<B>(pub B);

impl<B: Bits> Iterator for Singles<B> {
    type Item = B;

    #[inline(always)]
    fn next(&mut self) -> Option<B> {
        let all = self.0;
        self.0 = all.without_first();
        all.any().then_some(all ^ self.0)
    }
}

impl<B: Bits> Lane<B> {
    #[inline(always)]
    fn back(&self, places: B) -> B {
        places.rotate(self.by.wrapping_neg())
    }

    /// The places further on, up to and including the first that is occupied.
    #[inline(always)]
    fn look(&self, from: B, occupied: B) -> B {
        let ray = self.ahead[from.first().index() % PLACES];
        // With nothing in the way this is the highest or lowest index of all, from which no ray goes on.
        let blocker = if self.rises { (ray & occupied).first() } else { (ray & occupied).last() };
        ray ^ self.ahead[blocker.index() % PLACES]
    }
}

impl<B: Bits> Bunch<'_, B> {
    #[inline(always)]
    pub fn origin(&self, to: B) -> B {
        if self.from.any() { self.from } else { self.lane.back(to) }
    }
}

impl<B: Bits> Gait<B> {
    #[inline(always)]
    pub fn marks(&self, state: &State<B>) -> Marks<B> {
        Marks { spared: state.set(self.registers.spared), barred: state.set(self.registers.barred) }
    }

    #[inline(always)]
    pub fn movers(&self, board: &Board<B>, from: B) -> B {
        board.own & board.of_kind(&self.kind) & self.origins & from
    }

    #[inline(always)]
    fn open(&self, board: &Board<B>, marks: Marks<B>) -> B {
        self.landings & !(board.occupied() | marks.barred)
    }

    #[inline(always)]
    fn prey(&self, board: &Board<B>, marks: Marks<B>) -> B {
        let mut prey = board.enemy & self.victims & !marks.spared;
        for kind in &self.immune {
            prey &= !board.of_kind(kind);
        }
        prey
    }

    /// For a gait that does not jump. A bunch may have no targets.
    #[inline(always)]
    pub fn each_step<'g>(&'g self, board: &Board<B>, from: B, marks: Marks<B>, mut visit: impl FnMut(Bunch<'g, B>)) {
        let movers = self.movers(board, from);
        if !movers.any() {
            return;
        }
        let open = self.open(board, marks);
        if !self.approaches {
            for lane in &self.lanes {
                let targets = (movers & lane.origins).rotate(lane.by) & open;
                visit(Bunch { lane, from: B::NONE, victim: B::NONE, targets });
            }
            return;
        }
        for from in Singles(movers) {
            for lane in &self.lanes {
                visit(Bunch { lane, from, victim: B::NONE, targets: lane.look(from, board.occupied()) & open });
            }
        }
    }

    /// The victim of a long jump in one direction, and the empty places behind it.
    #[inline(always)]
    fn long_jump(&self, lane: &Lane<B>, from: B, occupied: B, prey: B) -> (B, B) {
        let victim = lane.look(from, occupied) & prey & if self.approaches { B::ALL } else { from.rotate(lane.by) };
        if !victim.any() {
            return (B::NONE, B::NONE);
        }
        (victim, lane.look(victim, occupied) & if self.overshoots { B::ALL } else { victim.rotate(lane.by) })
    }

    /// For a gait that jumps. Each bunch is of one piece and one victim, and has targets.
    #[inline(always)]
    pub fn each_jump<'g>(&'g self, board: &Board<B>, from: B, marks: Marks<B>, mut visit: impl FnMut(Bunch<'g, B>)) {
        let movers = self.movers(board, from);
        if !movers.any() {
            return;
        }
        let (open, prey) = (self.open(board, marks), self.prey(board, marks));
        let flies = self.approaches || self.overshoots;
        for lane in &self.lanes {
            let jumpers = if flies { movers } else { movers & lane.origins & lane.back(prey & lane.back(open)) };
            for from in Singles(jumpers) {
                let (victim, targets) = if flies {
                    self.long_jump(lane, from, board.occupied(), prey)
                } else {
                    (from.rotate(lane.by), from.rotate(2 * lane.by))
                };
                if (targets & open).any() {
                    visit(Bunch { lane, from, victim, targets: targets & open });
                }
            }
        }
    }

    /// For a gait that jumps: the pieces that can.
    #[inline(always)]
    pub fn jumpers(&self, board: &Board<B>, from: B, marks: Marks<B>) -> B {
        let (movers, mut able) = (self.movers(board, from), B::NONE);
        if !movers.any() {
            return able;
        }
        let (open, prey) = (self.open(board, marks), self.prey(board, marks));
        if !(self.approaches || self.overshoots) {
            for lane in &self.lanes {
                able |= lane.origins & lane.back(prey & lane.back(open));
            }
            return able & movers;
        }
        for from in Singles(movers) {
            let mut targets = B::NONE;
            for lane in &self.lanes {
                // Leaving out the pieces that are covered from behind spares most second looks.
                targets |= self.long_jump(lane, from, board.occupied(), prey & !lane.back(board.occupied())).1;
            }
            able |= if (targets & open).any() { from } else { B::NONE };
        }
        able
    }

    /// The pieces that have a move.
    pub fn able(&self, board: &Board<B>, from: B, marks: Marks<B>) -> B {
        if self.jumps {
            return self.jumpers(board, from, marks);
        }
        let mut able = B::NONE;
        self.each_step(board, from, marks, |bunch| {
            if bunch.targets.any() {
                able |= bunch.origin(bunch.targets);
            }
        });
        able
    }

    pub fn list(&self, board: &Board<B>, from: B, marks: Marks<B>, out: &mut Vec<Action>) {
        if self.jumps {
            let add = |bunch: Bunch<B>| Singles(bunch.targets).for_each(|to| out.push(self.action(&bunch, to)));
            return self.each_jump(board, from, marks, add);
        }
        self.each_step(
            board,
            from,
            marks,
            #[inline(always)]
            |Bunch { lane, from, targets, .. }| {
                let shared = Move { from: from.first(), way: lane.way, ..self.blank };
                for to in targets.places() {
                    let from = if from.any() {
                        shared.from
                    } else {
                        PlaceId(to.0.wrapping_sub(lane.by as u16) % B::WIDTH as u16)
                    };
                    let becomes = if (self.crowns & B::at(to)).any() { self.crowned.id } else { Move::NO_KIND };
                    out.push(Action::Move(Move { from, to, becomes, ..shared }));
                }
            },
        );
    }

    #[inline(always)]
    pub fn action(&self, bunch: &Bunch<B>, to: B) -> Action {
        let becomes: KindId = if (to & self.crowns).any() { self.crowned.id } else { Move::NO_KIND };
        let (from, victim) = (bunch.origin(to).first(), bunch.victim.first());
        Action::Move(Move { from, to: to.first(), victim, becomes, way: bunch.lane.way, ..self.blank })
    }

    /// The board once the piece has moved. A victim is still on it.
    #[inline(always)]
    pub fn moved(&self, board: &Board<B>, from: B, to: B) -> Board<B> {
        let mut board = *board;
        board.own ^= from | to;
        board.set_kind(to, if (to & self.crowns).any() { &self.crowned } else { &self.kind });
        board
    }
}
