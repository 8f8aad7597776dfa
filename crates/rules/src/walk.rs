//! One way to look through every part of the rules.

use crate::{
    Choice, Cond, Form, LimitKind, MoveRule, Num, Offer, Rules, Selection, Set, Side, Stmt, Subject, Test, Which,
};

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Num(&'a Num),
    Cond(&'a Cond),
    Set(&'a Set),
    Stmt(&'a Stmt),
}

impl<'a> Node<'a> {
    /// Whether the test holds for this or anything inside it. It does not follow `Can` or `Attacked` into the moves.
    pub fn contains(self, test: &mut impl FnMut(Node<'a>) -> bool) -> bool {
        let mut found = test(self);
        self.each_child(&mut |child| found = found || child.contains(test));
        found
    }

    pub fn each_child(self, visit: &mut dyn FnMut(Node<'a>)) {
        let mut children = Children(visit);
        match self {
            Self::Num(num) => children.of_num(num),
            Self::Cond(cond) => children.of_cond(cond),
            Self::Set(set) => children.of_set(set),
            Self::Stmt(stmt) => children.of_stmt(stmt),
        };
    }
}

impl Rules {
    /// Whether the test holds for any part of the opening, of the `after game` rules or of any side.
    pub fn contains<'a>(&'a self, mut test: impl FnMut(Node<'a>) -> bool) -> bool {
        let mut found = false;
        let mut visit = |root: Node<'a>| found = found || root.contains(&mut test);
        Children(&mut visit).block(&self.opening).all(self.course.after_game(), Node::Stmt);
        self.sides.iter().for_each(|side| side.each_root(&mut visit));
        found
    }
}

impl Side {
    pub fn each_root<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        self.each_root_of_play(visit);
        self.endings.iter().for_each(|ending| visit(Node::Cond(&ending.condition)));
    }

    /// Everything but the endings.
    pub fn each_root_of_play<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        self.moves.iter().for_each(|rule| rule.each_root(visit));
        let mut roots = Children(visit);
        for promotion in &self.promotions {
            roots.set(&promotion.places);
        }
        for limit in &self.limits {
            match &limit.kind {
                LimitKind::Forbid(cond) | LimitKind::ForbidTurn(cond) => roots.cond(cond),
                LimitKind::Prefer { condition, per } => roots.cond(condition).all(per, Node::Set),
                LimitKind::Most { value, among } => roots.num(value).cond(among),
            };
        }
        roots.block(&self.before_move).block(&self.on_capture).block(&self.after_move);
        roots.block(&self.turn).block(&self.after_turn).block(&self.after_round);
        for hidden in &self.hidden {
            roots.subject(&hidden.subject).cond(&hidden.condition);
        }
    }
}

impl MoveRule {
    pub fn each_root<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        let mut roots = Children(visit);
        for choice in &self.choices {
            if let Choice::Among(values) = choice {
                roots.all(values.iter().map(|(_, cond)| cond), Node::Cond);
            }
        }
        match &self.form {
            Form::Go { pieces, legs, landings } => {
                roots.selection(pieces).set(landings);
                for leg in legs {
                    let sets = leg.tests.iter().map(|(Test::Over(set) | Test::Via(set) | Test::Take(set))| set);
                    roots.all(&leg.distance, Node::Num).all(sets, Node::Set);
                }
            }
            Form::Put { places, .. } | Form::Take(places) | Form::Point(places) => _ = roots.set(places),
            Form::Plain => {}
        }
        roots.cond(&self.condition).block(&self.effects);
    }
}

struct Children<'a, 'v>(&'v mut dyn FnMut(Node<'a>));

impl<'a> Children<'a, '_> {
    fn all<T: 'a>(&mut self, items: impl IntoIterator<Item = &'a T>, node: fn(&'a T) -> Node<'a>) -> &mut Self {
        items.into_iter().for_each(|item| self.0(node(item)));
        self
    }

    fn num(&mut self, num: &'a Num) -> &mut Self {
        self.all([num], Node::Num)
    }

    fn cond(&mut self, cond: &'a Cond) -> &mut Self {
        self.all([cond], Node::Cond)
    }

    fn set(&mut self, set: &'a Set) -> &mut Self {
        self.all([set], Node::Set)
    }

    fn block(&mut self, block: &'a [Stmt]) -> &mut Self {
        self.all(block, Node::Stmt)
    }

    fn selection(&mut self, selection: &'a Selection) -> &mut Self {
        for which in [&selection.owners, &selection.kinds] {
            if let Which::Is(num) = which {
                self.num(num);
            }
        }
        self.set(&selection.places)
    }

    fn subject(&mut self, subject: &'a Subject) -> &mut Self {
        match subject {
            Subject::Pieces(pieces) | Subject::Kinds(pieces) => self.selection(pieces),
            Subject::Cards(set) | Subject::PlaceCounter(_, set) => self.set(set),
            Subject::Counter(_) | Subject::Mark(_) | Subject::Dice(_) | Subject::Move(..) | Subject::Words(_) => self,
        }
    }

    fn offer(&mut self, offer: &'a Offer) -> &mut Self {
        self.all(&offer.from, Node::Set).cond(&offer.condition)
    }

    fn of_num(&mut self, num: &'a Num) -> &mut Self {
        match num {
            Num::Const(_) | Num::Counter(_) | Num::Local(_) | Num::Choice(_) | Num::Piece => self,
            Num::Showing(_) | Num::DiceCount | Num::DiceSum | Num::Repetitions | Num::Clock => self,
            Num::Mover | Num::Previous | Num::Next | Num::Starter => self,
            Num::PlaceCounter(_, set) | Num::CountPlaces(set) | Num::KindAt(set) | Num::OwnerAt(set) => self.set(set),
            Num::Lookup(_, set) | Num::Longest(set, _) => self.set(set),
            Num::CountPieces(selection) | Num::CountAll(selection) => self.selection(selection),
            Num::Arithmetic(_, left, right) => self.num(left).num(right),
            Num::Total(_, items) => self.all(items, Node::Num),
            Num::TotalOver(_, _, set, item) => self.set(set).num(item),
            Num::If(cond, yes, no) => self.cond(cond).num(yes).num(no),
            Num::Pick(index, items, _) => self.num(index).all(items, Node::Num),
        }
    }

    fn of_cond(&mut self, cond: &'a Cond) -> &mut Self {
        match cond {
            Cond::Const(_) | Cond::IsMove(_) | Cond::Playing(_) | Cond::RoundOver => self,
            Cond::Any(set) | Cond::Attacked(_, set) => self.set(set),
            Cond::Same(left, right) => self.set(left).set(right),
            Cond::Compare(_, left, right) => self.num(left).num(right),
            Cond::Not(inner) | Cond::Afterwards(inner) => self.cond(inner),
            Cond::And(items) | Cond::Or(items) => self.all(items, Node::Cond),
            Cond::Can(offer) => self.offer(offer),
        }
    }

    fn of_set(&mut self, set: &'a Set) -> &mut Self {
        match set {
            Set::Const(_) | Set::Empty | Set::Mark(_) | Set::Local(_) => self,
            Set::From | Set::To | Set::Victim | Set::Last => self,
            Set::Pieces(selection) => self.selection(selection),
            Set::Numbered(number) => self.num(number),
            Set::Union(items) | Set::Intersection(items) => self.all(items, Node::Set),
            Set::Except(left, right) | Set::Reach(_, left, right) | Set::Gather(_, left, right) => {
                self.set(left).set(right)
            }
            Set::Ahead(start, _, steps) | Set::FromTop(start, steps) => self.set(start).num(steps),
            Set::Ray(start, _) => self.set(start),
            Set::Filter(_, places, cond) => self.set(places).cond(cond),
            Set::If(cond, yes, no) => self.cond(cond).set(yes).set(no),
            Set::Pick(index, items) => self.num(index).all(items, Node::Set),
        }
    }

    fn of_stmt(&mut self, stmt: &'a Stmt) -> &mut Self {
        match stmt {
            Stmt::ClearDice | Stmt::Stop | Stmt::Keep { .. } => self,
            Stmt::Rule(_, body) => self.block(body),
            Stmt::If(cond, yes, no) => self.cond(cond).block(yes).block(no),
            Stmt::While(cond, body) => self.cond(cond).block(body),
            Stmt::Repeat(times, body) => self.num(times).block(body),
            Stmt::ForPlaces(_, places, body) => self.set(places).block(body),
            Stmt::Let(_, num) | Stmt::SetCounter(_, num) | Stmt::SetNext(num) | Stmt::SetStarter(num) => self.num(num),
            Stmt::SetPlaceCounter { places, value, .. } => self.set(places).num(value),
            Stmt::SetMark(_, places) => self.set(places),
            Stmt::AddDice { face, amount } => self.num(face).num(amount),
            Stmt::Put { owner, kind, places, amount, .. } => self.num(owner).num(kind).set(places).num(amount),
            Stmt::Remove(pieces) => self.selection(pieces),
            Stmt::Send(pieces, to) => self.selection(pieces).set(to),
            Stmt::Become { pieces, owner, kind } => self.selection(pieces).all(owner, Node::Num).all(kind, Node::Num),
            Stmt::Flick(flick) => {
                self.set(&flick.disc).num(&flick.angle).num(&flick.distance).num(&flick.radius).num(&flick.bounce)
            }
            Stmt::Lay(lay) => self.set(&lay.cards).all(&lay.dealt, Node::Num).all(&lay.pile, Node::Num),
            Stmt::Show(show) => self.subject(&show.subject).all(show.to.iter().flatten().map(|to| &to.1), Node::Cond),
            Stmt::Move { offer, .. } => self.offer(offer),
            Stmt::Roll { dice, .. } => self.num(dice),
        }
    }
}
