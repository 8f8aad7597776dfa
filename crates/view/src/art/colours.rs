//! The colours of pictures. A board keeps them on a light page and on a dark one.

use houserules_rules::{PlayerId, Rules};

use crate::palette;

pub const LIGHT: &str = "#f1e0c0";
pub const DARK: &str = "#b98b5e";
pub const WOOD: &str = "#e2b873";
pub const FRAME: &str = "#5d3f28";
pub const HOLLOW: &str = "#452d1b";
pub const ON_FRAME: &str = "#ecd9b8";
pub const INK: &str = "#4a3623";
pub const FELT: &str = "#2f7a55";
pub const DEEP_FELT: &str = "#235e41";
pub const LAWN: &str = "#3f7667";
pub const TILES: [&str; 2] = ["#fbf3df", "#f0e2c0"];
pub const POINTS: [&str; 2] = ["#ecd9b0", "#b5533c"];
pub const UPRIGHT: [&str; 2] = ["#2f62b5", "#9db9e0"];
pub const WATER: &str = "#a9cfe0";
pub const SEA: [&str; 2] = ["#4f93c4", "#3b76a3"];
pub const FOG: &str = "#59616b";
pub const GOLD: &str = "#f5c542";
pub const GO: &str = "#1f9d55";
pub const ALARM: &str = "#d92d20";
const ZONES: [&str; 6] = ["#2e8b57", "#c8503c", "#3f74b8", "#9460b0", "#b58a12", "#1d8f99"];

/// The colour of the `show` with this index.
pub fn of_drawing(index: usize) -> &'static str {
    ZONES[index % ZONES.len()]
}

/// The ink on a white card.
pub fn of_suit(rules: &Rules, suit: i32) -> &'static str {
    match palette::name_of_suit_colour(rules, suit) {
        "red" => "#c8231a",
        "blue" => "#1f5fc4",
        "green" => "#1d7f3c",
        "yellow" => "#a87900",
        "purple" => "#7a35b3",
        "cyan" => "#0f7f8a",
        "white" => "#777",
        _ => "#1d1a17",
    }
}

#[derive(Clone, Copy)]
pub struct Livery {
    pub body: &'static str,
    pub edge: &'static str,
    /// What shows on the body.
    pub ink: &'static str,
}

/// The colour that a player has on a terminal too.
pub fn of_player(rules: &Rules, player: PlayerId) -> Livery {
    let (body, edge, ink) = match palette::name_of_colour(rules, player) {
        "red" => ("#d63c32", "#6d1712", "#fff"),
        "blue" => ("#2c6fd6", "#12336b", "#fff"),
        "green" => ("#2f9e4f", "#124a23", "#fff"),
        "yellow" => ("#f7cf33", "#6f5606", "#3b2e03"),
        "white" => ("#fdfaf2", "#3a322a", "#3a322a"),
        "purple" => ("#8e4cc4", "#411d60", "#fff"),
        "cyan" => ("#45d0dc", "#11585f", "#0c3a3f"),
        _ => ("#34302d", "#0e0c0b", "#e9e2d6"),
    };
    Livery { body, edge, ink }
}
