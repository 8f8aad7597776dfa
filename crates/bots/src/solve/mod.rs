//! The value of a position for two players who see everything.
//!
//! Two methods take turns. A proof search finds short wins and settles games that must end. A retrograde analysis of all
//! reachable positions settles games that can go round in circles, where a line that never ends is a draw.

mod graph;
mod identity;
mod proof;
mod store;

use houserules_engine::{Action, Fault, Game, Next};
use houserules_rules::{EntryId, PlayerId, Verdict};

use crate::search::points;
use graph::Graph;
use identity::{Identity, Walker};
use proof::Prover;
use store::Store;

/// The positions that a method looks at before another has its turn.
const SLICE: u64 = 20_000;
/// The decisions shown of a draw that never ends.
const LONGEST_DRAW: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(PlayerId),
    /// Neither player can force a win.
    Draw,
    /// The memory ran out.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub value: Value,
    /// In a win, the fewest decisions against the longest defence. In a draw, a line in which neither player errs, which
    /// ends where the game does or where a position comes back.
    pub line: Vec<Action>,
    /// The ending that the line reaches.
    pub ending: Option<EntryId>,
    /// If the value is unknown: for each player, within how many decisions they cannot force a win. `None` is never.
    pub no_win_within: [Option<u32>; 2],
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// How many times a position was looked at.
    pub nodes: u64,
    /// The most memory in use at any time so far.
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolvable {
    #[error("it is for {0} players")]
    Players(usize),
    #[error("it leaves things to chance")]
    Chance,
    #[error("it hides things from the players")]
    Secrets,
    #[error(transparent)]
    Fault(Fault),
}

/// Why a method broke off.
enum Halt {
    /// It has had its turn.
    Paused,
    Full,
    Fault(Fault),
}

/// A method that has found the value.
trait Oracle {
    /// An action that keeps the value: for a winner the quickest, and for a loser the most stubborn.
    fn best(&mut self, walker: &mut Walker, value: Value) -> Result<Option<Action>, Halt>;
}

/// Solves the present position within so many bytes, with the adjudications in force.
///
/// # Errors
/// If the game is not one for two players who see everything, or its rules break down.
pub fn solve(game: &dyn Game, bytes: usize, watch: &mut dyn FnMut(Progress)) -> Result<Solution, Unsolvable> {
    let rules = game.rules();
    match rules.players.len() {
        2 if rules.has_secrets() => return Err(Unsolvable::Secrets),
        2 if rules.has_chance() => return Err(Unsolvable::Chance),
        2 => {}
        players => return Err(Unsolvable::Players(players)),
    }
    let spare = bytes / 16;
    let mut solver =
        Solver { game, bytes: bytes - spare, spare, watch, progress: Progress::default(), no_win_within: [Some(0); 2] };
    let (value, line) = match solver.run() {
        Ok(found) => found,
        Err(Halt::Fault(fault)) => return Err(Unsolvable::Fault(fault)),
        Err(Halt::Full | Halt::Paused) => (Value::Unknown, Vec::new()),
    };
    // The search follows people, who may change sides. The answer names them by the sides that they have now.
    let value = if let Value::Win(seat) = value { Value::Win(game.seat_of(seat)) } else { value };
    solver.no_win_within.rotate_left(game.seat_of(PlayerId(0)).index());
    let mut end = game.fork();
    line.iter().for_each(|&action| end.apply(action));
    let ending = if let Next::Over(outcome) = end.next() { Some(outcome.rule) } else { None };
    Ok(Solution { value, line, ending, no_win_within: solver.no_win_within, progress: solver.progress })
}

/// The value of a game that is over.
fn result(game: &dyn Game) -> Option<Value> {
    let Next::Over(outcome) = game.next() else { return None };
    let winner = game.rules().player_ids().find(|&player| points(game, outcome.by_seats(game), player) == 1.0);
    Some(winner.map_or(Value::Draw, Value::Win))
}

struct Solver<'a> {
    game: &'a dyn Game,
    bytes: usize,
    /// Kept back to check a win, and to find its line.
    spare: usize,
    watch: &'a mut dyn FnMut(Progress),
    progress: Progress,
    no_win_within: [Option<u32>; 2],
}

