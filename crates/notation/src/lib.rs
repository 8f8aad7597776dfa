//! Reads and writes moves and positions.
