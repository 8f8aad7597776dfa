//! Two games that are the same but for some conditions.

use houserules_rules::{Cond, Ending, LimitKind, MoveRule, Rules, Side, Stmt};

type Doubles<'r> = Vec<(&'r Cond, &'r Cond)>;

/// The conditions in which two games differ, if they differ in nothing else.
pub(super) fn find<'r>(ours: &'r Rules, theirs: &'r Rules) -> Option<Doubles<'r>> {
    let setup = |rules: &Rules| {
        let mut setup = rules.setup.clone();
        // Only the order within one place matters, and only in a column.
        setup.sort_by_key(|&(place, ..)| place);
        setup
    };
    let mut matcher = Matcher(Vec::new());
    let is_alike = have_same_equipment(ours, theirs)
        && setup(ours) == setup(theirs)
        && matcher.block(&ours.opening, &theirs.opening)
        && matcher.each(&ours.sides, &theirs.sides, Matcher::side);
    is_alike.then_some(matcher.0)
}

/// Whether two games that stand alike once they are under way go on alike.
pub(crate) fn go_on_alike(ours: &Rules, theirs: &Rules) -> bool {
    have_same_equipment(ours, theirs) && ours.sides == theirs.sides
}

fn have_same_equipment(ours: &Rules, theirs: &Rules) -> bool {
    (&ours.board, &ours.counters, &ours.marks, &ours.faces, &ours.players)
        == (&theirs.board, &theirs.counters, &theirs.marks, &theirs.faces, &theirs.players)
        && (&ours.moves, &ours.kinds, &ours.cards, &ours.course)
            == (&theirs.moves, &theirs.kinds, &theirs.cards, &theirs.course)
}

struct Matcher<'r>(Doubles<'r>);

impl<'r> Matcher<'r> {
    fn each<T>(&mut self, ours: &'r [T], theirs: &'r [T], matches: fn(&mut Self, &'r T, &'r T) -> bool) -> bool {
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| matches(self, ours, theirs))
    }

    fn cond(&mut self, ours: &'r Cond, theirs: &'r Cond) -> bool {
        self.0.extend((ours != theirs).then_some((ours, theirs)));
        true
    }

    fn side(&mut self, ours: &'r Side, theirs: &'r Side) -> bool {
        let blocks =
            |side: &'r Side| [&side.before_move, &side.after_move, &side.turn, &side.after_turn, &side.after_round];
        (&ours.promotions, &ours.hidden, &ours.on_capture) == (&theirs.promotions, &theirs.hidden, &theirs.on_capture)
            && blocks(ours).into_iter().zip(blocks(theirs)).all(|(ours, theirs)| self.block(ours, theirs))
            && self.each(&ours.moves, &theirs.moves, Self::rule)
            && self.each(&ours.endings, &theirs.endings, Self::ending)
            && self.each(&ours.limits, &theirs.limits, |matcher, ours, theirs| match (&ours.kind, &theirs.kind) {
                (LimitKind::Forbid(ours), LimitKind::Forbid(theirs))
                | (LimitKind::ForbidTurn(ours), LimitKind::ForbidTurn(theirs)) => matcher.cond(ours, theirs),
                (LimitKind::Prefer { condition: ours, per }, LimitKind::Prefer { condition: theirs, per: other }) => {
                    per == other && matcher.cond(ours, theirs)
                }
                (ours, theirs) => ours == theirs,
            })
    }

    fn rule(&mut self, ours: &'r MoveRule, theirs: &'r MoveRule) -> bool {
        (&ours.choices, &ours.form) == (&theirs.choices, &theirs.form)
            && self.cond(&ours.condition, &theirs.condition)
            && self.block(&ours.effects, &theirs.effects)
    }

    fn ending(&mut self, ours: &'r Ending, theirs: &'r Ending) -> bool {
        (ours.verdict, ours.adjudication) == (theirs.verdict, theirs.adjudication)
            && self.cond(&ours.condition, &theirs.condition)
    }

    fn block(&mut self, ours: &'r [Stmt], theirs: &'r [Stmt]) -> bool {
        self.each(ours, theirs, |matcher, ours, theirs| match (ours, theirs) {
            (Stmt::Rule(_, ours), Stmt::Rule(_, theirs)) => matcher.block(ours, theirs),
            (Stmt::If(cond, yes, no), Stmt::If(other, their_yes, their_no)) => {
                matcher.cond(cond, other) && matcher.block(yes, their_yes) && matcher.block(no, their_no)
            }
            (Stmt::While(cond, ours), Stmt::While(other, theirs)) => {
                matcher.cond(cond, other) && matcher.block(ours, theirs)
            }
            _ => ours == theirs,
        })
    }
}
