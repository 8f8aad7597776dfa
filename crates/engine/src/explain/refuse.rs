//! Finds the rule that refuses what a player asks for.

use houserules_rules::{MoveId, limits};

use super::paths::obstacles;
use super::{promotion, refused_at};
use crate::bits::Bits;
use crate::machine::layout::Layout;
use crate::machine::{Code, MoveStep, Narrowing, Op, Pattern, State, Unobserved};
use crate::{Action, Move, Next, Piece, Refusal, Sketch, Wish};

/// So many of a pattern's moves are judged, and a line of play is followed so far.
const MOST_LOOKED_AT: usize = 200;

pub(super) fn refuse<B: Bits>(code: &Code<B>, state: &mut State<B>, wish: Wish) -> Option<Refusal> {
    let not_now = Refusal::NotNow(state.head.status);
    if !matches!(state.head.status, Next::Choose(_) | Next::Draw(_)) {
        return Some(not_now);
    }
    let mut legal = Vec::new();
    code.list_actions(state, &mut legal);
    let is_wished = |action: &Action| match (wish, action) {
        (Wish::Move(sketch), Action::Move(made)) => {
            sketch.fits(made) && sketch.becomes.is_none_or(|it| it == made.becomes)
        }
        (Wish::Move(_), _) => false,
        (Wish::Action(wished), _) => wished == *action,
    };
    if legal.iter().any(is_wished) {
        return None;
    }
    let Op::Move(step) = &code.ops[state.head.op as usize] else { return Some(not_now) };
    let case = Case { code, step, refused: refused_at(code, state, step), legal };
    let refusal = match wish {
        Wish::Move(sketch) => Some(case.refuse_move(state, &sketch)),
        Wish::Action(action @ (Action::Pass | Action::Stop)) => {
            case.ruling(action).cloned().or(case.legal.iter().find_map(Action::as_move).map(Refusal::MustMove))
        }
        Wish::Action(_) => None,
    };
    Some(refusal.map_or(not_now, |refusal| case.illustrate(state, refusal)))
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

/// One step at which something is refused.
struct Case<'c, B> {
    code: &'c Code<B>,
    step: &'c MoveStep<B>,
    legal: Vec<Action>,
    refused: Vec<(Action, Refusal)>,
}

