//! Moves that flick a disc: which of their choices aim it, and how the discs then slide.

use houserules_analysis::figures::{value, value_with};
use houserules_engine::physics::{self, Disc, Shot};
use houserules_engine::{Game, Move};
use houserules_rules::{Flick, Node, PlaceId, PlayerId, Rules, Set, Slot, Stmt};

use crate::Board;

/// The `flick` of one player's move. A move may also only aim, by marking the disc and storing its figures, and leave the
/// flick to a move of chance.
pub struct Flicks<'a> {
    flick: &'a Flick,
    /// The steps of the move, if it only aims.
    aiming: Option<&'a [Stmt]>,
}

fn find<'a, T>(steps: &'a [Stmt], test: impl Fn(&'a Stmt) -> Option<T>) -> Option<T> {
    let mut found = None;
    let mut note = |node| {
        if let Node::Stmt(step) = node {
            found = test(step);
        }
        found.is_some()
    };
    steps.iter().any(|step| Node::Stmt(step).contains(&mut note));
    found
}

impl<'a> Flicks<'a> {
    pub fn of(rules: &'a Rules, player: PlayerId, made: &Move) -> Option<Self> {
        let moves = &rules.sides[player.index()].moves;
        let steps = &moves[made.rule.index()].effects[..];
        let flick_in = |steps| find(steps, |step| if let Stmt::Flick(flick) = step { Some(&**flick) } else { None });
        let aimed = || {
            let marked = find(steps, |step| if let Stmt::SetMark(slot, _) = step { Some(*slot) } else { None })?;
            let mut flicks = moves.iter().filter_map(|other| flick_in(&other.effects));
            Some(Self { flick: flicks.find(|flick| flick.disc == Set::Mark(marked))?, aiming: Some(steps) })
        };
        flick_in(steps).map(|flick| Self { flick, aiming: None }).or_else(aimed)
    }

    /// The shot that the player means, with whatever chance chooses taken as 0. `None` unless the figures follow from the
    /// move's choices alone.
    pub fn shot(&self, made: &Move) -> Option<Shot> {
        let stored = |wanted| {
            let sets = |step: &'a Stmt| match step {
                Stmt::SetCounter(slot, num) if *slot == wanted => value(num, made),
                _ => None,
            };
            find(self.aiming?, sets)
        };
        self.worked_out(made.to()?, if self.aiming.is_some() { [0; 2] } else { made.choices }, &stored)
    }

    fn worked_out(&self, disc: PlaceId, choices: [i16; 2], counter: &dyn Fn(Slot) -> Option<i32>) -> Option<Shot> {
        let Flick { angle, distance, radius, bounce, .. } = self.flick;
        let figures = [angle, distance, radius, bounce];
        let [angle, distance, radius, bounce] = figures.map(|num| value_with(num, choices, counter));
        Some(Shot { disc, angle: angle?, distance: distance?, radius: radius?, bounce: bounce? })
    }

    /// The position at even intervals while the discs slide. The game and the board stand before the move.
    pub fn frames(&self, game: &dyn Game, made: &Move, before: &Board) -> Option<Vec<Board>> {
        let rules = game.rules();
        let (right, up) = rules.board.disc_shift.filter(|_| self.aiming.is_none())?;
        let disc = if let Set::Mark(slot) = self.flick.disc { game.mark(slot).first() } else { made.to() };
        let shot = self.worked_out(disc?, made.choices, &|slot| Some(game.counter(slot)))?;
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
