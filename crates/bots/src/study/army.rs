//! What the rules alone suggest that each player's pieces are worth, and where. Learning starts from this.

use houserules_engine::Piece;
use houserules_rules::{PlaceId, Places, Rules};

use super::view::centrality;
use crate::study::{self, Aim, Movement, Promotion, Traits, UNIT, Wish, distances_to, has_bit};

/// What a piece gains by going the whole way of a race.
const WHOLE_WAY: i32 = 240;
/// What it gains by standing next to a zone that one piece need only enter.
const THRESHOLD: i32 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Material {
    Good,
    Bad,
    /// Pieces are never lost, or losing them is beside the point.
    Idle,
}

pub(crate) struct Army {
    /// For each player, each kind.
    pub troops: Vec<Troop>,
    kinds: usize,
    pub material: Material,
    pub has_captures: bool,
    /// Whether the game is about having somewhere to move, and not about pieces or a race.
    pub needs_room: bool,
    /// Whether the endings ask anything of the pieces.
    pub has_aim: bool,
}

/// One player's pieces of one kind.
pub(crate) struct Troop {
    pub piece: Piece,
    pub worth: i32,
    pub movement: Movement,
    /// What such a piece gains or loses by standing on each place.
    pub table: Vec<i32>,
    /// The moves from each place to where it is promoted or wins, if there is such a place.
    pub to_goal: Option<Vec<Option<i32>>>,
    pub is_royal: bool,
    /// In a race, how far it has to go from each place.
    pub to_go: Option<Vec<i32>>,
}

impl Army {
    pub fn new(rules: &Rules, traits: &Traits, wishes: &[Wish]) -> Self {
        let movements = |player| study::pieces_of(rules, player).map(|piece| Movement::of(rules, piece)).collect();
        let movements: Vec<Vec<Movement>> = rules.player_ids().map(movements).collect();
        let worths = study::worths(rules, &movements).into_iter().flatten();
        let pieces = rules.player_ids().flat_map(|player| study::pieces_of(rules, player));
        let table = vec![0; rules.board.places.len()];
        let new = |((piece, worth), movement)| Troop {
            piece,
            worth,
            movement,
            table: table.clone(),
            to_goal: None,
            is_royal: false,
            to_go: None,
        };
        let mut troops: Vec<Troop> = pieces.zip(worths).zip(movements.into_iter().flatten()).map(new).collect();

        let mut has_goal = false;
        for troop in &mut troops {
            let owner = troop.piece.owner;
            for wish in wishes.iter().filter(|wish| wish.player == owner) {
                has_goal |= troop.pursue(rules, wish);
            }
        }
        let mut reaches = troops.iter().flat_map(|troop| &troop.movement.from);
        let has_captures = traits.has_removals || reaches.any(|reach| reach.can_capture());
        let is_race = troops.iter().any(|troop| troop.to_go.is_some());
        let can_lose_pieces = has_captures || traits.has_side_effects;
        let material = if can_lose_pieces && !is_race { material(wishes, has_goal) } else { Material::Idle };
        let wants_freedom = wishes.iter().any(|wish| wish.aim == Aim::Freedom && wish.wanted);
        let needs_room = wants_freedom && material == Material::Idle && !is_race;
        let promotions: Vec<_> = rules.player_ids().map(|player| study::promotions(rules, player)).collect();
        let worths: Vec<i32> = troops.iter().map(|troop| troop.worth).collect();
        for troop in troops.iter_mut().filter(|_| material == Material::Good) {
            let (owner, kind) = (troop.piece.owner, troop.piece.kind.index());
            let keeps = |wish: &Wish| matches!(wish.aim, Aim::Survival(kinds) if has_bit(kinds, kind));
            troop.is_royal = wishes.iter().any(|wish| wish.player == owner && wish.wanted && keeps(wish));
            troop.prize(rules, &promotions[owner.index()], &worths[owner.index() * rules.kinds.len()..]);
        }
        let has_aim = has_goal || wants_freedom || material != Material::Idle;
        Self { troops, kinds: rules.kinds.len(), material, has_captures, needs_room, has_aim }
    }

    pub fn index(&self, piece: Piece) -> usize {
        piece.owner.index() * self.kinds + piece.kind.index()
    }
}

