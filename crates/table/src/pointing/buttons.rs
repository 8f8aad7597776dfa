//! The buttons that a party is offered, and what pressing each does.

use houserules_engine::{Action, Dice, Move};

use crate::command::OFFER_DRAW;
use crate::table::{Answer, Handover};
use crate::{Button, Party, Request, Step, Table, Wait};

pub(crate) enum Press {
    Play(Vec<Action>),
    /// Offers these moves.
    Open(Vec<Move>),
    Ask(Request),
}

fn button(label: &str, is_default: bool, press: Press) -> (Button, Press) {
    (Button { label: label.to_owned(), is_default }, press)
}

fn command(word: &str) -> Request {
    Request::Typed(format!("/{word}"))
}

impl Table {
    pub(crate) fn press(&mut self, party: Party, label: &str) -> Answer {
        let pressed = self.buttons(party).into_iter().find(|(button, _)| button.label == label);
        let request = match (pressed, label) {
            (Some((_, Press::Play(actions))), _) => {
                self.play(party, &actions);
                return Ok(());
            }
            (Some((_, Press::Open(moves))), _) => {
                self.open_group(moves);
                return Ok(());
            }
            (Some((_, Press::Ask(request))), _) => request,
            (None, _) if !self.controls(party).contains(&label) => return Ok(()),
            (None, "<") => Request::Browse(Step::Back),
            (None, ">") => Request::Browse(Step::Forward),
            (None, OFFER_DRAW) => command("draw"),
            (None, word) => command(word),
        };
        self.take(party, &request)
    }

    pub(crate) fn buttons(&self, party: Party) -> Vec<(Button, Press)> {
        let ask = |label: &str, is_default, request| button(label, is_default, Press::Ask(request));
        let mut marks = Vec::new();
        marks.extend(self.has_marks().then(|| ask("next mark", false, Request::Browse(Step::MarkAfter))));
        match self.wait() {
            _ if self.question_for(party).is_some() => {
                vec![ask("no", true, Request::Answer(false)), ask("yes", false, Request::Answer(true))]
            }
            _ if self.browsed_to(party).is_some() => {
                marks.push(ask("to the end", true, Request::Browse(Step::Last)));
                marks
            }
            Wait::Look => vec![ask("hide the pieces", true, Request::Proceed)],
            _ if let Some(handover) = self.handover(party) => {
                let label = match handover {
                    Handover::Leaving(next) => format!("hand over to {}", self.name(next)),
                    Handover::Covered(next) => format!("I am {}", self.name(next)),
                };
                vec![ask(&label, true, Request::Proceed)]
            }
            Wait::Nobody => {
                let words = ["rematch", "review", "games", "quit"].into_iter();
                words.map(|word| ask(word, false, command(word))).chain(marks).collect()
            }
            _ if self.turn_of(party).is_none() => Vec::new(),
            _ => {
                let mut buttons = self.choices(party);
                buttons.extend(self.may_retract(party).then(|| ask("take back", false, Request::Retract)));
                buttons
            }
        }
    }

    /// Where there is a real choice between throwing and stopping, Enter makes neither.
    fn choices(&self, party: Party) -> Vec<(Button, Press)> {
        let play = |label: &str, is_default, action| button(label, is_default, Press::Play(vec![action]));
        let cancel = button("cancel", false, Press::Ask(Request::Cancel));
        if let Some(aim) = &self.pointing.aim {
            return vec![play("flick", true, Action::Move(aim.made())), cancel];
        }
        if !self.pointing.menu.is_empty() {
            let menu = self.pointing.menu.iter().enumerate();
            return menu.map(|(at, (label, made))| play(label, at == 0, Action::Move(*made))).chain([cancel]).collect();
        }
        if let Some(only) = self.formality(party) {
            return vec![button(&only, true, Press::Ask(Request::Typed(String::new())))];
        }
        let dice = self.game().dice();
        let kept: Vec<u8> = self.pointing.kept.iter().filter_map(|&index| dice.get(index).copied()).collect();
        let throw = Dice::new(&kept).filter(|_| !kept.is_empty()).map_or(Action::Roll, Action::Keep);
        let keeps_all = !kept.is_empty() && kept.len() == dice.len();
        let is_default = |action| matches!(action, Action::Keep(_)) || action == Action::Stop && keeps_all;
        let words =
            [Action::Stop, throw, Action::Pass].into_iter().filter(|word| self.decisions().any(|it| it == *word));
        let spelt = |action| play(&self.spell(&[action]), is_default(action), action);
        let mut buttons: Vec<_> = words.chain(self.named_moves()).map(spelt).collect();
        buttons.extend(self.named_groups().into_iter().map(|(label, moves)| button(&label, false, Press::Open(moves))));
        if houserules_notation::is_shuffling(self.game()) {
            buttons.push(button("shuffle", false, Press::Ask(Request::Typed("shuffle".into()))));
        }
        let later = self.named_after_skipping();
        if self.skips_to_throw() && buttons.iter().all(|(button, _)| button.label != "roll") {
            buttons.insert(0, play("roll", true, Action::Skip));
        } else if later.is_empty() {
            buttons.extend(self.decisions().filter(|&action| action == Action::Skip).map(spelt));
        }
        buttons.extend(later.into_iter().map(|(label, actions)| button(&label, false, Press::Play(actions))));
        buttons
    }
}
