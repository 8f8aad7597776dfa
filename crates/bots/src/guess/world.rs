//! An imagined game, played from the start, which gives a seat the very moments that it has seen.
//!
//! Its hidden actions are guesses. They are revised and the game is played again, so the rules themselves say what
//! fits, and nothing here has to understand why a rival cannot hold some card.

use std::sync::Arc;

use houserules_engine::{Action, Game, Next, Piece, Position, Rng, Shown, Told, pile_of};
use houserules_rules::{PlaceId, Places, Rules, Slot, limits};

use super::effort::Effort;
use super::history::{History, Moment, by_face};
use super::wants::Wants;
use super::{cards, kinds};

/// Of the actions that pass a quick test, so many are looked at in full.
const MOST_LOOKS: usize = 12;
/// And so many are given that test, or weighed.
const MOST_CANDIDATES: usize = 512;

/// What all work on worlds goes by.
pub(super) struct Case<'a> {
    pub rules: Arc<Rules>,
    pub history: &'a History,
    /// The moment that is to be reached.
    pub now: usize,
    /// For each player: the places about whose pieces of theirs something has come to light by then.
    pub noticed: &'a [Places; limits::PLAYERS],
    pub effort: Effort<'a>,
    pub rng: Rng,
}

impl<'a> Case<'a> {
    pub fn moment(&self, index: usize) -> &'a Moment {
        &self.history.moments[index]
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.rng.below(items.len())).copied()
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.rng.below(times) == 0
    }
}

pub(super) struct World {
    pub game: Box<dyn Game>,
    /// `None` if it begins as the game does.
    pub base: Option<Base>,
    /// One for each moment after the first, as far as it fits.
    pub steps: Vec<Step>,
    /// The actions of those steps, and then any that are meant to follow.
    pub plan: Vec<Option<Action>>,
}

/// A guessed position that stands in for all that came before.
#[derive(Clone)]
pub(super) struct Base {
    pub position: Position,
    pub moment: usize,
    /// False if it does not even give that moment's view and legal actions.
    pub is_exact: bool,
    /// The cards, and the places of the face-down pieces, that are no mere guess.
    pub known: Places,
}

#[derive(Clone)]
pub(super) struct Step {
    pub action: Action,
    /// Whether it is hidden, and another action could have been told alike.
    pub is_guess: bool,
    /// The cards that the seat sees afterwards, or saw go.
    pub cards_seen: Places,
    /// Of a hidden action: the pieces that it brought to a place, and the hidden counters that it changed.
    pub arrivals: Vec<(PlaceId, Piece)>,
    pub counters: Vec<Slot>,
}

/// Other guesses for a world. Where the plan has no action, one is chosen by the wants.
pub(super) struct Revision {
    pub base: Option<Position>,
    pub plan: Vec<Option<Action>>,
    pub wants: Wants,
}

/// How a world fails to give the next moment.
pub(super) struct Miss {
    pub legal: Vec<Action>,
    /// What it gives instead, with where each card then lies. `None` if nothing like the action told is legal.
    pub given: Option<(Moment, Vec<Option<usize>>)>,
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self { game: self.game.fork(), base: self.base.clone(), steps: self.steps.clone(), plan: self.plan.clone() }
    }
}

pub(super) fn resembles(rules: &Rules, told: Told, action: Action) -> bool {
    match (told, action) {
        (Told::Whole(whole), _) => by_face(rules, action) == whole,
        (Told::Move { from, to }, Action::Move(made)) => {
            from.is_none_or(|from| from == made.from) && to.is_none_or(|to| to == made.to)
        }
        (Told::Shuffle, Action::Move(_)) | (Told::Dice, Action::Keep(_) | Action::Throw(_)) => true,
        _ => false,
    }
}

/// Whether the game is at this moment, as far as a position can tell.
pub(super) fn stands_at(game: &mut dyn Game, moment: &Moment, case: &mut Case) -> bool {
    let seat = case.history.seat;
    game.next() == moment.seen.next && {
        let given = case.effort.look(game, |game| Moment::at_start(game, seat));
        given.seen.view == moment.seen.view && given.offered == moment.offered
    }
}

