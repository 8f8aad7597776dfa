//! Colours, as indices into a terminal's table of 256. Every ground is a middle tone, on which all pieces show.

use houserules_rules::{PlayerId, Rules};

pub const WOOD: [u8; 2] = [137, 180];
pub const FELT: [u8; 2] = [65, 71];
/// The cloth of a tables board, and its two kinds of point.
pub const CLOTH: u8 = 65;
pub const POINTS: [u8; 2] = [131, 179];
pub const AREA: u8 = 102;
pub const ZONES: [u8; 6] = [72, 174, 110, 140, 143, 109];
/// A darker ink for each of the zones.
pub const TRAILS: [u8; 6] = [22, 124, 25, 55, 58, 23];
pub const LINE: u8 = 58;
pub const BAND: u8 = 25;
pub const LABEL: u8 = 238;
pub const MARGIN: u8 = 245;
pub const LAST: u8 = 143;
pub const CHOSEN: u8 = 71;
pub const TARGET: u8 = 108;
pub const URGENT: u8 = 167;
pub const AIM: u8 = 160;
pub const CURSOR: u8 = 74;
pub const WHITE: u8 = 231;
pub const BLACK: u8 = 16;

const NAMED: [(&str, u8); 8] = [
    ("red", 124),
    ("blue", 19),
    ("green", 22),
    ("yellow", 226),
    ("white", WHITE),
    ("black", BLACK),
    ("purple", 90),
    ("cyan", 51),
];

/// A player who is named after a colour has it, and the others share out the rest.
pub fn of_player(rules: &Rules, player: PlayerId) -> u8 {
    let named = |name: &str| NAMED.iter().find(|(colour, _)| *colour == name).map(|&(_, ink)| ink);
    let (earlier, own) = (&rules.players[..player.index()], &rules.players[player.index()]);
    named(&own.name).unwrap_or_else(|| {
        let mut free = NAMED.iter().filter(|(colour, _)| rules.players.iter().all(|other| other.name != *colour));
        free.nth(earlier.iter().filter(|other| named(&other.name).is_none()).count()).map_or(BLACK, |&(_, ink)| ink)
    })
}

/// The ground of a player's share of an area.
pub fn of_share(rules: &Rules, player: PlayerId) -> u8 {
    match of_player(rules, player) {
        124 => 217,
        19 => 111,
        22 => 114,
        226 => 136,
        _ => AREA,
    }
}
