//! Takes requests and commands, and hands each to the part of the table that it concerns.

use std::time::Duration;

use houserules_analysis::Quote;
use houserules_notation::{place_named, quotable};
use houserules_rules::{EntryId, PlayerId};
use houserules_view::Rulebook;

use super::{Answer, Table};
use crate::command::{self, Command};
use crate::{Event, Notice, Party, Proposal, Refusal, Reply, Request, Service, Step};

impl Table {
    /// Lets time pass until `now`, and then does as the party asks, or says why not.
    pub fn ask(&mut self, party: Party, request: &Request, now: Duration) -> Vec<Notice> {
        self.pass_time(now);
        if let Err(refusal) = self.take(party, request) {
            let cause = if let Refusal::NotUnderstood { cause, .. } = &refusal { cause } else { &refusal };
            if let Refusal::Illegal { why, .. } = cause {
                self.desks.entry(party).or_default().refused = Some((why.clone(), self.revision));
            }
            self.post(Some(party), Event::Refused(refusal));
        }
        self.notices()
    }

    pub(crate) fn take(&mut self, party: Party, request: &Request) -> Answer {
        match *request {
            Request::Typed(ref line) => self.take_line(party, line.trim()),
            Request::Press(ref label) => self.press(party, label),
            Request::Answer(agrees) => self.answer(party, agrees),
            Request::Browse(step) => self.browse(party, step),
            Request::Point(_) if self.come_back(party) => Ok(()),
            Request::Point(spot) => self.point(party, spot),
            Request::Steer(steer) => {
                self.steer(party, steer);
                Ok(())
            }
            Request::Cancel => {
                if !self.pass_over_question(party) && !self.come_back(party) && self.turn_of(party).is_some() {
                    self.put_back();
                }
                Ok(())
            }
            Request::Retract if self.may_retract(party) => self.propose(party, Proposal::Undo),
            Request::Retract => Ok(()),
            Request::Proceed => {
                self.proceed(party);
                Ok(())
            }
        }
    }

    pub(super) fn reply(&mut self, party: Party, reply: Reply) {
        self.post(Some(party), Event::Reply(reply));
    }

    /// Whether a line can be taken at once, and need not wait for the party's turn.
    pub fn takes_at_any_time(&self, party: Party, line: &str) -> bool {
        self.question_for(party).is_some() || command::parse(&self.rules, line.trim()).is_some()
    }

    /// Anything but an answer drops the question that was put.
    fn take_line(&mut self, party: Party, line: &str) -> Answer {
        if let Some(agrees) = self.question_for(party).and_then(|question| question.proposal.answered_by(line)) {
            return self.answer(party, agrees);
        }
        self.pass_over_question(party);
        let is_move = |table: &Self| table.turn_of(party).is_some() && table.read(line).is_ok();
        match command::parse(&self.rules, line).filter(|_| !is_move(self)) {
            Some((command, rest)) => self.obey(party, command, rest),
            None if self.come_back(party) && line.is_empty() => Ok(()),
            None if line.is_empty() && self.handover(party).is_some() => self.take(party, &Request::Proceed),
            None if line.is_empty() => self.do_the_obvious(party),
            None => self.take_move(party, line),
        }
    }

