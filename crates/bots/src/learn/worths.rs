//! What a judge makes of a piece, a point and the move, found by changing positions from play.

use houserules_engine::{Game, Next, Position};
use houserules_rules::{KindId, PlayerId, Rules, Slot};

use crate::judge::{Judge, Model, chance_of};
use crate::study::{Material, has_bit};

/// A thing that is seen in fewer positions is left out.
const FEWEST: i64 = 3;

/// What one more of something is worth, on average.
#[derive(Clone, Debug, PartialEq)]
pub struct Worth {
    /// A kind of piece, or like "a point of score".
    pub name: String,
    pub is_piece: bool,
    /// The lead that it gives by the weights before, and by the new ones.
    pub leads: [i32; 2],
    /// What it would add, by each, to an even chance of winning.
    pub chances: [f64; 2],
}

/// Takes the thing from a player, if they have it.
enum Change {
    Piece(KindId),
    Point(Slot),
    Move,
}

impl Change {
    fn make(&self, game: &dyn Game, position: &mut Position, luck: usize) -> Option<PlayerId> {
        let rules = game.rules();
        match *self {
            Self::Piece(kind) => {
                let holds = |place: &usize| position.pieces[*place].first().is_some_and(|piece| piece.kind == kind);
                let places: Vec<usize> = rules.board.on_board.iter().map(|place| place.index()).filter(holds).collect();
                Some(position.pieces[*places.get(luck % places.len().max(1))?].remove(0).owner)
            }
            Self::Point(slot) => {
                position.counters[slot.index()] = Some(game.counter(slot) - 1).filter(|&points| points >= 0);
                position.counters[slot.index()].map(|_| PlayerId(0))
            }
            Self::Move => {
                let next = PlayerId::new((position.mover.index() + 1) % rules.players.len());
                Some(std::mem::replace(&mut position.mover, next)).filter(|&mover| mover != next)
            }
        }
    }
}

fn changes(rules: &Rules, model: &Model) -> Vec<(String, Change)> {
    let is_weighed = |&kind: &usize| model.material != Material::Idle && !has_bit(model.royal_kinds, kind);
    let kinds = (0..rules.kinds.len()).filter(is_weighed);
    let pieces = kinds.map(|kind| (rules.kinds[kind].name.clone(), Change::Piece(KindId::new(kind))));
    let points = rules.counters.iter().filter(|counter| model.wished_counters.contains(&counter.first_slot));
    let points = points.map(|it| (format!("a point of {}", it.name.replace('_', " ")), Change::Point(it.first_slot)));
    pieces.chain(points).chain([("the move".to_owned(), Change::Move)]).collect()
}

pub(super) fn worths(game: &mut dyn Game, positions: &[Position], mut judges: [Judge; 2]) -> Vec<Worth> {
    let (changes, players) = (changes(game.rules(), &judges[0].model), game.rules().players.len());
    let mut standings = |game: &mut dyn Game, position: &Position| {
        let is_on = game.load(position).is_ok() && !matches!(game.next(), Next::Over(_) | Next::Broken);
        is_on.then(|| judges.each_mut().map(|judge| judge.standings(game).map(i64::from)))
    };
    let worth = |(name, change): (String, Change)| {
        let (mut sums, mut count) = ([0; 2], 0);
        for (luck, position) in positions.iter().enumerate() {
            let (Some(before), mut changed) = (standings(game, position), position.clone()) else { continue };
            let Some(player) = change.make(game, &mut changed, luck) else { continue };
            let Some(after) = standings(game, &changed) else { continue };
            let lead = |all: [i64; 8]| {
                all[player.index()] - (all.iter().sum::<i64>() - all[player.index()]) / (players as i64 - 1).max(1)
            };
            (0..2).for_each(|judge| sums[judge] += lead(before[judge]) - lead(after[judge]));
            count += 1;
        }
        let leads = sums.map(|sum| (sum / count.max(1)) as i32);
        let (is_piece, chances) = (matches!(change, Change::Piece(_)), leads.map(|lead| chance_of(lead) - 0.5));
        (count >= FEWEST).then_some(Worth { name, is_piece, leads, chances })
    };
    changes.into_iter().filter_map(worth).collect()
}
