//! How far a position is from one in which a rule comes into play, so that a search can steer toward it.

use std::cell::RefCell;
use std::collections::HashMap;

use houserules_engine::{Game, Next, Piece};
use houserules_rules::{
    Comparison, Cond, EntryId, Form, KindId, LimitKind, MoveId, Node, Num, Places, PlayerId, Rules, Selection, Set,
    Stmt, Which,
};

use crate::proof::{Army, Range, Reckoner, Region, Stock, Truth, World, parts, span};

/// What a unit of a number is worth, in moves.
pub(super) const UNIT: u32 = 8;
/// The distance of what seems out of reach.
const FAR: u32 = 400;
/// Rules that set a counter are followed back so many times.
const DEPTH: usize = 2;

/// A condition to bring about, from one player's point of view.
pub(super) struct Goal {
    pub player: PlayerId,
    pub cond: Cond,
}

/// The conditions under which a declaration comes into play.
pub(super) fn goals(rules: &Rules, id: EntryId) -> Vec<Goal> {
    let mut goals = Vec::new();
    for (player, side) in rules.player_ids().zip(&rules.sides).take(2) {
        let mut conds: Vec<Cond> =
            side.endings.iter().filter(|one| one.entry == id).map(|one| one.condition.clone()).collect();
        conds.extend(side.limits.iter().filter(|limit| limit.entry == id).map(|limit| {
            let (LimitKind::Forbid(cond)
            | LimitKind::ForbidTurn(cond)
            | LimitKind::Prefer { condition: cond, .. }
            | LimitKind::Most { among: cond, .. }) = &limit.kind;
            cond.clone()
        }));
        conds
            .extend(rules.moves.iter().position(|rule| rule.entry == id).map(|index| Cond::IsMove(MoveId::new(index))));
        conds.extend(side.promotions.iter().filter(|one| one.entry == id).map(|promotion| {
            let (owners, kinds) = (Which::Among(1 << player.0), Which::Among(promotion.kinds));
            Cond::Any(Set::Pieces(Box::new(Selection { owners, kinds, places: promotion.places.clone() })))
        }));
        side.each_root(&mut |root| guards(root, &mut Vec::new(), &|stmt| is_in_rule(stmt, id), &mut conds));
        conds.retain(|cond| !matches!(cond, Cond::Const(_)) && *cond != Cond::And(Vec::new()));
        goals.extend(conds.into_iter().map(|cond| Goal { player, cond }));
    }
    goals
}

fn is_in_rule(path: &[&Stmt], id: EntryId) -> bool {
    let is_leaf = path.last().is_some_and(|stmt| !matches!(stmt, Stmt::Rule(..) | Stmt::If(..)));
    is_leaf && path.iter().any(|stmt| matches!(stmt, Stmt::Rule(own, _) if *own == id))
}

/// For each step that is wanted, which is told by the steps that lead to it, the conditions on the way.
fn guards<'r>(node: Node<'r>, path: &mut Vec<&'r Stmt>, is_wanted: &dyn Fn(&[&Stmt]) -> bool, found: &mut Vec<Cond>) {
    let Node::Stmt(stmt) = node else { return };
    path.push(stmt);
    if is_wanted(path) {
        let conds = path.windows(2).filter_map(|pair| match pair[0] {
            Stmt::If(cond, yes, _) if yes.as_ptr_range().contains(&std::ptr::from_ref(pair[1])) => Some(cond.clone()),
            Stmt::If(cond, ..) => Some(Cond::Not(Box::new(cond.clone()))),
            _ => None,
        });
        let all = Cond::And(conds.collect());
        found.extend((!found.contains(&all)).then_some(all));
    } else {
        node.each_child(&mut |child| guards(child, path, is_wanted, found));
    }
    path.pop();
}

/// A number of moves, by kind and place.
type Moves = Vec<Vec<u32>>;

pub(super) struct Compass<'r> {
    stock: Stock<'r>,
    /// For each player, kind and place, where one move leads on an open board.
    steps: Vec<Vec<Vec<Places>>>,
    /// For some pieces and places, how many moves each piece on each place is from being one of them there.
    routes: RefCell<HashMap<(PlayerId, u32, Places), Moves>>,
    /// For each slot, the conditions under which a rule sets it.
    setters: RefCell<HashMap<(PlayerId, usize), Vec<Cond>>>,
}

/// One position, as one player's goal sees it.
struct Reading<'a, 'r> {
    compass: &'a Compass<'r>,
    game: &'a dyn Game,
    world: &'a World<'r>,
    player: PlayerId,
    /// The legal decisions there.
    choices: u32,
    repetitions: u32,
    depth: usize,
}

