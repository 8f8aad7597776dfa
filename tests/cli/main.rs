//! Tests of what a user sees: each runs the binary. One file a feature.

mod bundle;
mod card_rules;
mod check;
mod check_by_play;
mod compare;
#[cfg(unix)]
mod docs;
mod editors;
#[cfg(unix)]
mod evening;
mod explain;
mod fmt;
mod help;
mod list;
mod lsp;
mod moves;
mod new;
mod ordinary_files;
mod perft;
mod play;
#[cfg(unix)]
mod play_screen;
mod promises;
mod replay;
mod replay_foreign;
mod replay_matches;
mod rules;
mod sandbox;
mod saves;
mod score_card;
mod secrets;
mod serve;
mod simulate;
mod solve;
mod star;
#[cfg(unix)]
mod terminal;
mod train;
mod uci;
mod variants;
mod why;
#[cfg(unix)]
mod wishes;
mod words;
