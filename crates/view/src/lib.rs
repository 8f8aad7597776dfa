//! Draws boards and prints rulebooks.
//!
//! A [`Layout`] says where each place goes, and follows from the rules alone. A [`Scene`] puts a position on it and
//! paints that in two ways: as styled text for a terminal, and as an [`Artwork`] in SVG for a page or a rulebook.

mod art;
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
mod spread;
mod symbols;
mod text;

pub use art::{Artwork, Frame, thumbnail};
pub use board::{Patch, Picture, Room};
pub use layout::{Layout, grid_of};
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

impl Style {
    /// All that there is, which is also what an [`Artwork`] is made from.
    pub const RICH: Self = Self { unicode: true, colour: true };
}

/// The board with all that lies beside it, as lines that each end in a newline.
pub fn draw(rules: &Rules, position: &Position, style: Style) -> String {
    let layout = Layout::of(rules);
    let mut scene = Scene::new(rules, &layout, position, style);
    scene.viewer = position.mover;
    scene.to_text()
}
