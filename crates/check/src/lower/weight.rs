//! What it costs to copy an expression.

use houserules_rules::{Cond, Node, Num, Set, Which};

use super::value::{Clause, Item, Part, Value};

#[derive(Clone, Copy, Default)]
pub struct Weight {
    pub parts: usize,
    pub levels: usize,
}

impl Weight {
    fn beside(self, other: Self) -> Self {
        Self { parts: self.parts + other.parts, levels: self.levels.max(other.levels) }
    }

    /// Of something that holds this.
    fn enclosed(self) -> Self {
        Self { parts: self.parts + 1, levels: self.levels + 1 }
    }

    fn of(node: Node) -> Self {
        let mut inside = Self::default();
        node.each_child(&mut |child| inside = inside.beside(Self::of(child)));
        inside.enclosed()
    }
}

pub trait Weigh: Clone {
    fn weight(&self) -> Weight;
}

impl Weigh for Num {
    fn weight(&self) -> Weight {
        Weight::of(Node::Num(self))
    }
}

impl Weigh for Cond {
    fn weight(&self) -> Weight {
        Weight::of(Node::Cond(self))
    }
}

impl Weigh for Set {
    fn weight(&self) -> Weight {
        Weight::of(Node::Set(self))
    }
}

impl<T: Weigh> Weigh for Vec<T> {
    fn weight(&self) -> Weight {
        self.iter().map(T::weight).fold(Weight::default(), Weight::beside)
    }
}

impl Weigh for Clause {
    fn weight(&self) -> Weight {
        match self {
            Self::If(cond) => cond.weight(),
            Self::Times(num) => num.weight(),
            Self::Over(_, set) => set.weight(),
        }
    }
}

impl Weigh for Item {
    /// Each clause will become a level around the value.
    fn weight(&self) -> Weight {
        self.clauses.iter().fold(self.value.weight(), |inside, clause| inside.beside(clause.weight()).enclosed())
    }
}

impl Weigh for Part {
    fn weight(&self) -> Weight {
        let numbers = [&self.owners, &self.kinds].into_iter().filter_map(|which| match which {
            Which::Is(num) => Some(num.weight()),
            Which::Among(_) => None,
        });
        numbers.chain(self.places.iter().map(Set::weight)).fold(self.guard.weight(), Weight::beside).enclosed()
    }
}

impl Weigh for Value {
    fn weight(&self) -> Weight {
        match self {
            Self::Number(num) | Self::Player(num) | Self::Kind(num) | Self::Suit(num) | Self::Rank(num) => num.weight(),
            Self::Truth(cond) => cond.weight(),
            Self::Places(set) => set.weight(),
            Self::Range(low, high) => low.weight().beside(high.weight()),
            Self::Group(items) | Self::List(items) => items.weight().enclosed(),
            Self::Pieces(parts) => parts.weight().enclosed(),
            Self::Nothing | Self::Word(_) | Self::Way(_) | Self::Dice | Self::PerPlace(_) => {
                Weight::default().enclosed()
            }
        }
    }
}
