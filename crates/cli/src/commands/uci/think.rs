//! The answer to `go`.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use houserules_bots::{Iteration, Limits, Score};
use houserules_engine::{Action, Game, Next};
use houserules_notation::{play_turn, white_and_black, write_coordinates_with};
use houserules_records::uci::Go;

use super::inbox::{Inbox, Signal};
use super::options::Options;
use super::{Table, remark};
use crate::failure::Result;
use crate::output;

const NO_MOVE: &str = "bestmove (none)";

#[derive(Clone, Copy)]
pub struct Clock {
    asked: Instant,
    /// `None` while it is the opponent's time that runs.
    running_since: Option<Instant>,
}

impl Clock {
    pub fn start(go: &Go) -> Self {
        let now = Instant::now();
        Self { asked: now, running_since: (!go.ponder).then_some(now) }
    }
}

/// Decides when a search ends.
struct Watch<'a> {
    go: &'a Go,
    budget: Option<Duration>,
    clock: Cell<Clock>,
    is_stopped: Cell<bool>,
    inbox: RefCell<&'a mut Inbox>,
}

impl<'a> Watch<'a> {
    fn new(go: &'a Go, budget: Option<Duration>, clock: Clock, inbox: &'a mut Inbox) -> Self {
        Self { go, budget, clock: Cell::new(clock), is_stopped: Cell::new(false), inbox: RefCell::new(inbox) }
    }

    /// After `go infinite` or `go ponder`, the answer may not come before the GUI asks for it.
    fn wait_for_leave(&self) {
        while (self.go.infinite || self.is_pondering()) && !self.is_stopped.get() {
            self.heed(true);
        }
    }

    fn is_pondering(&self) -> bool {
        self.clock.get().running_since.is_none()
    }

    fn heed(&self, may_wait: bool) {
        let is_endless =
            self.is_pondering() || self.budget.is_none() && self.go.depth.is_none() && self.go.nodes.is_none();
        match self.inbox.borrow_mut().signal(may_wait) {
            Some(Signal::PonderHit) => {
                self.clock.set(Clock { running_since: Some(Instant::now()), ..self.clock.get() })
            }
            Some(Signal::Closed) if !is_endless && !may_wait => {}
            Some(Signal::Stop | Signal::Closed) => self.is_stopped.set(true),
            None => {}
        }
    }

    fn is_over(&self) -> bool {
        self.heed(false);
        let deadline = self.clock.get().running_since.zip(self.budget);
        self.is_stopped.get() || deadline.is_some_and(|(since, budget)| since.elapsed() >= budget)
    }
}

/// The answer when there is no game or no position to search.
pub fn decline(go: &Go, clock: Clock, inbox: &mut Inbox) -> Result {
    Watch::new(go, None, clock, inbox).wait_for_leave();
    output::say(NO_MOVE)
}

pub fn answer(table: &mut Table, go: &Go, clock: Clock, options: &Options, inbox: &mut Inbox) -> Result {
    let (game, king_takes_rook) = (table.game.as_mut(), table.king_takes_rook);
    let side = usize::from(game.next() == Next::Choose(white_and_black(game.rules())[1]));
    let watch = Watch::new(go, go.budget(side, options.overhead), clock, inbox);
    table.thinker.lines = options.lines as usize;
    let only = first_decisions(game, &go.search_moves)?;
    // The search keeps clear of a draw by adjudication, unless the GUI has played on past one.
    game.set_adjudication(true);
    if matches!(game.next(), Next::Over(_)) {
        game.set_adjudication(false);
    }
    let limits = Limits { depth: go.depth, nodes: go.nodes, only: &only, is_over: &|| watch.is_over() };
    let (mut told, mut expected) = (Ok(()), Vec::new());
    let turn = table.thinker.think(game, &limits, &mut |game, iteration| {
        let turns = whole_turns(game, &iteration.line, king_takes_rook);
        told = output::say(info(game, iteration, options.lines > 1, &turns, clock.asked.elapsed()));
        if iteration.rank == 1 {
            expected = turns;
        }
        watch.is_stopped.set(watch.is_stopped.get() || told.is_err());
    });
    game.set_adjudication(false);
    told?;
    watch.wait_for_leave();
    if turn.is_empty() {
        return remark(houserules_analysis::describe_state(game)).and_then(|()| output::say(NO_MOVE));
    }
    let best = write_coordinates_with(game, &turn, king_takes_rook);
    match &expected[..] {
        [first, reply, ..] if *first == best => output::say(format!("bestmove {best} ponder {reply}")),
        _ => output::say(format!("bestmove {best}")),
    }
}

fn first_decisions(game: &mut dyn Game, moves: &[String]) -> Result<Vec<Action>> {
    let mut decisions = Vec::new();
    for text in moves {
        match play_turn(game, text) {
            Ok(actions) => {
                actions.iter().for_each(|_| _ = game.undo());
                decisions.extend(actions.first());
            }
            Err(mistake) => remark(format!("error: {mistake}"))?,
        }
    }
    Ok(decisions)
}

/// A word for each turn that the line finishes.
fn whole_turns(game: &mut dyn Game, line: &[Action], king_takes_rook: bool) -> Vec<String> {
    let (mut words, mut start) = (Vec::new(), 0);
    for (index, &action) in line.iter().enumerate() {
        let turn = game.turns();
        game.apply(action);
        if game.turns() != turn {
            let actions = &line[start..=index];
            actions.iter().for_each(|_| _ = game.undo());
            words.push(write_coordinates_with(game, actions, king_takes_rook));
            actions.iter().for_each(|&action| game.apply(action));
            start = index + 1;
        }
    }
    line.iter().for_each(|_| _ = game.undo());
    words
}

fn info(game: &dyn Game, iteration: &Iteration, is_ranked: bool, turns: &[String], time: Duration) -> String {
    let Iteration { depth, rank, score, nodes, line } = iteration;
    // Where a turn has several decisions, the line tells how many turns a forced result takes.
    let to_go = |decisions: u32| {
        if line.len() == decisions as usize && !game.turn_begun() { turns.len() as u32 } else { decisions }
    };
    let score = match *score {
        Score::Lead(lead) => format!("cp {lead}"),
        Score::Wins(decisions) => format!("mate {}", to_go(decisions).div_ceil(2)),
        Score::Loses(decisions) => format!("mate -{}", to_go(decisions).div_ceil(2)),
    };
    let rate = u128::from(*nodes) * 1_000_000 / time.as_micros().max(1);
    let line = if turns.is_empty() { String::new() } else { format!(" pv {}", turns.join(" ")) };
    let rank = if is_ranked { format!(" multipv {rank}") } else { String::new() };
    format!("info depth {depth}{rank} score {score} nodes {nodes} nps {rate} time {}{line}", time.as_millis())
}
