//! Pieces and dice, each drawn round the origin to fill a cell. The usual symbols are drawn as shapes, and need no font.

use houserules_engine::Piece;
use houserules_rules::{Kind, Rules};

use super::colours::{self, GOLD, Livery};
use super::svg::{Rect, around, circle, edged, fill, fitted, path, placed, polygon, rect, stroke, text, tint};
use crate::text::clip;
use crate::{palette, symbols};

const ORIGIN: (f64, f64) = (0.0, 0.0);
const BASE: &str = "M24 89h52v-6q0-7-8-7H32q-8 0-8 7z";
const CROWN: &str = "M-19 13l-4-24 13 10 10-17 10 17 13-10-4 24z";

/// A standing figure in a box from 0 to 100: its parts from back to front, its knobs, and the lines drawn on it.
struct Figure(&'static [&'static str], &'static [(f64, f64, f64)], &'static str);

/// It bears the letter of a piece that has no figure, among others that have.
const SHIELD: Figure =
    Figure(&["M34 76q8-6 8-18h16q0 12 8 18z", "M50 11q12 7 26 7c2 26-8 41-26 49-18-8-28-23-26-49q14 0 26-7z"], &[], "");

fn figure(symbol: &str) -> Option<Figure> {
    Some(match symbols::filled(symbol).trim_end_matches(['\u{fe0e}', '\u{fe0f}']) {
        "♚" => Figure(
            &[
                "M47 7h6v6h6v6h-6v13h-6V19h-6v-6h6z",
                "M31 76c-2-10-15-16-15-29 0-14 21-17 34-2 13-15 34-12 34 2 0 13-13 19-15 29z",
                "M50 27c-12 0-10 14 0 30 10-16 12-30 0-30z",
            ],
            &[],
            "M33 69q17-6 34 0",
        ),
        "♛" => Figure(
            &["M31 76L16 33l19 20-3-30 13 27 5-32 5 32 13-27-3 30 19-20-15 43z"],
            &[(15.0, 30.0, 5.0), (31.0, 20.0, 5.0), (50.0, 14.0, 5.0), (69.0, 20.0, 5.0), (85.0, 30.0, 5.0)],
            "M33 68q17-6 34 0",
        ),
        "♜" => Figure(&["M32 76l4-36h28l4 36z", "M28 16h10v8h7v-8h10v8h7v-8h10v18l-8 7H36l-8-7z"], &[], "M35 34h30"),
        "♝" => Figure(
            &[
                "M34 76q9-5 9-13h14q0 8 9 13z",
                "M50 18C38 28 30 38 32 48q2 8 9 11h18q7-3 9-11C70 38 62 28 50 18z",
                "M37 58h26a3 3 0 0 1 0 7H37a3 3 0 0 1 0-7z",
            ],
            &[(50.0, 14.0, 5.0)],
            "M57 32l-9 13",
        ),
        "♞" => Figure(
            &[
                "M31 76c0-13 14-17 18-30-4 4-9 5-14 6-3 3-5 8-10 7-5-1-9-6-7-11 4-7 8-12 11-19 2-3 5-5 8-6l1-12 9 9c21 0 30 22 26 56z",
            ],
            &[],
            "M36 34l2-1M25 50h1M55 28c9 5 12 20 11 38",
        ),
        "♟" => Figure(
            &["M32 76c8-7 12-15 12-24h12c0 9 4 17 12 24z", "M38 46h24a3 3 0 0 1 0 7H38a3 3 0 0 1 0-7z"],
            &[(50.0, 33.0, 13.0)],
            "",
        ),
        _ => return None,
    })
}

fn standing(Figure(parts, knobs, lines): &Figure, livery: Livery, letters: &str) -> String {
    let paint = edged(livery.body, livery.edge, 3.0);
    let mut all: String = parts.iter().chain([&BASE]).map(|part| path(part, &paint)).collect();
    all.extend(knobs.iter().map(|&(x, y, radius)| circle((x, y), radius, &paint)));
    all += &path(lines, &stroke(livery.ink, 3.0));
    placed((-50.0, -50.0), 1.0, &(all + &fitted((50.0, 38.0), 36.0, 42.0, livery.ink, letters)))
}

fn disc(livery: Livery) -> String {
    circle((0.0, 4.0), 42.0, &tint("#000", 0.28)) + &circle(ORIGIN, 41.0, &edged(livery.body, livery.edge, 3.0))
}

