//! Numbers, players, kinds and lists, as phrases.

use houserules_rules::EntryKind;
use houserules_rules::body::{Function, Later, Noun, Op, Term};

use crate::cards::is_listed;
use crate::english::{indefinite, ordinal, plural, series, spoken};
use crate::names::player_title;
use crate::reader::{Reader, Who};
use crate::settle::number;
use crate::sorts::Sort;

impl Reader<'_> {
    /// A phrase for a term of any sort.
    pub fn value(&self, term: &Term) -> String {
        let is_worked_out = matches!(term.op, Op::If | Op::Local(_) | Op::Function(Function::Pick));
        match self.sort(term) {
            _ if is_worked_out => self.other_value(term),
            Sort::Place | Sort::Pieces | Sort::Cards => self.things(term).all(),
            Sort::Way => format!("the way {}", self.heading(term)),
            Sort::Truth if !matches!(term.op, Op::Truth(_)) => format!("whether {}", self.clause(term)),
            _ => self.other_value(term),
        }
    }

    /// The same, in brackets if it could be taken to run on into the words round it.
    pub fn operand(&self, term: &Term) -> String {
        let text = self.value(term);
        let is_choice = term.op == Op::Function(Function::Pick) && number(&term[0]).is_none();
        let runs_on =
            is_choice || matches!(term.op, Op::If | Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder);
        if runs_on { format!("({text})") } else { text }
    }

    /// Words a term by its own form, and never hands it on whole.
    pub fn other_value(&self, term: &Term) -> String {
        let operand = |index: usize| self.operand(&term[index]);
        // A sum is read from left to right, as it is worked out.
        let first = || if matches!(term[0].op, Op::Add | Op::Subtract) { self.value(&term[0]) } else { operand(0) };
        match &term.op {
            _ if let Some(value) = self.card_value(term) => value,
            Op::Number(number) if *number < 0 => format!("minus {}", number.unsigned_abs()),
            Op::Number(number) => number.to_string(),
            Op::Truth(holds) => if *holds { "yes" } else { "no" }.into(),
            Op::Text(text) => format!("“{text}”"),
            Op::Word(word) => format!("“{}”", spoken(word)),
            Op::Square(name) => name.clone(),
            Op::Player(name) => player_title(name),
            Op::Later(Later::TurnNumber) => "the number of the turn".into(),
            Op::Later(Later::GameNumber) => "the number of the game".into(),
            Op::Later(Later::Winners) => "the winners".into(),
            Op::Local(_) => self.local(term),
            Op::Noun(noun) => self.noun(*noun, term),
            Op::Declared(_) => self.name(term),
            Op::Function(function) => self.call(*function, term),
            Op::Add => format!("{} plus {}", first(), operand(1)),
            Op::Subtract => format!("{} minus {}", first(), operand(1)),
            Op::Multiply => format!("{} times {}", operand(0), operand(1)),
            Op::Divide => format!("{} divided by {}, rounded down", operand(0), operand(1)),
            Op::Remainder => format!("the remainder when {} is divided by {}", operand(0), operand(1)),
            Op::Minus if self.word(&term[0]) == "best" && term[0][0].op == Op::Minus => {
                self.best("lowest", &term[0][0][0])
            }
            Op::Minus => format!("minus {}", operand(0)),
            Op::Range => format!("{} to {}", operand(0), operand(1)),
            Op::List | Op::Values => self.items(term, "and"),
            Op::Or => self.items(term, "or"),
            Op::Except => format!("{} other than {}", self.value(&term[0]), operand(1)),
            Op::Of if self.is_per_place(&term[0]) => {
                format!("{} {}", self.value(&term[0]), self.things(&term[1]).whereabouts(self.place))
            }
            Op::Of => self.as_seen_by(self.who(&term[1]), || self.value(&term[0])),
            Op::If => {
                let rest = if term[2].op == Op::If { "" } else { "and otherwise " };
                format!("{} if {}, {rest}{}", operand(1), self.clause(&term[0]), self.value(&term[2]))
            }
            Op::Where if term[0].is_absent() && self.sort(&term[1]) != Sort::Player => {
                format!("{} (but only if {})", operand(1), self.clause(&term[2]))
            }
            Op::Where => format!("the {}", self.members(term, true)),
            Op::Each => {
                let among = self.for_each(term);
                format!("{} for {among}", self.in_loop(&term[0], &term[1], || self.operand(&term[3])))
            }
            Op::Nothing | Op::Absent => "nothing".into(),
            Op::Beside | Op::On => self.things(term).all(),
            Op::Route => format!("the route {}", self.route(term)),
            Op::And | Op::Not | Op::No | Op::Afterwards | Op::CanMove => format!("whether {}", self.clause(term)),
            Op::Equal | Op::NotEqual | Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual => {
                format!("whether {}", self.clause(term))
            }
            // The checker lets none of these stand for a value.
            Op::Block
            | Op::Play { .. }
            | Op::Roll
            | Op::Keep
            | Op::Exit { .. }
            | Op::Stop
            | Op::While
            | Op::Repeat
            | Op::For
            | Op::Set
            | Op::Increase
            | Op::Decrease
            | Op::Put { .. }
            | Op::Remove
            | Op::Goes
            | Op::Becomes
            | Op::Move
            | Op::Choose
            | Op::Leg
            | Op::Over
            | Op::Via
            | Op::Take
            | Op::ForbidMove
            | Op::ForbidTurn
            | Op::Prefer
            | Op::Most { .. }
            | Op::Trigger(_)
            | Op::Ending { .. }
            | Op::Hide
            | Op::ShuffleCards
            | Op::Deal
            | Op::Show
            | Op::Subject(_)
            | Op::Pack
            | Op::Seat(_)
            | Op::Board { .. }
            | Op::Grid { .. }
            | Op::Skip
            | Op::Spread
            | Op::Shuffle
            | Op::Later(_)
            | Op::Track => "nothing".into(),
        }
    }

    pub fn items(&self, term: &Term, joint: &str) -> String {
        let item =
            |item: &Term| if item.op == Op::List { format!("({})", self.value(item)) } else { self.operand(item) };
        series(&term.parts.iter().map(item).collect::<Vec<_>>(), joint)
    }

    pub fn who(&self, term: &Term) -> Who {
        match self.word(term) {
            "enemy" | "rivals" if self.rules.players.len() > 2 => Who("each other player".into()),
            _ if term.op == Op::Noun(Noun::Players) => Who("each player".into()),
            _ if term.op == Op::Noun(Noun::Playing) => Who("each player still in the game".into()),
            _ => Who(self.value(term)),
        }
    }

    /// Like `the same kind as the captured piece`, for a kind that is known only in play.
    pub fn kind(&self, term: &Term) -> String {
        match term.op {
            Op::Function(Function::Kind) => format!("the same kind as {}", self.piece_on(&term[0])),
            Op::Noun(Noun::Piece) => "the same kind as the moving piece".into(),
            Op::Local(_) => self.local(term),
            _ => format!("this kind: {}", self.other_value(term)),
        }
    }

    /// Like `the captured piece` or `the piece on e4`.
    pub fn piece_on(&self, place: &Term) -> String {
        let things = self.things(place);
        let is_piece =
            self.sort(place).is_pieces() || things.all().split(' ').take(3).any(|word| word.starts_with("piece"));
        match () {
            _ if is_piece || things.all() == "that piece" => things.all(),
            _ if things.is_one() => format!("the piece {}", things.whereabouts(self.place)),
            _ => format!("the pieces {}", things.whereabouts(self.place)),
        }
    }

    fn noun(&self, noun: Noun, term: &Term) -> String {
        match noun {
            Noun::Me => return self.me().0,
            Noun::Mover => "the player whose turn it is",
            Noun::Previous => "the player who has just moved",
            Noun::Next => "the next to move",
            Noun::Starter => "the starting player",
            Noun::Players => "the players",
            Noun::Playing => "the players still in the game",
            Noun::Dice => "the dice",
            Noun::Piece => "the moving piece",
            Noun::Way => "the direction of the move",
            Noun::RoundOver => "whether a round has just been completed",
            Noun::Repetitions => "the number of times that this position has arisen",
            Noun::Clock => "the number of minutes played",
            Noun::Board | Noun::Empty | Noun::From | Noun::To | Noun::Victim | Noun::Last => {
                return self.things(term).all();
            }
        }
        .into()
    }

    fn name(&self, term: &Term) -> String {
        let Some(id) = term.declared() else { return String::new() };
        match (self.declaration(id).kind, self.word(term)) {
            (EntryKind::Piece, _) => indefinite(&spoken(&self.declaration(id).name)),
            (EntryKind::Area | EntryKind::Pile | EntryKind::Counter | EntryKind::Mark, _) => self.called(id),
            (EntryKind::Option, _) => format!("the agreed “{}”", spoken(&self.declaration(id).name)),
            (EntryKind::Move, _) => self.gist(id),
            (_, "own") => self.me().0,
            (_, "opponent") => self.opponent().0,
            (_, "enemy" | "rivals") if self.rules.players.len() == 2 => self.opponent().0,
            (_, "enemy") => "the other players".into(),
            (_, "rivals") => "the other players still in the game".into(),
            (_, "seat") => self.me().owns("number in the playing order"),
            (_, "die") => {
                let mut steps = self.rules.entries.iter().flat_map(|entry| self.rules.body(entry).all());
                let several = steps.any(|step| step.op == Op::Roll && number(&step[0]) != Some(1));
                if several { "the total of the dice" } else { "the throw" }.into()
            }
            (_, "showing") => format!("the number of dice that show {}", self.operand(&term[0])),
            (_, "lowest") => self.extreme("lowest", "lower", &term[0]),
            (_, "best") => self.best("highest", &term[0]),
            _ => self.the_cited("", term),
        }
    }

    fn best(&self, most: &str, value: &Term) -> String {
        let text = self.as_seen_by(Who("any player".into()), || self.operand(value));
        match text.strip_prefix("any player's ") {
            Some(thing) => format!("the {most} {thing} of any player"),
            None => format!("the {most}, among all players, of {}", text.replace(" (for any player)", "")),
        }
    }

    fn extreme(&self, most: &str, more: &str, numbers: &Term) -> String {
        match numbers.op {
            Op::Noun(Noun::Dice) => format!("the {most} die"),
            Op::Later(Later::Ends) => format!("the {more} end of {}", self.one_card(&numbers[0])),
            Op::List if numbers.parts.len() == 2 => format!("the {more} of {}", self.value(numbers)),
            Op::Each => {
                let item = self.in_loop(&numbers[0], &numbers[1], || self.operand(&numbers[3]));
                format!("the {most}, over {}, of {item}", self.for_each(numbers))
            }
            _ => format!("the {most} of {}", self.value(numbers)),
        }
    }

    fn call(&self, function: Function, term: &Term) -> String {
        let of = &term[0];
        match function {
            Function::Count => format!("the number of {}", self.members(of, true)),
            Function::Depth => format!("the number of {}, counting all that lie in columns", self.things(of).several()),
            Function::Sum
                if of.op == Op::Each
                    && of[2].is_absent()
                    && self.sort(&of[1]) == Sort::Cards
                    && self.cards(&of[1]).is_one() =>
            {
                self.name_local(&of[0], Sort::Cards, self.cards(&of[1]).all());
                self.operand(&of[3])
            }
            Function::Sum if of.op == Op::Later(Later::Ends) => {
                format!("the number of spots on {}", self.one_card(&of[0]))
            }
            Function::Sum if of.op == Op::Each => format!(
                "the total, over {}, of {}",
                self.for_each(of),
                self.in_loop(&of[0], &of[1], || self.operand(&of[3]))
            ),
            Function::Sum => format!("the total of {}", self.value(of)),
            Function::Highest => self.extreme("highest", "higher", of),
            Function::Pick => self.picked(of, &term[1]),
            Function::Rank | Function::File if self.sort(term) == Sort::Place => self.things(term).all(),
            Function::Rank => format!("the rank of {}", self.value(of)),
            Function::File => format!("the file of {}", self.value(of)),
            Function::Number if self.sort(of) == Sort::Player => self.who(of).owns("number in the playing order"),
            Function::Number if self.sort(of).is_pieces() => format!("the position of {}", self.things(of).all()),
            Function::Number => format!("the number of {}", self.things(of).all()),
            Function::Kind => format!("the kind of {}", self.piece_on(of)),
            Function::Owner => format!("the owner of {}", self.piece_on(of)),
            Function::Longest => {
                format!(
                    "the length of the longest unbroken line of {} {}",
                    self.things(of).several(),
                    self.heading(&term[1])
                )
            }
            Function::Offset => format!("the way {}", self.heading(term)),
            Function::Ahead | Function::Ray => self.things(term).all(),
            Function::Reach if of.op == Op::Each => self.things(term).all(),
            Function::Reach => format!("all that is within reach of {}", self.value(of)),
            Function::Attacked => format!("whether {}", self.clause(term)),
            Function::Flick => "nothing".into(),
        }
    }

    fn picked(&self, which: &Term, list: &Term) -> String {
        match number(which) {
            Some(nth) if list.op == Op::Noun(Noun::Dice) => format!("the {} highest die", ordinal(nth)),
            Some(nth) => format!("the {} of {}", ordinal(nth), self.value(list)),
            None if list.op == Op::List => {
                format!(
                    "{} (the first if {} is 1, the second if it is 2, and so on)",
                    self.items(list, "or"),
                    self.value(which)
                )
            }
            None => format!(
                "one of {} (the first if {} is 1, the second if it is 2, and so on)",
                self.value(list),
                self.value(which)
            ),
        }
    }

    /// Like `players who have no king`, with no article: a plural to count, or a singular to follow "a" or "each".
    pub fn members(&self, term: &Term, is_plural: bool) -> String {
        self.members_named(&Term::default(), term, is_plural)
    }

    pub fn members_named(&self, name: &Term, term: &Term, is_plural: bool) -> String {
        let sort = self.sort(term);
        let noun = if is_plural { plural(&self.loop_noun(name, sort)) } else { self.loop_noun(name, sort) };
        match (&term.op, sort) {
            (_, Sort::Suit | Sort::Rank) if !is_listed(term) && is_plural => self.cards(term).several(),
            (Op::Except, Sort::Suit | Sort::Rank | Sort::Player) if is_listed(term) || self.are_several(&term[0]) => {
                format!("{} other than {}", self.members_named(name, &term[0], is_plural), self.operand(&term[1]))
            }
            (
                Op::Where,
                Sort::Word
                | Sort::Player
                | Sort::Number
                | Sort::Dice
                | Sort::Way
                | Sort::Kind
                | Sort::Suit
                | Sort::Rank,
            ) => {
                let (among, clause) = (self.members_named(&term[0], &term[1], is_plural), self.such_that(term));
                let verbs = [("who is ", "who are "), ("who has ", "who have ")].into_iter().filter(|_| is_plural);
                format!("{among} {}", verbs.fold(clause, |text, (one, many)| text.replacen(one, many, 1)))
            }
            (Op::Noun(Noun::Players | Noun::Dice) | Op::Later(Later::Suits | Later::Ranks), _) => noun,
            (_, Sort::Dice) if is_plural && let Some(held) = self.value(term).strip_prefix("the dice ") => {
                format!("dice {held}")
            }
            (Op::Later(Later::Winners), _) => if is_plural { "winners" } else { "winning player" }.into(),
            (Op::Noun(Noun::Playing), _) => format!("{noun} still in the game"),
            _ if self.word(term) == "rivals" => format!("other {noun} still in the game"),
            (Op::Range, Sort::Number) => format!("{noun} from {}", self.value(term)),
            (Op::List, Sort::Kind | Sort::Player)
            | (_, Sort::Number | Sort::Dice | Sort::Word | Sort::Suit | Sort::Rank) => {
                format!("{noun} among {}", self.value(term))
            }
            (_, Sort::Way) => match self.heading(term) {
                heading if heading == "in any direction" => noun,
                heading => format!("{noun} {heading}"),
            },
            _ if is_plural => self.things(term).several(),
            _ => {
                let things = self.things(term);
                things
                    .bare(false)
                    .filter(|bare| bare.0.is_none())
                    .map_or_else(|| format!("one of {}", things.all()), |bare| bare.1)
            }
        }
    }

    /// Like `each player who has no king`, for the head of a loop.
    pub fn for_each(&self, term: &Term) -> String {
        let (name, things, condition) = (&term[0], &term[1], &term[2]);
        let each = match self.sort_of_loop(name, things) {
            Sort::Place | Sort::Pieces | Sort::Cards => self.things(things).each(),
            Sort::Player if matches!(self.word(things), "opponent" | "enemy") || matches!(things.op, Op::Player(_)) => {
                self.who(things).0
            }
            Sort::Player if things.op == Op::If => format!("one player ({})", self.value(things)),
            Sort::Player
                if !matches!(things.op, Op::Noun(Noun::Players | Noun::Playing) | Op::Where | Op::Later(_))
                    && self.word(things) != "rivals"
                    && !(things.op == Op::Except && self.are_several(&things[0])) =>
            {
                self.value(things)
            }
            _ => format!("each {}", self.members_named(name, things, false)),
        };
        if condition.is_absent() {
            return each;
        }
        format!("{each} {}", self.such_that(term))
    }
}
