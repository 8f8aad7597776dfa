use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use houserules_records::decode_text;
use houserules_rules::{FileId, Source, limits};

use crate::encoding::Encoding;
use crate::failure::{Failure, Result};
use crate::{draft, files, output, report};

/// Lay out rule files in the usual way
///
/// Puts right the indents, spaces, capitals, quotes and dashes. Comments, line breaks, the encoding and the kind of
/// line end stay as they are. A file with a syntax mistake is left alone.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules fmt grandma.game")]
pub struct Args {
    /// Rule files, folders of them, or `-` to read standard input and write standard output
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, but name each file that would change, and fail if there is one
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result {
    let mut has_failed = false;
    let mut note = |outcome: Result| match outcome {
        Err(Failure::ClosedPipe) | Ok(()) => {}
        Err(failure) => {
            failure.report();
            has_failed = true;
        }
    };
    for path in &args.files {
        if path == Path::new("-") {
            note(format_input(args));
        } else if path.is_dir() {
            match files::game_files_in(path) {
                Ok(paths) => paths.iter().for_each(|path| note(format_file(args, path))),
                Err(message) => note(Err(Failure::input(message))),
            }
        } else {
            let found = (!path.exists()).then(|| files::find_game_file(path)).flatten();
            note(format_file(args, found.as_ref().unwrap_or(path)));
        }
    }
    if has_failed { Err(Failure::Reported) } else { Ok(()) }
}

fn format_input(args: &Args) -> Result {
    let mut bytes = Vec::new();
    let cannot = |why: &str| Failure::input(format!("cannot read standard input: {why}"));
    let limit = limits::FILE_BYTES;
    io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| cannot(&files::cause(&error)))?;
    if bytes.len() > limit {
        return Err(cannot(&files::too_large(limit)));
    }
    let text = decode_text(&bytes);
    let formatted = format("-", &text)?;
    match args.check {
        true if formatted == text => Ok(()),
        true => unformatted("-", &text, &formatted),
        false if output::clean(&formatted) == formatted => output::say_styled(&formatted),
        false => {
            Err(Failure::with_help("a comment holds a control character", "delete it, or format the file by name"))
        }
    }
}

fn format_file(args: &Args, path: &Path) -> Result {
    let name = path.display().to_string();
    let bytes = files::read_rule_bytes(path).map_err(Failure::input)?;
    let text = decode_text(&bytes);
    let formatted = format(&name, &text)?;
    if formatted == text {
        return Ok(());
    }
    if args.check {
        return unformatted(&name, &text, &formatted);
    }
    let cannot = |why: &str| format!("cannot write `{name}`: {why}");
    let new = Encoding::of(&bytes, &text).and_then(|encoding| encoding.encode(&formatted)).ok_or_else(|| {
        Failure::with_help(
            cannot("its encoding is mixed or damaged, so letters could be lost"),
            "save it as UTF-8 first",
        )
    })?;
    let failed = |error: io::Error| Failure::input(cannot(&files::cause(&error)));
    let old = fs::metadata(path).map_err(failed)?;
    if old.permissions().readonly() {
        return Err(Failure::input(cannot("it is read-only")));
    }
    draft::replace(&draft::real(path), &new, Some(old)).map_err(failed)?;
    output::say(format!("{name}: formatted"))
}

fn format(name: &str, text: &str) -> Result<String> {
    houserules_syntax::format(FileId(0), text).map_err(|mistakes| {
        report::fail(&[Source { name: name.into(), text: text.into(), ..Source::default() }], &mistakes)
    })
}

fn unformatted(name: &str, text: &str, formatted: &str) -> Result {
    let same = text.split_inclusive('\n').zip(formatted.split_inclusive('\n')).take_while(|(old, new)| old == new);
    // The exit status must tell even if nobody reads this.
    _ = output::say(format!("{name}:{}: not formatted", same.count() + 1));
    Err(Failure::Reported)
}
