//! Says how well each player stands, in hundredths of the least piece.

mod army;
mod battle;
mod race;
mod shapes;
mod survey;
mod territory;

use houserules_engine::{Game, Move, Piece};
use houserules_rules::{PlaceId, PlayerId, Rules, Slot, limits};

use crate::study::{Aim, Traits, UNIT, wishes};
use army::{Army, Material};
use battle::Battle;
use race::Race;
use shapes::Shapes;
use survey::Survey;
use territory::Territory;

/// No standing is further from zero.
pub(crate) const MOST: i32 = 20_000;
/// What it is worth to take a counter all the way to the figure that ends the game.
const WHOLE_COUNT: i64 = 6 * UNIT as i64;

pub(crate) type Standings = [i32; limits::PLAYERS];

pub(crate) struct Judge {
    pub traits: Traits,
    army: Army,
    battle: Option<Battle>,
    race: Option<Race>,
    territory: Option<Territory>,
    shapes: Shapes,
    counts: Vec<Count>,
    is_guided: bool,
    survey: Survey,
}

/// A counter is worth `worth` for every `span`.
struct Count {
    player: PlayerId,
    slot: Slot,
    worth: i64,
    span: i64,
}

impl Judge {
    pub fn new(rules: &Rules) -> Self {
        let (traits, wishes) = (Traits::of(rules), wishes(rules));
        let mut counts: Vec<Count> = Vec::new();
        for wish in &wishes {
            let Aim::Count { slot, span } = wish.aim else { continue };
            if !counts.iter().any(|count| (count.player, count.slot) == (wish.player, slot)) {
                // With no figure to reach, a point is worth a piece, or a tenth of one where dice make scores swing.
                let span = span.unwrap_or(if traits.is_duel { 6 } else { 60 }).into();
                let worth = if wish.wanted { WHOLE_COUNT } else { -WHOLE_COUNT };
                counts.push(Count { player: wish.player, slot, worth, span });
            }
        }
        let (army, shapes) = (Army::new(rules, &traits, &wishes), Shapes::new(rules, &wishes));
        // Where the board fills up, playing games out says more than counting what is there so far.
        let is_guided =
            shapes.has_lines() || !traits.fills_board && (army.has_aim || shapes.has_aim() || !counts.is_empty());
        let (battle, race) = (Battle::new(rules, &army), Race::new(rules, &army));
        let territory = (army.needs_room && !shapes.has_aim()).then(|| Territory::new(rules));
        Self { traits, army, battle, race, territory, shapes, counts, is_guided, survey: Survey::new(rules) }
    }

    /// False if the endings gave nothing to go by. All standings are then 0.
    pub fn is_guided(&self) -> bool {
        self.is_guided
    }

    pub fn standings(&mut self, game: &dyn Game) -> Standings {
        let mut standings = Standings::default();
        if !self.is_guided {
            return standings;
        }
        self.survey.take(game, &self.army, &mut standings);
        if let Some(battle) = &self.battle {
            battle.judge(&self.army, &self.survey, &mut standings);
        }
        if let Some(race) = &self.race {
            race.judge(&self.army, &self.survey, &mut standings);
        }
        if let Some(territory) = &mut self.territory {
            territory.judge(&self.army, &self.survey, &mut standings);
        }
        self.shapes.judge(&self.survey, &mut standings);
        for count in &self.counts {
            let worth = i64::from(game.counter(count.slot)) * count.worth / count.span;
            standings[count.player.index()] += worth.clamp(-(1 << 22), 1 << 22) as i32;
        }
        standings
    }

    /// How far one of two players is ahead.
    pub fn lead(&mut self, game: &dyn Game, player: PlayerId) -> i32 {
        let standings = self.standings(game);
        (standings[player.index()] - standings[1 - player.index()]).clamp(-MOST, MOST)
    }

    /// Whether some move captures, and that matters.
    pub fn has_captures(&self) -> bool {
        self.is_guided && self.army.material != Material::Idle && self.army.has_captures
    }

    /// Whether a capture gains just what it takes, and nobody is made to capture.
    pub fn has_plain_captures(&self) -> bool {
        self.has_captures()
            && self.army.material == Material::Good
            && !self.traits.compels
            && !self.traits.has_side_effects
    }

    pub fn worth(&self, piece: Piece) -> i32 {
        self.army.troop(piece).worth
    }

    /// What a move takes and what it promotes to, less what it promotes from.
    pub fn gain(&self, game: &dyn Game, player: PlayerId, made: &Move) -> i32 {
        let taken = made.victim().and_then(|place| game.top(place)).map_or(0, |piece| self.worth(piece));
        let worth = |kind| self.worth(Piece { owner: player, kind });
        taken + made.becomes().zip(made.piece()).map_or(0, |(new, old)| (worth(new) - worth(old)).max(0))
    }

    /// In the position last judged: whether a plain move of a rival could capture on this place.
    pub fn is_guarded_against(&self, player: PlayerId, place: PlaceId) -> bool {
        self.survey.is_guarded_against(player, place)
    }

    /// In the position last judged: whether a piece that the player must keep is attacked by a plain move.
    pub fn is_in_check(&self, player: PlayerId) -> bool {
        self.survey.royal[player.index()].is_some_and(|place| self.is_guarded_against(player, place))
    }

    /// In the position last judged: whether a piece that its owner must keep stands here.
    pub fn is_royal_place(&self, place: PlaceId) -> bool {
        self.survey.royal.contains(&Some(place))
    }

    /// Roughly the nanoseconds that the last judging took.
    pub fn cost(&self) -> u64 {
        if self.is_guided {
            self.survey.cost() + self.shapes.cost() + self.territory.as_ref().map_or(0, Territory::cost)
        } else {
            0
        }
    }
}