    fn obey(&mut self, party: Party, command: Command, rest: &str) -> Answer {
        let mut want = |service| {
            self.post(Some(party), Event::Wanted(service));
            Ok(())
        };
        let reply = match command {
            Command::Save => return want(Service::Save(rest.to_owned())),
            Command::Moves => self.list_moves(party, rest)?,
            Command::Why if !rest.is_empty() => Reply::Explained(self.why(party, rest)?),
            Command::Rules => Reply::Rules(self.quote_rules(rest)?),
            Command::Help => Reply::Help(self.example(party)),
            _ if !rest.is_empty() => return Err(Refusal::NothingMayFollow),
            Command::Why => Reply::Explained(self.why_latest(party)?),
            Command::Position => Reply::Position(self.position_text(party)),
            Command::History => Reply::History(self.listed_turns(self.eyes(party))),
            Command::Score => {
                let sheet = self.sheet(self.game.fork().as_mut(), &self.log, self.eyes(party));
                let is_kept = self.rules.score_slot(PlayerId(0)).is_some();
                Reply::Sheet(sheet.ok_or(if is_kept { Refusal::ScoreIsHidden } else { Refusal::NoScore })?)
            }
            Command::Hint => return self.want_hint(party),
            Command::Review => return self.want_review(party),
            Command::Undo => return self.propose(party, Proposal::Undo),
            Command::Redo => return self.redo(party),
            Command::Resign => return self.propose(party, Proposal::Resign),
            Command::Draw => return self.propose(party, Proposal::Draw),
            Command::Rematch => return self.propose(party, Proposal::Rematch),
            Command::First => return self.browse(party, Step::First),
            Command::Back => return self.browse(party, Step::Back),
            Command::Forward => return self.browse(party, Step::Forward),
            Command::Last => return self.browse(party, Step::Last),
            Command::Board => return want(Service::Redraw),
            Command::Flip => return want(Service::Flip),
            Command::Games => return want(Service::Games),
            Command::Quit => return want(Service::Quit),
        };
        self.reply(party, reply);
        Ok(())
    }

    fn list_moves(&self, party: Party, name: &str) -> Answer<Reply> {
        self.turn_of(party).ok_or_else(|| Refusal::NoMoveNow(self.status(party)))?;
        let unknown = || Refusal::NoSuchPlace(quotable(name));
        let place = (!name.is_empty()).then(|| place_named(&self.rules.board, name).ok_or_else(unknown)).transpose()?;
        Ok(Reply::Moves {
            moves: self.moves_later(party, place.map(|place| self.as_counted(place)))(),
            of_piece: false,
        })
    }

    fn quote_rules(&self, word: &str) -> Answer<String> {
        let (rules, word) = (&self.rules, word.to_lowercase());
        if word.is_empty() {
            return Ok(Rulebook::of(rules).to_text().trim_end().to_owned());
        }
        let quotes = (0..rules.entries.len()).map(|index| Quote::of(rules, EntryId::new(index)));
        let holds_word = |quote: &Quote| quote.name.contains(&word) || quote.sentence.to_lowercase().contains(&word);
        let found: Vec<String> = quotes.filter(holds_word).map(|quote| quote.to_string()).collect();
        if found.is_empty() { Err(Refusal::NoSuchRule(quotable(&word))) } else { Ok(found.join("\n")) }
    }

    /// What a line may be completed to: the commands, and the legal moves with or without `why`. They are worked out
    /// only if the result is called, since there may be very many.
    pub fn completions(&self, party: Party) -> impl FnOnce() -> Vec<String> + use<> {
        let moves = self.moves_later(party, None);
        move || {
            let moves = moves();
            let whys = moves.iter().map(|text| format!("why {text}")).collect::<Vec<_>>();
            moves.into_iter().chain(command::words().map(Into::into)).chain(whys).collect()
        }
    }
}

impl Request {
    /// A line holds several moves or commands if there are `;` between them.
    pub fn split(line: &str) -> Vec<String> {
        let parts: Vec<String> =
            line.split(';').map(str::trim).filter(|part| !part.is_empty()).map(Into::into).collect();
        if parts.is_empty() { vec![String::new()] } else { parts }
    }

    /// What a line says to a question, if it is an answer. An empty one is no.
    pub fn yes_or_no(line: &str) -> Option<bool> {
        match line.trim().to_lowercase().as_str() {
            "yes" | "y" | "да" | "д" => Some(true),
            "no" | "n" | "" | "нет" | "не" | "н" => Some(false),
            _ => None,
        }
    }
}

impl Proposal {
    /// Saying the same again is a yes.
    pub fn answered_by(self, line: &str) -> Option<bool> {
        match (self, line.trim().to_lowercase().as_str()) {
            (Self::Draw, "draw" | "accept") | (Self::Resign, "resign") | (Self::Rematch, "rematch") => Some(true),
            _ => Request::yes_or_no(line),
        }
    }
}
