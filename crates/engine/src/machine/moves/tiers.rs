//! Sorts the moves of a step by the `prefer` rules, so that a draw need not list them.

use std::sync::OnceLock;

use houserules_rules::{Cond, LimitKind, Offer, Set, limits};

use super::OfferCode;
use super::rivals::Groups;
use super::sift::Screen;
use super::sources::{Sources, Trial};
use super::survey::Survey;
use crate::bits::Bits;
use crate::machine::{Code, MoveStep};
use crate::plan::{Reads, conjuncts};

/// So many `prefer` rules are applied by tiers.
const MOST_TIERED: usize = 3;

/// Moves that the `prefer` rules rank alike. The first tier with a move that is not forbidden has all the legal ones.
pub struct Tier<B> {
    pub(super) offer: OfferCode<B>,
    pub(super) sources: Sources<B>,
    pub(super) rivalry: Rivalry,
    /// Set if the rivalry is [`Rivalry::Grouped`].
    pub(super) groups: Option<Groups<B>>,
    /// With more, it takes the whole list to decide.
    pub(super) most_candidates: u32,
    /// The bits of the `most` rules under which its moves compete, if their stakes can tell the best.
    pub(super) contests: Option<u8>,
    /// Whether the legal actions are just the places of the only source, which names them.
    pub(super) is_one_set: bool,
    /// Whether its moves are preferred for an attack. Few candidates then pass, so a draw would try most of them.
    pub(super) is_sifted_first: bool,
    pub(super) surveys: Vec<Survey<B>>,
    pub(super) screen: OnceLock<Screen<B>>,
}

/// What a move that is not forbidden has to do to be legal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rivalry {
    None,
    /// It is legal if the turn can end with the best score that there can be.
    Ceiling,
    /// It is legal if no other scores better under the `most` rules that have these bits.
    Scored(u8),
    /// It is legal unless one `prefer … per` rule puts another first.
    Grouped,
    /// It is legal if it is the only one.
    Ranked,
    /// Only the list can tell.
    Listed,
}

/// Whether it is that afterwards some places are attacked, which do not depend on the move.
fn asks_for_an_attack(cond: &Cond) -> bool {
    matches!(cond, Cond::Afterwards(inner) if matches!(**inner, Cond::Attacked(..)) && !Reads::cond(inner).any(Reads::MOVE))
}

