//! Computer players and a solver that work from the rules alone.
