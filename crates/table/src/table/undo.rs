//! Taking moves back, and playing them again.

use std::time::Duration;

use houserules_notation::is_shuffling;
use houserules_records::Concession;

use super::log::Eyes;
use super::{Answer, Table};
use crate::{Party, Refusal, Reply, Wait};

/// A moment at which a person did something.
pub(super) struct Input {
    /// How many actions had been played.
    played: usize,
    by: Party,
    /// What the clocks showed. It is empty if that is not known.
    times: Vec<Duration>,
    /// They had no choice, and the table would have made the step for them.
    was_forced: bool,
}

impl Input {
    pub fn forget_times(&mut self) {
        self.times.clear();
    }
}

impl Table {
    pub(super) fn note_input(&mut self) {
        let by = match self.wait() {
            Wait::Person(player) if self.is_person(player) => self.party_of([player]),
            _ => self.everybody(),
        };
        let (times, was_forced) = (self.clocks.left.clone(), self.unasked_step().is_some());
        self.inputs.push(Input { played: self.played(), by, times, was_forced });
    }

    /// The index of the party's latest input.
    fn latest_input(&self, party: Party) -> Option<usize> {
        self.inputs.iter().rposition(|input| !input.was_forced && (input.by.overlaps(party) || input.by == party))
    }

    /// Whether the party has typed some cards of a real pack, and nothing has been dealt from it.
    fn is_typing_cards(&self, party: Party) -> bool {
        self.turn_of(party).is_some() && is_shuffling(self.game()) && self.log.last().is_some_and(|it| !it.closed)
    }

    pub(super) fn check_undo(&self, party: Party) -> Answer {
        match &self.concession {
            _ if self.secret && !self.is_typing_cards(party) => Err(Refusal::UndoWouldReveal),
            Some(Concession::OutOfTime(_)) => Err(Refusal::LostOnTime),
            Some(_) => Ok(()),
            None => self.check_untouched().and(self.latest_input(party).map(drop).ok_or(Refusal::NothingToUndo)),
        }
    }

    /// Whether the party is in the middle of a turn, and has made a step that is nobody else's business yet.
    pub(crate) fn may_retract(&self, party: Party) -> bool {
        let open = self.log.last().filter(|entry| !entry.closed && self.turn_of(party) == Some(entry.player));
        let input = self.latest_input(party).map(|index| &self.inputs[index]);
        self.check_undo(party).is_ok() && open.zip(input).is_some_and(|(open, input)| input.played >= open.first)
    }

    /// Goes back to before the latest thing that the party did.
    pub(super) fn undo(&mut self, party: Party) -> Answer<Reply> {
        self.check_undo(party)?;
        if let Some(concession) = self.concession.take() {
            self.changed();
            return Ok(if concession == Concession::AgreedDraw {
                Reply::DrawTakenBack
            } else {
                Reply::ResignationTakenBack
            });
        }
        let index = self.latest_input(party).ok_or(Refusal::NothingToUndo)?;
        let Input { played: kept, times, .. } = self.inputs.split_off(index).swap_remove(0);
        let (mut actions, mut texts) = (Vec::new(), Vec::new());
        while let Some(entry) = self.log.pop_if(|entry| entry.end() > kept) {
            entry.actions.iter().for_each(|_| _ = self.game.undo());
            texts.insert(0, entry.to(Eyes::All).spoken.clone());
            actions.splice(..0, entry.actions);
        }
        let undone = actions.split_off(kept - self.played());
        self.push_all(&actions);
        if !actions.is_empty() && !is_shuffling(self.game()) {
            texts = vec![self.spell(&undone)];
        }
        if !times.is_empty() {
            self.clocks.left = times;
        }
        self.undone.push(undone);
        self.forget_the_future();
        self.changed();
        Ok(Reply::TakenBack(texts))
    }

    /// Drops what was about moves that are no longer in the log.
    pub(super) fn forget_the_future(&mut self) {
        let (entries, played) = (self.log.iter().filter(|entry| entry.closed).count(), self.played());
        self.lineage += 1;
        self.told = self.told.min(entries);
        self.notes.retain(|&(after, _)| after <= played);
        self.marks.retain(|mark| mark.action < played);
        self.desks.clear();
    }

    pub(super) fn redo(&mut self, party: Party) -> Answer {
        self.check_untouched()?;
        // It would make the moves of people who have not asked for that.
        let is_theirs = self.everybody().without(party).is_empty();
        let actions = self.undone.pop_if(|_| is_theirs).ok_or(Refusal::NothingToRedo)?;
        self.note_input();
        self.push_all(&actions);
        Ok(())
    }
}
