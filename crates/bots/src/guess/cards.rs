//! Revising a world by letting two cards change places, from the last time that either was seen.

use houserules_engine::{Action, Move, Next, Shown, Told, pile_of};
use houserules_rules::{Face, PlaceId, Places, Rules, Unit, limits};

use super::history::Moment;
use super::world::{Case, Miss, Revision, World};

/// When something last happened to a card. Steps count from 1, and 0 is never.
#[derive(Clone, Copy, Default)]
struct Trail {
    seen: usize,
    /// With the last step of that shuffle.
    shuffled: usize,
    /// By any other hidden action.
    named: usize,
    /// Where it lies in the base is a guess.
    is_loose: bool,
}

pub(super) struct Trails {
    all: Vec<Trail>,
    cards: Vec<PlaceId>,
}

impl Trails {
    /// The steps that are only planned count too, since the end of a shuffle may be what fails.
    pub fn of(world: &World, rules: &Rules) -> Self {
        let cards: Vec<PlaceId> = rules.board.cards.iter().collect();
        let mut all = vec![Trail::default(); if cards.is_empty() { 0 } else { rules.board.places.len() }];
        for card in world.base.iter().flat_map(|base| (rules.board.cards - base.known).iter()) {
            all[card.index()].is_loose = true;
        }
        let (mut unseen, mut unshuffled, mut shuffle_end) = (rules.board.cards, rules.board.cards, 0);
        for index in (0..world.plan.len().min(world.steps.len() + 1)).rev() {
            let (step, made) = (world.steps.get(index), world.plan[index].and_then(|action| action.as_move()));
            if let Some(seen) = step.map(|step| step.cards_seen & unseen).filter(|seen| !seen.is_empty()) {
                seen.iter().for_each(|card| all[card.index()].seen = index + 1);
                unseen = unseen - seen;
            }
            match made.filter(|made| rules.board.cards.contains(made.to)) {
                Some(made) if rules.cards.is_shuffle(made.rule) => {
                    shuffle_end = shuffle_end.max(index + 1);
                    if unshuffled.contains(made.to) {
                        all[made.to.index()].shuffled = shuffle_end;
                        unshuffled = unshuffled - Places::one(made.to);
                    }
                    continue;
                }
                Some(made) if step.is_some_and(|step| step.is_guess) => {
                    all[made.to.index()].named = all[made.to.index()].named.max(index + 1);
                }
                _ => {}
            }
            shuffle_end = 0;
        }
        Self { all, cards }
    }

    pub fn known(&self) -> Places {
        let is_guessed =
            |trail: Trail| trail.shuffled.max(trail.named) > trail.seen || trail.is_loose && trail.seen == 0;
        self.cards.iter().copied().filter(|card| !is_guessed(self.all[card.index()])).collect()
    }

    /// From which step on the two may change places, and whether in the base too.
    fn since(&self, one: PlaceId, other: PlaceId) -> Option<(usize, bool)> {
        let (first, second) = (self.all[one.index()], self.all[other.index()]);
        let seen = first.seen.max(second.seen);
        let [shuffled, shuffled_too] = [first, second].map(|trail| Some(trail.shuffled).filter(|&step| step > seen));
        let in_base = seen == 0 && first.is_loose && second.is_loose;
        let changes_a_guess = shuffled.is_some() || in_base || first.named.max(second.named) > seen;
        (one != other && changes_a_guess && shuffled == shuffled_too).then_some((seen, in_base))
    }
}

/// Swaps that are being gathered into one revision. A card is spoken of by the name that it had before them all.
struct Swaps<'w> {
    world: &'w World,
    trails: Trails,
    revision: Revision,
    /// What each card has become.
    names: Vec<PlaceId>,
    /// Those that have become what they should be.
    settled: Places,
}

impl<'w> Swaps<'w> {
    fn new(world: &'w World, case: &mut Case) -> Self {
        case.effort.spend(2000 + 30 * world.plan.len() as u64);
        let (trails, names) = (Trails::of(world, &case.rules), (0..limits::PLACES).map(PlaceId::new).collect());
        Self { world, trails, revision: world.revision(), names, settled: Places::NONE }
    }

    /// The card that now has this name.
    fn bearer(&self, name: PlaceId) -> PlaceId {
        self.trails.cards.iter().copied().find(|card| self.names[card.index()] == name).unwrap_or(name)
    }

    fn may_swap(&self, one: PlaceId, other: PlaceId) -> Option<(usize, bool)> {
        let is_open = !self.settled.contains(one) && !self.settled.contains(other);
        self.trails.since(self.names[one.index()], self.names[other.index()]).filter(|_| is_open)
    }

