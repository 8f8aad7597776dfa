//! All that changes in play, and how it is taken back.
//!
//! Sets of places are few, and are copied by [`State::save`]. Numbers may be many, so each change is noted instead.

use houserules_rules::{EntryId, PlayerId, limits};

use super::layout::{Cell, FROM, Layout, REGISTERS, Register, TO, VICTIM};
use super::observer::Trace;
use super::repetitions::Repetitions;
use crate::bits::Bits;
use crate::{Action, Fault, FaultKind, Move, Next};

/// What `from`, `to` and the rest describe before any move.
pub const NO_MOVE: Move = Move::of(houserules_rules::MoveId(u8::MAX));

pub const REMEMBERED: usize = 16;
const DEEPEST_QUESTION: u8 = 12;
const MANY_CHANGES: usize = 4096;

/// How far play has got.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// The move being judged or made, or else the latest of this turn.
    pub now: Move,
    pub status: Next,
    /// The index of the next [`Op`](super::Op).
    pub op: u32,
    pub turns: u32,
    pub steps: u16,
    pub clock: u16,
    pub mover: PlayerId,
    pub previous: PlayerId,
    pub starter: PlayerId,
    pub next: Option<PlayerId>,
    /// One bit for each player.
    pub playing: u8,
    /// The dice about to be thrown, or 0.
    pub throwing: u8,
    pub begun: bool,
    pub round_over: bool,
}

#[derive(Clone, Copy)]
struct Saved {
    head: Head,
    changes: u32,
    positions: u32,
    /// Whether the cells were copied, since the changes after it are not noted.
    has_cells: bool,
}

#[derive(Clone)]
pub struct State<B> {
    pub registers: [B; REGISTERS],
    pub head: Head,
    pub cells: Vec<i32>,
    pub repetitions: Repetitions,
    pub fault: Option<Fault>,
    pub adjudicates: bool,
    /// Whether play stops with the present game of a match.
    pub is_single_game: bool,
    in_use: usize,
    saved: Vec<Saved>,
    saved_registers: Vec<B>,
    saved_cells: Vec<i32>,
    changes: Vec<(Cell, i32)>,
    /// Changes to cells are noted only while there are more saves than this.
    unnoted: usize,

    pub local_sets: Vec<B>,
    pub(super) local_numbers: Vec<i32>,
    /// What local numbers held before a trial, which may run the very rule that asked for it.
    outer_numbers: Vec<(usize, i32)>,
    /// Counts toward [`limits::WORK`].
    pub work: usize,
    /// How many moves are being tried, one after the other, that are not really made.
    pub trials: u16,
    /// How many `can`, `attacked` and `afterwards` are being worked out, one inside the other.
    pub questions: u8,
    /// Whether a `forbid move` rule that asks `can` is being judged.
    pub asking: bool,
    /// Whether `attacked` is being worked out. Inside that, nothing is attacked.
    pub attacking: bool,
    /// The answers to the questions that several endings share: one bit each for "known", and for "yes".
    pub answers: (u64, u64),
    /// For each costly question about one register: what that held when it was last asked, and the answer.
    pub remembered: [Option<(B, bool)>; REMEMBERED],
    pub(crate) trace: Trace,
    /// What the `show` steps have shown, while somebody wants to know.
    pub(crate) showings: Option<Vec<crate::Showing>>,
    pub spare_lists: Vec<Vec<Action>>,
    pub(super) spare_standings: Vec<(u64, bool)>,
    pub(super) spare_prospects: Vec<(Action, u8, super::Score)>,
}

impl Head {
    pub fn new(players: usize) -> Self {
        Self {
            now: NO_MOVE,
            status: Next::Broken,
            op: 0,
            turns: 0,
            steps: 0,
            clock: 0,
            mover: PlayerId(0),
            previous: PlayerId::new(players.saturating_sub(1)),
            starter: PlayerId(0),
            next: None,
            playing: ((1u16 << players) - 1) as u8,
            throwing: 0,
            begun: false,
            round_over: true,
        }
    }

    #[inline]
    pub fn is_playing(&self, player: PlayerId) -> bool {
        self.playing >> player.0 & 1 == 1
    }

    /// The first player still playing at this seat or a later one, going round.
    #[inline]
    pub fn playing_from(&self, seat: u8) -> PlayerId {
        let later = u16::from(self.playing) >> seat << seat;
        PlayerId(if later == 0 { self.playing.trailing_zeros() % 8 } else { later.trailing_zeros() } as u8)
    }

    #[inline]
    pub fn next_player(&self) -> PlayerId {
        self.playing_from(self.next.map_or(self.mover.0 + 1, |next| next.0))
    }
}

