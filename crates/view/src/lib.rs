//! Draws boards and prints rulebooks.
//!
//! A [`Layout`] says where each place goes, and follows from the rules alone. A [`Scene`] puts a position on it and
//! turns that into styled text, which a terminal shows plainly, in colour or on a full screen.

mod board;
mod canvas;
mod contents;
mod dice;
mod layout;
mod marked;
mod palette;
mod panel;
mod rulebook;
mod scene;
mod sheet;
mod symbols;
mod text;

pub use board::{Patch, Picture, Room};
pub use layout::Layout;
pub use rulebook::Rulebook;
pub use scene::{Accent, Remarks, Scene};
pub use sheet::{Scored, Sheet};
pub use text::{Line, Paint, Span, printable, wrap};

use houserules_engine::Position;
use houserules_rules::Rules;

/// What the terminal can show. The default is plain ASCII.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub unicode: bool,
    pub colour: bool,
}

/// The board with all that lies beside it, as lines that each end in a newline.
pub fn draw(rules: &Rules, position: &Position, style: Style) -> String {
    Scene::new(rules, &Layout::of(rules), position, style).to_text()
}