impl Solver<'_> {
    fn run(&mut self) -> Result<(Value, Vec<Action>), Halt> {
        if let Some(value) = result(self.game) {
            return Ok((value, Vec::new()));
        }
        let rules = self.game.rules();
        // Adjudications count moves or repetitions, which multiplies the positions. So they are left aside at first.
        if let Some(plain) = Identity::without_adjudications(rules) {
            let endings = &rules.sides[0].endings;
            let only_draw = endings.iter().all(|ending| !ending.adjudication || ending.verdict == Verdict::Draw);
            match self.find(&plain) {
                Ok((value, mut oracle)) => {
                    let walker = || Walker::new(self.game, &Identity::with_counters(rules));
                    let stands = match value {
                        Value::Win(winner) => self.survives(oracle.as_mut(), &plain, &mut walker(), winner)?,
                        _ => only_draw,
                    };
                    if stands {
                        return self.line(oracle.as_mut(), &plain, value);
                    }
                }
                // An adjudication that draws cannot shorten a win, but one that gives a win can.
                Err(Halt::Full) if only_draw => return Err(Halt::Full),
                Err(Halt::Full) => {}
                Err(halt) => return Err(halt),
            }
        }
        let exact = Identity::exact(rules);
        let (value, mut oracle) = self.find(&exact)?;
        self.line(oracle.as_mut(), &exact, value)
    }

    fn find(&mut self, identity: &Identity) -> Result<(Value, Box<dyn Oracle>), Halt> {
        let mut walker = Walker::new(self.game, identity);
        let mut prover = Some(Prover::new(self.game.rules()));
        let mut graph = identity.can_recur().then(|| Graph::new(Walker::new(self.game, identity)));
        while prover.is_some() || graph.is_some() {
            let (in_proofs, in_graph) =
                (prover.as_ref().map_or(0, Prover::bytes), graph.as_ref().map_or(0, Graph::bytes));
            self.progress.bytes = self.progress.bytes.max(in_proofs + in_graph);
            (self.watch)(self.progress);
            if let Some(mut proving) = prover.take() {
                // Whichever method is the likelier to finish keeps the memory when both cannot.
                let room = self.bytes.saturating_sub(in_graph);
                let found = proving.work(&mut walker, room);
                self.progress.nodes += SLICE;
                self.no_win_within = proving.no_win_within();
                match found {
                    Ok(value) => return Ok((value, Box::new(proving.with_room(self.bytes + self.spare)))),
                    Err(Halt::Paused) => prover = Some(proving),
                    Err(Halt::Full) if graph.take_if(|graph| !graph.is_closing()).is_some() => prover = Some(proving),
                    Err(Halt::Full) => {}
                    Err(halt) => return Err(halt),
                }
            }
            if let Some(mut growing) = graph.take() {
                let found = growing.work(self.bytes.saturating_sub(prover.as_ref().map_or(0, Prover::bytes)));
                self.progress.nodes += SLICE;
                match found {
                    Ok(value) => return Ok((value, Box::new(growing))),
                    Err(Halt::Paused) => graph = Some(growing),
                    Err(Halt::Full) if growing.is_closing() && prover.take().is_some() => graph = Some(growing),
                    Err(Halt::Full) => {}
                    Err(halt) => return Err(halt),
                }
            }
        }
        Err(Halt::Full)
    }

    /// Whether a win found without the adjudications holds with them, against every defence. The winner always gets
    /// nearer to the end, so no position comes twice in a line, and the way to a position does not matter.
    fn survives(
        &self,
        oracle: &mut dyn Oracle,
        plain: &Identity,
        real: &mut Walker,
        winner: PlayerId,
    ) -> Result<bool, Halt> {
        let mut check =
            Check { oracle, plain: Walker::new(self.game, plain), real, winner, seen: Store::new(), room: self.spare };
        check.holds()
    }

    fn line(&self, oracle: &mut dyn Oracle, identity: &Identity, value: Value) -> Result<(Value, Vec<Action>), Halt> {
        let (mut walker, mut real) = (Walker::new(self.game, identity), self.game.fork());
        let (mut line, mut seen) = (Vec::new(), Vec::new());
        while result(real.as_ref()).is_none() {
            let is_circling = seen.contains(&real.hash()) || line.len() >= LONGEST_DRAW;
            if value == Value::Draw && is_circling && !real.turn_begun() {
                break;
            }
            seen.push(real.hash());
            let Some(action) = oracle.best(&mut walker, value)? else { break };
            walker.apply(action);
            real.apply(action);
            line.push(action);
        }
        Ok((value, line))
    }
}

struct Check<'a> {
    oracle: &'a mut dyn Oracle,
    /// The same moves are made without the adjudications and with them.
    plain: Walker,
    real: &'a mut Walker,
    winner: PlayerId,
    seen: Store<()>,
    room: usize,
}

impl Check<'_> {
    fn holds(&mut self) -> Result<bool, Halt> {
        if let Some(value) = result(self.real.game()) {
            return Ok(value == Value::Win(self.winner));
        }
        if self.seen.get(self.real.key()).is_some() {
            return Ok(true);
        }
        self.seen.set(self.real.key(), (), self.room)?;
        let mut actions = Vec::new();
        if self.real.chooser() == Some(self.winner) {
            actions.extend(self.oracle.best(&mut self.plain, Value::Win(self.winner))?);
        } else {
            self.real.list(&mut actions)?;
        }
        for &action in &actions {
            self.plain.apply(action);
            self.real.apply(action);
            if !self.holds()? {
                return Ok(false);
            }
            self.plain.undo();
            self.real.undo();
        }
        Ok(!actions.is_empty())
    }
}