/// A quick test that passes wherever the view is right.
fn may_give(game: &dyn Game, moment: &Moment) -> bool {
    let mut places = (0..).map(PlaceId).zip(&moment.seen.view.pieces);
    let mut counters = (0..).map(Slot).zip(&moment.seen.view.counters);
    game.next() == moment.seen.next
        && places.all(|(place, pieces)| pieces.iter().all(|&piece| game.count(place, piece) > 0))
        && counters.all(|(slot, value)| value.is_none_or(|value| game.counter(slot) == value))
}

/// Where each sort of piece stands.
pub(super) struct Census(Vec<(Piece, Places)>);

impl Census {
    pub fn of(game: &dyn Game) -> Self {
        let pieces = game.rules().player_ids().flat_map(|owner| crate::study::pieces_of(game.rules(), owner));
        Self(pieces.map(|piece| (piece, game.places_of(piece))).collect())
    }

    /// The pieces that have come to a place since.
    pub fn arrivals(&self, game: &dyn Game) -> Vec<(PlaceId, Piece)> {
        let new = self.0.iter().map(|&(piece, before)| (piece, game.places_of(piece) - before));
        let new = new.filter(|(_, places)| !places.is_empty());
        new.flat_map(|(piece, places)| places.iter().map(move |place| (place, piece))).collect()
    }

    pub fn cost(&self) -> u64 {
        100 + 25 * self.0.len() as u64
    }
}

impl World {
    pub fn new(game: Box<dyn Game>, base: Option<Base>) -> Self {
        Self { game, base, steps: Vec::new(), plan: Vec::new() }
    }

    pub fn first(&self) -> usize {
        self.base.as_ref().map_or(0, |base| base.moment)
    }

    /// The latest moment that it fits.
    pub fn reach(&self) -> usize {
        self.first() + self.steps.len()
    }

    pub fn is_exact(&self) -> bool {
        !self.steps.is_empty() || self.base.as_ref().is_none_or(|base| base.is_exact)
    }

    /// The cards and the face-down pieces that the seat has had a sight of.
    pub fn known(&self, case: &Case) -> Places {
        cards::Trails::of(self, &case.rules).known() | kinds::known(self, case)
    }

    /// The same position, cut loose from the actions that led to it. It is then cheap to revise, and held to less.
    pub fn rebased(&self, case: &mut Case) -> Option<Self> {
        let (mut game, moment) = (self.game.fork(), self.reach());
        let position = case.effort.look(game.as_mut(), |game| game.position());
        game.load(&position).ok().filter(|()| !case.moment(moment).is_blurred)?;
        Some(Self::new(game, Some(Base { position, moment, is_exact: self.is_exact(), known: self.known(case) })))
    }

    pub fn revision(&self) -> Revision {
        Revision { base: None, plan: self.plan.clone(), wants: Wants::default() }
    }

    /// Plays again from the first guess that differs. `None` if none does, or if the base no longer fits.
    pub fn revised(&self, revision: Revision, case: &mut Case) -> Option<(Self, Option<Box<Miss>>)> {
        let (mut game, mut base) = (self.game.fork(), self.base.clone());
        case.effort.spend(1000 + 40 * self.steps.len() as u64);
        let kept = match (revision.base, &mut base) {
            (Some(position), Some(base)) if position != base.position => {
                case.effort.look(game.as_mut(), |game| game.load(&position)).ok()?;
                let was_exact = base.is_exact;
                (base.is_exact, base.position) = (stands_at(game.as_mut(), case.moment(base.moment), case), position);
                (base.is_exact || !was_exact && game.next() == case.moment(base.moment).seen.next).then_some(0)?
            }
            _ => {
                let kept = self.steps.iter().zip(&revision.plan).position(|(step, it)| Some(step.action) != *it)?;
                (kept..self.steps.len()).for_each(|_| _ = game.undo());
                kept
            }
        };
        let mut world = Self { game, base, steps: self.steps[..kept].to_vec(), plan: revision.plan };
        // A setting out that fails the wants is dropped before the whole game is played on it.
        let is_put = |step: &Step| step.is_guess && !step.arrivals.is_empty();
        let set_out = self.steps.iter().rposition(is_put).filter(|_| self.base.is_none() && !case.one_in(16));
        let early = set_out.map_or(0, |last| last + 1);
        let miss = world.follow_to(early, &revision.wants, case).err();
        if miss.is_none() && early > kept && revision.wants.are_failed_by(&world.steps) && early < self.steps.len() {
            return None;
        }
        let miss = miss.or_else(|| world.follow(&revision.wants, case).err());
        Some((world, miss))
    }

