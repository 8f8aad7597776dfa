//! A [`Plan`] as code.

use std::sync::OnceLock;

use houserules_rules::{
    Choice, Cond, DirectionId, EntryId, Form, KindId, Leg, Limit, LimitKind, Node, Num, PlaceId, Places, PlayerId,
    Selection, Set, Side, Test, Ways, Which,
};

use super::make::Making;
use super::{Clause, SieveCode};
use crate::Move;
use crate::bits::Bits;
use crate::machine::layout::Layout;
use crate::machine::lower::{CondCode, Lowering, NumCode, SetCode, Window, menu};
use crate::machine::ways::Shift;
use crate::plan::{Capture, Plan, Reads, Sieve};

pub struct Pattern<B> {
    pub index: u16,
    pub player: PlayerId,
    /// Its rule and its kind, and nothing else.
    pub blank: Move,
    pub capture: Capture,
    /// `None` stands for the faces of the dice.
    pub choices: Vec<Option<Values<B>>>,
    pub shape: Shape<B>,
    pub movers: SetCode<B>,
    /// The movers, if a piece goes and they do not depend on the move.
    pub(super) only_movers: Option<Window<B>>,
    pub landings: SetCode<B>,
    /// What the landings and the path ask about the move so far.
    pub reads: Reads,
    /// Whether two paths to one place are two moves, since some rule can tell them apart.
    pub way_matters: bool,
    /// Its own condition.
    pub own: SieveCode<B>,
    /// That, and the rules that forbid.
    pub legal: SieveCode<B>,
    /// The rules that forbid, each by itself. Only observed code has them.
    pub(super) forbids: Vec<(EntryId, Clause<B>)>,
    pub promotions: Vec<(SetCode<B>, Vec<KindId>)>,
    /// Whether the places of a promotion depend on the move.
    pub promotes_singly: bool,
    /// One for each `prefer` rule.
    pub(super) prefers: Vec<Preference<B>>,
    /// For each `most` rule, whether a move competes.
    pub competes: Vec<CondCode<B>>,
    /// The same with one bit for each rule, if it is alike for all moves.
    pub(in crate::machine) contests: Option<u8>,
    pub(super) making: Making<B>,
    /// Earlier patterns that may give the very same moves.
    pub twins: Vec<u16>,
    /// The work of trying one move.
    pub work: usize,
    /// Whether all its moves differ only in the place or the entry of a menu that they name.
    pub(super) is_one_batch: bool,
    /// Whether it slides, and no two of its directions can lead to one place.
    pub(super) slides_apart: bool,
    spans: OnceLock<Vec<Span<B>>>,
}

pub(super) struct Preference<B> {
    pub entry: EntryId,
    pub condition: CondCode<B>,
    /// What moves must agree in to compete.
    pub per: Vec<SetCode<B>>,
}

/// What may be chosen, each value with its condition.
type Values<B> = Vec<(i16, CondCode<B>)>;

pub enum Shape<B> {
    /// Only the choices are made.
    Plain,
    /// Only one of these few values is chosen. The landings and the targets are indices into them.
    Menu(Vec<i16>),
    /// A place is named, and no piece leaves one.
    Named,
    /// A piece goes straight to a landing.
    Straight,
    /// One step. With `shifts`, all pieces take each direction at once.
    Leaps {
        ways: Vec<DirectionId>,
        targets: Vec<B>,
        shifts: Option<Vec<Shift<B>>>,
    },
    /// Any number of steps over clear places.
    Slides {
        ways: Vec<DirectionId>,
        clear: SetCode<B>,
    },
    Path(Vec<LegCode<B>>),
}

