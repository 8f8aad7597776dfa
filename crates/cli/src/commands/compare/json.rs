use houserules_analysis::{Aspect, Change, Difference, Figure, Parting, describe_state};
use houserules_notation::write_position;
use serde_json::{Map, Value, json};

use super::samples::Sample;
use crate::runs::estimate_json;

pub fn describe(changes: &[Change], parting: &Parting, asked: &Sample, bots: Option<&Sample>) -> Value {
    let mut answer = sample(asked);
    answer["changes"] = changes.iter().map(change).collect();
    answer["difference"] = if let Parting::Found(found) = parting { difference(found) } else { Value::Null };
    answer["proved_alike"] = matches!(parting, Parting::Never).into();
    answer["bots"] = bots.map(sample).into();
    answer
}

fn sample(sample: &Sample) -> Value {
    let figure = |figure: &Figure| {
        let [first, second] = figure.values.map(estimate_json);
        (figure.key.to_owned(), json!({ "first": first, "second": second, "change": estimate_json(figure.change()) }))
    };
    json!({
        "players": sample.players.each_ref().map(|seats| seats.iter().map(ToString::to_string).collect::<Vec<_>>()),
        "games": sample.games(),
        "max_turns": sample.max_turns,
        "figures": sample.figures().iter().map(figure).collect::<Map<_, _>>(),
    })
}

fn change(change: &Change) -> Value {
    let (kind, name, before, after) = change.parts();
    json!({ "change": kind, "name": name, "before": before, "after": after })
}

fn difference(difference: &Difference) -> Value {
    let [first, second] = [0, 1].map(|side| {
        let game = difference.games[side].as_ref();
        json!({
            "position": write_position(game.rules(), &game.position()),
            "state": describe_state(game),
            "only": difference.only[side],
        })
    });
    let aspect = match difference.aspect {
        Aspect::Table => "position",
        Aspect::State => "state",
        Aspect::Scores => "scores",
        Aspect::Moves => "moves",
        Aspect::Odds => "odds",
        Aspect::Sight => "sight",
    };
    json!({
        "after": difference.route.after,
        "shortcut": difference.short_route.as_ref().map(|route| json!({ "position": route.position, "after": route.after })),
        "shortest": difference.is_shortest,
        "in": aspect,
        "first": first,
        "second": second,
    })
}
