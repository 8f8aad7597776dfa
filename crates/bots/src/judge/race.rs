//! In a race: places held against the rivals behind, and pieces that those could hit.

use houserules_rules::Rules;

use super::Standings;
use super::army::Army;
use super::survey::{Standing, Survey};
use crate::study::{Contact, UNIT};

const HELD_PLACE: i32 = UNIT / 4;

pub(super) struct Race {
    contact: Contact,
    highest_face: i32,
}

impl Race {
    pub fn new(rules: &Rules, army: &Army) -> Option<Self> {
        let (contact, highest_face) = (Contact::of(rules), rules.faces.last().map_or(1, |&face| face.into()));
        let is_race = army.troops.iter().any(|troop| troop.to_go.is_some());
        (is_race && contact != Contact::default()).then_some(Self { contact, highest_face })
    }

    pub fn judge(&self, army: &Army, survey: &Survey, standings: &mut Standings) {
        for piece in &survey.pieces {
            let Some(throws_away) = self.nearest_pursuer(army, survey, piece) else { continue };
            if self.contact.holders.is_some_and(|holders| piece.count as usize >= holders) {
                standings[piece.owner.index()] += if throws_away <= 2 { HELD_PLACE } else { HELD_PLACE / 2 };
            } else if self.contact.hits {
                let at_stake = army.troops[piece.troop].table[piece.place.index()].abs() + UNIT / 2;
                standings[piece.owner.index()] -= at_stake / (1 << (2 * throws_away.min(5)));
            }
        }
    }

    /// How many dice the nearest rival that has yet to pass this piece needs to reach it.
    fn nearest_pursuer(&self, army: &Army, survey: &Survey, piece: &Standing) -> Option<i32> {
        let rivals = survey.pieces.iter().chain(&survey.waiting).filter(|rival| rival.owner != piece.owner);
        let dice = |rival: &Standing| {
            let (troop, from) = (&army.troops[rival.troop], rival.place.index());
            let gap =
                troop.to_go.as_ref().map(|to_go| to_go[from] - to_go[piece.place.index()]).filter(|&gap| gap > 0)?;
            let is_direct =
                gap <= self.highest_face && troop.movement.from[from].steps.iter().any(|step| step.0 == piece.place);
            Some(if is_direct { 1 } else { 1 + ((gap - 1) / self.highest_face).max(1) })
        };
        rivals.filter_map(dice).min()
    }
}
