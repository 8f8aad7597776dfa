//! The figures of `simulate` and `compare`, as bars.

use houserules_analysis::{Estimate, Figure, Report};
use houserules_rules::Rules;

use crate::protocol::{Bar, Bars, Chart};

fn bar(Estimate { value, low, high }: Estimate, scale: f64) -> Bar {
    Bar { value: value * scale, low: low * scale, high: high * scale }
}

fn count(value: f64) -> Bar {
    Bar { value, low: value, high: value }
}

fn chart(title: String, unit: &'static str, rows: impl IntoIterator<Item = (String, Bar)>) -> Chart {
    let row = |(label, bar)| Bars { label, bars: vec![bar], is_clear_change: false };
    Chart { title, unit, is_histogram: false, rows: rows.into_iter().map(row).collect() }
}

pub fn of_run(rules: &Rules, report: &Report) -> Vec<Chart> {
    if report.games == 0 {
        return Vec::new();
    }
    let share = |(label, games): (String, u64)| (label, bar(report.share(games), 100.0));
    let spoken = |name: &str| name.replace('_', " ");
    let wins = rules.player_ids().map(|id| (format!("{} wins", rules.players[id.index()].name), report.wins(id)));
    let mut results: Vec<_> = wins.collect();
    if results.iter().all(|&(_, games)| games != report.first_mover_wins) {
        results.push(("whoever starts wins".into(), report.first_mover_wins));
    }
    results.push(("draw".into(), report.draws()));
    results.extend((report.unfinished() > 0).then(|| ("unfinished".into(), report.unfinished())));
    let endings = report.deciding_rules(rules).into_iter();
    let endings = endings.map(|rule| (spoken(&rules.entry(rule).name), report.ended(|outcome| outcome.rule == rule)));
    let lengths = report.length_bars().into_iter().map(|(label, games)| (label, count(games as f64)));
    let moves = report.moves_used(rules).map(|(name, it)| (spoken(name), count(it.times as f64 / report.games as f64)));
    let mut charts = vec![
        chart("Who wins".into(), "%", results.into_iter().map(share)),
        chart("How games end".into(), "%", endings.map(share)),
        Chart {
            is_histogram: true,
            ..chart(format!("Turns in a game, {:.1} on average", report.length().value), "games", lengths)
        },
        chart("Moves in a game".into(), "times", moves),
    ];
    charts.retain(|chart| !chart.rows.is_empty());
    charts
}

pub fn of_both(reports: [&Report; 2]) -> Vec<Chart> {
    if reports.iter().any(|report| report.games == 0) {
        return Vec::new();
    }
    let mut figures = Figure::all(reports);
    figures.retain(|figure| figure.key != "unfinished" || figure.values.iter().any(|one| one.value > 0.0));
    let chart = |(title, unit, is_share): (&str, _, bool)| {
        let row = |figure: &Figure| Bars {
            label: figure.name.into(),
            bars: figure.values.map(|value| bar(value, if is_share { 100.0 } else { 1.0 })).into(),
            is_clear_change: figure.change().low > 0.0 || figure.change().high < 0.0,
        };
        let rows = figures.iter().filter(|figure| figure.is_share == is_share).map(row).collect();
        Chart { title: title.into(), unit, is_histogram: false, rows }
    };
    [("Who wins", "%", true), ("How long a game takes", "turns", false)].map(chart).into()
}
