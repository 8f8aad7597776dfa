use houserules_analysis::{Explanation, Quote, describe_state, judge};
use houserules_engine::{Next, Rng};
use houserules_notation::quotable;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::flags::{self, GameFlags, StartFlags, ViewFlag};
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
    #[command(flatten)]
    view: ViewFlag,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let (rules, text) = (args.game.rules()?, args.words.join(" "));
    let mut game = args.start.game(&rules)?;
    let played = match (args.view.player(&rules)?, game.next()) {
        (Some(viewer), Next::Choose(player)) if viewer != player => {
            let reason = format!("`{}` cannot be played now: {}", quotable(&text), describe_state(game.as_ref()));
            Err(Explanation { reason, rules: Vec::new() })
        }
        _ => judge(game.as_mut(), &text, &mut Rng::new(args.start.seed())),
    };
    flags::sound(game.as_ref())?;
    let (Ok(answer) | Err(answer)) = &played;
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
