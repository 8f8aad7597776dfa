//! Checks rule files and resolves them into rules.
