//! One file a command. Each has its `Args`, whose doc comment is its help, and a `run`.

mod check;
mod compare;
mod completions;
mod explain;
mod fmt;
mod list;
mod lsp;
mod man;
mod moves;
mod new;
mod perft;
mod play;
mod replay;
mod rules;
mod serve;
mod simulate;
mod solve;
mod train;
mod uci;
mod why;

use clap::{Parser, Subcommand};

use crate::failure::Result;

/// Write the rules of a board or dice game as text, check them and play them.
#[derive(Parser)]
#[command(name = "houserules", version, after_help = "Example:\n  houserules play chess")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Serve(serve::Args),
    List(list::Args),
    New(new::Args),
    Check(check::Args),
    Explain(explain::Args),
    Moves(moves::Args),
    Why(why::Args),
    Rules(rules::Args),
    Perft(perft::Args),
    Simulate(simulate::Args),
    Compare(compare::Args),
    Solve(solve::Args),
    Train(train::Args),
    Replay(replay::Args),
    Uci(uci::Args),
    Fmt(fmt::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Cli {
    pub fn run(self) -> Result {
        match self.command.unwrap_or_else(|| Command::Play(play::Args::default())) {
            Command::Play(args) => play::run(&args),
            Command::Serve(args) => serve::run(&args),
            Command::List(args) => list::run(&args),
            Command::New(args) => new::run(&args),
            Command::Check(args) => check::run(&args),
            Command::Explain(args) => explain::run(&args),
            Command::Moves(args) => moves::run(&args),
            Command::Why(args) => why::run(&args),
            Command::Rules(args) => rules::run(&args),
            Command::Perft(args) => perft::run(&args),
            Command::Simulate(args) => simulate::run(&args),
            Command::Compare(args) => compare::run(&args),
            Command::Solve(args) => solve::run(&args),
            Command::Train(args) => train::run(&args),
            Command::Replay(args) => replay::run(&args),
            Command::Uci(args) => uci::run(&args),
            Command::Fmt(args) => fmt::run(&args),
            Command::Lsp(args) => lsp::run(&args),
            Command::Completions(args) => completions::run(&args),
            Command::Man(args) => man::run(&args),
        }
    }
}
