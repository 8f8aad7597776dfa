//! Two games played side by side, move for move.

use std::sync::Arc;

use houserules_engine::{Action, FaultKind, Game, Next, Position, Showing};
use houserules_notation::{list_moves, write_actions};
use houserules_rules::{Node, Rules, Stmt};

use super::names::{Names, Table, state};
use super::sight;
use crate::hunt::Trail;
use crate::{new_game, scores};

/// In positions looked at.
const COST_OF_A_BLIND_SPOT: usize = 5000;

/// The first thing in which two games are found to differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// The pieces, the cards, the numbers on the board, or the dice in play.
    Table,
    /// Who is to act, or how the game has ended.
    State,
    Scores,
    Moves,
    /// How likely each throw is.
    Odds,
    /// What some player can see, or is shown.
    Sight,
}

pub(crate) struct Pair {
    pub games: [Box<dyn Game>; 2],
    names: [Names; 2],
    tables: [Table; 2],
    /// What each game allowed when it was last looked at, in the order of their appearance.
    pub actions: [Vec<Action>; 2],
    /// How often a position was too much work to list, so that what follows it went unseen.
    pub blind_spots: usize,
    /// For each game, what a player could not see or was shown only there, when they last differed so.
    pub sights: [Option<String>; 2],
    /// What the start and each step have shown in each game. `None` if neither hides or shows anything.
    showings: Option<Vec<[Vec<Showing>; 2]>>,
}

impl Pair {
    pub fn new(rules: [&Arc<Rules>; 2]) -> Self {
        let has_sight = |rules: &&Arc<Rules>| {
            rules.has_secrets() || rules.contains(|node| matches!(node, Node::Stmt(Stmt::Show(_))))
        };
        Self {
            games: rules.map(new_game),
            names: Names::of_both(rules.map(AsRef::as_ref)),
            tables: Default::default(),
            actions: Default::default(),
            blind_spots: 0,
            sights: Default::default(),
            showings: rules.iter().any(has_sight).then(Vec::new),
        }
    }

    /// False if a game refuses its position.
    pub fn load(&mut self, positions: &[Position; 2]) -> bool {
        self.showings.iter_mut().for_each(Vec::clear);
        self.games.iter_mut().zip(positions).all(|(game, position)| game.load(position).is_ok())
    }

    /// Where the games agree, `steps` is replaced with each action of either and its like in the other.
    pub fn difference(&mut self, steps: &mut Vec<[Action; 2]>) -> Option<Aspect> {
        self.difference_in_play(steps).or_else(|| {
            let is_shuffling = steps.first().is_some_and(|&step| self.is_shuffle(step));
            let last = self.showings.as_ref().filter(|_| !is_shuffling)?.last();
            let showings = last.map_or([&[][..]; 2], |last| last.each_ref().map(Vec::as_slice));
            self.sights = sight::apart(&mut self.games, showings)?;
            Some(Aspect::Sight)
        })
    }

    fn difference_in_play(&mut self, steps: &mut Vec<[Action; 2]>) -> Option<Aspect> {
        steps.clear();
        for (side, game) in self.games.iter_mut().enumerate() {
            let names = &self.names[side];
            game.actions(&mut self.actions[side]);
            self.blind_spots += usize::from(game.fault().is_some_and(|fault| fault.kind == FaultKind::TooMuchWork));
            self.actions[side].sort_by_cached_key(|&action| (names.appearance(action), names.rule(action), action));
            names.read_table(game.as_ref(), &mut self.tables[side]);
        }
        let [one, other] = self.games.each_ref().map(AsRef::as_ref);
        let [first, second] = &self.tables;
        if one.turn_begun() != other.turn_begun() && state(one) != state(other) {
            Some(Aspect::State)
        } else if (&first.pieces, &first.numbers, &first.cards) != (&second.pieces, &second.numbers, &second.cards) {
            Some(Aspect::Table)
        } else if state(one) != state(other) {
            Some(Aspect::State)
        } else if first.dice != second.dice {
            Some(Aspect::Table)
        } else if scores(one).zip(scores(other)).is_some_and(|(first, second)| first != second) {
            Some(Aspect::Scores)
        } else if !self.match_up(steps) {
            Some(Aspect::Moves)
        } else {
            let weights = |&[first, second]: &[Action; 2]| [one.weight(&first), other.weight(&second)].map(u128::from);
            let [first_unit, second_unit] = weights(steps.first()?);
            let is_other = |[first, second]: [u128; 2]| first * second_unit != second * first_unit;
            steps.iter().map(weights).any(is_other).then_some(Aspect::Odds)
        }
    }

