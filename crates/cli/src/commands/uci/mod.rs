//! The engine's side of the Universal Chess Interface. Whatever is wrong with a command is told as an `info string`.

mod inbox;
mod options;
mod think;

use std::fmt::Display;

use houserules_analysis::Perft;
use houserules_bots::Thinker;
use houserules_engine::Game;
use houserules_notation::{quotable, write_coordinates_with, write_fen, write_position};
use houserules_records::uci::{Command, Go, Setup};

use crate::failure::{Failure, Result};
use crate::flags::Settings;
use crate::{load, output};
use inbox::Inbox;
use options::{Options, Outdated};

/// Play a game of the chess family in a chess GUI, by the UCI protocol
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules uci my-chess.game")]
pub struct Args {
    /// A rule file or a built-in game, which is then the option RuleFile [default: as the GUI chooses, or chess]
    game: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result {
    let options = Options::new(args.game.as_deref(), &args.settings.set);
    if let Some(game) = &args.game {
        let rules = load::rules(&load::program(game)?, &args.settings.set)?;
        options::check_family(&rules).map_err(Failure::input)?;
    }
    let mut session = Session { inbox: Inbox::of_standard_input(), options, setup: Setup::default(), table: None };
    while let Some(command) = session.inbox.next() {
        match command {
            Ok(Command::Quit) => break,
            Ok(command) => session.obey(command)?,
            Err(line) => remark(format!("unknown command: {line}"))?,
        }
    }
    Ok(())
}

fn remark(text: impl Display) -> Result {
    text.to_string().lines().try_for_each(|line| output::say(format!("info string {line}")))
}

struct Session {
    inbox: Inbox,
    options: Options,
    setup: Setup,
    /// Set up when it is first needed, since a GUI gives its options one at a time.
    table: Option<Table>,
}

struct Table {
    game: Box<dyn Game>,
    thinker: Thinker,
    /// How castling is written.
    king_takes_rook: bool,
    /// Whether the game stands in the position last asked for.
    is_set_up: bool,
}

impl Session {
    fn obey(&mut self, command: Command) -> Result {
        match command {
            Command::Uci => {
                let id =
                    format!("id name houserules {}\nid author the houserules developers", env!("CARGO_PKG_VERSION"));
                output::say(format!("{id}\n{}\nuciok", self.options.declare()))
            }
            Command::IsReady => self.table().and_then(|_| output::say("readyok")),
            Command::SetOption { name, value } => match self.options.set(&name, &value) {
                Ok(Outdated::Nothing) => Ok(()),
                Ok(outdated) => {
                    self.table = None;
                    if outdated == Outdated::TableAndPosition {
                        self.setup = Setup::default();
                    }
                    Ok(())
                }
                Err(mistake) => remark(format!("error: {mistake}")),
            },
            // The rule file is read afresh, so that a change to it shows in the next game.
            Command::NewGame => {
                (self.table, self.setup) = (None, Setup::default());
                Ok(())
            }
            Command::Position(setup) => {
                self.setup = setup;
                self.table.iter_mut().for_each(|table| table.is_set_up = false);
                self.table().map(drop)
            }
            Command::Go(go) => self.go(&go),
            Command::Perft(depth) => self.table()?.map_or(Ok(()), |table| perft(table, depth)),
            Command::Show => self.table()?.map_or(Ok(()), |table| show(table.game.as_ref())),
            Command::Stop | Command::PonderHit | Command::Idle | Command::Quit => Ok(()),
        }
    }

    /// `None`, once the GUI has been told why, if the rules or the position cannot be had.
    fn table(&mut self) -> Result<Option<&mut Table>> {
        let is_new = self.table.is_none();
        let table = match self.table.take().map_or_else(|| self.options.open(), Ok) {
            Ok(table) => self.table.insert(table),
            Err(mistake) => return remark(format!("error: {mistake}")).map(|()| None),
        };
        let (asked, had) = (self.options.hash, table.thinker.table_bytes().div_ceil(1 << 20));
        if is_new && had < asked {
            remark(format!("error: there is no memory for a Hash of {asked} megabytes, so it has {had}"))?;
        }
        if is_new {
            let warnings = crate::weights::warnings(table.game.rules());
            warnings.iter().try_for_each(|warning| remark(format!("warning: {warning}")))?;
        }
        if !table.is_set_up {
            match self.setup.apply(table.game.as_mut()) {
                Ok(unknown) => {
                    unknown.iter().try_for_each(|word| remark(format!("unknown word: {}", quotable(word))))?
                }
                Err(mistake) => return remark(format!("error: {mistake}")).map(|()| None),
            }
            table.is_set_up = true;
        }
        Ok(Some(table))
    }

    fn go(&mut self, go: &Go) -> Result {
        let clock = think::Clock::start(go);
        let is_ready = self.table()?.is_some();
        match self.table.as_mut().filter(|_| is_ready) {
            Some(table) => think::answer(table, go, clock, &self.options, &mut self.inbox),
            None => think::decline(go, clock, &mut self.inbox),
        }
    }
}

fn perft(table: &mut Table, depth: u32) -> Result {
    let game = table.game.as_mut();
    match Perft::new(false, 1).divide(game, depth) {
        Ok(counts) => {
            for (actions, count) in &counts {
                output::say(format!("{}: {count}", write_coordinates_with(game, actions, table.king_takes_rook)))?;
            }
            let total = if depth == 0 { 1 } else { counts.iter().map(|(_, count)| count).sum() };
            output::say(format!("\nNodes searched: {total}\n"))
        }
        Err(reason) => remark(format!("error: {reason}")),
    }
}

fn show(game: &dyn Game) -> Result {
    let (rules, position) = (game.rules(), game.position());
    let board = houserules_view::draw(rules, &position, houserules_view::Style::default());
    let fen = write_fen(game, 1 + game.turns() / 2).unwrap_or_else(|| write_position(rules, &position));
    output::say(format!("{}\n\nFen: {fen}", board.trim_end()))
}
