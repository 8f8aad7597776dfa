//! What is said of one game once it has been replayed.

use houserules_analysis::{describe_state, explain};
use houserules_engine::{Game, Next, Position, Viewer};
use houserules_notation::{quotable, write_actions, write_fen, write_position};
use houserules_records::{Break, Format, Record, Replay, wrap};
use houserules_rules::PlayerId;
use houserules_table::{Told, draw_for, story};
use serde_json::{Value, json};

use super::shelf::Table;
use crate::output::{clean, counted};

pub struct Played<'a> {
    pub record: &'a Record,
    pub replay: Replay,
    /// Its game stands where the replay ended.
    pub table: &'a mut Table,
    /// The rules are not those that the record names, or that its format implies.
    pub guessed: bool,
    /// The record names no rules.
    pub is_untagged: bool,
}

/// Where and why a record breaks off.
pub struct Mistake {
    pub line: usize,
    /// The number of the move, and whose it is.
    pub turn: Option<(u32, String)>,
    pub cause: String,
    pub help: String,
}

impl Mistake {
    pub fn json(&self) -> Value {
        let (number, player) = self.turn.clone().unzip();
        json!({ "line": self.line, "move": number, "player": player, "message": self.cause })
    }
}

/// The JSON of a game for which no rules were found.
pub fn unplayed_json() -> Value {
    json!({ "plies": 0, "position": null, "fen": null, "result": null, "rules": null, "guessed": false, "points": null })
}

