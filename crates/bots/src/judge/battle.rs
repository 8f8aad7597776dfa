//! Where pieces are captured: sheltering and hunting the piece that must be kept, and pressing a lead home.

use houserules_rules::{PlaceId, PlayerId, Rules, Shape};

use super::Standings;
use super::army::{Army, Material};
use super::survey::Survey;
use crate::study::UNIT;

/// The centrality of the very middle of a grid.
const MIDDLE: i32 = 40;
/// A rival with this much force, or less, cannot mount an attack; with three times as much it is at full strength.
const HARMLESS: i32 = 12 * UNIT;

pub(super) struct Battle {
    players: usize,
    centrality: Vec<i32>,
    coordinates: Vec<(i32, i32)>,
    /// One bit for each player who starts with a piece that must be kept.
    crowned: u32,
}

/// For each place, from 0 in a corner to [`MIDDLE`]; 0 everywhere on a board that is no grid.
pub(super) fn centrality(rules: &Rules) -> Vec<i32> {
    let inward =
        |at: usize, size: usize| (MIDDLE as usize * at.min(size - 1 - at) / size.saturating_sub(2).max(1)) as i32;
    let of = |index| match (rules.board.shape, rules.board.coordinates(PlaceId::new(index))) {
        (Shape::Grid { files, ranks, .. }, Some((file, rank))) => inward(file, files) + inward(rank, ranks),
        _ => 0,
    };
    (0..rules.board.places.len()).map(of).collect()
}

pub(super) fn coordinates(rules: &Rules) -> Vec<(i32, i32)> {
    let of = |index| rules.board.coordinates(PlaceId::new(index)).unwrap_or((index, 0));
    (0..rules.board.places.len()).map(of).map(|(file, rank)| (file as i32, rank as i32)).collect()
}

impl Battle {
    pub fn new(rules: &Rules, army: &Army) -> Option<Self> {
        let is_royal = |&&(_, owner, kind): &&_| army.troop(houserules_engine::Piece { owner, kind }).is_royal;
        let crowned = rules.setup.iter().filter(is_royal).fold(0, |bits, (_, owner, _)| bits | 1 << owner.0);
        let (players, centrality, coordinates) = (rules.players.len(), centrality(rules), coordinates(rules));
        (army.material == Material::Good).then_some(Self { players, centrality, coordinates, crowned })
    }

    pub fn judge(&self, army: &Army, survey: &Survey, standings: &mut Standings) {
        for player in (0..self.players).map(PlayerId::new) {
            let index = player.index();
            let rivals = (0..self.players).filter(|&other| other != index);
            let (own, rival) = (survey.force[index], rivals.map(|other| survey.force[other]).max().unwrap_or(0));
            standings[index] += match survey.royal[index] {
                Some(place) => self.safety(army, survey, player, place, rival),
                None if self.crowned >> index & 1 == 1 => -20 * UNIT,
                None => 0,
            };
            if own > rival {
                // The same lead is worth more the less is left, so whoever is ahead exchanges.
                standings[index] += (i64::from(2 * UNIT) * i64::from(own - rival) / i64::from(own + rival)) as i32;
                if rival <= HARMLESS && own - rival >= UNIT && survey.pieces.len() <= 20 {
                    standings[index] += self.pursuit(army, survey, player);
                }
            }
        }
    }

    /// The royal piece hides from a strong rival, and takes the middle against a weak one.
    fn safety(&self, army: &Army, survey: &Survey, player: PlayerId, place: PlaceId, rival: i32) -> i32 {
        let Some(royal) = survey.pieces.iter().find(|piece| piece.place == place) else { return 0 };
        let (mut shields, mut threats, mut exits) = (0, 0, 0);
        for ray in &army.troops[royal.troop].movement.from[place.index()].rays {
            let next = ray.places[0];
            let (is_own, is_guarded) =
                (survey.occupants[next.index()] == 1 << player.0, survey.is_guarded_against(player, next));
            shields += i32::from(is_own);
            threats += i32::from(is_guarded);
            exits += i32::from(!is_own && !is_guarded);
        }
        let (middle, danger) = (self.centrality[place.index()], (rival - HARMLESS).clamp(0, 2 * HARMLESS));
        let sheltered = 6 * shields.min(4) - 2 * middle - 3 * threats * (threats + 2);
        let active = 3 * middle / 2 + 3 * exits;
        (sheltered * danger + active * (2 * HARMLESS - danger)) / (2 * HARMLESS)
    }

    /// The stronger side closes in on the rival's royal piece, or else on the nearest piece.
    fn pursuit(&self, army: &Army, survey: &Survey, player: PlayerId) -> i32 {
        let rivals = || survey.pieces.iter().filter(|piece| piece.owner != player);
        let royal = rivals().find(|piece| army.troops[piece.troop].is_royal).map(|piece| piece.place);
        let mut value = royal.map_or(0, |place| 2 * (MIDDLE - self.centrality[place.index()]));
        for hunter in survey.pieces.iter().filter(|piece| piece.owner == player) {
            let troop = &army.troops[hunter.troop];
            let gap = match royal {
                Some(place) => Some(self.gap(hunter.place, place)),
                None => rivals().map(|prey| self.gap(hunter.place, prey.place)).min(),
            };
            let eagerness = if troop.is_royal { 8 } else { 2 * i32::from(troop.worth > UNIT) };
            value += eagerness * (14 - gap.unwrap_or(0)).max(0);
        }
        value
    }

    fn gap(&self, one: PlaceId, other: PlaceId) -> i32 {
        let (one, other) = (self.coordinates[one.index()], self.coordinates[other.index()]);
        (one.0 - other.0).abs() + (one.1 - other.1).abs()
    }
}
