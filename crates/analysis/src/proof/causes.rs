//! Why a rule can never come into play, and what to do about it, in words.

use houserules_rules::words::joined;
use houserules_rules::{
    Comparison, Cond, EntryId, EntryKind, LimitKind, Node, Num, Places, Selection, Set, Side, Stmt,
};

use super::Prover;
use super::bounds::Army;
use super::log::Cause;
use super::range::Range;
use super::reckon::orders;
use super::world::{Spot, World};

/// More places than this are not all named.
const PLACES_NAMED: usize = 5;
const CHANGE_THE_CONDITION: &str = "change the condition, or leave the rule out";

#[derive(Clone, Debug)]
pub(crate) struct Idle {
    /// A clause like "the pawn becomes a queen before endings are judged".
    pub cause: String,
    pub mend: String,
    /// Another declaration that has a part in it, and what that part is.
    pub other: Option<(EntryId, &'static str)>,
    /// The rule does apply, but another does the same.
    pub is_repeat: bool,
}

impl Idle {
    pub fn new(cause: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { cause: cause.into(), mend: mend.into(), other: None, is_repeat: false }
    }

    pub fn because_of(self, other: EntryId, part: &'static str) -> Self {
        Self { other: Some((other, part)), ..self }
    }

    fn repeating(self, other: EntryId) -> Self {
        Self { is_repeat: true, ..self.because_of(other, "it is said here") }
    }
}

fn holds_rule(block: &[Stmt], id: EntryId) -> bool {
    block
        .iter()
        .any(|stmt| Node::Stmt(stmt).contains(&mut |node| matches!(node, Node::Stmt(Stmt::Rule(own, _)) if *own == id)))
}

impl<'r> Prover<'r> {
    fn name(&self, id: EntryId) -> &str {
        &self.stock.rules.entry(id).name
    }

    pub(super) fn idle(&self, id: EntryId) -> Option<Idle> {
        let (rules, name) = (self.stock.rules, |other| self.name(other));
        let kind = rules.entry(id).kind;
        // The clock may end a game in the middle of a turn.
        if kind == EntryKind::Ending && rules.contains(|node| matches!(node, Node::Num(Num::Clock))) {
            return None;
        }
        Some(match self.log.causes[id.index()].as_ref()? {
            Cause::Unreached => return self.unreached(id),
            Cause::Reached | Cause::DoesNothing => self.acts_on_nothing(id).unwrap_or_else(|| {
                let mend = "see that they name pieces, places and amounts that are there at that moment";
                Idle::new("its steps leave everything as it is", mend)
            }),
            Cause::NoPath => self.no_path(id),
            Cause::Part { index, cond, wanted, world } => {
                self.impossible(id, world, cond, *wanted).unwrap_or_else(|| {
                    let cause = if *index > 0 {
                        "the parts of its condition never hold together"
                    } else {
                        "its condition never holds"
                    };
                    Idle::new(cause, CHANGE_THE_CONDITION)
                })
            }
            Cause::NoMoveFits => Idle::new("no move goes the way that its condition asks", CHANGE_THE_CONDITION),
            Cause::NotOffered => Idle::new("no step of the turn lets a player make it", "call for it in the `turn`"),
            &Cause::ComesFirst(first) => Idle::new(
                format!("whenever it holds, `{}` has ended the game first", name(first)),
                format!("change that ending with `replace {0} …`, or take it away with `remove {0}`", name(first)),
            )
            .because_of(first, "this comes first"),
            &Cause::Forbidden(other) if kind == EntryKind::Move => Idle::new(
                format!("`{}` forbids it every time", name(other)),
                format!("make an exception for it with `replace {} …`", name(other)),
            )
            .because_of(other, "this forbids it"),
            &Cause::Forbidden(other) => {
                Idle::new(format!("`{}` already forbids every such move", name(other)), "leave it out").repeating(other)
            }
            &Cause::SameResult(other) => Idle::new(
                format!("whenever it holds, `{}` ends the game with the same result", name(other)),
                format!("leave it out, or if it is to take the other's place, write `replace {} …`", name(other)),
            )
            .repeating(other),
            &Cause::Repeats(other) => {
                Idle::new(format!("`{}` already does all that it does", name(other)), "leave it out").repeating(other)
            }
            Cause::AllAlike => Idle::new("it rates every move the same, so it rules none out", CHANGE_THE_CONDITION),
            &Cause::Forgotten(slot) => Idle::new(
                format!(
                    "it changes only `{}`, which is reset at the end of the turn before any rule reads it",
                    self.stock.rules.counter_of(slot).name
                ),
                "change a counter that lasts, or make the change in the `turn` itself",
            ),
        })
    }

