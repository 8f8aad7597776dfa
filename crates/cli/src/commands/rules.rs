use houserules_check::{NoFiles, Program};
use houserules_rules::Severity;
use houserules_view::Rulebook;

use crate::failure::Result;
use crate::flags::GameFlags;
use crate::{load, output, report};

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
    /// Print one rule file with your own files that it extends folded in, to send to a friend
    #[arg(long, group = "form", conflicts_with = "set")]
    bundle: bool,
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
    } else if args.bundle {
        bundle(&load::program(&args.game.game)?)?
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

/// Read again by itself, since the limit on size counts an enclosed file twice.
fn bundle(program: &Program) -> Result<String> {
    let text = program.bundle();
    for program in [program, &Program::read(&program.sources()[0].name, &text, &NoFiles)] {
        let mut mistakes = program.check();
        mistakes.retain(|mistake| mistake.severity() == Severity::Error);
        if !mistakes.is_empty() {
            return Err(report::fail(program.sources(), &mistakes));
        }
    }
    Ok(text)
}
