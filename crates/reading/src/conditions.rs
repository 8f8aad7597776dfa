//! Conditions, as clauses. A denial is carried inward, so that "not" stands beside its verb.

use houserules_rules::EntryKind;
use houserules_rules::body::{Function, Later, Noun, Op, Term};

use crate::english::{cardinal, indefinite, series};
use crate::reader::Reader;
use crate::settle::number;
use crate::sorts::Sort;

impl Reader<'_> {
    pub fn clause(&self, term: &Term) -> String {
        self.claim(term, true)
    }

    /// Says that a condition holds, or that it does not.
    pub fn claim(&self, term: &Term, holds: bool) -> String {
        let either = |yes: &str, no: &str| if holds { yes.to_owned() } else { no.to_owned() };
        match &term.op {
            Op::Truth(truth) => if *truth == holds { "it always is so" } else { "it never is so" }.into(),
            Op::Nothing | Op::Absent => either("it never is so", "it always is so"),
            Op::Not | Op::No => self.claim(&term[0], !holds),
            _ if !self.rules.cards.is_empty()
                && let Some(clause) = self.card_claim(term, holds) =>
            {
                clause
            }
            Op::Or if self.sort(term).is_pieces() && term.parts.iter().all(|part| part.declared().is_some()) => {
                self.things(term).exist(holds)
            }
            Op::List if self.sort(term) == Sort::Truth => self.joined(term, holds),
            Op::And | Op::Or => self.joined(term, holds),
            Op::Afterwards => format!("afterwards {}", self.enclosed(&term[0], holds)),
            Op::Equal | Op::NotEqual | Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual => {
                self.comparison(&if holds { term.op.clone() } else { opposite(&term.op) }, &term[0], &term[1])
            }
            Op::If => {
                let [then, otherwise] = [&term[1], &term[2]].map(|arm| self.enclosed(arm, holds));
                format!("{then} (if {}; otherwise, {otherwise})", self.clause(&term[0]))
            }
            Op::Of if !self.is_per_place(&term[0]) => {
                self.as_seen_by(self.who(&term[1]), || self.claim(&term[0], holds))
            }
            Op::CanMove => {
                format!("{} {}", self.me().does(if holds { "can make" } else { "cannot make" }), self.some_move(term))
            }
            Op::On => self.meeting(term, holds),
            Op::Function(Function::Attacked) => self.attack(&term[0], holds),
            Op::Noun(Noun::RoundOver) => either("a round has just been completed", "the round is not yet complete"),
            Op::Noun(Noun::Victim) => either("the move captures", "the move captures nothing"),
            Op::Noun(Noun::Last) => {
                either("a move has already been made in this turn", "no move has yet been made in this turn")
            }
            Op::Later(Later::Winners) => either("somebody has won", "nobody has won"),
            Op::Noun(Noun::Dice) => either("a die is left", "no die is left"),
            Op::Local(_) => format!("{} {}", self.local(term), either("holds", "does not hold")),
            Op::Declared(_) => self.named_claim(term, holds),
            _ => self.presence(term, holds),
        }
    }

    /// Whether the wording of a condition has an "and" or an "or" between its clauses.
    fn is_compound(&self, term: &Term) -> bool {
        match term.op {
            Op::Not | Op::No | Op::Of | Op::Afterwards => self.is_compound(&term[0]),
            Op::Or => !self.sort(term).is_pieces() && self.piles(term, false).is_none(),
            _ => term.op == Op::And,
        }
    }

    pub fn enclosed(&self, term: &Term, holds: bool) -> String {
        let text = self.claim(term, holds);
        if self.is_compound(term) { format!("({text})") } else { text }
    }

    fn joined(&self, term: &Term, holds: bool) -> String {
        let is_and = (term.op == Op::And) == holds;
        let mut clauses = Vec::new();
        term.parts.iter().for_each(|part| self.gather(part, holds, is_and, &mut clauses));
        series(&clauses, if is_and { "and" } else { "or" })
    }

    /// The clauses of a chain, with those of any chain within it that is joined in the same way.
    fn gather(&self, term: &Term, holds: bool, is_and: bool, clauses: &mut Vec<String>) {
        match term.op {
            Op::Not | Op::No => self.gather(&term[0], !holds, is_and, clauses),
            Op::And | Op::Or if ((term.op == Op::And) == holds) == is_and && self.is_compound(term) => {
                term.parts.iter().for_each(|part| self.gather(part, holds, is_and, clauses));
            }
            Op::Afterwards => clauses.push(format!("afterwards {}", self.enclosed(&term[0], holds))),
            _ => clauses.push(self.enclosed(term, holds)),
        }
    }

    fn named_claim(&self, term: &Term, holds: bool) -> String {
        let Some(id) = term.declared() else { return String::new() };
        let (me, not) = (self.me(), if holds { "" } else { " not" });
        match (self.declaration(id).kind, self.word(term), self.sort(term)) {
            (EntryKind::Move, ..) => format!("the move is{not} {}", self.gist(id).replacen("a move by", "one by", 1)),
            (EntryKind::Counter, _, Sort::Truth) => self.switch(id, holds),
            (EntryKind::Option, ..) => format!("{} is{not} in force", self.other_value(term)),
            (_, "captures", _) => if holds { "the move captures" } else { "the move captures nothing" }.into(),
            (_, "stuck", _) if holds => {
                format!("{} no legal move on {} turn", me.does("have"), if me.is_you() { "your" } else { "their" })
            }
            (_, "stuck", _) => me.does("be not left without a move"),
            (_, "just_moved", _) => me.does(if holds { "have just moved" } else { "have not just moved" }),
            (EntryKind::Definition, "", Sort::Truth | Sort::Unknown) => {
                let whose = if me.is_you() { String::new() } else { format!(", as {} it,", me.does("see")) };
                format!("{}{whose} {}", self.cite(term), if holds { "holds" } else { "does not hold" })
            }
            _ => self.presence(term, holds),
        }
    }

    /// Places, pieces, players and dice hold where there are any.
    fn presence(&self, term: &Term, holds: bool) -> String {
        let is_members = term.op == Op::Where || matches!(self.word(term), "rivals");
        let is_denial =
            |term: &Term| matches!(term.op, Op::Not | Op::No) || term.op == Op::Equal && number(&term[1]) == Some(0);
        match self.sort(term) {
            _ if term.op == Op::Where && !holds && !term[0].is_absent() && is_denial(&term[2]) => {
                let every = self.members_named(&term[0], &term[1], false);
                format!("for every {every}, {}", self.in_loop(&term[0], &term[1], || self.enclosed(&term[2], false)))
            }
            Sort::Place | Sort::Pieces | Sort::Kind | Sort::Player if term.op == Op::Except && !holds => {
                let (all, others) = (self.things(&term[0]), self.things(&term[1]));
                let rest = match (self.sort(&term[0]).is_pieces(), self.sort(&term[1]).is_pieces()) {
                    (true, true) => format!("is {}", others.one()),
                    (false, true) => format!("holds {}", others.one()),
                    (_, false) => format!("is {}", others.whereabouts(self.place)),
                };
                format!("{} {rest}", all.each())
            }
            Sort::Player | Sort::Number | Sort::Dice | Sort::Way | Sort::Suit | Sort::Rank if is_members => {
                let member = self.members(term, false);
                if holds { format!("there is {}", indefinite(&member)) } else { format!("there is no {member}") }
            }
            Sort::Dice => format!("{} of {} is left", if holds { "one" } else { "none" }, self.value(term)),
            Sort::Number => format!("{} is {}0", self.value(term), if holds { "not " } else { "" }),
            Sort::Truth => format!("{} {}", self.other_value(term), if holds { "holds" } else { "does not hold" }),
            _ => self.things(term).exist(holds),
        }
    }

    fn attack(&self, places: &Term, holds: bool) -> String {
        let target = self.things(places);
        let subject = match (holds, target.is_one()) {
            (true, _) => format!("{} is", target.one()),
            (false, true) => format!("{} is not", target.one()),
            (false, false) => format!("{} is", target.none()),
        };
        let is_plain = self.me().is_you() || self.sort(places).is_pieces();
        if is_plain {
            format!("{subject} under attack")
        } else {
            format!("{subject} under attack by {}", self.opponent().0)
        }
    }

    fn meeting(&self, term: &Term, holds: bool) -> String {
        let not = if holds { "" } else { " not" };
        if self.sort(term) == Sort::Truth {
            let (one, among) = (&term[0], &term[1]);
            return match among.op {
                Op::Noun(Noun::Dice) => format!("{} die shows {}", if holds { "a" } else { "no" }, self.operand(one)),
                Op::Noun(Noun::Playing) => self.who(one).does(&format!("be{not} still in the game")),
                _ if one.op == Op::Noun(Noun::Way) => {
                    format!("the move {} {}", if holds { "goes" } else { "does not go" }, self.heading(among))
                }
                Op::Range => format!("{} is{not} from {}", self.value(one), self.value(among)),
                Op::List | Op::Or => format!("{}{not} {}", self.subject(one), self.items(among, "or")),
                _ => format!("{}{not} among {}", self.subject(one), self.value(among)),
            };
        }
        let is_of_move = |part: &Term| matches!(part.op, Op::Noun(Noun::From | Noun::To | Noun::Victim));
        if term.parts.len() == 2 && term[1].op == Op::Or && term[1].parts.iter().all(is_of_move) {
            let each = term[1].parts.iter().map(|part| Term::new(Op::On, [term[0].clone(), part.clone()], term.span));
            return format!("({})", self.joined(&Term::new(Op::Or, each, term.span), holds));
        }
        let Some(at) = term.parts.iter().position(is_of_move) else { return self.things(term).exist(holds) };
        let others = term.parts.iter().enumerate().filter(|(index, _)| *index != at).map(|(_, part)| part.clone());
        let rest = Term::new(Op::On, others, term.span);
        let verb = |verb: &str| if holds { format!("the move {verb}s") } else { format!("the move does not {verb}") };
        match (&term[at].op, self.sort(&rest).is_pieces()) {
            (Op::Noun(Noun::Victim), true) => format!("{} {}", verb("capture"), self.things(&rest).one()),
            (Op::Noun(Noun::Victim), false) => {
                format!("{} a piece {}", verb("capture"), self.things(&rest).whereabouts(self.place))
            }
            (_, true) => self.things(term).exist(holds),
            (Op::Noun(Noun::From), _) if self.things(&rest).is_just("piece") => {
                format!("the moving piece is{not}{}", self.things(&rest).tail())
            }
            (Op::Noun(Noun::To), _) if self.things(&rest).is_just("piece") => {
                format!("{} on {}", verb("end"), self.things(&rest).one())
            }
            (Op::Noun(Noun::To), _) => format!("{} {}", verb("end"), self.things(&rest).whereabouts(self.place)),
            _ => format!("{} {}", verb("start"), self.things(&rest).whereabouts(self.place)),
        }
    }

    /// Like `you are` or `the pot is`.
    fn subject(&self, term: &Term) -> String {
        if self.sort(term) == Sort::Player { self.who(term).does("be") } else { format!("{} is", self.value(term)) }
    }

    fn comparison(&self, op: &Op, left: &Term, right: &Term) -> String {
        if number(left).is_some() && number(right).is_none() || self.is_me(right) && !self.is_me(left) {
            return self.comparison(&mirrored(op), right, left);
        }
        let not = if *op == Op::NotEqual { " not" } else { "" };
        if let Some(count) = number(right)
            && let Some(clause) = self.counted(op, left, count)
        {
            return clause;
        }
        match (&left.op, &right.op) {
            (_, Op::Truth(truth)) => return self.claim(left, *truth == (*op == Op::Equal)),
            (_, Op::Noun(Noun::Mover)) if self.sort(left) == Sort::Player => {
                return format!("it is{not} {}", self.who(left).owns("turn"));
            }
            (Op::Function(Function::Rank), Op::Function(Function::Rank))
                if left[0].op == Op::Noun(Noun::To) && right[0].op == Op::Noun(Noun::From) =>
            {
                let way = match op {
                    Op::Less => "goes to a nearer rank",
                    Op::LessOrEqual => "does not go to a further rank",
                    Op::Greater => "goes to a further rank",
                    Op::GreaterOrEqual => "does not go to a nearer rank",
                    Op::Equal => "ends on the rank where it started",
                    _ => "goes to another rank",
                };
                return format!("the move {way}");
            }
            (Op::Noun(Noun::Way), _) => {
                return format!(
                    "the move {} {}",
                    if not.is_empty() { "goes" } else { "does not go" },
                    self.heading(right)
                );
            }
            _ => {}
        }
        let is_worked_out = matches!(self.sort(left), Sort::Number | Sort::Suit | Sort::Rank)
            && !matches!(right.op, Op::Number(_) | Op::Word(_));
        let relation = match op {
            Op::Less if self.sort(left) == Sort::Rank => " lower than",
            Op::Greater if self.sort(left) == Sort::Rank => " higher than",
            Op::Less => " less than",
            Op::LessOrEqual => " at most",
            Op::Greater => " more than",
            Op::GreaterOrEqual => " at least",
            Op::Equal if is_worked_out => " the same as",
            Op::NotEqual if is_worked_out => " not the same as",
            _ => not,
        };
        let value = match right.op {
            Op::If => self.operand(right),
            Op::Of if self.sort(&right[1]) == Sort::Suit => self.cards(right).one(),
            _ => self.value(right),
        };
        if left.op == Op::If {
            format!("{} is{relation} {value}", self.operand(left))
        } else {
            format!("{}{relation} {value}", self.subject(left))
        }
    }

    /// A count compared with a plain number, as people say it: "you have at least three men".
    fn counted(&self, op: &Op, counted: &Term, count: i32) -> Option<String> {
        let relation = match op {
            Op::Less => "fewer than",
            Op::LessOrEqual => "at most",
            Op::Greater => "more than",
            Op::GreaterOrEqual => "at least",
            Op::Equal => "exactly",
            Op::NotEqual if count == 0 => return self.counted(&Op::GreaterOrEqual, counted, 1),
            _ => return None,
        };
        let amount =
            if count == 0 && *op == Op::Equal { "no".into() } else { format!("{relation} {}", cardinal(count)) };
        let (is_many, of) = (count != 1, &counted[0]);
        let be = if is_many { "are" } else { "is" };
        Some(match counted.op {
            Op::Noun(Noun::Repetitions) => {
                let times = format!("{amount} times").replace("one times", "once").replace("two times", "twice");
                format!("the same position has arisen {times}")
            }
            Op::Noun(Noun::Clock) => format!("{amount} minute{} been played", if is_many { "s have" } else { " has" }),
            Op::Function(Function::Longest) if matches!(op, Op::Greater | Op::GreaterOrEqual) => {
                format!(
                    "there is an unbroken line of {amount} of {} {}",
                    self.things(of).all(),
                    self.heading(&counted[1])
                )
            }
            Op::Function(Function::Count)
                if matches!(self.sort(of), Sort::Place | Sort::Pieces | Sort::Cards)
                    || matches!(self.word(of), "own" | "enemy")
                    || self.sort(of) == Sort::Kind && of.op != Op::List =>
            {
                let things = self.things(of);
                match things.bare(is_many) {
                    Some((Some(owner), words)) => format!("{} {amount} {words}", owner.does("have")),
                    Some((None, words)) => format!("there {be} {amount} {words}"),
                    None => format!("there {be} {amount} of {}", things.all()),
                }
            }
            Op::Function(Function::Count) if of.op == Op::Where || of.op == Op::Noun(Noun::Dice) => {
                format!("there {be} {amount} {}", self.members(of, is_many))
            }
            _ if self.word(counted) == "showing" => {
                format!("{amount} {} {}", if is_many { "dice show" } else { "die shows" }, self.operand(of))
            }
            _ => return None,
        })
    }
}

fn opposite(op: &Op) -> Op {
    match op {
        Op::Equal => Op::NotEqual,
        Op::Less => Op::GreaterOrEqual,
        Op::LessOrEqual => Op::Greater,
        Op::Greater => Op::LessOrEqual,
        Op::GreaterOrEqual => Op::Less,
        _ => Op::Equal,
    }
}

/// The comparison with its two sides exchanged.
fn mirrored(op: &Op) -> Op {
    match op {
        Op::Less => Op::Greater,
        Op::LessOrEqual => Op::GreaterOrEqual,
        Op::Greater => Op::Less,
        Op::GreaterOrEqual => Op::LessOrEqual,
        same => same.clone(),
    }
}
