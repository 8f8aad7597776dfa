//! The `houserules` command. It alone touches files, terminals and clocks.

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

use clap::Parser;

fn main() -> ExitCode {
    match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
