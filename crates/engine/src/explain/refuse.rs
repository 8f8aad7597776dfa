//! Finds the rule that refuses what a player asks for.

use houserules_rules::{EntryId, LimitKind, MoveId, PlayerId};

use super::paths::obstacle;
use crate::bits::Bits;
use crate::interpreter::with_width;
use crate::machine::lower::CondCode;
use crate::machine::{Code, MoveStep, Narrowing, OfferCode, Op, Pattern, State};
use crate::{Action, Attack, Game, Move, Next, Refusal, Sketch, Wish};

/// Why the player to move may not do this, or `None` if they may.
pub fn refusal(game: &dyn Game, wish: Wish) -> Option<Refusal> {
    if !matches!(game.next(), Next::Choose(_) | Next::Draw(_)) {
        return Some(Refusal::NotNow(game.next()));
    }
    with_width!(game.rules(), B => {
        let code = Code::<B>::new(game.rules().clone());
        let mut state = State::new(&code.layout, code.rules.locals);
        (state.adjudicates, state.wants_witness) = (false, true);
        match code.load(&mut state, &game.position()) {
            Ok(()) => Inquiry::new(&code).refuse(&code, &mut state, wish),
            Err(_) => Some(Refusal::NotNow(Next::Broken)),
        }
    })
}

/// Each pattern's conditions one by one: its own, and the rules that forbid.
pub(super) struct Inquiry<B> {
    own: Vec<CondCode<B>>,
    forbids: Vec<Vec<(EntryId, CondCode<B>)>>,
}

/// How near a move came to being legal.
fn nearness(refusal: &Refusal) -> u8 {
    match refusal {
        Refusal::NotNow(_) | Refusal::MustMove(_) | Refusal::NoPiece(_) | Refusal::NotYours { .. } => 0,
        Refusal::NoSuchMove { .. } => 1,
        Refusal::Blocked { piece: None, .. } => 2,
        Refusal::Blocked { .. } => 3,
        Refusal::Landing { .. } => 4,
        Refusal::Condition { .. } => 5,
        Refusal::Promotion { .. } => 6,
        Refusal::NotOffered { .. } => 7,
        Refusal::Forbidden { .. } => 8,
        Refusal::Preferred { .. } => 9,
        Refusal::DeadEnd { .. } => 10,
        Refusal::Outdone { .. } => 11,
    }
}

/// Whether a move fits, leaving aside what the piece becomes.
fn fits(sketch: &Sketch, tried: &Move) -> bool {
    sketch.rule.is_none_or(|rule| rule == tried.rule)
        && sketch.from.is_none_or(|from| from == tried.from)
        && sketch.to.is_none_or(|to| to == tried.to)
        && sketch.piece.is_none_or(|piece| piece == tried.piece)
        && sketch.choices.iter().zip(tried.choices).all(|(wanted, choice)| wanted.is_none_or(|wanted| wanted == choice))
}

/// Judges a condition for a move, and gives the attack that it found, if any.
fn ask<B: Bits>(code: &Code<B>, state: &mut State<B>, cond: &CondCode<B>, tried: Move) -> (bool, Option<Attack>) {
    let outer = state.head.now;
    state.focus(tried);
    state.witness = None;
    let holds = cond.holds(code, state);
    state.focus(outer);
    (holds, state.witness)
}

/// The moves of a pattern's path alone.
fn paths<B: Bits>(code: &Code<B>, state: &mut State<B>, pattern: &Pattern<B>, narrowing: Narrowing<B>) -> Vec<Move> {
    let mut moves = Vec::new();
    code.generate(state, pattern, &narrowing, &mut |state, batch| {
        moves.extend(batch.targets.places().map(|to| code.complete(state, &batch, to)));
        moves.len() > houserules_rules::limits::ACTIONS
    });
    moves
}

