use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::Cli;
use crate::failure::Result;
use crate::output;

/// Print a script that lets a shell complete commands, flags and games
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  houserules completions bash > ~/.local/share/bash-completion/completions/houserules"
)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result {
    let offer_games = |argument: clap::Arg| match argument.get_value_names() {
        Some([name]) if name == "GAME" => {
            argument.value_parser(PossibleValuesParser::new(houserules_games::games().map(|file| file.id)))
        }
        _ => argument,
    };
    let mut cli = Cli::command().mut_subcommands(|command| command.mut_args(offer_games));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "houserules", &mut script);
    output::say_styled(&String::from_utf8_lossy(&script))
}
