//! Scoring the last move of a turn. Most moves touch nothing that the rules that look ahead ask about, and all of those
//! score as the position does before them.

use houserules_rules::{Form, Holding, LimitKind, Node, Num, PlayerId, Selection, Set, Which};

use super::{MoveStep, Score};
use crate::bits::Bits;
use crate::machine::layout::{OCCUPIED, Register};
use crate::machine::lower::Lowering;
use crate::machine::moves::Preview;
use crate::machine::tables::starts;
use crate::machine::{Code, State, Unobserved};
use crate::plan::{Capture, Plan, Reads};
use crate::{Action, Move};

/// What the moves of one plan must touch to change the score, if they promote nothing.
pub(in crate::machine) struct Stakes<B> {
    preview: Preview<B>,
    /// Leaving or reaching these places counts.
    watched: B,
    /// Only crossing the edge of one of these counts.
    counted: Vec<B>,
    /// Landing on these pieces counts.
    prey: Vec<(Register, B)>,
}

impl<B: Bits> Stakes<B> {
    /// Those of the targets whose moves count. `ends_from` gives the ends of the moves that start within some places.
    #[inline(always)]
    pub fn touching(&self, state: &State<B>, targets: B, ends_from: impl Fn(B) -> B) -> B {
        let mut touching = self.watched | ends_from(self.watched);
        for &places in &self.counted {
            touching |= places ^ ends_from(places);
        }
        if (targets & state.set(OCCUPIED)).any() {
            self.prey.iter().for_each(|&(register, places)| touching |= state.set(register) & places);
        }
        targets & touching
    }
}

/// Some pieces that an expression asks about.
struct Interest<B> {
    owners: u32,
    kinds: u32,
    places: B,
    /// Whether only their number matters.
    is_count: bool,
}

impl<B: Bits> Lowering<'_, B> {
    /// Notes the pieces that bear on a part, of which only the places `within` matter if it is a set.
    fn interests(&self, part: Node, within: B, found: &mut Vec<Interest<B>>) {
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
        part.each_child(&mut |child| self.interests(child, inner, found));
    }

    /// `ends_turn` tells whether looking ahead ends with the move: without a capture, and with one.
    pub(super) fn stakes(&mut self, plan: &Plan, ends_turn: [bool; 2]) -> Option<Stakes<B>> {
        let (rules, layout) = (self.rules, self.layout);
        let asked = rules.sides[plan.player.index()].limits.iter().filter_map(|limit| match &limit.kind {
            LimitKind::ForbidTurn(cond) => Some(Node::Cond(cond)),
            LimitKind::Most { value, .. } => Some(Node::Num(value)),
            LimitKind::Forbid(_) | LimitKind::Prefer { .. } => None,
        });
        let asked: Vec<_> = asked.collect();
        let is_own = starts::<B>(plan).is_some() || matches!(plan.rule.form, Form::Put { .. });
        let is_plain =
            is_own && ends_turn[0] && plan.capture != Capture::Taking && rules.board.holding == Holding::Single;
        (is_plain && !asked.is_empty() && !asked.iter().any(|&it| Reads::of(it).any(Reads::MOVE))).then_some(())?;
        let mut preview = self.preview(plan, &asked).filter(|preview| preview.is_faithful[0])?;
        preview.is_faithful[1] &= ends_turn[1];
        let (mut watched, mut counted, mut prey, mut interests) = (B::NONE, Vec::new(), Vec::new(), Vec::new());
        asked.iter().for_each(|&root| self.interests(root, B::ALL, &mut interests));
        for Interest { owners, kinds, places, is_count } in interests {
            if owners >> plan.player.0 & kinds >> plan.kind.0 & 1 == 0 {
            } else if is_count {
                counted.push(places);
            } else {
                watched |= places;
            }
            prey.extend(layout.registers_of(owners, kinds).into_iter().map(|register| (register, places)));
        }
        if !preview.is_faithful[1] {
            prey = vec![(OCCUPIED, B::ALL)];
        }
        self.afford(prey.len()).then_some(Stakes { preview, watched, counted, prey })
    }
}

impl<B> MoveStep<B> {
    #[inline(always)]
    pub(in crate::machine) fn stakes_of(&self, pattern: u16) -> Option<&Stakes<B>> {
        self.stakes.get(usize::from(pattern))?.as_ref()
    }
}

/// Scores the moves of one step that all compete under the same `most` rules.
pub(in crate::machine) struct Scorer<'c, B> {
    code: &'c Code<B>,
    step: &'c MoveStep<B>,
    /// One bit for each of those rules.
    contests: u8,
}

impl<'c, B: Bits> Scorer<'c, B> {
    pub fn new(code: &'c Code<B>, step: &'c MoveStep<B>, contests: u8) -> Self {
        Self { code, step, contests }
    }

    fn player(&self) -> PlayerId {
        self.step.offer.player
    }

    fn contested(&self, mut score: Score) -> Score {
        let rules = self.code.goals[self.player().index()].most.len();
        for (rule, value) in score.iter_mut().enumerate().take(rules) {
            *value *= i32::from(self.contests >> rule & 1);
        }
        score
    }

    /// That of the moves that touch nothing. `None` if no turn may end so.
    #[inline(never)]
    pub fn as_it_stands(&self, state: &mut State<B>) -> Option<Score> {
        self.code.score(state, self.player(), Unobserved).map(|score| self.contested(score))
    }

    /// `None` if the turn cannot be finished.
    #[inline(never)]
    pub fn after(&self, state: &mut State<B>, pattern: u16, made: &Move) -> Option<Score> {
        let (code, player) = (self.code, self.player());
        let previewed = self.step.stakes_of(pattern).and_then(|stakes| {
            stakes.preview.look(&code.layout, state, made, |state| code.score(state, player, Unobserved))
        });
        let score = previewed.unwrap_or_else(|| code.outlook(state, player, Action::Move(*made), Unobserved));
        score.map(|score| self.contested(score))
    }

    /// Keeps the best of a list that holds only moves.
    pub fn keep_best(&self, state: &mut State<B>, list: &mut Vec<Action>) {
        let untouched = self.as_it_stands(state);
        // Once the best is no worse than `untouched`, the moves that touch nothing need no comparing.
        let (mut best, mut keeps_idle, mut kept) = (None, None, 0);
        for index in 0..list.len() {
            let Action::Move(made) = list[index] else { continue };
            let pattern = self.code.pattern_of(self.player(), &made).index;
            let ends_from = |places: B| if places.has(made.from) { B::ALL } else { B::NONE };
            let is_idle = made.becomes == Move::NO_KIND
                && self.step.stakes_of(pattern).is_some_and(|it| !it.touching(state, B::at(made.to), ends_from).any());
            let is_kept = keeps_idle.filter(|_| is_idle).unwrap_or_else(|| {
                let score = if is_idle { untouched } else { self.after(state, pattern, &made) };
                if score > best {
                    (best, kept) = (score, 0);
                }
                keeps_idle = (best >= untouched).then(|| best == untouched && best.is_some());
                score == best && best.is_some()
            });
            if is_kept {
                list[kept] = Action::Move(made);
                kept += 1;
            }
        }
        list.truncate(kept);
    }
}
