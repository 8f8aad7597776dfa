//! Cards and tiles, each drawn round the origin. A card can be read from its left edge alone.

use houserules_rules::{Face, Rules};

use super::colours::{self, INK};
use super::svg::{Rect, circle, edged, fill, fitted, path, placed, rect, stroke, tint};
use crate::text::spoken;

pub const CARD: (f64, f64) = (120.0, 168.0);
/// Standing upright.
pub const TILE: (f64, f64) = (76.0, 152.0);
/// How much of a card must show for it to be read and touched.
pub const EDGE: f64 = 54.0;

const PAPER: &str = "#fffdf7";
const BACK: [&str; 2] = ["#2b4f9e", "#8fa9e0"];

pub fn size_of(face: Face) -> (f64, f64) {
    if matches!(face, Face::Tile { .. }) { TILE } else { CARD }
}

fn blank((width, height): (f64, f64), colour: &str) -> String {
    rect(Rect::round((-2.0, 3.0), width + 2.0, height + 2.0), 13.0, &tint("#000", 0.28))
        + &rect(Rect::round((0.0, 0.0), width, height), 12.0, &edged(colour, "#6f665b", 2.0))
}

pub fn back(is_tile: bool) -> String {
    if is_tile {
        return blank(TILE, "#3a3430") + &circle((0.0, 0.0), 13.0, &stroke("#8d8378", 4.0));
    }
    let inside = Rect::round((0.0, 0.0), CARD.0 - 16.0, CARD.1 - 16.0);
    [
        blank(CARD, PAPER),
        rect(inside, 7.0, &fill(BACK[0])),
        rect(inside.grown(-7.0), 4.0, &stroke(BACK[1], 2.0)),
        path("M0-46l30 46-30 46-30-46zM0-22l14 22-14 22-14-22z", &stroke(BACK[1], 3.0)),
    ]
    .concat()
}

/// About 100 high.
pub fn suit_sign(rules: &Rules, suit: i32) -> String {
    let Some(known) = rules.cards.suit(suit) else { return String::new() };
    let colour = colours::of_suit(rules, suit);
    let symbol = known.symbol.as_deref().unwrap_or(&known.short);
    let shape = match symbol.trim_end_matches(['\u{fe0e}', '\u{fe0f}']) {
        "♥" | "♡" => "M0 46C-14 24-46 4-46-20c0-30 38-36 46-4 8-32 46-26 46 4C46 4 14 24 0 46z",
        "♦" | "♢" => "M0-50Q16-22 38 0Q16 22 0 50Q-16 22-38 0Q-16-22 0-50z",
        "♠" | "♤" => {
            "M0-50C14-28 44-12 44 10c0 24-30 28-40 10q2 18 14 28h-36q12-10 14-28c-10 18-40 14-40-10C-44-12-14-28 0-50z"
        }
        "♣" | "♧" => "M-13-9a22 22 0 1 1 26 0a22 22 0 1 1-9 28q2 19 14 29h-36q12-10 14-29a22 22 0 1 1-9-28z",
        _ => return fitted((0.0, 0.0), 96.0, 110.0, colour, symbol),
    };
    path(shape, &fill(colour))
}

pub fn face(rules: &Rules, face: Face) -> String {
    let (suit, rank) = match face {
        Face::Tile { high, low } => return tile(high, low),
        Face::Card { suit, rank } => (suit, rules.cards.rank(rank)),
    };
    let (colour, sign, left) = (colours::of_suit(rules, suit), suit_sign(rules, suit), (EDGE - CARD.0) / 2.0 - 2.0);
    let (short, name) = rank.map(|rank| (spoken(&rank.short), spoken(&rank.name))).unwrap_or_default();
    let is_word = short.chars().count() > 2;
    let index = if is_word {
        let word = fitted((0.0, 0.0), 32.0, 104.0, colour, &short);
        format!(r#"<g transform="translate({left} 22) rotate(90)">{word}</g>"#) + &placed((left, -58.0), 0.34, &sign)
    } else {
        fitted((left, -56.0), 44.0, 42.0, colour, &short) + &placed((left, -15.0), 0.34, &sign)
    };
    let middle = match (sign.is_empty(), is_word) {
        (true, true) => {
            fitted((22.0, 0.0), 64.0, 56.0, colour, &name.chars().take(1).collect::<String>().to_uppercase())
        }
        (true, false) => {
            fitted((10.0, -4.0), 68.0, 80.0, colour, &short) + &fitted((0.0, 60.0), 24.0, 100.0, INK, &name)
        }
        (false, _) => placed((22.0, 38.0), 0.58, &sign),
    };
    blank(CARD, PAPER) + &index + &middle
}

/// Upright, with the first number above.
pub fn tile(upper: i32, lower: i32) -> String {
    let half = |number, y| placed((0.0, y), 1.0, &pips(number));
    blank(TILE, PAPER) + &path("M-28 0h56", &stroke("#8d8378", 3.0)) + &half(upper, -38.0) + &half(lower, 38.0)
}

fn pips(number: i32) -> String {
    const PAIRS: [(f64, f64); 4] = [(-20.0, -20.0), (20.0, -20.0), (20.0, 0.0), (0.0, 20.0)];
    let Ok(count @ ..=9) = usize::try_from(number) else {
        return fitted((0.0, 0.0), 46.0, 60.0, "#26211c", &number.to_string());
    };
    let pairs = PAIRS.into_iter().take(count / 2).flat_map(|(x, y)| [(x, y), (-x, -y)]);
    pairs.chain((count % 2 == 1).then_some((0.0, 0.0))).map(|at| circle(at, 7.5, &fill("#26211c"))).collect()
}

/// What stands for dice that are held unseen.
pub fn cup() -> String {
    let paint = edged("#8a5a33", "#3d2612", 3.0);
    path("M-30-42h60l12 74h-84z", &paint) + &rect(Rect::round((0.0, 36.0), 96.0, 14.0), 7.0, &paint)
}