impl<B: Bits> Case<'_, B> {
    /// Why the rules took an action away. `None` if it is legal, or was never on offer.
    fn ruling(&self, action: Action) -> Option<&Refusal> {
        self.refused.iter().find(|(tried, _)| *tried == action).map(|(_, refusal)| refusal)
    }

    fn refuse_move(&self, state: &mut State<B>, sketch: &Sketch) -> Refusal {
        let (code, player) = (self.code, self.step.offer.player);
        let (mut rules, mut nearest): (Vec<MoveId>, Option<Refusal>) = (Vec::new(), None);
        for pattern in code.patterns.iter().filter(|pattern| pattern.player == player) {
            if self.is_meant(state, pattern, sketch) {
                rules.push(pattern.blank.rule);
                nearest = nearest.into_iter().chain(self.reasons(state, pattern, sketch)).rev().max_by_key(nearness);
            }
        }
        rules.dedup();
        nearest.unwrap_or_else(|| match sketch.from.map(|from| (from, state.top(&code.layout, from))) {
            Some((place, None)) => Refusal::NoPiece(place),
            Some((place, Some(piece))) if !state.set(Layout::<B>::owner(player)).has(place) => {
                Refusal::NotYours { place, piece }
            }
            _ => Refusal::NoSuchMove { rules },
        })
    }

    fn is_meant(&self, state: &mut State<B>, pattern: &Pattern<B>, sketch: &Sketch) -> bool {
        let (code, blank) = (self.code, pattern.blank);
        let mut starts_on = |from| {
            state.set(code.layout.piece(Piece { owner: pattern.player, kind: blank.piece })).has(from)
                || pattern.choices.is_empty() && pattern.movers.get(code, state).has(from)
        };
        let is_offered = self.step.offer.moves.iter().any(|offered| offered.pattern == pattern.index);
        Sketch { rule: sketch.rule, piece: sketch.piece, ..Sketch::default() }.fits(&blank)
            && match sketch.from {
                Some(from) => pattern.is_go() && starts_on(from),
                None => is_offered || sketch.rule.is_some() || sketch.piece.is_some(),
            }
    }

    /// Why each of a pattern's moves that fit is not legal, or else why there is none.
    fn reasons(&self, state: &mut State<B>, pattern: &Pattern<B>, sketch: &Sketch) -> Vec<Refusal> {
        let (code, index, mut moves) = (self.code, usize::from(pattern.index), Vec::new());
        let within = |place: Option<_>| place.map_or(B::ALL, B::one);
        let narrowing = Narrowing { sieves: [None, None], from: within(sketch.from), to: within(sketch.to) };
        state.work = 0;
        code.generate(state, pattern, &narrowing, &mut |state, batch| {
            moves.extend(batch.targets.places().map(|to| code.complete(state, &batch, to)));
            moves.len() > limits::ACTIONS
        });
        moves.retain(|made| Sketch { choices: [None; 2], ..*sketch }.fits(made));
        let Some(&first) = moves.first() else { return obstacles(code, state, index, sketch) };
        moves.retain(|made| sketch.fits(made));
        if moves.is_empty() {
            let choices = std::array::from_fn(|at| sketch.choices[at].unwrap_or(first.choices[at]));
            return vec![Refusal::Condition { tried: Move { choices, ..first }, attack: None }];
        }
        let own = code.lowering().within(None, Some(index), |it| it.clause(None, &code.plans[index].rule.condition));
        let reason = |tried: Move| {
            state.work = 0;
            if let Err(attack) = own.judge(code, state, tried) {
                return Refusal::Condition { tried, attack };
            }
            if sketch.becomes.is_some_and(|wanted| wanted != tried.becomes) {
                let rule = promotion(code, state, pattern.index, tried);
                let into = rule.map_or(Vec::new(), |rule| rule.into.clone());
                return Refusal::Promotion { tried, rule: rule.map(|rule| rule.entry), into };
            }
            let not_offered =
                Refusal::NotOffered { tried, rule: self.step.entry, instead: self.legal.first().copied() };
            self.ruling(Action::Move(tried)).cloned().unwrap_or(not_offered)
        };
        moves.into_iter().take(MOST_LOOKED_AT).map(reason).collect()
    }

    /// Makes the better action of a refusal one that no later rule takes away, and follows lines to their ends.
    fn illustrate(&self, state: &mut State<B>, mut refusal: Refusal) -> Refusal {
        match &mut refusal {
            Refusal::Preferred { better, .. } => {
                *better = self.winner(Action::Move(*better)).as_move().unwrap_or(*better)
            }
            Refusal::Outdone { line, better, .. } => {
                (*line, *better) = (self.follow(state, line[0]), self.follow(state, self.winner(better[0])));
            }
            _ => {}
        }
        refusal
    }

    fn winner(&self, action: Action) -> Action {
        match self.ruling(action) {
            Some(Refusal::Preferred { better, .. }) => self.winner(Action::Move(*better)),
            Some(Refusal::Outdone { better, .. }) => self.winner(better[0]),
            _ => action,
        }
    }

    /// The best way to go on from an action, as far as the rules look ahead.
    fn follow(&self, state: &mut State<B>, first: Action) -> Vec<Action> {
        let (code, mut line, mut next) = (self.code, Vec::new(), Some(first));
        state.trial(|state| {
            while let Some(action) = next.take().filter(|_| line.len() < MOST_LOOKED_AT) {
                line.push(action);
                state.work = 0;
                code.decide(state, action);
                if let Some(step) = code.next_step(state, self.step.offer.player).filter(|_| action.as_move().is_some())
                {
                    let mut list = Vec::new();
                    code.list_moves(state, &step.offer, &mut list, Unobserved);
                    list.extend(step.optional_exit().filter(|_| !list.is_empty()));
                    next =
                        list.into_iter().rev().max_by_key(|&it| code.outlook(state, step.offer.player, it, Unobserved));
                }
            }
        });
        line
    }
}