impl<B: Bits> Code<B> {
    /// Best first.
    #[inline(always)]
    pub(super) fn tiers_of<'s>(&self, step: &'s MoveStep<B>) -> &'s [Tier<B>] {
        step.tiers.get_or_init(|| self.tiers(step))
    }

    #[inline(never)]
    fn tiers(&self, step: &MoveStep<B>) -> Vec<Tier<B>> {
        let limits = &self.rules.sides[step.offer.player.index()].limits;
        let prefers: Vec<_> = (limits.iter())
            .filter_map(|limit| match &limit.kind {
                LimitKind::Prefer { condition, per } => Some((condition, per)),
                _ => None,
            })
            .collect();
        let most = if step.optional_exit().is_some() { 0 } else { MOST_TIERED };
        let tiered: Vec<_> =
            step.offer.prefers.iter().copied().take_while(|&rule| prefers[rule].1.is_empty()).take(most).collect();
        let (mut lowering, mut tiers, mut earlier) = (self.lowering(), Vec::new(), Vec::<Cond>::new());
        for choice in (0..1 << tiered.len()).rev() {
            let is_chosen = |&(index, _): &(usize, _)| choice >> index & 1 == 1;
            let chosen = tiered.iter().rev().enumerate().filter(is_chosen).map(|(_, &rule)| prefers[rule].0.clone());
            let preferred = Cond::And(chosen.collect());
            let condition = Cond::And(vec![step.offer.condition.clone(), preferred.clone()]);
            let mut offer = lowering.offer(&Offer { condition: condition.clone(), ..step.source.clone() });
            offer.moves.retain(|offered| {
                let facts = self.plans[usize::from(offered.pattern)].facts;
                earlier.iter().all(|preferred| facts.cond(preferred) != Cond::Const(true))
            });
            let is_sifted_first = conjuncts(&preferred).iter().any(asks_for_an_attack);
            earlier.push(preferred);
            let is_alike = |rule: &usize| {
                let facts = || offer.moves.iter().map(|offered| self.plans[usize::from(offered.pattern)].facts);
                let always = |holds| facts().all(|facts| facts.cond(prefers[*rule].0) == Cond::Const(holds));
                tiered.contains(rule) || always(true) || always(false)
            };
            let others: Vec<_> = step.offer.prefers.iter().copied().filter(|rule| !is_alike(rule)).collect();
            let (mut rivalry, mut groups) = (self.rivalry(step, &offer, others.is_empty()), None);
            if let [rule] = others[..]
                && self.rivalry(step, &offer, true) == Rivalry::None
                && !Reads::cond(prefers[rule].0).any(Reads::AFTERWARDS | Reads::CAN | Reads::RISK)
            {
                let condition = Cond::And(vec![condition, prefers[rule].0.clone()]);
                let preferred = lowering.offer(&Offer { condition, ..step.source.clone() });
                rivalry = Rivalry::Grouped;
                groups = Some(Groups { rule, preferred, is_per_start: prefers[rule].1.contains(&Set::From) });
            }
            if lowering.room == 0 {
                return Vec::new();
            }
            let most_candidates = match rivalry {
                Rivalry::None | Rivalry::Ceiling | Rivalry::Scored(_) | Rivalry::Grouped => limits::ACTIONS as u32,
                Rivalry::Ranked => u32::from(!step.has_optional_exit),
                Rivalry::Listed => 0,
            };
            if !offer.moves.is_empty() || choice == 0 {
                let sources = self.sources(&offer);
                let is_one_set = matches!((&sources.named[..], &sources.families[..]),
                    ([(None, ..)], [family]) if matches!(family.trial, Trial::None));
                tiers.push(Tier {
                    contests: self.scored_contests(step, &offer),
                    is_one_set: is_one_set && rivalry == Rivalry::None && !step.has_optional_exit,
                    surveys: self.surveys(&offer),
                    screen: OnceLock::new(),
                    sources,
                    offer,
                    rivalry,
                    groups,
                    most_candidates,
                    is_sifted_first,
                });
            }
        }
        tiers
    }

    fn scored_contests(&self, step: &MoveStep<B>, offer: &OfferCode<B>) -> Option<u8> {
        let mut contests = offer.moves.iter().map(|offered| self.patterns[usize::from(offered.pattern)].contests);
        let common = contests.next().flatten().filter(|&first| contests.all(|other| other == Some(first)));
        let has_stakes = offer.moves.iter().any(|offered| step.stakes_of(offered.pattern).is_some());
        common.filter(|_| has_stakes && !step.has_optional_exit)
    }

    fn rivalry(&self, step: &MoveStep<B>, offer: &OfferCode<B>, are_preferred_alike: bool) -> Rivalry {
        let goals = &self.goals[offer.player.index()];
        let mut contests = offer.moves.iter().flat_map(|offered| &self.patterns[usize::from(offered.pattern)].competes);
        let may_forbid = !step.random && !goals.forbidden.is_empty();
        let may_compete = !step.random && contests.any(|among| among.as_fixed() != Some(false));
        let has_ceiling = goals.all_compete() && !goals.ceiling.contains(&i32::MAX);
        // With nothing to rank, it is quicker to look ahead from the drawn move alone.
        let scored = self.scored_contests(step, offer).filter(|&contests| contests > 0 || !has_ceiling);
        // Only the list tells which cards are copies of each other.
        match (are_preferred_alike && !self.has_copies, may_forbid) {
            (true, false) if !may_compete => Rivalry::None,
            (true, _) if let Some(contests) = scored => Rivalry::Scored(contests),
            (true, _) if has_ceiling => Rivalry::Ceiling,
            (_, false) => Rivalry::Ranked,
            (_, true) => Rivalry::Listed,
        }
    }
}
