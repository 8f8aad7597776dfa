//! The faces of dice.

use crate::{Line, Paint, Scene, palette};

/// The pips of the faces 1 to 6, row by row.
const PIPS: [[&str; 3]; 6] = [
    ["     ", "  o  ", "     "],
    ["o    ", "     ", "    o"],
    ["o    ", "  o  ", "    o"],
    ["o   o", "     ", "o   o"],
    ["o   o", "  o  ", "o   o"],
    ["o   o", "o   o", "o   o"],
];

impl Scene<'_> {
    /// The columns from the start of one die to the start of the next.
    pub const DIE_PITCH: usize = 8;

    /// Dice with pips where they fit and Unicode is allowed, and else their numbers, which a screen reader can say.
    pub fn dice_lines(&self, width: usize) -> Vec<Line> {
        if self.dice.is_empty() {
            return Vec::new();
        }
        if !self.style.unicode || self.dice.len() * Self::DIE_PITCH > width + 1 {
            let faces: Vec<String> = self.dice.iter().map(|face| format!("[{face}]")).collect();
            return crate::wrap(&format!("Dice: {}", faces.join(" ")), width)
                .iter()
                .map(|row| Line::plain(row))
                .collect();
        }
        let add = |line: Line, face: Line| line.then(face).with(" ", Paint::PLAIN);
        (0..5).map(|row| self.dice.iter().map(|&face| self.face_row(face, row)).fold(Line::default(), add)).collect()
    }

    fn face_row(&self, face: u8, row: usize) -> Line {
        let white = Paint::ink(palette::WHITE);
        let inside = match (row, PIPS.get(usize::from(face).wrapping_sub(1))) {
            (0, _) if self.style.colour => return Line::new("▄▄▄▄▄▄▄", white),
            (4, _) if self.style.colour => return Line::new("▀▀▀▀▀▀▀", white),
            (0, _) => return Line::plain("╭─────╮"),
            (4, _) => return Line::plain("╰─────╯"),
            (_, Some(pips)) => pips[row - 1].replace('o', "●"),
            (2, None) => format!("{face:^5}"),
            (_, None) => " ".repeat(5),
        };
        if self.style.colour {
            Line::new(&format!(" {inside} "), Paint::ink(palette::BLACK)).on(palette::WHITE)
        } else {
            Line::plain(&format!("│{inside}│"))
        }
    }
}
