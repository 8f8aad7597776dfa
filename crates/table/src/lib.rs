//! A sitting at a game, for any front end.
//!
//! A client speaks for a [`Party`] of seats. It hands the [`Table`] a [`Request`] and the time, passes on the
//! [`Notice`]s that come back, and draws its [`View`]. All three are plain data. What takes thought is an [`Errand`],
//! which the client runs where it likes. The table touches no terminal, file, thread or clock.

pub mod catalogue;
mod command;
mod drawing;
mod event;
mod pointing;
mod request;
mod setup;
mod table;
mod terms;
mod view;
pub mod wording;

pub use command::completing;
pub use event::{
    CardNews, Deed, Effect, Ending, Event, Explained, Lapse, Notice, Outcome, Proposal, Question, Quoted, Refusal,
    Reply, Service, Told,
};
pub use request::{Request, Spot, Steer, Step};
pub use setup::{Choices, Row, Setup};
pub use table::{Errand, Finding, Purpose, Table, draw_for, seen_counters, story};
pub use terms::{Party, Seat, Terms, TimeControl};
pub use view::{Aimed, Board, Browsing, Button, Concealed, Dice, Listed, Prompt, Sitter, State, Tally, View, Wait};
