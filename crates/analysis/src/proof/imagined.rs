//! The moves that rules only ask about: `attacked` and `can move` judge them in positions that never arise.

use houserules_rules::{Choice, Cond, LimitKind, MoveId, MoveRule, Node, Num, Offer, PlayerId, Rules, Set, Stmt};

use super::Prover;
use super::bounds::Army;
use super::paths::Tried;
use super::world::{Spot, World};

/// Whether what a move can capture may change while no piece moves.
fn has_memory(node: Node) -> bool {
    node.contains(&mut |node| match node {
        Node::Num(num) => matches!(
            num,
            Num::Counter(_)
                | Num::PlaceCounter(..)
                | Num::Showing(_)
                | Num::DiceCount
                | Num::DiceSum
                | Num::Mover
                | Num::Previous
                | Num::Next
                | Num::Starter
                | Num::Repetitions
                | Num::Clock
        ),
        Node::Cond(cond) => {
            matches!(cond, Cond::Playing(_) | Cond::RoundOver | Cond::Attacked(..) | Cond::Can(_) | Cond::Afterwards(_))
        }
        Node::Set(set) => matches!(set, Set::Mark(_) | Set::Last),
        Node::Stmt(_) => false,
    })
}

fn all_moves(rules: &Rules) -> impl Iterator<Item = (PlayerId, MoveId)> {
    rules.player_ids().flat_map(|player| (0..rules.moves.len()).map(move |id| (player, MoveId::new(id))))
}

/// The questions `can move` that are not followed where they stand, since they are inside a value or a move's judging.
fn inner_questions<'r>(node: Node<'r>, is_inner: bool, found: &mut Vec<&'r Offer>) {
    if let Node::Cond(Cond::Can(offer)) = node {
        found.extend((is_inner && !found.contains(&&**offer)).then_some(&**offer));
    }
    let is_followed = match node {
        Node::Stmt(stmt) => !matches!(stmt, Stmt::Move { .. }),
        Node::Cond(cond) => matches!(cond, Cond::And(_) | Cond::Or(_) | Cond::Not(_)),
        _ => false,
    };
    node.each_child(&mut |child| inner_questions(child, is_inner || !is_followed, found));
}

impl<'r> Prover<'r> {
    fn has_attacks(&self) -> bool {
        self.stock.rules.contains(|node| matches!(node, Node::Cond(Cond::Attacked(..))))
    }

    pub(super) fn find_exposed(&mut self) -> Army {
        self.within_reach(&World::anything(&self.stock), |rule| {
            let mut remembers = rule.choices.contains(&Choice::Die);
            rule.each_root(&mut |root| remembers |= !matches!(root, Node::Stmt(_)) && has_memory(root));
            remembers
        })
    }

    /// The pieces that another player's move may capture by its form, of the moves that `matter`.
    pub(super) fn within_reach(&mut self, world: &World<'r>, matters: fn(&MoveRule) -> bool) -> Army {
        let (rules, has_attacks, mut reached) = (self.stock.rules, self.has_attacks(), Army::NONE);
        for (player, id) in
            all_moves(rules).filter(|&(player, id)| matters(&rules.sides[player.index()].moves[id.index()]))
        {
            if !has_attacks {
                return self.stock.pieces;
            }
            for (_, now) in self.batches(&mut self.copy(world), Tried { player, id, piece: None }, self.stock.places) {
                if now.at(Spot::Victim).most > 0 {
                    reached = reached | (now.contents[Spot::Victim as usize].pieces - Army::of(1 << player.0, !0));
                }
            }
        }
        reached
    }

    pub(super) fn survey_imagined(&mut self) {
        let Some(world) = self.anywhere.as_ref().map(|world| world.loosened(&self.stock)) else { return };
        let (rules, mut offers) = (self.stock.rules, Vec::new());
        for side in &rules.sides {
            let mut visit = |root| inner_questions(root, true, &mut offers);
            side.moves.iter().for_each(|rule| rule.each_root(&mut visit));
            side.before_move
                .iter()
                .chain(&side.on_capture)
                .chain(&side.after_move)
                .map(Node::Stmt)
                .for_each(&mut visit);
            for limit in &side.limits {
                let (LimitKind::Forbid(cond)
                | LimitKind::ForbidTurn(cond)
                | LimitKind::Prefer { condition: cond, .. }
                | LimitKind::Most { among: cond, .. }) = &limit.kind;
                visit(Node::Cond(cond));
            }
            side.each_root(&mut |root| inner_questions(root, false, &mut offers));
        }
        rules
            .opening
            .iter()
            .chain(rules.course.after_game())
            .for_each(|stmt| inner_questions(Node::Stmt(stmt), false, &mut offers));
        offers.into_iter().for_each(|offer| _ = self.ask(&world, offer));

        // A game may end anywhere, and each `after game` rule may find anything that the others have left.
        let mut ended = self.copy(&world);
        if rules.course.after_game().any(super::moves_pieces) {
            (self.stock.made, ended.stands) = (self.stock.pieces, vec![self.stock.places; ended.stands.len()]);
        }
        rules.course.after_game().for_each(|rule| _ = self.stmt(self.copy(&ended), rule, &mut None));

        let has_attacks = self.has_attacks();
        for (player, id) in all_moves(rules).filter(|_| has_attacks) {
            let entry = rules.moves[id.index()].entry;
            if self.log.has_fired(entry) && self.log.doubles.is_empty() {
                continue;
            }
            // Any place may be asked about, as if it held another player's piece.
            let mut world = self.copy(&world);
            for piece in self.stock.pieces.iter().filter(|piece| piece.owner != player) {
                world.stands[self.stock.index(piece)] = self.stock.places;
            }
            let blank = Tried { player, id, piece: None };
            for (tried, now) in self.batches(&mut world, blank, self.stock.places) {
                world.now = now;
                let condition = &self.rule_of(tried).condition;
                if world.now.at(Spot::Victim).most > 0 {
                    self.compare_doubles(&world, condition);
                    self.probe(&world, entry, (condition, true), Vec::new());
                }
            }
        }
    }
}