    fn unreached(&self, id: EntryId) -> Option<Idle> {
        let (rules, log) = (self.stock.rules, &self.log);
        let any_side = |test: &dyn Fn(&Side) -> bool| rules.sides.iter().any(test);
        let is_on_capture = any_side(&|side| holds_rule(&side.on_capture, id));
        let promotion = rules.sides.iter().flat_map(|side| &side.promotions).find(|promotion| promotion.entry == id);
        let is_about_moves = is_on_capture
            || promotion.is_some()
            || rules.entry(id).kind == EntryKind::Move
            || any_side(&|side| side.limits.iter().any(|limit| limit.entry == id))
            || any_side(&|side| holds_rule(&side.before_move, id) || holds_rule(&side.after_move, id));
        if is_about_moves && !log.has_moves {
            let turn = rules.entries.iter().position(|entry| entry.kind == EntryKind::Turn).map(EntryId::new);
            let cause = match rules.kinds.first() {
                Some(kind) => {
                    format!("the turn moves the {} by itself, so there is no `move` for it to apply to", kind.name)
                }
                None => "the turn has no `move` for it to apply to, only throws".to_owned(),
            };
            let mend = "act on the throw with `after turn if … { … }`, or change the turn itself with `replace turn …`";
            return Some(Idle { other: turn.map(|turn| (turn, "this is the turn")), ..Idle::new(cause, mend) });
        }
        Some(if is_on_capture && !log.has_captures {
            Idle::new(
                "no move of this game captures",
                "to act when a piece lands on another, write `after move if … { … }`",
            )
        } else if promotion.is_some() {
            Idle::new(
                "no move brings such a piece there unchanged",
                "see which places its moves reach, and whether another `becomes` rule comes first",
            )
        } else if rules.entry(id).kind == EntryKind::Move {
            Idle::new("no step of the turn lets a player make it", "call for it in the `turn`")
        } else if rules.sides.iter().flat_map(|side| &side.hidden).any(|hidden| hidden.entry == id) {
            return None;
        } else {
            Idle::new("it never applies", CHANGE_THE_CONDITION)
        })
    }

    /// The pieces that a rule's steps are for, if those are never there.
    fn acts_on_nothing(&self, id: EntryId) -> Option<Idle> {
        let (mut found, world) = (None, self.anywhere.as_ref()?);
        let mut look = |node| {
            if let Node::Stmt(Stmt::Remove(pieces) | Stmt::Send(pieces, _) | Stmt::Become { pieces, .. }) = node
                && matches!(pieces.places, Set::Const(_))
            {
                found = self.never_there(world, pieces, "this rule is applied");
            }
            found.is_some()
        };
        self.stock
            .rules
            .contains(|node| matches!(node, Node::Stmt(Stmt::Rule(own, _)) if *own == id) && node.contains(&mut look));
        found
    }

    fn no_path(&self, id: EntryId) -> Idle {
        let rules = self.stock.rules;
        let index = rules.moves.iter().position(|rule| rule.entry == id);
        let movers = rules.sides.iter().filter_map(|side| match &side.moves[index?].form {
            houserules_rules::Form::Go { pieces, .. } => Some(pieces),
            _ => None,
        });
        let absent = |pieces| self.anywhere.as_ref().and_then(|world| self.never_there(world, pieces, "it can move"));
        let causes: Option<Vec<_>> = movers.map(absent).collect();
        causes.and_then(|causes| causes.into_iter().next()).unwrap_or_else(|| {
            Idle::new(
                "there is never a place where it could end",
                "see whether its directions lead to places of this board, and what those may hold",
            )
        })
    }

