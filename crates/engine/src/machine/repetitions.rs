//! Telling positions apart, and counting how often one has arisen.

use houserules_rules::{Node, Num, limits};

use super::layout::{DICE_BOUND, DICE_COUNT, OCCUPIED, SHOWING, STANDINGS};
use super::{Code, MoveStep, Op, Pattern, State};
use crate::bits::Bits;

const BUCKETS: usize = 4096;

/// The hashes of the positions at which turns began.
#[derive(Clone)]
pub struct Repetitions {
    entries: Vec<Entry>,
    /// For each value of a hash's last few bits, the number from 1 of the latest entry that has it, or 0.
    buckets: Box<[u32; BUCKETS]>,
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    /// What its bucket held before it.
    earlier: u32,
    /// How often its position had arisen with it.
    count: i32,
}

impl Default for Repetitions {
    fn default() -> Self {
        Self { entries: Vec::new(), buckets: Box::new([0; BUCKETS]) }
    }
}

impl Repetitions {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn push(&mut self, hash: u64) {
        let earlier = std::mem::replace(&mut self.buckets[hash as usize % BUCKETS], self.entries.len() as u32 + 1);
        let (mut number, mut count) = (earlier, 1);
        while let Some(entry) = self.entries.get((number as usize).wrapping_sub(1)) {
            if entry.hash == hash {
                count += entry.count;
                break;
            }
            number = entry.earlier;
        }
        self.entries.push(Entry { hash, earlier, count });
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if len < self.entries.len() {
            self.entries[len..]
                .iter()
                .rev()
                .for_each(|entry| self.buckets[entry.hash as usize % BUCKETS] = entry.earlier);
            self.entries.truncate(len);
        }
    }

    /// How often the latest has arisen.
    #[inline]
    pub fn count(&self) -> i32 {
        self.entries.last().map_or(1, |entry| entry.count)
    }
}

pub(super) fn asks_repetitions(root: Node) -> bool {
    root.contains(&mut |node| matches!(node, Node::Num(Num::Repetitions)))
}

/// Scrambles two words at a time into all that came before, by the two halves of one product.
#[derive(Clone, Copy)]
struct Hasher(u64);

impl Hasher {
    const NEW: Self = Self(0xd6e8_feb8_6659_fd93);

    #[inline(always)]
    fn add(&mut self, one: u64, other: u64) {
        let product = u128::from(one ^ 0x9e37_79b9_7f4a_7c15) * u128::from(other ^ self.0);
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline(always)]
    fn add_cells(&mut self, cells: &[i32]) {
        for pair in cells.chunks(2) {
            self.add(pair.iter().fold(0, |word, &cell| word << 32 | u64::from(cell as u32)), 0);
        }
    }

    /// A wide set goes half into a second hasher, so that the processor can work on two products at once.
    #[inline(always)]
    fn add_sets<B: Bits>(&mut self, sets: &[B]) {
        if B::WIDTH == 64 {
            let (pairs, rest) = sets.as_chunks();
            pairs.iter().for_each(|[one, other]| self.add(one.word(0), other.word(0)));
            rest.iter().for_each(|last| self.add(last.word(0), 0));
            return;
        }
        let mut halves = [*self, Self(!self.0)];
        for set in sets {
            (0..B::WIDTH / 128).for_each(|index| halves[index % 2].add(set.word(2 * index), set.word(2 * index + 1)));
        }
        self.add(halves[1].0, halves[0].0.rotate_left(32));
    }
}

impl<B: Bits> Code<B> {
    /// Looks at the state with `repetitions` counting the position that the turn would leave with no further decision.
    /// `made` is the pattern of a move that was just made out of its step, with whether that came to a `stop`.
    pub(super) fn with_turn_ended<T>(
        &self,
        state: &mut State<B>,
        made: Option<(&Pattern<B>, bool)>,
        look: impl FnOnce(&mut State<B>) -> T,
    ) -> T {
        let known = state.repetitions.len();
        if !self.in_opening(state)
            && let Some(left) = state.trial(|state| self.end_turn(state, made))
        {
            state.repetitions.push(left);
        }
        let seen = look(state);
        state.repetitions.truncate(known);
        seen
    }

