//! The grammar of the houserules language.

/// Reads one declaration, written out as the top of `game.pest` describes.
#[derive(pest_derive::Parser)]
#[grammar = "game.pest"]
#[grammar = "words.pest"]
pub struct Grammar;
