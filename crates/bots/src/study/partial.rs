//! Works out expressions knowing a move but not the position. `None` is "it depends".

use houserules_engine::Piece;
use houserules_rules::{Cond, MoveId, Num, PlaceId, Places, Rules, Set, Stmt, Ways, Which};

use super::{all_kinds, has_bit};

/// The places that a set holds if they are empty, the mover's own, or an enemy's.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Cover {
    pub empty: Places,
    pub own: Places,
    pub enemy: Places,
}

impl Cover {
    pub fn fixed(places: Places) -> Self {
        Self { empty: places, own: places, enemy: places }
    }

    pub fn any(&self) -> Places {
        self.empty | self.own | self.enemy
    }

    fn zip(self, other: Self, join: fn(Places, Places) -> Places) -> Self {
        Self {
            empty: join(self.empty, other.empty),
            own: join(self.own, other.own),
            enemy: join(self.enemy, other.enemy),
        }
    }
}

/// What is known of a move.
#[derive(Clone, Copy)]
pub(super) struct Partial<'a> {
    pub rules: &'a Rules,
    pub piece: Piece,
    pub rule: MoveId,
    pub from: Option<PlaceId>,
    pub to: Option<PlaceId>,
    /// The face of the one die in play.
    pub die: Option<u8>,
}

impl Partial<'_> {
    pub fn num(&self, num: &Num) -> Option<i32> {
        match num {
            Num::Const(value) => Some(*value),
            Num::Choice(_) | Num::DiceSum => self.die.map(i32::from),
            Num::Showing(face) => self.die.map(|die| i32::from(die == *face)),
            Num::Piece => Some(self.piece.kind.0.into()),
            Num::Mover => Some(self.piece.owner.0.into()),
            Num::CountPlaces(set) => Some(self.places(set)?.len() as i32),
            Num::Lookup(table, set) => Some(self.places(set)?.first().map_or(0, |place| table[place.index()])),
            Num::Arithmetic(operation, left, right) => operation.apply(self.num(left)?, self.num(right)?),
            Num::Total(total, items) => {
                let (first, rest) = items.split_first()?;
                rest.iter().try_fold(self.num(first)?, |so_far, item| total.apply(so_far, self.num(item)?))
            }
            Num::If(cond, yes, no) => self.num(if self.cond(cond)? { yes } else { no }),
            _ => None,
        }
    }

    pub fn cond(&self, cond: &Cond) -> Option<bool> {
        match cond {
            Cond::Const(value) => Some(*value),
            Cond::IsMove(rule) => Some(*rule == self.rule),
            Cond::Any(set) => Some(!self.places(set)?.is_empty()),
            Cond::Compare(comparison, left, right) => Some(comparison.holds(self.num(left)?, self.num(right)?)),
            Cond::Not(inner) => self.cond(inner).map(|holds| !holds),
            Cond::And(items) => self.settled_by(false, items),
            Cond::Or(items) => self.settled_by(true, items),
            _ => None,
        }
    }

    fn settled_by(&self, decisive: bool, items: &[Cond]) -> Option<bool> {
        let mut answer = Some(!decisive);
        for item in items {
            match self.cond(item) {
                Some(holds) if holds == decisive => return Some(decisive),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }

    /// A set that does not depend on the pieces.
    pub fn places(&self, set: &Set) -> Option<Places> {
        self.cover(set).filter(|cover| *cover == Cover::fixed(cover.empty)).map(|cover| cover.empty)
    }

    pub fn cover(&self, set: &Set) -> Option<Cover> {
        let board = &self.rules.board;
        let union = |items: &[Set]| self.fold(items, Cover::default(), |a, b| a | b);
        match set {
            Set::Const(places) => Some(Cover::fixed(**places)),
            Set::Empty => Some(Cover { empty: board.on_board, ..Cover::default() }),
            Set::From => self.from.map(Places::one).map(Cover::fixed),
            Set::To => self.to.map(Places::one).map(Cover::fixed),
            Set::Numbered(number) => Some(Cover::fixed(board.numbered(self.num(number)?).into_iter().collect())),
            Set::Pieces(selection) => {
                let (Which::Among(owners), Which::Among(kinds)) = (&selection.owners, &selection.kinds) else {
                    return None;
                };
                // A test that few kinds of piece pass counts as one that none passes.
                let is_common = 2 * (kinds & all_kinds(self.rules)).count_ones() as usize >= self.rules.kinds.len();
                let (cover, me) = (self.cover(&selection.places)?, self.piece.owner.index());
                let keep = |places, owned: bool| if owned && is_common { places } else { Places::NONE };
                let (own, enemy) = (keep(cover.own, has_bit(*owners, me)), keep(cover.enemy, owners & !(1 << me) != 0));
                Some(Cover { empty: Places::NONE, own, enemy })
            }
            Set::Union(items) => union(items),
            Set::Intersection(items) => self.fold(items, Cover::fixed(board.on_board | board.areas), |a, b| a & b),
            Set::Except(left, right) => Some(self.cover(left)?.zip(self.cover(right)?, |a, b| a - b)),
            Set::Ahead(start, Ways::Fixed(ways), steps) => {
                let steps = usize::try_from(self.num(steps)?).ok()?.checked_sub(1)?;
                let starts = self.places(start)?.iter();
                let ends =
                    starts.flat_map(|place| ways.iter().filter_map(move |&way| board.ray(place, way).nth(steps)));
                Some(Cover::fixed(ends.collect()))
            }
            Set::Ray(start, Ways::Fixed(ways)) => {
                let starts = self.places(start)?.iter();
                let rays = starts.flat_map(|place| ways.iter().flat_map(move |&way| board.ray(place, way)));
                Some(Cover::fixed(rays.collect()))
            }
            Set::If(cond, yes, no) => self.cover(if self.cond(cond)? { yes } else { no }),
            Set::Pick(index, items) => match self.num(index) {
                Some(index) => items.get(index as usize).map_or(Some(Cover::default()), |item| self.cover(item)),
                None => union(items),
            },
            _ => None,
        }
    }

    fn fold(&self, items: &[Set], start: Cover, join: fn(Places, Places) -> Places) -> Option<Cover> {
        items.iter().try_fold(start, |so_far, item| Some(so_far.zip(self.cover(item)?, join)))
    }

    /// Where these steps are sure to send the piece that has just landed.
    pub fn sent_on(&self, block: &[Stmt]) -> Option<PlaceId> {
        block.iter().find_map(|stmt| match stmt {
            Stmt::Rule(_, body) => self.sent_on(body),
            Stmt::If(cond, yes, no) => self.sent_on(if self.cond(cond)? { yes } else { no }),
            Stmt::Send(pieces, target) => {
                let is_own = matches!(pieces.owners, Which::Among(owners) if has_bit(owners, self.piece.owner.index()));
                let is_sent = is_own && self.places(&pieces.places)?.contains(self.to?);
                self.places(target)?.first().filter(|_| is_sent)
            }
            _ => None,
        })
    }
}
