//! How low and how high a number can be in play.

use houserules_rules::{Arithmetic, Holding, Num, Set, Total, limits};

use super::Lowering;

const ANY: (i64, i64) = (-limits::NUMBER as i64, limits::NUMBER as i64);

impl Lowering<'_> {
    /// They may be wider than the truth, but never narrower.
    pub(super) fn bounds(&self, num: &Num) -> (i32, i32) {
        let (low, high) = self.wide_bounds(num);
        (low as i32, high as i32)
    }

    fn wide_bounds(&self, num: &Num) -> (i64, i64) {
        let widen = |(low, high): (i32, i32)| (i64::from(low), i64::from(high));
        let hull = |one: (i64, i64), other: (i64, i64)| (one.0.min(other.0), one.1.max(other.1));
        let of = |num| self.wide_bounds(num);
        let up_to = |most: usize| (0, most as i64);
        let places = self.rules.board.places.len();
        let (low, high) = match num {
            Num::Const(value) => widen((*value, *value)),
            Num::Counter(slot) => widen(self.rules.counter_of(*slot).bounds),
            Num::PlaceCounter(slot, _) => hull((0, 0), widen(self.rules.counter_of(*slot).bounds)),
            Num::Choice(index) => self.choices.get(usize::from(*index)).copied().map_or(ANY, widen),
            Num::Showing(_) | Num::DiceCount => up_to(limits::DICE),
            Num::DiceSum => up_to(limits::DICE * usize::from(self.rules.faces.last().copied().unwrap_or(0))),
            Num::Mover | Num::Previous | Num::Next | Num::Starter | Num::OwnerAt(_) => {
                (-1, self.rules.players.len() as i64 - 1)
            }
            Num::Piece | Num::KindAt(_) => (-1, self.rules.kinds.len() as i64 - 1),
            Num::CountPlaces(_) | Num::Longest(..) => up_to(places),
            Num::CountPieces(pieces) if self.holds_one_each(&pieces.places) => up_to(places),
            Num::CountPieces(_) | Num::CountAll(_) | Num::Repetitions | Num::Clock => (0, ANY.1),
            Num::Lookup(table, _) => table.iter().fold((0, 0), |all, &entry| hull(all, widen((entry, entry)))),
            Num::If(_, yes, no) => hull(of(yes), of(no)),
            Num::Pick(_, items, otherwise) => items.iter().map(of).fold(widen((*otherwise, *otherwise)), hull),
            Num::Total(Total::Sum, items) => {
                items.iter().map(of).fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1))
            }
            Num::Total(Total::Highest, items) => {
                items.iter().map(of).fold((ANY.0, ANY.0), |all, one| (all.0.max(one.0), all.1.max(one.1)))
            }
            Num::TotalOver(how, _, _, item) => {
                let ((low, high), times) = (of(item), if *how == Total::Sum { places as i64 } else { 1 });
                hull((0, 0), (low * times, high * times))
            }
            Num::Arithmetic(how, left, right) => {
                let ((a, b), (c, d)) = (of(left), of(right));
                match how {
                    Arithmetic::Subtract => (a - d, b - c),
                    Arithmetic::Multiply => {
                        [a * d, b * c, b * d].into_iter().fold((a * c, a * c), |all, one| hull(all, (one, one)))
                    }
                    Arithmetic::Divide if a >= 0 && c >= 0 => (0, b / c.max(1)),
                    Arithmetic::Divide => (-a.abs().max(b.abs()), a.abs().max(b.abs())),
                    Arithmetic::Remainder => (0, c.abs().max(d.abs())),
                }
            }
            Num::Local(_) => ANY,
        };
        (low.clamp(ANY.0, ANY.1), high.clamp(ANY.0, ANY.1))
    }

    fn holds_one_each(&self, places: &Set) -> bool {
        let board = &self.rules.board;
        board.holding != Holding::Shared && (crate::fold::extent(board, places) & board.areas).is_empty()
    }
}
