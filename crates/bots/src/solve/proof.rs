//! Proof search: can this player force a win within so many decisions?
//!
//! The answer depends only on a position's key and the number of decisions, so it can be kept, whatever circles the game
//! has. A refutation that never met the limit on decisions holds for any number of them.

use houserules_engine::Action;
use houserules_rules::{PlayerId, Rules};

use super::identity::Walker;
use super::store::Store;
use super::{Halt, Oracle, SLICE, Value, result};
use crate::judge::{Judge, Model};
use crate::search::{Memory, signature};

const NEVER: u16 = u16::MAX;
/// The search goes no deeper, to spare the stack.
const DEEPEST: u16 = 500;

/// What is known of one player's chances in one position.
#[derive(Clone, Copy, Default)]
struct Known {
    /// They cannot force a win within so many decisions.
    safe_for: u16,
    /// They can within so many, unless this is 0.
    wins_in: u16,
}

#[derive(Clone, Copy)]
enum Answer {
    Wins(u16),
    SafeFor(u16),
}

pub(super) struct Prover {
    known: [Store<Known>; 2],
    /// The same of the position to be solved.
    root: [u16; 2],
    nodes: [u64; 2],
    pause_at: u64,
    room: usize,
    judge: Judge,
    /// For each player who is trying to win, the actions that have settled the question.
    records: [Memory; 2],
}

impl Prover {
    pub fn new(rules: &Rules) -> Self {
        let (known, records) = ([Store::new(), Store::new()], [Memory::new(0), Memory::new(0)]);
        Self {
            known,
            root: [0; 2],
            nodes: [0; 2],
            pause_at: 0,
            room: 0,
            judge: Judge::with(&Model::new(rules), None),
            records,
        }
    }

    pub fn with_room(self, room: usize) -> Self {
        Self { room, ..self }
    }

    pub fn bytes(&self) -> usize {
        self.known.iter().map(Store::bytes).sum()
    }

    pub fn no_win_within(&self) -> [Option<u32>; 2] {
        self.root.map(|safe_for| (safe_for != NEVER).then_some(safe_for.into()))
    }

    /// Goes on, for the player who has had less work, from where it paused.
    pub fn work(&mut self, walker: &mut Walker, room: usize) -> Result<Value, Halt> {
        let Some(side) = (0..2).filter(|&side| self.root[side] < DEEPEST).min_by_key(|&side| self.nodes[side]) else {
            return if self.root == [NEVER; 2] { Ok(Value::Draw) } else { Err(Halt::Full) };
        };
        (self.room, self.pause_at) = (room, self.nodes[side] + SLICE);
        while self.root[side] < DEEPEST {
            match self.prove(walker, PlayerId::new(side), self.root[side] + 1)? {
                Answer::Wins(_) => return Ok(Value::Win(PlayerId::new(side))),
                Answer::SafeFor(decisions) => self.root[side] = decisions,
            }
        }
        Err(Halt::Paused)
    }

    fn lookup(&self, walker: &Walker, hero: PlayerId, depth: u16) -> Option<Answer> {
        if let Some(value) = result(walker.game()) {
            return Some(if value == Value::Win(hero) { Answer::Wins(0) } else { Answer::SafeFor(NEVER) });
        }
        match self.known[hero.index()].get(walker.key()).unwrap_or_default() {
            Known { wins_in, .. } if (1..=depth).contains(&wins_in) => Some(Answer::Wins(wins_in)),
            Known { safe_for, .. } => (safe_for >= depth).then_some(Answer::SafeFor(safe_for)),
        }
    }

    fn prove(&mut self, walker: &mut Walker, hero: PlayerId, depth: u16) -> Result<Answer, Halt> {
        if let Some(answer) = self.lookup(walker, hero, depth) {
            return Ok(answer);
        }
        let answer = self.expand(walker, hero, depth)?;
        let (key, room) = (walker.key(), self.room.saturating_sub(self.known[1 - hero.index()].bytes()));
        let known = self.known[hero.index()].get(key).unwrap_or_default();
        let known = match answer {
            Answer::Wins(wins_in) => Known { wins_in, ..known },
            Answer::SafeFor(safe_for) => Known { safe_for: safe_for.max(known.safe_for), ..known },
        };
        self.known[hero.index()].set(key, known, room)?;
        // Pausing only once something new is kept makes sure that every turn of work gets further.
        if self.nodes[hero.index()] >= self.pause_at { Err(Halt::Paused) } else { Ok(answer) }
    }