    /// Plays on to the present, or stays before the first moment that it cannot give.
    pub fn follow(&mut self, wants: &Wants, case: &mut Case) -> Result<(), Box<Miss>> {
        self.follow_to(case.now, wants, case)
    }

    fn follow_to(&mut self, moment: usize, wants: &Wants, case: &mut Case) -> Result<(), Box<Miss>> {
        self.plan.resize(case.now - self.first(), None);
        while self.reach() < moment {
            let step = self.step(wants, case)?;
            self.plan[self.steps.len()] = Some(step.action);
            self.steps.push(step);
        }
        Ok(())
    }

    fn step(&mut self, wants: &Wants, case: &mut Case) -> Result<Step, Box<Miss>> {
        let (moment, planned) = (case.moment(self.reach() + 1), self.plan[self.steps.len()]);
        if let Some(action) = self.shuffle_on(moment, planned, case) {
            let (arrivals, counters) = (Vec::new(), Vec::new());
            return Ok(Step { action, is_guess: false, cards_seen: Places::NONE, arrivals, counters });
        }
        let legal = self.legal(moment, case);
        let mut candidates = legal.clone();
        candidates.retain(|&action| resembles(&case.rules, moment.seen.told, action));
        let is_hidden = !matches!(moment.seen.told, Told::Whole(_) | Told::Shuffle);
        let is_guess = is_hidden && candidates.len() > 1;
        let first = planned.filter(|it| candidates.contains(it)).or(candidates.first().copied().filter(|_| !is_guess));
        let mut given = None;
        if let Some(step) = first.and_then(|action| self.take(action, is_guess, &mut given, case)) {
            return Ok(step);
        }
        candidates.retain(|&action| Some(action) != first && moment.seen.told != Told::Shuffle);
        let (mut looks, game) = (0, self.game.as_mut());
        if matches!(game.next(), Next::Throw(..)) {
            // The outcomes of a throw are not equally likely.
            let thrown = case.effort.on(game, |budget| budget.random_action(&mut case.rng));
            case.rng.shuffle(&mut candidates);
            candidates.sort_by_key(|&action| Some(action) != thrown);
        } else {
            case.rng.shuffle(&mut candidates);
        }
        candidates.truncate(if wants.names_dice() { usize::MAX } else { MOST_CANDIDATES });
        wants.rank(game, &mut candidates, &mut case.effort, &mut case.rng);
        for &action in &candidates {
            case.effort.apply(self.game.as_mut(), action);
            let is_hopeful = may_give(self.game.as_ref(), moment);
            self.game.undo();
            if is_hopeful && let Some(step) = self.take(action, is_guess, &mut given, case) {
                return Ok(step);
            }
            looks += usize::from(is_hopeful);
            if looks == MOST_LOOKS {
                break;
            }
        }
        if let Some(&action) = candidates.first().filter(|_| given.is_none()) {
            self.take(action, is_guess, &mut given, case);
        }
        Err(Box::new(Miss { legal, given }))
    }

