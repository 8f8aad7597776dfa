//! A map from keys to small values that knows its size to the byte, and grows a little at a time.

use super::Halt;

const SHARDS: usize = 64;

pub(super) struct Store<V> {
    /// Each is an open table in which the key 0 marks a free slot, with the number of slots in use.
    shards: Vec<(Vec<(Key, V)>, usize)>,
    bytes: usize,
}

/// Two halves, so that a slot needs no padding.
type Key = [u32; 2];

fn split(key: u64) -> Key {
    [key as u32, (key >> 32) as u32]
}

fn slot_of<V>(slots: &[(Key, V)], key: Key) -> usize {
    let mut at = ((u64::from(key[1]) * slots.len() as u64) >> 32) as usize;
    while slots[at].0 != key && slots[at].0 != [0, 0] {
        at = if at + 1 == slots.len() { 0 } else { at + 1 };
    }
    at
}

impl<V: Copy + Default> Store<V> {
    pub fn new() -> Self {
        let shard = vec![(Key::default(), V::default()); 16];
        Self { bytes: SHARDS * size_of_val(&shard[..]), shards: vec![(shard, 0); SHARDS] }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get(&self, key: u64) -> Option<V> {
        let slots = &self.shards[key as usize % SHARDS].0;
        let (found, value) = slots[slot_of(slots, split(key))];
        (found == split(key)).then_some(value)
    }

    /// Fails, and changes nothing, if the store would then take more than `room` bytes.
    pub fn set(&mut self, key: u64, value: V, room: usize) -> Result<(), Halt> {
        let (slots, used) = &mut self.shards[key as usize % SHARDS];
        let mut at = slot_of(slots, split(key));
        if slots[at].0 == [0, 0] {
            if *used >= slots.len() * 4 / 5 {
                let (old, longer) = (size_of_val(&slots[..]), slots.len() * 3 / 2);
                let new = longer * size_of::<(Key, V)>();
                if self.bytes + new > room {
                    return Err(Halt::Full);
                }
                self.bytes += new - old;
                for slot in std::mem::replace(slots, vec![Default::default(); longer]) {
                    if slot.0 != [0, 0] {
                        let at = slot_of(slots, slot.0);
                        slots[at] = slot;
                    }
                }
                at = slot_of(slots, split(key));
            }
            *used += 1;
        }
        slots[at] = (split(key), value);
        Ok(())
    }
}
