//! A rule file as it was written. No name has been looked up yet.
//!
//! Each `Invalid` stands for text whose mistake the parser has already reported.

use houserules_rules::Span;
pub use houserules_rules::Verdict;
pub use houserules_rules::body::{Aspect, Event, Per};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub declarations: Vec<Declaration>,
    pub comments: Vec<Span>,
}

/// A word, folded by [`fold_name`](crate::fold_name) so that equal names have equal text.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// What stands between quotes, with each line break and the indent after it as one space. The span has the quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeclarationKind {
    /// `game "Title" or "Other name"`. There is at least one title, unless a mistake was reported.
    Game(Vec<Text>),
    /// `extends a, "../b.game"`, on a line of its own or after the titles. The capitals are as written.
    Extends(Vec<Text>),
    About(Text),
    Remove(Vec<Name>),
    Item(Box<Item>),
    Example(Example),
    /// The names are those that it might have declared.
    Invalid(Vec<Name>),
}

/// `replace kind name(parameters) per … "Sentence." as "…" if condition: body`, of which most parts may be missing.
///
/// Any kind may come with any parts and any body: it is for the checker to say which belong together.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub replaces: bool,
    /// `None` in `replace name …`, which keeps the kind of what it replaces.
    pub kind: Option<ItemKind>,
    /// For `players`, `board`, `dice` and `turn`, that word itself.
    pub name: Name,
    pub parameters: Vec<Name>,
    pub per: Vec<(Per, Span)>,
    /// The word `once`.
    pub once: Option<Span>,
    pub sentence: Option<Text>,
    /// The text after `as`.
    pub written: Option<Text>,
    pub condition: Option<Expr>,
    /// With [`BodyKind::Invalid`], parts of the heading may be missing too.
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Note,
    Option,
    Players,
    Board,
    Area,
    Piece,
    Cards,
    Pile,
    Dice,
    Setup,
    Show,
    Counter,
    Mark,
    Move,
    Rule,
    Turn,
    Define,
}

impl ItemKind {
    pub const ALL: [Self; 17] = {
        use ItemKind::*;
        [
            Note, Option, Players, Board, Area, Piece, Cards, Pile, Dice, Setup, Show, Counter, Mark, Move, Rule, Turn,
            Define,
        ]
    };

    pub fn word(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Option => "option",
            Self::Players => "players",
            Self::Board => "board",
            Self::Area => "area",
            Self::Piece => "piece",
            Self::Cards => "cards",
            Self::Pile => "pile",
            Self::Dice => "dice",
            Self::Setup => "setup",
            Self::Show => "show",
            Self::Counter => "counter",
            Self::Mark => "mark",
            Self::Move => "move",
            Self::Rule => "rule",
            Self::Turn => "turn",
            Self::Define => "define",
        }
    }

    pub fn of_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.word() == word)
    }

    /// A game has one of these at most, so it has no name of its own.
    pub fn is_single(self) -> bool {
        matches!(self, Self::Players | Self::Board | Self::Dice | Self::Turn)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub kind: BodyKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BodyKind {
    /// One value. `50 in 1..1000` of an option or a counter is an [`Operator::In`], and `players 2..8` a range.
    Value(Expr),
    /// Two or more values with commas between, as in a setup. See [`Body::placements`].
    Values(Vec<Expr>),
    Block(Block),
    /// `players white, black turned 180`
    Seats(Vec<Seat>),
    /// `players 2..4 turned 90`
    Spread {
        count: Expr,
        turned: Expr,
    },
    /// `random [rook, king] on rank 1 where condition`, as a setup. See [`Body::placements`].
    Shuffle {
        placement: Expr,
        condition: Option<Expr>,
    },
    /// `[clubs, hearts] by [7..10, jack]`
    Pack {
        suits: Expr,
        ranks: Expr,
    },
    Board(Board),
    Move(Move),
    Rule(Rule),
    Invalid,
}

impl Body {
    /// The body read as a setup. The error is the part that is not of the form `pieces on places`.
    pub fn placements(&self) -> Result<Vec<Placement>, Span> {
        let values = match &self.kind {
            BodyKind::Value(value) | BodyKind::Shuffle { placement: value, .. } => std::slice::from_ref(value),
            BodyKind::Values(values) => values,
            _ => return Err(self.span),
        };
        let placement = |value: &Expr| {
            let (pieces, places) = value.split(&[Operator::On, Operator::In]).ok_or(value.span)?;
            Ok(Placement { pieces, places, under: false })
        };
        values.iter().map(placement).collect()
    }
}

/// `2 white man on rank 1`, in a setup or after `put`.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// The kind, or an [`ExprKind::Beside`] that has a number or a player as well.
    pub pieces: Expr,
    pub places: Expr,
    pub under: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    pub name: Name,
    pub turned: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub shape: Shape,
    /// The places after `where`.
    pub only: Option<Expr>,
    pub shared: Option<Span>,
    pub stacked: Option<Span>,
    pub numbered: Option<Span>,
    /// The corner after `numbered from`.
    pub first_corner: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Grid { files: Expr, ranks: Expr, hex: bool },
    Track(Expr),
}

/// `choose … then action where condition { block }`. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Move {
    pub choices: Vec<Choice>,
    pub action: Option<Action>,
    pub condition: Option<Expr>,
    pub block: Option<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub name: Name,
    pub among: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// With no legs, the piece goes straight there.
    Goes {
        pieces: Expr,
        legs: Vec<Leg>,
        to: Expr,
    },
    Put(Placement),
    Take(Expr),
}

