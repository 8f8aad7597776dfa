//! The line-based game: plain text, one event after another, with nothing ever redrawn.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};

use houserules_analysis::scores;
use houserules_engine::{Action, Next};
use houserules_view::{Scene, Style};
use serde_json::{Map, json};

use super::command;
use super::prompt::Prompt;
use super::session::{Reply, Session};
use super::table::Wait;
use crate::failure::Result;
use crate::output;

/// The rounds of the score sheet that are shown unasked during play.
const RECENT_ROUNDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    /// Words and drawings.
    Drawn,
    /// Words only, for a screen reader.
    Spoken,
    /// One object a line, for a program.
    Json,
}

struct Plain<'a> {
    session: &'a mut Session,
    voice: Voice,
    prompt: Prompt,
    /// The rest of a line with several moves.
    pending: VecDeque<String>,
    /// How many entries of the log have been told.
    told: usize,
    /// The revision of the table that was last shown.
    shown: Option<u64>,
}

/// Plays until the game or the input ends.
pub fn run(session: &mut Session, voice: Voice) -> Result {
    let told = session.table.log().iter().filter(|entry| entry.closed).count();
    let prompt = Prompt::new(voice != Voice::Json);
    let mut plain = Plain { session, voice, prompt, pending: VecDeque::new(), told, shown: None };
    plain.greet()?;
    while plain.step()? {}
    Ok(())
}