impl Played<'_> {
    fn game(&self) -> &dyn Game {
        self.table.game.as_ref()
    }

    fn name(&self, player: PlayerId) -> &str {
        &self.game().rules().players[player.index()].name
    }

    fn fen(&self) -> Option<String> {
        write_fen(self.game(), self.replay.move_number())
    }

    pub fn mistake(&mut self) -> Option<Mistake> {
        let start = |cause| (self.record.line, None, format!("its first position is wrong: {cause}"));
        let (line, turn, cause) = match self.replay.broken.as_ref()? {
            Break::Text(flaw) => {
                return Some(Mistake { line: flaw.line, turn: None, cause: flaw.cause.clone(), help: String::new() });
            }
            Break::Position(error) => start(error.to_string()),
            Break::Load(fault) => start(fault.to_string()),
            Break::Leap(index, cause) => (self.record.moves[*index].line, None, cause.clone()),
            Break::Move(index, error) => {
                let written = &self.record.moves[*index];
                let number = written.number.unwrap_or(self.replay.move_number());
                let decider = if let Next::Choose(player) = self.game().next() { player } else { self.game().mover() };
                let turn = (
                    number,
                    self.name(if self.record.stakes.is_some() { decider } else { self.game().mover() }).to_owned(),
                );
                (written.line, Some(turn), explain(self.table.game.as_mut(), &written.text, error).to_string())
            }
        };
        let title = &self.game().rules().title;
        let guess = format!("the record names no rules, and was read as {title}; `--game` names others");
        Some(Mistake { line, turn, cause, help: if self.is_untagged { guess } else { String::new() } })
    }

    /// What was guessed of the rules, and of the names of the squares.
    pub fn guesses(&self) -> Vec<String> {
        let title = &self.game().rules().title;
        let evidence = if self.is_untagged { "the record names no rules" } else { "its FEN is not of standard chess" };
        let rules = self.guessed.then(|| format!("{evidence}, and the guess is {title}; `--game` names others"));
        rules.into_iter().chain(self.replay.guess.clone()).collect()
    }

    /// All that deserves a warning.
    pub fn doubts(&self) -> Vec<String> {
        self.replay.doubts.iter().cloned().chain(self.contradicted()).collect()
    }

    /// A result that the rules contradict.
    fn contradicted(&self) -> Option<String> {
        let recorded = self.replay.recorded.as_ref()?;
        (Some(recorded) != self.replay.winners(self.game()).as_ref())
            .then(|| format!("{}, but {}", self.by_the_record(recorded), describe_state(self.game())))
    }

    fn by_the_record(&self, winners: &[PlayerId]) -> String {
        let names: Vec<&str> = winners.iter().map(|&player| self.name(player)).collect();
        if names.is_empty() {
            "the record gives a draw".to_owned()
        } else {
            format!("the record gives the game to {}", names.join(" and "))
        }
    }

    /// The rule that ended the game, unless the players went past it to another result.
    fn ending(&self) -> Option<&str> {
        let (Next::Over(outcome), rules) = (self.game().next(), self.game().rules()) else { return None };
        let winners: Vec<_> = rules.player_ids().filter(|&player| outcome.won_by(player)).collect();
        (Some(winners) == self.replay.winners(self.game())).then(|| rules.entry(outcome.rule).name.as_str())
    }

    pub fn outcome(&self) -> String {
        let outcome = match self.replay.winners(self.game()) {
            _ if self.replay.broken.is_some() => "it breaks off at a mistake".to_owned(),
            Some(winners) if self.ending().is_none() => self.by_the_record(&winners),
            _ => describe_state(self.game()),
        };
        let points = self.replay.points.filter(|_| self.replay.broken.is_none());
        outcome + &points.map(|points| format!(", for {}", counted(points as usize, "point"))).unwrap_or_default()
    }

    /// The rules, and the players if the record names them.
    pub fn heading(&self) -> String {
        let title = &self.game().rules().title;
        let tag = |name| self.record.tag(name).map(quotable);
        clean(&match [tag("White").or(tag("Red")), tag("Black")] {
            [None, None] => title.clone(),
            names => format!("{} ({title})", names.map(|name| name.unwrap_or("?".to_owned())).join(" – ")),
        })
    }

    pub fn in_brief(&self) -> String {
        format!("{}: {}, {}", self.heading(), counted(self.replay.turns.len(), "turn"), clean(&self.outcome()))
    }

    /// Each turn as the game's own records write it.
    pub fn words(&mut self) -> Vec<String> {
        let (game, replay) = (self.table.game.as_mut(), &self.replay);
        match &mut self.table.writer {
            Some(writer) => writer.words(game, replay),
            None => replay.spell(game, write_actions),
        }
    }

    /// The last position, or one player's view of it.
    fn position(&mut self, viewer: Viewer) -> Position {
        match viewer {
            Some(player) => self.table.game.view(player),
            None => self.game().position(),
        }
    }

    fn story(&self, player: PlayerId) -> Vec<String> {
        story(self.game(), &self.replay.actions(), player).iter().map(Told::sentence).collect()
    }

    pub fn in_full(&mut self, viewer: Viewer) -> String {
        let words = [self.replay.spell_opening(self.table.game.as_mut()), self.words()].concat();
        let moves = if let Some(player) = viewer {
            self.story(player).join("\n")
        } else if self.table.writer.as_ref().is_some_and(|writer| writer.format() != Format::Mat) {
            wrap(&words)
        } else {
            crate::output::wrap(&words)
        };
        let (position, rules) = (self.position(viewer), self.game().rules());
        let board = draw_for(rules, &position, viewer);
        let position = self.fen().unwrap_or_else(|| write_position(rules, &position));
        let parts = [&self.heading(), &moves, board.trim_end(), &format!("{position}\n{}", self.outcome())];
        clean(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")) + "\n"
    }

    pub fn json(&mut self, viewer: Viewer) -> Value {
        let (position, rules) = (self.position(viewer), self.game().rules());
        let result = self.replay.winners(self.game()).map(|winners| {
            let names: Vec<&str> = winners.into_iter().map(|player| self.name(player)).collect();
            json!({ "winners": names, "rule": self.ending() })
        });
        let mut object = json!({
            "plies": self.replay.turns.len(),
            "position": write_position(rules, &position),
            "fen": self.fen(),
            "result": result,
            "rules": rules.title,
            "guessed": self.guessed,
            "points": self.replay.points,
        });
        if let Some(player) = viewer {
            object["told"] = json!(self.story(player));
        }
        object
    }

    /// The FEN after each turn.
    pub fn fens(&mut self) -> Vec<Option<String>> {
        self.replay.after_each_turn(self.table.game.as_mut(), write_fen)
    }

    /// With no format, a saved game. The error says what can hold such a game instead.
    pub fn convert(&mut self, format: Option<Format>) -> Result<String, String> {
        let game = self.table.game.as_mut();
        let title = game.rules().title.clone();
        match (format, &mut self.table.writer) {
            _ if self.record.lacks_notes => {
                Err("its comments and variations are larger than the limit of 64 MB".to_owned())
            }
            (None, _) if self.replay.has_leaps() => {
                Err("a saved game has no null moves, and cannot set up a position in the middle".to_owned())
            }
            (None, _) => Ok(self.replay.to_saved(game, self.record).to_ron()),
            (Some(format), Some(writer)) if writer.format() == format => {
                writer.write(game, self.record, &self.replay).map(|text| clean(&text))
            }
            (_, Some(writer)) => Err(format!("{title} fits `--to {}` and `--to ron`", writer.format().ending())),
            (_, None) => Err(format!("{title} fits only `--to ron`")),
        }
    }
}
