//! Makes a body as plain as it can be before it is worded.

use houserules_rules::body::{Function, Named, Noun, Op, Per, Term};
use houserules_rules::{DeclarationId, EntryKind, OptionValue};

use crate::reader::{Reader, is_gone, is_standard};
use crate::sorts::Sort;
use crate::ways::offsets;

/// The words of `standard` that English has its own way to say. All others are written out.
const IDIOMS: [&str; 18] = [
    "own",
    "enemy",
    "rivals",
    "seat",
    "opponent",
    "best",
    "occupied",
    "open",
    "dark",
    "far_rank",
    "group",
    "captures",
    "stuck",
    "just_moved",
    "lowest",
    "die",
    "showing",
    "none",
];

/// The most terms that a definition may come to and still be written out: places, a condition, steps, and a number or cards.
const LONGEST: [usize; 4] = [14, 22, 80, 8];
const DEEPEST: usize = 64;

impl Reader<'_> {
    pub fn settled(&self, term: &Term) -> Term {
        self.settle(term, &[], 0)
    }

    fn settle(&self, term: &Term, arguments: &[Term], depth: usize) -> Term {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        if let Op::Local(local) = &term.op
            && let Some(argument) = arguments.get(local.level)
        {
            self.fuel.set(self.fuel.get().saturating_sub(argument.all().count()));
            return if self.fuel.get() > 0 { argument.clone() } else { term.clone() };
        }
        if let Some(holds) = self.test_of_word(term) {
            return Term::new(Op::Truth(holds), [], term.span);
        }
        let parts = term.parts.iter().map(|part| self.settle(part, arguments, depth + 1));
        let term = Term::new(term.op.clone(), parts, term.span);
        match term.declared() {
            Some(id) => self.meaning(id, term, depth),
            None => self.folded(term),
        }
    }

    fn option_value(&self, id: DeclarationId) -> Option<&OptionValue> {
        let entry = self.rules.entry_of(id).filter(|_| self.declaration(id).kind == EntryKind::Option)?;
        self.rules.options.iter().find(|option| option.entry == entry).map(|option| &option.value)
    }

    /// `city == square`, where the word is the option's own whatever else has that name.
    fn test_of_word(&self, term: &Term) -> Option<bool> {
        let OptionValue::Word(value) = self.option_value(term[0].declared()?)? else { return None };
        let is_it = |word: &Term| match &word.op {
            Op::Word(name) | Op::Player(name) => Some(name == value),
            Op::Declared(named) if self.declaration(named.id).kind != EntryKind::Option => Some(named.name == *value),
            _ => None,
        };
        match term.op {
            Op::Equal => is_it(&term[1]),
            Op::NotEqual => is_it(&term[1]).map(|is| !is),
            Op::On if term[1].op == Op::List => {
                term[1].parts.iter().try_fold(false, |any, word| Some(any | is_it(word)?))
            }
            _ => None,
        }
    }

    fn meaning(&self, id: DeclarationId, term: Term, depth: usize) -> Term {
        let (rules, declaration) = (self.rules, self.declaration(id));
        let leaf = |op| Term::new(op, [], term.span);
        if is_gone(rules, id) && !is_gone(rules, self.subject) {
            return leaf(Op::Nothing);
        }
        if let Some(value) = self.option_value(id) {
            return leaf(self.op_of(value));
        }
        if self.keeps_names {
            return term;
        }
        if let Some(number) = rules.entry_of(id).and_then(|entry| rules.entry(entry).constant) {
            return leaf(Op::Number(number));
        }
        if is_standard(rules, id) && IDIOMS.contains(&&*declaration.name) {
            return if declaration.name == "none" { leaf(Op::Nothing) } else { term };
        }
        let is_end_of_pile = matches!(self.word(&term), "top" | "bottom") && self.sort(&term) == Sort::Cards;
        if is_end_of_pile || declaration.kind != EntryKind::Definition || depth > DEEPEST || self.fuel.get() == 0 {
            return term;
        }
        let body = self.settle(declaration.body(), &term.parts, depth + 1);
        let longest = match self.sort(&body) {
            Sort::Steps => LONGEST[2],
            Sort::Truth => LONGEST[1],
            Sort::Number | Sort::Cards => LONGEST[3],
            _ => LONGEST[0],
        };
        let is_short = size(&body) <= longest + term.parts.iter().map(size).sum::<usize>();
        let is_tangled = matches!(body.op, Op::If | Op::Function(Function::Pick))
            || body.op == Op::Each && body[3].op == Op::Function(Function::Ahead) && !body[3][2].is_absent();
        if is_short && !is_tangled && self.fuel.get() > 0 { body } else { term }
    }

    fn op_of(&self, value: &OptionValue) -> Op {
        let word = match value {
            OptionValue::Switch(on) => return Op::Truth(*on),
            OptionValue::Number(number) => return Op::Number(*number),
            OptionValue::Word(word) => word.clone(),
        };
        match self.rules.kinds.iter().find(|kind| kind.name == word) {
            Some(kind) => Op::Declared(Named { id: self.rules.entry(kind.entry).declaration, name: word }),
            None if self.rules.players.iter().any(|player| player.name == word) => Op::Player(word),
            None => Op::Word(word),
        }
    }

    fn folded(&self, mut term: Term) -> Term {
        let span = term.span;
        let leaf = |op| Term::new(op, [], span);
        let has_nothing = term.parts.iter().any(is_nothing);
        if let Some(op) = computed(&term) {
            return leaf(op);
        }
        match (&term.op, truth(&term[0])) {
            (Op::Function(Function::Count), _) if term[0].op == Op::Noun(Noun::Players) => {
                leaf(Op::Number(self.rules.players.len() as i32))
            }
            (Op::Function(Function::Count), _)
                if term[0].op == Op::List && term[0].parts.iter().all(|item| number(item).is_some()) =>
            {
                leaf(Op::Number(term[0].parts.len() as i32))
            }
            (Op::Greater, _) if number(&term[1]) == Some(0) && term[0].op == Op::Function(Function::Count) => {
                Term::new(Op::GreaterOrEqual, [take(&mut term, 0), leaf(Op::Number(1))], span)
            }
            (Op::Function(Function::Count | Function::Depth | Function::Sum), _) if has_nothing => leaf(Op::Number(0)),
            (Op::Not | Op::No, Some(holds)) => leaf(Op::Truth(!holds)),
            (Op::Afterwards, Some(holds)) => leaf(Op::Truth(holds)),
            (Op::And, _)
                if self.word(&term[0]) == "captures"
                    && term[1].op == Op::On
                    && term[1].parts.iter().any(|part| part.op == Op::Noun(Noun::Victim)) =>
            {
                term.parts.remove(0);
                chain(term)
            }
            (Op::And | Op::Or, _) => chain(term),
            (Op::If, Some(holds)) => take(&mut term, if holds { 1 } else { 2 }),
            (Op::If, _) if term.rest(1).iter().all(does_nothing) => leaf(Op::Block),
            (Op::While, Some(false)) => leaf(Op::Block),
            (Op::Repeat, _) if term[0].op == Op::Number(1) => take(&mut term, 1),
            (Op::Repeat, _) if term[0].op == Op::Number(0) => leaf(Op::Block),
            (Op::For, _) if does_nothing(&term[3]) || is_nothing(&term[1]) => leaf(Op::Block),
            (Op::Set | Op::Increase | Op::Decrease | Op::Remove, _) if is_nothing(&term[0]) => leaf(Op::Block),
            (Op::ShuffleCards | Op::Deal, _) if has_nothing => leaf(Op::Block),
            (Op::Subject(_), _) if has_nothing => leaf(Op::Nothing),
            (Op::Hide | Op::Show, _) if has_nothing => {
                let is_for_nobody = is_nothing(&term[0]);
                term.parts.retain(|part| !is_nothing(part));
                if term.op == Op::Show && (is_for_nobody || term.parts.len() == 1) { leaf(Op::Block) } else { term }
            }
            (Op::CanMove, _) if is_nothing(&term[0]) => leaf(Op::Truth(false)),
            (Op::Beside | Op::On, _) if has_nothing => leaf(Op::Nothing),
            (Op::Except | Op::Of, _) if is_nothing(&term[0]) => leaf(Op::Nothing),
            (Op::Of, _) if matches!(term[0].op, Op::Number(_) | Op::Truth(_)) && self.sort(&term[1]) != Sort::Suit => {
                take(&mut term, 0)
            }
            (Op::Except | Op::Add | Op::Subtract, _) if is_nothing(&term[1]) => take(&mut term, 0),
            (Op::Multiply, _) if number(&term[0]) == Some(1) => take(&mut term, 1),
            (Op::Set | Op::Decrease, _)
                if term[1].op == Op::If && (term.op == Op::Set || self.sort(&term[0]) == Sort::Place) =>
            {
                let mut choice = take(&mut term, 1);
                let arms = [1, 2].map(|arm| {
                    self.folded(Term::new(term.op.clone(), [term[0].clone(), take(&mut choice, arm)], span))
                });
                Term::new(Op::If, [take(&mut choice, 0)].into_iter().chain(arms), span)
            }
            (Op::Add, _) if is_nothing(&term[0]) => take(&mut term, 1),
            (Op::For, _) if truth(&term[2]) == Some(true) => {
                take(&mut term, 2);
                term
            }
            (Op::Where, _)
                if term[1].op == Op::Noun(Noun::Players)
                    && term[2].op == Op::Equal
                    && term[2][0] == term[0]
                    && term[2][1].op == Op::Noun(Noun::Me) =>
            {
                leaf(Op::Noun(Noun::Me))
            }
            // `-x == best(-x)` is the way to ask for the lowest.
            (Op::Equal, _)
                if term[0].op == Op::Minus && self.word(&term[1]) == "best" && term[1][0].op == Op::Minus =>
            {
                let lowest = Term::new(Op::Minus, [take(&mut term, 1)], span);
                Term::new(Op::Equal, [take(&mut term.parts[0], 0), lowest], span)
            }
            (Op::Where, _) if truth(&term[2]) == Some(true) => take(&mut term, 1),
            (Op::Where, _) if truth(&term[2]) == Some(false) => leaf(Op::Nothing),
            (Op::List, _) if term.parts.is_empty() => leaf(Op::Nothing),
            (Op::Beside, _) if term[0].op == Op::Of && self.is_per_place(&term[0][0]) => {
                let mut of = take(&mut term, 0);
                term.parts[0] = take(&mut of, 1);
                Term::new(Op::Of, [take(&mut of, 0), term], span)
            }
            (Op::Block, _) => {
                let steps = term.parts.into_iter().filter(|step| !does_nothing(step));
                Term::new(
                    Op::Block,
                    steps.flat_map(|step| if step.op == Op::Block { step.parts } else { vec![step] }),
                    span,
                )
            }
            _ => term,
        }
    }

    pub fn is_per_place(&self, term: &Term) -> bool {
        self.named(term, EntryKind::Counter).is_some_and(|counter| counter.per.contains(&Per::Place))
    }
}

