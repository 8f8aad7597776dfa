//! The grammar of the houserules language.