    /// What a part of a condition asks for that cannot be.
    fn impossible(&self, id: EntryId, world: &World<'r>, cond: &Cond, wanted: bool) -> Option<Idle> {
        (!self.reckoner(world).truth(cond).may_be(wanted)).then_some(())?;
        let rules = self.stock.rules;
        let moment =
            if rules.entry(id).kind == EntryKind::Ending { "endings are judged" } else { "this rule is applied" };
        match (cond, wanted) {
            (Cond::Or(items), true) | (Cond::And(items), false) => self.impossible(id, world, items.first()?, wanted),
            (Cond::And(items), true) | (Cond::Or(items), false) => {
                items.iter().find_map(|item| self.impossible(id, world, item, wanted))
            }
            (Cond::Not(inner), _) => self.impossible(id, world, inner, !wanted),
            (Cond::Compare(comparison, left, right), _) => {
                self.out_of_range(id, world, *comparison, [left, right], wanted)
            }
            (Cond::Any(set), true)
                if Spot::holding(set) == Some(Spot::Victim) && world.now.at(Spot::Victim).most == 0 =>
            {
                let cause =
                    if self.log.has_captures { "no such move captures" } else { "no move of this game captures" };
                Some(Idle::new(cause, "ask what stands on `to`, or leave the rule out"))
            }
            (Cond::Any(set @ Set::Pieces(pieces)), true) if Spot::holding(set) == Some(Spot::Victim) => {
                self.guarded(self.named(pieces)).or_else(|| {
                    let cause = format!("no such move ever captures a {}", self.pieces(self.named(pieces)));
                    Some(Idle::new(cause, CHANGE_THE_CONDITION))
                })
            }
            (Cond::Any(Set::Pieces(pieces)), true) if Spot::holding(&pieces.places).is_none() => {
                self.never_there(world, pieces, moment)
            }
            (Cond::Any(Set::Pieces(pieces)), true) => {
                let cause = format!("no such move ever finds a {} there", self.pieces(self.named(pieces)));
                Some(Idle::new(
                    cause,
                    "`from` is where a move starts, `to` where it ends, and `victim` what it captures",
                ))
            }
            (Cond::Any(Set::Pieces(pieces)), false) => self.guarded(self.named(pieces)).or_else(|| {
                let cause = format!("there is always a {} left", self.pieces(self.named(pieces)));
                Some(Idle::new(cause, CHANGE_THE_CONDITION))
            }),
            (Cond::Any(Set::Empty), false) => {
                Some(Idle::new("there are too few pieces to fill the board", CHANGE_THE_CONDITION))
            }
            (Cond::Any(set @ Set::Intersection(items)), true) => {
                let places =
                    items.iter().find_map(|item| if let Set::Const(places) = item { Some(**places) } else { None })?;
                let verb = ["starts from", "ends on", "captures on"][Spot::holding(set)? as usize];
                Some(Idle::new(format!("no such move ever {verb} {}", self.places(places)), CHANGE_THE_CONDITION))
            }
            (Cond::IsMove(rule), true) => {
                let entry = rules.moves[rule.index()].entry;
                let cause = format!("the move `{}` is never legal there", self.name(entry));
                Some(Idle::new(cause, CHANGE_THE_CONDITION).because_of(entry, "this is the move"))
            }
            (Cond::Attacked(_, Set::Pieces(pieces)), true) => self.guarded(self.named(pieces)),
            _ => None,
        }
    }

    fn named(&self, pieces: &Selection) -> Army {
        let bits =
            |which: &houserules_rules::Which| if let houserules_rules::Which::Among(bits) = which { *bits } else { !0 };
        Army::of(bits(&pieces.owners), bits(&pieces.kinds)) & self.stock.pieces
    }

    /// Like `white pawn`, `rook or queen` and `black piece`.
    fn pieces(&self, pieces: Army) -> String {
        let (rules, kinds) = (self.stock.rules, pieces.0.iter().fold(0, |all, kinds| all | kinds));
        let owners: Vec<_> = rules
            .players
            .iter()
            .zip(pieces.0)
            .filter(|&(_, kinds)| kinds != 0)
            .map(|(player, _)| &player.name)
            .collect();
        let names: Vec<_> = rules
            .kinds
            .iter()
            .zip(0..)
            .filter(|(_, index)| kinds >> index & 1 == 1)
            .map(|(kind, _)| &kind.name)
            .collect();
        let kinds =
            if names.len() > 1 && names.len() == rules.kinds.len() { "piece".to_owned() } else { joined(&names, "or") };
        if owners.len() == rules.players.len() { kinds } else { format!("{} {kinds}", joined(&owners, "or")) }
    }

