//! The compiled engine for games whose pieces step, leap, slide and are placed, as in chess.

mod calm;
mod danger;
mod gaits;
mod generate;
mod geometry;
mod guard;
mod perft;
mod plain_move;
mod program;
mod ranking;
mod scripts;
mod sets;
mod shapes;
mod sinks;
mod threats;

use houserules_engine::machine::layout::{Layout, OCCUPIED};
use houserules_engine::machine::{Accelerator, Code, MoveStep, OfferCode, State, Unobserved};
use houserules_engine::{Action, Piece, Rng};
use houserules_rules::{Cond, EntryId, Holding, KindId, LimitKind, Node, Offer, PlayerId};

pub(crate) use geometry::Word;
use guard::Guard;
use perft::Perft;
use program::Program;
use ranking::Ranking;
use shapes::{Movement, Shapes};
use sinks::{Count, Found, Sink};
use threats::Threats;

use crate::Lowered;
use crate::cpu::{Cpu, Modern, Portable};

/// Inside so many questions the machine begins to leave rules out, so it has to answer by itself.
const DEEPEST_QUESTION: u8 = 3;
/// Games with more plans than this are not worth their tables.
const MOST_PLANS: usize = 400;

pub(crate) fn accelerate<B: Word>(code: &Code<B>) -> Option<Lowered<B>> {
    if code.rules.board.holding != Holding::Single || code.plans.len() > MOST_PLANS {
        return None;
    }
    let mut shapes = Shapes::new(code);
    let movements: Vec<_> = code.plans.iter().map(|plan| shapes.movement(plan)).collect();
    let sides = [0, 1].map(|seat| Side::new(code, &movements, PlayerId(seat)));
    let lower = |offer: &Offer| Lists::new(code, &movements, sides[offer.player.index()].guard.as_ref(), offer);
    let offers: Vec<_> = code.offers.iter().map(lower).collect();
    let of_offers = offers.iter().flat_map(|lists| lists.interpreted(code));
    let interpreted = of_offers.chain(sides.iter().flat_map(|side| side.interpreted(code))).collect();
    offers.iter().any(|lists| lists.all.has_gaits).then_some(())?;
    let perft = Perft::new(code);
    let accelerator: Box<dyn Accelerator<B>> = match Modern::detect() {
        Some(cpu) => Box::new(Compiled { cpu, sides, offers, perft }),
        None => Box::new(Compiled { cpu: Portable, sides, offers, perft }),
    };
    Some(Lowered { accelerator, interpreted })
}

struct Compiled<B, C> {
    cpu: C,
    sides: [Side<B>; 2],
    /// By [`OfferCode::id`].
    offers: Vec<Lists<B>>,
    perft: Perft<B>,
}

struct Side<B> {
    player: PlayerId,
    guard: Option<Guard<B>>,
    ranking: Option<Ranking>,
    /// What can capture each of the player's kinds, and then a piece of no kind. Empty if no rule asks.
    threats: Vec<Threats<B>>,
}

impl<B: Word> Side<B> {
    fn new(code: &Code<B>, movements: &[Option<Movement<B>>], player: PlayerId) -> Self {
        let is_asked = code.rules.contains(|node| matches!(node, Node::Cond(Cond::Attacked(..))));
        let threats = sets::kinds(code).filter(|_| is_asked).map(|kind| Threats::new(code, movements, player, &[kind]));
        let (guard, ranking) = (Guard::find(code, movements, player), Ranking::new(code, player));
        Self { player, guard, ranking, threats: threats.collect() }
    }

    /// The rules that look ahead, for which the machine makes moves one by one.
    fn interpreted<'c>(&self, code: &'c Code<B>) -> impl Iterator<Item = EntryId> + 'c {
        let goals = &code.goals[self.player.index()];
        goals.forbidden.iter().map(|(rule, _)| *rule).chain(goals.most.iter().map(|(rule, ..)| *rule))
    }

    /// Whether any of the places is attacked. `None` if only the machine can tell.
    #[inline(always)]
    fn attacked(&self, code: &Code<B>, state: &State<B>, places: B) -> Option<bool> {
        let (layout, own) = (&code.layout, state.low_set(Layout::<B>::owner(self.player)));
        let mut answer = (!(places & !layout.on_board).any()).then_some(false);
        for place in (places & layout.on_board).places() {
            let holds = |kind: &usize| {
                state.low_set(layout.piece(Piece { owner: self.player, kind: KindId::new(*kind) })).has(place)
            };
            let kind = if own.has(place) { (0..layout.kinds).find(holds) } else { None };
            match self.threats.get(kind.unwrap_or(layout.kinds))?.attack(
                state,
                place,
                state.low_set(OCCUPIED),
                B::one(place),
            ) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => answer = None,
            }
        }
        answer
    }
}