impl<'r> Compass<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        let places = || (0..rules.board.places.len()).map(houserules_rules::PlaceId::new);
        let steps = rules.sides.iter().map(|side| {
            let of_kind = |kind: usize| {
                let legs: Vec<_> = (side.moves.iter())
                    .filter_map(|rule| match &rule.form {
                        Form::Go { pieces: Selection { kinds: Which::Among(kinds), .. }, legs, .. }
                            if kinds >> kind & 1 == 1 && rule.condition == Cond::Const(true) =>
                        {
                            Some((legs, legs.last()?))
                        }
                        _ => None,
                    })
                    .collect();
                let ways = legs.iter().flat_map(|(legs, last)| last.ways.iter().map(move |&way| (legs, way)));
                let from = |place| {
                    ways.clone()
                        .fold(Places::NONE, |all, (legs, way)| all | span(&rules.board, legs, way, Places::one(place)))
                };
                places().map(from).collect()
            };
            (0..rules.kinds.len()).map(of_kind).collect()
        });
        Self {
            stock: Stock::new(rules),
            steps: steps.collect(),
            routes: RefCell::default(),
            setters: RefCell::default(),
        }
    }

    /// 0 where the goal may be met.
    pub fn distance(&self, goal: &Goal, game: &dyn Game, choices: usize, repetitions: u32) -> u32 {
        let world = &World::of_game(&self.stock, game);
        let reading =
            Reading { compass: self, game, world, player: goal.player, choices: choices as u32, repetitions, depth: 0 };
        reading.of(&goal.cond, true, !0)
    }

    fn route(&self, owner: PlayerId, kinds: u32, places: Places) -> Moves {
        let (steps, rules) = (&self.steps[owner.index()], self.stock.rules);
        let mut route = vec![vec![FAR; rules.board.places.len()]; steps.len()];
        for (_, route) in route.iter_mut().enumerate().filter(|(kind, _)| kinds >> kind & 1 == 1) {
            places.iter().for_each(|place| route[place.index()] = 0);
        }
        let promotions = &rules.sides[owner.index()].promotions;
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            for (kind, place) in
                (0..steps.len()).flat_map(|kind| self.stock.places.iter().map(move |place| (kind, place)))
            {
                let onward = steps[kind][place.index()].iter().map(|to| {
                    let changes = promotions.iter().filter(|one| {
                        one.kinds >> kind & 1 == 1 && matches!(&one.places, Set::Const(own) if own.contains(to))
                    });
                    let kinds = changes.flat_map(|one| &one.into).map(|kind| kind.index()).chain([kind]);
                    kinds.map(|kind| route[kind][to.index()] + 1).min().unwrap_or(FAR)
                });
                if let Some(shorter) = onward.min().filter(|&shorter| shorter < route[kind][place.index()]) {
                    (route[kind][place.index()], has_shrunk) = (shorter, true);
                }
            }
        }
        route
    }
}

impl Reading<'_, '_> {
    fn reckoner(&self) -> Reckoner<'_, '_> {
        Reckoner::new(&self.compass.stock, self.world)
    }

    /// `kinds` are those that the move in question may be made with.
    fn of(&self, cond: &Cond, wanted: bool, kinds: u32) -> u32 {
        match (cond, wanted) {
            (Cond::Const(holds), _) => {
                if *holds == wanted {
                    0
                } else {
                    FAR
                }
            }
            (Cond::Not(inner), _) => self.of(inner, !wanted, kinds),
            (Cond::Afterwards(inner), _) => self.of(inner, wanted, kinds),
            (Cond::And(_), true) | (Cond::Or(_), false) => {
                let parts = parts((cond, wanted));
                let kinds = parts.iter().fold(kinds, |kinds, part| match part {
                    (Cond::Compare(Comparison::Equal, Num::Piece, Num::Const(kind @ 0..32)), true) => 1 << kind,
                    _ => kinds,
                });
                parts.into_iter().map(|(part, wanted)| self.of(part, wanted, kinds)).sum()
            }
            (Cond::And(items) | Cond::Or(items), _) => {
                items.iter().map(|item| self.of(item, wanted, kinds)).min().unwrap_or(FAR)
            }
            (Cond::Compare(comparison, left, right), _) => self.comparison(*comparison, left, right, wanted),
            (Cond::Any(set), true) => self.to_fill(set, kinds),
            (Cond::Any(set), false) => self.reckoner().set(set).least as u32 * UNIT,
            (Cond::Can(offer), false) => {
                let pieces = self.world.places_of(&self.compass.stock, Army::of(1 << offer.player.0, !0)).len() as u32;
                pieces * UNIT + if self.game.next() == Next::Choose(offer.player) { self.choices } else { 0 }
            }
            (Cond::Attacked(player, _), true) => u32::from(self.game.fork().check(*player).is_none()) * 2,
            (Cond::IsMove(id), true) => self.to_allow(*id),
            _ => u32::from(!self.reckoner().truth(cond).may_be(wanted)),
        }
    }

    fn value(&self, num: &Num) -> Range {
        if *num == Num::Repetitions { Range::exactly(self.repetitions.into()) } else { self.reckoner().num(num) }
    }

