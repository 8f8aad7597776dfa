//! Drawing a move at random, judging only those that are drawn.

use houserules_rules::{Cond, LimitKind, Offer, limits};

use super::OfferCode;
use super::sources::{Lot, Source};
use crate::bits::Bits;
use crate::cpu::{Cpu, Portable};
use crate::machine::{Code, MoveStep, State, Unobserved};
use crate::{Action, Move, Rng};

/// Each move that is turned down is taken out of the lots. Once so many have been gone through, listing is quicker.
const MOST_LOOKS: usize = 1 << 16;
/// So many `prefer` rules are applied by tiers.
const MOST_TIERED: usize = 3;

pub(crate) enum Drawn {
    /// With its pattern.
    Move(Move, u16),
    /// The way out that is offered beside the moves.
    Exit,
    /// Every move is forbidden.
    NoMove,
    /// It takes the whole list to decide.
    Undecided,
}

/// Moves that the `prefer` rules rank alike. The first tier with a move that is not forbidden has all the legal ones.
pub struct Tier<B> {
    offer: OfferCode<B>,
    sources: Vec<Source<B>>,
    rivalry: Rivalry,
}

/// What a move that is not forbidden has to do to be legal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rivalry {
    None,
    /// It is legal if the turn can end with the best score that there can be.
    Ceiling,
    /// It is legal if it is the only one.
    Ranked,
    /// Only the list can tell.
    Listed,
}

impl<B: Bits> Code<B> {
    /// Best first.
    #[inline(never)]
    fn tiers(&self, step: &MoveStep<B>) -> Vec<Tier<B>> {
        let limits = &self.rules.sides[step.offer.player.index()].limits;
        let prefers: Vec<_> = (limits.iter())
            .filter_map(|limit| match &limit.kind {
                LimitKind::Prefer { condition, per } => Some((condition, per.is_empty())),
                _ => None,
            })
            .collect();
        let most = if step.optional_exit().is_some() { 0 } else { MOST_TIERED };
        let tiered: Vec<_> =
            step.offer.prefers.iter().copied().take_while(|&rule| prefers[rule].1).take(most).collect();
        let (mut lowering, mut tiers, mut earlier) = (self.lowering(), Vec::new(), Vec::<Cond>::new());
        for choice in (0..1 << tiered.len()).rev() {
            let is_chosen = |&(index, _): &(usize, _)| choice >> index & 1 == 1;
            let chosen = tiered.iter().rev().enumerate().filter(is_chosen).map(|(_, &rule)| prefers[rule].0.clone());
            let preferred = Cond::And(chosen.collect());
            let condition = Cond::And(vec![step.offer.condition.clone(), preferred.clone()]);
            let mut offer = lowering.offer(&Offer { condition, ..step.source.clone() });
            offer.moves.retain(|offered| {
                let facts = self.plans[usize::from(offered.pattern)].facts;
                earlier.iter().all(|preferred| facts.cond(preferred) != Cond::Const(true))
            });
            earlier.push(preferred);
            if lowering.room == 0 {
                return Vec::new();
            }
            let is_alike = |rule: &usize| {
                let facts = || offer.moves.iter().map(|offered| self.plans[usize::from(offered.pattern)].facts);
                let always = |holds| facts().all(|facts| facts.cond(prefers[*rule].0) == Cond::Const(holds));
                tiered.contains(rule) || always(true) || always(false)
            };
            let rivalry = self.rivalry(step, &offer, step.offer.prefers.iter().all(is_alike));
            if !offer.moves.is_empty() || choice == 0 {
                tiers.push(Tier { sources: self.sources(&offer), offer, rivalry });
            }
        }
        tiers
    }

    fn rivalry(&self, step: &MoveStep<B>, offer: &OfferCode<B>, are_preferred_alike: bool) -> Rivalry {
        let goals = &self.goals[offer.player.index()];
        let mut contests = offer.moves.iter().flat_map(|offered| &self.patterns[usize::from(offered.pattern)].competes);
        let may_forbid = !step.random && !goals.forbidden.is_empty();
        let may_compete = !step.random && contests.any(|among| among.as_fixed() != Some(false));
        let has_ceiling = goals.all_compete() && !goals.ceiling.contains(&i32::MAX) && !step.is_ranked_by_counts;
        match (are_preferred_alike, may_forbid) {
            (true, false) if !may_compete => Rivalry::None,
            (true, _) if has_ceiling => Rivalry::Ceiling,
            (_, false) => Rivalry::Ranked,
            (_, true) => Rivalry::Listed,
        }
    }

    /// Draws evenly from the legal moves of a step and its optional way out. `lots` is only room to work in.
    #[inline(always)]
    pub(crate) fn draw(
        &self,
        state: &mut State<B>,
        step: &MoveStep<B>,
        lots: &mut Vec<Lot<B>>,
        rng: &mut Rng,
    ) -> Drawn {
        match self.cpu {
            Some(cpu) => self.draw_on(cpu, state, step, lots, rng),
            None => self.draw_on(Portable, state, step, lots, rng),
        }
    }

