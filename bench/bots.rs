//! Plays the bots against `random` and against each other, and prints the tables of `docs/bots.md`.
//!
//!     cargo run --release -p houserules-bots --example strength -- [--games N] [--level N] [--ladder] [GAME…]
//!
//! A game may carry options, like `ludo,players=4`.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use houserules_bots::{DEFAULT_LEVEL, LEVELS, Player, bot, random_player};
use houserules_check::Program;
use houserules_engine::{Game, Next, Rng, interpreter};
use houserules_rules::{PlayerId, Rules};

const MOST_TURNS: u32 = 3000;
const LADDERS: [&str; 3] = ["chess", "russian-draughts", "nine-mens-morris"];

/// How one player has fared.
#[derive(Default)]
struct Tally {
    wins: u32,
    draws: u32,
    losses: u32,
    /// The player's part of each game: a win shared by two is a half, and a draw is shared by all.
    parts: Vec<f64>,
    choices: u32,
    thinking: Duration,
    longest: Duration,
}

impl Tally {
    fn score(&self) -> f64 {
        100.0 * self.parts.iter().sum::<f64>() / self.parts.len() as f64
    }

    /// Half the width of the score's 95% interval.
    fn margin(&self) -> f64 {
        let (games, mean) = (self.parts.len() as f64, self.score() / 100.0);
        196.0 * (self.parts.iter().map(|part| (part - mean).powi(2)).sum::<f64>() / games / games).sqrt()
    }

    fn record(&self) -> String {
        format!("+{} ={} −{}", self.wins, self.draws, self.losses)
    }

    fn times(tallies: &[Self]) -> String {
        let choices: u32 = tallies.iter().map(|tally| tally.choices).sum();
        let mean = tallies.iter().map(|tally| tally.thinking).sum::<Duration>() / choices.max(1);
        let longest = tallies.iter().map(|tally| tally.longest).max().unwrap_or_default();
        format!("{} | {}", mean.as_millis(), longest.as_millis())
    }

    /// Plays one game with the bot in this seat, and `rival` in each other one.
    fn play(&mut self, game: &mut dyn Game, seat: PlayerId, level: u8, rival: Option<u8>, mut rng: Rng) {
        let rules = game.rules().clone();
        let new = |player| {
            if player == seat { Some(level) } else { rival }.map_or_else(random_player, |level| bot(&rules, level))
        };
        let mut players: Vec<Box<dyn Player>> = rules.player_ids().map(new).collect();
        let (mut owes_glimpse, mut actions) = (rules.has_secrets(), Vec::new());
        game.restart();
        while game.turns() < MOST_TURNS {
            if owes_glimpse && !game.in_opening() {
                owes_glimpse = false;
                players.iter_mut().for_each(|player| player.glimpse(&game.position(), &mut rng));
            }
            let (next, started) = (game.next(), ThreadTime::now());
            let action = match next {
                Next::Choose(player) => players[player.index()].choose(game, &mut rng),
                _ => game.random_action(&mut rng),
            };
            let (Some(action), time) = (action, started.elapsed()) else { break };
            if next == Next::Choose(seat) {
                game.actions(&mut actions);
                if actions.len() > 1 {
                    (self.choices, self.thinking, self.longest) =
                        (self.choices + 1, self.thinking + time, self.longest.max(time));
                }
            }
            game.apply(action);
        }
        assert_eq!(game.fault(), None, "{}", rules.title);
        let (count, part) = match game.next() {
            Next::Over(outcome) if outcome.won_by(seat) => {
                (&mut self.wins, 1.0 / f64::from(outcome.winners.count_ones()))
            }
            Next::Over(outcome) if outcome.winners != 0 => (&mut self.losses, 0.0),
            _ => (&mut self.draws, 1.0 / rules.players.len() as f64),
        };
        *count += 1;
        self.parts.push(part);
    }
}

fn start(name: &str) -> Box<dyn Game> {
    let (id, settings) = name.split_once(',').unwrap_or((name, ""));
    let pairs = settings.split(',').filter_map(|pair| pair.split_once('='));
    let settings: Vec<_> = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let program = Program::built_in(id).unwrap_or_else(|| panic!("there is no game `{id}`"));
    let rules: Arc<Rules> =
        Arc::new(program.resolve(&settings).unwrap_or_else(|mistakes| panic!("{name}: {mistakes:?}")));
    houserules_fast::compile(&rules).unwrap_or_else(|_| interpreter(rules))
}

/// Without chance, so many games from each side. With it, ten times as many, in each seat in turn.
fn against_random(name: &str, level: u8, games: u64) {
    let mut game = start(name);
    let (seats, is_luck) = (game.rules().players.len(), game.rules().has_chance());
    let mut tallies: Vec<Tally> = (0..if seats == 2 && !is_luck { 2 } else { 1 }).map(|_| Tally::default()).collect();
    for index in 0..games * if is_luck { 20 } else { 2 } {
        let (seat, tally) = (PlayerId::new(index as usize % seats), index as usize % tallies.len());
        tallies[tally].play(game.as_mut(), seat, level, None, Rng::for_game(1, index));
    }
    match &tallies[..] {
        [white, black] => {
            let sides = [white, black].map(|side| format!("{:.0}% ({})", side.score(), side.record()));
            println!("| `{name}` | {} | {} |", sides.join(" | "), Tally::times(&tallies));
        }
        [all] if all.choices > 0 => {
            let score = format!("{:.0}% ± {:.0} | {:.0}%", all.score(), all.margin(), 100.0 / seats as f64);
            println!("| `{name}` | {} | {score} | {} |", all.parts.len(), Tally::times(&tallies));
        }
        _ => {}
    }
}

fn against_level_below(name: &str, level: u8, games: u64) {
    let (mut game, mut tally) = (start(name), Tally::default());
    for index in 0..2 * games {
        tally.play(game.as_mut(), PlayerId::new(index as usize % 2), level, Some(level - 1), Rng::for_game(1, index));
    }
    println!(
        "| `{name}` | {level} v {} | {:.0}% ({}) | {} |",
        level - 1,
        tally.score(),
        tally.record(),
        Tally::times(&[tally])
    );
}

fn main() {
    let (mut words, mut names) = (std::env::args().skip(1), Vec::new());
    let (mut games, mut level, mut is_ladder) = (10, None, false);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--games" => games = words.next().and_then(|word| word.parse().ok()).expect("`--games` takes a number"),
            "--level" => {
                level = Some(words.next().and_then(|word| word.parse().ok()).expect("`--level` takes a number"))
            }
            "--ladder" => is_ladder = true,
            _ => names.push(word),
        }
    }
    if names.is_empty() {
        let all: Vec<&str> =
            if is_ladder { LADDERS.into() } else { houserules_games::games().map(|file| file.id).collect() };
        names.extend(all.into_iter().map(str::to_owned));
    }
    for name in &names {
        if is_ladder {
            let levels = LEVELS.skip(1).filter(|&higher| level.is_none_or(|level| level == higher));
            levels.for_each(|higher| against_level_below(name, higher, games));
        } else {
            against_random(name, level.unwrap_or(DEFAULT_LEVEL), games);
        }
    }
}