    fn expand(&mut self, walker: &mut Walker, hero: PlayerId, depth: u16) -> Result<Answer, Halt> {
        let mut actions = Vec::new();
        walker.list(&mut actions)?;
        let chooser = walker.chooser().unwrap_or(hero);
        let settles = |answer: Answer| matches!(answer, Answer::Wins(_)) == (chooser == hero);
        // Until an action settles it: the least that all tried are safe for, or the most that they take to win.
        let mut so_far = if chooser == hero { Answer::SafeFor(NEVER) } else { Answer::Wins(0) };
        let mut open = Vec::new();
        let records = &self.records[hero.index()];
        actions.sort_by_cached_key(|&action| -records.record(chooser.index(), signature(action), 0));
        for action in actions {
            self.nodes[hero.index()] += 1;
            walker.apply(action);
            let answer = self.lookup(walker, hero, depth - 1);
            let promise = if answer.is_none() { self.promise(walker, hero, chooser, action) } else { 0 };
            walker.undo();
            match answer {
                Some(answer) if settles(answer) => return Ok(one_more(answer)),
                Some(answer) => so_far = worse(so_far, answer),
                None => open.push((promise, action)),
            }
        }
        open.sort_by_key(|&(promise, _)| -promise);
        for (_, action) in open {
            walker.apply(action);
            let answer = self.prove(walker, hero, depth - 1);
            walker.undo();
            let (answer, change) = (answer?, i32::from(depth) * i32::from(depth));
            self.records[hero.index()].reward(
                chooser.index(),
                signature(action),
                0,
                if settles(answer) { 8 * change } else { -change },
            );
            if settles(answer) {
                return Ok(one_more(answer));
            }
            so_far = worse(so_far, answer);
        }
        Ok(one_more(so_far))
    }

    /// How likely the action just made is to settle the question.
    fn promise(&mut self, walker: &Walker, hero: PlayerId, chooser: PlayerId, action: Action) -> i32 {
        let known = self.known[hero.index()].get(walker.key()).unwrap_or_default();
        // A defence that held in the last search is likely to hold in this one.
        let held = match (chooser == hero, known.wins_in) {
            (false, 0) => i32::from(known.safe_for) << 12,
            (false, _) => -(1 << 20),
            (true, _) => 0,
        };
        held + self.records[hero.index()].record(chooser.index(), signature(action), 0) / 16
            + 8 * self.judge.lead(walker.game(), chooser)
    }

    /// The fewest decisions in which the player can force a win, given that they can.
    fn distance(&mut self, walker: &mut Walker, hero: PlayerId) -> Result<u16, Halt> {
        let mut depth = 0;
        while let Answer::SafeFor(safe_for @ ..DEEPEST) = self.prove(walker, hero, depth)? {
            depth = safe_for + 1;
        }
        Ok(depth)
    }
}

impl Oracle for Prover {
    fn best(&mut self, walker: &mut Walker, value: Value) -> Result<Option<Action>, Halt> {
        self.pause_at = u64::MAX;
        let (mut actions, Some(chooser)) = (Vec::new(), walker.chooser()) else { return Ok(None) };
        walker.list(&mut actions)?;
        actions.sort_unstable();
        let rival = PlayerId(1 - chooser.0);
        let (hero, depth) = match value {
            Value::Win(winner) => (winner, self.distance(walker, winner)? - 1),
            _ => (rival, DEEPEST),
        };
        // What is known already is tried first, since it is nearly always enough.
        for may_search in [false, true] {
            for &action in &actions {
                walker.apply(action);
                let mut ask = |depth| match may_search {
                    true => self.prove(walker, hero, depth).map(Some),
                    false => Ok(self.lookup(walker, hero, depth)),
                };
                let is_best = match value {
                    Value::Win(winner) if winner == chooser => matches!(ask(depth)?, Some(Answer::Wins(_))),
                    Value::Win(_) => depth == 0 || matches!(ask(depth - 1)?, Some(Answer::SafeFor(_))),
                    _ => matches!(ask(depth)?, Some(Answer::SafeFor(NEVER))),
                };
                walker.undo();
                if is_best {
                    return Ok(Some(action));
                }
            }
        }
        Ok(None)
    }
}

fn one_more(answer: Answer) -> Answer {
    match answer {
        Answer::Wins(decisions) => Answer::Wins(decisions + 1),
        Answer::SafeFor(NEVER) => answer,
        Answer::SafeFor(decisions) => Answer::SafeFor((decisions + 1).min(NEVER - 1)),
    }
}

/// Of two answers of one kind, that which says less.
fn worse(one: Answer, other: Answer) -> Answer {
    match (one, other) {
        (Answer::Wins(one), Answer::Wins(other)) => Answer::Wins(one.max(other)),
        (Answer::SafeFor(one), Answer::SafeFor(other)) => Answer::SafeFor(one.min(other)),
        _ => one,
    }
}
