//! Counts, simulates, tests and explains games.