fn take(term: &mut Term, index: usize) -> Term {
    term.parts.get_mut(index).map(std::mem::take).unwrap_or_default()
}

pub fn is_nothing(term: &Term) -> bool {
    term.op == Op::Nothing
}

pub fn does_nothing(steps: &Term) -> bool {
    matches!(steps.op, Op::Absent | Op::Nothing | Op::Block) && steps.parts.is_empty()
}

pub fn truth(term: &Term) -> Option<bool> {
    match term.op {
        Op::Truth(holds) => Some(holds),
        Op::Nothing => Some(false),
        _ => None,
    }
}

pub fn number(term: &Term) -> Option<i32> {
    if let Op::Number(number) = term.op { Some(number) } else { None }
}

fn computed(term: &Term) -> Option<Op> {
    let operand = |term: &Term| number(term).or(is_nothing(term).then_some(0));
    if term.op == Op::Minus {
        return number(&term[0])?.checked_neg().map(Op::Number);
    }
    let (left, right) = (operand(&term[0])?, operand(&term[1])?);
    Some(match term.op {
        Op::Add => Op::Number(left.checked_add(right)?),
        Op::Subtract => Op::Number(left.checked_sub(right)?),
        Op::Multiply => Op::Number(left.checked_mul(right)?),
        Op::Divide if right > 0 => Op::Number(left.div_euclid(right)),
        Op::Remainder if right > 0 => Op::Number(left.rem_euclid(right)),
        Op::Equal => Op::Truth(left == right),
        Op::NotEqual => Op::Truth(left != right),
        Op::Less => Op::Truth(left < right),
        Op::LessOrEqual => Op::Truth(left <= right),
        Op::Greater => Op::Truth(left > right),
        Op::GreaterOrEqual => Op::Truth(left >= right),
        _ => return None,
    })
}

