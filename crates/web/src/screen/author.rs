//! What the host's screen does with the text of its subject.

use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_rules::{Rules, limits};
use houserules_table::catalogue::Pick;

use super::{Answer, Screen};
use crate::address::{Address, Parcel};
use crate::jobs::{Steps, Ticket};
use crate::protocol::{Tell, Upload};
use crate::reports::{self, Run};
use crate::subject::{Uploaded, file_name, stem};
use crate::{Job, Opened, Subject, reopen};

/// A screen has one of each under way at most.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Report {
    Mistakes,
    Explanation,
    Run,
}

/// The stamps of the subject's files: when they were last looked at, and when they were last read.
#[derive(Default)]
pub struct Watch {
    seen: Option<u64>,
    read: Option<u64>,
}

impl Screen {
    /// To be called a few times a second. Files are read once they have stopped changing, since an editor may empty a
    /// file before it writes.
    pub fn look_at_files(&mut self) {
        let Some(Subject { id: Some(id), program, choices }) = self.subject.clone() else { return };
        if program.sources()[0].built_in {
            return;
        }
        let stamp = Some(self.home.stamp(&program));
        if std::mem::replace(&mut self.watch.seen, stamp) != stamp || self.watch.read == stamp {
            return;
        }
        self.watch.read = stamp;
        match self.home.program(&Pick::New(id.clone())) {
            Ok(saved) if saved.sources() != program.sources() => {
                self.set_subject(Some(Subject { program: saved, id: Some(id), choices }));
                // Rules with mistakes have no explanation.
                _ = self.tell_source(true).and_then(|()| self.explain());
            }
            Ok(_) => {}
            Err(text) => self.tell(Tell::Remark { text }),
        }
    }

    fn begin_report(&mut self, report: Report, steps: Steps) {
        let ticket = Arc::new(Ticket::default());
        self.tickets.insert(report, ticket.clone()).into_iter().for_each(|earlier| earlier.cancel());
        self.jobs.push(Job { steps, ticket, outbox: self.outbox.clone() });
    }

    pub(super) fn show_source(&mut self) -> Answer {
        self.tell_source(false)
    }

    fn tell_source(&mut self, was_saved: bool) -> Answer {
        let source = &self.subject()?.program.sources()[0];
        self.tell(Tell::Source { name: source.name.clone(), text: source.text.clone(), was_saved });
        self.check()
    }

    fn check(&mut self) -> Answer {
        let program = self.subject()?.program.clone();
        self.begin_report(Report::Mistakes, Box::new(move |_| (reports::mistakes(&program), false)));
        Ok(())
    }

    pub(super) fn draft(&mut self, text: &str) -> Answer {
        if text.len() > limits::FILE_BYTES {
            return Err(format!("The text is larger than the limit of {} MB.", limits::FILE_BYTES >> 20));
        }
        let program = self.home.read(Subject::draft_name(self.subject.as_ref()), text);
        let choices = self.subject.take().map(|subject| subject.choices).unwrap_or_default();
        self.set_subject(Some(Subject { program, id: None, choices }));
        self.check()
    }

    pub(super) fn upload(&mut self, files: &[Upload]) -> Answer {
        let files = Uploaded::decode(files)?;
        if let Some(text) = files.saved_game() {
            let table = reopen(text, self.home.seed())?;
            let (subject, keeper) = (Subject::of(&table), self.home.keeper());
            return self.sit_at(Opened { table, subject, keeper, remark: None, secrets: Vec::new() });
        }
        let (name, text) = files.bundle()?;
        self.leave(true);
        self.set_subject(Some(Subject::draft(self.home.read(&name, &text))));
        self.show_source()
    }

    pub(super) fn explain(&mut self) -> Answer {
        let (program, (rules, settings)) = (self.subject()?.program.clone(), self.subject()?.rules()?);
        let steps = move |_: &Ticket| (reports::explanation(&program, &rules, &settings), false);
        self.begin_report(Report::Explanation, Box::new(steps));
        Ok(())
    }

    pub(super) fn simulate(&mut self, games: u64, players: &str) -> Answer {
        let run = Run::new(&[self.subject()?.rules()?.0], games, players, self.home.clone())?;
        self.begin_report(Report::Run, reports::simulate(run));
        Ok(())
    }

    pub(super) fn compare(&mut self, against: Option<&str>, games: u64, players: &str) -> Answer {
        let (rules, mut settings) = self.subject()?.rules()?;
        let (other, title) = match against {
            Some(id) => (self.program_of(id)?, None),
            None => (self.subject()?.program.keeping(|span| span.file.0 != 0), Some(parent_title(&rules)?)),
        };
        let unplayable = |_| "The other game cannot be played. Choose another to compare with.".to_owned();
        let plain = other.resolve(&[]).map_err(unplayable)?;
        settings.retain(|(name, _)| plain.options.iter().any(|option| option.name == *name));
        let mut other = other.resolve(&settings).unwrap_or(plain);
        other.title = title.unwrap_or(other.title);
        let run = Run::new(&[Arc::new(other), rules], games, players, self.home.clone())?;
        self.begin_report(Report::Run, reports::compare(run));
        Ok(())
    }

    pub(super) fn share(&mut self) -> Answer {
        let (subject, (rules, settings)) = (self.subject()?, self.subject()?.rules()?);
        let (source, text, options) = (&rules.sources[0], subject.program.bundle(), settings.into_iter().collect());
        let parcel = if source.built_in {
            Parcel { name: stem(&source.name), text: None, options }
        } else {
            let name = file_name(&source.name);
            Program::read(&name, &text, &NoFiles).resolve(&[]).map_err(|_| "The game is too large for one file.")?;
            Parcel { name, text: Some(text.clone()), options }
        };
        let fragment = Address { rules: Some(parcel.pack()), ..Address::default() }.to_string();
        self.tell(Tell::Shared { title: rules.title.clone(), name: stem(&source.name), text, fragment });
        Ok(())
    }
}

fn parent_title(rules: &Rules) -> Answer<String> {
    let mut titles = rules.titles.iter().skip(1).flatten();
    titles.next().cloned().ok_or_else(|| "This game extends no other. Choose one to compare it with.".into())
}
