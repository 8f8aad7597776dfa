mod json;
mod samples;
mod text;

use std::sync::Arc;

use houserules_analysis::{changes, parting};
use houserules_rules::Rules;

use crate::failure::Result;
use crate::flags::{EngineFlag, Settings};
use crate::runs::RunFlags;
use crate::{load, output};
use samples::Sample;

/// Say what a house rule changes: the rules, the first difference in play, and the results
///
/// An option given with --set holds for each game that has it. To see what an option changes, name one game twice and
/// give the option with --set-second.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules compare russian-draughts grandma.game")]
pub struct Args {
    /// The game as it was: a rule file, or a built-in game
    #[arg(value_name = "GAME")]
    first: String,
    /// The game as it is changed
    #[arg(value_name = "GAME")]
    second: String,
    #[command(flatten)]
    settings: Settings,
    /// Set an option of the second game only; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = crate::flags::parse_setting)]
    set_second: Vec<(String, String)>,
    /// How many positions to look at for a difference in play
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(100..=20_000_000))]
    effort: u32,
    #[command(flatten)]
    run: RunFlags,
    /// How many games quick bots play as well [default: a few seconds' worth, or none with --players]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=1 << 40))]
    bot_games: Option<u64>,
    /// Fix all that is left to chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    engine: EngineFlag,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let rules = load_both(args)?;
    let changes = changes(&rules[0], &rules[1]);
    let parting = parting(rules.each_ref(), args.seed, args.effort as usize);
    // Titles say more than paths do, unless they are the same.
    let names = if rules[0].title == rules[1].title {
        ["the first game", "the second game"]
    } else {
        rules.each_ref().map(|rules| rules.title.as_str())
    };
    if !args.json {
        output::say(text::changes(names, &changes) + "\n\n" + &text::parting(names, &parting) + "\n")?;
    }
    let asked = Sample::as_asked(args, &rules)?;
    if !args.json {
        output::say(text::figures(names, &asked))?;
    }
    let bots = if asked.games() == [args.run.games; 2] { Sample::of_quick_bots(args, &rules)? } else { None };
    if args.json {
        return output::json(&json::describe(&changes, &parting, &asked, bots.as_ref()));
    }
    if let Some(bots) = &bots {
        output::say(format!("\n{}", text::figures(names, bots)))?;
    }
    output::say(format!("\n{}", text::legend(bots.is_some())))
}

fn load_both(args: &Args) -> Result<[Arc<Rules>; 2]> {
    let programs = [load::program(&args.first)?, load::program(&args.second)?];
    let plain = [load::rules(&programs[0], &[])?, load::rules(&programs[1], &[])?];
    let has = |side: usize, name: &str| plain[side].options.iter().any(|option| option.name == name.to_lowercase());
    let load = |side: usize, own: &[(String, String)]| -> Result<_> {
        // An option that neither game has is left in, to be refused.
        let shared = args.settings.set.iter().filter(|(name, _)| has(side, name) || !has(1 - side, name));
        let shared = shared.filter(|(name, _)| own.iter().all(|(other, _)| other != name));
        load::seated(&programs[side], &shared.chain(own).cloned().collect::<Vec<_>>(), args.run.players.len())
    };
    Ok([load(0, &[])?, load(1, &args.set_second)?])
}
