use houserules_engine::{Game, Next, Piece, Position};
use houserules_rules::{PlaceId, Rules};

use super::{Layout, castling, marked};
use crate::{names, white_and_black};

pub(in crate::positions) fn write(game: &dyn Game, move_number: u32) -> Option<String> {
    let (rules, position) = (game.rules(), game.position());
    let (layout, hand) = (Layout::of(rules)?, names::hand(&rules.board));
    if rules.board.areas.iter().any(|area| Some(area) != hand && position.top(area).is_some()) {
        return None;
    }
    let rows: Vec<String> = (0..layout.ranks).rev().map(|rank| row(game, &layout, &position, rank)).collect();
    let mut board = rows.join("/");
    if let Some(hand) = hand {
        let held: String = position.pieces[hand.index()].iter().map(|&piece| letter(rules, piece)).collect();
        board = format!("{board}[{held}]");
    }

    let [white, black] = white_and_black(rules);
    let or_dash = |field: Option<String>| field.filter(|field| !field.is_empty()).unwrap_or("-".to_owned());
    let rights = layout.castling.map(|mark| castling::write(rules, &layout, &position, marked(game, mark)));
    let passed = layout.passed.and_then(|mark| rules.board.places[marked(game, mark).first()?.index()].square.clone());
    // Nobody can capture in a game that is over, though players may go on after an adjudication.
    let is_final = |rule| rules.sides[0].endings.iter().any(|ending| ending.entry == rule && !ending.adjudication);
    let passed = passed.filter(|_| !matches!(game.next(), Next::Over(outcome) if is_final(outcome.rule)));
    let mut fields =
        vec![board, if position.mover == white { "w" } else { "b" }.to_owned(), or_dash(rights), or_dash(passed)];
    if let Some((given, limit)) = layout.checks {
        let [white, black] = [white, black].map(|player| (limit - game.counter(given.slot(player.index()))).max(0));
        fields.push(format!("{white}+{black}"));
    }
    fields.push(layout.halfmoves.map_or(0, |counter| game.counter(counter.first_slot)).to_string());
    fields.push(move_number.to_string());
    Some(fields.join(" "))
}

fn row(game: &dyn Game, layout: &Layout, position: &Position, rank: usize) -> String {
    let squares: Vec<PlaceId> = (0..layout.files).map(|file| PlaceId::new(rank * layout.files + file)).collect();
    let mut out = String::new();
    for run in squares.chunk_by(|&one, &other| position.top(one).is_none() && position.top(other).is_none()) {
        match position.top(run[0]) {
            Some(piece) => {
                out.push(letter(game.rules(), piece));
                let signs = layout.signs.iter().filter(|(_, mark)| marked(game, mark).contains(run[0]));
                out.extend(signs.map(|&(sign, _)| sign));
            }
            None => out.push_str(&run.len().to_string()),
        }
    }
    out
}

fn letter(rules: &Rules, piece: Piece) -> char {
    let capital = rules.kinds[piece.kind.index()].letter;
    if piece.owner == white_and_black(rules)[0] { capital } else { capital.to_lowercase().next().unwrap_or(capital) }
}