/// `goes directions by n over … via … take …`
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    pub directions: Expr,
    pub by: Option<Expr>,
    pub passes: Vec<Pass>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    pub kind: PassKind,
    pub places: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassKind {
    Over,
    Via,
    Take,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    ForbidMove(Expr),
    ForbidTurn(Expr),
    Prefer {
        condition: Expr,
        per: Vec<Expr>,
    },
    Most {
        value: Expr,
        fewest: bool,
        condition: Option<Expr>,
    },
    Becomes {
        pieces: Expr,
        kinds: Expr,
    },
    /// `after move if condition { block }`
    Trigger {
        event: Event,
        condition: Option<Expr>,
        block: Block,
    },
    Ending {
        verdict: Verdict,
        adjudicated: bool,
        condition: Expr,
    },
    Hide(Vec<Subject>),
}

/// Something to hide or to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// With its first word, which a file may have as a name of its own.
    pub aspect: Option<(Aspect, Name)>,
    pub things: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    Move {
        random: bool,
        filter: MoveFilter,
        exit: Option<Exit>,
    },
    Roll {
        dice: Expr,
        exit: Option<Exit>,
    },
    Keep {
        exit: Option<Exit>,
    },
    Stop,
    /// `else if` is an `otherwise` that holds one `If`.
    If {
        condition: Expr,
        then: Block,
        otherwise: Option<Block>,
    },
    While {
        condition: Expr,
        block: Block,
    },
    Repeat {
        times: Expr,
        block: Block,
    },
    /// `for name in things where condition`, or without a name `for players where condition`.
    For {
        name: Option<Name>,
        things: Expr,
        condition: Option<Expr>,
        block: Block,
    },
    /// The target is a name, or `name of something`.
    Assign {
        target: Expr,
        change: Change,
        value: Expr,
    },
    Put(Placement),
    Remove(Expr),
    Goes {
        pieces: Expr,
        to: Expr,
    },
    Becomes {
        pieces: Expr,
        what: Expr,
    },
    Shuffle(Expr),
    /// `deal amount from cards to piles`
    Deal {
        amount: Expr,
        cards: Expr,
        to: Expr,
    },
    /// Without `to`, it is shown to all.
    Show {
        subjects: Vec<Subject>,
        to: Option<Expr>,
    },
    /// `advance`, `miss(2)` or `flick(…)`.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    Invalid,
}

/// What follows `move` in a step or after `can`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MoveFilter {
    pub name: Option<Name>,
    pub from: Option<Expr>,
    pub condition: Option<Expr>,
}

/// `or stop`, `or pass`, `else stop` or `else pass` after a step, or `may` before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// `or`: the player may choose it although there is a move.
    pub optional: bool,
    pub pass: bool,
    /// `may`: only this step is left out, and the turn goes on.
    pub skip: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Set,
    Add,
    Subtract,
}

/// Brackets leave no node. No tree is deeper than [`DEPTH`](crate::DEPTH), so it is safe to recurse on one.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// From 0 to the limit on numbers.
    Number(i32),
    /// `yes` or `no`.
    Truth(bool),
    Text(String),
    /// Also `e4`, `from`, `to`, `piece`, `board`, `players` and `dice`.
    Name(Name),
    /// Also `rank 8` and `file 1..3`.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    List(Vec<Expr>),
    /// Two or more words side by side: `own king`, `9 man`, `black [rook, knight]`.
    Beside(Vec<Expr>),
    /// `a -> b -> c`
    Route(Vec<Expr>),
    Unary(Unary, Box<Expr>),
    /// `of` groups to the right, and all others to the left.
    Binary(Operator, Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `name in things where condition`, or without a name `things where condition`.
    Where {
        name: Option<Name>,
        things: Box<Expr>,
        condition: Box<Expr>,
    },
    /// `item for name in things where condition`, which is the same list in square brackets as in a call.
    For {
        item: Box<Expr>,
        name: Name,
        things: Box<Expr>,
        condition: Option<Box<Expr>>,
        /// In `x for a in … for b in …` the item is the loop over `b`, and all that it gives joins one list.
        is_nested: bool,
    },
    CanMove(Box<MoveFilter>),
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    No,
    Afterwards,
    Minus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Except,
    On,
    In,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Of,
}

impl Expr {
    /// The same text with one more word before it.
    pub fn after(mut self, word: Name) -> Self {
        let span = word.span.to(self.span);
        let kind = match self.kind {
            ExprKind::Binary(operator, left, right)
                if operator != Operator::Of && left.span.start == self.span.start =>
            {
                ExprKind::Binary(operator, left.after(word).into(), right)
            }
            ExprKind::Where { name: None, things, condition } => {
                ExprKind::Where { name: None, things: things.after(word).into(), condition }
            }
            other => {
                self.kind = other;
                ExprKind::Beside(vec![Self { span: word.span, kind: ExprKind::Name(word) }, self])
            }
        };
        Self { kind, span }
    }

    /// What stands before the first of these operators and all that follows it: `a on b except c` gives `a` and
    /// `b except c`.
    pub fn split(&self, at: &[Operator]) -> Option<(Self, Self)> {
        let ExprKind::Binary(operator, left, right) = &self.kind else { return None };
        // A left side that starts later than the whole is in brackets, and stays in one piece.
        if left.span.start == self.span.start
            && let Some((first, rest)) = left.split(at)
        {
            let span = rest.span.to(self.span);
            return Some((first, Self { kind: ExprKind::Binary(*operator, rest.into(), right.clone()), span }));
        }
        at.contains(operator).then(|| ((**left).clone(), (**right).clone()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub title: Text,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub kind: LineKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LineKind {
    /// The value is as `--set` would give it.
    Set {
        option: Name,
        value: Text,
    },
    Position(Text),
    After(Text),
    Moves(Text),
    MoveCount(usize),
    Allow(Text),
    Forbid(Text),
    Turn(Name),
    Win(Vec<Name>),
    Draw,
    Score(Vec<i32>),
    Invalid,
}
