use houserules_analysis::{Report, Usage};
use houserules_rules::Rules;
use serde_json::{Map, Value, json};

use super::Origin;
use crate::runs::estimate_json;

/// What tells whether two runs are of the same game.
pub fn game(rules: &Rules) -> Value {
    let options: Map<_, _> =
        rules.options.iter().map(|option| (option.name.clone(), option.value.to_string().into())).collect();
    json!({ "title": rules.title, "options": options })
}

pub fn describe(rules: &Rules, origin: &Origin, report: &Report) -> Value {
    let by_player = |figure: &dyn Fn(_) -> Value| -> Map<_, _> {
        rules.player_ids().map(|player| (rules.players[player.index()].name.clone(), figure(player))).collect()
    };
    let ending = |rule| {
        let names = |winners: u8| {
            let seats = rules.players.iter().enumerate().filter(|(seat, _)| winners >> seat & 1 == 1);
            seats.map(|(_, player)| &player.name).collect::<Vec<_>>()
        };
        let results =
            report.endings.range((rule, 0)..=(rule, u8::MAX)).map(|(&(_, winners), games)| (names(winners), games));
        let figures = json!({
            "results": results.collect::<Vec<_>>(),
            "games": report.ended(|outcome| outcome.rule == rule),
            "wins": by_player(&|player| report.ended(|outcome| outcome.rule == rule && outcome.won_by(player)).into()),
            "draws": report.ended(|outcome| outcome.rule == rule && outcome.winners == 0),
        });
        (rules.entry(rule).name.clone(), figures)
    };
    let usage = |(name, usage): (&str, Usage)| (name.to_owned(), json!({ "times": usage.times, "games": usage.games }));
    json!({
        "games": report.games,
        "games_within": report.games_within,
        "wins": by_player(&|player| report.wins(player).into()),
        "draws": report.draws(),
        "unfinished": report.unfinished(),
        "turns": report.turns(),
        "engine": origin.engine,
        "game": game(rules),
        "play": origin.play,
        "first_player_wins": report.first_mover_wins,
        "seed": origin.seed,
        "from": origin.from,
        "endings": report.deciding_rules(rules).into_iter().map(ending).collect::<Map<_, _>>(),
        "lengths": report.lengths.iter().collect::<Vec<_>>(),
        "moves": report.moves_used(rules).map(usage).collect::<Map<_, _>>(),
        "study": {
            "games": report.study.games,
            "decisions": report.study.decisions,
            "choices": report.study.choices,
            "most_choices": report.study.most_choices,
            "rules": report.rules_used(rules).map(usage).collect::<Map<_, _>>(),
        },
        "estimates": {
            "wins": by_player(&|player| estimate_json(report.share(report.wins(player)))),
            "draws": estimate_json(report.share(report.draws())),
            "length": estimate_json(report.length()),
        },
    })
}