/// An `and` or an `or` without the parts that make no difference.
fn chain(mut term: Term) -> Term {
    let decisive = term.op == Op::Or;
    if term.parts.iter().any(|part| truth(part) == Some(decisive)) {
        return Term::new(Op::Truth(decisive), [], term.span);
    }
    let first = term[0].op.clone();
    term.parts.retain(|part| truth(part).is_none());
    term.parts.dedup_by(|upper, lower| {
        let is_range =
            !decisive && (&lower.op, &upper.op) == (&Op::GreaterOrEqual, &Op::LessOrEqual) && lower[0] == upper[0];
        if is_range {
            let range = Term::new(Op::Range, [take(lower, 1), take(upper, 1)], lower.span);
            *lower = Term::new(Op::On, [take(lower, 0), range], lower.span);
        }
        is_range
    });
    match term.parts.len() {
        0 => Term::new(first, [], term.span),
        1 => take(&mut term, 0),
        _ => term,
    }
}

/// About how many things a reader must keep in mind. Fixed directions and plain lists are said in one breath.
fn size(term: &Term) -> usize {
    let is_plain = |part: &Term| part.parts.is_empty();
    match term.op {
        Op::Absent => 0,
        Op::List | Op::Route | Op::Beside | Op::Or if term.parts.iter().all(is_plain) => 1 + term.parts.len() / 2,
        _ if offsets(term).is_some() => 1,
        _ => 1 + term.parts.iter().map(size).sum::<usize>(),
    }
}
