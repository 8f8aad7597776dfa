//! Revising a world by letting two face-down pieces change kinds, where they first came onto the board.

use houserules_engine::{Action, Piece, Told};
use houserules_rules::{PlaceId, Places};

use super::wants::{seen_pieces, shown_pieces};
use super::world::{Case, Revision, World};

/// A piece whose kind was guessed.
#[derive(Clone, Copy)]
struct Origin {
    /// The step that put it there, unless it is in the base.
    step: Option<usize>,
    place: PlaceId,
    piece: Piece,
    /// Where it is now, unless it is gone.
    at: Option<PlaceId>,
    is_known: bool,
}

/// Follows each such piece through the game.
fn origins(world: &World, case: &Case) -> Vec<Origin> {
    let mut all = Vec::new();
    if !super::hides_kinds(&case.rules) {
        return all;
    }
    let new = |step, (place, piece)| Origin { step, place, piece, at: Some(place), is_known: false };
    if let Some(base) = &world.base {
        for &(place, owner) in case.moment(base.moment).seen.view.unseen.iter().flat_map(|unseen| &unseen.face_down) {
            let piece = base.position.pieces[place.index()].iter().find(|piece| piece.owner == owner);
            all.extend(
                piece.map(|&piece| Origin { is_known: base.known.contains(place), ..new(None, (place, piece)) }),
            );
        }
    }
    for (index, step) in world.steps.iter().enumerate() {
        let (moment, made) = (case.moment(world.first() + index + 1), step.action.as_move());
        let shown: Vec<_> = shown_pieces(moment).collect();
        for origin in &mut all {
            let Some(before) = origin.at else { continue };
            match made {
                Some(made) if made.from == before && made.piece == origin.piece.kind => origin.at = made.to(),
                Some(made) if made.victim == before => origin.at = None,
                _ => {}
            }
            let is_told =
                origin.at != Some(before) && matches!(moment.seen.told, Told::Whole(_)) && origin.at.is_some();
            let is_in_view = origin.at.is_some_and(|at| moment.seen.view.pieces[at.index()].contains(&origin.piece));
            let is_shown =
                shown.iter().any(|&(place, it)| it == origin.piece && [Some(before), origin.at].contains(&Some(place)));
            origin.is_known |= is_told || is_in_view || is_shown;
        }
        if made.is_none_or(|made| made.from().is_none()) {
            let is_in_view =
                |&(place, piece): &(PlaceId, Piece)| moment.seen.view.pieces[place.index()].contains(&piece);
            all.extend(step.arrivals.iter().map(|it| Origin { is_known: is_in_view(it), ..new(Some(index), *it) }));
        }
    }
    for origin in &mut all {
        origin.at = origin.at.filter(|&at| world.game.count(at, origin.piece) > 0);
    }
    all
}

/// Where those stand whose kinds have been seen.
pub(super) fn known(world: &World, case: &Case) -> Places {
    origins(world, case).iter().filter(|origin| origin.is_known).filter_map(|origin| origin.at).collect()
}

struct Exchanges {
    /// With the kinds that they are to have.
    open: Vec<Origin>,
    before: Vec<Origin>,
}

impl Exchanges {
    fn new(world: &World, case: &mut Case) -> Self {
        let before = origins(world, case);
        case.effort.spend(1000 + (world.steps.len() * (50 + 4 * before.len())) as u64);
        Self { open: before.iter().copied().filter(|origin| !origin.is_known).collect(), before }
    }

    /// With another piece of its owner: one that is like this, or else any of another kind.
    fn exchange(&mut self, index: usize, wanted: Option<Piece>, case: &mut Case) {
        let own = self.open[index];
        let is_partner = |other: &Origin| {
            let is_alike = other.step.is_some() == own.step.is_some() && other.piece.owner == own.piece.owner;
            is_alike && !other.is_known && other.piece != own.piece && wanted.is_none_or(|it| it == other.piece)
        };
        let partners: Vec<usize> = (0..self.open.len()).filter(|&other| is_partner(&self.open[other])).collect();
        if let Some(other) = case.pick(&partners) {
            (self.open[index].piece, self.open[other].piece) = (self.open[other].piece, own.piece);
        }
        self.open[index].is_known = wanted.is_some();
    }

    fn into_revision(self, world: &World) -> Revision {
        let mut revision = world.revision();
        let mut after = self.before.clone();
        after.iter_mut().filter(|it| !it.is_known).zip(&self.open).for_each(|(it, open)| it.piece = open.piece);
        for (old, new) in self.before.iter().zip(&after).filter(|(old, new)| old.piece != new.piece) {
            match (old.step, &world.base) {
                (Some(step), _) => revision.plan[step] = None,
                (None, Some(base)) => {
                    let pieces =
                        &mut revision.base.get_or_insert_with(|| base.position.clone()).pieces[old.place.index()];
                    pieces.iter_mut().filter(|piece| **piece == old.piece).take(1).for_each(|piece| *piece = new.piece);
                }
                (None, None) => {}
            }
        }
        let is_put_again = |origin: &&Origin| origin.step.is_some_and(|step| revision.plan[step].is_none());
        revision.wants.pieces = after.iter().filter(is_put_again).map(|origin| (origin.place, origin.piece)).collect();
        revision
    }
}

/// Exchanges that may get a world past a miss.
pub(super) fn mending(world: &World, case: &mut Case) -> Revision {
    let (mut exchanges, wanted) = (Exchanges::new(world, case), case.moment(world.reach() + 1));
    let (mut seen, mut is_changed) = (seen_pieces(wanted), false);
    let (from, to, victim) = match wanted.seen.told {
        Told::Whole(Action::Move(made)) => {
            let owner = world.game.mover();
            seen.extend(made.from().zip(made.piece()).map(|(from, kind)| (from, Piece { owner, kind })));
            (made.from(), made.to(), made.victim())
        }
        Told::Move { from, to } => (from, to, None),
        _ => (None, None, None),
    };
    let mut suspects = Vec::new();
    for index in 0..exchanges.open.len() {
        let Origin { at: Some(at), piece, .. } = exchanges.open[index] else { continue };
        let places = [Some(at), to.filter(|_| from == Some(at))];
        match seen.iter().find(|(place, other)| other.owner == piece.owner && places.contains(&Some(*place))) {
            Some(&(_, other)) => {
                is_changed |= other != piece;
                exchanges.exchange(index, Some(other), case);
            }
            None => suspects.extend([from, to, victim].contains(&Some(at)).then_some(index)),
        }
    }
    if !is_changed && !exchanges.open.is_empty() {
        let index = case.pick(&suspects).filter(|_| !case.one_in(8));
        exchanges.exchange(index.unwrap_or_else(|| case.rng.below(exchanges.open.len())), None, case);
    }
    exchanges.into_revision(world)
}

/// So many pieces that were never seen become others.
pub(super) fn stirring(world: &World, size: usize, case: &mut Case) -> Revision {
    let mut exchanges = Exchanges::new(world, case);
    for _ in 0..size.min(exchanges.open.len()) {
        exchanges.exchange(case.rng.below(exchanges.open.len()), None, case);
    }
    exchanges.into_revision(world)
}
