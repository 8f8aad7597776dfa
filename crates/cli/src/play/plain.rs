//! The line-based game: plain text, one event after another, with nothing ever redrawn.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};

use houserules_table::{Deed, Event, Proposal, Reply, Request, Service, Setup, View, Wait, wording};
use houserules_view::Style;

use super::prompt::{Line, Prompt};
use super::session::{Heard, Leaving, Session};
use crate::failure::Result;
use crate::output;

/// The rounds of the score sheet that are shown unasked during play.
const RECENT_ROUNDS: usize = 12;

struct Plain<'a> {
    session: &'a mut Session,
    /// False for a screen reader.
    draws: bool,
    prompt: Prompt,
    /// The rest of a line with several moves.
    pending: VecDeque<String>,
    /// The revision of the table that was last shown.
    shown: Option<u64>,
    leaving: Option<Leaving>,
}

/// Plays until the input ends or the players leave. A pipe leaves when the game is over.
pub fn run(session: &mut Session, draws: bool) -> Result<Leaving> {
    let prompt = Prompt::new(true);
    let mut plain = Plain { session, draws, prompt, pending: VecDeque::new(), shown: None, leaving: None };
    plain.greet()?;
    loop {
        if let Some(leaving) = plain.leaving {
            return Ok(leaving);
        }
        plain.step()?;
    }
}

/// Lets the players change how a game is set up. False if they leave.
pub fn set_up(setup: &mut Setup) -> Result<bool> {
    let mut prompt = Prompt::new(true);
    loop {
        let rows = setup.rows().into_iter().zip(1..);
        let rows: Vec<_> =
            rows.map(|(row, number)| vec![format!("{number}"), row.label, row.value, row.about]).collect();
        output::say(output::table(&rows, &[0]))?;
        output::say("Enter starts the game. To change something, type its number and the new value.")?;
        let Some(line) = prompt.read("setup> ", Vec::new)?.filter(|line| line.trim() != "quit") else {
            return Ok(false);
        };
        let (number, value) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match number.parse::<usize>().ok().and_then(|number| number.checked_sub(1)) {
            None if number.is_empty() => return Ok(true),
            Some(row) if value.is_empty() => setup.turn(row, true),
            Some(row) => setup.set(row, value).or_else(|cause| output::say(format!("That cannot be: {cause}.")))?,
            None => {}
        }
    }
}