    fn places(&self, places: Places) -> String {
        let names: Vec<_> = places.iter().map(|place| self.stock.rules.board.name(place)).collect();
        match names[..] {
            [first, second, .., last] if names.len() > PLACES_NAMED => format!("any of {first}, {second}, …, {last}"),
            _ => joined(&names, "or"),
        }
    }

    fn never_there(&self, world: &World<'r>, pieces: &Selection, moment: &str) -> Option<Idle> {
        let (rules, army, places) =
            (self.stock.rules, self.named(pieces), self.reckoner(world).set(&pieces.places).may);
        (world.places_of(&self.stock, army) & places).is_empty().then_some(())?;
        let promotion = army.iter().find_map(|piece| {
            let promotions = &rules.sides[piece.owner.index()].promotions;
            let is_there = |set: &Set| matches!(set, Set::Const(own) if (places - **own).is_empty());
            let promotion =
                promotions.iter().find(|one| one.kinds >> piece.kind.0 & 1 == 1 && is_there(&one.places))?;
            Some((&rules.kinds[piece.kind.index()].name, promotion))
        });
        if let Some((kind, promotion)) = promotion.filter(|_| !places.is_empty()) {
            let into: Vec<_> = promotion.into.iter().map(|kind| &rules.kinds[kind.index()].name).collect();
            let name = self.name(promotion.entry);
            let cause = format!("the {kind} becomes a {} by `{name}` before {moment}", joined(&into, "or"));
            let mend = format!("write `remove {name}`, so that it stays a {kind}, or ask for what it becomes");
            return Some(Idle::new(cause, mend).because_of(promotion.entry, "this comes first"));
        }
        let anywhere = self.anywhere.as_ref().map_or(Places::NONE, |world| world.places_of(&self.stock, army));
        Some(if anywhere.is_empty() {
            Idle::new(
                format!("there is never a {}", self.pieces(army)),
                "bring one into the game with a `setup`, a move or a `becomes` rule",
            )
        } else {
            let cause = format!("no {} ever stands on {} when {moment}", self.pieces(army), self.places(places));
            Idle::new(
                cause,
                "name places that it can reach and stay on; `rank` and `file` count from each player's own side",
            )
        })
    }

    /// The rule that keeps some pieces from ever being captured.
    fn guarded(&self, pieces: Army) -> Option<Idle> {
        let side = &self.stock.rules.sides[pieces.iter().next()?.owner.index()];
        let guards = |cond: &Cond| {
            Node::Cond(cond).contains(&mut |node| {
                matches!(node, Node::Cond(Cond::Attacked(_, Set::Pieces(own))) if !(self.named(own) & pieces).is_empty())
            })
        };
        let limit = side.limits.iter().find(|limit| matches!(&limit.kind, LimitKind::Forbid(cond) if guards(cond)))?;
        let LimitKind::Forbid(cond) = &limit.kind else { return None };
        let mut kinds = Army::NONE;
        Node::Cond(cond).contains(&mut |node| {
            if let Node::Cond(Cond::Attacked(_, Set::Pieces(own))) = node {
                kinds = kinds | self.named(own);
            }
            false
        });
        let (kind, name) = (&self.stock.rules.kinds[kinds.iter().next()?.kind.index()].name, self.name(limit.entry));
        let cause = format!("the {kind} is never captured, since `{name}` forbids every move that leaves it attacked");
        Some(
            Idle::new(cause, format!("write `remove {name}`, so that it can be"))
                .because_of(limit.entry, "this guards it"),
        )
    }

    /// Names the ending that asks about the same thing, if there is one.
    fn ended_first(&self, id: EntryId, subject: &Num, idle: Idle) -> Idle {
        let asks = |cond: &Cond| {
            Node::Cond(cond).contains(&mut |node| match (node, subject) {
                (Node::Num(Num::CountPieces(one)), Num::CountPieces(other)) => self.named(one) == self.named(other),
                (Node::Num(one), other) => one == other,
                _ => false,
            })
        };
        let mut endings = self.stock.rules.sides.iter().flat_map(|side| &side.endings);
        match endings.find(|ending| ending.entry != id && asks(&ending.condition)).map(|ending| ending.entry) {
            Some(first) => Idle::new(
                format!("{}, since `{}` ends the game first", idle.cause, self.name(first)),
                format!("change that ending with `replace {0} …`, or take it away with `remove {0}`", self.name(first)),
            )
            .because_of(first, "this comes first"),
            None => idle,
        }
    }