impl<B: Bits> Inquiry<B> {
    pub fn new(code: &Code<B>) -> Self {
        let (mut lowering, mut inquiry) = (code.lowering(), Self { own: Vec::new(), forbids: Vec::new() });
        for (index, plan) in code.plans.iter().enumerate() {
            lowering.plan = Some(index);
            inquiry.own.push(lowering.cond(&plan.rule.condition));
            inquiry.forbids.push(plan.forbids.iter().map(|(entry, cond)| (*entry, lowering.cond(cond))).collect());
        }
        inquiry
    }

    fn refuse(&self, code: &Code<B>, state: &mut State<B>, wish: Wish) -> Option<Refusal> {
        let mut legal = Vec::new();
        code.list_actions(state, &mut legal);
        let is_wished = |action: &Action| match (wish, action) {
            (Wish::Move(sketch), Action::Move(made)) => {
                fits(&sketch, made) && sketch.becomes.is_none_or(|it| it == made.becomes)
            }
            (Wish::Move(_), _) => false,
            (Wish::Action(wished), _) => wished == *action,
        };
        if legal.iter().any(is_wished) {
            return None;
        }
        let not_now = Refusal::NotNow(state.head.status);
        let Op::Move(step) = &code.ops[state.head.op as usize] else { return Some(not_now) };
        let case = Case { code, inquiry: self, step, legal };
        let first_move = case.legal.iter().find_map(Action::as_move);
        Some(match wish {
            Wish::Move(sketch) => case.refuse_move(state, &sketch),
            Wish::Action(action) if Some(action) == step.optional_exit() => {
                case.looking_ahead(state, action).or(first_move.map(Refusal::MustMove)).unwrap_or(not_now)
            }
            Wish::Action(Action::Pass | Action::Stop) => first_move.map_or(not_now, Refusal::MustMove),
            Wish::Action(_) => not_now,
        })
    }

    /// The `becomes` rule that applies to a move.
    pub fn promotion(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        pattern: &Pattern<B>,
        tried: Move,
    ) -> Option<EntryId> {
        let outer = state.head.now;
        state.focus(tried);
        let index = pattern.promotions.iter().position(|(places, _)| places.get(code, state).has(tried.to));
        state.focus(outer);
        index.map(|index| code.plans[usize::from(pattern.index)].promotions[index].entry)
    }

    /// Visits each `forbid move` rule that takes a move from the offer.
    pub fn each_forbidding(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        offer: &OfferCode<B>,
        mut visit: impl FnMut(EntryId),
    ) {
        let from = offer.from.get(code, state);
        for offered in offer.moves.iter().filter(|offered| !self.forbids[usize::from(offered.pattern)].is_empty()) {
            let pattern = &code.patterns[usize::from(offered.pattern)];
            let sieves = [Some(&pattern.own), offered.sieve.as_ref()];
            let mut moves = paths(code, state, pattern, Narrowing { sieves, from, to: B::ALL });
            moves.retain(|&tried| sieves.iter().flatten().all(|sieve| sieve.lets_through(code, state, tried)));
            for (entry, cond) in &self.forbids[usize::from(offered.pattern)] {
                if moves.iter().any(|&tried| ask(code, state, cond, tried).0) {
                    visit(*entry);
                }
            }
        }
    }

    /// Follows the best way to go on from an action, and looks at where it ends.
    fn follow<T>(
        code: &Code<B>,
        state: &mut State<B>,
        player: PlayerId,
        first: Action,
        look: impl FnOnce(&mut State<B>) -> T,
    ) -> (Vec<Action>, T) {
        state.trial(|state| {
            let (mut line, mut next) = (Vec::new(), Some(first));
            while let Some(action) = next.take().filter(|_| line.len() < 200) {
                line.push(action);
                code.decide(state, action);
                if let Some(step) = code.next_step(state, player) {
                    let mut list = Vec::new();
                    state.work = 0;
                    code.list_moves(state, &step.offer, &mut list);
                    if !list.is_empty() {
                        list.extend(step.optional_exit());
                    }
                    next = list.into_iter().rev().max_by_key(|&action| code.outlook(state, player, action));
                }
            }
            (line, look(state))
        })
    }

