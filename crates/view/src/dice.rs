//! The faces of dice.

use crate::{Line, Paint, Patch, Picture, Scene, palette};

/// The columns and lines of a die with pips.
const LARGE: (usize, usize) = (7, 5);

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
    /// Dice with pips if `large` ones are wanted and fit, and else their numbers. Each die has a patch.
    pub fn dice(&self, width: usize, large: bool) -> Picture {
        let faces = self.faces();
        let large = large && self.style.unicode && faces.len() * (LARGE.0 + 1) <= width + 1;
        let (mut lines, mut patches) = (Vec::<Line>::new(), Vec::new());
        for face in faces {
            let rows: Vec<Line> = if large {
                (0..LARGE.1).map(|row| self.face_row(face, row)).collect()
            } else {
                vec![self.small_face(face)]
            };
            let (die_width, height) = (rows[0].width(), rows.len());
            if lines.last().is_none_or(|line| line.width() + die_width > width) {
                lines.extend(vec![Line::default(); height]);
            }
            let y = lines.len() - height;
            patches.push(Patch::at(lines[y].width(), y, die_width, height));
            for (line, row) in lines[y..].iter_mut().zip(rows) {
                *line = std::mem::take(line).then(row).with(" ", Paint::PLAIN);
            }
        }
        Picture::of(lines, patches)
    }

    pub(crate) fn small_face(&self, face: Option<u8>) -> Line {
        let face = written(face);
        if self.style.colour {
            Line::new(&format!(" {face} "), Paint { bold: true, ..Paint::ink(palette::BLACK) }).on(palette::WHITE)
        } else {
            Line::plain(&format!("[{face}]"))
        }
    }

    fn face_row(&self, face: Option<u8>, row: usize) -> Line {
        let white = Paint::ink(palette::WHITE);
        let inside = match (row, PIPS.get(usize::from(face.unwrap_or(0)).wrapping_sub(1))) {
            (0, _) if self.style.colour => return Line::new("▄▄▄▄▄▄▄", white),
            (4, _) if self.style.colour => return Line::new("▀▀▀▀▀▀▀", white),
            (0, _) => return Line::plain("╭─────╮"),
            (4, _) => return Line::plain("╰─────╯"),
            (_, Some(pips)) => pips[row - 1].replace('o', "●"),
            (2, None) => format!("{:^5}", written(face)),
            (_, None) => " ".repeat(5),
        };
        if self.style.colour {
            Line::new(&format!(" {inside} "), Paint::ink(palette::BLACK)).on(palette::WHITE)
        } else {
            Line::plain(&format!("│{inside}│"))
        }
    }
}

fn written(face: Option<u8>) -> String {
    face.map_or_else(|| "?".into(), |face| face.to_string())
}
