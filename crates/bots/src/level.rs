//! The ladder of levels, and how a turn's work is shared among its decisions.

use std::ops::RangeInclusive;

use houserules_engine::{Game, Next, Rng};

use crate::judge::ODDS_STEP;
use crate::search::Patience;

pub const LEVELS: RangeInclusive<u8> = 1..=5;
pub const DEFAULT_LEVEL: u8 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Level {
    /// For the first decision of a turn. All of them together take less than twice as much.
    pub work: u64,
    /// Whether it has learned anything. If not, it also overlooks moves and replies.
    pub is_taught: bool,
    /// Without chance: the most decisions that it looks ahead, unless it is far in the lead.
    pub depth: Option<u32>,
    /// The most by which it misjudges a position there, in hundredths of the least piece.
    pub blur: i32,
    /// With chance, secrets or more players: the most by which it misjudges an action.
    pub slip: usize,
    pub patience: Patience,
    /// The chance in percent that it recalls one of many pieces that it was shown at once.
    pub recall: usize,
}

/// The chance in percent that a beginner decides without a thought, in a game of luck.
const GUESSES: usize = 30;
const MILLISECOND: u64 = 1_000_000;

pub(crate) const LADDER: [Level; 5] = {
    const fn patience(agreement: usize, horizons: usize, has_partner: bool) -> Patience {
        Patience { agreement, horizons, has_partner, skims: false }
    }
    let top = Level {
        work: 800 * MILLISECOND,
        is_taught: true,
        depth: None,
        blur: 0,
        slip: 0,
        patience: patience(7, usize::MAX, true),
        recall: 95,
    };
    [
        Level {
            work: 600_000,
            is_taught: false,
            depth: Some(1),
            blur: 150,
            slip: 80,
            patience: patience(1, 2, false),
            recall: 15,
        },
        Level {
            work: 8 * MILLISECOND,
            depth: Some(2),
            blur: 90,
            slip: 40,
            patience: patience(2, 3, false),
            recall: 35,
            ..top
        },
        Level { work: 80 * MILLISECOND, blur: 20, slip: 12, patience: patience(3, 4, false), recall: 55, ..top },
        Level { work: 300 * MILLISECOND, blur: 5, patience: patience(5, 5, false), recall: 75, ..top },
        top,
    ]
};

impl Level {
    pub fn numbered(level: u8) -> Self {
        LADDER[usize::from(level.clamp(*LEVELS.start(), *LEVELS.end()) - LEVELS.start())]
    }

    pub fn guesses(self, rng: &mut Rng) -> bool {
        !self.is_taught && rng.below(100) < GUESSES
    }

    /// The decisions of a turn get all the work, a third of it, a sixth, a tenth and so on, which adds up to twice.
    /// They are counted in the game itself, so a bot that is asked in the middle of a turn needs no memory of it.
    pub fn for_this_decision(self, game: &dyn Game) -> Self {
        let (mut made, mut actions) = (0, Vec::new());
        if game.turn_begun() {
            let mut earlier = game.fork();
            while earlier.turn_begun() && earlier.undo() {
                if earlier.next() == game.next() && matches!(game.next(), Next::Choose(_)) {
                    earlier.actions(&mut actions);
                    made += u64::from(actions.len() > 1);
                }
            }
        }
        Self { work: 2 * self.work / ((made + 1) * (made + 2)), ..self }
    }
}

/// A random one of at most `slip`, in hundredths of the least piece.
pub(crate) fn error(slip: usize, rng: &mut Rng) -> f64 {
    rng.below(2 * slip + 1) as f64 - slip as f64
}

/// The surer a thing is, the less an error changes its chance.
pub(crate) fn misjudged(chance: f64, error: f64) -> f64 {
    chance + chance * (1.0 - chance) * error / ODDS_STEP
}