    fn swap(&mut self, one: PlaceId, other: PlaceId) -> bool {
        let Some((since, in_base)) = self.may_swap(one, other) else { return false };
        let names = [self.names[one.index()], self.names[other.index()]];
        let rename = |card: &mut PlaceId| {
            if names.contains(card) {
                *card = names[usize::from(*card == names[0])];
            }
        };
        for action in self.revision.plan[since..].iter_mut().flatten() {
            if let Action::Move(Move { to, .. }) = action {
                rename(to);
            }
        }
        if let Some(base) = self.world.base.as_ref().filter(|_| in_base) {
            let position = self.revision.base.get_or_insert_with(|| base.position.clone());
            position.piles.iter_mut().flatten().flatten().for_each(rename);
        }
        self.names.swap(one.index(), other.index());
        true
    }

    /// With any of some others that allows it.
    fn swap_among(&mut self, card: PlaceId, others: Places, case: &mut Case) -> Option<PlaceId> {
        let others: Vec<PlaceId> = others.iter().filter(|&other| self.may_swap(card, other).is_some()).collect();
        case.effort.spend(200 + 10 * self.trails.cards.len() as u64 + 2 * self.revision.plan.len() as u64);
        case.pick(&others).filter(|&other| self.swap(card, other))
    }

    /// Makes one of some cards show a face.
    fn turn_into(&mut self, cards: Places, face: PlaceId, case: &mut Case) -> bool {
        let mut copies: Vec<PlaceId> = copies_of(&case.rules, face).iter().map(|name| self.bearer(name)).collect();
        case.rng.shuffle(&mut copies);
        let there = copies.iter().copied().find(|&card| (cards - self.settled).contains(card));
        let turned = there.or_else(|| copies.into_iter().find_map(|copy| self.swap_among(copy, cards, case)));
        turned.inspect(|&card| self.settled.insert(card)).is_some()
    }

    /// Puts a card of another pile in this one's place.
    fn evict(&mut self, card: PlaceId, spared: Places, case: &mut Case) {
        let game = self.world.game.as_ref();
        let elsewhere = case.rules.board.cards - in_pile(self.world, pile_of(game, card));
        if self.swap_among(card, elsewhere - spared, case).is_none() {
            self.swap_among(card, case.rules.board.cards, case);
        }
    }

    fn has_changes(&self) -> bool {
        self.trails.cards.iter().any(|&card| self.names[card.index()] != card)
    }

    /// Brings the faces that were seen to where they were seen.
    fn match_sights(&mut self, wanted: &Moment, given: &Moment, piles: &[Option<usize>], case: &mut Case) {
        let rules = case.rules.clone();
        let lying_in = |pile: Option<usize>| -> Places {
            rules.cards.all.iter().zip(piles).filter(|(_, lies)| **lies == pile).map(|(card, _)| card.place).collect()
        };
        for (pile, (wanted, given)) in wanted.seen.view.piles.iter().zip(&given.seen.view.piles).enumerate() {
            let (there, [wanted, given]) = (lying_in(Some(pile)), [wanted, given].map(|it| it.iter().flatten()));
            if wanted.clone().count() == given.clone().count() {
                for (&face, &instead) in wanted.zip(given) {
                    // One that is right by luck is settled too, lest a later swap take it away.
                    if face != instead || self.trails.all[face.index()].seen == 0 {
                        self.turn_into(copies_of(&rules, instead) & there, face, case);
                    }
                }
            } else {
                let wanted: Places = wanted.copied().collect();
                for &face in given.filter(|&&face| !wanted.contains(face)) {
                    (copies_of(&rules, face) & there).iter().for_each(|card| self.evict(card, Places::NONE, case));
                }
            }
        }
        let (wanted, given) = (shown_cards(wanted), shown_cards(given));
        let mut extra: Vec<_> = given.iter().filter(|card| !wanted.contains(card)).copied().collect();
        for &(pile, face) in &wanted {
            // It may have been moved on after it was shown.
            let after = lying_in(pile);
            let there = if after.is_empty() || self.world.steps.len() > self.shuffling() {
                after | in_pile(self.world, pile)
            } else {
                after
            };
            // If it is there already, the other was shown either for its place in the pile or for its face.
            let is_swapped =
                !given.contains(&(pile, face)) && ((copies_of(&rules, face) & there).is_empty() || case.one_in(2));
            let instead = extra.iter().position(|card| card.0 == pile).filter(|_| is_swapped);
            let instead = instead.map(|at| copies_of(&rules, extra.swap_remove(at).1) & there);
            if !instead.is_some_and(|cards| self.turn_into(cards, face, case)) {
                self.turn_into(there, face, case);
            }
        }
        for (_, face) in extra {
            let card = self.bearer(face);
            self.swap_among(card, rules.board.cards, case);
        }
    }

    /// The last step of the latest shuffle, from 1.
    fn shuffling(&self) -> usize {
        self.trails.all.iter().map(|trail| trail.shuffled).max().unwrap_or(0)
    }

