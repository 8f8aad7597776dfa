//! What a move did, found by comparing the positions before and after it.

use houserules_analysis::counted;
use houserules_engine::{Move, Piece, Position};
use houserules_rules::words::possessive;
use houserules_rules::{Holding, KindId, PlaceId, Places, PlayerId, Rules};

pub(super) struct Change<'a> {
    pub rules: &'a Rules,
    pub player: PlayerId,
    pub moves: &'a [Move],
    pub before: &'a Position,
    pub after: &'a Position,
}

impl Change<'_> {
    /// The ends of the moves, or where a throw moved pieces by itself, the places that changed.
    pub fn places(&self) -> Places {
        let differs = |place: &PlaceId| self.before.pieces[place.index()] != self.after.pieces[place.index()];
        if self.moves.is_empty() && !self.rules.has_secrets() {
            return self.rules.board.on_board.iter().filter(differs).collect();
        }
        self.moves.iter().flat_map(|made| [made.from(), made.to()]).flatten().collect()
    }

    pub fn of_pieces(&self) -> Vec<String> {
        if self.rules.has_secrets() {
            return self.hit_or_miss().into_iter().collect();
        }
        let kinds = (0..self.rules.kinds.len()).map(KindId::new);
        let pieces = self.rules.player_ids().flat_map(|owner| kinds.clone().map(move |kind| Piece { owner, kind }));
        if self.moves.is_empty() {
            return pieces.filter_map(|piece| self.journey(piece)).collect();
        }
        let own =
            |position: &Position| position.pieces.iter().flatten().filter(|piece| piece.owner == self.player).count();
        let lost = own(self.before).saturating_sub(own(self.after));
        let taken = pieces.filter(|piece| piece.owner != self.player).filter_map(|piece| self.capture(piece));
        taken.chain((lost > 0).then(|| format!("loses {}", counted(lost, "piece")))).collect()
    }

    /// Where a throw by itself has brought the player's pieces.
    pub fn arrival(&self) -> Option<String> {
        let pieces = (0..self.rules.kinds.len()).map(|kind| Piece { owner: self.player, kind: KindId::new(kind) });
        let reached: Vec<PlaceId> =
            pieces.flat_map(|piece| self.surplus(self.after, self.before, piece, self.rules.board.on_board)).collect();
        (self.moves.is_empty() && !reached.is_empty() && !self.rules.has_secrets()).then(|| self.names(&reached))
    }

    /// All that is told of hidden pieces: whether naming a place removed one.
    fn hit_or_miss(&self) -> Option<String> {
        let calls = self.moves.iter().filter(|made| made.to().is_some() && made.piece().is_none());
        let total = |position: &Position| position.pieces.iter().flatten().count();
        let (calls, hits) = (calls.count(), total(self.before).saturating_sub(total(self.after)));
        match (calls, hits) {
            (0, _) => None,
            (_, 0) => Some("a miss".into()),
            (calls, hits) if hits < calls => Some(format!("{}, then a miss", counted(hits, "hit"))),
            (_, hits) => Some(counted(hits, "hit")),
        }
    }

    fn journey(&self, piece: Piece) -> Option<String> {
        let anywhere = self.rules.board.on_board | self.rules.board.areas;
        let left = self.surplus(self.before, self.after, piece, anywhere);
        let reached = self.surplus(self.after, self.before, piece, anywhere);
        let what = self.called(piece, piece.owner != self.player);
        match (left.is_empty(), reached.is_empty()) {
            (true, true) => None,
            (true, false) => Some(format!("{what} comes on {}", self.names(&reached))),
            (false, true) => Some(format!("{what} leaves {}", self.names(&left))),
            (false, false) => Some(format!("{what} from {} to {}", self.names(&left), self.names(&reached))),
        }
    }

    fn capture(&self, piece: Piece) -> Option<String> {
        let board = self.rules.board.on_board;
        let left = self.surplus(self.before, self.after, piece, board);
        let reached = self.surplus(self.after, self.before, piece, board);
        match left.len().checked_sub(reached.len())? {
            0 => None,
            _ if reached.is_empty() && self.rules.board.disc_shift.is_none() => {
                Some(format!("takes {} on {}", self.called(piece, self.rules.players.len() > 2), self.names(&left)))
            }
            taken => Some(format!("takes {}", counted(taken, "piece"))),
        }
    }

    /// Each place once for every such piece that it holds in one position and not in the other.
    fn surplus(&self, one: &Position, other: &Position, piece: Piece, places: Places) -> Vec<PlaceId> {
        let depth = if self.rules.board.holding == Holding::Stacked { 1 } else { usize::MAX };
        let count = |position: &Position, place: PlaceId| {
            position.pieces[place.index()].iter().take(depth).filter(|&&there| there == piece).count()
        };
        let more = |place| std::iter::repeat_n(place, count(one, place).saturating_sub(count(other, place)));
        places.iter().flat_map(more).collect()
    }

    fn called(&self, piece: Piece, with_owner: bool) -> String {
        let kind = &self.rules.kinds[piece.kind.index()].name;
        if with_owner {
            format!("{} {kind}", possessive(&self.rules.players[piece.owner.index()].name))
        } else {
            kind.clone()
        }
    }

    fn names(&self, places: &[PlaceId]) -> String {
        places.iter().map(|&place| self.rules.board.name(place)).collect::<Vec<_>>().join(", ")
    }

    pub fn of_scores(&self, gains: &[i32], totals: &[i32]) -> Vec<String> {
        let phrase = |player: PlayerId| {
            let (gain, total) = (*gains.get(player.index()).filter(|&&gain| gain != 0)?, totals[player.index()]);
            let verb = if gain > 0 { "scores" } else { "loses" };
            Some(format!("{}{verb} {}, now {total}", self.subject(player), gain.abs()))
        };
        // The player's own comes first: it has no subject, and would otherwise seem to be said of the name before it.
        let others = self.rules.player_ids().filter(|&other| other != self.player);
        std::iter::once(self.player).chain(others).filter_map(phrase).collect()
    }

    pub fn of_players(&self) -> Vec<String> {
        let finished = self.after.finished.iter().zip(1..).skip(self.before.finished.len());
        let finished = finished.map(|(&player, place)| format!("{}finishes in place {place}", self.subject(player)));
        let lost = self.after.lost.iter().skip(self.before.lost.len()).filter(|_| self.rules.players.len() > 2);
        finished.chain(lost.map(|&player| format!("{}is out", self.subject(player)))).collect()
    }

    fn subject(&self, player: PlayerId) -> String {
        if player == self.player { String::new() } else { format!("{} ", self.rules.players[player.index()].name) }
    }
}
