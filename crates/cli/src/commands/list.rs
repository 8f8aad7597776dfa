use houserules_records::Format;
use houserules_rules::Rules;
use houserules_table::catalogue::player_range;
use serde_json::json;

use crate::failure::Result;
use crate::{load, output};

/// List the built-in games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules list")]
pub struct Args {
    /// Show the other names that each game answers to, in place of what it is about
    #[arg(long, conflicts_with = "json")]
    names: bool,
    /// Print JSON, with other names and options
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let games = load::built_in_games();
    if args.json {
        let describe = |(file, rules): (&houserules_games::File, Rules)| {
            let option = |option: &houserules_rules::GameOption| {
                json!({
                    "name": option.name,
                    "default": option.default.to_string(),
                    "values": option.range.to_string(),
                    "about": rules.entry(option.entry).sentence,
                })
            };
            let (fewest, most) = player_range(&rules);
            json!({
                "id": file.id,
                "title": rules.title,
                "other_names": rules.other_names,
                "family": file.folder,
                "players": { "min": fewest, "max": most },
                "about": rules.about,
                "options": rules.options.iter().map(option).collect::<Vec<_>>(),
            })
        };
        return output::json(&games.map(describe).collect::<Vec<_>>());
    }
    let row = |(file, rules): (&houserules_games::File, Rules)| {
        let (fewest, most) = player_range(&rules);
        let players = if fewest == most { most.to_string() } else { format!("{fewest}-{most}") };
        let about = if args.names { spoken_names(&rules).join("; ") } else { rules.about };
        vec![file.id.to_owned(), rules.title, players, about]
    };
    output::say(output::table(&games.map(row).collect::<Vec<_>>(), &[]))
}

/// The other names, but for those by which a record's tags know the game.
fn spoken_names(rules: &Rules) -> Vec<String> {
    let is_tag = |name: &&String| Format::ALL.iter().any(|format| name.starts_with(&format!("{} ", format.game_tag())));
    rules.other_names.iter().filter(|name| !is_tag(name)).cloned().collect()
}