impl Plain<'_> {
    fn greet(&mut self) -> Result {
        let (table, seats) = (&self.session.table, self.session.table.terms().seat_words());
        let seats = table.rules().players.iter().map(|player| player.name.clone()).zip(seats);
        if self.voice == Voice::Json {
            let players: Map<_, _> = seats.map(|(name, seat)| (name, seat.into())).collect();
            return output::json(&json!({ "event": "start", "title": table.rules().title, "players": players }));
        }
        let seats: Vec<String> = seats.map(|(name, seat)| format!("{name} is {seat}")).collect();
        output::say(format!("{}: {}.", table.rules().title, seats.join(", ")))?;
        if let Some(latest) = table.log().last().filter(|entry| entry.closed && !entry.unseen) {
            output::say(format!("The latest move: {}", latest.story(table.rules())))?;
        }
        if table.people().next().is_some() && table.wait() != Wait::Nobody {
            output::say("Type a move, or `help`.")?;
        }
        Ok(())
    }

    /// False once there is nothing more to do.
    fn step(&mut self) -> Result<bool> {
        self.catch_up()?;
        match self.session.table.wait() {
            Wait::Computer(_) => {
                let found = self.session.table.errand()();
                self.session.table.play_found(&found);
                Ok(true)
            }
            Wait::Look => self.look(),
            Wait::Person(player) => self.ask(self.session.table.name(player).to_owned()),
            Wait::Nobody => self.finish().map(|()| false),
        }
    }

    /// Saves, and only then tells the new moves: what has been told is never lost.
    fn catch_up(&mut self) -> Result {
        self.session.upkeep().into_iter().for_each(output::note);
        let table = &self.session.table;
        let closed = table.log().len() - usize::from(table.log().last().is_some_and(|entry| !entry.closed));
        for entry in table.log()[self.told.min(closed)..closed].iter().filter(|entry| !entry.unseen) {
            let story = entry.story(table.rules());
            if self.voice == Voice::Json {
                let player = table.name(entry.player);
                output::json(&json!({ "event": "move", "player": player, "move": entry.text, "text": story }))?;
            } else {
                output::say(story)?;
            }
        }
        self.told = closed;
        Ok(())
    }

    fn ask(&mut self, name: String) -> Result<bool> {
        if self.pending.is_empty() {
            if self.shown.replace(self.session.table.revision()) != Some(self.session.table.revision()) {
                self.show()?;
                if self.voice != Voice::Json {
                    output::say(self.question())?;
                }
            }
            let question = output::clean(&format!("{}> ", if self.session.is_asking() { "answer" } else { &name }));
            let Some(line) = self.prompt.read(&question, self.session.completions())? else { return Ok(false) };
            self.pending.extend(Session::split(&line));
            // Time may have been called while the player was thinking.
            return Ok(true);
        }
        let reply = self.session.answer(&self.pending.pop_front().unwrap_or_default());
        self.catch_up()?;
        match reply {
            Reply::Done => {}
            Reply::Quit => return Ok(false),
            Reply::Board => self.shown = None,
            Reply::Sheet => self.tell("reply", &self.session.sheet(usize::MAX))?,
            Reply::Said(text) | Reply::Page(text) | Reply::Piece(_, text) => self.tell("reply", &text)?,
            Reply::Refused(text) => {
                self.pending.clear();
                self.tell("refused", &text)?;
            }
            Reply::Hint(errand) => {
                let hint = self.session.table.word_hint(&errand());
                self.tell("reply", &hint)?;
            }
            Reply::Help => {
                let example = self.session.example().map(|text| format!(" such as `{text}`")).unwrap_or_default();
                self.tell("reply", &format!("Type a move{example}, or one of these:\n{}", command::help()))?;
            }
        }
        Ok(true)
    }

    fn tell(&self, event: &str, text: &str) -> Result {
        if self.voice == Voice::Json {
            output::json(&json!({ "event": event, "text": text }))
        } else {
            output::say(text)
        }
    }

    fn question(&mut self) -> String {
        let choices = self.session.table.choices_to_name();
        let choices =
            choices.and_then(|choices| Some(format!(" (type {choices}, as in `{}`)", self.session.example()?)));
        let table = &mut self.session.table;
        let decisions = table.decisions();
        let words = [(Action::Roll, "roll"), (Action::Stop, "stop"), (Action::Pass, "pass")];
        let mut offers: Vec<&str> =
            words.iter().filter(|(action, _)| decisions.contains(action)).map(|word| word.1).collect();
        if decisions.iter().any(|action| matches!(action, Action::Keep(_))) {
            offers.insert(0, "keep FACES");
        }
        if !offers.is_empty() && decisions.iter().any(|action| matches!(action, Action::Move(_))) {
            offers.insert(0, "a move");
        }
        let aid = match (table.formality(), table.game().next()) {
            (Some(word), _) => format!(" (Enter to {word})"),
            (None, Next::Throw(..)) => " (type what came up)".to_owned(),
            _ if offers.is_empty() => choices.unwrap_or_default(),
            _ => format!(" ({})", offers.join(", ")),
        };
        let so_far = table.log().last().filter(|entry| !entry.closed).map(|entry| {
            let news = entry.news.iter().map(|phrase| format!("; {phrase}")).collect::<String>();
            format!(" after {}{news}", entry.text)
        });
        format!("{}{}{aid}.", table.status(), so_far.unwrap_or_default())
    }

    fn show(&mut self) -> Result {
        if self.voice == Voice::Json {
            return self.state();
        }
        let table = &mut self.session.table;
        if table.game().in_opening() && matches!(table.game().next(), Next::Throw(..)) {
            return Ok(());
        }
        let (position, labels) = (table.visible_in_full(), table.labels());
        let is_choosing = matches!(table.game().next(), Next::Choose(_));
        let rules = table.rules();
        let mut scene = Scene::new(rules, &self.session.layout, &position, Style::default());
        scene.labels = labels;
        scene.dice.retain(|_| is_choosing);
        let by_rounds = self.session.layout.cells().is_empty() && !rules.sides[0].after_round.is_empty();
        let opens_turn = !table.game().turn_begun() && table.game().turns() > 0 && table.wait() != Wait::Nobody;
        if self.voice == Voice::Spoken {
            return output::say_styled(&scene.to_words());
        }
        let drawing = scene.to_text();
        if by_rounds && opens_turn && table.sheet().is_some() {
            output::say(format!("\n{}", self.session.sheet(RECENT_ROUNDS)))?;
        }
        output::say_styled(&format!("\n{drawing}\n"))
    }

    /// The fields of `moves --json`.
    fn state(&mut self) -> Result {
        let position = self.session.position();
        let table = &mut self.session.table;
        let moves: Vec<String> = table.moves().into_iter().map(|(text, _)| text).collect();
        let names = table.rules().players.iter().map(|player| player.name.clone());
        let scores = names.zip(scores(table.game()).unwrap_or_default()).map(|(name, score)| (name, score.into()));
        output::json(&json!({
            "event": if table.wait() == Wait::Look { "look" } else { "state" },
            "to_move": if let Wait::Person(player) = table.wait() { Some(table.name(player)) } else { None },
            "moves": moves,
            "position": position,
            "scores": scores.collect::<Map<_, _>>(),
            "result": table.ending().map(|ending| json!({ "winners": ending.winners, "rule": ending.rule })),
        }))
    }

    /// Shows the pieces that are about to be hidden, and wipes them from a terminal.
    fn look(&mut self) -> Result<bool> {
        self.show()?;
        if self.voice == Voice::Spoken {
            output::say(self.session.position())?;
        }
        if self.voice != Voice::Json {
            output::say("Remember the board: it is shown only once.")?;
            let stays = !io::stdin().is_terminal() || self.prompt.read("Press Enter to hide it> ", Vec::new)?.is_some();
            if io::stdout().is_terminal() {
                let is_dumb = output::is_dumb_terminal();
                // The last of these empties the scrollback.
                output::say_styled(&if is_dumb { "\n".repeat(200) } else { "\x1b[H\x1b[2J\x1b[3J".into() })?;
            }
            if !stays {
                return Ok(false);
            }
            output::say("The pieces are now hidden.")?;
        }
        self.session.table.end_look();
        Ok(true)
    }

    fn finish(&mut self) -> Result {
        self.show()?;
        let table = &self.session.table;
        let Some(ending) = table.ending().filter(|_| self.voice != Voice::Json) else { return Ok(()) };
        if self.session.layout.cells().is_empty() && table.sheet().is_some() {
            output::say(self.session.sheet(usize::MAX) + "\n")?;
        }
        output::say(ending)
    }
}
