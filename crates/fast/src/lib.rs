//! Compiles chess-like and draughts-like rules to bitboards.
