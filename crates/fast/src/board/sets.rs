//! Sets of places that are intersections of a few registers.

use houserules_engine::bits::Bits;
use houserules_engine::machine::layout::{NOWHERE, OCCUPIED, Register};
use houserules_engine::machine::tables::{everywhere, is_static};
use houserules_engine::machine::{Code, State};
use houserules_rules::{Node, Set, Which};

const MOST_FACTORS: usize = 3;

/// Registers or their complements, all intersected.
#[derive(Clone, Copy)]
pub(super) struct Factors<B>(pub [(Register, B); MOST_FACTORS]);

impl<B: Bits> Factors<B> {
    pub fn is_just_empty(&self) -> bool {
        self.0.iter().all(|&factor| factor == (OCCUPIED, B::ALL) || factor == (NOWHERE, B::ALL))
    }

    #[inline(always)]
    pub fn within(&self, state: &State<B>, places: B) -> B {
        self.0.iter().fold(places, |places, &(register, flip)| places & (state.low_set(register) ^ flip))
    }
}

/// Writes a set as [`Factors`] within a set that [`is_static`].
pub(super) fn factorise<B: Bits>(code: &Code<B>, set: &Set) -> Option<(Factors<B>, Set)> {
    let (mut factors, mut fixed) = (Vec::new(), Vec::new());
    collect_factors(code, set, &mut factors, &mut fixed)?;
    let padded = std::array::from_fn(|index| factors.get(index).copied().unwrap_or((NOWHERE, B::ALL)));
    (factors.len() <= MOST_FACTORS).then_some((Factors(padded), Set::Intersection(fixed)))
}

fn collect_factors<B: Bits>(
    code: &Code<B>,
    set: &Set,
    factors: &mut Vec<(Register, B)>,
    fixed: &mut Vec<Set>,
) -> Option<()> {
    let layout = &code.layout;
    match set {
        _ if is_static(Node::Set(set)) => fixed.push(set.clone()),
        Set::Empty => {
            factors.push((OCCUPIED, B::ALL));
            fixed.push(Set::fixed(layout.on_board.to_places()));
        }
        Set::Mark(slot) => factors.push((layout.mark(*slot), B::NONE)),
        Set::Pieces(pieces) => {
            let (&Which::Among(owners), &Which::Among(kinds)) = (&pieces.owners, &pieces.kinds) else { return None };
            let [register] = layout.registers_of(owners, kinds)[..] else { return None };
            factors.push((register, B::NONE));
            collect_factors(code, &pieces.places, factors, fixed)?;
        }
        Set::Intersection(items) => items.iter().try_for_each(|item| collect_factors(code, item, factors, fixed))?,
        Set::Except(whole, part) => {
            collect_factors(code, whole, factors, fixed)?;
            if is_static(Node::Set(part)) {
                fixed.push(Set::Except(Box::new(everywhere(code)), part.clone()));
                return Some(());
            }
            let (mut of_part, mut limits) = (Vec::new(), Vec::new());
            collect_factors(code, part, &mut of_part, &mut limits)?;
            let room = code.lowering().set(whole).bound() & layout.everywhere;
            let is_no_limit = |limit: &Set| matches!(limit, Set::Const(places) if !(room & !B::of(places)).any());
            let ([(register, flip)], true) = (&of_part[..], limits.iter().all(is_no_limit)) else { return None };
            factors.push((*register, !*flip));
        }
        _ => return None,
    }
    Some(())
}
