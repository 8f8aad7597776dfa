//! Whole games, drawn from a grammar whose values are mostly of the right types.

use houserules_engine::Rng;

use crate::pick;

const GRAMMAR: &str = include_str!("invent.txt");
/// Below this, only the first way of writing each part is used, which always ends.
const DEEPEST: usize = 7;

pub fn game(rng: &mut Rng) -> String {
    let mut text = String::new();
    write("game", 0, rng, &mut text);
    text
}

fn write(part: &str, depth: usize, rng: &mut Rng, text: &mut String) {
    if part == "name" {
        return *text += &format!("n{}_", text.len());
    }
    let lines = GRAMMAR.lines().filter_map(|line| line.strip_prefix(part)?.strip_prefix(" = "));
    let ways = lines.flat_map(|line| line.split(" | "));
    let way = pick(rng, ways.take(if depth < DEEPEST { usize::MAX } else { 1 })).replace("\\n", "\n");
    for (at, piece) in way.split('`').enumerate() {
        if at % 2 == 0 { *text += piece } else { write(piece, depth + 1, rng, text) }
    }
}