impl Plain<'_> {
    fn greet(&mut self) -> Result {
        let (view, table) = (self.session.view(), &self.session.table);
        let seats = wording::seating(view.sitters.iter().map(|sitter| (&sitter.name, sitter.seat)));
        output::say(format!("{}: {seats}.", table.rules().title))?;
        if let Some((latest, false)) = view.latest.as_ref().filter(|(told, _)| told.deed != Deed::Begins) {
            output::say(format!("The latest move: {}", latest.sentence()))?;
        }
        if view.controls.iter().any(|control| control == "resign") {
            output::say("Type a move, or `help`.")?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result {
        let heard = self.session.tick();
        self.tell(heard)?;
        if let Some(heard) = self.session.run_errand() {
            return self.tell(heard);
        }
        let view = self.session.view();
        if view.wait == Wait::Look && view.question.is_none() {
            return self.look(&view);
        }
        if self.session.is_handing_over() && view.question.is_none() {
            return self.hand_over(&view);
        }
        let is_new = self.shown != Some(view.revision) && view.question.is_none();
        if is_new && (self.pending.is_empty() || view.wait == Wait::Nobody) {
            self.shown = Some(view.revision);
            self.show(&view)?;
        }
        match self.pending.pop_front() {
            Some(line) if view.question.as_ref().is_some_and(|it| it.proposal.answered_by(&line).is_none()) => {
                self.pending.push_front(line);
                self.leave_unanswered(&view)
            }
            Some(line) => self.ask(&Request::Typed(line)),
            None => self.read(&view),
        }
    }

    fn read(&mut self, view: &View) -> Result {
        let name = match view.wait {
            _ if view.question.is_some() || self.session.asks_to_overwrite() => "answer",
            Wait::Person(player) | Wait::Computer(player) => &view.sitters[player.index()].name,
            _ if self.stays(view) => "rematch, review, back, games or quit",
            _ => {
                self.leaving = Some(Leaving::Quit);
                return Ok(());
            }
        };
        let (question, table) = (output::clean(&format!("{name}> ")), &self.session.table);
        match self.prompt.read_within(&question, table.completions(self.session.party), table.time_to_flag())? {
            Line::Typed(line) => self.pending.extend(Request::split(&line)),
            Line::TimeUp => {}
            Line::End if view.question.is_some() && !io::stdin().is_terminal() => return self.leave_unanswered(view),
            Line::End => self.leaving = Some(Leaving::Quit),
        }
        Ok(())
    }

    /// People at a terminal stay at the table when the game is over.
    fn stays(&self, view: &View) -> bool {
        let has_people = view.sitters.iter().any(|sitter| sitter.seat == houserules_table::Seat::Human);
        has_people && view.ending.is_some() && is_watched()
    }

    /// A script that resigns means it, unless it goes on to say no.
    fn leave_unanswered(&mut self, view: &View) -> Result {
        let is_resigning = view.question.as_ref().is_some_and(|question| question.proposal == Proposal::Resign);
        if is_resigning && !io::stdin().is_terminal() {
            self.pending.clear();
            return self.ask(&Request::Answer(true));
        }
        self.ask(&Request::Cancel)
    }

    fn ask(&mut self, request: &Request) -> Result {
        let heard = self.session.ask(request);
        self.tell(heard)
    }

    fn tell(&mut self, heard: Vec<Heard>) -> Result {
        for heard in heard {
            if matches!(&heard, Heard::Refused(_))
                || matches!(&heard, Heard::Table(it) if matches!(it.event, Event::Refused(_)))
            {
                self.pending.clear();
            }
            match heard {
                Heard::Trouble(text) => output::note(text),
                Heard::Said(text) | Heard::Refused(text) => output::say(text)?,
                Heard::Table(notice) => match notice.event {
                    Event::Wanted(Service::Quit) => self.leaving = Some(Leaving::Quit),
                    Event::Wanted(Service::Games) => self.leaving = Some(Leaving::ToList),
                    Event::Wanted(_) | Event::Ended(_) | Event::Reply(Reply::Browsed(_)) => self.shown = None,
                    Event::HandedOver { missed, private, .. } => {
                        self.shown = None;
                        // A pipe has not been wiped, and still holds what everybody was told.
                        if is_watched() { missed } else { private }.iter().try_for_each(output::say)?;
                    }
                    _ => output::say(notice.text)?,
                },
            }
        }
        Ok(())
    }

    /// The board, and what is to be done or how the game has ended.
    fn show(&mut self, view: &View) -> Result {
        let throws_off = view.turns.iter().all(|turn| turn.number.is_none())
            && view.prompt.as_ref().is_some_and(|prompt| prompt.wants_dice)
            && self.session.table.is_in_opening();
        if !throws_off {
            self.draw(view)?;
        }
        view.match_line().map_or(Ok(()), output::say)?;
        match (&view.browsing, &view.ending, view.wait) {
            (Some(browsing), ..) => output::say(browsing),
            (None, Some(ending), _) => {
                if let Some(sheet) = view.sheet.as_ref().filter(|_| self.session.layout.cells().is_empty()) {
                    output::say(wording::sheet(sheet, usize::MAX) + "\n")?;
                }
                output::say(ending)?;
                let is_evening = view.tally.as_ref().is_some_and(|tally| tally.games > 1);
                view.tally_line().filter(|_| is_evening).map_or(Ok(()), output::say)
            }
            (None, None, Wait::Person(_)) => output::say(view.question_line()),
            _ => Ok(()),
        }
    }

    fn draw(&self, view: &View) -> Result {
        let rules = self.session.table.rules();
        let position = view.board.to_position(rules);
        let mut scene = self.session.scene(view, &position, Style::default());
        scene.dice = view.dice.clone().filter(|dice| dice.thrown_by.is_none()).map(|it| it.faces).unwrap_or_default();
        if !self.draws {
            return output::say_styled(&scene.to_words());
        }
        let by_rounds = self.session.layout.cells().is_empty() && !rules.sides[0].after_round.is_empty();
        let opens_turn = view.prompt.as_ref().is_some_and(|prompt| prompt.opens_turn);
        if let Some(sheet) = view.sheet.as_ref().filter(|sheet| by_rounds && opens_turn && !sheet.rounds.is_empty()) {
            output::say(format!("\n{}", wording::sheet(sheet, RECENT_ROUNDS)))?;
        }
        output::say_styled(&format!("\n{}\n", scene.to_text()))
    }

    /// Shows the pieces that are about to be hidden, and wipes them from a terminal.
    fn look(&mut self, view: &View) -> Result {
        self.draw(view)?;
        if !self.draws {
            output::say(self.session.table.state(self.session.party).position)?;
        }
        output::say("Remember the board: it is shown only once.")?;
        if self.pause("Press Enter to hide it> ")? {
            output::say("The pieces are now hidden.")?;
            self.ask(&Request::Proceed)?;
        }
        Ok(())
    }

    /// Lets the one who has the terminal read on, or waits for the next one to take it.
    fn hand_over(&mut self, view: &View) -> Result {
        if is_watched() {
            // Neither a line typed ahead nor one that Up would recall is for the next player.
            self.pending.clear();
            self.prompt.forget();
        }
        let stays = match &view.cover {
            Some(name) if is_watched() => {
                wipe()?;
                view.latest.iter().try_for_each(|(told, _)| output::say(told.sentence()))?;
                self.pause(&output::clean(&format!("{name} is next. Press Enter when nobody else is looking> ")))?
            }
            Some(name) => output::say(format!("\nOnly {name} may read on.")).map(|()| true)?,
            None if is_watched() => self.draw(view).and_then(|()| self.pause("Press Enter to hand over> "))?,
            None => true,
        };
        if stays { self.ask(&Request::Proceed) } else { Ok(()) }
    }

    /// Waits for Enter on a terminal, and then wipes it. False if the players leave.
    fn pause(&mut self, question: &str) -> Result<bool> {
        if io::stdin().is_terminal() {
            let line = self.prompt.read_within(question, Vec::new, None)?;
            self.leaving = (!matches!(line, Line::Typed(word) if word.trim() != "quit")).then_some(Leaving::Quit);
        }
        wipe().map(|()| self.leaving.is_none())
    }
}

/// Whether people sit at a terminal, and no script types for them.
fn is_watched() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

fn wipe() -> Result {
    match io::stdout().is_terminal() {
        true if output::is_dumb_terminal() => output::say_styled(&"\n".repeat(200)),
        // The last of these empties the scrollback.
        true => output::say_styled("\x1b[H\x1b[2J\x1b[3J"),
        false => Ok(()),
    }
}
