//! Features of whole regions: the empty places that each player reaches first, and the groups that pieces form.

use std::collections::BTreeMap;

use houserules_engine::bits::Bits;
use houserules_rules::{PlaceId, limits};

use super::board::Board;
use super::features::Features;
use super::tables::{Feature, Sink, Tables};
use crate::study::{Aim, Study, Troop};

/// Places that take more moves than this to reach count alike, and so do more groups than this.
const FAR: usize = 3;
const GROUPS: usize = 6;

/// One direction, for many pieces at once.
struct Shift<B> {
    by: u32,
    from: B,
    slides: bool,
}

fn shifts<B: Bits>(steps: impl Iterator<Item = (PlaceId, PlaceId, bool)>) -> Vec<Shift<B>> {
    let mut all = BTreeMap::new();
    for (from, to, slides) in steps {
        let by = ((to.index() + B::WIDTH - from.index()) % B::WIDTH) as u32;
        let shift = all.entry(by).or_insert(Shift { by, from: B::NONE, slides });
        shift.from |= B::one(from);
        shift.slides |= slides;
    }
    all.into_values().collect()
}

/// The places of `open` that are one move from `front`.
#[inline]
fn spread<B: Bits>(shifts: &[Shift<B>], front: B, open: B, may_slide: bool) -> B {
    let mut reached = B::NONE;
    for shift in shifts {
        let mut next = (front & shift.from).rotate(shift.by) & open;
        reached |= next;
        while may_slide && shift.slides && next.any() {
            next = (next & shift.from).rotate(shift.by) & open & !front;
            reached |= next;
        }
    }
    reached
}

/// Where pieces block each other for good and a player needs room to move.
pub(super) struct Territory<B> {
    /// For each troop.
    shifts: Vec<Vec<Shift<B>>>,
    /// By whole moves and by single steps; with the player to move and not; won or tied; by the distance.
    claims: Feature,
    slides: bool,
}

impl<B: Bits> Territory<B> {
    pub fn new(study: &Study, tables: &mut Tables) -> Option<Self> {
        if !study.army.needs_room || study.wishes.iter().any(|wish| matches!(wish.aim, Aim::Line { .. } | Aim::Join)) {
            return None;
        }
        let of_troop = |troop: &Troop| {
            shifts(study.rules.board.on_board.iter().flat_map(|from| {
                let rays = troop.movement.from[from.index()].rays.iter().filter(|ray| ray.quiet);
                rays.map(move |ray| (from, ray.places[0], ray.places.len() > 1))
            }))
        };
        let shifts: Vec<Vec<Shift<B>>> = study.army.troops.iter().map(of_troop).collect();
        let slides = shifts.iter().flatten().any(|shift| shift.slides);
        let claim = if slides { 64 } else { 120 };
        let derived: Vec<_> = (0..8).flat_map(|row| [[[claim, 0][row % 2]; 2]; FAR]).collect();
        Some(Self { shifts, claims: tables.add("territory", slides.into(), 8, &derived), slides })
    }

    pub fn judge(
        &self,
        features: &Features<B>,
        board: &Board<B>,
        fronts: &mut Vec<B>,
        mover: usize,
        sink: &mut impl Sink,
    ) {
        let empty = features.on_board & !board.occupied;
        for measure in 0..1 + usize::from(self.slides) {
            fronts.clone_from(&board.sets);
            let mut unclaimed = empty;
            for distance in 0.. {
                let (mut reached, mut once, mut twice) = ([B::NONE; limits::PLAYERS], B::NONE, B::NONE);
                for (troop, front) in fronts.iter_mut().enumerate().filter(|(_, front)| front.any()) {
                    *front = spread(&self.shifts[troop], *front, empty, measure == 0) & unclaimed;
                    reached[features.pieces[troop].owner.index()] |= *front;
                }
                for &own in &reached[..features.players] {
                    twice |= once & own;
                    once |= own;
                }
                if !once.any() {
                    break;
                }
                for (owner, &own) in reached[..features.players].iter().enumerate() {
                    let first =
                        self.claims + (4 * measure + 2 * usize::from(owner != mover)) * FAR + distance.min(FAR - 1);
                    sink.add(owner, first, (own & !twice).count() as i32);
                    sink.add(owner, first + FAR, (own & twice).count() as i32);
                }
                unclaimed &= !once;
            }
        }
    }
}

/// Where an ending asks for all of a player's pieces to be joined.
pub(super) struct Groups<B> {
    neighbours: Vec<Shift<B>>,
    coordinates: Vec<(i32, i32)>,
    /// Each such player, with the feature of how widely the pieces are spread, and those of the number of groups.
    joiners: Vec<(usize, Feature, Feature)>,
}

impl<B: Bits> Groups<B> {
    pub fn new(study: &Study, tables: &mut Tables) -> Option<Self> {
        let board = &study.rules.board;
        let joiners: Vec<_> = (study.wishes.iter().filter(|wish| wish.aim == Aim::Join))
            .map(|wish| {
                let sign = if wish.wanted { -1 } else { 1 };
                let numbers: Vec<_> = (0..=GROUPS as i32).map(|groups| [sign * 10 * groups; 2]).collect();
                (
                    wish.player.index(),
                    tables.add("spread", 0, 32, &[[sign * 100; 2]]),
                    tables.add("groups", 0, 1, &numbers),
                )
            })
            .collect();
        let is_short = |offset: (i32, i32)| offset.0.abs().max(offset.1.abs()) == 1;
        let ways = board.directions.iter().filter(|way| way.offset.is_none_or(is_short));
        let steps =
            ways.flat_map(|way| board.on_board.iter().filter_map(|from| Some((from, way.next[from.index()]?, false))));
        let at = |place| board.coordinates(PlaceId::new(place)).unwrap_or((place, 0));
        let coordinates = (0..board.places.len()).map(at).map(|(file, rank)| (file as i32, rank as i32)).collect();
        (!joiners.is_empty()).then(|| Self { neighbours: shifts(steps), coordinates, joiners })
    }

    pub fn judge(&self, board: &Board<B>, sink: &mut impl Sink) {
        for &(owner, spread_out, numbers) in &self.joiners {
            let (mut count, mut files, mut ranks, mut squares) = (0i64, 0, 0, 0);
            for (file, rank) in board.owned[owner].places().map(|place| self.coordinates[place.index()]) {
                let (file, rank) = (i64::from(file), i64::from(rank));
                (count, files, ranks, squares) =
                    (count + 1, files + file, ranks + rank, squares + file * file + rank * rank);
            }
            // The mean square of the distances from the pieces to their middle, in sixteenths.
            let variance = 16 * (count * squares - files * files - ranks * ranks) / (count * count).max(1);
            sink.add(owner, spread_out, variance.min(30_000) as i32);
            let (mut left, mut groups) = (board.owned[owner], 0);
            while left.any() && groups < GROUPS {
                let mut front = B::one(left.first());
                while front.any() {
                    left &= !front;
                    front = spread(&self.neighbours, front, left, false);
                }
                groups += 1;
            }
            sink.add(owner, numbers + groups, 1);
        }
    }
}
