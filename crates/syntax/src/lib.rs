//! Reads and formats the text of a rule file.
