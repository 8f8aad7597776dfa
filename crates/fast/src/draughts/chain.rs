//! Follows chains of jumps to their ends, without the machine.

use houserules_engine::bits::Bits;
use houserules_engine::cpu::Cpu;
use houserules_engine::machine::State;
use houserules_engine::machine::layout::{Cell, Layout, NOWHERE, Register, ZERO};
use houserules_rules::{KindId, limits};

use super::board::{Board, KINDS, Kind};
use super::gait::{Bunch, Gait, Marks, PLACES, Singles};

/// While no counter is further from zero, no arithmetic that was lowered or left out can overflow.
pub const SMALL: i32 = 1 << 20;

/// The values of up to four `most` rules, 32 bits apart, so that one comparison ranks them in order.
pub type Score = i128;
pub const MOST_RULES: usize = 4;

/// A number made from the tally, and from some places with the pieces on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    pub constant: i32,
    pub tally: i32,
    pub per_place: i32,
    pub per_kind: [i32; KINDS],
}

/// A gait that jumps, with what its moves do to the turn.
#[derive(Clone)]
pub struct Link<B> {
    pub gait: Gait<B>,
    /// The landings that end the turn.
    pub stops: B,
    /// The new tally, from the victim.
    pub tally: Option<Linear>,
    /// The value of each `most` rule if this is the last jump, from the places jumped.
    pub values: Vec<Linear>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// There is no `most` rule.
    Free,
    /// The most places jumped.
    Longest,
    Values,
}

/// What the rules remember within a turn.
#[derive(Clone, Copy)]
pub struct Memory {
    /// The mark of the places jumped, or [`NOWHERE`].
    pub jumped: Register,
    /// The mark of the places straight behind the last jump, or [`NOWHERE`].
    pub barred: Register,
    /// The counter that a `most` rule reads, or [`ZERO`].
    pub tally: Cell,
}

/// One player's captures from one step of the turn on.
#[derive(Clone)]
pub struct Chains<B> {
    pub first: Vec<Link<B>>,
    /// The jumps with which the piece goes on.
    pub later: Vec<Link<B>>,
    pub memory: Memory,
    /// These are all places or none, as victims are noted as jumped, are then spared, and leave the board at once.
    pub notes: B,
    pub spares: B,
    pub clears: B,
    /// Whether victims go to the foot of their captor's column.
    pub imprisons: bool,
    pub may_stop: bool,
    /// Whether a piece must land where it can go on.
    pub lands_to_go_on: bool,
    pub goal: Goal,
}

/// A chain so far.
#[derive(Clone, Copy)]
pub struct Trail<B> {
    pub board: Board<B>,
    pub jumped: B,
    barred: B,
    pub tally: i32,
}

impl Memory {
    pub const NONE: Self = Self { jumped: NOWHERE, barred: NOWHERE, tally: ZERO };
}

impl Linear {
    #[inline(always)]
    fn of<B: Bits>(&self, board: &Board<B>, places: B, tally: i32) -> i32 {
        let mut sum = self.constant + self.tally * tally + self.per_place * places.count() as i32;
        if self.per_kind != [0; KINDS] {
            for (kind, worth) in self.per_kind.iter().enumerate() {
                sum += worth * (places & board.of_kind(&Kind::new(KindId::new(kind)))).count() as i32;
            }
        }
        sum
    }
}

impl<B: Bits> Trail<B> {
    #[inline(always)]
    pub fn new(board: Board<B>, tally: i32) -> Self {
        Self { board, jumped: B::NONE, barred: B::NONE, tally }
    }

    #[inline(always)]
    pub fn on(self, board: Board<B>) -> Self {
        Self { board, ..self }
    }
}

impl<B: Bits> Chains<B> {
    /// `None` in a typed position so odd that the machine must judge it: play never leads to one.
    #[inline(always)]
    pub fn resume(&self, layout: &Layout<B>, state: &State<B>, board: Board<B>) -> Option<Trail<B>> {
        let (jumped, barred) = (state.set(self.memory.jumped), state.set(self.memory.barred));
        let tally = state.cell(self.memory.tally);
        let has_room = |place| state.cell(layout.store(place)) as u32 + board.enemy.count() <= limits::COLUMN as u32;
        let is_usual = tally.abs() <= SMALL
            && !(jumped & !(board.enemy | self.clears)).any()
            && (!self.imprisons || board.own.places().all(has_room));
        is_usual.then_some(Trail { jumped, barred, ..Trail::new(board, tally) })
    }

