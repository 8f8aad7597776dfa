//! What the endings ask each player to strive for.
//!
//! The condition of a win is wanted and that of a loss is not. `not` turns that round, as does a comparison for its
//! smaller side, and what a player wants for a rival the rival wants to avoid.

use std::sync::Arc;

use houserules_rules::{
    Arithmetic, Comparison, Cond, DirectionId, Node, Num, Places, PlayerId, Rules, Scope, Set, Slot, Total, Verdict,
    Ways, Which,
};

use super::{Group, all_kinds, has_bit};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wish {
    pub player: PlayerId,
    pub aim: Aim,
    /// False if the player strives for the opposite.
    pub wanted: bool,
}

impl Wish {
    pub fn counter(&self) -> Option<Slot> {
        if let Aim::Count { slot, .. } = self.aim { Some(slot) } else { None }
    }

    /// One bit for each sort of aim, and another for its opposite.
    pub fn bit(&self) -> u32 {
        let sort = match self.aim {
            Aim::Freedom => 0,
            Aim::Material => 1,
            Aim::Survival(_) => 2,
            Aim::Enter { .. } => 3,
            Aim::Gather { .. } => 4,
            Aim::Climb { .. } => 5,
            Aim::Line { .. } => 6,
            Aim::Join => 7,
            Aim::Count { .. } => 8,
        };
        1 << (2 * sort + u32::from(self.wanted))
    }
}

/// Kinds are sets of bits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Aim {
    /// To have a move.
    Freedom,
    /// To have many pieces.
    Material,
    /// To keep a piece of these kinds.
    Survival(u32),
    /// To bring one piece into the zone.
    Enter {
        kinds: u32,
        zone: Places,
    },
    /// To bring many pieces into the zone.
    Gather {
        kinds: u32,
        zone: Places,
    },
    /// To stand where the table, such as that of ranks, is high.
    Climb {
        kinds: u32,
        table: Arc<[i32]>,
    },
    Line {
        ways: Vec<DirectionId>,
        length: usize,
    },
    /// To bring all pieces together.
    Join,
    /// To raise a counter, by so much if the ending names a figure.
    Count {
        slot: Slot,
        span: Option<i32>,
    },
}

pub(crate) fn wishes(rules: &Rules) -> Vec<Wish> {
    let mut reader = Reader { rules, me: PlayerId(0), wishes: Vec::new() };
    for (me, side) in rules.player_ids().zip(&rules.sides) {
        reader.me = me;
        for ending in side.endings.iter().filter(|ending| ending.verdict != Verdict::Draw) {
            reader.cond(&ending.condition, ending.verdict != Verdict::Lose);
        }
        for rule in rules.check_rules(me).iter().filter(|rule| rule.royal_kinds != 0) {
            reader.add(reader.mine(), &Aim::Survival(rule.royal_kinds), true);
        }
    }
    reader.wishes
}

struct Reader<'a> {
    rules: &'a Rules,
    me: PlayerId,
    wishes: Vec<Wish>,
}