pub struct LegCode<B> {
    pub ways: Vec<DirectionId>,
    pub distance: Option<NumCode<B>>,
    pub tests: Vec<(TestCode, SetCode<B>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestCode {
    Over,
    Via,
    Take,
}

/// Where a move from one place could end, and what it could capture, whatever stands on the board.
#[derive(Clone, Copy)]
pub struct Span<B> {
    pub ends: B,
    pub victims: B,
}

impl<B: Bits> Pattern<B> {
    pub fn is_go(&self) -> bool {
        !matches!(self.shape, Shape::Plain | Shape::Menu(_) | Shape::Named)
    }

    /// One for each place.
    #[inline]
    pub fn spans(&self, layout: &Layout<B>, plan: &Plan) -> &[Span<B>] {
        self.spans.get_or_init(|| {
            let places = 0..=layout.everywhere.last().index();
            places.map(|from| span(layout, plan.legs(), B::one(PlaceId::new(from)), self.landings.bound())).collect()
        })
    }
}

fn asks_way(root: Node) -> bool {
    root.contains(&mut |node| {
        matches!(node, Node::Set(Set::Ahead(_, ways, _) | Set::Ray(_, ways)) | Node::Num(Num::Longest(_, ways))
            if !matches!(ways, Ways::Fixed(_)))
    })
}

/// Whether the turn, or a rule that compares moves, asks about the direction of a move.
fn side_asks_way(side: &Side) -> bool {
    let limit_asks = |limit: &Limit| match &limit.kind {
        LimitKind::Forbid(_) => false,
        LimitKind::ForbidTurn(cond) => asks_way(Node::Cond(cond)),
        LimitKind::Prefer { condition, per } => {
            asks_way(Node::Cond(condition)) || per.iter().map(Node::Set).any(asks_way)
        }
        LimitKind::Most { value, among } => asks_way(Node::Num(value)) || asks_way(Node::Cond(among)),
    };
    side.turn.iter().chain(&side.after_turn).map(Node::Stmt).any(asks_way) || side.limits.iter().any(limit_asks)
}

fn span<B: Bits>(layout: &Layout<B>, legs: &[Leg], from: B, landings: B) -> Span<B> {
    let (mut ends, mut victims) = (if legs.is_empty() { B::ALL } else { from }, None);
    for (leg, number) in legs.iter().zip(1..) {
        let starts = std::mem::replace(&mut ends, B::NONE);
        for way in leg.ways.iter().map(|way| &layout.ways[way.index()]) {
            let mut places = if leg.distance.is_some() { way.run(starts, B::ALL) } else { starts };
            for test in &leg.tests {
                places = if let Test::Over(_) = test { way.run(places, B::ALL) } else { way.step(places) };
                if let Test::Take(_) = test {
                    victims = Some(victims.unwrap_or(B::NONE) | places);
                }
            }
            ends |= if number == legs.len() { way.step(places) } else { places };
        }
    }
    Span { ends: ends & landings, victims: victims.unwrap_or(ends & landings) }
}

impl<B: Bits> Lowering<'_, B> {
    pub(in crate::machine) fn patterns(&mut self) -> Vec<Pattern<B>> {
        let mut patterns: Vec<Pattern<B>> = Vec::new();
        let sides_ask_way: Vec<_> = self.rules.sides.iter().map(side_asks_way).collect();
        for (index, plan) in self.plans.iter().enumerate() {
            let entry = self.rules.moves[plan.id.index()].entry;
            let lower = |lowering: &mut Self| lowering.tolled(|lowering| lowering.pattern(index, plan));
            let (mut pattern, toll) = self.within(Some(entry), Some(index), lower);
            pattern.way_matters |= sides_ask_way[plan.player.index()];
            // No one try runs all of its code.
            pattern.work = toll.work.div_ceil(4);
            let mates = patterns.iter().rev().take_while(|other| other.player == plan.player);
            pattern.twins = mates.filter(|other| self.may_coincide(&pattern, other)).map(|other| other.index).collect();
            patterns.push(pattern);
        }
        patterns
    }

    fn may_coincide(&mut self, one: &Pattern<B>, other: &Pattern<B>) -> bool {
        let [first, second] = [one, other].map(|pattern| &self.plans[usize::from(pattern.index)]);
        let starts = one.movers.bound() & other.movers.bound();
        let captures = [first.capture, second.capture];
        let alike = first.kind == second.kind
            && (captures[0] == captures[1]
                || captures.contains(&Capture::Maybe) && !captures.contains(&Capture::Taking))
            && first.rule.effects == second.rule.effects;
        match (&first.rule.form, &second.rule.form) {
            (Form::Put { .. }, Form::Put { .. }) | (Form::Take(_), Form::Take(_)) => alike,
            (Form::Go { .. }, Form::Go { .. }) if alike && self.take_room(starts.count() as usize / 8) => {
                let (ours, theirs) = (one.spans(self.layout, first), other.spans(self.layout, second));
                (starts & self.layout.everywhere)
                    .places()
                    .any(|from| (ours[from.index()].ends & theirs[from.index()].ends).any())
            }
            _ => false,
        }
    }

    pub(crate) fn pattern(&mut self, index: usize, plan: &Plan) -> Pattern<B> {
        let (nowhere, anywhere) = (Set::fixed(Default::default()), Set::fixed(Places::one(PlaceId(0))));
        let (movers, landings) = match &plan.rule.form {
            Form::Go { pieces, landings, .. } => {
                let one_kind = Selection { kinds: Which::Among(1 << plan.kind.0), ..pieces.clone() };
                let only = |selection: Selection| Set::Pieces(Box::new(selection));
                match pieces.kinds {
                    Which::Among(_) => (only(one_kind), landings),
                    Which::Is(_) => (only(Selection { places: only(pieces.clone()), ..one_kind }), landings),
                }
            }
            Form::Put { places, .. } | Form::Take(places) | Form::Point(places) => (nowhere.clone(), places),
            Form::Plain => (nowhere.clone(), &anywhere),
        };
        let tests = || {
            plan.legs()
                .iter()
                .flat_map(|leg| &leg.tests)
                .map(|(Test::Over(set) | Test::Via(set) | Test::Take(set))| set)
        };
        let distances = plan.legs().iter().flat_map(|leg| &leg.distance).map(Node::Num);
        let path = tests().chain([landings]).map(Node::Set).chain(distances);
        let reads = path.fold(Reads::NOTHING, |all, node| all | Reads::of(node));

        let hooks = || plan.hooks().map(Node::Stmt);
        let conditions = || plan.forbids.iter().map(|(_, cond)| cond).chain([&plan.rule.condition]).map(Node::Cond);
        let (prefers, competes) = self.preferences(plan);
        let shape = self.shape(plan, reads);
        let landings = match menu(plan) {
            Some(menu) => self.entries_where(menu, Self::cond),
            None => self.set(landings),
        };
        let is_fixed = matches!(plan.rule.form, Form::Go { .. }) && !Reads::set(&movers).any(Reads::MOVE);
        let movers = self.set(&movers);
        Pattern {
            only_movers: movers.as_window().filter(|_| is_fixed),
            is_one_batch: matches!(shape, Shape::Menu(_))
                || matches!(shape, Shape::Named) && plan.rule.choices.is_empty(),
            slides_apart: matches!(&shape, Shape::Slides { ways, .. } if self.lead_apart(ways)),
            index: index as u16,
            player: plan.player,
            blank: Move { piece: plan.kind, ..Move::of(plan.id) },
            capture: plan.capture,
            choices: plan.rule.choices.iter().map(|choice| self.choice(choice)).collect(),
            shape,
            movers,
            landings,
            reads,
            way_matters: hooks().chain(conditions()).any(asks_way),
            own: self.sieve(&Sieve::of(self.rules, plan, &plan.rule.condition)),
            legal: self.sieve(&Sieve::of_legal_moves(self.rules, plan)),
            forbids: if self.is_observed { self.forbids(plan) } else { Vec::new() },
            promotions: plan.promotions.iter().map(|rule| (self.set(&rule.places), rule.into.clone())).collect(),
            promotes_singly: plan.promotions.iter().any(|rule| Reads::set(&rule.places).any(Reads::MOVE)),
            prefers,
            contests: competes.iter().rev().try_fold(0, |bits, among| Some(bits << 1 | u8::from(among.as_fixed()?))),
            competes,
            making: self.making(plan),
            twins: Vec::new(),
            work: 0,
            spans: OnceLock::new(),
        }
    }

    /// They take no room and add no load, so that observed code is within the limits whenever other code is.
    fn forbids(&mut self, plan: &Plan) -> Vec<(EntryId, Clause<B>)> {
        let outer = (self.room, self.load);
        let allowed = |forbidden: &Cond| Cond::Not(Box::new(forbidden.clone()));
        let forbids = plan.forbids.iter().map(|(rule, cond)| (*rule, self.clause(Some(*rule), &allowed(cond))));
        let forbids = forbids.collect();
        (self.room, self.load) = outer;
        forbids
    }

    /// Whether these are offsets on a grid of which no two point the same way.
    fn lead_apart(&self, ways: &[DirectionId]) -> bool {
        let offsets: Option<Vec<_>> = ways.iter().map(|way| self.rules.board.directions[way.index()].offset).collect();
        let alike = |(a, b): (i32, i32), (c, d): (i32, i32)| {
            let [a, b, c, d] = [a, b, c, d].map(i64::from);
            a * d == b * c && a * c + b * d >= 0
        };
        offsets.is_some_and(|all| (0..all.len()).all(|end| !all[..end].iter().any(|&other| alike(other, all[end]))))
    }

    fn choice(&mut self, choice: &Choice) -> Option<Values<B>> {
        let Choice::Among(values) = choice else { return None };
        Some(values.iter().map(|(value, cond)| (*value, self.cond(cond))).collect())
    }

    fn preferences(&mut self, plan: &Plan) -> (Vec<Preference<B>>, Vec<CondCode<B>>) {
        let (mut prefers, mut competes) = (Vec::new(), Vec::new());
        for limit in &self.rules.sides[plan.player.index()].limits {
            self.within(Some(limit.entry), self.plan, |lowering| match &limit.kind {
                LimitKind::Prefer { condition, per } => {
                    let per = per.iter().map(|set| lowering.set(set)).collect();
                    let condition = lowering.cond(&plan.facts.cond(condition));
                    prefers.push(Preference { entry: limit.entry, condition, per });
                }
                LimitKind::Most { among, .. } => competes.push(lowering.cond(&plan.facts.cond(among))),
                LimitKind::Forbid(_) | LimitKind::ForbidTurn(_) => {}
            });
        }
        (prefers, competes)
    }

    fn shape(&mut self, plan: &Plan, reads: Reads) -> Shape<B> {
        let legs = match &plan.rule.form {
            Form::Plain => {
                return menu(plan)
                    .map_or(Shape::Plain, |menu| Shape::Menu(menu.iter().map(|(value, _)| *value).collect()));
            }
            Form::Put { .. } | Form::Take(_) | Form::Point(_) => return Shape::Named,
            Form::Go { legs, .. } => legs,
        };
        let places = self.rules.board.places.len();
        self.take_room(legs.iter().map(|leg| leg.ways.len() * (1 + leg.tests.len()) * places / 64).sum());
        self.add_load(legs.iter().map(|leg| leg.ways.len()).sum());
        let all_ways = &self.layout.ways;
        match &legs[..] {
            [] => Shape::Straight,
            [Leg { ways, distance: None, tests }] if tests.is_empty() && !reads.any(Reads::WAY) => {
                let step = |from| ways.iter().fold(B::NONE, |all, way| all | B::one(all_ways[way.index()].next(from)));
                let shifts = ways.iter().map(|way| all_ways[way.index()].shift).collect::<Option<Vec<_>>>();
                Shape::Leaps {
                    ways: ways.clone(),
                    targets: (0..places).map(PlaceId::new).map(|from| step(from) & !B::one(from)).collect(),
                    shifts: shifts.filter(|_| ways.len() <= 4 && !reads.any(Reads::FROM)),
                }
            }
            [Leg { ways, distance: None, tests }]
                if !reads.any(Reads::PATH) && matches!(tests[..], [Test::Over(_)]) =>
            {
                let (Test::Over(clear) | Test::Via(clear) | Test::Take(clear)) = &tests[0];
                Shape::Slides { ways: ways.clone(), clear: self.set(clear) }
            }
            _ => Shape::Path(legs.iter().map(|leg| self.leg(leg)).collect()),
        }
    }

    fn leg(&mut self, leg: &Leg) -> LegCode<B> {
        let tests = leg.tests.iter().map(|test| match test {
            Test::Over(set) => (TestCode::Over, self.set(set)),
            Test::Via(set) => (TestCode::Via, self.set(set)),
            Test::Take(set) => (TestCode::Take, self.set(set)),
        });
        let tests = tests.collect();
        LegCode { ways: leg.ways.clone(), distance: leg.distance.as_ref().map(|distance| self.num(distance)), tests }
    }
}
