//! Revising a world by choosing some hidden actions again, with an eye on what has come to light.

use std::cmp::Reverse;

use houserules_engine::{Action, Game, Next, Piece, Rng, Shown, Told};
use houserules_rules::{PlaceId, Places, PlayerId, Slot, limits};

use super::effort::Effort;
use super::history::Moment;
use super::world::{Case, Census, Miss, Revision, Step, World};

/// What a hidden action should bring about. It only orders the guesses, so it may be wrong.
#[derive(Default)]
pub(super) struct Wants {
    pub pieces: Vec<(PlaceId, Piece)>,
    /// For each player: where some piece of theirs should arrive, and where none should.
    held: Vec<Places>,
    clear: Vec<Places>,
    counters: Vec<(Slot, i32)>,
    dice: Vec<Vec<u8>>,
    /// Some actions then only keep out of the way, since always doing the most may always end the same wrong way.
    is_loose: bool,
}

fn has(sets: &[Places], (place, piece): (PlaceId, Piece)) -> bool {
    sets.get(piece.owner.index()).is_some_and(|places| places.contains(place))
}

fn is_go(step: &Step) -> bool {
    step.action.as_move().is_some_and(|made| made.from().is_some())
}

/// Whether it adds pieces, which may then lie unseen for long.
fn is_put(step: &Step) -> bool {
    !step.arrivals.is_empty() && !is_go(step)
}

pub(super) fn shown_pieces(moment: &Moment) -> impl Iterator<Item = (PlaceId, Piece)> {
    let shown = moment.seen.showings.iter().map(|it| if let Shown::Pieces(all) = &it.shown { &all[..] } else { &[] });
    shown.flatten().copied()
}

/// Those in the view and those that are shown.
pub(super) fn seen_pieces(moment: &Moment) -> Vec<(PlaceId, Piece)> {
    let places = (0..).map(PlaceId).zip(&moment.seen.view.pieces);
    let in_view = places.flat_map(|(place, pieces)| pieces.iter().map(move |&piece| (place, piece)));
    in_view.chain(shown_pieces(moment)).collect()
}

/// Adds the places about which a moment tells something: where pieces are seen, and where others' moves end.
pub(super) fn notice(noticed: &mut [Places; limits::PLAYERS], before: &Moment, moment: &Moment, in_opening: bool) {
    seen_pieces(moment).into_iter().for_each(|(place, piece)| noticed[piece.owner.index()].insert(place));
    if let (Next::Choose(mover), Told::Whole(Action::Move(made)), false) =
        (before.seen.next, moment.seen.told, in_opening)
        && let Some(to) = made.to()
    {
        noticed.iter_mut().enumerate().filter(|(player, _)| *player != mover.index()).for_each(|(_, it)| it.insert(to));
    }
}

impl Wants {
    pub fn names_dice(&self) -> bool {
        !self.counters.is_empty() || !self.dice.is_empty()
    }

    /// Whether these steps put a piece where none should be, or none where one should. Nothing is known of moves.
    pub fn are_failed_by(&self, steps: &[Step]) -> bool {
        let mut missing = self.held.clone();
        for &(place, piece) in steps.iter().flat_map(|step| &step.arrivals) {
            if has(&self.clear, (place, piece)) {
                return steps.iter().all(|step| !is_go(step));
            }
            missing.get_mut(piece.owner.index()).into_iter().for_each(|it| *it = *it - Places::one(place));
        }
        missing.iter().any(|places| !places.is_empty()) && steps.iter().all(|step| !is_go(step))
    }

    /// Puts the actions that do most of it first.
    pub fn rank(&self, game: &mut dyn Game, actions: &mut [Action], effort: &mut Effort, rng: &mut Rng) {
        let names_places = self.held.iter().chain(&self.clear).any(|places| !places.is_empty());
        if actions.len() < 2 || !names_places && self.pieces.is_empty() && !self.names_dice() {
            return;
        }
        let (census, is_idle) = (Census::of(game), self.is_loose && rng.below(3) == 0);
        actions.sort_by_cached_key(|&action| {
            effort.apply(game, action);
            effort.spend(census.cost());
            let worth = |it: (PlaceId, Piece)| {
                4 * i32::from(self.pieces.contains(&it)) + i32::from(has(&self.held, it))
                    - 32 * i32::from(has(&self.clear, it))
            };
            let counters = self.counters.iter().filter(|&&(slot, value)| game.counter(slot) == value).count();
            let dice = matches!(action, Action::Throw(dice) if self.dice.iter().any(|it| it == dice.faces()));
            let worth = census.arrivals(game).into_iter().map(worth).sum::<i32>() + counters as i32 + i32::from(dice);
            game.undo();
            Reverse(if is_idle { worth.min(0) } else { worth })
        });
    }

