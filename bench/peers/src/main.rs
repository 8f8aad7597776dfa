//! `peers ENGINE DEPTH [FEN]` prints a perft count, with the last ply counted in bulk.
//!
//! `peers cozy-chess-games GAMES` plays so many random games, and prints how many moves they had.

use std::error::Error;

use shakmaty::fen::Fen;
use shakmaty::variant::{Antichess, Atomic, Crazyhouse, KingOfTheHill, ThreeCheck};
use shakmaty::{CastlingMode, Chess, FromSetup, Position};

type Count = Result<u64, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [engine, depth, fen @ ..] = arguments.as_slice() else {
        return Err("usage: peers ENGINE DEPTH [FEN]".into());
    };
    let (depth, fen) = (depth.parse()?, fen.first().map(String::as_str));
    let count = match engine.as_str() {
        "cozy-chess" => cozy(&fen.map_or(Ok(Default::default()), str::parse).map_err(|_| "bad FEN")?, depth),
        "cozy-chess-games" => random_games(depth),
        "kish" => kish::Board::new_default().perft(depth.into()),
        "shakmaty" => shakmaty::<Chess>(fen, depth)?,
        "shakmaty-antichess" => shakmaty::<Antichess>(fen, depth)?,
        "shakmaty-atomic" => shakmaty::<Atomic>(fen, depth)?,
        "shakmaty-crazyhouse" => shakmaty::<Crazyhouse>(fen, depth)?,
        "shakmaty-hill" => shakmaty::<KingOfTheHill>(fen, depth)?,
        "shakmaty-three-checks" => shakmaty::<ThreeCheck>(fen, depth)?,
        _ => return Err(format!("no engine is called {engine}").into()),
    };
    println!("{count}");
    Ok(())
}

fn shakmaty<P: Position + FromSetup + Clone + Default + std::fmt::Debug + 'static>(
    fen: Option<&str>,
    depth: u32,
) -> Count {
    let position: P = match fen {
        Some(fen) => fen.parse::<Fen>()?.into_position(CastlingMode::Standard)?,
        None => P::default(),
    };
    Ok(shakmaty::perft(&position, depth))
}

fn cozy(board: &cozy_chess::Board, depth: u32) -> u64 {
    let mut count = 0;
    match depth {
        0 => count = 1,
        1 => {
            board.generate_moves(|moves| {
                count += moves.len() as u64;
                false
            });
        }
        _ => {
            board.generate_moves(|moves| {
                for one in moves {
                    let mut child = board.clone();
                    child.play_unchecked(one);
                    count += cozy(&child, depth - 1);
                }
                false
            });
        }
    }
    count
}

/// Lists the moves and plays one, until there is none or the rule of fifty moves ends the game. Unlike houserules it
/// looks neither for repetitions nor for dead positions.
fn random_games(games: u32) -> u64 {
    let (mut rng, mut moves, mut made) = (fastrand::Rng::with_seed(1), Vec::new(), 0);
    let start = cozy_chess::Board::default();
    for _ in 0..games {
        let mut board = start.clone();
        while board.halfmove_clock() < 100 {
            moves.clear();
            board.generate_moves(|some| {
                moves.extend(some);
                false
            });
            let Some(&chosen) = rng.choice(&moves) else { break };
            board.play_unchecked(chosen);
            made += 1;
        }
    }
    made
}
