use houserules_analysis::{describe_state, scores, winners};
use houserules_engine::Next;
use houserules_notation::{list_moves, write_ids, write_position};
use serde_json::{Map, json};

use crate::failure::Result;
use crate::flags::{self, GameFlags, StartFlags};
use crate::output;

/// Show a position and its legal moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules moves chess --after \"e4; e5\"")]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    start: StartFlags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let rules = args.game.rules()?;
    let mut game = args.start.game(&rules)?;
    let moves: Vec<String> = list_moves(game.as_mut()).into_iter().map(|(text, _)| text).collect();
    flags::sound(game.as_ref())?;
    let (to_move, outcome) = match game.next() {
        Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player) => (Some(player), None),
        Next::Over(outcome) => (None, Some(outcome)),
        Next::Broken => (None, None),
    };
    let position = match to_move {
        Some(player) if rules.has_secrets() => game.view(player),
        _ => game.position(),
    };
    let scores = rules.players.iter().zip(scores(game.as_ref()).unwrap_or_default());
    if args.json {
        let mut answer = json!({
            "to_move": to_move.map(|player| &rules.players[player.index()].name),
            "moves": moves,
            "position": write_position(&rules, &position),
            "scores": scores.map(|(player, score)| (player.name.clone(), score.into())).collect::<Map<_, _>>(),
            "result": outcome.map(|outcome| {
                json!({ "winners": winners(&rules, outcome), "rule": rules.entry(outcome.rule).name })
            }),
        });
        if let Some([gnubg, xgid]) = write_ids(game.as_ref()) {
            (answer["gnubg_id"], answer["xgid"]) = (gnubg.into(), xgid.into());
        }
        return output::json(&answer);
    }
    let board = houserules_view::draw(&rules, &position, houserules_view::Style::default());
    output::say(format!("{}\n\n{}", board.trim_end(), write_position(&rules, &position)).trim_start_matches('\n'))?;
    let state = match game.next() {
        Next::Choose(player) => format!("{} to move", rules.players[player.index()].name),
        _ => describe_state(game.as_ref()),
    };
    match outcome {
        Some(outcome) => {
            output::say(format!("{state}: {}", houserules_analysis::Quote::of(&rules, outcome.rule).sentence))
        }
        None => {
            output::say(format!("{state}, with {}:\n{}", output::counted(moves.len(), "move"), output::wrap(&moves)))
        }
    }
}
