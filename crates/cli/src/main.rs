//! The `houserules` command. It alone touches files, terminals and clocks.

mod arguments;
mod commands;
mod draft;
mod encoding;
mod failure;
mod files;
mod flags;
mod load;
mod output;
mod play;
mod report;
mod runs;

use std::process::ExitCode;

fn main() -> ExitCode {
    match arguments::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
