//! A table with its files and its clock, answering what people type. Both kinds of game are a face on this.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use houserules_analysis::{Quote, counted};
use houserules_engine::Action;
use houserules_notation::{MoveError, write_position};
use houserules_records::Concession;
use houserules_rules::{EntryId, PlaceId, PlayerId};
use houserules_view::{Layout, Rulebook, Style};

use super::command::{self, Command};
use super::saves::{Keeper, SaveError};
use super::table::{Errand, Refused, Table, Wait};
use crate::output;

/// More moves than this are not worth reading.
const MOST_LISTED: usize = 400;

pub struct Session {
    pub table: Table,
    pub layout: Layout,
    keeper: Keeper,
    kept_revision: u64,
    question: Option<Question>,
    /// The latest move that was refused, with the revision of the table at that time.
    refused: Option<(String, u64)>,
    /// When the players sat down, and what the clock showed then.
    clock: Option<(Instant, Duration)>,
}

/// Something that waits for `yes` or `no`. Anything else counts as `no`.
enum Question {
    Draw,
    Overwrite(PathBuf),
}

pub enum Reply {
    /// It is done, and the table shows it.
    Done,
    Said(String),
    /// Text that may run to many lines.
    Page(String),
    Refused(Refused),
    /// The moves of the piece on a place, which was named by itself.
    Piece(PlaceId, String),
    Hint(Errand),
    Help,
    Board,
    Sheet,
    Quit,
}

impl Session {
    pub fn new(table: Table, keeper: Keeper) -> Self {
        let people: Vec<PlayerId> = table.people().collect();
        let layout = match people[..] {
            [only] => Layout::facing(table.rules(), only),
            _ => Layout::of(table.rules()),
        };
        let clock = table.minutes().map(|minutes| (Instant::now(), Duration::from_secs(60 * u64::from(minutes))));
        Self { kept_revision: u64::MAX, table, layout, keeper, question: None, refused: None, clock }
    }

    /// How long the game has lasted, if its rules ask.
    pub fn elapsed(&self) -> Option<Duration> {
        self.clock.map(|(since, before)| before + since.elapsed())
    }

    /// Calls the time, and saves what has changed. The result is news of the saving, told once.
    pub fn upkeep(&mut self) -> Option<String> {
        if let Some(elapsed) = self.elapsed() {
            self.table.call_time(u16::try_from(elapsed.as_secs() / 60).unwrap_or(u16::MAX));
        }
        if std::mem::replace(&mut self.kept_revision, self.table.revision()) == self.table.revision() {
            return None;
        }
        self.keeper.keep(&self.table)
    }

