//! Where the pieces can go and what they attack, by their plain steps, leaps and slides.

use houserules_engine::bits::Bits;
use houserules_rules::{PlaceId, limits};

use super::board::Board;
use super::features::Features;
use crate::study::{Study, Troop};

/// Of one piece on one place.
pub(super) struct Pattern<B> {
    pub leaps: B,
    /// Slides along which the numbers of the places rise, and those along which they fall.
    rising: Box<[B]>,
    falling: Box<[B]>,
    /// On an empty board: where it could go, and where it could capture.
    pub quiet: B,
    pub strikes: B,
}

pub(super) struct Patterns<B> {
    /// For each troop, each place.
    pub all: Vec<Box<[Pattern<B>]>>,
    /// For each place: it and all before it, and it and all after it.
    up_to: Vec<B>,
    from: Vec<B>,
}

impl<B: Bits> Patterns<B> {
    pub fn new(study: &Study) -> Self {
        let places = study.rules.board.places.len();
        let of_troop = |troop| (0..places).map(|place| Pattern::new(troop, PlaceId::new(place))).collect();
        let (mut up_to, mut from, mut so_far) = (Vec::new(), Vec::new(), B::NONE);
        for place in (0..=places).map(PlaceId::new) {
            from.push(!so_far);
            so_far |= B::one(place);
            up_to.push(so_far);
        }
        Self { all: study.army.troops.iter().map(of_troop).collect(), up_to, from }
    }

    /// The places that a piece has in sight, the first piece in each direction included.
    #[inline(always)]
    pub fn sight(&self, pattern: &Pattern<B>, occupied: B) -> B {
        let (mut seen, last) = (pattern.leaps, self.up_to.len() - 1);
        for &slide in &pattern.rising {
            seen |= slide & self.up_to[(slide & occupied).first().index().min(last)];
        }
        for &slide in &pattern.falling {
            seen |= slide & self.from[(slide & occupied).last().index().min(last)];
        }
        seen
    }

    /// The slide that passes a place, if any does.
    #[inline(always)]
    pub fn line_to(&self, pattern: &Pattern<B>, place: PlaceId) -> B {
        pattern.rising.iter().chain(&pattern.falling).copied().find(|slide| slide.has(place)).unwrap_or(B::NONE)
    }
}

impl<B: Bits> Pattern<B> {
    fn new(troop: &Troop, from: PlaceId) -> Self {
        let (mut leaps, mut quiet, mut strikes) = (B::NONE, B::NONE, B::NONE);
        let (mut rising, mut falling) = (Vec::new(), Vec::new());
        for ray in &troop.movement.from[from.index()].rays {
            // A route is followed only as far as its places keep their order.
            let is_rising = ray.places.get(1).is_some_and(|second| *second > ray.places[0]);
            let straight = 1 + ray.places.windows(2).take_while(|pair| (pair[1] > pair[0]) == is_rising).count();
            let set = B::of(&ray.places[..straight].iter().copied().collect());
            match straight {
                1 => leaps |= set,
                _ if is_rising => rising.push(set),
                _ => falling.push(set),
            }
            quiet |= if ray.quiet { set } else { B::NONE };
            strikes |= if ray.captures { set } else { B::NONE };
        }
        Self { leaps, rising: rising.into(), falling: falling.into(), quiet, strikes }
    }

    #[inline(always)]
    pub fn slides(&self) -> bool {
        self.rising.len() + self.falling.len() > 0
    }
}

/// Of the position last judged.
pub(super) struct Attacks<B> {
    /// For each occupied place, what its piece has in sight. It holds until one of those places changes.
    pub sights: Vec<B>,
    /// For each troop: what it attacks, the empty places that it can go to, and what lesser rivals attack.
    pub by_troop: Vec<B>,
    pub steps: Vec<B>,
    pub by_lesser: Vec<B>,
    /// For each troop, the places from which it would attack a rival's royal piece.
    pub checks: Vec<B>,
    /// The pieces that give check by moving out of the way.
    pub screens: B,
    /// For each of two players, how many more checks win. 0 where they are not counted.
    pub checks_left: [u32; 2],
    /// For each player: what they attack, what they attack twice, and what their rivals attack.
    pub once: [B; limits::PLAYERS],
    pub twice: [B; limits::PLAYERS],
    pub hostile: [B; limits::PLAYERS],
    /// For each player: their soldiers, and what those attack.
    pub soldiers: [B; limits::PLAYERS],
    pub backed: [B; limits::PLAYERS],
    /// A hash of where the soldiers stand, and those that no rival soldier can stop.
    pub formation: u64,
    pub passed: B,
    pub royals: B,
}

impl<B: Bits> Attacks<B> {
    pub fn empty(features: &Features<B>) -> Self {
        let (troops, none) = (vec![B::NONE; features.pieces.len()], [B::NONE; limits::PLAYERS]);
        Self {
            sights: vec![B::NONE; features.places.count],
            by_troop: troops.clone(),
            steps: troops.clone(),
            by_lesser: troops.clone(),
            checks: troops,
            screens: B::NONE,
            checks_left: [0; 2],
            once: none,
            twice: none,
            hostile: none,
            soldiers: none,
            backed: none,
            formation: 0,
            passed: B::NONE,
            royals: B::NONE,
        }
    }

    #[inline(always)]
    pub fn update(&mut self, board: &Board<B>, features: &Features<B>, patterns: &Patterns<B>) {
        for owner in 0..features.players {
            let (mut once, mut twice) = (B::NONE, B::NONE);
            for troop in features.troops_of(owner) {
                let (mut strikes, mut steps, of_troop) = (B::NONE, B::NONE, &patterns.all[troop]);
                for place in (board.sets[troop] & features.on_board).places() {
                    let (pattern, sight) = (&of_troop[place.index()], &mut self.sights[place.index()]);
                    if (board.changed & (*sight | B::one(place))).any() {
                        *sight = patterns.sight(pattern, board.occupied);
                    }
                    let struck = *sight & pattern.strikes;
                    twice |= once & struck;
                    once |= struck;
                    strikes |= struck;
                    steps |= *sight & pattern.quiet;
                }
                (self.by_troop[troop], self.steps[troop]) = (strikes, steps & !board.occupied);
            }
            (self.once[owner], self.twice[owner]) = (once, twice);
        }
        for owner in 0..features.players {
            let rivals = (0..features.players).filter(|&rival| rival != owner);
            self.hostile[owner] = rivals.fold(B::NONE, |all, rival| all | self.once[rival]);
        }
    }
}
