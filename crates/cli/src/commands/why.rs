use houserules_analysis::{Explanation, Quote, explain};
use houserules_engine::{Action, Rng};
use houserules_notation::{play_text, quotable};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::flags::{self, GameFlags, StartFlags};
use crate::output;

/// Say that a move is legal, or which rule forbids it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules why chess d2d3 --after \"e4; e6; Nf3; Bb4\"")]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    /// The move, as a player would type it
    #[arg(value_name = "MOVE", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    start: StartFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let (rules, text) = (args.game.rules()?, args.words.join(" "));
    let mut game = args.start.game(&rules)?;
    let played = play_text(game.as_mut(), &text, Some(&mut Rng::new(args.start.seed())));
    flags::sound(game.as_ref())?;
    let answer = match &played {
        Ok(actions) => {
            let mut quotes = Vec::new();
            for action in actions {
                if let Action::Move(made) = action {
                    let quote = Quote::of(&rules, rules.moves[made.rule.index()].entry);
                    quotes.extend((!quotes.contains(&quote)).then_some(quote));
                }
            }
            Explanation { reason: format!("`{}` is legal", quotable(&text)), rules: quotes }
        }
        Err(error) => explain(game.as_mut(), &text, error),
    };
    if args.json {
        let quote =
            |one: &Quote| json!({ "name": one.name, "sentence": one.sentence, "file": one.file, "line": one.line });
        let quotes: Vec<_> = answer.rules.iter().map(quote).collect();
        output::json(&json!({ "legal": played.is_ok(), "reason": answer.reason, "rules": quotes }))?;
    } else {
        output::say(answer)?;
    }
    played.map(drop).map_err(|_| Failure::Reported)
}
