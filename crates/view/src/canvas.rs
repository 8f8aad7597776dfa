//! A sheet of terminal characters to draw on.

use unicode_width::UnicodeWidthChar;

use crate::{Line, Paint};

#[derive(Clone)]
struct Character {
    /// Empty where a wide character to the left reaches over.
    text: String,
    ink: Option<u8>,
    bold: bool,
    /// The colours of the upper and the lower half.
    ground: [Option<u8>; 2],
}

/// What falls outside the sheet is dropped.
pub(crate) struct Canvas(Vec<Vec<Character>>);

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self(vec![vec![Character { text: " ".into(), ink: None, bold: false, ground: [None; 2] }; width]; height])
    }

    fn at(&mut self, x: usize, y: usize) -> Option<&mut Character> {
        self.0.get_mut(y)?.get_mut(x)
    }

    /// Colours the ground. Heights count half lines, which lets a square two lines high have a middle.
    pub fn fill(&mut self, x: usize, width: usize, half_lines: std::ops::Range<usize>, ground: u8) {
        for half in half_lines {
            for x in x..x + width {
                if let Some(character) = self.at(x, half / 2) {
                    character.ground[half % 2] = Some(ground);
                }
            }
        }
    }

    pub fn write(&mut self, mut x: usize, y: usize, line: &Line) {
        let mut latest = x;
        for span in line.spans() {
            for c in span.text.chars() {
                let width = c.width().unwrap_or(0);
                if width == 0 {
                    self.at(latest, y).into_iter().for_each(|base| base.text.push(c));
                    continue;
                }
                (x..x + width).for_each(|x| self.erase(x, y));
                for part in 0..width {
                    if let Some(character) = self.at(x + part, y) {
                        character.text = if part == 0 { c.into() } else { String::new() };
                        (character.ink, character.bold) = (span.paint.ink, span.paint.bold);
                        if span.paint.ground.is_some() {
                            character.ground = [span.paint.ground; 2];
                        }
                    }
                }
                latest = x;
                x += width;
            }
        }
    }

    pub fn write_on_blank(&mut self, x: usize, y: usize, line: &Line) {
        if self.at(x, y).is_some_and(|character| character.text == " ") {
            self.write(x, y, line);
        }
    }

    /// Blanks both halves of a wide character, so that the line keeps its width.
    fn erase(&mut self, x: usize, y: usize) {
        let mut is_tail = |x| self.at(x, y).is_some_and(|character| character.text.is_empty());
        let halves = [is_tail(x).then(|| x - 1), Some(x), is_tail(x + 1).then_some(x + 1)];
        for x in halves.into_iter().flatten() {
            self.at(x, y).into_iter().for_each(|character| character.text = " ".into());
        }
    }

    pub fn into_lines(self) -> Vec<Line> {
        let add = |line: Line, character: &Character| match (character.text.as_str(), character.ground) {
            (" ", [None, Some(lower)]) => line.with("▄", Paint::ink(lower)),
            (" ", [Some(upper), lower]) if lower != Some(upper) => {
                line.with("▀", Paint { ground: lower, ..Paint::ink(upper) })
            }
            (text, [upper, lower]) => {
                line.with(text, Paint { ink: character.ink, ground: upper.or(lower), bold: character.bold })
            }
        };
        self.0.iter().map(|row| row.iter().fold(Line::default(), add)).collect()
    }
}
