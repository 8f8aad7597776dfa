//! Reads and writes saved games, PGN, PDN and `.mat` matches, and reads the commands of the engine protocol UCI.

mod alias;
mod decode;
mod dialect;
mod mat;
mod portable;
mod reader;
mod record;
mod replay;
mod saved;
mod source;
mod standards;
pub mod uci;

pub use alias::{Alias, changed_options, read_settings};
pub use decode::decode_text;
pub use mat::Stakes;
pub use portable::{Format, Writer, wrap};
pub use reader::Records;
pub use record::{Closing, Flaw, Note, Party, Record, Score, WrittenMove};
pub use replay::{Break, Replay};
pub use saved::{Concession, SavedClock, SavedGame, SavedGameError};
pub use standards::{candidates, standard_name};
