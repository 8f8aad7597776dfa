//! The board as each player sees it, so that what is learned for one side serves the others.

use houserules_rules::{PlaceId, PlayerId, Rules, Shape};

/// The centrality of the very middle of a grid.
pub(crate) const MIDDLE: i32 = 40;

pub(crate) struct View {
    /// For each square of a grid, its file from the player's left and its rank from their side.
    coordinates: Vec<(i32, i32)>,
    pub files: i32,
    pub ranks: i32,
    /// Whether the left half of the board mirrors the right.
    pub is_symmetric: bool,
}

impl View {
    pub fn of(rules: &Rules, player: PlayerId) -> Self {
        let (board, seat) = (&rules.board, &rules.players[player.index()]);
        let Shape::Grid { files, ranks, hex } = board.shape else {
            return Self { coordinates: Vec::new(), files: 0, ranks: 0, is_symmetric: false };
        };
        let (files, ranks) = (files as i32, ranks as i32);
        let squares = || (0..files * ranks).map(|index| (index % files, index / files));
        let exists = |(file, rank): (i32, i32)| board.on_board.contains(PlaceId::new((rank * files + file) as usize));
        let fits = |turned: &Vec<(i32, i32)>| squares().zip(turned).all(|(one, &other)| exists(one) == exists(other));
        let turned = |degrees, is_mirrored| {
            let turn = |(file, rank)| match degrees {
                _ if is_mirrored => (file, ranks - 1 - rank),
                180 => (files - 1 - file, ranks - 1 - rank),
                90 if files == ranks => (ranks - 1 - rank, file),
                270 if files == ranks => (rank, files - 1 - file),
                _ => (file, rank),
            };
            Some(squares().map(turn).collect()).filter(fits)
        };
        // A mirror turns dark squares into light ones, so such a board is turned round instead.
        let opposite = || turned(180, false).filter(|_| seat.mirrored);
        let coordinates = turned(seat.degrees, seat.mirrored).or_else(opposite).unwrap_or_else(|| squares().collect());
        let is_symmetric = !hex && fits(&squares().map(|(file, rank)| (files - 1 - file, rank)).collect());
        Self { coordinates, files, ranks, is_symmetric }
    }

    /// `None` for a place that is no square of a grid.
    pub fn at(&self, place: PlaceId) -> Option<(i32, i32)> {
        self.coordinates.get(place.index()).copied()
    }

    /// The same square in the other half of the board.
    pub fn mirrored(&self, (file, rank): (i32, i32)) -> (i32, i32) {
        (self.files - 1 - file, rank)
    }

    /// How far a square is from the nearest edge, and from the nearer of the two edges that meet it.
    pub fn inset(&self, (file, rank): (i32, i32)) -> (i32, i32) {
        let (file, rank) = (file.min(self.files - 1 - file), rank.min(self.ranks - 1 - rank));
        (file.min(rank), file.max(rank))
    }
}

/// For each place, from 0 in a corner to [`MIDDLE`]; 0 everywhere on a board that is no grid.
pub(crate) fn centrality(rules: &Rules) -> Vec<i32> {
    let inward =
        |at: usize, size: usize| (MIDDLE as usize * at.min(size - 1 - at) / size.saturating_sub(2).max(1)) as i32;
    let of = |index| match (rules.board.shape, rules.board.coordinates(PlaceId::new(index))) {
        (Shape::Grid { files, ranks, .. }, Some((file, rank))) => inward(file, files) + inward(rank, ranks),
        _ => 0,
    };
    (0..rules.board.places.len()).map(of).collect()
}
