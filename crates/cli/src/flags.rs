//! The flags that several commands share, and what they lead to.

use std::num::NonZeroUsize;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use houserules_analysis::Start;
use houserules_engine::{Game, Rng};
use houserules_rules::{PlayerId, Rules};
pub use houserules_table::Seat;

use crate::failure::{Failure, Result};
use crate::output::counted;
use crate::{load, report};

/// A game and its options.
#[derive(Args)]
pub struct GameFlags {
    /// A rule file, or the id or another name of a built-in game
    pub game: String,
    #[command(flatten)]
    pub settings: Settings,
}

impl GameFlags {
    pub fn rules(&self) -> Result<Arc<Rules>> {
        load::rules(&load::program(&self.game)?, &self.settings.set)
    }
}

#[derive(Args, Clone, Default)]
pub struct Settings {
    /// Set an option of the game; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, String)>,
}

pub fn parse_setting(text: &str) -> std::result::Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write the option's name, `=` and its value, like `players=3`")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

#[derive(Args, Clone, Default)]
pub struct EngineFlag {
    /// The engine that runs the rules; `compiled` fails where it does not apply
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Engine {
    #[default]
    Auto,
    Interpreter,
    Compiled,
}

impl EngineFlag {
    /// A game at its start.
    pub fn game(&self, rules: &Arc<Rules>) -> Result<Box<dyn Game>> {
        match self.engine {
            Engine::Auto => Ok(houserules_analysis::new_game(rules)),
            Engine::Interpreter => Ok(houserules_engine::interpreter(rules.clone())),
            Engine::Compiled => houserules_fast::compile(rules).map_err(|refusal| {
                Failure::with_help(
                    format!("the compiled engine cannot run this game: {}", held_back(rules, &refusal)),
                    "leave out `--engine`, and the interpreter will run it",
                )
            }),
        }
    }
}

/// Why the rules are not compiled, and where.
pub fn held_back(rules: &Rules, refusal: &houserules_fast::NotCompiled) -> String {
    match refusal.rule {
        Some(rule) => format!("{} ({})", refusal.reason, cited(rules, rule)),
        None => refusal.reason.clone(),
    }
}

/// Like `` `king_step`, chess/chess.game:17 ``.
pub fn cited(rules: &Rules, rule: houserules_rules::EntryId) -> String {
    let entry = rules.entry(rule);
    format!("`{}`, {}", entry.name, houserules_analysis::cite(rules, entry.span))
}

#[derive(Args)]
pub struct ViewFlag {
    /// In a game with secrets, answer from what this player has seen
    #[arg(long = "as", value_name = "PLAYER")]
    player: Option<String>,
}

impl ViewFlag {
    /// `None` without the flag, and in a game where all see the same.
    pub fn player(&self, rules: &Rules) -> Result<Option<PlayerId>> {
        let Some(name) = &self.player else { return Ok(None) };
        let names: Vec<&str> = rules.players.iter().map(|player| player.name.as_str()).collect();
        let index = names.iter().position(|known| known.to_lowercase() == name.trim().to_lowercase());
        let (name, names) = (houserules_notation::quotable(name), houserules_rules::words::listed(&names));
        let index =
            index.ok_or_else(|| Failure::usage(format!("`--as` names `{name}`, but the players are {names}")))?;
        Ok(rules.has_secrets().then(|| PlayerId::new(index)))
    }
}

/// Where play starts.
#[derive(Args, Clone, Default)]
pub struct StartFlags {
    /// Start from a position: a FEN, a PDN FEN, or like "turn=white; white man: c3 e3; black king: h8"
    #[arg(long, value_name = "TEXT")]
    pub position: Option<String>,
    /// Play these moves first
    #[arg(long, value_name = "MOVE; MOVE", allow_hyphen_values = true)]
    pub after: Option<String>,
    /// Fix all that is left to chance
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub engine: EngineFlag,
}

impl StartFlags {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// The game where the flags put it, with the pieces that chance sets out in place.
    pub fn game(&self, rules: &Arc<Rules>) -> Result<Box<dyn Game>> {
        let (mut game, mut rng) = (self.engine.game(rules)?, Rng::new(self.seed()));
        self.apply(game.as_mut(), &mut rng)?;
        houserules_analysis::set_out(game.as_mut(), &mut rng);
        Ok(game)
    }

    /// Takes a fresh game to where `--position` and `--after` put it, and tells the way there.
    pub fn apply(&self, game: &mut dyn Game, rng: &mut Rng) -> Result<Start> {
        let mut start = Start::default();
        if let Some(text) = &self.position {
            let position = houserules_analysis::load_position(game, text).map_err(Failure::input)?;
            houserules_notation::check_typed_position(game.rules(), &position)
                .map_err(|error| Failure::input(format!("cannot read the position: {error}")))?;
            start.position = Some(position);
        }
        let played = houserules_analysis::play_line(game, self.after.as_deref().unwrap_or(""), rng);
        sound(game)?;
        start.actions = played.map_err(Failure::input)?;
        Ok(start)
    }
}

/// Fails, showing the mistake, if the rules have broken down.
pub fn sound(game: &dyn Game) -> Result {
    let mistake = game.fault().map(|fault| houserules_analysis::describe_breakdown(game, fault));
    mistake.map_or(Ok(()), |mistake| Err(report::fail(&game.rules().sources, &[mistake])))
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}

/// One seat for each player. A single word stands for all of them.
pub fn fill_seats(rules: &Rules, seats: &[Seat]) -> Result<Vec<Seat>> {
    let wanted = rules.players.len();
    match seats {
        [seat] => Ok(vec![*seat; wanted]),
        _ if seats.len() == wanted => Ok(seats.to_vec()),
        _ => {
            let has_option = rules.options.iter().any(|option| option.name == "players");
            let hint = if has_option { format!("; add `--set players={}`", seats.len()) } else { String::new() };
            let (named, wanted) = (counted(seats.len(), "player"), counted(wanted, "player"));
            Err(Failure::usage(format!("`--players` names {named}, but the game has {wanted}{hint}")))
        }
    }
}