    /// False if one game has an action with no like in the other.
    fn match_up(&self, steps: &mut Vec<[Action; 2]>) -> bool {
        let [mut firsts, mut seconds] = [0, 1].map(|side| {
            let names = &self.names[side];
            self.actions[side].chunk_by(move |&one, &other| names.appearance(one) == names.appearance(other))
        });
        loop {
            match (firsts.next(), seconds.next()) {
                (None, None) => return true,
                (Some(first), Some(second))
                    if self.names[0].appearance(first[0]) == self.names[1].appearance(second[0]) =>
                {
                    let alike = |index: usize| [first, second].map(|actions| actions[index.min(actions.len() - 1)]);
                    steps.extend((0..first.len().max(second.len())).map(alike));
                }
                _ => return false,
            }
        }
    }

    /// For each game, the moves that only it allows, where the games were last found to differ so.
    pub fn only(&mut self, aspect: Aspect) -> [Vec<String>; 2] {
        [0, 1].map(|side| {
            let goes_on = self.games[side].turn_begun() && matches!(self.games[side].next(), Next::Choose(_));
            let alone = match aspect {
                Aspect::Moves => self.unmatched(side),
                Aspect::State if goes_on => self.actions[side].clone(),
                _ => Vec::new(),
            };
            written(self.games[side].as_mut(), &alone)
        })
    }

    /// The actions of one game that have no like in the other.
    fn unmatched(&self, side: usize) -> Vec<Action> {
        let others: Vec<_> =
            self.actions[1 - side].iter().map(|&other| self.names[1 - side].appearance(other)).collect();
        let is_alone = |&action: &Action| others.binary_search(&self.names[side].appearance(action)).is_err();
        self.actions[side].iter().copied().filter(is_alone).collect()
    }
}

/// The moves that begin with these actions, as they are listed.
fn written(game: &mut dyn Game, firsts: &[Action]) -> Vec<String> {
    if firsts.is_empty() || !matches!(game.next(), Next::Choose(_)) {
        return firsts.iter().map(|&action| write_actions(game, &[action])).collect();
    }
    let listed = list_moves(game);
    let mut texts = Vec::new();
    for first in firsts {
        let beginning = listed.iter().filter(|(_, actions)| actions.first() == Some(first));
        let before = texts.len();
        texts.extend(beginning.map(|(text, _)| text.clone()));
        if texts.len() == before {
            texts.push(write_actions(game, &[*first]));
        }
    }
    texts
}

impl Trail for Pair {
    type Step = [Action; 2];

    fn restart(&mut self) {
        match &mut self.showings {
            Some(showings) => *showings = vec![self.games.each_mut().map(|game| game.restart_showing())],
            None => self.games.iter_mut().for_each(|game| game.restart()),
        }
    }

    fn look(&mut self, steps: &mut Vec<Self::Step>) -> bool {
        self.difference(steps).is_some()
    }

    fn apply(&mut self, step: Self::Step) {
        match &mut self.showings {
            Some(showings) => showings.push([0, 1].map(|side| self.games[side].apply_showing(step[side]))),
            None => self.games.iter_mut().zip(step).for_each(|(game, action)| game.apply(action)),
        }
    }

    fn is_shuffle(&self, step: Self::Step) -> bool {
        step[0].is_shuffle(self.games[0].rules())
    }

    fn undo(&mut self) {
        self.showings.as_mut().and_then(Vec::pop);
        self.games.iter_mut().for_each(|game| _ = game.undo());
    }

    fn heavy_work(&self) -> usize {
        self.games.iter().map(|game| game.heavy_work()).sum::<usize>() + self.blind_spots * COST_OF_A_BLIND_SPOT
    }

    fn hash(&self) -> u64 {
        self.games[0].hash() ^ self.games[1].hash().rotate_left(17)
    }
}
