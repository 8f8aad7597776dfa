//! Draws boards and prints rulebooks.
