//! A copy of the pieces that follows the game, with the sums that depend only on which piece stands where.
//!
//! It is brought up to date by the difference from the position last judged, so it needs no word of what was played
//! or taken back, and a rule may do anything to the pieces.

use houserules_engine::Game;
use houserules_engine::bits::Bits;
use houserules_rules::{PlaceId, limits};

use super::features::Features;
use super::places::PILE;
use super::tables::{Sink, Tables};
use super::weights::{Sums, Weights};

pub(super) struct Board<B> {
    /// For each troop: its places, and how many pieces it has in play.
    pub sets: Vec<B>,
    pub numbers: Vec<i32>,
    /// For each troop, each place.
    pub counts: Vec<i32>,
    /// For each single place that is occupied.
    pub troop_at: Vec<u16>,
    /// Of each player, the places on the board, and the derived worth of all pieces but the royal.
    pub owned: [B; limits::PLAYERS],
    pub force: [i32; limits::PLAYERS],
    pub occupied: B,
    /// Where the latest update found a difference.
    pub changed: B,
    pub progress: i32,
    pub sums: Sums,
    states: Vec<u16>,
    words: Vec<u64>,
    arrivals: Vec<(usize, B)>,
}

impl<B: Bits> Board<B> {
    pub fn empty(features: &Features<B>) -> Self {
        let (troops, places) = (features.pieces.len(), features.places.count);
        Self {
            sets: vec![B::NONE; troops],
            numbers: vec![0; troops],
            counts: vec![0; troops * places],
            troop_at: vec![0; places],
            owned: [B::NONE; limits::PLAYERS],
            force: Default::default(),
            occupied: B::NONE,
            changed: B::NONE,
            progress: 0,
            sums: Sums::default(),
            states: vec![0; features.lines.all.len()],
            words: vec![0; troops * B::WIDTH / 64],
            arrivals: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn update(&mut self, game: &dyn Game, features: &Features<B>, weights: &Weights) {
        self.changed = B::NONE;
        game.places_of_each(&features.pieces, B::WIDTH / 64, &mut self.words);
        for (troop, &piece) in features.pieces.iter().enumerate() {
            let (old, new) = (self.sets[troop], B::from_words(|word| self.words[troop * B::WIDTH / 64 + word]));
            if old != new {
                self.sets[troop] = new;
                self.changed |= old ^ new;
                (old & !new).places().for_each(|place| self.set(troop, place, 0, features, weights));
                self.arrivals.push((troop, new & !old & !features.shared));
            }
            for place in (new & features.shared).places() {
                self.set(troop, place, game.count(place, piece) as i32, features, weights);
            }
        }
        // A line has no state for two pieces on one place, so pieces leave before others arrive.
        while let Some((troop, places)) = self.arrivals.pop() {
            places.places().for_each(|place| self.set(troop, place, 1, features, weights));
        }
        self.occupied = self.owned[..features.players].iter().fold(B::NONE, |all, &own| all | own);
    }

    #[inline]
    fn set(&mut self, troop: usize, place: PlaceId, count: i32, features: &Features<B>, weights: &Weights) {
        let (index, owner) = (troop * features.places.count + place.index(), features.pieces[troop].owner.index());
        let old = std::mem::replace(&mut self.counts[index], count);
        if old == count {
            return;
        }
        let (square, more, sum) = (&features.places.squares[index], count - old, &mut self.sums[owner]);
        sum.add(weights.bundles[square.bundle], more);
        self.progress = self.progress.wrapping_add(square.progress * more);
        self.force[owner] += square.force * more;
        self.numbers[troop] += more * i32::from(square.force != 0);
        if let Some(pile) = square.pile {
            for (count, times) in [(old, -1), (count, 1)].into_iter().filter(|&(count, _)| count > 0) {
                sum.add(weights.features[pile + (count as usize).min(PILE) - 1], times);
            }
            let own = features.troops_of(owner).fold(B::NONE, |own, troop| own | self.sets[troop]);
            return self.owned[owner] = own & features.on_board;
        }
        self.troop_at[place.index()] = troop as u16;
        self.owned[owner] = self.owned[owner] & !B::one(place) | if count > 0 { B::one(place) } else { B::NONE };
        for crossing in &features.lines.crossing[place.index()] {
            let (line, step) =
                (crossing.line as usize, crossing.steps[usize::from(usize::from(crossing.owner) == owner)]);
            let (state, (owner, first)) = (&mut self.states[line], features.lines.all[line]);
            self.sums[owner].add(weights.bundles[first + usize::from(*state)], -1);
            *state = if more > 0 { *state + step } else { *state - step };
            self.sums[owner].add(weights.bundles[first + usize::from(*state)], 1);
        }
    }

    /// Spells out what the sums are of.
    pub fn list(&self, features: &Features<B>, tables: &Tables, sink: &mut impl Sink) {
        for (troop, piece) in features.pieces.iter().enumerate() {
            for place in self.sets[troop].places() {
                let index = troop * features.places.count + place.index();
                let (square, count, owner) = (&features.places.squares[index], self.counts[index], piece.owner.index());
                tables.features_of(square.bundle).for_each(|feature| sink.add(owner, feature, count));
                square.pile.into_iter().for_each(|pile| sink.add(owner, pile + (count as usize).min(PILE) - 1, 1));
            }
        }
        for (&state, &(owner, first)) in self.states.iter().zip(&features.lines.all) {
            tables.features_of(first + usize::from(state)).for_each(|feature| sink.add(owner, feature, 1));
        }
    }
}
