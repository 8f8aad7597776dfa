use houserules_analysis::{Estimate, Report, Usage};
use houserules_rules::Rules;

use super::Origin;
use crate::output::{counted, table};

const BAR_WIDTH: u64 = 40;

pub fn describe(rules: &Rules, Origin { seed, engine, .. }: &Origin, report: &Report) -> String {
    let games = counted(report.games, "game");
    let mut parts = vec![
        format!("{}: {games}, seed {seed}, {engine}. Ranges are 95% confidence intervals.", rules.title),
        matches(rules, report),
        results(rules, report),
        endings(rules, report),
        lengths(report),
        usages("Move", report.moves_used(rules), report.games),
    ];
    let study = &report.study;
    if study.games > 0 {
        let (mean, most) = (study.choices as f64 / study.decisions.max(1) as f64, study.most_choices);
        let branching = match study.decisions {
            0 => "no player had anything to decide".to_owned(),
            _ => format!("a decision had {mean:.1} choices on average, and at most {most}"),
        };
        parts.push(format!("In the {} studied closely, {branching}.", counted(study.games, "game")));
        parts.push(usages("Rule", report.rules_used(rules), study.games));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn matches(rules: &Rules, report: &Report) -> String {
    let within = report.games_within as f64 / report.games.max(1) as f64;
    let whole = format!("Each game below is a whole match, which has {within:.2} games on average.");
    let people = "Players change sides, and each is named by the side at which they began.";
    let lines = [(rules.course.is_match(), whole.as_str()), (rules.course.sides_changed.is_some(), people)];
    lines.into_iter().filter_map(|(is_so, line)| is_so.then_some(line)).collect::<Vec<_>>().join("\n")
}

fn share(hits: u64, games: u64) -> [String; 2] {
    let Estimate { value, low, high } = Estimate::share(hits, games);
    [format!("{:.1}%", value * 100.0), format!("({:.1} to {:.1})", low * 100.0, high * 100.0)]
}

fn row(name: &str, games: u64, report: &Report) -> Vec<String> {
    [[name.to_owned(), games.to_string()], share(games, report.games)].concat()
}

fn results(rules: &Rules, report: &Report) -> String {
    let mut rows = vec![["Result", "Games", "Share"].map(String::from).to_vec()];
    for (id, player) in rules.player_ids().zip(&rules.players) {
        rows.push(row(&format!("{} wins", player.name), report.wins(id), report));
    }
    if rules.player_ids().all(|player| report.wins(player) != report.first_mover_wins) {
        rows.push(row("whoever starts wins", report.first_mover_wins, report));
    }
    rows.push(row("draw", report.draws(), report));
    if report.unfinished() > 0 {
        rows.push(row("unfinished", report.unfinished(), report));
    }
    table(&rows, &[1, 2])
}

fn endings(rules: &Rules, report: &Report) -> String {
    let mut rows = vec![["Ending", "Games", "Share", ""].map(String::from).to_vec()];
    rows[0].extend(rules.players.iter().map(|player| player.name.clone()));
    for rule in report.deciding_rules(rules) {
        let mut row = row(&rules.entry(rule).name, report.ended(|outcome| outcome.rule == rule), report);
        let wins = |player| report.ended(|outcome| outcome.rule == rule && outcome.won_by(player)).to_string();
        row.extend(rules.player_ids().map(wins));
        rows.push(row);
    }
    table(&rows, &[1, 2].into_iter().chain(4..rows[0].len()).collect::<Vec<_>>())
}

fn lengths(report: &Report) -> String {
    let Estimate { value, low, high } = report.length();
    let (median, bars) = (report.percentile(50), report.length_bars());
    let tallest = bars.iter().map(|&(_, games)| games).fold(1, u64::max);
    let mut rows = vec![["Turns", "Games"].map(String::from).to_vec()];
    for (name, games) in bars {
        rows.push(vec![name, games.to_string(), "#".repeat((games * BAR_WIDTH).div_ceil(tallest) as usize)]);
    }
    format!(
        "A game takes {value:.1} turns on average ({low:.1} to {high:.1}); the median is {median}.\n{}",
        table(&rows, &[0, 1])
    )
}

fn usages<'a>(heading: &str, used: impl Iterator<Item = (&'a str, Usage)>, games: u64) -> String {
    let mut rows = vec![[heading, "Times a game", "In games"].map(String::from).to_vec()];
    for (name, usage) in used {
        let times = format!("{:.2}", usage.times as f64 / games.max(1) as f64);
        rows.push([[name.to_owned(), times], share(usage.games, games)].concat());
    }
    if rows.len() == 1 { String::new() } else { table(&rows, &[1, 2]) }
}
