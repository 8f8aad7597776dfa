//! What the search remembers: positions already seen, and the moves that have done well.

use houserules_engine::Action;

pub(super) const SIGNATURES: usize = 1 << 16;
const RECORDS: usize = 1 << 14;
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
    /// The signature of the best action, or 0.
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
    /// For each of two players, how often each move has refuted the move before it. Then the same for pairs of moves.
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
        Self { table, searches: 0, records: vec![0; 4 * RECORDS] }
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

    /// How well an action has done, in all and in answer to the one before. Both are signatures.
    #[inline]
    pub(crate) fn record(&self, player: usize, action: u16, before: u16) -> i32 {
        slots(player, action, before).map(|slot| i32::from(self.records[slot])).iter().sum::<i32>() / 2
    }

    /// A record moves less the nearer it is to its end, so old news fades.
    pub(crate) fn reward(&mut self, player: usize, action: u16, before: u16, change: i32) {
        let change = change.clamp(-BEST_RECORD / 8, BEST_RECORD / 8);
        for slot in slots(player, action, before) {
            let record = &mut self.records[slot];
            *record += (change - i32::from(*record) * change.abs() / BEST_RECORD) as i16;
        }
    }
}

#[inline]
fn slots(player: usize, action: u16, before: u16) -> [usize; 2] {
    let pair = usize::from(action ^ before.rotate_left(5)) % (2 * RECORDS);
    [player * RECORDS + usize::from(action) % RECORDS, 2 * RECORDS + pair]
}

/// A number above 0 that is the same for the same action in any position and on any engine, and seldom for another.
#[inline]
pub(crate) fn signature(action: Action) -> u16 {
    let Action::Move(made) = action else { return 1 + u16::from(action == Action::Stop) };
    let kinds = u16::from_le_bytes([made.piece.0, made.becomes.0]);
    let pack = |parts: [u16; 4]| parts.iter().fold(0, |packed, &part| packed << 16 | u64::from(part));
    let rest = pack([made.choices[0] as u16, made.choices[1] as u16, made.victim.0, 0]);
    let packed =
        pack([made.rule.0.into(), kinds, made.from.0, made.to.0]) ^ rest.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 7;
    ((packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16).max(3)
}