    /// The `forbid turn` rule that a way to go on from this action runs into.
    pub fn dead_end(code: &Code<B>, state: &mut State<B>, player: PlayerId, tried: Action) -> Option<EntryId> {
        let broken = |state: &mut State<B>| {
            state.witness = None;
            code.goals[player.index()]
                .forbidden
                .iter()
                .find(|(_, cond)| cond.holds(code, state))
                .map(|(entry, _)| *entry)
        };
        Self::follow(code, state, player, tried, broken).1
    }
}

/// One step at which something is refused.
struct Case<'c, B> {
    code: &'c Code<B>,
    inquiry: &'c Inquiry<B>,
    step: &'c MoveStep<B>,
    legal: Vec<Action>,
}

impl<B: Bits> Case<'_, B> {
    fn refuse_move(&self, state: &mut State<B>, sketch: &Sketch) -> Refusal {
        let (code, player) = (self.code, self.step.offer.player);
        let (mut rules, mut nearest): (Vec<MoveId>, Option<Refusal>) = (Vec::new(), None);
        let within = |place: Option<_>| place.map_or(B::ALL, B::one);
        let narrowing = Narrowing { sieves: [None, None], from: within(sketch.from), to: within(sketch.to) };
        for pattern in code.patterns.iter().filter(|pattern| pattern.player == player) {
            let blank = pattern.blank;
            let is_offered = self.step.offer.moves.iter().any(|offered| offered.pattern == pattern.index);
            let starts = if pattern.is_go() && pattern.choices.is_empty() {
                pattern.movers.get(code, state)
            } else {
                pattern.movers.bound()
            };
            let own = if pattern.is_go() {
                state.set(code.layout.piece(crate::Piece { owner: player, kind: blank.piece }))
            } else {
                B::NONE
            };
            let is_meant = sketch.rule.is_none_or(|rule| rule == blank.rule)
                && sketch.piece.is_none_or(|piece| piece == blank.piece)
                && match (sketch.from, sketch.rule.is_some() || sketch.piece.is_some()) {
                    (Some(from), _) => (starts | own).has(from) && (own.has(from) || pattern.choices.is_empty()),
                    (None, true) => true,
                    (None, false) => is_offered,
                };
            if !is_meant {
                continue;
            }
            rules.push(blank.rule);
            state.work = 0;
            let moves = paths(code, state, pattern, narrowing);
            let moves: Vec<_> = moves.into_iter().filter(|tried| fits(sketch, tried)).take(200).collect();
            let mut reasons: Vec<_> =
                moves.iter().filter_map(|&tried| self.judge(state, pattern, tried, sketch)).collect();
            if moves.is_empty() {
                reasons.extend(self.obstacles(state, pattern, sketch, starts & narrowing.from));
            }
            nearest = nearest.into_iter().chain(reasons).rev().max_by_key(nearness);
        }
        rules.dedup();
        nearest.unwrap_or_else(|| match sketch.from.map(|from| (from, state.top(&code.layout, from))) {
            Some((place, None)) => Refusal::NoPiece(place),
            Some((place, Some(piece))) if !state.set(crate::machine::layout::Layout::<B>::owner(player)).has(place) => {
                Refusal::NotYours { place, piece }
            }
            _ => Refusal::NoSuchMove { rules },
        })
    }

    fn obstacles(&self, state: &mut State<B>, pattern: &Pattern<B>, sketch: &Sketch, starts: B) -> Vec<Refusal> {
        let starts: Vec<_> = if pattern.is_go() {
            (starts & self.code.layout.everywhere).places().collect()
        } else {
            vec![Move::NO_PLACE]
        };
        let first_choices: Vec<i16> = match (sketch.choices[0], pattern.choices.first()) {
            (Some(choice), _) => vec![choice],
            (None, Some(None)) => state.faces().map(|(face, _)| face.into()).collect(),
            (None, Some(Some(values))) => values.iter().map(|(value, _)| *value).take(20).collect(),
            (None, None) => vec![0],
        };
        let mut found = Vec::new();
        for (from, &first) in starts.into_iter().flat_map(|from| first_choices.iter().map(move |first| (from, first))) {
            let (to, choices) = (sketch.to.unwrap_or(Move::NO_PLACE), [first, sketch.choices[1].unwrap_or(0)]);
            found.extend(obstacle(self.code, state, pattern, Move { from, to, choices, ..pattern.blank }));
        }
        found
    }

    /// Why a move that has a path is not legal.
    fn judge(&self, state: &mut State<B>, pattern: &Pattern<B>, tried: Move, sketch: &Sketch) -> Option<Refusal> {
        let (code, offer, index) = (self.code, &self.step.offer, usize::from(pattern.index));
        state.work = 0;
        if let (false, attack) = ask(code, state, &self.inquiry.own[index], tried) {
            return Some(Refusal::Condition { tried, attack });
        }
        if sketch.becomes.is_some_and(|wanted| wanted != tried.becomes) {
            let rule = self.inquiry.promotion(code, state, pattern, tried);
            let promotion = code.plans[index].promotions.iter().find(|promotion| Some(promotion.entry) == rule);
            return Some(Refusal::Promotion { tried, rule, into: promotion.map_or(Vec::new(), |it| it.into.clone()) });
        }
        let is_offered = offer.moves.iter().filter(|offered| offered.pattern == pattern.index).any(|offered| {
            let from = offer.from.get(code, state);
            let narrowing = Narrowing { sieves: [offered.sieve.as_ref(), None], from, to: B::ALL };
            paths(code, state, pattern, narrowing).contains(&tried)
                && offered.sieve.as_ref().is_none_or(|sieve| sieve.lets_through(code, state, tried))
        });
        if !is_offered {
            return Some(Refusal::NotOffered { tried, rule: self.step.entry, instead: self.legal.first().copied() });
        }
        for (rule, cond) in &self.inquiry.forbids[index] {
            if let (true, attack) = ask(code, state, cond, tried) {
                return Some(Refusal::Forbidden { tried, rule: *rule, attack });
            }
        }
        self.preference(state, tried).or_else(|| self.looking_ahead(state, Action::Move(tried)))
    }

    fn preference(&self, state: &mut State<B>, tried: Move) -> Option<Refusal> {
        let (code, offer, mut list) = (self.code, &self.step.offer, Vec::new());
        code.list_unforbidden(state, offer, &mut list);
        let limits = code.rules.sides[offer.player.index()].limits.iter();
        for (rule, limit) in limits.filter(|limit| matches!(limit.kind, LimitKind::Prefer { .. })).enumerate() {
            let (group, preferred) = code.standing(state, offer, rule, tried);
            // The example given should be a legal move, if one of those will do.
            let mut rivals = self.legal.iter().chain(&list).filter_map(Action::as_move);
            if !preferred
                && let Some(better) = rivals.find(|&rival| code.standing(state, offer, rule, rival) == (group, true))
            {
                return Some(Refusal::Preferred { tried, rule: limit.entry, better });
            }
            code.prefer(state, offer, rule, &mut list);
        }
        None
    }

    fn looking_ahead(&self, state: &mut State<B>, tried: Action) -> Option<Refusal> {
        let (code, player) = (self.code, self.step.offer.player);
        let goals = &code.goals[player.index()];
        if goals.is_empty() {
            return None;
        }
        let Some(score) = code.outlook(state, player, tried) else {
            let rule = Inquiry::dead_end(code, state, player, tried);
            return Some(Refusal::DeadEnd { tried, rule, attack: state.witness });
        };
        let contests = code.contests(state, player, tried);
        for (rule, (entry, ..)) in goals.most.iter().enumerate().filter(|(rule, _)| contests >> rule & 1 == 1) {
            for &rival in &self.legal {
                state.work = 0;
                let best = code.outlook(state, player, rival).map_or(i32::MIN, |best| best[rule]);
                if best > score[rule] && code.contests(state, player, rival) >> rule & 1 == 1 {
                    let [line, better] =
                        [tried, rival].map(|first| Inquiry::follow(code, state, player, first, |_| ()).0);
                    return Some(Refusal::Outdone { rule: *entry, line, value: score[rule], better, best });
                }
            }
        }
        None
    }
}
