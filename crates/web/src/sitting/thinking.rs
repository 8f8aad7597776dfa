//! A table's errands on their way out and back.
//!
//! At most one move and one piece of advice are thought out at a time, however often the players ask or take back.

use std::time::Duration;

use houserules_table::{Errand, Finding, Party, Purpose, Table};

use super::{Deed, Order};

/// Of a slide.
const FRAME: Duration = Duration::from_millis(30);

/// Whom advice is for. The next action of the game is for nobody.
type Asker = Option<Party>;

/// Thinking that needs nothing more from its sitting.
pub struct Thought {
    errand: Errand,
    asker: Asker,
    due: Duration,
}

pub struct Outcome {
    finding: Finding,
    asker: Asker,
    due: Duration,
}

impl Thought {
    /// The result goes back to the sitting. `clock` tells the time from any moment.
    pub fn run(self, clock: &dyn Fn() -> Duration) -> Order {
        Order(Deed::Found(Outcome { finding: self.errand.run(clock), asker: self.asker, due: self.due }))
    }
}

#[derive(Default)]
pub struct Thinking {
    /// The latest for each asker.
    waiting: Vec<(Asker, Errand)>,
    under_way: Vec<Asker>,
    /// Each until the players have had time to see the position before it.
    held: Vec<Outcome>,
}

impl Thinking {
    /// Takes the table's errands. Any advice among them is for this party.
    pub fn collect(&mut self, table: &mut Table, party: Party) {
        while let Some(errand) = table.errand() {
            let asker = matches!(errand.purpose, Purpose::Hint | Purpose::Review).then_some(party);
            self.waiting.retain(|(other, _)| *other != asker);
            self.waiting.push((asker, errand));
        }
    }

    pub fn hold(&mut self, outcome: Outcome) {
        self.under_way.retain(|asker| *asker != outcome.asker);
        self.held.push(outcome);
    }

    /// One that is due, or that takes no thought.
    pub fn next_finding(&mut self, table: &mut Table, now: Duration) -> Option<Finding> {
        self.collect(table, Party::default());
        let is_instant = |(_, errand): &mut (_, Errand)| errand.purpose == Purpose::Formality && errand.pause.is_zero();
        let instant = self.waiting.extract_if(.., is_instant).next().map(|(_, errand)| errand.run(&|| now));
        instant.or_else(|| self.held.extract_if(.., |outcome| outcome.due <= now).next().map(|it| it.finding))
    }

    /// A slide of so many frames has just been sent.
    pub fn hand_out(&mut self, now: Duration, slide: usize) -> Vec<Thought> {
        let mut thoughts = Vec::new();
        for (asker, errand) in std::mem::take(&mut self.waiting) {
            if self.under_way.iter().any(|other| other.is_some() == asker.is_some()) {
                self.waiting.push((asker, errand));
            } else {
                self.under_way.push(asker);
                thoughts.push(Thought { due: now + errand.pause + FRAME * slide as u32, errand, asker });
            }
        }
        thoughts
    }

    pub fn due(&self) -> Option<Duration> {
        self.held.iter().map(|outcome| outcome.due).min()
    }

    pub fn advises(&self, party: Party) -> bool {
        self.under_way.iter().chain(self.waiting.iter().map(|(asker, _)| asker)).any(|asker| *asker == Some(party))
    }
}
