//! Tables of how pieces move and where they are promoted. Both engines use them, and they are made when first needed.

mod contents;
mod geometry;
mod promotions;
mod shapes;

pub use contents::{bounds, everywhere, holding_pieces, is_emptiness, is_occupied, is_static, kinds, needed_mark};
pub use geometry::{Cross, Geometry, Headings, Paths, Table, open_ends};
pub use promotions::Promotions;
pub use shapes::{Movement, Part, Path, Stride, paths, starts};

use super::Code;
use crate::bits::Bits;
use shapes::Shapes;

/// Each list has one item for each plan, which is `None` where no table will do.
pub struct Tables<B> {
    pub movements: Vec<Option<Movement<B>>>,
    pub promotions: Vec<Option<Promotions<B>>>,
}

impl<B: Bits> Code<B> {
    #[inline(never)]
    pub fn tables(&self) -> &Tables<B> {
        self.tables.get_or_init(|| {
            let mut shapes = Shapes::new(self);
            let mut movements: Vec<_> = self.plans.iter().map(|plan| shapes.movement(plan)).collect();
            let promotions: Vec<_> =
                (0..self.plans.len()).map(|index| Promotions::new(self, &mut shapes, index)).collect();
            for (movement, promotions) in movements.iter_mut().zip(&promotions) {
                if let Some(movement) = movement
                    && promotions.as_ref().is_some_and(Promotions::depend_on_origin)
                {
                    movement.shifts = None;
                }
            }
            Tables { movements, promotions }
        })
    }
}