    /// Gives the hash of the position that is handed over. `None` after a fault.
    fn end_turn(&self, state: &mut State<B>, made: Option<(&Pattern<B>, bool)>) -> Option<u64> {
        if let Some((pattern, stops)) = made {
            self.leave_step(state, pattern, stops);
        }
        state.head.begun = true;
        loop {
            state.head.op = match self.advance(state)? {
                Op::Move(MoveStep { exit, .. }) | Op::Throw { exit, .. } => *exit,
                Op::Tidy | Op::PassOn | Op::HandOver => match self.close_turn(state, state.head.op) {
                    Some(after_round) => after_round,
                    None => return state.repetitions.entries.last().map(|entry| entry.hash),
                },
                _ => state.head.op + 1,
            };
        }
    }

    /// Goes past the next step that offers a pattern. `can move` asks about moves before their step, and out of turn.
    fn leave_step(&self, state: &mut State<B>, pattern: &Pattern<B>, stops: bool) {
        let after = |at: u32| match &self.ops[at as usize] {
            Op::Move(step) if step.offer.moves.iter().any(|offered| offered.pattern == pattern.index) => {
                Some(if stops { step.exit } else { at + 1 })
            }
            _ => None,
        };
        let head = &mut state.head;
        head.op = (head.op..self.entrances[head.mover.index()].hand_over).find_map(after).unwrap_or_else(|| {
            let side = self.entrances[pattern.player.index()];
            (head.next, head.mover) = (head.next.filter(|_| head.mover == pattern.player), pattern.player);
            (side.judge..side.hand_over).find_map(after).unwrap_or(side.turn_end)
        });
    }

    /// The hash of the position as it would stand between turns.
    #[inline(always)]
    pub fn hash_at_rest(&self, state: &State<B>) -> u64 {
        let (layout, head) = (&self.layout, &state.head);
        let mut hasher = Hasher::NEW;
        // Who holds a place follows from the registers of the pieces.
        hasher.add_sets(&state.registers[usize::from(OCCUPIED) + 1 + layout.players..layout.registers]);
        let told = self.tells;
        let mut seats = [head.mover.0, head.playing, 0, 0, 0, 0, 0, 0];
        if told.previous | told.starter {
            seats[2] = head.previous.0 * u8::from(told.previous);
            seats[3] = head.starter.0 * u8::from(told.starter);
            seats[4] = u8::from(head.round_over && told.round_over);
        }
        hasher.add(u64::from_le_bytes(seats), head.clock.into());
        let has_cells = !layout.identifying.is_empty()
            | (layout.players > 2)
            | ((layout.shared | layout.stacked) & state.set(OCCUPIED)).any();
        if has_cells { self.hash_cells(state, hasher) } else { hasher.0 }
    }

    #[inline(never)]
    fn hash_cells(&self, state: &State<B>, mut hasher: Hasher) -> u64 {
        let layout = &self.layout;
        let cells = |start: u32, len: usize| &state.cells[start as usize..][..len];
        layout.identifying.iter().for_each(|slots| hasher.add_cells(&state.cells[slots.clone()]));
        if layout.players > 2 {
            hasher.add_cells(cells(STANDINGS, limits::PLAYERS));
        }
        for place in (state.set(OCCUPIED) & layout.shared).places() {
            hasher.add_cells(cells(layout.store(place), layout.players * layout.kinds));
        }
        for place in (state.set(OCCUPIED) & layout.stacked).places() {
            hasher.add_cells(cells(layout.store(place), state.cell(layout.store(place)) as usize + 1));
        }
        hasher.0
    }

    pub fn hash(&self, state: &State<B>) -> u64 {
        let head = &state.head;
        let mut hasher = Hasher(self.hash_at_rest(state));
        let next = head.next.map_or(0, |next| next.0 + 1);
        hasher.add_cells(&[head.op as i32, i32::from_le_bytes([head.throwing, head.begun.into(), next, 0])]);
        if state.cell(DICE_COUNT) > 0 {
            for face in (0..=state.cell(DICE_BOUND)).filter(|&face| state.cell(SHOWING + face as u32) > 0) {
                hasher.add_cells(&[face, state.cell(SHOWING + face as u32)]);
            }
        }
        if self.tells.last_move && head.begun {
            let now = &head.now;
            let parts = [now.from.0, now.to.0, now.victim.0, now.choices[0] as u16, now.choices[1] as u16];
            hasher.add_cells(&parts.map(i32::from));
            hasher.add(u32::from_le_bytes([now.rule.0, now.piece.0, now.becomes.0, now.way.0]).into(), 0);
        }
        hasher.0
    }
}
