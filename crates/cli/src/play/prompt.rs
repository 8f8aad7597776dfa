//! Reads lines: with editing, history and completion on a terminal, and as they come from anything else.

use std::cell::LazyCell;
use std::io::{self, BufRead, IsTerminal, Read};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::session::completing;
use crate::failure::{Failure, Result};
use crate::output;

/// The rest of a longer line is dropped.
const LONGEST_LINE: u64 = 1 << 16;

pub struct Prompt {
    editor: Option<Editor<Completions, MemHistory>>,
    /// Whether questions are printed.
    asks: bool,
}

impl Prompt {
    pub fn new(asks: bool) -> Self {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
        let edits = asks && io::stdin().is_terminal() && io::stdout().is_terminal();
        if edits {
            super::signals::guard_terminal();
        }
        Self { editor: edits.then(|| Editor::with_history(config, MemHistory::new()).ok()).flatten(), asks }
    }

    /// `None` at the end of the input, and after Ctrl-C.
    pub fn read(
        &mut self,
        question: &str,
        completions: impl FnOnce() -> Vec<String> + 'static,
    ) -> Result<Option<String>> {
        let Some(editor) = &mut self.editor else { return self.read_unedited(question) };
        editor.set_helper(Some(Completions(LazyCell::new(Box::new(completions)))));
        match editor.readline(question) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Ok(Some("\u{fffd}".into())),
            Err(error) => Err(unreadable(error)),
        }
    }

    fn read_unedited(&self, question: &str) -> Result<Option<String>> {
        if self.asks {
            output::say_styled(question)?;
        }
        let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
        let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(unreadable)?;
        if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
        }
        let line = houserules_records::decode_text(&bytes).trim().to_owned();
        if self.asks {
            // Repeating the line makes the output read as the dialogue that it was.
            output::say(houserules_notation::quotable(&line))?;
        }
        Ok((length > 0).then_some(line))
    }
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