    fn out_of_range(
        &self,
        id: EntryId,
        world: &World<'r>,
        comparison: Comparison,
        sides: [&Num; 2],
        wanted: bool,
    ) -> Option<Idle> {
        let mut asked = orders(comparison).map(|holds| holds == wanted);
        let [mut subject, mut other] = sides;
        if matches!(subject, Num::Const(_)) {
            (subject, other) = (other, subject);
            asked.reverse();
        }
        let [range, goal] = [subject, other].map(|num| self.reckoner(world).num(num));
        let (rules, is_too_low) = (self.stock.rules, asked[2] && !asked[0] || range.high < goal.low);
        let is_too_high = !is_too_low && (asked[0] && !asked[2] || range.low > goal.high);
        let what = match subject {
            Num::Piece if asked == [false, true, false] => {
                let kind = &rules.kinds.get(usize::try_from(goal.single()?).ok()?)?.name;
                return Some(Idle::new(format!("no such move is ever made by a {kind}"), CHANGE_THE_CONDITION));
            }
            Num::KindAt(set) if Spot::holding(set) == Some(Spot::Victim) => {
                return self.guarded(
                    Army::of(!0, 1_u32.checked_shl(u32::try_from(goal.single()?).ok()?)?) & self.stock.pieces,
                );
            }
            Num::CountPieces(pieces) | Num::CountAll(pieces) => {
                let special = match (is_too_high && range.low == 1, range.high) {
                    (true, _) => self.guarded(self.named(pieces)),
                    (_, 0) => self.never_there(world, pieces, "the pieces are counted"),
                    _ => None,
                };
                if special.is_some() {
                    return special;
                }
                format!("the count of `{}`", self.pieces(self.named(pieces)))
            }
            Num::Counter(slot) | Num::PlaceCounter(slot, _) => format!("`{}`", self.stock.rules.counter_of(*slot).name),
            Num::DiceSum | Num::DiceCount | Num::Showing(_) if world.dice.count.high == 0 => {
                return Some(Idle::new(
                    "no dice are in play when this rule is applied",
                    "ask about the dice after they are thrown, and before they are used up",
                ));
            }
            Num::DiceSum if world.dice.count.high == 1 => "the die".to_owned(),
            Num::DiceSum => "the sum of the dice".to_owned(),
            Num::DiceCount => "the number of dice".to_owned(),
            Num::Showing(face) => format!("the number of dice that show {face}"),
            Num::Repetitions => "the number of times that a position arises".to_owned(),
            Num::Longest(..) => "the longest line".to_owned(),
            Num::CountPlaces(_) => "the number of such places".to_owned(),
            Num::Mover | Num::Previous | Num::Next | Num::Starter | Num::Piece | Num::KindAt(_) | Num::OwnerAt(_) => {
                return None;
            }
            _ => "the number that it compares".to_owned(),
        };
        let limit = match range {
            Range { low, high, .. } if low == high => format!("is always {low}"),
            Range { high, .. } if is_too_low => format!("is never more than {high}"),
            Range { low, .. } if is_too_high => format!("is never less than {low}"),
            Range { low, stride: stride @ 2.., .. } if low % stride == 0 => format!("is always a multiple of {stride}"),
            _ => format!("is never {}", goal.single()?),
        };
        let idle = Idle::new(format!("{what} {limit}"), "ask for a number that can come up");
        let is_cut_short = match subject {
            Num::Counter(slot) => is_too_low && range.high < self.stock.bounds(*slot).1 && range.single().is_none(),
            Num::CountPieces(_) => is_too_high && range.low > 0 && range.single().is_none(),
            other => *other == Num::Repetitions && is_too_low,
        };
        Some(if is_cut_short { self.ended_first(id, subject, idle) } else { idle })
    }
}