    /// Saves for the last time, and says how to go on with the game.
    pub fn close(mut self) -> Vec<String> {
        self.keeper.close(&self.table)
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// Acts on one move or command.
    pub fn answer(&mut self, line: &str) -> Reply {
        let line = line.trim();
        let asked = self.question.take();
        let outcome = match (asked, line.to_lowercase().as_str()) {
            (Some(Question::Draw), "yes" | "y" | "draw" | "accept") => {
                self.table.concede(Concession::AgreedDraw);
                Ok(Reply::Done)
            }
            (Some(Question::Overwrite(path)), "yes" | "y") => self.save_to(path, true),
            (Some(Question::Draw), "no" | "n" | "") => Ok(Reply::Said("The draw is declined.".into())),
            (Some(Question::Overwrite(_)), "no" | "n" | "") => Ok(Reply::Said("The file is left as it was.".into())),
            (None, "") => self.table.formality().map_or(Ok(Reply::Done), |word| self.play(word)),
            _ => match command::parse(self.table.rules(), line) {
                Some((command, rest)) => self.obey(command, rest),
                None => self.play(line),
            },
        };
        outcome.unwrap_or_else(Reply::Refused)
    }

    /// A line holds several moves or commands if there are `;` between them.
    pub fn split(line: &str) -> Vec<String> {
        let parts: Vec<String> =
            line.split(';').map(str::trim).filter(|part| !part.is_empty()).map(Into::into).collect();
        if parts.is_empty() { vec![String::new()] } else { parts }
    }

    fn play(&mut self, text: &str) -> Result<Reply, Refused> {
        let (read, revision) = (self.table.read(text), self.table.revision());
        if read.is_err()
            && let Some(place) = self.place(text).filter(|&place| !self.table.moves_from(place).is_empty())
        {
            self.table.touch(place);
            return Ok(Reply::Piece(place, listed(&self.table.moves_from(place))));
        }
        let Err(refused) = self.table.enter(text) else { return Ok(Reply::Done) };
        self.refused = Some((text.to_owned(), revision));
        let sentence = refused.trim_end_matches('.');
        Err(match (read, command::nearest(text)) {
            _ if self.table.revision() != revision => refused,
            (Err(MoveError::Unreadable { .. }), Some(word)) => format!("{sentence}. Did you mean `{word}`?"),
            (Err(MoveError::Unreadable { .. }), None) if matches!(self.table.wait(), Wait::Person(_)) => {
                let example =
                    self.example().map(|example| format!("A move looks like `{example}`; ")).unwrap_or_default();
                format!("{sentence}. {example}`moves` and `help` tell more.")
            }
            _ => refused,
        })
    }

    fn place(&self, text: &str) -> Option<PlaceId> {
        self.table.rules().board.find(&text.to_lowercase())
    }

    /// One legal decision, to show how they are written.
    pub fn example(&mut self) -> Option<String> {
        let decisions = self.table.decisions();
        let action = decisions.get(decisions.len() / 2).filter(|action| matches!(action, Action::Move(_)));
        Some(self.table.spell(&[*action.or(decisions.last())?]))
    }

    fn obey(&mut self, command: Command, rest: &str) -> Result<Reply, Refused> {
        let table = &mut self.table;
        Ok(match command {
            Command::Moves => self.list_moves(rest)?,
            Command::Why if !rest.is_empty() => Reply::Said(table.why(rest)),
            Command::Rules => Reply::Page(self.rules(rest)?),
            Command::Save => return self.save(rest),
            Command::Help => Reply::Help,
            _ if !rest.is_empty() => return Err("Nothing may follow that command. `help` lists them all.".into()),
            Command::Why => Reply::Said(match &self.refused {
                Some((text, revision)) if *revision == table.revision() => table.why(text),
                _ => table.why_latest().ok_or("Say which move: `why MOVE`.")?,
            }),
            Command::Hint => Reply::Hint(table.hint()?),
            Command::Undo => Reply::Said(table.undo()?),
            Command::Redo => table.redo().map(|()| Reply::Done)?,
            Command::Board => Reply::Board,
            Command::Position => Reply::Page(self.position()),
            Command::History => Reply::Page(table.history()),
            Command::Score => table.sheet().map(|_| Reply::Sheet).ok_or("This game keeps no score.")?,
            Command::Flip => {
                self.layout = self.layout.clone().turned();
                Reply::Board
            }
            Command::Resign => {
                let name = table.name(table.speaker()?).to_owned();
                table.concede(Concession::Resigned(name));
                Reply::Done
            }
            Command::Draw => self.offer_draw()?,
            Command::Quit => Reply::Quit,
        })
    }

    /// The latest rounds of the score sheet, in plain text.
    pub fn sheet(&self, rounds: usize) -> String {
        let lines = self.table.sheet().map(|sheet| sheet.lines(78, rounds, Style::default()));
        lines.unwrap_or_default().iter().map(|line| line.to_text(false)).collect::<Vec<_>>().join("\n")
    }

    /// As `--position` takes it.
    pub fn position(&mut self) -> String {
        let position = self.table.visible();
        write_position(self.table.rules(), &position)
    }

    fn list_moves(&mut self, place: &str) -> Result<Reply, Refused> {
        if !matches!(self.table.wait(), Wait::Person(_)) {
            return Err(format!("You have no move now: {}.", self.table.status()));
        }
        let moves = if place.is_empty() {
            self.table.moves().into_iter().map(|(text, _)| text).collect()
        } else {
            let place = self.place(place).ok_or_else(|| format!("This board has no place `{place}`."))?;
            self.table.moves_from(place)
        };
        Ok(Reply::Page(listed(&moves)))
    }

    fn rules(&self, word: &str) -> Result<String, Refused> {
        let (rules, word) = (self.table.rules(), word.to_lowercase());
        if word.is_empty() {
            return Ok(Rulebook::of(rules).to_text().trim_end().to_owned());
        }
        let quotes = (0..rules.entries.len()).map(|index| Quote::of(rules, EntryId::new(index)));
        let holds_word = |quote: &Quote| quote.name.contains(&word) || quote.sentence.to_lowercase().contains(&word);
        let found: Vec<String> = quotes.filter(holds_word).map(|quote| quote.to_string()).collect();
        if found.is_empty() { Err(format!("No rule speaks of `{word}`.")) } else { Ok(found.join("\n")) }
    }

    fn offer_draw(&mut self) -> Result<Reply, Refused> {
        let (table, speaker) = (&self.table, self.table.speaker()?);
        if let Some(refuser) = table.refuser_of_draw() {
            return Ok(Reply::Said(format!("{} declines the draw.", table.name(refuser))));
        }
        let others: Vec<&str> =
            table.people().filter(|&other| other != speaker).map(|other| table.name(other)).collect();
        if others.is_empty() {
            self.table.concede(Concession::AgreedDraw);
            return Ok(Reply::Done);
        }
        let question = format!("{} offers a draw. {}, do you accept? (yes/no)", table.name(speaker), others.join(", "));
        self.question = Some(Question::Draw);
        Ok(Reply::Said(question))
    }

    fn save(&mut self, name: &str) -> Result<Reply, Refused> {
        let name = name.trim_matches(['"', '\'']);
        let path = match (name.strip_prefix("~/"), std::env::home_dir()) {
            _ if name.is_empty() => self.keeper.usual_path(self.table.rules()),
            (Some(rest), Some(home)) => home.join(rest),
            _ => name.into(),
        };
        self.save_to(path, false)
    }

    fn save_to(&mut self, path: PathBuf, overwrite: bool) -> Result<Reply, Refused> {
        let name = path.display().to_string();
        match self.keeper.save_as(&path, &self.table, overwrite) {
            Ok(()) => Ok(Reply::Said(format!("Saved to `{name}`, which now follows every move."))),
            Err(SaveError::Taken) => {
                self.question = Some(Question::Overwrite(path));
                Ok(Reply::Said(format!("`{name}` already holds something else. Overwrite it? (yes/no)")))
            }
            Err(error) => Err(format!("The game cannot be saved to `{name}`: {error}.")),
        }
    }

    /// What a line may be completed to: the commands, and the legal moves with or without `why`.
    pub fn completions(&self) -> impl FnOnce() -> Vec<String> + use<> {
        let moves = self.table.moves_later();
        move || {
            let moves: Vec<String> = moves().into_iter().map(|(text, _)| text).collect();
            let whys = moves.iter().map(|text| format!("why {text}")).collect::<Vec<_>>();
            moves.into_iter().chain(command::words().map(Into::into)).chain(whys).collect()
        }
    }
}

/// The completions that a line is the start of. `why` is offered with moves only once it is typed in full.
pub fn completing<'a>(all: &'a [String], line: &str) -> impl Iterator<Item = &'a String> {
    let line = line.trim_start().to_lowercase();
    all.iter().filter(move |text| {
        text.to_lowercase().starts_with(&line) && text.starts_with("why ") == line.starts_with("why ")
    })
}

fn listed(moves: &[String]) -> String {
    let heading = counted(moves.len(), "move");
    match moves.len() {
        0 => "No moves.".into(),
        1..=MOST_LISTED => format!("{heading}:\n{}", output::wrap(moves)),
        all => {
            let some: Vec<String> = moves.iter().step_by(all / 40).cloned().collect();
            format!("{heading}, among them:\n{}", output::wrap(&some))
        }
    }
}
