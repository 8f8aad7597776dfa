//! What has to be confirmed, or agreed by the others.

use houserules_records::Concession;
use houserules_rules::PlayerId;

use super::{Answer, Table};
use crate::{Event, Party, Proposal, Question, Refusal, Reply, Wait};

/// A question that waits for its answer. Any change in the game drops it.
pub(super) struct Pending {
    question: Question,
    by: Party,
    /// Those who have yet to say yes.
    waiting: Party,
    /// The same game under edited rules.
    edited: Option<Box<Table>>,
}

impl Table {
    pub(super) fn propose(&mut self, by: Party, proposal: Proposal) -> Answer {
        if proposal == Proposal::Rematch && self.everybody().is_empty() {
            self.ending().ok_or(Refusal::GameNotOver)?;
            self.rematch();
            return Ok(());
        }
        match (proposal, self.wait()) {
            (Proposal::Resign | Proposal::Draw, Wait::Nobody) => return Err(Refusal::GameOver),
            (Proposal::Rematch, _) if self.ending().is_none() => return Err(Refusal::GameNotOver),
            (Proposal::Undo, _) => self.check_undo(by)?,
            _ => {}
        }
        let is_alone = self.everybody().without(by).is_empty();
        if proposal == Proposal::Undo && (is_alone || self.may_retract(by)) {
            return self.carry_out(by, proposal, String::new());
        }
        let speaker = self.speaker(by)?;
        let waiting = match proposal {
            Proposal::Resign if self.terms.for_program => Party::default(),
            Proposal::Resign => self.party_of([speaker]),
            Proposal::Draw => self.everybody().without(self.party_of([speaker])),
            _ => self.everybody().without(by),
        };
        if let Some(refuser) = (proposal == Proposal::Draw).then(|| self.refuser_of_draw()).flatten() {
            self.reply(by, Reply::Declined(proposal, Some(self.name(refuser).to_owned())));
        } else if waiting.is_empty() {
            self.carry_out(by, proposal, self.name(speaker).to_owned())?;
        } else {
            self.put_question(proposal, speaker, by, waiting, None);
        }
        Ok(())
    }

    fn put_question(&mut self, proposal: Proposal, speaker: PlayerId, by: Party, waiting: Party, edited: Option<Self>) {
        let asked = self.seats_of(waiting).map(|seat| self.name(seat).to_owned()).collect();
        let question = Question { proposal, by: self.name(speaker).to_owned(), asked };
        self.post((proposal == Proposal::Resign).then_some(by), Event::Asked(question.clone()));
        self.pending = Some(Pending { question, by, waiting, edited: edited.map(Box::new) });
    }

    /// Asks the people whether to go on with the same game under edited rules. Play waits for their answer.
    pub fn offer_rules(&mut self, edited: Self) {
        let first = self.people().next();
        if let Some(first) = first {
            self.put_question(Proposal::NewRules, first, self.everybody(), self.everybody(), Some(edited));
        }
    }

    pub(super) fn is_adjourned(&self) -> bool {
        self.pending.as_ref().is_some_and(|pending| pending.edited.is_some())
    }

    /// The question that the party has to answer.
    pub(crate) fn question_for(&self, party: Party) -> Option<&Question> {
        self.pending.as_ref().filter(|pending| pending.waiting.overlaps(party)).map(|pending| &pending.question)
    }

    /// Drops the party's question without a word.
    pub(super) fn pass_over_question(&mut self, party: Party) -> bool {
        self.pending.take_if(|pending| pending.waiting.overlaps(party)).is_some()
    }

    pub(crate) fn answer(&mut self, party: Party, agrees: bool) -> Answer {
        let Some(mut pending) = self.pending.take_if(|pending| pending.waiting.overlaps(party)) else { return Ok(()) };
        let proposal = pending.question.proposal;
        pending.waiting = pending.waiting.without(party);
        if !agrees {
            self.post((proposal == Proposal::Resign).then_some(party), Event::Reply(Reply::Declined(proposal, None)));
        } else if !pending.waiting.is_empty() {
            self.pending = Some(pending);
        } else if let Some(edited) = pending.edited {
            let revision = self.revision + 1;
            *self =
                Self { revision: revision.max(edited.revision), outbox: std::mem::take(&mut self.outbox), ..*edited };
            self.post(None, Event::Reply(Reply::RulesChanged));
        } else {
            self.carry_out(pending.by, proposal, pending.question.by)?;
        }
        Ok(())
    }

    fn carry_out(&mut self, by: Party, proposal: Proposal, speaker: String) -> Answer {
        match proposal {
            Proposal::Resign => self.concede(Concession::Resigned(speaker)),
            Proposal::Draw => self.concede(Concession::AgreedDraw),
            Proposal::Rematch => self.rematch(),
            Proposal::Undo => {
                let reply = self.undo(by)?;
                self.post(None, Event::Reply(reply));
            }
            Proposal::NewRules => {}
        }
        Ok(())
    }
}
