//! Which pieces an expression asks about, and so which moves can change its value.

use houserules_rules::{Node, Num, Selection, Set, Which};

use crate::bits::Bits;
use crate::machine::State;
use crate::machine::layout::{Layout, OCCUPIED, Register};
use crate::plan::{Plan, Reads};

/// Some pieces that an expression asks about.
struct Interest<B> {
    owners: u32,
    kinds: u32,
    places: B,
    /// Whether only their number matters.
    is_count: bool,
}

/// Notes the pieces that bear on a part, of which only the places `within` matter if it is a set.
fn collect<B: Bits>(part: Node, within: B, found: &mut Vec<Interest<B>>) {
    let among = |which: &Which| if let Which::Among(mask) = which { *mask } else { !0 };
    let bound = |set: &Set| if let Set::Const(places) = set { B::of(places) } else { B::ALL };
    let mut note = |pieces: &Selection, within: B, is_count| {
        let (owners, kinds) = (among(&pieces.owners), among(&pieces.kinds));
        found.push(Interest { owners, kinds, places: bound(&pieces.places) & within, is_count });
    };
    let mut inner = B::ALL;
    match part {
        Node::Set(Set::Pieces(pieces)) => note(pieces, within, false),
        Node::Num(Num::CountPieces(pieces)) => {
            let is_fixed = matches!(
                **pieces,
                Selection { owners: Which::Among(_), kinds: Which::Among(_), places: Set::Const(_) }
            );
            note(pieces, B::ALL, is_fixed);
        }
        Node::Set(Set::Empty) => found.push(Interest { owners: !0, kinds: !0, places: within, is_count: false }),
        Node::Num(Num::KindAt(place) | Num::OwnerAt(place)) => {
            found.push(Interest { owners: !0, kinds: !0, places: bound(place), is_count: false });
        }
        Node::Set(Set::Intersection(items)) => inner = items.iter().map(bound).fold(within, B::bitand),
        Node::Set(Set::Union(_) | Set::Except(..)) => inner = within,
        _ => {}
    }
    part.each_child(&mut |child| collect(child, inner, found));
}

/// What a move of one plan must touch to bear on some expressions, if it promotes nothing.
pub(in crate::machine) struct Bearing<B> {
    /// Leaving or reaching these places counts.
    watched: B,
    /// Only crossing the edge of one of these counts.
    counted: Vec<B>,
    /// Landing on these pieces counts.
    prey: Vec<(Register, B)>,
}

impl<B: Bits> Bearing<B> {
    /// Unless captures `only_remove` their victim, they all count.
    pub fn of(layout: &Layout<B>, plan: &Plan, asked: &[Node], only_remove: bool) -> Self {
        let (mut bearing, mut interests) =
            (Self { watched: B::NONE, counted: Vec::new(), prey: Vec::new() }, Vec::new());
        asked.iter().for_each(|&root| collect(root, B::ALL, &mut interests));
        for Interest { owners, kinds, places, is_count } in interests {
            if owners >> plan.player.0 & kinds >> plan.kind.0 & 1 == 0 {
            } else if is_count {
                bearing.counted.push(places);
            } else {
                bearing.watched |= places;
            }
            bearing.prey.extend(layout.registers_of(owners, kinds).into_iter().map(|register| (register, places)));
        }
        if asked.iter().any(|&root| Reads::of(root).any(Reads::MOVE)) {
            bearing.watched = B::ALL;
        }
        if !only_remove {
            bearing.prey = vec![(OCCUPIED, B::ALL)];
        }
        bearing
    }

    /// How many parts it has.
    pub fn size(&self) -> usize {
        self.counted.len() + self.prey.len()
    }

    /// Those of the targets whose moves count, or leave or reach some `more` places. `ends_from` gives the ends of the
    /// moves that start within some places.
    #[inline(always)]
    pub fn touching(&self, state: &State<B>, targets: B, more: B, ends_from: impl Fn(B) -> B) -> B {
        let watched = self.watched | more;
        let mut touching = watched | ends_from(watched);
        for &places in &self.counted {
            touching |= places ^ ends_from(places);
        }
        if (targets & state.set(OCCUPIED)).any() {
            for &(register, places) in &self.prey {
                touching |= state.set(register) & places;
            }
        }
        targets & touching
    }
}
