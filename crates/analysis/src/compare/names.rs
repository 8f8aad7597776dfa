//! Matches the parts of two games by their names, since each game numbers them in its own way.

use houserules_engine::{Action, Game, Move, Next, Piece};
use houserules_rules::{KindId, Lying, MoveId, PlaceId, Places, PlayerId, Rules, Scope, Slot, Unit};

/// One game's parts, under numbers that both games share.
pub(super) struct Names {
    places: Vec<u16>,
    kinds: Vec<u8>,
    moves: Vec<u16>,
    piles: Vec<usize>,
}

/// All that players see on the table, in the shared numbers.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Table {
    /// Each place, with a piece and how many of it there are.
    pub pieces: Vec<(u16, Piece, usize)>,
    /// Each place, with a number that is shown on it.
    pub numbers: Vec<(u16, i32)>,
    /// Each card that is in a pile, after its pile and its height there.
    pub cards: Vec<(usize, usize, u16)>,
    pub dice: Vec<u8>,
}

impl Names {
    pub fn of_both(games: [&Rules; 2]) -> [Self; 2] {
        let (mut places, mut kinds, mut moves, mut piles) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        games.map(|rules| {
            let squares = rules.board.places.iter().map(|place| place.square.as_ref().unwrap_or(&place.name));
            Self {
                places: squares.map(|name| number(&mut places, name) as u16).collect(),
                kinds: rules.kinds.iter().map(|kind| number(&mut kinds, &kind.name) as u8).collect(),
                moves: rules.moves.iter().map(|rule| number(&mut moves, &rule.name) as u16).collect(),
                piles: rules.cards.piles.iter().map(|pile| number(&mut piles, (&pile.name, pile.owner))).collect(),
            }
        })
    }

    /// Equal for actions that look alike on the table, whichever rule allows them.
    pub fn appearance(&self, action: Action) -> (Action, u16) {
        let Action::Move(made) = action else { return (action, 0) };
        let place = |place: PlaceId| self.places.get(place.index()).map_or(place, |&shared| PlaceId(shared));
        let kind = |kind: KindId| self.kinds.get(kind.index()).map_or(kind, |&shared| KindId(shared));
        let alike = Move {
            from: place(made.from),
            to: place(made.to),
            victim: place(made.victim),
            piece: kind(made.piece),
            becomes: kind(made.becomes),
            choices: made.choices,
            ..Move::of(MoveId(0))
        };
        // A move that touches no piece is known by its name alone.
        let touches = made.piece().is_some() || made.victim().is_some();
        (Action::Move(alike), if touches { 0 } else { self.rule(action) })
    }

    pub fn rule(&self, action: Action) -> u16 {
        if let Action::Move(made) = action { self.moves[made.rule.index()] } else { 0 }
    }

    pub fn read_table(&self, game: &dyn Game, table: &mut Table) {
        let rules = game.rules();
        let single =
            if rules.board.holding == houserules_rules::Holding::Single { rules.board.on_board } else { Places::NONE };
        table.pieces.clear();
        for owner in rules.player_ids() {
            for (index, &shared) in self.kinds.iter().enumerate() {
                let piece = Piece { owner, kind: KindId::new(index) };
                for place in game.places_of(piece).iter() {
                    let count = if single.contains(place) { 1 } else { game.count(place, piece) };
                    table.pieces.push((self.places[place.index()], Piece { owner, kind: KindId(shared) }, count));
                }
            }
        }
        table.pieces.sort_unstable();
        table.numbers.clear();
        let numbers = rules.counters.iter().filter(|one| one.scope == Scope::Place && one.unit == Unit::Number);
        for counter in numbers.filter(|one| Some(one.first_slot) != rules.cards.lying) {
            let value = |(index, &shared)| (shared, game.counter(Slot::new(counter.first_slot.index() + index)));
            table.numbers.extend(self.places.iter().enumerate().map(value).filter(|&(_, value)| value != 0));
        }
        table.numbers.sort_unstable();
        table.cards.clear();
        table.cards.extend(rules.cards.all.iter().filter_map(|card| {
            let lying = game.counter(Slot(rules.cards.lying?.0 + card.place.0));
            Some((self.piles[Lying::pile(lying)?], Lying::height(lying), self.places[card.first_copy.index()]))
        }));
        table.cards.sort_unstable();
        table.dice = game.dice();
    }
}

fn number<T: Copy + PartialEq>(known: &mut Vec<T>, name: T) -> usize {
    known.iter().position(|&other| other == name).unwrap_or_else(|| {
        known.push(name);
        known.len() - 1
    })
}

/// What a game waits for, without the name of the rule that ended it.
pub(super) fn state(game: &dyn Game) -> (Next, Option<PlayerId>) {
    match game.next() {
        Next::Over(outcome) => (Next::Over(houserules_engine::Outcome { rule: Default::default(), ..outcome }), None),
        next => (next, Some(game.mover())),
    }
}
