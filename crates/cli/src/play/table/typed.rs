//! Moves that people type, and the answers to those that cannot be played.

use houserules_analysis::{Explanation, Quote, explain};
use houserules_engine::{Action, Next, Sketch, Wish};
use houserules_notation::{Illegal, MoveError, list_moves, play_text, quotable, write_actions};
use houserules_rules::PlaceId;

use super::log::as_move;
use super::{Refused, Table, Wait, causes};

impl Table {
    /// The legal moves as text, with their actions.
    pub fn moves(&mut self) -> Vec<(String, Vec<Action>)> {
        let mut moves =
            if matches!(self.wait(), Wait::Person(_)) { list_moves(self.game.as_mut()) } else { Vec::new() };
        moves.retain(|(_, actions)| actions.first().is_none_or(|action| self.keeps_to_touched(action)));
        moves
    }

    /// The moves of the piece on a place.
    pub fn moves_from(&mut self, place: PlaceId) -> Vec<String> {
        let starts_there = |actions: &[Action]| matches!(actions, [Action::Move(made), ..] if made.from == place);
        self.moves().into_iter().filter(|(_, actions)| starts_there(actions)).map(|(text, _)| text).collect()
    }

    /// `roll` or `pass`, when the person who is to move can do nothing else.
    pub fn formality(&mut self) -> Option<&'static str> {
        match (self.wait(), self.game.next()) {
            (Wait::Person(_), Next::Throw(..)) if !self.terms.real_dice => Some("roll"),
            _ => (self.decisions() == [Action::Pass]).then_some("pass"),
        }
    }

    pub fn spell(&mut self, actions: &[Action]) -> String {
        write_actions(self.game.as_mut(), actions)
    }

    /// The actions that a text stands for. The game is left as it was.
    pub fn read(&mut self, text: &str) -> Result<Vec<Action>, MoveError> {
        let actions = play_text(self.game.as_mut(), text, None)?;
        actions.iter().for_each(|_| _ = self.game.undo());
        Ok(actions)
    }

    /// Plays one move as a person typed it.
    pub fn enter(&mut self, text: &str) -> Result<(), Refused> {
        match self.wait() {
            Wait::Computer(_) | Wait::Look => return Err(format!("Wait: {}.", self.status())),
            Wait::Nobody if self.concession.is_some() => return Err("The game is over.".into()),
            Wait::Nobody | Wait::Person(_) => {}
        }
        let actions = match self.read(text) {
            Ok(actions) => actions,
            Err(MoveError::DiceNotGiven) if !self.terms.real_dice => {
                let throw = self.errand()();
                self.play(&throw);
                return Ok(());
            }
            // Refusing the whole would tell for free how its first steps turn out.
            Err(MoveError::Illegal(illegal)) if self.secret && !illegal.played.is_empty() => {
                self.vet(&illegal.played)?;
                self.play(&illegal.played);
                return Err(format!("`{}` and what follows it were not played.", illegal.refused));
            }
            Err(error) => return Err(self.refuse(text, &error)),
        };
        self.vet(&actions)?;
        self.play(&actions);
        Ok(())
    }

    /// Holds actions that the rules allow to the terms of the table.
    fn vet(&self, actions: &[Action]) -> Result<(), Refused> {
        let is_chance = |action: &Action| matches!(action, Action::Throw(_) | Action::Time(_));
        match (actions.iter().find(|action| is_chance(action) && !self.terms.real_dice), actions.first()) {
            (Some(Action::Time(_)), _) => Err("The clock calls the time here.".into()),
            (Some(_), _) => {
                Err("The dice are thrown for you: type `roll`. To throw your own, use `--real-dice`.".into())
            }
            (None, Some(first)) if !self.keeps_to_touched(first) => self.check_untouched(),
            (None, _) => Ok(()),
        }
    }

    fn refuse(&mut self, text: &str, error: &MoveError) -> Refused {
        let was_free = self.touched.is_none();
        let reason = explain(self.game.as_mut(), text, error).to_string();
        if let MoveError::Illegal(illegal) = error {
            match (illegal.played.first(), illegal.wish) {
                (Some(Action::Move(made)), _) => self.touch(made.from),
                (None, Wish::Move(Sketch { from: Some(from), .. })) => self.touch(from),
                _ => {}
            }
        }
        match self.touched {
            Some(place) if was_free => format!("{reason}\n{}", self.held_to(place)),
            _ => reason,
        }
    }

    /// What the rules say to a move, which is not played.
    pub fn why(&mut self, text: &str) -> String {
        let actions = match self.read(text) {
            Ok(actions) => actions,
            Err(MoveError::DiceNotGiven) => Vec::new(),
            Err(MoveError::Illegal(illegal)) if self.secret && !illegal.played.is_empty() => illegal.played,
            Err(error) => return explain(self.game.as_mut(), text, &error).to_string(),
        };
        // Whether a second step is legal may depend on what is hidden.
        let (text, actions) = match actions.get(..1) {
            Some(first) if self.secret => (self.spell(first), first),
            _ => (quotable(text), &actions[..]),
        };
        match self.vet(actions) {
            Ok(()) => self.allowed_by(format!("`{text}` is legal"), actions),
            Err(refused) => refused,
        }
    }

    /// The rules behind the ending, or else behind the latest move.
    pub fn why_latest(&mut self) -> Option<String> {
        if let Some(ending) = self.ending() {
            return Some(ending.to_string());
        }
        let latest = self.log.last().filter(|entry| !entry.unseen)?;
        let at_work = if self.secret { Vec::new() } else { causes::behind(self.game.as_mut(), &latest.actions) };
        let rules = at_work.into_iter().map(|id| Quote::of(&self.rules, id)).collect();
        Some(Explanation { reason: latest.story(&self.rules), rules }.to_string())
    }

    fn allowed_by(&self, reason: String, actions: &[Action]) -> String {
        let mut rules = Vec::new();
        for made in actions.iter().filter_map(as_move) {
            let quote = Quote::of(&self.rules, self.rules.moves[made.rule.index()].entry);
            rules.extend((!rules.contains(&quote)).then_some(quote));
        }
        Explanation { reason, rules }.to_string()
    }

    /// Why no move fits what a player pointed at.
    pub fn why_not(&mut self, sketch: Sketch) -> Refused {
        if let Some(place) = self.touched {
            return self.held_to(place);
        }
        let text = sketch.from.or(sketch.to).map_or("", |place| self.rules.board.name(place)).to_owned();
        let illegal = Illegal {
            refused: text.clone(),
            text: text.clone(),
            played: Vec::new(),
            wish: Wish::Move(sketch),
            turn_over: false,
            must_throw: matches!(self.game.next(), Next::Throw(..)),
        };
        let mut answer = explain(self.game.as_mut(), &text, &MoveError::Illegal(Box::new(illegal)));
        if sketch.to.is_none() {
            answer.reason = answer.reason.replacen("is not a legal move", "has no legal move", 1);
        }
        answer.to_string()
    }
}