/// The programs of one offer.
struct Lists<B> {
    all: Program<B>,
    /// The moves that the only `prefer` rule puts first, if there is just one and it compares all moves.
    preferred: Option<Program<B>>,
    /// Whether the machine is quicker to find one move, since it judges no others and has no attacks to work out.
    is_for_machine: bool,
}

impl<B: Word> Lists<B> {
    fn new(code: &Code<B>, movements: &[Option<Movement<B>>], guard: Option<&Guard<B>>, offer: &Offer) -> Self {
        let all = Program::new(code, movements, guard, offer);
        let mut prefers = code.rules.sides[offer.player.index()].limits.iter().filter_map(|limit| match &limit.kind {
            LimitKind::Prefer { condition, per } => Some((condition, per)),
            _ => None,
        });
        let only = if let [rule] = all.offer.prefers[..] { prefers.nth(rule) } else { None };
        // Of two rules that give the same move, it is the first that must be preferred.
        let has_twins =
            all.offer.moves.iter().any(|offered| !code.patterns[usize::from(offered.pattern)].twins.is_empty());
        let preferred = only.filter(|(_, per)| per.is_empty() && !has_twins).map(|(condition, _)| {
            let condition = Cond::And(vec![offer.condition.clone(), condition.clone()]);
            Program::new(code, movements, guard, &Offer { condition, ..offer.clone() })
        });
        let is_for_machine = guard.is_none() && preferred.is_none() && all.goers <= 2 * all.foreign.len();
        Self { all, preferred, is_for_machine }
    }

    fn interpreted(&self, code: &Code<B>) -> Vec<EntryId> {
        let limits = code.rules.sides[self.all.offer.player.index()].limits.iter();
        let prefers = limits.filter(|limit| matches!(limit.kind, LimitKind::Prefer { .. })).enumerate();
        let sorted = prefers.filter(|(rule, _)| self.needs_sorting() && self.all.offer.prefers.contains(rule));
        sorted.map(|(_, limit)| limit.entry).chain(self.all.interpreted.iter().copied()).collect()
    }

    /// Whether `prefer` rules are left for the machine to apply.
    fn needs_sorting(&self) -> bool {
        self.preferred.is_none() && !self.all.offer.prefers.is_empty()
    }
}

impl<B: Word, C: Cpu> Compiled<B, C> {
    fn lists(&self, state: &State<B>, offer: &OfferCode<B>) -> Option<&Lists<B>> {
        self.offers.get(offer.id).filter(|_| !state.attacking && state.questions <= DEEPEST_QUESTION)
    }

    /// Generates the preferred moves, or with none of those all. False if the machine has to.
    #[inline(always)]
    fn generate<'p, S: Sink<'p, B>>(
        &'p self,
        code: &'p Code<B>,
        state: &mut State<B>,
        lists: &'p Lists<B>,
        sink: &mut S,
    ) -> bool {
        let side = &self.sides[lists.all.offer.player.index() % 2];
        let mut program = lists.preferred.as_ref().unwrap_or(&lists.all);
        loop {
            let generated = program.generate(self.cpu, code, side, state, sink);
            if !generated || !sink.is_empty() || std::ptr::eq(program, &lists.all) {
                return generated;
            }
            program = &lists.all;
        }
    }

    #[inline(always)]
    fn find<'p>(
        &'p self,
        code: &'p Code<B>,
        state: &mut State<B>,
        lists: &'p Lists<B>,
        found: &mut Found<'p, B>,
    ) -> bool {
        self.cpu.run(
            #[inline(always)]
            || self.generate(code, state, lists, found),
        ) && !found.overflowed
    }
}

