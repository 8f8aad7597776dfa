mod template;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};
use crate::{files, load, output};

/// Start a rule file
///
/// With --from it extends a game, and lists as comments the rules and options that it may change. Without, it is a
/// small whole game to rewrite.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules new grandma --from russian-draughts")]
pub struct Args {
    /// The file to write; `.game` is added
    name: PathBuf,
    /// The game to extend: a rule file, or a built-in game
    #[arg(long, value_name = "GAME")]
    from: Option<String>,
}

pub fn run(args: &Args) -> Result {
    let name = args.name.file_name().and_then(|name| name.to_str()).filter(|name| !name.trim().is_empty());
    let name = name.ok_or_else(|| Failure::usage("give the new file a name, such as `grandma`"))?;
    let stem = files::game_stem(&args.name).unwrap_or(name);
    let path = args.name.with_file_name(format!("{stem}.game"));
    let text = match &args.from {
        Some(game) => {
            let rules = load::rules(&load::program(game)?, &[])?;
            template::house_rule(stem, &reference(&path, &rules.sources[0])?, &rules)
        }
        None => template::whole_game(stem),
    };
    let written = fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
    let path = path.display();
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Failure::with_help(format!("`{path}` already exists"), "choose another name"),
        _ => Failure::input(format!("cannot write `{path}`: {}", files::cause(&error))),
    })?;
    output::say(format!("Wrote {path}. Change it in any text editor, and then `check` and `play` it."))
}

/// What the new file must say after `extends`.
fn reference(new: &Path, parent: &houserules_rules::Source) -> Result<String> {
    let path = Path::new(&parent.name);
    let stem = files::game_stem(path).unwrap_or(&parent.name);
    if parent.built_in {
        // A file beside the new one, or the new one itself, would be found first.
        let is_hidden = files::game_stem(new).is_some_and(|own| own.eq_ignore_ascii_case(stem))
            || files::find_game_file(&new.with_file_name(stem)).is_some();
        let refusal = || {
            let message = format!("a file `{stem}.game` in that folder would hide the built-in game `{stem}`");
            Failure::with_help(message, format!("give that file another name, such as `my-{stem}`"))
        };
        return if is_hidden { Err(refusal()) } else { Ok(stem.to_owned()) };
    }
    let folder_of = |file: &Path| {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::canonicalize(folder)
            .map_err(|error| Failure::input(format!("cannot open `{}`: {}", folder.display(), files::cause(&error))))
    };
    let (here, there) = (folder_of(new)?, folder_of(path)?);
    let shared = here.iter().zip(&there).take_while(|(one, other)| one == other).count();
    let steps =
        here.iter().skip(shared).map(|_| "..".as_ref()).chain(there.iter().skip(shared)).chain(path.file_name());
    Ok(format!("\"{}\"", steps.map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")))
}
