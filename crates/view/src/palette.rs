//! Colours, as indices into a terminal's table of 256. Every ground is a middle tone, on which all pieces show.

use houserules_rules::{Face, PlayerId, Rules};

pub const WOOD: [u8; 2] = [137, 180];
/// Darker, for squares on which thin white pieces stand.
pub const WALNUT: [u8; 2] = [94, 137];
pub const FELT: [u8; 2] = [29, 65];
/// The cloth of a tables board, and its two kinds of point.
pub const CLOTH: u8 = 65;
pub const POINTS: [u8; 2] = [131, 179];
/// Round a track.
pub const LAWN: u8 = 23;
pub const WATER: [u8; 2] = [67, 74];
pub const FOG: [u8; 2] = [240, 242];
/// The ground and the pattern of the back of a card.
pub const BACK: [u8; 2] = [25, 111];
/// Pale, for a card that keeps its ink.
pub const CARD_TARGET: u8 = 157;
pub const CARD_LAST: u8 = 229;
pub const CARD_CURSOR: u8 = 153;
pub const AREA: u8 = 102;
pub const ZONES: [u8; 6] = [72, 174, 110, 140, 143, 109];
pub const LINE: u8 = 236;
pub const BAND: u8 = 25;
pub const LABEL: u8 = 236;
pub const MARGIN: u8 = 245;
pub const LAST: u8 = 143;
pub const CHOSEN: u8 = 35;
pub const TARGET: u8 = 114;
pub const URGENT: u8 = 167;
pub const CHECK: u8 = 196;
pub const JUMPED: u8 = 245;
pub const FINISH: u8 = 220;
pub const AIM: u8 = 196;
pub const CURSOR: u8 = 68;
pub const WHITE: u8 = 231;
pub const BLACK: u8 = 16;

const NAMED: [(&str, u8); 8] = [
    ("red", 160),
    ("blue", 20),
    ("green", 28),
    ("yellow", 226),
    ("white", WHITE),
    ("black", BLACK),
    ("purple", 90),
    ("cyan", 51),
];

/// A player who is named after a colour has it, and the others share out the rest.
fn colour(rules: &Rules, player: PlayerId) -> (&'static str, u8) {
    let named = |name: &str| NAMED.into_iter().find(|(colour, _)| *colour == name);
    let (earlier, own) = (&rules.players[..player.index()], &rules.players[player.index()]);
    named(&own.name).unwrap_or_else(|| {
        let mut free = NAMED.into_iter().filter(|(colour, _)| rules.players.iter().all(|other| other.name != *colour));
        free.nth(earlier.iter().filter(|other| named(&other.name).is_none()).count()).unwrap_or(("black", BLACK))
    })
}

pub fn of_player(rules: &Rules, player: PlayerId) -> u8 {
    colour(rules, player).1
}

pub fn name_of_colour(rules: &Rules, player: PlayerId) -> &'static str {
    colour(rules, player).0
}

/// The ground of a player's share of an area.
pub fn of_share(rules: &Rules, player: PlayerId) -> u8 {
    match of_player(rules, player) {
        160 => 217,
        20 => 111,
        28 => 114,
        226 => 222,
        _ => AREA,
    }
}

/// An ink that shows on a player's own colour.
pub fn on_colour_of(rules: &Rules, player: PlayerId) -> u8 {
    if matches!(of_player(rules, player), WHITE | 226 | 51) { BLACK } else { WHITE }
}

/// A suit has the colour of its usual symbol, or the one that it is named after. The others share out the rest.
pub fn name_of_suit_colour(rules: &Rules, suit: i32) -> &'static str {
    let Some(known) = rules.cards.suit(suit) else { return "black" };
    match known.symbol.as_deref().and_then(|symbol| symbol.chars().next()) {
        Some('♥' | '♦' | '♡' | '♢') => "red",
        Some('♠' | '♣' | '♤' | '♧') => "black",
        _ if let Some((name, _)) = NAMED.into_iter().find(|(name, _)| *name == known.name) => name,
        _ => ["green", "blue", "red", "black", "purple", "yellow", "cyan"][(suit - 1) as usize % 7],
    }
}

/// The ink on a white card.
pub fn of_face(rules: &Rules, face: Face) -> u8 {
    let Face::Card { suit, .. } = face else { return BLACK };
    match name_of_suit_colour(rules, suit) {
        "red" => 160,
        "blue" => 20,
        "green" => 28,
        "yellow" => 136,
        "purple" => 90,
        "cyan" => 30,
        "white" => 243,
        _ => BLACK,
    }
}

/// The tint of the `show` with this index.
pub fn of_drawing(index: usize) -> u8 {
    ZONES[index % ZONES.len()]
}
