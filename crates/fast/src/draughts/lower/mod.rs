//! Works out the tables from the structure of the rules. What is not proved to fit is left to the machine.

mod chains;
mod effects;
mod faults;
mod flow;
mod gaits;
mod linear;
mod zones;

use houserules_engine::bits::Bits;
use houserules_engine::machine::layout::{Layout, NOWHERE};
use houserules_engine::machine::{Code, MoveStep, OfferCode, Op};
use houserules_engine::plan::{Capture, Facts, Plan};
use houserules_rules::{EntryId, LimitKind, Node, Num, Places, PlayerId, Rules, Set, Side, Slot};

use super::Tables;
use super::board::KINDS;
use super::gait::Gait;
use super::stage::{Others, Stage};
use effects::Slots;
use flow::Flow;

/// Beyond these, studying the rules would take longer than it could save.
const MOST_PLANS: usize = 128;
const MOST_OPS: usize = 512;

/// One player's rules, under study.
struct Player<'a, B> {
    id: PlayerId,
    code: &'a Code<B>,
    rules: &'a Rules,
    side: &'a Side,
    /// For each pattern of any player.
    gaits: &'a [Vec<Gait<B>>],
    slots: Slots,
}

/// The tables, and the declarations that the machine still judges. `None` for a game of another sort.
pub fn tables<B: Bits>(code: &Code<B>) -> Option<(Tables<B>, Vec<EntryId>)> {
    let rules = &*code.rules;
    let lands_on_pieces = |plan: &Plan| matches!(plan.capture, Capture::Maybe | Capture::Landing);
    let is_too_large = rules.kinds.len() > KINDS || code.plans.len() > MOST_PLANS || code.ops.len() > MOST_OPS;
    let (board, areas) = (code.layout.on_board, B::of(&rules.board.areas));
    let leads_off_board = code.layout.ways.iter().any(|way| (way.step(areas) | way.step(board) & areas).any());
    if rules.players.len() != 2 || is_too_large || leads_off_board || code.plans.iter().any(lands_on_pieces) {
        return None;
    }
    let mut interpreted = Vec::new();
    let lower = |pattern| gaits::of_pattern(code, pattern).map_err(|entry| interpreted.push(entry)).unwrap_or_default();
    let gaits: Vec<_> = (0..code.plans.len()).map(lower).collect();
    gaits.iter().flatten().find(|gait| gait.jumps)?;
    let players = [0, 1].map(|seat| Player::new(code, &gaits, PlayerId(seat)));
    let mut stages: Vec<_> = code.ops.iter().map(|_| None).collect();
    for player in &players {
        for (op, step) in player.steps() {
            stages[op] = player.stage(step, &mut interpreted).map_err(|entry| interpreted.push(entry)).ok();
        }
    }
    Some((Tables { gaits, stages }, interpreted))
}

/// The patterns of an offer, if it takes all their moves.
fn patterns<B>(offer: &OfferCode<B>) -> Option<Vec<u16>> {
    offer.moves.iter().map(|offered| offered.sieve.is_none().then_some(offered.pattern)).collect()
}

impl<'a, B: Bits> Player<'a, B> {
    fn new(code: &'a Code<B>, gaits: &'a [Vec<Gait<B>>], id: PlayerId) -> Self {
        let rules = &*code.rules;
        let player = Self { id, code, rules, side: &rules.sides[id.index()], gaits, slots: Slots::default() };
        Self { slots: player.find_slots(), ..player }
    }

    /// A guess is enough: every use of these is checked.
    fn find_slots(&self) -> Slots {
        let Some((plan, [gait, ..])) = self.jumps().next() else { return Slots::default() };
        let is_fresh_each_turn = |slot: &Slot| {
            self.rules.marks.iter().filter(|mark| mark.per_turn && !mark.per_piece).any(|mark| {
                let natural = slot.index().checked_sub(mark.first_slot.index()).and_then(|at| mark.natural.get(at));
                natural == Some(&Set::fixed(Places::NONE))
            })
        };
        let marks = || (0..self.rules.mark_slots()).map(Slot::new).filter(is_fresh_each_turn);
        let in_register = |register| marks().find(|&slot| self.code.layout.mark(slot) == register);
        let hooks = plan.hooks().flat_map(|hook| effects::steps(std::slice::from_ref(hook), EntryId(0)));
        let mut noted = hooks.filter_map(|(_, stmt, _)| effects::notes_victim(stmt)).filter(is_fresh_each_turn);
        let mut tally = None;
        for limit in &self.side.limits {
            if let LimitKind::Most { value, .. } = &limit.kind {
                Node::Num(value).contains(&mut |node| {
                    if let Node::Num(&Num::Counter(slot)) = node {
                        tally = faults::counter_at(self.rules, slot).filter(|counter| counter.per_turn).map(|_| slot);
                    }
                    false
                });
            }
        }
        let jumped = in_register(gait.registers.spared).or_else(|| noted.next());
        Slots { jumped, barred: in_register(gait.registers.barred).filter(|&slot| Some(slot) != jumped), tally }
    }