    /// Tries to make an action legal that was seen to be made.
    fn allow(&mut self, told: Action, legal: &[Action], case: &mut Case) {
        let (rules, Next::Choose(player)) = (case.rules.clone(), self.world.game.next()) else { return };
        let playable: Places = legal.iter().filter_map(Action::as_move).filter_map(|made| made.to()).collect();
        let playable = playable & rules.board.cards;
        let own = (0..rules.cards.piles.len()).filter(|&pile| rules.cards.piles[pile].owner == Some(player));
        let held = own.fold(playable, |held, pile| held | in_pile(self.world, Some(pile)));
        let face = told.as_move().and_then(|made| rules.cards.card(made.to)).map(|card| card.place);
        match (face, related(&rules, told)) {
            (Some(face), _) if (copies_of(&rules, face) & held).is_empty() && !case.one_in(8) => {
                // A card that could be played instead may be just what forbids this one.
                let is_done = case.one_in(2) && self.turn_into(playable, face, case);
                _ = is_done || self.turn_into(held, face, case);
            }
            (face, related) if !related.is_empty() && (face.is_none() || case.one_in(4)) => {
                let related: Vec<PlaceId> = (related - held - self.trails.known()).iter().collect();
                case.pick(&related).and_then(|card| self.swap_among(card, held, case));
            }
            // A rule compels the player to do something else, so they do not hold the cards for that.
            _ => {
                let mut cards: Vec<PlaceId> = (playable - self.trails.known()).iter().collect();
                case.rng.shuffle(&mut cards);
                cards.retain(|&card| Some(rules.cards.first_copy(card)) != face);
                cards.truncate(if case.one_in(3) { 1 } else { usize::MAX });
                cards.into_iter().for_each(|card| self.evict(card, playable, case));
            }
        }
    }

    fn stir(&mut self, swaps: usize, case: &mut Case) {
        let mut guessed: Vec<PlaceId> = (case.rules.board.cards - self.trails.known()).iter().collect();
        case.rng.shuffle(&mut guessed);
        for card in guessed.into_iter().take(swaps) {
            // Now and then it stays, or a pair of cards would always end up the same way.
            if swaps == 1 || !case.one_in(4) {
                self.swap_among(card, case.rules.board.cards, case);
            }
        }
    }
}

fn copies_of(rules: &Rules, face: PlaceId) -> Places {
    rules.cards.all.iter().filter(|card| card.first_copy == face).map(|card| card.place).collect()
}

fn in_pile(world: &World, pile: Option<usize>) -> Places {
    pile.map_or(Places::NONE, |pile| world.game.mark(world.game.rules().cards.piles[pile].slot))
}

fn shown_cards(moment: &Moment) -> Vec<(Option<usize>, PlaceId)> {
    let shown =
        moment.seen.showings.iter().map(|it| if let Shown::Cards(cards) = &it.shown { &cards[..] } else { &[] });
    shown.flatten().copied().collect()
}

/// The cards of a rank or a suit that an action names, or of the rank of its card.
fn related(rules: &Rules, action: Action) -> Places {
    let (Action::Move(made), mut cards) = (action, Places::NONE) else { return Places::NONE };
    if let Some(Face::Card { rank, .. }) = rules.cards.card(made.to).map(|card| card.face) {
        cards = rules.cards.with(|face| face.shows(rank));
    }
    for (choice, value) in rules.moves[made.rule.index()].choices.iter().zip(made.choices.map(i32::from)) {
        cards = cards
            | rules.cards.with(|face| match choice.unit {
                Unit::Rank => face.shows(value),
                Unit::Suit => matches!(face, Face::Card { suit, .. } if suit == value),
                _ => false,
            });
    }
    cards
}

/// Swaps that may get a world past a miss.
pub(super) fn mending(world: &World, miss: &Miss, case: &mut Case) -> Revision {
    let (mut swaps, wanted) = (Swaps::new(world, case), case.moment(world.reach() + 1));
    let told = if let Told::Whole(action) = wanted.seen.told { Some(action) } else { None };
    match (&miss.given, told) {
        _ if case.one_in(12) => {}
        (Some((given, piles)), _) => {
            swaps.match_sights(wanted, given, piles, case);
            let cards = case.rules.cards.all.iter().zip(piles);
            let moved = cards.filter(|(card, pile)| pile_of(world.game.as_ref(), card.place) != **pile);
            let moved: Places = moved.map(|(card, _)| card.place).collect();
            let related = told.map_or(Places::NONE, |action| related(&case.rules, action));
            let suspects = if (moved & related).is_empty() || case.one_in(2) { related } else { moved & related };
            let suspects = if suspects.is_empty() && case.one_in(2) { moved } else { suspects };
            let suspects: Vec<PlaceId> = (suspects - swaps.trails.known()).iter().collect();
            if let Some(card) = case.pick(&suspects).filter(|_| !swaps.has_changes()) {
                swaps.evict(card, related, case);
            }
        }
        (None, Some(told)) => swaps.allow(told, &miss.legal, case),
        (None, None) => {}
    }
    if !swaps.has_changes() {
        swaps.stir(1 << case.rng.below(5), case);
    }
    swaps.revision
}

/// So many cards that were never seen go elsewhere.
pub(super) fn stirring(world: &World, size: usize, case: &mut Case) -> Revision {
    let mut swaps = Swaps::new(world, case);
    swaps.stir(size, case);
    swaps.revision
}
