use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use houserules_check::Program;
use houserules_lsp::Host;
use houserules_rules::Diagnostic;

use crate::failure::{Failure, Result};
use crate::{draft, files};

/// Serve an editor, as a language server
///
/// The editor starts this itself, and talks to it on standard input and output.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules lsp")]
pub struct Args {
    /// Has no effect, but some editors pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: &Args) -> Result {
    let host = Host { files: || Box::new(files::Disk::default()), check_by_play, copy_built_in };
    houserules_lsp::serve(&host).map_err(Failure::input)
}

fn check_by_play(program: &Program) -> Vec<Diagnostic> {
    let rules = (!program.is_part()).then(|| program.resolve(&[]).ok()).flatten();
    rules.map_or(Vec::new(), |rules| houserules_analysis::check_by_play(program, &Arc::new(rules)))
}

/// The copy is read-only, since changing it would change no game.
fn copy_built_in(name: &str, text: &str) -> Option<PathBuf> {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let cache = named.chain(env::home_dir().map(|home| home.join(".cache"))).find(|folder| folder.is_absolute())?;
    let path = cache.join("houserules").join(env!("CARGO_PKG_VERSION")).join(Path::new(name));
    if !fs::read(&path).is_ok_and(|kept| kept == text.as_bytes()) {
        fs::create_dir_all(path.parent()?).ok()?;
        draft::replace(&path, text.as_bytes(), fs::metadata(&path).ok()).ok()?;
        let mut permissions = fs::metadata(&path).ok()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).ok()?;
    }
    Some(path)
}
