//! Moves that people type, and the answers to those that cannot be played.

use houserules_analysis::{Explanation, Quote, explain};
use houserules_engine::{Action, Next, Sketch, Wish};
use houserules_notation::{Illegal, MoveError, list_moves, play_text, quotable, write_actions};
use houserules_rules::words::listed;
use houserules_rules::{PlaceId, Unit};

use super::{Refused, Table, Wait, causes, keeps_to};

/// In bytes.
const LONGEST_STEP: usize = 60;

impl Table {
    /// The legal moves as text, with their actions.
    pub fn moves(&mut self) -> Vec<(String, Vec<Action>)> {
        self.moves_later()()
    }

    /// The same, for a caller that may never need them.
    pub fn moves_later(&self) -> impl FnOnce() -> Vec<(String, Vec<Action>)> + use<> {
        let (game, touched) = (matches!(self.wait(), Wait::Person(_)).then(|| self.game.fork()), self.touched);
        move || {
            let mut moves = game.map(|mut game| list_moves(game.as_mut())).unwrap_or_default();
            moves.retain(|(_, actions)| actions.first().is_none_or(|action| keeps_to(touched, action)));
            moves
        }
    }

    /// Like `the place, angle and power`, if all the legal moves are of one rule and have choices that need naming.
    pub fn choices_to_name(&mut self) -> Option<String> {
        let decisions = self.decisions();
        let rule = decisions.first()?.as_move()?.rule;
        let name = &self.rules.moves[rule.index()];
        let choice = |hole: &str| name.choices.iter().find(|choice| choice.name == hole);
        let holes: Vec<&str> =
            name.spelling.as_ref()?.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0)).collect();
        let word = |hole: &&str| match (choice(hole).map(|choice| choice.unit), *hole) {
            (Some(Unit::Player), _) => "player".to_owned(),
            (Some(Unit::Kind), _) => "piece".to_owned(),
            (None, "to" | "from") => "place".to_owned(),
            _ => hole.replace('_', " "),
        };
        let is_only = decisions.iter().all(|action| action.as_move().is_some_and(|made| made.rule == rule));
        let has_choices = holes.iter().any(|hole| choice(hole).is_some());
        (is_only && has_choices).then(|| format!("the {}", listed(&holes.iter().map(word).collect::<Vec<_>>())))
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
            _ => (*self.decisions() == [Action::Pass]).then_some("pass"),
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
        if let Some((step, rest)) = self.blind_step(text) {
            let (player, turns) = (self.wait(), self.game.turns());
            self.vet(&[step])?;
            self.play(&[step]);
            return match rest {
                "" => Ok(()),
                _ if (self.wait(), self.game.turns()) == (player, turns) => self.enter(rest),
                _ => Err(format!("The turn was over before `{}`.", quotable(rest))),
            };
        }
        let actions = match self.read(text) {
            Ok(actions) => actions,
            Err(MoveError::DiceNotGiven) if !self.terms.real_dice => {
                let throw = self.errand()();
                self.play(&throw);
                return Ok(());
            }
            Err(error) => return Err(self.refuse(text, &error)),
        };
        self.vet(&actions)?;
        self.play(&actions);
        Ok(())
    }

    /// Where pieces are hidden, the first decision in a text and the rest of that text. Whether a second one is legal
    /// may depend on what is hidden, so it is not looked at until the first has been played.
    fn blind_step<'a>(&mut self, text: &'a str) -> Option<(Action, &'a str)> {
        let ends = (1..=text.len().min(LONGEST_STEP)).rev().filter(|&end| self.secret && text.is_char_boundary(end));
        let ends: Vec<usize> =
            ends.filter(|&end| !text[end..].starts_with(|sign: char| sign.is_ascii_digit())).collect();
        ends.into_iter().find_map(|end| match self.read(&text[..end]).ok()?[..] {
            [step] => Some((step, text[end..].trim_start_matches([' ', ',', '-']))),
            _ => None,
        })
    }

    /// Holds actions that the rules allow to the terms of the table.
    fn vet(&self, actions: &[Action]) -> Result<(), Refused> {
        let is_chance = |action: &Action| matches!(action, Action::Throw(_) | Action::Time(_));
        match (actions.iter().find(|action| is_chance(action) && !self.terms.real_dice), actions.first()) {
            (Some(Action::Time(_)), _) => Err("The clock calls the time here.".into()),
            (Some(_), _) => {
                Err("The dice are thrown for you: type `roll`. To throw your own, use `--real-dice`.".into())
            }
            (None, Some(first)) if !keeps_to(self.touched, first) => self.check_untouched(),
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
        let (text, actions) = match (self.blind_step(text), self.read(text)) {
            (Some((step, _)), _) => (self.spell(&[step]), vec![step]),
            (None, Ok(actions)) => (quotable(text), actions),
            (None, Err(MoveError::DiceNotGiven)) => (quotable(text), Vec::new()),
            (None, Err(error)) => return explain(self.game.as_mut(), text, &error).to_string(),
        };
        match self.vet(&actions) {
            Ok(()) => self.allowed_by(format!("`{text}` is legal"), &actions),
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
        for made in actions.iter().filter_map(Action::as_move) {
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
