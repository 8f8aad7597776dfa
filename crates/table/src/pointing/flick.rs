//! Moves that flick a disc: which of their choices aim it, and how the discs then slide.

use houserules_analysis::figures::value;
use houserules_engine::Move;
use houserules_engine::physics::{self, Disc, Shot};
use houserules_rules::{Flick, Node, PlayerId, Rules, Stmt};

use crate::Board;

/// The `flick` of one player's move.
pub struct Flicks<'a>(&'a Flick);

impl<'a> Flicks<'a> {
    pub fn of(rules: &'a Rules, player: PlayerId, made: &Move) -> Option<Self> {
        let mut found = None;
        let mut note = |node| {
            if let Node::Stmt(Stmt::Flick(flick)) = node {
                found = Some(Self(flick));
            }
            found.is_some()
        };
        let effects = &rules.sides[player.index()].moves[made.rule.index()].effects;
        effects.iter().any(|effect| Node::Stmt(effect).contains(&mut note));
        found
    }

    /// `None` unless the figures follow from the move's choices alone.
    pub fn shot(&self, made: &Move) -> Option<Shot> {
        let Flick { angle, distance, radius, bounce, .. } = self.0;
        let [angle, distance, radius, bounce] = [angle, distance, radius, bounce].map(|num| value(num, made));
        Some(Shot { disc: made.to()?, angle: angle?, distance: distance?, radius: radius?, bounce: bounce? })
    }

    /// The position at even intervals while the discs slide.
    pub fn frames(&self, rules: &Rules, made: &Move, before: &Board) -> Option<Vec<Board>> {
        let ((right, up), shot) = (rules.board.disc_shift?, self.shot(made)?);
        let slots = |disc: &Disc| [right, up].map(|first| first.index() + disc.place.index());
        let lying = |place| {
            let [x, y] = slots(&Disc { place, shift: (0, 0) }).map(|slot| before.counters[slot]);
            before.pieces[place.index()].first().map(|_| Disc { place, shift: (x, y) })
        };
        let discs: Vec<Disc> = rules.board.on_board.iter().filter_map(lying).collect();
        let position = |frame: Vec<Option<Disc>>| {
            let mut position = before.clone();
            discs.iter().for_each(|disc| position.pieces[disc.place.index()].clear());
            for (was, now) in discs.iter().zip(frame) {
                let Some(now) = now else { continue };
                position.pieces[now.place.index()] = before.pieces[was.place.index()].clone();
                let [x, y] = slots(&now);
                (position.counters[x], position.counters[y]) = now.shift;
            }
            position
        };
        Some(physics::frames(&rules.board, &discs, shot).into_iter().map(position).collect())
    }
}