    fn comparison(&self, comparison: Comparison, left: &Num, right: &Num, wanted: bool) -> u32 {
        let (one, other) = (self.value(left), self.value(right));
        let gaps = [
            (one.low - other.high + 1, -1),
            ((one.low - other.high).max(other.low - one.high), 0),
            (other.low - one.high + 1, 1),
        ];
        let gaps = gaps.into_iter().filter(|&(_, sign)| comparison.holds(sign, 0) == wanted);
        let gap = gaps.map(|(gap, _)| gap.clamp(0, 1 << 20) as u32).min().unwrap_or(0);
        match left {
            _ if gap == 0 => 0,
            Num::Mover | Num::Previous => 0,
            Num::CountPieces(pieces) if one.high <= other.low => (gap - 1) * UNIT + self.to_bring(pieces, gap as usize),
            Num::Counter(slot) => gap * UNIT + self.to_set(slot.index()),
            _ => gap * UNIT,
        }
    }

    /// How far some rule that sets a counter is from doing so.
    fn to_set(&self, slot: usize) -> u32 {
        if self.depth >= DEPTH {
            return 0;
        }
        let sets = |path: &[&Stmt]| matches!(path.last(), Some(Stmt::SetCounter(own, _)) if own.index() == slot);
        let mut setters = self.compass.setters.borrow_mut();
        let conds = setters.entry((self.player, slot)).or_insert_with(|| {
            let mut conds = Vec::new();
            self.compass.stock.rules.sides[self.player.index()]
                .each_root(&mut |root| guards(root, &mut Vec::new(), &sets, &mut conds));
            conds
        });
        let conds = conds.clone();
        drop(setters);
        let deeper = Reading { depth: self.depth + 1, ..*self };
        conds.iter().map(|cond| deeper.of(cond, true, !0)).min().unwrap_or(0)
    }

    fn to_fill(&self, set: &Set, kinds: u32) -> u32 {
        let region = self.reckoner().set(set);
        let is_of_move = |set: &Set| matches!(set, Set::From | Set::To);
        match set {
            Set::Intersection(items) if items.iter().any(is_of_move) => {
                self.travel(Army::of(1 << self.player.0, kinds), region.may, 1, true)
            }
            _ if region.any() != Truth::No => 0,
            Set::Pieces(pieces) => self.to_bring(pieces, 1),
            Set::Union(items) => items.iter().map(|item| self.to_fill(item, kinds)).min().unwrap_or(FAR),
            _ => 2 * UNIT,
        }
    }

    fn to_bring(&self, pieces: &Selection, count: usize) -> u32 {
        let selected = self.reckoner().select(pieces);
        self.travel(selected.may, selected.places.may, count, false)
    }

    /// The moves that so many more pieces need, to be among these on those places.
    fn travel(&self, wanted: Army, places: Places, count: usize, counts_those_there: bool) -> u32 {
        let (stock, mut moves) = (&self.compass.stock, Vec::new());
        for (owner, kinds) in stock.rules.player_ids().zip(wanted.0).filter(|&(_, kinds)| kinds != 0) {
            let mut routes = self.compass.routes.borrow_mut();
            // Places that change from move to move would each need a route of their own.
            if routes.len() > 256 {
                return UNIT;
            }
            let route =
                routes.entry((owner, kinds, places)).or_insert_with(|| self.compass.route(owner, kinds, places));
            for (kind, route) in route.iter().enumerate() {
                let standing = self.world.places_of(stock, Army::one(Piece { owner, kind: KindId::new(kind) }));
                moves.extend(
                    standing.iter().map(|place| route[place.index()]).filter(|&moves| moves > 0 || counts_those_there),
                );
            }
        }
        moves.sort_unstable();
        // Pieces may be lost on the way, so it is good to have some to spare.
        let risk = UNIT * (3 * (count.min(64) - 1)).saturating_sub(moves.len()) as u32;
        moves.resize(count.min(64), FAR);
        moves.into_iter().map(|moves| if moves == FAR { 4 * UNIT } else { moves }).sum::<u32>() + risk
    }

    /// How far a move is from being possible, for the piece and the direction that come nearest.
    fn to_allow(&self, id: MoveId) -> u32 {
        let (stock, board) = (&self.compass.stock, &self.compass.stock.rules.board);
        let rule = &stock.rules.sides[self.player.index()].moves[id.index()];
        let deeper = Reading { depth: self.depth + 1, ..*self };
        let Form::Go { pieces, legs, landings } = &rule.form else {
            return if self.depth < DEPTH { deeper.of(&rule.condition, true, !0) } else { 0 };
        };
        let selected = self.reckoner().select(pieces);
        let starts = self.world.places_of(stock, selected.may) & selected.places.may;
        let Some(last) = legs.last().filter(|_| self.depth < DEPTH && !starts.is_empty()) else {
            return if starts.is_empty() { UNIT + self.to_bring(pieces, 1) } else { 0 };
        };
        let (mut world, mut nearest) = (self.world.clone(), FAR);
        for (from, &way) in starts.iter().take(8).flat_map(|from| last.ways.iter().map(move |way| (from, way))) {
            let ends = span(board, legs, way, Places::one(from));
            (world.now.places[0], world.now.places[1], world.now.way) =
                (Region::at(from), Region::one_of(ends), Some(way));
            let there = Reading { world: &world, ..deeper };
            let is_shut = (ends & there.reckoner().set(landings).may).is_empty();
            nearest = nearest.min(u32::from(is_shut) * UNIT + there.of(&rule.condition, true, !0));
        }
        nearest
    }
}
