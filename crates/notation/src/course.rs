//! The points of a tables game as one player counts them: down to 1 in the direction of play.

use houserules_rules::{Choice, Form, Holding, PlaceId, PlayerId, Rules, Shape};

/// One player's way round the whole board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Course {
    /// By the player's own number. First comes the area where the way ends, and last any from which it starts.
    places: Vec<PlaceId>,
    points: usize,
}

impl Course {
    /// `None` unless two players run by the dice over every point of a shared track, and off it.
    pub fn of(rules: &Rules, player: PlayerId) -> Option<Self> {
        let board = &rules.board;
        if rules.players.len() != 2 || board.shape != Shape::Track || board.holding != Holding::Shared {
            return None;
        }
        let way = rules.sides[player.index()].moves.iter().find_map(|rule| match &rule.form {
            Form::Go { legs, .. } if rule.choices.contains(&Choice::Die) => legs.first()?.ways.first().copied(),
            _ => None,
        })?;
        let start = (board.on_board | board.areas).iter().max_by_key(|&place| board.ray(place, way).count())?;
        let mut places: Vec<PlaceId> = std::iter::once(start).chain(board.ray(start, way)).collect();
        places.reverse();
        let points = board.on_board.len();
        let is_whole = places.get(1..=points)?.iter().all(|&place| board.on_board.contains(place));
        (is_whole && places.len() <= points + 2).then_some(Self { places, points })
    }

    /// Both players' ways, on the board that backgammon's formats are made for: 24 points and a bar, one kind of piece,
    /// and players who run against each other.
    pub fn opposed(rules: &Rules) -> Option<[Self; 2]> {
        const POINTS: usize = 24;
        let of =
            |seat| Self::of(rules, PlayerId(seat)).filter(|it| it.points == POINTS && it.place(POINTS + 1).is_some());
        let (one, other) = (of(0)?, of(1)?);
        let are_opposed = one.places[1..=POINTS].iter().eq(other.places[1..=POINTS].iter().rev());
        (are_opposed && rules.kinds.len() == 1).then_some([one, other])
    }

    /// 0 is off the board, and one more than the points is the bar.
    pub fn place(&self, number: usize) -> Option<PlaceId> {
        self.places.get(number).copied()
    }

    pub fn number(&self, place: PlaceId) -> Option<usize> {
        self.places.iter().position(|&other| other == place)
    }

    /// As [`Self::of`], where the player's numbers fall as the board's rise, so that nobody can take one for the other.
    pub(crate) fn against_the_numbers(rules: &Rules, player: PlayerId) -> Option<Self> {
        let printed = |place: &PlaceId| rules.board.places[place.index()].number;
        Self::of(rules, player).filter(|course| course.places[1..=course.points].iter().rev().is_sorted_by_key(printed))
    }
}

/// A place as a player counts it. That is the board's own name for it, unless the player runs against its numbers.
pub fn own_name(rules: &Rules, player: PlayerId, place: PlaceId) -> String {
    let course = Course::against_the_numbers(rules, player).filter(|_| rules.board.on_board.contains(place));
    course.and_then(|course| course.number(place)).map_or_else(|| rules.board.name(place).to_owned(), |n| n.to_string())
}
