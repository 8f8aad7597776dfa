//! The last resort: bending an imagined position until it looks like a view, whatever led to it.
//!
//! It also makes the first world of a game that began from a position.

use houserules_engine::{Game, Next, Piece, Position, Progress, Unseen, Veil};
use houserules_rules::{Holding, Node, PlaceId, Places, Rules, Slot, StepId, Stmt};

use super::history::{Moment, side_of};
use super::world::{Base, Case, World, cards_in_sight, stands_at};

/// How often the unseen pieces are shifted to get the view right.
const ROUNDS: usize = 6;
const LONGEST_OPENING: usize = 4096;
/// How long a game is played on after that, for the seat's first decision.
const LONGEST_WAIT: usize = 64;

/// A world for the first moment.
pub(super) fn first_world(blank: &dyn Game, case: &mut Case) -> World {
    let (mut game, moment) = (blank.fork(), case.moment(0));
    if stands_at(game.as_mut(), moment, case) {
        return World::new(game, None);
    }
    let mut waited = 0;
    for _ in 0..LONGEST_OPENING {
        waited += usize::from(!game.in_opening());
        let is_there = waited > 0 && game.next() == moment.seen.next || waited > LONGEST_WAIT;
        let Some(action) = game.random_action(&mut case.rng).filter(|_| !is_there) else { break };
        case.effort.apply(game.as_mut(), action);
    }
    if matches!(game.next(), Next::Over(_) | Next::Broken) {
        game.undo();
    }
    conformed(game.as_ref(), Places::NONE, 0, case).unwrap_or_else(|| {
        let base = Base { position: game.position(), moment: 0, is_exact: false, known: Places::NONE };
        World::new(game, Some(base))
    })
}

/// A world that begins at a moment, as like the model as that allows. `None` if not even the right player is to act.
pub(super) fn conformed(model: &dyn Game, known: Places, index: usize, case: &mut Case) -> Option<World> {
    let (moment, mut game) = (case.moment(index), model.fork());
    let unseen = moment.seen.view.unseen.as_deref().filter(|_| !moment.is_blurred)?;
    let veil = game.veil(Some(side_of(model, case.history.seat)));
    let mut position = Position { unseen: None, ..moment.seen.view.clone() };
    let (old, old_view) = case.effort.look(game.as_mut(), |game| (game.position(), game.view_through(&veil)));
    fill_piles(&mut position, &old, known, &case.rules);
    fill_memory(&mut position, unseen, (model, &old, &old_view));
    let mut strays = fill_pieces(&mut position, unseen, &old, &veil, case);

    let (mut best, mut exposed) = (None, Places::NONE);
    for _ in 0..ROUNDS {
        let mut tried = position.clone();
        let room = if unseen.fog.is_empty() { case.rules.board.on_board } else { unseen.fog } - exposed;
        strays.retain_mut(|stray| settle(&mut tried, stray, room, case));
        let Some(is_exact) = load(game.as_mut(), &mut tried, &old, moment, case) else { break };
        let known = known | cards_in_sight(game.as_ref(), moment);
        best = Some(World::new(game.fork(), Some(Base { position: tried, moment: index, is_exact, known })));
        if is_exact || strays.is_empty() {
            break;
        }
        let view = case.effort.look(game.as_mut(), |game| game.view(side_of(game, case.history.seat)));
        let is_seen = |(place, piece): &&(PlaceId, Piece)| view.pieces[place.index()].contains(piece);
        exposed = exposed | strays.iter().filter(is_seen).map(|stray| stray.0).collect();
        // A place that should be out of sight is so because an unseen piece is in the way.
        let open: Vec<PlaceId> = (unseen.fog - view.unseen.map_or(unseen.fog, |it| it.fog) - exposed).iter().collect();
        if let Some(place) = case.pick(&open) {
            let nearest = strays.iter_mut().min_by_key(|it| distance(&case.rules, it.0, place) + case.rng.below(3));
            nearest.into_iter().for_each(|stray| stray.0 = place);
        }
    }
    best
}

/// Finds how far the turn has got, which no view tells. Gives whether the position then fits in full.
fn load(
    game: &mut dyn Game,
    position: &mut Position,
    old: &Position,
    moment: &Moment,
    case: &mut Case,
) -> Option<bool> {
    let seen = moment.seen.view.progress.as_ref().map(|progress| progress.dice.clone());
    let hidden = moment.seen.view.unseen.as_ref().map_or(0, |unseen| unseen.dice);
    let (mut model, faces) = (old.progress.clone().unwrap_or_default(), case.rules.faces.clone());
    model.dice.resize_with(hidden, || case.pick(&faces).unwrap_or(1));
    model.dice = seen.unwrap_or(model.dice);
    let mut steps = Vec::new();
    case.rules.contains(|node| {
        if let Node::Stmt(Stmt::Move { step, .. } | Stmt::Roll { step, .. } | Stmt::Keep { step, .. }) = node {
            steps.push(*step);
        }
        false
    });
    steps.sort_unstable();
    steps.dedup();
    let at = |step: StepId| Some(Progress { step, begun: true, ..model.clone() });
    let likeliest = old.progress.as_ref().map(|_| model.clone());
    let mut passable = None;
    for progress in [likeliest, None].into_iter().chain(steps.into_iter().map(at)) {
        position.progress = progress;
        if case.effort.look(game, |game| game.load(position)).is_err() || game.next() != moment.seen.next {
            continue;
        } else if stands_at(game, moment, case) {
            return Some(true);
        }
        passable.get_or_insert_with(|| position.progress.clone());
    }
    position.progress = passable?;
    game.load(position).ok().map(|()| false)
}