    /// In the middle of a shuffle any card that is left fits, which spares listing and looking.
    fn shuffle_on(&mut self, moment: &Moment, planned: Option<Action>, case: &mut Case) -> Option<Action> {
        let is_shuffle = moment.seen.told == Told::Shuffle && matches!(self.game.next(), Next::Draw(_));
        let left = self.game.mark(case.rules.cards.shuffling.filter(|_| is_shuffle)?.left);
        let planned = planned.filter(|action| action.as_move().is_some_and(|made| left.contains(made.to)));
        let action = planned.or_else(|| self.game.random_action(&mut case.rng))?;
        self.plan[self.steps.len()] = Some(action);
        if !moment.is_blurred {
            return None;
        }
        self.game.apply(action);
        case.effort.spend(150 + 5 * case.rules.cards.all.len() as u64);
        let fits = self.game.next() == moment.seen.next;
        (fits || !self.game.undo()).then_some(action)
    }

    /// Of the seat's own actions only the one that it made, which was offered here too.
    fn legal(&mut self, moment: &Moment, case: &mut Case) -> Vec<Action> {
        let was_offered = |action| self.is_exact() && case.moment(self.reach()).offered.binary_search(action).is_ok();
        let has_copies = || case.rules.cards.all.iter().any(|card| card.first_copy != card.place);
        match &moment.seen.told {
            Told::Whole(action @ Action::Time(_)) => vec![*action],
            Told::Whole(action) if was_offered(action) && !has_copies() => vec![*action],
            _ => case.effort.actions(self.game.as_mut()),
        }
    }

    /// Applies an action if it gives the next moment. What the first that fails gives instead is noted.
    fn take(
        &mut self,
        action: Action,
        is_guess: bool,
        given: &mut Option<(Moment, Vec<Option<usize>>)>,
        case: &mut Case,
    ) -> Option<Step> {
        let (moment, seat, game) = (case.moment(self.reach() + 1), case.history.seat, self.game.as_mut());
        let is_told = matches!(moment.seen.told, Told::Whole(_));
        let census = (!is_told).then(|| Census::of(game));
        let hidden = moment.seen.view.unseen.iter().filter(|_| !is_told).flat_map(|unseen| &unseen.counters);
        let counters: Vec<(Slot, i32)> = hidden.map(|&slot| (slot, game.counter(slot))).collect();
        let named = action.as_move().and_then(|made| case.rules.cards.card(made.to)).filter(|_| is_told);
        let named = named.map(|card| (card.place, pile_of(game, card.place)));

        let own = case.effort.look(game, |game| Moment::after(game, seat, action));
        case.effort.spend(if own.offered.is_empty() { 0 } else { 500 + 60 * own.offered.len() as u64 });
        if own != *moment {
            let piles = || case.rules.cards.all.iter().map(|card| pile_of(game, card.place)).collect();
            given.get_or_insert_with(|| (own, piles()));
            game.undo();
            return None;
        }
        let mut cards_seen = cards_in_sight(game, moment);
        // A card that is only named, as when it is asked for, may be anywhere.
        named.filter(|&(card, pile)| pile != pile_of(game, card)).inspect(|&(card, _)| cards_seen.insert(card));
        let changed = counters.into_iter().filter(|&(slot, value)| game.counter(slot) != value);
        let (arrivals, counters) = (census.map(|it| it.arrivals(game)), changed.map(|(slot, _)| slot).collect());
        Some(Step { action, is_guess, cards_seen, arrivals: arrivals.unwrap_or_default(), counters })
    }
}

/// Which copies those are whose faces a moment shows.
pub(super) fn cards_in_sight(game: &dyn Game, moment: &Moment) -> Places {
    let (cards, mut seen) = (&game.rules().cards, Places::NONE);
    let faces: Vec<Places> =
        moment.seen.view.piles.iter().map(|pile| pile.iter().flatten().copied().collect()).collect();
    for card in &cards.all {
        if pile_of(game, card.place).is_some_and(|pile| faces[pile].contains(card.first_copy)) {
            seen.insert(card.place);
        }
    }
    for showing in &moment.seen.showings {
        let Shown::Cards(shown) = &showing.shown else { continue };
        for &(pile, face) in shown {
            let copies = || cards.all.iter().filter(|card| card.first_copy == face).map(|card| card.place);
            seen.insert(copies().find(|&card| pile_of(game, card) == pile).unwrap_or(face));
        }
    }
    seen
}
