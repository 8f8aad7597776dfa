//! Steps, as clauses that say what happens.

use houserules_rules::EntryKind;
use houserules_rules::body::{Function, Later, Noun, Op, Term};

use crate::english::{cardinal, indefinite, of_it, of_the_last, plural, sentence, series, so_many, spoken};
use crate::moves::answers;
use crate::reader::{Reader, Who};
use crate::settle::{does_nothing, is_nothing, number};
use crate::sorts::Sort;

impl Reader<'_> {
    /// One sentence for each step of a block. The first goes on from `opening`.
    pub fn sentences(&self, opening: &str, block: &Term) -> String {
        let steps = if block.op == Op::Block { &block.parts[..] } else { std::slice::from_ref(block) };
        let mut said = steps.iter().map(|step| self.step(step));
        let first = sentence(&format!("{opening}{}", said.next().unwrap_or_else(|| "nothing happens".into())));
        let rest = said.zip(["then ", "next, ", "after that, "].iter().cycle()).map(|(step, then)| {
            sentence(&if step.starts_with("if ") || step.starts_with("for ") { step } else { format!("{then}{step}") })
        });
        std::iter::once(first).chain(rest).collect::<Vec<_>>().join(" ")
    }

    /// A block inside a sentence. It is in brackets where a reader could not tell how far it goes.
    pub fn inner(&self, block: &Term) -> String {
        let steps = if block.op == Op::Block { &block.parts[..] } else { std::slice::from_ref(block) };
        let said: Vec<_> = steps.iter().map(|step| self.step(step)).collect();
        let has_scope = |step: &Term| matches!(step.op, Op::If | Op::While | Op::For | Op::Repeat);
        match steps {
            [] => "nothing happens".into(),
            [only] if only.op != Op::If || only[2].is_absent() => said.concat(),
            [rest @ .., last]
                if !rest.is_empty()
                    && !rest.iter().any(has_scope)
                    && last.op != Op::For
                    && (last.op != Op::If || last[2].is_absent()) =>
            {
                series(&said, "and")
            }
            _ => format!("this happens ({})", said.join("; ")),
        }
    }

    fn step(&self, step: &Term) -> String {
        let me = self.me();
        match &step.op {
            _ if let Some(said) = self.card_step(step) => said,
            Op::Show => self.showing(step),
            Op::Block => self.inner(step),
            Op::Play { random: true } => format!("chance makes {} for {}", self.some_move(step), me.0),
            Op::Play { .. }
                if let Some(answers) = step[0].declared().and_then(|id| answers(self.declaration(id).body())) =>
            {
                self.with_exit(&format!("answer {}", self.items(answers, "or")), &step[3])
            }
            Op::Play { .. } if let Some(removal) = self.removal(step) => self.with_exit(&removal, &step[3]),
            Op::Later(Later::Restart) => "the game is set up again for another".into(),
            Op::Later(Later::ChangeSides) => "the players change sides".into(),
            Op::Play { random: false } => self.with_exit(&format!("make {}", self.some_move(step)), &step[3]),
            Op::Roll => {
                let dice = match number(&step[0]) {
                    Some(count) => so_many(count, "die"),
                    None => format!("as many dice as {}", self.operand(&step[0])),
                };
                self.with_exit(&format!("throw {dice}"), &step[1])
            }
            Op::Keep => self.with_exit("keep any of the dice and throw the others again", &step[0]),
            Op::Stop => "the turn ends".into(),
            Op::If if does_nothing(&step[1]) => format!("if {}, {}", self.guard(&step[0], false), self.inner(&step[2])),
            Op::If => {
                let start = format!("if {}, {}", self.guard(&step[0], true), self.inner(&step[1]));
                match &step[2].parts[..] {
                    _ if does_nothing(&step[2]) => start,
                    [only] if step[2].op == Op::Block && only.op == Op::If => {
                        format!("{start}; otherwise, {}", self.step(only))
                    }
                    _ if step[2].op == Op::If => format!("{start}; otherwise, {}", self.step(&step[2])),
                    _ if step[1].op != Op::Block && step[1][0] == step[2][0] => {
                        format!(
                            "{start}; otherwise {}",
                            self.inner(&step[2]).replacen(&self.value(&step[2][0]), "it", 1)
                        )
                    }
                    _ => format!("{start}; otherwise {}", self.inner(&step[2])),
                }
            }
            Op::While => format!("for as long as {}, {}", self.guard(&step[0], true), self.inner(&step[1])),
            Op::Repeat => match number(&step[0]) {
                Some(times) => format!("{} times over, {}", cardinal(times), self.inner(&step[1])),
                None => format!("as many times as {}, {}", self.operand(&step[0]), self.inner(&step[1])),
            },
            Op::For => {
                let each = self.for_each(step);
                match step[0].is_absent() && !each.starts_with("each ") && step[1].op != Op::If && step[2].is_absent() {
                    true => self.as_seen_by(Who(each), || self.inner(&step[3])),
                    false => format!("for {each}, {}", self.in_loop(&step[0], &step[1], || self.inner(&step[3]))),
                }
            }
            Op::Set | Op::Increase | Op::Decrease => self.change(step),
            Op::Put { under: false } if !self.things(&step[1]).is_one() && self.sort(&step[1]) == Sort::Place => {
                me.does(&format!("put {} on {}", self.new_pieces(&step[0], false), self.things(&step[1]).each()))
            }
            Op::Put { under } => me.does(&format!("put {}", self.placing(step, *under))),
            Op::Remove => self.passive(&step[0], "taken off the board"),
            Op::Goes if step[1].op == Op::Function(Function::Ahead) && step[1][0] == step[0] => {
                self.passive(&step[0], &format!("moved {}", self.stride(&step[1][1], &step[1][2])))
            }
            Op::Goes => self.passive(&step[0], &format!("moved to {}", self.destination(&step[1]))),
            Op::Becomes if self.sort(&step[1]) == Sort::Player => {
                self.passive(&step[0], &format!("changed into {}", self.who(&step[1]).owns("colour")))
            }
            Op::Becomes => self.passive(&step[0], &format!("changed into {}", self.new_piece(&step[1]))),
            Op::Function(Function::Flick) => {
                let [angle, distance, radius, bounce] = [1, 2, 3, 4].map(|index| self.operand(&step[index]));
                format!(
                    "{} is flicked at an angle of {angle} in degrees, hard enough to slide {distance} hundredths of a \
                    square (discs have a radius of {radius} hundredths, and bounce apart at {bounce} percent of their speed)",
                    self.piece_on(&step[0])
                )
            }
            Op::Declared(_) => format!("the steps of {} follow", self.cite(step)),
            _ => "nothing happens".into(),
        }
    }

    /// Like `remove an enemy man`, for a step that calls for a move which does only that.
    fn removal(&self, step: &Term) -> Option<String> {
        let body = self.declaration(step[0].declared()?).body();
        let is_plain = body[0].op == Op::Take
            && !self.is_with_cards(&body[0])
            && body.parts.len() == 3
            && step[1].is_absent()
            && step[2].is_absent();
        is_plain.then(|| format!("remove {}", self.things(&self.settled(&body[0][0])).one()))
    }

    /// In a turn, what a condition says of the move is said of the last one.
    fn guard(&self, condition: &Term, holds: bool) -> String {
        let clause = self.claim(condition, holds);
        if self.declaration(self.subject).kind == EntryKind::Turn { of_the_last(&clause) } else { clause }
    }

    pub fn destination(&self, places: &Term) -> String {
        match self.things(places).one() {
            hand if hand == "hand" => "its owner's hand".into(),
            other => other,
        }
    }

    fn passive(&self, pieces: &Term, done: &str) -> String {
        let things = self.things(pieces);
        match self.piece_on(pieces) {
            subject if things.is_one() => format!("{subject} is {done}"),
            subject if subject == things.all() => format!("{} is {done}", things.each()),
            subject => format!("{} is {done}", subject.replacen("the pieces", "any piece", 1)),
        }
    }

    fn with_exit(&self, action: &str, exit: &Term) -> String {
        let me = self.me();
        match exit.op {
            Op::Exit { optional: true, pass } => {
                format!("{}, or {} instead", me.does(&format!("may {action}")), if pass { "pass" } else { "stop" })
            }
            Op::Skip => me.does(&format!("may {action}")),
            Op::Exit { pass: true, .. } => format!("{} (with no such move, {})", me.does(action), me.does("pass")),
            Op::Exit { .. } => format!("{} (with no such move, the turn ends)", me.does(action)),
            _ => me.does(action),
        }
    }

    /// Like `a capture with the same piece`, for what narrows a move.
    pub fn some_move(&self, filter: &Term) -> String {
        if let (true, Some((kinds, None))) = (filter[0].is_absent() && filter[1].is_absent(), self.by_kind(&filter[2]))
        {
            return format!("a move with {kinds}");
        }
        let named = |term: &Term| self.named(term, EntryKind::Move).and(term.declared()).map(|id| self.gist(id));
        let choices = if filter[2].op == Op::Or { &filter[2].parts[..] } else { std::slice::from_ref(&filter[2]) };
        if filter[0].is_absent()
            && filter[1].is_absent()
            && let Some(moves) = choices.iter().map(named).collect::<Option<Vec<_>>>()
        {
            return series(&moves, "or");
        }
        let is_capture = self.word(&filter[2]) == "captures";
        let mut text = match filter[0].declared() {
            Some(id) => self.gist(id),
            None if is_capture => "a capture".into(),
            None => "a move".into(),
        };
        match filter[1].op {
            Op::Absent => {}
            Op::Noun(Noun::Board) => text += " with a piece on the board",
            Op::Noun(Noun::Last | Noun::To) => text += " with the piece that has just moved",
            _ if self.sort(&filter[1]).is_pieces() || self.sort(&filter[1]) == Sort::Cards => {
                text += &format!(" with {}", self.things(&filter[1]).one())
            }
            _ => text += &format!(" from {}", self.things(&filter[1]).one()),
        }
        if !filter[2].is_absent() && (!is_capture || !filter[0].is_absent()) {
            let clause = of_it(&self.clause(&filter[2]));
            text += &clause
                .strip_prefix("it ")
                .map_or_else(|| format!(" in which {clause}"), |rest| format!(" that {rest}"));
        }
        text
    }

    /// A condition on a move as the kinds that it is about, like `a rook or bishop`, and the rest of it.
    pub fn by_kind(&self, condition: &Term) -> Option<(String, Option<Term>)> {
        let mut parts = if condition.op == Op::And { condition.parts.clone() } else { vec![condition.clone()] };
        let is_kinds = |kinds: &Term| {
            kinds.all().all(|part| matches!(part.op, Op::Or | Op::List) || self.named(part, EntryKind::Piece).is_some())
        };
        let is_test = |part: &Term| {
            matches!(part.op, Op::Equal | Op::On)
                && part[0].op == Op::Noun(Noun::Piece)
                && part.parts.len() == 2
                && is_kinds(&part[1])
        };
        let test = parts.remove(parts.iter().position(is_test)?);
        let rest = if parts.len() > 1 { Some(Term::new(Op::And, parts, condition.span)) } else { parts.pop() };
        Some((self.things(&test[1]).one(), rest))
    }

    /// Like `a queen`, or `a piece of the chosen kind`.
    pub fn new_piece(&self, kinds: &Term) -> String {
        if kinds.op == Op::If { self.operand(kinds) } else { self.things(kinds).one() }
    }

    /// Like `two men on e4`.
    pub fn placing(&self, put: &Term, under: bool) -> String {
        let places = self.things(&put[1]);
        let there = if under {
            format!("under the column {}", places.whereabouts(self.place))
        } else {
            places.whereabouts(self.place)
        };
        format!("{} {there}", self.new_pieces(&put[0], false))
    }

    /// Like `a man`, `nine men` or `a black rook`. `each` says that they fill several places.
    pub fn new_pieces(&self, pieces: &Term, each: bool) -> String {
        let words = if pieces.op == Op::Beside { &pieces.parts[..] } else { std::slice::from_ref(pieces) };
        let of_sort = |sort| words.iter().find(|word| self.sort(word) == sort);
        let owner = of_sort(Sort::Player).map(|owner| format!(" for {}", self.value(owner))).unwrap_or_default();
        let kind = of_sort(Sort::Kind).or(of_sort(Sort::Unknown)).unwrap_or(pieces);
        let name = self.named(kind, EntryKind::Piece).map(|kind| spoken(&kind.name));
        let text = match (of_sort(Sort::Number), name) {
            (None, Some(name)) => indefinite(&name),
            (Some(count), Some(name)) => match number(count) {
                Some(count) => so_many(count, &name),
                None => format!("as many {} as {}", plural(&name), self.operand(count)),
            },
            (_, None) if kind.op == Op::List && each => {
                let item = |item: &Term| if is_nothing(item) { "a gap".into() } else { self.value(item) };
                series(&kind.parts.iter().map(item).collect::<Vec<_>>(), "and")
            }
            (None, None) => self.new_piece(kind),
            (Some(count), None) => format!("{} times {}", self.operand(count), self.new_piece(kind)),
        };
        text + &owner
    }

    fn change(&self, step: &Term) -> String {
        let (target, value) = (&step[0], &step[1]);
        let changed = |op: Op, value: &Term| Term::new(op, [target.clone(), value.clone()], step.span);
        match (&step.op, &value.op) {
            (Op::Set, Op::Add) if value[0] == *target => return self.change(&changed(Op::Increase, &value[1])),
            (Op::Set, Op::Subtract) if value[0] == *target => return self.change(&changed(Op::Decrease, &value[1])),
            (Op::Set, _) if value == target => return format!("{} stays as it is", self.value(target)),
            _ => {}
        }
        match (self.sort(target), &step.op) {
            (Sort::Truth, _) if matches!(value.op, Op::Truth(_) | Op::Nothing) => {
                let claim = self.claim(target, value.op == Op::Truth(true));
                claim
                    .strip_prefix("it is not so")
                    .map_or_else(|| format!("from now on {claim}"), |rest| format!("it is no longer so{rest}"))
            }
            (Sort::Truth, _) => format!(
                "it is noted that {} if {}, and otherwise that this is not so",
                self.clause(target),
                self.clause(value)
            ),
            (Sort::Place | Sort::Cards, _) => self.marking(step),
            (Sort::Dice, _) if target.op != Op::Noun(Noun::Dice) => self.holding(step),
            (Sort::Dice, Op::Increase) => format!("a die showing {} is added to the dice", self.operand(value)),
            (Sort::Dice, Op::Decrease) => format!("a die showing {} is used up", self.operand(value)),
            (Sort::Dice, _) if is_nothing(value) => "all the dice are used up".into(),
            (Sort::Dice, _) => format!("the dice are set to {}", self.value(value)),
            _ if target.op == Op::Noun(Noun::Next) && self.is_me(value) => self.me().does("have the next turn"),
            _ if target.op == Op::Noun(Noun::Next) => self.one_of(value).does("have the next turn"),
            _ if target.op == Op::Later(Later::Winners) => match step.op {
                Op::Set if is_nothing(value) => "the result is a draw".into(),
                Op::Set => format!("the win goes to {}", self.value(value)),
                Op::Increase => format!("the win is shared with {}", self.value(value)),
                _ => format!("the win is taken from {}", self.value(value)),
            },
            _ if target.op == Op::Noun(Noun::Starter) => self.one_of(value).does("start"),
            (_, Op::Increase) => format!("{} goes up by {}", self.value(target), self.value(value)),
            (_, Op::Decrease) => format!("{} goes down by {}", self.value(target), self.value(value)),
            _ => format!("{} becomes {}", self.value(target), self.value(value)),
        }
    }

    /// Some players where only one is meant.
    fn one_of(&self, players: &Term) -> Who {
        if players.op == Op::Where { Who(format!("the {}", self.members(players, false))) } else { self.who(players) }
    }

    /// A change to a counter that holds dice.
    fn holding(&self, step: &Term) -> String {
        let (held, dice) = (self.value(&step[0]), &step[1]);
        let (dice, are) = match dice.op {
            Op::Noun(Noun::Dice) => ("the dice in play".into(), "are"),
            Op::List => (format!("dice showing {}", self.value(dice)), "are"),
            _ if self.sort(dice) == Sort::Dice => (self.value(dice), "are"),
            _ => (format!("a die showing {}", self.operand(dice)), "is"),
        };
        match step.op {
            Op::Set if is_nothing(&step[1]) => format!("{held} are put away"),
            Op::Set => format!("{dice} {are} kept as {held}"),
            Op::Increase => format!("{dice} {are} added to {held}"),
            _ => format!("{dice} {are} taken from {held}"),
        }
    }

    fn marking(&self, step: &Term) -> String {
        let (mark, places) = (
            self.things(&step[0]),
            if self.sort(&step[0]) == Sort::Cards { self.cards(&step[1]) } else { self.things(&step[1]) },
        );
        let counts = if places.is_one() { "counts" } else { "count" };
        let role = if mark.is_one() { format!("as {}", mark.all()) } else { format!("among {}", mark.all()) };
        let subject = if mark.all().starts_with("the pieces") { self.piece_on(&step[1]) } else { places.all() };
        match step.op {
            Op::Set if is_nothing(&step[1]) => format!("nothing counts any longer {role}"),
            Op::Set => {
                format!("{subject} now {counts} {role}{}", if mark.is_one() { "" } else { ", and nothing else does" })
            }
            Op::Increase => format!("{subject} now {counts} {role}"),
            _ => format!("{subject} no longer {counts} {role}"),
        }
    }
}