    /// Where something has come to light, pieces should be put just as they were in this world.
    fn keeping(world: &World, case: &Case) -> Self {
        let players = case.rules.players.len();
        let mut wants =
            Self { held: vec![Places::NONE; players], clear: vec![Places::NONE; players], ..Self::default() };
        let arrivals = world.steps.iter().filter(|step| is_put(step)).flat_map(|step| &step.arrivals);
        for &(place, piece) in arrivals.clone().filter(|&&it| has(case.noticed, it)) {
            wants.held[piece.owner.index()].insert(place);
            wants.pieces.push((place, piece));
        }
        // Once hidden pieces move about, a place that was empty at one time says little about another.
        if !has_roamers(world) {
            for owner in arrivals.map(|(_, piece)| piece.owner.index()) {
                wants.clear[owner] = case.noticed[owner] - wants.held[owner];
            }
        }
        wants
    }

    fn set(&mut self, owner: PlayerId, place: PlaceId, is_held: bool) {
        let (joins, leaves) =
            if is_held { (&mut self.held, &mut self.clear) } else { (&mut self.clear, &mut self.held) };
        joins[owner.index()].insert(place);
        leaves[owner.index()] = leaves[owner.index()] - Places::one(place);
        self.pieces.retain(|it| (it.0, it.1.owner) != (place, owner));
    }

    /// Adds what a miss tells.
    fn learn(&mut self, world: &World, miss: &Miss, case: &mut Case) {
        let wanted = case.moment(world.reach() + 1);
        let given = miss.given.as_ref().map_or(case.moment(world.reach()), |(given, _)| given);
        let (seen, instead) = (seen_pieces(wanted), seen_pieces(given));
        let arrivals: Vec<_> = world.steps.iter().flat_map(|step| &step.arrivals).copied().collect();
        let made = if let Told::Whole(action) = wanted.seen.told { action.as_move() } else { None };
        let aim = made.and_then(|made| made.to()).filter(|_| miss.given.is_some());
        // A piece that no hidden action could have brought, such as the mark of a miss, stands in place of one.
        let may_arrive = |piece: Piece| arrivals.iter().any(|it| it.1 == piece) || has_roamers(world);
        let mut is_aim_explained = false;
        for &(place, piece) in instead.iter().filter(|it| !seen.contains(it) && arrivals.contains(it)) {
            self.set(piece.owner, place, false);
            is_aim_explained |= Some(place) == aim;
        }
        for &(place, piece) in seen.iter().filter(|it| !instead.contains(it)) {
            if may_arrive(piece) {
                self.set(piece.owner, place, true);
                self.pieces.push((place, piece));
                is_aim_explained |= Some(place) == aim;
            } else if Some(place) != aim {
                self.set(piece.owner, place, false);
            }
        }
        if let Some(aim) = aim.filter(|&aim| !is_aim_explained && case.rules.board.on_board.contains(aim)) {
            let [there, there_instead] = [wanted, given].map(|moment| &moment.seen.view.pieces[aim.index()]);
            let owners: Vec<PlayerId> = arrivals.iter().map(|it| it.1.owner).collect();
            let is_wrong = there != there_instead || there.is_empty() && case.one_in(2);
            if let Some(owner) = case.pick(&owners).filter(|_| is_wrong) {
                self.set(owner, aim, !arrivals.iter().any(|it| (it.0, it.1.owner) == (aim, owner)));
            }
        }
        if let Some((wanted, given)) = wanted.seen.view.unseen.as_ref().zip(given.seen.view.unseen.as_ref()) {
            let spurious = given.face_down.iter().filter(|it| miss.given.is_some() && !wanted.face_down.contains(it));
            spurious.for_each(|&(place, owner)| self.set(owner, place, false));
            let missing = wanted.face_down.iter().filter(|it| !given.face_down.contains(it));
            missing.for_each(|&(place, owner)| self.set(owner, place, true));
            // A place may be out of sight because an unseen piece is in the way.
            self.held.iter_mut().for_each(|held| *held = *held | (wanted.fog - given.fog));
        }
        for showing in &wanted.seen.showings {
            match &showing.shown {
                Shown::Counters(counters) => self.counters.extend(counters),
                Shown::Dice(dice) => self.dice.push(dice.clone()),
                _ => {}
            }
        }
        let hidden = case.moment(world.reach()).seen.view.unseen.iter().flat_map(|unseen| &unseen.counters);
        self.counters.extend(hidden.filter_map(|&slot| Some((slot, wanted.seen.view.counters[slot.index()]?))));
    }