    #[inline(always)]
    fn marks(&self, trail: &Trail<B>) -> Marks<B> {
        Marks { spared: trail.jumped & self.spares, barred: trail.barred }
    }

    #[inline(always)]
    fn after(&self, trail: &Trail<B>, link: &Link<B>, jump: &Bunch<B>, to: B) -> Trail<B> {
        let mut next = Trail { board: link.gait.moved(&trail.board, jump.from, to), ..*trail };
        next.board.enemy &= !(jump.victim & self.clears);
        next.jumped |= jump.victim & self.notes;
        if self.memory.barred != NOWHERE {
            next.barred = jump.lane.behind[to.first().index() % PLACES];
        }
        if let Some(tally) = &link.tally {
            next.tally = tally.of(&trail.board, jump.victim, trail.tally);
        }
        next
    }

    #[inline(always)]
    fn can_go_on(&self, trail: &Trail<B>, from: B) -> bool {
        for link in &self.later {
            if link.gait.jumpers(&trail.board, from, self.marks(trail)).any() {
                return true;
            }
        }
        false
    }

    /// Visits the jumps that the `prefer` rules leave.
    #[inline(always)]
    pub fn each_jump(
        &self,
        links: &[Link<B>],
        trail: &Trail<B>,
        from: B,
        mut visit: impl FnMut(&Link<B>, &Bunch<B>, B),
    ) {
        for link in links {
            link.gait.each_jump(
                &trail.board,
                from,
                self.marks(trail),
                #[inline(always)]
                |jump| {
                    let is_choice = self.lands_to_go_on && jump.targets.without_first().any();
                    for to in Singles(if is_choice { self.best_landings(trail, link, &jump) } else { jump.targets }) {
                        visit(link, &jump, to);
                    }
                },
            );
        }
    }

    fn best_landings(&self, trail: &Trail<B>, link: &Link<B>, jump: &Bunch<B>) -> B {
        let onward = Singles(jump.targets).filter(|&to| self.can_go_on(&self.after(trail, link, jump, to), to));
        onward.reduce(|all, to| all | to).unwrap_or(jump.targets)
    }

    #[inline(always)]
    fn score(&self, link: &Link<B>, end: &Trail<B>) -> Score {
        let mut score = 0;
        match self.goal {
            Goal::Free => {}
            Goal::Longest => score = end.jumped.count().into(),
            Goal::Values => {
                for value in &link.values {
                    score = (score << 32) + Score::from(value.of(&end.board, end.jumped, end.tally));
                }
            }
        }
        score
    }
}

/// A walk through the chains of one position.
pub struct Search<'a, B, C> {
    cpu: C,
    chains: &'a Chains<B>,
    /// How many more positions may be looked at.
    work: usize,
}

impl<'a, B: Bits, C: Cpu> Search<'a, B, C> {
    #[inline(always)]
    pub fn new(cpu: C, chains: &'a Chains<B>) -> Self {
        Self { cpu, chains, work: limits::WORK / 8 }
    }

    /// Whether there were too many chains or too large a tally, so that what was found means nothing.
    #[inline(always)]
    pub fn gave_up(&self) -> bool {
        self.work == 0
    }

    /// The best score of the chains that go on with one of these jumps, and how many chains are legal.
    #[inline(always)]
    pub fn explore(&mut self, links: &[Link<B>], trail: &Trail<B>, from: B) -> (Score, u64) {
        self.cpu.run(
            #[inline(always)]
            || {
                let (mut best, mut count) = (Score::MIN, 0);
                self.chains.each_jump(
                    links,
                    trail,
                    from,
                    #[inline(always)]
                    |link, jump, to| {
                        let (score, more) = self.follow(trail, link, jump, to);
                        if score > best {
                            (best, count) = (score, more);
                        } else if score == best {
                            count += more;
                        }
                    },
                );
                (best, count)
            },
        )
    }

    /// The same for one jump.
    #[inline(always)]
    pub fn follow(&mut self, trail: &Trail<B>, link: &Link<B>, jump: &Bunch<B>, to: B) -> (Score, u64) {
        let (chains, mut onward) = (self.chains, (Score::MIN, 0));
        let next = chains.after(trail, link, jump, to);
        if self.work == 0 || next.tally.abs() > SMALL {
            self.work = 0;
            return onward;
        }
        self.work -= 1;
        if !(to & link.stops).any() && chains.can_go_on(&next, to) {
            onward = self.explore(&chains.later, &next, to);
            if !chains.may_stop {
                return onward;
            }
        }
        (onward.0.max(chains.score(link, &next)), onward.1 + 1)
    }
}
