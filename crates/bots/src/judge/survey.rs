//! One look over the board: where the pieces stand, where they can go, and what they attack.

use houserules_engine::Game;
use houserules_rules::{Holding, PlaceId, Places, PlayerId, Rules, limits};

use super::Standings;
use super::army::{Army, Material, Troop};

pub(super) struct Survey {
    holding: Holding,
    on_board: Places,
    words: usize,
    /// The pieces on the board, player by player.
    pub pieces: Vec<Standing>,
    /// For each place, one bit for each player who stands there, and one for each who attacks it.
    pub occupants: Vec<u8>,
    pub guards: Vec<u8>,
    /// The worth of all that each player has.
    pub force: Standings,
    pub royal: [Option<PlaceId>; limits::PLAYERS],
    /// Pieces off the board.
    pub waiting: Vec<Standing>,
    steps: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// An index into the army's troops.
    pub troop: usize,
    pub owner: PlayerId,
    pub place: PlaceId,
    pub count: i32,
}

impl Survey {
    pub fn new(rules: &Rules) -> Self {
        let places = rules.board.places.len();
        Self {
            holding: rules.board.holding,
            on_board: rules.board.on_board,
            words: places.div_ceil(64),
            pieces: Vec::new(),
            occupants: vec![0; places],
            guards: vec![0; places],
            force: Standings::default(),
            royal: Default::default(),
            waiting: Vec::new(),
            steps: 0,
        }
    }

    /// Looks at a position, and adds what its pieces are worth where they stand and for where they can go.
    pub fn take(&mut self, game: &dyn Game, army: &Army, standings: &mut Standings) {
        self.pieces.clear();
        self.waiting.clear();
        self.occupants.fill(0);
        self.guards.fill(0);
        (self.force, self.royal, self.steps) = (Standings::default(), Default::default(), army.troops.len() as u64 * 3);
        for (index, troop) in army.troops.iter().enumerate() {
            for (word, &bits) in game.places_of(troop.piece).0[..self.words].iter().enumerate() {
                let mut rest = bits;
                while rest != 0 {
                    let place = PlaceId::new(word * 64 + rest.trailing_zeros() as usize);
                    standings[troop.piece.owner.index()] += self.note(game, index, troop, place);
                    rest &= rest - 1;
                }
            }
        }
        for index in 0..self.pieces.len() {
            let Standing { troop, owner, place, .. } = self.pieces[index];
            let troop = &army.troops[troop];
            if troop.freedom != 0 || troop.is_royal {
                standings[owner.index()] += troop.freedom * self.follow_rays(troop, place);
            }
            if self.holding == Holding::Stacked && army.material == Material::Good {
                standings[owner.index()] += buried(game, army, troop, place);
            }
        }
    }

    fn note(&mut self, game: &dyn Game, index: usize, troop: &Troop, place: PlaceId) -> i32 {
        let (owner, is_on_board) = (troop.piece.owner, self.on_board.contains(place));
        let count =
            if is_on_board && self.holding != Holding::Shared { 1 } else { game.count(place, troop.piece) as i32 };
        let standing = Standing { troop: index, owner, place, count };
        self.force[owner.index()] += troop.worth * count;
        if troop.is_royal {
            self.royal[owner.index()] = Some(place);
        }
        if is_on_board {
            self.pieces.push(standing);
            self.occupants[place.index()] |= 1 << owner.0;
        } else {
            self.waiting.push(standing);
        }
        troop.table[place.index()] * count
    }

    /// Marks what a piece attacks, and counts its moves.
    fn follow_rays(&mut self, troop: &Troop, from: PlaceId) -> i32 {
        let (own, mut moves) = (1 << troop.piece.owner.0, 0);
        for ray in &troop.movement.from[from.index()].rays {
            let guard = if ray.captures { own } else { 0 };
            for place in &ray.places {
                let occupant = self.occupants[place.index()];
                self.guards[place.index()] |= guard;
                self.steps += 1;
                if occupant != 0 {
                    moves += i32::from(ray.captures && occupant != own);
                    break;
                }
                moves += i32::from(ray.quiet);
            }
        }
        moves
    }

    pub fn is_guarded_against(&self, player: PlayerId, place: PlaceId) -> bool {
        self.guards[place.index()] & !(1 << player.0) != 0
    }

    pub fn cost(&self) -> u64 {
        4 * self.steps + 15 * self.pieces.len() as u64
    }
}

/// The pieces under the top of a column: its owner's are spare lives, and the others' are prisoners.
fn buried(game: &dyn Game, army: &Army, top: &Troop, place: PlaceId) -> i32 {
    let worth = |troop: &Troop| {
        let under = game.count(place, troop.piece) as i32 - i32::from(troop.piece == top.piece);
        under * if troop.piece.owner == top.piece.owner { troop.worth * 4 / 5 } else { 10 }
    };
    army.troops.iter().map(worth).sum()
}
