mod chance;
mod duels;
mod learning;
mod levels;
mod solve;

use std::sync::Arc;

use houserules_bots::{Player, Sights, bot, random_player};
use houserules_check::{NoFiles, Program};
use houserules_engine::{Game, Next, Rng, interpreter};
use houserules_notation::{play_text, read_position, write_actions};
use houserules_rules::PlayerId;

/// A built-in game, or the text of a rule file.
fn start(game: &str, settings: &[(&str, &str)]) -> Box<dyn Game> {
    let program = Program::built_in(game).unwrap_or_else(|| Program::read("test.game", game, &NoFiles));
    let settings: Vec<_> = settings.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    let rules = Arc::new(program.resolve(&settings).unwrap());
    houserules_fast::compile(&rules).unwrap_or_else(|_| interpreter(rules))
}

fn at(game: &str, position: &str) -> Box<dyn Game> {
    let mut game = start(game, &[]);
    game.load(&read_position(game.rules(), position).unwrap()).unwrap();
    game
}

fn after(mut game: Box<dyn Game>, moves: &str) -> Box<dyn Game> {
    moves.split(';').for_each(|text| _ = play_text(game.as_mut(), text.trim(), None).unwrap());
    game
}

/// Lets the bot finish the turn, as far as it decides, and tells what it played.
fn bot_turn(game: &mut dyn Game, level: u8, seed: u64) -> String {
    let (mut player, mut rng, mut before) = (bot(game.rules(), level), Rng::new(seed), game.fork());
    let (turn, chooser, mut played) = (game.turns(), game.next(), Vec::new());
    while game.turns() == turn && game.next() == chooser {
        let action = player.choose(game, &mut rng).unwrap();
        game.apply(action);
        played.push(action);
    }
    write_actions(before.as_mut(), &played)
}

/// A bot of this level, or with 0 the random player.
fn player(game: &dyn Game, level: u8) -> Box<dyn Player> {
    if level == 0 { random_player() } else { bot(game.rules(), level) }
}

/// Plays to the end, and tells the winner if there is just one. Chance has a generator of its own.
fn play_out(game: &mut dyn Game, players: &mut [Box<dyn Player>], seed: u64) -> Option<usize> {
    let (mut dice, mut minds) = (Rng::new(seed), Rng::new(!seed));
    let (mut sights, mut played) = (Sights::default(), Vec::new());
    loop {
        let action = match game.next() {
            Next::Choose(who) => {
                players[who.index()].decide(&mut sights.of(game, &played).unwrap(), &mut minds, &|| false)
            }
            Next::Over(outcome) => return (0..players.len()).find(|&seat| outcome.winners == 1 << seat),
            _ => game.random_action(&mut dice),
        };
        game.apply(action.expect("the rules are sound"));
        played.extend(action);
    }
}

/// How many of so many games the first level wins against the second, taking each seat in turn.
fn wins(game: &mut dyn Game, level: u8, rival: u8, games: u64) -> usize {
    let is_won = |&seed: &u64| {
        let seat = seed as usize % 2;
        let mut players = [0, 1].map(|index| player(game, if index == seat { level } else { rival }));
        game.restart();
        play_out(game, &mut players, seed) == Some(seat)
    };
    (0..games).filter(is_won).count()
}

fn has_won(game: &dyn Game, seat: u8) -> bool {
    matches!(game.next(), Next::Over(outcome) if outcome.won_by(PlayerId(seat)))
}
