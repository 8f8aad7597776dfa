//! Discs that slide and collide on a grid. Everything is in integers, so a flick ends alike on every platform.

mod slide;
#[cfg(test)]
mod tests;
mod vector;

use houserules_rules::{Board, PlaceId, Places, Shape};

use slide::{Body, SQUARE, Table};
use vector::Vector;

/// A disc's shift is counted in this many parts of a square.
pub const SHIFTS_PER_SQUARE: i32 = 1000;
const SHIFT: i64 = SQUARE / SHIFTS_PER_SQUARE as i64;
const HUNDREDTH: i64 = SQUARE / 100;
const MOST_FRAMES: usize = 200;

/// Where a disc lies: a square, and how far right of and above its middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disc {
    pub place: PlaceId,
    pub shift: (i32, i32),
}

/// The figures of a [`Flick`](houserules_rules::Flick), in its units. Each is held to a range that makes sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub disc: PlaceId,
    pub angle: i32,
    pub distance: i32,
    pub radius: i32,
    pub bounce: i32,
}

/// Where each of the discs, one to a square, comes to rest: on the nearest free square to its centre, or `None` if it
/// left the board. Nothing moves on a board that is no grid, or if the shot names no disc.
pub fn flick(board: &Board, discs: &[Disc], shot: Shot) -> Vec<Option<Disc>> {
    let Some(mut table) = lay_out(board, discs, shot) else { return discs.iter().copied().map(Some).collect() };
    while table.step().is_some() {}
    seat(board, &table.bodies)
}

/// The discs at even intervals of a flick, about thirty for one that slides ten squares. The last is [`flick`]'s answer.
pub fn frames(board: &Board, discs: &[Disc], shot: Shot) -> Vec<Vec<Option<Disc>>> {
    let Some(mut table) = lay_out(board, discs, shot) else { return vec![flick(board, discs, shot)] };
    let (mut frames, mut waited) = (Vec::new(), 0);
    while let Some(time) = table.step() {
        waited += time;
        if waited >= slide::FRAME_TIME && frames.len() < MOST_FRAMES {
            waited %= slide::FRAME_TIME;
            frames.push(seat(board, &table.bodies));
        }
    }
    frames.push(seat(board, &table.bodies));
    frames
}

fn middle(board: &Board, place: PlaceId) -> Option<Vector> {
    let (file, rank) = board.coordinates(place)?;
    Some(Vector::new(file as i64 * SQUARE + SQUARE / 2, rank as i64 * SQUARE + SQUARE / 2))
}

fn lay_out(board: &Board, discs: &[Disc], shot: Shot) -> Option<Table> {
    let Shape::Grid { files, ranks, .. } = board.shape else { return None };
    let resting = |disc: &Disc| {
        let shift = Vector::new(i64::from(disc.shift.0) * SHIFT, i64::from(disc.shift.1) * SHIFT);
        Some(Body::resting(middle(board, disc.place)? + shift))
    };
    let mut bodies: Vec<Body> = discs.iter().map(resting).collect::<Option<_>>()?;
    let flicked = discs.iter().position(|disc| disc.place == shot.disc)?;
    bodies[flicked].launch(Vector::heading(shot.angle), i64::from(shot.distance.clamp(0, 1_000_000)) * HUNDREDTH);
    let size = Vector::new(files as i64 * SQUARE, ranks as i64 * SQUARE);
    let diameter = 2 * i64::from(shot.radius.clamp(1, 10_000)) * HUNDREDTH;
    Some(Table::new(bodies, size, diameter, shot.bounce.clamp(0, 100).into()))
}

/// Gives each disc a square of its own. The discs nearest to the middle of a square choose first.
fn seat(board: &Board, bodies: &[Body]) -> Vec<Option<Disc>> {
    let rounded = |length: i64| (length + SHIFT / 2).div_euclid(SHIFT) * SHIFT;
    let off_middle = |at: Vector| Vector::new(at.x % SQUARE - SQUARE / 2, at.y % SQUARE - SQUARE / 2).square();
    let on_table = bodies.iter().enumerate().filter(|(_, body)| !body.out);
    let mut centres: Vec<_> =
        on_table.map(|(index, body)| (index, Vector::new(rounded(body.at.x), rounded(body.at.y)))).collect();
    centres.sort_by_key(|&(_, at)| (off_middle(at), at.y, at.x));

    let mut seats = vec![None; bodies.len()];
    let mut free = board.on_board;
    for (index, at) in centres {
        let candidates = square_under(board, at).filter(|&place| free.contains(place)).map_or(free, Places::one);
        let offsets = candidates.iter().filter_map(|place| Some((place, at - middle(board, place)?)));
        if let Some((place, offset)) = offsets.min_by_key(|(_, offset)| offset.square()) {
            free = free - Places::one(place);
            seats[index] = Some(Disc { place, shift: ((offset.x / SHIFT) as i32, (offset.y / SHIFT) as i32) });
        }
    }
    seats
}

fn square_under(board: &Board, at: Vector) -> Option<PlaceId> {
    let Shape::Grid { files, ranks, .. } = board.shape else { return None };
    let (file, rank) = ((at.x / SQUARE) as usize, (at.y / SQUARE) as usize);
    (file < files && rank < ranks).then(|| PlaceId::new(rank * files + file))
}
