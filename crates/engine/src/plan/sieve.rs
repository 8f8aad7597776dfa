//! Turns conditions on one move into sets of places, which judge many moves at once.

use houserules_rules::{Cond, EntryId, Form, Num, Places, Rules, Selection, Set, Ways, Which};

use super::{Capture, Plan, Reads};

/// Conditions that a move must all meet, sorted by how little of the move they need.
#[derive(Clone, Debug, Default)]
pub struct Sieve {
    /// These need only the choices.
    pub gates: Vec<Cond>,
    /// Where a move may start.
    pub from: Vec<Set>,
    /// Where it may end.
    pub to: Vec<Set>,
    /// What its `take` may capture.
    pub victim: Vec<Set>,
    /// These are judged for each move. Those of a `forbid move` rule come with it.
    pub rest: Vec<(Option<EntryId>, Cond)>,
}

/// The part of a move that a mask is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    From,
    To,
    Victim,
}

impl Sieve {
    /// Of one condition, which is already folded for the plan.
    pub fn of(rules: &Rules, plan: &Plan, cond: &Cond) -> Self {
        let mut sieve = Self::default();
        sieve.require(rules, plan, None, cond);
        sieve
    }

    /// Of the plan's own condition and the rules that forbid.
    pub fn of_legal_moves(rules: &Rules, plan: &Plan) -> Self {
        let mut sieve = Self::of(rules, plan, &plan.rule.condition);
        for (entry, forbidden) in &plan.forbids {
            sieve.require(rules, plan, Some(*entry), &Cond::Not(Box::new(forbidden.clone())));
        }
        sieve
    }

    fn require(&mut self, rules: &Rules, plan: &Plan, entry: Option<EntryId>, cond: &Cond) {
        // A rule that asks `can` may have to be left out as a whole.
        if entry.is_some() && Reads::cond(cond).any(Reads::CAN) {
            return self.rest.push((entry, cond.clone()));
        }
        for cond in conjuncts(cond) {
            let reads = Reads::cond(&cond);
            let as_mask = |subject| mask(rules, plan, &cond, subject);
            if reads.any(Reads::RISK) {
                self.rest.push((entry, cond));
            } else if !reads.any(Reads::PATH) {
                self.gates.push(cond);
            } else if let Some(set) = as_mask(Subject::To) {
                self.to.push(set);
            } else if let Some(set) = as_mask(Subject::From) {
                self.from.push(set);
            } else if let Some(set) = as_mask(Subject::Victim) {
                self.victim.push(set);
            } else {
                self.rest.push((entry, cond));
            }
        }
    }
}

/// Conditions that all hold exactly when this one does.
pub fn conjuncts(cond: &Cond) -> Vec<Cond> {
    match cond {
        Cond::Const(true) => Vec::new(),
        Cond::And(items) => items.iter().flat_map(conjuncts).collect(),
        Cond::Not(inner) => match &**inner {
            Cond::Const(holds) => conjuncts(&Cond::Const(!holds)),
            Cond::Not(twice) => conjuncts(twice),
            Cond::Or(items) => items.iter().flat_map(|item| conjuncts(&Cond::Not(Box::new(item.clone())))).collect(),
            _ => vec![cond.clone()],
        },
        _ => vec![cond.clone()],
    }
}

/// The places of the subject for which a condition holds, if nothing else about the path matters.
pub fn mask(rules: &Rules, plan: &Plan, cond: &Cond, subject: Subject) -> Option<Set> {
    let applies = match subject {
        Subject::From => matches!(plan.rule.form, Form::Go { .. }),
        Subject::To => plan.rule.form != Form::Plain,
        Subject::Victim => plan.capture == Capture::Taking && !plan.legs().is_empty(),
    };
    applies.then(|| Masking { rules, plan, subject }.cond(cond))?
}

struct Masking<'a> {
    rules: &'a Rules,
    plan: &'a Plan,
    subject: Subject,
}