    /// What the steps that stay bring about is not wanted twice.
    fn into_revision(mut self, world: &World, again: &[usize]) -> Revision {
        let mut revision = world.revision();
        again.iter().for_each(|&index| revision.plan[index] = None);
        let staying = world.steps.iter().zip(&revision.plan).filter(|(step, it)| it.is_some() && is_put(step));
        for &(place, piece) in staying.flat_map(|(step, _)| &step.arrivals) {
            self.held[piece.owner.index()] = self.held[piece.owner.index()] - Places::one(place);
            self.pieces.retain(|&it| it != (place, piece));
        }
        Revision { wants: self, ..revision }
    }
}

/// Whether pieces have moved unseen.
pub(super) fn has_roamers(world: &World) -> bool {
    world.steps.iter().any(|step| step.is_guess && is_go(step))
}

/// The steps that are still mere guesses, the latest first: those that put pieces, and the others.
fn open_steps(world: &World, case: &Case) -> (Vec<usize>, Vec<usize>) {
    let (mut open, mut revealed) = (Vec::new(), Vec::new());
    for (index, step) in world.steps.iter().enumerate().rev() {
        for showing in &case.moment(world.first() + index + 1).seen.showings {
            if let Shown::Counters(counters) = &showing.shown {
                revealed.extend(counters.iter().map(|&(slot, _)| slot));
            }
        }
        let is_revealed = step.counters.iter().any(|slot| revealed.contains(slot))
            || is_put(step) && step.arrivals.iter().all(|&it| has(case.noticed, it));
        open.extend((step.is_guess && !is_revealed).then_some(index));
    }
    open.into_iter().partition(|&index| is_put(&world.steps[index]))
}

/// New guesses that may get a world past a miss.
pub(super) fn mending(world: &World, miss: &Miss, case: &mut Case) -> Revision {
    let mut wants = Wants::keeping(world, case);
    wants.learn(world, miss, case);
    wants.is_loose = case.one_in(4);
    let (puts, others) = open_steps(world, case);
    let aim = if let Told::Whole(action) = case.moment(world.reach() + 1).seen.told { action.as_move() } else { None };
    let (mut again, mut blamed) = (Vec::new(), Vec::new());
    for (index, step) in world.steps.iter().enumerate().rev().filter(|(_, step)| step.is_guess) {
        let is_wrong =
            |&&(slot, value): &&(Slot, i32)| step.counters.contains(&slot) && world.game.counter(slot) != value;
        let counter = wants.counters.iter().find(is_wrong).filter(|it| !blamed.contains(&it.0));
        let is_misplaced = step.arrivals.iter().any(|&it| has(&wants.clear, it));
        let is_aimed_at = is_put(step) && step.arrivals.iter().any(|it| aim.is_some_and(|made| made.to == it.0));
        let is_suspect = counter.is_some() || is_aimed_at || is_misplaced && (is_put(step) || again.is_empty());
        again.extend((is_suspect || is_put(step) && case.one_in(24)).then_some(index));
        blamed.extend(&step.counters);
    }
    let odds = 1 + case.rng.below(3);
    again.extend(puts.into_iter().filter(|_| case.one_in(odds)));
    if !others.is_empty() && (again.is_empty() || case.one_in(4)) {
        // The longer ago, the more it costs to play again, and the more must still fit.
        let span = 2 << case.rng.below(3);
        let back = case.rng.below(span.min(others.len()));
        again.extend(&others[if case.one_in(2) { back } else { 0 }..=back]);
    }
    let counters = wants.counters.clone();
    let mut revision = wants.into_revision(world, &again);
    // With no action to blame, a counter was guessed wrongly in the base.
    if let Some(base) = world.base.as_ref() {
        let mut position = base.position.clone();
        let hidden = case.moment(base.moment).seen.view.unseen.iter().flat_map(|unseen| &unseen.counters);
        for &(slot, value) in
            counters.iter().filter(|it| !blamed.contains(&it.0) && hidden.clone().any(|&slot| slot == it.0))
        {
            position.counters[slot.index()] = Some(value);
        }
        revision.base = Some(position);
    }
    revision
}

/// So many guesses are made afresh.
pub(super) fn stirring(world: &World, size: usize, case: &mut Case) -> Revision {
    let (mut puts, mut others) = open_steps(world, case);
    // Pieces that are put down in sight, face down, are better exchanged.
    puts.retain(|_| super::hides_places(&case.rules));
    case.rng.shuffle(&mut puts);
    puts.truncate(size);
    others.truncate(size);
    let again = if others.is_empty() || !puts.is_empty() && case.one_in(2) { puts } else { others };
    Wants::keeping(world, case).into_revision(world, &again)
}
