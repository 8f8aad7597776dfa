//! Recognises sums of constants, one counter, and counts on one set of places.

use houserules_rules::{Arithmetic, Num, PlayerId, Selection, Set, Slot, Total, Which};

use crate::draughts::chain::{Linear, SMALL};

/// Within these, no sum on the way overflows.
const LARGEST_FACTOR: i32 = 256;
const LARGEST_WORTH: i32 = 100_000;

/// What a [`Linear`] is about.
pub struct Terms {
    pub tally: Option<Slot>,
    pub places: Option<Set>,
    /// Whose pieces stand on all the places, if they are still there.
    pub owner: Option<PlayerId>,
}

impl Terms {
    pub fn linear(&self, num: &Num) -> Option<Linear> {
        let zero = Linear::default();
        match num {
            &Num::Const(constant) => combine(zero, Linear { constant, ..zero }, 1),
            &Num::Counter(slot) if self.tally == Some(slot) => Some(Linear { tally: 1, ..zero }),
            Num::CountPlaces(places) if self.places.as_ref() == Some(places) => Some(Linear { per_place: 1, ..zero }),
            Num::CountPieces(pieces) => {
                let Selection { owners: Which::Among(owners), kinds: Which::Among(kinds), places } = &**pieces else {
                    return None;
                };
                let counted = owners >> self.owner.filter(|_| self.places.as_ref() == Some(places))?.0 & 1;
                Some(Linear { per_kind: std::array::from_fn(|kind| (counted & kinds >> kind) as i32), ..zero })
            }
            Num::Total(Total::Sum, items) => {
                items.iter().try_fold(zero, |sum, item| combine(sum, self.linear(item)?, 1))
            }
            Num::Arithmetic(operation, left, right) => match (operation, &**left, &**right) {
                (Arithmetic::Subtract, ..) => combine(self.linear(left)?, self.linear(right)?, -1),
                (Arithmetic::Multiply, &Num::Const(by), other) | (Arithmetic::Multiply, other, &Num::Const(by)) => {
                    combine(zero, self.linear(other)?, by)
                }
                _ => None,
            },
            _ => None,
        }
    }
}

/// The first plus so many times the second.
fn combine(first: Linear, second: Linear, times: i32) -> Option<Linear> {
    let sum = |one: i32, two: i32, largest: i32| {
        one.checked_add(two.checked_mul(times)?).filter(|sum| (-largest..=largest).contains(sum))
    };
    let mut per_kind = first.per_kind;
    for (worth, more) in per_kind.iter_mut().zip(second.per_kind) {
        *worth = sum(*worth, more, LARGEST_WORTH)?;
    }
    Some(Linear {
        constant: sum(first.constant, second.constant, SMALL)?,
        tally: sum(first.tally, second.tally, LARGEST_FACTOR)?,
        per_place: sum(first.per_place, second.per_place, LARGEST_WORTH)?,
        per_kind,
    })
}