    #[inline(always)]
    fn draw_on(
        &self,
        cpu: impl Cpu,
        state: &mut State<B>,
        step: &MoveStep<B>,
        lots: &mut Vec<Lot<B>>,
        rng: &mut Rng,
    ) -> Drawn {
        cpu.run(
            #[inline(always)]
            || {
                let (from, mut drawn) = (step.offer.from.get(self, state), Drawn::Undecided);
                for tier in step.tiers.get_or_init(|| self.tiers(step)) {
                    lots.clear();
                    let mut total = 0;
                    let mut add = std::convert::identity(
                        #[inline(always)]
                        |_: &mut State<B>, lot: Lot<B>| {
                            total += lot.targets.count();
                            lots.push(Lot { total, ..lot });
                            false
                        },
                    );
                    for (source, index) in tier.sources.iter().zip(0..) {
                        if source.each_lot((cpu, self, &tier.offer), state, index, from, &mut add) {
                            return Drawn::Undecided;
                        }
                    }
                    drawn = self.draw_from_lots(cpu, state, (step, tier), lots, total, rng);
                    if !matches!(drawn, Drawn::NoMove) {
                        break;
                    }
                }
                drawn
            },
        )
    }

    #[inline(always)]
    fn draw_from_lots(
        &self,
        cpu: impl Cpu,
        state: &mut State<B>,
        (step, tier): (&MoveStep<B>, &Tier<B>),
        lots: &mut [Lot<B>],
        mut total: u32,
        rng: &mut Rng,
    ) -> Drawn {
        let mut exits = u32::from(step.has_optional_exit);
        let most = match tier.rivalry {
            Rivalry::None | Rivalry::Ceiling => limits::ACTIONS as u32,
            Rivalry::Ranked => 1 - exits,
            Rivalry::Listed => 0,
        };
        let (mut failing, mut looks) = (Drawn::NoMove, 0);
        while total + exits > 0 {
            if total > most || looks > MOST_LOOKS || state.fault.is_some() {
                return Drawn::Undecided;
            }
            let number = rng.below((total + exits) as usize) as u32;
            let index = lots.partition_point(|lot| lot.total <= number);
            let Some(lot) = lots.get_mut(index) else {
                if tier.rivalry != Rivalry::Ceiling || self.reaches_ceiling(state, step, step.optional_exit()) {
                    return Drawn::Exit;
                }
                (exits, failing) = (0, Drawn::Undecided);
                continue;
            };
            let (source, to) = (&tier.sources[usize::from(lot.source)], lot.targets.nth(cpu, lot.total - 1 - number));
            let tried = source.complete(self, state, lot, to);
            if source.is_sure || self.allows(state, step, &tier.offer, source, &tried) {
                if tier.rivalry != Rivalry::Ceiling || self.reaches_ceiling(state, step, Some(Action::Move(tried))) {
                    return Drawn::Move(tried, source.pattern);
                }
                failing = Drawn::Undecided;
            }
            lot.targets ^= B::one(to);
            lots[index..].iter_mut().for_each(|lot| lot.total -= 1);
            (total, looks) = (total - 1, looks + lots.len());
        }
        failing
    }

    #[inline(always)]
    fn allows(
        &self,
        state: &mut State<B>,
        step: &MoveStep<B>,
        tier: &OfferCode<B>,
        source: &Source<B>,
        tried: &Move,
    ) -> bool {
        let pattern = &self.patterns[usize::from(source.pattern)];
        self.passes(state, &tier.moves[usize::from(source.part)], *tried)
            && !self.is_repeat(state, &step.offer, pattern, *tried)
    }

    #[inline(never)]
    fn reaches_ceiling(&self, state: &mut State<B>, step: &MoveStep<B>, action: Option<Action>) -> bool {
        let player = step.offer.player;
        action.and_then(|action| self.outlook(state, player, action, Unobserved))
            == Some(self.goals[player.index()].ceiling)
    }

    /// Whether some candidate of the offer is not forbidden.
    pub(super) fn has_candidate_that_passes(&self, state: &mut State<B>, offer: &OfferCode<B>) -> bool {
        let from = offer.from.get(self, state);
        offer.sources.get_or_init(|| self.sources(offer)).iter().any(|source| {
            let mut passes = std::convert::identity(
                #[inline(always)]
                |state: &mut State<B>, lot: Lot<B>| {
                    lot.targets.any() && (source.is_sure || self.any_passes(state, offer, source, &lot))
                },
            );
            state.work += source.work;
            source.each_lot((Portable, self, offer), state, 0, from, &mut passes)
        })
    }

    #[inline(never)]
    fn any_passes(&self, state: &mut State<B>, offer: &OfferCode<B>, source: &Source<B>, lot: &Lot<B>) -> bool {
        lot.targets.places().any(|to| {
            let tried = source.complete(self, state, lot, to);
            self.passes(state, &offer.moves[usize::from(source.part)], tried) || state.fault.is_some()
        })
    }
}
