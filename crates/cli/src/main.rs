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
mod weights;

use std::process::ExitCode;

fn main() -> ExitCode {
    houserules_bots::set_shelf(weights::shelf);
    match arguments::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
