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
            let Some(gap) = nearest_pursuer(army, survey, piece) else { continue };
            let throws_away = (gap - 1) / self.highest_face;
            if self.contact.holders.is_some_and(|holders| piece.count as usize >= holders) {
                standings[piece.owner.index()] += if throws_away < 2 { HELD_PLACE } else { HELD_PLACE / 2 };
            } else if self.contact.hits {
                let at_stake = army.troops[piece.troop].table[piece.place.index()].abs() + UNIT / 2;
                standings[piece.owner.index()] -= at_stake / (4 << (2 * throws_away.min(4)));
            }
        }
    }
}

/// How far the nearest rival that has yet to pass this piece is behind it.
fn nearest_pursuer(army: &Army, survey: &Survey, piece: &Standing) -> Option<i32> {
    let rivals = survey.pieces.iter().chain(&survey.waiting).filter(|rival| rival.owner != piece.owner);
    let gap = |rival: &Standing| {
        let to_go = army.troops[rival.troop].to_go.as_ref()?;
        Some(to_go[rival.place.index()] - to_go[piece.place.index()]).filter(|&gap| gap > 0)
    };
    rivals.filter_map(gap).min()
}
