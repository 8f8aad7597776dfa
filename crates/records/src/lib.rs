//! Reads and writes saved games, PGN and PDN.
