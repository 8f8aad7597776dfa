//! A game survives being written and read in each format that fits it.

use houserules_engine::Game;
use houserules_notation::write_actions;
use houserules_records::{Format, Record, Records, Replay, SavedGame, Writer};

use crate::play::{Verdict, in_games, require};

fn read_and_replay(game: &mut dyn Game, text: &str) -> Verdict<(Record, Replay)> {
    let records: Vec<Record> = Records::new(text.as_bytes()).map(Result::unwrap).collect();
    let [record] = <[Record; 1]>::try_from(records).map_err(|all| format!("{} games in\n{text}", all.len()))?;
    let replay = Replay::run(game, &record);
    require(replay.broken.is_none(), || format!("{:?} in {:?}", replay.broken, record.moves))?;
    Ok((record, replay))
}

/// Each game of a match is a record of its own there.
fn survives_as_a_match(game: &mut dyn Game, writer: &mut Writer, record: &Record, replay: &Replay) -> Verdict<()> {
    let (text, mut again) = (writer.write(game, record, replay)?, Vec::new());
    let (mut copy, mut writer, mut turns) = (game.fork(), Writer::new(game.rules()).unwrap(), 0);
    for record in Records::new(text.as_bytes()).map(Result::unwrap) {
        let replay = Replay::run(copy.as_mut(), &record);
        require(replay.broken.is_none() && replay.doubts.is_empty(), || format!("{replay:?} in\n{text}"))?;
        again.push(writer.write(copy.as_mut(), &record, &replay)?);
        turns += replay.turns.len();
    }
    // A last `pass` cannot be told from dice that are not yet played.
    require(replay.turns.len() - turns <= again.len(), || format!("it has {turns} turns:\n{text}"))?;
    require(again.join("\n") == text, || format!("it is written again otherwise:\n{text}"))
}

#[test]
fn a_game_survives_each_format_that_fits() {
    in_games(|game, actions, _| {
        let mut saved = SavedGame::new(game.rules());
        let line = write_actions(game, actions);
        saved.moves = line.split("; ").map(str::to_owned).collect();
        let state = |game: &dyn Game| (game.position(), game.turns(), game.next());
        actions.iter().for_each(|&action| game.apply(action));
        let end = state(game);

        let (record, mut replay) = read_and_replay(game, &saved.to_ron())?;
        require(state(game) == end, || format!("the saved game ends elsewhere: {line}"))?;
        require(replay.turns.len() == game.turns() as usize, || format!("it has {} turns", replay.turns.len()))?;
        require(replay.to_saved(game, &record).moves == saved.moves, || {
            format!("it is saved again otherwise: {line}")
        })?;

        let Some(mut writer) = Writer::new(game.rules()) else { return Ok(()) };
        if writer.format() == Format::Mat {
            return survives_as_a_match(game, &mut writer, &record, &replay);
        }
        // Neither PGN nor PDN has half a turn.
        std::mem::take(&mut replay.unfinished).iter().for_each(|_| _ = game.undo());
        let (end, text) = (state(game), writer.write(game, &record, &replay)?);
        let (record, replay) = read_and_replay(game, &text)?;
        require(state(game) == end, || format!("it ends elsewhere:\n{text}"))?;
        require(writer.write(game, &record, &replay)? == text, || format!("it is written again otherwise:\n{text}"))
    });
}
