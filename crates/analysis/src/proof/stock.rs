//! What holds all through a game: its equipment, and which pieces can be made from which.

use std::cell::Cell;

use houserules_engine::Piece;
use houserules_rules::{Cond, Holding, Node, Num, Places, PlayerId, Rules, Slot, Stmt, Verdict, limits};

use super::bounds::Army;

pub(crate) struct Stock<'r> {
    pub rules: &'r Rules,
    pub pieces: Army,
    pub places: Places,
    /// The places that hold one piece at most.
    pub single: Places,
    /// The places where landing captures nothing.
    pub shared: Places,
    /// Whether play can go on after a player has left.
    pub has_dropouts: bool,
    /// Whether anybody but the mover is ever asked to decide.
    pub others_decide: bool,
    /// For each slot, its bounds, and then the numbers that it is compared with.
    pub stops: Vec<Vec<i64>>,
    /// The most of each piece that there can be once the opening is over. Until then it is empty.
    pub at_start: Vec<i64>,
    /// For each piece, those that can turn into it, itself included.
    pub sources: Vec<Army>,
    /// The pieces of which play adds more.
    pub made: Army,
    /// The most that one player can have on the board, if the players fill it by turns.
    pub share: Option<i64>,
    /// The steps of reasoning so far.
    pub work: Cell<usize>,
}

impl<'r> Stock<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        let board = &rules.board;
        let pieces = Army::of((1 << rules.players.len()) - 1, (1 << rules.kinds.len()) - 1);
        let on_board_if = |holding| if board.holding == holding { board.on_board } else { Places::NONE };
        let leaves = |verdict| matches!(verdict, Verdict::Lose | Verdict::Finish);
        Self {
            rules,
            pieces,
            places: board.everywhere(),
            single: on_board_if(Holding::Single),
            shared: on_board_if(Holding::Shared) | board.areas,
            has_dropouts: rules.players.len() > 2 && rules.sides[0].endings.iter().any(|one| leaves(one.verdict)),
            others_decide: others_decide(rules),
            stops: stops(rules),
            at_start: Vec::new(),
            sources: pieces.iter().map(Army::one).collect(),
            made: Army::NONE,
            share: super::shares::share(rules),
            work: Cell::new(0),
        }
    }

    pub fn index(&self, piece: Piece) -> usize {
        piece.owner.index() * self.rules.kinds.len() + piece.kind.index()
    }

    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    pub fn has_columns(&self) -> bool {
        self.rules.board.holding == Holding::Stacked
    }

    pub fn bounds(&self, slot: Slot) -> (i64, i64) {
        (self.stops[slot.index()][0], self.stops[slot.index()][1])
    }

    /// The most of these pieces that there can ever be together.
    pub fn most(&self, pieces: Army) -> i64 {
        if let Some(share) = self.share {
            return share * pieces.0.iter().filter(|&&kinds| kinds != 0).count() as i64;
        }
        let sources = pieces.iter().fold(Army::NONE, |all, piece| all | self.sources[self.index(piece)]);
        if self.at_start.is_empty() || !(sources & self.made).is_empty() {
            return limits::NUMBER.into();
        }
        sources.iter().map(|piece| self.at_start[self.index(piece)]).sum()
    }

    pub fn note_change(&mut self, old: Piece, new: Piece) {
        let (more, new) = (self.sources[self.index(old)], Army::one(new));
        for sources in self.sources.iter_mut().filter(|sources| !(**sources & new).is_empty()) {
            *sources = *sources | more;
        }
    }
}

fn others_decide(rules: &Rules) -> bool {
    let asks = |block: &[Stmt], is_other: &dyn Fn(PlayerId) -> bool| {
        block.iter().any(|stmt| {
            Node::Stmt(stmt).contains(&mut |node| match node {
                Node::Stmt(Stmt::Move { offer, .. }) => is_other(offer.player),
                Node::Stmt(Stmt::Roll { player, way_out: Some(_), .. } | Stmt::Keep { player, .. }) => {
                    is_other(*player)
                }
                _ => false,
            })
        })
    };
    asks(&rules.opening, &|_| true)
        || rules.player_ids().zip(&rules.sides).any(|(mover, side)| {
            [&side.turn, &side.after_turn, &side.after_round]
                .into_iter()
                .any(|block| asks(block, &|player| player != mover))
        })
}

fn stops(rules: &Rules) -> Vec<Vec<i64>> {
    let bounds = |(low, high): (i32, i32)| vec![low.max(-limits::NUMBER).into(), high.min(limits::NUMBER).into()];
    let slots = rules.counters.iter().flat_map(|counter| counter.natural.iter().map(|_| bounds(counter.bounds)));
    let mut stops: Vec<Vec<i64>> = slots.collect();
    rules.contains(|node| {
        if let Node::Cond(Cond::Compare(_, Num::Counter(slot), Num::Const(value))) = node {
            let (stops, value) = (&mut stops[slot.index()], i64::from(*value));
            if !stops[2..].contains(&value) {
                stops.extend([value - 1, value, value + 1]);
            }
        }
        false
    });
    stops.iter_mut().for_each(|stops| stops.push(0));
    stops
}
