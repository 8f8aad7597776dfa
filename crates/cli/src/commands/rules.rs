use houserules_view::Rulebook;

use crate::failure::Result;
use crate::flags::GameFlags;
use crate::{load, output};

/// Print the rulebook of a game, with its options applied and its house rules marked
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules rules grandma.game --format html > grandma.html")]
pub struct Args {
    #[command(flatten)]
    game: GameFlags,
    #[arg(long, value_enum, default_value_t, group = "form", help = "How to write the rulebook")]
    format: Format,
    /// The same as --format markdown
    #[arg(long, group = "form")]
    markdown: bool,
    /// The same as --format html
    #[arg(long, group = "form")]
    html: bool,
    /// Print the rule file itself
    #[arg(long, group = "form")]
    source: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    /// One page with diagrams, which needs no other file
    Html,
}

pub fn run(args: &Args) -> Result {
    let text = if args.source {
        load::program(&args.game.game)?.sources()[0].text.clone()
    } else {
        let book = Rulebook::of(&args.game.rules()?);
        match (args.format, args.markdown, args.html) {
            (Format::Markdown, ..) | (_, true, _) => book.to_markdown(),
            (Format::Html, ..) | (.., true) => book.to_html(),
            (Format::Text, ..) => book.to_text(),
        }
    };
    output::say(text.strip_suffix('\n').unwrap_or(&text))
}