impl<B: Bits> State<B> {
    pub fn new(layout: &Layout<B>, locals: usize) -> Box<Self> {
        Box::new(Self {
            registers: [B::NONE; REGISTERS],
            head: Head::new(layout.players),
            cells: vec![0; layout.cells],
            repetitions: Repetitions::default(),
            fault: None,
            adjudicates: true,
            is_single_game: false,
            in_use: layout.registers,
            saved: Vec::new(),
            saved_registers: Vec::new(),
            saved_cells: Vec::new(),
            changes: Vec::new(),
            unnoted: 0,
            local_sets: vec![B::NONE; locals],
            local_numbers: vec![0; locals],
            outer_numbers: Vec::new(),
            work: 0,
            trials: 0,
            questions: 0,
            asking: false,
            attacking: false,
            answers: (0, 0),
            remembered: [None; REMEMBERED],
            trace: Trace::default(),
            showings: None,
            spare_lists: Vec::new(),
            spare_standings: Vec::new(),
            spare_prospects: Vec::new(),
        })
    }

    pub fn without_history(&self, layout: &Layout<B>) -> Box<Self> {
        let mut copy = Self::new(layout, self.local_sets.len());
        copy.registers[..self.in_use].copy_from_slice(&self.registers[..self.in_use]);
        copy.cells.copy_from_slice(&self.cells);
        (copy.head, copy.adjudicates) = (self.head, false);
        copy
    }

    /// Leaves no pieces and no history.
    pub fn clear(&mut self, layout: &Layout<B>) {
        self.registers[..self.in_use].fill(B::NONE);
        self.cells.fill(0);
        self.head = Head::new(layout.players);
        self.repetitions.truncate(0);
        self.saved.clear();
        self.saved_registers.clear();
        self.saved_cells.clear();
        self.changes.clear();
        (self.fault, self.work) = (None, 0);
    }

    #[inline(always)]
    pub fn set(&self, register: Register) -> B {
        self.registers[usize::from(register) % REGISTERS]
    }

    /// As [`Self::set`] with one instruction less, if there are no more than [`LOW_REGISTERS`].
    ///
    /// [`LOW_REGISTERS`]: super::layout::LOW_REGISTERS
    #[inline(always)]
    pub fn low_set(&self, register: Register) -> B {
        self.registers[usize::from(register as u8)]
    }

    #[inline(always)]
    pub fn set_mut(&mut self, register: Register) -> &mut B {
        &mut self.registers[usize::from(register) % REGISTERS]
    }

    #[inline(always)]
    pub fn cell(&self, cell: Cell) -> i32 {
        self.cells[cell as usize]
    }