/// Hidden cards stay in their piles as far as they can, above all those that are known to be there.
fn fill_piles(position: &mut Position, old: &Position, known: Places, rules: &Rules) {
    let mut free = rules.board.cards;
    let mut claim = |card: Option<PlaceId>| {
        let card = card.filter(|&card| free.contains(card))?;
        free = free - Places::one(card);
        Some(card)
    };
    for (pile, old) in position.piles.iter_mut().zip(&old.piles) {
        for card in pile.iter_mut().filter(|card| card.is_some()) {
            let copies = old.iter().copied().chain(rules.cards.all.iter().map(|it| Some(it.place)));
            let face = *card;
            *card = copies.filter(|copy| copy.map(|it| rules.cards.first_copy(it)) == face).find_map(&mut claim);
        }
    }
    for (pile, old) in position.piles.iter_mut().zip(&old.piles) {
        let mut old = old.clone();
        old.sort_by_key(|card| !card.is_some_and(|card| known.contains(card)));
        let mut old = old.into_iter();
        pile.iter_mut().filter(|card| card.is_none()).for_each(|card| *card = old.find_map(&mut claim));
    }
    let displaced = old.piles.iter().flatten().copied();
    let mut rest = displaced.chain((rules.board.cards - known).iter().chain(rules.board.cards.iter()).map(Some));
    position
        .piles
        .iter_mut()
        .flatten()
        .filter(|card| card.is_none())
        .for_each(|card| *card = rest.find_map(&mut claim));
}

/// A view leaves out what is hidden, what only keeps the books, and what has its natural value. The model's own view
/// tells the last from the others.
fn fill_memory(position: &mut Position, unseen: &Unseen, (model, old, old_view): (&dyn Game, &Position, &Position)) {
    for (index, value) in position.counters.iter_mut().enumerate() {
        if value.is_none() && (old_view.counters[index].is_none() || unseen.counters.contains(&Slot::new(index))) {
            *value = old.counters[index];
        }
    }
    for (index, places) in position.marks.iter_mut().enumerate() {
        match (*places, old_view.marks[index]) {
            (Some(seen), Some(before)) => *places = Some(seen | (model.mark(Slot::new(index)) - before)),
            (None, before) if before.is_none() || unseen.marks.contains(&Slot::new(index)) => {
                *places = old.marks[index]
            }
            _ => {}
        }
    }
}

fn distance(rules: &Rules, one: PlaceId, other: PlaceId) -> usize {
    match rules.board.coordinates(one).zip(rules.board.coordinates(other)) {
        Some((one, other)) => one.0.abs_diff(other.0) + one.1.abs_diff(other.1),
        None => one.index().abs_diff(other.index()),
    }
}

/// Gives a kind to each face-down piece, and leaves the model's pieces that must be somewhere out of sight.
fn fill_pieces(
    position: &mut Position,
    unseen: &Unseen,
    old: &Position,
    veil: &Veil,
    case: &mut Case,
) -> Vec<(PlaceId, Piece)> {
    let listed = |position: &Position| -> Vec<(PlaceId, Piece)> {
        let places = (0..).map(PlaceId).zip(&position.pieces);
        places.flat_map(|(place, pieces)| pieces.iter().map(move |&piece| (place, piece))).collect()
    };
    let (mut spare, mut seen, mut face_down) = (listed(old), listed(position), unseen.face_down.clone());
    let mut take = |place: PlaceId, within: usize, fits: &dyn Fn(Piece) -> bool| {
        let near = spare.iter().enumerate().filter(|(_, it)| fits(it.1));
        let (apart, index) = near.map(|(index, it)| (distance(&case.rules, it.0, place), index)).min()?;
        (apart <= within).then(|| spare.swap_remove(index).1)
    };
    for within in [0, usize::MAX] {
        seen.retain(|&(place, piece)| take(place, within, &|other| other == piece).is_none());
        face_down.retain(|&(place, owner)| {
            let piece = take(place, within, &|other| other.owner == owner);
            position.pieces[place.index()].extend(piece);
            piece.is_none()
        });
    }
    for (place, owner) in face_down {
        let kinds: Vec<Piece> = crate::study::pieces_of(&case.rules, owner).collect();
        position.pieces[place.index()].extend(case.pick(&kinds));
    }
    // Any other was taken, unless such pieces can be out of sight.
    spare.retain(|&(place, piece)| {
        veil.unseen.iter().any(|it| it.1 == piece || it.1.owner == piece.owner && unseen.fog.contains(place))
    });
    spare
}

/// Puts a piece where it was, or else on a free place nearby. False if there is none.
fn settle(position: &mut Position, (place, piece): &mut (PlaceId, Piece), room: Places, case: &mut Case) -> bool {
    let board = &case.rules.board;
    let is_free = |place: &PlaceId| {
        let there = &position.pieces[place.index()];
        there.iter().all(|other| board.holding == Holding::Shared && other.owner != piece.owner)
    };
    let may_stay = board.areas.contains(*place) || room.contains(*place) && is_free(place);
    if !may_stay {
        let nearness = |&other: &PlaceId| distance(&case.rules, *place, other) + case.rng.below(2);
        let Some(near) = room.iter().filter(is_free).min_by_key(nearness) else { return false };
        *place = near;
    }
    position.pieces[place.index()].push(*piece);
    true
}
