//! Load the rules of a board or dice game from text, and play it.