impl Reader<'_> {
    fn add(&mut self, owners: u32, aim: &Aim, wanted: bool) {
        for player in self.rules.player_ids().filter(|player| has_bit(owners, player.index())) {
            let wish = Wish { player, aim: aim.clone(), wanted: wanted == (player == self.me) };
            if !self.wishes.contains(&wish) {
                self.wishes.push(wish);
            }
        }
    }

    fn mine(&self) -> u32 {
        1 << self.me.0
    }

    fn cond(&mut self, cond: &Cond, wanted: bool) {
        match cond {
            Cond::Not(inner) => self.cond(inner, !wanted),
            Cond::And(items) | Cond::Or(items) => items.iter().for_each(|item| self.cond(item, wanted)),
            Cond::Can(offer) => self.add(1 << offer.player.0, &Aim::Freedom, wanted),
            Cond::Any(set) => self.any(set, wanted),
            Cond::Compare(comparison, left @ Num::Const(_), right) => {
                self.compare(mirrored(*comparison), right, left, wanted);
            }
            Cond::Compare(comparison, left, right) => self.compare(*comparison, left, right, wanted),
            _ => {}
        }
    }

    fn any(&mut self, set: &Set, wanted: bool) {
        if let Some(group) = Group::of(set) {
            return self.presence(group, wanted);
        }
        let is_reach = |set| Node::Set(set).contains(&mut |node| matches!(node, Node::Set(Set::Reach(..))));
        match set {
            Set::Union(items) => items.iter().for_each(|item| self.any(item, wanted)),
            Set::Except(left, right) => {
                if let (Set::Const(zone), Some(Group { owners, kinds, .. })) = (&**left, Group::of(right)) {
                    self.add(owners, &Aim::Gather { kinds, zone: **zone }, !wanted);
                }
            }
            Set::Pieces(pieces) => {
                if let (Which::Among(owners), Set::Except(_, joined)) = (&pieces.owners, &pieces.places)
                    && is_reach(joined)
                {
                    self.add(*owners, &Aim::Join, !wanted);
                }
            }
            _ => {}
        }
    }

    /// The wish that there be some of these pieces.
    fn presence(&mut self, Group { owners, kinds, zone }: Group, wanted: bool) {
        let board = &self.rules.board;
        let (is_everywhere, is_own) = ((board.on_board - zone).is_empty(), owners == self.mine());
        if !is_own && owners & self.mine() != 0 {
            return;
        }
        if wanted != is_own {
            self.add(owners, &Aim::Gather { kinds, zone: (board.on_board | board.areas) - zone }, !wanted);
        }
        match (is_everywhere, all_kinds(self.rules) & !kinds == 0) {
            (true, true) => self.add(owners, &Aim::Material, wanted),
            (true, false) => self.add(owners, &Aim::Survival(kinds), wanted),
            (false, _) => self.add(owners, &Aim::Enter { kinds, zone }, wanted),
        }
    }

    fn compare(&mut self, comparison: Comparison, left: &Num, right: &Num, wanted: bool) {
        let figure = if let Num::Const(figure) = right { Some(*figure) } else { None };
        let is_higher = match comparison {
            Comparison::Greater | Comparison::AtLeast => true,
            Comparison::Less | Comparison::AtMost => false,
            Comparison::Unequal => return self.compare(Comparison::Equal, left, right, !wanted),
            Comparison::Equal => {
                let is_higher = match right {
                    Num::Const(figure) => *figure > self.start(left),
                    Num::Total(Total::Highest, _) => true,
                    Num::Arithmetic(Arithmetic::Subtract, zero, _) if **zero == Num::Const(0) => false,
                    _ => return,
                };
                return self.num(left, figure, wanted == is_higher);
            }
        };
        let past = i32::from(comparison == Comparison::Greater) - i32::from(comparison == Comparison::Less);
        self.num(left, figure.map(|figure| figure + past), wanted == is_higher);
        if !matches!(right, Num::Total(Total::Highest, _)) {
            self.num(right, None, wanted != is_higher);
        }
    }

    /// The wish that a number be high, and reach the figure if there is one.
    fn num(&mut self, num: &Num, figure: Option<i32>, wanted: bool) {
        match num {
            Num::Counter(slot) => self.counter(*slot, figure.map(|figure| figure.abs_diff(self.start(num))), wanted),
            Num::PlaceCounter(first, set) => {
                if let Set::Const(places) = &**set
                    && let Some(place) = places.first()
                {
                    self.counter(Slot::new(first.index() + place.index()), figure.map(i32::unsigned_abs), wanted);
                }
            }
            Num::CountPieces(selection) | Num::CountAll(selection) => self.count(Group::selected(selection), wanted),
            Num::CountPlaces(set) => self.count(Group::of(set), wanted),
            Num::Lookup(table, set) => {
                if let Some(Group { owners, kinds, .. }) = Group::of(set) {
                    self.add(owners, &Aim::Climb { kinds, table: table.clone() }, wanted);
                }
            }
            Num::Longest(set, Ways::Fixed(ways)) => {
                if let (Some(group), Some(length @ 2..=16)) = (Group::of(set), figure) {
                    self.add(group.owners, &Aim::Line { ways: ways.clone(), length: length as usize }, wanted);
                }
            }
            Num::Total(_, items) => items.iter().for_each(|item| self.num(item, figure, wanted)),
            Num::Arithmetic(Arithmetic::Subtract, left, right) => {
                self.num(left, None, wanted);
                self.num(right, None, !wanted);
            }
            _ => {}
        }
    }

    fn count(&mut self, group: Option<Group>, wanted: bool) {
        let one_sided = |group: &Group| group.owners == self.mine() || group.owners & self.mine() == 0;
        if let Some(Group { owners, kinds, zone }) = group.filter(one_sided) {
            let is_everywhere = (self.rules.board.on_board - zone).is_empty();
            self.add(owners, &if is_everywhere { Aim::Material } else { Aim::Gather { kinds, zone } }, wanted);
        }
    }

    /// A counter of the whole game, such as that of rounds, favours nobody.
    fn counter(&mut self, slot: Slot, span: Option<u32>, wanted: bool) {
        let Some((counter, index)) = self.counter_at(slot) else { return };
        let owners = match counter.scope {
            Scope::Player => 1 << index,
            Scope::Place => self.mine(),
            Scope::Game => 0,
        };
        self.add(owners, &Aim::Count { slot, span: span.map(|span| span.clamp(1, 1 << 20) as i32) }, wanted);
    }

    fn counter_at(&self, slot: Slot) -> Option<(&houserules_rules::Counter, usize)> {
        self.rules.counters.iter().find_map(|counter| {
            let index = slot.index().checked_sub(counter.first_slot.index())?;
            (index < counter.natural.len()).then_some((counter, index))
        })
    }

    /// What a number is at the start, where that is plain to see, and otherwise 0.
    fn start(&self, num: &Num) -> i32 {
        match num {
            Num::Const(value) => *value,
            Num::Counter(slot) => match self.counter_at(*slot).map(|(counter, index)| &counter.natural[index]) {
                Some(Num::Const(value)) => *value,
                _ => 0,
            },
            Num::CountPieces(selection) => Group::selected(selection).map_or(0, |group| {
                let counted = self.rules.setup.iter().filter(|(place, owner, kind)| {
                    group.zone.contains(*place)
                        && has_bit(group.owners, owner.index())
                        && has_bit(group.kinds, kind.index())
                });
                counted.count() as i32
            }),
            _ => 0,
        }
    }
}

fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        Comparison::Equal | Comparison::Unequal => comparison,
    }
}
