use houserules_analysis::{Aspect, Change, Estimate, Parting, Quote, Route, Strategy};
use houserules_engine::Game;
use houserules_notation::write_position;
use houserules_rules::words::listed;

use super::samples::Sample;
use crate::output::{counted, table};

const WIDTH: usize = 100;

pub fn changes([first, second]: [&str; 2], changes: &[Change]) -> String {
    if changes.is_empty() {
        return format!("The rules of {first} and {second} are written alike.");
    }
    let sentence = |sign: char, quote: &Quote| {
        format!("    {sign} {}", houserules_view::wrap(&quote.sentence, WIDTH).join("\n      "))
    };
    let describe = |change: &Change| match change {
        Change::Added(new) => format!("  added {}\n{}", new.name, sentence('+', new)),
        Change::Removed(old) => format!("  removed {}\n{}", old.name, sentence('-', old)),
        Change::Changed { before, after } => {
            format!("  changed {}\n{}\n{}", after.name, sentence('-', before), sentence('+', after))
        }
        Change::Set { option, before, after } => {
            format!("  set {} from {before} to {after}\n{}", option.name, sentence(' ', option))
        }
    };
    format!("From {first} to {second}:\n{}", changes.iter().map(describe).collect::<Vec<_>>().join("\n"))
}

pub fn parting(names: [&str; 2], parting: &Parting) -> String {
    let difference = match parting {
        Parting::Found(difference) => difference,
        Parting::Never => return "The games play alike in every position that can arise.".into(),
        Parting::NotFound => return "No difference in play was found. A higher `--effort` looks further.".into(),
    };
    let heading = match &difference.short_route {
        Some(route) if route.position.is_some() => {
            format!("The games differ late in play, for instance here:\n {route}")
        }
        Some(route) if route.after.is_empty() => "The games differ from the start.".to_owned(),
        Some(route) if difference.is_shortest => format!("The shortest line after which they differ:\n {route}"),
        Some(route) => format!("The shortest line found after which they differ:\n {route}"),
        None => {
            let turns = counted(difference.games[0].turns(), "turn");
            let position = |side: usize| {
                let (name, game) = (names[side], &difference.games[side]);
                let route =
                    Route { position: Some(write_position(game.rules(), &game.position())), after: String::new() };
                format!("\nIn {name}:\n {route}")
            };
            let positions: String = (0..2).map(position).collect();
            format!("The games differ after a line of {turns}, which `--json` gives. It leads here.{positions}")
        }
    };
    let board = |game: &dyn Game| {
        let drawn = houserules_view::draw(game.rules(), &game.position(), houserules_view::Style::default());
        drawn.lines().map(|line| format!("  {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    };
    let mut parts = vec![heading];
    if difference.aspect == Aspect::Table {
        parts.extend(
            names.iter().zip(&difference.games).map(|(name, game)| format!("In {name}:\n{}", board(game.as_ref()))),
        );
    } else {
        parts.push(board(difference.games[0].as_ref()));
        let sides = names.iter().enumerate().filter_map(|(side, name)| difference.particulars(side, name));
        parts.push(sides.collect::<Vec<_>>().join("\n"));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

pub fn figures(names: [&str; 2], sample: &Sample) -> String {
    let (games, figures) = (sample.games(), sample.figures());
    if games.contains(&0) {
        return "The run was stopped before there were games to compare.".into();
    }
    let mut rows = vec![["", names[0], names[1], "Change"].map(String::from).to_vec()];
    for figure in
        figures.iter().filter(|figure| figure.key != "unfinished" || figure.values.iter().any(|one| one.value > 0.0))
    {
        let (scale, unit) = if figure.is_share { (100.0, "%") } else { (1.0, "") };
        let scaled = |Estimate { value, low, high }| [value, low, high].map(|number| number * scale);
        let [first, second] =
            figure.values.map(scaled).map(|[value, low, high]| format!("{value:.1}{unit} ({low:.1} to {high:.1})"));
        let [value, low, high] = scaled(figure.change());
        let is_clear = if low > 0.0 || high < 0.0 { " *" } else { "" };
        rows.push(vec![figure.name.into(), first, second, format!("{value:+.1} ({low:+.1} to {high:+.1}){is_clear}")]);
    }
    let played = match games {
        [first, second] if first == second => format!("{} of each", counted(first, "game")),
        [first, second] => format!("{first} and {}", counted(second, "game")),
    };
    let is_cut = sample.reports.iter().any(|report| report.unfinished() > 0);
    let cut = if is_cut { format!(", stopped at {}", counted(sample.max_turns, "turn")) } else { String::new() };
    format!("Between {}, in {played}{cut}:\n{}", players(&sample.players[0]), table(&rows, &[]))
}

fn players(seats: &[Strategy]) -> String {
    match seats {
        [first, others @ ..] if others.iter().all(|other| other == first) => match first {
            Strategy::Random => "random players".to_owned(),
            Strategy::Bot(_) => format!("bots ({first})"),
        },
        _ => listed(&seats.iter().map(ToString::to_string).collect::<Vec<_>>()),
    }
}

pub fn legend(has_bots: bool) -> String {
    let trust = "\nRandom players waste an advantage, so where the two tables disagree, trust the bots.\n\
                 `--bot-games N` plays more of their games.";
    format!("Ranges are 95% confidence intervals, and a * marks a clear change.{}", if has_bots { trust } else { "" })
}
