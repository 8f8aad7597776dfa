//! The characters that stand for pieces and zones.

use houserules_engine::Piece;
use houserules_rules::{Drawing, PlayerId, Rules};

use crate::Style;
use crate::text::{clip, printable, spoken};

const WIDEST: usize = 3;
const TOKENS: [&str; 8] = ["●", "▲", "■", "◆", "★", "♥", "♣", "♠"];

/// The file's symbol if it can be shown, or else one made from the piece's letter and its owner.
pub fn of_piece(rules: &Rules, piece: Piece, Style { unicode, colour }: Style) -> String {
    let Some(kind) = rules.kinds.get(piece.kind.index()) else {
        return if colour { "?".into() } else { format!("{}?", initial(rules, piece.owner).to_ascii_lowercase()) };
    };
    let (seat, seats) = (piece.owner.index(), rules.players.len());
    let showable = kind.symbols.iter().all(|symbol| unicode || symbol.is_ascii());
    let given = kind.symbols.iter().cycle().nth(seat).filter(|_| showable);
    match given.map(|symbol| clip(&printable(symbol), WIDEST)).filter(|symbol| !symbol.is_empty()) {
        Some(symbol) if kind.symbols.len() >= seats || colour => symbol,
        Some(symbol) => format!("{}{symbol}", initial(rules, piece.owner).to_ascii_lowercase()),
        None if rules.kinds.len() == 1 && unicode => match rules.players[seat].name.as_str() {
            "white" => "○".into(),
            "black" if seats == 2 && rules.players[1 - seat].name == "white" => TOKENS[0].into(),
            _ => TOKENS[seat % TOKENS.len()].into(),
        },
        None if rules.kinds.len() == 1 => initial(rules, piece.owner).into(),
        None if colour => kind.letter.into(),
        None if seats > 2 => format!("{}{}", initial(rules, piece.owner).to_ascii_lowercase(), kind.letter),
        None if seat == 0 => kind.letter.into(),
        None if kind.letter.is_uppercase() => kind.letter.to_lowercase().collect(),
        None => format!("{}'", kind.letter),
    }
}

/// A hollow symbol stands for white in print. Where ink gives the colour, its solid twin shows better.
pub fn filled(symbol: &str) -> String {
    let (hollow, solid) = ("♔♕♖♗♘♙⛀⛁○□△◇☆", "♚♛♜♝♞♟⛂⛃●■▲◆★");
    symbol
        .chars()
        .map(|c| hollow.chars().zip(solid.chars()).find(|pair| pair.0 == c).map_or(c, |pair| pair.1))
        .collect::<String>()
        // Some terminals would draw this one as an emoji, which takes no ink.
        .replace('♟', "♟\u{fe0e}")
}

/// What a `show` is called in a legend.
pub fn name_of_drawing(rules: &Rules, drawing: &Drawing) -> String {
    let name = &rules.entry(drawing.entry).name;
    spoken(name.strip_suffix("_marks").or(name.strip_suffix("_mark")).unwrap_or(name))
}

/// The first letter of a player's name where that tells all players apart, or else A, B, C by seat.
fn initial(rules: &Rules, player: PlayerId) -> char {
    let initials: Vec<char> = rules.players.iter().filter_map(|player| player.name.chars().next()).collect();
    let telling = |(seat, c): (usize, &char)| c.is_ascii_alphabetic() && !initials[..seat].contains(c);
    match initials.get(player.index()) {
        Some(c) if initials.iter().enumerate().all(telling) => c.to_ascii_uppercase(),
        _ => char::from(b'A' + player.0),
    }
}

/// A `show` may give two symbols: one in ASCII, and a finer one.
pub fn of_drawing(drawing: &Drawing, unicode: bool) -> Option<String> {
    let given = printable(drawing.symbol.as_deref()?);
    let mut symbols = given.split_whitespace();
    let symbol = if unicode { symbols.next_back() } else { symbols.find(|symbol| symbol.is_ascii()) };
    Some(clip(symbol.unwrap_or("*"), 2))
}