    #[inline(always)]
    pub fn write(&mut self, cell: Cell, value: i32) {
        let old = std::mem::replace(&mut self.cells[cell as usize], value);
        if self.saved.len() <= self.unnoted {
            return;
        }
        // With the growth out of line, a step that only writes needs no stack frame.
        if self.changes.len() < self.changes.capacity() {
            self.changes.push((cell, old));
        } else {
            self.grow_changes(cell, old);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow_changes(&mut self, cell: Cell, old: i32) {
        self.changes.push((cell, old));
    }

    /// Keeps only the first change to each cell from this one on, if there are very many. The history of a game
    /// then grows with the size of its position, and not with the work of its moves.
    #[inline(always)]
    pub(crate) fn shorten_changes(&mut self, start: usize) {
        if self.changes.len() > start + MANY_CHANGES {
            self.keep_first_changes(start);
        }
    }

    #[cold]
    fn keep_first_changes(&mut self, start: usize) {
        let (mut changed, mut index) = (vec![false; self.cells.len()], 0);
        self.changes.retain(|&(cell, _)| {
            index += 1;
            index <= start || !std::mem::replace(&mut changed[cell as usize], true)
        });
    }

    #[inline]
    pub(super) fn bind_number(&mut self, local: usize, value: i32) {
        let old = std::mem::replace(&mut self.local_numbers[local], value);
        if self.questions > 0 && self.trials > 0 {
            self.outer_numbers.push((local, old));
        }
    }

    /// Makes this the move that `from`, `to` and the rest describe.
    #[inline(always)]
    pub fn focus(&mut self, on: Move) {
        self.head.now = on;
        *self.set_mut(FROM) = B::one(on.from);
        *self.set_mut(TO) = B::one(on.to);
        *self.set_mut(VICTIM) = B::one(on.victim);
    }

    #[inline]
    pub fn save(&mut self) {
        let (changes, positions) = (self.changes.len() as u32, self.repetitions.len() as u32);
        self.saved.push(Saved { head: self.head, changes, positions, has_cells: false });
        self.saved_registers.extend_from_slice(&self.registers[..self.in_use]);
    }

    /// Saves, and then plays on with no note of what changes. [`Self::take_back`] goes back over all of it at once.
    pub(crate) fn unnoted<T>(&mut self, play: impl FnOnce(&mut Self) -> T) -> T {
        self.save();
        self.saved.iter_mut().next_back().into_iter().for_each(|saved| saved.has_cells = true);
        self.saved_cells.extend_from_slice(&self.cells);
        self.unnoted = self.saved.len();
        let result = play(self);
        self.unnoted = 0;
        result
    }

    /// As [`Self::restore`], for a save of either sort.
    #[inline]
    pub(crate) fn take_back(&mut self) -> bool {
        let has_cells = self.saved.last().is_some_and(|saved| saved.has_cells);
        let restored = self.restore();
        if has_cells {
            let start = self.saved_cells.len() - self.cells.len();
            self.cells.copy_from_slice(&self.saved_cells[start..]);
            self.saved_cells.truncate(start);
        }
        restored
    }

    /// Goes back to the latest save, and keeps it.
    #[inline(always)]
    pub fn rewind(&mut self) {
        let Some(saved) = self.saved.last() else { return };
        self.head = saved.head;
        self.repetitions.truncate(saved.positions as usize);
        self.rewind_cells(saved.changes as usize);
        let start = self.saved_registers.len() - self.in_use;
        self.registers[..self.in_use].copy_from_slice(&self.saved_registers[start..]);
    }

    /// How many changes to cells have been noted.
    #[inline(always)]
    pub fn cell_changes(&self) -> usize {
        self.changes.len()
    }

    /// Takes back all but so many changes to cells.
    #[inline(always)]
    fn rewind_cells(&mut self, changes: usize) {
        while self.changes.len() > changes {
            if let Some((cell, old)) = self.changes.pop() {
                self.cells[cell as usize] = old;
            }
        }
    }

    /// Drops the latest save. False if there is none.
    #[inline]
    pub fn forget(&mut self) -> bool {
        self.saved_registers.truncate(self.saved_registers.len().saturating_sub(self.in_use));
        self.saved.pop().is_some()
    }

    /// Goes back to the latest save, and drops it. False if there is none.
    #[inline]
    pub fn restore(&mut self) -> bool {
        self.rewind();
        self.forget()
    }

    /// Whether the position differs from that of the latest save.
    pub fn has_changed(&self) -> bool {
        let Some(saved) = self.saved.last() else { return false };
        self.saved_registers[self.saved_registers.len() - self.in_use..] != self.registers[..self.in_use]
            || self.changes[saved.changes as usize..].iter().any(|&(cell, old)| self.cell(cell) != old)
            || (saved.head.next, saved.head.starter) != (self.head.next, self.head.starter)
    }

    /// Looks at what would happen, and takes it back.
    #[inline]
    pub fn trial<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let outer_numbers = self.outer_numbers.len();
        self.save();
        self.trials += 1;
        self.work += self.in_use * B::WIDTH / 2048;
        let seen = look(self);
        self.trials -= 1;
        self.restore();
        while self.outer_numbers.len() > outer_numbers
            && let Some((local, old)) = self.outer_numbers.pop()
        {
            self.local_numbers[local] = old;
        }
        seen
    }

    /// Notes the first fault. Work goes on with harmless values, and every loop gives up at its next round.
    #[cold]
    pub fn fail(&mut self, kind: FaultKind, rule: Option<EntryId>) {
        self.fault.get_or_insert(Fault { kind, rule });
    }

    /// Names the declaration of a fault that has none.
    #[inline(always)]
    pub fn blame(&mut self, entry: Option<EntryId>) {
        if let Some(fault) = &mut self.fault {
            fault.rule = fault.rule.or(entry);
        }
    }

    /// Works out something that tries moves, which may ask such questions in their turn.
    #[inline(always)]
    pub fn question(&mut self, entry: Option<EntryId>, answer: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.questions >= DEEPEST_QUESTION {
            self.fail(FaultKind::Impossible("an answer that depends on itself"), entry);
        }
        self.questions += 1;
        let answer = self.fault.is_none() && self.spend(1, entry) && answer(self);
        self.questions -= 1;
        answer
    }

    /// False once there has been too much work.
    #[inline(always)]
    pub fn spend(&mut self, work: usize, rule: Option<EntryId>) -> bool {
        self.work += work.min(limits::WORK + 1);
        let allowed = self.work <= limits::WORK;
        if !allowed {
            self.fail(FaultKind::TooMuchWork, rule);
        }
        allowed
    }

    /// Lends an empty list, so that listing moves does not allocate.
    #[inline]
    pub fn with_list<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<Action>) -> T) -> T {
        let mut list = self.spare_lists.pop().unwrap_or_default();
        list.clear();
        let result = work(self, &mut list);
        self.spare_lists.push(list);
        result
    }
}
