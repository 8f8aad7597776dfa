//! Reads lines: with editing, history and completion on a terminal, and as they come from anything else.

use std::cell::LazyCell;
use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use houserules_table::completing;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use crate::failure::{Failure, Result};
use crate::output;

/// The rest of a longer line is dropped.
const LONGEST_LINE: u64 = 1 << 16;

pub struct Prompt {
    editor: Option<Editor<Completions, MemHistory>>,
    /// Whether questions are printed.
    asks: bool,
    /// A line that was not typed in time, and is still being read.
    awaited: Option<Receiver<io::Result<Option<String>>>>,
}

pub enum Line {
    Typed(String),
    TimeUp,
    End,
}

impl Prompt {
    pub fn new(asks: bool) -> Self {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
        let edits = asks && io::stdin().is_terminal() && io::stdout().is_terminal();
        if edits {
            super::signals::guard_terminal();
        }
        Self {
            editor: edits.then(|| Editor::with_history(config, MemHistory::new()).ok()).flatten(),
            asks,
            awaited: None,
        }
    }

    /// With a limit the line cannot be edited, as the editor cannot be interrupted.
    pub fn read_within(
        &mut self,
        question: &str,
        completions: impl FnOnce() -> Vec<String> + 'static,
        limit: Option<Duration>,
    ) -> Result<Line> {
        if limit.is_none() && self.awaited.is_none() {
            return Ok(self.read(question, completions)?.map_or(Line::End, Line::Typed));
        }
        self.ask(question)?;
        let awaited = self.awaited.take().unwrap_or_else(|| {
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || _ = sender.send(read_line()));
            receiver
        });
        match awaited.recv_timeout(limit.unwrap_or(Duration::MAX)) {
            Ok(line) => Ok(self.echo(line)?.map_or(Line::End, Line::Typed)),
            Err(RecvTimeoutError::Disconnected) => Ok(Line::End),
            Err(RecvTimeoutError::Timeout) => {
                self.awaited = Some(awaited);
                self.ask("\n").map(|()| Line::TimeUp)
            }
        }
    }

    /// `None` at the end of the input, and after Ctrl-C.
    pub fn read(
        &mut self,
        question: &str,
        completions: impl FnOnce() -> Vec<String> + 'static,
    ) -> Result<Option<String>> {
        let Some(editor) = &mut self.editor else { return self.ask(question).and_then(|()| self.echo(read_line())) };
        editor.set_helper(Some(Completions(LazyCell::new(Box::new(completions)))));
        match editor.readline(question) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Ok(Some("\u{fffd}".into())),
            Err(error) => Err(unreadable(error)),
        }
    }

    /// Drops the lines that Up would recall.
    pub fn forget(&mut self) {
        self.editor.iter_mut().for_each(|editor| _ = editor.clear_history());
    }

    fn ask(&self, question: &str) -> Result {
        if self.asks { output::say_styled(question) } else { Ok(()) }
    }

    /// Repeating the line makes the output read as the dialogue that it was.
    fn echo(&self, line: io::Result<Option<String>>) -> Result<Option<String>> {
        let line = line.map_err(unreadable)?;
        if self.asks && self.editor.is_none() {
            output::say(houserules_notation::quotable(line.as_deref().unwrap_or_default()))?;
        }
        Ok(line)
    }
}

fn read_line() -> io::Result<Option<String>> {
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
    if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((length > 0).then(|| houserules_records::decode_text(&bytes).trim().to_owned()))
}

fn unreadable(error: impl std::fmt::Display) -> Failure {
    Failure::input(format!("cannot read the input: {error}"))
}

/// They are listed only when Tab is pressed, since there may be very many.
struct Completions(LazyCell<Vec<String>, Lister>);
type Lister = Box<dyn FnOnce() -> Vec<String>>;

impl Completer for Completions {
    type Candidate = String;

    fn complete(&self, line: &str, at: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        Ok((0, completing(&self.0, &line[..at]).map(|text| output::clean(text)).collect()))
    }
}

impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completions {}
impl rustyline::validate::Validator for Completions {}
impl rustyline::Helper for Completions {}