impl<B: Word, C: Cpu> Accelerator<B> for Compiled<B, C> {
    fn list_moves(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>, out: &mut Vec<Action>) -> bool {
        let mut found = Found::new();
        let Some(lists) = self.lists(state, offer).filter(|lists| self.find(code, state, lists, &mut found)) else {
            return false;
        };
        found.each(state.low_set(OCCUPIED), |legal| out.push(Action::Move(legal)));
        if lists.needs_sorting() {
            code.keep_preferred(state, offer, out, Unobserved);
        }
        true
    }

    fn list_step(&self, code: &Code<B>, state: &mut State<B>, step: &MoveStep<B>, out: &mut Vec<Action>) -> bool {
        let Some(ranking) = self.ranking(code, state, step) else { return false };
        code.list_moves(state, &step.offer, out, Unobserved);
        if out.len() > 1 {
            ranking.keep_best(code, state, step.offer.player, out);
        }
        true
    }

    fn can_move(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>) -> Option<bool> {
        let program = &self.lists(state, offer).filter(|lists| !lists.is_for_machine)?.all;
        if !program.has_gaits && program.foreign.is_empty() && !program.scripted.iter().any(|it| it.movers(state).any())
        {
            return Some(false);
        }
        self.cpu.run(
            #[inline(always)]
            || {
                let mut count = Count::<true>(0);
                program
                    .generate(self.cpu, code, &self.sides[offer.player.index() % 2], state, &mut count)
                    .then_some(count.0 > 0)
            },
        )
    }

    fn attacked(&self, code: &Code<B>, state: &mut State<B>, player: PlayerId, places: B) -> Option<bool> {
        self.cpu.run(
            #[inline(always)]
            || self.sides[player.index() % 2].attacked(code, state, places),
        )
    }

    fn random_action(&self, code: &Code<B>, state: &mut State<B>, step: &MoveStep<B>, rng: &mut Rng) -> Option<Action> {
        if self.ranking(code, state, step).is_some() {
            return state.with_list(|state, list| {
                self.list_step(code, state, step, list);
                list.get(rng.below(list.len())).copied()
            });
        }
        let lists = self.lists(state, &step.offer).filter(|lists| !lists.is_for_machine && !lists.needs_sorting())?;
        self.draw(code, state, step, lists, rng)
    }

    fn count_turns(&self, code: &Code<B>, state: &mut State<B>, depth: u32) -> Option<u64> {
        self.count_from(code, state, depth)
    }
}

impl<B: Word, C: Cpu> Compiled<B, C> {
    /// Only at the one step of the mover's turn.
    #[inline(always)]
    fn ranking(&self, code: &Code<B>, state: &State<B>, step: &MoveStep<B>) -> Option<&Ranking> {
        let player = step.offer.player.index();
        self.sides[player % 2].ranking.as_ref().filter(|_| state.head.op == code.entrances[player].judge + 1)
    }

    /// Out of line, so that declining does not pay for its large frame.
    #[inline(never)]
    fn draw(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        step: &MoveStep<B>,
        lists: &Lists<B>,
        rng: &mut Rng,
    ) -> Option<Action> {
        let mut found = Found::new();
        // A move that the machine must pass is put to it only if it is drawn, and another is drawn if it fails.
        found.deferred = lists.preferred.is_none().then(Default::default);
        if !code.goals[step.offer.player.index()].is_empty() || !self.find(code, state, lists, &mut found) {
            return None;
        }
        let (way_out, occupied) = (step.optional_exit(), state.low_set(OCCUPIED));
        loop {
            let deferred = found.deferred_moves();
            let drawn = rng.below((deferred + found.total) as usize + usize::from(way_out.is_some())) as u32;
            if drawn >= deferred {
                let sure = self.cpu.run(
                    #[inline(always)]
                    || found.nth(drawn - deferred, occupied),
                );
                return sure.map(Action::Move).or(way_out);
            }
            let (lot, to) = found.take_deferred(drawn)?;
            let made = lot.complete(to, occupied & code.layout.on_board);
            if lists.all.passes(code, state, &lot, made) {
                return Some(Action::Move(made));
            }
        }
    }
}
