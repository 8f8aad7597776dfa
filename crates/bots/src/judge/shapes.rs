//! Lines in the making, and pieces that draw together.

use houserules_rules::{DirectionId, PlaceId, PlayerId, Rules};

use super::Standings;
use super::survey::Survey;
use crate::study::{Aim, Wish};

pub(super) struct Shapes {
    lines: Vec<Lines>,
    /// Each player who wants to join, or with -1 not to.
    joiners: Vec<(PlayerId, i32)>,
    coordinates: Vec<(i32, i32)>,
}

struct Lines {
    player: PlayerId,
    sign: i32,
    length: usize,
    /// The places of every line of that length, one line after another.
    places: Vec<PlaceId>,
}

impl Shapes {
    pub fn new(rules: &Rules, wishes: &[Wish]) -> Self {
        let (mut lines, mut joiners) = (Vec::new(), Vec::new());
        for &Wish { player, ref aim, wanted } in wishes {
            let sign = if wanted { 1 } else { -1 };
            match aim {
                &Aim::Line { ref ways, length } => {
                    lines.push(Lines { player, sign, length, places: lines_along(rules, ways, length) });
                }
                Aim::Join => joiners.push((player, sign)),
                _ => {}
            }
        }
        Self { lines, joiners, coordinates: super::battle::coordinates(rules) }
    }

    pub fn has_lines(&self) -> bool {
        !self.lines.is_empty()
    }

    pub fn has_aim(&self) -> bool {
        self.has_lines() || !self.joiners.is_empty()
    }

    pub fn judge(&self, survey: &Survey, standings: &mut Standings) {
        for lines in &self.lines {
            let own = 1 << lines.player.0;
            for line in lines.places.chunks(lines.length) {
                let (mut present, mut filled) = (0, 0);
                for place in line {
                    present |= survey.occupants[place.index()];
                    filled += usize::from(survey.occupants[place.index()] != 0);
                }
                if present == own {
                    // Each piece more makes an open line worth four times as much.
                    standings[lines.player.index()] += lines.sign * (256 >> (2 * (lines.length - filled)).min(8));
                }
            }
        }
        for &(player, sign) in &self.joiners {
            standings[player.index()] -= sign * self.spread(survey, player);
        }
    }

    /// The mean square of the distances from the pieces to their middle, times 50.
    fn spread(&self, survey: &Survey, player: PlayerId) -> i32 {
        let (mut count, mut files, mut ranks, mut squares) = (0i64, 0, 0, 0);
        for piece in survey.pieces.iter().filter(|piece| piece.owner == player) {
            let (file, rank) = self.coordinates[piece.place.index()];
            let (file, rank) = (i64::from(file), i64::from(rank));
            (count, files, ranks, squares) =
                (count + 1, files + file, ranks + rank, squares + file * file + rank * rank);
        }
        (50 * (count * squares - files * files - ranks * ranks) / (count * count).max(1)) as i32
    }

    pub fn cost(&self) -> u64 {
        self.lines.iter().map(|lines| 3 * lines.places.len() as u64 / 2).sum()
    }
}

fn lines_along(rules: &Rules, ways: &[DirectionId], length: usize) -> Vec<PlaceId> {
    let mut lines: Vec<Vec<PlaceId>> = Vec::new();
    for start in rules.board.on_board.iter() {
        for &way in ways {
            let mut line: Vec<PlaceId> = [start].into_iter().chain(rules.board.ray(start, way)).take(length).collect();
            line.sort_unstable();
            lines.extend((line.len() == length).then_some(line));
        }
    }
    lines.sort_unstable();
    lines.dedup();
    lines.concat()
}
