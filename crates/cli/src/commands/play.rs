use std::io::{self, IsTerminal};
use std::path::Path;

use clap::Parser;
use houserules_view::Style;

use crate::failure::Result;
use crate::play::catalogue::{self, Pick};
use crate::play::memory::Memory;
use crate::play::opening::{Manners, Opened, Opening};
use crate::play::saves::Keeper;
use crate::play::session::{Leaving, Session};
use crate::play::{json, plain, screen, signals};
use crate::{output, report};

/// Play a game, against people or the computer
#[derive(Parser)]
#[command(after_help = "Example:\n  houserules play chess --players bot:2,human --save evening.ron")]
pub struct Args {
    #[command(flatten)]
    opening: Opening,
    /// Play line by line, in ASCII without colour, as in a pipe
    #[arg(long)]
    plain: bool,
    /// Play line by line without drawings, for a screen reader
    #[arg(long)]
    no_board: bool,
    /// Draw the full screen without Unicode
    #[arg(long)]
    ascii: bool,
    /// Play line by line, and print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Default for Args {
    fn default() -> Self {
        Self::parse_from(["play"])
    }
}

pub fn run(args: &Args) -> Result {
    signals::survive_size_limit();
    let (mut opened, mut save) = (args.opening().open_named()?, args.opening.save.as_deref());
    // What the command line says of the start and of the file is meant for the first game.
    let later = Args { plain: args.plain, no_board: args.no_board, ascii: args.ascii, ..Args::default() };
    let mut flags = args;
    loop {
        let Some(ready) = opened.take().map_or_else(|| flags.open_from_list(), |it| Ok(Some(it)))? else {
            return Ok(());
        };
        if flags.sit(ready, save.take())? == Leaving::Quit {
            return Ok(());
        }
        flags = &later;
    }
}

impl Args {
    /// How to draw the full screen, if the game is to be played on it.
    fn full_screen(&self) -> Option<Style> {
        let is_able = io::stdin().is_terminal() && io::stdout().is_terminal() && !output::is_dumb_terminal();
        let style = Style { unicode: !self.ascii && knows_unicode(), colour: output::is_colourful(&io::stdout()) };
        (is_able && !self.plain && !self.no_board && !self.json).then_some(style)
    }

    fn opening(&self) -> Opening {
        self.opening.with(Manners { points: self.full_screen().is_some(), for_program: self.json })
    }

    fn sit(&self, Opened { table, file, record, mut remark }: Opened, save: Option<&Path>) -> Result<Leaving> {
        let keeper = Keeper::new(file, record, save, &table)?;
        let (mut session, style) = (Session::new(table, keeper), self.full_screen());
        remark.take_if(|_| style.is_none()).into_iter().for_each(output::note);
        let played = match style {
            Some(style) => screen::run(&mut session, style, remark),
            None if self.json => json::run(&mut session).map(|()| Leaving::Quit),
            None => plain::run(&mut session, !self.no_board),
        };
        let sound = session.table.fault().map_or(Ok(()), |fault| Err(report::fault(session.table.rules(), fault)));
        session.close().into_iter().for_each(output::note);
        played.and_then(|leaving| sound.map(|()| leaving))
    }

    /// `None` if the players leave.
    fn open_from_list(&self) -> Result<Option<Opened>> {
        let (offers, style, opening) = (catalogue::offers(), self.full_screen(), self.opening());
        loop {
            let pick = style.map_or_else(|| catalogue::ask(&offers), |style| screen::choose(&offers, style))?;
            let name = match pick {
                Some(Pick::New(name)) => name,
                Some(Pick::Unfinished(path)) => return opening.resume(&path).map(Some),
                None => return Ok(None),
            };
            let is_asked = io::stdin().is_terminal();
            let mut setup = opening.setup(&name, is_asked)?;
            let leaving = match style {
                Some(style) => screen::set_up(&mut setup, style)?,
                None => (is_asked && !plain::set_up(&mut setup)?).then_some(Leaving::Quit),
            };
            match leaving {
                Some(Leaving::Quit) => return Ok(None),
                Some(Leaving::ToList) => continue,
                None if is_asked => Memory::note_choices(&name, setup.choices()),
                None => {}
            }
            return opening.begin_as(&setup).map(Some);
        }
    }
}

/// Terminals do, unless the locale names another encoding or this is the bare console of Linux.
fn knows_unicode() -> bool {
    let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set);
    locale.is_none_or(|locale| locale.to_lowercase().contains("utf")) && set("TERM").as_deref() != Some("linux")
}
