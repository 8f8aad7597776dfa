use houserules_analysis::{describe_state, winners};
use houserules_engine::Next;
use houserules_notation::{list_moves, write_ids, write_position};
use houserules_rules::PlayerId;
use houserules_table::{draw_for, seen_counters};
use serde_json::{Map, json};

use crate::failure::Result;
use crate::flags::{self, GameFlags, StartFlags, ViewFlag};
use crate::output;

/// Show a position and its legal moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules moves chess --after \"e4; e5\"")]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    view: ViewFlag,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let rules = args.game.rules()?;
    let mut game = args.start.game(&rules)?;
    let mut moves: Vec<String> = list_moves(game.as_mut()).into_iter().map(|(text, _)| text).collect();
    flags::sound(game.as_ref())?;
    let (to_move, outcome) = match game.next() {
        Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player) => (Some(player), None),
        Next::Over(outcome) => (None, Some(outcome)),
        Next::Broken => (None, None),
    };
    let viewer = args.view.player(&rules)?.or(to_move);
    let is_asked = viewer == to_move || !matches!(game.next(), Next::Choose(_));
    moves.retain(|_| is_asked);
    let position = match viewer {
        Some(player) => game.view(player),
        None => game.position(),
    };
    let counters = seen_counters(game.as_ref(), &position);
    let score = |player: PlayerId| counters[rules.score_slot(player)?.index()];
    let scores = rules.player_ids().filter_map(|player| Some((&rules.players[player.index()], score(player)?)));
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
        if let Some([gnubg, xgid]) = write_ids(game.as_ref()).filter(|_| position.unseen.is_none()) {
            (answer["gnubg_id"], answer["xgid"]) = (gnubg.into(), xgid.into());
        }
        return output::json(&answer);
    }
    let board = draw_for(&rules, &position, viewer.filter(|_| rules.has_secrets()));
    output::say(format!("{}\n\n{}", board.trim_end(), write_position(&rules, &position)).trim_start_matches('\n'))?;
    let state = match game.next() {
        Next::Choose(player) => format!("{} to move", rules.players[player.index()].name),
        _ => describe_state(game.as_ref()),
    };
    match outcome {
        Some(outcome) => {
            output::say(format!("{state}: {}", houserules_analysis::Quote::of(&rules, outcome.rule).sentence))
        }
        None if !is_asked => output::say(state),
        None => {
            output::say(format!("{state}, with {}:\n{}", output::counted(moves.len(), "move"), output::wrap(&moves)))
        }
    }
}
