//! What the search remembers: positions already seen, and the moves that have done well.

use houserules_engine::Action;

pub(super) const SIGNATURES: usize = 1 << 14;
/// The furthest that the record of a move is from zero.
pub(super) const BEST_RECORD: i32 = 1 << 14;

const SLOT: usize = size_of::<Option<Entry>>();
const FEWEST_PAIRS: usize = 1 << 8;
const HEADROOM: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub hash: u64,
    /// An index into the position's list of actions.
    pub best: u16,
    /// The search that stored it.
    pub search: u8,
    pub score: i16,
    pub depth: u8,
    pub bound: Bound,
}

pub(crate) struct Memory {
    /// In pairs: one slot keeps the deeper search, and the other the latest.
    table: Vec<Option<Entry>>,
    searches: u8,
    /// For each of two players, how often each move has refuted the move before it.
    records: Vec<i16>,
}

impl Memory {
    /// The table is smaller if the system has not so much to give.
    pub fn new(table_bytes: u64) -> Self {
        let mut pairs = (usize::try_from(table_bytes).unwrap_or(usize::MAX) / (2 * SLOT)).max(FEWEST_PAIRS);
        let mut table = Vec::new();
        // A large table must leave room for all else, since running out later would end the program.
        while pairs * 2 * SLOT > HEADROOM / 2 && table.try_reserve_exact(2 * pairs + HEADROOM / SLOT).is_err() {
            pairs /= 2;
        }
        table.resize(2 * pairs, None);
        table.shrink_to_fit();
        Self { table, searches: 0, records: vec![0; 2 * SIGNATURES] }
    }

    pub fn table_bytes(&self) -> u64 {
        (self.table.len() * SLOT) as u64
    }

    fn pair(&self, hash: u64) -> usize {
        2 * ((u128::from(hash.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * (self.table.len() / 2) as u128) >> 64) as usize
    }

    pub(super) fn find(&self, hash: u64) -> Option<Entry> {
        self.table[self.pair(hash)..][..2].iter().flatten().find(|entry| entry.hash == hash).copied()
    }

    pub(super) fn store(&mut self, entry: Entry) {
        let at = self.pair(entry.hash);
        let is_shallower = self.table[at]
            .is_some_and(|kept| kept.search == self.searches && kept.hash != entry.hash && kept.depth > entry.depth);
        self.table[at + usize::from(is_shallower)] = Some(Entry { search: self.searches, ..entry });
    }

    /// Lets what earlier searches stored give way to a new one.
    pub(super) fn age(&mut self) {
        self.searches = self.searches.wrapping_add(1);
    }

    pub(crate) fn record(&self, player: usize, action: Action) -> i32 {
        self.records[player * SIGNATURES + signature(action)].into()
    }

    /// A record moves less the nearer it is to its end, so old news fades.
    pub(crate) fn reward(&mut self, player: usize, action: Action, change: i32) {
        let record = &mut self.records[player * SIGNATURES + signature(action)];
        let change = change.clamp(-BEST_RECORD / 8, BEST_RECORD / 8);
        *record += (change - i32::from(*record) * change.abs() / BEST_RECORD) as i16;
    }
}

/// A small number that is the same for the same action in any position, and seldom for another.
pub(crate) fn signature(action: Action) -> usize {
    let Action::Move(made) = action else { return usize::from(action == Action::Stop) };
    let parts = [made.to.0, made.from.0, u16::from(made.rule.0) << 8 | u16::from(made.piece.0), made.choices[0] as u16];
    let packed = parts.iter().fold(made.choices[1] as u64, |packed, &part| packed.rotate_left(16) ^ u64::from(part));
    (packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SIGNATURES.ilog2())) as usize
}