/// Pieces are of use to any other aim, unless the endings reward losing them.
fn material(wishes: &[Wish], has_goal: bool) -> Material {
    let votes = |test: fn(&Aim) -> bool| -> i32 {
        wishes.iter().filter(|wish| test(&wish.aim)).map(|wish| if wish.wanted { 1 } else { -1 }).sum()
    };
    let for_numbers = votes(|aim| matches!(aim, Aim::Freedom | Aim::Material));
    let for_survival = votes(|aim| matches!(aim, Aim::Survival(_)));
    match if for_numbers == 0 { for_survival } else { for_numbers } {
        ..0 => Material::Bad,
        0 if !has_goal && votes(|aim| matches!(aim, Aim::Line { .. })) <= 0 => Material::Idle,
        _ => Material::Good,
    }
}

impl Troop {
    /// Makes the places that serve a wish worth more. False if the wish says nothing about where this piece should go.
    fn pursue(&mut self, rules: &Rules, wish: &Wish) -> bool {
        let (kind, sign) = (self.piece.kind.index(), if wish.wanted { 1 } else { -1 });
        match &wish.aim {
            Aim::Enter { kinds, zone } if has_bit(*kinds, kind) && wish.wanted => {
                let Some(distances) = self.way_into(*zone) else { return false };
                self.add(|place| distances[place.index()].map_or(0, |distance| 2 * THRESHOLD / (distance + 1)));
                self.to_goal = Some(distances);
            }
            Aim::Gather { kinds, zone } if has_bit(*kinds, kind) && self.to_go.is_none() => {
                let Some(distances) = self.way_into(*zone) else { return false };
                self.race(rules, *zone, &distances, sign);
            }
            Aim::Climb { kinds, table } if has_bit(*kinds, kind) => {
                self.add(|place| sign * table[place.index()].clamp(-UNIT, UNIT) * UNIT / 10);
            }
            _ => return false,
        }
        true
    }

    fn way_into(&self, zone: Places) -> Option<Vec<Option<i32>>> {
        Some(distances_to(zone, &self.movement)).filter(|all| all.iter().any(|distance| *distance > Some(0)))
    }

    fn race(&mut self, rules: &Rules, zone: Places, distances: &[Option<i32>], sign: i32) {
        let longest = distances.iter().flatten().copied().max().unwrap_or(1).min(1000);
        let mut to_go: Vec<i32> = distances.iter().map(|distance| distance.unwrap_or(longest).min(longest)).collect();
        // A piece that has yet to enter may not get to choose the shortest way in.
        let starts = study::starts(rules, self.piece);
        ((starts & rules.board.areas) - zone).iter().for_each(|area| to_go[area.index()] = longest);
        // The far end of a zone on the board is filled first, or the pieces at its edge would block the rest.
        let behind = distances_to(starts & rules.board.on_board, &self.movement);
        let edge = zone.iter().filter_map(|place| behind[place.index()]).min().unwrap_or(0);
        let arrived = |place: PlaceId| UNIT / 2 + behind[place.index()].map_or(0, |behind| (behind - edge) * UNIT / 5);
        // A step counts for more the further back it is made, so that no straggler is left.
        let on_the_way = |left: i32| WHOLE_WAY - WHOLE_WAY * left * (left + 2 * longest) / (3 * longest * longest);
        self.add(|place| match to_go[place.index()] {
            0 => sign * (WHOLE_WAY + arrived(place)),
            left => sign * on_the_way(left),
        });
        self.to_go = Some(to_go);
    }

    /// Makes a place worth more for being near the middle, and near promotion.
    fn prize(&mut self, rules: &Rules, promotions: &[Promotion], worths: &[i32]) {
        let kind = self.piece.kind.index();
        for promotion in promotions.iter().filter(|promotion| has_bit(promotion.kinds, kind)) {
            let into = (0..rules.kinds.len()).filter(|&kind| has_bit(promotion.into, kind));
            let gain = into.map(|kind| worths[kind] - self.worth).max().unwrap_or(0);
            if let Some(distances) = self.way_into(promotion.zone).filter(|_| gain > 0 && self.to_goal.is_none()) {
                let nearness = |distance: i32| gain / 3 / (distance + 1).pow(2) - distance.min(8) * 2;
                self.add(|place| distances[place.index()].filter(|&distance| distance > 0).map_or(0, nearness));
                self.to_goal = Some(distances);
            }
        }
        if !self.is_royal {
            let centre = centrality(rules);
            self.add(|place| (centre[place.index()] - super::view::MIDDLE / 2) / 3);
        }
    }

    /// Whether the piece can play any further part from this place.
    pub fn is_in_play(&self, rules: &Rules, place: PlaceId) -> bool {
        !rules.board.areas.contains(place) || !self.movement.from[place.index()].steps.is_empty()
    }

    fn add(&mut self, value: impl Fn(PlaceId) -> i32) {
        self.table.iter_mut().enumerate().for_each(|(index, sum)| *sum += value(PlaceId::new(index)));
    }
}
