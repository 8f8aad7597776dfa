//! A line of play as the flags that lead a command to its end.

use std::fmt;

use houserules_engine::{Action, Game, Next};
use houserules_notation::{write_actions, write_position};
use houserules_rules::Rules;

use crate::start::peek;
use crate::{load_position, play_line};

/// A line of more turns than this is not short.
const SHORT: u32 = 20;

/// What `--position` and `--after` should say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub position: Option<String>,
    pub after: String,
}

impl Route {
    /// The whole line, from the start of the game.
    pub(crate) fn whole(game: &mut dyn Game, line: &[Action]) -> Self {
        game.restart();
        Self { position: None, after: write_actions(game, line) }
    }

    /// The whole line if it is short. Otherwise its last turns from a position, if those still `show` what it does.
    pub(crate) fn short(game: &mut dyn Game, line: &[Action], mut show: impl FnMut(&Self) -> bool) -> Self {
        game.restart();
        let mut turn_starts = Vec::new();
        for (index, &action) in line.iter().enumerate() {
            if !game.turn_begun() && !game.in_opening() && !matches!(game.next(), Next::Draw(_)) {
                turn_starts.push(index);
            }
            game.apply(action);
        }
        if game.turns() > SHORT {
            for &start in turn_starts.iter().rev().take(SHORT as usize) {
                game.restart();
                let route = peek(game, &line[..start], |game| Self {
                    position: Some(write_position(game.rules(), &game.position())),
                    after: write_actions(game, &line[start..]),
                });
                if show(&route) {
                    return route;
                }
            }
        }
        Self::whole(game, line)
    }

    /// A command that starts where the route ends. `verb` is its name, and `rules` are those of its file.
    pub fn command(&self, verb: &str, rules: &Rules, settings: &[(String, String)]) -> String {
        let source = &rules.sources[0];
        let id = source.name.rsplit('/').next().and_then(|file| file.strip_suffix(".game"));
        let file = id.filter(|_| source.built_in).unwrap_or(&source.name);
        let is_plain = file.chars().all(|sign| sign.is_alphanumeric() || "./_-".contains(sign));
        let settings: String = settings.iter().map(|(name, value)| format!(" --set {name}={value}")).collect();
        format!("houserules {verb} {}{settings}{self}", if is_plain { file.to_owned() } else { quoted(file) })
    }

    /// Takes the game there, as a command would. False if some part of the way is refused.
    pub(crate) fn follow(&self, game: &mut dyn Game) -> bool {
        game.restart();
        self.position.as_ref().is_none_or(|text| load_position(game, text).is_ok())
            && play_line(game, &self.after, &mut houserules_engine::Rng::new(0)).is_ok()
    }
}

/// The flags, each after a space.
impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = &self.position {
            write!(out, " --position {}", quoted(position))?;
        }
        if self.after.is_empty() { Ok(()) } else { write!(out, " --after {}", quoted(&self.after)) }
    }
}

/// As one word for a shell. A file chooses how its moves are written, so they may hold any sign.
pub(crate) fn quoted(text: &str) -> String {
    if text.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        format!("\"{text}\"")
    }
}