    /// The player's plans that are lowered as jumps.
    fn jumps(&self) -> impl Iterator<Item = (&'a Plan, &'a [Gait<B>])> {
        let all = self.code.plans.iter().zip(self.gaits.iter().map(Vec::as_slice));
        all.filter(|(plan, gaits)| plan.player == self.id && gaits.first().is_some_and(|gait| gait.jumps))
    }

    /// The steps of the player's turn at which they choose a move, each with its op.
    fn steps(&self) -> impl Iterator<Item = (usize, &'a MoveStep<B>)> {
        let entrances = self.code.entrances[self.id.index()];
        (entrances.judge as usize..entrances.turn_end as usize).filter_map(|op| match &self.code.ops[op] {
            Op::Move(step) if step.offer.player == self.id && !step.random => Some((op, step)),
            _ => None,
        })
    }

    fn facts(&self, plan: &Plan) -> Facts {
        Facts { mover: Some(self.id), ..plan.facts }
    }

    /// The declaration of a step. A game without a `turn` has none, and its first move stands in.
    fn blame(&self, step: &MoveStep<B>) -> EntryId {
        step.entry.unwrap_or(self.rules.moves[0].entry)
    }

    fn stage(&self, step: &'a MoveStep<B>, interpreted: &mut Vec<EntryId>) -> Result<Stage<B>, EntryId> {
        let forbids_turns = self.side.limits.iter().find(|limit| matches!(limit.kind, LimitKind::ForbidTurn(_)));
        forbids_turns.map_or(Ok(()), |limit| Err(limit.entry))?;
        let offer = flow::offer_at(&self.side.turn, step.step).ok_or(self.blame(step))?;
        let (mut steps, mut jumps, mut left) = (Vec::new(), Vec::new(), Vec::new());
        let mut steps_end_turn = true;
        for offered in &step.offer.moves {
            let (plan, gaits) =
                (&self.code.plans[usize::from(offered.pattern)], &self.gaits[usize::from(offered.pattern)]);
            interpreted.extend(offered.sieve.as_ref().map(|_| self.blame(step)));
            match gaits.first().filter(|_| offered.sieve.is_none()) {
                None => left.push((offered.pattern, self.singles_out(plan).is_none())),
                Some(gait) if gait.jumps => jumps.extend_from_slice(gaits),
                Some(gait) => {
                    self.singles_out(plan).map_or(Ok(()), Err)?;
                    steps.extend_from_slice(gaits);
                    steps_end_turn &= Flow::after(&self.side.turn, step.step, self.facts(plan)) == Flow::Stops
                        && [NOWHERE, self.memory().barred].contains(&gait.registers.barred);
                }
            }
        }
        let others = (!left.is_empty()).then(|| {
            let mut offer = self.code.lowering().offer(offer);
            offer.moves.retain(|offered| left.iter().any(|(pattern, _)| *pattern == offered.pattern));
            Others { offer, are_plain: left.iter().all(|(_, is_plain)| *is_plain) }
        });
        let demands = self.demands().map_err(|entry| interpreted.push(entry)).ok();
        let choice = demands.as_ref().map(chains::Demands::choice);
        let chains = demands.filter(|_| !jumps.is_empty()).map(|demands| self.chains(step, &demands));
        if let Some(Err(entry)) = chains
            && choice.is_some_and(|choice| choice.looks_ahead)
        {
            interpreted.push(entry);
        }
        let entrances = self.code.entrances[self.id.index()];
        let is_whole_turn = steps_end_turn
            && offer.from.is_none()
            && step.way_out.is_none()
            && self.code.ops[entrances.turn_end as usize..entrances.tidy as usize]
                .iter()
                .all(|op| matches!(op, Op::TurnEnd | Op::Do { .. }));
        let counters = (0..self.rules.counter_slots()).map(|slot| Layout::<B>::counter(Slot::new(slot))).collect();
        let chains = chains.and_then(Result::ok);
        Ok(Stage {
            player: self.id,
            steps,
            jumps,
            others,
            choice,
            chains,
            memory: self.memory(),
            counters,
            is_whole_turn,
        })
    }
}
