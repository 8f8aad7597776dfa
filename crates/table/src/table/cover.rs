//! Whose eyes a party sees through, and the cover between people who share a screen in a game with secrets.

use houserules_engine::{Next, Viewer};
use houserules_rules::{Form, Node, PlayerId, Rules, Stmt, Subject};

use super::Table;
use super::log::{Entry, Eyes};
use crate::{Event, Notice, Party, Wait};

/// How far a shared screen has got on its way to the player who is to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handover {
    /// The one who has it is reading what only they may know.
    Leaving(PlayerId),
    Covered(PlayerId),
}

/// False where the rules keep the same things from everybody, so that people may as well look on together.
pub(super) fn needs_cover(rules: &Rules) -> bool {
    let first = &rules.sides[0];
    let is_for_some = |node| matches!(node, Node::Stmt(Stmt::Show(show)) if show.to.is_some());
    rules.has_secrets()
        && (rules.sides.iter().any(|side| side.hidden != first.hidden)
            || first.hidden.iter().any(|hidden| !matches!(hidden.subject, Subject::Pieces(_) | Subject::Cards(_)))
            || first.moves.iter().any(|rule| matches!(rule.form, Form::Go { .. }))
            || rules.contains(is_for_some))
}

impl Table {
    /// Whether a party may hear a notice that the table has just given.
    pub fn is_for(&self, party: Party, notice: &Notice) -> bool {
        notice.to.is_none_or(|to| match notice.event {
            Event::Played(_) => to == self.party_of(self.watcher(party)),
            Event::HandedOver { .. } => to == party,
            _ => to == party || to.overlaps(party),
        })
    }

    /// Whether the party's screen has to go to another of its people, by [`Request::Proceed`](crate::Request::Proceed).
    pub fn is_handing_over(&self, party: Party) -> bool {
        self.handover(party).is_some()
    }

    /// The side whose person has the party's screen.
    pub(super) fn watcher(&self, party: Party) -> Viewer {
        match (self.seats_of(party).count(), self.handover(party)) {
            (1, _) => self.seats_of(party).next(),
            (_, Some(Handover::Covered(_))) => None,
            _ => self.holder(party),
        }
    }

    fn holder(&self, party: Party) -> Viewer {
        self.holders.get(&party).and_then(|&holder| self.seats_of(holder).next())
    }

    /// Nothing is hidden once the game is over, nor where only computers play.
    pub(super) fn eyes(&self, party: Party) -> Eyes {
        let is_open = !self.secret || self.ending().is_some() || self.people().next().is_none();
        if is_open { Eyes::All } else { self.eyes_of(self.watcher(party)) }
    }

    pub(super) fn eyes_of(&self, viewer: Viewer) -> Eyes {
        viewer.map_or(Eyes::Onlooker, |side| Eyes::Seat(self.seat_of(side)))
    }

    pub(crate) fn handover(&self, party: Party) -> Option<Handover> {
        let is_shared = self.needs_cover && self.seats_of(party).count() > 1;
        let next = self.due_from(party).filter(|&next| is_shared && self.is_person(next))?;
        let is_reading = |holder| {
            let (since, eyes) = (self.latest_decision(holder).unwrap_or(0), self.eyes_of(Some(holder)));
            self.log[since..].iter().any(|entry| entry.to(eyes).is_private)
        };
        match self.holder(party) {
            // Whoever types the cards of a real pack sees them anyway.
            _ if matches!(self.game.next(), Next::Draw(_)) => None,
            Some(holder) if holder == next => None,
            Some(holder) if is_reading(holder) => Some(Handover::Leaving(next)),
            _ => Some(Handover::Covered(next)),
        }
    }

    /// Its index in the log.
    fn latest_decision(&self, side: PlayerId) -> Option<usize> {
        let is_theirs = |entry: &Entry| entry.seat == self.seat_of(side) && !entry.sets_out && !entry.shuffles();
        self.log.iter().rposition(is_theirs)
    }

    pub(crate) fn proceed(&mut self, party: Party) {
        match self.handover(party) {
            Some(Handover::Leaving(_)) => _ = self.holders.remove(&party),
            Some(Handover::Covered(next)) => {
                self.holders.insert(party, self.party_of([next]));
                self.desks.remove(&party);
                let (since, eyes) = (self.latest_decision(next).map_or(0, |at| at + 1), self.eyes_of(Some(next)));
                let news = self.log[since..].iter().filter(|entry| entry.closed && entry.is_news(eyes));
                let private = news.clone().map(|entry| entry.to(eyes)).filter(|telling| telling.is_private);
                let event = Event::HandedOver {
                    player: self.name(next).to_owned(),
                    private: private.map(|telling| telling.told.clone()).collect(),
                    missed: news.map(|entry| entry.to(eyes).told.clone()).collect(),
                };
                self.post(Some(party), event);
            }
            None if self.wait() == Wait::Look && party.overlaps(self.everybody()) => {
                self.looked = true;
                self.changed();
            }
            None => {}
        }
    }
}