fn groove(livery: Livery, radius: f64) -> String {
    circle(ORIGIN, radius, &format!(r#"{} opacity=".3""#, stroke(livery.ink, 3.0)))
}

/// Lines in a player's colour, which show on any ground.
fn penned(data: &str, livery: Livery) -> String {
    path(data, &stroke(livery.edge, 19.0)) + &path(data, &stroke(livery.body, 13.0))
}

/// A shape for each seat, so that colour is not all that tells the players apart.
fn seat_sign(seat: usize, ink: &str) -> String {
    let corners = |count: u8, turn: f64, reach: [f64; 2]| {
        let step = 360.0 / f64::from(count);
        polygon((0..count).map(|at| around(ORIGIN, turn + step * f64::from(at), reach[usize::from(at % 2)])))
    };
    let data = match seat % 8 {
        0 => return circle(ORIGIN, 14.0, &fill(ink)),
        1 => corners(3, -90.0, [20.0; 2]),
        2 => corners(4, 45.0, [19.0; 2]),
        3 => corners(4, 0.0, [15.0, 21.0]),
        4 => corners(10, -90.0, [22.0, 9.0]),
        5 => return circle(ORIGIN, 14.0, &stroke(ink, 7.0)),
        6 => return path("M-15 0h30M0-15v30", &stroke(ink, 9.0)),
        _ => return path("M-15 0h30", &stroke(ink, 10.0)),
    };
    path(&data, &fill(ink))
}

fn has_figure(kind: &Kind) -> bool {
    kind.symbols.iter().any(|symbol| figure(symbol).is_some())
}

/// `heading` is where the owner's forward lies, in degrees clockwise from up, on a board where that matters.
pub fn of_piece(rules: &Rules, piece: Piece, heading: Option<f64>) -> String {
    let livery = colours::of_player(rules, piece.owner);
    let Some(kind) = rules.kinds.get(piece.kind.index()) else {
        return disc(livery) + &groove(livery, 33.0) + &text(ORIGIN, 46.0, livery.ink, "?");
    };
    let given = kind.symbols.iter().cycle().nth(piece.owner.index()).map(|symbol| clip(symbol, 3));
    let letter = kind.letter.to_string();
    let is_plain = matches!(palette::name_of_colour(rules, piece.owner), "white" | "black");
    let man =
        || disc(livery) + &if is_plain { groove(livery, 27.0) } else { seat_sign(piece.owner.index(), livery.ink) };
    let symbol = match given.as_deref() {
        None if rules.kinds.len() == 1 => return man(),
        Some("○" | "●" | "⛀" | "⛂") => return man(),
        Some("⛁" | "⛃") => {
            return disc(livery) + &groove(livery, 33.0) + &path(CROWN, &edged(GOLD, "#6b4e08", 2.5));
        }
        Some("■" | "□") => {
            return rect(Rect::round(ORIGIN, 86.0, 86.0), 14.0, &edged(livery.body, livery.edge, 3.0));
        }
        Some("•" | "·") => return circle(ORIGIN, 15.0, &edged(livery.body, livery.edge, 3.0)),
        Some("✖" | "✗") => return penned("M-24-24l48 48M24-24l-48 48", Livery { body: colours::ALARM, ..livery }),
        Some("X" | "x" | "×") => return penned("M-24-24l48 48M24-24l-48 48", livery),
        Some("O" | "o") => return penned("M-27 0a27 27 0 0 0 54 0a27 27 0 0 0-54 0", livery),
        Some(symbol) => symbol,
        None => &letter,
    };
    if let Some(figure) = figure(symbol) {
        return standing(&figure, livery, "");
    }
    if !symbol.is_ascii() && symbol != letter {
        // The letter serves those who cannot read the symbol, or have no font for it.
        let symbol = fitted((0.0, -8.0), 44.0, 60.0, livery.ink, symbol);
        return disc(livery) + &symbol + &text((0.0, 27.0), 19.0, livery.ink, &letter);
    }
    let letters = symbol.to_uppercase();
    match heading {
        _ if rules.kinds.iter().any(has_figure) => standing(&SHIELD, livery, &letters),
        Some(degrees) if !is_plain => {
            let wedge = path("M0-44l28 13 9 73h-74l9-73z", &edged(livery.body, livery.edge, 3.0));
            format!(r#"<g transform="rotate({degrees})">{wedge}</g>"#)
                + &fitted(ORIGIN, 44.0, 54.0, livery.ink, &letters)
        }
        _ => disc(livery) + &fitted(ORIGIN, 46.0, 62.0, livery.ink, &letters),
    }
}

/// What a player without pieces is known by.
pub fn token(livery: Livery, seat: usize) -> String {
    disc(livery) + &seat_sign(seat, livery.ink)
}

pub fn seed() -> String {
    circle(ORIGIN, 42.0, &edged("#f3e3bb", "#6b4a26", 6.0)) + &circle((-12.0, -13.0), 11.0, &fill("#fff"))
}

/// A face above six, or of nought, shows its number. A hidden one shows a question mark.
pub fn die(face: Option<u8>) -> String {
    let body = rect(Rect::round((0.0, 4.0), 88.0, 88.0), 18.0, &tint("#000", 0.25))
        + &rect(Rect::round(ORIGIN, 88.0, 88.0), 18.0, &edged("#fffdf7", "#6f665b", 2.5));
    let Some(face @ 1..=6) = face else {
        return body + &fitted(ORIGIN, 52.0, 70.0, "#26211c", &face.map_or("?".into(), |face| face.to_string()));
    };
    let pairs = [(-22.0, -22.0), (22.0, -22.0), (22.0, 0.0)].into_iter().take(usize::from(face / 2));
    let pips = pairs.flat_map(|(x, y)| [(x, y), (-x, -y)]).chain((face % 2 == 1).then_some(ORIGIN));
    body + &pips.map(|at| circle(at, 8.5, &fill("#26211c"))).collect::<String>()
}