impl Masking<'_> {
    fn everywhere(&self) -> Set {
        Set::fixed(self.rules.board.everywhere())
    }

    fn cond(&self, cond: &Cond) -> Option<Set> {
        if !Reads::cond(cond).any(Reads::PATH) {
            let (yes, no) = (Box::new(self.everywhere()), Box::new(Set::fixed(Places::NONE)));
            return Some(Set::If(Box::new(cond.clone()), yes, no));
        }
        let each = |items: &[Cond]| items.iter().map(|item| self.cond(item)).collect::<Option<Vec<_>>>();
        match cond {
            Cond::Any(set) => self.within_subject(set).or_else(|| self.leading_into(set, self.everywhere())),
            Cond::Not(inner) => Some(Set::Except(Box::new(self.everywhere()), Box::new(self.cond(inner)?))),
            Cond::And(items) => each(items).map(Set::Intersection),
            Cond::Or(items) => each(items).map(Set::Union),
            _ => None,
        }
    }

    /// The places of the subject for which a set that steps away from it shares a place with the goal.
    fn leading_into(&self, set: &Set, goal: Set) -> Option<Set> {
        let asks_path = |set: &Set| Reads::set(set).any(Reads::PATH);
        match set {
            _ if let Some(mask) = self.within_subject(set) => Some(Set::Intersection(vec![mask, goal])),
            Set::Pieces(pieces) => {
                let goal = Set::Pieces(Box::new(Selection { places: goal, ..(**pieces).clone() }));
                (!asks_path(&goal)).then(|| self.leading_into(&pieces.places, goal))?
            }
            Set::Intersection(items) => {
                let (moving, mut fixed): (Vec<_>, Vec<_>) = items.iter().cloned().partition(asks_path);
                let [moving] = &moving[..] else { return None };
                fixed.push(goal);
                self.leading_into(moving, Set::Intersection(fixed))
            }
            Set::Except(whole, part) if !asks_path(part) => {
                self.leading_into(whole, Set::Except(Box::new(goal), part.clone()))
            }
            // Only on a grid does the opposite direction undo every step.
            Set::Ahead(start, Ways::Fixed(ways), steps) if **steps == Num::Const(1) => {
                let directions = ways.iter().map(|way| &self.rules.board.directions[way.index()]);
                let mut back: Vec<_> =
                    directions.map(|way| way.offset.and(Some(way.opposite))).collect::<Option<_>>()?;
                back.sort_unstable();
                self.leading_into(start, Set::Ahead(Box::new(goal), Ways::Fixed(back), steps.clone()))
            }
            _ => None,
        }
    }

    /// The `m` for which the set is the subject if that is in `m`, and else empty.
    fn within_subject(&self, set: &Set) -> Option<Set> {
        let or_fixed =
            |set: &Set| if Reads::set(set).any(Reads::PATH) { self.within_subject(set) } else { Some(set.clone()) };
        match (set, self.subject) {
            (Set::From, Subject::From) | (Set::To, Subject::To) | (Set::Victim, Subject::Victim) => {
                Some(self.everywhere())
            }
            (Set::Victim, Subject::To) if self.plan.capture == Capture::Maybe => {
                let (all, places) = (Which::Among(!0), Set::fixed(self.rules.board.on_board));
                Some(Set::Pieces(Box::new(Selection { owners: all.clone(), kinds: all, places })))
            }
            (Set::Victim, Subject::To) if matches!(self.plan.rule.form, Form::Take(_)) => Some(self.everywhere()),
            (Set::Pieces(pieces), _) => {
                let masked = Selection { places: self.within_subject(&pieces.places)?, ..(**pieces).clone() };
                Some(Set::Pieces(Box::new(masked))).filter(|set| !Reads::set(set).any(Reads::PATH))
            }
            (Set::Intersection(items), _) if Reads::set(set).any(Reads::PATH) => {
                items.iter().map(or_fixed).collect::<Option<_>>().map(Set::Intersection)
            }
            (Set::Except(whole, part), _) => {
                Some(Set::Except(Box::new(self.within_subject(whole)?), Box::new(or_fixed(part)?)))
            }
            _ => None,
        }
    }
}
