//! What every built-in game must do just by being there, under each value of each option.
//!
//! `EVERY_GAME=50 cargo test --test every_game` plays that many whole games of each, and `ONLY_GAME=ID` picks one game.

mod formats;
mod play;
mod setups;

use houserules_engine::{Action, Game, Next};
use houserules_notation::{list_moves, play_text, read_position, write_fen, write_position};

use play::{Verdict, at_positions, require};

fn sorted_actions(game: &mut dyn Game) -> Vec<Action> {
    let mut actions = Vec::new();
    game.actions(&mut actions);
    actions.sort_unstable();
    actions
}

#[test]
fn undo_restores_the_position_and_its_hash() {
    at_positions(1, |game, action| {
        let Some(action) = action else { return Ok(()) };
        let state = |game: &dyn Game| (game.position(), game.hash(), game.next(), game.turns());
        let before = state(game);
        game.apply(action);
        require(game.undo() && state(game) == before, || format!("undoing {action:?} leads elsewhere"))
    });
}

#[test]
fn the_printed_position_reads_back() {
    at_positions(3, |game, _| {
        let text = write_position(game.rules(), &game.position());
        let mut copy = loaded(game, &text)?;
        let again = write_position(game.rules(), &copy.position());
        require(again == text, || format!("it is printed again as {again}"))?;
        // An adjudication may rest on the way there, which a position does not hold.
        let mut original = game.fork();
        original.set_adjudication(false);
        copy.set_adjudication(false);
        require(copy.hash() == original.hash(), || "it reads back with another hash".to_owned())?;
        require(copy.next() == original.next(), || format!("it reads back waiting for {:?}", copy.next()))?;
        require(sorted_actions(copy.as_mut()) == sorted_actions(original.as_mut()), || "its moves differ".to_owned())
    });
}

#[test]
fn the_printed_fen_reads_back() {
    at_positions(5, |game, _| {
        let Some(fen) = write_fen(game, 1).filter(|_| !game.turn_begun()) else { return Ok(()) };
        let copy = loaded(game, &fen)?;
        let again = write_fen(copy.as_ref(), 1);
        require(again.as_ref() == Some(&fen), || format!("{fen} is printed again as {again:?}"))?;
        require(copy.position().pieces == game.position().pieces, || format!("{fen} has other pieces"))
    });
}

fn loaded(game: &dyn Game, text: &str) -> Verdict<Box<dyn Game>> {
    let position = read_position(game.rules(), text).map_err(|error| format!("{text} is refused: {error}"))?;
    let mut copy = game.fork();
    copy.load(&position).map_err(|fault| format!("{text} cannot be loaded: {fault}"))?;
    Ok(copy)
}

#[test]
fn every_listed_move_reads_back_as_that_move() {
    /// Of a longer list, so many are taken at even steps.
    const MOST: usize = 100;
    at_positions(11, |game, _| {
        if !matches!(game.next(), Next::Choose(_)) {
            return Ok(());
        }
        let listed = list_moves(game);
        require(!listed.is_empty(), || "no move is listed".to_owned())?;
        let most = if listed.len() > 50 * MOST { 3 } else { MOST };
        listed.iter().step_by(listed.len().div_ceil(most)).try_for_each(|(text, actions)| {
            let played = play_text(game, text, None).map_err(|error| error.to_string())?;
            played.iter().for_each(|_| _ = game.undo());
            require(played == *actions, || format!("`{text}` is listed as {actions:?} and read as {played:?}"))
        })
    });
}
