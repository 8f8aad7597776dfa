use houserules_analysis::{Account, Board, Finding, Lapsed, account};
use houserules_rules::Rules;
use houserules_view::{Style, draw, wrap};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::failure::Result;
use crate::flags::Settings;
use crate::{load, output};

const WIDTH: usize = 100;
/// Where the text starts, to the right of its label.
const MARGIN: usize = 12;
const GAP: usize = 4;

/// Say what each house rule of a file really does, and show it on the board
///
/// Gives your sentence, a reading made from the rule alone, and a line of play after which the game differs from the
/// game without the rule. Then lists the parents' examples and rules that the file has put out of force.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  houserules explain grandma.game")]
pub struct Args {
    /// A rule file, or a built-in game
    #[arg(value_name = "FILE")]
    file: String,
    #[command(flatten)]
    settings: Settings,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let program = load::program(&args.file)?;
    let rules = load::rules(&program, &args.settings.set)?;
    let account = account(&program, &rules, &args.settings.set);
    if args.json {
        return output::json(&account.rules.iter().map(|finding| as_json(&rules, finding)).collect::<Vec<_>>());
    }
    output::say(as_text(&rules, &account))
}

fn line_of(rules: &Rules, finding: &Finding) -> usize {
    rules.sources[0].line_and_column(finding.rule.span.start).0
}

fn as_json(rules: &Rules, finding: &Finding) -> Value {
    let effect = finding.witness.as_ref().map(|witness| {
        json!({
            "position": witness.route.position,
            "after": witness.route.after,
            "move": witness.shown_by,
            "text": witness.text,
            "set": witness.settings.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>(),
            "command": witness.command(rules),
        })
    });
    json!({
        "name": finding.rule.name,
        "line": line_of(rules, finding),
        "change": finding.rule.edit.word(),
        "sentence": finding.sentence,
        "reading": finding.reading,
        "effect": effect,
        "in_vain": finding.in_vain.as_ref().map(|(cause, mend)| json!({ "cause": cause, "mend": mend })),
    })
}

fn as_text(rules: &Rules, account: &Account) -> String {
    let mut parts: Vec<_> = account.rules.iter().map(|finding| describe(rules, finding)).collect();
    if parts.is_empty() {
        parts.push(format!("{} adds, replaces and removes nothing of its own.", rules.sources[0].name));
    }
    let list = |heading: &str, items: &[Lapsed]| {
        let item = |Lapsed { name, file, line, reason }: &Lapsed| {
            format!("\n  {}", wrap(&format!("{name} ({file}:{line}): {reason}"), WIDTH - 4).join("\n    "))
        };
        (!items.is_empty()).then(|| format!("{heading}{}", items.iter().map(item).collect::<String>()))
    };
    parts.extend(list("These examples of the game that it extends no longer hold:", &account.examples));
    parts.extend(list("These rules of the game that it extends can no longer come into play:", &account.idle));
    parts.join("\n\n")
}

fn labelled(label: &str, text: &str) -> String {
    format!("  {label:<0$}{1}", MARGIN - 2, wrap(text, WIDTH - MARGIN).join(&format!("\n{:MARGIN$}", "")))
}

fn describe(rules: &Rules, finding: &Finding) -> String {
    let mut lines =
        vec![format!("{} ({}, line {})", finding.rule.name, finding.rule.edit.word(), line_of(rules, finding))];
    lines.extend(finding.sentence.as_ref().map(|sentence| labelled("You say:", sentence)));
    if finding.rule.is_about_play() || finding.sentence.is_none() {
        lines.push(labelled("It reads:", &finding.reading));
    }
    if let Some((cause, mend)) = &finding.in_vain {
        lines.push(labelled("In vain:", &format!("{cause}.")));
        lines.push(labelled("To mend:", &format!("{mend}.")));
    }
    match &finding.witness {
        Some(witness) => {
            lines.push(labelled("Effect:", &witness.text));
            lines.extend(
                witness
                    .route
                    .position
                    .is_some()
                    .then(|| labelled("", "This sets out from the position of an example.")),
            );
            lines.extend(side_by_side(&witness.boards));
            lines.push(format!("  {:<1$}{2}", "See it:", MARGIN - 2, witness.command(rules)));
        }
        None if finding.in_vain.is_none() && finding.is_searched => lines.push(labelled(
            "Effect:",
            "None was found, but the rule may only be rare. An `example` with a position near it would show the way.",
        )),
        None => {}
    }
    lines.join("\n")
}

/// The boards under their captions, as many in a row as fit, with an empty line above and below.
fn side_by_side(boards: &[Board]) -> Vec<String> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    let width = |lines: &[String]| lines.iter().map(|line| line.width()).max().unwrap_or(0);
    for Board { caption, rules, position } in boards {
        let drawn = draw(rules, position, Style::default());
        if drawn.trim().is_empty() {
            continue;
        }
        let lines: Vec<_> = [caption.as_str()].into_iter().chain(drawn.lines()).map(str::to_owned).collect();
        if rows.last().is_none_or(|row| width(row) + GAP + width(&lines) > WIDTH + MARGIN) {
            rows.push(Vec::new());
        }
        let Some(row) = rows.last_mut() else { continue };
        let column = width(row) + GAP;
        row.resize(row.len().max(lines.len()), String::new());
        for (left, right) in row.iter_mut().zip(lines) {
            *left += &(" ".repeat(column - left.width()) + &right);
        }
    }
    let lines = rows.into_iter().flat_map(|row| [String::new()].into_iter().chain(row));
    let mut lines: Vec<_> = lines.map(|line| line.trim_end().to_owned()).collect();
    lines.extend((!lines.is_empty()).then(String::new));
    lines
}
