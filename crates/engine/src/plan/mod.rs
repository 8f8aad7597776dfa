//! Rewrites the rules into what an engine can run quickly, still as data.
//!
//! Each move rule becomes one [`Plan`] for each kind of piece, in which all that depends only on the rule and the kind
//! is decided. Conditions are then split into a [`Sieve`], so that most are judged for many moves at once.

mod fold;
mod hooks;
mod reads;
mod sieve;

use houserules_rules::{
    Cond, EntryId, Form, Holding, KindId, Leg, LimitKind, MoveId, MoveRule, Node, PlayerId, Promotion, Rules, Set,
    Stmt, Test, Which,
};

pub use fold::Facts;
pub use reads::{Reads, size};
pub use sieve::{Sieve, Subject, conjuncts, mask};

use crate::Move;

/// Whether and how a move captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    Never,
    /// If it lands on a piece.
    Maybe,
    /// It always lands on a piece.
    Landing,
    /// It always captures by its `take`.
    Taking,
}

/// One player's move rule for one kind of piece.
#[derive(Clone, Debug)]
pub struct Plan {
    pub player: PlayerId,
    pub id: MoveId,
    /// [`Move::NO_KIND`] if no piece goes or is put.
    pub kind: KindId,
    pub capture: Capture,
    pub facts: Facts,
    pub rule: MoveRule,
    pub promotions: Vec<Promotion>,
    /// Leaves out the rules that never apply.
    pub forbids: Vec<(EntryId, Cond)>,
    pub before: Vec<Stmt>,
    pub on_capture: Option<Vec<Stmt>>,
    /// The move's own block, and then the `after move` rules. A `stop` in one item does not skip the next.
    pub after: Vec<Stmt>,
}

/// The plans of every player, by rule and then by kind. `None` if they would have more than so many parts.
pub fn plans(rules: &Rules, mut room: usize) -> Option<Vec<Plan>> {
    let mut plans = Vec::new();
    for (player, side) in rules.player_ids().zip(&rules.sides) {
        let hooks = side.before_move.iter().chain(&side.on_capture).chain(&side.after_move).map(Node::Stmt);
        let shared: usize = hooks.chain(forbids(rules, player).map(|(_, cond)| Node::Cond(cond))).map(size).sum();
        for (index, rule) in side.moves.iter().enumerate() {
            let mut parts = shared + side.promotions.len() + 20;
            rule.each_root(&mut |root| parts += size(root));
            for kind in kinds(rules, &rule.form) {
                room = room.checked_sub(parts)?;
                plans.extend(Plan::new(rules, player, MoveId::new(index), kind));
            }
        }
    }
    Some(plans)
}

fn forbids(rules: &Rules, player: PlayerId) -> impl Iterator<Item = (EntryId, &Cond)> {
    rules.sides[player.index()].limits.iter().filter_map(|limit| match &limit.kind {
        LimitKind::Forbid(cond) => Some((limit.entry, cond)),
        _ => None,
    })
}

fn kinds(rules: &Rules, form: &Form) -> Vec<KindId> {
    match form {
        Form::Go { pieces, .. } => {
            let mask = if let Which::Among(mask) = pieces.kinds { mask } else { !0 };
            (0..rules.kinds.len()).filter(|kind| mask >> kind & 1 == 1).map(KindId::new).collect()
        }
        Form::Put { kind, .. } => vec![*kind],
        Form::Take(_) | Form::Point(_) | Form::Plain => vec![Move::NO_KIND],
    }
}

impl Plan {
    /// `None` if the rule's own condition never holds.
    fn new(rules: &Rules, player: PlayerId, id: MoveId, kind: KindId) -> Option<Self> {
        let side = &rules.sides[player.index()];
        let mut rule = side.moves[id.index()].clone();
        let capture = capture(rules, &rule.form);
        let facts = Facts { rule: Some((id, kind, capture)), ..Facts::default() };
        facts.fold_rule(&mut rule);
        if rule.condition == Cond::Const(false) {
            return None;
        }
        let promotes =
            |promotion: &&Promotion| matches!(rule.form, Form::Go { .. }) && promotion.kinds >> kind.index() & 1 == 1;
        let promotion = |promotion: &Promotion| Promotion { places: facts.set(&promotion.places), ..promotion.clone() };
        let own_block = Stmt::Rule(rules.moves[id.index()].entry, rule.effects.clone());
        let replaces_removal = capture != Capture::Never && !side.on_capture.is_empty();
        Some(Self {
            promotions: side.promotions.iter().filter(promotes).map(promotion).collect(),
            forbids: forbids(rules, player)
                .map(|(entry, cond)| (entry, facts.cond(cond)))
                .filter(|(_, cond)| *cond != Cond::Const(false))
                .collect(),
            before: facts.block(&side.before_move),
            on_capture: replaces_removal.then(|| facts.block(&side.on_capture)),
            after: [facts.block(&[own_block]), facts.block(&side.after_move)].concat(),
            player,
            id,
            kind,
            capture,
            facts,
            rule,
        })
    }

    /// What is known of those of its moves that capture, or of those that do not.
    pub fn facts_if(&self, captures: bool) -> Facts {
        let capture = match (captures, self.capture) {
            (false, _) => Capture::Never,
            (true, Capture::Taking) => Capture::Taking,
            (true, _) => Capture::Landing,
        };
        Facts { rule: Some((self.id, self.kind, capture)), ..self.facts }
    }

    /// All the rules that run when one of its moves is made.
    pub fn hooks(&self) -> impl Iterator<Item = &Stmt> {
        self.before.iter().chain(self.on_capture.iter().flatten()).chain(&self.after)
    }

    pub fn legs(&self) -> &[Leg] {
        if let Form::Go { legs, .. } = &self.rule.form { legs } else { &[] }
    }
}

fn capture(rules: &Rules, form: &Form) -> Capture {
    let landings = match form {
        Form::Go { legs, .. } if legs.iter().flat_map(|leg| &leg.tests).any(|test| matches!(test, Test::Take(_))) => {
            return Capture::Taking;
        }
        Form::Take(_) => return Capture::Taking,
        Form::Point(_) | Form::Plain => return Capture::Never,
        Form::Go { landings, .. } | Form::Put { places: landings, .. } => landings,
    };
    let is_empty = |set: &Set| *set == Set::Empty;
    let is_piece_on_board = |set: &Set| {
        matches!(set, Set::Pieces(pieces)
            if matches!(&pieces.places, Set::Const(places) if (**places & rules.board.areas).is_empty()))
    };
    if rules.board.holding == Holding::Shared || lies_within(landings, &is_empty) {
        Capture::Never
    } else if lies_within(landings, &is_piece_on_board) {
        Capture::Landing
    } else {
        Capture::Maybe
    }
}

/// Whether a set is plainly made of parts of sets that pass the test.
pub fn lies_within(set: &Set, test: &dyn Fn(&Set) -> bool) -> bool {
    test(set)
        || match set {
            Set::Intersection(items) => items.iter().any(|item| lies_within(item, test)),
            Set::Union(items) => items.iter().all(|item| lies_within(item, test)),
            Set::Except(whole, _) => lies_within(whole, test),
            _ => false,
        }
}
