//! Nobody takes in a whole board at one look, so a bot recalls only its level's share of it.

use houserules_engine::{Action, Game, Piece, Told};
use houserules_rules::{PlaceId, Places};

use super::history::side_of;
use super::wants::shown_pieces;
use super::world::Case;
use crate::hashed::mix;

/// So many pieces that are shown together are recalled by any level.
const AT_A_GLANCE: usize = 4;

pub(super) struct Forgotten {
    pieces: Vec<(PlaceId, Piece)>,
    /// Where a piece is recalled, or a move has ended since.
    ruled_out: Places,
}

impl Forgotten {
    /// `None` if nothing is.
    pub fn of(percent_recalled: usize, case: &Case) -> Option<Self> {
        let (mut pieces, mut ruled_out) = (Vec::new(), Places::NONE);
        for moment in &case.history.moments {
            let shown: Vec<_> = shown_pieces(moment).collect();
            if shown.len() > AT_A_GLANCE {
                let look = shown.iter().fold(case.history.seat.0.into(), |look, it| mix(look, it.0.0.into()));
                let is_forgotten = |it: &(PlaceId, Piece)| mix(look, it.0.0.into()) % 100 >= percent_recalled as u64;
                let recalled: Vec<_>;
                (pieces, recalled) = shown.into_iter().partition(is_forgotten);
                ruled_out = recalled.into_iter().map(|(place, _)| place).collect();
            } else if let Told::Whole(Action::Move(made)) = moment.seen.told {
                made.to().into_iter().for_each(|to| ruled_out.insert(to));
            }
        }
        (!pieces.is_empty()).then_some(Self { pieces, ruled_out })
    }

    /// The game with those of them that still lie unseen where they were put anywhere that they might be.
    pub fn blur(&self, game: &dyn Game, case: &mut Case) -> Box<dyn Game> {
        let mut blurred = game.fork();
        let seat = side_of(game, case.history.seat);
        let (veil, mut position) = case.effort.look(blurred.as_mut(), |game| (game.veil(Some(seat)), game.position()));
        let mut lifted: Vec<_> = self.pieces.iter().copied().filter(|it| veil.hides_kind(it.0, it.1)).collect();
        lifted.iter().for_each(|&(place, piece)| position.pieces[place.index()].retain(|&other| other != piece));
        let (face_down, unseen): (Vec<_>, Vec<_>) = lifted.drain(..).partition(|it| !veil.hides(it.0, it.1));
        let room = if veil.fog.is_empty() { case.rules.board.on_board } else { veil.fog } - self.ruled_out;
        let mut room: Vec<PlaceId> = room.iter().filter(|&place| position.top(place).is_none()).collect();
        room.retain(|place| face_down.iter().all(|it| it.0 != *place));
        case.rng.shuffle(&mut room);
        unseen.into_iter().for_each(|(was, piece)| position.pieces[room.pop().unwrap_or(was).index()].push(piece));
        for owner in case.rules.player_ids() {
            let (mut places, pieces): (Vec<_>, Vec<_>) =
                face_down.iter().copied().filter(|it| it.1.owner == owner).unzip();
            case.rng.shuffle(&mut places);
            places.into_iter().zip(pieces).for_each(|(place, piece)| position.pieces[place.index()].push(piece));
        }
        if blurred.load(&position).is_ok() && blurred.next() == game.next() { blurred } else { game.fork() }
    }
}
