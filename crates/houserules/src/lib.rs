//! Load the rules of a board, dice or card game from text, and play it.
//!
//! [`Rules`] are checked once and can start any number of games. A [`Game`] takes and gives moves and positions as
//! players write them. The rule language is described in `docs/language.md`.
//!
//! A game also gives [a bot's move](Game::bot_move), [the reason](Game::why) for a refusal and [a drawing](Game::drawing), and
//! can be [saved](Game::save) and [loaded](Game::load). Each has an example.
//!
//! A `Game` is the referee, and knows every secret. Pass on to a player only their [view](Game::view) and their
//! [history](Game::history), and `why` or `bot_move` when they are to move.
//!
//! # Play a built-in game
//!
//! ```
//! use houserules::Rules;
//!
//! let mut game = Rules::built_in("chess")?.start();
//! assert_eq!(game.moves()?.len(), 20);
//!
//! for text in ["f3", "e5", "g2-g4", "Qh4"] {
//!     game.play(text)?;
//! }
//! let outcome = game.outcome().expect("the game is over");
//! assert_eq!(outcome.winners, ["black"]);
//! assert_eq!(outcome.rule, "checkmate");
//! # Ok::<(), houserules::Error>(())
//! ```
//!
//! # Load a house rule
//!
//! ```
//! use houserules::{Error, Rules};
//!
//! let text = r#"
//! game "Gentle draughts" extends russian-draughts
//! remove must_capture
//! "#;
//! let mut game = Rules::from_text(text)?.start_from("turn=white; white man: c3; black man: d4")?;
//! assert_eq!(game.moves()?, ["c3-b4", "c3:e5"]);
//!
//! let Err(Error::Rules(mistakes)) = Rules::from_text(&text.replace("must_", "mst_")) else { panic!() };
//! assert_eq!((mistakes[0].line, mistakes[0].column), (3, 8));
//! assert_eq!(mistakes[0].help, "did you mean `must_capture`?");
//! # Ok::<(), houserules::Error>(())
//! ```
//!
//! # Set options, and throw dice
//!
//! ```
//! use houserules::Rules;
//!
//! let rules = Rules::built_in("pig")?.with_options([("players", "3"), ("roll_off", "no")])?;
//! let mut game = rules.start();
//! game.play("roll 6; roll 5; stop")?;
//! assert_eq!(game.score("p1"), Some(11));
//!
//! // A bare `roll` leaves the dice to chance.
//! game.seed(7);
//! while game.outcome().is_none() {
//!     let moves = game.moves()?;
//!     game.play(moves.last().expect("a game that is not over has a move"))?;
//! }
//! # Ok::<(), houserules::Error>(())
//! ```

#![deny(missing_docs)]

mod advice;
mod error;
mod game;
mod rules;
mod saves;

pub use advice::{Rule, View, Why};
pub use error::{Error, Mistake};
pub use game::{Game, Outcome};
pub use rules::Rules;
