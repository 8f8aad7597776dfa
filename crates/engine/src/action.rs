use houserules_rules::{DirectionId, EntryKind, KindId, MoveId, PlaceId, Rules, limits};

/// One small decision, or one outcome of chance. A turn is one or more of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Move(Move),
    Pass,
    Stop,
    /// Declines a step that the player `may` take. The turn goes on.
    Skip,
    /// The choice to throw, or to throw all the dice again. A [`Action::Throw`] follows.
    Roll,
    /// The choice to keep these dice, at least one, and throw the others. A [`Action::Throw`] follows.
    Keep(Dice),
    /// What the dice just thrown show.
    Throw(Dice),
    /// The table calls that so many minutes have passed, and the endings are judged. It is never listed, and may be
    /// applied whenever a turn has not begun.
    Time(u16),
}

impl Action {
    /// Whether it names one card of a shuffle.
    pub fn is_shuffle(&self, rules: &Rules) -> bool {
        self.as_move().is_some_and(|made| rules.cards.is_shuffle(made.rule))
    }

    /// Whether it sets out a piece of a `random` setup.
    pub fn is_of_setup(&self, rules: &Rules) -> bool {
        self.as_move().is_some_and(|made| rules.entry(rules.moves[made.rule.index()].entry).kind == EntryKind::Setup)
    }

    pub fn as_move(&self) -> Option<Move> {
        if let Self::Move(made) = self { Some(*made) } else { None }
    }
}

/// Every engine fills these in alike, so that equal moves compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub rule: MoveId,
    pub from: PlaceId,
    pub to: PlaceId,
    pub victim: PlaceId,
    /// The kind that goes or is put.
    pub piece: KindId,
    /// Set whenever a `becomes` rule applies, even one with a single new kind.
    pub becomes: KindId,
    /// The direction of the last leg.
    pub way: DirectionId,
    /// 0 where the rule has no such choice.
    pub choices: [i16; 2],
}

impl Move {
    // Plain markers and not `Option`s, which keeps an action within 16 bytes.
    pub const NO_PLACE: PlaceId = PlaceId(u16::MAX);
    pub const NO_KIND: KindId = KindId(u8::MAX);
    pub const NO_WAY: DirectionId = DirectionId(u8::MAX);

    /// A move of this rule with nothing filled in.
    pub const fn of(rule: MoveId) -> Self {
        let (place, kind) = (Self::NO_PLACE, Self::NO_KIND);
        Self {
            rule,
            from: place,
            to: place,
            victim: place,
            piece: kind,
            becomes: kind,
            way: Self::NO_WAY,
            choices: [0; 2],
        }
    }

    pub fn from(&self) -> Option<PlaceId> {
        (self.from != Self::NO_PLACE).then_some(self.from)
    }

    pub fn to(&self) -> Option<PlaceId> {
        (self.to != Self::NO_PLACE).then_some(self.to)
    }

    pub fn victim(&self) -> Option<PlaceId> {
        (self.victim != Self::NO_PLACE).then_some(self.victim)
    }

    pub fn piece(&self) -> Option<KindId> {
        (self.piece != Self::NO_KIND).then_some(self.piece)
    }

    pub fn becomes(&self) -> Option<KindId> {
        (self.becomes != Self::NO_KIND).then_some(self.becomes)
    }
}

/// The faces of one throw, highest first, so that alike dice are one outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dice {
    faces: [u8; limits::DICE_IN_A_THROW],
    len: u8,
}

impl Dice {
    /// `None` if there are more than a throw can have.
    #[inline]
    pub fn new(faces: &[u8]) -> Option<Self> {
        let mut dice = Self { len: faces.len() as u8, ..Self::default() };
        match (dice.faces.get_mut(..faces.len())?, faces) {
            ([only], [face]) => *only = *face,
            (used, _) => {
                used.copy_from_slice(faces);
                used.sort_unstable_by(|a, b| b.cmp(a));
            }
        }
        Some(dice)
    }

    pub fn faces(&self) -> &[u8] {
        &self.faces[..usize::from(self.len)]
    }
}
